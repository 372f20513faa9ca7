import json
from pathlib import Path

import pytest
from attrs import evolve
from output_samples import crossed, hostile, save, tidy

from ruleengine import Report, Result, Violation
from ruleengine.batch.baseline import Baseline


@pytest.fixture
def check(command):
    def run(*arguments, flag="--baseline", file="old.toml"):
        status, out, _ = command("run", "--format", "json", flag, file, *arguments)
        return status, json.loads(out)

    return run


@pytest.fixture
def record(check):
    return lambda *arguments: check(*arguments, flag="--write-baseline")[0]


def subjects(result, key):
    return [sorted(f["subjects"]) for report in result["reports"] for f in report[key]]


def test_only_new_findings_fail_and_old_ones_stay_visible(check, record):
    save("a.json", crossed())
    assert record() == 0
    save("a.json", crossed(c=(-20, -20, 40, 30)))
    status, result = check()
    assert status == 1
    assert (subjects(result, "findings"), subjects(result, "waived")) == (
        [["a", "c"]],
        [["a", "b"]],
    )
    assert result["reports"][0]["metrics"]["errors"] == {"value": 1, "of": 1}


def test_it_survives_moves_reordering_and_another_working_folder(check, record, monkeypatch):
    save("docs/a.json", crossed({"name": "One"}), evolve(tidy(), name="Two"))
    record()
    moved = crossed({"name": "One"}, x=400)
    save("docs/a.json", evolve(tidy(), name="Two"), evolve(moved, elements=moved.elements[::-1]))
    monkeypatch.chdir("docs")
    status, result = check(file="../old.toml")
    assert (status, result["unneeded"]) == (0, [])


def test_the_same_fault_on_another_page_or_in_another_file_is_new(check, record):
    save("a.json", crossed())
    record()
    save("a.json", crossed(), crossed(), crossed({"name": "Two"}))
    save("b.json", crossed())
    assert len(subjects(check()[1], "findings")) == 3


def found(*ids, severity="error"):
    finding = Violation("r", severity, ids, "odd", "", {}, None, None, grouped=True)
    return Result("default", (Report(path="a", findings=(finding,), ran=("r",)),))


def test_a_grouped_finding_may_shrink_but_not_take_in_a_new_subject():
    baseline = Baseline("old.toml").updated(found("a", "b"))
    shrunk, grown = baseline.applied(found("b")), baseline.applied(found("a", "b", "c"))
    assert (shrunk.ok, [entry.subjects for entry in shrunk.unneeded]) == (True, [("a",)])
    assert (grown.ok, grown.unneeded) == (False, ())
    assert grown.findings[0].message == "odd (not in the baseline: c)"


def test_one_missing_node_does_not_excuse_another(check, record):
    save("a.json", tidy())
    Path("graph.toml").write_text('nodes = ["a", "b", "old"]\nedges = []')
    record("--expect", "graph.toml")
    status, before = check("--expect", "graph.toml")
    assert (status, subjects(before, "waived")) == (0, [[]])
    Path("graph.toml").write_text('nodes = ["a", "b", "new"]\nedges = []')
    assert check("--expect", "graph.toml")[0] == 1


def test_an_accepted_warning_does_not_excuse_an_error():
    assert not Baseline("old.toml").updated(found("a", severity="warning")).applied(found("a")).ok


def test_entries_are_unneeded_once_mended_or_gone_but_not_when_unjudged(check, record, command):
    for name in ("mended", "gone", "unjudged"):
        save(f"{name}.json", crossed())
    record()
    save("mended.json", tidy())
    Path("gone.json").unlink()
    status, result = check("mended.json")
    assert (status, [e["path"] for e in result["unneeded"]]) == (0, ["gone.json", "mended.json"])
    assert "mended.json: unneeded[overlap]" in command("run", "--baseline", "old.toml")[1]
    record("mended.json")
    status, result = check()
    assert (status, result["unneeded"], subjects(result, "waived")) == (0, [], [["a", "b"]])


def test_recording_one_page_keeps_the_entries_of_the_others(check, record):
    save("a.json", crossed({"name": "One"}), crossed({"name": "Two"}))
    record()
    assert (record("--diagram", "One"), check()[0]) == (0, 0)


def test_odd_names_are_recorded_and_found_again(check, record):
    save("a.json", hostile())
    assert (record(), check()[0]) == (0, 0)


def test_a_baseline_does_not_excuse_a_file_that_cannot_be_read(check, record):
    save("a.json", crossed())
    Path("b.drawio").write_text("<mxfile>")
    assert (record(), check()[0]) == (2, 2)


@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize("text", ["strict = true", 'version = 2\ngenerator = "ruleengine"'])
def test_another_file_or_a_later_version_is_refused_and_left_alone(command, flag, text):
    save("a.json", crossed())
    Path("old.toml").write_text(text)
    assert command("run", flag, "old.toml")[:2] == (2, "")
    assert Path("old.toml").read_text() == text


def test_the_report_does_not_overwrite_a_new_baseline(command):
    save("a.json", crossed())
    assert command("run", "--write-baseline", "old", "--output", "old")[0] == 2
    assert Baseline.read("old").entries
