"""Growing a box until its label fits."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil, dist

from ruleengine import Board, Box, Edit, Element, Resize, Violation

from .scene import (
    MARGIN,
    REACH,
    SAME,
    body_of,
    company_of,
    elements_near,
    elements_of,
    holder_of,
    moves,
    overlaps,
    room_for,
    union,
    with_links_straight,
)

_AIR = 6  # On top of the least that would do, so that the text does not touch the outline.
_STEP = 10
_GAP = 40  # A wider gap between two boxes gives way before the next box does.
_WAYS = 3
_PUSHED_AT_MOST = 30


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
        for edits in _ways(board, element, box, dw, dh):
            yield with_links_straight(board, edits)


def _ways(board: Board, element: Element, box: Box, dw: float, dh: float) -> Iterator[list[Edit]]:
    holder = holder_of(board, element)
    shares = product(*((0.5, 0, 1) if more else (0,) for more in (dw, dh)))
    boxes = [
        Box(box.x - x * dw, box.y - y * dh, box.width + dw, box.height + dh) for x, y in shares
    ]
    if holder:
        boxes.insert(1, _under_the_header(boxes[0], box, body_of(board, holder)))
    boxes = sorted(dict.fromkeys(boxes), key=lambda new: _crowding(board, box, new, holder))
    if _newly_met(board, box, boxes[0]):
        yield _pushing(board, element, box._replace(width=box.width + dw, height=box.height + dh))
    for new in boxes[:_WAYS]:
        swallows = any(new.holds(board.box(other)) for other in _newly_met(board, box, new))
        is_near = dist(new[:2], box[:2]) <= REACH
        if is_near and not swallows and (growth := room_for(board, new, holder)) is not None:
            yield [Resize(element.id, new), *growth]


def _under_the_header(new: Box, old: Box, body: Box) -> Box:
    """The grown box, slid just enough to keep off the top and the left of its container's body."""
    x = min(old.x, max(new.x, body.x + MARGIN))
    return new._replace(x=x, y=min(old.y, max(new.y, body.y + MARGIN)))


def _newly_met(board: Board, old: Box, new: Box) -> list[Element]:
    others = (other for other in elements_near(board, new) if other.role != "text")
    return [e for e in others if overlaps(board.box(e), new) and not overlaps(board.box(e), old)]


def _pushing(board: Board, element: Element, new: Box) -> list[Edit]:
    """Growth to the right and down, with all that is then in the way moved on."""
    old, holder = board.box(element), holder_of(board, element)
    edits: list[Edit] = [Resize(element.id, new)]
    fronts, pushed = [(old, new)], {element.id}
    for was, now in fronts:
        for other in _newly_met(board, was, union(was, now)):
            if other.id in pushed or other.host:
                continue
            box, company = board.box(other), company_of(board, other)
            if box.x >= was.right and now.right > was.right:
                shift = now.right + min(box.x - was.right, _GAP) - box.x, 0.0
            else:
                shift = 0.0, now.bottom + min(box.y - was.bottom, _GAP) - box.y
            is_too_much = len(fronts) > _PUSHED_AT_MOST or max(shift) > REACH
            if is_too_much or holder_of(board, other) != holder:
                return []
            edits += moves([member for member in company if member.id not in pushed], *shift)
            pushed |= {member.id for member in company}
            fronts.append((box, box.moved(*shift)))
    growth = room_for(board, union(*(now for _, now in fronts)), holder)
    return [] if growth is None else [*edits, *growth]


def _crowding(board: Board, old: Box, new: Box, holder: Element | None) -> int:
    """How much a box would get in the way: of its container's header and walls, and of others."""
    hit = 3 * len(_newly_met(board, old, new))
    if holder is None:
        return hit + (min(new[:2]) < 0 <= min(old[:2]))
    body = body_of(board, holder)
    return hit + (not body.holds(new)) + (new.x < body.x or new.y < body.y)


def _is_a_cell(element: Element, holder: Element) -> bool:
    """It is a row of a list or a cell of a table, which cannot grow alone."""
    if not (element.parent and element.box and holder.box):
        return False
    spans = (abs(element.box[side] - holder.box[side]) <= SAME for side in (2, 3))
    return any(spans) and holder.box.holds(element.box, SAME)


def _widened_table(board: Board, cell: Box, table: Element, dw: float, dh: float) -> list[Edit]:
    """Let space in at the cell's far sides: what spans them grows, and what is past them moves."""
    seen = {table.id}
    while (up := board.elements.get(table.parent or "")) and _is_a_cell(table, up):
        if up.id in seen:
            break
        seen.add((table := up).id)
    cut_x, cut_y = cell.right - SAME, cell.bottom - SAME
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
