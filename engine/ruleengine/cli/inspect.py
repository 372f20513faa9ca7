"""Show what the engine sees: in words, as native JSON, as a picture, or why."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from .._engine import Engine
from .._model import Diagram
from .._problems import Refused
from .._registry import Registry
from ..batch.project import Project
from ..files.source import Source
from ..output.terminal import printable
from ..output.text import unread_lines
from . import common, overwriting


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_paths(parser)
    common.add_inputs(parser, [registry.given[name] for name in registry.refiners])
    common.add_profile(parser)
    common.add_render(parser)
    common.add_jobs(parser)
    common.add_format(parser, "text", "json", "svg", "png", "reasons", "grids")
    parser.add_argument("--output", type=common.named, metavar="FILE", help="write it here")


def main(options: Namespace, registry: Registry) -> int:
    reading = common.for_paths(options, registry)
    if options.format == "png":
        return _picture(options, reading)
    if options.profile:
        raise Refused.because("usage/profile", "only --format png shows findings", "drop --profile")
    project = Project("default", jobs=options.jobs, progress=common.progress, registry=reading)
    targets = project.targets(options.paths)
    read_diagrams = partial(_read_diagrams, inputs=project.shared(targets, common.inputs(options)))
    found = [entry for file in project.each(targets, read_diagrams) for entry in file]
    failures = project.problems(bool(found))
    read = [path for path, _, _ in found] + [problem.path for problem in failures]
    overwriting.refuse_unsafe_output(options, read, registry, as_native=options.format == "json")
    if options.format == "json":
        from ..output import native

        common.emit(native.render(found, failures), options.output)
    elif options.format == "svg" and found:
        from ..output.drawing import sheet

        common.emit(sheet([diagram for _, _, diagram in found]), options.output)
    elif options.format == "grids":
        from ..output import grids

        common.emit(grids.render(found), options.output)
    elif options.format == "reasons":
        from ..output import reasons

        common.emit(reasons.render(found), options.output)
    elif found:
        from ..output import description

        common.emit(description.render(found), options.output)
    if options.format != "json" or options.output:
        common.complain(failures)
    for line in unread_lines(list(project.unread.values())):
        print(line, file=sys.stderr)
    return 2 if failures else 0


def _picture(options: Namespace, registry: Registry) -> int:
    """One diagram with its findings numbered. What the numbers mean goes to standard error."""
    from ..output import png

    if not options.output and sys.stdout.isatty():
        raise Refused.because("usage/required", "a PNG cannot be printed", "give --output FILE")
    project = Project(options.profile, registry=registry)
    targets = project.targets(options.paths)
    # A file that was only found in a folder may be the last run's output.
    named = [target.path for target in targets if target.named]
    overwriting.refuse_unsafe_output(options, named, registry)
    project.require_one_diagram(targets, options.diagram, "format png")
    judge = partial(Engine.reports, **project.shared(targets, common.inputs(options)))
    result = project.verdict(report for file in project.each(targets, judge) for report in file)
    for report in result.reports:
        if options.output:
            common.save(png.picture(report), options.output)
        else:
            sys.stdout.buffer.write(png.picture(report))
        for number, finding in enumerate(png.pinned(report), 1):
            line = f"{number}: {finding.severity}[{finding.rule}] {finding.message}"
            print(printable(line), file=sys.stderr)
    for line in unread_lines(result.unread):
        print(line, file=sys.stderr)
    return common.status(result.failures)


def _read_diagrams(
    engine: Engine, source: Source, inputs: dict[str, Any]
) -> list[tuple[str, int, Diagram]]:
    chosen = engine.prepare(engine.read(source), source, **inputs)
    return [(source.path, index, diagram) for diagram, _, index in chosen]
