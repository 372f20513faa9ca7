"""The edits that make a whole map regular: widths first, since they decide how labels wrap."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from ruleengine import Board, Box, Edit, SetStyle
from ruleengine.interpret.grids import ACROSS, DOWN, Grids, Part, Tree
from ruleengine.layout.linear import NoSolution

from .._labels import (
    NARROWEST,
    PADDING,
    PADDINGS,
    SIDE_MARGIN,
    WIDEST,
    Label,
    fitting_height,
    fitting_width,
    labels_of,
    tiles_by_kind,
    uncramped,
)
from .companions import companions, edits_moving
from .grid_layout import GridLayout, Needs, Span

_TITLE_CLEARANCE = 6
_ROUNDS = 4


class _Plan(NamedTuple):
    """How to make room for labels."""

    tiles: Literal["grow", "fill the page", "stay"]
    spacing: float = 1


_GROW, _STAY = _Plan("grow"), _Plan("stay")
_ON_A_FULL_PAGE = tuple(_Plan("fill the page", share) for share in (1, 0.7, 0.4))


def map_edits(grids: Grids, board: Board) -> list[Edit]:
    """Raises `NoSolution`."""
    tree, diagram = grids.tree, grids.geometry.diagram
    labels = labels_of(tree, diagram, board.allows([SetStyle("", key, "") for key in PADDINGS]))
    # Try to stay on the page. If no plan does, grow past it, unless it crops, as a slide does.
    tries = [(plan, diagram.page) for plan in (_GROW, *_ON_A_FULL_PAGE)]
    for plan, page in (*tries, (_STAY, board.page) if board.page else (_GROW, None)):
        boxes = _laid_out(grids, {} if plan.tiles == "stay" else labels, plan)
        by_id = companions(grids.geometry, boxes)
        by_id |= {part.element.id: box for part, box in boxes.items() if part.element}
        if _stays_on(page, board, by_id):
            restyled = *_text_sizes(tree), *_paddings(labels, boxes, diagram.label_padding)
            return edits_moving(board, by_id) + [e for e in restyled if board.allows([e])]
    raise NoSolution("the map does not fit its page")


def _stays_on(page: Box | None, board: Board, boxes: Mapping[str, Box]) -> bool:
    if page is None:
        return True
    were_on = [id for id in boxes if page.holds(board.box(board.elements[id]), 1)]
    is_ignored = len(were_on) < len(boxes) and not board.page  # Its author drew past it.
    return is_ignored or all(page.holds(boxes[id], 1) for id in were_on)


def _laid_out(grids: Grids, labels: Mapping[Part, Label], plan: _Plan) -> dict[Part, Box]:
    tree, across = grids.tree, _across(grids, labels, plan)
    widths = {part: span.size for part, span in across.items()}
    needs = _heights(labels, widths)._replace(spacing=plan.spacing)
    down = GridLayout(tree, grids.geometry.diagram, DOWN, needs).solve()
    return {
        part: Box(across[part].start, down[part].start, widths[part], down[part].size)
        for part in tree.parts
    }


def _across(grids: Grids, labels: Mapping[Part, Label], plan: _Plan) -> dict[Part, Span]:
    """Solves for widths. It loops, since a wider tile may rewrap its label and need more room."""
    tree, needs = grids.tree, Needs({}, {}, {}, plan.spacing)
    diagram, kinds = grids.geometry.diagram, list(tiles_by_kind(tree, ACROSS).values())
    for tiles in kinds:
        usual, fitting = tiles[0].usual_size[ACROSS], fitting_width(tiles, labels)
        is_growing = plan.tiles == "grow" and fitting > usual
        needs.sizes[tiles[0]] = fitting if is_growing else NARROWEST * usual
    for part in labels:
        if (title := _title(part, ACROSS)) is not None:
            needs.insets[part] = title.right - part.box.x + SIDE_MARGIN
    if plan.tiles == "fill the page":
        crowded = [tiles for tiles in kinds if any(_is_crowded(tile, labels) for tile in tiles)]
        needs.preferred_sizes.update(
            {tile: WIDEST * tile.usual_size[ACROSS] for tile, *_ in crowded}
        )
        widest = GridLayout(tree, diagram, ACROSS, needs).solve()
        for tiles in crowded:
            own = [labels[tile] for tile in tiles if tile in labels]
            widths = range(int(widest[tiles[0]].size) - 1, 0, -1)
            needs.preferred_sizes[tiles[0]] = next((w for w in widths if uncramped(w, own) == w), 0)
    for _ in range(_ROUNDS):
        spans = GridLayout(tree, diagram, ACROSS, needs).solve()
        wider = {
            part: width
            for part, label in labels.items()
            if (width := uncramped(spans[part].size, [label])) > spans[part].size
        }
        if not wider:
            break
        needs.sizes.update(wider)
    return spans


def _is_crowded(tile: Part, labels: Mapping[Part, Label]) -> bool:
    width, height = tile.usual_size
    return tile in labels and fitting_height(labels[tile], width, height) > height


def _heights(labels: Mapping[Part, Label], widths: Mapping[Part, float]) -> Needs:
    needs = Needs({}, {}, {})
    for part, label in labels.items():
        if part.is_tile:
            needs.sizes[part] = fitting_height(label, widths[part], part.usual_size[DOWN])
        elif (title := _title(part, DOWN)) is not None:
            bottom = title.y + label.height(widths[part])
            needs.insets[part] = bottom - part.box.y + _TITLE_CLEARANCE
    return needs


def _title(part: Part, axis: int) -> Box | None:
    """A container's label, if it stands before the content on this axis."""
    if not (part.rows and part.element and (title := part.element.label_box)):
        return None
    left, top = (min(member.start[side] for member in part.members) for side in (ACROSS, DOWN))
    is_above = title.y < top and (
        title.bottom <= top or title.x > left or title.y - part.box.y < (top - part.box.y) / 2
    )
    is_beside = not is_above and title.centre[ACROSS] < left
    return title if (is_beside, is_above)[axis] else None


def _text_sizes(tree: Tree) -> Iterator[Edit]:
    for slip in tree.slips:
        for part in slip.parts if slip.measure == "text size" else ():
            if part.element:
                yield SetStyle(part.element.id, "font-size", f"{slip.usual:g}")


def _paddings(
    labels: Mapping[Part, Label], boxes: Mapping[Part, Box], given: float
) -> Iterator[Edit]:
    """Padding for the labels that would otherwise come too near a side."""
    for part, label in labels.items():
        if part.element and label.needs_padding(boxes[part].width):
            yield from (SetStyle(part.element.id, key, f"{PADDING - given:g}") for key in PADDINGS)
