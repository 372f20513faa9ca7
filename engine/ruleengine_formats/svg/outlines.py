"""The one outline and the one paint of something that is drawn with several figures."""

import math
from collections.abc import Sequence
from typing import Any

import shapely
from attrs import evolve

from ruleengine import Box, Paint
from ruleengine.reading.colors import blended

from .marks import Figure
from .nearness import rectangle

_MOST = 0.6  # A fill over less than this share, such as a table's header, is not the whole's.


def body(figures: Sequence[Figure]) -> Figure:
    return max(figures, key=lambda figure: figure.box.area)


def outline(figures: Sequence[Figure], box: Box) -> shapely.Polygon:
    """That of the largest figure if it spans the box, else the hull of them all."""
    if not figures or _is_upright_box(figures, box):
        return rectangle(box)
    main = body(figures)
    if len(main.contours) == 1 and len(main.contours[0].points) > 2 and _spans(main, box):
        polygon = shapely.Polygon(main.contours[0].points)
        if polygon.is_valid and polygon.area > box.area / 3:
            return polygon
    points = [point for f in figures for contour in f.contours for point in contour.points]
    hull = shapely.LineString(points).convex_hull
    return hull if isinstance(hull, shapely.Polygon) else rectangle(box)


def shape_of(figures: Sequence[Figure], box: Box, polygon: shapely.Polygon) -> dict[str, Any]:
    """The fields of an element that give it this outline."""
    if not figures or not box.area:
        return {}
    if _is_upright_box(figures, box):
        return {"corner_radius": body(figures).corner_radius}
    filled = polygon.area / box.area
    if filled > 0.97:  # A rectangle, whose corners of radius r take (4 - pi) r² off its box.
        return {"corner_radius": round(math.sqrt(max(0, box.area - polygon.area) / (4 - math.pi)))}
    if body(figures).tag in ("circle", "ellipse") and abs(filled - math.pi / 4) < 0.01:
        return {"shape": "ellipse"}
    corners = shapely.get_coordinates(polygon.simplify(min(box[2:]) / 100))[:-1]
    fractions = ((corners - box[:2]) / box[2:]).round(3).tolist()
    if sorted(fractions) == [[0, 0.5], [0.5, 0], [0.5, 1], [1, 0.5]]:
        return {"shape": "diamond"}
    return {"shape": "polygon", "polygon": tuple(map(tuple, fractions))}


def paint_of(figures: Sequence[Figure]) -> Paint:
    """The fills and strokes of the figures that are about as large as any, laid on each other."""
    if not figures:
        return Paint("none", "none")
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


def _spans(figure: Figure, box: Box) -> bool:
    return figure.box.holds(box, min(box[2:]) / 30)


def _is_upright_box(figures: Sequence[Figure], box: Box) -> bool:
    main = body(figures)
    if main.tag not in ("rect", "image") or not _spans(main, box):
        return False
    (x0, y0), (x1, y1), *_ = main.contours[0].points
    return min(abs(x1 - x0), abs(y1 - y0)) < 0.01
