"""The frame and the preset that make a connector follow a given route."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleengine import Box, Point
from ruleengine.editing.following import is_square
from ruleengine.reading.arithmetic import turned

from .frames import Transform

_MOST_SEGMENTS = 5
_THINNEST = 0.25  # An elbow's place is a share of the box's side, which therefore cannot be 0.
_LEVEL = 0.01


class ConnectorPreset(NamedTuple):
    frame: Transform
    preset: str
    adjustments: Sequence[float] = ()


def connector_along(points: Sequence[Point], curved: bool = False) -> ConnectorPreset | None:
    """None if no preset can draw the route: it has slanting bends, or too many."""
    if len(points) == 2:
        return ConnectorPreset(frame_between(points[0], points[1]), "straightConnector1")
    if not is_square(points):
        return None
    corners = _corners_only(points)
    if len(corners) == 2:
        return connector_along(corners)
    if len(corners) - 1 > _MOST_SEGMENTS:
        return None
    # A bent connector's first segment is horizontal, so one that starts vertically is rotated.
    frame = frame_between(corners[0], corners[-1], 0 if _is_across(*corners[:2]) else 90, _THINNEST)
    sides = frame.box.width, frame.box.height
    elbows = map(frame.unplaced, corners[1:-2])
    adjustments = [elbow[index % 2] / sides[index % 2] for index, elbow in enumerate(elbows)]
    kind = "curved" if curved else "bent"
    return ConnectorPreset(frame, f"{kind}Connector{len(corners) - 1}", adjustments)


def frame_between(start: Point, end: Point, rotation: float = 0, thinnest: float = 0) -> Transform:
    """The frame whose first corner is at the start, and whose opposite corner is at the end."""
    x, y = centre = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    (x0, y0), (x1, y1) = (turned(point, -rotation, centre) for point in (start, end))
    width, height = max(abs(x1 - x0), thinnest), max(abs(y1 - y0), thinnest)
    return Transform(Box(x - width / 2, y - height / 2, width, height), rotation, x1 < x0, y1 < y0)


def block_arrow_frame(frame: Transform, old: Sequence[Point], new: Sequence[Point]) -> Transform:
    """A block arrow's frame, turned and lengthened from one pair of ends to another."""
    before, after = (complex(*ends[-1]) - complex(*ends[0]) for ends in (old, new))
    turn = after / before if before and after else 1
    width, height = frame.box.width, frame.box.height
    if _is_across(frame.unplaced(old[0]), frame.unplaced(old[-1])):
        width = abs(after)
    else:
        height = abs(after)
    x, y = Box.around(new[0], new[-1]).centre
    rotation = (frame.rotation + math.degrees(math.atan2(turn.imag, turn.real))) % 360
    return frame._replace(box=Box(x - width / 2, y - height / 2, width, height), rotation=rotation)


def freeform_frame(frame: Transform, old: Sequence[Point], new: Sequence[Point]) -> Transform:
    """A freeform's frame, stretched so that its ends come as near as they can to the new ones."""

    def carried(point: Point, axis: int) -> float:
        before, after = (ends[-1][axis] - ends[0][axis] for ends in (old, new))
        scale = after / before if abs(before) > 1 and after * before > 0 else 1
        return new[0][axis] + (point[axis] - old[0][axis]) * scale

    if frame.rotation:
        return frame
    corners = ((carried(corner, 0), carried(corner, 1)) for corner in frame.box.corners)
    return frame._replace(box=Box.around(*corners))


def _is_across(start: Point, end: Point) -> bool:
    return abs(end[0] - start[0]) > abs(end[1] - start[1])


def _corners_only(points: Sequence[Point]) -> list[Point]:
    """Drops points that are no corners, so that horizontal and vertical segments alternate."""
    segments = [(start, end) for start, end in pairwise(points) if math.dist(start, end) > _LEVEL]
    turns = (one[1] for one, other in pairwise(segments) if _is_across(*one) != _is_across(*other))
    return [points[0], *turns, points[-1]]
