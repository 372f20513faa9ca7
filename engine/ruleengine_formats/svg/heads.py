"""Which head a few small figures draw, told from their geometry."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from ruleengine import Head, Paint, Point

from .marks import Figure

_Sign = str
"""A head, or a part of one: a bar, a fork, a chevron, a cross, a ring or a dot."""
_BY_SIGNS: dict[tuple[_Sign, ...], Head] = {
    (): "none",
    ("chevron",): "open",
    ("bar", "chevron"): "hollow-triangle",
    ("ring",): "hollow-circle",
    ("dot",): "filled-circle",
    ("bar",): "one",
    ("fork",): "many",
    ("bar", "ring"): "zero-or-one",
    ("bar", "bar"): "exactly-one",
    ("fork", "ring"): "zero-or-many",
    ("bar", "fork"): "one-or-many",
    **{(head,): head for head in get_args(Head)},
}
_STRAIGHT = 0.25  # A stroke that slopes less than this runs along the link, or across it.
_POINTED = 0.4  # An end narrower than this share of the shape's width is a point.
_PLAIN_FILL, _CONTRAST = 40, 100  # Of 255: the chroma of a page's colour, and its gap from ink.


def head_of(figures: Sequence[Figure], outward: Point, notched: Head = "filled") -> Head:
    """`notched` is what a solid arrowhead with a notch in its back means to this producer."""
    # From here on, a point's real part runs towards the tip and its imaginary part across.
    turn = complex(*outward).conjugate()
    signs: list[_Sign] = []
    strokes: list[tuple[complex, complex]] = []
    for figure in figures:
        for contour in figure.contours:
            points = [complex(x, y) * turn for x, y in contour.points]
            if figure.tag in ("circle", "ellipse"):
                signs.append("ring" if _is_hollow(figure.paint) else "dot")
            elif _is_solid(figure, contour.closed, len(points)):
                signs.append(_solid(points, _is_hollow(figure.paint), notched))
            else:
                strokes += pairwise(points)
    signs += _stroked(strokes) if strokes else ()
    return _BY_SIGNS.get(tuple(sorted(signs)), "other")


def _is_solid(figure: Figure, closed: bool, corners: int) -> bool:
    is_filled = figure.paint.fill != "none" and not _is_hollow(figure.paint)
    return corners > 2 and (closed or is_filled)


def _solid(points: list[complex], is_hollow: bool, notched: Head) -> _Sign:
    along, across = sorted(p.real for p in points), sorted(p.imag for p in points)
    back, depth, width = along[0], along[-1] - along[0], across[-1] - across[0]
    if depth <= width / 3:
        return "bar"
    if len(points) == 3 and along[1] - back <= depth / 5:  # By far the commonest.
        return "hollow-triangle" if is_hollow else "filled"

    def is_pointed(at: float) -> bool:
        near = [p.imag for p in points if abs(p.real - at) <= depth / 5]
        return max(near) - min(near) < _POINTED * width

    if not is_pointed(along[-1]):
        return "fork" if len(points) > 3 and is_pointed(back) else "other"
    if is_pointed(back):
        return "hollow-diamond" if is_hollow else "filled-diamond"
    if is_hollow:
        return "hollow-triangle"
    axis = (across[0] + across[-1]) / 2
    on_axis = (p.real - back for p in points if abs(p.imag - axis) < width / 5)
    return notched if any(0.15 * depth < at < 0.75 * depth for at in on_axis) else "filled"


def _stroked(strokes: list[tuple[complex, complex]]) -> Iterator[_Sign]:
    across = [end.imag for stroke in strokes for end in stroke]
    axis, width = (min(across) + max(across)) / 2, max(across) - min(across)
    slanted: set[_Sign] = set()
    for stroke in strokes:
        inner, outer = sorted((end - axis * 1j for end in stroke), key=lambda end: abs(end.imag))
        step = outer - inner
        if abs(step.imag) <= _STRAIGHT * abs(step.real):
            continue
        if abs(step.real) <= _STRAIGHT * abs(step.imag):
            yield "bar"
        elif abs(inner.imag) > width / 4:
            slanted.add("cross")
        else:
            slanted.add("fork" if step.real > 0 else "chevron")
    yield from slanted


def _is_hollow(paint: Paint) -> bool:
    """It has no fill, or an outline round what can only be the colour of the page."""
    if (
        paint.fill == "none"
        or not (paint.fill and paint.stroke)
        or paint.stroke in ("none", paint.fill)
    ):
        return paint.fill == "none"
    fill, stroke = bytes.fromhex(paint.fill[1:]), bytes.fromhex(paint.stroke[1:])
    return max(fill) - min(fill) < _PLAIN_FILL and abs(sum(fill) - sum(stroke)) > 3 * _CONTRAST
