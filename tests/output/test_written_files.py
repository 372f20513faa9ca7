"""Receipts, the stall test, and what the files that we write may not do."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from output_samples import crossed, save, tidy

from helpers import EXAMPLES
from ruleengine import __version__


def receipt(name):
    return json.loads(Path(f"{name}.receipt.json").read_bytes())


def reports(command, *arguments):
    return json.loads(command("run", "--format", "json", *arguments)[1])["reports"]


def test_a_receipt_says_what_was_judged_and_how_it_went(command):
    save("a.json", crossed(), tidy())
    save("t.json", tidy())
    out = command("run", "--receipts", "--profile", "showcase")[1]
    assert (receipt("a.json")["ok"], receipt("t.json")["ok"]) == (False, True)
    failed, passed = receipt("a.json")["reports"]
    digest, run = sha256(Path("a.json").read_bytes()).hexdigest(), len(failed["ran"])
    assert (failed["sha256"], failed["versions"]["ruleengine"]) == (digest, __version__)
    assert (failed["checks"], passed["checks"]["passed"]) == ({"passed": run - 1, "run": run}, run)
    summary = f"{run - 1}/{run} checks passed, profile showcase, fail, sha256 {digest[:12]}"
    assert failed["summary"] == summary
    assert summary in out


def test_a_file_that_breaks_loses_its_passing_receipt(command):
    shutil.copy(EXAMPLES / "capability-map.drawio", "a.drawio")
    command("run", "--receipts")
    Path("a.drawio").write_text("<mxfile>")
    command("run", "--receipts")
    assert (receipt("a.drawio")["ok"], receipt("a.drawio")["reports"]) == (False, [])


def test_a_receipt_overwrites_nothing_else(command):
    for name in "abc":
        save(f"{name}.json", tidy())
    Path("a.json.receipt.json").write_text("my own")
    Path("b.json.receipt.json").symlink_to("elsewhere")
    status, _, errors = command("run", "--receipts")
    assert (status, errors.count("in the way")) == (2, 2)
    assert Path("a.json.receipt.json").read_text() == "my own"
    assert not Path("elsewhere").exists()
    assert receipt("c.json")["ok"]


def test_nothing_that_we_write_is_taken_for_a_diagram(command):
    shutil.copy(EXAMPLES / "capability-map-spoiled.drawio", "a.drawio")
    save("b.json", crossed({"name": 'unresolved nodes edges "diagrams" "objects" <svg'}))
    before = command("run")
    for _ in range(2):
        for name in ("text", "json", "sarif", "github", "junit", "html"):
            assert command("run", "--format", name, "--output", f"out.{name}", "--receipts")[0] == 1
        assert command("run", "--write-baseline", "old.toml")[0] == 0
        assert command("inspect", "--format", "svg", "--output", "seen.svg")[0] == 0
    assert command("run") == before


@pytest.mark.parametrize(
    "arguments",
    [
        "run --output a.json",
        "run a.json --output ./alias",
        "run a.json --output other.drawio",
        "run a.json --groupings groups.json --output groups.json",
        "run a.json --output ruleengine.toml",
        "inspect --format json --output a.json",
    ],
)
def test_the_output_never_overwrites_an_input(command, arguments):
    save("a.json", tidy())
    Path("alias").symlink_to("a.json")
    Path("groups.json").write_text("{}")
    Path("ruleengine.toml").write_text("strict = true")
    shutil.copy(EXAMPLES / "capability-map.drawio", "other.drawio")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    status, _, errors = command(*arguments.split())
    assert (status, "would overwrite" in errors) == (2, True)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_diagram_has_stalled_when_its_findings_are_those_of_last_time(command):
    save("a.json", crossed(), crossed(), tidy())
    command("run", "--format", "json", "--output", "last.json")
    save("a.json", crossed(x=5), crossed(c=(-20, -20, 40, 30)), tidy())
    save("new.json", crossed())
    stalled = [report["stalled"] for report in reports(command, "--previous", "last.json")]
    assert stalled == [True, False, False, False]


def test_a_lone_diagram_may_be_saved_under_a_new_name_for_each_try(command):
    save("1.json", crossed())
    save("2.json", crossed(x=5))
    command("run", "1.json", "--receipts")
    assert reports(command, "2.json", "--previous", "1.json.receipt.json")[0]["stalled"]


@pytest.mark.parametrize("text", ["[]", "{}", '{"reports": [{"path": 1}]}', "no"])
def test_a_previous_report_that_is_none_is_refused(command, text):
    save("a.json", tidy())
    Path("last").write_text(text)
    status, out, errors = command("run", "a.json", "--previous", "last")
    assert (status, out, "last" in errors) == (2, "", True)
