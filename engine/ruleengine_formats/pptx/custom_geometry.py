"""Outlines that a file spells out: paths whose points are given by DrawingML's formulas."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ruleengine import Box, Point, limits
from ruleengine.reading import xml
from ruleengine.reading.arithmetic import bezier
from ruleengine.reading.drawingml import ANGLES_PER_DEGREE, EMU_PER_PIXEL, attribute, every, find
from ruleengine.reading.xml import Node

_STEPS = 8  # For each curve.
_RADIAN = math.radians(1 / ANGLES_PER_DEGREE)
_OPERATIONS: dict[str, Callable[[float, float, float], float]] = {
    "val": lambda x, y, z: x,
    "*/": lambda x, y, z: x * y / z if z else 0,
    "+-": lambda x, y, z: x + y - z,
    "+/": lambda x, y, z: (x + y) / z if z else 0,
    "?:": lambda x, y, z: y if x > 0 else z,
    "abs": lambda x, y, z: abs(x),
    "max": lambda x, y, z: max(x, y),
    "min": lambda x, y, z: min(x, y),
    "pin": lambda x, y, z: min(max(x, y), z),
    "mod": lambda x, y, z: math.hypot(x, y, z),
    "sqrt": lambda x, y, z: math.sqrt(abs(x)),
    "sin": lambda x, y, z: x * math.sin(y * _RADIAN),
    "cos": lambda x, y, z: x * math.cos(y * _RADIAN),
    "tan": lambda x, y, z: x * math.tan(y * _RADIAN),
    "at2": lambda x, y, z: math.atan2(y, x) / _RADIAN,
    "cat2": lambda x, y, z: x * math.cos(math.atan2(z, y)),
    "sat2": lambda x, y, z: x * math.sin(math.atan2(z, y)),
}
_FRACTION = re.compile(r"(\d?)(w|h|ss|c)d([1-9]\d?)")  # "wd2" is half the width.
_LARGEST = limits.COORDINATE * EMU_PER_PIXEL


class Stroke(NamedTuple):
    points: list[Point]
    closed: bool
    curved: bool


class CustomGeometry:
    """All that it gives is in pixels, from the corner of the box."""

    def __init__(self, node: Node, width: float, height: float) -> None:
        self._node = node
        w, h = width * EMU_PER_PIXEL, height * EMU_PER_PIXEL
        self._guides = {"w": w, "h": h, "r": w, "b": h, "hc": w / 2, "vc": h / 2, "l": 0, "t": 0}
        self._guides |= {"ss": min(w, h), "ls": max(w, h), "c": 360 * ANGLES_PER_DEGREE}
        for guide in (*every(find(node, "avLst")), *every(find(node, "gdLst"))):
            name, *operands = [*guide.get("fmla", "").split(), "0", "0", "0", "0"][:4]
            value = _OPERATIONS.get(name, _OPERATIONS["val"])(*map(self._value, operands))
            self._guides[guide.get("name", "")] = min(max(value, -_LARGEST), _LARGEST)

    @property
    def text_rectangle(self) -> Box:
        rectangle = find(self._node, "rect")
        left, top, right, bottom = (
            self._value(attribute(rectangle, side) or side) / EMU_PER_PIXEL for side in "ltrb"
        )
        return Box.around((left, top), (right, bottom))

    def strokes(self) -> Iterator[Stroke]:
        for path in every(find(self._node, "pathLst")):
            across, down = (
                self._guides[side] / (xml.number(path, side) or self._guides[side] or 1)
                for side in "wh"
            )
            for points, closed, curved in self._traced(path):
                scaled = [(x * across / EMU_PER_PIXEL, y * down / EMU_PER_PIXEL) for x, y in points]
                yield Stroke(scaled, closed or points[0] == points[-1], curved)

    def _traced(self, path: Node) -> list[Stroke]:
        strokes = [Stroke([(0, 0)], False, False)]
        for command in every(path):
            name, stroke = xml.local_name(command), strokes[-1]
            given = [(self._of(point, "x"), self._of(point, "y")) for point in every(command, "pt")]
            if name == "moveTo" and given:
                strokes.append(Stroke(given, False, False))
            elif name == "lnTo":
                stroke.points.extend(given)
            elif name == "close":
                strokes[-1] = stroke._replace(closed=True)
            elif name == "arcTo" or len(given) in (2, 3):
                start = stroke.points[-1]
                stroke.points.extend(bezier(start, *given) if given else self._arc(start, command))
                strokes[-1] = stroke._replace(curved=True)
        return [stroke for stroke in strokes if len(stroke.points) > 1]

    def _arc(self, start: Point, arc: Node) -> list[Point]:
        """Its angles are as seen from the centre of the ellipse."""
        across, down = self._of(arc, "wR"), self._of(arc, "hR")
        first, sweep = self._of(arc, "stAng") * _RADIAN, self._of(arc, "swAng") * _RADIAN
        seen = (first + sweep * step / _STEPS for step in range(_STEPS + 1))
        angles = (math.atan2(across * math.sin(angle), down * math.cos(angle)) for angle in seen)
        (x0, y0), *rest = ((across * math.cos(angle), down * math.sin(angle)) for angle in angles)
        return [(start[0] + x - x0, start[1] + y - y0) for x, y in rest]

    def _of(self, node: Node, name: str) -> float:
        return self._value(node.get(name, "0"))

    def _value(self, operand: str) -> float:
        if operand in self._guides:
            return self._guides[operand]
        if fraction := _FRACTION.fullmatch(operand):
            return int(fraction[1] or 1) * self._guides[fraction[2]] / int(fraction[3])
        try:
            return number if abs(number := float(operand)) <= _LARGEST else 0
        except ValueError:
            return 0
