"""What it would cost a box to stand at each of the places round it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ruleengine import Board, Box, Element, Link
from ruleengine.inputs import Floats, bounds_of

from .scene import MARGIN, REACH, overlaps

_GAP, _TIGHT_GAP, _LEAST_GAP = 20, 10, 4
_LINK_GAP = 40  # Between two linked elements: room for a bend and an arrowhead.
_INSIDE = 100  # A stray from afar may go this much further than to the edge of its container.
_LEVELS = 150  # The nearest so many shifts on each axis are tried with each other.
_PLACES_TRIED = 40
_DISTINCT = 15

# What a place's drawbacks are worth, in units moved.
GROWS_HOLDER = 90
_CRAMPED, _ON_A_LINK, _BENDS_A_LINK, _SQUEEZED, _LEAP = 25, 55, 60, 110, 100
_BARRED = 1e6


class Site:
    """What lies round a box, each thing with the cost of landing on it."""

    def __init__(self, box: Box, room: Box | None) -> None:
        self._box, self._room = box, room
        self._things: list[tuple[Box, float]] = []
        self._hurdles: list[Box] = []
        """Neighbours. With one of them in between, a box has left the place that it had."""
        self._in_line: tuple[list[tuple[float, float]], ...] = [], []
        """For each axis, the shifts that leave a link straight, and the cost of any other."""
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
        for item in board.near(home.grown(REACH + _GAP)):
            if item.id in own:
                continue
            if isinstance(item, Link) and own & (ends := {item.source, item.target}):
                for partner in filter(None, (board.elements.get(end or "") for end in ends - own)):
                    self._add_partner(board.box(partner), item)
                continue
            if item.label_box:
                can_slide = not isinstance(item, Element) or board.is_link_label(item)
                self._things.append((item.label_box.grown(2), _CRAMPED if can_slide else _BARRED))
            if isinstance(item, Link):
                cost = _BARRED if item.id in barred else _ON_A_LINK
                segments = (Box.around(*pair) for pair in pairwise(item.points))
                self._things += ((segment.grown(_TIGHT_GAP), cost) for segment in segments)
            elif isinstance(item, Element) and item.box:
                self._add(item, board.box(item), item.id in barred)

    def _add_partner(self, box: Box, link: Link) -> None:
        """Something that it is linked to: near is cramped, and in line is best."""
        self._things.append((box.grown(_LINK_GAP), _CRAMPED))
        for axis in (0, 1):
            is_level = bool(link.points) and Box.around(*link.points)[2 + axis] <= 1
            shift = 0 if is_level else box.centre[axis] - self._box.centre[axis]
            self._in_line[axis].append((round(shift, 2), _BENDS_A_LINK if is_level else _CRAMPED))

    def _add(self, element: Element, box: Box, is_barred: bool) -> None:
        home = self._box.moved(*self._inward)
        is_round_us = box.holds(self._room or self._box, 1)
        if is_barred and element.role == "container" and is_round_us and element.label_box:
            self._things.append((element.label_box.grown(_TIGHT_GAP), _BARRED))
        elif is_barred or (element.role in ("node", "container") and not is_round_us):
            # Zones are also laid across each other, and then neither shuts out the other's members.
            is_astride = element.role == "container" and overlaps(box, home)
            is_astride &= not (is_barred or (self._room and self._room.holds(box, 1)))
            if not (is_barred or is_astride or any(self._inward)):
                self._hurdles.append(box)
            self._things += (
                (box.grown(_LEAST_GAP), 0 if is_astride else _BARRED),
                (box.grown(_TIGHT_GAP), 0 if is_astride else _SQUEEZED),
                (box.grown(_GAP), _CRAMPED),
            )
        elif element.role != "text" and not is_round_us and not box.holds(self._box):
            self._things.append((box, _SQUEEZED))

    def cheapest(self) -> Iterator[tuple[float, float, float]]:
        """The cost and the shift of each of the best places."""
        things = bounds_of(box for box, _ in self._things)
        (dxs, across), (dys, down) = self._axis(0, things), self._axis(1, things)
        costs = (across * [cost for _, cost in self._things]) @ down.T
        (past_x, met_x), (past_y, met_y) = self._passing(0, dxs), self._passing(1, dys)
        costs += _LEAP * (past_x @ met_y.T + met_x @ past_y.T > 0)
        costs += np.add.outer(self._effort(0, dxs), self._effort(1, dys))
        costs[np.hypot.outer(dxs, dys) > max(REACH, np.hypot(*self._inward) + _INSIDE)] = np.inf
        for _ in range(_PLACES_TRIED):
            i, j = np.unravel_index(costs.argmin(), costs.shape)
            if costs[i, j] >= _BARRED:
                return
            yield float(costs[i, j]), float(dxs[i]), float(dys[j])
            costs[np.outer(abs(dxs - dxs[i]) < _DISTINCT, abs(dys - dys[j]) < _DISTINCT)] = np.inf

    def _axis(self, axis: int, things: Floats) -> tuple[Floats, Floats]:
        """The shifts that bring the box up against something, and what each then lies across."""
        low, high = self._box[axis], self._box[axis] + self._box[axis + 2]
        starts, ends, inward = things[:, axis], things[:, axis + 2], self._inward[axis]
        stops: list[ArrayLike] = [np.ceil(ends - low), np.floor(starts - high), [inward]]
        stops.append([shift for shift, _ in self._in_line[axis]])
        if room := self._room:
            first, last = room[axis] - low, room[axis] + room[axis + 2] - high
            stops.append([first + MARGIN, last - MARGIN, first + _GAP, last - _GAP])
        shifts = np.unique(np.hstack(stops).round(2))
        shifts = shifts[np.argsort(np.abs(shifts - inward), kind="stable")[:_LEVELS]]
        shifts = shifts[np.abs(shifts - inward) <= REACH]
        across = (low + shifts[:, None] < ends - 1e-6) & (starts + 1e-6 < high + shifts[:, None])
        return shifts, across.astype(float)

    def _passing(self, axis: int, shifts: Floats) -> tuple[Floats, Floats]:
        """For each shift, the hurdles that the box's middle goes right past, and those it meets."""
        starts, ends = bounds_of(self._hurdles).T[axis::2]
        low, high = (self._box.centre[axis] + f(shifts, 0)[:, None] for f in (np.fmin, np.fmax))
        past, met = (low < starts) & (ends < high), (low <= ends) & (starts <= high)
        return past.astype(float), met.astype(float)

    def _effort(self, axis: int, shifts: Floats) -> Floats:
        """A move along one axis keeps a row or a column, so distance is counted along the axes."""
        effort = np.abs(shifts) + self._overhangs(axis, shifts)
        for wanted, cost in self._in_line[axis]:
            effort += cost * ((shifts != wanted) - np.float64(wanted != 0))
        return np.asarray(effort)

    def _overhangs(self, axis: int, shifts: Floats) -> Floats:
        """The cost of crowding or leaving the room. It had better grow at its far sides."""
        low = self._box[axis] + shifts
        if not (room := self._room):
            return np.asarray((low < 0) * (self._box[axis] >= 0) * _SQUEEZED, float)
        before, after = low - room[axis], room[axis] + room[axis + 2] - low - self._box[axis + 2]
        is_crowded = (np.minimum(before, after) < MARGIN - 1e-6) & (shifts != 0)
        growth = (after < 0) * (GROWS_HOLDER - after)
        return np.asarray(
            is_crowded * 2 * _CRAMPED + growth + (before < 0) * (6 * GROWS_HOLDER - before)
        )
