"""The basic shapes and paths of SVG as chains of points."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from svg.path import Arc, Close, Line, Move, PathSegment, parse_path

from ruleengine import Box, Point
from ruleengine.reading.xml import Node

from .units import length, numbers

SHAPES = frozenset({"rect", "image", "circle", "ellipse", "line", "polyline", "polygon", "path"})
_CHORDS = 8  # For each curve, or each quarter turn of an arc: within 0.5% of its radius.
_CIRCLE = [(math.cos(n * math.tau / 32), math.sin(n * math.tau / 32)) for n in range(32)]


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
            ring = tuple((cx + rx * cos, cy + ry * sin) for cos, sin in _CIRCLE)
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
        if isinstance(segment, Move | Close):
            yield from _contour(points, isinstance(segment, Close), curves)
            points, curves = [(segment.end.real, segment.end.imag)], []
            continue
        steps = _steps(segment)
        if steps > 1:
            curves.append((len(points) - 1, len(points) - 1 + steps))
        along = [*(segment.point(step / steps) for step in range(1, steps)), segment.end]
        points += [(point.real, point.imag) for point in along]
    yield from _contour(points, False, curves)


def _steps(segment: PathSegment) -> int:
    """How many chords stand for a segment: one, if it is straight."""
    if isinstance(segment, Line):
        return 1
    if isinstance(segment, Arc):
        return _CHORDS * max(1, math.ceil(abs(getattr(segment, "delta", 0)) / 90 - 0.01))
    chord = segment.end - segment.start
    # Each is the curve's distance from the chord, times the chord's length.
    sags = (((segment.point(t) - segment.start) * chord.conjugate()).imag for t in (0.25, 0.75))
    return 1 if max(map(abs, sags)) < 0.05 * abs(chord) else _CHORDS


def _contour(points: list[Point], closed: bool, curves: list[tuple[int, int]]) -> Iterator[Contour]:
    if len(points) > 3 and math.dist(points[0], points[-1]) < 0.01:
        points, closed = points[:-1], True
    if len(points) > 1:
        yield Contour(tuple(points), closed, tuple(curves))
