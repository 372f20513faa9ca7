"""A font as a diagram asks for it."""

from typing import NamedTuple

from .faces import face

_EXACT = {"helvetica": "sans", "arial": "sans", "times new roman": "serif", "courier new": "mono"}


class Font(NamedTuple):
    family: str = "Helvetica"
    """One name, or a CSS list of them."""
    size: float = 12
    bold: bool = False
    italic: bool = False

    def width(self, text: str) -> float:
        """Of one line, with kerning."""
        return face(self._table, self.bold, self.italic).width(text) * self.size

    @property
    def ascent(self) -> float:
        return face(self._table, self.bold, self.italic).ascent * self.size

    @property
    def descent(self) -> float:
        return face(self._table, self.bold, self.italic).descent * self.size

    @property
    def error(self) -> float:
        """The share by which a width may be off: 0 for a family that has its own table."""
        return 0 if self._first in _EXACT else 0.15

    @property
    def _first(self) -> str:
        return self.family.partition(",")[0].strip("'\" ").lower()

    @property
    def _table(self) -> str:
        return _EXACT.get(self._first, "sans")
