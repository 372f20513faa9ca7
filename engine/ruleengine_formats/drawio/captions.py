"""Links that stop at a shape's caption, as `labelPerimeter=1` asks."""

import shapely
from attrs import evolve

from ruleengine import Box, Element, Link, Point


def stopped_at_captions(links: tuple[Link, ...], shapes: tuple[Element, ...]) -> tuple[Link, ...]:
    captions = {
        shape.id: shape.label_box
        for shape in shapes
        if shape.raw_style.get("labelPerimeter") == "1" and shape.lettering.caption
        if shape.label_box and not shape.rotation
    }
    return tuple(_stopped(link, captions) for link in links) if captions else links


def _stopped(link: Link, captions: dict[str, Box]) -> Link:
    points = link.points
    for end in (link.target, link.source):
        if end in captions and len(points) > 1:
            points = _stopped_at(captions[end], points)
        points = points[::-1]
    return evolve(link, points=points)


def _stopped_at(caption: Box, points: tuple[Point, ...]) -> tuple[Point, ...]:
    """The route, less the part of its last stretch from where that enters the caption."""
    before = points[-2]
    crossed = shapely.LineString(points[-2:]) & shapely.Polygon(caption.corners)
    if crossed.is_empty or caption.holds(Box.around(before)):
        return points
    x, y = shapely.shortest_line(crossed, shapely.Point(before)).coords[0]
    return *points[:-1], (x, y)
