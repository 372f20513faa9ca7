"""How far a route may be from ours, in layouts that we do not follow exactly."""

import re
from collections.abc import Sequence

from ruleengine import Point

from ..styles import Style
from . import router_of
from .ends import End
from .plane import X, Y, contains

# Stencils that keep their proportions are routed from the part of the box that they fill.
# These are the least and the greatest width over height in each such library of draw.io 21.
_PROPORTIONS = (
    (r"mxgraph\.bpmn\.(gateway(_.*)?|terminate|.*_(start|intermediate|end))", (1, 1)),
    (r"mxgraph\.(pid|electrical)\.instruments\..*", (1, 1)),
    (r"mxgraph\.electrical\.transistors\..*", (0.64, 1.04)),
    (r"mxgraph\.kubernetes\.(?!icon).*", (0.76, 1.79)),
)


def route_error(
    source: End, target: End, points: Sequence[Point], waypoints: Sequence[Point], link: Style
) -> float:
    return max(
        _library_error(source, link),
        _library_error(target, link),
        _inside_error(source, points[0], points[1]),
        _inside_error(target, points[-1], points[-2]),
        _tangle_error(source, target, waypoints, link),
    )


def _inside_error(end: End, at: Point, neighbour: Point) -> float:
    """Met from within, a slanted perimeter may give any of its points."""
    if end.style.get("perimeter") not in ("trianglePerimeter", "rhombusPerimeter"):
        return 0
    within = at == end.box.centre or (not end.fixed and contains(end.box.grown(-1), neighbour))
    return max(end.box[2:]) if within else 0


def _tangle_error(source: End, target: End, waypoints: Sequence[Point], link: Style) -> float:
    a, b = source.box, target.box
    if a is b and len(waypoints) == 1 and link.turns % 2:
        # Such a loop, led to one side, is drawn mirrored in the page's top edge.
        return 0 if a.x <= waypoints[0][X] <= a.right else max(a[2:]) + 2 * abs(waypoints[0][Y])
    if waypoints or a.gap(b) >= 0 or a.holds(b) or b.holds(a):
        return 0
    # Between boxes that partly overlap, there are several equally poor ways round.
    return max(*a[2:], *b[2:]) if router_of(link)[0] == "orthogonal" else 0


def _library_error(end: End, link: Style) -> float:
    """What only the shape's library knows."""
    width, height = end.box.width, end.box.height
    if not end.fixed and (end.style.flag("snapToPoint") or link.flag("snapToPoint")):
        # It moves to one of the shape's connection points, which are seldom further apart.
        return max(width, height) / 4
    if (shape := end.style.get("shape", "")).startswith("mxgraph."):
        for library, (narrowest, widest) in _PROPORTIONS:
            if re.fullmatch(library, shape):
                return max(0, width - height * narrowest, height - width / widest) / 2
    return 0
