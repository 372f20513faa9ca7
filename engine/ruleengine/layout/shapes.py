"""The plane geometry that routing, labelling and making room share."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import dist

import numpy as np
import shapely

from .._model import Box, Element, Point
from ..editing.board import Board
from ..inputs import Flags, Floats

Route = tuple[Point, ...]

LEVEL = 0.6
"""Two coordinates that differ by less are drawn on one line."""
JOG = 11
"""A shorter segment looks like a slip."""
_SIDES = [(0, 1, 2, 1), (2, 1, 2, 3), (0, 3, 2, 3), (0, 1, 0, 3)]  # As columns of bounds.


def on_axis(axis: int, along: float, across: float) -> Point:
    return (across, along) if axis else (along, across)


def span(box: Box, axis: int) -> tuple[float, float]:
    return box[axis], box[axis] + box[axis + 2]


def spanning(axis: int, along: tuple[float, float], across: tuple[float, float]) -> Box:
    """The box that covers one range on an axis, and another range on the other axis."""
    start, end = (on_axis(axis, along[side], across[side]) for side in (0, 1))
    return Box(*start, end[0] - start[0], end[1] - start[1])


def way_between(a: Box, b: Box) -> float:
    """The least length of a right-angled line from one box to the other."""
    return max(0, a.gap(b, 0)) + max(0, a.gap(b, 1))


def bounds(boxes: Iterable[Box]) -> Floats:
    """A row of left, top, right and bottom for each box."""
    rows = np.array(list(boxes), float).reshape(-1, 4)
    rows[:, 2:] += rows[:, :2]
    return rows


def caption_of(element: Element) -> Box | None:
    """Its label, where that is set outside it. One that only spills out is no caption."""
    label, box = element.label_box, element.box
    is_outside = label and box and (element.lettering.caption or box.gap(label) > -LEVEL)
    return label if is_outside and element.role != "text" else None


def footprint(element: Element) -> Box:
    """The space that an element takes up: its box and its caption, or the words of bare text."""
    if element.role == "text" and element.label_box and "row" not in element.traits:
        return element.label_box
    caption = caption_of(element)
    return Box.union((Board.box(element), caption)) if caption else Board.box(element)


def axis_of(start: Point, end: Point) -> int | None:
    """The axis along which a segment runs. None if it slants."""
    if abs(start[1] - end[1]) < LEVEL:
        return 0
    return 1 if abs(start[0] - end[0]) < LEVEL else None


def is_slanted(route: Sequence[Point]) -> bool:
    return any(axis_of(*segment) is None for segment in pairwise(route))


def corners_of(route: Sequence[Point]) -> list[Point]:
    """Its ends and its true bends: no point repeats, and none is passed straight."""
    return [(x, y) for x, y in shapely.LineString(route).simplify(LEVEL / 10).coords]


def segments_of(routes: Iterable[Sequence[Point]]) -> Floats:
    """A row of start and end for each segment."""
    rows = [(*start, *end) for route in routes for start, end in pairwise(route)]
    return np.array(rows, float).reshape(-1, 4)


def borders_of(boxes: Iterable[Box]) -> Floats:
    """Four segments for each box."""
    return bounds(boxes)[:, _SIDES].reshape(-1, 4)


def shares_inside(starts: Floats, steps: Floats, halves: Floats) -> Floats:
    """What share of each segment lies in a box round the origin. Axes come first in each array."""
    steps = np.where(np.abs(steps) < 1e-9, 1e-9, steps)
    one, other = (-halves - starts) / steps, (halves - starts) / steps
    enters, leaves = np.minimum(one, other).max(0), np.maximum(one, other).min(0)
    return np.asarray(np.maximum(np.minimum(leaves, 1) - np.maximum(enters, 0), 0))


def lengths_inside(segments: Floats, boxes: Floats) -> Floats:
    """For each segment and each row of bounds, the length of the segment that lies inside."""
    starts, steps = segments.T[:2, :, None], (segments.T[2:] - segments.T[:2])[:, :, None]
    middles, halves = (boxes.T[:2] + boxes.T[2:]) / 2, (boxes.T[2:] - boxes.T[:2]) / 2
    shares = shares_inside(starts - middles[:, None], steps, halves[:, None])
    return np.asarray(shares * np.hypot(*steps))


def are_struck(boxes: Iterable[Box], segments: Floats) -> Flags:
    """For each box, whether any of the segments runs into it."""
    return np.asarray(lengths_inside(segments, bounds(boxes)).any(0))


def lengths_beside(segments: Floats, others: Floats, reach: float) -> Floats:
    """For each segment and each other one, the length of it that lies within reach of the other."""
    starts, ends = (segments[:, at] + 1j * segments[:, at + 1] for at in (0, 2))
    first, last = (others[:, at] + 1j * others[:, at + 1] for at in (0, 2))
    # Each pair is turned so that the other segment lies along the first axis.
    turns = np.exp(-1j * np.angle(last - first))
    offsets, steps = (
        (starts[:, None] - (first + last) / 2) * turns,
        (ends - starts)[:, None] * turns,
    )
    halves = np.stack([np.abs(last - first) / 2, np.full(len(others), reach)])[:, None]
    turned = [np.stack([each.real, each.imag]) for each in (offsets, steps)]
    return np.asarray(shares_inside(turned[0], turned[1], halves) * np.abs(steps))


def onto_outline(outline: shapely.Geometry, point: Point, outside: Point) -> Point:
    """Where a line from outside, drawn on through a point, first meets an outline."""
    start, through = complex(*outside), complex(*point)
    beyond = through + (through - start) / (abs(through - start) or 1) * shapely.length(outline)
    ray = shapely.LineString([outside, (beyond.real, beyond.imag)])
    met = shapely.get_coordinates(ray.intersection(outline)).round(2).tolist()
    x, y = min(met, key=lambda at: abs(complex(*at) - start), default=point)
    return x, y


def has_a_jog(route: Sequence[Point]) -> bool:
    """One of its segments is so short that it looks like a slip."""
    return len(route) > 2 and any(LEVEL < dist(*segment) < JOG for segment in pairwise(route))
