"""Which part each end of a wire belongs to."""

from collections.abc import Mapping, Sequence

import shapely

from .draft import DraftPart, Wire, WireEnd, outlines_of
from .proximity import nearby, spots
from .wires import outward

# In pixels.
_TOUCH = 9  # A line that stops this near an outline, in any direction, ends at it.
_AHEAD = 28  # One that points at an outline may stop this short of it, to leave room for a head.
_INSIDE = 7  # An end anywhere inside a node counts as this far from it.
_CONTAINER = 3  # A node is preferred to a container that is nearer by up to this.
_TIE = 0.25
_NEVER = 2 * _AHEAD


def attach(wires: Sequence[Wire], parts: Sequence[DraftPart], pixel: float = 1) -> None:
    """Attach each loose end to the part that it clearly ends at, if there is one."""
    loose = [(w, index) for w in wires for index in (0, -1) if not w.ends[index].part]
    loose = [(w, index) for w, index in loose if not w.ends[index].at_junction]
    if not loose:
        return
    points = spots([w.ends[index].point for w, index in loose])
    found = nearby(points, outlines_of(parts), _AHEAD * pixel)
    for (wire, index), point, near in zip(loose, points, found, strict=True):
        if len(near) == 1 and near[0][0] <= 2 * pixel and parts[near[0][1]].role == "node":
            wire.ends[index].part = parts[near[0][1]]
            continue
        dx, dy = outward(wire.points, index)
        x, y = wire.ends[index].point
        ray = shapely.LineString([(x, y), (x + dx * _AHEAD * pixel, y + dy * _AHEAD * pixel)])
        costs = sorted((_cost(parts[row], gap, point, ray, wire, pixel), row) for gap, row in near)
        (best, row), (second, _) = (*costs, (_NEVER, 0), (_NEVER, 0))[:2]
        if best < _NEVER and second - best > _TIE:
            wire.ends[index].part = parts[row]


def _cost(
    part: DraftPart,
    gap: float,
    end: shapely.Geometry,
    ray: shapely.LineString,
    wire: Wire,
    pixel: float,
) -> float:
    border = part.outline.exterior
    distance = (gap or border.distance(end)) / pixel
    handicap = _CONTAINER * (part.role == "container")
    if part.role == "node" and not gap:
        return min(distance, _INSIDE)
    aimed = ray.intersects(border)
    if part.role == "text":
        return distance + _TOUCH if aimed and gap else _NEVER
    if part.role == "container" and not gap and distance > _CONTAINER:
        # From inside, a line ends at a container only if it came in across the border.
        aimed = False
        if all(shapely.contains_xy(part.outline, *each.point) for each in wire.ends):
            return _NEVER
    if not aimed and distance > _TOUCH:
        return _NEVER
    return distance + handicap + _TOUCH * (not aimed and distance > 2)


def attach_named(wire: Wire, first: DraftPart | None, second: DraftPart | None) -> None:
    """Give the ends the two parts that the file names, whichever way round the line is drawn."""
    start, end = wire.ends
    crossed = _box_gap(start, second) + _box_gap(end, first)
    # The outlines are costly, and decide only where the boxes leave it open.
    is_open = crossed <= _box_gap(start, first) + _box_gap(end, second) + _TOUCH
    if is_open and _gap(start, second) + _gap(end, first) + 1 < _gap(start, first) + _gap(
        end, second
    ):
        first, second = second, first
    start.part, end.part = first, second


def attach_by_key(wire: Wire, joined: str, separator: str, parts: Mapping[str, DraftPart]) -> None:
    """Attach the two parts that a key such as `a->b` names, if it splits in only one way."""
    cuts = [at for at in range(min(len(joined), 1000)) if joined.startswith(separator, at)]
    pairs = [(joined[:at], joined[at + len(separator) :]) for at in cuts]
    known = [(parts[a], parts[b]) for a, b in pairs if a in parts and b in parts]
    if len(known) == 1:
        attach_named(wire, *known[0])
    elif len(pairs) == 1 and all(pairs[0]):  # One of them may be drawn with no key.
        attach_named(wire, *map(parts.get, pairs[0]))


def stop_at_containers(wires: Sequence[Wire], containers: Sequence[DraftPart]) -> None:
    """If a line stops at the border of a container round its named part, it ends there instead."""
    ends = [end for wire in wires for end in wire.ends if containers and end.part]
    borders = [container.outline.exterior for container in containers]
    found = nearby(spots([end.point for end in ends]), borders, 4)
    for end, near in zip(ends, found, strict=True):
        around = [containers[row] for _, row in near if _gap(end, end.part) > 5]
        end.part = next((c for c in around if end.part and c.box.holds(end.part.box)), end.part)


def _gap(end: WireEnd, part: DraftPart | None) -> float:
    return part.outline.exterior.distance(shapely.Point(end.point)) if part else 0


def _box_gap(end: WireEnd, part: DraftPart | None) -> float:
    if not part:
        return 0
    (x, y), (left, top, width, height) = end.point, part.box
    return max(0, left - x, x - left - width, top - y, y - top - height)
