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
from .marks import PlacedSpan
from .style import ComputedStyle
from .typesetting import Pen, StyledText, amended, pen_for
from .units import Matrix, length

_BREAKS = frozenset({"br", "div", "p", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"})
_WORDS = re.compile(rf"[{FULL_WIDTH}] ?|[^ {FULL_WIDTH}-]+-? ?|- ?| ")
_LINE_ROUNDING = 0.05
_SHARES = {"center": 0.5, "right": 1.0, "end": 1.0, "flex-end": 1.0}


class _Word(NamedTuple):
    text: str
    pen: Pen


def spans(
    pieces: list[StyledText], frame: Box, matrix: Matrix, fonts: EmbeddedFonts
) -> tuple[list[PlacedSpan], bool]:
    """The spans, and whether the frame surely cuts some of them off."""
    outer = next((piece.style for piece in pieces[1:] if piece.opens), pieces[0].style)
    area = _area(frame, outer)
    lines = [line for words in _paragraphs(pieces, fonts) for line in _wrapped(words, area.width)]
    if not lines:
        return [], False
    heights = [max(_line_height(word.pen) for word in line) for line in lines]
    is_fitted = _is_fitted(frame, outer, heights)
    widest = max(map(_width, lines))
    is_exact = is_fitted and ("width" not in outer or widest > area.width)
    stretch = area.width / widest if is_exact and 0.7 * widest < area.width < 1.4 * widest else 1
    top = area.y + (area.height - sum(heights)) * _alignment(outer, "align-items")
    found, is_cut = [], False
    for line, height in zip(lines, heights, strict=True):
        share = _alignment(line[0].pen.style, "text-align") or _alignment(outer, "justify-content")
        width = _width(line) * stretch
        if width > area.width and outer.get("display") != "flex":
            share = 0  # A line that is too long starts at the left, however it is aligned.
        x = area.x + (area.width - width) * share
        error = 1 if stretch != 1 else width * line[0].pen.font.error * max(share, 1 - share)
        is_cut |= not frame.holds(Box(x, top + height / 2, width, 0), error + 1)
        for index, (text, pen) in enumerate(_joined(line)):
            tall = pen.ascent + pen.descent
            box = Box(x, top + (height - tall) / 2, pen.width(text) * stretch, tall)
            color = colors.color(pen.style.get("color", "black"))
            found.append(pen.span(text, box, matrix, color, error, not index, share))
            x = box.right
        top += height
    hides = pieces[0].style.get("overflow") not in ("visible", "auto")
    return found, is_cut and hides and not is_fitted and _is_one_column(pieces)


def _is_fitted(frame: Box, outer: ComputedStyle, heights: list[float]) -> bool:
    """Whether the author's browser sized the frame to this text, so that its width is true.

    It did not, if the frame holds no whole number of lines: the text has changed size since.
    """
    if outer.get("display") not in ("table", "table-cell", "inline-block"):
        return False
    lines = frame.height / (min(heights) or 1)
    is_in_doubt = len(set(heights)) > 1 or not outer.get("line-height", "")[-1:].isdigit()
    return is_in_doubt or lines > len(heights) or abs(lines - round(lines)) < _LINE_ROUNDING


def _is_one_column(pieces: list[StyledText]) -> bool:
    """Several blocks may stand side by side, which is not followed here."""
    words = (at for at, piece in enumerate(pieces) if piece.text.strip())
    later = pieces[next(words, 0) + 1 :]
    return not any(piece.opens and local_name(piece.node) in ("div", "td") for piece in later)


def _area(frame: Box, outer: ComputedStyle) -> Box:
    left, top = length(outer.get("margin-left")), length(outer.get("padding-top"))
    width = length(outer.get("width"), frame.width, default=frame.width)
    if outer.get("display") == "table":  # It grows to hold its longest word.
        width = max(width, frame.width)
    height = length(outer.get("height"), frame.height, default=frame.height)
    return Box(frame.x + left, frame.y + top, width, height)


def _alignment(style: ComputedStyle, name: str) -> float:
    return _SHARES.get(style.get(name, "").rpartition(" ")[2], 0)


def _paragraphs(pieces: list[StyledText], fonts: EmbeddedFonts) -> Iterator[list[_Word]]:
    words: list[_Word] = []
    backdrop = ""
    for node, _, text, style in pieces:
        if words and local_name(node) in _BREAKS:
            yield words
            words = []
        backdrop = style.get("background-color", backdrop)
        text = re.sub(r"[ \t\r\n]+", " ", text)
        if text := text if words and not words[-1].text.endswith(" ") else text.lstrip(" "):
            pen = pen_for(amended(style, "background-color", backdrop), fonts)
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
    stated, natural = pen.style.get("line-height", ""), pen.ascent + pen.descent
    unit = pen.size if stated[-1:].isdigit() else 1
    return length(stated, pen.size, pen.size) * unit or natural
