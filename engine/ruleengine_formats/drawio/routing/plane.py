"""Points and boxes. An axis is 0 for x and 1 for y, so that one rule serves both directions."""

from ruleengine import Box, Point

X, Y = 0, 1


def on(axis: int, along: float, across: float) -> Point:
    """The point whose coordinate on `axis` is `along`."""
    return (across, along) if axis else (along, across)


def span(box: Box, axis: int) -> tuple[float, float]:
    return box[axis], box[axis] + box[axis + 2]


def spans(box: Box, axis: int, value: float) -> bool:
    return box[axis] <= value <= box[axis] + box[axis + 2]


def contains(box: Box, point: Point) -> bool:
    return spans(box, X, point[X]) and spans(box, Y, point[Y])


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))


def between(a: Box, b: Box, axis: int) -> float:
    """The middle of the gap between two boxes, or of their overlap."""
    (a_low, a_high), (b_low, b_high) = span(a, axis), span(b, axis)
    return (max(a_low, b_low) + min(a_high, b_high)) / 2
