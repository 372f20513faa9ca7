"""Where a label goes: its anchor, its room, and how its text hangs there."""

from typing import NamedTuple

from ruleengine import Box, Point
from ruleengine.reading.arithmetic import turned, whole
from ruleengine.reading.text import Block
from ruleengine.reading.text.blocks import SHARE
from ruleengine.reading.text.fonts import line_of

from .cells import Cell
from .label_styles import LabelStyle


class Slot(NamedTuple):
    """In a frame turned about the shape's centre, in which the text reads from left to right."""

    anchor: Point
    """The side or centre of the text that the alignment names lies here."""
    width: float
    height: float
    limit: int
    """The width at which HTML wraps."""


def slot_of(cell: Cell, how: LabelStyle, area: Box) -> Slot:
    x, y, width, height = area
    dx, dy = how.move[0] * width, how.move[1] * height
    if how.width is not None:
        dx += (width - how.width) * (how.move[0] < 0 if how.move[0] else SHARE[how.align])
    if cell.is_vertex and cell.box and cell.geometry:
        if not cell.geometry.relative:
            dx, dy = dx + cell.geometry.offset[0], dy + cell.geometry.offset[1]
        if not how.upright:
            (x, y, width, height), dx, dy = _quarter_turned(area, 90, cell.box.centre), dy, dx
        width, height = max(1, width), max(1, height)
    width = width if how.width is None else how.width
    left, top, right, bottom = how.insets
    x += dx + left + (width - left - right) * SHARE[how.align]
    y += dy + top + (height - top - bottom) * how.level + how.drop
    width = max(0, width if how.move[0] or how.width is not None else width - left - right)
    height = max(0, height if how.move[1] else height - top - bottom)
    return Slot((x, y), width, height, whole(width if how.fills else width + 2))


def svg_line_step(how: LabelStyle) -> int:
    return whole(1.2 * how.font.size)


def settled(block: Block, how: LabelStyle, slot: Slot, anchor: Point) -> Box:
    """The area in which aligning the block puts it where draw.io does."""
    (x, y), down = anchor, SHARE[how.valign]
    # SVG text counts its first line as one font size tall.
    height = block.height if how.is_html else block.height - svg_line_step(how) + how.font.size
    if how.overflow == "fill" or (how.is_confined and height > slot.height > 0):
        height = slot.height
    y = (whole(y) if how.is_html else y) - height * down
    if not how.is_html:
        baseline = how.font.size - 1 - (how.valign == "bottom")
        return Box(x, y + baseline - line_of(how.font, svg_line_step(how)).above, 0, block.height)
    # HTML is aligned in a box one pixel tall, and one wide unless it has a width of its own.
    y += 0 if how.overflow == "fill" else down
    if not (how.wraps or how.is_confined):
        return Box(whole(x), y, 1, block.height)
    width = max(slot.limit, block.width) if how.is_confined else slot.limit
    reach = slot.limit + (2 if how.fills and not how.wraps and how.overflow != "fill" else 0)
    return Box(whole(x - reach * SHARE[how.align]), y, width, block.height)


def window(how: LabelStyle, slot: Slot, box: Box) -> Box:
    """What shows of a clipped label, before the shape's rotation."""
    (x, y), down = slot.anchor, SHARE[how.valign]
    width = slot.limit if how.is_html else slot.width
    shown = Box(x - width * SHARE[how.align], y - slot.height * down, width, slot.height)
    if how.overflow == "hidden":
        shown = shown.moved(0, down) if how.is_html else shown.grown(2)
    return shown if how.upright else _quarter_turned(shown, -90, box.centre)


def is_outside(how: LabelStyle, slot: Slot, box: Box) -> bool:
    """Whether a position, a spacing or an offset takes the label out of its shape."""
    x, y = slot.anchor if how.upright else turned(slot.anchor, -90, box.centre)
    return how.move != (0, 0) or not (box.x <= x <= box.right and box.y <= y <= box.bottom)


def _quarter_turned(box: Box, degrees: float, pivot: Point) -> Box:
    x, y = turned(box.centre, degrees, pivot)
    return Box(x - box.height / 2, y - box.width / 2, box.height, box.width)
