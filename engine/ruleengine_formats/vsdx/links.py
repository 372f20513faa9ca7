"""Which shapes are links, and what the file says of each."""

import re
from collections.abc import Mapping, Sequence

from ruleengine import Paint
from ruleengine.reading.steps import stated

from .appearances import UNPAINTED
from .elements import Fields
from .figures import PaintedShape
from .frames import as_point
from .heads import ARROWHEADS
from .routes import Route, ends_of, route_of
from .shapes import IN_LIST, VisioShape

_CURVE_ERROR = 1
_BLOCK_ARROW = re.compile(r"(?i)arrow|1-d")  # In the names of their masters.


def link_fields(
    shape: VisioShape, parts: Sequence[PaintedShape], glue: Mapping[str, str], common: Fields
) -> Fields | None:
    """None if it is no link. `source` and `target` are still the numbers of shapes."""
    ends = [glue.get("BeginX"), glue.get("EndX")]
    route = route_of(shape, parts)
    if route and shape.related(IN_LIST):  # A separator between rows.
        return _along(route, [None, None], common | {"traits": common["traits"] | {"line"}})
    if route and (shape.is_1d or len(route.points) == 2 or route.heads != ("none", "none")):
        return _along(route, ends, common)
    if not shape.is_1d:
        return None
    joins_two = None not in ends and ends[0] != ends[1]
    is_arrow = parts and not common["name"] and _BLOCK_ARROW.search(shape.symbol)
    if shape.is_routable or joins_two or is_arrow:
        return _without_a_stroke(shape, parts, ends, common)
    return None


def line_fields(part: PaintedShape) -> Fields | None:
    """For a part of a symbol that is one straight line, and joins nothing."""
    if (route := route_of(part.shape, [part])) and len(route.points) == 2:
        return _along(route, [None, None], {"style": {}, "traits": frozenset({"line", "locked"})})
    return None


def _along(route: Route, ends: list[str | None], common: Fields) -> Fields:
    line, pointed = route.part.paint, [head in ARROWHEADS for head in route.heads]
    is_reversed = pointed == [True, False]
    way = -1 if is_reversed else 1
    (source, target), (source_head, target_head) = ends[::way], route.heads[::way]
    return {
        "source": source,
        "target": target,
        "source_head": source_head,
        "target_head": target_head,
        "directed": pointed[0] != pointed[1],
        "points": route.points[::way],
        "curved": route.curved,
        "route_error": _CURVE_ERROR if route.curved else 0,
        "corner_radius": route.part.shape.appearance.rounding,
        "paint": Paint("none", line.stroke, line.stroke_width, dashed=line.dashed),
        "style": stated(stroke=line.stroke) | common["style"],
        "traits": common["traits"] | ({"reversed"} if is_reversed else set()),
    }


def _without_a_stroke(
    shape: VisioShape, parts: Sequence[PaintedShape], ends: list[str | None], common: Fields
) -> Fields:
    """A block arrow runs straight between its ends. A connector's route is then not known."""
    paint = parts[0].paint if parts else UNPAINTED
    color = paint.stroke if paint.fill == "none" else paint.fill
    # A generator may leave a connector with no geometry, for Visio to route.
    is_invisible = not parts and not common["name"] and shape.trace()
    return {
        "source": ends[0],
        "target": ends[1],
        "directed": False,
        "drawn": common["drawn"] and not is_invisible,
        "points": tuple(map(as_point, ends_of(shape))) if parts and not shape.is_routable else (),
        "paint": Paint("none", color if parts else None, paint.stroke_width),
    }
