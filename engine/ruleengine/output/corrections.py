"""The report of a fix: what was mended, what remains and why."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from .._fixed import Correction
from .._report import Report, Result
from . import text
from .json import dumps, finding_data, result_data
from .terminal import counted, opening, painted, printable


class FixReport(NamedTuple):
    """The verdict on one diagram after a fix, with what the fix did to it."""

    report: Report
    correction: Correction
    diff: str | None = None
    """For its whole file, if it is the file's first and a diff was asked for."""
    before: str = ""
    """The diagram as it was, as SVG, if it was changed and a picture was asked for."""


def as_json(result: Result, entries: Sequence[FixReport]) -> str:
    data = result_data(result)
    for report, (_, correction, patch, _) in zip(data["reports"], entries, strict=True):
        report["fix"] = correction_data(correction) | ({} if patch is None else {"diff": patch})
        for finding, reason in zip(report["findings"], correction.reasons, strict=True):
            finding["remains"] = reason
    return dumps(data)


def correction_data(correction: Correction) -> dict[str, Any]:
    return {
        "passes": correction.passes,
        "stopped": correction.stopped,
        "mended": [finding_data(finding) for finding in correction.mended],
        "eased": dict(correction.eased),
        "edits": [{"edit": type(edit).__name__, **edit._asdict()} for edit in correction.edits],
        "suggestions": list(correction.suggestions),
    }


def as_text(result: Result, entries: Sequence[FixReport], is_trial: bool, colour: bool) -> str:
    paged = {entry.report.path for entry in entries if entry.report.index}
    lines = [line for each in entries for line in _lines(each, each.report.path in paged, colour)]
    mended = sum(len(entry.correction.mended) for entry in entries)
    files = {entry.report.path for entry in entries if entry.correction.passes}
    verb = "Would mend" if is_trial else "Mended"
    lines.append(f"{verb} {counted(mended, 'finding')} in {counted(len(files), 'file')}.")
    stops = {entry.correction.stopped for entry in entries if entry.report.path in files}
    if "pass-limit" in stops:
        lines.append("Stopped at the pass limit: another fix will mend more.")
    if "work-limit" in stops:
        lines.append("Stopped at the work limit, before every finding was tried.")
    remaining = evolve(result, reports=tuple(map(_with_reasons, entries)))
    return "\n".join((*lines, "", text.render(remaining, colour, is_brief=mended > 0)))


def _lines(entry: FixReport, is_paged: bool, colour: bool) -> Iterator[str]:
    report = entry.report
    page = f" ({report.name or report.index})" if is_paged else ""
    place = painted(opening(f"{report.path}{page}:"), "bold", colour)

    def line(tag: str, style: str, message: str) -> str:
        return f"{place} {painted(printable(tag), style, colour)} {printable(message)}"

    for finding in entry.correction.mended:
        yield line(f"mended[{finding.rule}]", "good", finding.message)
    for rule, count in entry.correction.eased.items():
        yield line(f"eased[{rule}]", "good", f"mended in {counted(count, 'place')}, but not in all")
    if suggestions := entry.correction.suggestions:
        yield f"{place} cannot be written; make these changes by hand"
        yield from (f"  {n}. {printable(each)}" for n, each in enumerate(suggestions, 1))


def _with_reasons(entry: FixReport) -> Report:
    findings = (
        f._replace(fixable=False, message=f"{f.message} (left: {reason})") if f.fixable else f
        for f, reason in zip(entry.report.findings, entry.correction.reasons, strict=True)
    )
    # The advice is to run a fix, and this is one.
    facts = {key: fact for key, fact in entry.report.facts.items() if key != "advice"}
    return evolve(entry.report, findings=tuple(findings), facts=facts, stalled=False)
