"""Moves titles, legends, notes and badges along with the map around them."""

from collections.abc import Mapping, Sequence

from ruleengine import Board, Box, Edit, Geometry
from ruleengine.interpret.grids import ACROSS, DOWN, TOLERANCE, Part
from ruleengine.layout.placement import edits_for
from ruleengine.layout.stretching import stretched_routes

_BANNER_SHARE = 0.9  # A banner or a frame spans more than this share of its owner.
_Change = tuple[Box, Box]
"""A box as it was, and as it will be."""


def edits_moving(board: Board, boxes: Mapping[str, Box]) -> list[Edit]:
    """The edits that give elements these boxes, and move the bends of links along with them."""
    routes = stretched_routes(board, boxes) if board.links else ()
    return edits_for(board.diagram, boxes) + [edit for edit in routes if board.allows([edit])]


def companions(geometry: Geometry, boxes: Mapping[Part, Box]) -> dict[str, Box]:
    """The new box of each element outside the map's grids. Larger ones are placed first."""
    page = next(iter(boxes))
    parts = {part.element.id: part for part in boxes if part.element}
    on_links = {link.id for link in geometry.diagram.links} - geometry.position.keys()
    placed: dict[str, _Change] = {}
    for row in (-geometry.areas).argsort(kind="stable").tolist():
        element, holder = geometry.elements[row], geometry.holders[row]
        if element.id in parts or element.host in on_links or not (box := element.box):
            continue
        above = element.host or (geometry.elements[holder].id if holder >= 0 else element.parent)
        if above in placed and placed[above][0][2:] == placed[above][1][2:]:
            old, new = placed[above]
            placed[element.id] = box, box.moved(new.x - old.x, new.y - old.y)
            continue
        owner = parts.get(above or "", page)
        members = [(member.box, boxes[member]) for member in owner.members]
        (x, width), (y, height) = (
            _follow(box, axis, (owner.box, boxes[owner]), members, owner is page)
            for axis in (ACROSS, DOWN)
        )
        placed[element.id] = box, Box(x, y, width, height)
    return {id: new for id, (_, new) in placed.items()}


def _follow(
    box: Box, axis: int, owner: _Change, members: Sequence[_Change], is_outside: bool
) -> tuple[float, float]:
    """Its new start and size on one axis."""
    start, size, end = box[axis], box[2 + axis], _end(box, axis)
    old, new = owner
    before, after = start - old[axis], _end(old, axis) - end
    first, last = new[axis] - old[axis], _end(new, axis) - _end(old, axis)
    if abs(before - after) <= TOLERANCE:
        # A banner or a frame grows with its owner, and a smaller thing stays in the middle.
        if size > _BANNER_SHARE * old[2 + axis]:
            return start + first, size + last - first
        return start + round((first + last) / 2), size
    starts = [b[axis] - a[axis] for a, b in members if abs(a[axis] - start) <= TOLERANCE]
    ends = [
        _end(b, axis) - _end(a, axis) for a, b in members if abs(_end(a, axis) - end) <= TOLERANCE
    ]
    if starts and ends:  # Such as the heading of a column, or the side title of some bands.
        return start + starts[0], max(size + ends[0] - starts[0], 1)
    if is_outside and start >= _end(old, axis) - TOLERANCE:
        return start + last, size
    passed = [
        (a, b)
        for a, b in members
        if _end(a, axis) <= start + TOLERANCE and _face_each_other(a, box, axis)
    ]
    if passed:
        was, now = (max(_end(each, axis) for each in side) for side in zip(*passed, strict=True))
        return start + now - was, size
    is_at_the_end = not is_outside and after < before
    return start + (last if is_at_the_end else first), size


def _end(box: Box, axis: int) -> float:
    return box[axis] + box[2 + axis]


def _face_each_other(one: Box, other: Box, axis: int) -> bool:
    side = 1 - axis
    return one[side] < _end(other, side) and other[side] < _end(one, side)
