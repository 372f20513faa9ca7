"""The outline that a style's shape is drawn with. A library symbol's is mostly unknown."""

from collections.abc import Callable
from math import cos, pi, sin

from ruleengine import Point, Shape

from .styles import Style

Corners = list[Point]

_PLAIN: dict[Shape, str] = {
    "rectangle": """label rect rectangle swimlane table tableRow partialRectangle process process2
        ext internalStorage message plus component module html flowchart.process bpmn.task
        flowchart.predefined_process flowchart.internal_storage flowchart.terminator basic.rect
        aws4.resourceIcon aws4.productIcon aws4.group aws4.groupCenter archimate3.application
        umlFrame""",
    "ellipse": """ellipse doubleEllipse startState endState orEllipse sumEllipse lineEllipse
        flowchart.start_1 flowchart.start_2 flowchart.on-page_reference flowchart.or bpmn.event""",
    "diamond": "rhombus flowchart.decision bpmn.gateway2",
}
_SHAPES = {name: shape for shape, names in _PLAIN.items() for name in names.split()}


def silhouette(style: Style, width: float, height: float) -> tuple[Shape, tuple[Point, ...]]:
    """The kind of outline and, for a polygon, its corners as fractions of the box."""
    name = style.get("shape", "label").removeprefix("mxgraph.")
    if (
        name in _SHAPES
        or name not in _POLYGONS
        or "participant" in style
        or min(width, height) <= 0
    ):
        return _SHAPES.get(name, "unknown"), ()
    mirrored, upturned = style.flag("flipH"), style.flag("flipV")
    return "polygon", tuple(
        (1 - x if mirrored else x, 1 - y if upturned else y)
        for x, y in corners_of(name, style, width, height)
    )


def corners_of(name: str, style: Style, width: float, height: float) -> Corners:
    """A named polygon as fractions of its box, facing the style's direction."""
    corners = _POLYGONS[name](style, *((height, width) if style.turns % 2 else (width, height)))
    for _ in range(style.turns):
        corners = [(1 - y, x) for x, y in corners]
    return corners


def _slant(style: Style, width: float, share: float, most: float) -> float:
    """How far a slanted side cuts in: `size` is in pixels if `fixedSize`, else a share."""
    if style.flag("fixedSize"):
        return _within(style.number("size", 20) / width, most)
    return _within(style.number("size", share))


def _within(share: float, most: float = 1) -> float:
    return max(0, min(share, most))


def _hexagon(style: Style, width: float, _: float) -> Corners:
    cut = _slant(style, width, 0.25, 0.5)
    return [(cut, 0), (1 - cut, 0), (1, 0.5), (1 - cut, 1), (cut, 1), (0, 0.5)]


def _chevron(style: Style, width: float, _: float) -> Corners:
    cut = _slant(style, width, 0.2, 1)
    return [(0, 0), (1 - cut, 0), (1, 0.5), (1 - cut, 1), (0, 1), (cut, 0.5)]


def _parallelogram(style: Style, width: float, _: float) -> Corners:
    cut = _slant(style, width, 0.2, 0.5)
    return [(cut, 0), (1, 0), (1 - cut, 1), (0, 1)]


def _trapezoid(style: Style, width: float, _: float) -> Corners:
    cut = _slant(style, width, 0.2, 0.5)
    return [(cut, 0), (1 - cut, 0), (1, 1), (0, 1)]


def _cylinder(style: Style, _: float, height: float) -> Corners:
    lid = _within(style.number("size", 15) / height, 0.5)
    arc = [(0.5 - cos(pi * n / 6) / 2, lid - lid * sin(pi * n / 6)) for n in range(7)]
    return arc + [(1 - x, 1 - y) for x, y in arc]


def _note(style: Style, width: float, height: float) -> Corners:
    fold = style.number("size", 30)
    return [(0, 0), (1 - _within(fold / width), 0), (1, _within(fold / height)), (1, 1), (0, 1)]


def _document(style: Style, _width: float, _height: float) -> Corners:
    wave = _within(style.number("size", 0.3))
    return [(0, 0), (1, 0), (1, 1 - wave / 2), (0.75, 1 - wave), (0.25, 1), (0, 1 - wave / 2)]


def _lifeline(style: Style, width: float, height: float) -> Corners:
    """A head on a stem that is one unit thick."""
    head, stem = _within(style.number("size", 40) / height), _within(0.5 / width, 0.5)
    right = [(1.0, 0.0), (1, head), (0.5 + stem, head), (0.5 + stem, 1)]
    return right + [(1 - x, y) for x, y in reversed(right)]


_POLYGONS: dict[str, Callable[[Style, float, float], Corners]] = {
    "triangle": lambda *_: [(0, 0), (1, 0.5), (0, 1)],
    "rhombus": lambda *_: [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
    "umlLifeline": _lifeline,
    "hexagon": _hexagon,
    "step": _chevron,
    "parallelogram": _parallelogram,
    "trapezoid": _trapezoid,
    "note": _note,
    "document": _document,
    **dict.fromkeys(("cylinder", "cylinder2", "cylinder3", "datastore"), _cylinder),
}
