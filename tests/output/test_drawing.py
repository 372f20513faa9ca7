import json
from typing import get_args

import pytest
from lxml import etree
from output_samples import hostile

from ruleengine import Box, Diagram, Engine, Head, Lettering, Paint, Run
from ruleengine.files.source import Source
from ruleengine.output.drawing import drawing, sheet
from ruleengine.testing import element, link, sketch


def groups(diagram):
    return {g.get("data-id"): g for g in etree.fromstring(drawing(diagram)).iterfind("{*}g")}


def test_things_are_painted_in_their_order_and_only_if_they_are_drawn():
    diagram = sketch(
        link("a", "b", (0, 0), (9, 9), order=2),
        a=element(0, 0, 9, 9, order=3),
        b=element(0, 0, 9, 9, order=1),
        hidden=element(0, 0, 9, 9, drawn=False),
        unplaced={"box": None},
    )
    assert list(groups(diagram)) == ["b", "a-b", "a"]


def test_outlines_are_the_true_ones():
    drawn = groups(
        sketch(
            oval=element(0, 0, 40, 20, shape="ellipse", paint=Paint(fill="#FF0000")),
            choice=element(0, 0, 40, 20, shape="diamond", rotation=30),
        )
    )
    assert {"rx": "20", "ry": "10", "fill": "#FF0000"}.items() <= set(drawn["oval"][0].items())
    assert drawn["choice"][0].get("transform") == "rotate(30 20.0,10.0)"
    assert drawn["choice"][0][0].get("points") == "20.0,0.0 40.0,10.0 20.0,20.0 0.0,10.0"


@pytest.mark.parametrize(
    ("fields", "course", "heads"),
    [
        ({}, "M0,0 40,0 40,40", 1),
        ({"curved": True, "directed": False}, "M0,0Q40,0 40,40", 0),
        ({"corner_radius": 10}, "M0,0L30,0Q40,0 40,10L40,40", 1),
        ({"directed": False, "source_head": "open", "target_head": "many"}, "M0,0 40,0 40,40", 2),
    ],
)
def test_routes_have_their_curves_and_heads(fields, course, heads):
    line, *rest = groups(sketch(link("a", "b", (0, 0), (40, 0), (40, 40), **fields)))["a-b"]
    assert (line.get("d").replace(".0", ""), len(rest)) == (course, heads)


def test_each_run_of_a_label_is_set_where_it_was_measured():
    runs = Run(Box(-20, -14, 40, 14), 12, text="Billing"), Run(Box(-9, 0, 18, 14), 12, text="API")
    fields = {"label_box": Box(30, 6, 40, 28), "lettering": Lettering(runs)}
    _, *lines = groups(sketch(a=element(0, 0, 100, 40, **fields)))["a"]
    set_out = [(line.text, line.get("x"), line.get("textLength")) for line in lines]
    assert set_out == [("Billing", "30.0", "40.0"), ("API", "41.0", "18.0")]


def test_the_sheet_shows_roles_and_label_boxes_of_every_diagram():
    zone = element(0, 0, 90, 40, role="container", label_box=Box(11, 5, 30, 14))
    root = etree.fromstring(sheet([sketch(zone=zone), Diagram(), sketch(a=(0, 0, 0, 0))]))
    told = [title.text for title in root.iter("{*}title")]
    assert told == ["zone: container, rectangle", "a: node, rectangle"]
    assert len(root.findall(".//{*}rect[@x='11.0']")) == 1


def test_names_stay_text_and_colours_name_no_other_file():
    odd = element(0, 0, 9, 9, paint=Paint(fill="url(x.svg#a)", stroke='" onload="x'))
    picture = sheet([hostile(), sketch({"background": "url(x.svg#a)"}, a=odd)])
    tags = {etree.QName(node).localname for node in etree.fromstring(picture).iter()}
    assert tags == {"svg", "g", "rect", "text", "title"}
    assert "url(" not in picture
    assert "onload" not in picture


def read(name, content):
    return Engine().check(Source(name, content.encode())).reports[0].diagram


def words(diagram):
    return [text.text for text in etree.fromstring(drawing(diagram)).iter("{*}text")]


def test_each_type_of_head_looks_like_no_other():
    ended = (link("a", "b", (0, 0), (90, 0), target_head=head) for head in get_args(Head))
    assert len({drawing(sketch(each)) for each in ended}) == len(get_args(Head))


def test_a_block_arrow_stops_short_of_its_point():
    arrow = link("a", "b", (0, 0), (90, 0), paint=Paint(stroke_width=27))
    assert groups(sketch(arrow))["a-b"][0].get("d") == "M0.0,0.0 66.0,0.0"


def test_a_text_that_labels_the_shape_behind_it_is_printed_once():
    box = {"id": "a", "type": "rectangle", "x": 0, "y": 0, "width": 200, "height": 80}
    text = {"id": "b", "type": "text", "x": 70, "y": 30, "text": "Billing", "fontSize": 16}
    scene = json.dumps({"type": "excalidraw", "elements": [box, text]})
    assert words(read("a.excalidraw", scene)) == ["Billing"]


def test_the_space_between_two_spans_is_kept():
    picture = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 60" stroke="black">
        <rect x="5" y="5" width="120" height="40" fill="none"/><path d="M125,25H200"/>
        <text x="20" y="30"><tspan>Git</tspan><tspan> push</tspan></text>
        <rect x="200" y="5" width="120" height="40" fill="none"/><text x="220" y="30">Lint</text>
    </svg>"""
    assert words(read("a.svg", picture)) == ["Git", "\xa0push", "Lint"]


def test_a_label_that_nobody_measured_stays_in_its_box_and_is_called_a_guess():
    diagram = sketch(a=element(0, 0, 90, 40, name="Customer account manager"))
    _, window = groups(diagram)["a"]
    assert (window.get("viewBox"), window.get("font-style")) == ("0.0 0.0 90.0 40.0", "italic")
    assert len(window) == 2
    assert "guesses" in words(diagram)[-1]


@pytest.mark.parametrize(("x", "edges"), [(0, 0), (350, 1)])
def test_the_edge_of_a_slide_is_drawn_where_it_cuts_something_off(x, edges):
    diagram = sketch({"canvas": (400, 300), "cropped": True}, a=(x, 0, 90, 40))
    assert len(etree.fromstring(drawing(diagram)).findall("{*}rect[@width='400.0']")) == edges


def test_a_diagram_that_could_not_be_read_is_not_called_blank():
    assert words(Diagram()) == ["Nothing is drawn."]
    assert "not judged" in words(Diagram(unread={"labels": "it is a chart"}))[0]
