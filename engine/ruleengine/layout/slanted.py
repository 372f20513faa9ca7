"""The best route for a straight or a curved link that keeps its character: shifted, or bowed."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import dist

import numpy as np
from attrs import evolve

from .._model import Link, Point
from ..inputs import Floats
from .right_angled import BLOCKED, CORNER, CROSSING, TRACK, strange_frames
from .shapes import Route, bounds, is_slanted, lengths_beside, lengths_inside, segments_of
from .surroundings import Surroundings, path_of
from .terminals import Terminal

_SHIFTS = 0, -10, 10, -20, 20
_BOWS = 20, 35, 55, 80, 110, 150
_SLIGHT_BOWS = _BOWS[:3]  # A straight link with a higher one looks like a tent.
_CORNERS_AT = (0.5,), (0.25,), (0.75,), (0.2, 0.8)  # As shares of the way.
_STEEPEST_BOW = 1.2  # Its height, over the distance to the nearer end.
_MIN_SLOPE = 0.2  # A straight link with less of a slope goes round things at right angles.

# What each pixel costs.
_RATE_OF_SHIFT, _RATE_OF_BOW = 1, 0.5
_RATE_NEAR_SOLID = 1
_RATE_OVER_LABEL = 2
_RATE_OVER_STUCK_LABEL = 10


def slanted_route(
    link: Link, ends: tuple[Terminal, Terminal], near: Surroundings, lane: float = 0
) -> tuple[float, Route]:
    """The cost and the route. Links between the same two elements each keep to their own `lane`."""
    base_costs, routes = zip(*_candidates(link, ends, lane), strict=True)
    paths = [path_of(evolve(link, points=route)) if link.curved else route for route in routes]
    costs = np.array(base_costs) + path_costs(paths, ends, near)
    return float(costs.min()), routes[int(costs.argmin())]


def path_costs(
    paths: Sequence[Sequence[Point]], ends: Sequence[Terminal], near: Surroundings
) -> Floats:
    """What each path costs, apart from its corners. It passes `BLOCKED` if it hits anything."""
    segments = segments_of(paths)
    tolls = [
        *((box.grown(2), BLOCKED) for box in near.solids.values()),
        *((box.grown(TRACK), _RATE_NEAR_SOLID) for box in near.solids.values()),
        *((box.grown(1), BLOCKED) for box in near.words.values()),
        *((box, _RATE_OVER_LABEL) for box in near.labels.values()),
        *((box, _RATE_OVER_STUCK_LABEL) for box in near.stuck.values()),
        *strange_frames(near, ends),
        *((end.body.grown(-2), BLOCKED) for end in ends if end.is_solid and end.is_plain),
    ]
    costs = np.hypot(*(segments[:, 2:] - segments[:, :2]).T)
    inside = lengths_inside(segments, bounds(box for box, _ in tolls))
    costs += (inside * [rate for _, rate in tolls]).sum(1)
    # To cross a link is to run within half a track of it for one track's length.
    costs += (
        lengths_beside(segments, segments_of(near.paths()), TRACK / 2).sum(1) * CROSSING / TRACK / 2
    )
    owners = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
    return np.asarray(np.bincount(owners, costs))


def _candidates(
    link: Link, ends: tuple[Terminal, Terminal], lane: float
) -> Iterator[tuple[float, Route]]:
    """Routes with their base costs: straight ones, the old bends shifted, and then bows."""
    source, target = ends
    start, finish = (complex(*end.box.centre) for end in ends)
    normal = (finish - start) / (abs(finish - start) or 1) * 1j

    def through(bends: Sequence[Point], shifts: Sequence[float] = (0, 0)) -> tuple[float, Route]:
        offsets = [_within(end, normal * (lane + by)) for end, by in zip(ends, shifts, strict=True)]
        aims = bends or [_point(finish + offsets[1]), _point(start + offsets[0])]
        first = source.facing(aims[0], _point(offsets[0]))
        last = target.facing(aims[-1], _point(offsets[1]))
        cost = _RATE_OF_SHIFT * sum(map(abs, shifts)) + CORNER * len(bends)
        # The length is counted from the centres. Otherwise ending at a caption would be cheaper.
        cost = cost + dist(first, source.box.centre) + dist(last, target.box.centre)
        return cost, (first, *bends, last)

    for shifts in product(_SHIFTS, repeat=2):
        yield through((), shifts)
    if "square-bends" in link.traits:
        return
    if (old := link.points[1:-1]) and (link.curved or is_slanted(link.points)):
        for by in _SHIFTS:
            cost, route = through([_point(complex(*bend) + normal * by, 0) for bend in old])
            yield cost + abs(by) - CORNER * (len(old) + 1), route
    way = finish - start
    if not link.curved and min(abs(way.real), abs(way.imag)) < _MIN_SLOPE * abs(way):
        return
    first, last = (complex(*point) for point in through(())[1])
    bows = _BOWS if link.curved else _SLIGHT_BOWS
    for shares, height, side in product(_CORNERS_AT, bows, (-1, 1)):
        if height <= _STEEPEST_BOW * abs(last - first) * min(shares[0], 1 - shares[-1]):
            bends = (first + (last - first) * share + normal * height * side for share in shares)
            cost, route = through([_point(bend, 0) for bend in bends])
            yield cost + _RATE_OF_BOW * height, route


def _within(end: Terminal, offset: complex) -> complex:
    """An offset from the middle of an end, shortened until it is well inside."""
    reaches = (end.box.width, offset.real), (end.box.height, offset.imag)
    return offset * min([1, *(0.35 * size / abs(step) for size, step in reaches if step)])


def _point(at: complex, digits: int = 2) -> Point:
    return round(at.real, digits), round(at.imag, digits)
