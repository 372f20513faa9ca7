"""What git ignores and what it tracks, read from its files. git itself is never started."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self
from unicodedata import normalize

from .._problems import Refused
from ..files.allowed_folders import is_allowed
from ..files.settings import patterns
from ..files.source import Source


class _Pattern(NamedTuple):
    """One line of a `.gitignore`, or of `info/exclude`."""

    base: str
    regex: re.Pattern[str]
    ignores: bool
    only_folders: bool


class _Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        # In a linked work tree or a submodule, `.git` is a file that names the real folder.
        link = _text(root / ".git").removeprefix("gitdir:").strip()
        self._own = root / (link or ".git")
        self._common = self._own / _text(self._own / "commondir").strip()

    def excludes(self) -> tuple[_Pattern, ...]:
        return _patterns(self._common / "info" / "exclude", self.root)

    def tracks(self, path: str) -> bool:
        """Whether the index holds this file, or any file under this folder."""
        return normalize("NFC", Path(path).relative_to(self.root).as_posix()) in self._tracked

    @cached_property
    def _tracked(self) -> set[str]:
        tracked: set[str] = set()
        # A split index keeps most of its entries in a second file.
        for index in (self._own / "index", *self._own.glob("sharedindex.*")):
            for name in (
                self._names_in(index) if os.path.isfile(index) and is_allowed(index) else ()
            ):
                while name and name not in tracked:
                    tracked.add(name)
                    name = name.rpartition("/")[0]
        return tracked

    def _names_in(self, index: Path) -> list[str]:
        from dulwich.index import read_index
        from dulwich.object_format import SHA1, SHA256

        is_sha256 = re.search(r"(?i)objectformat\s*=\s*sha256", _text(self._common / "config"))
        try:
            with index.open("rb") as file:
                entries = read_index(file, SHA256 if is_sha256 else SHA1)
                return [normalize("NFC", os.fsdecode(entry.name)) for entry in entries]
        except Exception:  # dulwich raises many kinds.
            message = "git's index cannot be read, so a tracked diagram could be taken for ignored"
            fix = "see what `git status` says, or name the files"
            raise Refused.because("input/git-index", message, fix, path=str(index)) from None


class Ignores(NamedTuple):
    """What decides whether git ignores the entries of one folder. Paths are absolute."""

    repository: _Repository | None = None
    patterns: tuple[_Pattern, ...] = ()
    only_tracked: bool = False
    """The folder itself is ignored, and was entered for the tracked files in it."""

    @classmethod
    def at(cls, folder: Path) -> "Ignores":
        """For a folder that was asked for by name. It is walked even if git ignores it."""
        chain = [folder, *folder.parents]
        top = next((depth for depth, place in enumerate(chain) if _is_root(place)), 0)
        ignores = Ignores()
        for place in reversed(chain[: top + 1]):
            if ignores._match(str(place), is_folder=True):
                return Ignores(ignores.repository)._with_own(folder)
            ignores = ignores.inside(place)
        return ignores

    def inside(self, folder: Path) -> "Ignores":
        """For a folder that is one of these entries. A repository in it starts afresh."""
        if _is_root(folder):
            repository = _Repository(folder)
            return Ignores(repository, repository.excludes())._with_own(folder)
        is_ignored = self.only_tracked or self._match(str(folder), is_folder=True)
        return self._replace(only_tracked=is_ignored)._with_own(folder)

    def hides(self, path: str, is_folder: bool) -> bool:
        is_ignored = self.only_tracked or self._match(path, is_folder)
        return is_ignored and not (self.repository and self.repository.tracks(path))

    def _with_own(self, folder: Path) -> Self:
        return self._replace(patterns=self.patterns + _patterns(folder / ".gitignore", folder))

    def _match(self, path: str, is_folder: bool) -> bool:
        """The last line that names the path itself decides. pathspec also matches what lies under
        a named folder, and marks that with `ps_d`; but those folders are decided already."""
        for base, regex, ignores, only_folders in reversed(self.patterns):
            found = regex.search(path.removeprefix(base).replace(os.sep, "/"))
            if found and not found.groupdict().get("ps_d") and (is_folder or not only_folders):
                return ignores
        return False


def _is_root(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _patterns(file: Path, folder: Path) -> tuple[_Pattern, ...]:
    base = os.path.join(folder, "")
    return tuple(
        _Pattern(base, pattern.regex, bool(pattern.include), line.rstrip(" ").endswith("/"))
        for line in _text(file).splitlines()
        for pattern in patterns([re.sub("/ *$", "", line)]).patterns
        if pattern.regex
    )


def _text(file: Path) -> str:
    try:
        # Opening a pipe would wait for ever.
        return Source.read(file).lenient_text() if os.path.isfile(file) else ""
    except Refused:
        return ""
