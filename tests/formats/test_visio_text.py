"""Visio's text blocks, and the colours and fonts that its themes give."""

import math

import pytest
from visio_files import at, box, cells, connector, drawing, read, row, section, shape, style

from ruleengine.reading.text import Font


def lines(item):
    return [run.text for run in item.lettering.runs]


def only(*shapes, **more):
    (item,) = read(drawing(*shapes, **more)).values()
    return item


def test_text_wraps_inside_its_margins_and_overflow_is_an_error(errors):
    text = "Check the order against the stock in every warehouse"
    assert lines(only(box(1, 0, 0, 200, 60, text=text)))[0] == "Check the order against the"
    assert errors(drawing(box(1, 0, 100, 200, 60, text=text))) == []
    assert errors(drawing(box(1, 0, 100, 80, 40, text=text))) == [("label-clipped", {"Sheet.1"})]


def test_a_text_block_below_its_shape_is_a_caption(errors):
    below = cells(TxtPinY=0, TxtLocPinY=0.25, TxtHeight=0.25, TxtWidth=2, VerticalAlign=0)
    server = box(1, 100, 100, 40, 40, below, text="Mail server")
    item = only(server)
    assert item.lettering.caption
    assert (item.label_box.centre[0], item.label_box.y) == pytest.approx((120, 146), abs=1)
    assert errors(drawing(server)) == []


def test_marks_switch_rows_and_a_line_separator_breaks_a_line():
    fonts = section("Character", row(Size=0.25, Style=1), row(Color="#ff0000", Case=1))
    aligns = section("Paragraph", row(HorzAlign=0), row(HorzAlign=2))
    text = "<cp IX='0'/><pp IX='0'/>Shop\u2028front\n<cp IX='1'/><pp IX='1'/>web"
    item = only(box(1, 0, 0, 200, 100, fonts, aligns, text=text))
    runs = [(run.text, run.size, run.bold, run.color) for run in item.lettering.runs]
    assert runs[1:] == [("front", 24, True, "#000000"), ("WEB", 16, False, "#FF0000")]
    assert (item.label_box.x, item.label_box.right) == pytest.approx((4, 196))


@pytest.mark.parametrize("turn", [{"TxtAngle": -math.pi / 2}, {"TextDirection": 1}])
def test_text_that_runs_down(turn):
    assert only(box(1, 0, 0, 100, 100, cells(**turn), text="Sales")).lettering.rotation == 90


@pytest.mark.parametrize(
    ("own", "name"),
    [
        ("", "Host: name"),
        ("<Text/>", ""),
        (cells(HideText=1), ""),
        (section("Field", row(Value="mail01")), "Host: mail01"),
    ],
)
def test_the_master_s_text(own, name):
    masters = {"Server": box(5, 0, 0, text="Host: <fld IX='0'>name</fld>")}
    assert only(shape(1, own, Master=1), masters=masters).name == name


@pytest.mark.parametrize("count", [1, 2])
def test_the_height_that_visio_measured_settles_a_close_call(count):
    text, font = "Customer portal", section("Character", row(Font="Segoe UI"))
    width = Font("Segoe UI", 16).width(text) + 8
    height = (count * 19.2 + 8) / 96, "TEXTHEIGHT(TheText,TxtWidth)"
    item = only(box(1, 0, 0, width, 60, font, cells(TxtHeight=height), text=text))
    assert len(lines(item)) == count
    assert item.lettering.errors()[1] == 0


@pytest.mark.parametrize(("cell", "color"), [(0, None), (2, "#FFFFFF"), ("#eeeeee", "#EEEEEE")])
def test_a_connector_s_text_background(cell, color):
    link = only(connector(1, [(0, 50), (200, 50)], cells(TextBkgnd=cell), text="Yes"))
    assert link.lettering.runs[0].background == color


def test_a_text_box_is_bare_text():
    assert only(shape(1, at(0, 0, 200, 30), text="Overview")).role == "text"


def colors(*values):
    return "".join(f"<v:varColor><srgbClr val='{value}'/></v:varColor>" for value in values)


OWN = "<schemeClr val='phClr'/>"
ID = "<v:schemeID schemeEnum='33'/>"
THEME = f"""<theme xmlns='urn:drawingml' xmlns:v='urn:visio'><themeElements>
<clrScheme><dk1><srgbClr val='000000'/></dk1><lt1><srgbClr val='FEFFFF'/></lt1>
  <accent1><srgbClr val='AA0000'/></accent1>{ID}
  <v:variationClrSchemeLst>
    <v:variationClrScheme>{colors("1BA1E2", "339933")}</v:variationClrScheme>
    <v:variationClrScheme monotone='1'>{colors("4672C4", "BDD0E9")}</v:variationClrScheme>
  </v:variationClrSchemeLst></clrScheme>
<fontScheme><minorFont><latin typeface='Segoe UI'/></minorFont>{ID}</fontScheme>
<fmtScheme><fillStyleLst><solidFill>{OWN}</solidFill>
  <solidFill><schemeClr val='phClr'><shade val='75000'/></schemeClr></solidFill></fillStyleLst>
  <lnStyleLst><ln w='19050'><solidFill>{OWN}</solidFill></ln></lnStyleLst></fmtScheme>
<v:fmtSchemeEx>{ID}</v:fmtSchemeEx>
<v:fontStyles><v:fontProps style='1'><v:color><schemeClr val='lt1'/></v:color></v:fontProps>
</v:fontStyles>
<v:variationStyleSchemeLst><v:variationStyleScheme>
  <v:varStyle fillIdx='1' lineIdx='1' fontIdx='1'/><v:varStyle fillIdx='2' lineIdx='1' fontIdx='1'/>
</v:variationStyleScheme></v:variationStyleSchemeLst>
</themeElements></theme>"""
THEMED = style(
    3,
    cells(FillForegnd="Themed", LineColor="Themed", LineWeight="Themed"),
    section("Character", row(Font="Themed", Color="Themed", Style="Themed")),
    based_on=0,
)


def themed(index=33, variant=0, **quick):
    own = cells(**{f"QuickStyle{name}": value for name, value in quick.items()})
    schemes = {f"{of}SchemeIndex": index for of in ("Color", "Effect", "Font")}
    item = box(1, 0, 0, 120, 60, own, text="Shop", LineStyle=3, FillStyle=3, TextStyle=3)
    sheet = cells(**schemes, VariationColorIndex=variant)
    return only(item, sheet=sheet, styles=THEMED, theme=THEME)


@pytest.mark.parametrize(
    ("choice", "fill"),
    [
        ({}, "#1BA1E2"),
        ({"FillColor": 101}, "#339933"),
        ({"FillColor": 2}, "#AA0000"),
        ({"variant": 1, "FillColor": 101}, "#4672C4"),
        ({"variant": 1, "FillColor": 201}, "#BDD0E9"),
        ({"variant": 1, "FillMatrix": 101}, "#3D64AC"),
        ({"index": 0}, "#FFFFFF"),
        ({"index": 99}, None),
    ],
)
def test_a_themed_fill(choice, fill):
    assert themed(**choice).paint.fill == fill


def test_a_themed_line_and_font():
    item = themed()
    (run,) = item.lettering.runs
    assert (item.paint.stroke, item.paint.stroke_width) == ("#1BA1E2", 2)
    assert (item.style["font"], run.color, run.bold) == ("Segoe UI", "#FEFFFF", True)


def test_themed_text_that_must_show_on_the_page_takes_the_shape_s_colour():
    assert themed(Variation=2).lettering.runs[0].color == "#1BA1E2"
