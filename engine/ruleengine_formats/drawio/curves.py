"""The line that draw.io paints through the points of a curved link."""

from collections.abc import Sequence
from itertools import pairwise

from ruleengine import Point

from .styles import Style

_STEPS = 16  # For each span: within a pixel of a curve across a whole page.


def is_curved(link: Style) -> bool:
    return link.flag("curved") or link.flag("bezier")


def is_cubic(points: Sequence[Point], link: Style) -> bool:
    """With two controls to each span, `bezier=1` gives cubics. Otherwise it is as `curved=1`."""
    return link.flag("bezier") and len(points) % 3 == 1 and len(points) > 1


def along_curve(points: Sequence[Point], link: Style) -> tuple[Point, ...]:
    """Points that lie on the painted line, close together."""
    if len(points) < 3 or not is_curved(link):
        return tuple(points)
    controls = [complex(*point) for point in points]
    if is_cubic(points, link):
        spans = [controls[at : at + 4] for at in range(0, len(controls) - 1, 3)]
    else:
        inner = controls[1:-1]
        joints = [controls[0], *((a + b) / 2 for a, b in pairwise(inner)), controls[-1]]
        spans = [[a, control, b] for (a, b), control in zip(pairwise(joints), inner, strict=True)]
    return *(_at(span, step / _STEPS) for span in spans for step in range(_STEPS)), points[-1]


def _at(span: list[complex], share: float) -> Point:
    """De Casteljau's construction."""
    while len(span) > 1:
        span = [a + (b - a) * share for a, b in pairwise(span)]
    return span[0].real, span[0].imag
