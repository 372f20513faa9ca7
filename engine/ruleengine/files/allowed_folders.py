"""A limit on the folders that may be touched, for the server. By default there is none."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from .._problems import Refused

_folders: ContextVar[tuple[Path, ...] | None] = ContextVar("folders", default=None)


@contextmanager
def confined_to(folders: Iterable[Path]) -> Iterator[None]:
    """Within the block, and in this thread, only files under these resolved folders are read."""
    token = _folders.set(tuple(folders))
    try:
        yield
    finally:
        _folders.reset(token)


def is_allowed(path: str | os.PathLike[str]) -> bool:
    """Whether the path, with its links and `..` followed, is in an allowed folder."""
    if (folders := _folders.get()) is None:
        return True
    return "\0" not in str(path) and any(map(Path(os.path.realpath(path)).is_relative_to, folders))


def require_allowed(path: str | os.PathLike[str]) -> None:
    """Refuse a path that is not allowed, in the same words whether or not it exists."""
    if (folders := _folders.get()) is None:
        return
    if not is_allowed(path):
        message = f"it is outside the allowed folders ({', '.join(map(str, folders))})"
        fix = "name a file under one of them, or send its content"
        raise Refused.because("input/outside", message, fix, path=os.fspath(path))
    # Opening a pipe would wait for ever.
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise Refused.because("input/read", "it is not a regular file", path=os.fspath(path))
