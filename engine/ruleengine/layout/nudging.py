"""The smallest repair: one element goes to the nearest free place, and nothing else moves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._edits import Edit, Move
from .._model import Box, Element, Link
from ..editing.board import Board
from ..inputs import Flags, Floats
from .arrangement import FLUSH
from .shapes import axis_of, bounds, footprint, lengths_inside, segments_of, span
from .surroundings import Surroundings, written_on

_GAP, _TIGHT_GAP, _TEXT_GAP = 20, 8, 3
_ROW_REACH = 300
_MAX_STEPS = 50  # On each axis.
_WORK_PER_SEARCH = 20

# Costs, in pixels moved.
_COST_PER_LINK = 12
_COST_TIGHT_FIT = 25
_COST_DIAGONAL = 15
_COST_ON_LINK = 40
_COST_LEAVING_ROW = 100
_COST_JOINING_ROW = -90


class Nudge(NamedTuple):
    cost: float
    edits: list[Edit]


def nudge(
    board: Board,
    element: Element,
    reach: float,
    shunned: Sequence[Element | Link] = (),
    into: Element | None = None,
) -> Nudge | None:
    """The move to the cheapest free place within reach, if there is one.

    The element does not jump over others, unless it lies wholly outside its container.

    Args:
        shunned: What it must get clear of. These do not move with it, even if they lie inside it.
        into: The container that it is to lie in. By default, the one that it is in.
    """
    company = company_of(board, element, shunned)
    if any("locked" in member.traits for member in company):
        return None
    container = board.elements.get(element.container or "")
    holder = into or (element.role == "text" and written_on(board, element)) or container
    search = _FreePlaceSearch(board, company, reach, shunned, holder)
    shifts, costs = search.shifts()
    if not np.isfinite(costs).any():
        return None
    dx, dy = shifts[int(costs.argmin())].round(2).tolist()
    links = {link.id for member in company for link in board.links_at(member.id)}
    return Nudge(
        float(costs.min()) + _COST_PER_LINK * len(links) + len(company), moves(company, dx, dy)
    )


def company_of(board: Board, element: Element, but: Sequence[Element | Link] = ()) -> list[Element]:
    """An element with all that moves with it: children, badges, contents and its group."""
    box, found = board.box(element), {member.id: member for member in board.family(element.id)}
    excluded = {
        member.id
        for other in but
        if isinstance(other, Element)
        for member in board.family(other.id)
    }
    near = [e for e in board.near(box) if isinstance(e, Element) and e.box and e.id not in excluded]
    for other in near if element.role != "text" else ():
        inner, lies_behind = board.box(other), (other.order or 0) < (element.order or 0)
        is_held = box.holds(inner, FLUSH) and inner.area < box.area and not lies_behind
        if is_held and other.host not in board.links:
            found[other.id] = other
    found |= {other.id: other for other in near if other.host in found}
    grouped = (other for other in board.group_of(element) if other.id not in excluded)
    return list((found | {m.id: m for other in grouped for m in board.family(other.id)}).values())


def moves(company: Sequence[Element], dx: float, dy: float) -> list[Edit]:
    """The edits that shift these elements. A child goes with its parent, so it needs none."""
    ids = {member.id for member in company}
    return [Move(member.id, dx, dy) for member in company if member.parent not in ids]


class _FreePlaceSearch:
    """Prices the shifts of one element. `company` is that element, then all that move with it."""

    def __init__(
        self,
        board: Board,
        company: Sequence[Element],
        reach: float,
        shunned: Sequence[Element | Link],
        holder: Element | None,
    ) -> None:
        self._element, self._reach, self._page = company[0], reach, board.page
        self._box = footprint(self._element)
        self._room = board.room_in(holder) if holder and holder.box else None
        self._is_outside_room = bool(self._room and self._room.gap(self._box) >= 0)
        own, avoided = {each.id for each in company}, {each.id for each in shunned}
        links = {link.id for id in own for link in board.links_at(id)}
        window = self._room if self._room and self._is_outside_room else self._box.grown(reach)
        near = Surroundings(board, window.grown(_GAP), absent=links)
        solids = near.solids
        if self._element.role == "text":  # It may stay on the shapes that it is written on.
            middle = Box.around(self._box.centre)
            solids = {
                id: box
                for id, box in solids.items()
                if not box.holds(middle) or board.elements[id].paints_over(self._element)
            }
        under = (board.elements[id] for id in near.solids.keys() - solids.keys())
        names = [(each.id, each.label_box) for each in under if each.label_box]
        obstacles = (*solids.items(), *near.words.items(), *names)
        self._obstacles = [box for id, box in obstacles if id not in own]
        self._obstacles += (footprint(each) for each in shunned if isinstance(each, Element))
        self._frames = [
            box
            for id, box in near.frames.items()
            if id not in own | avoided and box != (holder and board.box(holder))
        ]
        self._lines = segments_of(link.points for link in near.links)
        board.spend(_WORK_PER_SEARCH + len(self._obstacles) + len(self._frames) + len(self._lines))
        self._avoided_lines = segments_of(each.points for each in shunned if isinstance(each, Link))
        self._peers = bounds(
            board.box(each)
            for each in _similar_neighbours(board, self._element)
            if each.id not in avoided
        )
        routes = (link.points for link in board.links_at(self._element.id) if len(link.points) == 2)
        self._level_links = {axis_of(*route) for route in routes} - {None}
        """The axes along which a link runs straight to it."""
        self._body = bounds([board.box(self._element)])[0]
        self._gaps = self._usual_gaps(board, shunned)

    def _usual_gaps(self, board: Board, shunned: Sequence[Element | Link]) -> tuple[float, ...]:
        """In a row of tiles that touch, a gap would show as much as an overlap."""
        if self._element.role == "text":
            return (_TEXT_GAP,)
        for other in (each for each in shunned if isinstance(each, Element)):
            peers = _similar_neighbours(board, other)
            if self._element in peers and any(
                abs(board.box(other).gap(board.box(e))) <= FLUSH for e in peers
            ):
                return (0,)
        return _GAP, _TIGHT_GAP

    def shifts(self) -> tuple[Floats, Floats]:
        """Each shift that is worth a try, and its cost, which is infinite where it is not free."""
        shifts = np.stack(np.meshgrid(*map(self._steps, (0, 1))), -1).reshape(-1, 2)
        shifts, now = shifts[np.abs(shifts).sum(1) <= self._reach], bounds([self._box])
        shifts = shifts[self._keeps_its_containers(now + np.tile(shifts, 2)) & shifts.any(1)]
        targets, obstacles = now + np.tile(shifts, 2), bounds(self._obstacles)
        clearance = _gaps(targets, obstacles).min(1, initial=np.inf)
        swept = np.hstack([np.minimum(targets, now)[:, :2], np.maximum(targets, now)[:, 2:]])
        jumps_over = (_gaps(swept, obstacles[_gaps(now, obstacles)[0] >= 0]) < 0).any(1)
        jumps_over &= not self._is_outside_room
        is_free = (clearance >= self._gaps[-1] - FLUSH / 2) & ~jumps_over
        padded = targets + np.array([-1, -1, 1, 1]) * (self._gaps[-1] - FLUSH / 2)
        is_free &= ~lengths_inside(self._avoided_lines, padded).any(0)
        costs = (
            np.abs(shifts).sum(1) + _COST_DIAGONAL * shifts.all(1) + self._alignment_costs(shifts)
        )
        costs += _COST_TIGHT_FIT * (clearance < self._gaps[0] - FLUSH / 2)
        struck = lengths_inside(self._lines, targets).any(0)
        costs += np.where(struck, np.inf if self._element.role == "text" else _COST_ON_LINK, 0)
        return shifts, np.where(is_free, costs, np.inf)

    def _steps(self, axis: int) -> Floats:
        """The shifts on one axis that put it beside something, or align it with a similar box."""
        boxes = bounds([*self._obstacles, *self._frames, *filter(None, [self._room])])
        walls = np.concatenate([boxes[:, axis::2].ravel(), self._avoided_lines[:, axis::2].ravel()])
        start, end = bounds([self._box])[0, axis::2]
        steps = [np.zeros(1), self._peers[:, axis] - self._body[axis]]
        for gap in self._gaps:
            steps += [np.ceil(walls + gap - start), np.floor(walls - gap - end)]
        if len(self._avoided_lines):
            steps.append(np.arange(-self._reach, self._reach, _TIGHT_GAP))
        every = np.unique(np.concatenate(steps))
        every = every[np.abs(every) <= self._reach]
        if self._room:
            low, high = span(self._room, axis)
            every = every[(every == 0) | ((start + every >= low) & (end + every <= high))]
        return np.asarray(every[np.argsort(np.abs(every), kind="stable")[:_MAX_STEPS]])

    def _keeps_its_containers(self, targets: Floats) -> Flags:
        """It is in its container and on the page, and has crossed no other border."""
        now, frames = bounds([self._box]), bounds(self._frames)
        was_in = _insets(frames, np.tile((now[:, :2] + now[:, 2:]) / 2, 2))[0] > 0
        if self._room:
            was_in &= _insets(frames, bounds([self._room]))[0] > -FLUSH
        least = min(self._gaps[-1], _TIGHT_GAP) - FLUSH / 2
        was_held = _insets(now, frames)[:, 0] >= 0
        keeps = np.where(
            was_in, _insets(frames, targets) >= 0, (_gaps(targets, frames) >= least) | was_held
        ).all(1)
        if self._room:
            inset = _insets(bounds([self._room]), now)[0, 0]
            keeps &= _insets(bounds([self._room]), targets)[:, 0] >= (
                min(inset, least) if inset >= 0 else least
            )
        if self._page:
            keeps &= _insets(bounds([self._page]), targets)[:, 0] >= 0
        return np.asarray(keeps & (targets[:, :2] >= np.minimum(now[:, :2], 0)).all(1))

    def _alignment_costs(self, shifts: Floats) -> Floats:
        """Leaving a row of similar boxes costs, and so does bending a link. Joining a row pays."""
        offsets = self._peers[:, :2] - self._body[:2]
        was = (np.abs(offsets) <= FLUSH).any(0)
        now = (np.abs(offsets - shifts[:, None]) <= FLUSH).any(1)
        bends_a_link = (shifts != 0) & [axis in self._level_links for axis in (1, 0)]
        leaves = (was & ~now) | bends_a_link
        return np.asarray((_COST_LEAVING_ROW * leaves + _COST_JOINING_ROW * (now & ~was)).sum(1))


def _similar_neighbours(board: Board, element: Element) -> list[Element]:
    """The nearby elements with the same shape, and the same width or height."""
    box = board.box(element)
    return [
        other
        for other in board.near(box.grown(_ROW_REACH / 2))
        if isinstance(other, Element) and other.id != element.id and other.role != "text"
        if (other.role, other.shape) == (element.role, element.shape)
        if any(abs(board.box(other)[size] - box[size]) <= FLUSH for size in (2, 3))
    ]


def _gaps(these: Floats, those: Floats) -> Floats:
    ours = these[:, None]
    return np.asarray(np.maximum(ours[..., :2] - those[:, 2:], those[:, :2] - ours[..., 2:]).max(2))


def _insets(outer: Floats, inner: Floats) -> Floats:
    """For each inner box and each outer one, the least distance between their sides."""
    ours = inner[:, None]
    return np.asarray(np.minimum(ours[..., :2] - outer[:, :2], outer[:, 2:] - ours[..., 2:]).min(2))
