"""The best right-angled route for one link, among the things round it.

Every cost is in pixels of link: a corner is worth a detour of `CORNER`, and so on. The grid has
lines only at the two ends and a step or two away from each thing nearby.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from .._model import Box, Link, Point
from ..inputs import Floats
from .grid_search import Grid, Ports
from .shapes import (
    LEVEL,
    Route,
    axis_of,
    borders_of,
    bounds,
    lengths_beside,
    on_axis,
    segments_of,
    span,
    way_between,
)
from .surroundings import Surroundings
from .terminals import Side, Terminal

CORNER, CROSSING = 60, 80
BLOCKED = 500
"""For each pixel inside a box or a text. It is finite, so that there is always a route."""
TRACK = 10
"""The least distance at which two lines are easy to tell apart."""
HEAD = 18
"""The straight stretch that an arrowhead needs."""

# Pairs of a distance from something, and what each pixel costs within that distance.
_Rates = tuple[tuple[float, float], ...]
_NEAR_A_SOLID = (3, BLOCKED), (9.5, 2), (19.5, 0.2)
_NEAR_WORDS = (2, BLOCKED), (7.5, 1)
_NEAR_A_LABEL = ((3, 2),)
_NEAR_A_STUCK_LABEL = ((3, 10),)
_ALONG_A_BORDER = (4.5, 8), (9.5, 1), (19.5, 0.1)
_ALONG_A_LINK = (4.5, 5), (9.5, 1.5), (19.5, 0.1)
_ALONG_ITS_END = (4.5, 8), (9.5, 2), (19.5, 1)
_ON_THE_OLD_ROUTE = 0, 2.5 * TRACK, -0.15  # A margin along it and across it, and a rate.

# What each pixel costs.
_RATE_IN_OTHER_CONTAINER = 0.3
_RATE_IN_LINKED_CONTAINER = 1.5
_RATE_ON_TRUNK = 0.05
_RATE_ON_LABELLED_TRUNK = 0.6

# What is paid once.
_COST_CROSSING_BORDER = 15
_COST_CORNER_UNDER_HEAD = 120
_COST_NEW_SIDE = 4
_COST_LEAVING_AUTHORS_SIDE = 15

_GRID_LINE_OFFSETS = TRACK * np.array([-2, -1, 1, 2])  # From each border and each other link.
_MIN_GRID_SPACING = 3
_NO_TOLLS = np.empty((0, 5))


def right_angled_route(
    link: Link, ends: tuple[Terminal, Terminal], near: Surroundings, window: Box
) -> tuple[float, Route]:
    """The cost and the route. It may share a trunk with similar links of its source or target."""
    trunks = [trunk for other in near.links for trunk in _trunks(link, other)]
    while True:
        cost, route = _search(link, ends, near, window, trunks)
        # A stretch that two links share reads as a trunk only if they share their end too.
        valid = [trunk for trunk in trunks if not _joins_midway(route, trunk)]
        if len(valid) == len(trunks):
            return cost, route
        trunks = valid


def strange_frames(near: Surroundings, ends: Sequence[Terminal]) -> Iterator[tuple[Box, float]]:
    """The containers that hold neither end of a link, and what each pixel in them costs."""
    for id, box in near.frames.items():
        if all(box.gap(end.box) > 0 for end in ends):
            yield box, _RATE_IN_LINKED_CONTAINER if id in near.linked else _RATE_IN_OTHER_CONTAINER


def may_share_a_trunk(link: Link, other: Link, end: int) -> bool:
    """They look alike, and both leave one element (`end` is 0) or both arrive at one (-1)."""
    ours, theirs = (link.source, link.target), (other.source, other.target)
    is_fork = ours[end] is not None and ours[end] == theirs[end] and ours != theirs
    return is_fork and _appearance(link) == _appearance(other)


def _appearance(link: Link) -> object:
    return link.paint, link.directed, link.curved, link.source_head, link.target_head


def _trunks(link: Link, other: Link) -> Iterator[tuple[Link, Route]]:
    """The other's first two segments from an end that they have in common."""
    for end, points in ((0, other.points), (-1, other.points[::-1])):
        if may_share_a_trunk(link, other, end) and not other.curved:
            yield other, points[:3]


def _joins_midway(route: Route, trunk: tuple[Link, Route]) -> bool:
    _, points = trunk
    if any(Box(*end, 0, 0).holds(Box(*points[0], 0, 0), LEVEL) for end in (route[0], route[-1])):
        return False
    return bool((lengths_beside(segments_of([route]), segments_of([points]), LEVEL) > 2).any())


def _search(
    link: Link,
    ends: tuple[Terminal, Terminal],
    near: Surroundings,
    window: Box,
    trunks: Sequence[tuple[Link, Route]],
) -> tuple[float, Route]:
    tolls = _Tolls()
    tolls.add_things(near, ends)
    tolls.add_links(link, near, trunks)
    if "automatic" not in link.traits:
        tolls.add_old_route(link.points)
    tolls.add_ends(ends)
    levels = [tolls.lines(axis, window) for axis in (0, 1)]
    starts, goals = (list(_ports(link, ends, at, levels)) for at in (0, -1))
    lines = [
        np.unique(np.concatenate([levels[a], *(p.along for p in starts + goals if p.axis == a)]))
        for a in (0, 1)
    ]
    bodies = bounds(box for end in ends if end.element for box in (end.body, end.caption) if box)
    heads = _toll_rows(bodies, [(HEAD - 1, HEAD - 1, _COST_CORNER_UNDER_HEAD)])
    grid = Grid(lines, [np.concatenate(each) for each in tolls.by_axis], CORNER, heads)
    distance = way_between(ends[0].box, ends[1].box)
    cost, points = grid.cheapest(starts, goals, distance)
    return cost, tuple(points)


def _ports(
    link: Link, ends: tuple[Terminal, Terminal], at: int, levels: Sequence[Floats]
) -> Iterator[Ports]:
    end, old = ends[at], _side_of(ends[at], link.points[at])
    change = _COST_NEW_SIDE if "automatic" in link.traits else _COST_LEAVING_AUTHORS_SIDE
    for side in end.sides():
        (low, high), across = end.stretch(side.axis), levels[1 - side.axis]
        if end.element and ends[0].element == ends[1].element:
            # A loop leaves from one half of a side, and comes back to the other half.
            middle = (low + high) / 2
            low, high = (middle + TRACK / 2, high) if at else (low, middle - TRACK / 2)
        across = across[(low <= across) & (across <= high)]
        along, costs = end.ports(side, across)
        yield Ports(side.axis, along, across, costs + change * (side != old))


def _side_of(end: Terminal, point: Point) -> Side:
    offsets = [(point[a] - end.box.centre[a]) / (end.box[a + 2] or 1) for a in (0, 1)]
    axis = int(abs(offsets[1]) > abs(offsets[0]))
    return Side(axis, int(offsets[axis] > 0))


def _toll_rows(boxes: Floats, margins: Sequence[tuple[float, float, float]]) -> Floats:
    """A toll for each box and each margin: its width, its height and its rate."""
    rows = np.array([[(-x, -y, x, y, rate)] for x, y, rate in margins], float).repeat(len(boxes), 1)
    rows[..., :4] += boxes
    return rows.reshape(-1, 5)


class _Tolls:
    """The extra costs near each obstacle, as `Grid` takes them, and the grid lines around it."""

    def __init__(self) -> None:
        self.by_axis: tuple[list[Floats], list[Floats]] = [_NO_TOLLS], [_NO_TOLLS]
        self._required_lines: tuple[list[float], list[float]] = [], []
        self._optional_lines: tuple[list[Floats], list[Floats]] = [], []

    def lines(self, axis: int, window: Box) -> Floats:
        """The grid lines on an axis. Of optional lines that almost coincide, one is kept."""
        low, high = span(window, axis)
        wanted = np.unique(np.concatenate(self._optional_lines[axis]).round())
        wanted = wanted[(low <= wanted) & (wanted <= high)]
        _, firsts = np.unique(wanted // _MIN_GRID_SPACING, return_index=True)
        return np.union1d(wanted[firsts], self._required_lines[axis])

    def add_things(self, near: Surroundings, ends: Sequence[Terminal]) -> None:
        self._add_areas(bounds(near.solids.values()), _NEAR_A_SOLID, (TRACK, 2 * TRACK))
        self._add_areas(bounds(near.words.values()), _NEAR_WORDS, (TRACK,))
        self._add_areas(bounds(near.labels.values()), _NEAR_A_LABEL, (TRACK / 2,))
        self._add_areas(bounds(near.stuck.values()), _NEAR_A_STUCK_LABEL, ())
        for frame, rate in strange_frames(near, ends):
            self._add_areas(bounds([frame]), ((0, rate),), ())
        self._add_lines(borders_of(near.frames.values()), _ALONG_A_BORDER, _COST_CROSSING_BORDER)

    def add_links(
        self, link: Link, near: Surroundings, trunks: Sequence[tuple[Link, Route]]
    ) -> None:
        self._add_lines(segments_of(near.paths()), _ALONG_A_LINK, CROSSING)
        for other, points in trunks:
            is_labelled = (link.name or other.name) and link.name != other.name
            rate = _RATE_ON_LABELLED_TRUNK if is_labelled else _RATE_ON_TRUNK
            for start, end in pairwise(points):
                if (axis := axis_of(start, end)) is not None:
                    self._refund(axis, Box.around(start, end), rate)

    def add_old_route(self, points: Route) -> None:
        """The author's way round things is kept, unless another is much shorter."""
        for start, end in pairwise(points):
            if (axis := axis_of(start, end)) is not None:
                self._add_strips(axis, bounds([Box.around(start, end)]), [_ON_THE_OLD_ROUTE])
                self._required_lines[1 - axis].append(start[1 - axis])

    def add_ends(self, ends: tuple[Terminal, Terminal]) -> None:
        """A container is entered only by a link to one of its members."""
        pairs = ends, ends[::-1]
        blocked = (
            end.body for end, other in pairs if end.is_solid or not end.body.holds(other.box)
        )
        self._add_areas(bounds(blocked), ((-LEVEL / 2, BLOCKED),), (TRACK, 2 * TRACK, 3 * TRACK))
        self._add_lines(borders_of(end.body for end in ends if end.element), _ALONG_ITS_END, 0)
        for end, axis in product(ends, (0, 1)):
            start, size = end.box[axis], end.box[axis + 2]
            self._required_lines[axis].append(start + size / 2)
            self._optional_lines[axis].append(np.array([start + size / 4, start + size * 3 / 4]))

    def _add_areas(self, boxes: Floats, rates: _Rates, steps: Sequence[float]) -> None:
        if not len(boxes):
            return
        rows = _toll_rows(boxes, [(reach, reach, rate) for reach, rate in rates])
        for axis in (0, 1):
            self.by_axis[axis].append(rows)
            for step in steps:
                self._optional_lines[axis].extend(
                    (boxes[:, axis] - step, boxes[:, axis + 2] + step)
                )

    def _add_lines(self, segments: Floats, rates: _Rates, crossing: float) -> None:
        """A slanting segment counts as if it lay across the middle of its box, both ways."""
        if not len(segments):
            return
        boxes = np.sort(segments.reshape(-1, 2, 2), 1).reshape(-1, 4)
        # The nearest strip reaches past the line's ends, so that corners do not touch.
        strips = [(TRACK / 2 * (reach < TRACK / 2), reach, rate) for reach, rate in rates]
        for axis, across in ((0, 1), (1, 0)):
            is_parallel = boxes[:, across + 2] - boxes[:, across] < LEVEL
            parallel, crossed = boxes[is_parallel], boxes[~is_parallel]
            self._add_strips(axis, parallel, strips)
            self._optional_lines[across].append(
                (parallel[:, across, None] + _GRID_LINE_OFFSETS).ravel()
            )
            if crossing:
                crossed[:, axis] = crossed[:, axis + 2] = crossed[:, axis::2].sum(1) / 2
                self._add_strips(axis, crossed, [(0.5, 0, crossing)])

    def _add_strips(
        self, axis: int, boxes: Floats, margins: Sequence[tuple[float, float, float]]
    ) -> None:
        """Tolls for travel along one axis. A margin is along that axis, across it, and a rate."""
        turned = [(*on_axis(axis, along, across), rate) for along, across, rate in margins]
        self.by_axis[axis].append(_toll_rows(boxes, turned))

    def _refund(self, axis: int, segment: Box, rate: float) -> None:
        """Cancel the cost of running along a link, for a route that lies exactly on its trunk."""
        closest, *others = (each for _, each in _ALONG_A_LINK)
        margins = (TRACK / 2, LEVEL, -closest), (0, LEVEL, rate - sum(others))
        self._add_strips(axis, bounds([segment]), margins)
        self._required_lines[1 - axis].append(segment[1 - axis])
