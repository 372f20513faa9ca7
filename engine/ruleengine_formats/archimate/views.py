"""A view as both file formats describe it, before it is drawn."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ruleengine import Box, Head, Point
from ruleengine.reading.colors import color
from ruleengine.reading.text import Align, Block, Font, VerticalAlign, lay_out
from ruleengine.reading.xml import Node

Border = Literal["solid", "dashed", "none"]
PIXELS_PER_POINT = 96 / 72
# Archi's default font is the system's and is not in the file. This is the one on Windows.
DEFAULT_FONT = Font("Segoe UI", 9 * PIXELS_PER_POINT)
_LINE_HEIGHT = 1.33
_TIGHTEST_LINE_HEIGHT = 1.15
_SMALLEST_DEFAULT = 8 / 9  # Of that font's size, on another system.


def type_of(node: Node) -> str:
    return node.get("{http://www.w3.org/2001/XMLSchema-instance}type", "").rpartition(":")[2]


class ViewObject(NamedTuple):
    """What figures and connections have in common."""

    id: str
    kind: str
    text: str
    font: Font | None
    """None if what is shown may not be `text`, so that it cannot be measured."""
    style: Mapping[str, str]
    properties: Mapping[str, str]
    line: int | None
    stereotypes: tuple[str, ...] = ()
    """The names of its specializations."""

    def fields(self) -> dict[str, Any]:
        shared = ("id", "kind", "style", "properties", "line", "stereotypes")
        return {"name": self.text, **{name: getattr(self, name) for name in shared}}

    def block(self, width: float | None = None, align: Align = "center") -> Block:
        """The text laid out. How far apart its lines are depends on the reader's system."""
        if not (self.font and self.text):
            return Block((), 0, 0)
        ink = color(self.style.get("font-color", "#000000"))
        block = lay_out(
            self.text,
            self.font,
            width=width,
            align=align,
            line_height=_LINE_HEIGHT,
            color=ink,
            break_words=True,
        )
        across, down = block.doubt
        shrunk = 1 if "font" in self.style else _SMALLEST_DEFAULT
        tighter = block.height * (1 - shrunk * _TIGHTEST_LINE_HEIGHT / _LINE_HEIGHT)
        return block._replace(doubt=(across, down + tighter))


class ViewFigure(NamedTuple):
    part: ViewObject
    box: Box | None
    """Absolute."""
    parent: str | None
    opacity: float = 1
    align: Align = "center"
    valign: VerticalAlign = "top"
    has_icon: bool = True
    is_box: bool = True
    """False if it is drawn as its concept's symbol, which fills only part of its box."""
    border: Border | None = None
    """None for the one that its kind has."""
    is_legend: bool = False
    is_locked: bool = False


class Bend(NamedTuple):
    """A bendpoint, as offsets from the centres of both ends."""

    from_source: Point
    from_target: Point


class ViewConnection(NamedTuple):
    part: ViewObject
    source: str | None
    target: str | None
    heads: tuple[bool, bool]
    """Whether it has one at its source, and at its target."""
    bends: tuple[Bend, ...] = ()
    waypoints: tuple[Point, ...] = ()
    """Absolute, in place of `bends`."""
    start: Point | None = None
    end: Point | None = None
    label_in_middle: bool = True
    dashed: bool = False
    """Though its kind is not."""
    shown_by_nesting: bool = False
    drawn_heads: tuple[Head, Head] | None = None
    """Of a plain line, whose kind does not tell."""


class View(NamedTuple):
    id: str
    name: str
    figures: list[ViewFigure]
    """In paint order, each parent before its children."""
    connections: list[ViewConnection]
    from_archi: bool
    """Otherwise any tool may have drawn it, each with its own idea of where a line ends."""
    routed: bool = True
    """False if a router that is not followed here draws its lines."""
