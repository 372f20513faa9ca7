"""Workflow commands, which GitHub Actions shows as annotations, and then the text report."""

from collections.abc import Iterator

from .._report import Result
from . import text
from .places import checkout, relative, with_correction
from .terminal import counted, printable, some

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def render(result: Result) -> str:
    return "".join(_annotations(result)) + text.render(result)


def _annotations(result: Result) -> Iterator[str]:
    for problem in result.failures:
        yield _command("error", _file(problem.path), problem.line, problem.code, problem.told)
    if result.unread:
        # One for all, since GitHub shows only ten notices. The text report has the whole list.
        title = f"{counted(len(result.unread), 'diagram file')} not read"
        yield _command("notice", "", None, title, some(list(map(str, result.unread)), " | "))
    for report in result.reports:
        file, page = _file(report.path), f" in {report.name}" if report.name else ""
        for f in report.findings:
            yield _command(_LEVELS[f.severity], file, f.line, f.rule + page, with_correction(f))
        for rule, kind, reason in report.not_run:
            if kind == "crashed":
                yield _command("error", file, None, f"{rule} crashed{page}", reason)


def _file(path: str) -> str:
    return path and relative(path, checkout())


def _command(level: str, file: str, line: int | None, title: str, message: str) -> str:
    stated = {"file": file, "line": line, "title": title}
    properties = ",".join(f"{key}={_property(value)}" for key, value in stated.items() if value)
    return f"::{level} {properties}::{_data(message)}\n"


def _data(value: object) -> str:
    return printable(value).replace("%", "%25")


def _property(value: object) -> str:
    return _data(value).replace(":", "%3A").replace(",", "%2C")
