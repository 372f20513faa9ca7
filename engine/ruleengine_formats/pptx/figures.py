"""What a shape's geometry draws: a figure with an outline, or the route of a line."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine import Box, Point
from ruleengine.reading import xml
from ruleengine.reading.arithmetic import bezier
from ruleengine.reading.drawingml import WHOLE, attribute, every, find
from ruleengine.reading.xml import Node

from .custom_geometry import CustomGeometry
from .presets import PRESETS, UNKNOWN, ShapeFigure
from .shapes import SlideShape

FREEFORM = "freeform"
BLOCK_ARROWS = {
    "rightArrow": ((0, 0.5), (1, 0.5)),
    "leftArrow": ((1, 0.5), (0, 0.5)),
    "downArrow": ((0.5, 0), (0.5, 1)),
    "upArrow": ((0.5, 1), (0.5, 0)),
    "leftRightArrow": ((0, 0.5), (1, 0.5)),
    "upDownArrow": ((0.5, 0), (0.5, 1)),
}
"""From the tail to the tip, as fractions of the box."""
_STRAIGHT = ("line", "straightConnector1")
_SEGMENTS = {
    f"{kind}Connector{count}": count for kind in ("bent", "curved") for count in range(2, 6)
}
_MOST_CORNERS = 200  # An outline with more is artwork.


class LinePath(NamedTuple):
    points: Sequence[Point]
    """From the corner of the box, before any flip."""
    curved: bool = False


class ShapeGeometry:
    def __init__(self, shape: SlideShape, box: Box) -> None:
        self._node = shape.inherited("prstGeom", "custGeom")
        self._width, self._height = box.width, box.height
        self._custom = None
        self.kind = attribute(self._node, "prst") or ("line" if shape.tag == "cxnSp" else "rect")
        """The preset's name, or `FREEFORM`."""
        if self._node is not None and xml.local_name(self._node) == "custGeom":
            self.kind, self._custom = FREEFORM, CustomGeometry(self._node, box.width, box.height)
        self._strokes = list(self._custom.strokes()) if self._custom else []

    def figure(self) -> ShapeFigure:
        if self._custom is None:
            preset = PRESETS.get(self.kind, UNKNOWN)
            stated = _adjustments(self._node) if preset.adjustments else {}
            return preset.figure(self._width, self._height, stated)
        match self._strokes:
            case [only] if only.closed and 3 <= len(only.points) <= _MOST_CORNERS:
                return ShapeFigure(self._custom.text_rectangle, "polygon", only.points)
        return ShapeFigure(self._custom.text_rectangle)

    def route(self) -> LinePath | None:
        """None unless it is one open stroke."""
        width, height = self._width, self._height
        if self.kind in _STRAIGHT:
            return LinePath([(0, 0), (width, height)])
        if self.kind == "lineInv":
            return LinePath([(0, height), (width, 0)])
        if self.kind in _SEGMENTS:
            corners = _elbows(width, height, _SEGMENTS[self.kind], _adjustments(self._node))
            return LinePath(_rounded(corners), True) if "curved" in self.kind else LinePath(corners)
        match self._strokes:
            case [only] if not only.closed:
                return LinePath(only.points, only.curved)
        return None


def _adjustments(geometry: Node | None) -> dict[str, float]:
    """As shares of 1, by name."""
    found = {}
    for guide in every(find(geometry, "avLst")):
        digits = guide.get("fmla", "").removeprefix("val ").partition(".")[0]
        if digits.removeprefix("-").isdecimal() and len(digits) < 16:
            found[guide.get("name", "")] = int(digits) / WHOLE
    return found


def _elbows(width: float, height: float, segments: int, stated: dict[str, float]) -> list[Point]:
    """Horizontal and vertical segments alternate. Adjustments place all but the last two."""
    points: list[Point] = [(0, 0)]
    for index in range(segments):
        reach = stated.get(f"adj{index + 1}", 0.5) if index < segments - 2 else 1
        x, y = points[-1]
        points.append((x, height * reach) if index % 2 else (width * reach, y))
    return points


def _rounded(points: list[Point]) -> list[Point]:
    """A curved connector rounds each elbow from the middle of one segment to that of the next."""
    corners = points[1:-1]
    knots = [points[0], *map(_halfway, corners, corners[1:]), points[-1]]
    curve = [points[0]]
    for start, corner, end in zip(knots, corners, knots[1:], strict=False):
        curve += bezier(start, _halfway(start, corner), _halfway(corner, end), end)
    return curve


def _halfway(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
