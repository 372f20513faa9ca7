"""Groups derived from containment, for diagrams that declare none."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ruleengine import Fact, Geometry, provider

from . import Member

DERIVED = Fact("groupings", "derived from containment")
_IN_LINE = 2


class Siblings:
    """The leaves in each container, and apart from them the containers in it."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry

    @cached_property
    def groups(self) -> list[list[Member]]:
        geometry = self._geometry
        parents = {
            row: geometry.position.get(element.parent or "", -1) if holder < 0 else holder
            for row, (element, holder) in enumerate(
                zip(geometry.elements, geometry.holders.tolist(), strict=True)
            )
            if element.role in ("node", "container") and not element.traits & {"legend", "note"}
        }
        holding, groups = set(parents.values()), defaultdict(list)
        for row, parent in parents.items():
            element = geometry.elements[row]
            if element.box:
                is_container = row in holding or element.role == "container"
                groups[parent, is_container].append(Member(element, element.box))
        return [sorted(group, key=lambda member: member.element.id) for group in groups.values()]

    def lines(self, axis: int) -> Iterator[list[Member]]:
        """Rows, or columns: the siblings whose tops, or left sides, agree."""
        for group in self.groups:
            line: list[Member] = []
            for member in sorted(group, key=lambda member: member.start(1 - axis)):
                if line and member.start(1 - axis) - line[0].start(1 - axis) > _IN_LINE:
                    yield line
                    line = []
                line.append(member)
            yield line


@provider
def siblings(geometry: Geometry) -> Siblings:
    return Siblings(geometry)


def is_pattern(fitting: int, of: int) -> bool:
    """Nobody vouched for a derived group, so it counts only if most of it follows one pattern."""
    return fitting >= 3 and 4 * fitting >= 3 * of
