"""The basic shapes and paths of SVG as chains of points."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from svg.path import Arc, Close, CubicBezier, Move, PathSegment, QuadraticBezier, parse_path

from ruleengine import Box, Point
from ruleengine.reading.xml import Node

from .units import length, numbers

SHAPES = frozenset({"rect", "image", "circle", "ellipse", "line", "polyline", "polygon", "path"})
_CHORDS = (
    8  # At most for each curve, and for each quarter turn of an arc: within 0.5% of its radius.
)
_STRAIGHT = 0.05
_SAG, _SAG_SHARE = 0.4, 0.005  # How far a chord may stray: in units, and of its curve's span.
QUARTER_TURN = _CHORDS
"""In points, along the contour of an ellipse. The first lies on its level axis."""
_ANGLES = (step * math.tau / (4 * _CHORDS) for step in range(4 * _CHORDS))
_CIRCLE = [(math.cos(angle), math.sin(angle)) for angle in _ANGLES]


class Contour(NamedTuple):
    """One unbroken stroke of the pen. A closed one does not repeat its first point."""

    points: tuple[Point, ...]
    closed: bool = False
    curves: tuple[tuple[int, int], ...] = ()
    """The indices of the first and last point of each curve."""


def contours(tag: str, node: Node, view: Box) -> list[Contour]:
    """Raises ValueError for path data that cannot be read."""

    def x(name: str) -> float:
        return length(node.get(name), view.width)

    def y(name: str) -> float:
        return length(node.get(name), view.height)

    match tag:
        case "rect" | "image":
            box = Box(x("x"), y("y"), x("width"), y("height"))
            return [Contour(box.corners, True)] if box.width > 0 and box.height > 0 else []
        case "circle" | "ellipse":
            cx, cy = x("cx"), y("cy")
            rx, ry = (x("r"), x("r")) if tag == "circle" else (x("rx"), y("ry"))
            rx, ry = rx if "rx" in node.attrib else ry, ry if "ry" in node.attrib else rx
            ring = tuple([(cx + rx * cos, cy + ry * sin) for cos, sin in _CIRCLE])
            return [Contour(ring, True)] if rx > 0 and ry > 0 else []
        case "line":
            return [Contour(((x("x1"), y("y1")), (x("x2"), y("y2"))))]
        case "polyline" | "polygon":
            values = numbers(node.get("points", ""))
            points = list(zip(values[::2], values[1::2], strict=False))
            return list(_contour(points, tag == "polygon", []))
    data = node.get("d", "")
    return [] if data.strip() == "none" else list(_path(data))


def _path(data: str) -> Iterator[Contour]:
    points: list[Point] = []
    curves: list[tuple[int, int]] = []
    for segment in parse_path(data):
        if isinstance(segment, (Move, Close)):
            yield from _contour(points, isinstance(segment, Close), curves)
            points, curves = [(segment.end.real, segment.end.imag)], []
            continue
        steps = _steps(segment)
        if steps > 1:
            curves.append((len(points) - 1, len(points) - 1 + steps))
            along = [segment.point(step / steps) for step in range(1, steps)]
            points += [(point.real, point.imag) for point in along]
        points.append((segment.end.real, segment.end.imag))
    yield from _contour(points, False, curves)


def _steps(segment: PathSegment) -> int:
    """How many chords stand for a segment: one, if it is straight."""
    if isinstance(segment, Arc):
        return _CHORDS * max(1, math.ceil(abs(getattr(segment, "delta", 0)) / 90 - 0.01))
    if not isinstance(segment, CubicBezier | QuadraticBezier):
        return 1
    start, chord = segment.start, segment.end - segment.start
    if not (span := abs(chord)):
        return _CHORDS
    controls = (
        [segment.control] * 2
        if isinstance(segment, QuadraticBezier)
        else [segment.control1, segment.control2]
    )
    first, second = (((control - start) * chord.conjugate()).imag / span for control in controls)
    # One chord strays from a cubic by at most this much, and n chords by an n-squared part of it.
    sag = 0.75 * max(abs(2 * first - second), abs(2 * second - first))
    if sag < _STRAIGHT:
        return 1
    return min(_CHORDS, max(2, math.ceil(math.sqrt(sag / min(_SAG, span * _SAG_SHARE)))))


def _contour(points: list[Point], closed: bool, curves: list[tuple[int, int]]) -> Iterator[Contour]:
    if len(points) > 3 and math.dist(points[0], points[-1]) < 0.01:
        points, closed = points[:-1], True
    if len(points) > 1:
        yield Contour(tuple(points), closed, tuple(curves))
