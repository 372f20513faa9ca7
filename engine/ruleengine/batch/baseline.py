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
from .entries import Entry, Unused, entries_for


@frozen
class _Page:
    path: str
    name: str
    findings: tuple[Entry, ...]
    id: str = ""
    index: int | None = None
    """This and the id tell apart pages of one name. Without it, the entries serve them all."""


@frozen
class _File:
    version: Literal[1]
    generator: str
    diagrams: tuple[_Page, ...] = ()


@frozen(slots=False)
class Baseline:
    """The findings that a project has accepted. Paths count from the folder of its file."""

    path: str = field(converter=os.fspath)
    pages: tuple[_Page, ...] = ()

    @classmethod
    def read(cls, file: str | os.PathLike[str]) -> Self:
        path = os.fspath(file)
        data = Source.read(path).toml()
        if data.get("generator") != GENERATOR:
            fix = "`ruleengine run --write-baseline FILE` makes one, under a name of its own"
            raise Refused.because("input/baseline", "not a baseline", fix, path=path)
        return cls(path, load(data, _File, path).diagrams)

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

        stored = _File(1, GENERATOR, self.pages)
        return tomli_w.dumps(asdict(stored, filter=lambda field, value: value != field.default))

    def applied(self, result: Result, whole_files: bool = True) -> Result:
        """The result with these findings waived, and with the entries that it no longer needs.

        `whole_files` is false if only some of a file's pages were judged.
        """
        reports, unused, records = self._matched(result, whole_files)
        unneeded = [
            Accepted(page.path, page.name, entry.rule, entry.severity, entry.subjects)
            for page, left, judged in self._leftovers(result, unused, records, whole_files)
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
        _, unused, records = self._matched(result, whole_files)
        pages, kept, paired = [], {}, set(records.values())
        leftovers = self._leftovers(result, unused, records, whole_files)
        for record, (page, left, judged) in enumerate(leftovers):
            if record in paired:
                kept[record] = [entry for entry in left if entry.rule not in (judged or ())]
            elif judged is not None:
                pages.append(page)
        namesakes = Counter(map(self._place, result.reports))
        for position, report in enumerate(result.reports):
            entries = [entry for finding in report.findings for entry in entries_for(finding)]
            entries += kept.pop(records.get(position, -1), ())
            entries.sort(key=lambda entry: (entry.rule, entry.severity, entry.subjects))
            # A clean page is recorded too if it could be taken for another of its name.
            if entries or namesakes[self._place(report)] > 1:
                known_by = printable(report.id), report.index
                pages.append(_Page(*self._place(report), tuple(entries), *known_by))
        pages.sort(key=lambda page: (page.path, page.name, page.index or 0))
        return evolve(self, pages=tuple(pages))

    @cached_property
    def _folder(self) -> str:
        return os.path.realpath(os.path.dirname(os.path.abspath(self.path)))

    def _place(self, report: Report) -> tuple[str, str]:
        """A folder is the same one however it is reached, so links to folders are followed."""
        folder, name = os.path.split(report.path)
        path = relative(os.path.join(os.path.realpath(folder), name), self._folder)
        return printable(path), printable(report.name)

    def _matched(
        self, result: Result, whole_files: bool
    ) -> tuple[list[Report], list[Unused], dict[int, int]]:
        """The reports less what is accepted, what each page has left, and each report's page."""
        recorded: dict[tuple[str, str], dict[int, _Page]] = defaultdict(dict)
        judged: dict[tuple[str, str], dict[int, Report]] = defaultdict(dict)
        for record, page in enumerate(self.pages):
            recorded[page.path, page.name][record] = page
        for position, report in enumerate(result.reports):
            judged[self._place(report)][position] = report
        records: dict[int, int] = {}
        for place, namesakes in judged.items():
            records |= _paired(namesakes, recorded[place], whole_files)
        # Pages with no index are from 0.2.0, whose rules called some of today's errors warnings.
        unused = [Unused(page.findings, page.index is None) for page in self.pages]
        reports = [
            _excused(report, unused[records[position]]) if position in records else report
            for position, report in enumerate(result.reports)
        ]
        return reports, unused, records

    def _leftovers(
        self, result: Result, unused: Sequence[Unused], records: dict[int, int], whole_files: bool
    ) -> Iterator[tuple[_Page, list[Entry], set[str] | None]]:
        """Each page, its unclaimed entries, and the rules that judged it: None if it is gone."""
        judged: dict[int, set[str]] = defaultdict(set)
        for position, record in records.items():
            report = result.reports[position]
            judged[record] |= set(report.ran) - {entry.rule for entry in report.cut_short}
        read = {self._place(report)[0] for report in result.reports if whole_files}
        for record, page in enumerate(self.pages):
            is_gone = record not in judged and (
                page.path in read or not os.path.lexists(os.path.join(self._folder, page.path))
            )
            yield page, unused[record].entries, None if is_gone else judged.get(record, set())


_SIGNS_OF_ONE_PAGE: tuple[Callable[[_Page, Report], bool], ...] = (
    lambda page, report: page.index == report.index and page.id == printable(report.id),
    lambda page, report: page.id != "" and page.id == printable(report.id),
    lambda page, report: page.index == report.index,
)
"""The surest first."""


def _paired(reports: dict[int, Report], pages: dict[int, _Page], whole: bool) -> dict[int, int]:
    """Which recorded page each report is, among the pages of one name in one file."""
    if whole and len(reports) == len(pages) == 1:
        return dict(zip(reports, pages, strict=True))
    free, paired = dict(pages), {}
    for is_same in _SIGNS_OF_ONE_PAGE:
        for position, report in reports.items():
            found = (record for record, page in free.items() if is_same(page, report))
            if position not in paired and (record := next(found, None)) is not None:
                paired[position] = record
                del free[record]
    for_all = [record for record, page in pages.items() if page.index is None]
    return dict.fromkeys(reports, for_all[0]) | paired if for_all else paired


def _excused(report: Report, unused: Unused) -> Report:
    wanted = [entries_for(finding) for finding in report.findings]
    claimed = iter(unused.claim([entry for entries in wanted for entry in entries]))
    findings, waived = [], list(report.waived)
    for finding, entries in zip(report.findings, wanted, strict=True):
        pairs = list(zip(entries, islice(claimed, len(entries)), strict=True))
        if new := [entry for entry, old in pairs if old is None]:
            findings.append(finding if new == entries else _pointed_at(new, finding))
        elif any(old and old.is_outgrown_by(entry) for entry, old in pairs):
            message = f"{finding.message} (much worse than in the baseline)"
            findings.append(finding._replace(message=message))
        else:
            waived.append((finding, IN_THE_BASELINE))
    metrics = {**report.metrics, **totals(findings)}
    return evolve(report, findings=tuple(findings), waived=tuple(waived), metrics=metrics)


def _pointed_at(new: list[Entry], finding: Violation) -> Violation:
    ids = [entry.subjects[0] for entry in new]
    message = f"{finding.message} (not in the baseline: {some(ids)})"
    return finding._replace(message=message, evidence={**finding.evidence, "new_subjects": ids})
