"""What a release wrote or read opens whole. Each folder here holds the files of one release."""

import json
import shutil
from pathlib import Path

import pytest

from ruleengine import Baseline, Engine
from ruleengine.output.native import as_data

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name, autouse=True)
def _stored(request, command):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("profile", ["measured.toml", "every-option.toml"])
def test_a_profile_opens(command, profile):
    status, _, errors = command("run", "map.drawio", "--profile", profile)
    assert (status, errors) == (1, "")


def test_settings_and_groupings_open(command):
    Path("settings.toml").rename("ruleengine.toml")
    _, out, _ = command("run", "map.drawio", "--groupings", "groups.toml", "--format", "json")
    (report,) = json.loads(out)["reports"]
    assert report["profile"] == "capability-map"
    assert [finding["rule"] for finding in report["waived"]] == ["overlap"]
    assert "uneven-spokes" in report["ran"]


def test_a_baseline_still_holds_its_errors(engine):
    (report,) = Baseline.read("baseline.toml").applied(engine.check("shop.drawio")).reports
    assert report.passed
    waived = {finding.rule for finding, _ in report.waived}
    assert waived >= {"overlap", "label-clipped", "outside-container", "link-through-element"}
    raised = [f.severity for f, _ in report.waived if f.rule == "label-collision"]
    assert raised == ["error"]


def test_a_diagram_keeps_every_value(engine):
    (stored,), (read,) = (
        json.loads(Path("shop.json").read_text())["diagrams"],
        engine.read("shop.json"),
    )
    for kind in ("elements", "links"):
        for was, item in zip(stored[kind], as_data(read)[kind], strict=True):
            assert json.loads(json.dumps({key: item.get(key) for key in was})) == was


def test_what_was_not_drawn_is_still_reported():
    findings = Engine().check("undrawn.json").findings
    subjects = {finding.subjects[0] for finding in findings if finding.severity == "error"}
    assert subjects == {"undeclared", "unplaced", "orphan", "leftover"}


def test_a_report_opens_and_todays_has_all_its_keys(command):
    _, out, errors = command(
        "run", "shop.drawio", "--previous", "shop.report.json", "--format", "json"
    )
    stored, today = json.loads(Path("shop.report.json").read_text()), json.loads(out)
    assert (errors, today["failures"]) == ("", [])
    assert stored.keys() <= today.keys()
    assert stored["reports"][0].keys() <= today["reports"][0].keys()
    assert stored["reports"][0]["findings"][0].keys() <= today["reports"][0]["findings"][0].keys()
