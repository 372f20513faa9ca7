import pytest
from hypothesis import given, strategies

from ruleengine import Box, Engine, Lettering, Paint, Run
from ruleengine.testing import element, link, run_rule, sketch
from ruleengine_rules.text.collision import label_collision
from ruleengine_rules.text.colors import contrast
from ruleengine_rules.text.contrast import low_contrast
from ruleengine_rules.text.fit import label_clipped, label_cramped, render_exceeds_rect

BARE = Paint("none", "none")
DARK_HEADER = Lettering((Run(Box(0, 0, 9, 9), 12, background="#000000"),), area=Box(0, 0, 200, 40))


def labelled(box, size=(40, 14), *, run=None, lettering=None, **fields):
    """An element with one run of text in its middle."""
    own = Box(-size[0] / 2, -size[1] / 2, *size)
    setting = Lettering((Run(own, **{"size": 12} | (run or {})),), **lettering or {})
    return element(
        *box, **{"label_box": own.moved(*Box(*box).centre), "lettering": setting} | fields
    )


def findings(rule, *parts, **elements):
    return run_rule(rule, sketch(*parts, **elements)).findings


def test_a_wide_label_says_how_wide_to_make_its_box():
    (finding,) = findings(label_clipped, Billing=labelled((0, 0, 120, 40), (144, 14)))
    assert finding.correction == 'widen "Billing" to 148'


@given(strategies.integers(101, 400), strategies.integers(1, 200))
def test_the_offered_size_mends_the_label(width, height):
    (finding,) = findings(label_clipped, a=labelled((0, 0, 100, 40), (width, height)))
    mended = labelled(finding.edits[0].box, (width, height))
    assert not findings(label_clipped, a=mended)
    assert not findings(label_cramped, a=mended)


@pytest.mark.parametrize(("width", "found"), [(116, False), (117, True)])
def test_an_overhang_counts_only_beyond_the_tolerance_and_the_error(width, found):
    box = labelled((0, 0, 100, 40), (width, 14), lettering={"error": 5})
    assert bool(findings(label_clipped, {"tolerance": 3}, a=box)) == found


@pytest.mark.parametrize("clipped", [True, False])
def test_bare_text_overflows_only_where_it_is_cut_off(clipped):
    text = labelled((0, 0, 20, 20), role="text", lettering={"clipped": clipped})
    assert bool(findings(label_clipped, a=text)) == clipped


def test_a_turned_label_is_measured_in_its_own_box():
    upright = {"label_box": Box(43, -25, 14, 90), "rotation": 90}
    box = labelled((0, 0, 100, 40), (90, 14), lettering={"rotation": 90}, **upright)
    assert not findings(label_clipped, a=box)


def test_a_widened_box_gives_one_finding():
    box = labelled((0, 0, 100, 40), (130, 14), drawn_box=Box(-10, 0, 120, 40))
    (report,) = Engine().reports(sketch(a=box))
    assert [finding.rule for finding in report.findings if finding.subjects] == [
        "render-exceeds-rect"
    ]


def test_labels_are_counted_even_when_there_are_none():
    report = run_rule(label_clipped, sketch(a=(0, 0, 90, 40)))
    assert report.metrics["labels_measured"].value == 0
    assert [row.kind for row in report.not_run] == ["not-supplied"]


@pytest.mark.parametrize("rule", [label_clipped, label_cramped, render_exceeds_rect])
def test_labels_that_could_not_be_read_are_owned_up_to(rule):
    report = run_rule(
        rule, sketch({"rendered": True, "unread": {"labels": "no box matched"}}, a=(0, 0, 90, 40))
    )
    assert [(row.kind, row.reason) for row in report.not_run] == [("partial", "no box matched")]


def test_capability_maps_want_a_wider_margin():
    diagram = sketch(a=labelled((0, 0, 100, 40), (90, 14)))
    assert not run_rule(label_cramped, diagram).findings
    (report,) = Engine("capability-map").reports(diagram)
    assert "label-cramped" in {finding.rule for finding in report.findings}


def test_the_blank_beside_a_short_line_is_no_ink():
    lines = Run(Box(-50, -14, 100, 14), 12), Run(Box(-50, 0, 20, 14), 12)
    note = element(0, 0, 100, 28, role="text", label_box=Box(0, 0, 100, 28))
    beside = labelled((50, 15, 40, 14), role="text")
    assert findings(label_collision, note=note, beside=beside)
    assert not findings(label_collision, note=note | {"lettering": Lettering(lines)}, beside=beside)


def test_a_label_on_a_box_and_on_its_text_is_one_finding():
    stray = link("b", "c", name="pays", label_box=Box(30, 13, 40, 14))
    assert len(findings(label_collision, stray, a=labelled((0, 0, 100, 40)))) == 1


def test_contrast_is_wcags():
    assert contrast("#000000", "#FFFFFF") == pytest.approx(21)
    assert contrast("#767676", "#FFFFFF") == pytest.approx(4.54, abs=0.01)


def white_text(x=0, **run):
    return labelled((x, 0, 60, 40), run={"color": "#FFFFFF"} | run, paint=BARE, role="text")


@pytest.mark.parametrize(
    ("behind", "backdrop"),
    [
        ({"paint": Paint("#000000")}, None),
        ({"paint": Paint("#000000", opacity=0.2)}, "#CCCCCC"),
        ({"paint": Paint("none")}, "#FFFFFF"),
        ({"paint": Paint("none"), "role": "container", "lettering": DARK_HEADER}, None),
        ({"paint": Paint("#FFFFFF", gradient="#000000")}, None),
        ({"paint": Paint("#EEEEEE"), "order": 9}, None),
    ],
)
def test_text_is_judged_against_what_is_really_behind_it(behind, backdrop):
    found = findings(low_contrast, zone=element(0, 0, 200, 99, **behind), text=white_text())
    assert [finding.evidence["backdrop"] for finding in found] == [backdrop] * bool(backdrop)


def test_text_on_a_picture_is_not_judged():
    picture = element(0, 0, 200, 99, paint=BARE, traits=frozenset({"icon"}))
    report = run_rule(low_contrast, sketch(picture=picture, text=white_text()))
    assert (report.findings, [row.kind for row in report.not_run]) == ((), ["partial"])


def test_a_label_background_hides_the_page():
    assert not findings(low_contrast, text=white_text(background="#000000"))


@pytest.mark.parametrize(("size", "bold", "found"), [(23, False, 1), (24, False, 0), (19, True, 0)])
def test_large_text_needs_less_contrast(size, bold, found):
    text = white_text(size=size, bold=bold)
    assert len(findings(low_contrast, {"background": "#888888"}, text=text)) == found


def test_one_pair_of_colours_is_one_finding_whose_correction_passes():
    (finding,) = findings(low_contrast, a=white_text(), b=white_text(100))
    assert finding.subjects == ("a", "b")
    assert not findings(low_contrast, a=white_text(color=finding.evidence["use"]))


def test_a_watermark_is_ornament():
    letter = labelled((0, 0, 200, 200), (120, 160), run={"size": 140, "color": "#EEEEEE"})
    parts = {"S": letter | {"paint": BARE}, "note": labelled((0, 0, 200, 200), role="text")}
    assert not findings(low_contrast, **parts)
    assert not findings(label_collision, **parts)


def test_a_pile_of_labels_gives_a_finding_for_each_label_not_each_pair():
    pile = {f"note{n}": labelled((n, 0, 60, 20), role="text") for n in range(6)}
    assert len(findings(label_collision, **pile)) == 5


@pytest.mark.parametrize(
    ("box", "paint"), [((0, 0, 0, 0), Paint("#FF0000")), ((0, 0, 20, 9), Paint("#FFFFFF", "none"))]
)
def test_a_box_that_cannot_be_seen_confines_nothing(box, paint):
    assert not findings(label_clipped, a=labelled(box, paint=paint))


def test_an_outline_in_the_colour_of_its_background_clips_nothing():
    words = labelled((50, 50, 30, 20), (60, 14), paint=Paint("none", "#FFFFFF"))
    zone = element(20, 20, 160, 100, paint=Paint("none", "#000000"), role="container")
    dark = element(0, 0, 200, 140, paint=Paint("#202020", "none"), role="container")
    assert not findings(label_clipped, zone=zone, a=words)
    assert findings(label_clipped, dark=dark, zone=zone, a=words)


def test_a_label_flush_with_its_unseen_window_is_not_cramped():
    window = {"clipped": True, "area": Box(30, 0, 60, 40)}
    assert not findings(label_cramped, a=labelled((0, 0, 100, 40), lettering=window))


@pytest.mark.parametrize("shape", ["diamond", "ellipse"])
def test_a_label_is_judged_by_the_true_outline_and_offered_a_size_that_holds_it(shape):
    size = (96, 56)
    (finding,) = findings(label_clipped, a=labelled((0, 0, 100, 60), size, shape=shape))
    assert finding.message.endswith("past its outline")
    assert not findings(label_clipped, a=labelled(finding.edits[0].box, size, shape=shape))


def test_a_label_may_leave_a_shapes_inner_area_but_not_a_header():
    area = {"area": Box(0, 15, 100, 10)}
    assert not findings(label_clipped, a=labelled((0, 0, 100, 40), lettering=area))
    (finding,) = findings(
        label_clipped, a=labelled((0, 0, 100, 40), lettering=area, role="container")
    )
    assert "header" in finding.correction


def test_a_title_is_not_judged_against_the_body_under_its_header():
    title = {"run": {"color": "#FFFFFF"}, "lettering": {"area": Box(0, 40, 100, 20)}}
    lane = labelled((0, 0, 100, 100), role="container", paint=Paint("#EEEEEE"), **title)
    assert not findings(low_contrast, lane=lane)


@pytest.mark.parametrize("color", ["none", "red", "#fff"])
def test_a_colour_that_is_not_known_is_not_judged(color):
    report = run_rule(low_contrast, sketch(a=white_text(color=color)))
    assert (report.findings, [row.kind for row in report.not_run]) == ((), ["partial"])


def test_of_blended_gradients_the_darkest_and_the_lightest_are_tried():
    under = element(0, 0, 200, 99, paint=Paint("#00FF00", gradient="#800000"))
    over = element(0, 0, 200, 99, paint=Paint("#000000", gradient="#FFFFFF", opacity=0.5))
    assert not findings(low_contrast, under=under, over=over, text=white_text(color="#444444"))


def test_a_margin_is_stated_in_pixels():
    box = labelled((0, 0, 50, 20))
    assert run_rule(label_cramped, sketch(a=box), {"margin": 8}).findings
    assert not run_rule(label_cramped, sketch({"pixel": 0.25}, a=box), {"margin": 8}).findings
