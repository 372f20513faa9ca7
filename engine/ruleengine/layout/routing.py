"""Routing several links together, clear of boxes, words, borders and each other."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from attrs import evolve

from .._edits import SetRoute
from .._model import Box, Link
from ..editing.board import Board
from .needs import COLLISION, Squeeze
from .right_angled import BLOCKED, CORNER, CROSSING, HEAD, TRACK, right_angled_route
from .shapes import Route, axis_of, bounds, footprint, is_slanted, way_between
from .slanted import path_costs, slanted_route
from .surroundings import Surroundings, path_of
from .terminals import Terminal
from .tracks import Tracks

_MARGINS = 90, 360  # How far from its ends a link looks for a way: at first, and if none is found.
_MARGIN_AROUND_DRAWING = 40
_COST_TOO_SHORT = 100  # The least cost of a link that is shorter than its head.
_WORK_PER_SEARCH = 20


class Routing(NamedTuple):
    edits: list[SetRoute]
    squeezes: list[Squeeze]
    """The channels that are too narrow for their tracks, and the links that are too short."""


def route_links(board: Board, ids: Iterable[str]) -> Routing:
    """New routes for these links. The others stay, and the board is left as it was.

    A right-angled link stays so. A straight or a curved one is shifted or bowed, and gets right
    angles only if it is level, or if nothing else is clear.
    """
    links = [link for id in dict.fromkeys(ids) if len((link := board.links[id]).points) > 1]
    router = _Router(board, links)
    squeezes = router.run()
    edits = [router.edit(link) for link in links]
    # Where the two ends overlap, the shortest route has no length, and would hide the link.
    edits = [edit for edit in edits if len(set(edit.points)) > 1]
    return Routing([e for e in edits if e.points != board.links[e.link].points], squeezes)


class _Router:
    """Routes the short links first. Those that got a costly route then try a second time."""

    def __init__(self, board: Board, links: list[Link]) -> None:
        self._board = board
        self._ends = {link.id: Terminal.both(board, link) for link in links}
        self._links = sorted(links, key=self._distance)
        self._area = _routing_area(board, links) if links else None
        self._lanes = self._offsets_of_parallel_links()
        self._routed: dict[str, Link] = {}
        self._near: dict[str, Surroundings] = {}
        self._windows: dict[str, Box] = {}
        self._right_angled: set[str] = set()
        self._rows = {link.id: row for row, link in enumerate(self._links)}
        self._route_bounds = np.full((len(links), 4), np.nan)

    def run(self) -> list[Squeeze]:
        costs = {link.id: self._route(link) for link in self._links}
        costly = [k for k in self._links if costs[k.id] > self._distance(k) + 2 * CORNER + CROSSING]
        costly = [link for link in costly if self._current_surroundings(link).links]
        self._spread(costly)
        for link in costly:
            self._route(link)
        return [*self._spread(self._links), *self._too_short()]

    def _too_short(self) -> Iterator[Squeeze]:
        """Straight arrows that are little more than their head."""
        for link in self._routed.values():
            box, axis = Box.around(*link.points), axis_of(link.points[0], link.points[-1])
            if link.directed and axis is not None and (length := max(box[2:])) < HEAD:
                cost = COLLISION * (1 - length / HEAD) ** 2 + _COST_TOO_SHORT
                yield Squeeze(box, axis, HEAD + TRACK - length, link.id, cost, is_length=True)

    def edit(self, link: Link) -> SetRoute:
        (source, target), new = self._ends[link.id], self._routed[link.id]
        first, *bends, last = points = new.points
        first, last = source.touched(first, points[1]), target.touched(last, points[-2])
        return SetRoute(link.id, (first, *bends, last), new.curved)

    def _distance(self, link: Link) -> float:
        source, target = self._ends[link.id]
        return way_between(source.box, target.box)

    def _offsets_of_parallel_links(self) -> dict[str, float]:
        """Links between the same two elements lie side by side, about the line between them."""
        by_ends: dict[frozenset[str | None], list[Link]] = {}
        for link in self._links:
            by_ends.setdefault(frozenset((link.source, link.target)), []).append(link)
        lanes: dict[str, float] = {}
        for group in (group for ends, group in by_ends.items() if None not in ends):
            for rank, link in enumerate(group):
                lane = TRACK * (2 * rank - len(group) + 1)
                lanes[link.id] = lane if link.source == group[0].source else -lane
        return lanes

    def _route(self, link: Link) -> float:
        for margin in _MARGINS:
            self._board.spend(_WORK_PER_SEARCH)
            cost, self._routed[link.id] = self._best(link, margin)
            if cost < self._distance(link) + 4 * BLOCKED:
                break
        self._route_bounds[self._rows[link.id]] = bounds(
            [Box.around(*self._routed[link.id].points)]
        )
        return cost

    def _best(self, link: Link, margin: float) -> tuple[float, Link]:
        ends = self._ends[link.id]
        window = Box.union((Box.around(*link.points), *(end.body for end in ends))).grown(margin)
        if self._windows.get(link.id) != window:
            self._windows[link.id] = window
            self._near[link.id] = Surroundings(
                self._board, window.grown(2 * TRACK), link, self._ends
            )
        near, choices = self._current_surroundings(link), []
        self._right_angled.discard(link.id)
        lane = self._lanes.get(link.id, 0)
        if _keeps_its_slant(self._board.links_as_found[link.id], lane):
            cost, route = slanted_route(link, ends, near, lane)
            if cost < 3 * self._distance(link) + 2 * BLOCKED:
                return cost, evolve(link, points=route)
            choices.append((cost, evolve(link, points=route)))
        cost, route = right_angled_route(link, ends, near, _clipped(window, self._area))
        if len(route) < 2 or (choices and choices[0][0] < cost):
            return choices[0] if choices else (cost, link)
        self._right_angled.add(link.id)
        return cost, self._with_route(link, route, near)

    def _with_route(self, link: Link, route: Route, near: Surroundings) -> Link:
        """A curved link stays so, unless its curves would cut through what its corners avoid."""
        new = evolve(link, points=route)
        if link.curved:
            curved, square = path_costs([path_of(new), route], self._ends[link.id], near)
            return evolve(new, curved=bool(curved < square + BLOCKED))
        return new

    def _current_surroundings(self, link: Link) -> Surroundings:
        """What is round a link, with the new routes of the others as they stand."""
        near, window = self._near[link.id], self._windows[link.id].grown(2 * TRACK)
        near.links = [other for other in near.links if other.id not in self._ends]
        starts, ends = self._route_bounds[:, :2], self._route_bounds[:, 2:]
        meet = ((starts < window.corners[2]) & (ends > window.corners[0])).all(1)
        others = (self._links[row] for row in np.flatnonzero(meet).tolist())
        near.links += (self._routed[other.id] for other in others if other.id != link.id)
        return near

    def _spread(self, chosen: Sequence[Link]) -> list[Squeeze]:
        squeezes: list[Squeeze] = []
        for axis in (0, 1):
            links = [self._routed[k.id] for k in chosen if k.id in self._right_angled]
            links = [link for link in links if not link.curved]
            tracks = Tracks(
                axis, links, self._ends, {k.id: self._current_surroundings(k) for k in links}
            )
            for id, route in tracks.spread().items():
                self._routed[id] = evolve(self._routed[id], points=route)
            squeezes += tracks.crowded()
        return squeezes


def _keeps_its_slant(link: Link, lane: float) -> bool:
    if link.source == link.target and link.source:
        return False
    if "right-angled" in link.traits or link.routing == "entity-relation":
        return False
    return link.curved or is_slanted(link.points) or (bool(lane) and len(link.points) == 2)


def _routing_area(board: Board, links: Iterable[Link]) -> Box:
    """Where links may run: near the drawing, under its title, and on a page of fixed size."""
    drawn = [e for e in board.elements.values() if e.box and e.drawn]
    shapes = (footprint(e) for e in drawn if e.role != "text")
    drawing = Box.union((*shapes, *(Box.around(*link.points) for link in links)))
    area = drawing.grown(_MARGIN_AROUND_DRAWING)
    titles = (footprint(e).bottom for e in drawn if e.role == "text" and not e.host)
    top = max([area.y, *(bottom for bottom in titles if bottom < drawing.y - TRACK)])
    return _clipped(area.inset(0, top - area.y, 0, 0), board.page and board.page.grown(-TRACK))


def _clipped(window: Box, area: Box | None) -> Box:
    if area is None:
        return window
    start = max(window.x, area.x), max(window.y, area.y)
    return Box.around(start, (min(window.right, area.right), min(window.bottom, area.bottom)))
