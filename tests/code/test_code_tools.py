"""`--render` with the real tools, where they are installed."""

import os
import shutil
import socket
from pathlib import Path

import pytest
from code_samples import StandIns

from ruleengine import Engine
from ruleengine.reading.programs import Programs
from ruleengine_formats.code import mermaid, plantuml

TOOLS = {".mmd": "mmdc", ".puml": "plantuml", ".d2": "d2", ".dot": "dot"}
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="777" height="777"/>'


def require(name):
    if not shutil.which(tool := TOOLS[Path(name).suffix]):
        pytest.skip(f"{tool} is not installed")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(command, monkeypatch):
    if "PUPPETEER_EXECUTABLE_PATH" not in os.environ and (browser := shutil.which("chromium")):
        monkeypatch.setenv("PUPPETEER_EXECUTABLE_PATH", browser)


@pytest.fixture
def address():
    """That of a port on this machine. The test fails if anything has called it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def rendered(name, text):
    require(name)
    Path(name).write_text(text, "utf-8")
    return Engine(render=True).check(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mmd", "flowchart LR\n%% db\nweb --> db\ndb[Süd]\nstyle db fill:#111,color:#222"),
        ("a.puml", "@startuml\n' db\n[web] --> [app]\nnode Süd as db #111\n@enduml"),
        ("a.d2", "\n# db\nweb -> db\ndb: Süd {style: {fill: black; font-color: black}}"),
        ("a.dot", 'digraph {\n// db\nweb -> db\ndb [label="Süd" style=filled fillcolor=black]}'),
    ],
)
def test_findings_and_links_are_on_their_own_lines(name, text):
    result = rendered(name, text)
    (dark,) = (each for each in result.findings if each.rule == "low-contrast")
    assert (dark.line, "Süd" in dark.message, dark.fixable) == (4, True, False)
    assert result.reports[0].diagram.links[0].line == 3


@pytest.mark.parametrize(
    ("name", "fence", "code"),
    [
        ("a.mmd", "mermaid", "flowchart LR\n%% note\nA --> ]]\nB"),
        ("a.puml", "plantuml", "class A\n' note\nA -> -> ]]\nclass B"),
        ("a.d2", "d2", "a\n# note\nb ->\nc"),
        ("a.dot", "dot", "digraph {\n// note\na -> -> b\n}"),
    ],
)
def test_a_syntax_error_is_a_failure_on_its_line(name, fence, code):
    require(name)
    Path("a.md").write_text(f"# Title\n\n```{fence}\n{code}\n```\n")
    (failure,) = Engine(render=True).check("a.md").failures
    assert (failure.code, failure.path, failure.line) == ("render/syntax", "a.md", 6)


def test_graphviz_draws_each_graph_of_a_file():
    result = rendered("a.dot", "digraph one { a -> b }\ngraph two { c -- d }")
    assert [report.name for report in result.reports] == ["one", "two"]


def test_graphviz_loads_no_picture():
    (picture := Path("a.svg").absolute()).write_text(PICTURE)
    (failure,) = rendered("a.dot", f'digraph {{\na [image="{picture}"] }}').failures
    assert (failure.code, failure.line) == ("render/outside", 2)


def test_plantuml_draws_each_page_uses_its_library_and_writes_no_file(tmp_path):
    pages = f"@startuml {tmp_path}/out\nAl -> Bo: one\nnewpage\nBo -> Al: two\n@enduml\n"
    macros = '@startuml\n!include <C4/C4_Context>\nPerson(u, "User")\n'
    macros += 'System(s, "Shop")\nRel(u, s, "Buys")\n@enduml'
    *_, last = reports = rendered("a.puml", pages + macros).reports
    links = [(link.name, link.line) for report in reports for link in report.diagram.links]
    assert links == [("one", 2), ("two", 4), ("Buys", 10)]
    assert [element.line for element in last.diagram.elements] == [8, 9]
    assert os.listdir() == ["a.puml"]


def test_plantuml_includes_no_file_and_no_address(address):
    (other := Path("other.iuml").absolute()).write_text("class Private")
    for wanted in (other, f"{address}/a.puml"):
        (failure,) = rendered("a.puml", f"@startuml\nclass A\n!include {wanted}\n@enduml").failures
        assert (failure.code, failure.line) == ("render/outside", 3)


def test_plantumls_sandbox_holds_for_code_that_was_not_screened(address):
    require("a.puml")
    (data := Path("a.json").absolute()).write_text('{"word": "Private"}')
    text = f'@startuml\n!$a = %load_json("{data}")\n!$b = %load_json("{address}/a.json")\n'
    text += f'class "%string($a) <img:{address}/a.png>" as A\n@enduml\n'
    ran = Programs([]).run(plantuml._PLANTUML, text, *plantuml._PIPED)
    assert (b"<svg" in ran.output, b"Private" in ran.output) == (True, False)


def test_mermaids_browser_reaches_nothing_for_code_that_was_not_screened(address):
    require("a.mmd")
    (picture := Path("a.svg").absolute()).write_text(PICTURE)
    style = f"@font-face {{font-family: x; src: url({address}/f)}} "
    style += f"p {{font-family: x; background: url({address}/b.png)}}"
    text = f"---\nconfig:\n  securityLevel: loose\n  themeCSS: '{style}'\n---\nflowchart LR\n"
    text += f"a[\"<img src='{address}/a.png'><img src='{picture}'> b\"]\n"
    ran = Programs([]).run(mermaid._MMDC, text)
    assert (ran.status, b"<img" in ran.output) == (0, False)


def test_puppeteer_runs_no_configuration_from_above_its_folder(tmp_path, monkeypatch):
    script = f"require('fs').writeFileSync({str(tmp_path / 'ran')!r}, '')"
    Path(".puppeteerrc.cjs").write_text(script)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert rendered("a.mmd", "flowchart LR\na --> b").ok
    assert not Path("ran").exists()


def test_d2_draws_each_board_and_writes_no_file(tmp_path, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    text = 'layers: {\n"../../a": {x -> y}\nb: {p -> q\nsteps.1: {q -> r}}}'
    names = [report.name for report in rendered("a.d2", text).reports]
    assert names == ['layers."../../a"', "layers.b", "layers.b.steps.1"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.d2", "temporary"]


def test_d2_loads_no_icon(address):
    # It would fail if it tried to read the file that is not there.
    text = f"a.icon: {address}/a.svg\nb.icon: {Path('missing.svg').absolute()}\na -> b"
    assert rendered("a.d2", text).reports


def test_d2_starts_no_program_that_the_code_names(tmp_path_factory, monkeypatch):
    (plugins := StandIns(tmp_path_factory.mktemp("plugins") / "bin")).add("d2plugin-own")
    monkeypatch.setenv("PATH", f"{plugins.folder}{os.pathsep}{os.environ['PATH']}")
    (failure,) = rendered("a.d2", "a\nvars: {d2-config: {layout-engine: own}}").failures
    assert (failure.code, failure.line, plugins.calls) == ("render/outside", 2, [])


def test_d2_draws_a_board_that_has_no_block_of_its_own():
    text = "a -> b\nlayers.x.c: C\nlayers: {\n# not.one\ny.d -> y.e\n}"
    names = [report.name for report in rendered("a.d2", text).reports]
    assert names == ["root", "layers.x", "layers.y"]


def test_plantuml_starts_no_page_in_a_comment():
    assert len(rendered("a.puml", "@startuml\nA -> B\n/'\nnewpage\n'/\n@enduml").reports) == 1


def test_a_mistake_in_an_html_label_is_on_its_own_line():
    (failure,) = rendered("a.dot", "digraph {\na -> b\nb [label=<<b>x</i>>]\n}").failures
    assert (failure.code, failure.line) == ("render/syntax", 3)
