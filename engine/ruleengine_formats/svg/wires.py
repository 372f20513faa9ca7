"""A link's route and heads, from the figures that draw it."""

import math
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from ruleengine import Head, Point
from ruleengine.reading.xml import Node, local_name

from .contours import Contour
from .draft import Wire, WireEnd
from .heads import head_of
from .marks import Figure

_ROUNDING = 32  # The longest chord of a curve that only rounds a corner.
_STUB = 3  # A line this short may lie wholly under its head.
_STEP = 12  # Control points this close keep the model's curve on the drawn one.


def wire(figure: Figure, contour: Contour, heads: tuple[bool, bool]) -> Wire:
    first, last = map(WireEnd, (contour.points[0], contour.points[-1]), heads, figure.heads)
    ends = first, last
    if squared := _with_sharp_corners(contour):
        return Wire(figure, squared[0], ends, corner_radius=squared[1])
    return Wire(figure, _with_anchor_points(contour.points), ends, curved=True)


def _with_anchor_points(points: Sequence[Point]) -> tuple[Point, ...]:
    """Adds a point near each end of a long segment, so that smoothing does not bend it."""
    pinned = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if (share := _STEP / (math.hypot(x1 - x0, y1 - y0) or _STEP)) < 1 / 3:
            dx, dy = (x1 - x0) * share, (y1 - y0) * share
            pinned += (x0 + dx, y0 + dy), (x1 - dx, y1 - dy)
        pinned.append((x1, y1))
    return tuple(pinned)


def ends_with_markers(figure: Figure) -> tuple[bool, bool]:
    """Which ends have a marker for a head. A dot opposite an arrow is no head."""
    if figure.markers == (None, None):
        return False, False
    start, end = (marker is not None and not is_dot(marker) for marker in figure.markers)
    if start or end:
        return start, end
    return figure.markers[0] is not None, figure.markers[1] is not None


def is_dot(marker: Node) -> bool:
    return {local_name(node) for node in marker.iterdescendants()} <= {"circle", "ellipse", "g", ""}


def drawn_wire(
    strokes: Sequence[Figure], heads: Sequence[Figure], notched: Head = "filled"
) -> Wire:
    """The wire of one link, whose line is the chain of `strokes` and whose heads are known."""
    whole, last = strokes[0], strokes[-1]
    if last is not whole and last.markers[1] is not None:
        markers = whole.markers[0], last.markers[1]
        whole = evolve(whole, markers=markers, heads=(whole.heads[0], last.heads[1]))
    drawn = wire(whole, _chained(strokes), ends_with_markers(whole))
    at_ends: dict[int, list[Figure]] = {}
    for head in heads:
        corners = [point for contour in head.contours for point in contour.points]
        index = _end_of(corners, drawn)
        drawn.ends[index].headed = True
        extend_to_tip(drawn, index, corners)
        at_ends.setdefault(index, []).append(head)
    for index, figures in at_ends.items():
        drawn.ends[index].head = head_of(figures, outward(drawn.points, index), notched)
    return drawn


def extend_to_tip(drawn: Wire, index: int, head: Sequence[Point]) -> None:
    """Move an end on to the tip of its head."""
    (dx, dy), end = outward(drawn.points, index), drawn.ends[index]
    x, y = end.point
    ahead = max(0, *((px - x) * dx + (py - y) * dy for px, py in head))
    end.point = x + ahead * dx, y + ahead * dy


def outward(points: Sequence[Point], index: int) -> Point:
    """The unit vector in which a line leaves its first (0) or last (-1) point."""
    x, y = points[index]
    for px, py in points if index == 0 else reversed(points):
        if (gap := math.hypot(x - px, y - py)) > 0.01:
            return (x - px) / gap, (y - py) / gap
    return 0, 0


def _end_of(head: Sequence[Point], drawn: Wire) -> int:
    """The end that a head belongs to, however short the line."""
    (xs, ys), first, last = zip(*head, strict=True), drawn.points[0], drawn.points[-1]
    centre = sum(xs) / len(head), sum(ys) / len(head)
    if math.dist(first, last) > _STUB or drawn.line.length > _STUB:
        return 0 if math.dist(centre, first) <= math.dist(centre, last) else -1
    (x, y), (dx, dy) = max(head, key=lambda p: math.dist(p, centre)), outward(drawn.points, 0)
    return 0 if (centre[0] - x) * dx + (centre[1] - y) * dy <= 0 else -1


def _chained(strokes: Sequence[Figure]) -> Contour:
    """Joins pieces that continue each other into one line, and drops any that retrace it."""
    first, *rest = (contour for figure in strokes for contour in figure.contours)
    if not (rest or first.closed):
        return first
    points, curves = list(first.points), list(first.curves)
    if first.closed:
        points.append(points[0])
    for piece in rest:
        gap = math.dist(points[-1], piece.points[0])
        if gap < min(_ROUNDING, math.dist(points[-1], piece.points[-1])):
            curves += [(a + len(points), b + len(points)) for a, b in piece.curves]
            points += piece.points
    return Contour(tuple(points), False, tuple(curves))


def _with_sharp_corners(contour: Contour) -> tuple[tuple[Point, ...], float] | None:
    """The route with its rounded corners made sharp, and their radius. None for a true curve."""
    points, kept, radius = contour.points, list[Point](), 0.0
    if not contour.curves or not contour.curves[0][0]:
        return None if contour.curves else (points, 0)
    for (_, done), (start, stop) in pairwise([(0, 0), *contour.curves]):
        (x0, y0), (x1, y1) = points[start], points[min(stop, len(points) - 1)]
        (dx, dy), leaving = (outward(points[at - 1 : at + 1], -1) for at in (start + 1, stop))
        slant = max(min(abs(dx), abs(dy)), min(map(abs, leaving)))
        if math.hypot(x1 - x0, y1 - y0) > _ROUNDING or slant > 0.2:
            return None
        kept += [*points[done + bool(done) : start], (x1, y0) if abs(dx) > abs(dy) else (x0, y1)]
        radius = max(radius, min(abs(x1 - x0), abs(y1 - y0)))
    rest = points[contour.curves[-1][1] + 1 :]
    return (*kept, *(rest or points[-1:])), radius
