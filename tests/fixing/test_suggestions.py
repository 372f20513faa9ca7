import json
from html import escape

import pytest
from spoiled import OVERLAP

from drawio.drawio_files import mxfile
from ruleengine import Box, Diagram, Element, Link, Move, PaintAbove, Resize, SetRoute, SetStyle
from ruleengine.fixing.suggestions import suggestions

BILLING = Element(id="7", name="Billing", box=Box(96, 96, 192, 96))
CLAIMS = Element(id="8", name="Claims", box=Box(480, 96, 192, 96))
LINK = Link(id="9", source="7", target="8", points=((288, 144), (480, 144)))
INCHES = {"unit": "in", "unit-pixels": "96", "origin": "bottom-left"}


def told(*edits, elements=(BILLING, CLAIMS), pixel=1, **properties):
    diagram = Diagram(elements=elements, links=(LINK,), canvas=(960, 960), properties=properties)
    return list(suggestions(diagram, edits, pixel))


def test_several_moves_of_a_box_are_one_sentence_with_its_name():
    edits = Move("7", 30, 0), Move("7", 10, -6)
    assert told(*edits) == ['Move "Billing" 40 px right and 6 px up, to X 136 px, Y 90 px']


def test_an_editor_that_counts_inches_upwards_is_given_the_pin():
    assert told(Move("7", 0, 24), SetStyle("7", "font-size", "16"), **INCHES) == [
        'Move "Billing" 0.25 in down, to X 2 in, Y 8.25 in',
        'Set the font size of "Billing" to 12 pt',
    ]


def test_a_picture_has_its_own_units():
    [sentence] = told(Resize("8", Box(480, 96, 200, 96)), pixel=2)
    assert sentence.startswith('Resize "Claims" to 400 units wide and 192 units high')


def test_a_route_is_told_by_its_ends_and_their_sides():
    assert told(SetRoute("9", ((192, 192), (192, 240), (576, 240), (576, 192)))) == [
        'Reroute the link from "Billing" to "Claims": '
        'start at the bottom of "Billing" (X 192 px, Y 192 px); bend at X 192 px, Y 240 px; '
        'bend at X 576 px, Y 240 px; end at the bottom of "Claims" (X 576 px, Y 192 px)'
    ]


def test_boxes_of_one_name_are_told_apart_by_place():
    twin = Element(id="8", name="Billing", box=Box(480, 96, 192, 96))
    assert told(PaintAbove("7", "8"), elements=(BILLING, twin)) == [
        'Send "Billing" (now at X 480 px, Y 96 px) behind "Billing" (now at X 96 px, Y 96 px)'
    ]


@pytest.mark.parametrize("scale", ["0", "many", "1e999", "1,2"])
def test_an_authors_property_of_the_same_name_does_no_harm(scale):
    assert "30 px right" in told(Move("7", 30, 0), **{"unit-pixels": scale})[0]


def test_the_command_groups_them_by_diagram(command, tmp_path):
    text = f'<svg xmlns="http://www.w3.org/2000/svg" content="{escape(mxfile(OVERLAP, OVERLAP))}"/>'
    (path := tmp_path / "a.drawio.svg").write_text(text)
    status, out, _ = command("fix")
    assert (status, path.read_text()) == (1, text)
    assert out.count("): cannot be written; make these changes by hand\n  1. Move ") == 2
    reports = json.loads(command("fix", "--format", "json")[1])["reports"]
    assert reports[1]["fix"]["suggestions"][0] in out
