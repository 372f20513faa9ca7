"""The outlines and text rectangles of the preset shapes, with the measures that ECMA-376 gives.

Each function takes a width, a height and the adjustments as shares of 1, whose defaults are the
standard's. Curves are left out where the box, or a few corners, are near enough.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ruleengine import Box, Point, Shape

_CORNER_INSET = 1 - math.sqrt(0.5)  # Of its radius: how far the middle of an arc is from a side.


class ShapeFigure(NamedTuple):
    """Points count from the corner of the box, before any flip."""

    text: Box
    shape: Shape = "unknown"
    corners: Sequence[Point] = ()
    radius: float = 0


def _between(left: float, top: float, right: float, bottom: float) -> Box:
    return Box(left, top, right - left, bottom - top)


def _polygon(text: Box, *corners: Point) -> ShapeFigure:
    return ShapeFigure(text, "polygon", corners)


def _rectangle(w: float, h: float) -> ShapeFigure:
    return ShapeFigure(Box(0, 0, w, h), "rectangle")


def _rounded(w: float, h: float, adj: float = 1 / 6) -> ShapeFigure:
    radius = min(w, h) * min(max(adj, 0), 0.5)
    return ShapeFigure(Box(0, 0, w, h).grown(-radius * _CORNER_INSET), "rectangle", (), radius)


def _ellipse(w: float, h: float) -> ShapeFigure:
    x, y = w / 2 * _CORNER_INSET, h / 2 * _CORNER_INSET
    return ShapeFigure(_between(x, y, w - x, h - y), "ellipse")


def _diamond(w: float, h: float) -> ShapeFigure:
    return ShapeFigure(Box(w / 4, h / 4, w / 2, h / 2), "diamond")


def _terminator(w: float, h: float) -> ShapeFigure:
    text = _between(0.047 * w, 0.146 * h, 0.953 * w, 0.854 * h)
    return ShapeFigure(text, "rectangle", (), min(0.161 * w, h / 2))


def _can(w: float, h: float, adj: float = 0.25) -> ShapeFigure:
    lid = min(min(w, h) * adj, h / 2)
    return ShapeFigure(_between(0, lid, w, h - lid / 2))


def _cube(w: float, h: float, adj: float = 0.25) -> ShapeFigure:
    d = min(w, h) * adj
    return _polygon(
        _between(0, d, w - d, h), (0, d), (d, 0), (w, 0), (w, h - d), (w - d, h), (0, h)
    )


def _folded_corner(w: float, h: float, adj: float = 1 / 6) -> ShapeFigure:
    return ShapeFigure(Box(0, 0, w, h - min(w, h) * adj), "rectangle")


def _triangle(w: float, h: float, adj: float = 0.5) -> ShapeFigure:
    return _polygon(Box(w * adj / 2, h / 2, w / 2, h / 2), (0, h), (w * adj, 0), (w, h))


def _parallelogram(w: float, h: float, adj: float = 0.25) -> ShapeFigure:
    slant = min(min(w, h) * adj, w)
    margin = (1 + 5 * slant / (w or 1)) / 12
    text = _between(w * margin, h * margin, w * (1 - margin), h * (1 - margin))
    return _polygon(text, (0, h), (slant, 0), (w, 0), (w - slant, h))


def _trapezoid(w: float, h: float, adj: float = 0.25) -> ShapeFigure:
    slant = min(min(w, h) * adj, w / 2)
    margin = 2 / 3 * slant / (w or 1)
    text = _between(w * margin, h * margin, w * (1 - margin), h)
    return _polygon(text, (0, h), (slant, 0), (w - slant, 0), (w, h))


def _hexagon(w: float, h: float, adj: float = 0.25) -> ShapeFigure:
    x = min(min(w, h) * adj, w / 2)
    margin = 1 / 12 + x / (3 * w or 1)
    text = _between(w * margin, h * margin, w * (1 - margin), h * (1 - margin))
    return _polygon(text, (0, h / 2), (x, 0), (w - x, 0), (w, h / 2), (w - x, h), (x, h))


def _octagon(w: float, h: float, adj: float = 0.29289) -> ShapeFigure:
    d = min(w, h) * min(adj, 0.5)
    top = (0, d), (d, 0), (w - d, 0), (w, d)
    return _polygon(Box(0, 0, w, h).grown(-d / 2), *top, *((w - x, h - y) for x, y in top))


def _home_plate(w: float, h: float, adj: float = 0.5) -> ShapeFigure:
    x = max(w - min(w, h) * adj, 0)
    return _polygon(Box(0, 0, (x + w) / 2, h), (0, 0), (x, 0), (w, h / 2), (x, h), (0, h))


def _chevron(w: float, h: float, adj: float = 0.5) -> ShapeFigure:
    d = min(min(w, h) * adj, w)
    text = _between(d, 0, w - d, h) if 2 * d < w else Box(0, 0, w, h)
    return _polygon(text, (0, 0), (w - d, 0), (w, h / 2), (w - d, h), (0, h), (d, h / 2))


def _right_arrow(w: float, h: float, adj1: float = 0.5, adj2: float = 0.5) -> ShapeFigure:
    x, y = max(w - min(w, h) * adj2, 0), h * (1 - min(adj1, 1)) / 2
    text = _between(0, y, x + (w - x) * 2 * y / (h or 1), h - y)
    return _polygon(text, (0, y), (x, y), (x, 0), (w, h / 2), (x, h), (x, h - y), (0, h - y))


def _left_right_arrow(w: float, h: float, adj1: float = 0.5, adj2: float = 0.5) -> ShapeFigure:
    x, y = min(min(w, h) * adj2, w / 2), h * (1 - min(adj1, 1)) / 2
    margin, half = x - x * 2 * y / (h or 1), ((x, h - y), (x, h), (0, h / 2), (x, 0), (x, y))
    text = _between(margin, y, w - margin, h - y)
    return _polygon(text, *half, *((w - px, h - py) for px, py in half))


def _right_arrow_callout(w: float, h: float, adj4: float = 0.64977) -> ShapeFigure:
    return ShapeFigure(Box(0, 0, w * adj4, h))


def _scaled(text: tuple[float, float, float, float], *corners: Point) -> Callable[..., ShapeFigure]:
    """A figure that only stretches. `text` is its left, top, right and bottom, as fractions."""

    def figure(w: float, h: float) -> ShapeFigure:
        room = _between(text[0] * w, text[1] * h, text[2] * w, text[3] * h)
        outline = [(x * w, y * h) for x, y in corners]
        return ShapeFigure(room, "polygon" if corners else "unknown", outline)

    return figure


class Preset(NamedTuple):
    draw: Callable[..., ShapeFigure]
    adjustments: tuple[str, ...] = ()
    """The names of those that `draw` takes."""
    mirrored: bool = False
    transposed: bool = False
    """It is drawn pointing right, and then mirrored, laid on its side, or both."""

    def figure(self, width: float, height: float, stated: dict[str, float]) -> ShapeFigure:
        w, h = (height, width) if self.transposed else (width, height)
        figure = self.draw(w, h, **{n: stated[n] for n in self.adjustments if n in stated})
        if not (self.mirrored or self.transposed):
            return figure

        def moved(point: Point) -> Point:
            x, y = w - point[0] if self.mirrored else point[0], point[1]
            return (y, x) if self.transposed else (x, y)

        text = Box.around(*map(moved, figure.text.corners))
        return figure._replace(text=text, corners=[*map(moved, figure.corners)])


def _four_ways(name: str, draw: Callable[..., ShapeFigure], *adjustments: str) -> dict[str, Preset]:
    ways = {
        "right": (False, False),
        "left": (True, False),
        "down": (False, True),
        "up": (True, True),
    }
    return {way + name: Preset(draw, adjustments, *turn) for way, turn in ways.items()}


_ADJ = ("adj",)
_WHOLE = 0, 0, 1, 1
_BOX = (0, 0), (1, 0), (1, 1), (0, 1)
_BY_NAMES = {
    "rect flowChartProcess frame bevel snip1Rect snip2SameRect snip2DiagRect snipRoundRect "
    "round1Rect round2SameRect round2DiagRect plaque": Preset(_rectangle),
    "wedgeRectCallout borderCallout1 borderCallout2 borderCallout3 callout1 callout2 callout3 "
    "accentCallout1 accentCallout2 accentBorderCallout1 accentBorderCallout2": Preset(_rectangle),
    "roundRect": Preset(_rounded, _ADJ),
    "flowChartAlternateProcess wedgeRoundRectCallout": Preset(_rounded),
    "ellipse flowChartConnector flowChartOr flowChartSummingJunction donut smileyFace noSmoking "
    "wedgeEllipseCallout teardrop": Preset(_ellipse),
    "diamond flowChartDecision flowChartSort": Preset(_diamond),
    "flowChartTerminator": Preset(_terminator),
    "can": Preset(_can, _ADJ),
    "cube": Preset(_cube, _ADJ),
    "foldedCorner": Preset(_folded_corner, _ADJ),
    "triangle": Preset(_triangle, _ADJ),
    "flowChartExtract": Preset(_triangle),
    "parallelogram": Preset(_parallelogram, _ADJ),
    "trapezoid": Preset(_trapezoid, _ADJ),
    "hexagon": Preset(_hexagon, _ADJ),
    "octagon": Preset(_octagon, _ADJ),
    "homePlate": Preset(_home_plate, _ADJ),
    "chevron": Preset(_chevron, _ADJ),
    "notchedRightArrow stripedRightArrow": Preset(_right_arrow, ("adj1", "adj2")),
    "leftRightArrow": Preset(_left_right_arrow, ("adj1", "adj2")),
    "upDownArrow": Preset(_left_right_arrow, ("adj1", "adj2"), transposed=True),
}
_STRETCHED = {
    "rtTriangle": _scaled((1 / 12, 7 / 12, 7 / 12, 11 / 12), (0, 0), (1, 1), (0, 1)),
    "pentagon": _scaled(
        (0.19, 0.24, 0.81, 1), (0, 0.38), (0.5, 0), (1, 0.38), (0.81, 1), (0.19, 1)
    ),
    "cloud": _scaled((0.138, 0.151, 0.791, 0.803)),
    "cloudCallout": _scaled((0.138, 0.151, 0.791, 0.803)),
    "flowChartPredefinedProcess": _scaled((1 / 8, 0, 7 / 8, 1), *_BOX),
    "flowChartInternalStorage": _scaled((1 / 8, 1 / 8, 1, 1), *_BOX),
    "flowChartInputOutput": _scaled((0.2, 0, 0.8, 1), (0, 1), (0.2, 0), (1, 0), (0.8, 1)),
    "flowChartManualInput": _scaled((0, 0.2, 1, 1), (0, 0.2), (1, 0), (1, 1), (0, 1)),
    "flowChartManualOperation": _scaled((0.2, 0, 0.8, 1), (0, 0), (1, 0), (0.8, 1), (0.2, 1)),
    "flowChartMerge": _scaled((0.25, 0, 0.75, 0.5), (0, 0), (1, 0), (0.5, 1)),
    "flowChartOffpageConnector": _scaled(
        (0, 0, 1, 0.8), (0, 0), (1, 0), (1, 0.8), (0.5, 1), (0, 0.8)
    ),
    "flowChartPreparation": _scaled(
        (0.2, 0, 0.8, 1), (0, 0.5), (0.2, 0), (0.8, 0), (1, 0.5), (0.8, 1), (0.2, 1)
    ),
    "flowChartDocument": _scaled((0, 0, 1, 0.802)),
    "flowChartMultidocument": _scaled((0, 0.17, 0.861, 0.962)),
    "flowChartMagneticDisk": _scaled((0, 1 / 3, 1, 5 / 6)),
    "flowChartMagneticDrum": _scaled((1 / 6, 0, 2 / 3, 1)),
    "flowChartOnlineStorage": _scaled((1 / 6, 0, 5 / 6, 1)),
    "flowChartDisplay": _scaled((1 / 6, 0, 5 / 6, 1)),
    "flowChartDelay": _scaled((0, 0.146, 0.854, 0.854)),
    "flowChartPunchedTape": _scaled((0, 0.2, 1, 0.8)),
    "flowChartPunchedCard": _scaled((0, 0.2, 1, 1)),
}
PRESETS = (
    {name: preset for names, preset in _BY_NAMES.items() for name in names.split()}
    | {name: Preset(draw) for name, draw in _STRETCHED.items()}
    | _four_ways("Arrow", _right_arrow, "adj1", "adj2")
    | _four_ways("ArrowCallout", _right_arrow_callout, "adj4")
)
UNKNOWN = Preset(_scaled(_WHOLE))
