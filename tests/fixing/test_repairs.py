from itertools import pairwise

import pytest
from shapely import LineString, Polygon
from spoiled import BLOCKED, SQUARE, after, errors, fixed, mended, node

from drawio.drawio_files import edge, items, model, vertex
from helpers import EXAMPLES
from ruleengine import Box, Engine, fix


def is_square(link):
    return all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(link.points))


def is_level(link):
    return len({y for _, y in link.points}) == 1


def test_the_example_comes_out_with_no_finding(engine):
    outcome = fix(EXAMPLES / "shop.drawio", engine=engine)
    assert {"overlap", "label-clipped", "link-through-element", "outside-container"} <= set(
        mended(outcome)
    )
    assert not outcome.result.findings


@pytest.mark.parametrize(
    "style",
    ["", SQUARE, "startArrow=block;endArrow=none;", SQUARE + "exitX=1;exitY=0.5;"],
)
def test_a_link_is_led_round_a_box_with_right_angles_and_few_bends(engine, style):
    outcome = fixed(engine, *BLOCKED, edge("e", "a", "b", style))
    now, was = after(outcome), items(*BLOCKED)
    assert outcome.result.ok
    assert is_square(now["e"])
    assert len(now["e"].points) <= 5
    assert now["e"].points == outcome.corrections[0].edits[0].points
    assert all(now[name].box == was[name].box for name in ("a", "wall", "b"))


def test_a_curved_link_is_bowed_round_a_box(engine):
    outcome = fixed(engine, *BLOCKED, edge("e", "a", "b", "curved=1;"))
    assert not outcome.result.findings
    assert after(outcome)["e"].curved


def test_a_detour_keeps_clear_of_a_label(engine):
    note = vertex("note", 120, 60, 220, 30, "text;align=center;", value="a remark above the wall")
    route = after(fixed(engine, *BLOCKED, note, edge("e", "a", "b", SQUARE)))["e"].points
    assert max(y for _, y in route) > 140


def test_a_pill_stays_on_its_link(engine):
    pill = node("pill", 330, 110, 60, 20, "rounded=1;arcSize=50;", value="TLS")
    cells = (*BLOCKED[:2], node("b", 500, 100), edge("e", "a", "b", SQUARE), pill)
    outcome = fixed(engine, *cells)
    assert outcome.result.ok
    assert after(outcome)["pill"].host == "e"


def test_a_container_moves_with_its_children_and_their_waypoints(engine):
    cells = (
        node("big", 0, 0, 600, 400, "swimlane;"),
        *(node(f"m{n}", 20 + 130 * n, 60, parent="big") for n in range(4)),
        node("small", 570, 40, 300, 200, "swimlane;"),
        node("a", 40, 40, 60, 40, parent="small"),
        node("b", 200, 140, 60, 40, parent="small"),
        edge("e", "a", "b", SQUARE, via=[(720, 100), (720, 200)]),
    )
    was, now = items(*cells), after(fixed(engine, *cells))
    shift = now["small"].box.x - was["small"].box.x
    assert 30 < shift <= 60
    assert now["a"].box == was["a"].box.moved(shift, 0)
    assert now["e"].points == tuple((x + shift, y) for x, y in was["e"].points)


def test_a_container_grows_when_its_members_need_the_room(engine):
    members = node("a", 10, 35, parent="zone"), node("b", 30, 55, parent="zone")
    outcome = fixed(engine, node("zone", 0, 0, 140, 100, "swimlane;"), *members)
    now = after(outcome)
    assert outcome.result.ok
    assert now["zone"].box.area > 140 * 100
    assert now["zone"].box.holds(now["b"].box)


def test_a_box_stays_in_the_zone_that_it_only_stands_in(engine):
    zone = node("zone", 0, 0, 230, 200, "verticalAlign=top;")
    now = after(fixed(engine, zone, node("a", 30, 60), node("b", 120, 60)))
    assert all(now["zone"].box.holds(now[name].box) for name in "ab")


def test_a_stray_child_is_brought_back_in(engine):
    zone = node("zone", 0, 0, 300, 200, "swimlane;")
    now = after(fixed(engine, zone, node("stray", 500, 80, parent="zone")))
    assert now["zone"].box == (0, 0, 300, 200)
    assert now["zone"].box.holds(now["stray"].box)
    assert now["stray"].box.y == 80


def test_a_hidden_box_is_brought_to_the_front(engine):
    now = after(fixed(engine, node("a", 40, 60), node("zone", 0, 0, 300, 200, "verticalAlign=top")))
    assert now["a"].order > now["zone"].order
    assert now["a"].box == (40, 60, 100, 40)


def test_a_pile_is_spread_out(engine):
    outcome = fixed(engine, *(node(f"n{number}", 200, 200) for number in range(6)))
    assert mended(outcome) == ["hidden-element"]
    assert not errors(outcome.result)


def test_a_link_without_a_geometry_gets_the_default_one(engine):
    bare = '<mxCell id="e" edge="1" parent="1" source="a" target="b"/>'
    assert after(fixed(engine, node("a", 0, 0), node("b", 200, 0), bare))["e"].points == (
        (100, 20),
        (200, 20),
    )


def test_a_box_grows_round_its_middle(engine):
    box = after(fixed(engine, node("a", 100, 0, value="ReconciliationOfPayments")))["a"]
    assert box.box.centre == (150, 20)
    assert box.box.holds(box.label_box.grown(3))


def test_a_box_with_its_text_at_the_top_grows_and_pushes_its_neighbours_on(engine):
    text = "&#10;".join("abcdefgh")
    column = (node(f"n{n}", 0, 60 * n, style="verticalAlign=top;") for n in (0, 2, 3))
    outcome = fixed(engine, *column, node("tall", 0, 60, style="verticalAlign=top;", value=text))
    now = after(outcome)
    assert outcome.result.ok
    assert now["tall"].box.bottom < now["n2"].box.y < now["n3"].box.y
    assert {now[name].box.x for name in ("n0", "tall", "n2", "n3")} == {0}


def test_a_row_widens_with_its_list(engine):
    rows = (
        node("first", 0, 26, 100, 26, "", parent="list", value="reconciliationOfPayments()"),
        node("second", 0, 52, 100, 26, "", parent="list"),
    )
    now = after(fixed(engine, node("list", 0, 0, 100, 78, "swimlane;childLayout=stack;"), *rows))
    assert now["list"].box.width == now["first"].box.width == now["second"].box.width > 100


def test_a_level_link_stays_level_when_its_end_gives_way(engine):
    cells = node("a", 0, 0, 100, 100), node("b", 300, 0, 100, 100), edge("e", "a", "b", SQUARE)
    floor = node("floor", 260, 90, 180, 80, "", value="Floor")
    anchors = (edge(f"f{n}", "floor", "floor") for n in range(5))
    now = after(fixed(engine, *cells, floor, *anchors, node("x", 0, -200)))
    assert now["b"].box.y != 0 or now["floor"].box.y != 90
    assert is_level(now["e"])


def test_a_label_slides_along_its_link(engine):
    across = edge("across", "a", "b", value="a long enough label")
    ends = node("a", 0, 100), node("b", 500, 100), node("c", 250, 0), node("d", 250, 200)
    outcome = fixed(engine, *ends, across, edge("down", "c", "d"))
    label = after(outcome)["across"].label_box
    assert mended(outcome) == ["label-route-clearance"]
    assert label.right < 300 or label.x > 300
    assert label.y < 120 < label.bottom


def test_a_declared_row_is_evened_out(engine):
    cells = node("a", 0, 0), node("b", 140, 0, 120), node("c", 330, 0), node("d", 450, 0)
    groupings = {"roles": {"step": list("abcd")}, "rows": [list("abcd")]}
    outcome = fixed(engine, *cells, groupings=groupings)
    boxes = [after(outcome)[name].box for name in "abcd"]
    assert not outcome.result.findings
    assert {box.width for box in boxes} == {100}


@pytest.fixture(scope="module")
def styled():
    return Engine("sap-btp")


def test_a_snap_that_would_bend_a_link_is_not_made(styled):
    cells = node("a", 0, 3, 100, 34), node("b", 200, 0, 100, 40), node("free", 3, 203)
    pinned = edge("e", "a", "b", SQUARE + "exitX=1;exitY=0.5;entryX=0;entryY=0.5;")
    now = after(fixed(styled, *cells, pinned))
    assert is_level(now["e"])
    assert now["a"].box == (0, 3, 100, 34)
    assert now["free"].box == (0, 200, 100, 40)


def test_a_snap_does_not_close_a_narrow_gap(styled):
    now = after(fixed(styled, *(node(f"n{n}", 0, 25 * n, 100, 20) for n in range(4))))
    assert all(now[f"n{n + 1}"].box.y - now[f"n{n}"].box.bottom >= 4 for n in range(3))


def test_a_snap_keeps_a_circle_round(styled):
    assert after(fixed(styled, node("o", 3, 3, 45, 44.9, "ellipse;")))["o"].box[2:] == (45, 44.9)


def test_a_corner_keeps_its_radius_when_its_unit_changes(styled):
    outcome = fixed(styled, node("a", 0, 0, 200, 100, "rounded=1;arcSize=12;"))
    assert after(outcome)["a"].corner_radius == 12
    assert b"arcSize=24;absoluteArcSize=1;" in outcome.data


def test_house_style_changes_styles_and_never_a_label(styled):
    label = "#ebf8ff strokeWidth=7"
    cell = node("a", 0, 0, 200, 100, "fillColor=#ebf8ff;strokeWidth=7;", value=label)
    outcome = fix(model("<!-- draft -->", cell).encode(), engine=styled)
    assert after(outcome)["a"].name == label
    assert b'style="fillColor=#EBF8FF;strokeWidth=4;"' in outcome.data
    assert b"draft" not in outcome.data


@pytest.mark.parametrize("shape", ["", "ellipse;", "rhombus;"])
def test_a_slanting_link_is_bent_and_gets_no_right_angles(engine, shape):
    boxes = node("a", 0, 0), node("wall", 230, 120, 60, 60, shape), node("b", 400, 260)
    outcome = fixed(engine, *boxes, edge("e", "a", "b"))
    route = after(outcome)["e"].points
    assert mended(outcome) == ["link-through-element"]
    assert len(route) == 3
    assert not any(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(route))


@pytest.mark.parametrize("style", ["", SQUARE, "startArrow=block;endArrow=none;"])
def test_a_link_stops_short_of_the_caption_of_its_end(engine, style):
    below = "shape=image;verticalLabelPosition=bottom;verticalAlign=top;"
    icon = node("icon", 100, 0, 50, 50, below, value="Gateway service")
    outcome = fixed(engine, icon, node("b", 75, 110), edge("e", "icon", "b", style))
    assert mended(outcome) == ["label-route-clearance"]
    now = after(outcome)
    route = Box.around(*now["e"].points)
    assert (route.width, route.bottom) == (0, 110)
    assert 0 < route.y - now["icon"].label_box.bottom <= 4


def test_links_that_share_a_line_are_parted(engine):
    boxes = node("a", 0, 0), node("b", 0, 100), node("c", 200, 0), node("d", 200, 100)
    sides = SQUARE + "exitX=1;exitY=0.5;entryX=0;entryY=0.5;"
    outcome = fixed(engine, *boxes, edge("e", "a", "d", sides), edge("f", "b", "c", sides))
    assert mended(outcome) == ["ambiguous-corridor"]
    assert (
        LineString(after(outcome)["e"].points)
        .intersection(LineString(after(outcome)["f"].points))
        .length
        == 0
    )


def test_a_box_does_not_land_on_text(engine):
    zone = node("zone", 0, 0, 140, 130, "verticalAlign=top;", value="")
    note = vertex("note", 10, 10, 120, 50, "text;", value="A note&#10;of three&#10;lines")
    now = after(fixed(engine, zone, note, node("a", 20, 75), node("b", 20, 70)))
    assert min(now[name].box.y for name in "ab") >= now["note"].label_box.bottom


def test_a_container_does_not_grow_away_from_its_title(engine):
    zone = node("zone", 0, 200, 300, 200, "container=1;", value="")
    title = vertex("title", 5, 205, 60, 20, "text;", value="Zone")
    members = (node(f"n{n}", 0, 30 + 45 * n, 300, parent="zone") for n in range(3))
    stray, floor = node("stray", 150, -25, parent="zone"), node("floor", 0, 405, 300)
    now = after(fixed(engine, zone, title, *members, stray, floor))
    assert now["title"].box[:2] == now["zone"].box.moved(5, 5)[:2]


def test_a_level_link_to_a_circle_stays_level_when_its_container_grows(engine):
    members = node("a", 10, 35, parent="zone"), node("b", 10, 55, parent="zone")
    zone, disc = node("zone", 0, 0, 120, 100, "swimlane;"), node("o", 400, 30, 40, 40, "ellipse;")
    now = after(fixed(engine, zone, *members, disc, edge("e", "zone", "o")))
    assert now["zone"].box.height > 100
    assert is_level(now["e"])


def test_the_labels_of_a_link_stay_on_it_when_a_pile_is_spread(engine):
    label = (
        '<mxCell id="port" value="Gi1" style="edgeLabel" vertex="1" parent="e">'
        '<mxGeometry x="-0.5" relative="1" as="geometry"/></mxCell>'
    )
    now = after(
        fixed(engine, *(node(name, 200, 200) for name in "abc"), edge("e", "a", "b"), label)
    )
    assert Box.around(*now["e"].points).gap(now["port"].label_box) <= 4


def test_a_column_makes_as_much_room_as_a_box_needs(engine):
    tall = node("tall", 0, 60, style="verticalAlign=top;", value="&#10;".join("x" * 40))
    outcome = fixed(engine, node("above", 0, 0), tall, node("below", 0, 120))
    now = after(outcome)
    assert mended(outcome) == ["label-clipped"]
    assert now["below"].box == (0, now["tall"].box.bottom + 20, 100, 40)


def test_a_bent_link_still_meets_the_near_side_of_a_flipped_shape(engine):
    boxes = node("a", 0, 0, style="flipH=1;flipV=1;"), node("wall", 230, 120, 60, 60)
    outcome = fixed(engine, *boxes, node("b", 400, 260), edge("e", "a", "b"))
    assert outcome.result.ok
    assert after(outcome)["e"].points[0][1] >= 20


def moved(engine, *cells):
    outcome = fixed(engine, *cells)
    assert outcome.result.ok
    was, now = items(*cells), after(outcome)
    return {id for id in was if getattr(was[id], "box", None) != getattr(now[id], "box", None)}


def test_a_box_keeps_its_place_in_a_row_and_the_odd_one_gives_way(engine):
    row = (node(f"n{n}", 100 + 160 * n, 100) for n in range(3))
    assert moved(engine, node("odd", 270, 125, 80, 50), *row) == {"odd"}


def test_no_tile_is_taken_out_of_a_row(engine):
    chain = (node(f"c{n}", 155, 135 + 140 * n, 70, 70, "ellipse;") for n in range(2))
    tiles = (node(f"t{n}", 100 + 60 * n, 100, 60, 50) for n in range(3))
    assert moved(engine, *chain, edge("e", "c0", "c1"), *tiles) == {"c0"}


def test_a_tile_that_overlaps_the_next_is_set_flush_with_it(engine):
    now = after(fixed(engine, node("a", 0, 0), node("b", 100, 0), node("c", 190, 0)))
    assert [now[name].box.x for name in "abc"] == [0, 100, 200]


def test_a_box_does_not_leap_over_a_neighbour(engine):
    tiles = (node(f"t{n}", 50 + 150 * n, 235, 150, 90) for n in range(4))
    outcome = fixed(engine, node("heading", 0, 180, 700, 16), *tiles, node("a", 230, 205, 90, 50))
    assert mended(outcome) == ["overlap"]
    assert after(outcome)["a"].box.y > 196


def test_a_shape_that_is_threaded_on_a_link_stays_beside_it(engine):
    cells = *BLOCKED[::2], node("owns", 190, 80, 80, 80, "rhombus;"), edge("e", "a", "b", SQUARE)
    now = after(fixed(engine, *cells))
    assert now["e"].points == items(*cells)["e"].points
    assert 40 < abs(now["owns"].box.centre[1] - 120) <= 50


def test_words_that_a_link_strikes_are_freed(engine):
    ends = node("a", 200, 0, 140, 70, "swimlane;"), node("b", 40, 170, 140, 70, "swimlane;")
    words = vertex("words", 50, 60, 100, 50, "text;align=center;", value="timeout")
    outcome = fixed(engine, *ends, words, edge("e", "a", "b", SQUARE))
    assert mended(outcome) == ["label-route-clearance"]
    assert not outcome.result.findings


def test_a_bent_link_does_not_cut_through_its_own_end(engine):
    ends = node("a", 0, 0, 180, 80), node("b", 250, 240, 180, 50)
    link = edge("e", "a", "b", "exitX=1;exitY=0.5;entryX=0;entryY=0.5;")
    outcome = fixed(engine, *ends, node("wall", 90, 100, 180, 80), link, edge("f", "wall", "wall"))
    now = after(outcome)
    assert "link-through-element" in mended(outcome)
    assert not LineString(now["e"].points).intersects(Polygon(now["b"].box.grown(-4).corners))


def test_a_pile_of_linked_boxes_is_spread_and_its_links_led_round(engine):
    pile = (node(name, 350, 50, 140, 60) for name in "bcdef")
    links = (edge(ends, *ends, SQUARE) for ends in ("ab", "bc", "bd", "ce", "de", "ef"))
    assert fixed(engine, node("a", 100, 50, 140, 60), *pile, *links).result.ok
