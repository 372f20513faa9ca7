"""Show what the engine sees: as a description in words, as native JSON, or as a picture."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from . import common, overwriting

if TYPE_CHECKING:
    from .. import Diagram, Engine, Source


def configure(parser: ArgumentParser) -> None:
    common.add_paths(parser)
    common.add_inputs(parser, ("diagram", "groupings", "svg"))
    common.add_format(parser, "text", "json", "svg")
    parser.add_argument("--output", metavar="FILE", help="write it here")


def main(options: Namespace) -> int:
    from .._project import Project

    def seen(engine: "Engine", source: "Source") -> list[tuple[str, int, "Diagram"]]:
        chosen = engine.prepare(engine.read(source), source, **common.inputs(options))
        return [(source.path, index, diagram) for diagram, _, index in chosen]

    project = Project("default")
    found = [entry for file in project.each(project.targets(options.paths), seen) for entry in file]
    failures = project.problems(bool(found))
    read = [path for path, _, _ in found] + [problem.path for problem in failures]
    overwriting.spare_inputs(options, read, project.registry)
    if options.format == "json":
        from ..output import native

        common.emit(native.render(found, failures), options.output)
    elif options.format == "svg" and found:
        from ..output.drawing import sheet

        common.emit(sheet([diagram for _, _, diagram in found]), options.output)
    elif found:
        from ..output.description import describe

        common.emit("\n".join(describe(diagram) for _, _, diagram in found), options.output)
    if options.format != "json" or options.output:
        common.complain(failures)
    return 2 if failures else 0
