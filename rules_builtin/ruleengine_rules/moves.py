"""Shifts that corrections suggest, and how they are put into words."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ruleengine import Box, Element, Geometry, Point, amount
from ruleengine.inputs import Floats, Indices, bounds_of

CLEARANCE = 10
_COST_PER_HIT = 100  # It is worth moving this much further to hit one element fewer.
_PILE = 10  # With this many contacts for each element, no nearby place is free.


def separating_moves(box: Box, other: Box, gap: float) -> list[Point]:
    """The four moves, by whole units along an axis, that separate two boxes; the shortest first."""
    room = other.grown(gap)
    overlaps = room.right - box.x, box.right - room.x, room.bottom - box.y, box.bottom - room.y
    right, left, down, up = (max(1, math.ceil(round(each, 6))) for each in overlaps)
    shifts: list[Point] = [(right, 0), (-left, 0), (0, down), (0, -up)]
    return sorted(shifts, key=lambda shift: abs(sum(shift)))


def best_move_away(
    geometry: Geometry, mover: Element, other: Box, route: BaseGeometry | None = None
) -> Point:
    """A short move away from `other`, if possible onto free space and inside the same parent.

    The move must also clear `route`, which may bend back and cross the new position.
    """
    box = geometry.box(mover)
    shifts = separating_moves(box, other, CLEARANCE)
    positions = bounds_of(box.moved(*shift) for shift in shifts)
    costs = np.abs(shifts).sum(1)
    if len(geometry.touching[0]) <= _PILE * len(geometry.elements):
        costs += _COST_PER_HIT * _hits(geometry, mover, positions)
    still_on_route = shapely.intersects(route, shapely.box(*positions.T))
    return shifts[int(np.lexsort((costs, still_on_route))[0])]


def _hits(geometry: Geometry, mover: Element, positions: Floats) -> Indices:
    """For each position, the unrelated elements that it hits, plus 1 if it leaves its parent."""
    tried, met = geometry.index.query(positions, -geometry.slack)
    own = np.full(len(met), geometry.position[mover.id])
    unrelated = ~(geometry.descends(met, own) | geometry.holds(own, met) | geometry.holds(met, own))
    unrelated &= np.array(
        [geometry.elements[row].role in ("node", "container") for row in met], bool
    )
    hits = np.bincount(tried[unrelated], minlength=len(positions))
    if (parent := geometry.position.get(mover.parent or "")) is not None:
        hits += geometry.overhangs(positions, parent).max(1) > geometry.slack
    return hits


def move_inside(box: Box, room: Box) -> Point | None:
    """The shift that brings a box inside another, or None if it is too large."""
    if box.width > room.width or box.height > room.height:
        return None
    across = _move_on_axis(box.x - room.x, room.right - box.right)
    return across, _move_on_axis(box.y - room.y, room.bottom - box.bottom)


def _move_on_axis(before: float, after: float) -> float:
    """The move on one axis, given the two margins. At most one of them is negative."""
    margin = min(CLEARANCE, (before + after) / 2)
    if before < 0:
        return margin - before
    return after - margin if after < 0 else 0


def describe_move(shift: Point) -> str:
    """As in `22 to the right and 8 up`."""
    ways = ("to the left", "to the right"), ("up", "down")
    steps = zip(shift, ways, strict=True)
    return " and ".join(f"{amount(abs(step))} {way[step > 0]}" for step, way in steps if step)
