"""A page's XML as a tree of cells, with styles resolved and nothing yet placed."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from attrs import Factory, define, evolve

from ruleengine import Box, Point, Problem, Refused, limits

from .. import xml
from .pages import Page
from .styles import Style

_PLACEHOLDER = re.compile(r"%([^%{}\"'=;\s][^%{}\"'=;]*)%")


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
    """A vertex's unrotated box. For an edge, a box of no size at its label's anchor."""
    points: tuple[Point, ...] = ()
    route_error: float = 0


def read_cells(page: Page, problems: list[Problem]) -> list[Cell]:
    """The cells in painting order, so parents first. What is unreadable goes to `problems`."""
    cells: list[Cell] = []
    styles = cache(Style)
    for outer in page.model.iterfind("root/*"):
        node = outer if outer.tag == "mxCell" else outer.find("mxCell")
        if node is None:
            continue
        try:
            geometry = _geometry(node)
        except Refused as refusal:
            problems += (_about(problem, outer, page) for problem in refusal.problems)
            continue
        own = dict(node.items())
        properties = {} if outer is node else dict(outer.items())
        is_edge = own.get("edge") == "1"
        cells.append(
            Cell(
                properties.pop("id", None) or own.get("id") or f"#{len(cells)}",
                own.get("parent"),
                own.get("value", "") if outer is node else properties.pop("label", ""),
                styles(own.get("style", ""), is_edge),
                geometry,
                properties,
                node,
                page.line_of(outer),
                own.get("vertex") == "1" and not is_edge,
                is_edge,
                own.get("source") or None,
                own.get("target") or None,
                own.get("visible") != "0",
                own.get("collapsed") == "1",
            )
        )
    limits.enforce(len(cells), limits.ITEMS, "the number of cells")
    cells = _as_tree(cells)
    for cell in cells:
        if cell.properties.get("placeholders") == "1":
            cell.value = _filled_in(cell, page)
    return cells


def by_id(cells: list[Cell]) -> dict[str, Cell]:
    """Of cells that share an id, the first."""
    return {cell.id: cell for cell in reversed(cells)}


def _about(problem: Problem, node: xml.Node, page: Page) -> Problem:
    line = page.line if page.packed else problem.line
    subject = node.get("id")
    return evolve(
        problem, message=f'cell "{subject}": {problem.message}', line=line, subject=subject
    )


def _geometry(cell: xml.Node) -> Geometry | None:
    for node in cell:
        if node.tag == "mxGeometry" and node.get("as") == "geometry":
            break
    else:
        return None
    points: dict[str | None, Point] = {}
    waypoints: tuple[Point, ...] = ()
    for part in node:
        if part.tag == "mxPoint":
            points[part.get("as")] = _point(part)
        elif part.tag == "Array" and part.get("as") == "points":
            waypoints = tuple(map(_point, part.iterchildren("mxPoint")))
    return Geometry(
        *_point(node),
        xml.number(node, "width"),
        xml.number(node, "height"),
        node.get("relative", "0") not in ("0", ""),
        points.get("offset", (0, 0)),
        points.get("sourcePoint"),
        points.get("targetPoint"),
        waypoints,
    )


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


def _filled_in(cell: Cell, page: Page) -> str:
    of_page = {"page": page.name, "pagenumber": str(page.number), "pagecount": str(page.of)}

    def value(found: re.Match[str]) -> str:
        holder: Cell | None = cell
        while holder and found[1] not in holder.properties:
            holder = holder.up
        if found[1] == "id":
            return cell.id
        return holder.properties[found[1]] if holder else of_page.get(found[1], found[0])

    return _PLACEHOLDER.sub(value, cell.value)
