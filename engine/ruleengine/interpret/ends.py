"""Links that stop at an element without being joined to it."""

from collections.abc import Sequence

import numpy as np
import shapely

from .._index import bounds_of
from .._model import Box, Diagram, Element, Link
from ..inputs.geometry import Geometry
from .inferences import Inferences

_REACH = 15  # Editors leave an end about 10 short of the outline.
_ACROSS = 0.9  # Of its width or its height.
_CARD = 50  # A blank shape that is thinner is a mark, a bar or an icon.


def with_ends(diagram: Diagram) -> Diagram:
    """A loose end belongs to the nearest outline within reach; an end on a label, to its shape."""
    geometry, found = Geometry(diagram), Inferences()
    nearest = _nearest_outlines(geometry, diagram.links)
    hosts = {e.id: e.host for e in diagram.elements if e.host and e.host in geometry.position}
    for index, link in enumerate(diagram.links):
        if "line" in link.traits:  # Its file says that it is a divider.
            continue
        stated = {"source": link.source, "target": link.target}
        ends = {side: end or nearest.get((index, side)) for side, end in stated.items()}
        shapes = {side: hosts.get(end or "", end) for side, end in ends.items()}
        if shapes["source"] != shapes["target"]:  # A link between texts on one shape is no loop.
            ends = shapes
        if _is_drawn_line(link, [geometry.named(end) for end in ends.values()]):
            found.add_trait(link, "line", "joins-nothing")
            continue
        for side, end in ends.items():
            if end != stated[side]:
                found.add(link, "ends-on-label" if stated[side] else "ends-nearby", **{side: end})
    return found.applied_to(diagram)


def _is_drawn_line(link: Link, ends: list[Element | None]) -> bool:
    """With no head and no glue, it is a rule, an axis or a leader, unless it joins two things."""
    is_bare = not (link.source or link.target or any(link.headed))
    return is_bare and not all(end and _is_a_thing(end) and not _divides(link, end) for end in ends)


def _divides(line: Link, element: Element) -> bool:
    """It runs right across the element, as the rule of a table does, so it does not start there."""
    if not element.box or len(line.points) < 2:
        return False
    inside = shapely.LineString(line.points) & shapely.Polygon(element.box.grown(-1).corners)
    if inside.is_empty:
        return False
    left, top, right, bottom = inside.bounds
    return right - left > _ACROSS * element.box.width or bottom - top > _ACROSS * element.box.height


def _is_a_thing(element: Element) -> bool:
    return element.role != "text" and (bool(element.name) or "icon" in element.traits)


def with_arrows_joined(diagram: Diagram) -> Diagram:
    """An arrow with coordinates for ends is a link if it runs from one box to another."""
    arrows = list(filter(_is_free_arrow, diagram.links))
    if not arrows:
        return diagram
    geometry, found = Geometry(diagram), Inferences()
    nearest, shapes = _nearest_outlines(geometry, arrows), {e.id: e for e in geometry.elements}
    for index, arrow in enumerate(arrows):
        source, target = (shapes.get(nearest.get((index, end), "")) for end in ("source", "target"))
        boxes = [end for end in (source, target) if end and _is_box(end)]
        if len(boxes) == 2 and source is not target:
            found.add(arrow, "ends-nearby", source=boxes[0].id, target=boxes[1].id)
            found.add(arrow, "ends-nearby", traits=arrow.traits - {"line", "automatic"})
    return found.applied_to(diagram)


def _is_box(end: Element) -> bool:
    """It has a name, or room for a text that is laid on it."""
    is_card = end.box and end.paint.is_opaque and min(end.box[2:]) >= _CARD
    return end.role == "node" and bool(end.name or is_card)


def _is_free_arrow(link: Link) -> bool:
    is_loose = link.source is None and link.target is None
    return is_loose and link.target_head != "none" and link.paint.stroke != "none"


def _nearest_outlines(geometry: Geometry, links: Sequence[Link]) -> dict[tuple[int, str], str]:
    """For each loose end, by link index and side, the nearest shape, or else the nearest text."""
    loose = {
        (index, side): link.points[at]
        for index, link in enumerate(links)
        for side, at in (("source", 0), ("target", -1))
        if link.points and getattr(link, side) is None
    }
    tips = bounds_of(Box(*point, 0, 0) for point in loose.values())
    asked, rows = geometry.index.query(tips, _REACH)
    can_end = geometry.where(lambda e: e.role == "node" or (e.role == "text" and not e.host))[rows]
    asked, rows = asked[can_end], rows[can_end]
    borders = shapely.boundary(geometry.outlines_of(rows))
    gaps = shapely.distance(shapely.points(tips[asked, :2]), borders)
    is_text = geometry.where(lambda e: e.role == "text")[rows]
    ends, nearest = list(loose), dict[tuple[int, str], str]()
    for pair in np.lexsort((geometry.areas[rows], gaps, is_text)):
        if gaps[pair] <= _REACH:
            nearest.setdefault(ends[asked[pair]], geometry.elements[rows[pair]].id)
    return nearest
