"""Repair what can be repaired, in place. The exit status is that of `run` on the result."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from attrs import evolve

from .._engine import Engine
from .._registry import Registry
from ..batch.accepting import Baselines
from ..batch.project import STANDARD_INPUT
from ..files.source import Source
from ..output.terminal import wants_colour
from . import common, overwriting

if TYPE_CHECKING:
    from ..output.corrections import FixReport


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_judging(parser, registry)
    common.add_format(parser, "text", "json", "html")
    parser.add_argument("--output", type=common.named, metavar="FILE", help="write the report here")
    help_text = "leave alone the findings that are in this file"
    parser.add_argument("--baseline", type=common.named, metavar="FILE", help=help_text)
    parser.add_argument("--diff", action="store_true", help="show the changes, and make none")


def main(options: Namespace, registry: Registry) -> int:
    from ..output import corrections

    project = common.project(options, registry)
    targets = project.targets(options.paths)
    # A file that was only found in a folder may be the last run's output.
    named = [target.path for target in targets if target.named]
    overwriting.refuse_unsafe_output(options, named, registry)
    shows_diff = options.diff and options.format == "text"
    reader = "terminal" if sys.stdout.isatty() else "pipe"
    diff_for = (reader if shows_diff else options.format) if options.diff else None
    inputs = project.shared(targets, common.inputs(options))
    mend = partial(_mend, project.baselines, inputs, diff_for, options.format == "html")
    # Where standard output carries a patch or the diagram itself, the report goes beside it.
    is_piped = STANDARD_INPUT in options.paths and not options.diff
    stream = sys.stderr if shows_diff or is_piped else sys.stdout
    entries: list[FixReport] = []
    for own, piped in project.each(targets, mend):
        entries += own
        if piped:
            sys.stdout.buffer.write(piped)
    result = project.result(entry.report for entry in entries)
    if options.format != "json" or options.output:
        common.complain(result.failures)
    if options.format == "json":
        report = corrections.as_json(result, entries)
    elif options.format == "html":
        from ..output import html

        report = html.render_fix(result, project.rules, entries, options.diff)
    else:
        colour = not options.output and wants_colour(stream)
        report = corrections.as_text(result, entries, options.diff, colour)
    if options.output:
        common.emit(report, options.output)
    else:
        stream.write(report)
    return result.status


def _mend(
    baselines: Baselines,
    inputs: dict[str, Any],
    diff_for: str | None,
    is_pictured: bool,
    engine: Engine,
    source: Source,
) -> tuple[list["FixReport"], bytes]:
    """Fix one file. The bytes are for standard output: a diff, or the mended standard input."""
    from ..files import saving
    from ..fixing import loop, patches
    from ..output.corrections import FixReport

    fixed = loop.correct(engine, source, baselines.of(engine.settings), **inputs)
    entries = list(map(FixReport, fixed.result.reports, fixed.corrections))
    if is_pictured:
        entries = list(_pictured(entries, engine, source, inputs))
    entries = [each._replace(report=evolve(each.report, diagram=None)) for each in entries]
    if diff_for == "json":
        entries[0] = entries[0]._replace(diff=patches.readable(source, fixed.data))
    elif diff_for == "terminal":
        return entries, patches.for_a_terminal(source, fixed.data)
    elif diff_for == "pipe":
        return entries, patches.exact(source, fixed.data)
    elif not diff_for and source.path == STANDARD_INPUT:
        return entries, fixed.data
    elif not diff_for and fixed.changed:
        saving.replace(source, fixed.data)
    return entries, b""


def _pictured(
    entries: list["FixReport"], engine: Engine, source: Source, inputs: dict[str, Any]
) -> Iterator["FixReport"]:
    """Each entry with a picture of its diagram, and of what that was if it has been changed."""
    from ..output import html

    is_changed = any(entry.correction.passes for entry in entries)
    found = engine.prepare(engine.read(source), source, **inputs) if is_changed else []
    originals = {index: diagram for diagram, _, index in found}
    for entry in entries:
        report, fix = entry.report, entry.correction
        before = html.picture(originals[report.index], fix.mended) if fix.passes else ""
        yield entry._replace(report=html.with_drawing(report), before=before)
