"""The orthogonal router: it picks a side of each box, then walks from the one to the other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ruleengine import Box, Point

from ..styles import Style
from .ends import End
from .hinted import hinted
from .plane import X, Y, gap, on, span, upright


class Side(NamedTuple):
    axis: int
    way: int
    """-1 for the left or the top, and 1 for the right or the bottom."""


_SIDES = {"west": Side(X, -1), "east": Side(X, 1), "north": Side(Y, -1), "south": Side(Y, 1)}


def orthogonal(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    jetties = _jetty(link, "source", "start"), _jetty(link, "target", "end")
    cramped = source.fixed and target.fixed and math.dist(source.fixed, target.fixed) < sum(jetties)
    if waypoints or cramped or source.is_link or target.is_link:
        return hinted(source, target, waypoints, link)
    if source.box is target.box:
        jetties = max(jetties), max(jetties)
    a, b = (upright(end.box, end.style.number("rotation")) for end in (source, target))
    leave, arrive = _sides(source, target, a, b, link)
    ways = _ways(a, b)

    # The walk is worked out for a link that leaves eastward, and arrives level or from above.
    ahead, aside = leave.axis, 1 - leave.axis
    frame = _Frame(ahead, leave.way, -arrive.way if arrive.axis == aside else ways[aside])
    walk = _Walk(
        frame.box(a.grown(jetties[0])),
        frame.box(b.grown(jetties[1])),
        frame.point(source.fixed or a.centre),
        frame.point(target.fixed or b.centre),
    )
    in_front, below = ways[ahead] == frame.ahead, ways[aside] == frame.aside
    if arrive.axis == aside:
        walk.to_top(in_front, below)
    elif arrive == leave:
        walk.to_far_side(in_front)
    else:
        walk.to_near_side(in_front)
    return [frame.back(bend) for bend in walk.bends()]


def _jetty(link: Style, role: str, arrow: str) -> float:
    """How far the route keeps from a box. "auto" leaves room for the arrowhead."""
    key = f"{role}JettySize" if f"{role}JettySize" in link else "jettySize"
    if link.get(key) != "auto":
        return link.number(key, 10)
    head = link.number(f"{arrow}Size", 6) if f"{arrow}Arrow" in link else 0
    return max(20, math.ceil(head / 10 + 1) * 10)


def _ways(a: Box, b: Box) -> tuple[int, int]:
    """On each axis, the way from one box to the other."""
    (ax, ay), (bx, by) = a.centre, b.centre
    return 1 if bx >= ax else -1, 1 if by >= ay else -1


def _sides(source: End, target: End, a: Box, b: Box, link: Style) -> tuple[Side, Side]:
    """Each end takes the side that its port is on, or else the first that is open to it."""
    choices = _facing(a, b, source.allowed_sides(link)), _facing(b, a, target.allowed_sides(link))
    apart = gap(a, b, X) > 0, gap(a, b, Y) > 0
    axes = (X, X) if apart == (True, False) else (Y, Y)
    if all(apart):
        for corner in ((X, Y), (Y, X)):
            if choices[0][corner[0]] and choices[1][corner[1]]:
                axes = corner
                break
    leave, arrive = (
        _port_side(end, box) or sides[axis] or sides[1 - axis] or Side(axis, 1)
        for end, box, sides, axis in zip((source, target), (a, b), choices, axes, strict=True)
    )
    return leave, arrive


def _facing(box: Box, other: Box, allowed: set[str]) -> list[Side | None]:
    """On each axis, the side toward the other box, or its opposite if only that is allowed."""
    sides: list[Side | None] = []
    for axis in (X, Y):
        way = -1 if box.centre[axis] >= other.centre[axis] else 1
        open_sides = [_SIDES[name] for name in allowed or _SIDES]
        wanted = Side(axis, way), Side(axis, -way)
        sides.append(next((side for side in wanted if side in open_sides), None))
    return sides


def _port_side(end: End, box: Box) -> Side | None:
    """A port within 1 of a side leaves by it. At a corner the top or the bottom wins."""
    if end.fixed:
        for axis in (Y, X):
            for way, level in zip((-1, 1), span(box, axis), strict=True):
                if abs(end.fixed[axis] - level) <= 1:
                    return Side(axis, way)
    return None


class _Frame(NamedTuple):
    """A mirrored or transposed view of the page."""

    axis: int
    ahead: int
    aside: int

    def point(self, point: Point) -> Point:
        return self.ahead * point[self.axis], self.aside * point[1 - self.axis]

    def box(self, box: Box) -> Box:
        return Box.around(self.point((box.x, box.y)), self.point((box.right, box.bottom)))

    def back(self, point: Point) -> Point:
        return on(self.axis, self.ahead * point[X], self.aside * point[Y])


class _Walk:
    """A route from the east side of `a` to `b`, both grown by their jetties.

    Each step goes to a level, and is passed over if the walk is beyond that level already.
    """

    def __init__(self, a: Box, b: Box, start: Point, finish: Point) -> None:
        self.a, self.b, self.finish = a, b, finish
        self.points: list[Point] = [start, (a.right, start[Y])]

    def to_near_side(self, in_front: bool) -> None:
        if in_front:
            self.pass_a(X, 1)
            if self.finish[Y] > self.a.bottom:
                self.pass_a(Y, 1)
                self.go(X, -1, self.b.x)
        else:
            self.pass_a(Y, 1)
            self.pass_a(X, -1)
            self.go(Y, -1, self.b.y)
            self.go(X, -1, self.b.x)
        self.arrive(X)

    def to_far_side(self, in_front: bool) -> None:
        if in_front:
            self.pass_a(X, 1)
            self.go(Y, -1, self.b.y)
            self.go(X, 1, self.b.right)
        else:
            self.go(Y, 1, max(self.a.bottom, self.finish[Y]))
            self.pass_a(X, -1)
        self.arrive(X)

    def to_top(self, in_front: bool, below: bool) -> None:
        if in_front and below:
            self.pass_a(X, 1)
            self.go(Y, -1, self.b.y)
            if self.finish[X] < self.points[-1][X]:
                self.pass_a(Y, 1)
        elif in_front:
            self.pass_a(X, 1)
            self.pass_a(Y, -1)
            self.go(X, -1, self.b.x)
            self.go(Y, -1, self.b.y)
        elif below:
            self.pass_a(Y, 1)
            self.pass_a(X, -1)
            self.go(Y, -1, self.b.y)
        else:
            self.go(Y, -1, self.b.y)
        self.arrive(Y)

    def pass_a(self, axis: int, way: int) -> None:
        """Go clear of `a`, and on to mid-gap if there is a gap before `b`."""
        edge, facing = span(self.a, axis)[way > 0], span(self.b, axis)[way < 0]
        self.go(axis, way, edge + way * max(0, way * (facing - edge)) / 2)

    def go(self, axis: int, way: int, level: float) -> None:
        at = self.points[-1]
        if way * (level - at[axis]) > 0:
            self.points.append(on(axis, level, at[1 - axis]))

    def arrive(self, axis: int) -> None:
        """Line up with the finish, to reach it along this axis."""
        self.points += on(axis, self.points[-1][axis], self.finish[1 - axis]), self.finish

    def bends(self) -> list[Point]:
        kept = self.points[:1]
        for point in self.points[1:]:
            if len(kept) > 1 and any(kept[-2][n] == kept[-1][n] == point[n] for n in (X, Y)):
                kept.pop()
            if point != kept[-1]:
                kept.append(point)
        return kept[1:-1]
