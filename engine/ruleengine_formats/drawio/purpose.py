"""What a vertex's style and place in the tree say that it is for."""

from functools import cache
from typing import NamedTuple

from ruleengine import Paint, Point, Role, Shape

from .cells import Cell
from .silhouettes import silhouette
from .wrapping import is_wrapped

_FRAMES = {"umlFrame", "umlLifeline", "mxgraph.aws4.group", "mxgraph.aws4.groupCenter"}
_STROKES = {"line", "curlyBracket", "crossbar", "dimension", "waypoint", "umlDestroy"}
# Libraries of outlines to write in are no icons.
_OUTLINES = ("basic", "flowchart", "arrows", "infogr", "mockup")
_ROW_STYLES = {"text", "line"}
_ROW_SHARE = 0.75  # Of its class's width: the narrowest that a list of fields is drawn.


class Purpose(NamedTuple):
    role: Role
    shape: Shape
    polygon: tuple[Point, ...]
    host: str | None
    group: str | None
    traits: set[str]


def purpose_of(cell: Cell, name: str, paint: Paint) -> Purpose:
    """What a vertex says of itself. "node" leaves it to the picture to tell."""
    form = cell.style.get("shape", "label")
    shape, polygon = silhouette(cell.style, *(cell.box[2:] if cell.box else (0, 0)))
    traits = _traits_of(form)
    if form == "label" and "image" in cell.style:
        traits.add("icon")
    host = cell.up.id if cell.up and _is_part(cell, cell.up) else None
    role: Role = "node"
    if (paint.is_blank and "icon" not in traits) or form.endswith(".anchor"):
        role = "text" if name.strip() else "decoration"
    elif form in _STROKES:
        role = "decoration"
    elif host:
        role = "attachment"
    elif form in _FRAMES or (form == "swimlane" and not _is_list(cell)):
        role = "container"
    if role == "text":
        traits.add("title")
    if cell.up and _is_row(cell, cell.up):
        traits.add("row")
    if form == "partialRectangle" and paint.fill == "none" and _has_no_sides(cell):
        traits.add("open-sided")
    # An import wraps a whole diagram in one group, which does not make it one drawing.
    is_grouped = cell.up and "group" in cell.up.style.names and not is_wrapped(cell.up)
    group = cell.up.id if cell.up and is_grouped else None
    return Purpose(role, shape, polygon, host, group, traits)


def locks_of(cell: Cell, is_part: bool) -> set[str]:
    """Library shapes make their parts immovable, which only keeps those from coming off."""
    locks = set() if is_part or cell.style.flag("resizable", True) else {"fixed-size"}
    return locks | {"locked"} if is_locked(cell, is_part) else locks


def is_locked(cell: Cell, is_part: bool = False) -> bool:
    """A layer's or a group's lock holds for all that is in it."""
    holder: Cell | None = cell
    while holder:
        if "locked" in holder.style and holder.style.flag("locked"):
            return True
        holder = holder.up
    return not (is_part or cell.style.flag("movable", True))


@cache
def shared(traits: frozenset[str]) -> frozenset[str]:
    """One set for all items with the same traits, since each is as large as the item."""
    return traits


def _traits_of(form: str) -> set[str]:
    if form in ("actor", "umlActor"):
        return {"icon", "actor"}
    if form == "umlLifeline":
        return {"open-sided"}
    if form == "image" or form.startswith("stencil("):
        return {"icon"}
    if form in ("note", "umlFrame"):
        return {"title"}
    traits = {"note"} if "callout" in form.lower() else set()
    _, library, name = form.partition("mxgraph.")
    if library and not name.startswith(_OUTLINES) and form not in _FRAMES:
        traits.add("icon")
    return traits


def _is_list(swimlane: Cell) -> bool:
    """It stacks its children, or holds only text and rules as wide as itself, as a class does."""
    if "childLayout" in swimlane.style:
        return True
    width = swimlane.box.width if swimlane.box else 0
    return bool(swimlane.children) and all(
        child.box and child.box.width >= _ROW_SHARE * width and _ROW_STYLES & {*child.style.names}
        for child in swimlane.children
    )


def _has_no_sides(cell: Cell) -> bool:
    return not cell.style.flag("left", True) and not cell.style.flag("right", True)


def _is_part(cell: Cell, parent: Cell) -> bool:
    """An edge's label, a port or a row."""
    return parent.is_edge or (parent.is_vertex and (_is_pinned(cell) or _is_row(cell, parent)))


def _is_pinned(cell: Cell) -> bool:
    return cell.geometry is not None and cell.geometry.relative


def _is_row(cell: Cell, parent: Cell) -> bool:
    """A table's row or cell, or a line of a list."""
    is_line = "text" in cell.style.names or cell.style.get("shape") == "partialRectangle"
    in_table = parent.style.get("shape") in ("table", "tableRow")
    return not _is_pinned(cell) and (in_table or (is_line and "childLayout" in parent.style))
