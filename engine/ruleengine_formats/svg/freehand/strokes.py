"""Tell lines and their heads from solid shapes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from ruleengine import Box, Point

from ..contours import Contour
from ..draft import Wire
from ..heads import head_of
from ..marks import Figure
from ..proximity import nearby, spots
from ..wires import extend_to_tip, is_dot, outward, wire

# In pixels.
_HEAD = 26  # The longest side of a head.
_HEAD_AREA = 260
_THIN = 3  # A line that is thicker than this has a head that is larger in proportion.
_GAP = 4  # Between a line and its head.

_MOST_ANGLE_OFF = (
    40  # Degrees between a head and its line. Heads drawn by eye are often this far out.
)
_HEAD_CORNERS = 4


class _Piece(NamedTuple):
    figure: Figure
    contour: Contour


def split_lines_from_shapes(
    figures: Sequence[Figure], px: float
) -> tuple[list[Wire], list[Figure]]:
    """Two lists: the lines, with arrowheads but not yet attached, and the solid shapes."""
    pieces = [_Piece(f, contour) for f in figures if _is_line(f) for contour in f.contours]
    solid = [figure for figure in figures if not _is_line(figure)]
    lines = {piece: _wire(piece) for piece in pieces if not piece.contour.closed}
    shapes = [*pieces, *(_Piece(f, f.traced[0]) for f in solid if f.traced and len(f.traced) == 1)]
    scale = max([px, *(piece.figure.paint.stroke_width / _THIN for piece in lines)])
    heads = _fit_heads(lines, [piece for piece in shapes if _may_be_head(piece, scale)], px)
    heads |= _fit_barbs({p: line for p, line in lines.items() if p not in heads}, px)
    used = {piece.figure for piece in heads}
    wires = [line for piece, line in lines.items() if piece not in heads]
    return wires, [figure for figure in solid if figure not in used]


def _is_line(figure: Figure) -> bool:
    if figure.traced is None:
        return False
    largest = figure.contours[0]
    if len(figure.contours) > 1:
        largest = max(figure.contours, key=lambda contour: sum(Box.around(*contour.points)[2:]))
    if largest.closed or figure.paint.stroke == "none":
        return False
    # A path that is left with the default fill of black was still meant as a line.
    flat = len(largest.points) == 2 or not figure.box.area
    return figure.paint.fill == "none" or flat or figure.markers != (None, None)


def _wire(piece: _Piece) -> Wire:
    figure, contour = piece
    if figure.markers == (None, None):
        return wire(figure, contour, (False, False))
    start, end = (None if m is None or is_dot(m) else m for m in figure.markers)
    first, last = contour is figure.contours[0], contour is figure.contours[-1]
    markers = start if first else None, end if last else None
    line = wire(figure, contour, (markers[0] is not None, markers[1] is not None))
    for at, is_marked in zip(line.ends, (first, last), strict=True):
        at.head = at.head if is_marked else "none"
    return line


def _may_be_head(piece: _Piece, px: float) -> bool:
    figure, contour = piece
    if figure.tag in ("rect", "image") or figure.markers != (None, None):
        return False
    if (size := max(Box.around(*contour.points)[2:])) > _HEAD * px:
        return False
    hull = _hull(contour)
    corners = shapely.count_coordinates(hull.simplify(size / 12)) - 1
    return 0 < hull.area <= _HEAD_AREA * px * px and corners <= _HEAD_CORNERS


def _hull(contour: Contour) -> BaseGeometry:
    return shapely.LineString(contour.points).convex_hull


def _ends(lines: dict[_Piece, Wire]) -> Iterator[tuple[_Piece, Wire, int]]:
    return ((piece, line, index) for piece, line in lines.items() for index in (0, -1))


def _fit_heads(lines: dict[_Piece, Wire], shapes: list[_Piece], px: float) -> set[_Piece]:
    """Give each small pointed shape to the line ends that it is best in line with."""
    ends = list(_ends(lines))
    hulls = [_hull(shape.contour) for shape in shapes]
    near = nearby(hulls, spots([line.points[index] for _, line, index in ends]), _GAP * px)
    heads = set()
    for shape, hull, found in zip(shapes, hulls, near, strict=True):
        others = [ends[row] for _, row in found if _fits_line(shape, ends[row][0], px)]
        angles = [_angle_off(shape.contour, hull, outward(line.points, i)) for _, line, i in others]
        allowed = min(_MOST_ANGLE_OFF, min(angles, default=0) + 3)
        for angle, (_, line, index) in zip(angles, others, strict=True):
            if angle <= allowed:
                line.ends[index].headed = True
                alone = evolve(shape.figure, traced=(shape.contour,))
                line.ends[index].head = head_of([alone], outward(line.points, index))
                extend_to_tip(line, index, shape.contour.points)
                heads.add(shape)
    return heads


def _fits_line(head: _Piece, line: _Piece, px: float) -> bool:
    return head != line and _may_be_head(head, max(px, line.figure.paint.stroke_width / _THIN))


def _angle_off(head: Contour, hull: BaseGeometry, direction: Point) -> float:
    """The angle between a direction and the nearest way in which a head may be pointing."""
    ((x, y),) = shapely.get_coordinates(hull.centroid).tolist()
    corners = head.points if head.closed or len(head.points) > 3 else head.points[1:2]
    heading = math.atan2(direction[1], direction[0])
    turns = (math.atan2(py - y, px - x) - heading for px, py in corners)
    return math.degrees(min(abs(math.remainder(turn, math.tau)) for turn in turns))


def _fit_barbs(lines: dict[_Piece, Wire], px: float) -> set[_Piece]:
    """An open head may be two short lines that sweep back from the tip, one on each side."""
    meeting = defaultdict(list)
    for piece, line, index in _ends(lines):
        x, y = line.points[index]
        meeting[round(x / px), round(y / px)].append((piece, line, index))
    barbs: set[_Piece] = set()
    for ends in (ends for ends in meeting.values() if len(ends) == 3):
        *short, (_, line, index) = sorted(ends, key=lambda end: end[1].line.length)
        axis = complex(*outward(line.points, index))
        turns = [complex(*outward(barb.points, i)) * axis.conjugate() for _, barb, i in short]
        swept = min(turn.real for turn in turns) > 0.4 and turns[0].imag * turns[1].imag < 0
        if swept and short[1][1].line.length <= _HEAD * px:
            line.ends[index].headed, line.ends[index].head = True, "open"
            barbs.update(piece for piece, *_ in short)
    return barbs
