"""What the route rules share: which links to check, and when two segments coincide."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ruleengine import Box, NotJudged, Point, Routes, amount, in_file_units
from ruleengine.inputs import Flags, Floats, Indices

EPSILON = 1e-4
MERGED = 1
"""Parallel strokes nearer than this many pixels are drawn as one."""
BOTH_ENDS = np.array([[0], [-1]])
"""For `shapely.get_point`: a row of first points and one of last. A loop has no `boundary`."""


def relationships(routes: Routes) -> Flags:
    return np.fromiter((link.is_relationship for link in routes.links), bool, len(routes.links))


def approximate(routes: Routes) -> Iterator[NotJudged]:
    """Says that a rule which needs exact routes could not check them all."""
    # With no count, a file's diagrams all give one reason, which the text report prints once.
    if any(link.is_relationship and link.route_error >= MERGED for link in routes.links):
        yield NotJudged("some or all of the routes are only approximate")


def place(point: Point) -> str:
    return f"({amount(point[0])}, {amount(point[1])})"


class Stretch(NamedTuple):
    """A straight piece of line."""

    start: Point
    end: Point

    @classmethod
    def of(cls, row: Floats) -> "Stretch":
        x0, y0, x1, y1 = row.tolist()
        return cls((x0, y0), (x1, y1))

    @property
    def length(self) -> float:
        return abs(self.end[0] - self.start[0]) + abs(self.end[1] - self.start[1])

    @property
    def box(self) -> Box:
        return Box.around(self.start, self.end)

    @property
    def level(self) -> str:
        """Its position, such as `y = 40`. Empty for a diagonal."""
        (x, y), (end_x, end_y) = self
        return f"y = {amount(y)}" if y == end_y else f"x = {amount(x)}" if x == end_x else ""

    @property
    def evidence(self) -> dict[str, object]:
        return in_file_units({"length": round(self.length, 1), "from": self.start, "to": self.end})


def common_stretches(these: Floats, those: Floats, errors: Floats) -> tuple[Indices, Floats]:
    """The rows where two horizontal or vertical segments surely coincide, and where they do."""
    lows = [np.minimum(each[:, :2], each[:, 2:]) for each in (these, those)]
    highs = [np.maximum(each[:, :2], each[:, 2:]) for each in (these, those)]
    level = np.maximum(*highs) - np.minimum(*lows) + errors[:, None] < MERGED
    low, high = np.maximum(*lows), np.minimum(*highs)
    rows = np.flatnonzero((level[:, ::-1] & (high - low > EPSILON)).any(1))
    starts, stops = (np.where(level, these[:, :2], end)[rows] for end in (low, high))
    return rows, np.hstack((starts, stops))


def lengths_of(stretches: Floats) -> Floats:
    return np.asarray(np.abs(stretches[:, 2:] - stretches[:, :2]).sum(1))
