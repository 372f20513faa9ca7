"""Finding reference files, with what `template-metadata.json` beside them says."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from ..._engine import Engine
from ..._problems import Problem, Refused, unknown
from ...batch.project import STANDARD_INPUT, Project, Target
from ...files.loading import load
from ...files.source import Source
from .fingerprint import Fingerprint

BUNDLED = Path(__file__).with_name("bundled")
METADATA = "template-metadata.json"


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


def read_templates(paths: Iterable[str], project: Project) -> Iterator[Template]:
    """Each diagram file under these paths, once. What cannot be read is among `project.failures`.

    A blank one is left out, since any other blank would score 100 against it.

    Raises:
        Refused: A metadata file is malformed.
    """
    metadata_in = cache(_metadata_in)
    targets = _targets(paths, project)
    named = {target.path for target in targets if target.named}
    for source, fingerprint in project.each(targets, _fingerprinted):
        folder, name = os.path.split(source.path)
        if fingerprint.vertices or fingerprint.edges:
            yield Template(source, fingerprint, metadata_in(folder).get(name, Metadata()))
        elif source.path in named:
            message = "it draws nothing, so it is no reference"
            project.failures.append(Problem("input/blank", message, source.path))


def _targets(paths: Iterable[str], project: Project) -> list[Target]:
    """A file and a link to it are one reference, and standard input is none."""
    found: dict[str, Target] = {}
    for target in project.targets(
        [os.path.abspath(p) if p == STANDARD_INPUT else p for p in paths]
    ):
        if target.named:
            found[os.path.realpath(target.path)] = target
        elif os.path.basename(target.path) != METADATA:
            found.setdefault(os.path.realpath(target.path), target)
    return list(found.values())


def _fingerprinted(engine: Engine, source: Source) -> tuple[Source, Fingerprint]:
    return source, Fingerprint.of(engine.read(source))


def _metadata_in(folder: str) -> Mapping[str, Metadata]:
    if not os.path.lexists(path := os.path.join(folder, METADATA)):
        return {}
    entries = load(Source.read(path).json(), _MetadataFile, path).templates
    present = set(os.listdir(folder or os.curdir)) - {METADATA}
    if unknown_names := [name for name in entries if name not in present]:
        raise Refused(*(_unknown_template(name, present, path) for name in unknown_names))
    return entries


def _unknown_template(name: str, present: Iterable[str], path: str) -> Problem:
    problem, pointer = unknown("file", name, present, path), f"/templates/{name}"
    return evolve(problem, message=f"{pointer}: {problem.message}", pointer=pointer)
