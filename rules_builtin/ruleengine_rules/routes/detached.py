"""Links that stop short of an element, or end in empty space."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import (
    Box,
    Element,
    Finding,
    Geometry,
    Labels,
    Link,
    Measured,
    Outcome,
    Routes,
    amount,
    in_file_units,
    rule,
)
from ruleengine.inputs import bounds_of
from ruleengine.testing import link, sketch

from ..naming import called_in, link_called
from .common import place

_TOUCH = 2
_ENDS = {"wash": (0, 0, 70, 60), "sort": (190, 0, 70, 60)}


@rule(
    "detached-link",
    severity="error",
    family="routes",
    fires=[
        sketch(link("wash", "sort", (70, 30), (150, 30)), **_ENDS),
        sketch(link("wash", None, (70, 30), (130, 30)), **_ENDS),
    ],
    quiet=[
        sketch(link("wash", "sort", (70, 30), (190, 30)), **_ENDS),
        sketch(link("wash", "sort", (70, 30), (180, 30)), **_ENDS),
        sketch(link("wash", None, (70, 30), (130, 30), name="waste"), **_ENDS),
    ],
)
def detached_link(
    routes: Routes, labels: Labels | None, *, max_gap: float = 30
) -> Iterator[Outcome]:
    """A link stops short of the element that it is attached to, and of that element's caption.

    It also reports arrows that start at a named element and end in empty space, together as one
    warning. Such an arrow passes if it has a label, or if other links end along it, as on a
    lifeline.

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
    if loose := _into_blank_space(routes, labels, max_gap):
        tip, more = loose[0].points[-1], f", as do {len(loose) - 1} more" * (len(loose) > 1)
        yield Finding(
            f"{link_called(loose[0], routes)} ends in blank space, at {place(tip)}{more}",
            loose,
            "attach the head to an element, or label the arrow",
            in_file_units({"end": "target", "at": tip}),
            box=Box.around(tip),
            severity="warning",
            grouped=True,
        )


def _gaps(routes: Routes, max_gap: float) -> Iterator[tuple[Link, int, Element, float]]:
    """Each link with the side, 0 for its source, on which it stops short of its element."""
    geometry = routes.geometry
    links, sides = np.nonzero(routes.end_rows >= 0)
    rows, tips = routes.end_rows[links, sides], routes.tips[links, sides]
    reach = geometry.overhangs(np.tile(tips, 2), rows).max(1, initial=0)
    for at in np.flatnonzero(reach > max_gap / 2).tolist():
        line, end = routes.links[links[at]], geometry.elements[rows[at]]
        # A link to a row or a port may stop at the table or the box that it is a part of.
        whole = geometry.named(end.parent if "row" in end.traits else end.host) or end
        parts = [geometry.outline(end), geometry.outline(whole)]
        parts += [shapely.Polygon(end.label_box.corners)] if end.label_box else []
        gap = float(shapely.distance(parts, shapely.Point(tips[at])).min())
        if gap > max_gap + line.route_error and "message" not in line.traits:
            yield line, int(sides[at]), end, gap


def _into_blank_space(routes: Routes, labels: Labels | None, reach: float) -> list[Link]:
    """Arrows with no label that start at a named node, and have nothing near their head."""
    geometry = routes.geometry
    arrows = [k for k in routes.links if k.target is None and k.directed and not k.name]
    if not arrows:
        return []
    tagged = {element.host for element in geometry.elements}
    arrows = [k for k in arrows if k.id not in tagged and _leaves_a_node(geometry, k)]
    tips = bounds_of(Box.around(arrow.points[-1]) for arrow in arrows)
    asked, rows = geometry.index.query(tips, reach)
    # The middle of a container is blank space too, for an arrow that starts in it.
    is_inside = geometry.overhangs(tips[asked], rows).max(1, initial=-np.inf) < -reach
    starts = bounds_of(Box.around(arrow.points[0]) for arrow in arrows)
    is_inside &= geometry.overhangs(starts[asked], rows).max(1, initial=-np.inf) < 0
    is_zone = geometry.where(lambda element: element.role == "container")[rows]
    reached = set(asked[~(is_zone & is_inside)].tolist())
    reached.update(labels.index.query(tips, reach)[0].tolist() if labels else ())
    asked, segments = routes.near(tips, reach / 2)
    for at, owner in zip(asked.tolist(), routes.owners[segments].tolist(), strict=True):
        if routes.links[owner] is not arrows[at]:
            reached.add(at)
    loose = [arrow for at, arrow in enumerate(arrows) if at not in reached]
    lifelines = _lifelines(routes, reach) if loose else set()
    return [arrow for arrow in loose if id(arrow) not in lifelines]


def _lifelines(routes: Routes, reach: float) -> set[int]:
    """The `id()` of each link that others end along, such as a lifeline or a time line."""
    tips = routes.tips.reshape(-1, 2)
    asked, segments = routes.near(np.tile(tips, 2), reach / 2)
    rows = routes.owners[segments]
    along = np.linalg.norm(routes.tips[rows] - tips[asked, None], axis=2).min(1) > reach
    along &= shapely.dwithin(routes.lines[rows], shapely.points(tips[asked]), reach / 2)
    return {id(routes.links[row]) for row in rows[along].tolist()}


def _leaves_a_node(geometry: Geometry, arrow: Link) -> bool:
    if not arrow.traits.isdisjoint(("legend", "message")):
        return False
    if arrow.source is None:
        _, rows = geometry.index.query(bounds_of([Box.around(arrow.points[0])]), _TOUCH)
        starts = [geometry.elements[row] for row in rows]
    else:
        starts = list(filter(None, [geometry.named(arrow.source)]))
    return any(e.role == "node" and e.name and "legend" not in e.traits for e in starts)
