import pytest

from helpers import by_id, fired
from ruleengine import NotADiagram, Refused, Source
from ruleengine_formats.bpmn import read

ORDER = '<task id="take" name="Take order"/><task id="ship" name="Ship"/>'
FLOW = '<sequenceFlow id="flow" sourceRef="take" targetRef="ship"/>'
EXTRA = '<task id="bill" name="Bill"/>'


def shape(name, x, y, width=100, height=80, extra=""):
    bounds = f'<dc:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/>'
    return f'<di:BPMNShape id="{name}-{x}" bpmnElement="{name}" {extra}>{bounds}</di:BPMNShape>'


def edge(name, *points):
    waypoints = "".join(f'<dd:waypoint x="{x}" y="{y}"/>' for x, y in points)
    return f'<di:BPMNEdge bpmnElement="{name}">{waypoints}</di:BPMNEdge>'


def file(process, *drawings, pools=""):
    return f"""<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
        xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI"
        xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
        xmlns:dd="http://www.omg.org/spec/DD/20100524/DI">
      <collaboration id="all">{pools}</collaboration>
      <process id="main">{process}</process>
      <di:BPMNDiagram><di:BPMNPlane>{"".join(drawings)}</di:BPMNPlane></di:BPMNDiagram>
    </definitions>""".encode()


def items(data):
    return by_id(read(Source("", data)))


ROW = shape("take", 100, 100), shape("ship", 600, 100), edge("flow", (200, 140), (600, 140))


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ((350, 300), []),
        ((150, 150), [("overlap", {"take", "bill"})]),
        ((350, 100), [("link-through-element", {"flow", "bill"})]),
    ],
)
def test_a_task_moved_onto_another_or_onto_a_flow_is_found(errors, at, expected):
    assert errors(file(ORDER + FLOW + EXTRA, *ROW, shape("bill", *at))) == expected


def test_an_event_dropped_wholly_on_a_task_is_found(errors):
    data = file(
        '<task id="take" name="Take"/><endEvent id="end"/>', ROW[0], shape("end", 160, 102, 30, 30)
    )
    assert errors(data) == [("overlap", {"take", "end"})]


def test_unnamed_pools_that_cross_are_found(errors):
    pools = '<participant id="a" processRef="main"/><participant id="b" processRef="other"/>'
    data = file("", shape("a", 10, 10, 600, 200), shape("b", 50, 150, 600, 200), pools=pools)
    assert errors(data) == [("overlap", {"a", "b"})]


def test_a_boundary_event_sits_on_its_activity_and_starts_an_exception(errors):
    event = '<boundaryEvent id="fail" attachedToRef="take"><errorEventDefinition/></boundaryEvent>'
    flow = '<sequenceFlow id="out" sourceRef="fail" targetRef="ship"/>'
    route = edge("out", (178, 180), (600, 170))
    data = file(ORDER + FLOW + event + flow, *ROW, shape("fail", 142, 162, 36, 36), route)
    found = items(data)
    assert (found["fail"].role, found["fail"].host) == ("attachment", "take")
    assert [found[name].properties["exception"] for name in ("flow", "out")] == ["false", "true"]
    assert errors(data) == []


def test_round_shapes_may_share_the_corners_of_their_boxes(errors):
    process = '<startEvent id="go"/><exclusiveGateway id="split"/>'
    assert errors(file(process, shape("go", 10, 10, 36, 36), shape("split", 36, 36, 50, 50))) == []


def test_a_node_is_in_the_lane_that_lists_it_or_else_the_one_it_is_drawn_in():
    lanes = '<laneSet><lane id="sales"><flowNodeRef>take</flowNodeRef></lane></laneSet>'
    zones = shape("shop", 20, 50, 800, 200), shape("sales", 50, 50, 770, 200)
    pool = '<participant id="shop" processRef="main"/>'
    found = items(file(lanes + ORDER + FLOW, *ROW, *zones, pools=pool))
    assert [found[name].parent for name in ("take", "ship", "sales")] == ["sales", "sales", "shop"]
    assert found["shop"].order < found["sales"].order < found["take"].order


@pytest.mark.parametrize(
    ("flag", "x", "role", "drawn"),
    [
        ("", 100, "container", True),
        ('isExpanded="false"', 100, "container", True),
        ('isExpanded="false"', 900, "node", False),
    ],
)
def test_a_sub_process_is_expanded_if_its_members_are_drawn_in_it(flag, x, role, drawn):
    outer = shape("sub", 50, 50, 300, 200, flag)
    found = items(file(f'<subProcess id="sub">{EXTRA}</subProcess>', outer, shape("bill", x, 100)))
    assert (found["sub"].role, found["bill"].drawn) == (role, drawn)


def test_a_call_activity_holds_the_process_drawn_in_it(errors):
    call = f'<callActivity id="call" calledElement="other"/></process><process id="other">{EXTRA}'
    data = file(call, shape("call", 50, 50, 300, 200), shape("bill", 100, 100))
    assert items(data)["bill"].parent == "call"
    assert errors(data) == []


def test_a_shape_given_to_the_process_itself_hides_nothing(errors):
    assert errors(file('<task id="take"/>', ROW[0], shape("main", 90, 90, 120, 100))) == []


def test_a_data_association_ends_at_its_activity():
    process = """<dataObjectReference id="form"/><task id="take"><property id="slot"/>
      <dataInputAssociation id="in"><sourceRef>form</sourceRef><targetRef>slot</targetRef>
      </dataInputAssociation></task>"""
    link = items(file(process, ROW[0], shape("x:form", 10, 10, 36, 50), edge("in")))["in"]
    assert (link.source, link.target, link.points, link.placed) == ("form", "take", (), True)


def test_a_second_shape_for_one_element_is_no_duplicate_id():
    assert set(items(file(EXTRA, shape("bill", 10, 10), shape("bill", 300, 10)))) == {
        "bill",
        "bill-300",
    }


def test_an_edge_meets_the_shape_that_it_names_of_several(errors):
    route = edge("flow", (200, 140), (600, 140)).replace(">", ' targetElement="ship-600">', 1)
    data = file(ORDER + FLOW, ROW[0], shape("ship", 100, 400), ROW[1], route)
    assert items(data)["flow"].target == "ship-600"


def test_an_error_may_be_defined_once_and_referred_to():
    event = """<boundaryEvent id="fail" attachedToRef="take">
      <eventDefinitionRef>x:lost</eventDefinitionRef></boundaryEvent>
      <sequenceFlow id="out" sourceRef="fail" targetRef="ship"/>"""
    data = file(ORDER + event, *ROW[:2], shape("fail", 142, 162, 36, 36), edge("out"))
    data = data.replace(b"<process", b'<errorEventDefinition id="lost"/><process')
    assert items(data)["out"].properties["exception"] == "true"


def test_a_label_style_may_be_named_with_a_prefix():
    labelled = ROW[0].replace("</di:", '<di:BPMNLabel labelStyle="x:big"/></di:')
    style = b'<di:BPMNLabelStyle id="big"><dc:Font size="18"/></di:BPMNLabelStyle>'
    data = file(ORDER, labelled).replace(b"</di:BPMNPlane>", b"</di:BPMNPlane>" + style)
    assert items(data)["take"].lettering.runs[0].size == 18


def test_the_name_of_an_upright_black_box_pool_runs_along_it():
    pool = '<participant id="bank" name="The customer\'s bank"/>'
    data = file("", shape("bank", 10, 10, 60, 400, 'isHorizontal="false"'), pools=pool)
    lettering = items(data)["bank"].lettering
    assert (lettering.rotation, len(lettering.runs)) == (-90, 1)


def test_a_dark_lane_is_a_pale_tint_that_its_name_stands_out_from(engine):
    lanes = '<laneSet><lane id="sales" name="Sales"/></laneSet>'
    dark = 'xmlns:c="http://bpmn.io/schema/bpmn/biocolor/1.0" c:fill="#0D4372"'
    (report,) = engine.reports(file(lanes, shape("sales", 50, 50, 770, 200, dark)))
    assert "low-contrast" in report.ran
    assert fired(report) == []


def test_lanes_that_cross_are_found(errors):
    lanes = '<laneSet><lane id="a" name="A"/><lane id="b" name="B"/></laneSet>'
    data = file(lanes, shape("a", 50, 50, 700, 200), shape("b", 50, 150, 700, 200))
    assert errors(data) == [("overlap", {"a", "b"})]


def test_an_event_sub_process_is_dashed():
    data = file('<subProcess id="sub" triggeredByEvent=" true "/>', shape("sub", 0, 0))
    assert items(data)["sub"].paint.dashed


def test_a_long_word_is_broken_to_fit_its_task(errors):
    task = '<task id="bill" name="Rechnungseingangsverarbeitung"/>'
    assert errors(file(task, shape("bill", 10, 10))) == []


def test_too_much_text_for_a_task_is_found(errors):
    task = f'<task id="bill" name="{"Check every line of the order. " * 5}"/>'
    assert errors(file(task, shape("bill", 10, 10))) == [("label-clipped", {"bill"})]


def test_every_unusable_number_is_reported():
    with pytest.raises(Refused) as refusal:
        items(file(ORDER, shape("take", "NaN", 0), shape("ship", 0, "1e99")))
    assert [problem.code for problem in refusal.value.problems] == ["schema/type"] * 2


def test_a_model_with_no_layout_is_not_a_diagram():
    with pytest.raises(NotADiagram, match="no layout"):
        items(file(ORDER).replace(b"BPMNDiagram", b"Other"))


@pytest.mark.parametrize("name", ["Order process", "订单"])
def test_a_namespace_need_not_be_a_uri(name):
    data = file(ORDER + FLOW, *ROW).replace(b"xmlns:dc", f'xmlns:own="{name}" xmlns:dc'.encode())
    assert items(data)["take"].name == "Take order"


def test_symbols_and_heads_are_those_of_the_notation():
    timer = '<startEvent id="late"><timerEventDefinition/></startEvent>'
    flow = FLOW.replace("/>", "><conditionExpression>x</conditionExpression></sequenceFlow>")
    read = items(file(ORDER + flow + timer, *ROW, shape("late", 0, 0, 36, 36)))
    assert (read["late"].symbol, read["take"].symbol) == ("startEvent.timer", "task")
    assert (read["flow"].source_head, read["flow"].target_head) == ("hollow-diamond", "filled")
