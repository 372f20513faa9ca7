import json

import pytest
from hypothesis import given, strategies as st
from spoiled import BLOCKED, OVERLAP, SQUARE, after, errors, fixed, mended, node, pages

from drawio.drawio_files import compressed, edge, model, mxfile, vertex
from helpers import native
from ruleengine import Diagram, Engine, Finding, Move, Registry, Resize, fix, rule
from ruleengine.testing import element, link, sketch


def meaning(result):
    return [
        (
            sorted((e.id, e.name, str(e.parent), e.drawn) for e in report.diagram.elements),
            sorted((k.id, k.name, k.source, k.target, k.directed) for k in report.diagram.links),
        )
        for report in result.reports
    ]


def check_promises(engine, data):
    before, outcome = engine.check(data), fix(data, engine=engine)
    again = engine.check(outcome.data)
    assert not outcome.result.failures
    assert errors(again) <= errors(before)
    assert meaning(again) == meaning(before)
    assert outcome.result.findings == again.findings
    assert [report.sha256 for report in outcome.result.reports] == [r.sha256 for r in again.reports]
    assert all(each.passes <= 3 for each in outcome.corrections)
    assert outcome.changed == any(each.passes for each in outcome.corrections)
    if all("limit" not in each.stopped for each in outcome.corrections):
        assert not fix(outcome.data, engine=engine).changed


@given(first=pages(), second=st.sampled_from([OVERLAP, compressed(OVERLAP), model()]))
def test_a_fix_adds_no_error_keeps_the_meaning_and_settles(engine, first, second):
    check_promises(engine, mxfile(first, second).encode())


@given(page=pages())
def test_the_same_holds_for_native_json(engine, page):
    check_promises(engine, native(*engine.read(page.encode())))


@pytest.mark.parametrize(
    "cells",
    [
        (
            vertex("a", 440, 0, 120, 0, "rotation=30", value="A line with a loop"),
            edge("loop", "a", "a", "edgeStyle=orthogonalEdgeStyle"),
        ),
        (
            vertex("a", 10.37, 240.37, 120, 0, value="A line"),
            edge("curve", "a", "a", "edgeStyle=orthogonalEdgeStyle;curved=1", value="calls"),
            edge("line", "a", "a", "endArrow=none", value="sends the order events"),
        ),
        (
            vertex("a", 130, 90, 200, 200, "group", value="Shop"),
            vertex("b", 70, 20, 0, 60, value="Billing service", parent="a"),
            edge("inwards", "a", "b", "curved=1", value="sends the order events"),
        ),
    ],
)
def test_the_same_holds_where_a_link_s_two_ends_are_on_one_spot(engine, cells):
    check_promises(engine, model(*cells).encode())


def shifting(name, edits, severity="warning", stops=lambda diagram: False):
    """A pack's rule, which finds fault with `a` and offers edits."""

    @rule(name, severity=severity)
    def offer(diagram: Diagram):
        if not stops(diagram):
            yield Finding("out of place", ["a"], edits=edits)

    return offer


def has_moved(diagram):
    return diagram.elements[0].box != (0, 0, 100, 40)


def test_a_packs_edits_are_made():
    engine = Engine(rules=[shifting("my/place", [Move("a", 0, 30)], stops=has_moved)])
    assert after(fixed(engine, node("a", 0, 0)))["a"].box.y == 30


def test_an_edit_that_mends_nothing_is_taken_back():
    outcome = fixed(Engine(rules=[shifting("my/place", [Move("a", 0, 30)])]), node("a", 0, 0))
    assert not outcome.changed
    assert outcome.corrections[0].stopped == "stall"
    assert outcome.corrections[0].reasons == ("no repair was found that does no harm",)


def test_tidying_that_brings_an_error_is_not_made_and_the_rest_is():
    engine = Engine(rules=[shifting("my/place", [Move("a", 120, 0)], stops=has_moved)])
    outcome = fixed(
        engine, node("a", 0, 0), node("b", 200, 0), node("c", 0, 300), node("d", 80, 320)
    )
    assert after(outcome)["a"].box.x == 0
    assert mended(outcome) == ["overlap"]


def test_an_error_that_only_the_whole_diagram_shows_takes_an_edit_back():
    @rule("my/margin", severity="error")
    def margin(diagram: Diagram):
        if has_moved(diagram):
            yield Finding("it has left the margin")

    engine = Engine(rules=[margin, shifting("my/place", [Move("a", 0, 30)], stops=has_moved)])
    assert not fixed(engine, node("a", 0, 0)).changed


def test_two_rules_that_undo_each_other_change_nothing():
    there = shifting("my/there", [Move("a", 0, 30)], stops=has_moved)
    back = shifting("my/back", [Move("a", 0, -30)], stops=lambda d: not has_moved(d))
    assert not fixed(Engine(rules=[there, back]), node("a", 0, 0)).changed


@pytest.mark.parametrize(("count", "stopped"), [(5, "pass-limit"), (4, "stall")])
def test_after_three_passes_the_loop_says_whether_another_fix_would_help(count, stopped):
    @rule("my/steps", severity="warning")
    def steps(diagram: Diagram):
        waiting = [each for each in diagram.elements if each.box.y == 0]
        for each in waiting:
            yield Finding(
                "high",
                [each],
                edits=[Move(each.id, 0, 9 * (len(waiting) > 1))] * (each is waiting[0]),
            )

    engine = Engine(rules=[steps])
    outcome = fixed(engine, *(node(f"n{n}", 200 * n, 0) for n in range(count)))
    assert (outcome.corrections[0].passes, outcome.corrections[0].stopped) == (3, stopped)
    assert fix(outcome.data, engine=engine).changed == (stopped == "pass-limit")


def test_no_edit_distorts_an_icon():
    wider = shifting("my/wider", [Resize("a", element(0, 0, 200, 40)["box"])], "error", has_moved)
    assert not fixed(Engine(rules=[wider]), node("a", 0, 0, style="shape=image;")).changed


def test_no_edit_puts_a_box_on_the_words_of_a_pill():
    pill = node("pill", 0, 38, 100, 24, "rounded=1;arcSize=50;")
    cells = node("a", 0, 0), node("c", -300, 30), node("d", 400, 30), edge("e", "c", "d"), pill
    engine = Engine(rules=[shifting("my/place", [Move("a", 0, 8)], "error", has_moved)])
    assert fixed(engine, *cells[:-1]).changed
    assert not fixed(engine, *cells).changed


def test_a_pack_can_register_a_searching_repair():
    registry = Registry.installed()
    registry.add_repair(lambda finding, board: ([Move("a", 0, y)] for y in (60, 130)), "my/place")
    engine = Engine(rules=[shifting("my/place", [], stops=has_moved)], registry=registry)
    cells = node("a", 0, 0), node("b", 0, 80)
    assert engine.check(model(*cells).encode()).findings[0].fixable
    assert after(fixed(engine, *cells))["a"].box.y == 130


def test_a_repair_that_crashes_is_a_failure_and_changes_nothing():
    registry = Registry.installed()
    registry.add_repair(lambda finding, board: 1 / 0, "my/place")
    outcome = fixed(Engine(rules=[shifting("my/place", [])], registry=registry), node("a", 0, 0))
    assert [problem.code for problem in outcome.result.failures] == ["internal/repair"]
    assert outcome.data == model(node("a", 0, 0)).encode()


def test_a_fix_may_not_break_the_expected_graph():
    engine = Engine(rules=[shifting("my/place", [Move("a", 600, 0)], stops=has_moved)])
    zone = node("zone", -20, -40, 300, 200, "verticalAlign=top;container=1;fillColor=none;")
    cells = node("a", 0, 0), zone
    expect = {"nodes": ["a", "zone"], "edges": [], "contains": [["zone", "a"]]}
    assert fixed(engine, *cells).changed
    assert not fixed(engine, *cells, expect=expect).changed


def test_a_copy_of_a_reference_is_not_tidied(engine):
    rects = {"a": [0, 0, 100, 40], "b": [80, 20, 180, 60]}
    read = [{"id": name, "name": name, "rect": rect} for name, rect in rects.items()]
    copy = native(sketch(a=(0, 0, 100, 40), b=(80, 20, 100, 40)))
    outcome = fix(copy, engine=engine, reference={"precision": 2, "elements": read})
    assert not outcome.changed
    assert outcome.corrections[0].reasons == ("a copy of a reference is not tidied",)


def test_what_only_a_render_shows_is_mended_with_a_note_to_render_again(engine):
    names = {"Fine": 40, "Wide": 99, "Slim": 40}
    picture = "".join(
        f'<rect x="{200 * n}" y="0" width="100" height="40" fill="#FFF" stroke="#000"/>'
        f'<text x="{200 * n + 10}" y="24" font-size="12" textLength="{width}">{name}</text>'
        for n, (name, width) in enumerate(names.items())
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{picture}</svg>'.encode()
    file = native(sketch(**{name: (200 * n, 0, 100, 40) for n, name in enumerate(names)}))
    outcome = fix(file, engine=engine, svg=svg)
    assert mended(outcome) == ["label-clipped"]
    assert after(outcome)["Wide"].box.width >= 111
    assert "render again" in outcome.result.reports[0].facts["render"]


def test_items_that_share_an_id_are_left_alone(engine):
    assert not fixed(engine, node("a", 0, 0), node("a", 80, 20)).changed


def test_only_the_chosen_diagram_is_mended(engine):
    data = fix(mxfile(OVERLAP, OVERLAP).encode(), engine=engine, diagram=1).data
    assert [report.clean for report in engine.check(data).reports] == [False, True]


def test_a_hub_in_a_pile_ends(engine):
    boxes = {f"n{n}": (n % 7, n % 5, 90, 40) for n in range(12)}
    pile = sketch(*(link("n0", name, (45, 20), (50, 25)) for name in boxes), **boxes)
    assert errors(fix(native(pile), engine=engine).result) <= errors(engine.check(pile))


@pytest.mark.parametrize("data", [b"", b"<mxfile", json.dumps({"name": "x"}).encode()])
def test_what_cannot_be_read_is_a_failure(engine, data):
    outcome = fix(data, engine=engine)
    assert (outcome.data, outcome.changed, outcome.result.status) == (data, False, 2)


def test_a_profile_that_objects_to_bent_links_has_none_bent():
    outcome = fixed(Engine("sap-btp"), *BLOCKED, edge("e", "a", "b", SQUARE))
    assert "link-through-element" in mended(outcome)
    assert {y for _, y in after(outcome)["e"].points} == {120}
