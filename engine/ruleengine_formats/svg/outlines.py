"""The one outline and the one paint of something that is drawn with several figures."""

import math
from collections.abc import Sequence
from typing import Any

import shapely
from attrs import evolve

from ruleengine import Box, Paint
from ruleengine.reading.colors import blended

from .marks import Figure
from .paints import XLINK_HREF
from .proximity import rectangle

_MOST = 0.6  # A fill that covers less than this share, such as a header's, is not the element's.
_ROUNDED_TIP = 0.04  # How far a rounded tip of a diamond falls short, as a share of its size.


def body(figures: Sequence[Figure]) -> Figure:
    return figures[0] if len(figures) == 1 else max(figures, key=lambda figure: figure.box.area)


def outline(figures: Sequence[Figure], box: Box) -> shapely.Polygon:
    """That of the largest figure if it spans the box, else the hull of them all."""
    if is_upright_box(figures, box):
        return rectangle(box)
    main = body(figures)
    if len(main.contours) == 1 and len(main.contours[0].points) > 2 and _spans(main, box):
        polygon = shapely.Polygon(main.contours[0].points)
        if polygon.is_valid and polygon.area > box.area / 3:
            return polygon
    points = [point for f in figures for contour in f.contours for point in contour.points]
    hull = shapely.LineString(points).convex_hull
    return hull if isinstance(hull, shapely.Polygon) else rectangle(box)


def shape_of(figures: Sequence[Figure], box: Box) -> dict[str, Any]:
    """The fields of an element that give it the outline of these figures."""
    if not figures or not box.area:
        return {}
    if is_upright_box(figures, box):
        return {"corner_radius": body(figures).corner_radius}
    if _is_upright_ellipse(body(figures), box):
        return {"shape": "ellipse"}
    polygon = outline(figures, box)
    filled = polygon.area / box.area
    if filled > 0.97:  # A rectangle, whose corners of radius r take (4 - pi) r² off its box.
        return {"corner_radius": round(math.sqrt(max(0, box.area - polygon.area) / (4 - math.pi)))}
    corners = shapely.get_coordinates(polygon.simplify(min(box[2:]) / 100))[:-1]
    fractions = ((corners - box[:2]) / box[2:]).round(3)
    is_on_diamond = abs(abs(fractions - 0.5).sum(1) - 0.5).max() < _ROUNDED_TIP
    if is_on_diamond and abs(filled - 0.5) < _ROUNDED_TIP:
        return {"shape": "diamond"}
    return {"shape": "polygon", "polygon": tuple(map(tuple, fractions.tolist()))}


def paint_of(figures: Sequence[Figure]) -> Paint:
    """The fills and strokes of the figures that are about as large as any, laid on each other."""
    if not figures:
        return Paint("none", "none")
    if len(figures) == 1:
        return figures[0].paint
    area = 0.8 * body(figures).box.area
    paint, *layers = (figure.paint for figure in figures if figure.box.area >= area)
    for layer in layers:
        under = paint
        if layer.stroke != "none":
            paint = evolve(layer, fill=under.fill, opacity=under.opacity, gradient=under.gradient)
        if layer.fill and layer.fill != "none":
            fill, opacity = layer.fill, layer.opacity
            if under.opacity == 1 and under.fill and under.fill != "none":
                fill, opacity = blended(fill, under.fill, opacity), 1
            paint = evolve(paint, fill=fill, opacity=opacity, gradient=layer.gradient)
    filled = sum(figure.box.area for figure in figures if figure.paint.fill != "none")
    is_patchy = filled < _MOST * Box.union(figure.box for figure in figures).area
    return evolve(paint, fill="none", gradient=None) if is_patchy else paint


def symbol_of(figures: Sequence[Figure], shape: str) -> str:
    """A picture's address, or else a word for what is drawn."""
    if pictures := [figure.node for figure in figures if figure.tag == "image"]:
        address = pictures[0].get("href") or pictures[0].get(XLINK_HREF, "")
        return "image" if address.startswith(("data:", "#")) or not address else address
    if shape == "polygon" and _is_stick_figure(figures):
        return "actor"
    return "cylinder" if shape in ("polygon", "rectangle") and _is_cylinder(figures) else shape


def _is_stick_figure(figures: Sequence[Figure]) -> bool:
    """A round head at the top, and three or more strokes."""
    head = min(figures, key=lambda figure: figure.box.y)
    limbs = [contour for figure in figures if figure is not head for contour in figure.contours]
    is_drawn_so = len(limbs) >= 3 and not any(limb.closed or limb.curves for limb in limbs)
    return head.tag in ("circle", "ellipse") and is_drawn_so


def _is_cylinder(figures: Sequence[Figure]) -> bool:
    """Upright sides, with a dome above and below."""
    main = body(figures)
    if main.tag != "path" or not main.contours[0].curves or len(main.contours) > 3:
        return False
    (x, y, width, height), points = main.box, [p for c in main.contours for p in c.points]
    sides = [[py for px, py in points if abs(px - side) < width / 200] for side in (x, x + width)]
    ends = [[px for px, py in points if abs(py - end) < 0.05] for end in (y, y + height)]
    are_upright = all(max(side) - min(side) > height / 4 for side in sides if side)
    return are_upright and all(abs(px - x - width / 2) < width / 5 for end in ends for px in end)


def _is_upright_ellipse(figure: Figure, box: Box) -> bool:
    if figure.tag not in ("circle", "ellipse") or not _spans(figure, box):
        return False
    if figure.traced is None or abs(box.width - box.height) < 0.01:
        return True
    return abs(figure.contours[0].points[0][1] - figure.box.centre[1]) < 0.01


def _spans(figure: Figure, box: Box) -> bool:
    return figure.box is box or figure.box.holds(box, min(box[2:]) / 30)


def is_upright_box(figures: Sequence[Figure], box: Box) -> bool:
    if not figures:
        return True
    main = body(figures)
    if main.tag not in ("rect", "image") or not _spans(main, box):
        return False
    if main.traced is None:
        return True
    (x0, y0), (x1, y1), *_ = main.contours[0].points
    return min(abs(x1 - x0), abs(y1 - y0)) < 0.01
