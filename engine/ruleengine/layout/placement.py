"""Positions and sizes of boxes from constraints, with the least movement."""

import math
from collections.abc import Mapping

from .._edits import Edit, Move, Resize
from .._model import Box, Diagram
from .linear import Linear, NoSolution as NoSolution, System

ACROSS, DOWN = 0, 1


class Placement(System):
    """Boxes that may move, and what is asked of them. An axis is `ACROSS` or `DOWN`.

    A box moves and grows by whole pixels. Equalities are met to within a pixel where the boxes
    start from fractions, and exactly where they do not.
    """

    def __init__(self) -> None:
        super().__init__()
        self._boxes: dict[str, Box] = {}
        self._parts: dict[str, list[Linear]] = {}

    def add(
        self, key: str, box: Box, *, weight: float = 1, grows: bool = False, locked: bool = False
    ) -> None:
        """Take a box in. It keeps its size, unless it `grows`, and its place too if `locked`.

        `weight` is the cost of each pixel that it moves. Moving one side costs less.
        """
        parts = [Linear({}, round(value)) for value in box]
        self._boxes[key], self._parts[key] = box, parts
        for axis in () if locked else (ACROSS, DOWN):
            start, size = parts[axis].constant, parts[2 + axis].constant
            parts[axis] = self.variable(start, weight / 2 if grows else weight)
            if grows:
                parts[2 + axis] = self.variable(size, weight / 4, length=True)
                self.at_least(parts[2 + axis], size)
                self.equal(self.end(key, axis), start + size, weight=weight / 2)

    def start(self, key: str, axis: int) -> Linear:
        return self._parts[key][axis]

    def size(self, key: str, axis: int) -> Linear:
        return self._parts[key][2 + axis]

    def end(self, key: str, axis: int) -> Linear:
        return self.start(key, axis) + self.size(key, axis)

    def centre(self, key: str, axis: int) -> Linear:
        return self.start(key, axis) + self.size(key, axis) / 2

    def gap(self, first: str, second: str, axis: int) -> Linear:
        return self.start(second, axis) - self.end(first, axis)

    def separate(
        self, first: str, second: str, axis: int, gap: float = 0, weight: float | None = None
    ) -> None:
        """`first` lies left of `second`, or above it, with this much clear space or more."""
        self.at_least(self.gap(first, second, axis), math.ceil(gap), weight)

    def contain(
        self,
        outer: str,
        inner: str,
        padding: tuple[float, float, float, float] = (0, 0, 0, 0),
        weight: float | None = None,
    ) -> None:
        """`inner` lies inside `outer`, with this padding at the left, top, right and bottom."""
        for axis in (ACROSS, DOWN):
            before, after = math.ceil(padding[axis]), math.ceil(padding[2 + axis])
            self.at_least(self.start(inner, axis), self.start(outer, axis) + before, weight)
            self.at_most(self.end(inner, axis), self.end(outer, axis) - after, weight)

    def solve(self) -> dict[str, Box]:
        """The new box of each that has changed. Raises `NoSolution`."""
        self.settle()
        changed = {}
        for key, box in self._boxes.items():
            values = zip(box, map(self.value, self._parts[key]), strict=True)
            new = Box(*(was if round(was) == now else now for was, now in values))
            if new != box:
                changed[key] = new
        return changed


def edits_for(diagram: Diagram, boxes: Mapping[str, Box]) -> list[Edit]:
    """The edits that give these elements these boxes, parents first.

    An element that is not named keeps its place in its parent.
    """
    elements = {element.id: element for element in diagram.elements}
    shifts: dict[str | None, tuple[float, float]] = {}
    edits: list[Edit] = []
    for key in boxes:
        lineage, above = [], elements.get(key)
        while above and above.id not in shifts:
            shifts[above.id] = 0, 0
            lineage.append(above)
            above = elements.get(above.parent or "")
        for element in reversed(lineage):
            shifts[element.id] = dx, dy = shifts.get(element.parent, (0, 0))
            if element.box and (new := boxes.get(element.id)):
                shifts[element.id] = x, y = new.x - element.box.x, new.y - element.box.y
                if any(step := (round(x - dx, 6), round(y - dy, 6))):
                    edits.append(Move(element.id, *step))
                if new[2:] != element.box[2:]:
                    edits.append(Resize(element.id, new))
    return edits
