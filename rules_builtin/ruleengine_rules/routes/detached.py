"""Links that do not reach what they are about."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import (
    Box,
    Element,
    Finding,
    Labels,
    Link,
    Measured,
    Outcome,
    Point,
    Routes,
    amount,
    in_file_units,
    rule,
)
from ruleengine.inputs import bounds_of
from ruleengine.testing import link, sketch

from ..naming import called_in, link_called
from .common import place

_ENDS = {"wash": (0, 0, 120, 60), "sort": (300, 0, 120, 60)}


@rule(
    "detached-link",
    severity="error",
    family="routes",
    fires=[
        sketch(link("wash", "sort", (120, 30), (260, 30)), **_ENDS),
        sketch(link("wash", None, (120, 30), (240, 30)), **_ENDS),
    ],
    quiet=[
        sketch(link("wash", "sort", (120, 30), (290, 30)), **_ENDS),
        sketch(link("wash", None, (120, 30), (240, 30), name="waste"), **_ENDS),
    ],
)
def detached_link(
    routes: Routes, labels: Labels | None, *, max_gap: float = 24
) -> Iterator[Outcome]:
    """A link's drawn end lies clear of the element that it names, and of that element's caption.

    An arrow that leaves an element and ends in blank space is a warning, unless a label says where
    it goes.

    Cannot see: a gap between a link and a symbol that does not fill its box.

    Options:
        max_gap: How far short of its element an end may stop, in pixels.
    """
    gaps = list(_gaps(routes, max_gap))
    yield Measured("detached_ends", len(gaps), of=2 * len(routes.links))
    for line, side, end, gap in gaps:
        tip, name = line.points[-side], called_in(routes.geometry, end)
        yield Finding(
            f"{link_called(line, routes)} {('starts', 'ends')[side]} {amount(gap)} clear of {name}",
            (line, end),
            f"bring its end from {place(tip)} to the border of {name}",
            in_file_units({"end": ("source", "target")[side], "gap": round(gap, 1), "at": tip}),
            box=Box.around(tip, routes.geometry.box(end).facing(tip)),
            size=gap,
        )
    for line in _into_blank_space(routes, max_gap):
        yield Finding(
            f"{link_called(line, routes)} ends in blank space, at {place(line.points[-1])}",
            (line,),
            "attach its head to an element, or label it",
            in_file_units({"end": "target", "at": line.points[-1]}),
            box=Box.around(line.points[-1]),
            severity="warning",
        )


def _gaps(routes: Routes, max_gap: float) -> Iterator[tuple[Link, int, Element, float]]:
    """Each link with the side, 0 for its source, on which it stops short of its element."""
    geometry = routes.geometry
    links, sides = np.nonzero(routes.end_rows >= 0)
    rows, tips = routes.end_rows[links, sides], routes.tips[links, sides]
    reach = geometry.overhangs(np.tile(tips, 2), rows).max(1, initial=0)
    for at in np.flatnonzero(reach > max_gap / 2).tolist():
        line, end = routes.links[links[at]], geometry.elements[rows[at]]
        boxes = filter(None, (geometry.box(end), end.label_box))
        gap = min(_distance(box, line.points[-sides[at]]) for box in boxes)
        if gap > max_gap + line.route_error:
            yield line, int(sides[at]), end, gap


def _distance(box: Box, point: Point) -> float:
    return float(shapely.distance(shapely.Polygon(box.corners), shapely.Point(point)))


def _into_blank_space(routes: Routes, max_gap: float) -> Iterator[Link]:
    geometry = routes.geometry
    arrows = [k for k in routes.links if k.target is None and k.directed and not k.name]
    arrows = [k for k in arrows if k.source is not None and k.is_relationship]
    if not arrows:
        return
    tagged = {element.host for element in geometry.elements}
    tips = bounds_of(Box.around(arrow.points[-1]) for arrow in arrows)
    asked, rows = geometry.index.query(tips, max_gap)
    # The middle of a container is blank space too.
    is_inside = geometry.overhangs(tips[asked], rows).max(1) < -max_gap
    is_zone = geometry.where(lambda element: element.role == "container")[rows]
    reached = set(asked[~(is_zone & is_inside)].tolist())
    asked, segments = routes.near(tips, max_gap / 2)
    for at, owner in zip(asked.tolist(), routes.owners[segments].tolist(), strict=True):
        if routes.links[owner] is not arrows[at]:
            reached.add(at)
    yield from (k for at, k in enumerate(arrows) if at not in reached and k.id not in tagged)
