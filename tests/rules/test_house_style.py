import pytest

from drawio.drawio_files import edge, model, vertex
from ruleengine import Engine, Paint, Refused, Registry, SetStyle, fix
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


def snapped(*cells):
    """The boxes after a fix, which a second fix leaves alone."""
    engine = Engine("sap-btp")
    data = fix(model(*cells).encode(), engine=engine).data
    assert fix(data, engine=engine).data == data
    return {each.id: each.box for each in engine.read(data)[0].elements}


def test_a_column_is_snapped_as_one():
    boxes = snapped(*(box(name, 103, 102 + 100 * n, width=118) for n, name in enumerate("abc")))
    assert [*boxes.values()] == [(100, 100 + 100 * n, 120, 60) for n in range(3)]


def test_snapping_keeps_even_gaps_even():
    a, b, c = snapped(*(box(name, 100, 100 + 95 * n) for n, name in enumerate("abc"))).values()
    assert b.y - a.y == c.y - b.y


def test_snapping_keeps_boxes_of_two_widths_centred():
    a, b = snapped(box("a", 100, 100), box("b", 115, 300, width=90)).values()
    assert a.centre[0] == b.centre[0]


def test_snapping_keeps_a_card_clear_of_its_frame():
    boxes = snapped(box("Zone", 0, 0, "verticalAlign=top;", 300, 200), box("a", 4, 100))
    assert boxes["a"].x - boxes["Zone"].x >= 3


def test_an_icon_a_pill_and_a_circle_keep_their_sizes():
    styles = "shape=image;image=data:image/png,AA;", CARD + "arcSize=40;", "ellipse;"
    sizes = (32, 32), (64, 16), (33, 33)
    cells = (box(f"n{n}", 3 + 200 * n, 3 + 200 * n, styles[n], *sizes[n]) for n in range(3))
    assert [*snapped(*cells).values()] == [(200 * n, 200 * n, *sizes[n]) for n in range(3)]


def test_a_cards_text_goes_with_it():
    text = vertex("text", 113, 113, 100, 30, "text;align=center;", value="Billing")
    boxes = snapped(
        vertex("card", 103, 103, 120, 50, CARD),
        text,
        edge("e", "card", "z", ARROW),
        box("z", 400, 400),
    )
    assert (boxes["card"][:2], boxes["text"][:2]) == ((100, 100), (110, 110))


def test_snapping_keeps_a_level_link_level():
    link = edge("e", "a", "b", "exitX=1;exitY=0.25;entryX=0;entryY=0.5;endArrow=blockThin;")
    a, b = snapped(box("a", 0, 100), box("b", 300, 85), link).values()
    assert a.y + a.height / 4 == b.y + b.height / 2


def test_the_colour_that_is_advised_for_contrast_is_in_the_palette(sap):
    (faint,) = sap.check(page(card=CARD + "fontColor=#2395FF;")).findings
    assert faint.rule == "low-contrast"
    assert not sap.check(page(card=CARD + f"fontColor={faint.evidence['use']};")).findings


def test_a_palette_with_no_legible_colour_asks_for_another_fill(tmp_path):
    profile = tmp_path / "house.toml"
    profile.write_text('[rules.off-palette]\noptions = { colors = ["#FFFFFF", "#EBF8FF"] }')
    findings = Engine(profile).check(page(card=CARD + "fontColor=#FFFFFF;")).findings
    (faint,) = (each for each in findings if each.rule == "low-contrast")
    assert "change the fill" in faint.correction


def test_a_name_that_spills_from_a_blank_card_is_reported():
    text = vertex(
        "t",
        60,
        10,
        120,
        50,
        "text;align=left;verticalAlign=middle;",
        value="Salesforce Service Cloud",
    )
    findings = Engine().check(model(vertex("card", 0, 0, 180, 70, CARD), text).encode()).findings
    assert [(f.rule, f.severity) for f in findings] == [("label-on-border", "warning")]


@pytest.mark.parametrize(("order", "severity"), [(2, "warning"), (0, "error")])
def test_a_dangling_link_that_nobody_sees_is_a_warning(order, severity):
    loose = link("gone", None, (20, 20), (80, 20), order=1)
    cover = element(0, 0, 200, 100, paint=Paint("#FFFFFF"), order=order)
    (finding,) = judged("dangling-link", sketch(loose, cover=cover)).findings
    assert finding.severity == severity


@pytest.mark.parametrize(("height", "severity"), [(47, "info"), (60, "error")])
def test_a_box_that_is_fitted_over_several_replaces_them(height, severity):
    old = box("a", 2, 1, width=145, height=20), box("b", 2, 25, width=145, height=20)
    file = model(*old, box("Both", 0, 0, width=148, height=height)).encode()
    findings = Engine().check(file).findings
    assert [f.severity for f in findings if f.rule == "hidden-element"] == [severity]
    assert fix(file).changed == (severity == "error")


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
