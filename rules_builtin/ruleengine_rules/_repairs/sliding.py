"""Sliding a link's label to where it can be read."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from ruleengine import Board, Box, Edit, Element, Item, Link, Move, MoveLabel, Violation
from ruleengine.inputs import Floats

from .scene import tolls_on, union

_STEP = 6
_STEPS_AT_MOST = 80
_CLEAR = 5
_BESIDE = 2, 16, 26, 36  # The last clears two boxes of the usual height that a short link joins.
_FROM_THE_ENDS = 14  # Leaves the arrowhead in sight.
_PLACES = 3

# In units moved.
_OFF_THE_LINE, _ON_A_BORDER, _ADRIFT = 60, 80, 8


def slide(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """Any of the labels may move that belongs to a link."""
    for id in finding.subjects[:2]:
        yield from slides(board, id)


def slides(board: Board, id: str, reach: float = np.inf) -> Iterator[Sequence[Edit]]:
    link = board.links.get(id)
    owner: Item | None = link
    if (caption := board.elements.get(id)) and board.is_link_label(caption):
        owner, link = caption, board.links.get(caption.host or "")
    if not (owner and owner.label_box and link and len(link.points) > 1):
        return
    box = owner.label_box
    centres, costs = _spots(link, box)
    distances = np.hypot(*(centres - box.centre).T)
    costs += np.where(distances <= reach, distances, np.inf)
    half = np.divide(box[2:], 2)
    labels = shapely.box(*(centres - half).T, *(centres + half).T)
    window = union(Box.around(*link.points), box).grown(max(box[2:]) + _CLEAR + _BESIDE[-1])
    costs += tolls_on(np.asarray(labels), list(_things(board, window, owner, link)), _CLEAR)
    for _ in range(_PLACES):
        if np.isinf(costs[best := costs.argmin()]):
            return
        dx, dy = (centres[best] - box.centre).round(1).tolist()
        yield [(MoveLabel if owner is link else Move)(id, dx, dy)]
        costs[np.hypot(*(centres - centres[best]).T) < box.height] = np.inf


def _spots(link: Link, box: Box) -> tuple[Floats, Floats]:
    """Centres for a label, on its route and just beside it, and what each costs."""
    line = shapely.LineString(link.points)
    count = min(_STEPS_AT_MOST, int(line.length / _STEP) // 2 * 2) + 3
    shares = np.linspace(0, 1, count)[1:-1]
    on = shapely.get_coordinates(shapely.line_interpolate_point(line, shares, normalized=True))
    half = np.divide(box[2:], 2)
    sides = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])
    shifts = np.vstack([(0, 0), *(sides * (half + gap) for gap in _BESIDE)])
    centres = (shifts[:, None] + on).reshape(-1, 2)
    fees = [0, *(_OFF_THE_LINE + _ADRIFT * gap for gap in _BESIDE for _ in sides)]
    costs = np.repeat(fees, len(on)).astype(float)
    for end in (link.points[0], link.points[-1]):
        costs[(np.abs(centres - end) < half + _FROM_THE_ENDS).all(1)] += _ON_A_BORDER
    return centres, costs


def _things(
    board: Board, window: Box, owner: Item, link: Link
) -> Iterator[tuple[shapely.Geometry, float]]:
    """What a label should keep off, and the cost of not doing so."""
    for item in board.near(window):
        if item.label_box and item is not owner:
            yield shapely.Polygon(item.label_box.corners), np.inf
        if isinstance(item, Link) and item is not link and len(item.points) > 1:
            yield shapely.LineString(item.points), np.inf
        elif isinstance(item, Element) and item.box and item.role == "container":
            yield shapely.LinearRing(board.box(item).corners), _ON_A_BORDER
        elif isinstance(item, Element) and item.box and item.box.area and item.role != "text":
            toll = _ON_A_BORDER if item.role == "decoration" else np.inf
            yield shapely.Polygon(board.box(item).corners), toll
