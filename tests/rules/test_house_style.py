import pytest

from drawio.drawio_files import edge, model, vertex
from ruleengine import Box, Engine, Paint, Refused, Registry, Resize, SetStyle
from ruleengine.testing import element, link, run_rule, sketch

REGISTRY = Registry.installed()
CARD = "rounded=1;absoluteArcSize=1;arcSize=16;fillColor=#EBF8FF;strokeColor=#0070F2;html=1;"
ARROW = "edgeStyle=orthogonalEdgeStyle;endArrow=blockThin;strokeColor=#475E75;"


@pytest.fixture(scope="module")
def sap():
    return Engine("sap-btp")


def box(name, x, y, style=CARD, width=120, height=60):
    return vertex(name, x, y, width, height, style, value=name)


def page(*more, card=CARD, arrow=ARROW, label="", y=0, background="none"):
    boxes = box("Shop", 0, 0, card), box("Billing", 300, y, card), box("Legend", 0, 300)
    link = edge("e", "Shop", "Billing", arrow, value=label)
    return model(*boxes, link, *more, background=background).encode()


def judged(rule, diagram, **options):
    return run_rule(REGISTRY.rules[rule], diagram, options, registry=REGISTRY)


PILL = CARD + "arcSize=20;"
PLANTED = [
    ("page-background", "error", page(background="#1a1a1a")),
    ("bent-link", "error", page(y=100)),
    ("off-palette", "warning", page(card=CARD + "strokeColor=orange;")),
    ("off-palette", "warning", page(box("Lane", 0, 500, "swimlane;fillColor=#FFCC99;"))),
    ("off-vocabulary", "warning", page(box("Fetch data", 300, 300, PILL, height=20))),
    ("color-case", "warning", page(card=CARD + "fillColor=#ebf8ff;")),
    ("font-family", "warning", page(card=CARD + "fontFamily=Georgia;")),
    ("stroke-width", "warning", page(card=CARD + "strokeWidth=2.5;")),
    ("relative-corner", "warning", page(card=CARD + "absoluteArcSize=0;")),
    ("off-grid", "warning", page(box("Claims", 303, 300))),
    (
        "label-background",
        "warning",
        page(arrow=ARROW + "labelBackgroundColor=none;", label="pays"),
    ),
    ("arrowhead-unset", "warning", page(arrow="")),
    ("xml-comment", "warning", page("<!-- zones -->", "<!-- links -->")),
]


@pytest.mark.parametrize(("rule", "severity", "file"), PLANTED, ids=[row[0] for row in PLANTED])
def test_one_planted_cause_is_one_finding(sap, rule, severity, file):
    found = [(f.rule, f.severity) for f in sap.check(file).findings]
    others = "unexplained-color", "label-route-clearance"  # With no background, a label is struck.
    assert [each for each in found if each[0] not in others] == [(rule, severity)]


@pytest.mark.parametrize(
    "file",
    [
        page(),
        page(label="pays", background="#FFF"),
        page(card=CARD + "strokeWidth=1.0;fontFamily=HELVETICA;strokeColor=#0170F2;"),
        page(box("Health check", 300, 300, PILL, height=20)),
    ],
)
def test_a_diagram_in_the_style_is_clean(sap, file):
    result = sap.check(file)
    assert result.ok
    assert not result.findings


@pytest.mark.parametrize(
    "rule",
    [
        "off-palette",
        "off-grid",
        "font-family",
        "stroke-width",
        "page-background",
        "off-vocabulary",
        "logo-overuse",
        "element-size",
        "neighbour-gap",
    ],
)
def test_a_rule_without_its_data_does_not_pass(rule):
    report = judged(rule, sketch(a=(0, 0, 90, 40)))
    assert (report.ran, [entry.kind for entry in report.not_run]) == ((), ["not-supplied"])


def test_a_stray_colour_lists_all_its_users_but_not_those_undrawn():
    stray = {"paint": Paint("#FF8800")}
    diagram = sketch(
        a=element(0, 0, 9, 9, **stray),
        b=element(20, 0, 9, 9, **stray),
        c=element(40, 0, 9, 9, drawn=False, **stray),
    )
    (finding,) = judged("off-palette", diagram, colors=["#fff", "#F81"]).findings
    assert (finding.subjects, finding.evidence["nearest"]) == (("a", "b"), "#FF8811")


def test_a_palette_with_a_word_in_it_is_refused():
    with pytest.raises(Refused, match="blue"):
        judged("off-palette", sketch(), colors=["blue"])


def test_snapping_keeps_an_icons_size_and_leaves_attachments_and_their_hosts():
    diagram = sketch(
        icon=element(3, 4, 32, 24, traits=frozenset({"icon"})),
        bar=element(105, 0, 4, 96),
        host=element(201, 0, 90, 40),
        port=element(287, 13, 8, 8, role="attachment", host="host"),
    )
    (finding,) = judged("off-grid", diagram, grid=10).findings
    assert set(finding.subjects) == {"icon", "bar", "host"}
    assert finding.edits == (Resize("icon", Box(0, 0, 32, 24)), Resize("bar", Box(110, 0, 4, 100)))


def test_a_font_in_markup_is_reported_and_not_edited():
    diagram = sketch(
        a=element(0, 0, 9, 9, style={"font": "Georgia"}),
        b=element(20, 0, 9, 9, style={"label-fonts": "georgia"}),
    )
    (finding,) = judged("font-family", diagram, fonts=["Arial"]).findings
    assert (finding.subjects, finding.edits) == (("a", "b"), (SetStyle("a", "font", "Arial"),))


def test_a_width_between_two_is_mended_to_the_thinner():
    diagram = sketch(a=element(0, 0, 9, 9, paint=Paint(stroke="#000000", stroke_width=2.5)))
    (finding,) = judged("stroke-width", diagram, widths=[3, 2]).findings
    assert finding.edits == (SetStyle("a", "stroke-width", "2"),)


def test_a_pictures_address_is_shown_without_its_secrets():
    image = {"image": "https://me:secret@example.com/a.png?token=secret"}
    (finding,) = judged("external-image", sketch(a=element(0, 0, 9, 9, style=image))).findings
    assert "https://example.com/a.png:" in finding.message
    assert "secret" not in repr(finding)


def test_a_miss_is_a_warning_however_wide_the_tolerance():
    diagram = sketch(a=(0, 0, 400, 40), b=(800, 0, 400, 40))
    sized = judged("element-size", diagram, sizes={"default": [90, 40]}, tolerance=2)
    spaced = judged("neighbour-gap", diagram, gaps={"x": 40}, tolerances={"x": 2})
    assert [f.severity for f in (*sized.findings, *spaced.findings)] == ["warning"] * 2


def test_a_format_with_no_head_to_choose_has_none_unset():
    diagram = sketch(link("a", "b"), a=(0, 0, 40, 40), b=(160, 0, 40, 40))
    assert not judged("arrowhead-unset", diagram).findings
