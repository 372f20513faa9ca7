"""The layout of the HTML in a `foreignObject`: lines of words, stacked in one column."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ruleengine import Box
from ruleengine.reading import colors
from ruleengine.reading.text.faces import FULL_WIDTH
from ruleengine.reading.xml import local_name

from .embedded import EmbeddedFonts
from .marks import Span
from .style import Style
from .typesetting import Pen, Piece
from .units import Matrix, length

_BREAKS = frozenset({"br", "div", "p", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"})
_WORDS = re.compile(rf"[{FULL_WIDTH}] ?|[^ {FULL_WIDTH}-]+-? ?|- ?| ")
_SHARES = {"center": 0.5, "right": 1.0, "end": 1.0, "flex-end": 1.0}


class _Word(NamedTuple):
    text: str
    pen: Pen


def spans(pieces: list[Piece], frame: Box, matrix: Matrix, fonts: EmbeddedFonts) -> Iterator[Span]:
    outer = next((piece.style for piece in pieces[1:] if piece.opens), pieces[0].style)
    area = _area(frame, outer)
    lines = [line for words in _paragraphs(pieces, fonts) for line in _wrapped(words, area.width)]
    if not lines:
        return
    heights = [max(_line_height(word.pen) for word in line) for line in lines]
    widest = max(map(_width, lines))
    # Such a frame was cut to the text by the author's browser, so it knows the true width.
    fitted = outer.get("display") in ("table-cell", "inline-block") and "width" not in outer
    stretch = area.width / widest if fitted and widest and 0.7 < area.width / widest < 1.4 else 1
    top = area.y + (area.height - sum(heights)) * _alignment(outer, "align-items")
    for line, height in zip(lines, heights, strict=True):
        share = _alignment(line[0].pen.style, "text-align") or _alignment(outer, "justify-content")
        width = _width(line) * stretch
        x = area.x + (area.width - width) * share
        error = 1 if stretch != 1 else width * line[0].pen.font.error * max(share, 1 - share)
        for index, (text, pen) in enumerate(_joined(line)):
            tall = pen.font.ascent + pen.font.descent
            box = Box(x, top + (height - tall) / 2, pen.width(text) * stretch, tall)
            color = colors.color(pen.style.get("color", "black"))
            span = pen.span(text, box, matrix, color, error)
            yield span._replace(opens_line=not index, anchor=share)
            x = box.right
        top += height


def _area(frame: Box, outer: Style) -> Box:
    left, top = length(outer.get("margin-left")), length(outer.get("padding-top"))
    width = length(outer.get("width"), frame.width, default=frame.width)
    height = length(outer.get("height"), frame.height, default=frame.height)
    return Box(frame.x + left, frame.y + top, width, height)


def _alignment(style: Style, name: str) -> float:
    return _SHARES.get(style.get(name, "").rpartition(" ")[2], 0)


def _paragraphs(pieces: list[Piece], fonts: EmbeddedFonts) -> Iterator[list[_Word]]:
    words: list[_Word] = []
    backdrop: Style = {}
    for node, _, text, style in pieces:
        if words and local_name(node) in _BREAKS:
            yield words
            words = []
        if "background-color" in style:
            backdrop = {"background-color": style["background-color"]}
        text = re.sub(r"[ \t\r\n]+", " ", text)
        if text := text if words and not words[-1].text.endswith(" ") else text.lstrip(" "):
            pen = Pen({**style, **backdrop}, fonts)
            words += [_Word(word, pen) for word in _WORDS.findall(pen.shown(text))]
    if words:
        yield words


def _wrapped(words: list[_Word], room: float) -> Iterator[list[_Word]]:
    start, used = 0, 0.0
    if words[0].pen.style.get("white-space") not in ("nowrap", "pre"):
        for index, (text, pen) in enumerate(words):
            if used and used + pen.width(text.rstrip(" ")) > room + 0.5:
                yield words[start:index]
                start, used = index, 0
            used += pen.width(text)
    yield words[start:]


def _joined(line: list[_Word]) -> list[_Word]:
    """The line with one entry for each stretch in one pen, and no space at its end."""
    *rest, last = (
        _Word("".join(word.text for word in words), pen)
        for pen, words in groupby(line, lambda word: word.pen)
    )
    return [*rest, _Word(last.text.rstrip(" "), last.pen)]


def _width(line: list[_Word]) -> float:
    return sum(pen.width(text) for text, pen in _joined(line))


def _line_height(pen: Pen) -> float:
    stated, natural = pen.style.get("line-height", ""), pen.font.ascent + pen.font.descent
    unit = pen.size if stated[-1:].isdigit() else 1
    return length(stated, pen.size, pen.size) * unit or natural
