"""An element's computed style: the look of its text, and its CSS box model."""

from typing import NamedTuple

from ..blocks import Align
from ..fonts import Font, Line, line_of

Sides = tuple[float, float, float, float]
"""Top, right, bottom and left."""


class Length(NamedTuple):
    pixels: float = 0
    share: float = 0

    def of(self, whole: float) -> float:
        return self.pixels + self.share * whole


class Look(NamedTuple):
    """All that an element passes on to those inside it."""

    font: Font
    color: str | None = None
    background: str | None = None
    align: Align = "center"
    wraps: bool = True
    keeps_spaces: bool = False
    line_height: Length | None = Length(share=1.2)
    """A share of the font size, or None for the font's own."""
    rise: float = 0
    """How far the baseline is above the line's."""
    outer: tuple[float, float] | None = None
    """How far the enclosing inline elements reach above and below the line's baseline."""
    case: str = "none"
    letter_spacing: float = 0
    hidden: bool = False

    @property
    def line(self) -> Line:
        return line_of(self.font, self.line_height and self.line_height.of(self.font.size))

    @property
    def reach(self) -> tuple[float, float]:
        """The room that a line with this text in it needs above and below its baseline."""
        line = self.line
        above, below = line.above + self.rise, line.below - self.rise
        if self.outer is None:
            return above, below
        return max(above, self.outer[0]), max(below, self.outer[1])


class BoxModel(NamedTuple):
    display: str = "inline"
    margin: Sides = (0, 0, 0, 0)
    padding: Sides = (0, 0, 0, 0)
    """With the border."""
    width: Length | None = None
    height: Length | None = None
    drop: float = 0.5
    """The share of a table cell's spare height that is left above its text."""
    centred: bool = False
    """Its side margins are automatic."""
    spacing: float = 2
    """Between a table's cells."""
    unsure: bool = False
    """Its style asks for a layout that is not modelled."""
