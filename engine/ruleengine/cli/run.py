"""Judge diagrams. Exit 0: passed. 1: an error was found. 2: something could not be judged."""

import sys
from argparse import ArgumentParser, Namespace

from ..output.terminal import wants_colour
from . import common


def configure(parser: ArgumentParser) -> None:
    common.add_judging(parser)
    common.add_format(parser, "text", "json")
    parser.add_argument("--output", metavar="FILE", help="write the report here")


def main(options: Namespace) -> int:
    from .._project import Project
    from ..output import json, text

    project = Project(options.profile, strict=options.strict)
    result = project.check(options.paths, **common.inputs(options))
    if options.format == "text" or options.output:
        common.complain(result.failures)
    if options.format == "text":
        report = text.render(result, not options.output and wants_colour(sys.stdout))
    else:
        report = json.render(result)
    common.emit(report, options.output)
    return result.status
