"""Show what the engine sees: in words, as native JSON, as a picture, or why."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from .._engine import Engine
from .._model import Diagram
from .._registry import Registry
from ..batch.project import Project
from ..files.source import Source
from ..output.text import unread_lines
from . import common, overwriting


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_paths(parser)
    common.add_inputs(parser, [registry.given[name] for name in registry.refiners])
    common.add_render(parser)
    common.add_jobs(parser)
    common.add_format(parser, "text", "json", "svg", "reasons", "grids")
    parser.add_argument("--output", type=common.named, metavar="FILE", help="write it here")


def main(options: Namespace, registry: Registry) -> int:
    reading = common.for_paths(options, registry)
    project = Project("default", jobs=options.jobs, progress=common.progress, registry=reading)
    targets = project.targets(options.paths)
    seen = partial(_seen, inputs=project.shared(targets, common.inputs(options)))
    found = [entry for file in project.each(targets, seen) for entry in file]
    failures = project.problems(bool(found))
    read = [path for path, _, _ in found] + [problem.path for problem in failures]
    overwriting.spare_inputs(options, read, registry, as_native=options.format == "json")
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


def _seen(engine: Engine, source: Source, inputs: dict[str, Any]) -> list[tuple[str, int, Diagram]]:
    chosen = engine.prepare(engine.read(source), source, **inputs)
    return [(source.path, index, diagram) for diagram, _, index in chosen]
