import base64
import io

import pytest
from fontTools.fontBuilder import FontBuilder
from svg_drawings import APART, arrow, box, diagram_of, freehand, relations, svg

from ruleengine import Refused
from ruleengine.reading import xml
from ruleengine_formats.svg.picture import flatten

SQUARE = '<rect width="10" height="10"/>'
SYMBOL = f'<symbol id="s" viewBox="0 0 10 10">{SQUARE}</symbol>'
ON_THE_SPOT = "transform:rotate(.25turn);transform-origin:center;transform-box:fill-box"


def painted(body):
    return flatten(xml.parse(svg(body)))


@pytest.mark.parametrize(
    ("body", "box"),
    [
        (f'<g transform="translate(5,6) scale(2)">{SQUARE}</g>', (5, 6, 20, 20)),
        (f'<g transform="rotate(90 10 10)">{SQUARE}</g>', (10, 0, 10, 10)),
        (f'<g transform="translate(NaN, NaN)">{SQUARE}</g>', (0, 0, 10, 10)),
        (f'<svg x="5" width="40" height="20" viewBox="0 0 10 10">{SQUARE}</svg>', (15, 0, 20, 20)),
        (
            f'{SYMBOL}<use href="#s" y="1" width="30" height="30"/>',
            (0, 1, 30, 30),
        ),
        (f'{SYMBOL}<use href="#s" height="40"/>', (280, 0, 40, 40)),
        (f'<g transform="scale(2)" transform-origin="5 5">{SQUARE}</g>', (-5, -5, 20, 20)),
        (f'<g style="transform:scaleX(-1);transform-origin:top">{SQUARE}</g>', (590, 0, 10, 10)),
        (f'<rect x="9" width="20" height="10" style="{ON_THE_SPOT}"/>', (14, -5, 10, 20)),
        (f'<g style="{ON_THE_SPOT}">{SQUARE}</g>', (0, 0, 10, 10)),
        ('<ellipse rx="4"/><path d="none"/>', (-4, -4, 8, 8)),
        ('<rect width="50%" height="1in"/>', (0, 0, 300, 96)),
        ('<path d="M0 10a10 10 0 0 1 20 0z"/>', (0, 0, 20, 10)),
    ],
)
def test_figures_are_placed_in_the_units_of_the_root(body, box):
    picture = painted(body)
    assert [figure.box for figure in picture.figures] == [pytest.approx(box, abs=0.01)]
    assert not picture.problems


@pytest.mark.parametrize(
    ("sheet", "attributes", "fill"),
    [
        ("rect{fill:red}", 'fill="blue"', "#FF0000"),
        (".a{fill:red} rect{fill:blue}", 'class="a"', "#FF0000"),
        ("rect{fill:red!important}", 'style="fill:blue"', "#FF0000"),
        (":root{--a:red} rect{fill:var(--b, var(--a))}", "", "#FF0000"),
        ("svg{color:red} @media print{svg{color:blue}}", 'fill="currentColor"', "#FF0000"),
        ("rect{fill:/* brand */ red}", "", "#FF0000"),
        ("", 'style="fill:red /* brand */"', "#FF0000"),
        ("@supports (a:b){rect{fill:red}} @supports not (a:b){rect{fill:blue}}", "", "#FF0000"),
        ("a:bogus(){fill:blue}", 'style="stroke:0 opacity:0; fill:red"', "#FF0000"),
        (":root{--a:var(--a) var(--a)} rect{fill:var(--a)}", "", "#000000"),
    ],
)
def test_the_cascade_decides_the_paint(sheet, attributes, fill):
    (figure,) = painted(f'<style>{sheet}</style><rect width="9" height="9" {attributes}/>').figures
    assert figure.paint.fill == fill


@pytest.mark.parametrize(
    "hiding", ['display="none"', 'visibility="hidden"', 'opacity="0"', 'fill="none"']
)
def test_what_is_not_painted_is_left_out(hiding):
    assert painted(f"<g {hiding}>{SQUARE}<text>Hidden</text></g><defs>{SQUARE}</defs>").marks == []


def test_a_stated_text_length_is_exact_in_any_font():
    stated = '<text x="50" font-family="Unheard Of" text-anchor="end" textLength="40">Shop</text>'
    (text,) = painted(stated).texts
    assert (text.box.x, text.box.width, text.spans[0].error) == (10, 40, 0)


@pytest.mark.parametrize(
    ("setting", "box"),
    [
        ('direction="rtl"', (123, 86, 77, 17)),
        ('writing-mode="tb"', (192, 100, 17, 77)),
        ('style="writing-mode:vertical-rl" text-anchor="middle"', (192, 61, 17, 77)),
        ('word-spacing="20"', (200, 86, 97, 17)),
    ],
)
def test_text_runs_in_its_own_direction_and_spacing(setting, box):
    (text,) = painted(f'<text x="200" y="100" {setting}>Hello there</text>').texts
    assert text.box == pytest.approx(box, abs=1.5)


def test_a_gradient_of_translucent_colours_is_translucent():
    gradient = '<linearGradient id="g"><stop stop-color="rgba(0,0,0,.2)"/></linearGradient>'
    (figure,) = painted(f'{gradient}<g fill="url(#g)">{SQUARE}</g>').figures
    assert figure.paint.opacity == pytest.approx(0.2, abs=0.01)


def test_an_unknown_font_has_an_error():
    assert painted('<text font-family="Unheard Of">Billing</text>').texts[0].spans[0].error > 1


def test_spans_make_lines_and_white_space_collapses():
    rows = '<tspan x="0">Order\n  <tspan>service</tspan></tspan> <tspan x="0" dy="2em">v2</tspan>'
    (text,) = painted(f'<text font-size="10">\n{rows}\n</text>').texts
    assert text.content == "Order service\nv2"
    assert text.spans[-1].box.y - text.spans[0].box.y == pytest.approx(20)


def test_html_wraps_and_is_centred_in_its_frame():
    div = '<div style="text-align:center;line-height:1.5">Order service<br/>v2</div>'
    (text,) = painted(f'<foreignObject width="70" height="72">{div}</foreignObject>').texts
    assert text.content == "Order\nservice\nv2"
    assert text.box.centre == pytest.approx((35, 36))


def test_an_embedded_font_gives_its_own_widths():
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "wide"])
    font.setupCharacterMap({ord("i"): "wide"})
    font.setupHorizontalMetrics({".notdef": (0, 0), "wide": (2000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupMaxp()
    font.font.recalcBBoxes = False
    font.save(data := io.BytesIO())
    source = f'url("data:font/ttf;base64,{base64.b64encode(data.getvalue()).decode()}")'
    face = f"<style>@font-face{{font-family:own;src:{source}}}</style>"
    (text,) = painted(f'{face}<text font-family="own" font-size="10">ii</text>').texts
    assert text.box == (0, -8, 40, 10)


def test_a_use_of_itself_ends():
    assert len(painted(f'<g id="a">{SQUARE}<use href="#a"/></g>').figures) == 2


def test_uses_that_multiply_are_refused():
    levels = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    with pytest.raises(Refused, match="<use>"):
        painted(f'<text id="g0">{"x" * 5000}</text>{levels}')


def test_deep_nesting_is_refused():
    with pytest.raises(Refused, match="nest"):
        painted("<style>a g{fill:red}</style>" + "<g>" * 1500 + SQUARE + "</g>" * 1500)


def test_every_unusable_number_in_a_diagram_is_reported_with_its_line():
    broken = b'\n<rect x="NaN" width="9" height="9"/>\n<path d="M0 0L1e999 0L0 9"/></svg>'
    with pytest.raises(Refused) as refusal:
        diagram_of(freehand(APART).replace(b"</svg>", broken))
    assert [problem.line for problem in refusal.value.problems] == [6, 7]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_makes_no_difference(encoding):
    data = freehand(APART).decode().replace("\n", "\r\n").encode(encoding)
    assert relations(diagram_of(data)) == [("Shop", "->", "Bank")]


@pytest.mark.parametrize(
    "figure",
    ['<path d="M0 0L9 0L9 9" stroke-width="1e999"/>', '<path d="M0 0L9 0C1e308 0 -1e308 9 9 9z"/>'],
)
def test_a_measure_that_overflows_is_a_problem_and_no_figure(figure):
    picture = painted(figure)
    assert (picture.figures, len(picture.problems)) == ([], 1)


def test_a_curve_of_no_length_is_harmless():
    dot = b'<path d="M9 9c0 0 0 0 0 0" fill="none" stroke="red"/></svg>'
    assert len(diagram_of(freehand(APART).replace(b"</svg>", dot)).links) == 1


@pytest.mark.parametrize(
    ("first", "shown"),
    [
        ('<circle r="5"/>', "circle"),
        ('<circle r="5" requiredExtensions="http://www.w3.org/1999/xhtml"/>', "circle"),
        ('<circle r="5" systemLanguage="de, en-GB"/>', "circle"),
        ('<circle r="5" systemLanguage="de"/>', "rect"),
        (
            '<foreignObject requiredExtensions="http://ns.adobe.com/AdobeIllustrator/10.0/"/>',
            "rect",
        ),
        ("<title>Either</title>", "rect"),
    ],
)
def test_a_switch_shows_the_first_choice_that_a_browser_can(first, shown):
    assert [figure.tag for figure in painted(f"<switch>{first}{SQUARE}</switch>").figures] == [
        shown
    ]


def test_a_style_sheet_goes_on_after_an_xml_comment():
    sheet = "<style><!-- rect{stroke:blue} -->rect{fill:red}</style>"
    (figure,) = painted(sheet + SQUARE).figures
    assert (figure.paint.fill, figure.paint.stroke) == ("#FF0000", "none")


def test_an_entity_is_shown_only_if_the_file_spells_it_out(tmp_path):
    (other := tmp_path / "other.txt").write_text("Outside")
    declared = f'<!ENTITY own "Acme"><!ENTITY other SYSTEM "{other.as_uri()}">'
    data = f"<!DOCTYPE svg [{declared}]><svg><text>The &own; &other;shop</text></svg>"
    (text,) = flatten(xml.parse(data.encode())).texts
    assert text.content == "The Acme shop"


def test_long_texts_in_an_unknown_font_still_overprint(engine):
    words = "a long note in a font that no table has, which runs on and on"
    note = f'<text x="20" y="{{}}" font-family="Unheard Of" font-size="14">{{}} {words}</text>'
    linked = box("Shop", 20, 20) + box("Bank", 320, 20) + arrow("M120 50H318")
    result = engine.check(svg(linked + note.format(300, "One") + note.format(304, "Another")))
    assert "label-collision" in {finding.rule for finding in result.findings}


@pytest.mark.parametrize(
    "selector", ["#b", "[data-x='2']", "rect + rect", "rect:nth-child(3)", "rect:not(#a)"]
)
def test_elements_that_look_alike_are_styled_apart_where_a_selector_tells_them_apart(selector):
    rects = "".join(
        f'<rect id="{id}" data-x="{x}" width="9" height="9"/>' for id, x in (("a", 1), ("b", 2))
    )
    picture = flatten(xml.parse(svg(f"<style>{selector}{{fill:red}}</style>{rects}")))
    assert [figure.paint.fill for figure in picture.figures] == ["#000000", "#FF0000"]
