"""Labels, against the boxes that draw.io 25.0.2 drew for them in Chromium."""

import json
import tracemalloc
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, strategies

from ruleengine import Refused, Source, limits
from ruleengine_formats import drawio

RECORDED = json.loads(Path(__file__).with_name("label_boxes.json").read_text(encoding="utf-8"))
HTML = "html=1;whiteSpace=wrap;"


def labelled(value, style=HTML, page="", inside=""):
    """The element that a 120 by 80 shape at (100, 100) is read as."""
    xml = f"""<mxGraphModel {page}><root><mxCell id="0"/><mxCell id="1" parent="0"/>
      <mxCell id="a" value={quoteattr(value)} style="{style}" vertex="1" parent="1">
        <mxGeometry x="100" y="100" width="120" height="80" as="geometry">{inside}</mxGeometry>
      </mxCell></root></mxGraphModel>"""
    [diagram] = drawio.read(Source("a.drawio", xml.encode()))
    return diagram.elements[0]


@pytest.mark.parametrize("name", RECORDED)
def test_a_label_is_where_drawio_draws_it(name):
    case = RECORDED[name]
    element = labelled(case["value"], case["style"])
    assert list(element.label_box) == pytest.approx(case["drawn"], abs=1)


@pytest.mark.parametrize(
    ("value", "style", "name"),
    [
        ("<b>Order</b>&nbsp; desk<br>R&amp;D", HTML, "Order desk\nR&D"),
        ("<div>One</div><p>Two</p>\n", HTML, "One\nTwo"),
        ("One</br>Two", HTML, "One\nTwo"),
        ("List<String>", HTML, "List"),
        ("List<String>", "whiteSpace=wrap", "List<String>"),
        ('Seen<script>x</script><span style="font-size:0px">unseen</span>', HTML, "Seen"),
    ],
)
def test_the_name_is_the_text_that_shows(value, style, name):
    assert labelled(value, style).name == name


def test_each_run_has_its_own_size_and_colours():
    value = '<font color="ff0000" size="5">A</font> <b style="background:rgb(0,0,255)">b</b> c'
    runs = labelled(value, f"{HTML}fontColor=#333333;labelBackgroundColor=#eeeeee").lettering.runs
    assert [run[1:] for run in runs] == [
        (24, "#FF0000", "#EEEEEE", False, "A"),
        (12, "#333333", "#0000FF", True, "b"),
        (12, "#333333", "#EEEEEE", False, "c"),
    ]


def test_colours_and_fonts_in_markup_are_listed_without_commas_of_their_own():
    value = """<font color="#aa00bb" face="'Open Sans', serif">a</font>
        <i style="color: rgb(0, 24, 90); font-family: Georgia">b</i>"""
    style = labelled(value).style
    assert (style["label-colors"], style["label-fonts"]) == ("#aa00bb,#00185A", "Open Sans,Georgia")


def test_a_header_is_the_room_and_the_background_of_its_title():
    lettering = labelled("Sales", "swimlane;horizontal=0;fillColor=#112233").lettering
    assert lettering.area == (100, 100, 23, 80)
    assert (lettering.rotation, lettering.runs[0].background) == (-90, "#112233")


def test_a_header_of_no_thickness_is_not_behind_its_title():
    title = labelled("Title", "swimlane;startSize=1;fillColor=#000000;")
    assert [run.background for run in title.lettering.runs] == [None]


def test_hidden_overflow_is_clipped_to_the_inset_box():
    lettering = labelled("Sales", f"{HTML}overflow=hidden").lettering
    assert lettering.clipped
    assert lettering.area == pytest.approx((101, 102.5, 118, 76))


@pytest.mark.parametrize(
    ("style", "inside", "caption"),
    [
        ("", "", False),
        ("verticalLabelPosition=bottom", "", True),
        ("align=left;spacingLeft=125", "", True),
        ("", '<mxPoint y="60" as="offset"/>', True),
    ],
)
def test_a_label_sent_outside_its_shape_is_a_caption(style, inside, caption):
    assert labelled("Sales", style, inside=inside).lettering.caption is caption


def test_a_label_that_is_turned_off_keeps_only_its_name():
    element = labelled("Sales", "noLabel=1")
    assert (element.name, element.label_box) == ("Sales", None)


@pytest.mark.parametrize(
    ("value", "style", "page"),
    [
        ("$$x^2$$", HTML, 'math="1"'),
        ('<img src="logo.png">Sales', HTML, ""),
        ('<div style="display:flex">Sales</div>', HTML, ""),
        ("Sales", "shape=umlLifeline;horizontal=0", ""),
    ],
)
def test_what_cannot_be_laid_out_is_in_doubt_by_its_whole_size(value, style, page):
    element = labelled(value, style, page)
    assert element.lettering.error >= max(element.label_box[2:])


def test_simple_labels_in_exact_fonts_are_not_in_doubt():
    assert labelled("$$x^2$$").lettering.error == 0
    assert labelled("<b>Order</b> fulfilment and billing").lettering.error == 0


def test_markup_nested_past_the_limit_is_refused():
    assert labelled("<table><tr><td>" * 300 + "x").name == "x"
    with pytest.raises(Refused) as refusal:
        labelled("<span>" * limits.NESTING + "x")
    assert refusal.value.problems[0].code == "input/limit"


@pytest.mark.parametrize("junk", ["9" * 5000, "(" * 5000], ids=["digits", "brackets"])
def test_an_unreadable_style_is_passed_over(junk):
    assert labelled(f'<i style="width:{junk}">x</i>').label_box == labelled("<i>x</i>").label_box


TAGS = ("b", "p", "ul", "li", "table", "tr", "td", "sup", "pre", "hr", "br", "img", "font", "body")
STYLES = "font-size:0 font-size:999999em width:0 height:50% margin:-9px display:table font:1px"
FRAGMENTS = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in TAGS),
    *(f'<{tag} style="{style}">' for tag in ("div", "td", "span") for style in STYLES.split()),
    *("word", " ", "\n", "&nbsp;", "中", "<", "<!--"),
]


@given(strategies.lists(strategies.sampled_from(FRAGMENTS), max_size=30))
def test_any_soup_of_tags_has_a_finite_extent(fragments):
    element = labelled("x" + "".join(fragments))
    assert element.name.startswith("x")
    assert all(abs(side) < 1e12 for side in (*element.label_box, element.lettering.error))


def test_the_pictures_in_labels_are_not_kept_once_their_file_is_read():
    labelled("<img>")
    tracemalloc.start()
    labelled(f"<img src='data:image/png;base64,{'AB+/' * 250_000}'>")
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 500_000
