"""Which element each end of a link belongs to, and whether it still touches that element."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from .._index import bounds_of
from .._model import Box, Diagram, Link, Point
from ..inputs.geometry import Geometry

_ARROW_REACH = 15  # Editors leave an arrow about 10 short of the outline.
_LINE_REACH = 3  # A divider that stops near a box has nothing to do with it.
_TOUCHING = 3
_CAPTION_MARGIN = 6


class Anchor(NamedTuple):
    """The element that an end goes along with."""

    element: str
    is_on_outline: bool = True
    """If not, the end is loose somewhere inside, and stays where it is when the element grows."""


Anchors = dict[tuple[str, int], Anchor]
"""By link id and end: 0 for the first point and -1 for the last."""


def anchors_of(diagram: Diagram) -> Anchors:
    """The element that each end names. For an unglued end, the one that it touches or lies in."""
    anchors: Anchors = {}
    loose: list[tuple[Link, int]] = []
    for link in reversed(diagram.links):
        for end, name in ((0, link.source), (-1, link.target)):
            if name:
                anchors[link.id, end] = Anchor(name)
            elif link.points and link.drawn:
                loose.append((link, end))
    return anchors | _found_by_place(Geometry(diagram), loose) if loose else anchors


def _found_by_place(geometry: Geometry, loose: list[tuple[Link, int]]) -> Anchors:
    tips = bounds_of(Box(*link.points[end], 0, 0) for link, end in loose)
    asked, rows = geometry.index.query(tips, _ARROW_REACH)
    points, outlines = shapely.points(tips[asked, :2]), geometry.outlines_of(rows)
    gaps = shapely.distance(points, shapely.boundary(outlines))
    is_inside = shapely.intersects(outlines, points)
    reaches = np.array([_ARROW_REACH if link.directed else _LINE_REACH for link, _ in loose])
    is_near = gaps <= reaches[asked]
    anchors: Anchors = {}
    # The nearest outline wins. With none in reach, the smallest element round the end does.
    for pair in np.lexsort((geometry.areas[rows], np.where(is_near, gaps.round(), np.inf))):
        (link, end), element = loose[asked[pair]], geometry.elements[rows[pair]]
        is_unseen_frame = element.role == "decoration" and element.paint.stroke == "none"
        is_on_outline = bool(is_near[pair]) and not is_unseen_frame
        if (is_on_outline or is_inside[pair]) and element.host != link.id:
            anchors.setdefault((link.id, end), Anchor(element.id, is_on_outline))
    return anchors


def detached(before: Diagram, after: Diagram) -> Iterator[tuple[str, str]]:
    """Each link that touched an element and no longer does, with that element."""
    old, new = Geometry(before), Geometry(after)
    old_links, new_links = ({k.id: k for k in reversed(d.links)} for d in (before, after))
    for (id, end), (element, is_on_outline) in anchors_of(before).items():
        was, now = old_links[id], new_links[id]
        if not (is_on_outline and was.points and now.points and element in old.position):
            continue
        boxes = {each.boxes[each.position[element]] for each in (old, new)}
        if was.points[end] == now.points[end] and len(boxes) == 1:
            continue
        gap_before = _gap(was.points[end], element, old)
        allowed = max(gap_before, was.route_error) + _TOUCHING
        if gap_before <= _ARROW_REACH and _gap(now.points[end], element, new) > allowed:
            yield id, element


def _gap(point: Point, id: str, geometry: Geometry) -> float:
    """From a point to an element's shape. An end may also stop at the element's caption."""
    row = geometry.position[id]
    element = geometry.elements[row]
    caption = element.label_box if element.lettering.caption else None
    if caption and caption.holds(Box(*point, 0, 0), _CAPTION_MARGIN):
        return 0
    return float(geometry.outlines_of(np.array([row]))[0].distance(shapely.Point(point)))
