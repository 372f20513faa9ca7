"""Turning and rounding, as the programs that draw diagrams do them."""

import math

from .._model import Point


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
