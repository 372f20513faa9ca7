"""What can be asked of `make_room`."""

from collections.abc import Iterator
from typing import NamedTuple

from .._model import Box, Element
from ..editing.board import Board
from .shapes import footprint, span, spanning
from .surroundings import body_of, is_solid

COLLISION = 1000
"""The cost of a place where something cannot be read."""
_MAX_WALL_DISTANCE = 160  # A wall that is further off than this is not what makes a place tight.


class Size(NamedTuple):
    """An element is to be at least this large."""

    element: str
    width: float
    height: float


class Apart(NamedTuple):
    """Two elements, with their captions, are to be clear of each other."""

    first: str
    second: str


class Inside(NamedTuple):
    """An element, with its caption, is to lie in a container."""

    element: str
    container: str


class OnThePage(NamedTuple):
    """An element is to lie wholly on a page of fixed size."""

    element: str


class InLine(NamedTuple):
    """Two elements are to have their middles at one level on an axis, if that costs little."""

    first: str
    second: str
    axis: int


class Edge(NamedTuple):
    """One side of an element's box."""

    element: str
    end: int
    """0 for its left or top, and 1 for its right or bottom."""


class Distance(NamedTuple):
    """One edge is to lie at least so far past another, along an axis."""

    axis: int
    first: Edge
    second: Edge
    least: float


Need = Size | Apart | Inside | OnThePage | InLine | Distance


class Squeeze(NamedTuple):
    """A place where a link or a label lacks room along an axis."""

    place: Box
    axis: int
    lack: float
    link: str
    cost: float
    """How bad it is to leave it so."""
    is_length: bool = False
    """The link is too short, so its two ends should move apart."""


def relief(board: Board, squeeze: Squeeze) -> Distance | None:
    """The need that widens a tight place, by parting the nearest edges on either side of it."""
    axis = squeeze.axis
    ends = _ends_of_link(board, squeeze) if squeeze.is_length else None
    walls = ends or _walls_around(board, squeeze)
    if not walls:
        return None
    first, second = (span(board.box(board.elements[id]), axis)[end] for id, end in walls)
    return Distance(axis, *walls, second - first + squeeze.lack)


def _ends_of_link(board: Board, squeeze: Squeeze) -> tuple[Edge, Edge] | None:
    link = board.links[squeeze.link]
    ends = [board.elements.get(id or "") for id in (link.source, link.target)]
    boxes = sorted(
        ((board.box(e), e.id) for e in ends if e and e.box), key=lambda each: each[0][squeeze.axis]
    )
    if len(boxes) < 2 or boxes[0][0].gap(boxes[1][0], squeeze.axis) < 0:
        return None
    return Edge(boxes[0][1], 1), Edge(boxes[1][1], 0)


def _walls_around(board: Board, squeeze: Squeeze) -> tuple[Edge, Edge] | None:
    axis, middle = squeeze.axis, squeeze.place.centre[squeeze.axis]
    band = spanning(
        axis,
        (middle - _MAX_WALL_DISTANCE, middle + _MAX_WALL_DISTANCE),
        span(squeeze.place, 1 - axis),
    )
    walls = sorted(
        (at - middle, edge)
        for item in board.near(band)
        if isinstance(item, Element) and item.box and item.host not in board.links
        for at, edge in _walls_of(board, item, axis, middle)
    )
    before = [edge for offset, edge in walls if -_MAX_WALL_DISTANCE <= offset <= 0]
    after = [edge for offset, edge in walls if 0 < offset <= _MAX_WALL_DISTANCE]
    return (before[-1], after[0]) if before and after else None


def _walls_of(
    board: Board, element: Element, axis: int, middle: float
) -> Iterator[tuple[float, Edge]]:
    """The side of a solid that faces the middle, or both sides of a container."""
    low, high = span(footprint(element), axis)
    if body_of(board, element) is not element:
        return
    if element.role == "text" or is_solid(board, element):
        if low + high < 2 * middle:
            yield min(high, middle), Edge(element.id, 1)
        else:
            yield max(low, middle + 1), Edge(element.id, 0)
    else:
        yield from ((low, Edge(element.id, 0)), (high, Edge(element.id, 1)))
