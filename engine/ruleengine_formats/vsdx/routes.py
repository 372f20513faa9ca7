"""The route and the heads of a line or a connector."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleengine import Head, Point

from .figures import Part
from .frames import as_point
from .geometry import Path
from .paint import number
from .shapes import Shape

_STRAIGHT = 0.05  # Pixels by which a point may be off a line without being a bend.
_WIDEST_GAP = 35  # A jump can be drawn as a gap in the line.
_ASTRAY = 30  # A stroke that misses the shape's two ends by more is no route between them.
_ARROWS: dict[Head, tuple[int, ...]] = {
    "none": (0,),
    "open": (1, 3, 7, 12, 43, 44, 45),
    "filled": (2, 4, 5, 6, 8, 13, 39),
    "hollow-triangle": (14, 15, 16, 17, 18, 19, 40),
    "hollow-diamond": (22,),
    "filled-circle": (10, 42),
    "hollow-circle": (20, 41),
    "one": (24,),
    "exactly-one": (25,),
    "many": (27,),
    "one-or-many": (28,),
    "zero-or-many": (29,),
    "zero-or-one": (30,),
}
_HEADS = {number: head for head, numbers in _ARROWS.items() for number in numbers}
ARROWHEADS = "open", "filled", "hollow-triangle"


class Route(NamedTuple):
    part: Part
    """The shape that draws it, which may be a member of the connector."""
    points: tuple[Point, ...]
    curved: bool
    heads: tuple[Head | None, Head | None]
    """At the first point and at the last."""


def ends_of(shape: Shape) -> tuple[complex, complex]:
    begin, end = (
        shape.outer.placed(complex(shape.cells.number(f"{at}X"), shape.cells.number(f"{at}Y")))
        for at in ("Begin", "End")
    )
    return begin, end


def route_of(shape: Shape, parts: Sequence[Part]) -> Route | None:
    """The open stroke between a one-dimensional shape's ends, or a flat shape's only stroke."""
    if not (shape.is_1d or (len(parts) == 1 and len(parts[0].shape.paths) == 1)):
        return None
    if not (strokes := [(part, stroke) for part in parts for stroke in _strokes(part)]):
        return None
    if not shape.is_1d:
        return _route(*strokes[0], is_backwards=False)
    begin, end = ends_of(shape)

    def miss(stroke: Path, is_backwards: bool) -> float:
        first, last = stroke.points[-is_backwards], stroke.points[is_backwards - 1]
        return abs(first - begin) + abs(last - end)

    ways = [(*each, is_backwards) for each in strokes for is_backwards in (False, True)]
    part, stroke, is_backwards = min(ways, key=lambda way: miss(way[1], way[2]))
    if len(strokes) > 1 and miss(stroke, is_backwards) > _ASTRAY:
        return None
    return _route(part, stroke, is_backwards)


def _strokes(part: Part) -> list[Path]:
    strokes: list[Path] = []
    for path in part.shape.paths if part.paint.stroke != "none" else ():
        if not path.strokes or (path.closed and not part.shape.is_routable):
            continue
        last = strokes[-1] if strokes and part.shape.is_routable else None
        if last and abs(path.points[0] - last.points[-1]) < _WIDEST_GAP:
            last.points += path.points
        else:
            strokes.append(Path(list(path.points), False, True, path.curved))
    return strokes


def _route(part: Part, stroke: Path, is_backwards: bool) -> Route:
    way = -1 if is_backwards else 1
    first, last = [_head(part.shape, name) for name in ("BeginArrow", "EndArrow")][::way]
    points = tuple(map(as_point, _bends(stroke.points[::way])))
    return Route(part, points, stroke.curved, (first, last))


def _head(shape: Shape, name: str) -> Head:
    return _HEADS.get(int(number(shape, name)), "other")


def _bends(points: list[complex]) -> list[complex]:
    """The ends, and the points at which the line turns."""
    kept = points[:1]
    for point, following in pairwise(points[1:]):
        detour = abs(point - kept[-1]) + abs(following - point) - abs(following - kept[-1])
        across = ((point - kept[-1]) * (following - kept[-1]).conjugate()).imag
        if detour > _STRAIGHT or abs(across) > _STRAIGHT * abs(following - kept[-1]):
            kept.append(point)
    return [*kept, points[-1]]
