"""Rules that are written in TOML."""

import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, strategies

from helpers import EXAMPLES, native
from ruleengine import Definition, Engine, Paint, Refused, Settings, check_many
from ruleengine.testing import element, link, sketch

NO_TBD = {"each": "element", "require": '!element.name.contains("TBD")', "message": "{name}!"}
DRAFT = sketch(
    link("shop", "ledger", name="posts"),
    zone=element(-20, -40, 400, 200, role="container", name="Back office"),
    shop=element(0, 0, 120, 60, name="Shop", properties={"owner": "Ana"}),
    ledger=element(200, 0, 120, 60, name="Ledger TBD"),
)
NODES = ["Shop", "Ledger TBD"]


def engine_for(**keys):
    return Engine(settings=Settings(define={"team/own": Definition(**NO_TBD | keys)}))


def said(diagram=DRAFT, **keys):
    result = engine_for(**keys).check(diagram)
    assert not result.failures
    return [finding.message for finding in result.findings if finding.rule == "team/own"]


def write(path, **tables):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(tomli_w.dumps(tables))


@pytest.fixture
def project(command):
    write("ruleengine.toml", define={"team/own": NO_TBD | {"description": "No TBD."}})
    Path("draft.json").write_bytes(native(DRAFT))
    return command


@pytest.mark.parametrize(
    ("each", "require", "failing"),
    [
        ("element", 'element.inside.all(z, z.name != "Back office")', NODES),
        ("element", "element.members.size() < 2", ["Back office"]),
        ("element", 'element.outgoing.all(k, k.target.name != "Ledger TBD")', ["Shop"]),
        ("element", "(element.outgoing + element.incoming).all(k, !k.directed)", NODES),
        ("element", 'element.incoming.map(k, k.source).all(e, e.name != "Shop")', ["Ledger TBD"]),
        ("element", "element.inside.size() == 0 || element.inside[0].width < 300", NODES),
        ("element", "!has(element.properties.owner)", ["Shop"]),
        ("element", "element.width * 2.0 < 500.0 && element.height <= 60.5", ["Back office"]),
        ("element", '"c4/person" in element.traits || element.role == "node"', ["Back office"]),
        ("element", '!("store" in element.traits + element.stereotypes)', []),
        ("link", "[link.source, link.target].all(end, has(end.properties.owner))", ["posts"]),
        ("diagram", "diagram.links.size() == diagram.elements.size()", [""]),
    ],
)  # fmt: skip
def test_a_condition_reads_its_fields(each, require, failing):
    assert sorted(said(each=each, require=require, message="{name}")) == sorted(failing)


def test_a_message_holds_fields_and_nothing_else():
    message = "{source} ({source.properties.owner}, {source.width}) in {link.target.inside} {{ok}}"
    expected = "Shop (Ana, 120) in Back office {ok}"
    assert said(each="link", require="false", message=message) == [expected]


def test_any_message_may_name_the_diagram():
    page = sketch({"name": "Stock"}, a=(0, 0, 90, 40))
    assert said(page, require="false", message="{name} on {diagram.name}") == ["a on Stock"]


def test_a_card_with_an_icon_and_a_text_is_one_element():
    card = sketch(
        card=element(0, 0, 200, 80, name="", paint=Paint("#FFFFFF", "#000000")),
        icon=element(10, 20, 40, 40, name="", traits=frozenset({"icon"}), symbol="aws.rds"),
        text=element(60, 25, 120, 30, name="Orders", role="text"),
    )
    assert said(card, require="false", message="{name} {symbol}") == ["Orders aws.rds"]


def test_a_leftover_copy_under_a_box_is_no_subject():
    step = element(0, 0, 120, 60, name="Pay", paint=Paint("#FFFFFF", "#000000"))
    found = said(sketch(under=step, over=step), require="false", message="{id} {repeats_name}")
    assert found == ["over false"]


def test_a_rule_says_so_where_a_pile_kept_it_from_telling_what_holds_what():
    pile = sketch(**{f"box{n}": (n / 10, 0, 90, 40) for n in range(1000)})
    (report,) = engine_for(require="element.inside.size() == 0").check(pile).reports
    assert ("team/own", "partial") in [entry[:2] for entry in report.not_run]


def test_a_loose_end_is_a_blank_element():
    loose = sketch(link("a", None, (90, 20), (300, 20)), a=(0, 0, 90, 40))
    assert said(loose, each="link", require='link.target.id != ""') == ["a to nothing!"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"require": 'element.nmae == ""'}, 'require: unknown field "nmae"; the nearest valid'),
        ({"where": "element.inside.all(z, z.widht > 1)"}, 'where: unknown field "widht"'),
        ({"require": "element.name"}, "require: it gives string, and not true or false"),
        ({"require": "{element.inside: 1}"}, "it gives a map, and not true or false"),
        ({"message": " "}, "/define/team/own: a rule needs a message"),
        ({"require": "element.properties.ok"}, "not true or false"),
        ({"require": "element.name = 'a'"}, "require: column 14: Syntax error"),
        ({"require": ""}, "require: "),
        ({"require": 'link.name == ""'}, 'unknown name "link"'),
        ({"require": "element.name > 3"}, "no matching overload"),
        ({"require": 'element.name.matches("(")'}, "invalid regular expression"),
        ({"require": 'element.role in ["node", "contaner"]'}, 'nearest valid name is "container"'),
        ({"require": 'element.fill != "#ff0000"'}, 'no colour is spelt "#ff0000"'),
        ({"require": '!(element.stroke in ["none", "red"])'}, 'no colour is spelt "red"'),
        ({"where": '"icons" in element.traits'}, 'nearest valid name is "icon"'),
        ({"require": "element.width * 2 > element.height"}, "write 2.0"),
        ({"require": "element.outgoing.all(k, k.target != element)"}, "compare `.id`"),
        ({"require": '["a"].map(a, a + a).map(a, a + a).size() > 0'}, "it has computed"),
        ({"require": "[[element.name, element.name]].all(a, a == a)"}, "it has computed"),
        ({"require": "true && " * 2000 + "true"}, "longer than"),
        ({"require": "(" * 900 + "true" + ")" * 900}, "recursion"),
        ({"message": "{nmae}"}, 'message: unknown field "nmae"'),
        ({"message": "{name.__class__}"}, "has no fields"),
        ({"correction": "{"}, "correction: "),
        ({"each": "box"}, '"element" or "link" or "diagram"'),
        ({"requires": "true"}, 'nearest valid name is "require"'),
    ],
)  # fmt: skip
def test_a_mistake_is_refused_on_loading_with_its_file_and_key(command, keys, words):
    write("team.toml", define={"team/own": NO_TBD | keys})
    with pytest.raises(Refused) as refusal:
        Engine("team.toml")
    assert str(refusal.value).startswith("team.toml: ")
    assert words in str(refusal.value)


@pytest.mark.parametrize("name", ["overlap", "Team/Own", "a b", ""])
def test_a_name_that_is_taken_or_odd_is_refused(name):
    with pytest.raises(Refused, match="name"):
        Engine(settings=Settings(define={name: Definition(**NO_TBD)}))


@given(strategies.lists(strategies.sampled_from([
    "element", "diagram", ".name", ".inside", ".size()", ".all(x,", "x", ")", "(", "[", "]", "0",
    '"a"', "==", "&&", "!", "+", "?", ":", "{", "}", "\0", "é", "true", ".properties", " in ",
]), max_size=9))  # fmt: skip
def test_any_text_is_a_rule_or_a_clear_refusal(tokens):
    try:
        result = engine_for(require="".join(tokens)).check(DRAFT)
    except Refused as refusal:
        problems = refusal.problems
    else:
        problems = result.failures
        assert not any(report.crashed for report in result.reports)
    assert all(problem.code.startswith(("define/", "unknown/")) for problem in problems)


def test_a_condition_that_fails_on_one_element_fails_the_run():
    result = engine_for(require='element.properties.owner != ""').check(DRAFT)
    assert result.status == 2
    assert 'require fails on "Back office"' in result.failures[0].message


def test_text_that_c_cannot_hold_is_judged_whole():
    odd = sketch(a=element(0, 0, 90, 40, name="a\0\ud800 TBD"))
    assert len(said(odd)) == 1


@pytest.mark.parametrize(
    "require",
    ["diagram.elements.size() > 0", "diagram.elements.all(a, diagram.elements.all(b, true))"],
)
def test_a_cost_that_grows_faster_than_the_diagram_is_refused(require):
    boxes = sketch(**{f"box{n}": (n * 100, 0, 90, 40) for n in range(1200)})
    assert engine_for(require=require).check(boxes).failures[0].code == "define/evaluate"


def test_a_rule_is_not_run_where_the_format_lacks_its_field():
    plain = sketch({"cannot_say": frozenset({"symbol"})}, a=(0, 0, 90, 40))
    (report,) = engine_for(require='element.symbol != ""').check(plain).reports
    assert ("team/own", "not-supplied", "this format has no symbol") in report.not_run
    (report,) = engine_for(each="link", require='link.target_head == "open"').check(DRAFT).reports
    assert ("team/own", "not-supplied", "the file does not tell any target_head") in report.not_run


def test_a_rule_says_how_many_it_looked_at_and_how_many_it_could_not():
    some = sketch(a=element(0, 0, 90, 40, paint=Paint("#FFFFFF")), b=(200, 0, 90, 40))
    (report,) = engine_for(require='element.fill == "#000000"').check(some).reports
    assert report.metrics["team/own"][1:] == (1, 1)
    assert ("team/own", "partial", "fill is not known for 1 of 2 elements") in report.not_run


def test_it_is_listed_explained_and_reported(project):
    assert "team/own" in project("rules")[1]
    assert "Inputs: element.name." in project("explain", "team/own")[1]
    status, out, _ = project("run", "--format", "sarif")
    rules = json.loads(out)["runs"][0]["tool"]["driver"]["rules"]
    assert (status, "team/own" in [rule["id"] for rule in rules]) == (1, True)
    assert "No TBD." in project("run", "--format", "html")[1]


def test_it_is_waived_softened_and_baselined(project):
    define = {"team/own": NO_TBD}
    waiver = {"rule": "team/own", "path": "*", "reason": "Agreed."}
    for settings in ({"waivers": [waiver]}, {"rules": {"team/own": {"severity": "info"}}}):
        write("ruleengine.toml", define=define, **settings)
        assert project("run")[0] == 0
    write("ruleengine.toml", define=define)
    project("run", "--write-baseline", "accepted.toml")
    assert (project("run")[0], project("run", "--baseline", "accepted.toml")[0]) == (1, 0)


def test_it_runs_on_workers_that_have_no_settings_file(project):
    engine = Engine(settings=Settings.nearest("."))
    Path("ruleengine.toml").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        (result,) = check_many(["draft.json"], executor, engine)
    assert "Ledger TBD!" in [finding.message for finding in result.findings]


def test_a_folder_is_a_pack_and_a_later_definition_wins(project):
    write("packs/acme/a.toml", define={"acme/own": NO_TBD | {"message": "first"}})
    write("packs/acme/b.toml", define={"acme/own": NO_TBD | {"message": "second"}})
    write("ruleengine.toml", extends=["capability-map", "packs/acme"])
    assert "error[acme/own] second" in project("run", "draft.json")[1]
    write("ruleengine.toml", overrides=[{"paths": ["*.json"], "profile": "packs/acme"}])
    assert project("run", "draft.json", "--format", "sarif")[0] == 1


def test_an_installed_profiles_rule_can_be_named_from_anywhere(project):
    write("ruleengine.toml", rules={"hygiene/placeholder-text": {"severity": "error"}})
    assert "hygiene/placeholder-text" in project("run")[1]
    write("ruleengine.toml", waivers=[{"rule": "aws/public-database", "path": "*", "reason": "x"}])
    assert project("run")[0] == 0


def test_the_test_command_runs_examples(project):
    sound = str(EXAMPLES / "shop.drawio")
    write("ruleengine.toml", define={"own": NO_TBD | {"fires": ["draft.json"], "quiet": [sound]}})
    status, out, _ = project("test")
    assert (status, out.splitlines()[0]) == (0, "ok own: 1 firing, 1 quiet")
    write("ruleengine.toml", define={"own": NO_TBD | {"fires": [sound, "gone.json"]}})
    status, out, _ = project("test", "own")
    assert (status, out.splitlines()[-1]) == (1, "0 passed, 2 failed")
    write("ruleengine.toml", define={"own": NO_TBD})
    assert project("test", "own")[0] == 2


@pytest.mark.parametrize(("name", "is_end"), [("Fin", True), ("Конец", True), ("Find", False)])
def test_a_flowchart_may_end_in_another_language(name, is_end):
    last = element(200, 0, 120, 60, name=name)
    chart = sketch(link("a", "b", (120, 30), (200, 30), directed=True), a=(0, 0, 120, 60), b=last)
    rules = [finding.rule for finding in Engine("flowchart").check(chart).findings]
    assert ("flowchart/dead-end" not in rules) == is_end


def test_cel_is_loaded_only_when_a_rule_is_defined():
    code = "import sys, ruleengine; ruleengine.check(sys.argv[1]); print(*sys.modules)"
    line = [sys.executable, "-c", code, EXAMPLES / "shop.drawio"]
    assert "cel_expr_python" not in subprocess.run(line, capture_output=True, text=True).stdout


DRAWIO = """<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>
<mxCell id="ask" value="Paid?" style="rhombus" vertex="1" parent="1">
<mxGeometry width="50" height="50" as="geometry"/></mxCell>
<mxCell id="ship" value="Ship" vertex="1" parent="1">
<mxGeometry x="200" width="100" height="50" as="geometry"/></mxCell>
<mxCell id="go" edge="1" parent="1" source="ask" target="ship">
<mxGeometry relative="1" as="geometry"/></mxCell></root></mxGraphModel>"""
BPMN = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
xmlns:b="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
xmlns:di="http://www.omg.org/spec/DD/20100524/DI"><process id="p">
<exclusiveGateway id="ask" name="Paid?"/><task id="ship" name="Ship"/>
<sequenceFlow id="go" sourceRef="ask" targetRef="ship"/></process>
<b:BPMNDiagram><b:BPMNPlane bpmnElement="p">
<b:BPMNShape bpmnElement="ask"><dc:Bounds x="0" y="0" width="50" height="50"/></b:BPMNShape>
<b:BPMNShape bpmnElement="ship"><dc:Bounds x="200" y="0" width="100" height="50"/></b:BPMNShape>
<b:BPMNEdge bpmnElement="go"><di:waypoint x="50" y="25"/><di:waypoint x="200" y="25"/></b:BPMNEdge>
</b:BPMNPlane></b:BPMNDiagram></definitions>"""


def excalidraw():
    def shape(id, type, x, width, **more):
        return {"id": id, "type": type, "x": x, "y": 0, "width": width, "height": 50, **more}

    def text(words, on, x):
        return shape(f"{on}-text", "text", x, 40, text=words, containerId=on, y=18, height=14)

    ends = {"startBinding": {"elementId": "ask"}, "endBinding": {"elementId": "ship"}}
    arrow = shape("go", "arrow", 50, 150, y=25, height=0, points=[[0, 0], [150, 0]], **ends)
    shapes = [shape("ask", "diamond", 0, 50), shape("ship", "rectangle", 200, 100)]
    texts = [text("Paid?", "ask", 5), text("Ship", "ship", 230)]
    elements = [*shapes, *texts, arrow | {"endArrowhead": "arrow"}]
    return json.dumps({"type": "excalidraw", "version": 2, "elements": elements})


@pytest.mark.parametrize("text", [DRAWIO, BPMN, excalidraw()], ids=["drawio", "bpmn", "excalidraw"])
def test_one_rule_gives_one_finding_in_every_format(text):
    keys = {"each": "link", "where": 'link.source.shape == "diamond"', "require": 'link.name != ""'}
    result = engine_for(**keys, message="{name} has no label").check(text.encode())
    found = [(f.subjects, f.message) for f in result.findings if f.rule == "team/own"]
    assert found == [(("go",), "Paid? to Ship has no label")]
