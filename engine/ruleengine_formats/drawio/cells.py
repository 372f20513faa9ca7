"""A page's XML as a tree of cells, with styles resolved and nothing yet placed."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from attrs import Factory, define, evolve

from ruleengine import Box, Point, Problem, Refused, limits
from ruleengine.reading import xml
from ruleengine.reading.packed import TextTally

from .pages import Page, unread
from .placeholders import filled_in
from .styles import Style, style_of

_UNNAMED = {
    "mxGeometry": 'add as="geometry"',
    "Array": 'add as="points"',
    "mxPoint": 'put it in <Array as="points">, or add as="sourcePoint", "targetPoint" or "offset"',
    "mxCell": "move it into <root>, and name its parent with the parent attribute",
}
_OFF = (None, "", "0")
# draw.io looks ids up in a JavaScript array, and so finds these members of it in place of a cell.
_ARRAY_MEMBERS = """at concat constructor copyWithin entries every fill filter find findIndex
    findLast findLastIndex flat flatMap forEach includes indexOf join keys lastIndexOf length map
    pop push reduce reduceRight reverse shift slice some sort splice toLocaleString toReversed
    toSorted toSpliced toString unshift values with hasOwnProperty isPrototypeOf valueOf
    __proto__"""
RESERVED_IDS = frozenset(_ARRAY_MEMBERS.split())


class Geometry(NamedTuple):
    """As stored: counted from the parent's origin, or in shares of the parent if `relative`."""

    x: float
    y: float
    width: float
    height: float
    relative: bool = False
    offset: Point = (0, 0)
    source_point: Point | None = None
    target_point: Point | None = None
    waypoints: tuple[Point, ...] = ()


@define(eq=False, repr=False)
class Cell:
    id: str
    parent: str | None
    value: str
    """The label as written, with its placeholders filled in."""
    style: Style
    geometry: Geometry | None
    properties: Mapping[str, str]
    """The attributes of its wrapper."""
    node: xml.Node
    """The <mxCell>, whose XML parent is the wrapper if it has one."""
    line: int | None
    is_vertex: bool
    is_edge: bool
    """A cell that is neither is the root or a layer."""
    source: str | None
    target: str | None
    visible: bool
    collapsed: bool

    up: "Cell | None" = None
    """The parent. None for the root, for an unknown parent, and where a cycle was cut."""
    children: "list[Cell]" = Factory(list)

    # Set by `placing`, in absolute units.
    drawn: bool = True
    box: Box | None = None
    """A vertex's unrotated box. For a labelled edge, a box of no size at its label's anchor."""
    points: tuple[Point, ...] = ()
    route_error: float = 0


class Budget:
    """What the pages of one file may hold between them."""

    def __init__(self) -> None:
        self.cells = limits.Tally(limits.ITEMS, "the number of cells")
        self.text = TextTally(limits.CHARACTERS, "the length of the labels and styles")


def read_cells(page: Page, problems: list[Problem], budget: Budget | None = None) -> list[Cell]:
    """The cells in painting order, so parents first. What is unreadable goes to `problems`."""
    cells: list[Cell] = []
    root, line = page.model.find("root"), page.line if page.packed else None
    outside = (each for each in page.model.iterchildren("*") if each is not root)
    fix = "put all of the page's cells in one <root>"
    problems += unread(outside, "outside the page's first <root>", fix, line)
    if root is None:
        return cells
    budget = budget or Budget()
    budget.cells.add(len(root))

    @cache
    def styles(text: str, is_edge: bool) -> Style:
        budget.text.add_text(text)
        return style_of(text, is_edge)

    misspelt: list[xml.Node] = []
    crowded: list[xml.Node] = []
    for outer in root.iterchildren("*"):
        node = outer if outer.tag == "mxCell" else outer.find("mxCell")
        if node is None:
            misspelt.append(outer)
            continue
        if node is not outer:
            crowded += (each for each in outer.iterchildren("*") if each is not node)
        try:
            geometry = _geometry(node)
        except Refused as refusal:
            problems += (_about(problem, outer, page) for problem in refusal.problems)
            continue
        own = dict(node.items())
        properties = {} if outer is node else dict(outer.items())
        is_edge = own.get("edge") not in _OFF
        cells.append(
            Cell(
                properties.pop("id", "") or own.get("id") or f"#{len(cells)}",
                own.get("parent"),
                own.get("value", "") if outer is node else properties.pop("label", ""),
                styles(own.get("style", ""), is_edge),
                geometry,
                properties,
                node,
                page.line_of(outer),
                own.get("vertex") not in _OFF and not is_edge,
                is_edge,
                own.get("source") or None,
                own.get("target") or None,
                own.get("visible") != "0",
                own.get("collapsed") not in _OFF,
            )
        )
    budget.text.add_text(" ".join([cell.value for cell in cells]))
    problems += unread(misspelt, "in a tag other than <mxCell>", "spell it so, case and all", line)
    problems += unread(crowded, "in another cell's wrapper", "move it into <root>", line)
    cells = _as_tree(cells)
    problems += _rival_roots(cells)
    for cell in cells:
        if cell.properties.get("placeholders") == "1":
            cell.value = filled_in(cell, page, budget.text)
    return cells


def by_id(cells: list[Cell]) -> dict[str, Cell]:
    """Of cells that share an id, the first."""
    return {cell.id: cell for cell in reversed(cells)}


def _rival_roots(cells: list[Cell]) -> list[Problem]:
    """The last cell that names no parent is the page's root, and only what it holds is drawn."""
    roots = [cell for cell in cells if cell.parent is None and not (cell.is_vertex or cell.is_edge)]
    lost = _descend([root for root in roots if root.id != roots[-1].id])
    if not any(cell.is_vertex or cell.is_edge for cell in lost):
        return []
    last = roots[-1]
    message = f'cell "{last.id}" names no parent, so draw.io draws only what lies in that cell'
    fix = "give it a parent, or delete it"
    return [Problem("schema/required", message, line=last.line, subject=last.id, fixes=(fix,))]


def _about(problem: Problem, node: xml.Node, page: Page) -> Problem:
    line = page.line if page.packed else problem.line
    subject = node.get("id")
    return evolve(
        problem, message=f'cell "{subject}": {problem.message}', line=line, subject=subject
    )


def _geometry(cell: xml.Node) -> Geometry | None:
    if (node := _fields(cell).get("geometry")) is None or node.tag != "mxGeometry":
        return None
    x, y = _point(node)
    width, height = xml.number(node, "width"), xml.number(node, "height")
    relative = node.get("relative") not in _OFF
    if not len(node):
        return Geometry(x, y, width, height, relative)
    parts = _fields(node)
    for end in ("source", "target"):
        # An attached end never uses its point, and editors leave NaN there.
        if cell.get(end) and "NaN" in parts.get(f"{end}Point", node).values():
            parts.pop(f"{end}Point", None)
    points = {name: _point(part) for name, part in parts.items() if part.tag == "mxPoint"}
    waypoints = parts["points"].iterchildren("mxPoint") if "points" in parts else ()
    return Geometry(
        *(x, y, width, height, relative),
        points.get("offset", (0, 0)),
        points.get("sourcePoint"),
        points.get("targetPoint"),
        tuple(map(_point, waypoints)),
    )


def _fields(node: xml.Node) -> dict[str, xml.Node]:
    """Its children, by what they stand as. One that does not say stops the page loading."""
    fields = {}
    for child in node:
        if name := child.get("as"):
            fields[name] = child
        elif fix := _UNNAMED.get(str(child.tag)):
            message = f"draw.io cannot open a page with this <{child.tag!s}> in <{node.tag!s}>"
            raise Refused.because("schema/required", message, fix, line=child.sourceline)
    return fields


def _point(node: xml.Node) -> Point:
    return xml.number(node, "x"), xml.number(node, "y")


def _as_tree(cells: list[Cell]) -> list[Cell]:
    """Tie each cell to its parent, and list them depth first."""
    known = by_id(cells)
    for cell in cells:
        if cell.parent is not None and (up := known.get(cell.parent)):
            cell.up = up
            up.children.append(cell)
    ordered = _descend([cell for cell in cells if cell.up is None])
    if len(ordered) < len(cells):
        reached = set(ordered)
        for cell in cells:
            if cell not in reached:
                branch = _descend([_cut_cycle_above(cell)])
                reached.update(branch)
                ordered += branch
    return ordered


def _descend(tops: list[Cell]) -> list[Cell]:
    ordered, waiting = [], [(top, 0) for top in reversed(tops)]
    while waiting:
        cell, depth = waiting.pop()
        ordered.append(cell)
        if cell.children:
            limits.enforce(depth, limits.NESTING, "the depth of nesting")
            waiting += ((child, depth + 1) for child in reversed(cell.children))
    return ordered


def _cut_cycle_above(cell: Cell) -> Cell:
    seen = set()
    while cell.up and cell not in seen:
        seen.add(cell)
        cell = cell.up
    if cell.up:
        cell.up.children.remove(cell)
        cell.up = None
    return cell
