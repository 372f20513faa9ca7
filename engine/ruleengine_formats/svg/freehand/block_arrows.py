"""Arrows that are drawn as one filled shape, with no line."""

import math
from collections.abc import Sequence

from attrs import evolve

from ruleengine import Box, Point
from ruleengine.reading.steps import middle

from ..contours import Contour
from ..draft import Wire
from ..marks import Figure, Text
from ..proximity import meeting
from ..wires import wire

_CORNERS = 7  # The tip, and on each side a barb, a neck and a heel.


def split_off(figures: Sequence[Figure], texts: Sequence[Text]) -> tuple[list[Wire], list[Figure]]:
    """The arrows as lines, and the other figures. One that has text on it is a step, not a link."""
    axes = {figure: axis for figure in figures if (axis := _axis(figure))}
    if not axes:
        return [], list(figures)
    centres = [Box(*text.box.centre, 0, 0) for text in texts]
    written = meeting([figure.box for figure in axes], centres, texts)
    arrows = {f: _as_line(f, axes[f]) for f, on_it in zip(axes, written, strict=True) if not on_it}
    return list(arrows.values()), [figure for figure in figures if figure not in arrows]


def _axis(figure: Figure) -> tuple[Point, Point] | None:
    """The tail and the tip, if the figure is an arrow."""
    corners = figure.traced[0].points if figure.traced else ()
    if len(corners) != _CORNERS or len(figure.contours) > 1:
        return None
    for at, tip in enumerate(corners):
        barbs, necks, heels = sides = [
            (corners[at - n], corners[at + n - _CORNERS]) for n in (1, 2, 3)
        ]
        span = math.dist(*barbs)
        mirrored = all(abs(math.dist(a, tip) - math.dist(b, tip)) < span / 10 for a, b in sides)
        if mirrored and max(math.dist(*necks), math.dist(*heels)) < 0.9 * span:
            return middle(heels), tip
    return None


def _as_line(figure: Figure, axis: tuple[Point, Point]) -> Wire:
    paint = figure.paint
    if paint.stroke == "none":
        paint = evolve(paint, stroke=paint.fill)
    return wire(evolve(figure, paint=paint, heads=("none", "filled")), Contour(axis), (False, True))
