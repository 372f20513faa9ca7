"""Repair what can be repaired, in place. The exit status is that of `run` on the result."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING, Any

from attrs import evolve

from .._engine import Engine
from .._registry import Registry
from ..batch.accepting import Baselines
from ..batch.project import STANDARD_INPUT
from ..files.source import Source
from ..output.terminal import wants_colour
from . import common

if TYPE_CHECKING:
    from ..output.corrections import Entry


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_judging(parser, registry)
    common.add_format(parser, "text", "json")
    explained = "leave alone the findings that are in this file"
    parser.add_argument("--baseline", type=common.named, metavar="FILE", help=explained)
    parser.add_argument("--diff", action="store_true", help="show the changes, and write nothing")


def main(options: Namespace, registry: Registry) -> int:
    from ..output import corrections

    project = common.project(options, registry)
    targets = project.targets(options.paths)
    shows_diff = options.diff and options.format == "text"
    reader = "terminal" if sys.stdout.isatty() else "pipe"
    diff_for = reader if shows_diff else "report" if options.diff else None
    mend = partial(
        _mend, project.baselines, project.shared(targets, common.inputs(options)), diff_for
    )
    # Where standard output carries a patch or the diagram itself, the report goes beside it.
    is_piped = STANDARD_INPUT in options.paths and not options.diff
    stream = sys.stderr if shows_diff or is_piped else sys.stdout
    entries: list[Entry] = []
    for own, piped in project.each(targets, mend):
        entries += own
        if piped:
            sys.stdout.buffer.write(piped)
    result = project.result(entry.report for entry in entries)
    if options.format == "json":
        stream.write(corrections.as_json(result, entries))
    else:
        common.complain(result.failures)
        stream.write(corrections.as_text(result, entries, options.diff, wants_colour(stream)))
    return result.status


def _mend(
    baselines: Baselines,
    inputs: dict[str, Any],
    diff_for: str | None,
    engine: Engine,
    source: Source,
) -> tuple[list["Entry"], bytes]:
    """Fix one file. The bytes are for standard output: a diff, or the mended standard input."""
    from ..files import saving
    from ..fixing import loop, patches
    from ..output.corrections import Entry

    fixed = baselines.beyond(loop.correct, engine, source, **inputs)
    reports = (evolve(report, diagram=None) for report in fixed.result.reports)
    entries = list(map(Entry, reports, fixed.corrections))
    if diff_for == "report":
        entries[0] = entries[0]._replace(diff=patches.readable(source, fixed.data))
    elif diff_for == "terminal":
        return entries, patches.for_a_terminal(source, fixed.data)
    elif diff_for == "pipe":
        return entries, patches.exact(source, fixed.data)
    elif source.path == STANDARD_INPUT:
        return entries, fixed.data
    elif fixed.changed:
        saving.replace(source, fixed.data)
    return entries, b""
