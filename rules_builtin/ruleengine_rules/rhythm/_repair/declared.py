"""The edits that meet all declared roles, rows, columns, stacks and rings at once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ruleengine import Board, Box, Edit, Geometry, Groupings, Move, Violation
from ruleengine.interpret.grids import ACROSS, DOWN, Grids, Part, Tree, middle
from ruleengine.layout.placement import Placement

from .. import spread
from .._labels import Label, fitting_height, labels_of, uncramped
from ..stacks import CROSS_AXES
from .companions import companions, edits_moving

_CLEARANCE = 10
_NEIGHBOUR_DISTANCE = 150  # Boxes further apart than this are not expected to meet.
_ONE_SIZE = 4
# What a pixel costs, where moving one box costs 1.
_DECLARED, _AS_IT_WAS = 10_000, 5


def declared_edits(grids: Grids, board: Board, findings: Sequence[Violation]) -> list[Edit]:
    """Raises `NoSolution`."""
    tree, geometry = grids.tree, grids.geometry
    groupings = geometry.diagram.groupings
    parts = {part.element.id: part for part in tree.parts if part.element}

    def present(ids: Iterable[str]) -> list[str]:
        return [id for id in dict.fromkeys(ids) if id in parts]

    alike = [(present(ids), axis) for ids, axis in _alike(groupings)]
    boxes = _sized(parts, alike, labels_of(tree, geometry.diagram))
    placement = Placement()
    for id, part in parts.items():
        is_locked = part.element is not None and "locked" in part.element.traits
        placement.add(id, boxes[id], grows=not part.is_tile, locked=is_locked)
    _keep_nesting(placement, tree)
    _keep_apart(placement, geometry, parts)
    for ids, axis in alike:
        if ids:
            placement.equal(*(placement.size(id, axis) for id in ids), weight=_DECLARED)
    for axis, lines in ((ACROSS, groupings.rows), (DOWN, groupings.columns)):
        for ids in map(present, lines):
            _space_evenly(placement, sorted(ids, key=lambda id: boxes[id][axis]), axis, boxes)
    for stack in groupings.stacks:
        side = CROSS_AXES.get(stack.axis.strip().lower())
        if side is not None and (ids := present(stack.members)):
            placement.equal(*(placement.start(id, side) for id in ids), weight=_DECLARED)
    _keep_rings(placement, groupings, findings, boxes)
    boxes |= placement.solve()
    moved = {part: boxes[id] for id, part in parts.items()}
    for part in reversed(tree.parts):
        if part not in moved:
            corners = (corner for member in part.members for corner in moved[member].corners)
            moved[part] = Box.around(*corners) if part.members else part.box
    in_order = {part: moved[part] for part in tree.parts}
    return edits_moving(board, companions(geometry, in_order) | boxes)


def _alike(groupings: Groupings) -> Iterator[tuple[Sequence[str], int]]:
    """The boxes that should have one size, and on which axis."""
    for ids in groupings.roles.values():
        yield from ((ids, ACROSS), (ids, DOWN))
    for stack in groupings.stacks:
        if (axis := CROSS_AXES.get(stack.axis.strip().lower())) is not None:
            yield stack.members, axis


def _sized(
    parts: dict[str, Part], alike: Sequence[tuple[list[str], int]], labels: dict[Part, Label]
) -> dict[str, Box]:
    """Give each set of boxes its median size, or more if a label needs it."""
    boxes = {id: part.box for id, part in parts.items()}
    for ids, axis in alike:
        if len(ids) < 2:
            continue
        size = middle(boxes[id][2 + axis] for id in ids)
        own = {id: labels[parts[id]] for id in ids if parts[id].is_tile and parts[id] in labels}
        if axis == ACROSS:
            size = uncramped(size, own.values())
        else:
            size = max([size, *(fitting_height(own[id], boxes[id].width, size) for id in own)])
        for id in ids:
            boxes[id] = boxes[id]._replace(**{("width", "height")[axis]: size})
    return boxes


def _keep_nesting(placement: Placement, tree: Tree) -> None:
    for part in tree.parts:
        owner = part.owner
        while owner and not owner.element:
            owner = owner.owner
        if not (part.element and owner and owner.element):
            continue
        inner, outer, box = part.element.id, owner.element.id, part.box
        drawn = (
            box.x - owner.box.x,
            box.y - owner.box.y,
            owner.box.right - box.right,
            owner.box.bottom - box.bottom,
        )
        left, top, right, bottom = (
            room if 0 <= room < _CLEARANCE else _CLEARANCE for room in drawn
        )
        if title := owner.element.label_box:
            if title.y < box.y and title.y - owner.box.y < 2 * _CLEARANCE:
                top = max(
                    top,
                    min(drawn[1], title.bottom - owner.box.y + _CLEARANCE),
                    title.bottom - owner.box.y + 2,
                )
            elif title.right <= box.x:
                left = max(left, title.right - owner.box.x + 2)
        placement.contain(outer, inner, (left, top, right, bottom))
        for axis in (ACROSS, DOWN):
            inset = placement.start(inner, axis) - placement.start(outer, axis)
            placement.equal(inset, round(drawn[axis]), weight=2)


def _keep_apart(placement: Placement, geometry: Geometry, parts: dict[str, Part]) -> None:
    """Neighbours keep their order, their alignment and some space between them."""
    rows = geometry.index.pairs(_NEIGHBOUR_DISTANCE)
    for pair in zip(*(each.tolist() for each in rows), strict=True):
        ids = [geometry.elements[row].id for row in pair]
        if not all(id in parts for id in ids) or parts[ids[0]].owner is not parts[ids[1]].owner:
            continue
        one, other = parts[ids[0]], parts[ids[1]]
        gaps = [
            max(one.start[axis], other.start[axis]) - min(one.end[axis], other.end[axis])
            for axis in (ACROSS, DOWN)
        ]
        axis = int(gaps[DOWN] > gaps[ACROSS])
        first, second = sorted(ids, key=lambda id: parts[id].box.centre[axis])
        placement.separate(first, second, axis, min(abs(gaps[axis]), _CLEARANCE), _DECLARED / 2)
        if one.start[side := 1 - axis] == other.start[side]:
            placement.equal(*(placement.start(id, side) for id in ids), weight=_AS_IT_WAS)


def _space_evenly(placement: Placement, ids: list[str], axis: int, boxes: dict[str, Box]) -> None:
    """As `pitch` measures it: boxes of one size by their gaps, and others by their centres."""
    if len(ids) < 3:
        return
    spacings = []
    is_one_size = spread(boxes[id][2 + axis] for id in ids) <= _ONE_SIZE
    for first, second in pairwise(ids):
        drawn = boxes[second][axis] - boxes[first][axis] - boxes[first][2 + axis]
        placement.separate(
            first, second, axis, drawn if 0 < drawn < _CLEARANCE else _CLEARANCE, _DECLARED
        )
        centres = placement.centre(second, axis) - placement.centre(first, axis)
        spacings.append(placement.gap(first, second, axis) if is_one_size else centres)
    placement.equal(*spacings, weight=_DECLARED)


def _keep_rings(
    placement: Placement, groupings: Groupings, findings: Sequence[Violation], boxes: dict[str, Box]
) -> None:
    """A ring's items stand where its rules want them, wherever the hub goes."""
    on_rings = (f for f in findings if f.rule in ("uneven-spokes", "uneven-ring-angles"))
    moves = {e.element: e[1:] for f in on_rings for e in f.edits if isinstance(e, Move)}
    for ring in groupings.rings:
        for item in ring.items if ring.hub in boxes else ():
            for axis in (ACROSS, DOWN) if item in boxes else ():
                spoke = placement.centre(item, axis) - placement.centre(ring.hub, axis)
                wanted = placement.value(spoke) + moves.get(item, (0, 0))[axis]
                placement.equal(spoke, wanted, weight=_DECLARED)
