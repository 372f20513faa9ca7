"""What a vertex's style and place in the tree say that it is for."""

import re
from typing import NamedTuple

from ruleengine import Diagram, Paint, Point, Role, Shape

from ..roles import infer_roles
from .cells import Cell
from .silhouettes import silhouette

_FRAMES = {"umlFrame", "umlLifeline", "mxgraph.aws4.group", "mxgraph.aws4.groupCenter"}
_STROKES = {"line", "curlyBracket", "crossbar", "dimension", "waypoint", "umlDestroy"}
_TRAITS = {
    # Libraries of outlines to write in are no icons.
    "icon": r"image$|stencil\(|(uml)?[aA]ctor$|mxgraph\.(?!basic|flowchart|arrows|infogr|mockup)",
    "note": r".*[cC]allout",
    "title": r"note$|umlFrame$",
}


class Purpose(NamedTuple):
    role: Role = "node"
    shape: Shape = "rectangle"
    polygon: tuple[Point, ...] = ()
    host: str | None = None
    group: str | None = None
    traits: frozenset[str] = frozenset()


def purpose_of(cell: Cell, name: str, paint: Paint) -> Purpose:
    """What a vertex says of itself. "node" leaves it to the picture to tell."""
    form = cell.style.get("shape", "label")
    shape, polygon = silhouette(cell.style, *(cell.box[2:] if cell.box else (0, 0)))
    traits = set() if form == "label" else {t for t, s in _TRAITS.items() if re.match(s, form)}
    if form in _FRAMES:
        traits.discard("icon")
    if form == "label" and "image" in cell.style:
        traits.add("icon")
    host = cell.up.id if cell.up and _is_part(cell, cell.up) else None
    role: Role = "node"
    if paint.fill == paint.stroke == "none" and "icon" not in traits:
        role = "text" if name.strip() else "decoration"
    elif form in _STROKES:
        role = "decoration"
    elif host:
        role = "attachment"
    elif form in _FRAMES or (form == "swimlane" and "childLayout" not in cell.style):
        role = "container"
    if role == "text":
        traits.add("title")
    group = cell.up.id if cell.up and "group" in cell.up.style.names else None
    return Purpose(role, shape, polygon, host, group, frozenset(traits))


def in_context(diagram: Diagram, vertices: list[Cell]) -> Diagram:
    """What only the whole page can tell. `vertices` has the cell of each element, in order."""
    return infer_roles(diagram)


def _is_part(cell: Cell, parent: Cell) -> bool:
    """An edge's label, a port, a table's row or cell, or a line of a list."""
    if not parent.is_vertex:
        return parent.is_edge
    if cell.geometry and cell.geometry.relative:
        return True
    in_list = "childLayout" in parent.style and (
        "text" in cell.style.names or cell.style.get("shape") == "partialRectangle"
    )
    return in_list or parent.style.get("shape") in ("table", "tableRow")
