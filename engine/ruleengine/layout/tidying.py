"""The three steps together: make room, route the links, place the labels.

Where a channel is too narrow or a label has no good place, it goes back to the first step.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from attrs import evolve

from .._edits import Edit, Move, MoveLabel, SetRoute
from .._model import Element, Item, Link
from ..editing.board import Board
from ..editing.draft import Change
from ..editing.promises import is_bent
from .blemishes import disturbed_labels, disturbed_links, label_blemishes, link_blemishes
from .labels import label_named, labels_on, place_labels
from .needs import COLLISION, Need, Squeeze, relief
from .placement import edits_for
from .remarks import following, remarks_on
from .room import make_room
from .routing import route_links

_MAX_WIDENINGS = 3
_COST_PER_MOVED_BOX = 2  # Where a collision costs `COLLISION`.
# A label on its arrowhead costs more than this, and one on a border less.
_URGENT_COST = 0.35 * COLLISION


def tidy(
    board: Board,
    needs: Sequence[Need] = (),
    links: Collection[str] = (),
    labels: Collection[str] = (),
    *,
    may_bend: bool = True,
    thorough: bool = False,
) -> list[list[Edit]]:
    """Steps that meet some needs, reroute some links and place some labels.

    The first step makes room, if any is needed. Each of the others is for one link and its labels.
    Whatever else these disturb is rerouted or placed too. The board is left as it was.

    Args:
        may_bend: If false, a straight link stays straight.
        thorough: Also mend each link and label that is merely untidy, and make room for comfort.
    """
    # If `fix` has already taken back the edits that make this room, less is asked for.
    half = len(needs) // 2
    tries = (needs, _MAX_WIDENINGS), (needs, 0), (needs[:half], 0), (needs[half:], 0), ((), 0)
    for wanted, widenings in dict.fromkeys((tuple(each), count) for each, count in tries):
        attempt = _Attempt(board, may_bend, thorough)
        try:
            attempt.start(wanted, links, labels)
            for _ in range(widenings):
                if not ((thorough and attempt.widen(0)) or attempt.widen(_URGENT_COST)):
                    break
            outcome = attempt.outcome()
        finally:
            attempt.take_back()
        room, *rest = _steps(board, outcome, attempt.rerouted)
        if not room or board.allows(room):
            break
    return [step for step in (room, *rest) if step]


class _Attempt:
    """One run of the three steps. Its edits stay on the board until `take_back`."""

    def __init__(self, board: Board, may_bend: bool, thorough: bool) -> None:
        self._board, self._may_bend, self._thorough = board, may_bend, thorough
        self._undo_stack: list[list[Change[Item]]] = []
        self._route_squeezes: list[Squeeze] = []
        self._label_squeezes: list[Squeeze] = []
        self._label_costs: dict[str, float] = {}
        self.rerouted: set[str] = set()

    def start(self, needs: Sequence[Need], links: Iterable[str], labels: Iterable[str]) -> None:
        board = self._board
        moved = self._apply(make_room(board, needs))
        if self._thorough:
            glued = (link.id for link in board.links.values() if link.source and link.target)
            links = chain(links, (id for id in glued if link_blemishes(board, id)))
            carried = (id for link in board.links.values() for id in labels_on(board, link))
            labels = chain(labels, (id for id in carried if label_blemishes(board, id)))
        self._route_and_label(moved, links, labels)

    def widen(self, least: float) -> bool:
        """Make room where the lack of it costs at least so much, and keep that if it helps."""
        tight = [
            each for each in (*self._route_squeezes, *self._label_squeezes) if each.cost >= least
        ]
        needs = [need for squeeze in tight if (need := relief(self._board, squeeze))]
        if not (room := make_room(self._board, needs)):
            return False
        before = self._route_squeezes, self._label_squeezes, self._label_costs, self.rerouted
        cost, count = self._cost(), len(self._undo_stack)
        carriers = [self._board.links[squeeze.link] for squeeze in tight]
        labels = [id for link in carriers for id in labels_on(self._board, link)]
        links = [s.link for s in tight if s.cost >= _URGENT_COST or s.link in self.rerouted]
        self._route_and_label(moved := self._apply(room), links, labels)
        if self._cost() + _COST_PER_MOVED_BOX * len(moved) < cost:
            return True
        self.take_back(count)
        self._route_squeezes, self._label_squeezes, self._label_costs, self.rerouted = before
        return False

    def outcome(self) -> list[Item]:
        """Each item that has changed, as it now stands."""
        return list({(type(new), new.id): new for _, new in chain(*self._undo_stack)}.values())

    def take_back(self, keep: int = 0) -> None:
        while len(self._undo_stack) > keep:
            self._board.undo(self._undo_stack.pop())

    def _route_and_label(
        self, moved: list[Change[Item]], links: Iterable[str], labels: Iterable[str]
    ) -> None:
        board = self._board
        ids = [*links, *disturbed_links(board, moved)]
        disturbed = disturbed_labels(board, moved)
        routing = route_links(board, filter(self._may_reroute, ids))
        routes = [edit for edit in routing.edits if self._is_allowed(edit)]
        disturbed += disturbed_labels(board, self._apply(routes))
        disturbed += (id for edit in routes for id in labels_on(board, board.links[edit.link]))
        labelling = place_labels(board, (*labels, *disturbed))
        self._apply(labelling.edits)
        relabelled = {label[1].id for id in labelling.costs if (label := label_named(board, id))}
        self._route_squeezes = _replace_squeezes(self._route_squeezes, set(ids), routing.squeezes)
        self._label_squeezes = _replace_squeezes(
            self._label_squeezes, relabelled, labelling.squeezes
        )
        self._label_costs = self._label_costs | labelling.costs
        self.rerouted = self.rerouted | {edit.link for edit in routes}

    def _apply(self, edits: Sequence[Edit]) -> list[Change[Item]]:
        self._undo_stack.append(changes := self._board.apply(edits))
        return changes

    def _cost(self) -> float:
        return sum(self._label_costs.values()) + sum(each.cost for each in self._route_squeezes)

    def _may_reroute(self, id: str) -> bool:
        link = self._board.links[id]
        # A message's height is its place in time.
        return "message" not in link.traits and self._board.allows([SetRoute(id, link.points)])

    def _is_allowed(self, edit: SetRoute) -> bool:
        old = self._board.links[edit.link]
        is_straight_enough = self._may_bend or not is_bent(old, evolve(old, points=edit.points))
        return is_straight_enough and self._board.allows([edit])


def _replace_squeezes(
    old: list[Squeeze], links: Collection[str], new: list[Squeeze]
) -> list[Squeeze]:
    return [squeeze for squeeze in old if squeeze.link not in links] + new


def _steps(board: Board, outcome: Sequence[Item], rerouted: Collection[str]) -> list[list[Edit]]:
    """The edits that lead to an outcome: one step that makes room, then one for each link."""
    room = _box_edits(board, [item for item in outcome if isinstance(item, Element)])
    routes = [
        SetRoute(link.id, link.points, link.curved)
        for link in outcome
        if isinstance(link, Link) and link.points != board.links[link.id].points
    ]
    routes = [edit for edit in routes if board.allows([edit])]
    room += (edit for edit in routes if edit.link not in rerouted)
    steps: dict[str, list[Edit]] = {edit.link: [edit] for edit in routes if edit.link in rerouted}
    labelled = [item for item in outcome if label_named(board, item.id)]
    remarks = [(id, text.id) for id in steps for text in remarks_on(board, board.links[id])]
    with board.trying([*room, *chain(*steps.values())] if labelled or remarks else []):
        for link, slide in _label_edits(board, labelled):
            steps.setdefault(link, []).append(slide)
        with board.trying([e for step in steps.values() for e in step[1:]] if remarks else []):
            for link, text in remarks:
                moves = list(following(board, board.elements[text], board.links[link]))
                steps[link] += moves if board.allows(moves) else ()
    return [room, *steps.values()]


def _box_edits(board: Board, changed: Sequence[Element]) -> list[Edit]:
    placed = {element.id: element for element in changed if element.host not in board.links}
    if not placed:
        return []
    elements = (board.elements | placed).values()
    boxes = {e.id: e.box for e in elements if e.box and e.host not in board.links}
    return edits_for(evolve(board.diagram, elements=tuple(board.elements.values())), boxes)


def _label_edits(board: Board, wanted: Iterable[Item]) -> Iterator[tuple[str, Edit]]:
    """The edits that take labels to where they are wanted, each with the id of its link."""
    for item in wanted:
        now = board.elements[item.id] if isinstance(item, Element) else board.links[item.id]
        start, goal = (
            each.box if isinstance(each, Element) else each.label_box for each in (now, item)
        )
        if start and goal and (label := label_named(board, item.id)):
            dx, dy = round(goal.x - start.x, 1), round(goal.y - start.y, 1)
            edit = (Move if isinstance(item, Element) else MoveLabel)(item.id, dx, dy)
            if max(abs(dx), abs(dy)) >= 1 and board.allows([edit]):
                yield label[1].id, edit
