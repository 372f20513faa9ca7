"""A map of nested boxes as a tree of grids, with what is usual on each level and what is not."""

from functools import cached_property

from ...inputs.geometry import Geometry
from .parts import ACROSS, DOWN, REACH, TOLERANCE, Line, Part, Series, Slip, Tree, middle

__all__ = [
    "ACROSS",
    "DOWN",
    "REACH",
    "TOLERANCE",
    "Grids",
    "Line",
    "Part",
    "Series",
    "Slip",
    "Tree",
    "middle",
]


class Grids:
    """The input. It costs nothing until a rule looks at it."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry

    @cached_property
    def tree(self) -> Tree:
        from .containers import find_container_slips, measure_containers
        from .nesting import tree_of
        from .spacing import measure_spacing
        from .tiles import measure_text, measure_tiles

        tree = tree_of(self.geometry)
        measure_text(tree)
        for axis in (ACROSS, DOWN):
            measure_tiles(tree, axis)
            measure_containers(tree, axis)
            measure_spacing(tree, axis)
            find_container_slips(tree, axis)
        return tree
