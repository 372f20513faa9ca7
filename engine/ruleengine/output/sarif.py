"""SARIF 2.1.0, for code scanning services and editors."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from textwrap import shorten
from typing import Any
from urllib.parse import quote

from .._report import Report, Result, Violation
from .._rule import Rule
from .._version import __version__
from . import GENERATOR
from .json import dumps
from .places import checkout, relative, with_correction
from .terminal import printable

Data = dict[str, Any]
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_LONGEST_DESCRIPTION = 1024  # The most that GitHub takes.


def render(result: Result, rules: Mapping[str, Rule]) -> str:
    seen = Counter[str]()
    # A file and a link to it give one set of alerts.
    reports = {(_uri(r.path), r.index, r.signature): r for r in result.reports}
    results = [each for (uri, _, _), r in reports.items() for each in _results(uri, r, seen)]
    digests = {uri: report.sha256 for (uri, _, _), report in reports.items() if report.sha256}
    described = [_rule(rules[name]) for name in _enabled(result)]
    invocation = {
        "executionSuccessful": result.status != 2,
        "exitCode": result.status,
        "toolExecutionNotifications": list(_notifications(result)),
    }
    run = {
        "tool": {"driver": {"name": GENERATOR, "version": __version__, "rules": described}},
        "invocations": [invocation],
        "artifacts": [
            {"location": {"uri": uri}, "hashes": {"sha-256": digest}}
            for uri, digest in digests.items()
        ],
        "results": results,
        "properties": {"profile": printable(result.profile)},
    }
    opening = {"properties": {"generator": GENERATOR}, "$schema": _SCHEMA, "version": "2.1.0"}
    return dumps({**opening, "runs": [run]})


def _enabled(result: Result) -> list[str]:
    """GitHub asks that the list of rules not change with the findings."""
    ran = {name for report in result.reports for name in report.ran}
    return sorted(ran.union(entry.rule for report in result.reports for entry in report.not_run))


def _rule(rule: Rule) -> Data:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary or rule.id},
        "fullDescription": {"text": shorten(rule.doc or rule.id, _LONGEST_DESCRIPTION)},
        "help": {"text": rule.doc or rule.id},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.family]},
    }


def _results(uri: str, report: Report, seen: Counter[str]) -> Iterator[Data]:
    for finding, reason in (*((finding, "") for finding in report.findings), *report.waived):
        seen[fingerprint := _fingerprint(uri, report, finding)] += 1
        waivers = [{"kind": "external", "justification": printable(reason)}] if reason else []
        yield {
            "ruleId": finding.rule,
            # GitHub ignores suppressions, and would fail a pull request on a waived error.
            "level": "note" if reason else _LEVELS[finding.severity],
            "message": _message(
                f"Waived ({reason}): {finding.message}" if reason else with_correction(finding)
            ),
            "suppressions": waivers,  # SARIF 3.27.23: every result has the list, or none does.
            "locations": [_location(uri, finding.line)],
            # GitHub reads only this key. Its own value would change whenever a box is moved.
            "partialFingerprints": {
                "primaryLocationLineHash": f"{fingerprint}:{seen[fingerprint]}"
            },
            "properties": {
                "diagram": printable(report.name),
                "subjects": list(map(printable, finding.subjects)),
            },
        }


def _fingerprint(uri: str, report: Report, finding: Violation) -> str:
    """It holds no line, place or measurement, so an alert outlives edits that do not mend it."""
    identity = uri, report.name, finding.rule, finding.about
    return sha256(ascii(identity).encode()).hexdigest()[:32]


def _notifications(result: Result) -> Iterator[Data]:
    for level, problems in (("error", result.failures), ("warning", result.unread)):
        for problem in problems:
            places = [_location(_uri(problem.path), problem.line)] if problem.path else []
            yield {"level": level, "message": _message(str(problem)), "locations": places}
    for report in result.reports:
        for rule, kind, reason in report.not_run:
            if kind != "not-supplied":
                yield {
                    "level": "error" if kind == "crashed" else "note",
                    "message": _message(f"{kind}[{rule}] {reason}"),
                    "locations": [_location(_uri(report.path), None)],
                }


def _message(text: str) -> Data:
    """SARIF reads `{0}` as a placeholder, and `[words](place)` as a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(uri: str, line: int | None) -> Data:
    region = {"startLine": max(line or 1, 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _uri(path: str) -> str:
    """Links are resolved, since GitHub shows no result whose path is one."""
    real = os.path.realpath(path or "-")
    near = relative(real, os.path.realpath(checkout()))
    if near.startswith("../") or os.path.isabs(near):
        return Path(real).as_uri()
    return quote(os.fsencode(near))
