"""One face's metric table, loaded when text is first set in it."""

import json
import os
import unicodedata
from functools import cache
from itertools import repeat
from operator import add

# Ideographs, kana, Hangul and full-width forms are one em wide in nearly every font.
FULL_WIDTH = (
    "\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff60\U00020000-\U0003ffff"
)


class _Advances(dict[str, float]):
    def __missing__(self, character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Me", "Cf", "Cc"):
            return 0
        return 1 if unicodedata.east_asian_width(character) in "WF" else 0.6


class Face:
    """All measures are in ems."""

    def __init__(self, name: str) -> None:
        with open(os.path.join(os.path.dirname(__file__), "tables", f"{name}.json"), "rb") as file:
            table = json.load(file)
        em: int = table["em"]
        self.ascent: float = table["ascent"] / em
        self.descent: float = table["descent"] / em
        self.gap: float = table["gap"] / em
        self._advances = _Advances()
        for amount, characters in table["advances"].items():
            self._advances.update(zip(characters, repeat(int(amount) / em)))
        self._kerning: dict[str, float] = {}
        for amount, pairs in table["kerning"].items():
            self._kerning.update(zip(map(add, pairs[::2], pairs[1::2]), repeat(int(amount) / em)))

    def width(self, text: str) -> float:
        kerning = sum(map(self._kerning.get, map(add, text, text[1:]), repeat(0.0)))
        return sum(map(self._advances.__getitem__, text)) + kerning


@cache
def face(table: str, bold: bool, italic: bool) -> Face:
    return Face(f"{table}-{('regular', 'bold', 'italic', 'bold-italic')[bold + 2 * italic]}")
