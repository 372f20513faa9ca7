"""A project's settings over time: its baseline, its overrides, and stale waivers."""

import json
from pathlib import Path

import pytest
from output_samples import crossed, save, tidy

from drawio.drawio_files import model, mxfile, vertex
from ruleengine import Engine, Settings
from ruleengine.testing import element, sketch

WAIVER = '[[waivers]]\nrule = "overlap"\nreason = "a stamp"\n'


def settle(text):
    Path("ruleengine.toml").write_text(text)


def run(command, *arguments):
    status, out, _ = command("run", "--format", "json", *arguments)
    return status, json.loads(out)


@pytest.fixture
def adopted(command):
    """A file with an old overlap, which the settings' baseline accepts."""
    cells = vertex("a", 0, 0, value="A"), vertex("b", 60, 20, value="B")
    Path("docs").mkdir()
    Path("docs/old.drawio").write_text(model(*cells))
    settle('baseline = "accepted.toml"')
    assert command("run", "--write-baseline", "accepted.toml")[0] == 0
    return cells


def test_the_settings_baseline_holds_from_any_folder(command, adopted, monkeypatch):
    monkeypatch.chdir("docs")
    assert command("run")[0] == 0
    save("new.json", crossed())
    assert command("run")[0] == 1


def test_a_baseline_that_is_missing_says_how_to_make_it(command):
    save("a.json", tidy())
    settle('baseline = "accepted.toml"')
    status, _, error = command("run")
    assert (status, "--write-baseline accepted.toml" in error) == (2, True)


def test_fix_leaves_a_baselined_file_alone_and_passes_it(command, adopted):
    before = Path("docs/old.drawio").read_bytes()
    assert command("fix", "docs/old.drawio")[0] == 0
    assert Path("docs/old.drawio").read_bytes() == before


def test_fix_mends_only_what_is_new(command, adopted):
    new = vertex("c", 0, 600, value="C"), vertex("d", 60, 620, value="D")
    Path("docs/old.drawio").write_text(model(*adopted, *new))
    assert command("fix")[0] == 0
    status, result = run(command)
    assert (status, [f["subjects"] for f in result["reports"][0]["waived"]]) == (0, [["a", "b"]])


def test_overrides_apply_in_turn_to_their_paths_in_the_command_and_the_library(command):
    for path in ("a.json", "maps/b.json", "maps/c.json"):
        save(path, tidy())
    settle(
        '[[overrides]]\npaths = ["maps/"]\nprofile = "capability-map"\n'
        '[[overrides]]\npaths = ["c.json"]\nrules.missing-legend = { enabled = true }'
    )
    expected = [("default", False), ("capability-map", False), ("capability-map", True)]
    reports = run(command)[1]["reports"]
    assert [(r["profile"], "missing-legend" in r["ran"]) for r in reports] == expected
    engine = Engine(settings=Settings.nearest("."))
    assert [engine.check(r["path"]).profile for r in reports] == [name for name, _ in expected]
    assert {r["profile"] for r in run(command, "--profile", "default")[1]["reports"]} == {"default"}


def test_a_mistake_in_an_override_is_told_before_any_file_matches(command):
    save("a.json", tidy())
    settle('[[overrides]]\npaths = ["later/"]\nrules.overlaps.enabled = true')
    assert 'unknown rule "overlaps"' in command("run")[2]


def test_a_waiver_is_unneeded_only_once_all_of_its_files_are_seen_without_it(command):
    save("a.json", crossed())
    save("b.json", tidy())
    settle(f'{WAIVER}path = "*.json"\n{WAIVER}path = "/b.json"\n{WAIVER}path = "gone/"')

    def unneeded(*arguments):
        return [entry["diagram"] for entry in run(command, *arguments)[1]["unneeded"]]

    assert (unneeded(), unneeded("b.json")) == (["/b.json", "gone/"], ["/b.json"])
    assert "unneeded[overlap] the waiver for /b.json can go" in command("run")[1]


def test_a_waiver_on_an_element_that_matches_nothing_is_reported(command):
    save("a.json", sketch(a=element(0, 0, 90, 40, properties={"waive": "overlap: a stamp"})))
    status, result = run(command)
    assert (status, [(e["by"], e["subjects"]) for e in result["unneeded"]]) == (
        0,
        [("waiver", ["a"])],
    )


def test_a_waiver_on_a_page_s_root_applies_to_that_page_alone(engine):
    page = model(vertex("a", 0, 0, value="A"), vertex("b", 60, 20, value="B"))
    root = '<object id="0" waive="overlap: a collage"><mxCell/></object>'
    pages = (page.replace('<mxCell id="0"/>', root), page)
    file = "".join(f"<diagram>{each}</diagram>" for each in pages)
    reports = engine.check(f"<mxfile>{file}</mxfile>".encode()).reports
    assert [report.passed for report in reports] == [True, False]


def test_the_baselines_findings_do_not_bury_a_new_one(adopted, command):
    assert "waived[overlap]" in command("run")[1]
    save("new.json", crossed())
    for verb in "run", "fix":
        out = command(verb)[1]
        assert "waived[" not in out
        assert "1 finding waived." in out


def test_fix_under_a_baseline_does_not_judge_its_result_by_the_old_render(command, adopted):
    names = {"Fine": 40, "Wide": 99, "Slim": 40}
    picture = "".join(
        f'<rect x="{200 * n}" y="0" width="100" height="40" fill="#FFF" stroke="#000"/>'
        f'<text x="{200 * n + 10}" y="24" font-size="12" textLength="{width}">{name}</text>'
        for n, (name, width) in enumerate(names.items())
    )
    Path("new.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{picture}</svg>')
    save("new.json", sketch(**{name: (200 * n, 0, 100, 40) for n, name in enumerate(names)}))
    status, out, _ = command("fix", "new.json", "--svg", "new.svg")
    assert (status, "render again" in out) == (0, True)


def test_fix_keeps_a_page_s_accepted_finding_when_a_copy_of_the_page_has_it_too(command, adopted):
    file = Path("docs/pages.drawio")
    file.write_text(mxfile(model(*adopted)))
    command("run", "--write-baseline", "accepted")
    file.write_text(mxfile(model(*adopted), model(*adopted)))
    assert command("fix", "--baseline", "accepted", file)[0] == 0
    assert [report.clean for report in Engine().check(file).reports] == [False, True]


def test_fix_under_a_baseline_says_that_it_has_stalled(command, adopted):
    locked = (vertex(id, x, 300, style="locked=1", value=id) for id, x in (("c", 0), ("d", 60)))
    Path("docs/old.drawio").write_text(model(*adopted, *locked))
    assert json.loads(command("fix", "--format", "json")[1])["reports"][0]["stalled"]


def test_a_report_is_not_written_over_the_baseline_of_the_settings(command, adopted):
    command("run", "--write-baseline", "accepted")
    settle('baseline = "accepted"')
    before = Path("accepted").read_bytes()
    assert "would overwrite a baseline" in command("run", "--output", "accepted")[2]
    assert Path("accepted").read_bytes() == before


@pytest.mark.parametrize("format", ["json", "html"])
def test_fix_writes_its_report_over_the_last_one_in_the_checked_folder(command, adopted, format):
    for _ in range(2):
        assert command("fix", "--format", format, "--output", f"report.{format}")[0] == 0
