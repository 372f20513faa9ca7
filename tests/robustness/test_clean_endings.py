"""Odd files and odd surroundings end in a report or a named failure, and open nothing else."""

import json
import os
import subprocess

import pytest

from drawio.drawio_files import edge, model, vertex
from ea.ea_models import placed, repository
from helpers import EXAMPLES, RULEENGINE

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
HUNG = 60  # Seconds. Only a run that would never end comes near it.
SOUND = model(vertex("a", value="Billing"))


def svg(more="", prolog=""):
    cards = (
        f'<rect x="{x}" width="90" height="40" fill="#FFF" stroke="#000"/>'
        f'<text x="{x + 20}" y="25">Billing</text>'
        for x in (0, 200)
    )
    start = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">'
    return f'{prolog}{start}{"".join(cards)}<path d="M90 20H200" stroke="#000"/>{more}</svg>'


def bpmn(x):
    bounds = f'<Bounds x="{x}" y="0" width="90" height="40"/>'
    plane = f'<BPMNPlane><BPMNShape bpmnElement="a">{bounds}</BPMNShape></BPMNPlane>'
    process = '<process id="p"><task id="a"/></process>'
    return (
        f'<definitions xmlns="urn:BPMN">{process}<BPMNDiagram>{plane}</BPMNDiagram></definitions>'
    )


def archi(x):
    names = 'xmlns:archimate="urn:archimate" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    bounds = f'<bounds x="{x}" y="0" width="90" height="40"/>'
    note = f'<child xsi:type="archimate:Note" id="a">{bounds}</child>'
    view = f'<element xsi:type="archimate:ArchimateDiagramModel" id="v">{note}</element>'
    return f"<archimate:model {names}><folder>{view}</folder></archimate:model>"


def as_json(data, x):
    return json.dumps(data).replace('"X"', x)


SIZE = {"y": 0, "width": 90, "height": 40}
RECT = {"left": "X", "top": -10, "right": 90, "bottom": -50}
PLACED_AT = {
    "drawio": lambda x: model(vertex("a", x)),
    "svg": lambda x: svg(f'<rect x="{x}" y="100" width="90" height="40"/>'),
    "bpmn": bpmn,
    "archimate": archi,
    "ea-repository": lambda x: repository(
        placed(1, "Ship", (0, 0, 90, 40)), sql=f"UPDATE t_diagramobjects SET RectLeft = '{x}'"
    ),
    "ea-payload": lambda x: as_json({"objects": [{"element_id": 1, **RECT}]}, x),
    "excalidraw": lambda x: as_json(
        {"type": "excalidraw", "elements": [{"id": "a", "type": "rectangle", "x": "X", **SIZE}]}, x
    ),
    "native": lambda x: as_json(
        {"version": 1, "diagrams": [{"elements": [{"id": "a", "box": ["X", 0, 90, 40]}]}]}, x
    ),
}


def checked(engine, file):
    return engine.check(file.encode() if isinstance(file, str) else file)


@pytest.mark.parametrize("number", ["NaN", "Infinity", "1e10", "-1e999", "9" * 400])
@pytest.mark.parametrize("format", PLACED_AT)
def test_a_coordinate_that_is_no_usable_number_is_refused(format, number, engine):
    assert checked(engine, PLACED_AT[format]("0")).reports
    result = checked(engine, PLACED_AT[format](number))
    assert not result.reports
    assert {problem.code.partition("/")[0] for problem in result.failures} == {"schema"}


def test_a_cycle_of_parents_is_a_finding(engine):
    in_drawio = model(vertex("a", parent="b"), vertex("b", parent="a"), edge("e", "a", "b"))
    elements = [{"id": a, "box": [0, 0, 9, 9], "parent": b} for a, b in ("ab", "ba")]
    for file in in_drawio, {"version": 1, "diagrams": [{"elements": elements}]}:
        result = checked(engine, file)
        assert (result.status, "broken-parent" in {f.rule for f in result.findings}) == (1, True)


@posix
def test_a_folder_with_link_loops_and_a_pipe_is_walked_to_its_end(command, tmp_path):
    (tmp_path / "sound.drawio").write_text(SOUND)
    (tmp_path / "round").symlink_to(tmp_path)
    (tmp_path / "itself.drawio").symlink_to("itself.drawio")
    os.mkfifo(tmp_path / "pipe.drawio")
    status, out, errors = command("run")
    assert (status, "in 1 diagram" in out) == (2, True)
    assert ("itself.drawio" in errors, "pipe.drawio" in errors) == (True, False)


@posix
@pytest.mark.parametrize(
    "name", [".gitignore", "ruleengine.toml", "pyproject.toml", "sound.groupings.toml"]
)
def test_a_pipe_under_the_name_of_a_file_that_is_looked_for_is_not_opened(name, tmp_path):
    (tmp_path / "sound.drawio").write_text(SOUND)
    os.mkfifo(tmp_path / name)
    ended = subprocess.run([RULEENGINE, "run"], cwd=tmp_path, capture_output=True, timeout=HUNG)
    assert ended.returncode == 0


@posix
def test_an_unreadable_file_is_named_and_the_rest_are_judged(command, tmp_path):
    (tmp_path / "sound.drawio").write_text(SOUND)
    (tmp_path / "itself.drawio").symlink_to("itself.drawio")
    status, out, errors = command("run", "itself.drawio", "sound.drawio")
    assert (status, "itself.drawio" in out + errors, "in 1 diagram" in out) == (2, True, True)


@pytest.fixture
def buffered(monkeypatch):
    """The command's streams are buffered, as they are for users."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@posix
@pytest.mark.usefixtures("buffered")
@pytest.mark.parametrize("name", ["run", "inspect"])
def test_a_closed_pipe_ends_quietly(name, tmp_path):
    (path := tmp_path / "sound.drawio").write_text(SOUND)
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([RULEENGINE, name, path], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


@posix
@pytest.mark.usefixtures("buffered")
def test_a_closed_pipe_that_takes_the_errors_too_has_the_same_status(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([RULEENGINE, "run", tmp_path / "none"], stdout=writing, stderr=writing)
    os.close(writing)
    assert ended.returncode == 141


@full
@pytest.mark.usefixtures("buffered")
def test_a_patch_is_not_lost_with_the_report_beside_it():
    line = ["sh", "-c", '"$0" fix --diff "$1" 2>/dev/full', RULEENGINE, EXAMPLES / "shop.drawio"]
    ended = subprocess.run(line, capture_output=True)
    assert (ended.returncode, ended.stdout[:4]) == (2, b"--- ")


@full
@pytest.mark.usefixtures("buffered")
@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [(">&-", 0, ""), ("2>&-", 0, "Passed"), ("- <&-", 2, "empty"), (">/dev/full", 2, "No space")],
)
def test_a_closed_or_full_stream_gives_no_traceback(ending, status, said, tmp_path):
    (path := tmp_path / "sound.drawio").write_text(SOUND)
    line = ["sh", "-c", f'"$0" run "$1" {ending}', RULEENGINE, path]
    ended = subprocess.run(line, capture_output=True, text=True)
    assert (ended.returncode, "Traceback" in ended.stderr) == (status, False)
    assert said in ended.stdout + ended.stderr


NAMING = {
    "entity": svg(more="<text>&e;</text>", prolog='<!DOCTYPE svg [<!ENTITY e SYSTEM "$">]>'),
    "parameter entity": f'<!DOCTYPE m [<!ENTITY % e SYSTEM "$">%e;]>{SOUND}',
    "DTD": f'<!DOCTYPE m SYSTEM "$">{SOUND}',
    "XInclude": svg(more='<include xmlns="http://www.w3.org/2001/XInclude" href="$"/>'),
    "style sheet": svg(prolog='<?xml-stylesheet href="$"?>', more='<style>@import "$";</style>'),
    "font": svg(more="<style>@font-face {font-family: serif; src: url($)}</style>"),
    "use and image": svg(more='<use xlink:href="$#a"/><image href="$" width="9" height="9"/>'),
    "web page": f'<html><link rel="stylesheet" href="$"><img src="$">{svg()}</html>',
    "picture": model(vertex("a", style="html=1;image=$", value="&lt;img src='$'>")),
}


@posix
def test_no_file_that_a_diagram_names_is_opened(tmp_path):
    """Each names a pipe with no writer, and opening that would never return."""
    os.mkfifo(pipe := tmp_path / "pipe")
    for name, text in NAMING.items():
        for form, address in ("path", str(pipe)), ("url", pipe.as_uri()):
            (tmp_path / f"{name} {form}").write_text(text.replace("$", address))
    line = [RULEENGINE, "run", "--format", "json", "--jobs", "1", tmp_path]
    ended = subprocess.run(line, capture_output=True, timeout=HUNG)
    assert len(json.loads(ended.stdout)["reports"]) == 2 * len(NAMING)


VIEW = (
    "DROP TABLE t_xref; CREATE VIEW t_xref (Name, Client, Description) AS "
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i), 1, 1 FROM n"
)
DISGUISE = "PRAGMA writable_schema = ON; UPDATE sqlite_master SET rootpage = 2, type = 'table'"
COMPUTED = (
    "DROP TABLE t_xref; CREATE TABLE t_xref (Client, Name, Description AS (zeroblob(999)));"
    "INSERT INTO t_xref VALUES (1, 'Stereotypes')"
)


@pytest.mark.parametrize(
    "sql",
    [VIEW, f"{VIEW}; {DISGUISE} WHERE name = 't_xref'", COMPUTED],
    ids=["view", "view listed as a table", "computed column"],
)
def test_a_repository_s_own_code_is_not_run(sql, tmp_path):
    (path := tmp_path / "model.qea").write_bytes(repository(placed(1, "A", (0, 0, 9, 9)), sql=sql))
    ended = subprocess.run([RULEENGINE, "run", path], capture_output=True, timeout=HUNG)
    assert (ended.returncode, b"damaged" in ended.stdout + ended.stderr) == (2, True)
