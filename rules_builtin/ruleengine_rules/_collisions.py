"""Repairs collisions, by turning each finding into a nudge or a request to the layout solver."""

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

# How far one element may be moved, in pixels.
_TEXT_NUDGE, _SMALL_NUDGE, _LARGE_NUDGE, _PILE_NUDGE = 40, 60, 190, 500
_CENTRED = 3  # Pixels from the centre.
_MAX_PILE = 24
_OVERFLOW_RULES = "cut-off-by-edge", "label-clipped", "label-collision", "label-on-border"
# When a page counts as rough. docs/fixing.md states these.
_MIN_ROUGH_FAULTS = 3
_LINKS_PER_FAULT = 10
_LINKS_PER_BLEMISH = 4
_MAX_ROUGH_LINKS = 150


def repair(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    """Nudge single boxes first, where that is enough. Then solve the rest for the whole page."""
    plan = _RepairPlan(board)
    thorough = plan.may_bend and _is_rough(findings, board)
    shrunk = {f.subjects[0]: step for f in findings if (step := _shrink_text(board, f, "text"))}
    yield from shrunk.values()
    findings = [finding for finding in findings if shrunk.keys().isdisjoint(finding.subjects)]
    # Labels come last, since they need not move for a link that will be rerouted anyway.
    for finding in sorted(findings, key=lambda each: each.rule == "label-route-clearance"):
        for edits in plan.add(finding):
            with board.trying(edits) as changes:
                plan.links += disturbed_links(board, changes)
            yield edits
    if thorough:
        for element, wanted in list(tight_boxes(board)):
            yield from plan.grow(element, wanted)
    needs = [need for need in plan.needs if not plan.is_met(need)]
    if thorough:
        needs += (*near_misses(board), *poor_fits(board))
    yield from tidy(
        board, needs, plan.links, plan.labels, may_bend=plan.may_bend, thorough=thorough
    )
    # What still overflows has found no room to grow.
    yield from filter(None, (_shrink_text(board, finding, "node") for finding in findings))


def _shrink_text(board: Board, finding: Violation, role: Role) -> list[Edit]:
    """On a page that cannot grow, shrink text that is too high for its box."""
    element = board.elements.get(finding.subjects[0]) if finding.rule in _OVERFLOW_RULES else None
    if not (board.page and element and element.role == role and element.label_box):
        return []
    edits: list[Edit] = [SetStyle(element.id, "autofit", "shrink")]
    overflows = element.lettering.wraps and element.label_box.height > board.box(element).height
    return edits if overflows and board.allows(edits) else []


def _is_rough(findings: Sequence[Violation], board: Board) -> bool:
    """Whether so much is wrong or untidy that the author has probably not seen the picture."""
    count = len(board.links)
    if count > _MAX_ROUGH_LINKS:
        return False
    if len(findings) >= max(_MIN_ROUGH_FAULTS, count / _LINKS_PER_FAULT):
        return True
    untidy = sum(is_plainly_untidy(board, link) for link in board.links.values())
    return untidy >= max(_MIN_ROUGH_FAULTS, count / _LINKS_PER_BLEMISH)


def _is_hidden_text(text: Element, finding: Violation) -> bool:
    """Whether it is hidden bare text, which is not worth rearranging the page for."""
    return text.role == "text" and not text.host and bool(finding.evidence.get("out_of_sight"))


class _RepairPlan:
    """Collects what the solver must do: constraints, links to reroute and labels to place."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.may_bend = "bent-link" not in board.rules
        self.needs: list[Need] = []
        self.links: list[str] = []
        self.labels: list[str] = []

    def add(self, finding: Violation) -> Iterator[Sequence[Edit]]:
        """Yield small edits that fix a finding at once, or record what the solver must do."""
        board, subjects = self._board, finding.subjects
        elements = [e for id in subjects if (e := board.elements.get(id)) and e.box]
        links = [board.links[id] for id in subjects if id in board.links]
        match finding.rule, elements:
            case "label-clipped" | "label-cramped", [element, *_]:
                sizes = [edit.box for edit in finding.edits if isinstance(edit, Resize)]
                yield from self.grow(element, sizes[0]) if sizes else ()
            case "overlap", [first, second]:
                yield from self._separate(first, second)
            case "hidden-element", [*hidden, cover] if finding.severity != "info":
                yield from self._uncover(hidden, cover, finding.edits)
            case "outside-container", [child, container]:
                yield from self._move_inside(child, container)
            case "cut-off-by-edge", [element] if finding.edits:
                self.needs.append(OnThePage(element.id))
            case "bent-link", [first, second]:
                yield from self._line_up(first, second)
            case "link-through-element", [obstacle]:
                yield from self._clear_route(links, obstacle)
            case "label-collision", [text, *_] if _is_hidden_text(text, finding):
                yield from self._cheapest(nudge(board, text, _TEXT_NUDGE))
            case "label-collision" | "label-on-border", _:
                yield from self._fix_label_collision(subjects, elements)
            case "label-route-clearance", _:
                yield from self._fix_link_through_label(links, subjects[-1])
            case "stray-label" | "hidden-link", _:
                yield from self._reveal_link(finding, links)
            case _:
                self.links += (link.id for link in links)

    def _reveal_link(self, finding: Violation, links: list[Link]) -> Iterator[Sequence[Edit]]:
        """Paint a link above what covers it, or else have its labels moved."""
        if self._board.allows(finding.edits):
            yield finding.edits
            return
        self.labels += (id for link in links for id in labels_on(self._board, link))
        self.labels += filter(self._is_link_label, finding.subjects)
        if finding.rule == "hidden-link" and links:
            self.links.append(links[0].id)

    def is_met(self, need: Need) -> bool:
        """Whether an earlier nudge has already separated the two elements."""
        if not isinstance(need, Apart):
            return False
        first, second = (footprint(self._board.elements[id]) for id in need)
        return first.gap(second) > 0

    def _is_link_label(self, id: str) -> bool:
        element = self._board.elements.get(id)
        return element.host in self._board.links if element else id in self._board.links

    def _cheapest(self, *nudges: Nudge | None, at_most: float = _LARGE_NUDGE) -> list[list[Edit]]:
        """The cheapest allowed nudge as a list of one, or an empty list if there is none."""
        allowed = [
            each for each in nudges if each and each[0] <= at_most and self._board.allows(each[1])
        ]
        return [min(allowed, key=lambda each: each[0])[1]] if allowed else []

    def grow(self, element: Element, wanted: Box) -> Iterator[Sequence[Edit]]:
        sizes, paddings = fit(self._board, element, wanted)
        self.needs += sizes
        if paddings:
            yield paddings

    def _separate(self, first: Element, second: Element) -> Iterator[Sequence[Edit]]:
        """Move whichever is cheaper to move. In a tie, move the second."""
        board = self._board
        if self.is_met(need := Apart(first.id, second.id)):
            return
        for member, container in ((first, second), (second, first)):
            is_zone = container.role == "container" and member.role != "container"
            if (
                "exclusive" in member.traits & container.traits
            ):  # Only its descendants belong in it.
                is_zone &= member in board.family(container.id)
            if is_zone and board.box(container).holds(Box(*board.box(member).centre, 0, 0)):
                yield from self._move_inside(member, container)
                return
        steps = self._cheapest(self._nudge_off(second, first), self._nudge_off(first, second))
        if not steps:
            self.needs.append(need)
        yield from steps

    def _nudge_off(self, element: Element, other: Element) -> Nudge | None:
        """Nudge it off the other. It stays in its container, unless the other is that container."""
        home = self._board.elements.get(element.parent or "")
        into = home if element.container == other.id else None
        return nudge(self._board, element, _LARGE_NUDGE, [other], into)

    def _uncover(
        self, hidden: list[Element], cover: Element, edits: Sequence[Edit]
    ) -> Iterator[Sequence[Edit]]:
        """Send the cover to the back if that is enough. Otherwise move all but the lowest."""
        if self._board.allows(edits):
            yield edits
        elif len(hidden) == 1:
            yield from self._separate(hidden[0], cover)
        elif len(hidden) <= _MAX_PILE:
            pile = [each.id for each in (*hidden, cover)]
            for id in pile[1:]:
                others = [self._board.elements[other] for other in pile if other != id]
                found = nudge(self._board, self._board.elements[id], _PILE_NUDGE, others)
                steps = self._cheapest(found, at_most=float("inf"))
                if not steps:
                    self.needs += (Apart(other.id, id) for other in others)
                yield from steps

    def _move_inside(self, child: Element, container: Element) -> Iterator[Sequence[Edit]]:
        """Move the child inside. If there is no room for it, have the container grow."""
        box, frame = self._board.box(child), self._board.box(container)
        is_outside = box.gap(frame) >= 0
        is_on_title = frame.holds(box) and self._board.room_in(container).holds(box)
        if is_outside:
            reach = dist(box.centre, frame.centre) + (frame.width + frame.height)
            max_cost = reach + _LARGE_NUDGE
        else:
            reach = _LARGE_NUDGE if is_on_title else _SMALL_NUDGE
            max_cost = 1.5 * reach
        found = nudge(self._board, child, reach, into=container)
        steps = self._cheapest(found, at_most=max_cost)
        if not steps:
            self.needs.append(Inside(child.id, container.id))
        yield from steps

    def _line_up(self, first: Element, second: Element) -> Iterator[Sequence[Edit]]:
        """Align one end of a link with the other, if a small move is enough."""
        board = self._board
        for fixed, moved in ((first, second), (second, first)):
            dx, dy = (
                a - b for a, b in zip(board.box(fixed).centre, board.box(moved).centre, strict=True)
            )
            shift = (dx, 0) if abs(dx) < abs(dy) else (0, dy)
            container = board.elements.get(moved.container or "")
            edits = moves(company_of(board, moved), *shift)
            stays_in = not container or board.box(container).holds(board.box(moved).moved(*shift))
            if 0 < abs(sum(shift)) <= _SMALL_NUDGE and stays_in and board.allows(edits):
                yield edits
                return

    def _clear_route(self, links: list[Link], obstacle: Element) -> Iterator[Sequence[Edit]]:
        """Reroute the links. Move the obstacle if they cannot bend, or if it may be a label."""
        is_own_end = any(obstacle.id in (link.source, link.target) for link in links)
        is_rigid = any("locked" in k.traits or not (k.source or k.target) for k in links)
        steps = []
        if not is_own_end and (
            is_rigid or not self.may_bend or self._looks_like_label(obstacle, links)
        ):
            steps = self._cheapest(nudge(self._board, obstacle, 2 * _SMALL_NUDGE, links))
        if not steps:
            self.links += (link.id for link in links)
        yield from steps

    def _looks_like_label(self, element: Element, links: list[Link]) -> bool:
        """Whether it has text, has no links or peers, and a link runs through its centre."""
        if (
            not element.name
            or self._board.links_at(element.id)
            or len(peers_of(self._board, element)) > 1
            or any(self._resembles_an_end(element, link) for link in links)
        ):
            return False
        middle = shapely.Point(self._board.box(element).centre)
        lines = (shapely.LineString(link.points) for link in links if len(link.points) > 1)
        return any(line.distance(middle) <= _CENTRED for line in lines)

    def _resembles_an_end(self, element: Element, link: Link) -> bool:
        ends = (self._board.elements.get(id or "") for id in (link.source, link.target))
        height = self._board.box(element).height
        return any(
            end and end.box and (end.paint, end.box.height) == (element.paint, height)
            for end in ends
        )

    def _fix_label_collision(
        self, subjects: Sequence[str], elements: list[Element]
    ) -> Iterator[Sequence[Edit]]:
        """Slide a link's label, nudge bare text, or move a caption together with its element."""
        if sliding := list(filter(self._is_link_label, subjects)):
            self.labels += sliding
        if self._is_link_label(subjects[0]) or not elements:
            return
        owner, *others = (each for each in elements if each.id not in sliding)
        shape = written_on(self._board, owner) if owner.role == "text" else None
        if self._is_movable_text(owner) and (
            steps := self._cheapest(nudge(self._board, owner, _TEXT_NUDGE))
        ):
            yield from steps
            return
        for other in others:
            inner, outer = sorted((owner, other), key=lambda each: self._board.box(each).area)
            is_member = self._board.box(outer).holds(Box(*footprint(inner).centre, 0, 0))
            if other is shape or (owner is inner and self._is_panel_of(other, owner)):
                self.needs.append(Inside(owner.id, other.id))
            elif is_member and outer.role == "container":
                self.needs.append(Inside(inner.id, outer.id))
            else:
                self.needs.append(Apart(owner.id, other.id))

    def _is_panel_of(self, shape: Element, text: Element) -> bool:
        """A blank shape that holds the text's box, however far the words run out of that."""
        holds = self._board.box(shape).holds(self._board.box(text))
        return text.role == "text" and not shape.name and holds

    def _is_movable_text(self, element: Element) -> bool:
        """Whether it is bare text, and not a row of a table or of a class."""
        parent = self._board.elements.get(element.parent or "")
        is_row = "row" in element.traits or (parent and parent.role == "node")
        return element.role == "text" and not is_row

    def _is_a_heading(self, text: Element) -> bool:
        """Whether it is on a card or centred on a shape, where a move would be noticed."""
        shape = written_on(self._board, text)
        if shape is None:
            return False
        off_centre = abs(footprint(text).centre[0] - self._board.box(shape).centre[0])
        return off_centre <= _CENTRED or is_solid(self._board, shape)

    def _fix_link_through_label(self, links: list[Link], owner: str) -> Iterator[Sequence[Edit]]:
        """Slide a link's label, or nudge bare text. For any other label, reroute the links."""
        if self._is_link_label(owner):
            self.labels.append(owner)
            carrier = self._board.links.get(owner)
            if carrier and is_stuck(carrier):
                self.links += (link.id for link in links if link is not carrier)
            return
        text, steps = self._board.elements.get(owner), []
        is_in_the_way = any(link.id not in self.links for link in links)
        if text and is_in_the_way and self._is_movable_text(text) and not self._is_a_heading(text):
            steps = self._cheapest(nudge(self._board, text, _TEXT_NUDGE, links))
        if not steps:
            self.links += (link.id for link in links)
        yield from steps
