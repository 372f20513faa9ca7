"""Where BPMN labels are set. What a file leaves open is filled in as bpmn-js does it."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Lettering, Point
from ruleengine.reading.text import Align, Font, VerticalAlign, lay_out, place

from .notation import Notation

Label = tuple[Box | None, Lettering]
INSIDE_SIZE, CAPTION_SIZE = 12, 11
PADDING = 7
_STRIP = 30
_CAPTION_WIDTH, _CAPTION_HEIGHT = 90, 20
_FLOW_INDENT = 15
_DOUBT = 4  # Modellers differ in padding, and in whether they use the stated font.


class LabelText(NamedTuple):
    words: str
    font: Font
    color: str | None
    bounds: Box | None
    """The box that the file stores for the label."""


def of_shape(text: LabelText, figure: Notation, box: Box, *, horizontal: bool) -> Label:
    match figure.label:
        case "below" | "top":
            return _caption(text, caption_centre(figure, box))
        case "strip" if horizontal:
            return _upward(text, box._replace(width=_STRIP))
        case "strip":
            return _set(text, box._replace(height=_STRIP), box.width)
        case "along":
            return _set(text, box, box.width) if horizontal else _upward(text, box)
    inner = box.grown(-PADDING)
    align: Align = "left" if figure.label == "note" else "center"
    return _set(text, inner, inner.width, align, "middle" if figure.label == "inside" else "top")


def of_flow(text: LabelText, route: Sequence[Point]) -> Label:
    return _caption(text, beside(route))


def caption_centre(figure: Notation, box: Box) -> Point:
    """Where a shape's caption is if the file stores no bounds for it."""
    return box.centre[0], (box.y if figure.label == "top" else box.bottom) + _CAPTION_HEIGHT / 2


def beside(route: Sequence[Point]) -> Point:
    """The same for a flow's label."""
    (x1, y1), (x2, y2) = route[len(route) // 2 - 1], route[len(route) // 2]
    dx, dy = (_FLOW_INDENT, 0) if x1 == x2 else (0, -_FLOW_INDENT)
    return (x1 + x2) / 2 + dx, (y1 + y2) / 2 + dy


def area_at(centre: Point) -> Box:
    x, y = centre
    return Box(x - _CAPTION_WIDTH / 2, y - _CAPTION_HEIGHT / 2, _CAPTION_WIDTH, _CAPTION_HEIGHT)


def _upward(text: LabelText, area: Box) -> Label:
    return _set(text, Box(*area.centre, 0, 0), area.height, rotation=-90)


def _caption(text: LabelText, default_centre: Point) -> Label:
    area = text.bounds or area_at(default_centre)
    box, lettering = _set(text, area, area.width, valign="top")
    return box, evolve(lettering, caption=True)


def _set(
    text: LabelText,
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
