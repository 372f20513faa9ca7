"""Repairs `off-grid` by snapping boxes, but only where that does not visibly change the layout.

Nobody sees a grid, but everybody sees a card that has left its column. So alignments, equal sizes,
attachments and clearances are hard constraints, and the grid is a soft one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from math import dist
from typing import NamedTuple

from attrs import evolve

from ruleengine import Board, Box, Edit, Element, Link, Resize, Violation
from ruleengine.inputs import BoxIndex, bounds_of
from ruleengine.layout.linear import Linear, NoSolution, System
from ruleengine.layout.placement import edits_for

from .grid import is_snappable, keeps_its_size

# In pixels.
_FLUSH = 1  # Edges that are this near each other are in line.
_ATTACHED = 20  # Text, an icon or a badge that is this near something belongs with it.
_NEARBY = 60  # A wider gap does not look different after a snap.
_MAX_GAP_LOSS = 0.2  # The share of itself that a gap may lose.
_OFF_GRID_COST, _MOVE_COST = (
    100,
    1,
)  # The cost of each pixel off the grid, and of each that is moved.
_ROUNDS = 8
_NOISE = 1e-3
_NO_SHIFT = Linear({})

Shifts = tuple[Linear, Linear]
"""How far the two sides of something move along an axis."""


class _Part(NamedTuple):
    """Something visible: a shape, a label, or one segment of a link."""

    owner: str
    box: Box
    shifts: tuple[Shifts, Shifts]
    is_attached: bool = False

    def new_side(self, axis: int, share: float) -> Linear:
        """The new position of its start (0), its middle (0.5) or its end (1)."""
        start, end = self.shifts[axis]
        return start * (1 - share) + end * share + self.old_side(axis, share)

    def old_side(self, axis: int, share: float) -> float:
        return self.box[axis] + share * self.box[axis + 2]


def snap(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    """Solve, drop the boxes that did not reach the grid, and repeat, so nothing moves in vain."""
    targets = {e.element: e.box for f in findings for e in f.edits if isinstance(e, Resize)}
    off_grid = set(targets)
    for _ in range(_ROUNDS):
        try:
            boxes = _SnapConstraints(board, off_grid).snapped(targets)
        except NoSolution:
            return
        reached = {id: box for id, box in targets.items() if dist(box, boxes[id]) < _NOISE}
        if not reached:
            return
        if reached == targets:
            yield edits_for(evolve(board.diagram, elements=tuple(board.elements.values())), boxes)
            return
        targets = reached


class _SnapConstraints:
    """The constraints that keep a diagram looking the same."""

    def __init__(self, board: Board, off_grid: set[str]) -> None:
        self._board, self._system = board, System()
        self._elements = [e for e in board.elements.values() if e.drawn and e.box]
        self._shapes = {e.id: self._shape(e, e.id in off_grid) for e in self._elements}
        parts = [part for element in self._elements for part in self._visible_parts(element)]
        parts += (part for k in board.links.values() if k.drawn for part in self._parts_of(k))
        index = BoxIndex(bounds_of(part.box for part in parts))
        firsts, seconds = index.pairs(_NEARBY)
        board.spend(len(parts) + len(firsts))
        if index.caveat:
            raise NoSolution(index.caveat)
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
            self._keep_distances(parts[first], parts[second])
        self._keep_together()
        for axis in (0, 1):
            self._keep_lines(axis)
            self._keep_equal_sizes(axis)

    def snapped(self, targets: Mapping[str, Box]) -> dict[str, Box]:
        """The box of each element, changed or not."""
        for (id, box), axis, end in product(targets.items(), (0, 1), (0, 1)):
            wanted = box[axis] + end * box[axis + 2]
            self._system.equal(self._shapes[id].new_side(axis, end), wanted, weight=_OFF_GRID_COST)
        self._system.settle(whole=False)
        return {e.id: self._new_box(e.id, e.box) for e in self._elements if e.box}

    def _new_box(self, id: str, box: Box) -> Box:
        (left, right), (top, bottom) = (map(self._system.value, s) for s in self._shapes[id].shifts)
        steps = zip(box, (left, top, right - left, bottom - top), strict=True)
        return Box(
            *(
                round(old_side + step, 6) if abs(step) > _NOISE else old_side
                for old_side, step in steps
            )
        )

    def _shape(self, element: Element, is_off_grid: bool) -> _Part:
        is_on_grid = is_snappable(element) and not is_off_grid
        is_fixed = is_on_grid or "locked" in element.traits or element.host in self._board.links

        def shifts() -> Shifts:
            start = _NO_SHIFT if is_fixed else self._system.variable(0, _MOVE_COST)
            is_rigid = is_fixed or not is_off_grid or keeps_its_size(element)
            return start, start if is_rigid else self._system.variable(0, _MOVE_COST)

        is_attached = not is_snappable(element) or "icon" in element.traits
        return _Part(element.id, self._board.box(element), (shifts(), shifts()), is_attached)

    def _visible_parts(self, element: Element) -> Iterator[_Part]:
        """Its shape, unless it is bare text, and its label, which keeps its alignment."""
        shape, ink = self._shapes[element.id], element.label_box
        if element.role != "text" or not ink:
            yield shape
        if ink:
            shares = (_nearest_share(ink, shape, axis) for axis in (0, 1))
            across, down = (
                shape.new_side(a, s) - shape.old_side(a, s) for a, s in enumerate(shares)
            )
            yield _Part(element.id, ink, ((across, across), (down, down)), element.role == "text")

    def _parts_of(self, link: Link) -> Iterator[_Part]:
        if len(link.points) < 2:
            return
        moves = list(zip(*(self._shifts_of(link, axis) for axis in (0, 1)), strict=True))
        for ends in pairwise(zip(link.points, moves, strict=True)):
            (_, left), (_, right) = sorted(ends, key=lambda end: end[0][0])
            (_, top), (_, bottom) = sorted(ends, key=lambda end: end[0][1])
            box = Box.around(*(point for point, _ in ends))
            yield _Part(link.id, box, ((left[0], right[0]), (top[1], bottom[1])))
        if link.label_box:
            across, down = ((moves[0][axis] + moves[-1][axis]) / 2 for axis in (0, 1))
            yield _Part(link.id, link.label_box, ((across, across), (down, down)))

    def _shifts_of(self, link: Link, axis: int) -> list[Linear]:
        """An end moves with its element, and so do the next points that are level with it."""
        points, shifts = link.points, dict[int, Linear]()
        for end, rows in ((0, range(len(points))), (-1, range(len(points))[::-1])):
            at, shift = points[end][axis], _NO_SHIFT
            anchor = self._board.anchors.get((link.id, end))
            if anchor and (shape := self._shapes.get(anchor.element)):
                share = (at - shape.box[axis]) / (shape.box[axis + 2] or 1)
                share = min(max(share, 0), 1) * anchor.is_on_outline
                shift = shape.new_side(axis, share) - shape.old_side(axis, share)
            for row in rows:
                if abs(points[row][axis] - at) > 2 * _FLUSH:
                    break
                self._keep(shifts.setdefault(row, shift) - shift)
        return [shifts.get(row, _NO_SHIFT) for row in range(len(points))]

    def _keep(self, distance: Linear) -> None:
        if any(distance.terms.values()):
            self._system.equal(distance, distance.constant)

    def _keep_distances(self, one: _Part, other: _Part) -> None:
        """Limit how the distances change between two parts that face or contain each other."""
        exact_up_to = _ATTACHED if one.is_attached or other.is_attached else _FLUSH
        for axis in (0, 1):
            if one.box.gap(other.box, 1 - axis) > _ATTACHED:
                continue
            for ours, theirs in product((0, 1), (0, 1)):
                apart = one.old_side(axis, ours) - other.old_side(axis, theirs)
                if abs(apart) > _NEARBY:
                    continue
                distance = one.new_side(axis, ours) - other.new_side(axis, theirs)
                if abs(apart) <= exact_up_to:
                    self._keep(distance)
                elif any(distance.terms.values()):
                    self._system.at_least(distance / apart, 1 - _MAX_GAP_LOSS)

    def _keep_together(self) -> None:
        """Move the parts of a group together, and an attachment with its host."""
        firsts: dict[str, _Part] = {}
        for element in self._elements:
            part = self._shapes[element.id]
            first = firsts.setdefault(element.group, part) if element.group else part
            for whole, axis in product((first, self._shapes.get(element.host or "", part)), (0, 1)):
                share = _nearest_share(part.box, whole, axis)
                self._keep(part.new_side(axis, share) - whole.new_side(axis, share))

    def _keep_lines(self, axis: int) -> None:
        """What is in line stays so, and equal gaps along such a line stay equal."""
        shapes = [self._shapes[e.id] for e in self._elements if e.role != "decoration"]
        for share in (0, 0.5, 1):
            for line in _lines(shapes, axis, share):
                for one, other in pairwise(line):
                    self._keep(one.new_side(axis, share) - other.new_side(axis, share))
                boxes = (part for part in line if is_snappable(self._board.elements[part.owner]))
                in_order = sorted(boxes, key=lambda part: part.box[1 - axis])
                gaps = (
                    b.new_side(1 - axis, 0) - a.new_side(1 - axis, 1) for a, b in pairwise(in_order)
                )
                for gap, next_gap in pairwise(gaps):
                    if abs(gap.constant - next_gap.constant) <= _FLUSH:
                        self._keep(gap - next_gap)

    def _keep_equal_sizes(self, axis: int) -> None:
        alike = defaultdict(list)
        for part in (self._shapes[e.id] for e in self._elements if is_snappable(e)):
            alike[round(part.box[axis + 2])].append(part.new_side(axis, 1) - part.new_side(axis, 0))
        for size, other in (pair for sizes in alike.values() for pair in pairwise(sizes)):
            self._keep(size - other)


def _nearest_share(box: Box, whole: _Part, axis: int) -> float:
    """Whether a box is aligned with the middle (0.5), the start (0) or the end (1) of another."""
    return min(
        (0.5, 0, 1), key=lambda s: abs(box[axis] + s * box[axis + 2] - whole.old_side(axis, s))
    )


def _lines(parts: Sequence[_Part], axis: int, share: float) -> list[list[_Part]]:
    lines: list[list[_Part]] = []
    for part in sorted(parts, key=lambda part: part.old_side(axis, share)):
        if not lines or part.old_side(axis, share) - lines[-1][-1].old_side(axis, share) > _FLUSH:
            lines.append([])
        lines[-1].append(part)
    return lines
