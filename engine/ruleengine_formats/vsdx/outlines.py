"""Which of the model's shapes a path is."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleengine import Box, Point, Shape

from .geometry import Path

_MOST_CORNERS = 200  # An outline with more is artwork.
_NEAR = 0.004  # As a share of the box.
_DIAMOND = {(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)}


class Outline(NamedTuple):
    shape: Shape = "unknown"
    polygon: tuple[Point, ...] = ()
    corner_radius: float = 0


def area_of(points: Sequence[complex]) -> float:
    return abs(sum([a.real * b.imag - a.imag * b.real for a, b in pairwise(points)])) / 2


def outline_of(path: Path, box: Box, rotation: float, rounding: float) -> Outline:
    """For a closed path that reaches all four sides of the box."""
    if not box.area:
        return Outline()
    missing = box.area - area_of(path.points)
    if abs(missing) <= _NEAR * min(box.area, 10_000):
        return Outline("rectangle", (), min(rounding, box.width / 2, box.height / 2))
    centre, turn = complex(*box.centre), cmath.rect(1, -math.radians(rotation))
    upright = [(point - centre) * turn for point in path.points[:-1]]
    corners = [(p.real / box.width + 0.5, p.imag / box.height + 0.5) for p in upright]
    if {(round(x, 2), round(y, 2)) for x, y in corners} == _DIAMOND:
        return Outline("diamond")
    if path.curved:
        if all(abs(math.hypot(x - 0.5, y - 0.5) - 0.5) < 2 * _NEAR for x, y in corners):
            return Outline("ellipse")
        if radius := _corner_radius(upright, box, missing):
            return Outline("rectangle", (), radius)
    if not 3 <= len(corners) <= _MOST_CORNERS:
        return Outline()
    return Outline("polygon", tuple((round(x, 4), round(y, 4)) for x, y in corners))


def _corner_radius(points: list[complex], box: Box, missing: float) -> float:
    """Of a rounded rectangle round the origin, whose corners cut `missing` off its box; or 0."""
    radius = min(math.sqrt(max(missing, 0) / (4 - math.pi)), box.width / 2, box.height / 2)
    across, down = box.width / 2 - radius, box.height / 2 - radius
    reaches = (math.hypot(max(abs(p.real) - across, 0), max(abs(p.imag) - down, 0)) for p in points)
    return round(radius, 1) if all(abs(reach - radius) < 1 for reach in reaches) else 0
