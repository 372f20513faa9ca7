"""The JSON report. The same input gives the same bytes."""

import json
from typing import Any

import attrs

from .._problems import Problem
from .._report import Report, Result, Violation
from . import GENERATOR

VERSION = 1


def render(result: Result) -> str:
    return dumps(result_data(result))


def dumps(data: object, only_ascii: bool = True) -> str:
    # Compact, since indenting takes four times as long. A pack may leave NumPy values in evidence.
    encoder = json.JSONEncoder(
        separators=(",", ":"), ensure_ascii=only_ascii, default=_fit_for_json
    )
    text = encoder.encode(data)
    if "NaN" in text or "Infinity" in text:  # JSON has no such numbers.
        text = encoder.encode(json.loads(text, parse_constant=lambda _: None))
    return text + "\n"


def _fit_for_json(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def result_data(result: Result) -> dict[str, Any]:
    return {
        "version": VERSION,
        "generator": GENERATOR,
        "ok": result.ok,
        "profile": result.profile,
        "reports": [report_data(report) for report in result.reports],
        "failures": [problem_data(problem) for problem in result.failures],
        "unread": [problem_data(problem) for problem in result.unread],
        "unneeded": [entry._asdict() for entry in result.unneeded],
    }


def report_data(report: Report) -> dict[str, Any]:
    passed, run = report.checks
    own = {
        "path": report.path,
        "index": report.index,
        "name": report.name,
        "sha256": report.sha256,
        "profile": report.profile,
        "versions": report.versions,
        "clean": report.clean,
        "passed": report.passed,
        "checks": {"passed": passed, "run": run},
        "summary": report.summary,
        "findings": [finding_data(finding) for finding in report.findings],
        "metrics": {name: {"value": m.value, "of": m.of} for name, m in report.metrics.items()},
        "ran": report.ran,
        "not_run": [entry._asdict() for entry in report.not_run],
        "suppressed": [{"rule": rule, "reason": why} for rule, why in report.suppressed.items()],
        "waived": [{**finding_data(finding), "reason": why} for finding, why in report.waived],
        "signature": report.signature,
        "stalled": report.stalled,
    }
    return own | {key: value for key, value in report.facts.items() if key not in own}


def finding_data(finding: Violation) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "subjects": finding.subjects,
        "message": finding.message,
        "correction": finding.correction,
        "evidence": finding.evidence,
        "box": finding.box and [round(number, 2) for number in finding.box],
        "line": finding.line,
        "fixable": finding.fixable,
    }


def problem_data(problem: Problem) -> dict[str, Any]:
    return attrs.asdict(problem)
