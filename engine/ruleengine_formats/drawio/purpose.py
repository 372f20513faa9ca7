"""What each vertex is for, and what outline it has."""

from typing import NamedTuple

from ruleengine import Diagram, Paint, Point, Role, Shape

from .cells import Cell


class Purpose(NamedTuple):
    role: Role = "node"
    shape: Shape = "rectangle"
    polygon: tuple[Point, ...] = ()
    host: str | None = None
    group: str | None = None
    traits: frozenset[str] = frozenset()


def purpose_of(cell: Cell, name: str, paint: Paint) -> Purpose:
    """What a vertex says of itself."""
    if cell.up and cell.up.is_edge:
        return Purpose("text", host=cell.up.id)
    return Purpose("text" if "text" in cell.style.names else "node")


def in_context(diagram: Diagram, vertices: list[Cell]) -> Diagram:
    """What only the whole page can tell. `vertices` has the cell of each element, in order."""
    return diagram
