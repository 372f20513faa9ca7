"""The signs that a link was added or removed after a render was made.

Routes are often estimates, so a link and a line agree if they join the same two elements, or else
if one passes the middle of the other.
"""

from collections.abc import Iterator, Mapping, Sequence

import shapely
from shapely import LineString, Polygon

from ruleengine import Box, Link, called

from ..svg.proximity import nearby, rectangle
from .matching import SLACK, RenderMatch

_REACH = 20  # A line may stop at the base of its head.


def link_differences(matching: RenderMatch) -> Iterator[tuple[str, str | None]]:
    """Each difference, with its link's id if the diagram has that link."""
    diagram, fit = matching.diagram, matching.fit
    if not matching.is_aligned or "links" in diagram.unread:
        return
    lines = [
        LineString([fit.to_diagram(Box(*point, 0, 0))[:2] for point in points])
        for points in matching.scene.strokes
    ]
    drawn = [(diagram.elements[row], outline.box) for row, outline in matching.outlines.items()]
    nodes = {e.id: e for e, _ in drawn if e.role == "node"}
    boxes = {e.id: rectangle(fit.to_diagram(box)) for e, box in drawn if e.id in nodes}
    links = [link for link in diagram.links if link.drawn]
    for link in _added(links, lines, boxes):
        first, second = nodes[str(link.source)], nodes[str(link.target)]
        yield f"the link from {called(first)} to {called(second)} is not in it", link.id
    for ends in _removed(links, lines, boxes):
        first, second = (nodes[end] for end in ends)
        if first.name != second.name:  # Else it is a lifeline, named at both ends.
            yield f"it links {called(first)} and {called(second)}, and the diagram does not", None


def _added(
    links: Sequence[Link], lines: Sequence[LineString], boxes: Mapping[str, Polygon]
) -> Iterator[Link]:
    ends = _ends(lines, boxes)
    joined = {frozenset((a, b)) for starts, stops in ends for a in starts for b in stops}
    unjoined = [
        link
        for link in links
        if len(link.points) > 1 and link.paint.stroke != "none" and _pair(link) not in joined
        if link.source in boxes and link.target in boxes
    ]
    passing = nearby([_middle(LineString(link.points)) for link in unjoined], lines, _REACH)
    return (link for link, near in zip(unjoined, passing, strict=True) if not near)


def _removed(
    links: Sequence[Link], lines: Sequence[LineString], boxes: Mapping[str, Polygon]
) -> Iterator[tuple[str, str]]:
    stated = set(map(_pair, links))
    routes = [LineString(link.points) for link in links if len(link.points) > 1]
    passing = nearby(list(map(_middle, lines)), routes, _REACH)
    for (starts, stops), near in zip(_ends(lines, boxes), passing, strict=True):
        if len(starts) == len(stops) == 1 and not near:
            pair = first, second = starts[0], stops[0]
            if frozenset(pair) not in stated and boxes[first].distance(boxes[second]) > SLACK:
                yield pair


def _ends(
    lines: Sequence[LineString], boxes: Mapping[str, Polygon]
) -> list[tuple[list[str], list[str]]]:
    """For each line, the elements near its start and those near its end."""
    ids = list(boxes)
    points = [shapely.get_point(line, index) for line in lines for index in (0, -1)]
    found = [[ids[row] for _, row in near] for near in nearby(points, list(boxes.values()), _REACH)]
    return list(zip(found[::2], found[1::2], strict=True))


def _middle(line: LineString) -> shapely.Point:
    return line.interpolate(0.5, normalized=True)


def _pair(link: Link) -> frozenset[str | None]:
    return frozenset((link.source, link.target))
