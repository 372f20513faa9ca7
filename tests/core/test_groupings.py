import json

import pytest

from helpers import EXAMPLES, fired, native
from ruleengine import Engine, Groupings, Paint, Ring, Stack
from ruleengine.testing import element, link, sketch

MAPS = Engine("capability-map")
UNEVEN = {"a": (0, 0, 90, 40), "b": (110, 0, 90, 40), "c": (260, 0, 90, 40)}
ROW_FINDING = [("pitch", "warning", ("a", "b", "c"))]


def row(*starts, width=90):
    return {f"n{n}": (x, 40, width, 40) for n, x in enumerate(starts)}


def test_groupings_come_from_the_diagram_the_caller_or_a_file_beside_it(engine, tmp_path):
    declared = Groupings(rows=(("a", "b", "c"),))
    assert fired(engine.check(native(sketch({"groupings": declared}, **UNEVEN)))) == ROW_FINDING
    assert fired(engine.check(sketch(**UNEVEN), groupings=declared)) == ROW_FINDING
    (path := tmp_path / "map.json").write_bytes(native(sketch(**UNEVEN)))
    assert not fired(engine.check(path))
    (tmp_path / "map.groupings.toml").write_text('rows = [["a", "b", "c"]]')
    assert fired(engine.check(path)) == ROW_FINDING


def test_a_declared_id_that_is_on_no_diagram_is_an_error(engine):
    result = engine.check(sketch(**UNEVEN), groupings={"rows": [["a", "b", "cc"]]})
    assert 'unknown grouped id "cc"; the nearest valid name is "c"' in str(result.failures[0])


def test_one_groupings_file_can_serve_several_files(command, tmp_path):
    (tmp_path / "one.json").write_bytes(native(sketch(**UNEVEN)))
    (tmp_path / "two.json").write_bytes(native(sketch(**row(0, 100, 300))))
    (tmp_path / "g.toml").write_text('rows = [["a", "b", "c"], ["n0", "n1", "n2"]]')
    status, out, _ = command("run", "--groupings", "g.toml", "--format", "json")
    assert (status, [len(report["findings"]) for report in json.loads(out)["reports"]]) == (
        0,
        [1, 1],
    )
    (tmp_path / "g.toml").write_text('rows = [["a", "b", "c"], ["n0", "n1", "n9"]]')
    assert command("run", "--groupings", "g.toml")[0] == 2


def test_the_tidy_example_passes_and_the_report_says_that_groupings_were_derived():
    report = MAPS.check(EXAMPLES / "capability-map.drawio").reports[0]
    assert (report.findings, report.facts) == ((), {"groupings": "derived from containment"})
    assert report.metrics["pitch_groups_measured"].value == 4


def test_the_spoiled_example_names_each_odd_box():
    assert sorted(fired(MAPS.check(EXAMPLES / "capability-map-spoiled.drawio"))) == [
        ("overlap", "error", ("collections", "ledger")),
        ("pitch", "warning", ("complaints",)),
        ("uniform-sizing", "warning", ("assessment",)),
    ]


@pytest.mark.parametrize(
    ("starts", "odd"),
    [
        ((20, 130, 252, 350), ["n2"]),
        ((5, 130, 240, 350), ["n1"]),
        ((20, 130, 240, 460), []),  # an empty cell
        ((20, 130, 240, 505), []),  # set apart
        ((20, 130, 270), ["n1"]),
    ],
)
def test_a_derived_row_blames_only_what_breaks_a_clear_pattern(starts, odd):
    found = fired(MAPS.check(sketch(zone=(0, 0, 700, 100), **row(*starts))), "pitch")
    assert [subject for _, _, subjects in found for subject in subjects] == odd


def test_a_thing_of_quite_another_size_is_not_the_odd_one_out():
    assert not fired(MAPS.check(sketch(banner=(0, 40, 300, 400), **row(330, 430, 530))))


def test_a_container_may_be_larger_than_its_siblings_if_it_holds_more():
    zones = {f"zone{n}": (200 * n, 0, 180, 100 + 60 * (n == 3)) for n in range(4)}
    leaves = {f"leaf{n}": (200 * n + 20, 40, 90, 40) for n in range(4)}
    assert fired(MAPS.check(sketch(**zones, **leaves))) == [
        ("uniform-sizing", "warning", ("zone3",))
    ]
    assert not fired(MAPS.check(sketch(**zones, **leaves, more=(620, 100, 90, 40))))


def test_an_invisible_wrapper_does_not_part_siblings():
    wrapper = element(340, 30, 90, 60, role="decoration", name="")
    diagram = sketch(wrapper=wrapper, **row(20, 130, 240), odd=(350, 40, 70, 40))
    assert fired(MAPS.check(diagram)) == [("uniform-sizing", "warning", ("odd",))]


def test_metrics_come_with_what_they_were_taken_over(engine):
    groupings = Groupings(
        roles={"all": ("a", "b", "c")},
        rows=(("a", "b", "c"),),
        stacks=(Stack("horizontal", ("a", "b")),),
        rings=(Ring("b", ("a", "c"), 360),),
    )
    metrics = engine.check(sketch(**UNEVEN), groupings=groupings).reports[0].metrics
    expected = {
        "objects": (3, None),
        "links": (0, None),
        "overlaps": (0, 3),
        "roles_with_inconsistent_sizing": (0, 1),
        "roles_measured": (1, None),
        "worst_pitch_spread": (40, 1),
        "pitch_groups_measured": (1, None),
        "worst_stack_extent_spread": (0, 1),
        "worst_stack_alignment_spread": (0, 1),
        "worst_spoke_spread": (40, 1),
        "worst_ring_angle_spread": (0, 1),
        "errors": (0, 2),
        "findings": (2, None),
    }
    assert {name: metrics[name][1:] for name in expected} == expected


def test_some_metrics_are_always_there_and_others_only_if_something_was_judged(engine):
    metrics = set(engine.check(sketch()).reports[0].metrics)
    always = """objects links overlaps roles_with_inconsistent_sizing roles_measured links_stored
        worst_pitch_spread pitch_groups_measured links_unstyled crossings crossings_measured_over
        crossings_are_approximate distinct_fills title_convention_stated labels_measured errors
        findings connectors_unlabeled"""
    judged = """outside_canvas worst_stack_extent_spread worst_stack_alignment_spread
        worst_spoke_spread worst_ring_angle_spread labels_unmatched collapse_annotated"""
    assert set(always.split()) - metrics == set()
    assert set(judged.split()) & metrics == set()


def test_links_that_are_not_drawn_leave_nothing_unjudged():
    hidden = sketch(link("a", "b", drawn=False), **UNEVEN)
    assert "partial" not in {entry.kind for entry in MAPS.check(hidden).reports[0].not_run}


def test_outlines_round_text_are_cards_that_stand_in_a_row():
    shapes, outline = {}, Paint(fill="none", stroke="#000000")
    for n, x in enumerate((0, 120, 240, 372, 480)):
        shapes[f"card{n}"] = element(x, 0, 100, 90, name="", role="decoration", paint=outline)
        shapes[f"list{n}"] = element(x + 10, 10, 80, 20, role="text")
    result = MAPS.check(sketch(**shapes))
    assert fired(result, "pitch") == [("pitch", "warning", ("card3",))]
    assert result.findings[0].message.startswith('"list3" is 12 further right')
