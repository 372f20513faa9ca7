"""Storing a revision in a draw.io file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import dist

from ruleengine import (
    DropComments,
    Link,
    Move,
    MoveLabel,
    PaintAbove,
    Point,
    Resize,
    SetRoute,
    SetStyle,
    Source,
)
from ruleengine.editing.draft import Change
from ruleengine.editing.revision import Revision, stored_route
from ruleengine.reading import xml

from .cells import Cell, by_id, read_cells
from .edge_writing import give_default_route, slide_label, store_loose_ends, store_route
from .editing import OpenFile
from .pages import Page
from .paint import NEUTRAL_NAMES
from .placing import place
from .storing import geometry_of, restyle, shift_edge, shift_vertex, spelled, store

_STYLE_KEYS = {neutral: own for own, neutral in NEUTRAL_NAMES.items()}
_NOISE = 1e-3
_SLIGHT = 0.9  # draw.io sets labels on whole units.


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    file = OpenFile(source)
    for index, revision in revisions.items():
        cells = _placed(page := file.pages[index])
        _store_boxes(cells, revision)
        known = by_id(cells)
        for edit in revision:
            match edit:
                case SetStyle(id, key, value) if id in known:
                    restyle(known[id], _style_values(known[id], key, value))
                case PaintAbove(id, other) if id in known and other in known:
                    _send_behind(known[other], known[id])
                case DropComments():
                    file.drop_comments(page)
        _store_routes(known, revision)
        _store_labels(page, known, revision)
    return file.written()


def _placed(page: Page) -> list[Cell]:
    place(cells := read_cells(page, []), page)
    return cells


def _store_boxes(cells: list[Cell], revision: Revision) -> None:
    """A cell counts from its parent's corner, so it stores only what it moves beyond that."""
    named = {edit.element for edit in revision if isinstance(edit, Move | Resize)}
    corner_shifts: dict[Cell | None, Point] = defaultdict(lambda: (0, 0))
    for cell in cells:  # Parents come first.
        x, y = corner_shifts[cell] = corner_shifts[cell.up]
        if cell.is_edge:
            dx, dy = _shift_of_whole(revision.links.get(cell.id))
            shift_edge(cell, dx - x, dy - y)
        if not (cell.is_vertex and cell.geometry and (old := cell.box)):
            continue
        change = revision.elements.get(cell.id)
        cell.box = new = (change and change.new.box) or old
        corner_shifts[cell] = dx, dy = new.x - old.x, new.y - old.y
        # draw.io itself keeps a port on its shape, and a label on its edge.
        is_pinned = cell.geometry.relative and cell.up
        if not _route_of(cell) and (cell.id in named or not is_pinned):
            shift_vertex(cell, dx - x, dy - y)
        if new[2:] != old[2:]:
            store(geometry_of(cell), width=new.width, height=new.height)


def _store_routes(cells: Mapping[str, Cell], revision: Revision) -> None:
    """An edge that only follows its ends is left to draw.io's router."""
    routes = {edit.link: edit.points for edit in revision if isinstance(edit, SetRoute)}
    for id, points in routes.items():
        if not points and id in cells:
            give_default_route(cells[id])
    for id, (_, link) in revision.links.items():
        edge = cells[id]
        ends = cells.get(edge.source or ""), cells.get(edge.target or "")
        if routes.get(id):
            store_route(edge, stored_route(link), link.curved, *ends)
        elif link.points:
            store_loose_ends(edge, stored_route(link), *ends)


def _shift_of_whole(change: Change[Link] | None) -> Point:
    """Waypoints go along only when all of the route has moved alike."""
    if not (change and 0 < len(change.old.points) == len(change.new.points)):
        return 0, 0
    pairs = zip(change.old.points, change.new.points, strict=True)
    shifts = [(new[0] - old[0], new[1] - old[1]) for old, new in pairs]
    return shifts[0] if all(dist(shift, shifts[0]) < _NOISE for shift in shifts) else (0, 0)


def _store_labels(page: Page, cells: Mapping[str, Cell], revision: Revision) -> None:
    """A label is placed along its route as draw.io draws that, so the page is placed again."""
    named = {edit[0] for edit in revision if isinstance(edit, Move | MoveLabel | SetRoute)}
    wanted: dict[str, Point] = {}
    for id, (old, new) in (*revision.links.items(), *revision.elements.items()):
        cell = cells[id]
        is_placed_anew = id in named or (cell.up and cell.up.id in named)
        if is_placed_anew and cell.box and _route_of(cell):
            if cell.is_vertex:
                wanted[id] = cell.box[:2]
            elif old.label_box and new.label_box:
                dx, dy = new.label_box.x - old.label_box.x, new.label_box.y - old.label_box.y
                wanted[id] = cell.box.x + dx, cell.box.y + dy
    placed = by_id(_placed(page)) if wanted else {}
    for id, (x, y) in wanted.items():
        if (box := placed[id].box) and dist(box[:2], (x, y)) > _SLIGHT:
            slide_label(placed[id], _route_of(placed[id]), x - box.x, y - box.y)


def _route_of(label: Cell) -> tuple[Point, ...]:
    """The route that a cell's label is placed along, if it is an edge or an edge's child."""
    return label.points or (label.up.points if label.up else ())


def _style_values(cell: Cell, key: str, value: str) -> dict[str, str]:
    if key != "corner-radius":
        return {_STYLE_KEYS[key]: value} if key in _STYLE_KEYS else {}
    # An absolute arc size is a diameter. An edge's is always absolute.
    values = {"arcSize": spelled(2 * float(value), 2)}
    if float(value) and not cell.style.flag("rounded"):
        values["rounded"] = "1"
    return values if cell.is_edge else values | {"absoluteArcSize": "1"}


def _send_behind(cover: Cell, cell: Cell) -> None:
    """Only siblings have an order, so it is the two branches of the tree that change places."""
    branches = {each.up: each for each in _lineage(cell)}
    back = next((each for each in _lineage(cover) if each.up in branches), None)
    if back is None or not back.is_vertex:
        return
    moved, front = _outer(back), _outer(branches[back.up])
    if moved in front.itersiblings():
        front.addprevious(moved)


def _lineage(cell: Cell | None) -> Iterator[Cell]:
    while cell:
        yield cell
        cell = cell.up


def _outer(cell: Cell) -> xml.Node:
    """Its wrapper, if it has one."""
    parent = next(cell.node.iterancestors())
    return cell.node if parent.tag == "root" else parent
