"""Bending a slanting link past what is in its way, so that it still looks like the others."""

from collections.abc import Iterator
from itertools import pairwise, permutations
from math import cos, dist, radians

import numpy as np
import shapely

from ruleengine import Board, Box, Element, Link, Point, SetRoute

from .scene import is_slanting, tolls_on

_CLEAR, _CLOSE = 14, 3
_REACH = 100
_CORNERS = 16
_CROWD = 400  # Among more things than this, two bends will hardly do.
_BOWS = 20, -20, 40, -40  # A single bend this far from the middle parts two links.
_TURN = cos(radians(50))  # The ends stay, so a sharper turn would graze their outlines.
_WAYS = 2
_OUTLINES = {
    "diamond": ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)),
    "ellipse": ((0.3, 0), (0.7, 0), (1, 0.3), (1, 0.7), (0.7, 1), (0.3, 1), (0, 0.7), (0, 0.3)),
}

# In units of length.
_BEND, _ACROSS_A_LINK, _ON_TEXT = 25, 10, 300


def swerves(link: Link, board: Board) -> Iterator[SetRoute]:
    """Routes between the same two points with one bend or two, the cheapest first."""
    if len(link.points) < 2 or link.source == link.target or not _is_free_to_slant(link, board):
        return
    start, end = link.points[0], link.points[-1]
    if len(things := list(_things(board, link))) > _CROWD:
        return
    corners = _corners(link, [shape for shape, toll in things if toll >= _ON_TEXT])
    things += ((inside, np.inf) for inside in _insides_of_ends(link, board))
    bends = [*((bend,) for bend in (*corners, *_bows(start, end))), *permutations(corners, 2)]
    routes = [route for via in bends if _is_gentle(route := (start, *via, end))]
    lines = np.array([shapely.LineString(route) for route in routes], object)
    costs = shapely.length(lines) + [_BEND * len(route) for route in routes]
    costs += tolls_on(lines, things, _CLOSE)
    for best in costs.argsort(kind="stable")[:_WAYS]:
        if np.isfinite(costs[best]):
            yield SetRoute(link.id, routes[best])


def _is_free_to_slant(link: Link, board: Board) -> bool:
    """It slants, or most of the links at its ends do."""
    others = [other for end in (link.source, link.target) for other in board.links_at(end or "")]
    is_usual = 2 * sum(map(is_slanting, others)) > len(others)
    return is_slanting(link) or (is_usual and "right-angled" not in link.traits)


def _things(board: Board, link: Link) -> Iterator[tuple[shapely.Geometry, float]]:
    own = {link.id, *(rider.id for rider in board.riders(link.id))}
    for item in board.near(Box.around(*link.points).grown(_REACH)):
        if item.id in own or item.id in (link.source, link.target):
            continue
        if item.label_box:
            yield shapely.Polygon(item.label_box.corners), _ON_TEXT
        if isinstance(item, Link) and len(item.points) > 1:
            yield shapely.LineString(item.points), _ACROSS_A_LINK
        elif isinstance(item, Element) and item.box and item.role == "node":
            yield _outline(item, board.box(item)), np.inf


def _insides_of_ends(link: Link, board: Board) -> Iterator[shapely.Geometry]:
    """A link must not cut through its own end to get to the far side, unless it ends in there."""
    tips = shapely.MultiPoint([link.points[0], link.points[-1]])
    for end in filter(None, (board.elements.get(id or "") for id in (link.source, link.target))):
        inside = _outline(end, board.box(end)).buffer(-2 * _CLOSE)
        if inside.distance(tips) > _CLOSE:
            yield inside


def _outline(element: Element, box: Box) -> shapely.Polygon:
    """A polygon of few corners that holds it."""
    shares = _OUTLINES.get("" if element.rotation else element.shape)
    return shapely.Polygon(np.multiply(shares, box[2:]) + box[:2] if shares else box.corners)


def _corners(link: Link, obstacles: list[shapely.Geometry]) -> list[Point]:
    """Just outside the obstacles, and nearest to the present route."""
    line = shapely.LineString(link.points)
    grown = shapely.buffer(obstacles, _CLEAR, join_style="mitre")
    corners = sorted({(x, y) for x, y in shapely.get_coordinates(grown).round().tolist()})
    return sorted(corners, key=lambda corner: line.distance(shapely.Point(corner)))[:_CORNERS]


def _bows(start: Point, end: Point) -> Iterator[Point]:
    (x, y), length = Box.around(start, end).centre, dist(start, end) or 1
    dx, dy = (start[1] - end[1]) / length, (end[0] - start[0]) / length
    return ((round(x + bow * dx), round(y + bow * dy)) for bow in _BOWS)


def _is_gentle(route: tuple[Point, ...]) -> bool:
    """Each segment keeps roughly to the direction of the whole."""
    (x, y), length = np.subtract(route[-1], route[0]).tolist(), dist(route[0], route[-1])
    return all(
        (b[0] - a[0]) * x + (b[1] - a[1]) * y > _TURN * length * dist(a, b)
        for a, b in pairwise(route)
    )
