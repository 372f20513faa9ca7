"""What version control does to a file of any format. A parser would name only the symptom."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from .._problems import NotADiagram, Refused
from .source import Source

T = TypeVar("T")
_MARKER = re.compile(r"^(<{7}|={7}|>{7}|\|{7})(?: .*)?\r?$\n?", re.M)


def read_or_diagnose(read: Callable[[Source], T], source: Source, promised: bool) -> T:
    """`read(source)`, or a refusal that names the damage.

    Damage is looked for first, since a reader may find one side of a conflict and miss the other.

    Args:
        promised: The file's ending promises a diagram.
    """
    if not source.data.strip():
        raise NotADiagram("it is empty")
    if source.head.startswith("version https://git-lfs"):
        cause, fix = "this is a Git LFS pointer, not the file itself", "run `git lfs pull`"
        if promised:
            raise Refused.because("input/lfs-pointer", cause, fix, path=source.path)
        raise NotADiagram(f"{cause}; {fix}")
    if line := _conflict_line(source):
        if not promised:
            with suppress(Refused):
                read(_first_side(source))  # It raises NotADiagram for someone else's file.
        cause, fix = "it holds the markers of a merge conflict", "resolve the conflict"
        raise Refused.because("input/merge-conflict", cause, fix, path=source.path, line=line)
    return read(source)


def _conflict_line(source: Source) -> int | None:
    # A database or an archive may hold such lines as data, and git never merges one.
    if b"<<<<<<<" not in source.data or "\0" in source.head:
        return None
    text = source.lenient_text()
    first = {found[1][0]: found.start() for found in reversed([*_MARKER.finditer(text)])}
    return text.count("\n", 0, first["<"]) + 1 if "<" in first and ">" in first else None


def _first_side(source: Source) -> Source:
    """The file with each conflict resolved for its first side, which shows what the file was."""
    start, *rest = _MARKER.split(source.lenient_text())
    parts = zip(rest[::2], rest[1::2], strict=True)
    kept = (text for marker, text in parts if marker[0] in "<>")
    return Source(source.path, "".join((start, *kept)).encode())
