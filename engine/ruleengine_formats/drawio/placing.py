"""Where each cell is drawn."""

from ruleengine import Box

from .cells import Cell, by_id
from .pages import Page


def place(cells: list[Cell], page: Page) -> None:
    for cell in cells:
        up, g = cell.up, cell.geometry
        cell.drawn = cell.visible and (up is None or (up.drawn and not up.collapsed))
        if cell.is_vertex and g:
            frame = up.box if up and up.box else Box(0, 0, 0, 0)
            x, y = g.x, g.y
            if g.relative:
                x, y = x * frame.width + g.offset[0], y * frame.height + g.offset[1]
            cell.box = Box(frame.x + x, frame.y + y, g.width, g.height)
    known = by_id(cells)
    for cell in cells:
        a, b = known.get(cell.source or ""), known.get(cell.target or "")
        if cell.is_edge and a and b and a.box and b.box:
            cell.points = a.box.centre, b.box.centre
            cell.box = Box(*Box.around(*cell.points).centre, 0, 0)
