"""A set of reference diagrams, to compare with and to start from."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..._engine import Engine
from ..._problems import Problem, Refused, unknown
from ...batch.project import Project
from ...files.source import File, Source
from .fingerprint import Fingerprint
from .score import Conventions, Likeness, compare
from .templates import BUNDLED, METADATA, Template, read_templates

if TYPE_CHECKING:
    from .retrieval import Hit, SearchIndex


class Ranked(NamedTuple):
    template: Template
    likeness: Likeness


class Library:
    """The diagram files under some paths, read once. With no path, the bundled templates.

    Args:
        engine: Its formats read the files, and its profile supplies the house style.
        jobs: The number of processes to read in; None for as many as the work repays.

    Raises:
        Refused: No diagram was found, or a metadata file is malformed.
    """

    def __init__(
        self, *paths: str | os.PathLike[str], engine: Engine | None = None, jobs: int | None = 1
    ) -> None:
        self.engine = engine or Engine()
        self.house = Conventions.of(self.engine.profile, self.engine.registry)
        project = Project("default", jobs=jobs, registry=self.engine.registry)
        places = [os.fspath(path) for path in paths or _bundled()]
        self._named = set(map(os.path.realpath, places))
        self.templates = list(read_templates(places, project))
        self.failures = list(project.problems(found_any=True))
        """Why a file that should have been a reference is none."""
        if not self.templates:
            nothing = Problem("input/none", f"no diagram was found in {', '.join(places)}")
            raise Refused(*self.failures or [nothing])

    def fingerprint(self, file: File | Fingerprint) -> Fingerprint:
        return file if isinstance(file, Fingerprint) else Fingerprint.of(self.engine.read(file))

    def rank(self, candidate: File | Fingerprint, path: str = "") -> list[Ranked]:
        """The candidate's likeness to every template, best first, ties by path.

        Its own file, which `path` names for a fingerprint, is left out if that merely lies in one
        of the library's folders: it would pass every gate.
        """
        if not isinstance(candidate, Fingerprint):
            candidate = Source.of(candidate)
            path = candidate.path
        itself = {os.path.realpath(path)} - self._named if path else set()
        others = [t for t in self.templates if not itself or os.path.realpath(t.path) not in itself]
        if not others:
            raise Refused.because("input/none", "the candidate is the only reference")
        own = self.fingerprint(candidate)
        ranking = [Ranked(t, compare(own, t.fingerprint, self.house)) for t in others]
        return sorted(ranking, key=lambda each: (-each.likeness.score, each.template.path))

    def search(self, request: str) -> list["Hit"]:
        """The templates that suit a request, best first. Empty if it matches nothing."""
        from .retrieval import favoured_first

        return favoured_first(
            self._index.search(request), lambda template: template.metadata.primary
        )

    @cached_property
    def _index(self) -> "SearchIndex":
        from .retrieval import SearchIndex

        return SearchIndex(self.templates)

    def named(self, name: str) -> Template:
        """The template with this path or file name. Letter case and the ending are optional."""
        exact = [t for t in self.templates if name in (t.path, os.path.basename(t.path))]
        found = exact or [
            t
            for t in self.templates
            if name.casefold() in (t.name.casefold(), os.path.basename(t.path).casefold())
        ]
        if not found:
            raise Refused(unknown("template", name, (t.name for t in self.templates)))
        if len(found) > 1:
            choices = f"give one of {', '.join(t.path for t in found)}"
            raise Refused.because("usage/template", f'several templates are "{name}"', choices)
        return found[0]


def _bundled() -> list[Path]:
    """Named one by one, so that no `.gitignore` above the installation can hide them."""
    return sorted(file for file in BUNDLED.iterdir() if file.name != METADATA)
