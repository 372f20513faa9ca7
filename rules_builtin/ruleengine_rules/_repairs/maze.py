"""The cheapest right-angled path over a grid of lines, where each stretch has a toll."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ruleengine import Point
from ruleengine.inputs import Floats

WALL = 1e6
"""A toll that no path pays."""
_SEGMENTS_AT_MOST = 7


class Gate(NamedTuple):
    """Where a path may start or end, the axis that it runs along there, and what that costs."""

    point: Point
    axis: int
    cost: float = 0


class Maze:
    """A path pays for its length, for its bends, and for each unit that it runs in a tolled box."""

    def __init__(self, xs: Floats, ys: Floats) -> None:
        self._lines = xs, ys
        # The cost of running along each axis from the first line to each crossing, as [x, y].
        self._fares = [np.add.outer(xs, 0 * ys), np.add.outer(0 * xs, ys)]

    def charge(self, axis: int, bounds: Floats, tolls: Floats) -> None:
        """Toll the paths that run along one axis strictly inside these bounds."""
        along, across = self._lines[axis][:, None], self._lines[1 - axis][:, None]
        start, end = bounds[:, axis], bounds[:, axis + 2]
        covered = (np.clip(along, start, end) - start) * tolls
        inside = (bounds[:, 1 - axis] + 1e-3 < across) & (across < bounds[:, 3 - axis] - 1e-3)
        fares = covered @ inside.T
        self._fares[axis] += fares.T if axis else fares

    def path(self, starts: Sequence[Gate], ends: Sequence[Gate], bend: float) -> list[Point] | None:
        """Each round of the search lets every path run one more segment, all at once."""
        ready = np.full((2, *self._fares[0].shape), np.inf)
        for gate in starts:
            ready[self._at(gate)] = gate.cost
        places = [self._at(gate) for gate in ends]
        index, fees = tuple(np.transpose(places)), np.array([gate.cost for gate in ends])
        rounds: list[Floats] = []
        least, best = WALL / 10, None
        while len(rounds) < _SEGMENTS_AT_MOST and ready.min() < least:
            rounds.append(ready)
            reached = np.stack([self._run(axis, ready[axis]) for axis in (0, 1)])
            if (totals := reached[index] + fees).min() < least - 1e-3:
                least, best = totals.min(), (len(rounds), places[totals.argmin()])
            ready = reached[::-1] + bend
        return best and list(self._back(rounds[: best[0]], *best[1]))[::-1]

    def _at(self, gate: Gate) -> tuple[int, int, int]:
        i, j = (int(np.abs(self._lines[axis] - gate.point[axis]).argmin()) for axis in (0, 1))
        return gate.axis, i, j

    def _run(self, axis: int, ready: Floats) -> Floats:
        fares = self._fares[axis]
        forward = np.minimum.accumulate(ready - fares, axis) + fares
        backward = np.flip(np.minimum.accumulate(np.flip(ready + fares, axis), axis), axis) - fares
        return np.asarray(np.minimum(forward, backward))

    def _back(self, rounds: list[Floats], axis: int, i: int, j: int) -> Iterator[Point]:
        xs, ys = self._lines
        yield float(xs[i]), float(ys[j])
        for ready in reversed(rounds):
            costs = ready[axis] + np.abs(self._fares[axis] - self._fares[axis][i, j])
            i, j = (i, int(costs[i].argmin())) if axis else (int(costs[:, j].argmin()), j)
            yield float(xs[i]), float(ys[j])
            axis = 1 - axis
