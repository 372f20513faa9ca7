"""`compare --leave-one-out`: where a library of templates has holes."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..._problems import Refused, unknown
from ..._registry import Registry
from ...batch.project import Project
from ...cli import common
from ...files.source import Source
from . import _shared

if TYPE_CHECKING:
    from ..likeness.templates import Template

_SETTINGS = ("retry_margin", "against", "hints", "keep_target", "stop_at_failure")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("testing a library").add_argument
    add("--leave-one-out", metavar="DIR", help="try to make each template from the others")
    help_text = "a near miss is this close to --min-score (default: 8, of 90)"
    add("--retry-margin", type=_shared.points, metavar="S", help=help_text)
    add("--against", choices=("target", "corpus", "both"), help="default: target")
    for flag, name, value, help_text in (
        ("--no-hints", "hints", False, "do not narrow the choice to the three nearest templates"),
        ("--keep-target", "keep_target", True, "let a template be chosen for itself"),
        ("--stop-at-failure", "stop_at_failure", True, "run no more trials once one has failed"),
    ):
        add(flag, dest=name, action="store_const", const=value, help=help_text)
    add("--previous", metavar="REPORT", help="repeat the trials of this JSON report that failed")
    add("--only", action="append", metavar="CLASS", help="of those, only the ones of this class")


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def refuse_its_options(options: Namespace) -> None:
    if _given(options, *_SETTINGS, "previous", "only"):
        raise Refused.because("usage/required", "the options of a trial need --leave-one-out DIR")


def main(options: Namespace, registry: Registry) -> int:
    from ..likeness.evaluation import LeaveOneOut
    from ..likeness.library import Library
    from ..likeness.reports import trials_data

    if options.candidate or options.score:
        raise Refused.because("usage/conflict", "--leave-one-out takes no candidate and no --score")
    engine = Project(options.profile, registry=registry).engine(
        os.path.join(options.leave_one_out, "*")
    )
    library = Library(options.leave_one_out, engine=engine, jobs=options.jobs)
    evaluation = LeaveOneOut(library, **_given(options, "min_score", *_SETTINGS))
    trials = list(evaluation.run(_targets(library.templates, options)))
    data, passed = trials_data(trials), all(trial.verdict == "passed" for trial in trials)
    return _shared.finish(
        data if options.format == "json" else _text(data), passed, library.failures
    )


def _targets(templates: list["Template"], options: Namespace) -> list["Template"]:
    from ..likeness.evaluation import VERDICTS
    from ..likeness.reports import verdicts_in

    if options.previous is None:
        if options.only:
            raise Refused.because("usage/required", "--only needs --previous REPORT")
        return templates
    wanted = options.only or [verdict for verdict in VERDICTS if verdict != "passed"]
    if unknown_names := [name for name in wanted if name not in VERDICTS]:
        raise Refused(*(unknown("class", name, VERDICTS) for name in unknown_names))
    earlier = verdicts_in(Source.read(options.previous))
    if not (targets := [each for each in templates if earlier.get(each.path) in wanted]):
        message = f"no template of this folder was {' or '.join(wanted)} in it"
        raise Refused.because("input/none", message, path=options.previous)
    return targets


def _text(data: Mapping[str, Any]) -> str:
    def number(value: float | None) -> str:
        return "-" if value is None else f"{value:.1f}"

    def counts(key: str) -> str:
        return ", ".join(f"{name}: {count}" for name, count in data[key].items() if count) or "none"

    rows = [("class", "score", "baseline", "target", "made from")]
    for t in sorted(data["trials"], key=lambda trial: trial["score"] or 0):
        source = t["template"] or t["note"]
        rows.append((t["verdict"], number(t["score"]), number(t["baseline"]), t["target"], source))
    return (
        f"{common.table(rows)}\nClasses  {counts('verdicts')}\nScores   {counts('bands')}\n"
        f"Means    score {number(data['mean_score'])}, baseline {number(data['mean_baseline'])}\n"
    )
