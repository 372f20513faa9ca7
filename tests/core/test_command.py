import io
import json
import subprocess
import sys

import pytest

from helpers import EXAMPLES, native
from ruleengine.testing import element, sketch

TIDY = native(sketch(a=(0, 0, 90, 40)))
CROSSED = native(sketch(a=(0, 0, 90, 40), b=(50, 20, 90, 40)))


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def judged(command, *arguments):
    status, out, _ = command("run", "--format", "json", *arguments)
    result = json.loads(out)
    assert result["ok"] == (status == 0)
    return status, [r["path"] for r in result["reports"]], result["failures"]


def test_the_text_report_gives_the_line_the_rule_the_names_and_what_to_do(command):
    status, out, _ = command("run", EXAMPLES / "capability-map-spoiled.drawio")
    finding, advice = out.splitlines()[:2]
    assert status == 1
    assert all(part in finding for part in ("spoiled.drawio:", "error[overlap]", '"Ledger"'))
    assert advice.startswith("  help: move")
    assert "\x1b" not in out


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_asks_for_none(command, monkeypatch, no_color, coloured):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert ("\x1b[" in command("run", EXAMPLES / "capability-map.drawio")[1]) == coloured


def test_a_label_cannot_drive_the_terminal(command, tmp_path):
    hostile = element(50, 20, 90, 40, name="\x1b[2J\u202e", id="b\nc")
    write(tmp_path, {"a.json": native(sketch(a=(0, 0, 90, 40), b=hostile))})
    assert r'"\x1b[2J\u202e"' in command("run")[1]


def test_a_folder_is_walked_as_git_would_and_other_files_are_passed_over(command, tmp_path):
    files = {
        ".gitignore": b"build/\n*.old.json",
        "build/a.json": CROSSED,
        "a.old.json": CROSSED,
        "docs/.gitignore": b"!b.old.json",
        "docs/b.old.json": TIDY,
        "docs/drafts/c.json": CROSSED,
        "ruleengine.toml": b"exclude = ['drafts/']",
        "package.json": b'{"version": "1.0", "scripts": {"diagrams": "make"}}',
        "notes.md": b"Write <mxfile> first.",
    }
    write(tmp_path, files)
    (tmp_path / "docs/loop").symlink_to(tmp_path)
    assert judged(command) == (0, ["docs/b.old.json"], [])


@pytest.mark.parametrize(
    ("files", "arguments", "code"),
    [
        ({}, [], "input/none"),
        ({}, ["gone.drawio"], "input/read"),
        ({"notes.md": b"hello"}, ["notes.md"], "input/not-a-diagram"),
        ({"empty.DRAWIO": b""}, [], "input/not-a-diagram"),
        ({"cut.json": TIDY[:-9]}, [], "input/json-parse"),
        ({"a.json": TIDY}, ["a.json", "--diagram", "3"], "usage/no-such-diagram"),
        ({"a.json": TIDY}, ["--profile", "defualt"], "unknown/profile"),
        ({"a.json": TIDY, "ruleengine.toml": b"profle = 1"}, [], "schema/additionalProperties"),
    ],
)
def test_what_cannot_be_judged_never_passes(command, tmp_path, files, arguments, code):
    write(tmp_path, files)
    status, paths, failures = judged(command, *arguments)
    assert (status, paths, [failure["code"] for failure in failures]) == (2, [], [code])


def test_all_violations_are_reported_together_and_other_files_still_are(command, tmp_path):
    elements = [{"id": "router", "name": 3, "box": [0, 0, 9, 9]}, {"id": "b", "drawn": "false"}]
    broken = json.dumps({"version": 1, "diagrams": [{"elements": elements}]}).encode()
    write(tmp_path, {"a.json": broken, "b.json": TIDY})
    status, paths, failures = judged(command)
    assert (status, paths) == (2, ["b.json"])
    assert [(f["code"], f["pointer"], f["subject"]) for f in failures] == [
        ("schema/type", "/diagrams/0/elements/0/name", "router"),
        ("schema/type", "/diagrams/0/elements/1/drawn", "b"),
        ("schema/required", "/diagrams/0/elements/1", "b"),
    ]
    assert failures[0]["message"].startswith('/diagrams/0/elements/0 (id: "router")/name')
    assert all(failure["fixes"] for failure in failures)


@pytest.mark.parametrize("number", ["NaN", "Infinity", "1e300", '"5"', "true"])
def test_a_coordinate_must_be_a_sane_number(engine, number):
    assert engine.check(TIDY.replace(b"90", number.encode())).failures


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_json_may_be_saved_in_any_unicode_encoding(engine, encoding):
    assert engine.check(CROSSED.decode().encode(encoding)).status == 1


def test_standard_input_is_read(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CROSSED)))
    assert judged(command, "-") == (1, ["-"], [])


def test_what_inspect_prints_gets_the_same_verdict(command, tmp_path):
    original = EXAMPLES / "capability-map-spoiled.drawio"
    command("inspect", original, "--format", "json", "--output", "seen.json")
    reports = json.loads(command("run", original, "seen.json", "--format", "json")[1])["reports"]
    assert reports[0]["findings"] == reports[1]["findings"] != []


def test_a_diagram_is_picked_by_name_id_or_index(engine):
    pages = native(sketch({"name": "1", "id": "x"}), sketch({"name": "Two"}))
    picks = ["two", "x", "1", 1, "0"]
    assert [engine.check(pages, diagram=d).reports[0].index for d in picks] == [1, 0, 0, 1, 0]


def test_the_catalogue_commands_list_and_explain(command):
    assert "capability-map" in command("profiles")[1]
    assert "`tolerance` (default `8`)" in command("explain", "pitch")[1]
    assert 'nearest valid name is "pitch"' in command("explain", "pich")[2]


def test_a_plain_run_does_without_the_slow_imports():
    code = "from ruleengine.cli import main; main()"
    files = EXAMPLES / "capability-map-spoiled.drawio", EXAMPLES / "shop.drawio"
    line = [sys.executable, "-X", "importtime", "-c", code, "run", "--jobs", "1", *files]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    imported = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert "shapely" in imported
    assert not imported & {"numpy.ma", "multiprocessing", "pathspec", "rtree", "tqdm"}
    assert "ruleengine.batch.baseline" not in imported


def test_a_colour_in_native_json_may_be_any_css_colour(engine):
    (diagram,) = engine.read(TIDY.replace(b'"order"', b'"paint": {"fill": "red"}, "order"'))
    assert diagram.elements[0].paint.fill == "#FF0000"


@pytest.mark.parametrize(
    "ignored",
    ["*\n!*/\n!*.json", "docs/**\n!docs/a.json", "docs/**/", "/*\n!docs/", "docs\n!/docs/"],
)
def test_a_file_that_git_does_not_ignore_is_judged(command, tmp_path, ignored):
    write(tmp_path, {".gitignore": ignored.encode(), "docs/a.json": CROSSED})
    assert judged(command) == (1, ["docs/a.json"], [])


def test_no_command_lists_the_commands(command, capsys):
    with pytest.raises(SystemExit, match="2"):
        command()
    assert "judge diagrams" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--profile", "--baseline", "--output", "--expect"])
def test_an_empty_value_is_no_choice_of_the_default(command, tmp_path, capsys, option):
    write(tmp_path, {"a.json": TIDY})
    with pytest.raises(SystemExit, match="2"):
        command("run", option, "")
    assert f"{option}: it is empty" in capsys.readouterr().err


def test_paths_may_stand_on_both_sides_of_an_option(command, tmp_path):
    write(tmp_path, {"a.json": TIDY, "b.json": TIDY, "-c.json": TIDY})
    assert judged(command, "a.json", "--strict", "b.json")[1] == ["a.json", "b.json"]
    assert judged(command, "a.json", "--strict", "--", "-c.json")[1] == ["a.json", "-c.json"]


def test_the_summary_names_every_profile_that_was_used(command, tmp_path):
    write(tmp_path, {"a.json": TIDY, "b/b.json": TIDY, "b/ruleengine.toml": b"profile = 'rhythm'"})
    assert "(profile default, rhythm)" in command("run")[1]


def test_a_named_folder_is_judged_whole_if_git_ignores_one_above_it(command, tmp_path):
    files = {"build/docs/a.json": TIDY, "build/docs/b.out.json": CROSSED}
    write(tmp_path, {".git/HEAD": b"", ".gitignore": b"build/\n*.out.json", **files})
    assert judged(command, "build/docs") == (1, list(files), [])
