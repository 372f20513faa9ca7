"""Moving an element to the nearest place where it is in nobody's way."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice
from typing import NamedTuple

import numpy as np

from ruleengine import Board, Edit, Element, Link, Violation

from ..moves import ways_clear
from .scene import (
    SAME,
    body_of,
    company_of,
    elements_of,
    fellows_of,
    holder_of,
    links_of,
    moves,
    overlaps,
    room_for,
    union,
    with_links_straight,
)
from .siting import GROWS_HOLDER, Site

_NUDGE = 60
_PLACES = 5
_PILE = 24

# In units moved: what else has to change when an element does.
_FOR_EACH_LINK, _FOR_EACH_CONTAINER = 12, 25
_OUT_OF_A_ROW, _FOR_A_HOLE = 100, 300


class Place(NamedTuple):
    cost: float
    edits: list[Edit]


def separate(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Either of two may give way. With costs alike, the later one does."""
    pair = elements_of(finding, board)
    if len(pair) == 2:
        first, second = pair
        yield from _flush(board, second, first)
        yield from _flush(board, first, second)
        yield from _cheapest(
            board, _places(board, second, [first]), _places(board, first, [second])
        )


def _flush(board: Board, tile: Element, other: Element) -> Iterator[Sequence[Edit]]:
    """In a row of tiles that touch, a gap would show as much as the overlap."""
    fellows = fellows_of(board, other)
    if tile in fellows and _touches(board, other, [each for each in fellows if each is not tile]):
        shift = ways_clear(board.box(tile), board.box(other), 0)[0]
        yield with_links_straight(board, moves(company_of(board, tile, [other]), *shift))


def uncover(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    *lost, cover = elements_of(finding, board)
    yield finding.edits
    if not finding.edits and 1 < len(lost) <= _PILE:
        yield _spread(board, [*lost, cover])
    if len(lost) > 1 and board.box(lost[-1]).holds(board.box(lost[0])):
        return  # Without its top, a pile is still a pile.
    places = [_places(board, cover, lost)]
    if len(lost) == 1 and lost[0].role == "node":
        places.append(_places(board, lost[0], [cover]))
    yield from _cheapest(board, *places)


def _spread(board: Board, pile: Sequence[Element]) -> list[Edit]:
    """The lowest stays, and each of the others finds a place in turn."""
    edits: list[Edit] = []
    made = []
    for element in pile[1:]:
        others = [board.elements[other.id] for other in pile if other is not element]
        if place := next(_places(board, board.elements[element.id], others), None):
            edits += place.edits
            made.append(board.apply(place.edits))
    for changes in reversed(made):
        board.undo(changes)
    return edits


def bring_in(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Move a child into its container, or let the container grow round it."""
    child, parent = elements_of(finding, board)
    box = board.box(child)
    ways = [_places(board, child, [])]
    if growth := room_for(board, box, parent):
        overhang = sum(union(box, board.box(parent))[2:]) - sum(board.box(parent)[2:])
        ways.append(iter([Place(GROWS_HOLDER + 2 * overhang, growth)]))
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
    if element.host:
        return iter(())
    group = board.elements.get(element.group or "")
    if group and shunned and all(other.group != element.group for other in shunned):
        element = group
    company, holder = company_of(board, element, shunned), holder_of(board, element)
    box = union(board.box(element), element.label_box if element.lettering.caption else None)
    site = Site(box, body_of(board, holder) if holder else None)
    site.survey(board, company, shunned, lines)
    links = {link.id for member in company for link in board.links_at(member.id)}
    effort = _FOR_EACH_LINK * len(links) + (_rootedness(board, element, shunned) if shunned else 0)
    spots = ((*spot, room_for(board, box.moved(*spot[1:]), holder)) for spot in site.cheapest())
    places = (
        Place(
            cost + effort + len(company) + _FOR_EACH_CONTAINER * len(growth),
            [*moves(company, dx, dy), *growth],
        )
        for cost, dx, dy, growth in spots
        if growth is not None
    )
    return iter(sorted(islice(places, _PLACES), key=lambda place: place.cost))


def _rootedness(board: Board, element: Element, but: Sequence[Element]) -> float:
    """What it costs to take an element out of its row. Among tiles, that leaves a hole."""
    fellows = [fellow for fellow in fellows_of(board, element) if fellow not in but]
    if not fellows:
        return 0
    return _FOR_A_HOLE if _touches(board, element, fellows) else _OUT_OF_A_ROW


def _touches(board: Board, element: Element, others: Sequence[Element]) -> bool:
    box = board.box(element)
    return any(
        overlaps(box.grown(SAME), other) and not overlaps(box.grown(-SAME), other)
        for other in map(board.box, others)
    )
