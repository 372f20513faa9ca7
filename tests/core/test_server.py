"""`ruleengine serve`, driven over standard input and output by the SDK's own client."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from base64 import b64decode
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from drawio.drawio_files import model, mxfile, vertex
from helpers import EXAMPLES, RULEENGINE, native, needs_a_font
from ruleengine import Registry
from ruleengine.editing import budget
from ruleengine.fixing import context
from ruleengine.server.protocol import Server
from ruleengine.server.tools import Tools
from ruleengine.testing import sketch

OVERLAPPING = native(sketch(a=(0, 0, 90, 40), b=(80, 10, 90, 40))).decode()
APART = native(sketch(a=(0, 0, 90, 40), b=(150, 0, 90, 40))).decode()
SPOILED = (EXAMPLES / "capability-map-spoiled.drawio").read_text("utf-8")
SECRET = "hidden-word"


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """Holds the served folders, and files that must stay out of reach."""
    top = tmp_path_factory.mktemp("server").resolve()
    for name in ("served", "second", "served-not"):
        (top / name).mkdir()
    (top / "served-not/secret.toml").write_text(f'"{SECRET}" = 1')
    (top / "served-not" / f"{SECRET}.drawio").write_text(SPOILED, "utf-8")
    (top / "served-not/map.drawio").write_text(SPOILED, "utf-8")
    return top


@pytest.fixture(scope="module")
def client(top):
    parameters = StdioServerParameters(
        command=str(RULEENGINE), args=["serve", "served", "second"], cwd=top
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(parameters, read_timeout_seconds=60)) as client,
    ):
        yield portal, client


@pytest.fixture
def served(top):
    yield top / "served"
    for entry in (top / "served").iterdir():
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()


@pytest.fixture
def call(client, served):
    portal, session = client

    def call(tool, **arguments):
        result = portal.call(session.call_tool, tool, arguments)
        answer = json.loads(result.content[0].text)
        assert not result.is_error or answer["failures"]
        if images := [b64decode(image.data) for image in result.content[1:]]:
            answer["images"] = images
        return answer

    return call


def test_the_tools_are_listed_and_only_fix_writes(client):
    portal, session = client
    tools = portal.call(session.list_tools).tools
    assert [tool.name for tool in tools] == ["check", "fix", "inspect", "compare", "explain"]
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["fix"]
    assert {"path", "content"} <= tools[0].input_schema["properties"].keys()


def test_check_gives_corrections_and_says_when_nothing_changed(call, served):
    stalls = []
    for text in (OVERLAPPING, OVERLAPPING.replace("80", "79"), APART, APART):
        (served / "a.json").write_text(text)
        stalls.append(call("check", path="a.json")["stalled"])
    assert stalls == [False, True, False, False]
    finding = call("check", content=OVERLAPPING)["findings"][0]
    assert (finding["rule"], sorted(finding["subjects"])) == ("overlap", ["a", "b"])
    assert finding["correction"]


def test_a_folder_is_checked_briefly_with_its_failures(call, served, top):
    for number in range(3):
        (top / f"second/{number}.json").write_text(OVERLAPPING)
    (top / "second/broken.drawio").write_text("<mxfile>")
    answer = call("check", path=str(top / "second"), limit=2)
    assert (answer["ok"], answer["errors"], len(answer["findings"])) == (False, 3, 2)
    assert answer["more_findings"] >= 1
    assert "broken.drawio" in answer["failures"][0]


def test_edits_to_the_settings_count_at_once(call, served):
    assert call("check", content=APART)["profile"] == "default"
    (served / "ruleengine.toml").write_text('profile = "executive"')
    assert call("check", content=APART)["profile"] == "executive"


def test_edits_to_a_profile_count_at_once(call, served):
    (served / "house.toml").write_text("")
    assert call("check", content=APART, profile="house.toml")["ok"]
    (served / "house.toml").write_text('requires = ["svg"]')
    assert "needs --svg" in call("check", content=APART, profile="house.toml")["failures"][0]


def test_calls_run_in_order_and_one_that_is_cancelled_while_it_waits_never_starts(
    served, monkeypatch
):
    started, free = [], threading.Event()

    def fix(self, path: str):
        started.append(path)
        return {"ok": free.wait(30)}

    async def ask(server):
        calls = [asyncio.create_task(server.call_tool("fix", {"path": name})) for name in "abcd"]
        while not started:
            await asyncio.sleep(0.001)
        calls[1].cancel()
        await asyncio.wait([calls[1]])
        free.set()
        await asyncio.wait(calls)

    monkeypatch.setattr(Tools, "fix", fix)
    asyncio.run(ask(Server([served], Registry.installed())))
    assert started == ["a", "c", "d"]


def test_fix_writes_a_path_but_never_content(call, served):
    inline = call("fix", content=SPOILED, profile="capability-map")
    assert inline["mended"]
    assert list(served.iterdir()) == []
    (file := served / "map.drawio").write_text(SPOILED, "utf-8")
    trial = call("fix", path="map.drawio", profile="capability-map", write=False)
    assert (trial["would_write"], file.read_text("utf-8")) == (["map.drawio"], SPOILED)
    assert "unknown argument" in call("fix", path="map.drawio", dry_run=True)["failures"][0]
    assert file.read_text("utf-8") == SPOILED
    assert call("fix", path="map.drawio", profile="capability-map")["written"] == ["map.drawio"]
    assert file.read_text("utf-8") == inline["content"] != SPOILED


def test_a_fix_that_hit_the_work_limit_is_not_stalled(monkeypatch):
    monkeypatch.setattr(context, "Budget", lambda: budget.Budget(1000))
    page = model(vertex("a", 0, 0, 100, 40, value="a"), vertex("b", 80, 20, 100, 40, value="b"))
    tools = Tools(Registry.installed())
    first = tools.fix(content=mxfile(*[page] * 12), limit=100)
    assert "the limit on work was reached" in {each["remains"] for each in first["findings"]}
    assert first["stalled"] is False
    assert tools.fix(content=first["content"])["errors"] < first["errors"]


def test_a_fix_that_can_do_no_more_is_stalled(call):
    link = {"id": "k", "source": "a", "target": "absent"}
    content = json.loads(APART)
    content["diagrams"][0]["links"] = [link]
    answer = call("fix", content=content)
    assert (answer["ok"], answer["stalled"]) == (False, True)


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_content_is_text_whatever_it_declares(call, encoding):
    body = SPOILED[SPOILED.index("<mxfile") :].replace("Ledger", "Bücher")
    answer = call("fix", content=f'<?xml version="1.0" encoding="{encoding}"?>{body}')
    assert '"Bücher"' in answer["mended"][0]
    assert '"Bücher"' in answer["content"]


def test_json_content_may_come_unquoted_and_answers_spell_names_out(client):
    portal, session = client
    content = json.loads(OVERLAPPING.replace('"a"', '"受注"'))
    assert "受注" in portal.call(session.call_tool, "check", {"content": content}).content[0].text


def test_inspect_compare_and_explain_answer(call, served):
    (shown,) = call("inspect", content=OVERLAPPING, ids=["b"])["diagrams"]
    assert [(e["id"], e["box"]) for e in shown["elements"]] == [("b", [80, 10, 90, 40])]
    assert 'unknown id "c"' in call("inspect", content=OVERLAPPING, ids=["c"])["failures"][0]
    assert call("inspect", content=SPOILED, limit=2)["diagrams"][0]["more_lines"] > 0
    (served / "map.drawio").write_text(SPOILED, "utf-8")
    (best,) = call("compare", content=SPOILED, references=["."])["ranking"]
    assert (best["reference"], best["score"]) == ("map.drawio", 100)
    assert "only reference" in call("compare", path="map.drawio", references=["."])["failures"][0]
    assert len(call("compare", path="map.drawio", limit=2)["ranking"]) == 2
    assert call("explain", rule="overlap")["page"].startswith("# overlap")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either path or content"),
        ({"path": "a", "content": "b"}, "either path or content"),
        ({"path": "-"}, "No such file"),
        ({"path": "a\0"}, "outside"),
        ({"path": "."}, "no diagram was found"),
        ({"content": "<mxfile>"}, "XML"),
        ({"content": APART, "profile": "defualt"}, '"default"'),
        ({"content": '<?xml version="1.0" encoding="zip"?><mxfile/>'}, "declare UTF-8"),
        ({"content": APART, "limit": 0}, "limit"),
        ({"content": APART, "limit": "many"}, "limit: Input should be a valid integer"),
        ({"content": APART, "path": None, "diagram": 3}, 'no diagram "3"'),
    ],
)
def test_a_bad_call_is_told_why(call, arguments, cause):
    assert cause in call("check", **arguments)["failures"][0]


def assert_kept_out(answer):
    assert "outside the allowed folders" in answer["failures"][0]
    assert SECRET not in json.dumps(answer)


@pytest.mark.parametrize("tool", ["check", "fix", "inspect", "compare"])
def test_no_path_leads_outside(call, served, top, tool):
    (served / "link.drawio").symlink_to(top / "served-not/map.drawio")
    (served / "door").symlink_to(top / "served-not")
    absolute = str(top / "served-not/map.drawio")
    for path in (absolute, "../served-not", "../absent", "link.drawio", "door", "door/map.drawio"):
        assert_kept_out(call(tool, path=path))
    assert "no diagram was found" in call("fix", path=".")["failures"][0]
    assert Path(absolute).read_text("utf-8") == SPOILED


@pytest.mark.parametrize("option", ["profile", "groupings", "svg", "reference", "expect"])
@pytest.mark.parametrize("path", ["../served-not/secret.toml", "../served-not", "../absent"])
def test_no_further_input_leads_outside(call, option, path):
    assert_kept_out(call("check", content=APART, **{option: path}))


def test_no_reference_leads_outside(call):
    assert_kept_out(call("compare", content=APART, references=["../served-not"]))


@pytest.mark.parametrize("name", ["a.groupings.toml", "ruleengine.toml", "renders/a.svg"])
def test_no_file_that_is_found_beside_a_diagram_leads_outside(call, served, top, name):
    (served / "a.json").write_text(APART)
    (served / "renders").mkdir()
    (served / name).symlink_to(top / "served-not/secret.toml")
    assert_kept_out(call("check", path="a.json", svg="renders"))


@pytest.mark.parametrize(("name", "key"), [("ruleengine", "profile"), ("house", "extends")])
def test_no_file_that_settings_name_leads_outside(call, served, name, key):
    (served / "ruleengine.toml").write_text('profile = "house.toml"')
    (served / f"{name}.toml").write_text(f'{key} = "../served-not/secret.toml"')
    assert_kept_out(call("check", content=APART))


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_does_not_hang_the_server(call, served):
    os.mkfifo(served / "pipe.drawio")
    assert "not a regular file" in call("check", path="pipe.drawio")["failures"][0]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_the_server(served):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([RULEENGINE, "serve", served], bufsize=0, **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stderr.read()) == (-signal.SIGINT, b"")


def test_without_the_sdk_the_command_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    status, _, errors = command("serve")
    assert (status, "diagram-ruleengine[mcp]" in errors) == (2, True)


def test_a_home_folder_is_served_only_if_it_is_named(command, monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    status, _, errors = command("serve")
    assert (status, "name the folders" in errors) == (2, True)


def test_a_folder_is_not_served_without_the_settings_that_govern_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)  # A server that would start stops here.
    Path("docs").mkdir()
    Path("pyproject.toml").write_text("[tool.ruleengine]\nstrict = true")
    status, _, errors = command("serve", "docs")
    assert (status, "pyproject.toml: these settings govern" in errors) == (2, True)
    assert "MCP SDK" in command("serve", "docs", ".")[2]
    Path("docs/ruleengine.toml").touch()
    assert "MCP SDK" in command("serve", "docs")[2]


def test_diagram_files_that_were_not_read_are_named(call, served):
    (served / "flow.gliffy").write_text("{}")
    assert "flow.gliffy: Gliffy is not read" in str(call("check", path=".")["failures"])
    (served / "a.json").write_text(APART)
    for tool in ("check", "fix"):
        answer = call(tool, path=".")
        assert (answer["ok"], len(answer["unread"])) == (True, 1)


@needs_a_font
def test_each_tool_shows_the_picture_that_the_command_writes(call, served, command):
    (served / "a.json").write_text(OVERLAPPING)
    command("inspect", served / "a.json", "--format", "png", "--output", "a.png")
    for tool in ("check", "inspect"):
        answer = call(tool, path="a.json", picture=True)
        assert answer["images"] == [Path("a.png").read_bytes()]
        assert (answer["pictures"], answer["findings"][0]["pin"]) == ([0], 1)
    assert "images" not in call("check", path="a.json")
    mended = call("fix", path="a.json", picture=True)["images"]
    assert mended == call("check", path="a.json", picture=True)["images"] != answer["images"]


@needs_a_font
def test_of_many_pages_the_failing_ones_are_shown_first(call):
    sound = model(vertex("a", 0, 0, 90, 40, value="A"))
    broken = model(vertex("a", 0, 0, 90, 40, value="A"), vertex("b", 60, 15, 90, 40, value="B"))
    answer = call("check", content=mxfile(*[sound] * 5, broken), picture=True)
    assert (answer["pictures"], answer["more_pictures"]) == ([5, 0, 1, 2], 2)
    assert len(answer["images"]) == 4


def test_inspect_says_why_a_file_cannot_be_judged_for_its_picture(call, served):
    (served / "a.json").write_text(OVERLAPPING)
    (served / "ruleengine.toml").write_text('profile = "copy.toml"')
    (served / "copy.toml").write_text('requires = ["reference"]')
    assert "needs --reference" in call("inspect", path="a.json", picture=True)["failures"][0]


def test_a_folder_has_no_picture_and_is_then_not_fixed(call, served):
    (served / "a.json").write_text(OVERLAPPING)
    assert "one file" in call("fix", path=".", picture=True)["failures"][0]
    assert (served / "a.json").read_text() == OVERLAPPING


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_the_patch_alone_is_short_and_makes_the_same_repair(call, tmp_path):
    draft = (EXAMPLES / "shop.drawio").read_text("utf-8")
    whole, brief = call("fix", content=draft), call("fix", content=draft, patch=True)
    assert "content" not in brief
    assert len(brief["patch"]) < len(whole["content"])
    (tmp_path / "draft").write_text(draft, "utf-8")
    subprocess.run(["patch", tmp_path / "draft"], input=brief["patch"].encode(), check=True)
    assert (tmp_path / "draft").read_text("utf-8") == whole["content"]
    assert {"content", "patch"} & call("fix", content=OVERLAPPING, patch=True).keys() == {"content"}


@pytest.mark.parametrize(
    "rows", [{"rows": [["a", "b", "c"]]}, '{"rows": [["a", "b", "c"]]}', 'rows = [["a", "b", "c"]]']
)
def test_groupings_may_be_sent_as_data_or_as_text(call, rows):
    uneven = native(sketch(a=(0, 0, 90, 40), b=(110, 0, 90, 40), c=(300, 0, 90, 40))).decode()
    assert "findings" not in call("check", content=uneven)
    assert call("check", content=uneven, groupings=rows)["findings"]
    assert "findings" not in call("fix", content=uneven, groupings=rows)


def test_an_expected_graph_may_be_sent_and_is_named_in_its_mistakes(call):
    page = model(vertex("a", 0, 0, 90, 40, value="Shop"), vertex("b", 150, 0, 90, 40, value="Bank"))
    graph = {"nodes": ["Shop", "Bank"], "edges": []}
    assert call("check", content=page, profile="reconcile", expect=graph)["ok"]
    graph["nodes"].append("Depot")
    assert "Depot" in str(
        call("check", content=page, profile="reconcile", expect=graph)["findings"]
    )
    answer = call("check", content=page, profile="reconcile", expect={"knots": []})
    assert answer["failures"][0].startswith("expect: ")


def test_rules_that_are_sent_hold_for_that_call_beside_those_of_the_settings(call, served):
    table = "[define.{}]\neach = 'element'\nrequire = 'false'\nmessage = 'no'\n"
    (served / "ruleengine.toml").write_text(table.format("ours"))
    rule = {"each": "element", "require": "false", "message": "no"}
    for sent in ({"sent": rule}, table.format("sent")):
        findings = call("check", content=APART, define=sent)["findings"]
        assert {finding["rule"] for finding in findings} == {"ours", "sent"}
    assert {finding["rule"] for finding in call("check", content=APART)["findings"]} == {"ours"}
    answer = call("check", content=APART, define={"sent": rule | {"require": "element.nme"}})
    assert answer["failures"][0].startswith("define: ")
