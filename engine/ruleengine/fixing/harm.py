"""Harm that edits can do to their surroundings, and that no rule need report as an error."""

from collections.abc import Iterator, Sequence

import shapely

from .._model import Box, Element, Item, Link
from ..editing.board import Board
from ..editing.draft import Change
from ..editing.promises import breaks_lock, is_distorted

_NARROW_GAP = 10
_KEPT_SHARE = 0.8
_ALLOWED_OVERLAP = 2


def breaks_a_promise(board: Board, changes: Sequence[Change[Item]]) -> bool:
    """A lock is broken, an icon is distorted, or a pill is off its link."""
    return any(
        breaks_lock(*change) or is_distorted(*change) or _strands_a_pill(board, *change)
        for change in changes
    )


def covers_text(board: Board, changes: Sequence[Change[Item]]) -> bool:
    return any(
        _covers(new, other) > _covers(old, other)
        for old, new, other in _new_neighbours(board, changes)
        if not board.is_link_label(other)  # That can slide away.
    )


def narrows_a_gap(board: Board, changes: Sequence[Change[Item]]) -> bool:
    """A box has closed in on a neighbour, so that a narrow gap is markedly narrower."""
    for old, new, other in _new_neighbours(board, changes):
        before, now = (_gap(board.box(each), board.box(other)) for each in (old, new))
        if other.role != "text" and before > 0 and now < _KEPT_SHARE * min(before, _NARROW_GAP):
            return True
    return False


def _new_neighbours(
    board: Board, changes: Sequence[Change[Item]]
) -> Iterator[tuple[Element, Element, Element]]:
    """Each element with a new box, before and after, with each unchanged one near it."""
    changed = {change.new.id for change in changes}
    for old, new in changes:
        if isinstance(old, Element) and isinstance(new, Element) and old.box != new.box:
            for other in board.near(board.box(new).grown(_NARROW_GAP)):
                if isinstance(other, Element) and other.id not in changed:
                    yield old, new, other


def _covers(element: Element, other: Element) -> bool:
    """A solid box lies on a title, a caption or a note. Text in a box is a matter of overlap."""
    if other.role == "node" and not other.lettering.caption:
        return False
    box, label = element.box, other.label_box
    return element.role == "node" and bool(box and label and _gap(box, label) < -_ALLOWED_OVERLAP)


def _gap(a: Box, b: Box) -> float:
    return max(a.x - b.right, b.x - a.right, a.y - b.bottom, b.y - a.bottom)


def _strands_a_pill(board: Board, old: Item, new: Item) -> bool:
    routes = [each.points for each in (old, new) if isinstance(each, Link) and len(each.points) > 1]
    if len(routes) < 2:
        return False
    before, now = map(shapely.LineString, routes)
    pills = (shapely.Polygon(board.box(pill).corners) for pill in board.pills(new.id))
    return any(before.intersects(pill) > now.intersects(pill) for pill in pills)
