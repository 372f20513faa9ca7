from itertools import combinations
from math import ceil

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

from ruleengine import Box, Engine, Lettering, Paint, Run
from ruleengine.testing import element, link, sketch

ENGINE = Engine("fidelity")
GRID = {f"n{i}": (200 * (i % 3), 120 * (i // 3)) for i in range(6)}


def reading(spots=GRID, first=(), **more):
    elements = [{"id": n, "name": n, "rect": [x, y, x + 90, y + 40]} for n, (x, y) in spots.items()]
    elements[0].update(first)
    return {"precision": 4, "elements": elements, **more}


def copy(*parts, spots=GRID, **redrawn):
    return sketch(*parts, **{name: (x, y, 90, 40) for name, (x, y) in spots.items()} | redrawn)


def judge(diagram, reference=None):
    result = ENGINE.check(diagram, reference=reference or reading())
    assert result.status != 2, result
    return result.reports[0]


def verdicts(report):
    return sorted((f.rule, f.severity, *f.subjects) for f in report.findings if f.gates)


def unjudged(report):
    return {entry.rule for entry in report.not_run}


noise = st.lists(st.floats(-0.5, 0.5), min_size=12, max_size=12)
shift = st.floats(-5000, 5000)


def rescaled(spots, scale, dx, dy, errors):
    placed = zip(spots.items(), errors[::2], errors[1::2], strict=True)
    return {
        name: ((x + ex) * scale + dx, (y + ey) * scale + dy, 90 * scale, 40 * scale)
        for (name, (x, y)), ex, ey in placed
    }


@given(st.floats(0.1, 10), shift, shift, noise)
def test_a_scaled_and_shifted_copy_with_a_little_noise_is_faithful(scale, dx, dy, errors):
    report = judge(sketch(**rescaled(GRID, scale, dx, dy, errors)))
    assert verdicts(report) == []
    assert report.facts["faithful"]
    assert report.facts["fit"]["scale"] == pytest.approx(1 / scale, rel=0.01)


@given(st.sampled_from(list(GRID)), st.complex_numbers(min_magnitude=20, max_magnitude=1e5), noise)
def test_one_displaced_box_is_the_only_one_blamed(stray, move, errors):
    x, y = GRID[stray]
    report = judge(
        sketch(**rescaled(GRID | {stray: (x + move.real, y + move.imag)}, 2, 7, 9, errors))
    )
    assert report.facts["fit"]["left_out"] == [stray]
    assert {subject for _, _, subject, *_ in verdicts(report)} == {stray}
    assert ("position-drift", "error", stray) in verdicts(report)


@pytest.mark.parametrize(("by", "severities"), [(4, []), (12, ["warning"]), (12.1, ["error"])])
def test_a_drift_on_a_limit_stays_on_the_milder_side(by, severities):
    report = judge(copy(n4=(200 + by, 120, 90, 40)))
    assert verdicts(report) == [("position-drift", severity, "n4") for severity in severities]


@pytest.mark.parametrize(("by", "severities"), [(8, []), (24, ["warning"]), (25, ["error"])])
def test_a_size_is_two_readings(by, severities):
    report = judge(copy(n4=(200 - by / 2, 120, 90 + by, 40)))
    assert verdicts(report) == [("size-drift", severity, "n4") for severity in severities]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 5)), min_size=2, max_size=12))
def test_every_inverted_pair_is_reported_once(places):
    read = {f"n{i}": (7 * x, 0) for i, (x, _) in enumerate(places)}
    drawn = {f"n{i}": (7 * x, 0) for i, (_, x) in enumerate(places)}
    # One box is far too tall, so that noise cannot explain the differences.
    diagram = copy(spots=drawn, n0=(drawn["n0"][0], -500, 90, 1040))
    report = judge(diagram, reading(read, precision=12))
    groups = [f.subjects for f in report.findings if f.rule == "order-inverted"]
    scale = (report.facts["fit"] or {"scale": 1})["scale"]
    gaps = {
        (a, b): (read[b][0] - read[a][0], scale * (drawn[a][0] - drawn[b][0]))
        for a, b in combinations(sorted(read, key=read.get), 2)
    }
    assume(all(abs(swapped - 12) > 0.01 for _, swapped in gaps.values()))
    inverted = [
        sorted(pair)
        for pair, (apart, swapped) in gaps.items()
        if (apart > 12 and swapped > 12) or (apart > 24 and swapped >= 0)
    ]
    assert sorted(map(sorted, groups)) == sorted(inverted)


a_box = st.tuples(*[st.integers(0, 30).map(lambda n: 20 * n)] * 2, *[st.integers(20, 400)] * 2)
misread = st.tuples(*[st.sampled_from([-4, 4]) | st.floats(-4, 4)] * 4)


@given(st.lists(st.tuples(a_box, misread), min_size=2, max_size=9), st.floats(0.5, 3), shift)
def test_noise_within_the_precision_never_gives_an_error(boxes, scale, offset):
    drawn = {f"n{i}": box for i, (box, _) in enumerate(boxes)}
    rects = (np.multiply((x, y, x + w, y + h), scale) + offset + by for (x, y, w, h), by in boxes)
    seen = [{"id": n, "name": n, "rect": r.tolist()} for n, r in zip(drawn, rects, strict=True)]
    assert judge(sketch(**drawn), {"precision": 4, "elements": seen}).facts["faithful"]


def test_boxes_that_are_level_may_each_be_read_a_little_off():
    read = {"a": (0, 7), "b": (200, 13), "c": (100, 200), "d": (300, 200)}
    drawn = read | {"a": (0, 10), "b": (200, 10), "d": (320, 200)}
    assert "order-inverted" not in {v[0] for v in verdicts(judge(copy(spots=drawn), reading(read)))}


def test_an_inverted_pair_says_where_the_stray_belongs():
    report = judge(copy(n0=(300, 0, 90, 40)))
    finding = next(f for f in report.findings if f.subjects == ("n0", "n1"))
    assert finding.message == '"n0" is not left of "n1", as it is in the picture'
    assert finding.evidence["refs"] == ["n0", "n1"]


def furthest_first(drawn, read, precision):
    """The textbook fit: its scale, and how many are beyond the precision."""
    kept = list(range(len(drawn)))
    while True:
        ours, theirs = (each - each[kept].mean(0) for each in (drawn, read))
        scale = np.vdot(ours[kept], theirs[kept]) / np.vdot(ours[kept], ours[kept])
        misses = np.hypot(*(scale * ours - theirs).T).round(6)
        if misses[kept].max() <= precision or len(kept) <= max(2, ceil(len(drawn) / 2)):
            return scale, (misses > precision).sum()
        kept.remove(max(kept, key=misses.__getitem__))


@given(st.lists(st.integers(-12, 12), min_size=12, max_size=12))
def test_the_fit_drops_the_furthest_first_unless_another_blames_fewer(errors):
    boxes = rescaled(GRID, 1, 0, 0, errors)
    drawn, read = (np.array([b[:2] for b in each.values()], float) for each in (boxes, GRID))
    scale, blamed = furthest_first(drawn, read, 4)
    report = judge(sketch(**boxes))
    drifts = sum(f.rule == "position-drift" for f in report.findings)
    assert report.facts["fit"]["scale"] == pytest.approx(scale, abs=1e-6) or drifts < blamed


def test_the_metrics_keep_their_names():
    first = {"features": 1, "text": True, "fill": "808080"}
    shown = element(0, 0, 90, 40, paint=Paint("#808080"))
    report = judge(copy(n0=shown), reading(first=first, color_precision=4, links=[]))
    names = """precision not_read reference_elements matched matched_by scale fit_trimmed
        ordering_pairs_judged elements_placed worst_position_drift worst_size_drift elements_sized
        aspect_ratio links_judged features_judged content_judged fills_judged worst_fill_delta"""
    assert set(names.split()) <= report.metrics.keys()


def test_a_missing_element_is_shown_where_it_belongs_and_not_on_its_namesake():
    reference = reading(GRID | {"lost": (600, 0)})
    report = judge(copy(lost=element(0, 900, 90, 40, name="other")), reference)
    (finding,) = (f for f in report.findings if f.rule == "missing-element")
    assert finding.box == pytest.approx((600, 0, 90, 40))
    assert "at (600, 0), 90 x 40" in finding.correction


def test_a_mirrored_copy_fails_without_a_flood():
    spots = {f"n{i}": (200 * i, 0) for i in range(200)}
    report = judge(copy(spots={n: (-x, y) for n, (x, y) in spots.items()}), reading(spots))
    assert not report.facts["faithful"]
    assert report.facts["fit"] is None
    assert len(report.findings) <= 21
    assert {"position-drift", "size-drift", "aspect-distorted"} <= unjudged(report)


def test_refs_come_before_names_and_are_claimed_in_order():
    spots = {"n0": (0, 0), "n1": (200, 0)}
    diagram = sketch(
        a=element(0, 0, 90, 40, properties={"ref": " n0 "}),
        b=element(0, 100, 90, 40, properties={"ref": "n0"}),
        n1=(200, 0, 90, 40),
    )
    report = judge(diagram, reading(spots))
    assert report.facts["matched"] == {"n0": "a"}
    assert report.metrics["matched_by"].value == "ref"
    assert verdicts(report) == [
        ("extra-element", "error", "b"),
        ("extra-element", "error", "n1"),
        ("missing-element", "error", "n1"),
    ]
    assert {"order-inverted", "position-drift"} <= unjudged(report)


def test_names_ignore_case():
    assert verdicts(judge(copy(), reading(first={"name": " N0 "}))) == []


@pytest.mark.parametrize("name", ["n1", ""])
def test_what_shares_a_name_or_has_none_is_matched_by_its_place(name):
    reference = reading(first={"name": name})
    report = judge(copy(n0=element(0, 0, 90, 40, name=name)), reference)
    assert report.facts["matched"] == {n: n for n in GRID}
    assert not judge(copy(n0=element(600, 0, 90, 40, name=name)), reference).facts["faithful"]


def test_a_blank_box_does_not_stand_for_a_named_one():
    report = judge(copy(n0=element(0, 0, 90, 40, name="")))
    assert [v[0] for v in verdicts(report)] == ["extra-element", "missing-element"]


def test_a_class_is_one_element_with_its_features_and_the_colour_of_its_header():
    title = Lettering((Run(Box(-9, -7, 18, 14), 12, background="#DAE8FC"),), area=Box(0, 0, 90, 14))
    diagram = copy(
        n0=element(0, 0, 90, 40, role="container", paint=Paint("none"), lettering=title),
        rows=element(0, 14, 90, 26, name="- x: int\n+ area()", role="text", parent="n0"),
    )
    seen = {"features": 2, "fill": "#DAE8FC"}
    report = judge(diagram, reading(first=seen, color_precision=4))
    assert (verdicts(report), report.metrics["features_judged"].value) == ([], 1)
    wrong = reading(first={"features": 3, "fill": "#F8CECC"}, color_precision=4)
    assert [v[0] for v in verdicts(judge(diagram, wrong))] == ["feature-count", "fill-differs"]


@pytest.mark.parametrize("rect", [[0, 0, 90, 40], [0, 0, 90, 64]])
def test_an_icon_is_measured_with_or_without_its_caption_and_an_arrow_may_touch_it(rect):
    diagram = copy(
        link(None, "n1", (93, 20), (200, 20)),
        n0=element(0, 0, 90, 40, name="", traits=frozenset({"icon"})),
        caption=element(30, 50, 30, 14, name="n0", role="text", label_box=Box(30, 50, 30, 14)),
    )
    reference = reading(first={"rect": rect}, links=[{"from": "n0", "to": "n1"}])
    assert verdicts(judge(diagram, reference)) == []


def test_text_that_the_reading_leaves_out_is_a_warning():
    report = judge(copy(title=element(0, -60, 90, 20, role="text")))
    assert verdicts(report) == [("extra-element", "warning", "title")]


def test_what_was_not_read_or_not_declared_is_listed():
    first = {"features": 2, "text": True, "fill": "FFFFFF"}
    report = judge(copy(), reading(first=first, color_precision=4, not_read=["icons"]))
    assert {"feature-count", "empty-content", "fill-differs", "missing-link"} <= unjudged(report)
    assert any("icons" in entry.reason for entry in report.not_run)


def test_no_links_in_the_reading_differs_from_links_not_recorded():
    diagram = copy(link("n0", "n1"), link("n1", "n0"))
    assert verdicts(judge(diagram)) == []
    assert [v[0] for v in verdicts(judge(diagram, reading(links=[])))] == ["extra-link"]


def test_a_link_to_a_missing_element_is_not_reported_again():
    reference = reading(GRID | {"lost": (600, 0)}, links=[{"from": "n0", "to": "lost"}])
    assert verdicts(judge(copy(), reference)) == [("missing-element", "error", "lost")]


@pytest.mark.parametrize(
    ("fill", "severities"),
    [("#808088", []), ("#988080", ["warning"]), ("#809980", ["error"]), ("none", ["error"])],
)
def test_a_fill_is_judged_by_its_worst_channel(fill, severities):
    reference = reading(first={"fill": "#808080"}, color_precision=8)
    report = judge(copy(n0=element(0, 0, 90, 40, paint=Paint(fill))), reference)
    assert verdicts(report) == [("fill-differs", severity, "n0") for severity in severities]


def test_a_true_copy_of_an_untidy_picture_passes():
    spots = {"a": (0, 0), "b": (45, 20), "c": (300, 200)}
    report = judge(copy(spots=spots), reading(spots))
    assert (report.facts["faithful"], report.passed, report.clean) == (True, True, False)


@pytest.mark.parametrize(
    ("reference", "pointer"),
    [
        (reading(precision=0), "/precision"),
        (reading(precision=float("nan")), "/precision"),
        (reading(precision="4"), "/precision"),
        ({"elements": reading()["elements"]}, "/"),
        (reading(elements=[]), "/elements"),
        (reading(first={"fill": "#808080"}), "/color_precision"),
        (reading(first={"fill": "grey"}, color_precision=4), "/elements/0/fill"),
        (reading(first={"id": " "}), "/elements/0/id"),
        (reading(first={"id": "n1"}), "/elements/1/id"),
        (reading(first={"rect": [0, 0, 9]}), "/elements/0/rect"),
        (reading(first={"rect": [0, 9, 9, 0]}), "/elements/0/rect"),
        (reading(links=[{"from": "n0", "to": "x"}]), "/links/0/to"),
    ],
)
def test_a_malformed_reading_is_refused_with_its_place(reference, pointer):
    result = ENGINE.check(copy(), reference=reference)
    assert not result.reports
    assert [problem.pointer for problem in result.failures] == [pointer]


def test_a_payload_whose_y_axis_points_down_is_refused_and_not_mirrored():
    reference = {"precision": 2, "elements": [{"id": 7, "rect": [0, 10, 90, 50]}]}
    placed = {"ref": "7", "left": 0, "right": 90}
    assert ENGINE.check({"objects": [placed | {"top": -10, "bottom": -50}]}, reference=reference).ok
    result = ENGINE.check({"objects": [placed | {"top": 50, "bottom": 10}]}, reference=reference)
    assert [problem.code for problem in result.failures] == ["fidelity/coordinates"]


def test_two_boxes_far_astray_are_the_only_ones_left_out():
    report = judge(copy(n1=(5000, 900, 90, 40), n5=(-300, 7000, 90, 40)))
    assert report.facts["fit"]["left_out"] == ["n1", "n5"]


def test_a_copy_that_is_matched_by_name_may_give_its_links_by_the_readings_ids():
    reference = reading({"n0": (0, 0), "n1": (200, 0)}, first={"id": "first"})
    reference["links"] = [{"from": "first", "to": "n1"}]
    objects = [
        {"name": name, "left": x, "right": x + 90, "top": 0, "bottom": -40}
        for name, x in (("n0", 0), ("n1", 200))
    ]
    assert ENGINE.check({"objects": objects, "links": reference["links"]}, reference=reference).ok
    mistyped = {"objects": objects, "links": [{"from": "frist", "to": "n1"}]}
    assert [p.code for p in ENGINE.check(mistyped, reference=reference).failures] == [
        "fidelity/link"
    ]


def test_icons_that_hold_their_own_names_may_be_read_without_them():
    def icon(x, y):
        name = Box(x + 20, y + 95, 50, 12)
        return element(x, y, 90, 110, traits=frozenset({"icon"}), label_box=name)

    icons = {name: icon(*GRID[name]) for name in ("n1", "n2", "n3", "n4")}
    reference = reading()
    for each in reference["elements"][1:5]:
        each["rect"][3] = each["rect"][1] + 90
    assert verdicts(judge(copy(**icons), reference)) == []


def test_a_legend_may_be_read_under_its_heading():
    heading = element(620, 10, 50, 14, role="text", label_box=Box(620, 10, 50, 14))
    frame = element(600, 0, 120, 160, name="", role="container")
    reference = reading()
    reference["elements"].append({"id": "key", "name": "Legend", "rect": [600, 0, 720, 160]})
    assert judge(copy(frame=frame, Legend=heading), reference).facts["faithful"]
