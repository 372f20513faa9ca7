"""Finds a profile's files, those that they extend, and the rules that they define."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, evolve, field, frozen

from ._model import RuleSettings
from ._problems import Refused, unknown
from ._registry import Registry
from .files.allowed_folders import require_allowed
from .files.definitions import Definition
from .files.loading import load
from .files.settings import Settings
from .files.source import Source

DEFAULT = "default"
_DEEPEST = 100
_SETTINGS_FILES = ("ruleengine.toml", "pyproject.toml")


@frozen
class ProfileFile:
    extends: str | tuple[str, ...] = DEFAULT
    description: str = ""
    families: tuple[str, ...] = ()
    gate: tuple[str, ...] | None = None
    exclusive: bool = False
    requires: tuple[str, ...] = ()
    accepts: tuple[str, ...] = ()
    define: Mapping[str, Definition] = Factory(dict)
    rules: Mapping[str, RuleSettings] = Factory(dict)
    evidence: Mapping[str, Any] = Factory(dict)
    path: str = field(default="", metadata={"stored": False})


class Layers:
    """The files of some profiles, each once, and each after all that it extends."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._files: dict[str, ProfileFile] = {}

    def __iter__(self) -> Iterator[ProfileFile]:
        return iter(self._files.values())

    def add(
        self, names: str | Iterable[str], folder: Path = Path(), children: Sequence[str] = ()
    ) -> "Layers":
        """Add profiles by name, or by the path of a file or of a folder of them.

        `children` are the files that led to these, the one that names them last.
        """
        for name in [names] if isinstance(names, str) else names:
            for source in self._sources(name, folder, children[-1] if children else ""):
                place = os.path.realpath(source.path)
                if len(children) > _DEEPEST or place in map(os.path.realpath, children):
                    message, fix = f'"extends" leads back to "{name}"', "break the cycle"
                    raise Refused.because("profile/cycle", message, fix, path=children[-1])
                if place not in self._files:
                    file = evolve(load(source.toml(), ProfileFile, source.path), path=source.path)
                    if name.lower() != DEFAULT:
                        parents = file.extends or DEFAULT
                        self.add(parents, Path(source.path).parent, (*children, source.path))
                    self._files[place] = file
        return self

    def add_settings(self, settings: Settings) -> None:
        """Add what the settings extend, and then the rules that they define."""
        *_, profile = self
        self.add(settings.extends, settings.folder, (settings.file,))
        own = ProfileFile(description=profile.description, define=settings.define)
        self._files[""] = evolve(own, path=settings.file)

    @property
    def definitions(self) -> dict[str, Definition]:
        """Of two with one name, the later wins whole."""
        return {
            id: evolve(definition, file=definition.file or file.path)
            for file in self
            for id, definition in file.define.items()
        }

    def _sources(self, name: str, folder: Path, child: str) -> list[Source]:
        if known := self._registry.profiles.get(name.lower()):
            return [Source(str(known), known.read_bytes())]
        require_allowed(path := folder / name)
        if name and os.path.isdir(path):
            return _in_pack(path, child)
        if child and name.lower().endswith(".toml") and not os.path.exists(path):
            message = f'"extends" names {path}, which does not exist'
            raise Refused.because("input/read", message, "give a path from this file", path=child)
        if name.lower().endswith(".toml") or os.path.isfile(path):
            return [Source.read(path)]
        problem = unknown("profile", name, self._registry.profiles, child)
        raise Refused(problem, *self._registry.problems)


def _in_pack(folder: Path, child: str) -> list[Source]:
    files = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
    if sources := [Source.read(file) for file in files if file.name not in _SETTINGS_FILES]:
        return sources
    message = f"the folder {folder} holds no profile"
    raise Refused.because("input/read", message, "name a folder of .toml files", path=child)


def installed_definitions(registry: Registry, names: Iterable[str]) -> dict[str, Definition]:
    """Those of each installed profile that one of these rules or families is named after."""
    packs = {name.partition("/")[0] for name in names if name not in registry.rules}
    return Layers(registry).add(sorted(packs & registry.profiles.keys())).definitions


def with_installed_definitions(registry: Registry) -> Registry:
    """The registry with the rules of every installed profile, for listing and testing them."""
    for name in registry.profiles:
        try:
            definitions = Layers(registry).add(name).definitions
            registry = defining(registry, definitions | registry.definitions)
        except Refused as refusal:
            registry = registry.with_rules()
            registry.problems += refusal.problems
    return registry


def defining(registry: Registry, definitions: Mapping[str, Definition]) -> Registry:
    """The registry with these rules as well. It is left as it is."""
    if not definitions:
        return registry
    from .defined.rules import with_definitions

    return with_definitions(registry, definitions)
