"""Turning, curving and rounding, as the programs that draw diagrams do them."""

import math

from .._model import Point

_STEPS = 8  # For each curve.


def turned(point: Point, degrees: float, pivot: Point) -> Point:
    if not degrees:
        return point
    cos, sin = math.cos(angle := math.radians(degrees)), math.sin(angle)
    x, y = point[0] - pivot[0], point[1] - pivot[1]
    # Rounded, so that a quarter turn leaves things exactly in line.
    return pivot[0] + round(x * cos - y * sin, 9), pivot[1] + round(x * sin + y * cos, 9)


def whole(number: float) -> int:
    """Rounded with halves going up, as browsers round."""
    return math.floor(number + 0.5)


def bezier(*controls: Point) -> list[Point]:
    """Points along a curve of any degree, without its start."""
    degree, along = len(controls) - 1, []
    for t in (step / _STEPS for step in range(1, _STEPS + 1)):
        at = sum(
            math.comb(degree, index) * t**index * (1 - t) ** (degree - index) * complex(*control)
            for index, control in enumerate(controls)
        )
        along.append((at.real, at.imag))
    return along
