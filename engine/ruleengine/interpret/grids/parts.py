"""What a tree of grids is made of. Distances are in pixels."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from attrs import evolve

from ..._model import Box, Element

ACROSS, DOWN = 0, 1
TOLERANCE = 3
"""Editors round positions and sizes apart, and their differences add up to this much."""
REACH = 40
"""A box that is further from its place than this was put there on purpose."""

Level = tuple[int, str]
"""How many containers a part lies in, and what sort of part it is."""


class Part:
    """A tile or a container. With no element it is the page, or boxes that share one cell."""

    def __init__(self, element: Element | None, box: Box) -> None:
        self.element, self.box = element, box
        self.start, self.size, self.end = box[:2], box[2:], (box.right, box.bottom)
        """Each of the three is indexed by axis."""
        self.heading = ""
        """If it has no label, the topmost text that it frames, as a card does."""
        self.owner: Part | None = None
        self.members: list[Part] = []
        self.rows: list[list[Part]] = []
        """Empty for a tile, and where the members fit no grid."""
        self.series: tuple[list[Series], list[Series]] = [], []
        self.level: Level = 0, "page"
        self.usual_size = list(self.size)
        """What it would be without its slips."""
        self.kind: list[Hashable] = [None, None]
        """For each axis, tiles with one kind should have one size. None if it is not its own."""
        self.usual_text_size: float | None = None
        self.last_column: Line | None = None
        """Set if it spans several columns."""

    @property
    def named(self) -> Element:
        """Its element, which must be there, under the name that a reader would call it by."""
        assert self.element
        return evolve(self.element, name=self.heading) if self.heading else self.element

    @property
    def is_tile(self) -> bool:
        return not self.members

    @property
    def is_container(self) -> bool:
        return bool(self.element and self.members)

    def spans(self, axis: int) -> bool:
        return axis == ACROSS and self.last_column is not None

    def reach(self, axis: int) -> float:
        return min(self.size[axis] / 2, REACH)

    def end_inset(self, axis: int) -> float:
        """The space that its members leave at its right or its bottom."""
        return self.end[axis] - max([member.end[axis] for member in self.members])


class Line:
    """A row or a column."""

    def __init__(self, members: list[Part], axis: int) -> None:
        self.members = members
        self.start = middle([member.start[axis] for member in members])
        """Where it stands, whatever its members' slips."""
        self.space: float | None = None
        """The usual inset or gap before it. None if it is set apart on purpose."""


class Series:
    """The rows of a grid, or the columns that some of its rows share."""

    def __init__(self, owner: Part, axis: int, lines: list[Line]) -> None:
        self.owner, self.axis, self.lines = owner, axis, lines
        self.members = [member for line in lines for member in line.members]
        self.fills = False
        """Its columns reach from one side of the owner to the other."""
        self.peers: Hashable = None
        """Within a level, it is compared with the series that have the same."""


class Slip(NamedTuple):
    """A measure that differs from the usual one."""

    measure: Literal["size", "text size", "line", "gap", "inset"]
    axis: int
    parts: list[Part]
    value: float
    usual: float
    others: list[Part]
    """For a line, the parts that keep to it; for a gap, those before it."""

    @property
    def excess(self) -> float:
        return self.value - self.usual


class Tree:
    def __init__(self, parts: list[Part], loose: list[Element]) -> None:
        self.parts = parts
        """The page first, and each owner before its members."""
        self.loose = loose
        """The boxes that fit no grid, and so are not judged."""
        self.slips: list[Slip] = []

    def add(self, slips: Iterable[Slip]) -> None:
        """Members of one container that should all have one value make one slip."""
        joined: dict[Hashable, Slip] = {}
        for slip in slips:
            key = slip.parts[0].owner, slip.measure, slip.usual
            if (first := joined.get(key)) is None:
                joined[key] = slip._replace(parts=list(slip.parts))
            else:
                first.parts.extend(slip.parts)
        self.slips += joined.values()

    def unsettled(self, axis: int) -> set[Part | None]:
        """The owners of all that has slipped along an axis."""
        slips = (slip for slip in self.slips if slip.axis == axis and slip.measure != "text size")
        return {slip.parts[0].owner for slip in slips}

    def series(self, axis: int) -> list[Series]:
        return [series for part in self.parts for series in part.series[axis]]


def middle(values: Iterable[float]) -> float:
    """The median that is one of the values."""
    ordered = sorted(values)
    return ordered[len(ordered) // 2]


def around(parts: Iterable[Part]) -> Box:
    return Box.around(*(corner for part in parts for corner in (part.start, part.end)))
