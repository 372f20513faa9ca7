"""Layout of text that is all in one font."""

from itertools import accumulate

from ... import limits
from ..._model import Box, Run
from .blocks import SHARE, Align, Block
from .breaks import BLANKS, CLOSE_CALL, cut, widest, words_of, wrap
from .fonts import Font, line_of

_Measured = list[tuple[str, float]]


def lay_out(
    text: str,
    font: Font,
    *,
    width: float | None = None,
    align: Align = "center",
    line_height: float = 1.2,
    color: str | None = None,
    background: str | None = None,
    break_words: bool = False,
    snap: bool = False,
) -> Block:
    """Set text in lines `line_height` times the font size apart, wrapped if a width is given.

    The block is as wide as its widest line, and `align` sets the others against that one. A word
    too long for the width widens the block, unless `break_words` lets it be cut between letters.
    `snap` rounds heights to pixels, as a browser does.
    """
    limits.enforce(len(text), limits.LABEL_CHARACTERS, "the length of a label")
    lines = [(line, font.width(line)) for line in map(_collapsed, text.split("\n"))]
    wide, doubt = _widest(lines, font)
    width_doubt, row_doubt = 0.0, 0
    if width is not None and wide + doubt + CLOSE_CALL > width:
        lines, width_doubt, row_doubt = _wrapped(lines, font, width, break_words)
        wide, doubt = _widest(lines, font)
    step, share = font.size * line_height, SHARE[align]
    ascent, descent, above, _ = line_of(font, step, snap)
    runs = []
    for row, (line, length) in enumerate(lines):
        left, length = inked(line, font, (wide - length) * share, length)
        if length > 0:
            box = Box(left, row * step + above - ascent, length, ascent + descent)
            runs.append(Run(box, font.size, color, background, font.bold, line.strip()))
    doubts = doubt + width_doubt, row_doubt * step + font.size * font.error
    return Block(tuple(runs), wide, step * len(lines), doubts, width is not None)


def inked(text: str, font: Font, left: float, width: float) -> tuple[float, float]:
    """The left and the width of measured text, less the blanks at its ends."""
    if len(ink := text.strip()) == len(text):
        return left, width
    return left + font.width(text[: text.find(ink)]), font.width(ink)


def _collapsed(line: str) -> str:
    return (line if line.isprintable() and "  " not in line else BLANKS.sub(" ", line)).strip(" ")


def _widest(lines: _Measured, font: Font) -> tuple[float, float]:
    """The greatest width, and how far it may be off."""
    wide = most = 0.0
    for line, width in lines:
        wide, most = max(wide, width), max(most, width + font.doubt(line, width))
    return wide, most - wide


def _wrapped(
    lines: _Measured, font: Font, limit: float, break_words: bool
) -> tuple[_Measured, float, int]:
    pens = [[0.0, *accumulate(font.steps(line))] for line, _ in lines]
    words = [words_of(line) for line, _ in lines]
    if break_words:
        words = [cut(spans, pen, limit) for spans, pen in zip(words, pens, strict=True)]
    limit = max(limit, *map(widest, words, pens))
    rows: _Measured = []
    width_doubt, row_doubt = 0.0, 0
    for (line, width), spans, pen in zip(lines, words, pens, strict=True):
        wrapped = wrap(spans, pen, limit, font.doubt(line, width) / width if width else 0)
        rows += ((line[start:end], pen[end] - pen[start]) for start, end in wrapped.lines)
        width_doubt = max(width_doubt, wrapped.width_doubt)
        row_doubt += wrapped.row_doubt
    return rows, width_doubt, row_doubt
