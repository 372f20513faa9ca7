import json
import os
import re
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

import jsonschema
import pytest
from attrs import evolve
from lxml import etree
from output_samples import HOSTILE, crossed, hostile, save, tidy

from ruleengine import Report, Result, Violation
from ruleengine.output.json import render

FORMATS = ["text", "json", "sarif", "github", "junit", "html"]
ODD_PATH = "::error::<a>,%0A\n\x1b]]>\udcff.json"
WAIVER = '[[waivers]]\nrule = "overlap"\npath = "w.json"\nreason = "a stamp"'
odd_paths = pytest.mark.skipif(sys.platform != "linux", reason="such a name needs Linux")


@pytest.fixture
def mixed(command):
    """A folder with a finding, a pass, a waived finding and a broken file."""
    save("docs/a b.json", crossed())
    save("t.json", tidy())
    save("w.json", crossed())
    Path("broken.drawio").write_text("<mxfile>")
    Path("ruleengine.toml").write_text(WAIVER)
    return lambda name: command("run", "--format", name)[1]


def sarif_results(command):
    return json.loads(command("run", "--format", "sarif")[1])["runs"][0]["results"]


def test_sarif_gives_places_help_waivers_and_failures(mixed):
    (run,) = json.loads(mixed("sarif"))["runs"]
    waived, found = run["results"]
    place = found["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": "docs/a%20b.json"}, "region": {"startLine": 7}}
    assert (found["ruleId"], found["level"], found["suppressions"]) == ("overlap", "error", [])
    assert (waived["level"], waived["suppressions"][0]["justification"]) == ("note", "a stamp")
    helps = {rule["id"]: rule["help"]["text"] for rule in run["tool"]["driver"]["rules"]}
    assert "Cannot see" in helps["overlap"]
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert "broken.drawio" in invocation["toolExecutionNotifications"][0]["message"]["text"]


SARIF_SCHEMA = Path(__file__).parents[3] / "shared/corpus/sarif/sarif-schema-2.1.0.json"


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="the OASIS schema is not ours to include")
def test_sarif_fits_the_official_schema(mixed):
    save("h.json", hostile())
    schema = json.loads(SARIF_SCHEMA.read_bytes())
    jsonschema.validate(json.loads(mixed("sarif")), schema)


def test_sarif_lists_the_same_rules_whatever_is_found(command):
    tools = []
    for diagram in (tidy(), crossed()):
        save("a.json", diagram)
        tools.append(json.loads(command("run", "--format", "sarif")[1])["runs"][0]["tool"])
    assert tools[0] == tools[1]


def test_sarif_tells_of_a_linked_file_once_and_by_its_own_path(command):
    save("docs/a.json", crossed())
    Path("link.json").symlink_to("docs/a.json")
    (result,) = sarif_results(command)
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "docs/a.json"


def test_fingerprints_outlive_moves_and_tell_findings_apart(command):
    save("a.json", crossed(), crossed())
    before = [result["partialFingerprints"] for result in sarif_results(command)]
    save("a.json", crossed(x=300), crossed(x=9))
    assert [result["partialFingerprints"] for result in sarif_results(command)] == before
    assert before[0]["primaryLocationLineHash"] != before[1]["primaryLocationLineHash"]


def test_github_annotates_findings_and_failures_but_not_what_is_waived(mixed, monkeypatch):
    out = mixed("github")
    failure, finding = re.findall("^::(.*?)::", out, re.MULTILINE)
    assert failure.startswith("error file=broken.drawio,")
    assert finding == "error file=docs/a b.json,line=7,title=overlap"
    assert "waived[overlap]" in out


def test_github_paths_count_from_the_checkout(mixed, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("docs")
    assert "file=docs/a b.json," in mixed("github")


def test_junit_has_a_case_for_each_rule_and_totals_that_agree(mixed):
    root = etree.fromstring(mixed("junit").encode())
    assert root.xpath("//testcase[failure]/@classname") == [os.path.join("docs", "a b.json")]
    assert root.xpath("//testcase[failure]/@name") == ["overlap"]
    assert root.xpath("//testcase[error]/@classname") == ["broken.drawio"]
    assert "a stamp" in root.xpath("string(//*[@classname='w.json'][@name='overlap'])")
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    assert root.keys() == ["name", "tests", "failures", "errors"]
    for suite in (root, *root):
        totals = {key: int(suite.get(key)) for key in suite.keys()[1:]}
        assert totals == {key: len(suite.findall(f".//{tags[key]}")) for key in totals}


def test_no_two_junit_cases_share_a_class_and_a_name(command):
    save("a.json", evolve(tidy(), name="Copy"), crossed({"name": "Copy"}))
    Path("b.json").write_text('{"version": 1, "diagrams": [{"one": 1}, {"two": 2}]}')
    root = etree.fromstring(command("run", "--format", "junit")[1].encode())
    cases = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(set(cases)) == len(cases)
    assert root.xpath("//testcase[failure]/@classname") == ["a.json (Copy) #2"]
    assert all(f'"{key}"' in "".join(root.xpath("//error/text()")) for key in ("one", "two"))


@pytest.mark.parametrize("name", FORMATS)
def test_the_status_is_the_same_in_every_format(command, name):
    statuses = [command("run", "--format", name)[0]]
    for diagram in (tidy(), crossed()):
        save("a.json", diagram)
        statuses.append(command("run", "--format", name)[0])
    assert statuses == [2, 0, 1]


@odd_paths
@pytest.mark.parametrize("name", FORMATS)
def test_no_control_character_gets_into_any_format(command, name):
    save(ODD_PATH, hostile())
    status, out, _ = command("run", "--format", name)
    assert status == 1
    assert out.replace("\n", "").isprintable()


@odd_paths
@pytest.mark.parametrize(("name", "commands"), [("text", 0), ("github", 1)])
def test_a_label_or_a_path_cannot_command_a_ci_server(command, name, commands):
    save(ODD_PATH, hostile())
    out = command("run", "--format", name)[1]
    obeyed = re.findall(r"^\s*::(.*?)::", out, re.MULTILINE)
    keys = [[part.partition("=")[0] for part in each.split(",")] for each in obeyed]
    assert keys == [["error file", "title"]] * commands
    assert "##[" not in out
    assert all("%0A" not in line for line in out.splitlines()[:commands])


@odd_paths
def test_a_label_or_a_path_stays_text_in_junit_sarif_and_json(command):
    save(ODD_PATH, hostile())
    junit = etree.fromstring(command("run", "--format", "junit")[1].encode())
    assert '</script><img src="x.png">&amp; ]]> <!--' in junit.findtext(".//failure")
    assert "[[ATTACHMENT" not in junit.findtext(".//failure")
    (result,) = sarif_results(command)
    assert "{{0}} [a] (b)" in result["message"]["text"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote_to_bytes(uri) == os.fsencode(ODD_PATH)
    (report,) = json.loads(command("run", "--format", "json")[1])["reports"]
    assert (report["path"], report["name"]) == (ODD_PATH, HOSTILE)


def test_json_stays_valid_when_a_pack_measures_no_number():
    finding = Violation("r", "info", (), "NaN", "", {"ratio": float("nan")}, None, None)
    data = json.loads(render(Result("default", (Report(findings=(finding,)),))))
    written = data["reports"][0]["findings"][0]
    assert (written["message"], written["evidence"]) == ("NaN", {"ratio": None})
