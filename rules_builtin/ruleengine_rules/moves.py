"""Shifts that corrections suggest, and how they are put into words."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ruleengine import Box, Element, Geometry, Point, amount
from ruleengine.inputs import Floats, Indices, bounds_of

CLEARANCE = 10
_DETOUR = 100  # How much further it is worth going to land on one thing fewer.
_PILE = 10  # With this many contacts for each element, no nearby place is free.


def ways_clear(box: Box, other: Box, gap: float) -> list[Point]:
    """The four shifts, by whole units along an axis, that part two boxes; the shortest first."""
    room = other.grown(gap)
    overlaps = room.right - box.x, box.right - room.x, room.bottom - box.y, box.bottom - room.y
    right, left, down, up = (max(1, math.ceil(round(each, 6))) for each in overlaps)
    shifts: list[Point] = [(right, 0), (-left, 0), (0, down), (0, -up)]
    return sorted(shifts, key=lambda shift: abs(sum(shift)))


def move_clear(
    geometry: Geometry, mover: Element, other: Box, route: BaseGeometry | None = None
) -> Point:
    """Of those shifts a short one that, if it can, meets nothing new and stays in its parent.

    It must also take the element off `route`, which may come round to meet it again.
    """
    box = geometry.box(mover)
    shifts = ways_clear(box, other, CLEARANCE)
    landings = bounds_of(box.moved(*shift) for shift in shifts)
    costs = np.abs(shifts).sum(1)
    if len(geometry.touching[0]) <= _PILE * len(geometry.elements):
        costs += _DETOUR * _bumps(geometry, mover, landings)
    still_on_route = shapely.intersects(route, shapely.box(*landings.T))
    return shifts[int(np.lexsort((costs, still_on_route))[0])]


def _bumps(geometry: Geometry, mover: Element, landings: Floats) -> Indices:
    """For each landing, the strangers that it meets, and its parent if it leaves that."""
    tried, met = geometry.index.query(landings, -geometry.slack)
    own = np.full(len(met), geometry.position[mover.id])
    strange = ~(geometry.descends(met, own) | geometry.holds(own, met) | geometry.holds(met, own))
    strange &= np.array([geometry.elements[row].role in ("node", "container") for row in met], bool)
    bumps = np.bincount(tried[strange], minlength=len(landings))
    if (parent := geometry.position.get(mover.parent or "")) is not None:
        bumps += geometry.overhangs(landings, parent).max(1) > geometry.slack
    return bumps


def into(box: Box, room: Box) -> Point | None:
    """The shift that brings a box inside another, or None if it is too large."""
    if box.width > room.width or box.height > room.height:
        return None
    across = _inwards(box.x - room.x, room.right - box.right)
    return across, _inwards(box.y - room.y, room.bottom - box.bottom)


def _inwards(before: float, after: float) -> float:
    """From the margins on one axis, of which at most one is negative."""
    margin = min(CLEARANCE, (before + after) / 2)
    if before < 0:
        return margin - before
    return after - margin if after < 0 else 0


def worded(shift: Point) -> str:
    """As in `22 to the right and 8 up`."""
    ways = ("to the left", "to the right"), ("up", "down")
    steps = zip(shift, ways, strict=True)
    return " and ".join(f"{amount(abs(step))} {way[step > 0]}" for step, way in steps if step)
