"""Making room: boxes move apart and containers grow, and the author's arrangement stays."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve

from .._edits import Edit
from .._model import Element
from ..editing.board import Board
from ._constraints import RoomConstraints, elements_named
from .arrangement import Arrangement
from .needs import Need
from .placement import NoSolution, edits_for
from .stretching import stretched_routes

_MAX_ALL_MOVABLE = 300  # On a page with more elements, only those near a need may move.
_MOVABLE_REACH = 450
_FIXED_RING_WIDTH = 300  # The elements in a ring around those are obstacles that stay put.
# An arrangement compares every two elements. So a large page is solved part by part, and no room
# is made in a crowd that cannot be split.
_SPLIT_ABOVE, _GIVE_UP_ABOVE = 600, 1500
_WORK_PER_ELEMENT = 6


def make_room(board: Board, needs: Sequence[Need]) -> list[Edit]:
    """The least movement that meets the needs, and the routes that follow. Nothing if none does."""
    if not needs:
        return []
    movable, fixed = _region(board, needs)
    if len(elements := movable + fixed) > _SPLIT_ABOVE and len(needs) > 1:
        first, second = _halves(board, needs)
        with board.trying(edits := make_room(board, first)):
            return [*edits, *make_room(board, second)]
    if len(elements) > _GIVE_UP_ABOVE:
        return []
    board.spend(_WORK_PER_ELEMENT * len(elements))
    arrangement = Arrangement(elements, needs)
    try:
        boxes = RoomConstraints(board, arrangement, needs, {each.id for each in fixed}).solve()
    except NoSolution:
        return []
    moves = edits_for(evolve(board.diagram, elements=tuple(board.elements.values())), boxes)
    return [*moves, *stretched_routes(board, boxes)] if moves else []


def _halves(board: Board, needs: Sequence[Need]) -> tuple[list[Need], list[Need]]:
    """The needs in two halves, split along the axis on which they are spread most widely."""
    places = np.array([board.box(board.elements[elements_named(need)[0]]).centre for need in needs])
    ordered = [needs[row] for row in places[:, np.ptp(places, 0).argmax()].argsort(kind="stable")]
    return ordered[: len(needs) // 2], ordered[len(needs) // 2 :]


def _region(board: Board, needs: Sequence[Need]) -> tuple[list[Element], list[Element]]:
    """The elements that may move, and the fixed ones around them."""

    def placed(items: Iterator[object]) -> dict[str, Element]:
        elements = (each for each in items if isinstance(each, Element) and each.drawn)
        return {e.id: e for e in elements if e.box and e.host not in board.links}

    asked = {id: board.elements[id] for need in needs for id in elements_named(need)}
    if len(board.elements) <= _MAX_ALL_MOVABLE:
        return list((placed(reversed(board.elements.values())) | asked).values()), []
    boxes = [board.box(element) for element in asked.values()]
    movable, seen = (
        placed(iter(board.near(*(box.grown(reach) for box in boxes))))
        for reach in (_MOVABLE_REACH, _MOVABLE_REACH + _FIXED_RING_WIDTH)
    )
    movable |= asked
    return list(movable.values()), [element for id, element in seen.items() if id not in movable]
