"""Baselines: the findings that a project already had, so that only new ones fail."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, Self

from attrs import evolve, frozen

from .._model import Severity
from .._problems import Refused
from .._report import Accepted, Report, Result, Violation, totals
from ..files.loading import load
from ..files.source import Source
from ..output import GENERATOR
from ..output.places import relative
from ..output.terminal import printable, some

_REASON = "in the baseline"


@frozen
class _Entry:
    rule: str
    severity: Severity
    subjects: tuple[str, ...]


@frozen
class _Diagram:
    path: str
    name: str
    findings: tuple[_Entry, ...]


@frozen
class _File:
    version: Literal[1]
    generator: str
    diagrams: tuple[_Diagram, ...] = ()


@frozen
class Baseline:
    """An entry accepts one finding. Paths count from the folder of the baseline's file."""

    path: str
    entries: tuple[Accepted, ...] = ()

    @classmethod
    def read(cls, path: str) -> Self:
        data = Source.read(path).toml()
        if data.get("generator") != GENERATOR:
            fix = "`ruleengine run --write-baseline FILE` makes one, under a name of its own"
            raise Refused.because("input/baseline", "not a baseline", fix, path=path)
        entries = (
            Accepted(diagram.path, diagram.name, f.rule, f.severity, tuple(sorted(f.subjects)))
            for diagram in load(data, _File, path).diagrams
            for f in diagram.findings
        )
        return cls(path, tuple(entries))

    def save(self) -> None:
        from ..fixing.saving import replace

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

        diagrams: dict[tuple[str, str], list[object]] = {}
        for path, name, rule, severity, subjects in sorted(self.entries):
            entry = {"rule": rule, "severity": severity, "subjects": subjects}
            diagrams.setdefault((path, name), []).append(entry)
        tables = [{"path": p, "name": n, "findings": found} for (p, n), found in diagrams.items()]
        return tomli_w.dumps({"version": 1, "generator": GENERATOR, "diagrams": tables})

    def applied(self, result: Result, whole_files: bool = True) -> Result:
        """The result with these findings waived, and with the entries that it no longer needs."""
        unused = Counter(self.entries)
        reports = tuple(self._excused(report, unused) for report in result.reports)
        unneeded = self._settled(unused.elements(), result, whole_files)
        return evolve(result, reports=reports, unneeded=tuple(sorted(unneeded)))

    def updated(self, result: Result, whole_files: bool = True) -> Self:
        """With the result's findings. Entries for what it did not judge are kept."""
        found = Counter[Accepted]()
        for report in result.reports:
            place = self._place(report)
            found.update(entry for f in report.findings for entry in _entries(place, f))
        unused = Counter(self.entries) - found
        kept = unused - Counter(self._settled(unused.elements(), result, whole_files))
        return evolve(self, entries=tuple((found + kept).elements()))

    @property
    def _folder(self) -> str:
        return os.path.dirname(os.path.abspath(self.path))

    def _place(self, report: Report) -> tuple[str, str]:
        return printable(relative(report.path, self._folder)), printable(report.name)

    def _excused(self, report: Report, unused: Counter[Accepted]) -> Report:
        place, findings, waived = self._place(report), [], list(report.waived)
        for finding in report.findings:
            entries = _entries(place, finding)
            new = [entry for entry in entries if not unused[entry]]
            unused.subtract(set(entries).difference(new))
            if not new:
                waived.append((finding, _REASON))
            else:
                findings.append(finding if new == entries else _pointed_at(new, finding))
        metrics = {**report.metrics, **totals(findings)}
        return evolve(report, findings=tuple(findings), waived=tuple(waived), metrics=metrics)

    def _settled(
        self, unused: Iterable[Accepted], result: Result, whole_files: bool
    ) -> Iterator[Accepted]:
        """The entries whose rule ran and did not find them, or whose diagram is gone."""
        ran: dict[tuple[str, str], set[str]] = {}
        for report in result.reports:
            ran.setdefault(self._place(report), set()).update(report.ran)
        read = {path for path, _ in ran if whole_files}
        for entry in unused:
            if (rules := ran.get((entry.path, entry.diagram))) is not None:
                settled = entry.rule in rules
            else:
                settled = entry.path in read or self._is_gone(entry.path)
            if settled:
                yield entry

    def _is_gone(self, path: str) -> bool:
        return not os.path.lexists(os.path.join(self._folder, path))


def _entries(place: tuple[str, str], finding: Violation) -> list[Accepted]:
    """Where each subject is at fault on its own, each has an entry of its own."""
    ids = tuple(sorted(set(map(printable, finding.about))))
    groups = [(each,) for each in ids] if finding.grouped and ids else [ids]
    return [Accepted(*place, finding.rule, finding.severity, group) for group in groups]


def _pointed_at(new: list[Accepted], finding: Violation) -> Violation:
    ids = [entry.subjects[0] for entry in new]
    message = f"{finding.message} (not in the baseline: {some(ids)})"
    return finding._replace(message=message, evidence={**finding.evidence, "new_subjects": ids})
