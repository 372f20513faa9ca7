"""JUnit XML: a suite for each diagram, and a case for each rule."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .._problems import Problem
from .._report import Report, Result, Violation
from . import GENERATOR
from .markup import escaped
from .places import with_correction

# The schema by which Jenkins's xUnit plugin validates has no count of skipped cases at the root.
_ROOT_TOTALS = {"failures": "failure", "errors": "error"}
_SUITE_TOTALS = _ROOT_TOTALS | {"skipped": "skipped"}


class _Case(NamedTuple):
    name: str
    outcome: str = ""
    """The JUnit element that tells it; none for a pass."""
    reasons: Sequence[str] = ()
    remarks: Sequence[str] = ()


_Suite = tuple[str, Sequence[_Case]]


def render(result: Result) -> str:
    suites = [
        *_diagram_suites(result.reports),
        *_problem_suites(result.failures, "error"),
        *_problem_suites(result.unread, "skipped"),
    ]
    totals = _totals((case for _, cases in suites for case in cases), _ROOT_TOTALS)
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- generator="{GENERATOR}" -->\n'
        f'<testsuites name="{GENERATOR}" {totals}>\n'
        f"{''.join(_suite(*suite) for suite in suites)}</testsuites>\n"
    )


def _diagram_suites(reports: Iterable[Report]) -> Iterator[_Suite]:
    """Of cases with one class and name, GitLab shows only the first. So namesakes are numbered."""
    seen = Counter[str]()
    for report in reports:
        page = report.name or report.index
        seen[name := f"{report.path} ({page})" if page else report.path] += 1
        yield name if seen[name] == 1 else f"{name} #{seen[name]}", list(_cases(report))


def _problem_suites(problems: Iterable[Problem], outcome: str) -> Iterator[_Suite]:
    reasons = defaultdict[tuple[str, str], list[str]](list)
    for problem in problems:
        reasons[problem.path or GENERATOR, problem.code].append(str(problem))
    return ((path, [_Case(code, outcome, said)]) for (path, code), said in reasons.items())


def _cases(report: Report) -> Iterator[_Case]:
    failing, remarks = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for finding in report.findings:
        (failing if report.fails_on(finding) else remarks)[finding.rule].append(_line(finding))
    for finding, reason in report.waived:
        remarks[finding.rule].append(f"waived ({reason}): {_line(finding)}")
    for rule, kind, reason in report.not_run:
        if kind == "partial":
            remarks[rule].append(f"partly run: {reason}")
        else:
            yield _Case(rule, "error" if kind == "crashed" else "skipped", [reason])
    for rule in report.ran:
        yield _Case(rule, "failure" * (rule in failing), failing[rule], remarks[rule])


def _line(finding: Violation) -> str:
    place = f" at line {finding.line}" if finding.line else ""
    return f"{finding.severity}{place}: {with_correction(finding)}"


def _totals(cases: Iterable[_Case], outcomes: Mapping[str, str]) -> str:
    tally = Counter(case.outcome for case in cases)
    counts = (f'{name}="{tally[outcome]}"' for name, outcome in outcomes.items())
    return " ".join((f'tests="{tally.total()}"', *counts))


def _suite(name: str, cases: Sequence[_Case]) -> str:
    name = escaped(name)
    body = "".join(
        f'<testcase classname="{name}" name="{escaped(case.name)}">{_detail(case)}</testcase>\n'
        for case in cases
    )
    return f'<testsuite name="{name}" {_totals(cases, _SUITE_TOTALS)}>\n{body}</testsuite>\n'


def _detail(case: _Case) -> str:
    detail = ""
    if case.outcome:
        message = escaped(case.reasons[0])
        detail = f'<{case.outcome} message="{message}">{_lines(case.reasons)}</{case.outcome}>'
    return detail + (f"<system-out>{_lines(case.remarks)}</system-out>" if case.remarks else "")


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(map(escaped, lines))
