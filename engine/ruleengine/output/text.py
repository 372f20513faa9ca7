"""The report for people: where, which rule, what was measured, and what to do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from .._report import Report, Result
from .terminal import counted, painted, printable

Painter = Callable[[str, str], str]
_NAMED_AT_MOST = 8


def render(result: Result, colour: bool = False) -> str:
    paint = partial(painted, colour=colour)
    paged = {report.path for report in result.reports if report.index}
    lines = [
        line
        for report in result.reports
        for line in _report_lines(report, report.path in paged, paint)
    ]
    return "\n".join((*lines, *[""] * bool(lines), *_summary(result, paint), ""))


def _report_lines(report: Report, paged: bool, paint: Painter) -> Iterator[str]:
    page = f" ({report.name or report.index})" if paged else ""

    def line(number: int | None, style: str, tag: str, message: str) -> str:
        place = printable(f"{report.path}{f':{number}' if number else ''}{page}:")
        return f"{paint(place, 'bold')} {paint(printable(tag), style)} {printable(message)}"

    for f in report.findings:
        yield line(f.line, f.severity, f"{f.severity}[{f.rule}]", f.message)
        if f.correction:
            yield f"  {paint('help:', 'good')} {printable(f.correction)}"
    for f, reason in report.waived:
        yield line(f.line, "dim", f"waived[{f.rule}]", f"{f.message} ({reason})")
    excuses = defaultdict(list)
    for entry in report.not_run:
        excuses[entry.kind, entry.reason].append(entry.rule)
    for (kind, reason), rules in excuses.items():
        if kind != "not-supplied":
            style = "error" if kind == "crashed" else "dim"
            yield line(None, style, f"{kind}[{', '.join(rules)}]", reason)
    for key, value in report.facts.items():
        if isinstance(value, str | bool):
            said = value if isinstance(value, str) else "yes" if value else "no"
            yield line(None, "dim", "note", f"{key}: {said}")
    if report.stalled:
        yield line(None, "warning", "stalled", "the findings are those of the previous report")


def _some(names: list[str]) -> str:
    rest = len(names) - _NAMED_AT_MOST
    return ", ".join(names[:_NAMED_AT_MOST]) + f" and {rest} more" * (rest > 0)


def _summary(result: Result, paint: Painter) -> Iterator[str]:
    ran = {rule for report in result.reports for rule in report.ran}
    entries = (entry for report in result.reports for entry in report.not_run)
    if idle := sorted({entry.rule for entry in entries if entry.kind == "not-supplied"} - ran):
        yield paint(f"Not run, for want of input: {_some(idle)}.", "dim")
    if suppressed := sorted({rule for report in result.reports for rule in report.suppressed}):
        yield paint(f"Suppressed: {_some(suppressed)}.", "dim")
    tally = Counter(finding.severity for finding in result.findings)
    verdict = paint("Passed", "good") if result.ok else paint("Failed", "error")
    counts = f"{counted(tally['error'], 'error')} and {counted(tally['warning'], 'warning')}"
    scope = f"{counted(len(result.reports), 'diagram')} (profile {printable(result.profile)})"
    yield f"{verdict}: {counts} in {scope}."
    if unused := {problem.path for problem in result.failures}:
        yield f"{counted(len(unused), 'input')} could not be used."
    if fixable := sum(finding.fixable for finding in result.findings):
        yield f"`ruleengine fix` can try to mend {fixable}."
