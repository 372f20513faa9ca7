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
_MOST_STEPS = 50  # On each axis.

_FOR_A_SITE = 20  # In units of the budget.

# Costs, in pixels moved.
_FOR_EACH_LINK, _FOR_A_TIGHT_FIT, _ASKEW, _ON_A_LINK = 12, 25, 15, 40
_OUT_OF_LINE, _INTO_LINE = 100, -90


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
    """The cheapest free place within reach, if there is one. Only a stray leaps over others.

    Args:
        shunned: What it is to get clear of. It does not come along, even if it lies inside.
        into: The container that it is to lie in. By default, the one that it is in.
    """
    company = company_of(board, element, shunned)
    if any("locked" in member.traits for member in company):
        return None
    container = board.elements.get(element.container or "")
    holder = into or (element.role == "text" and written_on(board, element)) or container
    site = _Site(board, company, reach, shunned, holder)
    shifts, costs = site.shifts()
    if not np.isfinite(costs).any():
        return None
    dx, dy = shifts[int(costs.argmin())].round(2).tolist()
    links = {link.id for member in company for link in board.links_at(member.id)}
    return Nudge(
        float(costs.min()) + _FOR_EACH_LINK * len(links) + len(company), moves(company, dx, dy)
    )


def company_of(board: Board, element: Element, but: Sequence[Element | Link] = ()) -> list[Element]:
    """An element with all that moves with it: children, badges, contents and its group."""
    box, found = board.box(element), {member.id: member for member in board.family(element.id)}
    strangers = {
        member.id
        for other in but
        if isinstance(other, Element)
        for member in board.family(other.id)
    }
    near = [
        e for e in board.near(box) if isinstance(e, Element) and e.box and e.id not in strangers
    ]
    for other in near if element.role != "text" else ():
        inner, lies_behind = board.box(other), (other.order or 0) < (element.order or 0)
        is_held = box.holds(inner, FLUSH) and inner.area < box.area and not lies_behind
        if is_held and other.host not in board.links:
            found[other.id] = other
    found |= {other.id: other for other in near if other.host in found}
    grouped = (other for other in board.group_of(element) if other.id not in strangers)
    return list((found | {m.id: m for other in grouped for m in board.family(other.id)}).values())


def moves(company: Sequence[Element], dx: float, dy: float) -> list[Edit]:
    ids = {member.id for member in company}
    return [Move(member.id, dx, dy) for member in company if member.parent not in ids]


class _Site:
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
        self._is_astray = bool(self._room and self._room.gap(self._box) >= 0)
        own, shun = {each.id for each in company}, {each.id for each in shunned}
        links = {link.id for id in own for link in board.links_at(id)}
        window = self._room if self._room and self._is_astray else self._box.grown(reach)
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
        things = (*solids.items(), *near.words.items(), *names)
        self._things = [box for id, box in things if id not in own]
        self._things += (footprint(each) for each in shunned if isinstance(each, Element))
        self._frames = [
            box
            for id, box in near.frames.items()
            if id not in own | shun and box != (holder and board.box(holder))
        ]
        self._lines = segments_of(link.points for link in near.links)
        board.spend(_FOR_A_SITE + len(self._things) + len(self._frames) + len(self._lines))
        self._shunned_lines = segments_of(each.points for each in shunned if isinstance(each, Link))
        self._fellows = bounds(
            board.box(each) for each in _fellows(board, self._element) if each.id not in shun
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
            fellows = _fellows(board, other)
            if self._element in fellows and any(
                abs(board.box(other).gap(board.box(e))) <= FLUSH for e in fellows
            ):
                return (0,)
        return _GAP, _TIGHT_GAP

    def shifts(self) -> tuple[Floats, Floats]:
        """Each shift that is worth a try, and its cost, which is infinite where it is not free."""
        shifts = np.stack(np.meshgrid(*map(self._steps, (0, 1))), -1).reshape(-1, 2)
        shifts, now = shifts[np.abs(shifts).sum(1) <= self._reach], bounds([self._box])
        shifts = shifts[self._stays_in_place(now + np.tile(shifts, 2)) & shifts.any(1)]
        landings, things = now + np.tile(shifts, 2), bounds(self._things)
        clearance = _gaps(landings, things).min(1, initial=np.inf)
        swept = np.hstack([np.minimum(landings, now)[:, :2], np.maximum(landings, now)[:, 2:]])
        leaps = (_gaps(swept, things[_gaps(now, things)[0] >= 0]) < 0).any(1)
        leaps &= not self._is_astray
        is_free = (clearance >= self._gaps[-1] - FLUSH / 2) & ~leaps
        padded = landings + np.array([-1, -1, 1, 1]) * (self._gaps[-1] - FLUSH / 2)
        is_free &= ~lengths_inside(self._shunned_lines, padded).any(0)
        costs = np.abs(shifts).sum(1) + _ASKEW * shifts.all(1) + self._line_costs(shifts)
        costs += _FOR_A_TIGHT_FIT * (clearance < self._gaps[0] - FLUSH / 2)
        struck = lengths_inside(self._lines, landings).any(0)
        costs += np.where(struck, np.inf if self._element.role == "text" else _ON_A_LINK, 0)
        return shifts, np.where(is_free, costs, np.inf)

    def _steps(self, axis: int) -> Floats:
        """Those that bring it beside something, or in line with one of its like."""
        boxes = bounds([*self._things, *self._frames, *filter(None, [self._room])])
        walls = np.concatenate([boxes[:, axis::2].ravel(), self._shunned_lines[:, axis::2].ravel()])
        start, end = bounds([self._box])[0, axis::2]
        steps = [np.zeros(1), self._fellows[:, axis] - self._body[axis]]
        for gap in self._gaps:
            steps += [np.ceil(walls + gap - start), np.floor(walls - gap - end)]
        if len(self._shunned_lines):
            steps.append(np.arange(-self._reach, self._reach, _TIGHT_GAP))
        every = np.unique(np.concatenate(steps))
        every = every[np.abs(every) <= self._reach]
        if self._room:
            low, high = span(self._room, axis)
            every = every[(every == 0) | ((start + every >= low) & (end + every <= high))]
        return np.asarray(every[np.argsort(np.abs(every), kind="stable")[:_MOST_STEPS]])

    def _stays_in_place(self, landings: Floats) -> Flags:
        """It is in its container and on the page, and has crossed no other border."""
        now, frames = bounds([self._box]), bounds(self._frames)
        was_in = _insets(frames, np.tile((now[:, :2] + now[:, 2:]) / 2, 2))[0] > 0
        if self._room:
            was_in &= _insets(frames, bounds([self._room]))[0] > -FLUSH
        least = min(self._gaps[-1], _TIGHT_GAP) - FLUSH / 2
        was_held = _insets(now, frames)[:, 0] >= 0
        keeps = np.where(
            was_in, _insets(frames, landings) >= 0, (_gaps(landings, frames) >= least) | was_held
        ).all(1)
        if self._room:
            inset = _insets(bounds([self._room]), now)[0, 0]
            keeps &= _insets(bounds([self._room]), landings)[:, 0] >= (
                min(inset, least) if inset >= 0 else least
            )
        if self._page:
            keeps &= _insets(bounds([self._page]), landings)[:, 0] >= 0
        return np.asarray(keeps & (landings[:, :2] >= np.minimum(now[:, :2], 0)).all(1))

    def _line_costs(self, shifts: Floats) -> Floats:
        """It would rather stay in a row or a column of its like, or join one, and bend no link."""
        offsets = self._fellows[:, :2] - self._body[:2]
        was, now = (
            (np.abs(offsets - each[:, None]) <= FLUSH).any(1) for each in (0 * shifts, shifts)
        )
        leaves = (was & ~now) | ((shifts != 0) & [axis in self._level_links for axis in (1, 0)])
        return np.asarray((_OUT_OF_LINE * leaves + _INTO_LINE * (now & ~was)).sum(1))


def _fellows(board: Board, element: Element) -> list[Element]:
    """The elements of its shape, and of its width or its height, that stand near it."""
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
