"""What the repairs agree on: what is solid, what holds what, and how things move together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist

import numpy as np
import shapely

from ruleengine import Board, Box, Edit, Element, Link, Move, Resize, SetRoute, Violation
from ruleengine.editing.promises import is_bent
from ruleengine.inputs import Floats, Shapes

MARGIN = 10
"""Between a container's border and what it holds."""
REACH = 300
"""Moved further than this, a thing would have to be looked for."""
SAME = 1
"""Sizes and levels that differ by no more look alike."""
_WALL_GAP = 4
_TITLE_STRIP = 40
_SLANT = 3
_CORNER = 8  # A link keeps this far from the corners of its ends.


def elements_of(finding: Violation, board: Board) -> list[Element]:
    return [board.elements[id] for id in finding.subjects if id in board.elements]


def links_of(finding: Violation, board: Board) -> list[Link]:
    return [board.links[id] for id in finding.subjects if id in board.links]


def elements_near(board: Board, *boxes: Box) -> list[Element]:
    return [item for item in board.near(*boxes) if isinstance(item, Element) and item.box]


def overlaps(a: Box, b: Box) -> bool:
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom


def union(*boxes: Box | None) -> Box:
    return Box.around(*(corner for box in boxes if box for corner in box.corners))


def is_slanting(link: Link) -> bool:
    return any(min(Box.around(*segment)[2:]) > _SLANT for segment in pairwise(link.points))


def tolls_on(
    shapes: Shapes, things: Sequence[tuple[shapely.Geometry, float]], gap: float
) -> Floats:
    """What each shape pays for the things that it comes within a gap of."""
    paid = np.zeros(len(shapes))
    if things and len(shapes):
        outlines, tolls = zip(*things, strict=True)
        hit, by = shapely.STRtree(outlines).query(shapes, "dwithin", gap)
        np.add.at(paid, hit, np.array(tolls)[by])
    return paid


def holder_of(board: Board, element: Element) -> Element | None:
    """Its parent, or else the smallest container that it stands in."""
    if parent := board.elements.get(element.parent or ""):
        return parent if parent.box else None
    box = board.box(element)
    zones = [
        zone
        for zone in elements_near(board, box)
        if zone.role == "container" and (room := board.box(zone)).area > box.area
        if room.holds(box, board.diagram.tolerance)
    ]
    return min(zones, key=lambda zone: board.box(zone).area, default=None)


def body_of(board: Board, container: Element) -> Box:
    """The part of a container that is for its members: all but its header."""
    box, header = board.box(container), container.lettering.area
    if header and header.y <= box.y + 1 and header.height < box.height / 2:
        return Box(box.x, header.bottom, box.width, box.bottom - header.bottom)
    if header and header.x <= box.x + 1 and header.width < box.width / 2:
        return Box(header.right, box.y, box.right - header.right, box.height)
    return box


def company_of(board: Board, element: Element, but: Sequence[Element] = ()) -> list[Element]:
    """An element with all that must move with it: children, badges, and what stands in it."""
    box, found = board.box(element), {member.id: member for member in board.family(element.id)}
    strangers = {member.id for other in but for member in board.family(other.id)}
    near = [e for e in elements_near(board, box) if e.id not in strangers and e.id not in found]
    near = [e for e in near if not board.is_link_label(e)]
    for other in near:
        inner = board.box(other)
        lies_behind = (other.order or 0) < (element.order or 0)
        if box.holds(inner, board.diagram.tolerance) and inner.area < box.area and not lies_behind:
            found[other.id] = other
    found |= {other.id: other for other in near if other.host in found}
    return list(found.values())


def fellows_of(board: Board, element: Element) -> list[Element]:
    """The elements of its size and shape that stand in a row or a column with it."""
    box = board.box(element)
    x, y = box.centre
    row = Box(box.x - REACH, y, box.width + 2 * REACH, 0)
    column = Box(x, box.y - REACH, 0, box.height + 2 * REACH)

    def is_fellow(other: Element) -> bool:
        its = board.box(other)
        is_alike = (other.role, other.shape) == (element.role, element.shape)
        is_in_line = (abs(its.x - box.x) <= SAME) != (abs(its.y - box.y) <= SAME)
        return is_alike and is_in_line and dist(its[2:], box[2:]) <= SAME

    return list(filter(is_fellow, elements_near(board, row, column)))


def moves(company: Sequence[Element], dx: float, dy: float) -> list[Edit]:
    ids = {member.id for member in company}
    return [Move(member.id, dx, dy) for member in company if member.parent not in ids]


def room_for(board: Board, box: Box, holder: Element | None) -> list[Edit] | None:
    """The growth of containers that lets them hold a box. None if that would do harm."""
    edits: list[Edit] = []
    seen = set()
    while holder and holder.id not in seen and not (old := board.box(holder)).holds(box):
        seen.add(holder.id)
        body = body_of(board, holder)
        grown = _stretched_round(body, box)
        left, top = grown.x - (body.x - old.x), grown.y - (body.y - old.y)
        box = Box.around((left, top), (grown.right, grown.bottom))
        if holder.rotation or _crowds_a_stranger(board, holder, box):
            return None
        if _leaves_its_title(board, old, box):
            return None
        edits.append(Resize(holder.id, box))
        box = _stretched_round(old, box, margin=_WALL_GAP)
        holder = holder_of(board, holder)
    return edits


def _leaves_its_title(board: Board, old: Box, grown: Box) -> bool:
    """Bare text along the top of a container would stay behind as the corner moved away."""
    strip = old._replace(height=min(old.height, _TITLE_STRIP))
    return grown[:2] != old[:2] and any(
        other.role == "text" and other.label_box and overlaps(other.label_box, strip)
        for other in elements_near(board, strip)
        if other.host not in board.links
    )


def _crowds_a_stranger(board: Board, container: Element, grown: Box) -> bool:
    old, family = board.box(container), {member.id for member in board.family(container.id)}
    for other in elements_near(board, grown.grown(_WALL_GAP)):
        if other.id not in family and not board.is_link_label(other):
            box = board.box(other)
            if any(
                overlaps(box, grown.grown(g)) > overlaps(box, old.grown(g)) for g in (0, _WALL_GAP)
            ):
                return True
    return False


def _stretched_round(outer: Box, inner: Box, margin: float = MARGIN) -> Box:
    """Only the sides that are in the way give, and those by a margin."""
    left = inner.x - margin if inner.x < outer.x else outer.x
    top = inner.y - margin if inner.y < outer.y else outer.y
    right = inner.right + margin if inner.right > outer.right else outer.right
    bottom = inner.bottom + margin if inner.bottom > outer.bottom else outer.bottom
    return Box.around((left, top), (right, bottom))


def with_links_straight(board: Board, edits: Sequence[Edit]) -> list[Edit]:
    """The edits, and routes that keep level links level where their ends still face each other."""
    changes = board.preview(edits)
    boxes = {new.id: board.box(new) for _, new in changes if isinstance(new, Element)}
    bent = (old for old, new in changes if isinstance(old, Link) and is_bent(old, new))
    return [*edits, *(route for link in bent for route in _level_route(board, link, boxes))]


def _level_route(board: Board, link: Link, boxes: dict[str, Box]) -> Iterator[SetRoute]:
    """An end may slide along the side of a plain rectangle. On any other it must stay put."""
    span, sides = Box.around(*link.points), []
    if min(span.width, span.height) > 1 or not (link.source and link.target):
        return
    along, across = (0, 1) if span.width > span.height else (1, 0)
    for id, (x, y) in ((link.source, link.points[0]), (link.target, link.points[-1])):
        element = board.elements.get(id or "")
        if element and element.shape == "rectangle" and not element.rotation:
            sides.append(boxes.get(element.id) or board.box(element))
        elif id in boxes:
            return
        else:
            dx, dy = (_CORNER, 0) if along else (0, _CORNER)
            sides.append(Box(x - dx, y - dy, 2 * dx, 2 * dy))
    a, b = sides
    low = max(a[across], b[across]) + _CORNER
    high = min(box[across] + box[across + 2] for box in (a, b)) - _CORNER
    forward = a[along] < b[along]
    start, end = a[along] + a[along + 2] * forward, b[along] + b[along + 2] * (not forward)
    if low <= high and (start < end) == forward:
        level = span[across] if low <= span[across] <= high else round((low + high) / 2, 2)
        points = [(at, level) if along == 0 else (level, at) for at in (start, end)]
        yield SetRoute(link.id, tuple(points))
