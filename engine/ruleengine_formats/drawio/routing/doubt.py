"""How far a route may be from ours, where it hangs on what only a shape library knows."""

import re

from ..styles import Style
from .ends import End

# Stencils that keep their proportions are routed from the part of the box that they fill.
# These are the least and the greatest width over height in each such library of draw.io 21.
_PROPORTIONS = (
    (re.compile(r"mxgraph\.bpmn\.(gateway(_.*)?|terminate|.*_(start|intermediate|end))"), (1, 1)),
    (re.compile(r"mxgraph\.(pid|electrical)\.instruments\..*"), (1, 1)),
    (re.compile(r"mxgraph\.electrical\.transistors\..*"), (0.64, 1.04)),
    (re.compile(r"mxgraph\.kubernetes\.(?!icon).*"), (0.76, 1.79)),
)


def route_error(source: End, target: End, link: Style) -> float:
    return max(_end_error(source, link), _end_error(target, link))


def _end_error(end: End, link: Style) -> float:
    width, height = end.box.width, end.box.height
    if not end.fixed and (end.style.flag("snapToPoint") or link.flag("snapToPoint")):
        # It moves to one of the shape's connection points, which are seldom further apart.
        return max(width, height) / 4
    if (shape := end.style.get("shape", "")).startswith("mxgraph."):
        for library, (narrowest, widest) in _PROPORTIONS:
            if library.fullmatch(shape):
                return max(0, width - height * narrowest, height - width / widest) / 2
    return 0
