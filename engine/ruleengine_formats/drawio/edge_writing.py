"""Storing an edge so that draw.io draws it along given points, with its label at a given place."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import shapely

from ruleengine import Box, Point

from .cells import Cell
from .routing import router_of
from .routing.ends import PORT_KEYS, End
from .storing import geometry_of, part, restyle, set_waypoints, shift, spelled, store

_PORT_PARTS = ("X", "Y", "Dx", "Dy", "Perimeter")
_SAME = 0.51
_OFF_A_SHAPE = 10  # Less than a line of text.


def give_default_route(edge: Cell) -> None:
    if edge.geometry is None:
        geometry_of(edge).set("relative", "1")
    set_waypoints(edge, ())


def store_route(
    edge: Cell, points: Sequence[Point], source: Cell | None, target: Cell | None
) -> None:
    """Right-angled ends are left floating: draw.io then finds the outline of any shape itself."""
    is_square = all(min(Box.around(*segment)[2:]) <= _SAME for segment in pairwise(points))
    router = router_of(edge.style)[0]
    if router not in (("orthogonal", "segment") if is_square else ("straight",)):
        style = "orthogonalEdgeStyle" if is_square else "none"
        restyle(edge, {"edgeStyle": style, "noEdgeStyle": None, "orthogonal": None})
    if edge.style.flag("curved"):
        restyle(edge, {"curved": "0"})
    store_loose_ends(edge, points, source, target)
    for role, end, point in (("source", source, points[0]), ("target", target, points[-1])):
        if end and end.is_vertex and end.box:
            _attach(edge, role, end, end.box, point, is_square)
    bends = points[1:-1]
    if is_square and not bends:
        # After a single waypoint, a level link would turn to the middle of its target's side.
        bends = [Box.around(*points).centre] * 2
    x, y = _origin(edge)
    set_waypoints(edge, [(bend[0] - x, bend[1] - y) for bend in bends])


def store_loose_ends(
    edge: Cell, points: Sequence[Point], source: Cell | None, target: Cell | None
) -> None:
    x, y = _origin(edge)
    for role, end, point in (("source", source, points[0]), ("target", target, points[-1])):
        if not end:
            store(
                part(geometry_of(edge), "mxPoint", f"{role}Point"), x=point[0] - x, y=point[1] - y
            )


def _attach(edge: Cell, role: str, end: Cell, box: Box, point: Point, is_square: bool) -> None:
    """A port is kept or made only if it lies at the point. On a turned shape it may not."""

    def has_port() -> bool:
        port = End.attached(role, box, end.style, edge.style, False).fixed
        return bool(port and dist(port, point) <= _SAME)

    may_float = is_square and box.holds(Box(*point, 0, 0), _OFF_A_SHAPE)
    if not (may_float or has_port()):
        _set_port(edge, PORT_KEYS[role], _shares(point, box))
    if not has_port():
        _set_port(edge, PORT_KEYS[role], None)


def _origin(edge: Cell) -> Point:
    up = edge.up
    while up and not (up.is_vertex and up.box):
        up = up.up
    return up.box[:2] if up and up.box else (0, 0)


def _shares(point: Point, box: Box) -> Point:
    return (point[0] - box.x) / (box.width or 1), (point[1] - box.y) / (box.height or 1)


def _set_port(edge: Cell, key: str, shares: Point | None) -> None:
    values: dict[str, str | None] = {key + name: None for name in _PORT_PARTS}
    if shares:
        x, y = (spelled(share, 4) for share in shares)
        values |= {f"{key}X": x, f"{key}Y": y, f"{key}Perimeter": "0"}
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
