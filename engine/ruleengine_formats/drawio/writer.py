"""Making edits to a draw.io file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ruleengine import (
    Box,
    DropComments,
    Edit,
    Move,
    MoveLabel,
    PaintAbove,
    Point,
    Resize,
    SetRoute,
    SetStyle,
    Source,
)
from ruleengine.reading import xml

from .cells import Cell, by_id, read_cells
from .editing import OpenFile
from .leading import give_default_route, lead, slide_label
from .pages import Page
from .paint import NEUTRAL_NAMES
from .placing import place
from .storing import geometry_of, restyle, shift_edge, shift_vertex, spelled, store

_STYLE_KEYS = {neutral: own for own, neutral in NEUTRAL_NAMES.items()}


def write(source: Source, edits: Mapping[int, Sequence[Edit]]) -> bytes:
    file = OpenFile(source)
    for index, own in edits.items():
        _PageEditor(page := file.pages[index]).make(own)
        if any(isinstance(edit, DropComments) for edit in own):
            file.drop_comments(page)
    return file.written()


def _placed(page: Page) -> list[Cell]:
    place(cells := read_cells(page, []), page)
    return cells


class _PageEditor:
    """It keeps each vertex's box up to date. Routes are worked out again only for labels."""

    def __init__(self, page: Page) -> None:
        cells = _placed(page)
        self._page, self._cells = page, by_id(cells)
        self._edges_from: dict[str | None, list[Cell]] = defaultdict(list)
        for cell in cells:
            self._edges_from[cell.source].append(cell)
        self._moves: dict[Cell | None, Point] = {}
        self._slides: dict[str, Point] = {}

    def make(self, edits: Sequence[Edit]) -> None:
        for edit in edits:
            if not isinstance(edit, Move | Resize):
                self._carry_waypoints()
            if not isinstance(edit, DropComments) and (cell := self._cells.get(edit[0])):
                self._make(edit, cell)
        self._carry_waypoints()
        self._slide_labels()

    def _make(self, edit: Edit, cell: Cell) -> None:
        match edit:
            case Move(_, dx, dy) | MoveLabel(_, dx, dy) if _route_of(cell):
                self._slides[cell.id] = _sum(self._slides.get(cell.id), (dx, dy))
            case Move(_, dx, dy) if cell.is_vertex and cell.box:
                self._move(cell, dx, dy)
            case Resize(_, box) if cell.is_vertex and cell.box:
                _resize(cell, cell.box, box)
            case SetRoute(_, points) if cell.is_edge and points:
                ends = self._cells.get(cell.source or ""), self._cells.get(cell.target or "")
                lead(cell, points, *ends)
                self._slides.pop(cell.id, None)
            case SetRoute() if cell.is_edge:
                give_default_route(cell)
            case SetStyle(_, key, value):
                restyle(cell, _style_values(cell, key, value))
            case PaintAbove(_, other) if other in self._cells:
                _send_behind(self._cells[other], cell)

    def _move(self, top: Cell, dx: float, dy: float) -> None:
        shift_vertex(top, dx, dy)
        family = [top]
        for cell in family:
            family += cell.children
            cell.box = cell.box and cell.box.moved(dx, dy)
            self._moves[cell] = _sum(self._moves.get(cell), (dx, dy))

    def _carry_waypoints(self) -> None:
        """An edge goes along when both of its ends have moved alike, whatever its parent."""
        moves, self._moves = self._moves, {}
        for cell, move in moves.items():
            for edge in self._edges_from.get(cell.id, ()) if cell else ():
                if edge not in moves and moves.get(self._cells.get(edge.target or "")) == move:
                    shift_edge(edge, *move)

    def _slide_labels(self) -> None:
        cells = by_id(_placed(self._page)) if self._slides else {}
        for id, (dx, dy) in self._slides.items():
            slide_label(cells[id], _route_of(cells[id]), dx, dy)


def _sum(so_far: Point | None, more: Point) -> Point:
    return (so_far[0] + more[0], so_far[1] + more[1]) if so_far else more


def _route_of(label: Cell) -> tuple[Point, ...]:
    """The route that a cell's label is placed along, if it is an edge or an edge's child."""
    return label.points or (label.up.points if label.up else ())


def _resize(cell: Cell, old: Box, new: Box) -> None:
    """Children count from its corner, so they are moved back by as much as that moves."""
    dx, dy = new.x - old.x, new.y - old.y
    shift_vertex(cell, dx, dy)
    store(geometry_of(cell), width=new.width, height=new.height)
    cell.box = new
    for child in cell.children:
        if child.is_edge:
            shift_edge(child, -dx, -dy)
        elif child.geometry and not child.geometry.relative:
            shift_vertex(child, -dx, -dy)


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
