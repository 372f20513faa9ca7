"""Storing an edge so that draw.io draws it along given points, with its label at a given place."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import shapely

from ruleengine import Box, Point
from ruleengine.layout.shapes import corners_of
from ruleengine.reading import xml

from .cells import Cell
from .routing import route, router_of
from .routing.doubt import route_error
from .routing.ends import PORT_KEYS, End
from .storing import geometry_of, part, restyle, set_waypoints, shift, spelled, store

_PORT_PARTS = ("X", "Y", "Dx", "Dy", "Perimeter")
_SAME = 0.51
_EXACT = 0.1


def give_default_route(edge: Cell) -> None:
    if edge.geometry is None:
        geometry_of(edge).set("relative", "1")
    set_waypoints(edge, ())


def store_route(
    edge: Cell, points: Sequence[Point], curved: bool, source: Cell | None, target: Cell | None
) -> None:
    """Store the least that draws the route: nothing, ports, or ports and waypoints."""
    store_loose_ends(edge, points, source, target)
    if edge.style.flag("curved") and not curved:
        restyle(edge, {"curved": "0"})
    terminals = ("source", source, points[0]), ("target", target, points[-1])
    if _draws(edge, terminals, points, _waypoints(edge)):
        return
    is_square = all(min(Box.around(*segment)[2:]) <= _SAME for segment in pairwise(points))
    routers = (
        ("orthogonal", "segment", "straight") if len(points) == 2 else ("orthogonal", "segment")
    )
    if router_of(edge.style)[0] not in (routers if is_square else ("straight",)):
        style = "orthogonalEdgeStyle" if is_square else "none"
        restyle(edge, {"edgeStyle": style, "noEdgeStyle": None, "orthogonal": None})
    for key in PORT_KEYS.values():
        _set_port(edge, key, None)
    if not _draws(edge, terminals, points):
        for role, end, point in terminals:
            if end and end.is_vertex and end.box:
                _attach(edge, role, end, end.box, point)
    bends = [] if _draws(edge, terminals, points) else points[1:-1]
    if len(points) == 2 and is_square and not _draws(edge, terminals, points):
        # After a single waypoint, a level link would turn to the middle of its target's side.
        bends = [Box.around(*points).centre] * 2
    x, y = _origin(edge)
    set_waypoints(edge, [(bend[0] - x, bend[1] - y) for bend in bends])


def _draws(
    edge: Cell,
    terminals: Sequence[tuple[str, Cell | None, Point]],
    points: Sequence[Point],
    waypoints: Sequence[Point] = (),
) -> bool:
    """Whether draw.io is sure to draw these points, with the edge's style and these waypoints."""
    cells = [cell for _, cell, _ in terminals if cell]
    if not all(cell.is_vertex for cell in cells) or len(set(cells)) < len(cells):
        return False
    source, target = (
        End.attached(role, cell.box, cell.style, edge.style, False)
        if cell and cell.box
        else End.loose(role, point)
        for role, cell, point in terminals
    )
    drawn: Sequence[Point] = route(source, target, waypoints, edge.style, None)
    if route_error(source, target, drawn, waypoints, edge.style):
        return False
    if not edge.style.flag("curved"):
        drawn, points = corners_of(drawn), corners_of(points)
    return len(drawn) == len(points) and max(map(dist, drawn, points)) <= _SAME


def _waypoints(edge: Cell) -> list[Point]:
    x, y = _origin(edge)
    nodes = edge.node.iterfind("mxGeometry/Array/mxPoint")
    return [(xml.number(node, "x") + x, xml.number(node, "y") + y) for node in nodes]


def store_loose_ends(
    edge: Cell, points: Sequence[Point], source: Cell | None, target: Cell | None
) -> None:
    x, y = _origin(edge)
    for role, end, point in (("source", source, points[0]), ("target", target, points[-1])):
        if not end:
            store(
                part(geometry_of(edge), "mxPoint", f"{role}Point"), x=point[0] - x, y=point[1] - y
            )


def _attach(edge: Cell, role: str, end: Cell, box: Box, point: Point) -> None:
    """Make a port at the point. On a turned shape it would lie elsewhere, so the end floats."""
    key, shares = PORT_KEYS[role], _shares(point, box)
    for is_on_perimeter in (True, False):
        _set_port(edge, key, shares, is_on_perimeter)
        port = End.attached(role, box, end.style, edge.style, False).fixed
        if port and dist(port, point) <= _EXACT:
            return
    _set_port(edge, key, None)


def _origin(edge: Cell) -> Point:
    up = edge.up
    while up and not (up.is_vertex and up.box):
        up = up.up
    return up.box[:2] if up and up.box else (0, 0)


def _shares(point: Point, box: Box) -> Point:
    return (point[0] - box.x) / (box.width or 1), (point[1] - box.y) / (box.height or 1)


def _set_port(edge: Cell, key: str, shares: Point | None, is_on_perimeter: bool = True) -> None:
    values: dict[str, str | None] = {key + name: None for name in _PORT_PARTS}
    if shares:
        x, y = (spelled(share, 4) for share in shares)
        values |= {f"{key}X": x, f"{key}Y": y, f"{key}Perimeter": None if is_on_perimeter else "0"}
    restyle(edge, values)


def slide_label(label: Cell, route: Sequence[Point], dx: float, dy: float) -> None:
    """It is stored as a share of the route, so that it stays with the link when that is edited."""
    geometry = geometry_of(label)
    offset, line = part(geometry, "mxPoint", "offset"), shapely.LineString(route)
    if not (label.box and label.geometry and label.geometry.relative and line.length):
        shift(offset, dx, dy)
        return
    wanted = shapely.Point(label.box.x + dx, label.box.y + dy)
    share = line.project(wanted, normalized=True)
    foot = line.interpolate(share, normalized=True)
    store(geometry, x=round(2 * share - 1, 4), y=0)
    store(offset, x=round(wanted.x - foot.x), y=round(wanted.y - foot.y))
    if offset.keys() == ["as"]:
        geometry.remove(offset)
