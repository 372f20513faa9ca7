"""The route and the heads of a line or a connector."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleengine import Head, Point

from .figures import PaintedShape
from .frames import as_point
from .geometry import Path
from .shapes import VisioShape

_STRAIGHT = 0.05  # Pixels by which a point may be off a line without being a bend.
_WIDEST_GAP = 35  # A jump can be drawn as a gap in the line.
_LARGEST_MISS = 30  # A stroke that misses the shape's two ends by more is no route between them.


class Route(NamedTuple):
    part: PaintedShape
    """The shape that draws it, which may be a member of the connector."""
    points: tuple[Point, ...]
    curved: bool
    heads: tuple[Head, Head]
    """At the first point and at the last."""


def ends_of(shape: VisioShape) -> tuple[complex, complex]:
    number, placed = shape.cells.number, shape.outer.placed
    begin = placed(complex(number("BeginX"), number("BeginY")))
    return begin, placed(complex(number("EndX"), number("EndY")))


def route_of(shape: VisioShape, parts: Sequence[PaintedShape]) -> Route | None:
    """The open stroke between a one-dimensional shape's ends, or a flat shape's only stroke."""
    if not (shape.is_1d or (len(parts) == 1 and len(parts[0].paths) == 1)):
        return None
    if not (strokes := [(part, stroke) for part in parts for stroke in _strokes(part)]):
        return None
    if not shape.is_1d:
        return _route(*strokes[0], is_backwards=False)
    begin, end = ends_of(shape)
    # For each stroke and each way along it, by how much it misses the two ends.
    ways = []
    for index, (_, stroke) in enumerate(strokes):
        first, last = stroke.points[0], stroke.points[-1]
        ways.append((abs(first - begin) + abs(last - end), index, False))
        ways.append((abs(last - begin) + abs(first - end), index, True))
    miss, index, is_backwards = min(ways)
    return (
        None if len(strokes) > 1 and miss > _LARGEST_MISS else _route(*strokes[index], is_backwards)
    )


def _strokes(part: PaintedShape) -> list[Path]:
    strokes: list[Path] = []
    for path in part.paths if part.paint.stroke != "none" else ():
        if not path.strokes or (path.closed and not part.shape.is_routable):
            continue
        last = strokes[-1] if strokes and part.shape.is_routable else None
        if last and abs(path.points[0] - last.points[-1]) < _WIDEST_GAP:
            last.points += path.points
        else:
            strokes.append(Path(list(path.points), False, True, path.curved))
    return strokes


def _route(part: PaintedShape, stroke: Path, is_backwards: bool) -> Route:
    way = -1 if is_backwards else 1
    first, last = part.shape.appearance.heads[::way]
    points = tuple(map(as_point, _bends(stroke.points[::way])))
    return Route(part, points, stroke.curved, (first, last))


def _bends(points: list[complex]) -> list[complex]:
    """The ends, and the points at which the line turns."""
    kept = points[:1]
    for point, following in pairwise(points[1:]):
        detour = abs(point - kept[-1]) + abs(following - point) - abs(following - kept[-1])
        across = ((point - kept[-1]) * (following - kept[-1]).conjugate()).imag
        if detour > _STRAIGHT or abs(across) > _STRAIGHT * abs(following - kept[-1]):
            kept.append(point)
    return [*kept, points[-1]]
