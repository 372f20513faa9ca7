"""Receipts: the JSON report on one file, kept beside it."""

import os
from collections import defaultdict
from collections.abc import Iterator

from .._problems import Problem
from .._report import Report, Result
from ..output import json

SUFFIX = ".receipt.json"


def receipts(result: Result) -> Iterator[tuple[str, str]]:
    """The path and the text of each. A file that can no longer be read loses its old verdict."""
    reports, failures = defaultdict[str, list[Report]](list), defaultdict[str, list[Problem]](list)
    for report in result.reports:
        reports[report.path].append(report)
    for problem in (*result.failures, *result.unread):
        failures[problem.path].append(problem)
    shared = failures[""]  # A plugin that did not load casts doubt on every verdict.
    outdated = [path for path in failures if path and os.path.lexists(path + SUFFIX)]
    for path in dict.fromkeys((*reports, *outdated)):
        if os.path.isfile(path):
            profile = next((report.profile for report in reports[path]), result.profile)
            own = Result(profile, tuple(reports[path]), (*failures[path], *shared))
            yield path + SUFFIX, json.render(own)
