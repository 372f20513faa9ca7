"""Where each cell is drawn: the boxes of vertices, the routes of edges and their label anchors."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from ruleengine import Box, Point, limits
from ruleengine.reading.arithmetic import turned, whole

from .cells import Cell, Geometry, by_id
from .curves import along_curve
from .pages import Page
from .routing import is_loop, route
from .routing.doubt import route_error
from .routing.ends import End
from .wrapping import wrapped_boxes


def place(cells: list[Cell], page: Page) -> None:
    """Set `drawn`, `box`, `points` and `route_error` on cells that are listed parents first."""
    placer = _Placer(cells, page.setting("gridSize") or 10)
    for cell in placer.in_order_of_need(cells):
        placer.place(cell)


class _Placer:
    def __init__(self, cells: list[Cell], grid: float) -> None:
        self.grid = grid
        self.known = by_id(cells)
        self.wrapped = wrapped_boxes(cells)
        self.origins: dict[Cell | None, Point] = {}
        """What the stored coordinates of a cell's children count from."""
        self.folded_into: dict[Cell | None, Cell] = {}
        """The collapsed shape that takes over the links of a cell inside it."""
        for cell in cells:
            if (up := cell.up) and (up.collapsed or up in self.folded_into):
                self.folded_into[cell] = self.folded_into.get(up, up)

    def terminal(self, id: str | None) -> Cell | None:
        cell = self.known.get(id) if id else None
        cell = self.folded_into.get(cell, cell)
        return cell if cell and (cell.is_vertex or cell.is_edge) else None

    def in_order_of_need(self, cells: list[Cell]) -> Iterator[Cell]:
        """Each cell after its parent and its ends, since a link may end on a link or its label."""
        met: set[Cell | None] = {None}
        for first in cells:
            path = [] if first in met else [first]
            while path:
                met.add(cell := path[-1])
                ends = map(self.terminal, (cell.source, cell.target)) if cell.is_edge else ()
                for need in (cell.up, *ends):
                    if need and need not in met:
                        path.append(need)
                        break
                else:
                    yield path.pop()

    def place(self, cell: Cell) -> None:
        up, geometry = cell.up, cell.geometry
        cell.drawn = cell.visible and (up is None or (up.drawn and not up.collapsed))
        origin = self.origins.get(up, (0, 0))
        if geometry and cell.is_edge:
            self.place_edge(cell, geometry, origin)
        elif geometry and cell.is_vertex:
            cell.box = _box(geometry, up, origin)
            origin = cell.box[:2] if cell.box else origin
            if cell in self.wrapped:
                cell.box = self.wrapped[cell].moved(*origin)
        if geometry and geometry.relative and cell.is_vertex and cell.box:
            # Shares multiply, so numbers that are each within the limit can together be past it.
            limits.enforce(max(map(abs, cell.box)), limits.COORDINATE, "a relative position")
        if cell.children:
            self.origins[cell] = origin

    def place_edge(self, edge: Cell, geometry: Geometry, origin: Point) -> None:
        start, finish = self.terminal(edge.source), self.terminal(edge.target)
        folded_away = start is finish and self.known.get(edge.source or "") in self.folded_into
        if (start and not start.drawn) or (finish and not finish.drawn) or (start and folded_away):
            edge.drawn = False
        edge.source = start.id if start else edge.source
        edge.target = finish.id if finish else edge.target
        source = _end("source", start, geometry.source_point, edge, origin)
        target = _end("target", finish, geometry.target_point, edge, origin)
        if source and target:
            waypoints = [_shifted(point, origin) for point in geometry.waypoints]
            loops = start is not None and start is finish and is_loop(edge.style, waypoints)
            edge.points = route(source, target, waypoints, edge.style, self.grid if loops else None)
            edge.route_error = route_error(source, target, edge.points, waypoints, edge.style)
            if edge.value:
                edge.box = Box(*_anchor(edge, geometry), 0, 0)


def _shifted(point: Point, by: Point) -> Point:
    return point[0] + by[0], point[1] + by[1]


def _box(geometry: Geometry, up: Cell | None, origin: Point) -> Box | None:
    x, y, width, height, relative, offset = geometry[:6]
    if width < 0 or height < 0:
        return None
    if not relative or up is None:
        return Box(origin[0] + x, origin[1] + y, width, height)
    if up.is_edge:
        return Box(*_anchor(up, geometry), width, height) if up.points else None
    frame = up.box or Box(*origin, 0, 0)
    box = Box(frame.x + x * frame.width, frame.y + y * frame.height, width, height).moved(*offset)
    x, y = turned(box.centre, up.style.number("rotation"), frame.centre)
    return Box(x - width / 2, y - height / 2, width, height)


def _end(
    role: str, cell: Cell | None, stored: Point | None, edge: Cell, origin: Point
) -> End | None:
    if cell is None:
        return End.loose(role, _shifted(stored, origin)) if stored else None
    box = Box.around(*cell.points) if cell.points else cell.box
    return End.attached(role, box, cell.style, edge.style, cell.is_edge) if box else None


def _anchor(edge: Cell, label: Geometry) -> Point:
    """A relative label's x runs from -1 to 1 along the route, and its y to the left of travel."""
    follows_curve = edge.style.flag("labelOnCurve") or edge.style.flag("curveGeometry")
    points = along_curve(edge.points, edge.style) if follows_curve else edge.points
    if not label.relative:
        return _shifted(Box.around(points[0], points[-1]).centre, label.offset)
    milestones = [0, *accumulate(math.dist(a, b) for a, b in pairwise(points))]
    travelled = whole(milestones[-1] * (label.x + 1) / 2)
    leg = bisect_right(milestones, travelled, 1, len(points) - 1, key=whole) - 1
    start, finish = (complex(*point) for point in points[leg : leg + 2])
    heading = (finish - start) / (abs(finish - start) or 1)
    anchor = start + heading * complex(travelled - milestones[leg], -label.y)
    return _shifted((anchor.real, anchor.imag), label.offset)
