"""A set of reference diagrams, to compare with and to start from."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from .._engine import Engine
from .._problems import Problem, Refused, unknown
from .._source import File
from .fingerprint import Fingerprint
from .score import Conventions, Likeness, compare
from .templates import BUNDLED, Template, read_templates

if TYPE_CHECKING:
    from .retrieval import Hit, Index


class Ranked(NamedTuple):
    template: Template
    likeness: Likeness


class Library:
    """The diagram files under some paths, read once. With no path, the bundled templates.

    Args:
        engine: It reads the files, and its profile supplies the house style.

    Raises:
        Refused: No diagram was found, or a metadata file is malformed.
    """

    def __init__(self, *paths: str | os.PathLike[str], engine: Engine | None = None) -> None:
        self.engine = engine or Engine()
        self.house = Conventions.of(self.engine.profile, self.engine.registry)
        self.failures: list[Problem] = list(self.engine.registry.problems)
        """Why a file that should have been a reference is none."""
        places = [os.fspath(path) for path in paths or [BUNDLED]]
        self.templates = list(read_templates(places, self.engine, self.failures))
        if not self.templates:
            nothing = Problem("input/none", f"no diagram was found in {', '.join(places)}")
            raise Refused(*self.failures or [nothing])

    def fingerprint(self, file: File | Fingerprint) -> Fingerprint:
        return file if isinstance(file, Fingerprint) else Fingerprint.of(self.engine.read(file))

    def rank(self, candidate: File | Fingerprint) -> list[Ranked]:
        """The candidate's likeness to every template, best first, ties by path."""
        own = self.fingerprint(candidate)
        ranking = [Ranked(t, compare(own, t.fingerprint, self.house)) for t in self.templates]
        return sorted(ranking, key=lambda each: (-each.likeness.score, each.template.path))

    def search(self, request: str) -> list["Hit"]:
        """The templates that suit a request, best first. Empty if it matches nothing."""
        from .retrieval import favouring

        return favouring(self._index.search(request), lambda template: template.metadata.primary)

    @cached_property
    def _index(self) -> "Index":
        from .retrieval import Index

        return Index(self.templates)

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
