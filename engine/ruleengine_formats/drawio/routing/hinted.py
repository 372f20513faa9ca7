"""Right-angled routes through waypoints, which are hints and not corners.

Segments are horizontal and vertical by turns, and each hint gives the level of one of them.
"""

from collections.abc import Sequence

from ruleengine import Point

from ..styles import Style
from .ends import End
from .plane import X, Y, contains, on, spans


def hinted(source: End, target: End, waypoints: Sequence[Point], link: Style) -> list[Point]:
    start, finish, hints = source.point, target.point, list(waypoints)
    if hints:
        hints[0] = _snapped(hints[0], start)
        hints[-1] = _snapped(hints[-1], target.fixed)
    first, last = (hints[0], hints[-1]) if hints else (start, start)
    if hints and first == source.fixed:
        del hints[0]
    # The axis along which the current segment runs.
    axis = _first_axis(source, target, first, last, len(hints)) if waypoints else X
    at = on(axis, start[axis], first[1 - axis])
    bends = [] if _in_line(source, first, axis) else [at]
    for hint in hints:
        at = on(axis, hint[axis], at[1 - axis])
        bends.append(at)
        axis = 1 - axis
    if not _in_line(target, last, axis):
        bends.append(on(axis, finish[axis], last[1 - axis]))
    return _trimmed(bends, source, target)


def _snapped(hint: Point, end: Point | None) -> Point:
    """A hint that misses an end's level by less than 1 is meant to be level with it."""
    x, y = end or hint
    return x if abs(x - hint[X]) < 1 else hint[X], y if abs(y - hint[Y]) < 1 else hint[Y]


def _in_line(end: End, hint: Point, axis: int) -> bool:
    """Whether a segment along this axis can join the two."""
    return spans(end.extent, 1 - axis, hint[1 - axis])


def _first_axis(source: End, target: End, first: Point, last: Point, hints: int) -> int:
    level, plumb = _in_line(source, first, X), _in_line(source, first, Y)
    if level != plumb:
        return X if level else Y
    level, plumb = _in_line(target, last, X), _in_line(target, last, Y)
    if level or plumb:
        return X if (plumb if hints % 2 else level) else Y
    return X


def _trimmed(bends: list[Point], source: End, target: End) -> list[Point]:
    """Without the bends that a floating end's box hides, or that lie on a fixed target."""
    first, last = 0, len(bends)
    while not source.fixed and first < last and contains(source.box, bends[first]):
        first += 1
    while not target.fixed and first < last and contains(target.box, bends[last - 1]):
        last -= 1
    bends = bends[first:last]
    while bends and target.fixed and contains(target.extent.grown(1.001), bends[-1]):
        bends.pop()
        bends[-1:] = [_snapped(bend, target.fixed) for bend in bends[-1:]]
    return bends
