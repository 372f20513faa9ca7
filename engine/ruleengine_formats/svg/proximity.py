"""Spatial queries for many shapes at once."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import shapely

from ruleengine import Box, Point, Refused, limits
from ruleengine.inputs import BoxIndex, Floats, bounds_of

T = TypeVar("T")


def nearby(
    probes: Sequence[shapely.Geometry], targets: Sequence[shapely.Geometry], reach: float
) -> list[list[tuple[float, int]]]:
    """For each probe, the distance and the index of each target within reach, nearest first."""
    if not (probes and targets):
        return [[] for _ in probes]
    these, those = (np.fromiter(each, object, len(each)) for each in (probes, targets))
    asked, met = _meeting(shapely.bounds(these), shapely.bounds(those), reach)
    found: list[list[tuple[float, int]]] = [[] for _ in probes]
    gaps = shapely.distance(these[asked], those[met]).tolist()
    for gap, row, other in zip(gaps, asked, met, strict=True):
        if gap <= reach:
            found[row].append((gap, other))
    return [sorted(each) for each in found]


def meeting(
    probes: Sequence[Box], boxes: Sequence[Box], things: Sequence[T], reach: float = 0
) -> list[list[T]]:
    """For each probe, the things whose boxes come within reach of it, in their own order."""
    found: list[list[T]] = [[] for _ in probes]
    if not (probes and boxes):
        return found
    for row, other in sorted(
        zip(*_meeting(bounds_of(probes), bounds_of(boxes), reach), strict=True)
    ):
        found[row].append(things[other])
    return found


def spots(points: Sequence[Point]) -> list[shapely.Geometry]:
    return list(np.asarray(shapely.points(np.array(points, float).reshape(-1, 2))))


def rectangle(box: Box) -> shapely.Polygon:
    return shapely.box(box.x, box.y, box.right, box.bottom)


def _meeting(probes: Floats, bounds: Floats, reach: float) -> tuple[list[int], list[int]]:
    index = BoxIndex(bounds.reshape(-1, 4))
    asked, met = index.query(probes.reshape(-1, 4), reach)
    if index.caveat:
        message = "too many shapes lie on each other to be told apart"
        raise Refused.because(limits.PASSED, message, "split the drawing, or check the file")
    return asked.tolist(), met.tolist()
