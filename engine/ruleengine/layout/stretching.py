"""Carrying routes along when the boxes round them move, so that each keeps to its channel."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from .._edits import Edit, Move, SetRoute
from .._model import Box, Link
from ..editing.board import Board
from ..editing.following import drift
from .shapes import LEVEL, Route, axis_of, bounds, corners_of, is_slanted, span

_REACH = 60
_FAR = 1e4
_ROUNDING = 2  # Ends whose shifts differ by no more than this stay level.


def stretched_routes(board: Board, boxes: Mapping[str, Box]) -> Iterator[Edit]:
    """The routes that change when elements get these boxes. The board is as it was before."""
    old = {id: board.elements[id].box or new for id, new in boxes.items()}
    changed = [
        Box.union((old[id], new)).grown(_REACH) for id, new in boxes.items() if new != old[id]
    ]
    stretcher = _RouteStretcher(old, boxes)
    for link in board.near(*changed):
        if (
            isinstance(link, Link)
            and len(link.points) > 1
            and board.allows([SetRoute(link.id, link.points)])
        ):
            points = stretcher.route(link, [board.anchored(link, end) for end in (0, -1)])
            if corners_of(points) != corners_of(link.points):
                yield SetRoute(link.id, points, link.curved)
                for pill in board.pills(link.id):
                    yield Move(pill.id, *drift(board.box(pill).centre, link.points, points))


class _RouteStretcher:
    def __init__(self, old: Mapping[str, Box], new: Mapping[str, Box]) -> None:
        self._old, self._new = old, new
        self._before = bounds(old.values())
        self._shifts = bounds(new.values()) - self._before

    def route(self, link: Link, anchors: list[str | None]) -> Route:
        """The new points. Those of one level or upright run move together, so it stays so."""
        points = link.points if link.curved else corners_of(link.points)
        is_square = not is_slanted(points)
        moved, last = np.array(points, float), len(points) - 1
        for axis in (0, 1):
            runs = [[0]]
            for at, (start, end) in enumerate(pairwise(points), 1):
                is_aligned = abs(start[axis] - end[axis]) < LEVEL
                if is_aligned and (is_square or axis_of(start, end) is not None):
                    runs[-1].append(at)
                else:
                    runs.append([at])
            for run in runs:
                ends = {
                    at: id for at, id in zip((0, last), anchors, strict=True) if id and at in run
                }
                piece = Box.around(*(points[at] for at in run))
                shifts = [self._shift_on_element(axis, piece[axis], id) for id in ends.values()]
                if not shifts:
                    moved[run, axis] += round(self._shift_between_edges(axis, piece))
                elif abs(shifts[0] - shifts[-1]) <= _ROUNDING:
                    moved[run, axis] += sum(shifts) / len(shifts)
                else:
                    moved[list(ends), axis] += shifts
        return tuple((x, y) for x, y in moved.round(6).tolist())

    def _shift_on_element(self, axis: int, at: float, id: str) -> float:
        if id not in self._old:
            return 0
        old, new = self._old[id], self._new[id]
        share = min(max((at - old[axis]) / (old[axis + 2] or 1), 0), 1)
        return new[axis] - old[axis] + share * (new[axis + 2] - old[axis + 2])

    def _shift_between_edges(self, axis: int, piece: Box) -> float:
        """It keeps its share of the space between the nearest edges on either side of it."""
        low, high = span(piece, 1 - axis)
        misses = np.maximum(self._before[:, 1 - axis] - high, low - self._before[:, 3 - axis])
        offsets = (self._before[:, axis::2] - piece[axis]).ravel()
        distances = np.abs(offsets) + 4 * np.maximum(misses, 0).repeat(2) + LEVEL
        shifts, total, weights = self._shifts[:, axis::2].ravel(), 0.0, 0.0
        for side in (offsets <= 0, offsets > 0):
            nearest = int(np.where(side, distances, distances + _FAR).argmin())
            total += shifts[nearest] / distances[nearest]
            weights += 1 / distances[nearest]
        return float(total / weights)
