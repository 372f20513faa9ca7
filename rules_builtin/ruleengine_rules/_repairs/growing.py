"""Growing a box until its label fits."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil

from ruleengine import Board, Box, Edit, Element, Resize, Violation

from .scene import elements_of, holder_of, room_for, with_links_straight

_AIR = 6  # On top of the least that would do, so that the text does not touch the outline.
_STEP = 10
_SAME = 1


def grow(finding: Violation, board: Board) -> Iterator[Sequence[Edit]]:
    """About its middle if there is room, and else from one side."""
    needed = next((edit.box for edit in finding.edits if isinstance(edit, Resize)), None)
    element = elements_of(finding, board)[0]
    if not (needed and (box := element.box)):
        return
    least = needed.width - box.width, needed.height - box.height
    airy = [_STEP * ceil((more + _AIR) / _STEP) if more > 0 else 0 for more in least]
    holder = holder_of(board, element)
    if holder and _is_a_cell(element, holder):
        yield _widened_table(board, box, holder, *airy)
        return
    for dw, dh in (airy, least):
        if "icon" in element.traits or (element.shape == "ellipse" and box.width == box.height):
            scale = max(dw / (box.width or 1), dh / (box.height or 1))
            dw, dh = scale * box.width, scale * box.height
        shares = product(*((0.5, 0, 1) if more else (0,) for more in (dw, dh)))
        boxes = (
            Box(box.x - across * dw, box.y - down * dh, box.width + dw, box.height + dh)
            for across, down in shares
        )
        ways = [(new, room_for(board, new, holder)) for new in boxes]
        for new, growth in sorted(ways, key=lambda way: bool(way[1]))[:4]:
            if growth is not None:
                yield with_links_straight(board, [Resize(element.id, new), *growth])


def _is_a_cell(element: Element, holder: Element) -> bool:
    """It is a row of a list or a cell of a table, which cannot grow alone."""
    if not (element.parent and element.box and holder.box):
        return False
    spans = (abs(element.box[side] - holder.box[side]) <= _SAME for side in (2, 3))
    return any(spans) and holder.box.holds(element.box, _SAME)


def _widened_table(board: Board, cell: Box, table: Element, dw: float, dh: float) -> list[Edit]:
    """Let space in at the cell's far sides: what spans them grows, and what is past them moves."""
    seen = {table.id}
    while (up := board.elements.get(table.parent or "")) and _is_a_cell(table, up):
        if up.id in seen:
            break
        seen.add((table := up).id)
    cut_x, cut_y = cell.right - _SAME, cell.bottom - _SAME
    edits: list[Edit] = []
    for member in board.family(table.id):
        if box := member.box:
            x, right = (at + dw * (at > cut_x) for at in (box.x, box.right))
            y, bottom = (at + dh * (at > cut_y) for at in (box.y, box.bottom))
            edits.append(Resize(member.id, Box(x, y, right - x, bottom - y)))
    outer = board.box(table)
    outer = Box(outer.x, outer.y, outer.width + dw, outer.height + dh)
    growth = room_for(board, outer, holder_of(board, table))
    return [] if growth is None else [*edits, *growth]
