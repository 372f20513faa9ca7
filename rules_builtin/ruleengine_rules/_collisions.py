"""The repair of collisions: what each finding asks of the layout kit."""

from collections.abc import Iterator, Sequence
from math import dist

import shapely

from ruleengine import Board, Box, Edit, Element, Link, Resize, Role, SetStyle, Violation
from ruleengine.layout.blemishes import disturbed_links, is_plainly_untidy, near_misses, poor_fits
from ruleengine.layout.labels import labels_on
from ruleengine.layout.needs import Apart, Inside, Need, OnThePage
from ruleengine.layout.nudging import Nudge, company_of, moves, nudge
from ruleengine.layout.shapes import footprint
from ruleengine.layout.surroundings import is_solid, is_stuck, written_on
from ruleengine.layout.tidying import tidy

from ._fitting import fit, peers_of, tight_boxes

_NUDGE, _DEAR_NUDGE, _TEXT_NUDGE, _ACROSS_A_PILE = 60, 190, 40, 500
_THROUGH_THE_MIDDLE = 3
_PILE_AT_MOST = 24
_OF_OVERFLOW = "cut-off-by-edge", "label-clipped", "label-collision", "label-on-border"
_ROUGH, _LINKS_FOR_A_FAULT, _LINKS_FOR_A_BLEMISH, _ROUGH_LINKS_AT_MOST = 3, 10, 4, 150


def repair(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    """Single boxes are nudged first, where that will do. The rest is solved for the whole page."""
    work = _Work(board)
    thorough = work.may_bend and _is_rough(findings, board)
    shrunk = {f.subjects[0]: step for f in findings if (step := _shrinking(board, f, "text"))}
    yield from shrunk.values()
    findings = [finding for finding in findings if shrunk.keys().isdisjoint(finding.subjects)]
    # Words need not step aside for a link that is to be rerouted anyway.
    for finding in sorted(findings, key=lambda each: each.rule == "label-route-clearance"):
        for edits in work.take(finding):
            with board.trying(edits) as changes:
                work.links += disturbed_links(board, changes)
            yield edits
    for element, wanted in list(tight_boxes(board)) if thorough else ():
        yield from work.grow(element, wanted)
    needs = [need for need in work.needs if not work.is_met(need)]
    needs += (*near_misses(board), *poor_fits(board)) if thorough else ()
    yield from tidy(
        board, needs, work.links, work.labels, may_bend=work.may_bend, thorough=thorough
    )
    # What still overflows has found no room to grow.
    yield from filter(None, (_shrinking(board, finding, "node") for finding in findings))


def _shrinking(board: Board, finding: Violation, role: Role) -> list[Edit]:
    """On a page that cannot grow, text that has outgrown its frame may be set smaller."""
    element = board.elements.get(finding.subjects[0]) if finding.rule in _OF_OVERFLOW else None
    if not (board.page and element and element.role == role and element.label_box):
        return []
    edits: list[Edit] = [SetStyle(element.id, "autofit", "shrink")]
    overflows = element.lettering.wraps and element.label_box.height > board.box(element).height
    return edits if overflows and board.allows(edits) else []


def _is_rough(findings: Sequence[Violation], board: Board) -> bool:
    """So much is wrong, or untidy, that its author has not looked at the picture."""
    count = len(board.links)
    if count > _ROUGH_LINKS_AT_MOST:
        return False
    if len(findings) >= max(_ROUGH, count / _LINKS_FOR_A_FAULT):
        return True
    untidy = sum(is_plainly_untidy(board, link) for link in board.links.values())
    return untidy >= max(_ROUGH, count / _LINKS_FOR_A_BLEMISH)


def _is_leftover(text: Element, finding: Violation) -> bool:
    """Bare text that nobody sees is not worth a change to the rest of the page."""
    return text.role == "text" and not text.host and bool(finding.evidence.get("out_of_sight"))


class _Work:
    """What is to be done, gathered finding by finding."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.may_bend = "bent-link" not in board.rules
        self.needs: list[Need] = []
        self.links: list[str] = []
        self.labels: list[str] = []

    def take(self, finding: Violation) -> Iterator[Sequence[Edit]]:
        """Note what a finding needs, or yield the small steps that mend it at once."""
        board, subjects = self._board, finding.subjects
        elements = [e for id in subjects if (e := board.elements.get(id)) and e.box]
        links = [board.links[id] for id in subjects if id in board.links]
        match finding.rule, elements:
            case "label-clipped" | "label-cramped", [element, *_]:
                sizes = [edit.box for edit in finding.edits if isinstance(edit, Resize)]
                yield from self.grow(element, sizes[0]) if sizes else ()
            case "overlap", [first, second]:
                yield from self._part(first, second)
            case "hidden-element", [*hidden, cover] if finding.severity != "info":  # No leftovers.
                yield from self._uncover(hidden, cover, finding.edits)
            case "outside-container", [child, container]:
                yield from self._bring_in(child, container)
            case "cut-off-by-edge", [element] if finding.edits:
                self.needs.append(OnThePage(element.id))
            case "bent-link", [first, second]:
                yield from self._line_up(first, second)
            case "link-through-element", [obstacle]:
                yield from self._clear_the_way(links, obstacle)
            case "label-collision", [text, *_] if _is_leftover(text, finding):
                yield from self._cheapest(nudge(board, text, _TEXT_NUDGE))
            case "label-collision" | "label-on-border", _:
                yield from self._free_a_label(subjects, elements)
            case "label-route-clearance", _:
                yield from self._clear_a_label(links, subjects[-1])
            case "stray-label" | "hidden-link", _:
                yield from self._show(finding, links)
            case _:
                self.links += (link.id for link in links)

    def _show(self, finding: Violation, links: list[Link]) -> Iterator[Sequence[Edit]]:
        """A link is painted above its cover, or its labels go to where they hide nothing."""
        if self._board.allows(finding.edits):
            yield finding.edits
            return
        self.labels += (id for link in links for id in labels_on(self._board, link))
        self.labels += filter(self._slides, finding.subjects)
        self.links += (link.id for link in links[:1] if finding.rule == "hidden-link")

    def is_met(self, need: Need) -> bool:
        """An earlier nudge may have seen to it."""
        if not isinstance(need, Apart):
            return False
        first, second = (footprint(self._board.elements[id]) for id in need)
        return first.gap(second) > 0

    def _slides(self, id: str) -> bool:
        element = self._board.elements.get(id)
        return element.host in self._board.links if element else id in self._board.links

    def _cheapest(self, *nudges: Nudge | None, at_most: float = _DEAR_NUDGE) -> list[list[Edit]]:
        """The cheapest of some nudges, in a list. The list is empty if none will do."""
        allowed = [
            each for each in nudges if each and each[0] <= at_most and self._board.allows(each[1])
        ]
        return [min(allowed, key=lambda each: each[0])[1]] if allowed else []

    def grow(self, element: Element, wanted: Box) -> Iterator[Sequence[Edit]]:
        sizes, paddings = fit(self._board, element, wanted)
        self.needs += sizes
        if paddings:
            yield paddings

    def _part(self, first: Element, second: Element) -> Iterator[Sequence[Edit]]:
        """Either may give way. With costs alike, the later one does."""
        board = self._board
        if self.is_met(need := Apart(first.id, second.id)):
            return
        for member, container in ((first, second), (second, first)):
            is_zone = container.role == "container" and member.role != "container"
            if "exclusive" in member.traits & container.traits:  # It holds only its own.
                is_zone &= member in board.family(container.id)
            if is_zone and board.box(container).holds(Box(*board.box(member).centre, 0, 0)):
                yield from self._bring_in(member, container)
                return
        steps = self._cheapest(self._step_off(second, first), self._step_off(first, second))
        self.needs += [] if steps else [need]
        yield from steps

    def _step_off(self, element: Element, other: Element) -> Nudge | None:
        """It stays in the container that it is drawn in, unless that is what it must leave."""
        home = self._board.elements.get(element.parent or "")
        into = home if element.container == other.id else None
        return nudge(self._board, element, _DEAR_NUDGE, [other], into)

    def _uncover(
        self, hidden: list[Element], cover: Element, edits: Sequence[Edit]
    ) -> Iterator[Sequence[Edit]]:
        """The cover is sent behind, if that is all that it takes. In a pile, the lowest stays."""
        if self._board.allows(edits):
            yield edits
        elif len(hidden) == 1:
            yield from self._part(hidden[0], cover)
        elif len(hidden) <= _PILE_AT_MOST:
            pile = [each.id for each in (*hidden, cover)]
            for id in pile[1:]:
                others = [self._board.elements[other] for other in pile if other != id]
                found = nudge(self._board, self._board.elements[id], _ACROSS_A_PILE, others)
                steps = self._cheapest(found, at_most=float("inf"))
                self.needs += [] if steps else [Apart(other.id, id) for other in others]
                yield from steps

    def _bring_in(self, child: Element, container: Element) -> Iterator[Sequence[Edit]]:
        """One that only sticks out, and cannot step in, makes its container grow."""
        box, frame = self._board.box(child), self._board.box(container)
        is_astray = box.gap(frame) >= 0
        is_on_title = frame.holds(box) and self._board.room_in(container).holds(box)
        reach: float = _DEAR_NUDGE if is_on_title else _NUDGE
        reach = dist(box.centre, frame.centre) + sum(frame[2:]) if is_astray else reach
        found = nudge(self._board, child, reach, into=container)
        steps = self._cheapest(found, at_most=reach + _DEAR_NUDGE if is_astray else 1.5 * reach)
        self.needs += [] if steps else [Inside(child.id, container.id)]
        yield from steps

    def _line_up(self, first: Element, second: Element) -> Iterator[Sequence[Edit]]:
        """Bring one end of a link in line with the other, if that is a nudge."""
        board = self._board
        for fixed, moved in ((first, second), (second, first)):
            dx, dy = (
                a - b for a, b in zip(board.box(fixed).centre, board.box(moved).centre, strict=True)
            )
            shift = (dx, 0) if abs(dx) < abs(dy) else (0, dy)
            container, edits = (
                board.elements.get(moved.container or ""),
                moves(company_of(board, moved), *shift),
            )
            stays_in = not container or board.box(container).holds(board.box(moved).moved(*shift))
            if 0 < abs(sum(shift)) <= _NUDGE and stays_in and board.allows(edits):
                yield edits
                return

    def _clear_the_way(self, links: list[Link], obstacle: Element) -> Iterator[Sequence[Edit]]:
        """The link gives way, unless it may not bend, or the element may be its label."""
        is_own_end = any(obstacle.id in (link.source, link.target) for link in links)
        is_rigid = any("locked" in k.traits or not (k.source or k.target) for k in links)
        steps = []
        if not is_own_end and (is_rigid or not self.may_bend or self._is_threaded(obstacle, links)):
            steps = self._cheapest(nudge(self._board, obstacle, 2 * _NUDGE, links))
        self.links += [] if steps else [link.id for link in links]
        yield from steps

    def _is_threaded(self, element: Element, links: list[Link]) -> bool:
        """It has words and no other tie to the picture, and a link runs through its very middle."""
        if (
            not element.name
            or self._board.links_at(element.id)
            or len(peers_of(self._board, element)) > 1
        ):
            return False
        middle = shapely.Point(self._board.box(element).centre)
        lines = (shapely.LineString(link.points) for link in links if len(link.points) > 1)
        return any(line.distance(middle) <= _THROUGH_THE_MIDDLE for line in lines)

    def _free_a_label(
        self, subjects: Sequence[str], elements: list[Element]
    ) -> Iterator[Sequence[Edit]]:
        """A link's label slides, bare text steps aside, and a caption takes its element along."""
        if sliding := list(filter(self._slides, subjects)):
            self.labels += sliding
        if self._slides(subjects[0]) or not elements:
            return
        owner, *others = (each for each in elements if each.id not in sliding)
        shape = written_on(self._board, owner) if owner.role == "text" else None
        if self._steps_aside(owner) and (
            steps := self._cheapest(nudge(self._board, owner, _TEXT_NUDGE))
        ):
            yield from steps
            return
        for other in others:
            inner, outer = sorted((owner, other), key=lambda each: self._board.box(each).area)
            is_member = self._board.box(outer).holds(Box(*footprint(inner).centre, 0, 0))
            if other is shape:
                self.needs.append(Inside(owner.id, other.id))
            elif is_member and outer.role == "container":
                self.needs.append(Inside(inner.id, outer.id))
            else:
                self.needs.append(Apart(owner.id, other.id))

    def _steps_aside(self, element: Element) -> bool:
        """It is bare text, and is no line of a table or of a class."""
        parent = self._board.elements.get(element.parent or "")
        is_a_line = "row" in element.traits or (parent and parent.role == "node")
        return element.role == "text" and not is_a_line

    def _is_a_heading(self, text: Element) -> bool:
        """It would show if it moved, being on a card or in the middle of what it is written on."""
        shape = written_on(self._board, text)
        if shape is None:
            return False
        off_centre = abs(footprint(text).centre[0] - self._board.box(shape).centre[0])
        return off_centre <= _THROUGH_THE_MIDDLE or is_solid(self._board, shape)

    def _clear_a_label(self, links: list[Link], owner: str) -> Iterator[Sequence[Edit]]:
        """A link's label slides, and bare text steps aside. For other words, the links give way."""
        if self._slides(owner):
            self.labels.append(owner)
            carrier = self._board.links.get(owner)
            if carrier and is_stuck(carrier):
                self.links += (link.id for link in links if link is not carrier)
            return
        text, steps = self._board.elements.get(owner), []
        is_in_the_way = any(link.id not in self.links for link in links)
        if text and is_in_the_way and self._steps_aside(text) and not self._is_a_heading(text):
            steps = self._cheapest(nudge(self._board, text, _TEXT_NUDGE, links))
        self.links += [] if steps else [link.id for link in links]
        yield from steps
