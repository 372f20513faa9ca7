"""Where a picture spells each name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from .scene import TextLine

_QUALIFIER = re.compile(r"^.*::|^/")
_AFTER_NAME = re.compile(r"[:/({<\[]")


def spellings(names: Iterable[str], lines: Sequence[TextLine]) -> dict[str, list[range]]:
    """For each name, as `letters`, the stretches of lines that show it.

    A name may be wrapped, and a modelling tool may show it as `Package::Name / role: Type`.
    """
    known = sorted(set(names) - {""})
    found: defaultdict[str, list[range]] = defaultdict(list)
    for start, line in enumerate(lines):
        for opening in dict.fromkeys((line.letters, _QUALIFIER.sub("", line.letters))):
            for name, stop in _spelled_from(opening, start, lines, known):
                found[name].append(range(start, stop))
    return dict(found)


def _spelled_from(
    said: str, start: int, lines: Sequence[TextLine], known: Sequence[str]
) -> Iterator[tuple[str, int]]:
    settled = 0
    for stop in range(start + 1, len(lines) + 1):
        for end in (*(mark.start() for mark in _AFTER_NAME.finditer(said, settled)), len(said)):
            if end > settled and _first_from(said[:end], known) == said[:end]:
                yield said[:end], stop
        # The next name in order that is longer than `said` is the only one that need be tried.
        if not said or stop == len(lines) or not _first_from(said + "\0", known).startswith(said):
            return
        settled, said = len(said), said + lines[stop].letters


def _first_from(text: str, known: Sequence[str]) -> str:
    place = bisect_left(known, text)
    return known[place] if place < len(known) else ""
