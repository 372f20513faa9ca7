"""Judge diagrams. Exit 0: passed. 1: an error was found. 2: something could not be judged."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from attrs import evolve

from .._problems import Problem, Refused
from .._registry import OutputContext, Registry
from .._report import Result
from ..output.terminal import wants_colour
from . import common, overwriting

if TYPE_CHECKING:
    from ..batch.previous import Previous


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_judging(parser, registry)
    common.add_render(parser)
    common.add_format(parser, "text", *(name for name in registry.outputs if name != "text"))
    help_text = "write NAME.receipt.json beside each file"
    parser.add_argument("--not-run", action="store_true", help="list the rules that lacked input")
    parser.add_argument("--receipts", action="store_true", help=help_text)
    add = partial(parser.add_argument, type=common.named)
    add("--output", metavar="FILE", help="write the report here")
    add("--previous", metavar="REPORT", help="say where the findings are those of this JSON report")
    add = partial(parser.add_mutually_exclusive_group().add_argument, type=common.named)
    add("--baseline", metavar="FILE", help="fail only on findings that are not in this file")
    add("--write-baseline", metavar="FILE", help="accept today's findings, and record them here")


def main(options: Namespace, registry: Registry) -> int:
    previous = _previous(options)
    project = common.project(options, registry)
    output = registry.outputs[options.format]
    result = project.check(options.paths, output.keep, **common.inputs(options))
    read = [each.path for each in result.reports] + [each.path for each in result.failures]
    overwriting.refuse_unsafe_output(options, read, registry)
    if previous:
        result = previous.applied(result)
    if options.receipts:
        result = evolve(result, failures=(*result.failures, *_write_receipts(result)))
    if options.format != "json" or options.output:
        common.complain(result.failures)
    colour = not options.output and wants_colour(sys.stdout)
    context = OutputContext(project.rules, colour, options.receipts, options.not_run)
    common.emit(output.render(result, context), options.output)
    return result.status


def _previous(options: Namespace) -> "Previous | None":
    if options.previous is None:
        return None
    from ..batch.previous import Previous

    return Previous.read(options.previous)


def _write_receipts(result: Result) -> list[Problem]:
    from ..batch.receipts import receipts

    problems: list[Problem] = []
    for path, text in receipts(result):
        try:
            overwriting.refuse_foreign_file(path)
            common.emit(text, path)
        except Refused as refusal:
            problems += refusal.problems
    return problems
