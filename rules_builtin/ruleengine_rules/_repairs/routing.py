"""Leading a link round what is in its way: right angles, few bends, clear of labels and links."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, dist
from typing import NamedTuple

import numpy as np

from ruleengine import Board, Box, Element, Item, Link, Point, SetRoute
from ruleengine.inputs import Floats, bounds_of

from .maze import WALL, Gate, Maze
from .scene import overlaps, union

_REACHES = 100, 400
_LINES_AT_MOST = 120
_STUB = 16  # Room for an arrowhead between an end and the first bend.
_CLEAR, _CLOSE, _CHANNEL = 20, 5, 10
_PIECE = 16  # A slanting link is stood for by boxes of this size.
_PIECES_AT_MOST = 40

# Costs in units of length. A toll is paid for each unit.
_BEND, _OFF_CENTRE, _NEW_GATE = 55, 25, 12
_NEAR_A_BOX, _ON_TEXT, _ON_A_BORDER, _IN_A_STRANGE_ZONE, _ON_A_SHAPE = 0.6, 14, 3, 0.3, 3
_REBATE = -0.95
_ALONG_A_LINK, _ACROSS_A_LINK, _ON_A_LINK = 5, 2, 20


class _Toll(NamedTuple):
    box: Box
    horizontal: float
    vertical: float


def detours(link: Link, board: Board) -> Iterator[SetRoute]:
    """A wider search follows a narrow one."""
    if len(link.points) < 2 or link.source == link.target:
        return
    tried = {link.points}
    for reach in _REACHES:
        if (points := _route(link, board, reach)) and points not in tried:
            tried.add(points)
            yield SetRoute(link.id, points)


class _End(NamedTuple):
    element: Element | None
    box: Box
    """Of no size, if the end must stay where it is."""
    point: Point
    axis: int

    @classmethod
    def of(cls, board: Board, id: str | None, point: Point, toward: Point) -> "_End":
        """On a container or a row, the place of an end may mean something: a time, say."""
        element = board.elements.get(id or "")
        axis = int(abs(toward[1] - point[1]) > abs(toward[0] - point[0]))
        if not (element and element.box and element.role == "node" and not element.rotation % 90):
            return cls(element, Box(*point, 0, 0), point, axis)
        return cls(element, board.box(element), point, axis)

    def gates(self, other: "_End") -> Iterator[Gate]:
        if not self.box.area:
            yield Gate(self.point, self.axis)
            if self.element is None:
                yield Gate(self.point, 1 - self.axis, _BEND)
            return
        for axis in (0, 1):
            for level, cost in self._levels(1 - axis, other):
                for side in (self.box[axis], self.box[axis] + self.box[axis + 2]):
                    point = (level, side) if axis else (side, level)
                    yield Gate(point, axis, cost + _NEW_GATE * (dist(point, self.point) > 1))

    def _levels(self, axis: int, other: "_End") -> Iterator[tuple[float, float]]:
        """Where on a side a link may meet it. Off the middle suits only a rectangle well."""
        low, size = self.box[axis], self.box[axis + 2]
        yield low + size / 2, 0
        if not self.element or self.element.shape not in ("rectangle", "unknown"):
            return
        is_flat = self.element.shape == "rectangle"
        for share in (0.25, 0.75) if is_flat else (0.35, 0.65):
            yield round(low + share * size), _OFF_CENTRE * (1 if is_flat else 4)
        for level in (self.point[axis], other.box.centre[axis]) if is_flat else ():
            if low + _CHANNEL <= level <= low + size - _CHANNEL and level != low + size / 2:
                yield level, _OFF_CENTRE

    def tolls(self, other: "_End") -> Iterator[_Toll]:
        """No bend may come within a stub's length of the side that a link leaves by."""
        if self.element and not self.box.area:
            x, y = self.point
            spot = Box(x - _STUB, y - _STUB, 2 * _STUB, 2 * _STUB)
            yield _Toll(spot, *((WALL, 0) if self.axis else (0, WALL)))
        elif self.box.area and not self.box.holds(other.box):
            x, y, width, height = self.box
            yield _Toll(Box(x, y - _STUB, width, height + 2 * _STUB), WALL, 0)
            yield _Toll(Box(x - _STUB, y, width + 2 * _STUB, height), 0, WALL)


def _route(link: Link, board: Board, reach: float) -> tuple[Point, ...] | None:
    source = _End.of(board, link.source, *link.points[:2])
    target = _End.of(board, link.target, link.points[-1], link.points[-2])
    window = union(source.box, target.box).grown(reach)
    tolls = [*source.tolls(target), *target.tolls(source)]
    tolls += _rebates(link, [board.box(pill) for pill in board.pills(link.id)])
    own = {id(link), *map(id, board.riders(link.id))}
    for item in board.near(window):
        if id(item) not in own:
            tolls += _tolls(board, item, source, target)
    starts, ends = list(source.gates(target)), list(target.gates(source))
    bounds = bounds_of(toll.box for toll in tolls)
    maze = Maze(
        *(
            _lines(axis, window, bounds, [*(gate.point for gate in (*starts, *ends)), *link.points])
            for axis in (0, 1)
        )
    )
    for axis in (0, 1):
        maze.charge(axis, bounds, np.array([toll[1 + axis] for toll in tolls], float))
    path = maze.path(starts, ends, _BEND)
    return tuple(dict.fromkeys(path)) if path and path[0] != path[-1] else None


def _lines(axis: int, window: Box, bounds: Floats, points: Sequence[Point]) -> Floats:
    """The levels worth running at: those of some points, and the edges of what is tolled."""
    low, high = window[axis], window[axis] + window[axis + 2]
    edges = np.hstack(
        (np.floor(bounds[:, axis]), np.ceil(bounds[:, axis + 2]), [round(low), round(high)])
    )
    edges = np.unique(edges[(low - 1 <= edges) & (edges <= high + 1)])
    edges = edges[:: ceil(len(edges) / _LINES_AT_MOST)]
    return np.union1d(edges, [point[axis] for point in points])


def _rebates(link: Link, pills: Sequence[Box]) -> Iterator[_Toll]:
    """The stretches that carry a pill are nearly free, so that the new route keeps to them."""
    for segment in pairwise(link.points):
        box = Box.around(*segment).grown(0.1)
        is_level = box.width > box.height
        pill = next((pill for pill in pills if overlaps(box, pill)), None)
        if pill and min(box[2:]) < 1:
            yield _Toll(box, *((_REBATE, 0) if is_level else (0, _REBATE)))
            yield _Toll(pill.grown(_CHANNEL), *((0, _ON_TEXT) if is_level else (_ON_TEXT, 0)))


def _tolls(board: Board, item: Item, *ends: _End) -> Iterator[_Toll]:
    if item.label_box:
        yield _Toll(item.label_box.grown(_CLOSE), _ON_TEXT, _ON_TEXT)
    if isinstance(item, Link):
        for piece in (piece for pair in pairwise(item.points) for piece in _pieces(*pair)):
            runs = piece.width > 1 >= piece.height, piece.height > 1 >= piece.width
            rates = (_ALONG_A_LINK if is_along else _ACROSS_A_LINK for is_along in runs)
            yield _Toll(piece.grown(_CHANNEL), *rates)
            yield _Toll(piece.grown(1), *(_ON_A_LINK if is_along else 0 for is_along in runs))
    elif isinstance(item, Element) and item.box and item.role != "text":
        yield from _element_tolls(item, board.box(item), ends)


def _element_tolls(element: Element, box: Box, ends: Sequence[_End]) -> Iterator[_Toll]:
    holds_an_end = any(box.holds(end.box, 1) for end in ends)
    if element.role == "container" or (holds_an_end and element.role == "decoration"):
        for side in pairwise((*box.corners, box.corners[0])):
            is_level = side[0][1] == side[1][1]
            rates = (_ON_A_BORDER, 0) if is_level else (0, _ON_A_BORDER)
            yield _Toll(Box.around(*side).grown(_CHANNEL), *rates)
        if (header := element.lettering.area) and header.area < box.area / 2:
            rates = (_ON_A_BORDER, 0) if header.width > header.height else (0, _ON_A_BORDER)
            yield _Toll(header.grown(_CHANNEL), *rates)
        if not holds_an_end:
            yield _Toll(box, _IN_A_STRANGE_ZONE, _IN_A_STRANGE_ZONE)
        return
    yield _Toll(box.grown(_CLEAR), _NEAR_A_BOX, _NEAR_A_BOX)
    yield _Toll(box.grown(_CHANNEL), _NEAR_A_BOX, _NEAR_A_BOX)
    if element.role == "node" and not holds_an_end:
        touches_an_end = any(overlaps(box.grown(_CLOSE), end.box.grown(1)) for end in ends)
        yield _Toll(box if touches_an_end else box.grown(_CLOSE), WALL, WALL)
    else:
        yield _Toll(box, _ON_A_SHAPE, _ON_A_SHAPE)


def _pieces(start: Point, end: Point) -> list[Box]:
    count = min(_PIECES_AT_MOST, ceil(min(Box.around(start, end)[2:]) / _PIECE))
    if count < 2:
        return [Box.around(start, end)]
    return [Box.around(*pair) for pair in pairwise(np.linspace(start, end, count + 1).tolist())]
