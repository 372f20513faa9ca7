"""Groups derived from containment, for diagrams that declare none."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import evolve

from ruleengine import Element, Fact, Geometry, provider

from . import Member, middle

DERIVED = Fact("groupings", "derived from containment")
_BOXES = ("node", "container")
_IN_LINE = 2


class Siblings:
    """The leaves in each container, and apart from them the containers in it."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry

    @cached_property
    def _headings(self) -> dict[int, str]:
        """The topmost text in each element that frames some, as a card does."""
        shapes, boxes = self._geometry.elements, self._geometry.boxes
        outer, inner = self._geometry.nests
        framed = self._geometry.where(lambda e: e.name and e.role not in _BOXES)[inner]
        pairs = zip(outer[framed].tolist(), inner[framed].tolist(), strict=True)
        lowest_first = sorted(pairs, key=lambda pair: -boxes[pair[1]].y)
        return {frame: shapes[text].name for frame, text in lowest_first}

    @cached_property
    def _parents(self) -> dict[int, int]:
        """The row of each box's container, or -1."""
        shapes, holders = self._geometry.elements, self._geometry.holders.tolist()
        counted = [_is_box(shape, row in self._headings) for row, shape in enumerate(shapes)]
        parents = {}
        for row, element in enumerate(shapes):
            if counted[row]:
                parent = holders[row]
                while parent >= 0 and not counted[parent]:
                    parent = holders[parent]
                declared = self._geometry.position.get(element.parent or "", -1)
                parents[row] = declared if parent < 0 and counted[declared] else parent
        return parents

    @cached_property
    def contents(self) -> Counter[str]:
        """How many boxes each container holds."""
        shapes = self._geometry.elements
        return Counter(shapes[parent].id for parent in self._parents.values() if parent >= 0)

    @cached_property
    def groups(self) -> list[list[Member]]:
        shapes, groups = self._geometry.elements, defaultdict(list)
        for row, parent in self._parents.items():
            shape = shapes[row]
            if not shape.name and row in self._headings:
                shape = evolve(shape, name=self._headings[row])
            if shape.box:
                is_container = shape.id in self.contents or shape.role != "node"
                groups[parent, is_container].append(Member(shape, shape.box))
        return [sorted(group, key=lambda member: member.element.id) for group in groups.values()]

    def lines(self, axis: int) -> Iterator[tuple[list[Member], list[Member]]]:
        """Rows, or columns, of three or more; each with the loners less than a box to its side."""
        for group in self.groups:
            lines = list(_in_line(group, 1 - axis, _IN_LINE * self._geometry.diagram.pixel))
            loners = [member for line in lines if len(line) < 3 for member in line]
            starts = [member.start(1 - axis) for member in loners]
            for line in (alike(line, 1 - axis) for line in lines if len(line) > 2):
                start, size = line[0].start(1 - axis), line[0].size(1 - axis)
                first, last = bisect_right(starts, start - size), bisect_left(starts, start + size)
                # More loners than members are no exceptions, and would make the work quadratic.
                yield line, loners[first:last] if last - first <= len(line) else []


@provider
def siblings(geometry: Geometry) -> Siblings:
    return Siblings(geometry)


def _in_line(group: Sequence[Member], axis: int, slack: float) -> Iterator[list[Member]]:
    """The sets whose left sides, or tops, agree."""
    line: list[Member] = []
    for member in sorted(group, key=lambda member: member.start(axis)):
        if line and member.start(axis) - line[0].start(axis) > slack:
            yield line
            line = []
        line.append(member)
    yield line


def is_pattern(fitting: int, of: int) -> bool:
    """Nobody vouched for a derived group, so it counts only if most of it follows one pattern."""
    return fitting >= 3 and 4 * fitting >= 3 * of


def alike(group: Sequence[Member], axis: int) -> list[Member]:
    """Leave out what is over twice or under half the usual size: that is another kind of thing."""
    usual = middle(member.size(axis) for member in group)
    return [member for member in group if usual / 2 <= member.size(axis) <= usual * 2]


def _is_box(element: Element, frames_text: bool) -> bool:
    if element.traits & {"legend", "note"}:
        return False
    if element.role == "decoration":
        return frames_text and element.paint.stroke not in (None, "none")
    seen = element.name or element.paint.fill != "none" or element.paint.stroke != "none"
    return element.role in _BOXES and bool(seen)
