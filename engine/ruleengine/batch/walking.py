"""Finding the files under a path, as git would."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .._problems import Problem, Refused
from .._registry import Registry
from ..files.allowed_folders import is_allowed, require_allowed
from ..files.source import Source
from .git import Ignores

# Other people's code and tools' own state, whether or not git is told to ignore them.
_SKIPPED_FOLDERS = {
    *(".git", ".hg", ".svn", ".tox", ".venv", "__pycache__", "node_modules", "site-packages"),
    *(".history", ".ipynb_checkpoints", ".trash", "__MACOSX"),
}
_BACKUP = re.compile(
    r"""
      ^[.~]\$                                   # draw.io Desktop, and Office's locks
    | ^\.[_\#] | ^\#.*\#$                       # macOS's attributes, and Emacs
    | (~|\.(bak|bkp|dtmp|orig|rej|swp))$
    | _(?-i:BACKUP|BASE|LOCAL|REMOTE)_\d+\.     # git mergetool
    """,
    re.I | re.X,
)
_GLANCE_BYTES = 16384


def walk(folder: str) -> Iterator[str | Problem]:
    """Each regular file and broken link in a stable order, or why a folder cannot be listed.

    Links to folders are not followed, so no loop is.
    """
    require_allowed(folder)
    pending = [(folder, Ignores.at(Path(os.path.abspath(folder))))]
    while pending:
        here, ignores = pending.pop()
        try:
            entries = sorted(os.scandir(here), key=lambda entry: entry.name)
            kept = [entry for entry in entries if not _skipped(entry, ignores)]
        except OSError as error:
            yield Problem("input/read", error.strerror or str(error), here)
            continue
        except Refused as refusal:
            yield from refusal.problems
            continue
        paths = {entry: entry.path.removeprefix(f".{os.sep}") for entry in kept}
        for path in paths.values():
            if (os.path.isfile(path) or not os.path.exists(path)) and is_allowed(path):
                yield path
        folders = (paths[e] for e in reversed(kept) if e.is_dir(follow_symlinks=False))
        pending += [(path, ignores.inside(Path(os.path.abspath(path)))) for path in folders]


def is_left_out(path: str) -> bool:
    """Whether a walk from the current folder passes over this file for its name or its folder's."""
    *folders, name = Path(os.path.relpath(path)).parts
    return bool(_BACKUP.search(name) or _SKIPPED_FOLDERS.intersection(folders))


def may_be_diagram(path: str, registry: Registry) -> bool:
    """False if the start of the file shows that no format could read it."""
    glances = {known.glance for known in registry.formats.values()}
    if registry.promises_diagram(path):
        return True
    try:
        start = start_of(path)
        return any(glance is None or glance(start) for glance in glances)
    except Exception:
        # Reading the whole file will say what is wrong. A broken link leads to no file.
        return os.path.exists(path)


def start_of(path: str) -> Source:
    with open(path, "rb") as file:
        return Source(path, file.read(_GLANCE_BYTES))


def _skipped(entry: os.DirEntry[str], ignores: Ignores) -> bool:
    is_folder = entry.is_dir(follow_symlinks=False)
    if entry.name in _SKIPPED_FOLDERS or (not is_folder and _BACKUP.search(entry.name)):
        return True
    return ignores.hides(os.path.abspath(entry.path), is_folder)
