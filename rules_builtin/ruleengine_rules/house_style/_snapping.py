"""The repair of `off-grid`: boxes go to the grid only where the picture stays as it was.

Nobody sees a grid, but everybody sees a card that has left its column. So what is in line, equal,
attached or clear is required, and the grid is only a wish.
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
_IN_SIGHT = 60  # A wider gap does not look different after a snap.
_SQUEEZE = 0.2  # The share of itself that a gap may lose.
_WISH, _STAY = 100, 1  # The cost of each pixel off the grid, and of each that is moved.
_ROUNDS = 8
_NOISE = 1e-3
_STILL = Linear({})

Shifts = tuple[Linear, Linear]
"""How far the two sides of something move along an axis."""


class _Part(NamedTuple):
    """Something that is seen: a shape, a label, or one segment of a link."""

    owner: str
    box: Box
    shifts: tuple[Shifts, Shifts]
    is_attached: bool = False

    def side(self, axis: int, share: float) -> Linear:
        """Where its start (0), its middle (0.5) or its end (1) comes to lie."""
        start, end = self.shifts[axis]
        return start * (1 - share) + end * share + self.was(axis, share)

    def was(self, axis: int, share: float) -> float:
        return self.box[axis] + share * self.box[axis + 2]


def snap(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    """A box that cannot reach the grid gives up its wish, so that nothing moves in vain."""
    wishes = {e.element: e.box for f in findings for e in f.edits if isinstance(e, Resize)}
    strays = set(wishes)
    for _ in range(_ROUNDS):
        try:
            boxes = _Picture(board, strays).snapped(wishes)
        except NoSolution:
            return
        reached = {id: box for id, box in wishes.items() if dist(box, boxes[id]) < _NOISE}
        if not reached:
            return
        if reached == wishes:
            yield edits_for(evolve(board.diagram, elements=tuple(board.elements.values())), boxes)
            return
        wishes = reached


class _Picture:
    """The parts of a diagram, tied to each other as the eye ties them."""

    def __init__(self, board: Board, strays: set[str]) -> None:
        self._board, self._system = board, System()
        self._elements = [e for e in board.elements.values() if e.drawn and e.box]
        self._shapes = {e.id: self._shape(e, e.id in strays) for e in self._elements}
        parts = [part for element in self._elements for part in self._seen_of(element)]
        parts += (part for k in board.links.values() if k.drawn for part in self._parts_of(k))
        index = BoxIndex(bounds_of(part.box for part in parts))
        firsts, seconds = index.pairs(_IN_SIGHT)
        board.spend(len(parts) + len(firsts))
        if index.caveat:
            raise NoSolution(index.caveat)
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
            self._keep_distances(parts[first], parts[second])
        self._keep_together()
        for axis in (0, 1):
            self._keep_lines(axis)
            self._keep_equal_sizes(axis)

    def snapped(self, wishes: Mapping[str, Box]) -> dict[str, Box]:
        """The box of each element, changed or not."""
        for (id, box), axis, end in product(wishes.items(), (0, 1), (0, 1)):
            wanted = box[axis] + end * box[axis + 2]
            self._system.equal(self._shapes[id].side(axis, end), wanted, weight=_WISH)
        self._system.settle(whole=False)
        return {e.id: self._new_box(e.id, e.box) for e in self._elements if e.box}

    def _new_box(self, id: str, box: Box) -> Box:
        (left, right), (top, bottom) = (map(self._system.value, s) for s in self._shapes[id].shifts)
        steps = zip(box, (left, top, right - left, bottom - top), strict=True)
        return Box(*(round(was + step, 6) if abs(step) > _NOISE else was for was, step in steps))

    def _shape(self, element: Element, is_stray: bool) -> _Part:
        is_on_grid = is_snappable(element) and not is_stray
        is_fixed = is_on_grid or "locked" in element.traits or element.host in self._board.links

        def shifts() -> Shifts:
            start = _STILL if is_fixed else self._system.variable(0, _STAY)
            is_rigid = is_fixed or not is_stray or keeps_its_size(element)
            return start, start if is_rigid else self._system.variable(0, _STAY)

        is_attached = not is_snappable(element) or "icon" in element.traits
        return _Part(element.id, self._board.box(element), (shifts(), shifts()), is_attached)

    def _seen_of(self, element: Element) -> Iterator[_Part]:
        """Of bare text only the words are seen. A label keeps to its side, or to the middle."""
        shape, ink = self._shapes[element.id], element.label_box
        if element.role != "text" or not ink:
            yield shape
        if ink:
            shares = (_nearest_share(ink, shape, axis) for axis in (0, 1))
            across, down = (shape.side(a, s) - shape.was(a, s) for a, s in enumerate(shares))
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
        """An end goes with its element, and takes along the points that are level with it."""
        points, shifts = link.points, dict[int, Linear]()
        for end, rows in ((0, range(len(points))), (-1, range(len(points))[::-1])):
            at, shift = points[end][axis], _STILL
            anchor = self._board.anchors.get((link.id, end))
            if anchor and (shape := self._shapes.get(anchor.element)):
                share = (at - shape.box[axis]) / (shape.box[axis + 2] or 1)
                share = min(max(share, 0), 1) * anchor.is_on_outline
                shift = shape.side(axis, share) - shape.was(axis, share)
            for row in rows:
                if abs(points[row][axis] - at) > 2 * _FLUSH:
                    break
                self._keep(shifts.setdefault(row, shift) - shift)
        return [shifts.get(row, _STILL) for row in range(len(points))]

    def _keep(self, distance: Linear) -> None:
        if any(distance.terms.values()):
            self._system.equal(distance, distance.constant)

    def _keep_distances(self, one: _Part, other: _Part) -> None:
        """Between the sides of two parts that face each other, or of which one holds the other."""
        exact_up_to = _ATTACHED if one.is_attached or other.is_attached else _FLUSH
        for axis in (0, 1):
            if one.box.gap(other.box, 1 - axis) > _ATTACHED:
                continue
            for ours, theirs in product((0, 1), (0, 1)):
                apart = one.was(axis, ours) - other.was(axis, theirs)
                if abs(apart) > _IN_SIGHT:
                    continue
                distance = one.side(axis, ours) - other.side(axis, theirs)
                if abs(apart) <= exact_up_to:
                    self._keep(distance)
                elif any(distance.terms.values()):
                    self._system.at_least(distance / apart, 1 - _SQUEEZE)

    def _keep_together(self) -> None:
        """The parts of one drawing move as one, and what sits on a host goes with it."""
        firsts: dict[str, _Part] = {}
        for element in self._elements:
            part = self._shapes[element.id]
            first = firsts.setdefault(element.group, part) if element.group else part
            for whole, axis in product((first, self._shapes.get(element.host or "", part)), (0, 1)):
                share = _nearest_share(part.box, whole, axis)
                self._keep(part.side(axis, share) - whole.side(axis, share))

    def _keep_lines(self, axis: int) -> None:
        """What is in line stays so, and equal gaps along such a line stay equal."""
        shapes = [self._shapes[e.id] for e in self._elements if e.role != "decoration"]
        for share in (0, 0.5, 1):
            for line in _lines(shapes, axis, share):
                for one, other in pairwise(line):
                    self._keep(one.side(axis, share) - other.side(axis, share))
                boxes = (part for part in line if is_snappable(self._board.elements[part.owner]))
                in_order = sorted(boxes, key=lambda part: part.box[1 - axis])
                gaps = (b.side(1 - axis, 0) - a.side(1 - axis, 1) for a, b in pairwise(in_order))
                for gap, next_gap in pairwise(gaps):
                    if abs(gap.constant - next_gap.constant) <= _FLUSH:
                        self._keep(gap - next_gap)

    def _keep_equal_sizes(self, axis: int) -> None:
        alike = defaultdict(list)
        for part in (self._shapes[e.id] for e in self._elements if is_snappable(e)):
            alike[round(part.box[axis + 2])].append(part.side(axis, 1) - part.side(axis, 0))
        for size, other in (pair for sizes in alike.values() for pair in pairwise(sizes)):
            self._keep(size - other)


def _nearest_share(box: Box, whole: _Part, axis: int) -> float:
    """Whether a box is set by the middle (0.5), the start (0) or the end (1) of another."""
    return min((0.5, 0, 1), key=lambda s: abs(box[axis] + s * box[axis + 2] - whole.was(axis, s)))


def _lines(parts: Sequence[_Part], axis: int, share: float) -> list[list[_Part]]:
    lines: list[list[_Part]] = []
    for part in sorted(parts, key=lambda part: part.was(axis, share)):
        if not lines or part.was(axis, share) - lines[-1][-1].was(axis, share) > _FLUSH:
            lines.append([])
        lines[-1].append(part)
    return lines
