"""Lengths, transforms and viewports."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from ruleengine import Box, Point
from ruleengine.reading.xml import Node

_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d+)?"
_NUMBERS = re.compile(_NUMBER)
_LENGTH = re.compile(rf"({_NUMBER})([a-z%]*)")
_PIXELS = {"pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "rem": 16}
_DEGREES = {"turn": 360, "grad": 0.9, "rad": 180 / math.pi}
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}


def numbers(text: str) -> list[float]:
    return list(map(float, _NUMBERS.findall(text)))


def length(text: str | None, whole: float = 1, em: float = 16, default: float = 0) -> float:
    """The first length in `text`, in user units. A percentage is a share of `whole`."""
    if not (found := text and _LENGTH.match(text.lstrip())):
        return default
    if not found[2]:
        return float(found[1])
    relative = {"%": whole / 100, "em": em, "ex": em / 2}
    return float(found[1]) * relative.get(found[2], _PIXELS.get(found[2], 1))


class Matrix(NamedTuple):
    """An affine map, with its terms in the order of SVG's `matrix()`."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def __matmul__(self, inner: "Matrix") -> "Matrix":
        a, b, c, d, e, f = self
        p, q, r, s, x, y = inner
        linear = a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s
        return Matrix(*linear, a * x + c * y + e, b * x + d * y + f)

    def map(self, points: Iterable[Point]) -> tuple[Point, ...]:
        if self is IDENTITY:
            return tuple(points)
        a, b, c, d, e, f = self
        return tuple([(a * x + c * y + e, b * x + d * y + f) for x, y in points])

    @property
    def scale(self) -> float:
        return math.sqrt(abs(self.a * self.d - self.b * self.c))

    @property
    def rotation(self) -> float:
        """Degrees clockwise."""
        return round(math.degrees(math.atan2(self.b, self.a)), 2)


IDENTITY = Matrix()


def shift(x: float, y: float = 0) -> Matrix:
    return Matrix(e=x, f=y)


def turn(degrees: float, x: float = 0, y: float = 0) -> Matrix:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return shift(x, y) @ Matrix(cos, sin, -sin, cos) @ shift(-x, -y)


def transform(text: str) -> Matrix:
    """A list of transforms. One that cannot be read does nothing, as in a browser."""
    matrix = Matrix()
    for name, arguments in re.findall(r"\b(\w++)\s*\(([^()]*)\)", text):
        values = [float(n) * _DEGREES.get(unit, 1) for n, unit in _LENGTH.findall(arguments)]
        if not (all(map(math.isfinite, values)) and (step := _step(name.lower(), values))):
            return Matrix()
        matrix @= step
    return matrix


def _step(name: str, values: list[float]) -> Matrix | None:
    match name, len(values):
        case "matrix", 6:
            return Matrix(*values)
        case ("translate", 1 | 2) | ("translatex", 1):
            return shift(*values)
        case "translatey", 1:
            return shift(0, *values)
        case "scale", 1 | 2:
            return Matrix(a=values[0], d=values[-1])
        case "scalex", 1:
            return Matrix(a=values[0])
        case "scaley", 1:
            return Matrix(d=values[0])
        case "rotate", 1 | 3:
            return turn(*values)
        case "skewx", 1:
            return Matrix(c=math.tan(math.radians(values[0])))
        case "skewy", 1:
            return Matrix(b=math.tan(math.radians(values[0])))
    return None


def origin(text: str, frame: Box) -> Point:
    """The point of a frame that a `transform-origin` names."""
    x, y, *_ = [*(text.split() or ["0", "0"]), "center"]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    across, down = length(_SIDES.get(x, x), frame.width), length(_SIDES.get(y, y), frame.height)
    return frame.x + across, frame.y + down


def view_box(node: Node) -> Box | None:
    values = numbers(node.get("viewBox", ""))
    return Box(*values) if len(values) == 4 and min(values[2:]) > 0 else None


def fitted(view: Box, port: Box, aspect: str) -> Matrix:
    """The map that shows `view` in `port`, by the rule of `preserveAspectRatio`."""
    across, down = port.width / view.width, port.height / view.height
    if "none" not in aspect:
        across = down = (max if "slice" in aspect else min)(across, down)
    x, y = (0 if f"{axis}Min" in aspect else 1 if f"{axis}Max" in aspect else 0.5 for axis in "xY")
    left = port.x + x * (port.width - view.width * across) - view.x * across
    top = port.y + y * (port.height - view.height * down) - view.y * down
    return Matrix(across, 0, 0, down, left, top)
