"""Finding the files under a path, as git would."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .._problems import Problem, Refused
from .._registry import Registry
from ..files.fence import admit, within
from ..files.settings import patterns
from ..files.source import Source


class _Ignore(NamedTuple):
    """One line of a `.gitignore`."""

    base: str
    regex: re.Pattern[str]
    ignores: bool
    only_folders: bool


Ignores = list[_Ignore]

# Other people's code and tools' own state, whether or not git is told to ignore them.
_FOREIGN = {".git", ".hg", ".svn", ".tox", ".venv", "__pycache__", "node_modules", "site-packages"}
_GLANCE_BYTES = 16384


def walk(folder: str) -> Iterator[str | Problem]:
    """Each regular file in a stable order, or the problem of a folder that cannot be listed.

    Links to folders are not followed, so no loop is.
    """
    admit(folder)
    pending = [(folder, _inherited(Path(os.path.abspath(folder))))]
    while pending:
        here, ignores = pending.pop()
        try:
            ignores = ignores + _ignores_in(Path(os.path.abspath(here)))
            entries = sorted(os.scandir(here), key=lambda entry: entry.name)
        except OSError as error:
            yield Problem("input/read", error.strerror or str(error), here)
            continue
        kept = [entry for entry in entries if not _ignored(entry, ignores)]
        paths = {entry: entry.path.removeprefix(f".{os.sep}") for entry in kept}
        yield from (path for path in paths.values() if os.path.isfile(path) and within(path))
        pending += [(paths[e], ignores) for e in reversed(kept) if e.is_dir(follow_symlinks=False)]


def may_be_diagram(path: str, registry: Registry) -> bool:
    """False if the start of the file shows that no format could read it."""
    glances = {known.glance for known in registry.formats.values()}
    if registry.promises_diagram(path):
        return True
    try:
        with open(path, "rb") as file:
            start = Source(path, file.read(_GLANCE_BYTES))
        return any(glance is None or glance(start) for glance in glances)
    except Exception:
        # Reading the whole file will say what is wrong.
        return True


def _inherited(folder: Path) -> Ignores:
    """What the folders above say, from the root of the repository down."""
    chain = [folder, *folder.parents]
    root = next((depth for depth, place in enumerate(chain) if os.path.exists(place / ".git")), 0)
    ignores: Ignores = []
    for place in reversed(chain[:root]):
        ignores += _ignores_in(place.parent)
        # A folder that was asked for by name is walked even if git ignores it, or one above it.
        if _matches(str(place), ignores, is_folder=True):
            return []
    return ignores


def _ignores_in(folder: Path) -> Ignores:
    if not os.path.isfile(file := folder / ".gitignore"):  # Opening a pipe would wait for ever.
        return []
    try:
        lines = Source.read(file).lenient_text().splitlines()
    except Refused:
        return []
    base = os.path.join(folder, "")
    return [
        _Ignore(base, pattern.regex, bool(pattern.include), line.rstrip(" ").endswith("/"))
        for line in lines
        for pattern in patterns([re.sub("/ *$", "", line)]).patterns
        if pattern.regex
    ]


def _ignored(entry: os.DirEntry[str], ignores: Ignores) -> bool:
    is_folder = entry.is_dir(follow_symlinks=False)
    return entry.name in _FOREIGN or _matches(os.path.abspath(entry.path), ignores, is_folder)


def _matches(path: str, ignores: Ignores, is_folder: bool) -> bool:
    """The last line that names the path itself decides. pathspec also matches what lies under a
    named folder, and marks that with `ps_d`; but the walk has decided on those folders already."""
    for base, regex, ignore, only_folders in reversed(ignores):
        found = regex.search(path.removeprefix(base).replace(os.sep, "/"))
        if found and not found.groupdict().get("ps_d") and (is_folder or not only_folders):
            return ignore
    return False
