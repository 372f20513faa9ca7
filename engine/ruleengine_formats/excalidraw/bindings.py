"""Updates an arrow's binding. The editor uses it to place the end when the shape is dragged."""

import math
from collections.abc import Mapping
from typing import Any

from ruleengine import Element, Point
from ruleengine.reading.arithmetic import turned


def rebound(binding: Mapping[str, Any], shape: Element, bend: Point, tip: Point) -> dict[str, Any]:
    """New values for those keys that a binding has, for an arrow that ends from `bend` to `tip`."""
    if not (shape.box and shape.box.area) or bend == tip:
        return {}
    box = shape.box
    bend, tip = (turned(point, -shape.rotation, box.centre) for point in (bend, tip))
    values = {
        "fixedPoint": [round((tip[axis] - box[axis]) / box[axis + 2], 4) for axis in (0, 1)],
        "focus": round(_focus(shape.shape, box.centre, box.width, box.height, bend, tip), 4),
    }
    return {key: value for key, value in values.items() if binding.get(key) is not None}


def _focus(outline: str, centre: Point, width: float, height: float, a: Point, b: Point) -> float:
    """How far beside the centre the line from a to b passes: from -1 to 1, at which it grazes."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    aside = dx * (centre[1] - a[1]) - dy * (centre[0] - a[0])
    reaches = abs(dy) * width / 2, abs(dx) * height / 2
    reach = {"ellipse": math.hypot(*reaches), "diamond": max(reaches)}.get(outline, sum(reaches))
    return min(max(aside / reach, -1), 1) + 0.0
