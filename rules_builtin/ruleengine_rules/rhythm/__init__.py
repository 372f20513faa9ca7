"""Whether boxes that belong together are alike in size and evenly spaced."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ruleengine import Box, Element, Geometry, Move
from ruleengine.interpret.grids import ACROSS, DOWN


class Member(NamedTuple):
    element: Element
    box: Box

    def start(self, axis: int) -> float:
        return self.box[axis]

    def size(self, axis: int) -> float:
        return self.box[2 + axis]

    def shifted(self, axis: int, by: float) -> Move:
        return Move(self.element.id, by * (axis == ACROSS), by * (axis == DOWN))


def members(geometry: Geometry, ids: Iterable[str]) -> list[Member]:
    """The drawn members of a group, each once, with their stored boxes."""
    rows = (
        geometry.position[member] for member in dict.fromkeys(ids) if member in geometry.position
    )
    return [Member(e, e.box) for row in rows if (e := geometry.elements[row]).box]


def elements(group: Sequence[Member]) -> list[Element]:
    return [member.element for member in group]


def spread(values: Iterable[float]) -> float:
    """Largest minus smallest, rounded so that floating-point error cannot exceed a limit."""
    ordered = sorted(values)
    return round(ordered[-1] - ordered[0], 6)


def direction(axis: int, by: float) -> str:
    return (("left", "right"), ("up", "down"))[axis][by > 0]
