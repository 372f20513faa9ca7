"""Where a line may break, and where it does: greedily, as in a browser."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .faces import FULL_WIDTH

Span = tuple[int, int]
"""From one position in a text up to another."""

CLOSE_CALL = 0.1
"""A line this near its limit may break either way, even in a font that has its own table."""
BLANKS = re.compile(r"[ \t\n\r\f]+")

# These follow what Chromium does with each pair of characters.
_ASCII = (
    r" +"
    r"|(?<=[-?])(?=[^\s\d!)\]},./:;?$])|(?<=\w-)(?=\d)|(?<=\?)(?=\d)"
    r"|(?<=[!\"#%&)*+,.:;=>\\\]|}~])(?=[(<\[{])"
)
_OPENING = r"$(\[{\"'“‘（「『【《〈〔［｛\xa0\u2060\u200d"
_CLOSING = r" !%)\]},./:;?|\"'\-‐–…”’、。，．：；！？）」』】》〉〕］｝・々\xa0\u2060\u200d\ufe0f"
_ALONE = rf"{FULL_WIDTH}—\ufffc\U0001f300-\U0001faff"
_BEYOND_ASCII = (
    rf"|(?<=[{_ALONE}‐–…\xad\u200b])(?<![{_OPENING}])(?![{_CLOSING}])"
    rf"|(?<![{_OPENING}])(?=[{_ALONE}])(?![{_CLOSING}])"
)


class Wrapped(NamedTuple):
    lines: list[Span]
    width_doubt: float = 0
    """How much the widest line could change, if a close call went the other way."""
    row_doubt: int = 0
    """And the number of lines."""


def words_of(text: str) -> list[Span]:
    """The stretches that cannot be broken, without the spaces after them."""
    words, start = [], 0
    for found in _breaks(text.isascii()).finditer(text):
        if found.start() > start:
            words.append((start, found.start()))
            start = found.end()
        elif words:
            start = found.end()
    return [*words, (start, len(text))] if start < len(text) else words


def widest(spans: Sequence[Span], pen: Sequence[float]) -> float:
    """`pen` holds the distance from the start of the text to each position in it."""
    return max((pen[end] - pen[start] for start, end in spans), default=0)


def cut(words: Sequence[Span], pen: Sequence[float], limit: float) -> list[Span]:
    """The words, with each that is wider than the limit in as many parts as it needs."""
    letters = ([(at, at + 1) for at in range(*word)] for word in words)
    return [part for word in letters for part in _fill(word, pen, limit)]


def wrap(words: Sequence[Span], pen: Sequence[float], limit: float, error: float) -> Wrapped:
    """Fill lines up to the limit, given the share by which the widths may be off."""
    lines = _fill(words, pen, limit)
    width_doubt, row_doubt, margin = 0.0, 0, CLOSE_CALL + limit * error
    for other in _fill(words, pen, limit - margin), _fill(words, pen, limit + margin):
        if other != lines:
            width_doubt = max(width_doubt, abs(widest(other, pen) - widest(lines, pen)))
            row_doubt = max(row_doubt, abs(len(other) - len(lines)))
    return Wrapped(lines, width_doubt, row_doubt)


def _fill(words: Sequence[Span], pen: Sequence[float], limit: float) -> list[Span]:
    if not words:
        return [(0, 0)]
    limit += 1 / 64  # A browser's unit of layout, which it forgives.
    lines = []
    first, last = words[0]
    for start, end in words[1:]:
        if pen[end] - pen[first] > limit:
            lines.append((first, last))
            first = start
        last = end
    return [*lines, (first, last)]


@cache
def _breaks(is_ascii: bool) -> re.Pattern[str]:
    # The wide character classes take milliseconds to compile, so most runs do without.
    return re.compile(_ASCII if is_ascii else _ASCII + _BEYOND_ASCII)
