"""The routers that draw one fixed figure. Each gives the bends between a link's two ends."""

import math
from collections.abc import Sequence

from ruleengine import Box, Point
from ruleengine.reading.arithmetic import whole

from ..styles import Style
from .ends import End
from .plane import X, Y, between, contains, on, spans

_ISOMETRIC_SLOPE = math.tan(math.radians(30))


def straight(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    return list(waypoints)


def elbow(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    """One middle segment, which the first waypoint places."""
    a, b = source.box, target.box
    if source.is_loose or target.is_loose:
        forced = [False, False]
    elif waypoints:
        both = Box.union((a, b))
        forced = [not spans(both, axis, waypoints[0][axis]) for axis in (X, Y)]
    else:
        touching = a.gap(b, X) == 0
        forced = [a.gap(b, Y) == 0 and not touching, touching]
    vertical = not forced[X] and (forced[Y] or link.get("elbow") == "vertical")
    return _elbow(Y if vertical else X, source, target, waypoints)


def side_to_side(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    return _elbow(X, source, target, waypoints)


def top_to_bottom(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    return _elbow(Y, source, target, waypoints)


def _elbow(axis: int, source: End, target: End, waypoints: Sequence[Point]) -> list[Point]:
    """The link leaves and arrives along `axis`."""
    a, b, across = source.extent, target.extent, 1 - axis
    hint = waypoints[0] if waypoints else None
    middle = hint[axis] if hint else whole(between(a, b, axis))

    def clear(*levels: float) -> list[Point]:
        points = (on(axis, middle, level) for level in levels)
        return [point for point in points if not contains(a, point) and not contains(b, point)]

    def level(end: End) -> float:
        return (hint if hint and spans(end.extent, across, hint[across]) else end.point)[across]

    if bends := clear(level(source), level(target)):
        return bends
    return clear(hint[across]) if hint else [on(axis, middle, between(a, b, across))]


def entity(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    """A level stub from each end, and a slanted line between the stubs."""
    stub = link.number("segment", 30)
    (a, a_way), (b, b_way) = _stub(source, target, link, stub), _stub(target, source, link, stub)
    if a_way == b_way:
        x = a_way * max(a_way * a[X], a_way * b[X])
        return [(x, a[Y]), (x, b[Y])]
    if (a[X] < b[X]) == (a_way < 0):
        y = (a[Y] + b[Y]) / 2
        return [a, (a[X], y), (b[X], y), b]
    return [a, b]


def _stub(end: End, other: End, link: Style, length: float) -> tuple[Point, int]:
    """Its tip, and -1 if it points left or 1 if right."""
    box = end.extent
    left = other.extent.right < box.x
    if end.is_loose or (other.is_loose and other.role == "target"):
        left = end.role == "target"
    if not end.fixed and (sides := end.allowed_sides(link)) not in ({"west", "east"}, set()):
        left = sides == {"west"}
    return ((box.x - length, end.point[Y]), -1) if left else ((box.right + length, end.point[Y]), 1)


def isometric(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    """Along the two axes of an isometric grid, by way of the first waypoint or the midpoint."""
    start, finish = source.fixed or source.box.centre, target.fixed or target.box.centre
    middle = waypoints[0] if waypoints else Box.around(start, finish).centre
    slope = _ISOMETRIC_SLOPE * (-1 if link.get("elbow", "horizontal") == "horizontal" else 1)

    def corner(end: Point) -> Point:
        run = (middle[X] - end[X] + (middle[Y] - end[Y]) / slope) / 2
        return end[X] + run, end[Y] + run * slope

    return [corner(start), middle, corner(finish)]


def loop(end: End, waypoints: Sequence[Point], link: Style, grid: float) -> list[Point]:
    """Out of a shape and back: on its right, unless the style or a waypoint says otherwise."""
    box, step = end.box, link.number("segment", grid)
    centre = end._replace(fixed=None).point
    direction = link.get("direction", "west")
    upright = direction in ("north", "south")
    if waypoints and not contains(box, hint := waypoints[0]):
        axis = Y if spans(box, X, hint[X]) else X
        depth = hint[axis]
        half = max(abs(centre[1 - axis] - hint[1 - axis]), 0 if upright else step)
    else:
        axis, half = Y if upright else X, step
        before = direction in ("north", "east")
        depth = box[axis] - 2 * step if before else box[axis] + box[axis + 2] + 2 * step
    return [on(axis, depth, centre[1 - axis] - half), on(axis, depth, centre[1 - axis] + half)]
