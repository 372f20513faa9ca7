"""Telling diagrams from the other files in a repository."""

import pytest

from helpers import EXAMPLES, native
from ruleengine.testing import element, sketch

TIDY = native(sketch(a=(0, 0, 90, 40)))
SPOILED = (EXAMPLES / "capability-map-spoiled.drawio").read_text()
SPOILED = SPOILED[SPOILED.index("<mxfile") :]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("graph.py", "nodes = []\nedges = []\nunresolved = []"),
        ("counts.toml", "nodes = 3\nedges = 4\nunresolved = 0"),
        ("tsconfig.json", '{ // a comment\n "version": "1", "diagrams": "x"}'),
        ("package.json", '{"version": "1.0.0", "diagrams": [{"title": "x"}]}'),
        ("tool.json", '{"version": 1, "diagrams": ["a.puml"]}'),
        ("survey.json", '{"diagrams": [{"elements": [{"id": "a", "box": [0, 0, 9, 9]}]}]}'),
        ("flow.json", '{"nodes": [{"id": 1}], "edges": []}'),
        ("flows.jsonl", '{"nodes": []}\n{"nodes": []}'),
        ("log.jsonl", '{"objects": 1}\n{"objects": 2}'),
        ("page.j2", '{% if "objects" in "diagrams" and "version" %}'),
        ("Icon.svelte", "<svg {...props}></svg>"),
        (".gitignore", "\\\n!\n[z-a]"),
    ],
)
def test_other_peoples_files_do_not_fail_a_run(command, tmp_path, name, text):
    (tmp_path / "a.json").write_bytes(TIDY)
    (tmp_path / name).write_text(text)
    status, _, errors = command("run")
    assert (status, errors) == (0, "")


def test_a_gitignore_need_not_be_utf_8(command, tmp_path):
    (tmp_path / "a.json").write_bytes(TIDY)
    (tmp_path / "old.drawio").write_text(SPOILED)
    (tmp_path / ".gitignore").write_bytes(b"# caf\xe9\nold.*")
    assert command("run")[0] == 0


@pytest.mark.parametrize("length", [10, 16_370, 50_000])
def test_a_diagram_is_found_after_a_comment_of_any_length(command, tmp_path, length):
    (tmp_path / "a.xml").write_text(f"<!-- a > <b> {'x' * length} -->{SPOILED}")
    assert command("run")[0] == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TIDY.replace(b'"links"', b'"elements"'), '"elements" occurs twice'),
        (TIDY.replace(b'"order"', b'"paint": {"fill": "blurple"}, "order"'), "is not a colour"),
        (f'<?xml version="1.0" encoding="UTF-16"?>{SPOILED}'.encode(), "declares UTF-16"),
        (b"<svg><g></svg>", "not well-formed"),
    ],
)
def test_a_damaged_diagram_in_a_folder_is_not_passed_over(command, tmp_path, data, cause):
    (tmp_path / "a.json").write_bytes(TIDY)
    (tmp_path / "damaged").write_bytes(data)
    status, _, errors = command("run")
    assert (status, cause in errors) == (2, True)


@pytest.mark.parametrize("opening", [b"// a comment\n", b"```json\n", b"<<<<<<< HEAD\n"])
def test_native_json_with_a_stray_first_line_is_not_passed_over(command, tmp_path, opening):
    (tmp_path / "a.json").write_bytes(TIDY)
    (tmp_path / "b.json").write_bytes(opening + TIDY)
    assert "b.json:1: not valid JSON" in command("run")[2]


def test_native_json_without_a_version_is_told_what_it_lacks(engine):
    (problem,) = engine.check(TIDY.replace(b'"version": 1,', b"")).failures
    assert 'needs "version": 1' in problem.message


def test_a_whole_number_may_be_written_with_a_point(engine):
    assert engine.check(TIDY.replace(b'"order": 0', b'"order": 0.0')).ok
    assert not engine.check(TIDY.replace(b'"order": 0', b'"order": 0.5')).ok


def test_the_page_and_the_text_take_css_colours_too(engine):
    run = {"box": [0, 0, 9, 9], "size": 9, "color": "white"}
    shape = element(0, 0, 90, 40, id="a", lettering={"runs": [run]})
    data = {"version": 1, "diagrams": [{"background": "black", "elements": [shape]}]}
    (diagram,) = engine.read(data)
    assert diagram.background == "#000000"
    assert diagram.elements[0].lettering.runs[0].color == "#FFFFFF"
