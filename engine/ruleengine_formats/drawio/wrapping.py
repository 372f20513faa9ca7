"""Containers with `transparentBounds=1`, which are drawn round their children."""

from collections.abc import Iterator

from ruleengine import Box, Point

from .cells import Cell
from .styles import Style, leading_number


def is_wrapped(cell: Cell) -> bool:
    return cell.is_vertex and cell.style.flag("transparentBounds")


def wrapped_boxes(cells: list[Cell]) -> dict[Cell, Box]:
    """Their boxes, counted from each one's stored corner. `cells` are listed parents first."""
    boxes: dict[Cell, Box] = {}
    for cell in filter(is_wrapped, reversed(cells)):
        if points := [point for child in cell.children for point in _extent(child, boxes)]:
            boxes[cell] = Box.around(*points).inset(*(-side for side in _margins(cell.style)))
    return boxes


def _extent(child: Cell, boxes: dict[Cell, Box]) -> Iterator[Point]:
    if not (stored := child.geometry):
        return
    if child.is_edge:
        ends = (child.source, stored.source_point), (child.target, stored.target_point)
        yield from (point for attached, point in ends if point and not attached)
        yield from stored.waypoints
    elif child in boxes:
        yield from boxes[child].moved(stored.x, stored.y).corners
    elif child.is_vertex and not (stored.relative or is_wrapped(child)):
        yield from Box(*stored[:4]).corners


def _margins(style: Style) -> tuple[float, float, float, float]:
    """Left, top, right and bottom. The padding is written as in CSS, and the header adds to it."""
    stated = [leading_number(each, 0) for each in style.get("groupPadding", "").split()] or [0]
    top, right, bottom, left = (stated * 4)[:4] if len(stated) != 3 else (*stated, stated[1])
    header = style.number("startSize", 40) if style.is_headed else 0
    if style.flag("horizontal", True):
        return left, top + header, right, bottom
    return left + header, top, right, bottom
