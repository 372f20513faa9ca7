"""What each end of a link is on: what it is attached to, what it touches, or another link."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely

from ..._model import Box, Element, Link, Point
from .cells import Cells, is_lifeline

# Distances in pixels, from published diagrams.
_TOUCH = 4  # An end is on a line or a border.
_NEAR = 14  # Editors leave an end about 10 short of the outline.
_AIMED = 45  # An end that points at a thing may stop this far short of it.
# What an end is less likely to mean counts as this much further away.
_BORDER, _ASIDE, _BLANK, _LABEL = 2, 4, 6, 10

End = tuple[int, int]
"""A link's row, and 0 for its start or 1 for its end."""


class _Offer(NamedTuple):
    cost: float
    area: float
    whole: str
    is_close: bool


class Ends:
    def __init__(self, cells: Cells, links: Sequence[Link]) -> None:
        self.cells, self.links = cells, links
        self.on: dict[End, Element] = {}
        """The whole that each end is on. An end that cannot be told is absent."""
        self.trunks: set[int] = set()
        """The rows of links that others carry on from, so that they are no connections."""
        self.headed: dict[int, int] = {}
        """For a plain line that runs into an arrow and shares its head, the side that does."""
        loose = [end for end in self._unattached() if len(links[end[0]].points) > 1]
        junctions = self._junctions(loose)
        on_links = {end for end, _ in junctions}
        offers = self._offers(loose, on_links)
        self._take(offers, close_only=True)
        self._follow(junctions)
        self._take(offers, close_only=False)
        self._follow(junctions)
        self._point_into([end for end in loose if end not in self.on and end not in on_links])

    def _unattached(self) -> Iterator[End]:
        cells = self.cells
        visible = {cell.id for cell in (*cells.shapes, *cells.texts)}
        for row, link in enumerate(self.links):
            for side, stated in enumerate((link.source, link.target)):
                cell = cells.by_id.get(stated or "")
                whole = cell and cells.whole(cell)
                if whole and whole.id in visible and not _labels_a_link(whole, cells):
                    self.on[row, side] = whole
                else:
                    yield row, side

    def _tip(self, end: End) -> Point:
        return self.links[end[0]].points[-end[1]]

    def _ahead(self, end: End) -> Point:
        """Where the link would get to if it ran on."""
        points, tip = self.links[end[0]].points, self._tip(end)
        before = next((p for p in points[:: -1 if end[1] else 1] if math.dist(p, tip) > 1), None)
        if before is None:
            return tip
        share = _AIMED / math.dist(before, tip)
        return tip[0] + (tip[0] - before[0]) * share, tip[1] + (tip[1] - before[1]) * share

    def _offers(self, loose: Sequence[End], on_links: set[End]) -> dict[End, list[_Offer]]:
        """For each loose end the wholes that it may mean, the likeliest first."""
        if not loose:
            return {}
        cells, offers = self.cells, defaultdict(list)
        targets = list(self._targets())
        tips, boxes = [self._tip(end) for end in loose], [box for _, box in targets]
        rays = shapely.linestrings([(self._tip(end), self._ahead(end)) for end in loose])
        for row, at in cells.meeting([Box(*tip, 0, 0) for tip in tips], boxes, _AIMED):
            end, (cell, box) = loose[row], targets[at]
            whole, link = cells.whole(cell), self.links[end[0]]
            gap, is_zone = box.gap(Box(*tips[row], 0, 0)), cell.role == "container"
            if is_zone and gap < -_AIMED:
                continue
            outline = shapely.box(box.x, box.y, box.right, box.bottom)
            is_aimed = shapely.intersects(rays[row], outline.boundary if is_zone else outline)
            gap = abs(gap) if is_zone else max(0, gap)
            group = cells.boxes.get((link.source, link.target)[end[1]] or "")
            in_group = bool(group and group.holds(box, _TOUCH))
            is_text = whole.role == "text"
            # An arrow that runs into a line joins that, and not a box that it passes.
            must_touch = is_zone or is_text or (end in on_links and not is_aimed)
            is_close = in_group or gap <= (_TOUCH if must_touch else _NEAR)
            if may_be_divider(link):
                if gap > _NEAR or not (is_aimed or gap <= 1) or is_text:
                    continue
            elif not (is_close or is_aimed or gap <= _NEAR):
                continue
            cost = gap + _BORDER * is_zone + _ASIDE * (not is_aimed) - _AIMED * in_group
            cost += _BLANK * (not cells.is_named(whole)) + _LABEL * bool(is_text or whole.host)
            offers[end].append(_Offer(cost, box.area, whole.id, is_close))
        return {end: sorted(found) for end, found in offers.items()}

    def _targets(self) -> Iterator[tuple[Element, Box]]:
        """Each cell's box, and that of its caption."""
        cells = self.cells
        for cell in (*cells.shapes, *cells.texts):
            if is_lifeline(cell) and (head := cell.lettering.area):
                line = cells.box(cell)._replace(x=head.centre[0], width=0)
                yield from ((cell, head), (cell, line))
            elif cell.id in cells.boxes and not _labels_a_link(cell, cells):
                yield cell, cells.box(cell)
                if cell.lettering.caption and cell.label_box and cell.role != "container":
                    yield cell, cell.label_box

    def _take(self, offers: dict[End, list[_Offer]], close_only: bool) -> None:
        for (row, side), found in offers.items():
            other = self.on.get((row, 1 - side))
            best = next((each for each in found if not other or each.whole != other.id), None)
            if other and (best is None or not best.is_close) and found[0].is_close:
                best = found[0]  # A loop, or a line that is drawn on one shape.
            if best and (row, side) not in self.on and (best.is_close or not close_only):
                self.on[row, side] = self.cells.by_id[best.whole]

    def _point_into(self, loose: Sequence[End]) -> None:
        """An arrow that comes from outside a container, and stops in the open, points at that."""
        cells, heads = self.cells, [end for end in loose if end[1] and self.links[end[0]].directed]
        zones = sorted(
            (cell for cell in cells.shapes if cell.role == "container" and cell.id in cells.boxes),
            key=lambda zone: -cells.box(zone).area,
        )
        tips, boxes = [Box(*self._tip(end), 0, 0) for end in heads], [*map(cells.box, zones)]
        smallest = dict(sorted(cells.meeting(tips, boxes)))
        for at, zone in smallest.items():
            if not boxes[zone].holds(Box(*self.links[heads[at][0]].points[0], 0, 0)):
                self.on[heads[at]] = cells.whole(zones[zone])

    def _junctions(self, loose: Sequence[End]) -> list[tuple[End, int]]:
        """Each loose end with each other link that it lies on."""
        near = self.cells.near_links(
            [Box(*self._tip(end), 0, 0) for end in loose], self.links, _TOUCH
        )
        return [(loose[at], row) for at, row, _ in near if row != loose[at][0]]

    def _follow(self, junctions: Sequence[tuple[End, int]]) -> None:
        """A branch starts where its trunk does, and a feeder ends where its trunk does."""
        at_trunk = defaultdict(list)
        for end, trunk in junctions:
            at_trunk[trunk].append(end)
        waiting = list(junctions)
        while waiting:
            end, trunk = waiting.pop()
            if end not in self.on and end[0] not in self.trunks and self._join(end, trunk):
                waiting += ((each, end[0]) for each in at_trunk[end[0]])

    def _join(self, end: End, trunk: int) -> bool:
        row, side = end
        known = [each for each in (0, 1) if (trunk, each) in self.on]
        if self.links[trunk].directed:
            far = side if self.links[row].directed else 1
        elif len(known) == 1:
            far = known[0]
        elif pills := [each for each in known if "pill" in self.on[trunk, each].traits]:
            far = pills[0]  # The line runs on through its pill, so the branch meets it there.
        else:
            return False
        if far not in known or self.on[trunk, far] is self.on.get((row, 1 - side)):
            return False
        self.on[end] = self.on[trunk, far]
        if self.links[trunk].directed and not self.links[row].directed:
            self.headed[row] = side
        loose_end = trunk, 1 - far
        if loose_end not in self.on and self._runs_on(loose_end, row):
            self.trunks.add(trunk)
        return True

    def _runs_on(self, end: End, row: int) -> bool:
        """Whether a loose end is explained by a link: it has no head, or it lies on that link."""
        if not (end[1] and self.links[end[0]].directed):
            return True
        line = shapely.LineString(self.links[row].points)
        return bool(shapely.dwithin(shapely.Point(self._tip(end)), line, _TOUCH))


def _labels_a_link(cell: Element, cells: Cells) -> bool:
    return cell.role == "text" and cells.is_on_link(cell)


def may_be_divider(link: Link) -> bool:
    """A plain line that its file joins to nothing."""
    has_head = link.directed or link.target_head not in (None, "none")
    return "line" in link.traits and not has_head
