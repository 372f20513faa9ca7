import difflib
import json
from html import escape

import pytest
from hypothesis import given, strategies as st
from spoiled import OVERLAP, node

from drawio.drawio_files import compressed, diagrams, edge, model, mxfile, vertex
from helpers import by_id
from ruleengine import (
    Box,
    Diagram,
    DropComments,
    Engine,
    Finding,
    Move,
    MoveLabel,
    Resize,
    SetRoute,
    SetStyle,
    Source,
    fix,
    rule,
)
from ruleengine.editing.revision import Revision
from ruleengine_formats.drawio.editing import OpenFile
from ruleengine_formats.drawio.paint import NEUTRAL_NAMES
from ruleengine_formats.drawio.writer import write

ODD = """<?xml version='1.0' encoding='{encoding}'?>
<!DOCTYPE mxfile [ <!-- it's <odd> --> <!ENTITY unused "<b>"> ]>
<mxfile   host = 'x' >
<!-- <mxCell id="a"> -->
<diagram><mxGraphModel><root><?keep <me>?>
<mxCell id="0"/><mxCell id="1" parent="0"></mxCell>
<mxCell id='a' value='caf\xe9 &#x3e; "tea"' vertex='1' parent='1' custom="a > b">
  <mxGeometry x='0.0' y='0' width='100' height='40' as='geometry' />
</mxCell><unknown><![CDATA[<!-- no comment --> <x>]]></unknown>
<object id="b" label="b" width="37"><mxCell vertex="1" parent="1">
  <mxGeometry  x = '80'  y="0" width="100" height="40" as="geometry"/></mxCell></object>
</root></mxGraphModel></diagram></mxfile>
"""
FORMS = [
    ("utf-8", ""),
    ("utf-8", "\ufeff"),
    ("iso-8859-1", ""),
    ("utf-16-le", "\ufeff"),
    ("utf-16-be", "\ufeff"),
]


def written(text, *edits):
    return write(Source("", text.encode()), {0: Revision(diagrams(text)[0], edits)}).decode()


def read_back(cells, *edits):
    return by_id(diagrams(written(model(*cells), *edits)))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("codec", "mark"), FORMS)
def test_only_the_number_that_must_change_does(engine, codec, mark, line_end):
    text = mark + ODD.format(encoding=codec.removesuffix("-le").removesuffix("-be"))
    text = text.replace("\n", line_end)
    expected = text.replace("x = '80'", "x = '120'")
    assert fix(text.encode(codec), engine=engine).data == expected.encode(codec)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_lines_are_added_and_dropped_with_the_files_own_line_end(line_end):
    link = '<mxCell id="k" edge="1" parent="1" source="a" target="b"/>\n'
    text = ODD.format(encoding="utf-8").replace("</root>", link + "</root>")
    edits = SetRoute("k", ((50, 40), (50, 90), (130, 90), (130, 40))), DropComments()
    expected = written(text, *edits).replace("\n", line_end)
    assert written(text.replace("\n", line_end), *edits) == expected


def test_comments_go_and_what_only_looks_like_one_stays():
    text = ODD.format(encoding="utf-8")
    new = written(text, DropComments())
    assert new == text.replace('<!-- <mxCell id="a"> -->\n', "").replace("<!-- it's <odd> -->", "")


def test_a_compressed_page_stays_compressed_and_the_others_stay_as_they_are(engine):
    clean = compressed(model(node("a", 0, 0)))
    outcome = fix(mxfile(clean, f"\n  {compressed(OVERLAP)}\n").encode(), engine=engine)
    assert outcome.changed
    assert outcome.result.ok
    assert b"mxGraphModel" not in outcome.data
    assert outcome.data.startswith(mxfile(clean).removesuffix("</mxfile>").encode())


@given(
    st.text(
        st.characters(codec="utf-8", min_codepoint=32, max_codepoint=0xFFFD)
        | st.sampled_from("\n\t'\"<&")
    )
)
def test_any_text_survives_in_an_attribute(text):
    file = OpenFile(Source("", ODD.format(encoding="iso-8859-1").encode("iso-8859-1")))
    file.pages[0].model.find(".//*[@id='a']").set("value", text)
    again = OpenFile(Source("", file.written()))
    assert again.pages[0].model.find(".//*[@id='a']").get("value") == text


def test_new_elements_are_indented_like_their_neighbours():
    cell = (
        '\r\n  <mxCell id="e" edge="1" parent="1" source="a" target="b">'
        '\r\n    <mxGeometry relative="1" as="geometry" />\r\n  </mxCell>'
    )
    route = SetRoute("e", ((100, 20), (300, 50), (250, 100)))
    assert (
        '    <mxGeometry relative="1" as="geometry">\r\n      <Array as="points">\r\n'
        '        <mxPoint x="300" y="50" />\r\n      </Array>\r\n    </mxGeometry>\r\n'
    ) in written(model(node("a", 0, 0), node("b", 200, 100), cell), route)


def test_children_stay_where_they_are_when_their_parent_is_resized():
    cells = node("zone", 100, 100, 300, 200), node("a", 20, 30, parent="zone")
    now = read_back(cells, Resize("zone", Box(50, 60, 350, 240)))
    assert (now["zone"].box, now["a"].box) == ((50, 60, 350, 240), (120, 130, 100, 40))


def test_a_port_is_moved_by_its_offset():
    cells = node("host", 0, 0), vertex("port", 1, 0.5, 10, 10, relative=1, parent="host")
    assert read_back(cells, Move("port", -5, -5))["port"].box == (95, 15, 10, 10)


@pytest.mark.parametrize("style", ["", "ellipse;", "direction=south;", "flipH=1;"])
@pytest.mark.parametrize(
    "route",
    [((150, 120), (400, 120), (400, 200)), ((100, 140), (100, 220), (350, 220))],
)
def test_a_route_is_drawn_as_given_inside_a_container(style, route):
    zone = node("zone", 50, 70, 500, 300, "swimlane;")
    ends = node("a", 0, 30, style=style, parent="zone"), node("b", 300, 130, parent="zone")
    cells = zone, *ends, edge("e", "a", "b", "exitX=0;exitY=0;", parent="zone", via=[(1, 1)] * 3)
    assert read_back(cells, SetRoute("e", route))["e"].points == route


def test_a_level_route_off_the_middle_stays_level():
    cells = node("a", 0, 0), node("b", 300, 0, 100, 200), edge("e", "a", "b")
    points = read_back(cells, SetRoute("e", ((100, 10), (300, 10))))["e"].points
    assert {y for _, y in points} == {10}


def test_a_slanting_route_is_drawn_as_given():
    cells = node("a", 0, 0), node("b", 300, 0), edge("e", "a", "b", "edgeStyle=elbowEdgeStyle")
    route = (100, 10), (200, 90), (300, 30)
    assert read_back(cells, SetRoute("e", route))["e"].points == route


def test_a_label_moves_by_as_much_as_it_is_told():
    cells = node("a", 0, 0), node("b", 300, 0), edge("e", "a", "b", value="pays")
    was, now = read_back(cells)["e"], read_back(cells, MoveLabel("e", 40, -12))["e"]
    assert now.label_box == was.label_box.moved(40, -12)


def test_a_style_value_is_set_in_its_place():
    text = model(node("a", 0, 0, style="rounded=1;fontFamily=Arial;html=1"))
    edits = SetStyle("a", "font", "Helvetica"), SetStyle("a", "label-background", "#FFFFFF")
    assert "rounded=1;fontFamily=Helvetica;html=1;labelBackgroundColor=#FFFFFF" in written(
        text, *edits
    )


def changed_lines(old, new):
    lines = difflib.ndiff(old.splitlines(), new.splitlines())
    return [line[1:].strip() for line in lines if line[0] == "+"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_native_json_keeps_its_layout(engine, codec):
    text = """{"version": 1, "diagrams": [{"elements": [\r
  {"id": "a", "name": "caf\\u00e9", "box": [0,0,1e2,40.0]},\r
  {"id": "b", "name": "thé", "box": [80,0,100,40], "ref": "B"}]}]}"""
    expected = text.replace("[80,", "[120,").encode(codec)
    assert fix(text.encode(codec), engine=engine).data == expected


def test_a_payload_keeps_what_is_not_understood(engine):
    objects = [
        {
            "element_id": n,
            "name": f"Box {n}",
            "left": x,
            "top": -10,
            "right": x + 100,
            "bottom": -50,
        }
        for n, x in ((1, 10), (2, 90))
    ]
    text = json.dumps({"ok": True, "objects": objects, "links": [], "more": [1.0]}, indent=2)
    outcome = fix(text.encode(), engine=engine)
    assert outcome.result.ok
    assert changed_lines(text, outcome.data.decode()) == ['"left": 130,', '"right": 230,']


def test_a_picture_that_embeds_a_diagram_is_left_alone(engine):
    picture = f'<svg xmlns="http://www.w3.org/2000/svg" content="{escape(mxfile(OVERLAP))}"/>'
    outcome = fix(picture.encode(), engine=engine)
    assert not outcome.changed
    assert outcome.result.status == 1
    assert outcome.corrections[0].stopped == "left-alone"
    assert not any(finding.fixable for finding in engine.check(picture.encode()).findings)
    assert [type(edit) for edit in outcome.corrections[0].edits] == [Move]


def test_drawio_declares_the_style_keys_that_it_stores(engine):
    declared = {each for each in engine.registry.formats["drawio"].edits if isinstance(each, str)}
    assert declared == {*NEUTRAL_NAMES.values(), "corner-radius"}


@pytest.mark.parametrize(("key", "is_stored"), [("fill", True), ("stroke", False)])
def test_edits_that_a_format_cannot_store_are_not_made_in_part(key, is_stored):
    @rule("my/move", severity="warning")
    def offer(diagram: Diagram):
        if (first := diagram.elements[0]).box.x == 10:
            yield Finding(
                "plain", edits=[Move(first.id, 50, 0), SetStyle(first.id, key, "#EEEEEE")]
            )

    placed = {"element_id": 1, "name": "A", "left": 10, "top": -10, "right": 110, "bottom": -50}
    payload = json.dumps({"objects": [placed], "links": []}).encode()
    assert fix(payload, engine=Engine(rules=[offer])).changed == is_stored


def test_a_link_that_was_turned_round_is_stored_as_its_file_has_it():
    cells = (
        node("a", 0, 0),
        node("b", 0, 200),
        edge("e", "a", "b", "startArrow=block;endArrow=none"),
    )
    route = (100, 220), (150, 220), (150, 120), (190, 120), (190, 20), (100, 20)
    assert read_back(cells, SetRoute("e", route))["e"].points == route
