"""`--render` with stand-ins for the tools, so these run everywhere."""

import json
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from code_samples import CODE, StandIns, picture

from helpers import fired
from ruleengine import Engine, Registry, check, check_many, fix, limits
from ruleengine.server.tools import Tools

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts")
THROUGH = "link-through-element"


@pytest.fixture(autouse=True)
def tools(tmp_path_factory, monkeypatch, command):
    made = StandIns(tmp_path_factory.mktemp("tools") / "bin")
    monkeypatch.setenv("PATH", str(made.folder))
    Path("a.dot").write_text(CODE)
    return made


@pytest.fixture
def run(command):
    """Gives the JSON report of a run with `--render`."""
    return lambda *more: json.loads(command("run", "--render", "--format", "json", *more)[1])


def failures(path, text):
    Path(path).write_text(text)
    return [(each.code, each.line) for each in check(path, render=True).failures]


def finding(result, rule):
    (only,) = (each for each in result.findings if each.rule == rule)
    return only


def test_nothing_but_the_flag_starts_a_program(tools, command):
    tools.add("dot")
    assert "ruleengine run --render" in command("run")[1]
    for arguments in (["run", "a.dot"], ["fix"], ["inspect", "a.dot"], ["run", "--as-found"]):
        command(*arguments)
    assert check("a.dot").failures
    Path("ruleengine.toml").write_text("render = true")
    assert (command("run")[0], tools.calls) == (2, [])


def test_a_finding_is_on_the_line_of_its_subject_with_advice_in_its_language(tools):
    tools.add("dot", picture(api_width=60))
    result = check("a.dot", render=True)
    clipped, through = finding(result, "label-clipped"), finding(result, THROUGH)
    assert (clipped.line, clipped.severity, through.line) == (4, "error", 3)
    assert "fixedsize" in clipped.correction
    assert "rankdir" in through.correction


@pytest.mark.parametrize(("link_y", "severity"), [(40, "warning"), (105, "error")])
def test_a_fault_of_layout_is_an_error_only_if_it_reaches_words(link_y, severity):
    through = finding(check(picture(link_y=link_y).encode()), THROUGH)
    assert (through.severity, "move" in through.correction) == (severity, False)


def test_a_profile_may_keep_such_a_fault_an_error():
    Path("team.toml").write_text(f'extends = "default"\n[rules.{THROUGH}]\nseverity = "error"')
    assert finding(check(picture().encode(), profile="team.toml"), THROUGH).severity == "error"


def test_fix_promises_nothing_and_changes_nothing(tools, command):
    tools.add("dot", picture(api_width=60))
    Path("a.svg").write_text(picture(api_width=60))
    assert "ruleengine fix" not in command("run", "--render")[1]
    status, out, _ = command("fix")
    assert (status, "suggested" in out, "move " in out) == (1, False, False)
    fixed = fix("a.dot", engine=Engine(render=True))
    assert (fixed.changed, any(each.fixable for each in fixed.result.findings)) == (False, False)


def test_each_fence_is_a_diagram_named_by_its_heading(tools, run):
    tools.add("dot")
    quoted = "".join(f"> {line}\n" for line in f"```graphviz\n{CODE}```".splitlines())
    Path("a.md").write_text(f"# One\n\n```dot\n{CODE}```\n## Two\n{quoted}")
    reports = run("a.md")["reports"]
    lines = [f["line"] for each in reports for f in each["findings"] if f["rule"] == THROUGH]
    assert lines == [6, 15]
    assert [each.name for each in check("a.md", render=True).reports] == ["One", "Two"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_tool_is_given_plain_utf_8(tools, encoding):
    tools.add("dot")
    Path("B.DOT").write_text(CODE, encoding, newline="\r\n")
    assert fired(check("B.DOT", render=True)) == fired(check("a.dot", render=True)) != []
    assert tools.calls[0]["given"] == CODE


@pytest.mark.parametrize("format", Registry.installed().outputs)
def test_every_output_names_the_source(tools, command, format):
    tools.add("dot", picture(api_width=60))
    status, out, _ = command("run", "--render", "--format", format)
    assert (status, "a.dot" in out, "fixedsize" in out) == (1, True, True)


def test_a_baseline_outlasts_a_new_fence_and_a_run_without_the_flag(tools, command):
    tools.add("dot", picture(api_width=60))
    Path("a.md").write_text(old := f"# Old\n```dot\n{CODE}```\n")
    Path("b.svg").write_text(picture())
    command("run", "--render", "--write-baseline", "accepted.toml")
    command("run", "--write-baseline", "accepted.toml")
    Path("a.md").write_text(f"# New\n```dot\n{CODE}```\n{old}")
    status, out, _ = command("run", "--render", "--baseline", "accepted.toml")
    errors = [line.partition(":")[2][:7] for line in out.splitlines() if " error[" in line]
    assert (status, errors) == (1, ["6 (New)"])


def test_a_comment_waives_a_finding_on_the_next_line(tools):
    tools.add("dot", picture(api_width=60))
    waiver = "  // waive label-clipped: a banner\n"
    for before, is_ok in (("  api [", True), ("  cache [", False)):
        Path("a.dot").write_text(CODE.replace(before, waiver + before))
        assert check("a.dot", render=True).ok == is_ok


def test_a_comment_is_needed_if_anything_on_its_line_needs_it(tools):
    waiver = "  // waive link-through-element: a bus\n"
    Path("a.dot").write_text(CODE.replace("  api ->", waiver + "  api ->"))
    for link_y, unneeded in ((40, []), (130, [("db", "api->db")])):
        tools.add("dot", picture(link_y=link_y))
        (report,) = check("a.dot", render=True).reports
        assert [entry.subjects for entry in report.unneeded] == unneeded


@pytest.mark.parametrize(
    ("errors", "told"),
    [
        (
            "Parse error on line 1:\nExpecting 'SQE', '-)', 'PE', 'PIPE', 'TEXT', got '1'",
            "mmdc: Parse error: did not expect the end of the code",
        ),
        (
            "Could not find Chrome (ver. 1.2). This can occur if either\n 1. you did not",
            "mmdc failed: Could not find Chrome (ver. 1.2)",
        ),
    ],
)
def test_mermaids_complaints_are_short_and_whole(tools, errors, told):
    tools.add("mmdc", "", errors, status=1)
    Path("a.mmd").write_text("flowchart LR")
    assert check("a.mmd", render=True).failures[0].message == told


def test_a_waiver_in_the_settings_is_not_called_unneeded_by_a_run_without_the_flag(tools, command):
    tools.add("dot", picture(api_width=60))
    Path("b.svg").write_text(picture())
    waiver = '[[waivers]]\nrule = "label-clipped"\npath = "a.dot"\nreason = "a banner"'
    Path("ruleengine.toml").write_text(waiver)
    for flags in (["--render"], []):
        status, out, _ = command("run", *flags)
        assert (status, "unneeded" in out) == (0, False)


def test_workers_render_too(tools, run):
    tools.add("dot")
    Path("b.dot").write_text(CODE)
    assert run("--jobs", "2")["reports"] == run("--jobs", "1")["reports"] != []
    travelled = pickle.loads(pickle.dumps(Engine(render=True)))
    with ThreadPoolExecutor(1) as pool:
        assert [each.ok for each in check_many(["a.dot"], pool, travelled)] == [True]
    assert pickle.loads(pickle.dumps(Engine())).check("a.dot").failures


def test_a_server_renders_only_if_it_was_started_to(tools):
    tools.add("dot")
    Path("b.svg").write_text(picture())
    plain = Registry.installed()
    assert (len(Tools(plain).check(".")["unread"]), tools.calls) == (1, [])
    assert "rankdir" in json.dumps(Tools(plain.rendering(["."])).check("a.dot"))


def test_the_hook_passes_over_markdown_with_no_diagram(command):
    Path("a.md").write_text("# Words\n```python\n```\n")
    assert command("run", "--render", "--as-found", "--", "a.md")[0] == 0


def test_code_that_draws_no_diagram_is_told_as_not_judged(tools, command):
    tools.add("dot")
    tools.add("mmdc", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    Path("a.md").write_text(f"```dot\n{CODE}```\n```mermaid\npie\n```\n")
    Path("b.puml").write_text("skinparam nodesep 5\n")
    status, out, _ = command("run", "--render")
    assert status == 0
    assert "the code from line 10 is not judged" in out
    assert "b.puml: note[unread]" in out


@pytest.mark.parametrize("name", ["a.mmd", "a.puml", "a.d2", "a.gv"])
def test_a_missing_tool_says_how_to_install_it(command, name):
    Path(name).write_text("@startuml\na -> b\n@enduml")
    status, _, errors = command("run", "--render", name)
    assert (status, "is not on the PATH; install" in errors) == (2, True)


def test_a_slow_tool_is_ended(tools, monkeypatch):
    tools.add("dot", sleep=600)
    monkeypatch.setattr(limits, "RENDER_SECONDS", 2)
    assert failures("a.dot", CODE) == [("render/timeout", None)]
    for call in tools.calls:
        with pytest.raises(ProcessLookupError):
            os.kill(call["id"], 0)


@pytest.mark.parametrize("name", ["a.mmd", "a.puml", "a.d2", "a.gv"])
def test_a_tool_that_breaks_down_is_a_failure(tools, name):
    for tool in ("mmdc", "plantuml", "d2", "dot"):
        tools.add(tool, "", "Segmentation fault", status=139)
    assert failures(name, "@startuml\na -> b\n@enduml") == [("render/failed", None)]


def test_mermaids_line_is_counted_with_what_it_took_out(tools):
    tools.add("mmdc", "", "Error: Parse error on line 4:\n...C-->[[\n---^\ngot 'X'", status=1)
    text = "---\ntitle: x\n---\n%% one\n\nflowchart LR\n%% two\n A-->B{x}\n\n B-->C\n C-->[[\n"
    assert failures("a.mmd", text) == [("render/syntax", 11)]


def test_a_tool_gets_an_empty_folder_and_few_variables(tools, monkeypatch):
    tools.add("dot")
    for name in ("API_TOKEN", "GV_FILE_PATH", "NODE_OPTIONS"):
        monkeypatch.setenv(name, "kept back")
    monkeypatch.setenv("GVBINDIR", os.path.abspath("plugins"))
    monkeypatch.setenv("PATH", os.pathsep.join([".", os.getcwd(), str(tools.folder)]))
    check("a.dot", render=True)
    (call,) = tools.calls
    assert (call["files"], os.path.exists(call["folder"])) == ([], False)
    assert call["environment"]["PATH"] == str(tools.folder)
    assert {"kept back", os.path.abspath("plugins")}.isdisjoint(call["environment"].values())


@pytest.mark.parametrize("way", ["absolute", "relative", "link", "repository"])
def test_no_program_is_started_from_the_checked_folder(tools, run, monkeypatch, way):
    (own := StandIns(Path("bin").absolute())).add("dot")
    Path("docs").mkdir()
    Path("a.dot").rename("docs/a.dot")
    if way == "link":
        (tools.folder / "dot").symlink_to(own.folder / "dot")
    else:
        monkeypatch.setenv("PATH", "bin" if way == "relative" else str(own.folder))
    if way == "repository":
        Path(".git").mkdir()
    report = run("docs/a.dot" if way in ("relative", "repository") else ".")
    assert ([each["code"] for each in report["failures"]], own.calls) == (["render/untrusted"], [])


def test_a_plantuml_with_no_sandbox_is_never_given_the_code(tools):
    tools.add("plantuml", version="1.2020.02")
    assert failures("a.puml", "@startuml\n@enduml") == [("render/untrusted", None)]
    assert tools.calls == []


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.d2", "...@other"),
        ("a.d2", "b: @../other"),
        ("a.d2", "b: {ic\\on: ./a.svg}"),
        ("a.d2", 'b: |md <image href="a.svg"/> |'),
        ("a.d2", "vars: {t: image}; b: |md <${t} href='a.svg'/> |"),
        ("a.mmd", 'b@{ img: "a.png" }'),
        ("a.mmd", "b[\"<img src='a.png'>\"]"),
        ("a.mmd", "%%{init: {'themeCSS': '@import \"a.css\";'}}%%"),
        ("a.puml", "class b as <img:a.png>"),
        ("a.puml", '!$b = %load_json("a.json")'),
    ],
)
def test_code_that_needs_another_file_is_refused_before_any_tool_sees_it(name, line):
    ((code, number),) = failures(name, f"@startuml\n{line}\n@enduml")
    assert (code, number or 2) == ("render/outside", 2)


def test_d2_is_given_no_local_icon_and_no_at_sign_that_could_import(tools):
    tools.add("d2")
    text = 'a: "to: @b" {Icon: "./a.svg"}\nb.icon: ${c}\nc.icon: null\nd.class: [@e]\n# ...@f'
    assert failures("a.d2", text) == []
    given = tools.calls[0]["given"]
    assert given.count("https://icon.invalid/") == 2
    assert given.count("\u2060@") == given.count("@") == 3


def test_a_link_behind_a_filled_box_costs_no_words():
    nodes, _, rest = picture(link_y=105).partition('<g class="edge">')
    start, _, nodes = nodes.replace('fill="none"', 'fill="white"').partition("</title>")
    svg = f'{start}</title><g class="edge">{rest.removesuffix("</g></svg>")}{nodes}</g></svg>'
    assert finding(check(svg.encode()), THROUGH).severity == "warning"
