"""Points and upright rectangles, with y down."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def corners(self) -> tuple[Point, Point, Point, Point]:
        """Clockwise from the top left."""
        x, y, right, bottom = self.x, self.y, self.right, self.bottom
        return (x, y), (right, y), (right, bottom), (x, bottom)

    @classmethod
    def around(cls, *points: Point) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @classmethod
    def union(cls, boxes: Iterable["Box"]) -> "Box":
        """The smallest box that holds all of these."""
        first, *rest = boxes
        if not rest:
            return first
        return cls.around(*(p for b in (first, *rest) for p in ((b.x, b.y), (b.right, b.bottom))))

    def gap(self, other: "Box", axis: int | None = None) -> float:
        """The space between two boxes on one axis (0 for x), or on the axis where it is greater.

        It is negative where they overlap.
        """
        if axis is None:
            return max(self.gap(other, 0), self.gap(other, 1))
        a, b = self[axis], other[axis]
        return max(a - b - other[axis + 2], b - a - self[axis + 2])

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.x + left, self.y + top, width, height)

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def upright(self, degrees: float) -> "Box":
        """The upright box round this one, once it is turned about its centre."""
        if not degrees:
            return self
        angle, (x, y) = math.radians(degrees), self.centre
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        # Rounded, so that a quarter turn leaves things exactly in line.
        across = round((self.width * cos + self.height * sin) / 2, 9)
        down = round((self.width * sin + self.height * cos) / 2, 9)
        return Box.around((x - across, y - down), (x + across, y + down))

    def facing(self, point: Point) -> Point:
        """Where the line from the centre to a point leaves the box; the point, if it is inside."""
        x, y = self.centre
        dx, dy = point[0] - x, point[1] - y
        axes = (self.width, dx), (self.height, dy)
        share = min([1, *(size / 2 / abs(step) for size, step in axes if step)])
        return x + dx * share, y + dy * share

    def overhangs(self, other: "Box") -> tuple[float, float, float, float]:
        """How far `other` reaches past the left, top, right and bottom of this box."""
        before = self.x - other.x, self.y - other.y
        return *before, other.right - self.right, other.bottom - self.bottom

    def holds(self, other: "Box", slack: float = 0) -> bool:
        """Whether `other` lies inside this box. Shared edges count as inside."""
        return (
            self.x - slack <= other.x
            and self.y - slack <= other.y
            and other.right <= self.right + slack
            and other.bottom <= self.bottom + slack
        )
