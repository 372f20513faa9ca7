"""What `compare` and `scaffold` share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ..._problems import Problem
from ...cli import common
from ...output.json import VERSION, dumps, problem_data


def add_top(parser: ArgumentParser) -> None:
    help_text = "show the best N (default: %(default)s)"
    parser.add_argument("--top", type=common.count, default=5, metavar="N", help=help_text)


def points(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= 100:
            return number
    raise ArgumentTypeError(f"{text!r} is not from 0 to 100")


def finish(data: Mapping[str, Any] | str, passed: bool, failures: Iterable[Problem]) -> int:
    """Print text or JSON, and give the exit status."""
    failures = list(failures)
    status = 2 if failures else int(not passed)
    if isinstance(data, str):
        common.emit(data)
        common.complain(failures)
    else:
        problems = [problem_data(problem) for problem in failures]
        common.emit(dumps({"version": VERSION, "ok": not status, **data, "failures": problems}))
    return status
