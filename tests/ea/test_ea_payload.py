import json
from pathlib import Path

import pytest
from ea_models import errors, rect, render, text

from ruleengine import fix

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())
THE_18 = {finding["rule"] for case in CASES.values() for finding in case["findings"]}


def box(number, x=40, y=50, width=100, height=60, **keys):
    edges = {"left": x, "top": -y, "right": x + width, "bottom": -y - height}
    return {"element_id": number, "name": f"Desk {number}", **edges, **keys}


def test_each_of_the_18_rules_fires_in_some_case():
    assert len(THE_18) == 18


@pytest.mark.parametrize("name", CASES)
def test_a_payload_gives_exactly_the_expected_findings(engine, name):
    case = CASES[name]
    (report,) = engine.check(case["payload"]).reports
    expected = [(f["rule"], f["severity"], tuple(sorted(f["subjects"]))) for f in case["findings"]]
    assert sorted(f.identity for f in report.findings if f.rule in THE_18) == sorted(expected)
    assert set(case["not_run"]) <= {entry.rule for entry in report.not_run}
    assert set(case["suppressed"]) <= set(report.suppressed)


def test_all_violations_come_together_and_name_their_element(engine):
    objects = [box(7, left="40"), box(8, fill="red"), box(9, name=3)]
    failures = engine.check({"objects": objects, "groupings": {"rows": 3}}).failures
    assert [(problem.pointer, problem.subject) for problem in failures] == [
        ("/objects/0/left", "7"),
        ("/objects/1", "8"),
        ("/objects/2/name", "9"),
        ("/groupings/rows", None),
    ]


def test_an_object_without_an_id_is_refused(engine):
    (problem,) = engine.check({"objects": [box(1), box(None)], "links": []}).failures
    assert (problem.code, problem.pointer) == ("schema/required", "/objects/1")


def test_unknown_keys_are_ignored_and_a_number_is_the_same_id_as_its_text(engine):
    link = {"connector_id": 4, "source_element_id": "4", "target_element_id": 5, "colour": 0}
    payload = {"ok": True, "objects": [box(4, sequence=1), box("5", x=300)], "links": [link]}
    assert errors(engine.check(payload)) == []


@pytest.mark.parametrize("objects", [[{"left": 1, "top": 2, "width": 3}], {"a": 1}, 3, ["a"]])
def test_other_json_with_objects_is_not_a_diagram(engine, objects):
    (problem,) = engine.check({"objects": objects}).failures
    assert problem.code == "input/not-a-diagram"


def test_a_copy_of_a_picture_may_go_by_ref(engine):
    objects = [box(1, ref="a", text=None, features=2), box(2, x=300, ref="b")]
    for each in objects:
        del each["element_id"]
    (diagram,) = engine.read({"objects": objects, "links": [{"from": "a", "to": "b"}]})
    assert diagram.elements[0].properties == {"ref": "a", "features": "2", "text": ""}
    assert [(link.source, link.target) for link in diagram.links] == [("a", "b")]


def test_a_y_axis_that_points_down_is_noted(engine):
    (diagram,) = engine.read({"objects": [box(1, top=50, bottom=110)], "links": []})
    assert "above 0" in diagram.unread["coordinates"]


def test_a_port_may_sit_on_a_border(engine):
    port = box(2, x=133, y=70, width=15, height=15, type="Port")
    assert errors(engine.check({"objects": [box(1), port], "links": []})) == []


def test_its_own_render_is_never_refused_and_may_declare_any_encoding(engine):
    svg = render(rect(10, 10, 100, 60), text(30, 30, 50, "Café"), rect(400, 10, 90, 50))
    payload = {
        "objects": [box(1, name="Café"), box(2, x=300)],
        "svg_text": '<?xml version="1.0" encoding="windows-1252"?>' + svg.decode(),
    }
    (diagram,) = engine.read(payload)
    assert [bool(element.label_box) for element in diagram.elements] == [True, False]


def desks(*places):
    """A payload with a render that agrees with it."""
    objects = [box(number, x=x) for number, x in enumerate(places, 1)]
    drawn = [
        rect(x - 30, 10, 100, 60) + text(x, 30, 30, f"Desk {n}") for n, x in enumerate(places, 1)
    ]
    return {"objects": objects, "links": [], "svg_text": render(*drawn).decode()}


@pytest.mark.parametrize("length", [50, 200])
def test_a_label_that_its_own_render_disagrees_with_is_said_to_be_unjudged(engine, length):
    def reasons():
        return {e.rule: e.reason for e in engine.check(payload).reports[0].not_run}

    payload = desks(40, 200, 360)
    assert "label-clipped" not in reasons()
    payload["objects"][1]["name"] = "W" * length
    assert "the render is stale" in reasons()["label-clipped"]
    assert 'is labelled "Desk 2" there' in reasons()["label-clipped"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_fix_drops_the_render_and_asks_for_a_new_one(engine, order):
    payload = dict(list(desks(40, 120, 360).items())[::order])
    assert errors(engine.check(payload))
    fixed = fix(json.dumps(payload, indent=1).encode(), engine=engine)
    assert errors(fixed.result) == errors(engine.check(fixed.data)) == []
    assert json.loads(fixed.data).keys() == {"objects", "links"}
    assert "export a new one" in fixed.result.reports[0].facts["render"]


def test_a_fix_that_changes_nothing_keeps_the_render(engine):
    data = json.dumps(desks(40, 200)).encode()
    assert fix(data, engine=engine).data == data
