"""Coordinate systems. Points are complex numbers, which makes turning one a multiplication."""

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

from ruleengine import Box, Point, limits

from .sheets import SheetCells

PIXELS_PER_INCH = 96


class Axes(NamedTuple):
    """It maps a shape's own inches, with y up, to the page's pixels, with y down."""

    origin: complex
    across: complex
    up: complex
    """Where a step of one inch along each axis leads."""
    flipped: bool = False
    """From left to right, an odd number of times."""

    def placed(self, point: complex) -> complex:
        return self.origin + self.across * point.real + self.up * point.imag

    def all_placed(self, points: list[complex]) -> list[complex]:
        origin, across, up, _ = self
        return [origin + across * point.real + up * point.imag for point in points]

    def inner(
        self,
        pin: complex,
        own_pin: complex,
        angle: float = 0,
        flip_x: bool = False,
        flip_y: bool = False,
    ) -> "Axes":
        """The frame of a shape that is flipped and turned about `own_pin`, and put on `pin`."""
        across, up = self.across, self.up
        if angle:
            cos, sin = math.cos(angle), math.sin(angle)
            across, up = across * cos + up * sin, up * cos - across * sin
        across, up = -across if flip_x else across, -up if flip_y else up
        origin = self.placed(pin) - across * own_pin.real - up * own_pin.imag
        return Axes(origin, across, up, self.flipped != flip_x)

    def of_member(self, cells: SheetCells, size: complex) -> "Axes":
        number = cells.number
        return self.inner(
            complex(number("PinX"), number("PinY")),
            complex(number("LocPinX", size.real / 2), number("LocPinY", size.imag / 2)),
            number("Angle"),
            bool(number("FlipX")),
            bool(number("FlipY")),
        )

    @property
    def rotation(self) -> float:
        """Degrees clockwise, for text and for boxes, neither of which is mirrored."""
        direction = -self.across if self.flipped else self.across
        return round(math.degrees(cmath.phase(direction)) * 1000) / 1000 % 360

    def corners(self, size: complex) -> list[complex]:
        across, up = self.across * size.real, self.up * size.imag
        return [self.origin, self.origin + across, self.origin + across + up, self.origin + up]


def as_point(point: complex) -> Point:
    """Rounded, so that what Visio's arithmetic leaves over puts no bend in a straight line."""
    if not abs(point) <= limits.COORDINATE:
        limits.enforce(math.inf, limits.COORDINATE, "a distance from the page's corner")
    return round(point.real * 100) / 100, round(point.imag * 100) / 100


def box_around(points: Iterable[complex], rotation: float = 0) -> Box:
    """The smallest box that holds the points, once it is turned so far about its centre."""
    turn = cmath.rect(1, math.radians(rotation))
    upright = [point / turn for point in points] if rotation else list(points)
    xs, ys = [point.real for point in upright], [point.imag for point in upright]
    low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    size = high - low
    return Box(*as_point((low + high) / 2 * turn - size / 2), *as_point(size))
