"""The layout of a `text` element."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleengine import Box
from ruleengine.reading.xml import Node

from .embedded import EmbeddedFonts
from .marks import PlacedSpan
from .paints import Palette
from .typesetting import Pen, StyledText, pen_for
from .units import Matrix, length, numbers, turn

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ANCHORS = {"middle": 0.5, "end": 1.0}
_HALF_X_HEIGHT = 0.26


class _Placed(NamedTuple):
    text: str
    pen: Pen
    x: float
    y: float
    width: float
    exact: bool


def spans(
    pieces: list[StyledText], view: Box, matrix: Matrix, palette: Palette, fonts: EmbeddedFonts
) -> Iterator[PlacedSpan]:
    previous: _Placed | None = None
    for chunk in _chunks(_collapsed(pieces), view, fonts):
        first = chunk[0]
        anchor = _ANCHORS.get(first.pen.style.get("text-anchor", ""), 0)
        if first.pen.style.get("direction") == "rtl":
            anchor = 1 - anchor
        into = matrix @ turn(90, first.x, first.y) if first.pen.is_vertical else matrix
        offset = anchor * (chunk[-1].x + chunk[-1].width - first.x)
        doubt = sum(each.width * each.pen.font.error for each in chunk if not each.exact)
        error = doubt * max(anchor, 1 - anchor)
        for placed in chunk:
            text, pen, x, y, width, _ = placed
            color = palette.ink(pen.style, "fill", "black")[0]
            if color == "none":
                color = palette.ink(pen.style, "stroke", "none")[0]
            if color == "none" or pen.style.get("visibility") in ("hidden", "collapse"):
                continue
            height = pen.ascent + pen.descent
            box = Box(x - offset, y - _above_baseline(pen), width, height)
            opens_line = not previous or abs(y - previous.y) > pen.size / 2
            yield pen.span(text, box, into, color, error, opens_line, anchor)
            previous = placed


def _collapsed(pieces: list[StyledText]) -> list[StyledText]:
    """The pieces with runs of white space made one, and none at either end."""
    root = pieces[0].node
    if len(pieces) == 1 and " ".join(pieces[0].text.split()) == pieces[0].text:
        return pieces
    spacing = next(filter(None, (n.get(_XML_SPACE) for n in (root, *root.iterancestors()))), "")
    if spacing == "preserve" or pieces[0].style.get("white-space") in ("pre", "pre-wrap"):
        return [piece._replace(text=re.sub(r"[\t\r\n]", " ", piece.text)) for piece in pieces]
    last = max((i for i, piece in enumerate(pieces) if piece.text.strip()), default=-1)
    kept, after_space = [], True
    for index, piece in enumerate(pieces[: last + 1]):
        text = re.sub(r"[ \t\r\n]+", " ", piece.text)
        text = text.lstrip(" ") if after_space else text
        after_space = text.endswith(" ") if text else after_space
        kept.append(piece._replace(text=text.rstrip(" ") if index == last else text))
    return kept


def _chunks(
    pieces: Iterable[StyledText], view: Box, fonts: EmbeddedFonts
) -> Iterator[list[_Placed]]:
    """The stretches that are anchored as one: each starts at an absolute position."""
    x = y = dx = dy = 0.0
    chunk: list[_Placed] = []
    for node, opens, text, style in pieces:
        if opens:
            em = float(style["font-size"])
            if chunk and (node.get("x") or node.get("y")):
                yield chunk
                chunk = []
            x, y = (
                length(node.get("x"), view.width, em, x),
                length(node.get("y"), view.height, em, y),
            )
            dx = length(node.get("dx"), view.width, em, dx)
            dy = length(node.get("dy"), view.height, em, dy)
        if text:
            pen = pen_for(style, fonts)
            text, x, y, dx, dy = pen.shown(text), x + dx, y + dy, 0, 0
            stated = _stated_width(node, text, pen) if opens else 0
            chunk.append(_Placed(text, pen, x, y, stated or pen.width(text), bool(stated)))
            x += chunk[-1].width
    if chunk:
        yield chunk


def _stated_width(node: Node, text: str, pen: Pen) -> float:
    """The width that `textLength`, or a position for each letter, gives. 0 if there is none."""
    if len(node):
        return 0
    if " " in (lefts := node.get("x", "")) and len(xs := numbers(lefts)) >= len(text) > 1:
        return max(0, xs[len(text) - 1] - xs[0] + pen.width(text[-1]))
    return max(0, length(node.get("textLength")))


def _above_baseline(pen: Pen) -> float:
    """How far the top of the text is above its stated `y`."""
    ascent, descent = pen.ascent, pen.descent
    stated = pen.style.get("alignment-baseline") or pen.style.get("dominant-baseline")
    match "central" if pen.is_vertical else stated:
        case "middle":
            return ascent - _HALF_X_HEIGHT * pen.size
        case "central":
            return (ascent + descent) / 2
        case "mathematical":
            return ascent / 2
        case "hanging":
            return ascent / 5
        case "text-before-edge" | "before-edge":
            return 0
        case "text-after-edge" | "after-edge" | "ideographic":
            return ascent + descent
    return ascent
