"""The three steps together: make room, route the links, place the labels.

Where a channel is too narrow or a label has no good place, it goes back to the first step.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from .._edits import Edit, SetRoute
from .._model import Box, Element, Item, Link
from ..editing.board import Board
from ..editing.draft import Change
from ..editing.promises import is_bent
from .labels import labels_on, place_labels
from .needs import Distance, Need, Squeeze, relief
from .room import make_room
from .routing import is_blocked, route_links
from .shapes import are_struck, has_a_jog, segments_of
from .surroundings import Surroundings, path_of

_ROUNDS = 4
_FOR_A_NARROW_CHANNEL = 200  # In the units of a label's cost.


class _Attempt(NamedTuple):
    cost: float
    steps: list[list[Edit]]
    wishes: list[Distance]


def tidy(
    board: Board,
    needs: Sequence[Need] = (),
    links: Collection[str] = (),
    labels: Collection[str] = (),
    *,
    may_bend: bool = True,
) -> list[list[Edit]]:
    """Steps that meet some needs, reroute some links and place some labels.

    The first step makes room, if any is needed. Each of the others is for one link and its labels.
    Whatever else these disturb is rerouted or placed too.
    """
    needs = list(needs)
    best = attempt = _attempt(board, needs, links, labels, may_bend)
    for _ in range(_ROUNDS - 1):
        if not attempt.wishes:
            break
        needs += attempt.wishes
        attempt = _attempt(board, needs, links, labels, may_bend)
        best = min(best, attempt, key=lambda each: each.cost)
    return best.steps


def disturbed_links(board: Board, changes: Iterable[Change[Item]]) -> Iterator[str]:
    """Of the links that have followed their ends, those that need a new route."""
    for old, new in changes:
        if isinstance(old, Link) and isinstance(new, Link) and len(new.points) > 1:
            is_crooked = is_bent(old, new) or has_a_jog(new.points) > has_a_jog(old.points)
            if (new.source or new.target) and (is_crooked or is_blocked(board, new)):
                yield new.id


def _attempt(
    board: Board,
    needs: Sequence[Need],
    links: Collection[str],
    labels: Collection[str],
    may_bend: bool,
) -> _Attempt:
    room = make_room(board, needs)
    room = room if board.allows(room) else []
    with board.trying(room) as moved:
        wanted = (board.links[id] for id in (*links, *disturbed_links(board, moved)))
        routing = route_links(board, (k.id for k in wanted if "locked" not in k.traits))
        routes = [edit for edit in routing.edits if _is_allowed(board, edit, may_bend)]
        with board.trying(routes) as rerouted:
            changed = [new for _, new in (*moved, *rerouted) if isinstance(new, Link)]
            labelling = place_labels(board, (*labels, *_disturbed_labels(board, changed, routes)))
            is_stuck = bool(needs) and not room
            wishes = [] if is_stuck else _wishes(board, routing.squeezes + labelling.squeezes)
    slides = [edit for edit in labelling.edits if board.allows([edit])]
    cost = labelling.cost + _FOR_A_NARROW_CHANNEL * len(routing.squeezes)
    steps = [room, *_by_link(board, [*routes, *slides])]
    return _Attempt(float("inf") if is_stuck else cost, [step for step in steps if step], wishes)


def _is_allowed(board: Board, edit: SetRoute, may_bend: bool) -> bool:
    return board.allows([edit]) and (
        may_bend or not any(is_bent(*c) for c in board.preview([edit]))
    )


def _disturbed_labels(
    board: Board, changed: Sequence[Link], routes: Sequence[SetRoute]
) -> Iterator[str]:
    """Those of the links that have changed, and those that the new routes strike."""
    for link in changed:
        yield from labels_on(board, link)
    for link in (board.links[edit.link] for edit in routes):
        labels = Surroundings(board, Box.around(*link.points), link).labels
        struck = are_struck(labels.values(), segments_of([path_of(link)]))
        yield from (id for id, is_struck in zip(labels, struck, strict=True) if is_struck)


def _wishes(board: Board, squeezes: Iterable[Squeeze]) -> list[Distance]:
    return [wish for squeeze in squeezes if (wish := relief(board, squeeze))]


def _by_link(board: Board, edits: Iterable[Edit]) -> Iterable[list[Edit]]:
    steps: dict[object, list[Edit]] = {}
    for edit in edits:
        rider: Element | None = board.elements.get(getattr(edit, "element", ""))
        steps.setdefault(rider.host if rider else getattr(edit, "link", ""), []).append(edit)
    return steps.values()
