"""The size that a box needs for its label, and where that label is to wrap."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, floor, hypot, inf

import shapely
from attrs import evolve

from ruleengine import Board, Box, Edit, Element, SetStyle
from ruleengine.layout.needs import Size

from .rhythm._labels import PADDINGS, SIDE_MARGIN, Label

_SPARE, _STEP = 6, 10  # A box that grows gets this much to spare, and then a round size.
_MAX_PEERS, _MAX_SHARED_GROWTH = 12, 1.6
_NARROWEST = 0.3  # As a share of its shape, the narrowest that a label is wrapped.
_WRAPS_TRIED = 8
_SLACK = 4  # Beside a wrapped label, so that a slightly wider font wraps it in the same way.
_MAX_ROW_GROWTH = 1.6
_COST_PER_COMPARISON = 0.02  # In units of the budget.


def fit(board: Board, element: Element, wanted: Box) -> tuple[list[Size], list[Edit]]:
    """The sizes and paddings that make a label fit. `wanted` is a box that fits its current lines.

    Similar boxes in the same container grow too, so that equal sizes stay equal.
    """
    box, peers = element.box or wanted, peers_of(board, element)
    width, height = wanted[2:]
    if _can_rewrap(board, element):
        scale = min(scale for scale, _ in _wrappings(board, element, box))
        width, height = box.width * scale, box.height * scale
    elif "row" in element.traits and element.lettering.wraps and element.label_box:
        # A wider table looks better than one with a single high row.
        label = _label(board, element)
        if label.width(inf) <= _MAX_ROW_GROWTH * box.width and label.height(inf) <= box.height:
            width, height = label.width(inf), box.height
    width, height = _rounded_up(box.width, width), _rounded_up(box.height, height)
    growth = max(width / (box.width or 1), height / (box.height or 1))
    if "icon" in element.traits or (element.shape == "ellipse" and box.width == box.height):
        width, height = growth * box.width, growth * box.height
    alike = peers if peers and 1 < growth <= _MAX_SHARED_GROWTH else [element]
    paddings = [edit for each in alike for edit in _paddings(board, each, Box(0, 0, width, height))]
    return [Size(each.id, width, height) for each in alike if growth > 1], paddings


def tight_boxes(board: Board) -> Iterator[tuple[Element, Box]]:
    """The elements whose label touches their outline, each with a box that would fit it."""
    for element in board.elements.values():
        box, text = element.box, element.label_box
        is_plain = element.role == "node" and element.drawn and not element.rotation
        is_framed = element.paint.stroke != "none" and not element.lettering.caption
        if not (box and text and is_plain and is_framed and box.holds(Box.around(text.centre))):
            continue
        if (
            _can_rewrap(board, element)
            and _scale_needed(element, box, text.width, text.height) > 1.05
        ):
            yield element, box
        elif element.shape == "rectangle" and not box.holds(text.grown(1)):
            yield element, Box.union((box, text.grown(1)))


def peers_of(board: Board, element: Element) -> list[Element]:
    """The element and the similar boxes in its container. Empty if there are too many to resize."""

    def kind(each: Element) -> object:
        return each.box and each.box[2:], each.shape, each.role, each.container, each.traits

    if "row" in element.traits:
        return []
    board.spend(len(board.elements) * _COST_PER_COMPARISON)
    wanted, peers = kind(element), []
    for other in board.elements.values():
        if other.drawn and kind(other) == wanted:
            peers.append(other)
            if len(peers) > _MAX_PEERS:
                return []
    return peers


def _rounded_up(old: float, new: float) -> float:
    return _STEP * ceil((new + _SPARE) / _STEP) if new > old else old


def _can_rewrap(board: Board, element: Element) -> bool:
    """Whether padding would help: the label wraps at its box, but the outline is narrower."""
    lettering, box = element.lettering, element.box
    is_wrapped = lettering.wraps and lettering.runs and not (lettering.area or lettering.caption)
    if not (_has_slanted_outline(element) and is_wrapped and box and box.area):
        return False
    return not element.rotation and board.allows([SetStyle(element.id, PADDINGS[0], "0")])


def _label(board: Board, element: Element) -> Label:
    style = {key: value for key, value in element.style.items() if key not in PADDINGS}
    return Label(evolve(element, style=style), None, board.diagram.label_padding, can_pad=True)


def _scale_needed(element: Element, box: Box, width: float, height: float) -> float:
    """How many times as large a convex outline must be, to hold a text of this size."""
    across, down = width / box.width, height / box.height
    if element.shape != "polygon":
        return across + down if element.shape == "diamond" else hypot(across, down)
    corners = [(2 * x - 1, 2 * y - 1) for x, y in element.polygon]
    return max(
        (abs(y1 - y0) * across + abs(x1 - x0) * down) / (abs(x0 * y1 - x1 * y0) or inf)
        for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]])
    )


def _has_slanted_outline(element: Element) -> bool:
    """Whether it is a diamond, an ellipse, or a convex polygon that fills over half its box."""
    if element.shape != "polygon":
        return element.shape in ("diamond", "ellipse")
    outline = shapely.Polygon(element.polygon if len(element.polygon) > 3 else ())
    return outline.area > max(0.5, 0.99 * outline.convex_hull.area)


def _wrappings(board: Board, element: Element, box: Box) -> Sequence[tuple[float, float]]:
    """Each way to wrap the label, the widest first: the scale that it needs, and its width."""
    label, wrappings = _label(board, element), []
    for step in range(_WRAPS_TRIED + 1):
        room = box.width * (1 - (1 - _NARROWEST) * step / _WRAPS_TRIED) + 2 * SIDE_MARGIN
        width = label.width(room) - 2 * SIDE_MARGIN
        wrappings.append((_scale_needed(element, box, width, label.height(room)), width))
    return wrappings


def _paddings(board: Board, element: Element, box: Box) -> list[Edit]:
    """Paddings that make a label wrap where it best fits its outline, in a box of this size."""
    if not (element.label_box and _can_rewrap(board, element)):
        return []
    wrappings = _wrappings(board, element, box)
    if wrappings[0][0] < 1 - _SPARE / box.height:
        return []
    padding = floor((box.width - min(wrappings)[1] - _SLACK) / 2 - board.diagram.label_padding)
    return [SetStyle(element.id, key, str(padding)) for key in PADDINGS if padding > 0]
