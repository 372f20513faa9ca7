"""The cheapest right-angled path on a grid whose lines are unevenly spaced.

Each round lets every path gain one segment, and is a few passes of NumPy over the whole grid.
Routes have few corners, so this is many times faster than a search from node to node.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .._model import Point
from ..inputs import Floats, Indices
from .shapes import on_axis

_MAX_SEGMENTS = 8
_CORNER_SIGNS = np.array([[1, -1], [-1, 1]])[..., None]


class Ports(NamedTuple):
    """Nodes at which a path may start or end along one axis, with the cost of each."""

    axis: int
    along: Floats
    across: Floats
    costs: Floats


class Grid:
    """For each axis, an array has a row for each line along that axis, and a column for each node.

    Args:
        lines: The x of each upright line, and the y of each level one, in order.
        tolls: For each axis, rows of left, top, right, bottom and rate. Each pixel of a segment
            along that axis costs 1, and the rates of the boxes that it lies in.
        corner_tolls: Likewise, what a corner costs in each box, on top of `corner`.
    """

    def __init__(
        self, lines: Sequence[Floats], tolls: Sequence[Floats], corner: float, corner_tolls: Floats
    ) -> None:
        self._lines, self._corner = lines, corner
        self._totals = [self._running_totals(axis, tolls[axis]) for axis in (0, 1)]
        costs = np.full((len(lines[1]), len(lines[0])), float(corner))
        spans = (*self._inside(corner_tolls, 1), *self._inside(corner_tolls, 0))
        for top, bottom, left, right, cost in zip(*spans, corner_tolls[:, 4], strict=True):
            costs[top:bottom, left:right] += cost
        self._corners = costs, costs.T

    def cheapest(
        self, starts: Iterable[Ports], goals: Iterable[Ports], at_least: float
    ) -> tuple[float, list[Point]]:
        """The cost and the corners, ends included. No path costs less than `at_least`."""
        ready, finishes = self._costs_at(starts), self._costs_at(goals)
        rounds, best, last = [], np.inf, (0, 0, 0)
        for count in range(1, _MAX_SEGMENTS + 1):
            rounds.append(ready)
            arrived = [_one_segment(ready[axis], self._totals[axis]) for axis in (0, 1)]
            for axis in (0, 1):
                whole = arrived[axis] + finishes[axis]
                if (cost := whole.flat[node := int(whole.argmin())]) < best:
                    best, last = float(cost), (count, axis, node)
            if best <= at_least + count * self._corner:
                break
            ready = [arrived[1 - axis].T + self._corners[axis] for axis in (0, 1)]
        count, axis, node = last
        return best, self._trace_back(rounds[:count], axis, node)

    def _trace_back(self, rounds: Sequence[Sequence[Floats]], axis: int, node: int) -> list[Point]:
        line, at = divmod(node, len(self._lines[axis]))
        points = [self._point(axis, line, at)]
        for ready in reversed(rounds):
            totals = self._totals[axis][line]
            costs = ready[axis][line] + np.abs(totals - totals[at])
            costs[at] = np.inf
            at = int(costs.argmin())
            points.append(self._point(axis, line, at))
            axis, line, at = 1 - axis, at, line
        return points[::-1]

    def _point(self, axis: int, line: int, at: int) -> Point:
        return on_axis(axis, float(self._lines[axis][at]), float(self._lines[1 - axis][line]))

    def _inside(self, boxes: Floats, axis: int) -> tuple[Indices, Indices]:
        """For each box, the range of the coordinates on an axis that are strictly inside it."""
        at = self._lines[axis]
        first = at.searchsorted(boxes[:, axis], "right")
        return first, np.maximum(first, at.searchsorted(boxes[:, axis + 2]))

    def _running_totals(self, axis: int, tolls: Floats) -> Floats:
        """The cost from each line's start to each node. A segment's cost is a difference.

        Past each side of a box the total changes its slope. These changes are noted at the box's
        four corners, and summed over the grid.
        """
        along = self._lines[axis]
        shape = len(self._lines[1 - axis]) + 1, len(along) + 1
        sides = tolls[:, axis:4:2].T
        rows = np.array(self._inside(tolls, 1 - axis))[:, None]
        corners = (rows * shape[1] + along.searchsorted(sides)).ravel()
        changes = _CORNER_SIGNS * tolls[:, 4]
        slopes, offsets = (
            np.bincount(corners, each.ravel(), shape[0] * shape[1]).reshape(shape).cumsum(0)
            for each in (changes, changes * sides)
        )
        totals = along * (1 + slopes.cumsum(1)[:-1, :-1]) - offsets.cumsum(1)[:-1, :-1]
        return np.asarray(totals)

    def _costs_at(self, ports: Iterable[Ports]) -> list[Floats]:
        costs = [np.full(totals.shape, np.inf) for totals in self._totals]
        for axis, along, across, own in ports:
            rows = self._lines[1 - axis].searchsorted(across)
            costs[axis][rows, self._lines[axis].searchsorted(along)] = own
        return costs


def _one_segment(ready: Floats, totals: Floats) -> Floats:
    """The least cost of reaching each node from another on its line, forwards or backwards."""
    arrived = np.full(ready.shape, np.inf)
    arrived[:, 1:] = np.minimum.accumulate(ready - totals, 1)[:, :-1] + totals[:, 1:]
    backwards = np.minimum.accumulate((ready + totals)[:, ::-1], 1)[:, -2::-1] - totals[:, :-1]
    np.minimum(arrived[:, :-1], backwards, out=arrived[:, :-1])
    return arrived
