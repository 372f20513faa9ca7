"""The linear constraints with which `make_room` meets needs and keeps the author's arrangement.

Nesting and clearance are required. Rows, columns, equal sizes and straight links are strong
preferences, so that they give way only where a need cannot be met otherwise.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np

from .._model import Box, Link
from ..editing.board import Board
from .arrangement import FLUSH, Arrangement
from .linear import Linear
from .needs import Apart, Distance, InLine, Inside, Need, OnThePage, Size
from .placement import Placement
from .right_angled import HEAD
from .shapes import axis_of, footprint, span

# The cost of each pixel by which a preference gives way. Moving one box by a pixel costs 1.
_WEIGHT_ATTACHED = 400
_WEIGHT_ALIGNED = 60
_WEIGHT_ORDER = 30
_WEIGHT_TOP_LEFT_MARGIN = 30
_WEIGHT_SAME_SIZE = 20
_WEIGHT_EDGE_ALIGNED = 12
_WEIGHT_ON_PAGE = 8
_WEIGHT_SAME_GAP = 8
_WEIGHT_NEW_ALIGNMENT = 6
_WEIGHT_SAME_CENTRE = 0.5

# The space that is left where things are parted, or brought into a container or onto the page.
_NEW_GAP, _NEW_CAPTION_GAP, _NEW_INSET, _NEW_PAGE_MARGIN = 20, 12, 10, 4
# How much of a gap between neighbours is kept, and of a container's padding.
_KEPT_SHARE, _KEPT_AT_LEAST, _KEPT_AT_MOST = 0.75, 20, 90
_KEPT_INSET = 50

_ORNAMENTS = "text", "attachment", "decoration"


def elements_named(need: Need) -> tuple[str, ...]:
    match need:
        case Size(element) | OnThePage(element):
            return (element,)
        case Apart(first, second) | Inside(first, second) | InLine(first, second):
            return first, second
        case Distance(_, first_edge, second_edge):
            return first_edge.element, second_edge.element


class RoomConstraints:
    """Elements are known here by their rows in the arrangement. The `fixed` ids may not move."""

    def __init__(
        self, board: Board, arrangement: Arrangement, needs: Sequence[Need], fixed: set[str]
    ) -> None:
        self._board, self._now, self._placement = board, arrangement, Placement()
        self._ids = [element.id for element in arrangement.elements]
        self._members = dict(arrangement.members())
        sized = {need.element for need in needs if isinstance(need, Size)}
        # A shape grows with the words that are written on it.
        grown = sized | {need.element for need in needs if isinstance(need, Inside)}
        self._cards = {
            row
            for row, members in self._members.items()
            if any(
                self._ids[m] in grown and arrangement.elements[m].role == "text" for m in members
            )
        }
        self._named = {id for need in needs for id in elements_named(need)}
        self._growing = [
            row
            for row, e in enumerate(arrangement.elements)
            if e.id in sized or self._grows_with_members(row)
        ]
        growing = set(self._growing)
        for row, element in enumerate(arrangement.elements):
            is_locked = element.id in fixed or "locked" in element.traits
            grows = row in growing and "fixed-size" not in element.traits
            self._placement.add(element.id, arrangement.boxes[row], grows=grows, locked=is_locked)
        self._meet(needs)
        self._keep_members(growing)
        self._keep_apart()
        self._keep_straddling(growing)
        self._keep_together()
        self._keep_links()
        for axis in (0, 1):
            self._keep_lines(axis)
            self._keep_equal_gaps(axis)
            self._keep_to_the_page(axis)
        self._keep_equal_sizes()

    def solve(self) -> dict[str, Box]:
        """The stored box of each element, changed or not."""
        changed, boxes = self._placement.solve(), {}
        for element, old in zip(self._now.elements, self._now.boxes, strict=True):
            new, box = changed.get(element.id, old), element.box or old
            steps = [now - was for was, now in zip(old, new, strict=True)]
            boxes[element.id] = Box(
                *(round(at + by, 6) if by else at for at, by in zip(box, steps, strict=True))
            )
        return boxes

    def _grows_with_members(self, row: int) -> bool:
        element = self._now.elements[row]
        members = (self._now.elements[member] for member in self._members.get(row, ()))
        is_table = "row" in element.traits or any("row" in member.traits for member in members)
        is_backdrop = element.role == "decoration" and row in self._members
        is_holder = element.role == "container" or is_table or is_backdrop or row in self._cards
        return is_holder and not element.rotation

    def _at(self, row: int, axis: int, share: float) -> Linear:
        """An element's start (0), middle (0.5) or end (1) on an axis."""
        id = self._ids[row]
        start = self._placement.start(id, axis)
        return start + self._placement.size(id, axis) * share if share else start

    def _keep(self, distance: Linear, weight: float) -> None:
        """Prefer that a distance stays as it is."""
        if distance.terms:
            self._placement.equal(distance, self._placement.value(distance), weight=weight)

    def _shrink_at_most(self, distance: Linear, by: float, weight: float | None = None) -> None:
        """Put a floor under a distance. If `by` is negative, the distance must grow."""
        if distance.terms:
            self._placement.at_least(distance, self._placement.value(distance) + ceil(-by), weight)

    def _meet(self, needs: Sequence[Need]) -> None:
        for need in needs:
            if isinstance(need, Size):
                for axis, least in enumerate(need[1:]):
                    self._placement.at_least(self._placement.size(need.element, axis), round(least))
                    self._keep(self._placement.centre(need.element, axis), _WEIGHT_SAME_CENTRE)
            elif isinstance(need, OnThePage) and (page := self._board.page):
                self._bring_onto(page, self._now.rows[need.element])
            elif isinstance(need, InLine):
                middles = (self._at(self._now.rows[id], need.axis, 0.5) for id in need[:2])
                self._placement.equal(*middles, weight=_WEIGHT_NEW_ALIGNMENT)
            elif isinstance(need, Distance):
                first, second = (
                    self._at(self._now.rows[id], need.axis, end)
                    for id, end in (need.first, need.second)
                )
                # It only helps a link or a label, so it may give way to the edge of a slide.
                self._placement.at_least(second - first, ceil(need.least), _WEIGHT_ATTACHED / 2)

    def _bring_onto(self, page: Box, row: int) -> None:
        for side, overhang in enumerate(page.overhangs(footprint(self._now.elements[row]))):
            end, axis = divmod(side, 2)
            if overhang > 0:
                inwards = self._at(row, axis, end) * (-1 if end else 1)
                self._shrink_at_most(inwards, -overhang - _NEW_PAGE_MARGIN)

    def _keep_members(self, growing: set[int]) -> None:
        for holder, members in self._members.items():
            if holder not in growing or not self._grows_with_members(holder):
                for member in members:
                    self._attach(member, holder)
                continue
            insets = (self._now.bounds[holder] - self._now.bounds[members]) * (-1, -1, 1, 1)
            is_rigid = holder in self._cards or self._is_rigid(members)
            for member, own in zip(members, insets, strict=True):
                is_flush_panel = self._grows_with_members(member) and abs(own).min() <= FLUSH
                for side in range(4):
                    inset = self._inset(holder, member, side)
                    self._shrink_at_most(inset, self._spare_inset(holder, member, side))
                    if is_flush_panel and own[side] <= min(
                        insets[:, side].min() + FLUSH, _KEPT_INSET
                    ):
                        self._keep(inset, _WEIGHT_ATTACHED)
                is_ornament = self._now.elements[member].role in _ORNAMENTS
                if is_rigid and not is_flush_panel:
                    self._keep_offset(member, holder, is_centred=abs(own[0] - own[2]) <= 2 * FLUSH)
                elif is_ornament and own.min() < _KEPT_INSET / 2 and not is_flush_panel:
                    self._attach(member, holder, _WEIGHT_ORDER)

    def _is_rigid(self, members: list[int]) -> bool:
        """Whether a container's members move as one: all are text, or none needs room."""
        elements = [self._now.elements[member] for member in members]
        return all(e.role == "text" for e in elements) or not any(
            e.id in self._named or self._board.links_at(e.id) or row in self._members
            for row, e in zip(members, elements, strict=True)
        )

    def _keep_offset(self, member: int, holder: int, *, is_centred: bool) -> None:
        for axis, share in enumerate((is_centred / 2, 0)):
            self._keep(self._at(member, axis, share) - self._at(holder, axis, share), _WEIGHT_ORDER)

    def _inset(self, holder: int, member: int, side: int) -> Linear:
        end, axis = divmod(side, 2)
        return (self._at(holder, axis, end) - self._at(member, axis, end)) * (1 if end else -1)

    def _spare_inset(self, holder: int, member: int, side: int) -> float:
        """How much nearer a member may come to one side of its container."""
        end, axis = divmod(side, 2)
        way = 1 if end else -1
        inset = (self._now.bounds[holder, side] - self._now.footprints[member, side]) * way
        if self._now.brought_in[holder, member]:
            wall = span(self._board.room_in(self._now.elements[holder]), axis)[end]
            clear = (wall - self._now.footprints[member, side]) * way
            if clear < _NEW_INSET / 2:
                return float(clear - _NEW_INSET)
            return float(max(0, clear - _KEPT_INSET))
        title = self._now.elements[holder].label_box
        is_titled = title and not end and title[axis] - self._now.bounds[holder, side] < _KEPT_INSET
        header = 0
        if title and is_titled and title[axis + 2] < title[3 - axis]:
            header = span(title, axis)[1] - self._now.bounds[holder, side]
        return float(max(0, inset - max(_KEPT_INSET, header + _KEPT_AT_LEAST)))

    def _attach(self, part: int, whole: int, weight: float = _WEIGHT_ATTACHED) -> None:
        """Keep a part at its distance from the nearest side of the whole, or from its middle."""
        for axis in (0, 1):
            distances = [self._at(part, axis, at) - self._at(whole, axis, at) for at in (0.5, 0, 1)]
            self._keep(min(distances, key=lambda each: abs(self._placement.value(each))), weight)

    def _keep_apart(self) -> None:
        now = self._now
        for axis, first, second in now.neighbours():
            gap = self._placement.gap(self._ids[first], self._ids[second], axis)
            clear, across = now.clearances[axis, first, second], now.clearances[1 - axis]
            faces = max(across[first, second], across[second, first]) < 0
            if now.parted[first, second]:
                is_caption = now.gaps[axis, first, second] > 0
                self._shrink_at_most(gap, clear - (_NEW_CAPTION_GAP if is_caption else _NEW_GAP))
            elif faces and abs(now.gaps[axis, first, second]) <= FLUSH:
                self._shrink_at_most(gap, 0)
                self._keep(gap, _WEIGHT_ATTACHED)
            else:
                kept = np.clip(_KEPT_SHARE * clear * faces, _KEPT_AT_LEAST, _KEPT_AT_MOST)
                if self._board.page:  # It cannot grow, so its gaps may have to give.
                    self._shrink_at_most(gap, max(0, clear - kept), _WEIGHT_ALIGNED)
                    kept = _NEW_INSET
                self._shrink_at_most(gap, max(0, clear - kept))

    def _keep_straddling(self, growing: set[int]) -> None:
        for small, large in self._now.straddlers():
            if small not in growing or not self._grows_with_members(small):
                self._attach(small, large)
                continue
            for axis, ours, theirs in np.ndindex(2, 2, 2):
                distance = self._at(small, axis, ours) - self._at(large, axis, theirs)
                value = self._placement.value(distance)
                spare = max(0, abs(value) - _KEPT_AT_LEAST)
                self._shrink_at_most(distance * (1 if value > 0 else -1), spare, _WEIGHT_ATTACHED)

    def _keep_together(self) -> None:
        """The parts of one drawing move as one. What sits on a shape, or names it, goes with it."""
        now, firsts = self._now, dict[str, int]()
        for row, element in enumerate(now.elements):
            first = firsts.setdefault(element.group, row) if element.group else row
            whole = now.rows.get(element.host or "", first)
            if whole != row and not now.parted[row, whole]:
                self._attach(row, whole, _WEIGHT_ATTACHED if element.host else _WEIGHT_ALIGNED)
        for text, shape in now.captions():
            self._attach(text, shape, _WEIGHT_EDGE_ALIGNED)

    def _keep_links(self) -> None:
        """A level link stays level, and long enough for its label."""
        board, rows = self._board, self._now.rows
        links = {link.id: link for id in self._ids for link in board.links_anchored_to(id)}
        for link in links.values():
            source, target = (board.anchored(link, end) for end in (0, -1))
            if source in rows and target in rows and link.drawn and len(link.points) > 1:
                self._keep_link(link, rows[source], rows[target])

    def _keep_link(self, link: Link, source: int, target: int) -> None:
        axis = axis_of(link.points[0], link.points[-1])
        if axis is None or source == target or min(Box.around(*link.points)[2:]) > FLUSH:
            return
        level = link.points[0][1 - axis]

        def port(row: int) -> Linear:
            box = self._now.boxes[row]
            return self._at(row, 1 - axis, (level - box[1 - axis]) / (box[3 - axis] or 1))

        self._keep(port(source) - port(target), _WEIGHT_ALIGNED)
        first, second = sorted((source, target), key=lambda row: self._now.boxes[row][axis])
        if self._now.is_clear[first, second]:
            wanted = 2 * HEAD + (link.label_box[2 + axis] if link.label_box else 0)
            spare = max(0, self._now.clearances[axis, first, second] - wanted)
            self._shrink_at_most(
                self._placement.gap(self._ids[first], self._ids[second], axis),
                spare,
                _WEIGHT_ALIGNED,
            )

    def _keep_lines(self, axis: int) -> None:
        now = self._now
        frames = [row for row in self._growing if self._grows_with_members(row)]
        solids = [
            row for row, e in enumerate(now.elements) if e.role == "node" and row not in frames
        ]
        tables = [row for row in frames if now.elements[row].role == "node"]
        # A line of text beside a bullet or an icon stays level with it.
        texts = [row for row, e in enumerate(now.elements) if e.role == "text" and not e.host]
        middles, tied = solids + tables + (texts if axis and self._board.page else []), set()
        for share, rows in ((0.5, middles), (0, solids + frames), (1, frames), (1, solids)):
            for a, b in now.in_line(axis, share, rows):
                is_frame = a in frames and b in frames
                if is_frame or (a, b) not in tied:
                    tied.add((a, b))
                    is_plain = is_frame or now.boxes[a][2:] == now.boxes[b][2:] or share == 0.5
                    weight = _WEIGHT_ALIGNED if is_plain else _WEIGHT_EDGE_ALIGNED
                    self._keep(self._at(a, axis, share) - self._at(b, axis, share), weight)
        for a, b in now.in_line(axis, 0.5, texts) if axis else ():  # A row of headings.
            if (a, b) not in tied and now.boxes[a].height == now.boxes[b].height:
                self._keep(self._at(a, axis, 0.5) - self._at(b, axis, 0.5), _WEIGHT_ORDER)
        for first, second in now.successions(axis):
            distance = self._at(second, axis, 0.5) - self._at(first, axis, 0.5)
            self._shrink_at_most(
                distance, self._placement.value(distance) - _NEW_INSET, _WEIGHT_ORDER
            )

    def _keep_equal_gaps(self, axis: int) -> None:
        for row in self._now.evenly_spaced(axis):
            first, middle, last = (self._ids[each] for each in row)
            gaps = self._placement.gap(first, middle, axis), self._placement.gap(middle, last, axis)
            self._keep(gaps[0] - gaps[1], _WEIGHT_SAME_GAP)

    def _keep_equal_sizes(self) -> None:
        alike: dict[object, int] = {}
        for row in filter(self._grows_with_members, self._growing):
            holders = tuple(np.flatnonzero(self._now.holds[:, row]))
            for axis in (0, 1):
                other = alike.setdefault((holders, self._now.boxes[row][2:], axis), row)
                if other != row and "row" not in self._now.elements[row].traits:
                    sizes = [self._placement.size(self._ids[each], axis) for each in (row, other)]
                    self._keep(sizes[0] - sizes[1], _WEIGHT_SAME_SIZE)

    def _keep_to_the_page(self, axis: int) -> None:
        """Nothing goes off a page of fixed size, nor off any other if it can help it."""
        is_fixed, page = bool(self._board.page), self._board.diagram.page
        outermost = np.flatnonzero(~self._now.holds.any(0)).tolist()
        fits = page and self._now.footprints[:, 2 + axis].max() <= page[2 + axis]
        for row in outermost:
            start, end = self._now.footprints[row, axis::2].tolist()
            spare = max(0, start - _NEW_INSET)
            self._shrink_at_most(
                self._at(row, axis, 0), spare, None if is_fixed else _WEIGHT_TOP_LEFT_MARGIN
            )
            if page and (is_fixed or fits):
                spare = page[2 + axis] - end - _NEW_INSET
                weight = None if is_fixed else _WEIGHT_ON_PAGE
                self._shrink_at_most(self._at(row, axis, 1) * -1, max(0, spare), weight)
