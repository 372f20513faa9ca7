"""A view's connections as links. Their ends are not stored, so they are found as Archi does."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from ruleengine import Box, Lettering, Link, Paint, Point
from ruleengine.reading.colors import color
from ruleengine.reading.steps import middle
from ruleengine.reading.text import as_shares, place

from . import notation
from .views import View, ViewConnection

Route = tuple[tuple[Point, ...], float]
"""Points, and how far they may be off."""
_UNKNOWN: Route = (), 0
_ROUNDING = 3  # Archi rounds to whole pixels, and follows rounded corners.
_FAN = 10


def links(view: View) -> tuple[Link, ...]:
    boxes = {figure.part.id: figure.box for figure in view.figures if figure.box}
    parents = {figure.part.id: figure.parent for figure in view.figures}
    hidden: set[str] = set()
    parallel: Counter[frozenset[str]] = Counter()
    routes: dict[int, Route] = {}
    for index, connection in _ends_first(view.connections):
        source, target = connection.source or "", connection.target or ""
        # Nesting stands for the relationship between a parent and its child.
        is_nested = parents.get(source) == target or parents.get(target) == source
        if is_nested or connection.shown_by_nesting or hidden & {source, target}:
            hidden.add(connection.part.id)
        elif view.routed:
            route = _route(connection, boxes.get(source), boxes.get(target), view.from_archi)
            if len(route[0]) == 2 and not connection.start:
                pair = frozenset((source, target))
                route = _fanned(route, parallel[pair], source < target)
                parallel[pair] += 1
            routes[index] = route
            if route[0]:
                boxes.setdefault(connection.part.id, Box(*middle(route[0]), 0, 0))
    return tuple(
        _link(c, routes.get(index, _UNKNOWN), len(view.figures) + index, c.part.id not in hidden)
        for index, c in enumerate(view.connections)
    )


def _ends_first(connections: list[ViewConnection]) -> Iterator[tuple[int, ViewConnection]]:
    """Each connection after those that it ends on. Any that form a cycle are left out."""
    ids = {connection.part.id for connection in connections}
    awaited = [ids & {connection.source, connection.target} for connection in connections]
    waiting = defaultdict(list)
    for index, ends in enumerate(awaited):
        for end in ends:
            waiting[end].append(index)
    ready = [index for index, ends in enumerate(awaited) if not ends]
    for index in ready:
        yield index, connections[index]
        for other in waiting.pop(done := connections[index].part.id, ()):
            awaited[other].remove(done)
            if not awaited[other]:
                ready.append(other)


def _route(
    connection: ViewConnection, source: Box | None, target: Box | None, exact: bool
) -> Route:
    start, end = connection.start, connection.end
    source, target = Box(*start, 0, 0) if start else source, Box(*end, 0, 0) if end else target
    if not (source and target):
        return _UNKNOWN
    inner = connection.waypoints or _bendpoints(connection, source, target)
    first, last = ends_of(source, target, inner)
    points = tuple(point for point, _ in groupby((first, *inner, last)))
    if len(points) < 2:
        return _UNKNOWN
    if exact:
        return points, _ROUNDING
    # Other tools aim a line at the centres.
    before, after = (inner[0], inner[-1]) if inner else (target.centre, source.centre)
    off = math.dist(first, source.facing(before)), math.dist(last, target.facing(after))
    return points, max(_ROUNDING, *off)


def ends_of(source: Box, target: Box, bends: Sequence[Point] = ()) -> tuple[Point, Point]:
    aims = bends or (_between(source, target),)
    return _nearest(source, aims[0]), _nearest(target, aims[-1])


def origin_of(end: Box) -> Point:
    """What a bendpoint's offsets count from: the centre, which Archi rounds down."""
    return end.x + end.width // 2, end.y + end.height // 2


def _bendpoints(connection: ViewConnection, source: Box, target: Box) -> tuple[Point, ...]:
    """Each is stored as an offset from both ends. Archi gives the nearer end more weight."""
    (sx, sy), (tx, ty) = origin_of(source), origin_of(target)
    points = []
    for count, ((x1, y1), (x2, y2)) in enumerate(connection.bends, 1):
        w = count / (len(connection.bends) + 1)
        points.append(((1 - w) * (sx + x1) + w * (tx + x2), (1 - w) * (sy + y1) + w * (ty + y2)))
    return tuple(points)


def _between(a: Box, b: Box) -> Point:
    """On each axis, the middle of the span that two boxes share or of the gap between them."""
    x, y = max(a.x, b.x) + min(a.right, b.right), max(a.y, b.y) + min(a.bottom, b.bottom)
    return x / 2, y / 2


def _nearest(box: Box, point: Point) -> Point:
    """The point of the border nearest to one outside it; for one inside, the centre."""
    x, y = point
    if box.x < x < box.right and box.y < y < box.bottom:
        return box.centre
    return min(max(x, box.x), box.right), min(max(y, box.y), box.bottom)


def _fanned(route: Route, earlier: int, forward: bool) -> Route:
    """Straight lines between the same two ends are bent apart, to alternate sides."""
    if not earlier:
        return route
    (start, end), error = route
    offset = _FAN * ((earlier + 1) // 2)
    step = offset / math.dist(start, end) * (1 if bool(earlier % 2) == forward else -1)
    x, y = middle((start, end))
    bend = x - (end[1] - start[1]) * step, y + (end[0] - start[0]) * step
    return (start, bend, end), max(error, 2 * offset)  # Which side comes first is not known.


def _link(connection: ViewConnection, route: Route, order: int, drawn: bool) -> Link:
    part, (points, error) = connection.part, route
    label_box, lettering = None, Lettering()
    if points and part.text and connection.label_in_middle:
        label_box, lettering = place(part.block(), Box(*middle(points), 0, 0))
        most, shares = as_shares(*(side + error for side in lettering.errors()))
        lettering = evolve(lettering, error=most, error_shares=shares)
    at_source, at_target = connection.heads
    step = -1 if at_source and not at_target else 1
    source, target = (connection.source, connection.target)[::step]
    heads = connection.drawn_heads or notation.drawn_heads(part.kind, connection.heads)
    source_head, target_head = heads[::step]
    stroke = color(part.style.get("stroke", "#000000"))
    return Link(
        **part.fields(),
        source=source,
        target=target,
        directed=at_source != at_target,
        source_head=source_head,
        target_head=target_head,
        points=points[::step],
        traits=frozenset({"reversed"} if step < 0 else ()),
        route_error=error,
        label_box=label_box,
        lettering=lettering,
        paint=Paint("none", stroke, dashed=connection.dashed or notation.is_dashed(part.kind)),
        order=order,
        drawn=drawn,
    )
