"""Learn sizes, gaps, colours, fonts and stroke widths from diagrams, and write them as a profile.

Exit 0: measured. 1: an unknown name, an open model or nothing to measure. 2: bad usage or input.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from ..._problems import Refused
from ..._registry import Registry
from ...cli import common
from ...files.source import Source
from ...output.terminal import printable

_REFUSALS = ("measure/", "input/ea-open")
_REPEATABLE = {
    "--content-type": ("TYPE", "count this kind of note, text or boundary as content"),
    "--exclude-base-type": ("TYPE", "leave out the base notation's diagrams of this type"),
    "--endpoint": ("CONCEPT", "take gaps only between these concepts"),
}


def configure(parser: ArgumentParser, registry: Registry) -> None:
    common.add_paths(parser)
    add = parser.add_argument
    add(
        "--output",
        type=common.named,
        metavar="PROFILE.toml",
        help="write the profile here, and print a summary",
    )
    add("--model", metavar="PATH", help="an Enterprise Architect repository; the same as a PATH")
    add("--list", action="store_true", help="count each technology's diagrams by type, and stop")
    add("--technology", metavar="ID", help="a model's notation (default: its base notation, UML)")
    add("--diagram-type", metavar="TYPE", help="only diagrams of this type")
    add("--rule", choices=("strict", "historical"), default="strict", help="how gaps are taken")
    add("--no-auto-content", action="store_true", help="promote no furniture unasked")
    for flag, (name, help_text) in _REPEATABLE.items():
        add(flag, metavar=name, action="append", default=[], help=f"{help_text}; repeatable")
    common.add_jobs(parser)


def main(options: Namespace, registry: Registry) -> int:
    from ...output import toml
    from ..measuring.draft import census, measure
    from ..measuring.sampling import Sampling

    if options.output:
        _require_free(options.output)
    sampling = Sampling(
        technology=options.technology,
        diagram_type=options.diagram_type,
        rule=options.rule,
        auto_content=not options.no_auto_content,
        content_types=options.content_type,
        excluded_types=options.exclude_base_type,
        endpoints=options.endpoint,
    )
    try:
        if options.list:
            counts = census(*_paths(options), sampling=sampling, jobs=options.jobs)
            _print_toml(toml.dumps(counts))
            return 0
        measurement = measure(*_paths(options), sampling=sampling, jobs=options.jobs)
    except Refused as refusal:
        common.complain(refusal.problems)
        return 1 if refusal.problems[0].code.startswith(_REFUSALS) else 2
    if not measurement.rules:
        print("warning: every figure was withheld, so no style is enforced", file=sys.stderr)
    if options.output is None:
        _print_toml(measurement.toml())
    else:
        common.emit(measurement.toml(), options.output)
        print(printable(measurement.description))
        common.emit(common.table(list(_summary(measurement.rules, measurement.evidence))))
    return 0


def _print_toml(text: str) -> None:
    """TOML is UTF-8, whatever the encoding of standard output."""
    sys.stdout.buffer.write(text.encode())


def _require_free(output: str) -> None:
    """Only an earlier measurement is written over: never settings, or a profile made by hand."""
    if not output.lower().endswith(".toml"):
        message = "a profile's name must end in .toml"
        raise Refused.because("usage/output", message, "choose another --output", path=output)
    there = Source.read(output) if os.path.isfile(output) else None
    if there and there.data.strip() and not there.mentions("[evidence.population"):
        message = "a file that is no measured profile is in the way"
        raise Refused.because("output/overwrite", message, "choose another --output", path=output)


def _paths(options: Namespace) -> list[str]:
    """With no path, a question about technologies goes to the example model, if there is one."""
    given = [*options.paths, *([] if options.model is None else [options.model])]
    if given or not (options.technology or options.list):
        return given or [os.curdir]
    if stated := os.environ.get("EA_EXAMPLE_MODEL"):
        return [stated]
    programs = os.environ.get("PROGRAMFILES")
    installed = programs and os.path.join(programs, "Sparx Systems", "EA", "EAExample.qea")
    return [installed if installed and os.path.isfile(installed) else os.curdir]


def _summary(rules: Mapping[str, Any], evidence: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name in evidence:
        if name in rules:
            key, figures = next(iter(rules[name].items()))
            yield name, f"{key}: {len(figures)}"
        elif name != "population":
            yield name, f"withheld; see [evidence.{name}]"
