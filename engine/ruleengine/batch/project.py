"""Checking many files, each under the settings that are nearest to it."""

import os
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from attrs import evolve

from .. import limits
from .._engine import Engine, is_folder
from .._problems import Problem, Refused
from .._profile_files import with_installed_definitions
from .._registry import Registry
from .._report import Report, Result
from .._rule import Rule
from ..files.choosing import Folder, choose
from ..files.definitions import Definition
from ..files.groupings import shared_groupings
from ..files.settings import Settings
from ..files.source import UNREAD, Source
from ..output.terminal import some
from ..reading.code import may_hold_code
from .accepting import Baselines, unneeded_waivers
from .triage import triage
from .unread import unclaimed_diagram
from .walking import is_left_out, may_be_diagram, walk

T = TypeVar("T")
Keep = Callable[[Report], Report]
Progress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes on the outcomes of so many files, and may show how far they have got."""
STANDARD_INPUT = "-"
_CHOICES_SHOWN = 20

# Rough estimates of the work, and how much of it makes one more worker worth starting.
_SECONDS_PER_FILE, _SECONDS_PER_RENDER, _SECONDS_PER_BYTE = 0.005, 1.0, 5e-7
_SECONDS_WORTH_A_FORK, _SECONDS_WORTH_A_SPAWN = 0.15, 1.0


class Target(NamedTuple):
    path: str
    named: bool
    """It was asked for outright, rather than found in a folder."""


class Project:
    """Finds files and settings. `profile`, `strict` and `baseline` win over what the settings say.

    `jobs` is the number of processes to work in; None for as many as the work repays.
    With `write_baseline`, today's findings are written to `baseline`.
    With `as_found`, a named file is treated as if it had been found in a folder.
    `define` holds further rules, which are added to those of the settings.
    """

    def __init__(
        self,
        profile: str | None = None,
        *,
        strict: bool = False,
        baseline: str | None = None,
        write_baseline: bool = False,
        as_found: bool = False,
        define: Mapping[str, Definition] | None = None,
        jobs: int | None = 1,
        progress: Progress | None = None,
        registry: Registry | None = None,
    ) -> None:
        self.registry = registry or Registry.installed()
        self.failures: list[Problem] = list(self.registry.problems)
        self._profile, self._strict, self._jobs, self._progress = profile, strict, jobs, progress
        self.baselines = Baselines(baseline, write_baseline)
        self._walked: list[str] = []
        self._whole_files = True
        self.unread: dict[str, Problem] = {}
        self._as_found, self._define = as_found, define or {}
        self._settings: dict[str, Settings] = {}
        self._engines: dict[str, Engine] = {}
        self._piped: dict[str, Source] = {}

    def settings(self, path: str) -> Settings:
        if (folder := os.path.dirname(os.path.abspath(path))) not in self._settings:
            found = Settings.nearest(folder)
            if self._strict:
                overrides = tuple(evolve(each, strict=None) for each in found.overrides)
                found = evolve(found, strict=True, overrides=overrides)
            self._settings[folder] = evolve(
                found,
                baseline=self.baselines.given or found.baseline,
                define={**found.define, **self._define},
            )
        return self._settings[folder]

    def engine(self, path: str) -> Engine:
        if (settings := self.settings(path)).file not in self._engines:
            engine = Engine(self._profile, settings=settings, registry=self.registry)
            self.baselines.of(settings)  # One that cannot be read is a mistake in the settings.
            self._engines[settings.file] = engine
        return self._engines[settings.file].for_path(path)

    @property
    def rules(self) -> dict[str, Rule]:
        """The installed rules, and those that the settings and profiles in use define."""
        registries = (self.registry, *(engine.registry for engine in self._engines.values()))
        return {id: rule for registry in registries for id, rule in registry.rules.items()}

    def catalogue(self) -> Registry:
        """Every rule that is installed, or that is defined for the current folder."""
        return with_installed_definitions(self.engine(STANDARD_INPUT).registry)

    def targets(self, paths: Sequence[str]) -> list[Target]:
        """The files that these paths stand for, each once. No path means the current folder."""
        found: dict[str, Target] = {}
        for path in paths or [os.curdir]:
            if is_folder(path):
                entries: Iterable[str | Problem] = walk(path)
                self._walked.append(path)
            elif self._as_found and os.path.isfile(path):
                entries = [] if is_left_out(path) else [path]
            else:
                found[os.path.abspath(path)] = Target(path, named=True)
                continue
            for entry in entries:
                if isinstance(entry, Problem):
                    self.failures.append(entry)
                elif self._excluded(entry):
                    continue
                elif may_be_diagram(entry, self.registry):
                    found.setdefault(os.path.abspath(entry), Target(entry, named=False))
                else:
                    self._record_problem(unclaimed_diagram(entry, self.registry))
        return list(found.values())

    def _excluded(self, path: str) -> bool:
        try:
            return self.settings(path).excludes(path)
        except Refused as refusal:
            self.failures += refusal.problems
            return True

    def each(self, targets: Iterable[Target], work: Callable[[Engine, Source], T]) -> Iterator[T]:
        """Work on each diagram file. What is refused goes to `failures`, and the rest go on.

        Unless `jobs` is 1, `work` and what it returns must pickle. The order is that of `targets`.
        """
        targets = list(targets)
        outcomes = self._outcomes(work, [target.path for target in targets])
        shown = self._progress(outcomes, len(targets)) if self._progress else outcomes
        for outcome, target in zip(shown, targets, strict=True):
            if isinstance(outcome, Refused):
                for problem in outcome.problems:
                    is_own = problem.path == target.path  # Or else it is that of a given file.
                    self._record_problem(
                        triage(problem, target.named, self.registry) if is_own else problem
                    )
            else:
                yield outcome

    def _prepare_in_parent(self, path: str) -> Engine | Refused:
        """Do what no worker should: load the settings, and read what can be read only once."""
        try:
            if path not in self._piped and (path == STANDARD_INPUT or not os.path.isfile(path)):
                self._piped[path] = source_at(path)
            return self.engine(path)
        except Refused as refusal:
            return refusal

    def _outcomes(
        self, work: Callable[[Engine, Source], Any], paths: Sequence[str]
    ) -> Iterator[Any]:
        engines = {path: self._prepare_in_parent(path) for path in paths}
        task = partial(_attempt, work, engines, self._piped)
        if (count := min(self._jobs or _useful_workers(paths, self.registry), len(paths))) < 2:
            yield from map(task, paths)
            return
        from .workers import WorkerDied, map_in_workers

        # A fork would hide work that cannot reach a worker on other systems.
        pickle.dumps(work)
        for outcome, path in zip(map_in_workers(task, paths, count), paths, strict=True):
            if isinstance(outcome, WorkerDied):
                message = f"the worker died on this file ({outcome.cause})"
                outcome = Refused.because(
                    "internal/worker", message, "try the file alone", path=path
                )
            yield outcome

    def _record_problem(self, problem: Problem | None) -> None:
        if problem and problem.code == UNREAD:
            self.unread.setdefault(os.path.abspath(problem.path), problem)
        elif problem:
            self.failures.append(problem)

    def problems(self, found_any: bool) -> tuple[Problem, ...]:
        """All that went wrong, each once. Finding no diagram is a failure too."""
        if not (self.failures or found_any):
            fix = "name a file or a folder"
            return (Problem("input/none", "no diagram was found", fixes=(fix,)),)
        return tuple({str(problem): problem for problem in self.failures}.values())

    def result(self, reports: Iterable[Report]) -> Result:
        """These reports, with all that went wrong while they were made."""
        reports = tuple(reports)
        profile = self._profile or next((report.profile for report in reports), "default")
        failures = self.problems(bool(reports) or self._as_found)
        unread = tuple(sorted(self.unread.values(), key=lambda problem: problem.path))
        return Result(profile, reports, failures, unread=unread, may_be_empty=self._as_found)

    def verdict(self, reports: Iterable[Report]) -> Result:
        """As `result`, less what the baselines accept, and with what need no longer be accepted."""
        result = self.result(reports)
        unneeded = [entry for report in result.reports for entry in report.unneeded]
        by_file = defaultdict(list)
        for report in result.reports:
            by_file[self.settings(report.path).file].append(report)
        for own in by_file.values() if self._whole_files else ():
            settings = self.settings(own[0].path)
            walked = [] if result.failures else self._walked
            unneeded += unneeded_waivers(settings, own, walked, result.unread, self.rules)
        result = evolve(result, unneeded=tuple(unneeded))
        return self.baselines.applied(result, self.settings, self._whole_files)

    def shared(self, targets: Sequence[Target], inputs: Mapping[str, Any]) -> dict[str, Any]:
        """The inputs of `Engine.check` as each of these files should get them, or `Refused`."""
        inputs = {name: value for name, value in inputs.items() if value is not None}
        self._whole_files = "diagram" not in inputs
        if len(targets) < 2:
            return inputs
        for name in [name for name in inputs if name not in ("diagram", "groupings")]:
            if is_folder(inputs[name]):
                inputs[name] = Folder(inputs[name])
            elif name in self.registry.given and self.registry.given[name].per_diagram:
                self.require_one_diagram(targets, inputs.get("diagram"), name)
        if "groupings" in inputs:
            files = self.each(targets, Engine.read)
            inputs["groupings"] = shared_groupings(inputs["groupings"], chain.from_iterable(files))
        return inputs

    def require_one_diagram(self, targets: Sequence[Target], wanted: str | None, by: str) -> None:
        """`by` is the flag that can serve only one."""
        found = self.each(targets, partial(_choices, wanted=wanted))
        if len(choices := list(chain.from_iterable(found))) > 1:
            message = f"--{by} needs exactly one diagram, and there are {len(choices)}"
            fix = f"name one file, and pick with --diagram: {some(choices, at_most=_CHOICES_SHOWN)}"
            raise Refused.because("usage/diagram", message, fix)

    def check(self, paths: Sequence[str], keep: Keep | None = None, **inputs: Any) -> Result:
        """Judge all the diagrams under these paths. `inputs` are those of `Engine.check`.

        Reports let go of their diagrams; `keep` may first take from each what it needs.
        """
        targets = self.targets(paths)
        judge = partial(_reports, keep=keep, inputs=self.shared(targets, inputs))
        return self.verdict(_compact(chain.from_iterable(self.each(targets, judge))))


def _attempt(
    work: Callable[[Engine, Source], T],
    engines: Mapping[str, Engine | Refused],
    piped: Mapping[str, Source],
    path: str,
) -> T | Refused:
    if isinstance(engine := engines[path], Refused):
        return engine
    try:
        return work(engine, piped.get(path) or Source.read(path))
    except Refused as refusal:
        return refusal.in_file(path)
    except Exception as error:
        return Refused.because("internal/crash", f"{type(error).__name__}: {error}", path=path)


def source_at(path: str) -> Source:
    if path != STANDARD_INPUT:
        return Source.read(path)
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    limits.enforce(len(data), limits.FILE_BYTES, "the size of standard input in bytes")
    return Source(path, data)


def _useful_workers(paths: Sequence[str], registry: Registry) -> int:
    """How many workers are worth starting for these files."""
    seconds = _SECONDS_PER_FILE * len(paths)
    for path in paths:
        if registry.checked is not None and may_hold_code(path, registry.languages.values()):
            seconds += _SECONDS_PER_RENDER
        with suppress(OSError):
            seconds += _SECONDS_PER_BYTE * os.path.getsize(path)
    if len(paths) < 2 or seconds < 2 * _SECONDS_WORTH_A_FORK:
        return 1
    from .workers import forks, processors

    return min(
        processors(), int(seconds / (_SECONDS_WORTH_A_FORK if forks() else _SECONDS_WORTH_A_SPAWN))
    )


def _choices(engine: Engine, source: Source, wanted: str | int | None) -> list[str]:
    chosen = choose(engine.read(source), wanted)
    return [f'{source.path} {index} "{diagram.name}"' for index, diagram in chosen.items()]


def _reports(
    engine: Engine, source: Source, keep: Keep | None, inputs: Mapping[str, Any]
) -> list[Report]:
    reports = engine.reports(source, **inputs)
    return [evolve(keep(report) if keep else report, diagram=None) for report in reports]


def _compact(reports: Iterable[Report]) -> Iterator[Report]:
    """Reports mostly list the same rules and metrics, so equal values share one object."""
    intern = dict[Any, Any]().setdefault
    for report in reports:
        yield evolve(
            report,
            ran=intern(report.ran, report.ran),
            not_run=tuple(intern(entry, entry) for entry in report.not_run),
            metrics={intern(name, name): intern(repr(m), m) for name, m in report.metrics.items()},
        )
