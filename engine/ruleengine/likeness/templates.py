"""Finding reference files, with what `template-metadata.json` beside them says."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from .._engine import NOT_A_DIAGRAM, Engine
from .._loading import load
from .._problems import Problem, Refused, unknown
from .._source import TOO_LARGE, Source
from ..batch.walking import may_be_diagram, walk
from .fingerprint import Fingerprint

BUNDLED = Path(__file__).with_name("bundled")
METADATA = "template-metadata.json"
_FOREIGN = (NOT_A_DIAGRAM, TOO_LARGE)


@frozen
class Metadata:
    title: str = ""
    summary: str = ""
    family: str = ""
    level: str = ""
    domain: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    products: tuple[str, ...] = ()
    fallback_templates: tuple[str, ...] = ()
    primary: bool = False
    """It is the first choice of its family."""
    generic: bool = False
    """It is a fair start for any subject."""


@frozen
class _MetadataFile:
    templates: Mapping[str, Metadata]
    version: int = 1
    purpose: str = ""


@frozen(eq=False)
class Template:
    source: Source
    fingerprint: Fingerprint
    metadata: Metadata = Metadata()

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def name(self) -> str:
        return Path(self.path).stem

    @property
    def names(self) -> tuple[str, ...]:
        """All that it is known by."""
        return self.name, self.metadata.title, self.metadata.level, *self.metadata.aliases

    @property
    def topics(self) -> tuple[str, ...]:
        known = self.metadata
        return known.family, known.domain, *known.tags, *known.products


def read_templates(
    paths: Iterable[str], engine: Engine, problems: list[Problem]
) -> Iterator[Template]:
    """Each diagram file under these paths, once. What cannot be read goes to `problems`.

    A blank one is left out, since any other blank would score 100 against it.

    Raises:
        Refused: A metadata file is malformed.
    """
    metadata_in = cache(_metadata_in)
    for path, named in _files(paths, engine, problems):
        folder, name = os.path.split(path)
        try:
            source = Source.read(path)
            fingerprint = Fingerprint.of(engine.read(source))
        except Refused as refusal:
            expected = named or engine.registry.promises_diagram(path)
            problems += (p for p in refusal.problems if expected or p.code not in _FOREIGN)
            continue
        if fingerprint.vertices or fingerprint.edges:
            yield Template(source, fingerprint, metadata_in(folder).get(name, Metadata()))
        elif named:
            problems.append(Problem("input/blank", "it draws nothing, so it is no reference", path))


def _files(paths: Iterable[str], engine: Engine, problems: list[Problem]) -> list[tuple[str, bool]]:
    """Each file, and whether it was named outright."""
    found: dict[str, tuple[str, bool]] = {}
    for path in paths:
        if not os.path.isdir(path):
            found[os.path.realpath(path)] = path, True
            continue
        for entry in walk(path):
            if isinstance(entry, Problem):
                problems.append(entry)
            elif os.path.basename(entry) != METADATA and may_be_diagram(entry, engine.registry):
                found.setdefault(os.path.realpath(entry), (entry, False))
    return list(found.values())


def _metadata_in(folder: str) -> Mapping[str, Metadata]:
    if not os.path.lexists(path := os.path.join(folder, METADATA)):
        return {}
    entries = load(Source.read(path).json(), _MetadataFile, path).templates
    present = set(os.listdir(folder or os.curdir)) - {METADATA}
    if strays := [name for name in entries if name not in present]:
        raise Refused(*(_stray(name, present, path) for name in strays))
    return entries


def _stray(name: str, present: Iterable[str], path: str) -> Problem:
    problem, pointer = unknown("file", name, present, path), f"/templates/{name}"
    return evolve(problem, message=f"{pointer}: {problem.message}", pointer=pointer)
