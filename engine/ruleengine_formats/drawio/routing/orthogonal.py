"""The orthogonal router: it picks a side of each box, then walks from the one to the other."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ruleengine import Box, Point

from ..styles import Style
from .ends import End
from .hinted import hinted
from .plane import X, Y, on, span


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
    a, b = _bounds(source), _bounds(target)
    start, finish = (end.fixed or box.centre for end, box in ((source, a), (target, b)))
    leave, arrive = _sides(source, target, a, b, link)
    ways = _ways(a, b)

    # The walk is worked out for a link that leaves eastward, and arrives level or from above.
    ahead, aside = leave.axis, 1 - leave.axis
    frame = _Frame(ahead, leave.way, -arrive.way if arrive.axis == aside else ways[aside])
    walk = _Walk(
        frame.box(a.grown(jetties[0])),
        frame.box(b.grown(jetties[1])),
        frame.point(start),
        frame.point(finish),
    )
    in_front, below = ways[ahead] == frame.ahead, ways[aside] == frame.aside
    if arrive.axis == aside:
        walk.to_top(in_front, below)
    elif arrive == leave:
        walk.to_far_side(in_front)
    else:
        walk.to_near_side(in_front)
    bends = [frame.back(bend) for bend in dict.fromkeys(walk.bends)]
    # A link that would go out and come straight back to its port is not drawn at all.
    return [] if len(bends) == 1 and source.box is target.box else bends


def _bounds(end: End) -> Box:
    if end.is_loose:
        return Box(end.box.x, end.box.y, 1, 1)
    return end.box.upright(end.style.number("rotation"))


def _jetty(link: Style, role: str, arrow: str) -> float:
    """How far the route keeps from a box. "auto" leaves room for the arrowhead."""
    key = f"{role}JettySize" if f"{role}JettySize" in link else "jettySize"
    if link.get(key) != "auto":
        return link.number(key, 10)
    head = link.number(f"{arrow}Size", 6) if f"{arrow}Arrow" in link else 0
    return max(20, math.ceil(head / 10 + 1) * 10)


def _ways(a: Box, b: Box) -> tuple[int, int]:
    """On each axis, the way from one box to the other. In line counts as a hair anticlockwise."""
    (ax, ay), (bx, by) = a.centre, b.centre
    dx, dy = bx - ax, by - ay
    return 1 if (dx or dy or 1) > 0 else -1, 1 if (dy or -dx or 1) > 0 else -1


def _sides(source: End, target: End, a: Box, b: Box, link: Style) -> tuple[Side, Side]:
    """Each end takes the side that its port is on, or else the best that is open to it."""
    x_way, y_way = (1 if b.centre[axis] > a.centre[axis] else -1 for axis in (X, Y))
    outs = _Choice(source, (x_way, y_way), _allowed(source, link))
    ins = _Choice(target, (-x_way, -y_way), _allowed(target, link))
    apart = a.gap(b, X) > 0, a.gap(b, Y) > 0
    if all(apart) and outs.can_use(X) and ins.can_use(Y):
        out_axis, in_axis = X, Y
    elif all(apart) and outs.can_use(Y) and ins.can_use(X):
        out_axis, in_axis = Y, X
    else:
        out_axis = in_axis = X if apart == (True, False) else Y
    return _port_side(source, a) or outs.best(out_axis), _port_side(target, b) or ins.best(in_axis)


def _allowed(end: End, link: Style) -> Collection[Side]:
    return [_SIDES[name] for name in end.allowed_sides(link)] or _SIDES.values()


class _Choice(NamedTuple):
    end: End
    facing: tuple[int, int]
    """On each axis, the way to the other end."""
    allowed: Collection[Side]

    def can_use(self, axis: int) -> bool:
        """Whether it can be one arm of an L. Only a floating end will face away for that."""
        way = self.facing[axis]
        return (axis, way) in self.allowed or (not self.end.fixed and (axis, -way) in self.allowed)

    def best(self, axis: int) -> Side:
        wanted = (Side(n, sign * self.facing[n]) for n in (axis, 1 - axis) for sign in (1, -1))
        return next(side for side in wanted if side in self.allowed)


def _port_side(end: End, box: Box) -> Side | None:
    """A port within 1 of a side leaves by it. At a corner the top or the bottom wins."""
    if end.fixed and not end.is_loose:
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
        self.bends: list[Point] = [(a.right, start[Y])]
        self.axis = X
        """Of the last segment."""

    def to_near_side(self, in_front: bool) -> None:
        if in_front:
            self.pass_a(X, 1)
            if self.finish[Y] > self.a.bottom:
                self.pass_a(Y, 1)
                self.go(X, -1, self.b.x)
            elif self.finish[Y] == self.bends[-1][Y]:  # In line, both stubs are drawn in full.
                self.bends.append((min(self.b.x, self.bends[-1][X]), self.finish[Y]))
                return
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
        elif self.finish[Y] < self.a.bottom:
            self.go(Y, 1, self.a.bottom)
            self.pass_a(X, -1)
        self.arrive(X)

    def to_top(self, in_front: bool, below: bool) -> None:
        if in_front and below:
            self.pass_a(X, 1)
            self.go(Y, -1, self.b.y)
            if self.finish[X] < self.bends[-1][X]:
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
        if way * (level - self.bends[-1][axis]) > 0:
            self.turn_to(axis, level)

    def arrive(self, axis: int) -> None:
        """Line up with the finish, to reach it along this axis."""
        if self.axis == axis and self.bends[-1][1 - axis] == self.finish[1 - axis]:
            self.bends.pop()
        else:
            self.turn_to(1 - axis, self.finish[1 - axis])

    def turn_to(self, axis: int, level: float) -> None:
        at = self.bends.pop() if axis == self.axis else self.bends[-1]
        self.bends.append(on(axis, level, at[1 - axis]))
        self.axis = axis
