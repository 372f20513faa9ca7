import json
from pathlib import Path

import pytest

from helpers import native
from ruleengine import LeaveOneOut, Library
from ruleengine.testing import element, sketch


def row(*labels, step=200):
    boxes = {f"e{n}": element(n * step, 0, 120, 60, name=name) for n, name in enumerate(labels)}
    return native(sketch(**boxes))


@pytest.fixture
def library(tmp_path, engine):
    """Two twins that differ only in words, and one unlike either."""
    (tmp_path / "east.json").write_bytes(row("Ledger", "Cache", "Queue"))
    (tmp_path / "north.json").write_bytes(row("Ledger", "Portal", "Mailer"))
    odd = element(3, 3, 55, 500, shape="ellipse", name="Zebra")
    (tmp_path / "odd.json").write_bytes(native(sketch({"background": "#000000"}, a=odd)))
    return Library(tmp_path, engine=engine)


def verdicts(library, **options):
    return [trial.verdict for trial in LeaveOneOut(library, **options).run()]


def test_classes_follow_the_minimum_the_margin_and_the_hint(library):
    assert verdicts(library) == ["passed", "passed", "ceiling-limited"]
    assert verdicts(library, min_score=97) == ["near-miss", "near-miss", "ceiling-limited"]
    assert verdicts(library, min_score=97, retry_margin=1) == ["ceiling-limited"] * 3
    assert verdicts(library, hints=False) == ["passed", "passed", "not-run"]
    assert verdicts(library, min_score=97, stop_at_failure=True)[1:] == ["not-run"] * 2
    assert (
        verdicts(library, keep_target=True) == verdicts(library, against="corpus") == ["passed"] * 3
    )
    assert verdicts(library, against="both") == verdicts(library)


def test_only_near_misses_are_retried(library):
    def propose(brief):
        return {"Portal": "Cache", "Mailer": "Queue"} if brief.attempt == 2 else {}

    trials = list(LeaveOneOut(library, min_score=97, relabeller=propose, max_attempts=3).run())
    outcomes = [(trial.verdict, trial.attempts) for trial in trials]
    assert outcomes == [("passed", 2), ("near-miss", 3), ("ceiling-limited", 1)]
    assert trials[0].baseline < trials[0].score == 100
    assert {trial.attempts for trial in LeaveOneOut(library, 97, max_attempts=3).run()} == {1}


@pytest.mark.parametrize(
    ("proposed", "kept"),
    [
        ({"Ledger": "Worse", "Nowhere": "Cache", "Portal": "Cache"}, {"Portal": "Cache"}),
        ({"Portal": "Cache " * 21, "Mailer": "Queue"}, {}),
    ],
)
def test_harmful_unmatched_long_and_protected_replacements_are_dropped(library, proposed, kept):
    evaluation = LeaveOneOut(library, relabeller=lambda _: proposed, protected=["mailer"])
    assert next(evaluation.run()).replaced == kept


def test_a_relabeller_that_raises_gives_no_score(library):
    trial = next(LeaveOneOut(library, relabeller=lambda _: 1 / 0).run())
    assert (trial.verdict, trial.score) == ("model-failure", None)
    assert "ZeroDivisionError" in trial.note


def test_an_error_that_fix_cannot_mend_fails_the_trial(tmp_path, engine):
    for name in ("east", "north"):
        (tmp_path / f"{name}.json").write_bytes(row("Ledger", "Cache").replace(b'"e1"', b'"e0"'))
    assert verdicts(Library(tmp_path, engine=engine)) == ["validator-failure"] * 2


def test_the_command_passes_only_if_all_do_and_repeats_failures(library, command):
    assert command("compare", "--leave-one-out", ".", "--keep-target")[0] == 0
    status, out, _ = command("compare", "--leave-one-out", ".", "--format", "json")
    assert (status, json.loads(out)["bands"]["90 and over"]) == (1, 2)
    Path("report.txt").write_text(out)
    status, out, _ = command("compare", "--leave-one-out", ".", "--previous", "report.txt")
    assert (status, "Classes  ceiling-limited: 1\n" in out) == (1, True)
