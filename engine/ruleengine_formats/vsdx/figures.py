"""Combines a shape and its members into one box, outline and paint."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Paint

from .appearances import UNPAINTED
from .frames import box_around
from .geometry import Path
from .outlines import Outline, area_of, outline_of
from .shapes import VisioShape

_LEAST_ENCLOSED = 0.45  # A diamond or a triangle encloses half of its box.
_BODY_SHARE = 0.85  # A part that covers so much of the whole gives it its outline and its paint.
_WITH_DEPTH = 1.5  # A shadow or a 3-D side makes a shape's area at most this many times larger.
_TILING_SLACK = 0.01
_RING_CORNERS = 8, 200  # With fewer it has no hole, and with more it is artwork.


class PaintedShape(NamedTuple):
    """One shape that draws something."""

    shape: VisioShape
    paint: Paint
    paths: list[Path]
    """A picture has none."""
    points: list[complex]


class CombinedFigure(NamedTuple):
    box: Box
    rotation: float
    outline: Outline
    paint: Paint
    parts: Sequence[PaintedShape]
    """In paint order."""

    def fill_at(self, spot: Box) -> str | None:
        """The fill of the topmost part behind the middle of a label, such as a header."""
        middle = Box(*spot.centre, 0, 0)
        for part in reversed(self.parts):
            if part.paint.fill != "none" and box_around(part.points).holds(middle):
                is_plain = part.paint.opacity == 1 and not part.paint.gradient
                return part.paint.fill if is_plain else None
        return "none"


def parts_of(shapes: Sequence[VisioShape]) -> list[PaintedShape]:
    return [part for shape in shapes if (part := _part(shape))]


def _part(shape: VisioShape) -> PaintedShape | None:
    paint, paths = shape.appearance.paint, shape.trace()
    filled = paint.fill != "none" and any(_takes_a_fill(path, shape) for path in paths)
    stroked = paint.stroke != "none" and any(path.strokes for path in paths)
    stroke, dashed = (paint.stroke, paint.dashed) if stroked else ("none", False)
    if shape.type == "Foreign":
        return PaintedShape(
            shape, Paint(None, stroke, paint.stroke_width), [], _picture_corners(shape)
        )
    if not (filled or stroked):
        return None
    if not filled:
        paint = Paint("none", stroke, paint.stroke_width, dashed=dashed)
    elif stroke != paint.stroke:
        paint = evolve(paint, stroke=stroke, dashed=dashed)
    if filled and shape.appearance.has_gradient_stops:
        paint = _with_stops(paint, shape)
    inked = [path for path in paths if (filled and path.fills) or (stroked and path.strokes)]
    if filled and not shape.is_1d and _is_a_ring([path for path in paths if path.fills]):
        paint = Paint("none", paint.fill, paint.stroke_width)
    return PaintedShape(shape, paint, inked, [point for path in inked for point in path.points])


def _takes_a_fill(path: Path, shape: VisioShape) -> bool:
    """Visio fills an open path as if it were closed, unless that is a line's or a connector's."""
    return path.fills and len(path.points) > 2 and (path.closed or not shape.is_1d)


def _is_a_ring(paths: Sequence[Path]) -> bool:
    """Visio fills what is inside an odd number of a shape's paths, so a frame has a hole."""
    points = [point for path in paths for point in path.points]
    if not _RING_CORNERS[0] <= len(points) <= _RING_CORNERS[1]:
        return False
    x, y = box_around(points).centre
    edges = (edge for path in paths for edge in pairwise([*path.points, path.points[0]]))
    crossings = [
        a.real + (y - a.imag) / (b.imag - a.imag) * (b.real - a.real) > x
        for a, b in edges
        if (a.imag > y) != (b.imag > y)
    ]
    return crossings.count(True) == crossings.count(False) == 2


def _with_stops(paint: Paint, shape: VisioShape) -> Paint:
    stops = [row.get("GradientStopColor", "") for row in shape.rows("FillGradient").values()]
    first, last = (shape.page.document.color(stops[at]) if stops else None for at in (0, -1))
    return evolve(paint, fill=first if last else None, gradient=last if first else None)


def _picture_corners(shape: VisioShape) -> list[complex]:
    """A picture is cropped by its shape's box, and may not fill it."""
    number, (width, height) = shape.cells.number, (shape.size.real, shape.size.imag)
    x, y = number("ImgOffsetX"), number("ImgOffsetY")
    low = complex(max(x, 0), max(y, 0))
    right, top = x + number("ImgWidth", width), y + number("ImgHeight", height)
    return shape.frame.inner(low, 0).corners(complex(min(right, width), min(top, height)) - low)


def figure_of(shape: VisioShape, parts: Sequence[PaintedShape]) -> CombinedFigure:
    """Its box is that of its ink, which need not be the box that Visio shows handles on."""
    rotation = shape.frame.rotation % 180
    if not parts:
        box = box_around(shape.frame.corners(shape.size), rotation)
        return CombinedFigure(box, rotation, Outline("rectangle"), UNPAINTED, parts)
    box = box_around([point for part in parts for point in part.points], rotation)
    is_zone = shape.is_zone
    if len(parts) == 1 and not is_zone:
        return CombinedFigure(
            box, rotation, _outline(parts[0], box, rotation), parts[0].paint, parts
        )
    stated = box_around(shape.frame.corners(shape.size), rotation)
    boxes = [box_around(part.points, rotation) for part in parts]
    if is_zone and box.area < stated.area / 2:  # A phase of a flowchart draws only its header.
        return CombinedFigure(stated, rotation, Outline("rectangle"), UNPAINTED, parts)
    if is_zone:
        box = _body_beside_a_tab(boxes, box) or box
    elif box.area <= _WITH_DEPTH * stated.area and any(_is_same(own, stated) for own in boxes):
        box = stated  # What stands out from its face is a shadow, or the depth of a 3-D box.
    bodies = [part for part, own in zip(parts, boxes, strict=True) if _is_body(part, own, box)]
    if tile := _lowest_tile(parts, box):
        return CombinedFigure(box, rotation, Outline("rectangle"), tile.paint, parts)
    if not bodies:
        return CombinedFigure(box, rotation, Outline(), _paint_without_a_body(parts), parts)
    # The topmost that is filled. One of several paths may be a mere ring, so it comes second.
    body = max(reversed(bodies), key=lambda part: (part.paint.fill != "none", len(part.paths) < 2))
    paint = body.paint
    if paint.stroke == "none" and (edged := [b for b in bodies if b.paint.stroke != "none"]):
        line = edged[-1].paint
        paint = evolve(
            paint, stroke=line.stroke, stroke_width=line.stroke_width, dashed=line.dashed
        )
    return CombinedFigure(box, rotation, _outline(body, box, rotation), paint, parts)


def _is_same(one: Box, other: Box) -> bool:
    return one.holds(other, 1) and other.holds(one, 1)


def _is_body(part: PaintedShape, own: Box, whole: Box) -> bool:
    """Whether the part covers nearly the whole figure, and is more than a border round it."""
    if not (whole.holds(own, 1) and own.area >= _BODY_SHARE * whole.area):
        return False
    enclosed = (area_of(path.points) for path in part.paths if path.closed)
    return max(enclosed, default=whole.area) >= _LEAST_ENCLOSED * whole.area


def _lowest_tile(parts: Sequence[PaintedShape], whole: Box) -> PaintedShape | None:
    """If filled compartments tile one rectangle, as in a UML class, the lowest of them."""
    tiles = [part for part in parts if part.paint.fill != "none" and len(part.paths) == 1]
    gap = whole.area - sum(area_of(tile.paths[0].points) for tile in tiles)
    if len(tiles) < 2 or abs(gap) > _TILING_SLACK * whole.area:
        return None
    return max(tiles, key=lambda tile: box_around(tile.points).y)


def _body_beside_a_tab(boxes: Sequence[Box], whole: Box) -> Box | None:
    """A package's tab stands out from its body. The space next to the tab is outside it."""
    largest = max(boxes, key=lambda box: box.area)
    body = Box.union(box for box in boxes if abs(box.width - largest.width) < 1)  # Compartments.
    corners = (Box(*corner, 0, 0) for corner in whole.corners)
    is_filled_out = all(any(box.holds(corner, 1) for box in boxes) for corner in corners)
    return None if is_filled_out or body.area < whole.area / 2 else body


def _paint_without_a_body(parts: Sequence[PaintedShape]) -> Paint:
    """The fill is unknown, unless no part is filled."""
    return Paint("none" if all(part.paint.fill == "none" for part in parts) else None)


def _outline(body: PaintedShape, box: Box, rotation: float) -> Outline:
    """A picture's is not known, since it may have clear margins."""
    closed = [path for path in body.paths if path.closed]
    if not closed:
        return Outline()
    path = max(closed, key=lambda path: area_of(path.points)) if len(closed) > 1 else closed[0]
    is_whole = len(body.paths) == 1 or box_around(path.points, rotation).area >= 0.98 * box.area
    return (
        outline_of(path, box, rotation, body.shape.appearance.rounding) if is_whole else Outline()
    )
