"""The basic shapes and paths of SVG as chains of points."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from svg.path import Arc, Close, CubicBezier, Move, PathSegment, QuadraticBezier, parse_path

from ruleengine import Box, Point
from ruleengine.reading.xml import Node

from .units import length, numbers

BOXED = frozenset({"rect", "image", "circle", "ellipse"})
SHAPES = BOXED | {"line", "polyline", "polygon", "path"}
_CHORDS = (
    8  # At most for each curve, and for each quarter turn of an arc: within 0.5% of its radius.
)
_STRAIGHT = 0.05
_SAG, _SAG_SHARE = 0.4, 0.005  # How far a chord may stray: in units, and of its curve's span.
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
    if tag in BOXED:
        box = stated_box(tag, node, view)
        return [filling(tag, box)] if box.width > 0 and box.height > 0 else []
    if tag == "line":
        x1, x2 = (length(node.get(name), view.width) for name in ("x1", "x2"))
        y1, y2 = (length(node.get(name), view.height) for name in ("y1", "y2"))
        return [Contour(((x1, y1), (x2, y2)))]
    if tag == "path":
        data = node.get("d", "")
        return [] if data.strip() == "none" else list(_path(data))
    values = numbers(node.get("points", ""))
    points = list(zip(values[::2], values[1::2], strict=False))
    return list(_contour(points, tag == "polygon", []))


def stated_box(tag: str, node: Node, view: Box) -> Box:
    """Of one of the `BOXED` shapes."""
    get, (_, _, width, height) = node.get, view
    if tag in ("rect", "image"):
        x, y = length(get("x"), width), length(get("y"), height)
        return Box(x, y, length(get("width"), width), length(get("height"), height))
    if tag == "circle":
        rx = ry = length(get("r"), width)
    else:  # A radius that is left out is the same as the other.
        rx = length(get("rx"), width, default=length(get("ry"), height))
        ry = length(get("ry"), height, default=rx)
    return Box(length(get("cx"), width) - rx, length(get("cy"), height) - ry, 2 * rx, 2 * ry)


def filling(tag: str, box: Box) -> Contour:
    """The rectangle or the ellipse that fills a box."""
    if tag in ("rect", "image"):
        return Contour(box.corners, True)
    (cx, cy), rx, ry = box.centre, box.width / 2, box.height / 2
    return Contour(tuple([(cx + rx * cos, cy + ry * sin) for cos, sin in _CIRCLE]), True)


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
