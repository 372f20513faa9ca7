"""What is in a file and not in its picture fails the file. A blank file is a warning."""

import json

import pytest
from drawio_files import LAYER, compressed, model, mxfile, vertex

from helpers import fired

A, B = vertex("a", value="A"), vertex("b", 200, value="B")
BPMN = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:d="urn:d">
<process id="p">{}</process>
<d:BPMNDiagram><d:BPMNPlane {}>{}</d:BPMNPlane></d:BPMNDiagram></definitions>"""
TASKS = '<task id="a" name="A"/><task id="b" name="B"/>'
FLOW = '<sequenceFlow id="f" sourceRef="a" targetRef="b"/>'


def shape(subject, x=0, more=""):
    bounds = f'<d:Bounds x="{x}" y="10" width="100" height="80"/>'
    return f'<d:BPMNShape bpmnElement="{subject}" {more}>{bounds}</d:BPMNShape>'


def bpmn(process, *shapes, plane='bpmnElement="p"'):
    return BPMN.format(process, plane, "".join(shapes))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (mxfile(model(A, B.replace("mxCell", "mxcell"))), "a tag other than <mxCell>"),
        (mxfile(compressed(model(A, B.replace("mxCell", "cell")))), "a tag other than <mxCell>"),
        (mxfile(model(A) + model(B)), "first <mxGraphModel>"),
        (mxfile(model(A)).replace("</mxfile>", model(B) + "</mxfile>"), "every <diagram>"),
        (model(A).replace("</root>", f"</root><root>{LAYER}{B}</root>"), "first <root>"),
        (model(A, B).replace("root>", "Root>"), "first <root>"),
        (model(f"<g>{A}{B}</g>"), "another cell's wrapper"),
        (model(A, B, '<mxCell id="stray"/>'), "names no parent"),
    ],
)
def test_cells_that_draw_io_passes_over_refuse_the_file(engine, file, cause):
    (problem,) = engine.check(file.encode()).failures
    assert cause in problem.message


@pytest.mark.parametrize("tag", ["mxfile", "root"])
def test_a_default_namespace_changes_nothing(engine, tag):
    file = mxfile(model(A, vertex("b", 50, 10, value="B")))
    named = file.replace(f"<{tag}>", f'<{tag} xmlns="urn:example">')
    assert fired(engine.check(named.encode())) == fired(engine.check(file.encode())) != []


@pytest.mark.parametrize(
    ("file", "missing"),
    [
        (model(A, B.replace("mxGeometry", "mxgeometry")), "b"),
        (bpmn(TASKS), "ab"),
        (bpmn(TASKS, plane=""), "ab"),
        (bpmn(TASKS, shape("x"), shape("y", 200), plane='bpmnElement="q"'), "ab"),
        (bpmn(TASKS + FLOW, shape("a")), "b"),
        (bpmn(TASKS + FLOW, shape("a"), shape("b", 200)), "f"),
        (
            bpmn(f'<subProcess id="s">{TASKS}</subProcess>', shape("s", 0, 'isExpanded="true"')),
            "ab",
        ),
        (bpmn(f'<subProcess id="s">{TASKS}</subProcess>', shape("s", 0, 'isExpanded="false"')), ""),
    ],
)
def test_content_with_no_place_is_an_error_unless_its_author_hid_it(engine, file, missing):
    expected = [("missing-geometry", "error", (each,)) for each in missing]
    assert fired(engine.check(file.encode()), "missing-geometry") == expected


@pytest.mark.parametrize(
    "file",
    [
        mxfile(model()),
        mxfile(model(vertex("a", value="A", visible=0))),
        bpmn(""),
        json.dumps({"type": "excalidraw", "elements": []}),
        json.dumps({"version": 1, "diagrams": [{"elements": []}]}),
    ],
)
def test_a_blank_file_is_a_warning(engine, file):
    assert fired(engine.check(file.encode())) == [("empty-diagram", "warning", ())]


def test_a_blank_page_beside_a_drawn_one_is_left_alone(engine):
    assert not engine.check(mxfile(model(A), model()).encode()).findings


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ('\n<?xml version="1.0"?>' + model(A), "a blank line"),
        (model(vertex("a", value="R & D")), 'a bare "&"'),
        (model(vertex("a", value="R&D")), 'a bare "&"'),
        (model(vertex("a", value="R&nbsp;D")), '"&nbsp;" is not an entity'),
        (model(vertex("a", value="a<br>b")), 'a bare "<"'),
        (model("<!-- a -- b -->", A), 'a comment holds "--"'),
    ],
)
def test_a_usual_slip_in_xml_is_named(engine, file, cause):
    (problem,) = engine.check(file.encode()).failures
    assert cause in problem.message
