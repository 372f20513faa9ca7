"""The stall test, for those who correct diagrams themselves: has anything changed since?"""

import os
from typing import Self

from attrs import evolve, frozen

from .._problems import Refused
from .._report import Report, Result
from ..files.source import Source


@frozen
class Previous:
    """The signatures in an earlier JSON report, by file and index."""

    signatures: dict[tuple[str, int], str]

    @classmethod
    def read(cls, path: str) -> Self:
        data = Source.read(path).json()
        try:
            return cls({_place(r["path"], r["index"]): r["signature"] for r in data["reports"]})
        except (LookupError, TypeError, ValueError):
            fix = "give the output of `ruleengine run --format json`, or a receipt"
            raise Refused.because("input/previous", "not a report", fix, path=path) from None

    def applied(self, result: Result) -> Result:
        alone = len(result.reports) == len(self.signatures) == 1
        reports = (
            evolve(report, stalled=self._repeats(report, alone)) for report in result.reports
        )
        return evolve(result, reports=tuple(reports))

    def _repeats(self, report: Report, alone: bool) -> bool:
        """A lone diagram is the same one under any name, since each try may be saved anew."""
        place = next(iter(self.signatures)) if alone else _place(report.path, report.index)
        return bool(report.findings) and self.signatures.get(place) == report.signature


def _place(path: str, index: int) -> tuple[str, int]:
    return os.path.abspath(path), index
