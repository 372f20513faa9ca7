"""What a shape and its members draw together, taken as one thing."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine import Box, Paint

from .frames import box_around
from .outlines import Outline, area_of, outline_of
from .paint import UNPAINTED, paint_of, rounding_of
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
            parts.append(Part(shape, paint_of(shape), _picture_corners(shape)))
        elif shape.paths:
            paint = paint_of(shape)
            fills, strokes = paint.fill != "none", paint.stroke != "none"
            inked = (p for p in shape.paths if (fills and p.fills) or (strokes and p.strokes))
            if points := [point for path in inked for point in path.points]:
                parts.append(Part(shape, paint, points))
    return parts


def _picture_corners(shape: Shape) -> list[complex]:
    """A picture is cropped by its shape's box, and may not fill it."""
    number, (width, height) = shape.cells.number, (shape.size.real, shape.size.imag)
    x, y = number("ImgOffsetX"), number("ImgOffsetY")
    low = complex(max(x, 0), max(y, 0))
    right, top = x + number("ImgWidth", width), y + number("ImgHeight", height)
    return shape.frame.inner(low, 0).corners(complex(min(right, width), min(top, height)) - low)


def figure_of(shape: Shape, parts: Sequence[Part]) -> Figure:
    """Its box is that of the ink, which need not be the box that Visio shows handles on."""
    rotation = shape.frame.rotation % 180
    if not parts:
        box = box_around(shape.frame.corners(shape.size), rotation)
        return Figure(box, rotation, Outline("rectangle"), UNPAINTED, parts)
    box = box_around([point for part in parts for point in part.points], rotation)
    if len(parts) > 1 and shape.is_zone:
        box = _body_beside_a_tab(parts, box, rotation) or box
    bodies = [
        part
        for part in parts
        if len(parts) == 1 or box_around(part.points, rotation).area >= _BODY_SHARE * box.area
    ]
    if not bodies:
        return Figure(box, rotation, Outline(), _paint_without_a_body(parts), parts)
    body = next((part for part in reversed(bodies) if part.paint.fill != "none"), bodies[0])
    paint = body.paint
    if paint.stroke == "none" and (edged := [b for b in bodies if b.paint.stroke != "none"]):
        line = edged[-1].paint
        paint = Paint(
            paint.fill, line.stroke, line.stroke_width, paint.opacity, line.dashed, paint.gradient
        )
    return Figure(box, rotation, _outline(body.shape, box, rotation), paint, parts)


def _body_beside_a_tab(parts: Sequence[Part], whole: Box, rotation: float) -> Box | None:
    """A package's tab stands out from its body. The space next to the tab is outside it."""
    boxes = [box_around(part.points, rotation) for part in parts]
    body = max(boxes, key=lambda box: box.area)
    corners = (Box(*corner, 0, 0) for corner in whole.corners)
    is_filled_out = all(any(box.holds(corner, 1) for box in boxes) for corner in corners)
    return None if is_filled_out or body.area < whole.area / 2 else body


def _paint_without_a_body(parts: Sequence[Part]) -> Paint:
    """No one colour stands for it. A drawing of lines alone still hides nothing."""
    return Paint("none" if all(part.paint.fill == "none" for part in parts) else None)


def _outline(body: Shape, box: Box, rotation: float) -> Outline:
    if body.type == "Foreign":
        return Outline("rectangle")
    closed = [path for path in body.paths if path.closed]
    if not closed:
        return Outline()
    path = max(closed, key=lambda path: area_of(path.points)) if len(closed) > 1 else closed[0]
    is_whole = len(body.paths) == 1 or box_around(path.points, rotation).area >= 0.98 * box.area
    return outline_of(path, box, rotation, rounding_of(body)) if is_whole else Outline()
