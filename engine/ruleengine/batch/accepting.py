"""What a project has accepted, across its files: its baselines, and the waivers in its settings."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from .._problems import Problem, Refused
from .._report import Accepted, Report, Result
from .._rule import Rule
from .._waiving import is_needed
from ..files.settings import Settings

if TYPE_CHECKING:
    from .baseline import Baseline


class Baselines:
    """The baseline of each settings file, read once. One that is `given` stands for them all.

    With `write_baseline`, the findings of a run are written to the given one before it is applied.
    """

    def __init__(self, given: str | None = None, write_baseline: bool = False) -> None:
        self.given, self._write_baseline = given and os.path.abspath(given), write_baseline
        self._read: dict[str, Baseline] = {}
        if given:
            self._read[os.path.abspath(given)] = _opened(given, may_be_new=write_baseline)

    def of(self, settings: Settings) -> "Baseline | None":
        if not settings.baseline:
            return None
        if (path := os.path.abspath(settings.folder / settings.baseline)) not in self._read:
            if not os.path.lexists(path):
                fix = f"make it with `ruleengine run --write-baseline {os.path.relpath(path)}`"
                message = f'the baseline "{settings.baseline}" does not exist'
                raise Refused.because("input/baseline", message, fix, path=settings.file)
            self._read[path] = _opened(path)
        return self._read[path]

    def applied(
        self, result: Result, settings_for: Callable[[str], Settings], whole_files: bool
    ) -> Result:
        """The result, with each report held against the baseline of its own settings."""
        governed = defaultdict(list)
        for report in result.reports:
            if baseline := self.of(settings_for(report.path)):
                governed[os.path.abspath(baseline.path)].append(report)
        for path, reports in governed.items():
            baseline, part = self._read[path], evolve(result, reports=tuple(reports))
            if self._write_baseline:
                (baseline := baseline.updated(part, whole_files)).save()
            part = baseline.applied(part, whole_files)
            result = evolve(part, reports=_replaced(result.reports, reports, part.reports))
        return result


def _opened(path: str, may_be_new: bool = False) -> "Baseline":
    from .baseline import Baseline

    return Baseline(path) if may_be_new and not os.path.lexists(path) else Baseline.read(path)


def _replaced(
    reports: Sequence[Report], old: Sequence[Report], new: Sequence[Report]
) -> tuple[Report, ...]:
    """The reports in their order, with each old one replaced by its new one, or else dropped."""
    places: dict[tuple[str, int], Report | None] = {(r.path, r.index): None for r in old}
    places |= {(report.path, report.index): report for report in new}
    return tuple(filter(None, (places.get((r.path, r.index), r) for r in reports)))


def unneeded_waivers(
    settings: Settings,
    reports: Sequence[Report],
    walked: Sequence[str],
    unread: Sequence[Problem],
    rules: Mapping[str, Rule],
) -> Iterator[Accepted]:
    """The waivers that match no finding, of those whose files were all judged."""
    if not settings.waivers:
        return
    home = settings.folder.resolve()
    saw_all = any(home.is_relative_to(Path(folder).resolve()) for folder in walked)
    paths = [Path(settings.relative(report.path)).as_posix() for report in reports]
    unjudged = [Path(settings.relative(problem.path)).as_posix() for problem in unread]
    for waiver in settings.waivers:
        if any(map(waiver.files.match_file, unjudged)):
            continue
        own = [r for r, path in zip(reports, paths, strict=True) if waiver.files.match_file(path)]
        # A pattern with no slash also matches files of that name in other folders.
        saw_its_file = "/" in waiver.path and waiver.path.removeprefix("/") in paths
        ran = all(waiver.rule in report.ran and not report.cut_short for report in own)
        waived = (finding for report in own for finding, _ in report.waived)
        if (
            (saw_all or saw_its_file)
            and ran
            and not is_needed(waiver.rule, waiver.subjects, waived)
        ):
            severity = rules[waiver.rule].severity
            path = os.path.relpath(settings.file)
            yield Accepted(path, waiver.path, waiver.rule, severity, waiver.subjects, "waiver")
