"""What an SVG paints: figures and texts, in the units of its root's `viewBox`."""

from typing import NamedTuple

from attrs import frozen

from ruleengine import Box, Head, Paint
from ruleengine.reading.xml import Node

from .contours import Contour, filling


@frozen(eq=False)
class Figure:
    """One painted shape, line or image."""

    node: Node
    """Its element, or the `use` that brought it in."""
    order: int
    tag: str
    traced: tuple[Contour, ...] | None
    """None for an upright rectangle or ellipse, which its box describes."""
    box: Box
    """Upright, and without the stroke's width."""
    paint: Paint
    corner_radius: float = 0
    markers: tuple[Node | None, Node | None] = (None, None)
    """The `marker` elements at its start and its end."""
    heads: tuple[Head, Head] = ("none", "none")
    """What those draw."""

    @property
    def contours(self) -> tuple[Contour, ...]:
        return (filling(self.tag, self.box),) if self.traced is None else self.traced


class PlacedSpan(NamedTuple):
    """A stretch of one line of text, set in one way."""

    text: str
    box: Box
    """Its advance by the font's ascent and descent, before it is turned about its own centre."""
    rotation: float
    size: float
    color: str | None
    background: str | None
    bold: bool
    family: str
    error: float
    """How far either end may be from the truth."""
    opens_line: bool = True
    anchor: float = 0.5
    """Where its line is held: 0 at the left end, 1 at the right."""

    def error_at(self, end: float) -> float:
        """How far the left end (0) or the right end (1) of its line may be from the truth."""
        return self.error * abs(end - self.anchor) / max(self.anchor, 1 - self.anchor)

    @property
    def bounds(self) -> Box:
        return self.box.upright(self.rotation)


@frozen(eq=False)
class Text:
    """One `text` or `foreignObject` element that shows something."""

    node: Node
    order: int
    spans: tuple[PlacedSpan, ...]
    box: Box
    """Upright."""
    window: Box | None = None
    """The frame that cuts some of it off."""

    @property
    def content(self) -> str:
        """The words, with a line break between lines."""
        if len(self.spans) == 1:
            return self.spans[0].text.strip()
        joined = "".join("\n" * span.opens_line + span.text for span in self.spans)
        return "\n".join(line.strip() for line in joined.strip().split("\n"))


Mark = Figure | Text
