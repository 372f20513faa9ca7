"""Where BPMN labels are set. What a file leaves open is filled in as bpmn-js does it."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Lettering, Point
from ruleengine.reading.text import Align, Font, VerticalAlign, lay_out, place

from .notation import Figure

Label = tuple[Box | None, Lettering]
INSIDE_SIZE, CAPTION_SIZE = 12, 11
PADDING = 7
_STRIP = 30
_CAPTION_WIDTH, _CAPTION_HEIGHT = 90, 20
_FLOW_INDENT = 15
_DOUBT = 4  # Modellers differ in padding, and in whether they use the stated font.


class Text(NamedTuple):
    words: str
    font: Font
    color: str | None
    bounds: Box | None
    """The box that the file stores for the label."""


def of_shape(text: Text, figure: Figure, box: Box, *, horizontal: bool) -> Label:
    x, _ = box.centre
    match figure.label:
        case "below":
            return _caption(text, (x, box.bottom + _CAPTION_HEIGHT / 2))
        case "top":
            return _caption(text, (x, box.y + _CAPTION_HEIGHT / 2))
        case "strip" if horizontal:
            return _upward(text, box._replace(width=_STRIP))
        case "strip":
            return _set(text, box._replace(height=_STRIP), box.width)
        case "along":
            return _set(text, box, box.width) if horizontal else _upward(text, box)
    inner = box.grown(-PADDING)
    align: Align = "left" if figure.label == "note" else "center"
    return _set(text, inner, inner.width, align, "middle" if figure.label == "inside" else "top")


def of_flow(text: Text, route: Sequence[Point]) -> Label:
    (x1, y1), (x2, y2) = route[len(route) // 2 - 1], route[len(route) // 2]
    dx, dy = (_FLOW_INDENT, 0) if x1 == x2 else (0, -_FLOW_INDENT)
    return _caption(text, ((x1 + x2) / 2 + dx, (y1 + y2) / 2 + dy))


def _upward(text: Text, area: Box) -> Label:
    return _set(text, Box(*area.centre, 0, 0), area.height, rotation=-90)


def _caption(text: Text, default_centre: Point) -> Label:
    x, y = default_centre
    default = Box(x - _CAPTION_WIDTH / 2, y - _CAPTION_HEIGHT / 2, _CAPTION_WIDTH, _CAPTION_HEIGHT)
    area = text.bounds or default
    box, lettering = _set(text, area, max(area.width, _CAPTION_WIDTH), valign="top")
    return box, evolve(lettering, caption=True)


def _set(
    text: Text,
    area: Box,
    width: float,
    align: Align = "center",
    valign: VerticalAlign = "middle",
    rotation: float = 0,
) -> Label:
    block = lay_out(
        text.words, text.font, width=width, align=align, color=text.color, break_words=True
    )
    block = block._replace(doubt=(block.doubt[0] + _DOUBT, block.doubt[1] + _DOUBT))
    return place(block, area, align, valign, rotation)
