import json
from pathlib import Path

import pytest
from attrs import evolve
from output_samples import crossed, hostile, save, tidy

from ruleengine import NotRun, Report, Result, Violation
from ruleengine.batch.baseline import Baseline
from ruleengine.testing import link, sketch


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
    assert Baseline.read("old").pages


def overlapping_by(depth):
    return sketch(a=(0, 0, 200, 200), b=(200 - depth, 10, 200, 200))


@pytest.mark.parametrize(("depth", "status"), [(10, 0), (35, 0), (36, 1), (109, 1)])
def test_a_defect_that_has_grown_much_worse_fails_again(check, record, depth, status):
    save("a.json", overlapping_by(20))
    record()
    save("a.json", overlapping_by(depth))
    got, result = check()
    assert (got, result["unneeded"]) == (status, [])


@pytest.mark.parametrize("ids", [("", ""), ("one", "two"), ("same", "same")])
def test_pages_of_one_name_do_not_share_their_entries(check, record, ids):
    first, second = ({"name": "Page", "id": each} for each in ids)
    save("a.json", crossed(first), evolve(tidy(), **second))
    assert (record(), check()[0]) == (0, 0)
    save("a.json", evolve(tidy(), **first), crossed(second))
    assert (check()[0], check("--diagram", "1")[0]) == (1, 1)


def test_pages_of_one_name_are_followed_by_their_ids(check, record):
    first, second = ({"name": "Page", "id": each} for each in ("one", "two"))
    save("a.json", crossed(first), evolve(tidy(), **second))
    record()
    save("a.json", evolve(tidy(), **second), crossed(first))
    assert check()[0] == 0
    save("a.json", crossed(second))
    assert check()[0] == 1


def test_a_box_may_leave_an_accepted_pile_but_none_may_join_it(check, record):
    def pile(names):
        save("a.json", sketch(**dict.fromkeys(names, (0, 0, 90, 40))))

    pile("abcd")
    record()
    for names, status in (("abc", 0), ("bcd", 0), ("abce", 1)):
        pile(names)
        assert check()[0] == status


def test_the_folder_may_be_reached_through_a_link(check, record):
    save("real/a.json", crossed())
    Path("link").symlink_to("real")
    check("real", flag="--write-baseline", file="real/old.toml")
    for folder, file in (("link", "real/old.toml"), ("real", "link/old.toml")):
        status, result = check(folder, file=file)
        assert (status, result["unneeded"]) == (0, [])


def test_an_unrelated_box_may_repeat_a_label_in_an_svg(check, record):
    def draw(*more):
        boxes = (*more, (20, 20, "Orders"), (110, 40, "Cache"), (400, 20, "Billing"))
        marks = "".join(
            f'<rect x="{x}" y="{y}" width="120" height="60" fill="#eee" stroke="#000"/>'
            f'<text x="{x + 60}" y="{y + 35}" text-anchor="middle">{name}</text>'
            for x, y, name in boxes
        )
        arrow = '<path d="M230 70H400" stroke="#000" marker-end="url(#head)"/>'
        head = '<marker id="head" orient="auto"><path d="M0 0L3 1.5L0 3z"/></marker>'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg">{head}{marks}{arrow}</svg>'
        Path("a.svg").write_text(svg)

    draw()
    record()
    draw((20, 300, "Cache"))
    status, result = check()
    assert (status, result["unneeded"]) == (0, [])
    assert ["Cache-2", "Orders"] in subjects(result, "waived")


def test_a_baseline_from_0_2_0_still_holds(check):
    save("a.json", crossed({"name": "Page"}), crossed({"name": "Page"}))
    entry = '{ rule = "overlap", severity = "error", subjects = ["a", "b"] }'
    page = f'[[diagrams]]\npath = "a.json"\nname = "Page"\nfindings = [{entry}, {entry}]'
    Path("old.toml").write_text(f'version = 1\ngenerator = "ruleengine"\n{page}')
    status, result = check()
    assert (status, result["unneeded"]) == (0, [])


def tangle(*more, **boxes):
    """Forty links that each run through forty boxes: more findings than a rule lists."""
    boxes |= {f"wall{n}": (200 + 100 * n, 0, 80, 4000) for n in range(40)}
    boxes |= {f"from{n}": (0, 100 * n, 90, 60) for n in range(40)}
    boxes |= {f"to{n}": (4300, 100 * n, 90, 60) for n in range(40)}
    rows = [(n, 100 * n + 30) for n in range(40)]
    links = [link(f"from{n}", f"to{n}", points=((90, y), (4300, y))) for n, y in rows]
    return sketch(*links, *more, **boxes)


def test_a_new_error_cannot_hide_past_the_last_finding_that_a_rule_lists(check, record):
    save("a.json", tangle())
    assert (record(), check()[0]) == (0, 0)
    row = {name: (300 * n, 9000, 90, 60) for n, name in enumerate("xyz")}
    save("a.json", tangle(link("x", "z", points=((90, 9030), (600, 9030))), **row))
    status, result = check()
    assert status == 1
    assert any("y" in each for each in subjects(result, "findings"))


def test_a_pass_is_refused_where_a_rule_was_cut_short_all_the_same():
    (report,) = found("a").reports
    stopped = NotRun("r", "partial", "stopped after 1 finding")
    result = Result("default", (evolve(report, cut_short=(stopped,)),))
    applied = Baseline("old.toml").updated(result).applied(result)
    assert (applied.status, applied.reports) == (2, ())
    assert "cut short" in applied.failures[0].message


def test_waivers_cannot_hide_a_finding_past_the_last_either(command):
    save("a.json", tangle())
    waiver = '[[waivers]]\nrule = "link-through-element"\npath = "*"\nreason = "old"\n'
    walls = "".join(f'{waiver}subjects = ["wall{n}"]\n' for n in range(40))
    Path("ruleengine.toml").write_text(walls)
    assert command("run")[0] == 2
    Path("ruleengine.toml").write_text(waiver)
    assert command("run")[0] == 0
