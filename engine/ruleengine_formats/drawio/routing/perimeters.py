"""Where a link meets a shape. Only the `perimeter` style counts, never the drawn outline."""

import math
from collections.abc import Callable, Sequence

from ruleengine import Box, Point

from ..silhouettes import corners_of
from ..styles import Style
from .plane import X, Y, clamp, on, span, spans

Perimeter = Callable[[Box, Style, Point, bool], Point]
"""Given the next point of the route, and whether the link would rather arrive squarely."""


def _rectangle(box: Box, style: Style, toward: Point, square: bool) -> Point:
    if not square:
        return _along_ray(box, toward)
    x, y = toward
    if spans(box, X, x) and spans(box, Y, y):
        y = _along_ray(box, toward)[Y]
    return clamp(x, box.x, box.right), clamp(y, box.y, box.bottom)


def _along_ray(box: Box, toward: Point) -> Point:
    """Where a ray from the centre leaves the box."""
    (cx, cy), (x, y) = box.centre, toward
    dx, dy = (x - cx, y - cy) if math.hypot(x - cx, y - cy) > 1e-9 else (1, 0)
    reach = min(
        box.width / 2 / abs(dx) if dx else math.inf, box.height / 2 / abs(dy) if dy else math.inf
    )
    return cx + dx * reach, cy + dy * reach


def _always_square(box: Box, style: Style, toward: Point, square: bool) -> Point:
    return _rectangle(box, style, toward, True)


def _ellipse(box: Box, style: Style, toward: Point, square: bool) -> Point:
    """Worked out on the unit circle, of which the ellipse is a stretched copy."""
    centre, radii = box.centre, (box.width / 2, box.height / 2)
    if min(radii) < 0.5:
        return _rectangle(box, style, toward, square)
    exact = [(toward[axis] - centre[axis]) / radii[axis] for axis in (X, Y)]
    # The ray's direction is drawn from whole units, so a near miss of an axis lies on it.
    ray = [math.trunc(toward[axis] - centre[axis]) / radii[axis] for axis in (X, Y)]
    if not any(ray):
        return toward
    level = next((axis for axis in (Y, X) if abs(exact[axis]) <= 1), None)
    if square and ray[X] and level is not None:
        along = 1 - level
        reach = math.sqrt(1 - exact[level] ** 2) * (1 if exact[along] > -1 else -1)
        return on(along, centre[along] + reach * radii[along], toward[level])
    length = math.hypot(*ray)
    return centre[X] + ray[X] / length * radii[X], centre[Y] + ray[Y] / length * radii[Y]


def _centre(box: Box, style: Style, toward: Point, square: bool) -> Point:
    return box.centre


def _lifeline(box: Box, style: Style, toward: Point, square: bool) -> Point:
    aside = style.number("strokeWidth", 1) / 2 - 1
    x = box.centre[X] + (-aside - 1 if toward[X] < box.centre[X] else aside)
    return x, min(box.bottom, max(toward[Y], box.y + style.number("size", 40)))


def _backbone(box: Box, style: Style, toward: Point, square: bool) -> Point:
    """A bus: links join its centre line wherever they come to it."""
    axis = Y if style.turns % 2 else X
    middle = box.centre[1 - axis]
    aside = style.number("strokeWidth", 1) / 2 - 1 + style.number("backboneSize") / 2
    across = middle + (-aside - 1 if toward[1 - axis] < middle else aside)
    return on(axis, clamp(toward[axis], *span(box, axis)), across)


def _callout(box: Box, style: Style, toward: Point, square: bool) -> Point:
    """The body, without the strip that holds the tail."""
    tail = clamp(style.number("size", 30), 0, box.height)
    turns = style.turns
    axis = X if turns % 2 else Y
    if style.flag("flipV" if axis else "flipH"):  # Mirroring leaves this perimeter as it is.
        turns ^= 2
    body = list(box)
    body[axis] += tail if turns in (1, 2) else 0
    body[axis + 2] -= tail
    return _rectangle(Box(*body), style, toward, square)


def _polygon(name: str) -> Perimeter:
    def perimeter(box: Box, style: Style, toward: Point, square: bool) -> Point:
        shares = corners_of(name, style, box.width or 1, box.height or 1)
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
    return _polygon("rhombus")(box, style, toward, square)


PERIMETERS: dict[str, Perimeter] = {
    "rectanglePerimeter": _rectangle,
    "orthogonalPerimeter": _always_square,
    "ellipsePerimeter": _ellipse,
    "centerPerimeter": _centre,
    "lifelinePerimeter": _lifeline,
    "backbonePerimeter": _backbone,
    "calloutPerimeter": _callout,
    "rhombusPerimeter": _rhombus,
    "hexagonPerimeter2": _polygon("hexagon"),
    **{
        f"{name}Perimeter": _polygon(name)
        for name in ("triangle", "hexagon", "parallelogram", "trapezoid", "step")
    },
}
