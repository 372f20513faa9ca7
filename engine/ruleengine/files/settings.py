"""A project's settings, and the waivers by which it accepts single findings."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Self

from attrs import Factory, evolve, field, frozen

from .._model import RuleSettings
from .allowed_folders import is_allowed
from .definitions import Definition
from .loading import load
from .source import Source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def patterns(lines: Sequence[str]) -> "GitIgnoreSpec":
    """Path patterns in the manner of `.gitignore`. As in git, a malformed one matches nothing."""
    from pathspec import GitIgnoreSpec

    # The other backends, which it takes if they are installed, cannot be sent to a worker.
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines), backend="simple")


def _is_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return bool(GitIgnoreSpec.from_lines([line]))
    except (ValueError, re.error):
        return False


def _pattern(_: object, __: object, line: str) -> None:
    if line.split("/")[0] in (".", ".."):
        raise ValueError(f'"{line}" can match nothing: leave out the leading dots')
    if not _is_pattern(line):
        raise ValueError(f'"{line}" is not a path pattern')


def _each_a_pattern(owner: object, attribute: object, lines: Sequence[str]) -> None:
    for line in lines:
        _pattern(owner, attribute, line)


def _says_why(_: object, __: object, reason: str) -> None:
    if not reason.strip():
        raise ValueError("a waiver needs a reason")


@frozen(slots=False)
class Waiver:
    rule: str
    path: str = field(validator=_pattern)
    reason: str = field(validator=_says_why)
    subjects: tuple[str, ...] = ()

    @cached_property
    def files(self) -> "GitIgnoreSpec":
        return patterns([self.path])


@frozen(slots=False)
class Override:
    """What differs for the files that match some patterns."""

    paths: tuple[str, ...] = field(validator=_each_a_pattern)
    profile: str | None = None
    strict: bool | None = None
    rules: Mapping[str, RuleSettings] = Factory(dict)

    @cached_property
    def files(self) -> "GitIgnoreSpec":
        return patterns(self.paths)


@frozen(slots=False)
class Settings:
    profile: str = "default"
    extends: str | tuple[str, ...] = ()
    """Further profiles and packs, which apply on top of whichever profile is chosen."""
    strict: bool = False
    define: Mapping[str, Definition] = Factory(dict)
    exclude: tuple[str, ...] = field(default=(), validator=_each_a_pattern)
    rules: Mapping[str, RuleSettings] = Factory(dict)
    waivers: tuple[Waiver, ...] = ()
    overrides: tuple[Override, ...] = ()
    baseline: str = ""
    """The file of the findings that the project has accepted."""
    file: str = field(default="", metadata={"stored": False})
    """Where the settings came from. Paths in them count from its folder."""

    @classmethod
    def nearest(cls, folder: str | os.PathLike[str]) -> Self:
        """The settings in this folder or the closest one above it. They win whole."""
        if not (found := nearest_file(folder)):
            return cls()
        file, data = found
        return evolve(load(data, cls, str(file)), file=str(file))

    @property
    def folder(self) -> Path:
        return Path(self.file).parent

    def relative(self, path: str) -> str:
        """A path as the patterns in these settings see it."""
        return os.path.relpath(path or "-", self.folder)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and self._excluded.match_file(self.relative(path))

    @cached_property
    def _excluded(self) -> "GitIgnoreSpec":
        return patterns(self.exclude)

    def overrides_for(self, path: str) -> tuple[int, ...]:
        """The positions of the overrides that apply to a file."""
        numbered = enumerate(self.overrides)
        return tuple(n for n, each in numbered if each.files.match_file(self.relative(path)))

    def overridden(self, positions: Iterable[int]) -> Self:
        """These settings with some of their overrides applied in turn, key by key."""
        settings = evolve(self, overrides=())
        for override in (self.overrides[position] for position in positions):
            rules = dict(settings.rules)
            for name, over in override.rules.items():
                rules[name] = _merged(rules.get(name, RuleSettings()), over)
            strict = settings.strict if override.strict is None else override.strict
            profile = override.profile or settings.profile
            settings = evolve(settings, profile=profile, strict=strict, rules=rules)
        return settings

    def waivers_for(self, path: str) -> list[Waiver]:
        return [waiver for waiver in self.waivers if waiver.files.match_file(self.relative(path))]


def nearest_file(folder: str | os.PathLike[str]) -> tuple[Path, object] | None:
    """The file whose settings govern a folder, with those settings as plain data."""
    start = Path(os.path.abspath(folder))
    for place in takewhile(is_allowed, (start, *start.parents)):
        if os.path.isfile(file := place / "ruleengine.toml"):
            return file, Source.read(file).toml()
        if os.path.isfile(file := place / "pyproject.toml"):
            source = Source.read(file)
            tools = source.toml().get("tool") if source.mentions("ruleengine") else None
            if isinstance(tools, dict) and "ruleengine" in tools:
                return file, tools["ruleengine"]
    return None


def _merged(under: RuleSettings, over: RuleSettings) -> RuleSettings:
    return RuleSettings(
        under.enabled if over.enabled is None else over.enabled,
        over.severity or under.severity,
        {**under.options, **over.options},
        over.reason or under.reason,
    )
