"""Score a diagram's likeness to references, out of 100. Exit 1: it is under --min-score."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._problems import Refused
from ..._registry import Registry
from ...batch.project import Project, source_at
from ...cli import common
from ...output.terminal import printable
from . import _leave_one_out, _shared

if TYPE_CHECKING:
    from ..likeness.library import Ranked


def configure(parser: ArgumentParser, registry: Registry) -> None:
    add = parser.add_argument
    add("candidate", nargs="?", metavar="CANDIDATE", help="a file, or - for standard input")
    help_text = "files or folders (default: the bundled templates)"
    add("references", nargs="*", metavar="REFERENCE", help=help_text)
    _shared.add_top(parser)
    add("--min-score", type=_shared.points, metavar="S", help="fail if the best is lower")
    add("--score", action="store_true", help="print only the best score")
    common.add_profile(parser)
    common.add_jobs(parser)
    common.add_format(parser, "text", "json")
    _leave_one_out.configure(parser)


def main(options: Namespace, registry: Registry) -> int:
    if options.leave_one_out is not None:
        work, listing = _leave_one_out.main, "trials"
    elif options.candidate is None:
        raise Refused.because("usage/required", "name a candidate, or give --leave-one-out DIR")
    else:
        _leave_one_out.refuse_its_options(options)
        work, listing = _compare, "ranking"
    try:
        return work(options, registry)
    except Refused as refusal:
        return _shared.finish({listing: []} if _is_json(options) else "", False, refusal.problems)


def _is_json(options: Namespace) -> bool:
    return options.format == "json" and not options.score


def _compare(options: Namespace, registry: Registry) -> int:
    from ..likeness.library import Library
    from ..likeness.reports import fingerprint_data, ranked_data

    engine = Project(options.profile, registry=registry).engine(options.candidate)
    library = Library(*options.references, engine=engine, jobs=options.jobs)
    candidate = library.fingerprint(source_at(options.candidate))
    ranking = library.rank(candidate, options.candidate)
    if len(ranking) < len(library.templates):
        print("note: the candidate is no reference unless it is named as one", file=sys.stderr)
    del ranking[options.top :]
    best = ranking[0].likeness.score
    passed = options.min_score is None or best >= options.min_score
    if _is_json(options):
        entries = [
            ranked_data(each) | {"fingerprint": fingerprint_data(each.template.fingerprint)}
            for each in ranking
        ]
        data = {"ranking": entries, "candidate": fingerprint_data(candidate)}
        return _shared.finish(data, passed, library.failures)
    if options.score:
        return _shared.finish(f"{best:.1f}\n", passed, library.failures)
    text = _text(ranking, bundled=not options.references) + _verdict(best, options.min_score)
    return _shared.finish(text, passed, library.failures)


def _text(ranking: Sequence["Ranked"], *, bundled: bool) -> str:
    from ..likeness.score import WEIGHTS

    rows = [
        (f"{got.score:5.1f}", t.name if bundled else t.path, next(iter(got.diffs), ""))
        for t, got in ranking
    ]
    template, best = ranking[0]
    parts = [(f"  {k}", f"{v:4.0%}", f"weight {WEIGHTS[k]:g}") for k, v in best.breakdown.items()]
    diffs = "".join(f"  {printable(diff)}\n" for diff in best.diffs)
    heading = f"\nAgainst {printable(template.name)}:\n"
    return common.table(rows) + heading + common.table(parts) + (diffs and f"Differences:\n{diffs}")


def _verdict(best: float, least: float | None) -> str:
    if least is None:
        return ""
    outcome, relation = ("Passed", "at least") if best >= least else ("Failed", "under")
    return f"\n{outcome}: the best score is {relation} {least:g} ({best:.1f}).\n"
