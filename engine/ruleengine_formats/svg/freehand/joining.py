"""Turns drawn lines into links: joins their pieces, splits shared trunks, and attaches the ends."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, pairwise

import shapely
from attrs import evolve

from ruleengine import Point

from ..draft import MESSAGE, DraftPart, Wire, WireEnd, lines_of, outlines_of
from ..ends import attach
from ..proximity import meeting, nearby, spots
from ..wires import outward
from .solids import is_behind

# In pixels.
_JOINT = 1.5
_LIFELINE = 12  # How far from a lifeline a message may stop.

_MOST_BRANCHES = 200  # Each link's route repeats the trunk, so the work is quadratic in this.

_Graph = dict[Point, list[Point]]


def connect(
    lines: list[Wire], parts: list[DraftPart], words: list[DraftPart], px: float
) -> list[Wire]:
    """The links. Dividers, and lines that are details of a shape, are left out."""
    cards = [part for part in parts if part.texts and part.role == "node"]
    boxes = [card.box for card in cards]
    around = meeting([line.start for line in lines], boxes, cards, 2 * px)
    lines = [w for w, near in zip(lines, around, strict=True) if not _is_detail(w, near, px)]
    around = meeting([part.box for part in parts], boxes, cards)
    targets = [p for p, near in zip(parts, around, strict=True) if not _is_on_a_card(p, near, px)]
    lines = _without_lifelines(lines, targets, px)
    wires = [wire for group in _touching(lines, targets, px) for wire in _joined(group, px)]
    attach(wires, [*targets, *words], px)
    return [wire for wire in wires if _is_link(wire)]


def _is_detail(line: Wire, cards: list[DraftPart], px: float) -> bool:
    return not line.headed and any(card.box.holds(line.figure.box, 2 * px) for card in cards)


def _is_on_a_card(part: DraftPart, cards: list[DraftPart], px: float) -> bool:
    """Whether it is a detail of a card, or the next in a stack behind one."""
    if not part.texts and any(is_behind(part, card) for card in cards):
        return True
    small = part.box.height <= 25 * px or not part.texts
    return small and any(card is not part and card.box.holds(part.box, px) for card in cards)


def _is_link(wire: Wire) -> bool:
    first, second = (end.part for end in wire.ends)
    if wire.headed or not (first and second):
        return wire.headed
    return first is not second and "text" not in (first.role, second.role)


def _without_lifelines(lines: list[Wire], targets: list[DraftPart], px: float) -> list[Wire]:
    """A message ends on the upright line that hangs from a box, and so belongs to that box."""
    upright = [w for w in lines if not w.headed and w.figure.box.width < px]
    level = [w for w in lines if w.headed and w.figure.box.height < px]
    ends = [end for line in level for end in line.ends]
    found = nearby(spots([e.point for e in ends]), lines_of(upright), _LIFELINE * px)
    rows: set[int] = set()  # Of the upright lines that a level arrow runs between.
    for near_start, near_end in zip(found[::2], found[1::2], strict=True):
        nearest = {near[0][1] for near in (near_start, near_end) if near}
        if len(nearest) == 2:
            rows |= nearest
    lifelines = [upright[row] for row in sorted(rows)]
    attach(lifelines, [part for part in targets if part.texts and part.role == "node"], px)
    heads = {line: min(line.ends, key=lambda end: end.point[1]).part for line in lifelines}
    ends = [end for line in lines if line.headed for end in line.ends if lifelines]
    found = nearby(spots([e.point for e in ends]), lines_of(lifelines), _LIFELINE * px)
    for end, near in zip(ends, found, strict=True):
        end.part = heads[lifelines[near[0][1]]] if near else None
    for line in lines if lifelines else ():
        if line.headed and any(end.part for end in line.ends):
            line.traits = MESSAGE
    return [line for line in lines if line not in heads]


def _touching(lines: list[Wire], targets: list[DraftPart], px: float) -> Iterator[list[Wire]]:
    """Groups of lines that run into each other."""
    ends = [(row, i) for row, w in enumerate(lines) for i in (0, -1) if not w.ends[i].headed]
    points = spots([lines[row].points[index] for row, index in ends])
    named = [part for part in targets if part.texts]
    outlined = zip(named, outlines_of(named), strict=True)
    stops = [outline if part.role == "node" else outline.exterior for part, outline in outlined]
    free = [row for row, near in enumerate(nearby(points, stops, 3 * px)) if not near]
    found = nearby([points[row] for row in free], lines_of(lines), _JOINT * px)
    joints = defaultdict(list)
    for (row, _), near in zip((ends[row] for row in free), found, strict=True):
        for _, other in near:
            if other != row and lines[other].figure.paint.dashed == lines[row].figure.paint.dashed:
                joints[row].append(other)
                joints[other].append(row)
    seen: set[int] = set()
    for first in range(len(lines)):
        group = [] if first in seen else [first]
        seen.add(first)
        for row in group:
            group += [other for other in dict.fromkeys(joints[row]) if other not in seen]
            seen.update(joints[row])
        if group:
            yield [lines[row] for row in sorted(group)]


def _joined(group: list[Wire], px: float) -> list[Wire]:
    """One link for each branch of lines that touch. With no clear hub, the lines as drawn."""
    if not 1 < len(group) <= _MOST_BRANCHES or _is_fan(group, px):
        return group
    graph, at = _graph(group, px)
    stops = {at[end]: (end, w) for w in group for end in w.ends if len(graph[at[end]]) == 1}
    stops |= {at[end]: (end, w) for w in group for end in w.ends if end.headed}
    if (hub := _hub({point: end for point, (end, _) in stops.items()}, graph)) is None:
        for end in at:
            end.at_junction = at[end] not in stops
        return group
    routes = _routes(graph, hub, [stop for stop in stops if stop != hub])
    curved = any(line.curved for line in group)
    return [
        evolve(
            stops[far][1],
            points=route,
            ends=(evolve(stops[hub][0]), stops[far][0]),
            curved=curved,
        )
        for far, route in routes.items()
    ]


def _hub(stops: dict[Point, WireEnd], graph: _Graph) -> Point | None:
    """The end that all branches share: the only tail, or the only arrowhead.

    With no arrowheads, it is the only end that faces its way, as the root of a tree does.
    """
    if len(stops) == 2:
        return next(iter(stops))
    has_heads = any(end.headed for end in stops.values())
    sorts: dict[object, list[Point]] = defaultdict(list)
    for point, end in stops.items():
        facing = tuple(map(round, outward([point, *graph[point]], 0)))
        sorts[end.headed if has_heads else facing].append(point)
    odd, *rest = sorted(sorts.values(), key=len) or [[]]
    return odd[0] if len(odd) == len(rest) == 1 else None


def _is_fan(group: list[Wire], px: float) -> bool:
    """Whether the lines are all arrows, and set out from one point."""
    if not all(line.headed for line in group):
        return False
    tails = [end.point for line in group for end in line.ends if not end.headed]
    return all(math.dist(tail, tails[0]) <= 2 * _JOINT * px for tail in tails)


def _graph(group: list[Wire], px: float) -> tuple[_Graph, dict[WireEnd, Point]]:
    """The lines as a graph of points, and the point of each end."""
    at: dict[WireEnd, Point] = {}
    for line in group:
        for end, point in zip(line.ends, (line.points[0], line.points[-1]), strict=True):
            at[end] = next((p for p in at.values() if math.dist(p, point) <= _JOINT * px), point)
    joints = list(dict.fromkeys(at.values()))
    joint_spots = spots(joints)
    graph: _Graph = {point: [] for point in joints}
    for line in group:
        drawn = line.line
        on_it = compress(joints, shapely.dwithin(drawn, joint_spots, _JOINT * px))
        stations = list(dict.fromkeys([*on_it, *line.points[1:-1]]))
        places = shapely.line_locate_point(drawn, shapely.points(stations)).tolist()
        for (_, a), (_, b) in pairwise(sorted(zip(places, stations, strict=True))):
            if b not in graph.setdefault(a, []):
                graph[a].append(b)
                graph.setdefault(b, []).append(a)
    return graph, at


def _routes(graph: _Graph, hub: Point, stops: list[Point]) -> dict[Point, tuple[Point, ...]]:
    """The way from the hub to each stop that it can reach."""
    came_from, reached = {hub: hub}, [hub]
    for point in reached:
        for neighbour in graph[point]:
            if neighbour not in came_from:
                came_from[neighbour] = point
                reached.append(neighbour)
    routes = {}
    for stop in filter(came_from.__contains__, stops):
        way = [stop]
        while way[-1] != hub:
            way.append(came_from[way[-1]])
        routes[stop] = tuple(reversed(way))
    return routes
