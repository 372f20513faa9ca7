"""What the commands share, and a pack's commands may use too."""

import os
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from .._problems import Problem, Refused
from .._registry import GivenFile, Registry
from ..batch.project import Project
from ..output.terminal import painted, printable, wants_colour

T = TypeVar("T")
_SECONDS_BEFORE_BAR = 0.5
_GROUPINGS = GivenFile("groupings", "roles, rows, columns, stacks and rings, in TOML or JSON")


def add_paths(parser: ArgumentParser) -> None:
    help_text = "files or folders, or - for standard input (default: the current folder)"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=help_text)


def add_inputs(parser: ArgumentParser, given: Iterable[GivenFile]) -> None:
    """The flags whose values `inputs` collects."""
    help_text = "only the diagram with this name, id or index"
    parser.add_argument("--diagram", type=named, metavar="NAME", help=help_text)
    parser.set_defaults(inputs=["diagram"])
    for file in (_GROUPINGS, *given):
        add_given(parser, file)


def add_given(parser: ArgumentParser, file: GivenFile) -> None:
    name, help_text = file.name, file.help.replace("%", "%%")
    parser.add_argument(f"--{name}", dest=name, type=named, metavar="FILE", help=help_text)
    parser.get_default("inputs").append(name)


def add_profile(parser: ArgumentParser) -> None:
    help_text = "see `ruleengine profiles`"
    parser.add_argument("--profile", type=named, metavar="NAME|FILE", help=help_text)


def add_judging(parser: ArgumentParser, registry: Registry) -> None:
    """The arguments that say what to judge, and by what."""
    add_paths(parser)
    add_profile(parser)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    help_text = "for commit hooks: treat named files as if found in a folder, and allow none"
    parser.add_argument("--as-found", action="store_true", help=help_text)
    add_inputs(parser, registry.given.values())
    add_jobs(parser)


def add_render(parser: ArgumentParser) -> None:
    help_text = "draw Mermaid, PlantUML, D2 and Graphviz code with the tools on the PATH"
    parser.add_argument("--render", action="store_true", help=help_text)


def for_paths(options: Namespace, registry: Registry) -> Registry:
    """The registry that reads the files named in these options. It may start programs."""
    if not getattr(options, "render", False):
        return registry
    return registry.rendering(filter(os.path.isdir, options.paths or [os.curdir]))


def add_jobs(parser: ArgumentParser) -> None:
    help_text = "work in N processes (default: as many as the work repays)"
    parser.add_argument("--jobs", "-j", type=count, metavar="N", help=help_text)


def named(text: str) -> str:
    """A script's unset variable must not pass for a choice of the default."""
    if not text:
        raise ArgumentTypeError("it is empty")
    return text


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def add_format(parser: ArgumentParser, *formats: str) -> None:
    parser.add_argument(
        "--format", type=str.lower, choices=formats, default=formats[0], help="default: %(default)s"
    )


def inputs(options: Namespace) -> dict[str, Any]:
    """The keyword arguments for `Engine.check` that were given."""
    return {name: value for name in options.inputs if (value := getattr(options, name)) is not None}


def project(options: Namespace, registry: Registry) -> Project:
    """The project that the arguments of `add_judging` describe."""
    to_write = getattr(options, "write_baseline", None)
    return Project(
        options.profile,
        strict=options.strict,
        as_found=options.as_found,
        baseline=to_write or getattr(options, "baseline", None),
        write_baseline=bool(to_write),
        jobs=options.jobs,
        progress=progress,
        registry=for_paths(options, registry),
    )


def progress(outcomes: Iterable[T], total: int) -> Iterator[T]:
    """Pass the outcomes on. On a terminal, a run that is not over at once shows a bar."""
    rest, start = iter(outcomes), time.monotonic()
    wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    for done, outcome in enumerate(rest, 1):
        yield outcome
        if wanted and done < total and time.monotonic() - start > _SECONDS_BEFORE_BAR:
            from tqdm import tqdm

            # Its watching thread would make it unsafe to fork a worker in place of a dead one.
            tqdm.monitor_interval = 0
            yield from tqdm(rest, total=total, initial=done, unit="file", leave=False, miniters=1)


def emit(text: str, output: str | None = None) -> None:
    if output is None:
        sys.stdout.write(text)
    else:
        save(text.encode(errors="backslashreplace"), output)


def save(data: bytes, output: str) -> None:
    try:
        Path(output).write_bytes(data)
    except OSError as error:
        raise Refused.because("output/write", error.strerror or str(error), path=output) from None


def complain(problems: Iterable[Problem]) -> None:
    tag = painted("error:", "error", wants_colour(sys.stderr))
    for problem in problems:
        print(tag, printable(problem), file=sys.stderr)


def status(problems: Sequence[Problem]) -> int:
    """Report any problems, and give the exit status for them."""
    complain(problems)
    return 2 if problems else 0


def table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)
