"""Moving an element to the nearest place where it is in nobody's way."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ruleengine import Board, Box, Edit, Element, Floats, Link, Violation, bounds_of

from .scene import (
    MARGIN,
    body_of,
    company_of,
    elements_of,
    holder_of,
    links_of,
    moves,
    overlaps,
    room_for,
    union,
    with_links_straight,
)

_GAP, _TIGHT_GAP = 20, 10
_REACH = 260  # Further than this, the author would have to look for it.
_NUDGE = 60
_LEVELS = 40  # The nearest so many shifts on each axis are tried with each other.
_PLACES = 5
_DISTINCT = 15

# What a place's drawbacks are worth, in units moved.
_CRAMPED, _ON_A_LINK, _ON_TEXT, _GROWS_HOLDER, _FOR_EACH_LINK = 25, 70, 120, 60, 12
_BARRED = 1e6


class Place(NamedTuple):
    cost: float
    edits: list[Edit]


def separate(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Either of two may give way. With costs alike, the later one does."""
    pair = elements_of(finding, board)
    if len(pair) == 2:
        first, second = pair
        yield from _cheapest(
            board, _places(board, second, [first]), _places(board, first, [second])
        )


def uncover(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    *lost, cover = elements_of(finding, board)
    yield finding.edits
    places = [_places(board, cover, lost)]
    if len(lost) == 1 and lost[0].role == "node":
        places.append(_places(board, lost[0], [cover]))
    yield from _cheapest(board, *places)


def bring_in(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Move a child into its container, or let the container grow round it."""
    child, parent = elements_of(finding, board)
    box = board.box(child)
    ways = [_places(board, child, [])]
    if growth := room_for(board, box, parent):
        overhang = sum(union(box, board.box(parent))[2:]) - sum(board.box(parent)[2:])
        ways.append(iter([Place(_GROWS_HOLDER + 2 * overhang, growth)]))
    yield from _cheapest(board, *ways)


def step_aside(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Move the element that a link runs through, if a short way will do."""
    for obstacle in elements_of(finding, board)[-1:]:
        places = _places(board, obstacle, [], links_of(finding, board))
        yield from _cheapest(board, (place for place in places if place.cost < 2 * _NUDGE))


def line_up(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Bring one end of a link in line with the other, if that is a nudge."""
    ends = elements_of(finding, board)
    for fixed, moved in (ends, ends[::-1]) if len(ends) == 2 else ():
        dx, dy = np.subtract(board.box(fixed).centre, board.box(moved).centre).tolist()
        shift = (dx, 0) if abs(dx) < abs(dy) else (0, dy)
        holder, box = holder_of(board, moved), board.box(moved).moved(*shift)
        if abs(sum(shift)) <= _NUDGE and room_for(board, box, holder) == []:
            yield moves(company_of(board, moved), *shift)


def _cheapest(board: Board, *places: Iterator[Place]) -> Iterator[Sequence[Edit]]:
    for place in merge(*places, key=lambda place: place.cost):
        yield with_links_straight(board, place.edits)


def _places(
    board: Board, element: Element, shunned: Sequence[Element], lines: Sequence[Link] = ()
) -> Iterator[Place]:
    """A few distinct places, the cheapest first. Each is clear of `shunned` and of `lines`."""
    group = board.elements.get(element.group or "")
    if group and shunned and all(other.group != element.group for other in shunned):
        element = group
    company, holder = company_of(board, element, shunned), holder_of(board, element)
    box = union(board.box(element), element.label_box if element.lettering.caption else None)
    site = _Site(box, body_of(board, holder) if holder else None)
    site.survey(board, company, shunned, lines)
    effort = _FOR_EACH_LINK * len({k.id for member in company for k in board.links_at(member.id)})
    for cost, dx, dy in site.cheapest():
        if (growth := room_for(board, box.moved(dx, dy), holder)) is not None:
            yield Place(cost + effort + len(company), [*moves(company, dx, dy), *growth])


class _Site:
    """What lies round a box, each thing with the cost of landing on it."""

    def __init__(self, box: Box, room: Box | None) -> None:
        self._box, self._room = box, room
        self._things: list[tuple[Box, float]] = []
        self._inward = (0.0, 0.0)
        if room:
            x = max(room.x, min(box.x, room.right - box.width))
            self._inward = x - box.x, max(room.y, min(box.y, room.bottom - box.height)) - box.y

    def survey(
        self,
        board: Board,
        company: Sequence[Element],
        shunned: Sequence[Element],
        lines: Sequence[Link],
    ) -> None:
        own, home = {member.id for member in company}, self._box.moved(*self._inward)
        barred = {item.id for item in (*shunned, *lines)}
        for item in board.near(home.grown(_REACH + _GAP)):
            if item.id in own or (isinstance(item, Link) and own & {item.source, item.target}):
                continue
            if item.label_box:
                self._things.append((item.label_box.grown(2), _ON_TEXT))
            if isinstance(item, Link):
                cost = _BARRED if item.id in barred else _ON_A_LINK
                segments = (Box.around(*pair) for pair in pairwise(item.points))
                self._things += ((segment.grown(_TIGHT_GAP), cost) for segment in segments)
            elif isinstance(item, Element) and item.box:
                self._add(item, board.box(item), item.id in barred)

    def _add(self, element: Element, box: Box, is_barred: bool) -> None:
        is_round_us = box.holds(self._room or self._box, 1)
        is_astride = element.role == "container" and overlaps(box, self._box)
        if is_barred and element.role == "container" and is_round_us and element.label_box:
            self._things.append((element.label_box.grown(_TIGHT_GAP), _BARRED))
        elif is_barred or (element.role in ("node", "container") and not is_round_us):
            cost = _BARRED if is_barred or not is_astride else _CRAMPED
            self._things += ((box.grown(_TIGHT_GAP), cost), (box.grown(_GAP), _CRAMPED))
        elif element.role != "text" and not is_round_us and not box.holds(self._box):
            self._things.append((box, _ON_TEXT))

    def cheapest(self) -> Iterator[tuple[float, float, float]]:
        """The cost and the shift of each of the best places."""
        things = bounds_of(box for box, _ in self._things)
        (dxs, across), (dys, down) = self._axis(0, things), self._axis(1, things)
        costs = (across * [cost for _, cost in self._things]) @ down.T
        # A move along one axis keeps a row or a column, so distance is counted along the axes.
        costs += np.add.outer(np.abs(dxs), np.abs(dys))
        costs += np.add.outer(self._overhangs(0, dxs), self._overhangs(1, dys))
        for _ in range(_PLACES):
            i, j = np.unravel_index(costs.argmin(), costs.shape)
            if costs[i, j] >= _BARRED:
                return
            yield float(costs[i, j]), float(dxs[i]), float(dys[j])
            costs[np.outer(abs(dxs - dxs[i]) < _DISTINCT, abs(dys - dys[j]) < _DISTINCT)] = np.inf

    def _axis(self, axis: int, things: Floats) -> tuple[Floats, Floats]:
        """The shifts that bring the box up against something, and what each then lies across."""
        low, high = self._box[axis], self._box[axis] + self._box[axis + 2]
        starts, ends, inward = things[:, axis], things[:, axis + 2], self._inward[axis]
        stops = [np.ceil(ends - low), np.floor(starts - high), [inward]]
        if room := self._room:
            first, last = room[axis] - low, room[axis] + room[axis + 2] - high
            stops.append([first + MARGIN, last - MARGIN, first + _GAP, last - _GAP])
        shifts = np.unique(np.hstack(stops).round(2))
        shifts = shifts[np.argsort(np.abs(shifts - inward), kind="stable")[:_LEVELS]]
        shifts = shifts[np.abs(shifts - inward) <= _REACH]
        across = (low + shifts[:, None] < ends - 1e-6) & (starts + 1e-6 < high + shifts[:, None])
        return shifts, across.astype(float)

    def _overhangs(self, axis: int, shifts: Floats) -> Floats:
        """The cost of crowding or leaving the room. It grows at its far sides, not at a header."""
        low = self._box[axis] + shifts
        if not (room := self._room):
            return np.asarray((low < 0) * (self._box[axis] >= 0) * _ON_TEXT, float)
        before, after = low - room[axis], room[axis] + room[axis + 2] - low - self._box[axis + 2]
        is_crowded = (np.minimum(before, after) < MARGIN - 1e-6) & (shifts != 0)
        growth = (after < 0) * (_GROWS_HOLDER - after)
        return np.asarray(is_crowded * _CRAMPED + growth + (before < 0) * _BARRED)
