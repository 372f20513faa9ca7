"""Checking many files, each under the settings that are nearest to it."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from attrs import evolve

from . import limits
from ._choosing import NO_SUCH_DIAGRAM
from ._engine import NOT_A_DIAGRAM, Engine
from ._groupings import shared
from ._problems import Problem, Refused
from ._registry import Registry
from ._report import Report, Result
from ._settings import Settings
from ._source import TOO_LARGE, Source
from ._walking import walk

T = TypeVar("T")
STANDARD_INPUT = "-"


class Target(NamedTuple):
    path: str
    named: bool
    """It was asked for outright, rather than found in a folder."""


class Project:
    """Finds files and settings. `profile` and `strict` win over what the settings say."""

    def __init__(self, profile: str | None = None, *, strict: bool = False) -> None:
        self.registry = Registry.installed()
        self.failures: list[Problem] = list(self.registry.problems)
        self._profile, self._strict = profile, strict
        self._settings: dict[str, Settings] = {}
        self._engines: dict[str, Engine] = {}

    def settings(self, path: str) -> Settings:
        if (folder := os.path.dirname(os.path.abspath(path))) not in self._settings:
            found = Settings.nearest(folder)
            self._settings[folder] = evolve(found, strict=found.strict or self._strict)
        return self._settings[folder]

    def engine(self, path: str) -> Engine:
        if (settings := self.settings(path)).file not in self._engines:
            engine = Engine(self._profile, settings=settings, registry=self.registry)
            self._engines[settings.file] = engine
        return self._engines[settings.file]

    def targets(self, paths: Sequence[str]) -> list[Target]:
        """The files that these paths stand for, each once. No path means the current folder."""
        found: dict[str, Target] = {}
        for path in paths or [os.curdir]:
            if not os.path.isdir(path):
                found[os.path.abspath(path)] = Target(path, named=True)
                continue
            for entry in walk(path):
                if isinstance(entry, Problem):
                    self.failures.append(entry)
                elif not self._excluded(entry):
                    found.setdefault(os.path.abspath(entry), Target(entry, named=False))
        return list(found.values())

    def _excluded(self, path: str) -> bool:
        try:
            return self.settings(path).excludes(path)
        except Refused as refusal:
            self.failures += refusal.problems
            return True

    def each(self, targets: Iterable[Target], work: Callable[[Engine, Source], T]) -> Iterator[T]:
        """Work on each diagram file. What is refused goes to `failures`, and the rest go on."""
        for target in targets:
            try:
                yield work(self.engine(target.path), _source(target.path))
            except Refused as refusal:
                problems = refusal.in_file(target.path).problems
                self.failures += (p for p in problems if not self._passed_over(target, p))

    def _passed_over(self, target: Target, problem: Problem) -> bool:
        if target.named or problem.path != target.path:
            return False
        foreign = problem.code in (NOT_A_DIAGRAM, TOO_LARGE)
        expected = self.registry.promises_diagram(target.path)
        return problem.code == NO_SUCH_DIAGRAM or (foreign and not expected)

    def problems(self, found_any: bool) -> tuple[Problem, ...]:
        """All that went wrong, each once. Finding no diagram is a failure too."""
        problems = {str(problem): problem for problem in self.failures}.values()
        nothing = Problem("input/none", "no diagram was found", fixes=("name a file or a folder",))
        return tuple(problems or [nothing] * (not found_any))

    def check(
        self, paths: Sequence[str], keep: Callable[[Report], Report] | None = None, **inputs: Any
    ) -> Result:
        """Judge all the diagrams under these paths. `inputs` are those of `Engine.check`.

        Reports let go of their diagrams; `keep` may first take from each what it needs.
        """
        targets = self.targets(paths)
        if len(targets) > 1 and "groupings" in inputs:
            files = self.each(targets, Engine.read)
            inputs["groupings"] = shared(inputs["groupings"], chain.from_iterable(files))
        found = self.each(targets, lambda engine, source: engine.reports(source, **inputs))
        reports = tuple(evolve(keep(r) if keep else r, diagram=None) for batch in found for r in batch)
        profile = self._profile or next((report.profile for report in reports), "default")
        return Result(profile, reports, self.problems(bool(reports)))


def _source(path: str) -> Source:
    if path == STANDARD_INPUT:
        return Source(path, sys.stdin.buffer.read(limits.FILE_BYTES))
    return Source.read(path)
