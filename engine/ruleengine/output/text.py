"""The report for people: where, which rule, what was measured, and what to do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial

from attrs import evolve

from .._problems import Problem
from .._report import IN_THE_BASELINE, Accepted, Report, Result
from .terminal import counted, opening, painted, printable, some

Painter = Callable[[str, str], str]
NotRunLine = tuple[str, str, str]
"""A path, a tag such as `partial[overlap]`, and why those rules did not judge it all."""


def render(
    result: Result,
    colour: bool = False,
    *,
    receipts: bool = False,
    not_run: bool = False,
    is_brief: bool = False,
) -> str:
    """If it fails or `is_brief`, baselined findings are only counted, so new ones stand out."""
    reports = (
        map(_without_baseline, result.reports) if is_brief or not result.ok else result.reports
    )
    paint = partial(painted, colour=colour)
    paged = {report.path for report in result.reports if report.index}
    shared, repeated = _shared_notes(result), _repeated_not_run_lines(result)
    lines = [
        line
        for report in reports
        for line in _report_lines(report, report.path in paged, shared, repeated, paint, receipts)
    ]
    for (path, tag, reason), count in repeated.items():
        place = opening(f"{path} ({count} diagrams):")
        lines.append(f"{paint(place, 'bold')} {paint(printable(tag), 'dim')} {printable(reason)}")
    lines += (_unneeded(entry, paint) for entry in result.unneeded)
    closing = [paint(f"Every diagram: {printable(note)}.", "dim") for note in shared]
    lines += unread_lines(result.unread, colour)
    closing += (paint(line, "dim") for line in _not_run(result, in_full=not_run))
    gap = [""] if lines else []
    return "\n".join((*lines, *gap, *closing, *_summary(result, paint))) + "\n"


def _without_baseline(report: Report) -> Report:
    return evolve(report, waived=tuple(w for w in report.waived if w[1] != IN_THE_BASELINE))


def unread_lines(unread: Iterable[Problem], colour: bool = False) -> Iterator[str]:
    """A line for each file. Those of one kind stand together, above their one piece of advice."""
    paint = partial(painted, colour=colour)
    by_advice = defaultdict(list)
    for problem in unread:
        by_advice[problem.fixes].append(problem)
    for fixes, problems in by_advice.items():
        for problem in problems:
            place = opening(f"{problem.path}{f':{problem.line}' if problem.line else ''}:")
            yield f"{paint(place, 'bold')} {paint('note[unread]', 'info')} {problem.message}"
        yield f"  {paint('help:', 'good')} {'; '.join(fixes)}"


def _notes(report: Report) -> Iterator[str]:
    for key, value in report.facts.items():
        if isinstance(value, str | bool):
            yield f"{key}: {value if isinstance(value, str) else 'yes' if value else 'no'}"


def _shared_notes(result: Result) -> list[str]:
    tally = Counter(note for report in result.reports for note in _notes(report))
    return [note for note, count in tally.items() if count == len(result.reports) > 1]


def _not_run_lines(report: Report) -> Iterator[NotRunLine]:
    rules = defaultdict(list)
    for entry in report.not_run:
        if entry.kind != "not-supplied":
            rules[entry.kind, entry.reason].append(entry.rule)
    return ((report.path, f"{kind}[{', '.join(ids)}]", why) for (kind, why), ids in rules.items())


def _repeated_not_run_lines(result: Result) -> dict[NotRunLine, int]:
    """What limits several diagrams of a file alike is said once for that file."""
    tally = Counter(line for report in result.reports for line in _not_run_lines(report))
    return {each: n for each, n in tally.items() if n > 2 and each[1].startswith("partial")}


def _report_lines(
    report: Report,
    paged: bool,
    shared: list[str],
    repeated: Container[NotRunLine],
    paint: Painter,
    receipt: bool,
) -> Iterator[str]:
    page = f" ({report.name or report.index})" if paged else ""

    def line(number: int | None, style: str, tag: str, message: str) -> str:
        place = opening(f"{report.path}{f':{number}' if number else ''}{page}:")
        return f"{paint(place, 'bold')} {paint(printable(tag), style)} {printable(message)}"

    for f in report.findings:
        yield line(f.line, f.severity, f"{f.severity}[{f.rule}]", f.message)
        if f.correction:
            yield f"  {paint('help:', 'good')} {printable(f.correction)}"
    for f, reason in report.waived:
        yield line(f.line, "dim", f"waived[{f.rule}]", f"{f.message} ({reason})")
    for _, tag, reason in (each for each in _not_run_lines(report) if each not in repeated):
        yield line(None, "error" if tag.startswith("crashed") else "dim", tag, reason)
    yield from (line(None, "dim", "note", note) for note in _notes(report) if note not in shared)
    if report.stalled:
        yield line(None, "warning", "stalled", "the findings are those of the previous report")
    if receipt:
        yield line(None, "dim", "receipt", report.summary)


def _unneeded(entry: Accepted, paint: Painter) -> str:
    place, tag = opening(f"{entry.path}:"), printable(f"unneeded[{entry.rule}]")
    about = printable(some(entry.subjects) or entry.diagram or "the diagram")
    what = "the waiver" if entry.by == "waiver" else "the baseline's entry"
    return f"{paint(place, 'bold')} {paint(tag, 'dim')} {what} for {about} can go"


def _not_run(result: Result, *, in_full: bool) -> Iterator[str]:
    ran = {rule for report in result.reports for rule in report.ran}
    entries = (entry for report in result.reports for entry in report.not_run)
    idle = {e.rule: e.reason for e in entries if e.kind == "not-supplied" and e.rule not in ran}
    if idle:
        hint = "" if in_full else " (--not-run lists them)"
        yield f"Not run, for want of input: {counted(len(idle), 'rule')}{hint}."
    if in_full:
        yield from (printable(f"  {rule}: {reason}") for rule, reason in sorted(idle.items()))


def _summary(result: Result, paint: Painter) -> Iterator[str]:
    if suppressed := sorted({rule for report in result.reports for rule in report.suppressed}):
        yield paint(f"Suppressed: {some(suppressed)}.", "dim")
    tally = Counter(finding.severity for finding in result.findings)
    verdict = paint("Passed", "good") if result.ok else paint("Failed", "error")
    counts = f"{counted(tally['error'], 'error')} and {counted(tally['warning'], 'warning')}"
    profiles = some(sorted({report.profile for report in result.reports})) or result.profile
    scope = f"{counted(len(result.reports), 'diagram')} (profile {printable(profiles)})"
    is_idle = result.ok and not result.reports
    yield "No diagram to judge." if is_idle else f"{verdict}: {counts} in {scope}."
    if result.unread:
        yield f"{counted(len(result.unread), 'diagram file')} not read, and so not judged."
    if waived := sum(len(report.waived) for report in result.reports):
        yield f"{counted(waived, 'finding')} waived."
    if entries_gone := sum(entry.by == "baseline" for entry in result.unneeded):
        yield f"`--write-baseline` drops the {entries_gone} no longer needed."
    if unused := {problem.path for problem in result.failures}:
        yield f"{counted(len(unused), 'input')} could not be used."
    if fixable := sum(finding.fixable for finding in result.findings):
        yield f"`ruleengine fix` can try to mend {fixable}."
