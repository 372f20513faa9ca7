"""The lifelines of a sequence diagram that was drawn from plain boxes and lines."""

from ..._model import Box
from .ends import Ends

# In pixels, from published diagrams.
_ACTIVATION = 30  # A bar on a lifeline is no wider.
_UPRIGHT = 4


def join_lifelines(ends: Ends) -> set[int]:
    """Join the blank bars on a line that hangs from a named box to that box.

    Gives the rows of those lines, which connect nothing.
    """
    cells = ends.cells
    bars = [
        shape
        for shape in cells.shapes
        if shape.id in cells.boxes and not cells.is_named(shape) and "icon" not in shape.traits
        if cells.box(shape).width <= min(_ACTIVATION, cells.box(shape).height / 1.5)
    ]
    found = set()
    for at, row, _ in cells.near_links([*map(cells.box, bars)], ends.links, 0):
        points, bar = ends.links[row].points, cells.box(bars[at])
        line, upper = Box.around(*points), int(points[0][1] > points[-1][1])
        head, foot = ends.on.get((row, upper)), ends.on.get((row, 1 - upper))
        is_threaded = line.width <= _UPRIGHT and line.y < bar.y and bar.centre[1] < line.bottom
        if is_threaded and head and cells.is_named(head) and not (foot and cells.is_named(foot)):
            cells.join(bars[at], head)
            found.add(row)
    return found
