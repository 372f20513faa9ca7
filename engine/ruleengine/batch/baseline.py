"""Baselines: the findings that a project already had, so that only new ones fail."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal, Self

from attrs import asdict, evolve, field, frozen

from .._problems import Refused
from .._report import IN_THE_BASELINE, Accepted, Report, Result, Violation, totals
from ..files.loading import load
from ..files.source import Source
from ..output import GENERATOR
from ..output.places import relative
from ..output.terminal import printable, some
from .baseline_entries import BaselineEntry, UnclaimedEntries, entries_for


@frozen
class _RecordedPage:
    path: str
    name: str
    findings: tuple[BaselineEntry, ...]
    id: str = ""
    index: int | None = None
    """This and the id tell apart pages of one name. Without it, the entries serve them all."""


@frozen
class _BaselineFile:
    version: Literal[1]
    generator: str
    diagrams: tuple[_RecordedPage, ...] = ()


@frozen(slots=False)
class Baseline:
    """The findings that a project has accepted. Paths count from the folder of its file."""

    path: str = field(converter=os.fspath)
    pages: tuple[_RecordedPage, ...] = ()

    @classmethod
    def read(cls, file: str | os.PathLike[str]) -> Self:
        path = os.fspath(file)
        data = Source.read(path).toml()
        if data.get("generator") != GENERATOR:
            fix = "`ruleengine run --write-baseline FILE` makes one, under a name of its own"
            raise Refused.because("input/baseline", "not a baseline", fix, path=path)
        return cls(path, load(data, _BaselineFile, path).diagrams)

    def save(self) -> None:
        from ..files.saving import replace

        try:
            with open(self.path, "xb") as file:
                file.write(self._toml().encode())
        except FileExistsError:
            replace(Source.read(self.path), self._toml().encode())
        except OSError as error:
            message = error.strerror or str(error)
            raise Refused.because("output/write", message, path=self.path) from None

    def _toml(self) -> str:
        import tomli_w

        stored = _BaselineFile(1, GENERATOR, self.pages)
        return tomli_w.dumps(asdict(stored, filter=lambda field, value: value != field.default))

    def applied(self, result: Result, whole_files: bool = True) -> Result:
        """The result with these findings waived, and with the entries that it no longer needs.

        `whole_files` is false if only some of a file's pages were judged.
        """
        reports, unclaimed, records = self._matched(result, whole_files)
        unneeded = [
            Accepted(page.path, page.name, entry.rule, entry.severity, entry.subjects)
            for page, left, judged in self._leftovers(result, unclaimed, records, whole_files)
            for entry in left
            if judged is None or entry.rule in judged
        ]
        refused = [problem for report in reports if (problem := report.unfounded)]
        return evolve(
            result,
            reports=tuple(report for report in reports if not report.unfounded),
            failures=(*result.failures, *refused),
            unneeded=tuple(sorted((*result.unneeded, *unneeded))),
        )

    def updated(self, result: Result, whole_files: bool = True) -> Self:
        """With the result's findings. Entries for what it did not judge are kept."""
        _, unclaimed, records = self._matched(result, whole_files)
        pages, kept, paired = [], {}, set(records.values())
        leftovers = self._leftovers(result, unclaimed, records, whole_files)
        for record, (page, left, judged) in enumerate(leftovers):
            if record in paired:
                kept[record] = [entry for entry in left if entry.rule not in (judged or ())]
            elif judged is not None:
                pages.append(page)
        same_name = Counter(map(self._page_key, result.reports))
        for position, report in enumerate(result.reports):
            entries = [entry for finding in report.findings for entry in entries_for(finding)]
            entries += kept.pop(records.get(position, -1), ())
            entries.sort(key=lambda entry: (entry.rule, entry.severity, entry.subjects))
            # A clean page is recorded too if it could be taken for another of its name.
            if entries or same_name[self._page_key(report)] > 1:
                known_by = printable(report.id), report.index
                pages.append(_RecordedPage(*self._page_key(report), tuple(entries), *known_by))
        pages.sort(key=lambda page: (page.path, page.name, page.index or 0))
        return evolve(self, pages=tuple(pages))

    @cached_property
    def _folder(self) -> str:
        return os.path.realpath(os.path.dirname(os.path.abspath(self.path)))

    def _page_key(self, report: Report) -> tuple[str, str]:
        """A report's path and name as they are recorded. Symbolic links to folders are resolved."""
        folder, name = os.path.split(report.path)
        path = relative(os.path.join(os.path.realpath(folder), name), self._folder)
        return printable(path), printable(report.name)

    def _matched(
        self, result: Result, whole_files: bool
    ) -> tuple[list[Report], list[UnclaimedEntries], dict[int, int]]:
        """Match the reports' findings with the entries.

        Returns the reports with their accepted findings waived, each recorded page's unclaimed
        entries, and the position in `pages` for each position in the reports.
        """
        recorded: dict[tuple[str, str], dict[int, _RecordedPage]] = defaultdict(dict)
        judged: dict[tuple[str, str], dict[int, Report]] = defaultdict(dict)
        for record, page in enumerate(self.pages):
            recorded[page.path, page.name][record] = page
        for position, report in enumerate(result.reports):
            judged[self._page_key(report)][position] = report
        records: dict[int, int] = {}
        for place, same_name in judged.items():
            records |= _paired(same_name, recorded[place], whole_files)
        # Pages with no index are from 0.2.0, whose rules called some of today's errors warnings.
        unclaimed = [UnclaimedEntries(page.findings, page.index is None) for page in self.pages]
        reports = [
            _without_accepted(report, unclaimed[records[position]])
            if position in records
            else report
            for position, report in enumerate(result.reports)
        ]
        return reports, unclaimed, records

    def _leftovers(
        self,
        result: Result,
        unclaimed: Sequence[UnclaimedEntries],
        records: dict[int, int],
        whole_files: bool,
    ) -> Iterator[tuple[_RecordedPage, list[BaselineEntry], set[str] | None]]:
        """Each page, its unclaimed entries, and the rules that judged it: None if it is gone."""
        judged: dict[int, set[str]] = defaultdict(set)
        for position, record in records.items():
            report = result.reports[position]
            judged[record] |= set(report.ran) - {entry.rule for entry in report.cut_short}
        read = {self._page_key(report)[0] for report in result.reports if whole_files}
        for record, page in enumerate(self.pages):
            is_gone = record not in judged and (
                page.path in read or not os.path.lexists(os.path.join(self._folder, page.path))
            )
            yield page, unclaimed[record].entries, None if is_gone else judged.get(record, set())


_SAME_PAGE_TESTS: tuple[Callable[[_RecordedPage, Report], bool], ...] = (
    lambda page, report: page.index == report.index and page.id == printable(report.id),
    lambda page, report: page.id != "" and page.id == printable(report.id),
    lambda page, report: page.index == report.index,
)
"""The surest first."""


def _paired(
    reports: dict[int, Report], pages: dict[int, _RecordedPage], whole: bool
) -> dict[int, int]:
    """Which recorded page each report is, among the pages of one name in one file."""
    if whole and len(reports) == len(pages) == 1:
        return dict(zip(reports, pages, strict=True))
    free, paired = dict(pages), {}
    for is_same in _SAME_PAGE_TESTS:
        for position, report in reports.items():
            found = (record for record, page in free.items() if is_same(page, report))
            if position not in paired and (record := next(found, None)) is not None:
                paired[position] = record
                del free[record]
    for_all = [record for record, page in pages.items() if page.index is None]
    return dict.fromkeys(reports, for_all[0]) | paired if for_all else paired


def _without_accepted(report: Report, unclaimed: UnclaimedEntries) -> Report:
    wanted = [entries_for(finding) for finding in report.findings]
    claimed = iter(unclaimed.claim([entry for entries in wanted for entry in entries]))
    findings, waived = [], list(report.waived)
    for finding, entries in zip(report.findings, wanted, strict=True):
        pairs = list(zip(entries, islice(claimed, len(entries)), strict=True))
        if new := [entry for entry, old in pairs if old is None]:
            findings.append(finding if new == entries else _naming_new_subjects(new, finding))
        elif any(old and old.is_outgrown_by(entry) for entry, old in pairs):
            message = f"{finding.message} (much worse than in the baseline)"
            findings.append(finding._replace(message=message))
        else:
            waived.append((finding, IN_THE_BASELINE))
    metrics = {**report.metrics, **totals(findings)}
    return evolve(report, findings=tuple(findings), waived=tuple(waived), metrics=metrics)


def _naming_new_subjects(new: list[BaselineEntry], finding: Violation) -> Violation:
    ids = [entry.subjects[0] for entry in new]
    message = f"{finding.message} (not in the baseline: {some(ids)})"
    return finding._replace(message=message, evidence={**finding.evidence, "new_subjects": ids})
