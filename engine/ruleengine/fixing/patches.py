"""A fix as a unified diff, for `patch` or for a person."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..files.source import Source
from ..output.terminal import printable
from ..reading.signatures import ZIP
from ..reading.zips import Zip

_NO_FINAL_NEWLINE = "\n\\ No newline at end of file\n"


class _ChangedLines(NamedTuple):
    """Some lines of the old text, and those that stand in their place in the new."""

    old: range
    new: range


def readable(source: Source, data: bytes, context: int = 3) -> str:
    """A diff of the text. That of a zip shows each changed part, a tag to a line, for reading."""
    if data == source.data:
        return ""
    if not source.data.startswith(ZIP):
        return _diff(source, data, context)
    old, new = Zip(source.data), Zip(data)
    diffs = []
    for name in new.changed_since(old):
        part = Source(f"{source.path}/{name}", _one_tag_per_line(old.read(name)))
        diffs.append(_diff(part, _one_tag_per_line(new.read(name)), context))
    return "".join(diffs)


def _one_tag_per_line(part: bytes) -> bytes:
    return part.replace(b"><", b">\n<")


def _diff(source: Source, data: bytes, context: int) -> str:
    """Bytes that are not UTF-8, UTF-16 or UTF-32 are carried as surrogates."""
    codec = json.detect_encoding(data).removesuffix("-sig")
    # For `patch` only a line feed ends a line, where `splitlines` knows of other ends.
    old, new = (
        re.findall(r".*\n|.+", each.decode(codec, "surrogateescape"))
        for each in (source.data, data)
    )
    name = _header_name(source.path)
    groups = _grouped(_changes(old, new), context)
    hunks = (_hunk(changes, old, new, context) for changes in groups)
    lines = chain((f"--- {name}\n", f"+++ {name}\n"), *hunks)
    return "".join(line if line.endswith("\n") else line + _NO_FINAL_NEWLINE for line in lines)


def _changes(old: Sequence[str], new: Sequence[str]) -> Iterator[_ChangedLines]:
    """What lies between the runs of equal lines."""
    from rapidfuzz.distance import Levenshtein

    # With a hint it searches only near the diagonal, so the work is small where few lines differ.
    runs = Levenshtein.editops(old, new, score_hint=1).as_matching_blocks()
    in_old = in_new = 0
    for run in runs:
        if (in_old, in_new) != (run.a, run.b):
            yield _ChangedLines(range(in_old, run.a), range(in_new, run.b))
        in_old, in_new = run.a + run.size, run.b + run.size


def _grouped(changes: Iterator[_ChangedLines], context: int) -> list[list[_ChangedLines]]:
    """Changes whose context would meet go in one hunk."""
    groups: list[list[_ChangedLines]] = []
    for change in changes:
        if not groups or change.old.start - groups[-1][-1].old.stop > 2 * context:
            groups.append([])
        groups[-1].append(change)
    return groups


def _hunk(
    changes: list[_ChangedLines], old: Sequence[str], new: Sequence[str], context: int
) -> Iterator[str]:
    first, last = changes[0], changes[-1]
    before, after = min(context, first.old.start), min(context, len(old) - last.old.stop)
    was, now = (range(a.start - before, b.stop + after) for a, b in zip(first, last, strict=True))
    yield f"@@ -{was.start + 1},{len(was)} +{now.start + 1},{len(now)} @@\n"
    shown = was.start
    for change in changes:
        yield from (" " + line for line in old[shown : change.old.start])
        yield from ("-" + old[at] for at in change.old)
        yield from ("+" + new[at] for at in change.new)
        shown = change.old.stop
    yield from (" " + line for line in old[shown : was.stop])


def exact(source: Source, data: bytes) -> bytes:
    """Nothing is escaped, so that it applies. UTF-16 and UTF-32 stay decoded, for reading."""
    return readable(source, data).encode(errors="surrogateescape")


def for_a_terminal(source: Source, data: bytes) -> bytes:
    """Escapes are shown, and not obeyed."""
    lines = readable(source, data).split("\n")
    return "\n".join(printable(line.rstrip("\r").expandtabs()) for line in lines).encode()


def _header_name(path: str) -> str:
    """A name with a space is ended by a tab, and an odder one is written as a string in C."""
    if printable(path) == path == path.strip(' "'):
        return path + "\t" * (" " in path)
    quoted = re.sub(rb"[^\w ./-]", lambda odd: rb"\%03o" % ord(odd[0]), os.fsencode(path))
    return f'"{quoted.decode()}"'
