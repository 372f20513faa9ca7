"""What the report's script is given: the result as plain data, with a picture of each diagram."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from ..._fixed import Correction
from ..._model import Diagram
from ..._report import Report, Result, Violation, severity_rank
from ..._rule import Measured, Rule
from ..corrections import FixReport
from ..drawing import drawing, marks
from ..terminal import counted, printable

_SUBJECTS_IN_A_NAME = 3

Noted = tuple[Violation, str]
"""A finding, with a remark on what became of it."""


def with_drawing(report: Report) -> Report:
    """For the `keep` of a check, since reports let go of their diagrams."""
    if not report.diagram:
        return report
    waived = [finding for finding, _ in report.waived]
    return evolve(report, drawing=picture(report.diagram, [*report.findings, *waived]))


def picture(diagram: Diagram, findings: Iterable[Violation]) -> str:
    """Errors come first, so that their pins get the nearest places."""
    return drawing(diagram, sorted(findings, key=severity_rank))


def run_data(result: Result, rules: Mapping[str, Rule]) -> dict[str, Any]:
    return _data(result, rules, [FixReport(report, Correction()) for report in result.reports])


def fix_data(
    result: Result, rules: Mapping[str, Rule], entries: Sequence[FixReport], is_trial: bool
) -> dict[str, Any]:
    return _data(result, rules, entries) | {"isFix": True, "isTrial": is_trial}


def _data(
    result: Result, rules: Mapping[str, Rule], entries: Sequence[FixReport]
) -> dict[str, Any]:
    reports = list(map(_report, entries, _page_names([entry.report for entry in entries])))
    cited = {f["rule"] for r in reports for f in (*r["findings"], *r["mended"], *r["waived"])}
    return {
        "ok": result.ok,
        "rules": {name: rules[name].summary for name in sorted(cited)},
        "reports": reports,
        "failures": [printable(problem) for problem in result.failures],
        "unread": [[printable(problem.path), problem.told] for problem in result.unread],
        "unneeded": [
            [printable(entry.rule), printable(f"{entry.path}: {', '.join(entry.subjects)}")]
            for entry in result.unneeded
        ],
    }


def _page_names(reports: Sequence[Report]) -> Iterator[str]:
    """What tells each diagram from the others of its file, in an address."""
    pages = Counter(report.path for report in reports)
    names = Counter((report.path, report.name) for report in reports)
    for report in reports:
        if pages[report.path] == 1 and not report.index:
            yield ""
        elif report.name and names[report.path, report.name] == 1:
            yield printable(report.name)
        else:
            yield printable(f"{report.name} {report.index + 1}".lstrip())


def _report(entry: FixReport, page: str) -> dict[str, Any]:
    report, fix = entry.report, entry.correction
    facts = {key: value for key, value in report.facts.items() if isinstance(value, str | bool)}
    notes = [f"Left: {reason}" for reason in fix.reasons] or [""] * len(report.findings)
    names = Counter[str]()
    return {
        "path": printable(report.path),
        "page": page,
        "name": printable(report.name),
        "profile": printable(report.profile),
        "passed": report.passed,
        "stalled": report.stalled,
        "checks": report.checks,
        "drawing": report.drawing or with_drawing(report).drawing,
        "before": entry.before,
        "findings": _findings(zip(report.findings, notes, strict=True), names),
        "mended": _findings(((finding, "") for finding in fix.mended), names, "mended"),
        "waived": _findings(((f, f"Waived: {why}") for f, why in report.waived), names, "waived"),
        "eased": _rows({rule: f"in {counted(n, 'place')}" for rule, n in fix.eased.items()}),
        "suggestions": _rows({str(n): each for n, each in enumerate(fix.suggestions, 1)}),
        "metrics": _rows({name: _measure(m) for name, m in report.metrics.items()} | facts),
        "notRun": [[rule, kind, printable(reason)] for rule, kind, reason in report.not_run],
        "suppressed": _rows(report.suppressed),
        "receipt": _rows({"SHA-256": report.sha256, "profile": report.profile, **report.versions}),
    }


def _findings(noted: Iterable[Noted], names: Counter[str], tone: str = "") -> list[dict[str, Any]]:
    return [
        {
            "name": _name(finding, names),
            "key": marks.key(finding),
            "rule": finding.rule,
            "severity": finding.severity,
            "tone": tone or finding.severity,
            "subjects": list(map(printable, finding.subjects)),
            "message": printable(finding.message),
            "correction": printable(finding.correction),
            "line": finding.line,
            "note": printable(note),
        }
        for finding, note in sorted(noted, key=lambda pair: severity_rank(pair[0]))
    ]


def _name(finding: Violation, used: Counter[str]) -> str:
    """For an address. It holds no number that other findings, or a move, would change."""
    name = printable(f"{finding.rule}:{','.join(finding.about[:_SUBJECTS_IN_A_NAME])}".rstrip(":"))
    used[name] += 1
    return name if used[name] == 1 else f"{name}:{used[name]}"


def _measure(metric: Measured) -> str:
    value = f"{metric.value:g}" if isinstance(metric.value, float) else metric.value
    shown = "none" if value is None else str(value)
    return shown if metric.of is None else f"{shown} of {metric.of}"


def _rows(table: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(printable(key), printable(value)) for key, value in table.items()]
