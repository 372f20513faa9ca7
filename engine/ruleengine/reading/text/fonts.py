"""A font as a diagram asks for it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..arithmetic import whole
from .faces import Face, face
from .families import stand_in


class Font(NamedTuple):
    family: str = "Helvetica"
    """One name, or a CSS list of them."""
    size: float = 12
    bold: bool = False
    italic: bool = False

    def width(self, text: str) -> float:
        """Of one line, with kerning."""
        table, em = _sized(self)
        return sum(table.steps(text)) * em

    def steps(self, text: str, kerned: bool = True) -> Iterator[float]:
        """How far each character moves the pen."""
        table, em = _sized(self)
        advances = table.steps(text) if kerned else map(table.advances.__getitem__, text)
        return map(em.__mul__, advances)

    def doubt(self, text: str, width: float) -> float:
        """How far the true width may be from the measured one, for this family and this text."""
        return width * self.error + _sized(self)[0].doubt(text) * self.size

    @property
    def error(self) -> float:
        """The share by which a width may be off: 0 for a family that has its own table."""
        return stand_in(self.family).error

    @property
    def ascent(self) -> float:
        return _sized(self)[0].ascent * self.size

    @property
    def descent(self) -> float:
        return _sized(self)[0].descent * self.size

    @property
    def line_gap(self) -> float:
        return _sized(self)[0].gap * self.size


class Line(NamedTuple):
    """How far a font's ink and its line reach above and below the baseline."""

    ascent: float
    descent: float
    above: float
    below: float


@lru_cache(maxsize=1024)
def line_of(font: Font, height: float | None, snap: bool = True) -> Line:
    """A line of this height, or of the font's own. `snap` rounds to pixels as a browser does."""
    measures = font.ascent, font.descent, font.line_gap
    ascent, descent, gap = map(whole, measures) if snap else measures
    height = ascent + descent + gap if height is None else height
    leading = (height - ascent - descent) / 2
    above = ascent + (math.floor(leading) if snap else leading)
    return Line(ascent, descent, above, height - above)


@lru_cache(maxsize=1024)
def _sized(font: Font) -> tuple[Face, float]:
    """The face to measure with, and the width of its em."""
    found = stand_in(font.family)
    scale = found.bold_scale if font.bold else found.scale
    return face(found.table, bool(font.bold), bool(font.italic)), float(font.size * scale)
