"""Laid-out text, and its placing in a diagram."""

from typing import Literal, NamedTuple

from ..._model import Box, Lettering, Point, Run
from ..arithmetic import turned

Align = Literal["left", "center", "right"]
VerticalAlign = Literal["top", "middle", "bottom"]
Sides = tuple[float, float, float, float]
"""Left, top, right and bottom."""
ASCENT_ERROR = 0.2
"""The share of the font size by which a stand-in font's ascent or descent may be off."""
SHARE = {"left": 0.0, "top": 0.0, "center": 0.5, "middle": 0.5, "right": 1.0, "bottom": 1.0}
"""How much of the spare room each alignment leaves before the text."""


class Block(NamedTuple):
    runs: tuple[Run, ...]
    """Their boxes count from the block's top left corner."""
    width: float
    height: float
    doubt: Point = (0, 0)
    """How far the true width and height may be from these."""
    wraps: bool = False


def place(
    block: Block,
    area: Box,
    align: Align = "center",
    valign: VerticalAlign = "middle",
    rotation: float = 0,
    pivot: Point | None = None,
    *,
    caption: bool = False,
    room: Box | None = None,
    clipped: bool = False,
) -> tuple[Box | None, Lettering]:
    """A label's box and lettering. The box is None if the block holds no ink.

    The block is aligned in the area, then turned clockwise about `pivot` or the area's centre.
    The keywords go into the lettering, `room` as its `area`.
    """
    if not block.runs:
        return None, Lettering()
    across, down = SHARE[align], SHARE[valign]
    x = area.x + (area.width - block.width) * across
    y = area.y + (area.height - block.height) * down
    if rotation:
        pivot = pivot or area.centre
        corners = (corner for run in block.runs for corner in run.box.moved(x, y).corners)
        box = Box.around(*(turned(corner, rotation, pivot) for corner in corners))
        centre = turned(box.centre, -rotation, pivot)
    else:
        box = Box.union(run.box for run in block.runs).moved(x, y)
        centre = box.centre
    runs = shifted(block.runs, x - centre[0], y - centre[1])
    error, shares = as_shares(*_side_errors(block, across, down))
    return box, Lettering(runs, rotation, error, caption, room, clipped, block.wraps, shares)


def as_shares(left: float, top: float, right: float, bottom: float) -> tuple[float, Sides]:
    """The errors of a label's sides, as its `error` and its `error_shares`."""
    if not (most := max(left, top, right, bottom)):
        return 0, (1, 1, 1, 1)
    return most, (left / most, top / most, right / most, bottom / most)


def _side_errors(block: Block, across: float, down: float) -> Sides:
    """Text that is larger than it was measured grows away from the side that it is aligned to."""
    wide, high = block.doubt
    if not (wide or high):
        return 0, 0, 0, 0
    ink = Box.union(run.box for run in block.runs)
    aligned = min(high, ASCENT_ERROR * block.runs[0].size)
    # Ink that does not reach the block's aligned side is set by an alignment of its own.
    left = wide * (across if ink.x < 1 else max(across, 0.5))
    right = wide * (1 - across if ink.right > block.width - 1 else max(1 - across, 0.5))
    return left, high * down or aligned, right, high * (1 - down) or aligned


def shifted(runs: tuple[Run, ...], dx: float, dy: float) -> tuple[Run, ...]:
    return tuple([Run(run.box.moved(dx, dy), *run[1:]) for run in runs])
