"""The outlines of elements and the routes of links, as SVG."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from ..._model import Box, Element, Link, Point
from .attributes import box_attributes, colour, coordinates, rotated, stroke
from .heads import heads, setbacks

_DIAMOND = (0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)
_UNKNOWN_FILL, _UNKNOWN_STROKE = "#CBD5E1", "#94A3B8"


def outline(element: Element, box: Box) -> str:
    """An element without its label. An unknown fill is drawn translucent, to hide nothing."""
    paint, solid = element.paint, element.role in ("node", "attachment")
    fill = colour(paint.fill, _UNKNOWN_FILL if solid else "none")
    opacity = paint.opacity if paint.fill else 0.35
    looks = f'fill="{fill}" {stroke(paint, "none" if element.role == "text" else _UNKNOWN_STROKE)}'
    if opacity < 1:
        looks += f' fill-opacity="{opacity:g}"'
    figure = rotated(f"<{_figure(element, box)} {looks}/>", element.rotation, box.centre)
    return figure + _header(element, box)


def _header(element: Element, box: Box) -> str:
    """The model knows a header as a strip that is its title's room and background."""
    strip, runs = element.lettering.area, element.lettering.runs
    if element.rotation or not (strip and runs and runs[0].background):
        return ""
    spans_one_way = (strip.width < box.width) != (strip.height < box.height)
    if not (spans_one_way and box.holds(strip, 1)):
        return ""
    fill = colour(runs[0].background, "none")
    return f'<rect {box_attributes(strip)} fill="{fill}" {stroke(element.paint, _UNKNOWN_STROKE)}/>'


def _figure(element: Element, box: Box) -> str:
    if element.shape == "ellipse":
        x, y = box.centre
        return f'ellipse cx="{x:.1f}" cy="{y:.1f}" rx="{box.width / 2:g}" ry="{box.height / 2:g}"'
    if corners := _DIAMOND if element.shape == "diamond" else element.polygon:
        points = (coordinates((box.x + x * box.width, box.y + y * box.height)) for x, y in corners)
        return f'polygon points="{" ".join(points)}"'
    radius = min(element.corner_radius, box.width / 2, box.height / 2)
    return (
        f'rect {box_attributes(box)} rx="{radius:.1f}"'
        if radius > 0
        else f"rect {box_attributes(box)}"
    )


def route(link: Link, paper: str) -> str:
    points = [*link.points[:1], *(b for a, b in pairwise(link.points) if a != b)]
    if len(points) < 2:
        return ""
    ends, (before, after) = "".join(heads(link, points, paper)), setbacks(link)
    for tip, behind, by in (0, 1, before), (-1, -2, after):
        share = by / dist(points[tip], points[behind])
        points[tip] = _between(points[tip], points[behind], min(share, 0.9))
    return f'<path d="{_path_data(link, points)}" fill="none" {stroke(link.paint)}/>{ends}'


def unknown_route(source: Box, target: Box) -> str:
    """A faint hint that two elements are linked, by a route that the file does not tell."""
    start, end = source.facing(target.centre), target.facing(source.centre)
    looks = f'fill="none" stroke="{_UNKNOWN_STROKE}" stroke-dasharray="1 3"'
    return f'<path d="M{coordinates(start)} {coordinates(end)}" {looks}/>'


def _path_data(link: Link, points: Sequence[Point]) -> str:
    if link.curved and len(controls := link.points[1:-1]) > 0:
        joints = [*(_between(a, b, 0.5) for a, b in pairwise(controls)), points[-1]]
        curves = (
            f"Q{coordinates(a)} {coordinates(b)}" for a, b in zip(controls, joints, strict=True)
        )
        return f"M{coordinates(points[0])}{''.join(curves)}"
    if link.corner_radius > 0:
        bends = zip(points, points[1:], points[2:], strict=False)
        rounded = (_rounded(*bend, link.corner_radius) for bend in bends)
        return f"M{coordinates(points[0])}{''.join(rounded)}L{coordinates(points[-1])}"
    return "M" + " ".join(map(coordinates, points))


def _rounded(before: Point, corner: Point, after: Point, radius: float) -> str:
    start = _between(corner, before, min(radius / dist(corner, before), 0.5))
    end = _between(corner, after, min(radius / dist(corner, after), 0.5))
    return f"L{coordinates(start)}Q{coordinates(corner)} {coordinates(end)}"


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
