"""Where labels and links go when their elements are moved or resized."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import shapely
from attrs import evolve

from .._model import Box, Element, Item, Link, Point

AnItem = TypeVar("AnItem", bound=Item)
Reshaping = tuple[Box, Box]
"""A box before and after."""

_CENTRED = 8  # A label whose two margins differ by less is taken to be centred.
_LEVEL = 0.5


def label_shifted(item: AnItem, dx: float, dy: float) -> AnItem:
    return evolve(item, label_box=item.label_box.moved(dx, dy)) if item.label_box else item


def shifted(element: Element, dx: float, dy: float) -> Element:
    area = element.lettering.area
    return evolve(
        label_shifted(element, dx, dy),
        box=element.box and element.box.moved(dx, dy),
        drawn_box=element.drawn_box and element.drawn_box.moved(dx, dy),
        lettering=evolve(element.lettering, area=area and area.moved(dx, dy)),
    )


def resized(element: Element, new: Box) -> Element:
    """The element with a new box. Its label keeps its alignment, and is not wrapped again."""
    if (old := element.box) is None:
        return evolve(element, box=new)
    room, lettering = old, element.lettering
    if lettering.area:
        room = lettering.area
        corners = (Box(*corner, 0, 0) for corner in room.corners[::2])
        lettering = evolve(
            lettering, area=Box.around(*(_anchored_part(c, old, new)[:2] for c in corners))
        )
    label = element.label_box and _anchored_part(element.label_box, room, lettering.area or new)
    return evolve(element, box=new, drawn_box=None, label_box=label, lettering=lettering)


def _anchored_part(part: Box, old: Box, new: Box) -> Box:
    """A part that keeps its distance from the nearest side of a box, or from the middle."""

    def shift(axis: int) -> float:
        before = part[axis] - old[axis]
        after = old[axis + 2] - part[axis + 2] - before
        if abs(before - after) < _CENTRED:
            anchor = 0.5
        elif min(before, after) < 0 <= max(before, after) < old[axis + 2] / 2:
            anchor = float(before < 0)  # Text spills from the side that it does not hang on.
        else:
            anchor = float(abs(after) < abs(before))
        return new[axis] - old[axis] + anchor * (new[axis + 2] - old[axis + 2])

    return part.moved(shift(0), shift(1))


def stretched(link: Link, source: Reshaping | None, target: Reshaping | None) -> tuple[Point, ...]:
    """The route with each end at the same place on its box. Right angles stay right angles."""
    old = link.points
    first, last = _on_new_box(old[0], source), _on_new_box(old[-1], target)
    dx, dy = first[0] - old[0][0], first[1] - old[0][1]
    if abs(last[0] - old[-1][0] - dx) + abs(last[1] - old[-1][1] - dy) < 1e-6:
        return tuple((x + dx, y + dy) for x, y in old)
    is_glued = link.source and link.target and link.source != link.target
    if source and target and is_glued and "automatic" in link.traits:
        return _automatic_route(source[1], target[1], "right-angled" in link.traits)
    if "right-angled" not in link.traits and not (len(old) > 2 and is_square(old)):
        return first, *old[1:-1], last
    bends = list(old[1:-1])
    if len(bends) < 2 and (_is_level(old[0], old[-1], 0) or _is_level(old[0], old[-1], 1)):
        bends = [Box.around(old[0], old[-1]).centre] * 2
    if bends:
        bends[0] = _aligned_bend(bends[0], old[0], first)
        bends[-1] = _aligned_bend(bends[-1], old[-1], last)
    return first, *dict.fromkeys(bends), last


def _on_new_box(point: Point, change: Reshaping | None) -> Point:
    if change is None:
        return point
    old, new = change

    def along(axis: int) -> float:
        """At the same share of the box. A gap outside the box stays as wide as it was."""
        offset, size = point[axis] - old[axis], old[axis + 2]
        share = min(max(offset / size, 0), 1) if size else 0
        return round(new[axis] + offset + share * (new[axis + 2] - size), 6)

    return along(0), along(1)


def _automatic_route(source: Box, target: Box, is_square: bool) -> tuple[Point, ...]:
    """What a router is likely to draw between two boxes when it is given no hint."""
    (x0, y0), (x1, y1) = source.centre, target.centre
    across = abs(x1 - x0) - (source.width + target.width) / 2
    down = abs(y1 - y0) - (source.height + target.height) / 2
    bends: list[Point] = []
    if is_square and min(across, down) > 0:
        bends = [(x1, y0)]
    elif is_square and across > max(down, 0) and y0 != y1:
        middle = (min(source.right, target.right) + max(source.x, target.x)) / 2
        bends = [(middle, y0), (middle, y1)]
    elif is_square and down > max(across, 0) and x0 != x1:
        middle = (min(source.bottom, target.bottom) + max(source.y, target.y)) / 2
        bends = [(x0, middle), (x1, middle)]
    ahead, behind = (bends[0], bends[-1]) if bends else (target.centre, source.centre)
    return _facing(source, ahead), *bends, _facing(target, behind)


def _facing(box: Box, point: Point) -> Point:
    """Rounded, since it is written to the file."""
    x, y = box.facing(point)
    return round(x, 6), round(y, 6)


def is_square(route: Sequence[Point]) -> bool:
    return all(_is_level(a, b, 0) or _is_level(a, b, 1) for a, b in pairwise(route))


def _is_level(a: Point, b: Point, axis: int) -> bool:
    return abs(a[axis] - b[axis]) <= _LEVEL


def _aligned_bend(bend: Point, old_end: Point, end: Point) -> Point:
    return (bend[0], end[1]) if _is_level(bend, old_end, 1) else (end[0], bend[1])


def drift(point: Point, old: Sequence[Point], new: Sequence[Point]) -> Point:
    """The shift that keeps something at the same share of the way along a changed route."""
    if len(old) < 2 or len(new) < 2 or not (before := shapely.LineString(old)).length:
        return 0, 0
    share = before.project(shapely.Point(point), normalized=True)
    was = before.interpolate(share, normalized=True)
    now = shapely.LineString(new).interpolate(share, normalized=True)
    return round(now.x - was.x, 2), round(now.y - was.y, 2)
