import pytest
from lxml import etree
from output_samples import hostile

from ruleengine import Box, Diagram, Lettering, Paint, Run
from ruleengine.output.drawing import drawing, sheet
from ruleengine.testing import element, link, sketch


def groups(diagram):
    return {group.get("data-id"): group for group in etree.fromstring(drawing(diagram))[1:]}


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
        ({"directed": False, "style": {"start-arrow": "open"}}, "M0,0 40,0 40,40", 2),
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
