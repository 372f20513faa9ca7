"""Whatever a repair asks for, ends stay attached, lanes fill their pool and locked cells stay."""

import json
from pathlib import Path

import pytest
import shapely
from hypothesis import given, strategies as st
from spoiled import SQUARE, after, fixed, mended, node, pages

from drawio.drawio_files import edge, model
from helpers import by_id, native
from ruleengine import Box, Diagram, Engine, Finding, Move, Resize, SetRoute, SetStyle, fix, rule
from ruleengine.testing import link, sketch

LANE = "swimlane;horizontal=0;"
POOL = (
    node("pool", 40, 40, 630, 300, LANE + "childLayout=stackLayout;"),
    node("top", 30, 0, 600, 100, LANE, parent="pool"),
    node("middle", 30, 100, 600, 100, LANE, parent="pool"),
    node("bottom", 30, 200, 600, 100, LANE, parent="pool"),
    node("task", 100, 30, parent="bottom"),
)


def made(data, *edits):
    """The items after a fix in which a pack's rule asks for these edits."""
    data = data if isinstance(data, bytes) else model(*data).encode()
    [original] = Engine().read(data)

    @rule("my/edits", severity="error", structural=True)
    def offer(diagram: Diagram):
        if (diagram.elements, diagram.links) == (original.elements, original.links):
            yield Finding("it needs editing", edits=edits)

    return after(fix(data, engine=Engine(rules=[offer])))


def in_both_formats(*cells):
    return pytest.mark.parametrize(
        "data",
        [drawio := model(*cells).encode(), native(*Engine().read(drawio))],
        ids=["drawio", "native"],
    )


def unglued(id, start, end, style="", parent="1"):
    points = (
        f'<mxPoint x="{x}" y="{y}" as="{name}Point"/>'
        for name, (x, y) in (("source", start), ("target", end))
    )
    return (
        f'<mxCell id="{id}" edge="1" parent="{parent}" style="{style}">'
        f'<mxGeometry relative="1" as="geometry">{"".join(points)}</mxGeometry></mxCell>'
    )


def gaps(diagram):
    """From each end to the box of its element."""
    boxes = {each.id: shapely.Polygon(each.box.corners) for each in diagram.elements}
    return {
        (each.id, at): boxes[end].distance(shapely.Point(each.points[at]))
        for each in diagram.links
        for at, end in ((0, each.source), (-1, each.target))
    }


SPOTS = st.tuples(*[st.integers(0, 50).map(lambda steps: 10 * steps)] * 2)
NODES = st.sampled_from(["n0", "n1", "zone"])
EDITS = st.one_of(
    st.builds(Move, NODES, st.integers(-90, 90), st.integers(-90, 90)),
    st.builds(Resize, NODES, SPOTS.map(lambda corner: Box(*corner, 160, 80))),
    st.builds(SetRoute, st.sampled_from(["e0", "e1"]), st.tuples(SPOTS, SPOTS, SPOTS)),
)


@given(page=pages(), edits=st.lists(EDITS, min_size=1, max_size=3))
def test_each_end_that_touched_its_element_still_does(engine, page, edits):
    [before] = engine.read(page.encode())
    items = made(page.encode(), *edits)
    elements, links = ([items[i.id] for i in kind] for kind in (before.elements, before.links))
    was, now = gaps(before), gaps(Diagram(elements=elements, links=links))
    assert all(now[end] <= gap + 4 for end, gap in was.items())


@in_both_formats(node("a", 0, 0), node("b", 300, 200), edge("e", "a", "b", SQUARE))
def test_a_route_that_starts_in_mid_air_is_taken_back(data):
    assert made(data, SetRoute("e", ((50, 40), (50, 220), (300, 220))))["e"].points[0] == (50, 40)
    assert made(data, SetRoute("e", ((50, 65), (50, 220), (300, 220))))["e"].points[0] == (100, 20)


def test_a_draft_with_lanes_keeps_its_ends_and_its_pool(engine):
    outcome = fix(Path(__file__).with_name("expense-lanes.drawio"), engine=engine)
    items = after(outcome)
    assert outcome.changed
    assert max(gaps(outcome.result.reports[0].diagram).values()) < 1
    assert items["pool"].box.bottom == items["l3"].box.bottom


@in_both_formats(*POOL)
def test_a_lane_that_grows_pushes_the_later_ones_and_the_pool(data):
    items = made(data, Resize("top", Box(70, 40, 650, 130)))
    assert [items[id].box for id in ("pool", "top", "middle", "bottom", "task")] == [
        (40, 40, 680, 330),
        (70, 40, 650, 130),
        (70, 170, 650, 100),
        (70, 270, 650, 100),
        (170, 300, 100, 40),
    ]


@in_both_formats(*POOL)
def test_a_pool_does_not_outgrow_its_lanes(data):
    items = made(data, Resize("pool", Box(40, 40, 700, 350)))
    assert (items["top"].box, items["bottom"].box) == ((70, 40, 670, 100), (70, 240, 670, 150))
    taller = Resize("bottom", Box(70, 240, 600, 130)), Resize("pool", Box(40, 40, 630, 344))
    assert made(data, *taller)["pool"].box == (40, 40, 630, 330)


def test_a_zone_that_leaves_room_in_its_parent_is_no_lane():
    cells = POOL[0], node("zone", 40, 10, 580, 280, LANE, parent="pool")
    assert made(cells, Resize("pool", Box(40, 40, 700, 350)))["zone"].box == (80, 50, 580, 280)


def test_lanes_in_a_lane_fit_too():
    halves = [node(f"half{n}", 30, 50 * n, 570, 50, LANE, parent="top") for n in (0, 1)]
    items = made((*POOL, *halves), Resize("half0", Box(100, 40, 600, 70)))
    assert (items["half1"].box, items["pool"].box) == ((100, 110, 600, 50), (40, 40, 660, 320))


@pytest.mark.parametrize("style", ["", "startArrow=block;endArrow=none;"])
@pytest.mark.parametrize("gap", [0, 8])
def test_an_unglued_end_follows_its_box(style, gap):
    cells = node("a", 0, 0), node("b", 300, 0), unglued("e", (100 + gap, 20), (300, 20), style)
    assert set(made(cells, Move("a", 0, 60))["e"].points) == {(100 + gap, 80), (300, 20)}
    wider = made(cells, Resize("a", Box(0, 0, 200, 40)))
    assert set(wider["e"].points) == {(200 + gap, 20), (300, 20)}


def test_a_repair_takes_unglued_arrows_along(engine):
    boxes = node("a", 0, 0), node("b", 80, 20), node("c", 400, 20), node("d", -300, 0)
    arrows = unglued("e", (180, 40), (400, 40)), unglued("f", (-200, 20), (0, 20))
    outcome = fixed(engine, *boxes, *arrows)
    items = after(outcome)
    assert "overlap" in mended(outcome)
    assert items["e"].points[0] == (items["b"].box.right, items["b"].box.centre[1])
    assert items["f"].points[-1] == (items["a"].box.x, items["a"].box.centre[1])


@pytest.mark.parametrize(("parent", "at"), [("1", 200), ("zone", 100)])
def test_a_line_in_a_container_moves_with_it_and_stays_when_it_grows(parent, at):
    line = unglued("e", (at, at), (at + 50, at), "endArrow=none;", parent)
    cells = node("zone", 100, 100, 300, 300, "swimlane;"), line
    assert made(cells, Move("zone", 30, 0))["e"].points == ((230, 200), (280, 200))
    items = made(cells, Resize("zone", Box(50, 50, 400, 400)))
    assert (items["zone"].box.x, items["e"].points) == (50, ((200, 200), (250, 200)))


def test_a_divider_that_only_stops_near_a_box_stays():
    cells = node("a", 0, 0), unglued("e", (110, 20), (400, 20), "endArrow=none;")
    assert made(cells, Move("a", 0, 60))["e"].points == ((110, 20), (400, 20))


@pytest.mark.parametrize("lock", ["locked=1;", "movable=0;"])
def test_the_box_that_is_not_locked_gives_way(engine, lock):
    for a, b in ((lock, ""), ("", lock)):
        cells = node("a", 0, 0, style=a), node("b", 80, 20, style=b)
        outcome, still = fixed(engine, *cells), "a" if a else "b"
        assert mended(outcome) == ["overlap"]
        assert after(outcome)[still].box == by_id(engine.read(model(*cells).encode()))[still].box


def test_a_locked_layer_is_left_as_it_is_and_the_report_says_why(engine):
    layer = '<mxCell id="fixed" parent="0" style="locked=1;"/>'
    outcome = fixed(
        engine, layer, node("a", 0, 0, parent="fixed"), node("b", 80, 20, parent="fixed")
    )
    assert not outcome.changed
    assert "locked" in outcome.corrections[0].reasons[0]


@pytest.mark.parametrize(
    "edit",
    [
        Move("zone", 0, 30),
        SetStyle("a", "fill", "#FF0000"),
        SetRoute("e", ((150, 70), (150, 20), (650, 20), (650, 70))),
        Resize("b", Box(600, 70, 150, 40)),
        Move("c", 0, 30),
    ],
)
def test_no_edit_gets_round_a_lock(engine, edit):
    cells = (
        node("zone", 50, 30, 300, 200, "swimlane;"),
        node("a", 50, 40, style="locked=1;", parent="zone"),
        node("b", 600, 70, style="resizable=0;"),
        node("c", 600, 400),
        edge("e", "a", "b", "locked=1;"),
        unglued("f", (700, 420), (900, 420), "locked=1;"),
    )
    assert made(cells, edit) == by_id(engine.read(model(*cells).encode()))
    assert made(cells, Move("b", 0, 30))["b"].box.y == 100


def test_excalidraw_says_what_is_locked_and_what_is_reversed(engine):
    box = {"type": "rectangle", "id": "a", "width": 90, "height": 40, "locked": True}
    arrow = {"type": "arrow", "id": "e", "y": 99, "points": [[0, 0], [90, 0]], "locked": True}
    arrow |= {"startArrowhead": "arrow", "endArrowhead": None}
    items = by_id(
        engine.read(json.dumps({"type": "excalidraw", "elements": [box, arrow]}).encode())
    )
    assert "locked" in items["a"].traits
    assert {"locked", "reversed"} <= items["e"].traits


def test_native_json_is_not_turned_round_again():
    turned = link("a", "b", (90, 20), (300, 20), traits=frozenset({"reversed"}))
    data = native(sketch(turned, a=(0, 0, 90, 40), b=(300, 0, 90, 40)))
    assert made(data, Move("a", 0, 50))["a-b"].points == ((90, 70), (300, 20))
