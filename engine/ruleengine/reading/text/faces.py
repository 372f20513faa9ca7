"""One face's metric table, loaded when text is first set in it."""

import json
import os
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, repeat
from operator import add

FULL_WIDTH = (
    "\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff60\U00020000-\U0003ffff"
)
"""Ideographs, kana, Hangul and full-width forms, as ranges for a character class."""


class _Advances(dict[str, float]):
    def __missing__(self, character: str) -> float:
        return _borrowed(character)[0]


class Face:
    """All measures are in ems."""

    def __init__(self, name: str) -> None:
        with open(os.path.join(os.path.dirname(__file__), "tables", f"{name}.json"), "rb") as file:
            table = json.load(file)
        em: int = table["em"]
        self.ascent: float = table["ascent"] / em
        self.descent: float = table["descent"] / em
        self.gap: float = table["gap"] / em
        self.advances = _Advances()
        for amount, characters in table["advances"].items():
            self.advances.update(zip(characters, repeat(int(amount) / em)))
        self._kerning: dict[str, float] = {}
        for amount, pairs in table["kerning"].items():
            self._kerning.update(zip(map(add, pairs[::2], pairs[1::2]), repeat(int(amount) / em)))

    def steps(self, text: str) -> Iterator[float]:
        """How far each character moves the pen, with its kerning against the next."""
        kerning = map(self._kerning.get, map(add, text, text[1:]), repeat(0.0))
        return map(add, map(self.advances.__getitem__, text), chain(kerning, (0.0,)))

    def doubt(self, text: str) -> float:
        """How far a width may be off for the characters that this face lacks."""
        if text.isascii():
            return 0
        return sum(_borrowed(c)[1] for c in text if c not in self.advances or _is_joined(c))


@cache
def face(table: str, bold: bool, italic: bool) -> Face:
    return Face(f"{table}-{('regular', 'bold', 'italic', 'bold-italic')[bold + 2 * italic]}")


@lru_cache(maxsize=4096)
def _borrowed(character: str) -> tuple[float, float]:
    """The advance of a character that some other font must supply, and its error."""
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf", "Cc"):
        return 0, 0
    if unicodedata.east_asian_width(character) in ("W", "F"):
        if category in ("So", "Sk"):
            return 1.245, 0.25  # Emoji, as in Noto Color Emoji. Other makers' are as narrow as 1.
        # Hangul is 0.92 wide in Noto Sans CJK and up to 1 in others. Ideographs are 1 in all.
        return (0.92, 0.08) if "\uac00" <= character <= "\ud7a3" else (1, 0)
    if _is_joined(character):
        return 0.45, 0.2
    advance = face("wide", False, False).advances.get(character, 0.6)
    # A CJK font, should it be the one that supplies a symbol, makes it one em wide.
    return advance, max(0.25, 1 - advance)


def _is_joined(character: str) -> bool:
    """Arabic letters change their form, and so their width, with their neighbours."""
    return "\u0600" <= character <= "\u077f"
