"""What a shape and its members draw together, taken as one thing."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine import Box, Paint

from .frames import PIXELS_PER_INCH, box_around
from .outlines import Outline, area_of, outline_of
from .paint import UNPAINTED, number, paint_of
from .shapes import Shape

_BODY_SHARE = 0.85  # A part that covers so much of the whole gives it its outline and its paint.


class Part(NamedTuple):
    """One shape that leaves ink."""

    shape: Shape
    paint: Paint
    points: list[complex]


class Figure(NamedTuple):
    box: Box
    rotation: float
    outline: Outline
    paint: Paint
    parts: Sequence[Part]
    """In paint order."""

    def fill_at(self, spot: Box) -> str | None:
        """The fill of the topmost part behind the middle of a label, such as a header."""
        middle = Box(*spot.centre, 0, 0)
        for part in reversed(self.parts):
            if part.paint.fill != "none" and box_around(part.points).holds(middle):
                is_plain = part.paint.opacity == 1 and not part.paint.gradient
                return part.paint.fill if is_plain else None
        return "none"


def parts_of(shapes: Sequence[Shape]) -> list[Part]:
    parts = []
    for shape in shapes:
        if shape.type == "Foreign":
            parts.append(Part(shape, paint_of(shape), shape.frame.corners(shape.size)))
        elif shape.paths:
            paint = paint_of(shape)
            fills, strokes = paint.fill != "none", paint.stroke != "none"
            inked = (p for p in shape.paths if (fills and p.fills) or (strokes and p.strokes))
            if points := [point for path in inked for point in path.points]:
                parts.append(Part(shape, paint, points))
    return parts


def figure_of(shape: Shape, parts: Sequence[Part]) -> Figure:
    """Its box is that of the ink, which need not be the box that Visio shows handles on."""
    rotation = shape.frame.rotation % 180
    if not parts:
        box = box_around(shape.frame.corners(shape.size), rotation)
        return Figure(box, rotation, Outline("rectangle"), UNPAINTED, parts)
    box = box_around([point for part in parts for point in part.points], rotation)
    bodies = [
        part
        for part in parts
        if len(parts) == 1 or box_around(part.points, rotation).area >= _BODY_SHARE * box.area
    ]
    if not bodies:
        return Figure(box, rotation, Outline(), Paint(), parts)
    body = next((part for part in reversed(bodies) if part.paint.fill != "none"), bodies[0])
    paint = body.paint
    if paint.stroke == "none" and (edged := [b for b in bodies if b.paint.stroke != "none"]):
        line = edged[-1].paint
        paint = Paint(
            paint.fill, line.stroke, line.stroke_width, paint.opacity, line.dashed, paint.gradient
        )
    return Figure(box, rotation, _outline(body.shape, box, rotation), paint, parts)


def _outline(body: Shape, box: Box, rotation: float) -> Outline:
    if body.type == "Foreign":
        return Outline("rectangle")
    closed = [path for path in body.paths if path.closed]
    if not closed:
        return Outline()
    path = max(closed, key=lambda path: area_of(path.points)) if len(closed) > 1 else closed[0]
    is_whole = len(body.paths) == 1 or box_around(path.points, rotation).area >= 0.98 * box.area
    rounding = max(number(body, "Rounding"), 0) * PIXELS_PER_INCH
    return outline_of(path, box, rotation, rounding) if is_whole else Outline()
