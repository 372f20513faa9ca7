"""Where a link may meet the element at one of its ends."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._model import Box, Diagram, Element, Link, Point
from ..editing.board import Board
from ..inputs import Floats
from ..inputs.geometry import Geometry
from .shapes import LEVEL, caption_of, onto_outline, span
from .surroundings import body_of, element_at, is_solid

_CAPTION_MARGIN = 3
_CORNER_MARGIN = 8
_SYMBOL_MARGIN = 0.2  # A shape that is no rectangle is surely there only in the middle of a side.
# Costs, in pixels of link.
_COST_OFF_CENTRE = 10
_COST_OFF_SYMBOL_CENTRE = 24
_COST_OFF_PORT = 150
_COST_AT_CORNER = 16
_COST_AT_CAPTION = 24


class Side(NamedTuple):
    axis: int
    """The axis along which a link leaves this side."""
    end: int
    """0 for the left or the top, and 1 for the right or the bottom."""


SIDES = [Side(axis, end) for axis in (0, 1) for end in (0, 1)]


class Terminal(NamedTuple):
    """What one end of a link is attached to.

    An end that is loose, or is on another link, has a box of no size and no element.
    """

    box: Box
    """For a row, the stretch of its table that lies level with it."""
    body: Box
    """What the link must stay out of."""
    element: Element | None = None
    is_solid: bool = False
    is_pinned: bool = False
    """The format glues an end only to the middle of a side."""

    @classmethod
    def both(cls, board: Board, link: Link) -> tuple["Terminal", "Terminal"]:
        return cls._at(board, link, 0), cls._at(board, link, -1)

    @classmethod
    def _at(cls, board: Board, link: Link, end: int) -> "Terminal":
        element, point = element_at(board, link, end), link.points[end]
        if not (element and element.box and element.box.area):
            return cls(Box(*point, 0, 0), Box(*point, 0, 0))
        table = body_of(board, element)
        box, body = board.box(element), board.box(table)
        solid = table.role == "text" or is_solid(board, table)
        is_pinned = "mid-side-ends" in link.traits
        return cls(box._replace(x=body.x, width=body.width), body, element, solid, is_pinned)

    @property
    def caption(self) -> Box | None:
        return caption_of(self.element) if self.element else None

    @property
    def is_plain(self) -> bool:
        """Its sides are straight, so that an end may lie anywhere along them."""
        return bool(self.element and self.element.shape == "rectangle")

    def sides(self) -> Iterator[Side]:
        """A row can be met only from the left or the right."""
        return (side for side in SIDES if self.box == self.body or not side.axis)

    def stretch(self, axis: int) -> tuple[float, float]:
        """The levels at which a link may leave along an axis."""
        low, high = span(self.box, 1 - axis)
        margin = _SYMBOL_MARGIN * (high - low)
        if self.element and self.is_plain and "icon" not in self.element.traits:
            margin = max(min(margin, _CORNER_MARGIN), min(self.element.corner_radius, 1.5 * margin))
        return low + margin, high - margin

    @property
    def has_ports(self) -> bool:
        """Whether a link should end only at the middle of a side."""
        return self.is_pinned or bool(self.element and self.element.shape == "diamond")

    def slides(self, axis: int, port: Point) -> bool:
        """Whether an end at this port may be moved along its side."""
        is_on_box = any(abs(port[axis] - at) < LEVEL for at in span(self.box, axis))
        return bool(self.element and is_on_box and not self.has_ports)

    def ports(self, side: Side, levels: Floats) -> tuple[Floats, Floats]:
        """Where a link that leaves at each of these levels starts, and what that costs.

        It starts on the box, or else on the far edge of a caption that is in the way.
        """
        across, edge = 1 - side.axis, span(self.box, side.axis)[side.end]
        starts = np.full(len(levels), float(edge))
        if caption := self.caption:
            caption = caption.grown(_CAPTION_MARGIN)
            low, high = span(caption, across)
            past = (min, max)[side.end](edge, span(caption, side.axis)[side.end])
            starts[(low < levels) & (levels < high)] = past
        off_centre = np.abs(levels - self.box.centre[across])
        if self.has_ports:
            cost = _COST_OFF_PORT
        else:
            cost = _COST_OFF_CENTRE if self.is_plain else _COST_OFF_SYMBOL_CENTRE
        costs = cost + off_centre * (2 * _COST_AT_CORNER / (self.box[across + 2] or 1))
        return starts, _COST_AT_CAPTION * (starts != edge) + costs * (off_centre >= LEVEL)

    def facing(self, toward: Point, offset: Point = (0, 0)) -> Point:
        """Where a straight line from the middle, shifted by an offset, comes into the clear."""
        x, y = self.box.centre[0] + offset[0], self.box.centre[1] + offset[1]
        steps = toward[0] - x, toward[1] - y
        share = _passage((x, y), steps, self.box)[1]
        if caption := self.caption:
            enters, leaves = _passage((x, y), steps, caption.grown(_CAPTION_MARGIN))
            share = max(share, leaves) if enters < leaves else share
        return round(x + steps[0] * share, 2), round(y + steps[1] * share, 2)

    def touched(self, point: Point, outside: Point) -> Point:
        """An end on the bounding box, extended until it meets the shape's outline."""
        element = self.element
        if not (element and self.box.holds(Box(*point, 0, 0), LEVEL)):
            return point
        if element.shape in ("rectangle", "unknown") and not element.rotation % 90:
            return point
        return onto_outline(Geometry(Diagram(elements=(element,))).outlines[0], point, outside)


def _passage(start: Point, steps: Point, box: Box) -> tuple[float, float]:
    """The shares of a segment at which it enters a box and leaves it."""
    enters, leaves = 0.0, 1.0
    for axis in (0, 1):
        near, far = sorted((at - start[axis]) / (steps[axis] or 1e-9) for at in span(box, axis))
        enters, leaves = max(enters, near), min(leaves, far)
    return enters, max(leaves, 0)
