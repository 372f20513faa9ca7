"""Where a link meets a shape. Only the `perimeter` style counts, never the drawn outline."""

import math
from collections.abc import Callable, Sequence

from ruleengine import Box, Point

from ..styles import Style
from .plane import X, Y, clamp, on, span, spans

Perimeter = Callable[[Box, Style, Point, bool], Point]
"""Given the next point of the route, and whether the link would rather arrive squarely."""

QUARTER_TURNS = {"south": 1, "west": 2, "north": 3}
"""Clockwise, by `direction`. Shapes are designed facing east."""


def _rectangle(box: Box, style: Style, toward: Point, square: bool) -> Point:
    (cx, cy), (x, y) = box.centre, toward
    dx, dy = (x - cx, y - cy) if math.hypot(x - cx, y - cy) > 1e-9 else (1, 0)
    reach = min(
        box.width / 2 / abs(dx) if dx else math.inf, box.height / 2 / abs(dy) if dy else math.inf
    )
    if not square:
        return cx + dx * reach, cy + dy * reach
    inside = spans(box, X, x) and spans(box, Y, y)
    return clamp(x, box.x, box.right), clamp(cy + dy * reach if inside else y, box.y, box.bottom)


def _always_square(box: Box, style: Style, toward: Point, square: bool) -> Point:
    return _rectangle(box, style, toward, True)


def _ellipse(box: Box, style: Style, toward: Point, square: bool) -> Point:
    centre, radii = box.centre, (box.width / 2, box.height / 2)
    dx, dy = int(toward[X] - centre[X]), int(toward[Y] - centre[Y])
    if not dx:
        return (centre[X], span(box, Y)[dy > 0]) if dy else toward
    if not all(radii):
        return _rectangle(box, style, toward, square)
    for axis, across in ((X, Y), (Y, X)) if square else ():
        if spans(box, across, toward[across]):
            share = (toward[across] - centre[across]) / radii[across]
            reach = radii[axis] * math.sqrt(max(0, 1 - share * share))
            along = centre[axis] + (reach if toward[axis] > box[axis] else -reach)
            return on(axis, along, toward[across])
    distance = math.hypot(dx / radii[X], dy / radii[Y])
    return centre[X] + dx / distance, centre[Y] + dy / distance


def _centre(box: Box, style: Style, toward: Point, square: bool) -> Point:
    return box.centre


def _lifeline(box: Box, style: Style, toward: Point, square: bool) -> Point:
    aside = style.number("strokeWidth", 1) / 2 - 1
    x = box.centre[X] + (-aside - 1 if toward[X] < box.centre[X] else aside)
    return x, min(box.bottom, max(toward[Y], box.y + style.number("size", 40)))


def _backbone(box: Box, style: Style, toward: Point, square: bool) -> Point:
    """A bus: links join its centre line wherever they come to it."""
    axis = Y if style.get("direction") in ("north", "south") else X
    middle = box.centre[1 - axis]
    aside = style.number("strokeWidth", 1) / 2 - 1 + style.number("backboneSize") / 2
    across = middle + (-aside - 1 if toward[1 - axis] < middle else aside)
    return on(axis, clamp(toward[axis], *span(box, axis)), across)


def _callout(box: Box, style: Style, toward: Point, square: bool) -> Point:
    """The body, without the strip that holds the tail."""
    tail = clamp(style.number("size", 30), 0, box.height)
    turns = QUARTER_TURNS.get(style.get("direction", ""), 0)
    axis = X if turns % 2 else Y
    if style.flag("flipV" if axis else "flipH"):  # Mirroring leaves this perimeter as it is.
        turns ^= 2
    body = list(box)
    body[axis] += tail if turns in (1, 2) else 0
    body[axis + 2] -= tail
    return _rectangle(Box(*body), style, toward, square)


def _polygon(corners: Callable[[Style, float], Sequence[Point]]) -> Perimeter:
    """`corners` gives shares of the box, for a shape that faces east and has a given length."""

    def perimeter(box: Box, style: Style, toward: Point, square: bool) -> Point:
        turns = QUARTER_TURNS.get(style.get("direction", ""), 0)
        shares = corners(style, (box.height if turns % 2 else box.width) or 1)
        for _ in range(turns):
            shares = [(1 - y, x) for x, y in shares]
        outline = [(box.x + x * box.width, box.y + y * box.height) for x, y in shares]
        start = centre = box.centre
        for axis in (Y, X) if square else ():
            if spans(box, 1 - axis, toward[1 - axis]):
                far_side = span(box, axis)[toward[axis] < centre[axis]]
                inside = spans(box, axis, toward[axis])
                start = on(axis, centre[axis] if inside else far_side, toward[1 - axis])
                break
        return _last_crossing(outline, start, toward) or centre

    return perimeter


def _last_crossing(outline: Sequence[Point], start: Point, finish: Point) -> Point | None:
    """Where a segment last crosses an outline."""
    dx, dy = finish[X] - start[X], finish[Y] - start[Y]
    reaches = []
    for (ax, ay), (bx, by) in zip(outline, (*outline[1:], outline[0]), strict=True):
        ex, ey, px, py = bx - ax, by - ay, ax - start[X], ay - start[Y]
        if cross := dx * ey - dy * ex:
            reach, share = (px * ey - py * ex) / cross, (px * dy - py * dx) / cross
            if max(abs(reach - 0.5), abs(share - 0.5)) <= 0.5 + 1e-6:
                reaches.append(reach)
    return (start[X] + dx * max(reaches), start[Y] + dy * max(reaches)) if reaches else None


def _rhombus(box: Box, style: Style, toward: Point, square: bool) -> Point:
    """A point in line with the centre leads to a corner, even from inside."""
    centre = box.centre
    for axis in (Y, X):
        if toward[1 - axis] == centre[1 - axis]:
            return on(axis, span(box, axis)[toward[axis] >= centre[axis]], centre[1 - axis])
    return _diamond(box, style, toward, square)


_diamond = _polygon(lambda *_: ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)))


def _inset(style: Style, length: float, share: float, most: float = 1) -> float:
    """How far a slanted side leans in, as a share of the length."""
    fixed = style.flag("fixedSize")
    return clamp(
        style.number("size", 20) / length if fixed else style.number("size", share), 0, most
    )


def _hexagon(style: Style, length: float) -> Sequence[Point]:
    s = _inset(style, length, 0.25)
    return (s, 0), (1 - s, 0), (1, 0.5), (1 - s, 1), (s, 1), (0, 0.5)


def _parallelogram(style: Style, length: float) -> Sequence[Point]:
    s = _inset(style, length, 0.2, 0.5 if style.flag("fixedSize") else 1)
    return (s, 0), (1, 0), (1 - s, 1), (0, 1)


def _trapezoid(style: Style, length: float) -> Sequence[Point]:
    s = _inset(style, length, 0.2, 0.5 if style.flag("fixedSize") else 1)
    return (s, 0), (1 - s, 0), (1, 1), (0, 1)


def _step(style: Style, length: float) -> Sequence[Point]:
    s = _inset(style, length, 0.2)
    return (0, 0), (1 - s, 0), (1, 0.5), (1 - s, 1), (0, 1), (s, 0.5)


PERIMETERS: dict[str, Perimeter] = {
    "rectanglePerimeter": _rectangle,
    "orthogonalPerimeter": _always_square,
    "ellipsePerimeter": _ellipse,
    "centerPerimeter": _centre,
    "lifelinePerimeter": _lifeline,
    "backbonePerimeter": _backbone,
    "calloutPerimeter": _callout,
    "rhombusPerimeter": _rhombus,
    "trianglePerimeter": _polygon(lambda *_: ((0, 0), (1, 0.5), (0, 1))),
    "hexagonPerimeter": _polygon(_hexagon),
    "hexagonPerimeter2": _polygon(_hexagon),
    "parallelogramPerimeter": _polygon(_parallelogram),
    "trapezoidPerimeter": _polygon(_trapezoid),
    "stepPerimeter": _polygon(_step),
}
