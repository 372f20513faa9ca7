"""Inline layout: text in several looks, from one forced break to the next."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from ...._model import Box, Point, Run
from ..blocks import SHARE, Block
from ..breaks import CLOSE_CALL, Span, Wrapped, widest, words_of, wrap
from ..plain import inked
from .looks import Look

PICTURE, SPACER = "\ufffc", "\u2060"
"""A line may break on either side of a picture, but not at a spacer."""
TAB = " "
"""A tab is a space of its own width."""
_OWN_HEIGHT_ERROR = 0.3
"""Fonts' own line heights run from 1.15 (Liberation) to 1.45 (Noto Sans CJK)."""


class Piece(NamedTuple):
    text: str
    look: Look
    size: Point | None = None
    """Of a picture or a spacer, which is one character."""

    def steps(self) -> Iterator[float]:
        if self.size:
            return iter(self.size[:1])
        steps, extra = self.look.font.steps(self.text), self.look.letter_spacing
        return (step + extra for step in steps) if extra else steps

    def doubt(self, width: float) -> float:
        if self.size:  # A spacer may end up on either side of a break.
            return abs(width) if self.text == SPACER else 0
        return self.look.font.doubt(self.text, width)


class InlineParagraph:
    def __init__(self, pieces: list[Piece], look: Look) -> None:
        self._pieces, self._look = pieces, look
        self._text = "".join(piece.text for piece in pieces)
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces)]
        self._pen = [0.0, *accumulate(chain.from_iterable(map(Piece.steps, pieces)))]
        self._end = len(self._text.rstrip(" "))
        self.widest = self._pen[self._end]
        self._doubt = sum(
            piece.doubt(self._pen[end] - self._pen[start])
            for piece, start, end in zip(pieces, self._starts, self._starts[1:], strict=False)
        )

    @property
    def narrowest(self) -> float:
        return widest(self._words, self._pen)

    def lay_out(self, width: float, height: float | None) -> Block:
        error = self._doubt / self.widest if self.widest > 0 else 0
        # A width that was fitted to this very text is no close call: it would grow with it.
        if abs(width - self.widest) < 1e-6 or self.widest + self._doubt + CLOSE_CALL < width:
            wrapped = Wrapped([(0, self._end)])
        else:
            wrapped = wrap(self._words, self._pen, width, error)
        runs: list[Run] = []
        y = 0.0
        for start, end in wrapped.lines:
            y = self._set_line(start, end, width, y, runs)
        doubt_x = widest(wrapped.lines, self._pen) * error + wrapped.width_doubt
        doubt_y = wrapped.row_doubt * y / len(wrapped.lines)
        if self._look.line_height is None and (error or not self._text.isascii()):
            doubt_y += y * _OWN_HEIGHT_ERROR
        return Block(tuple(runs), width, y, (doubt_x, doubt_y))

    @cached_property
    def _words(self) -> list[Span]:
        """Those that lie in text which may not wrap are joined."""
        words = words_of(self._text)
        if all(piece.look.wraps for piece in self._pieces):
            return words
        joined = words[:1]
        for start, end in words[1:]:
            last_end, before = joined[-1][1], bisect_right(self._starts, start - 1) - 1
            after = bisect_right(self._starts, last_end) - 1
            if self._pieces[before].look.wraps:
                joined.append((start, end))
            elif after < before and self._pieces[after].look.wraps:
                # An ordinary space comes first, so the kept ones go down with the word.
                joined.append((self._starts[after + 1], end))
            else:
                joined[-1] = joined[-1][0], end
        return joined

    def _set_line(self, start: int, end: int, width: float, top: float, runs: list[Run]) -> float:
        """Add a line's runs, and return its bottom."""
        pen, starts = self._pen, self._starts
        first = bisect_right(starts, start) - 1 if start else 0
        last = bisect_left(starts, end) if end < self._end else len(self._pieces)
        above, below = self._look.reach
        for piece in self._pieces[first:last]:
            reach = piece.look.reach
            above = max(above, reach[0], piece.size[1] if piece.size else 0)
            below = max(below, reach[1])
        x = max(0, width - pen[end] + pen[start]) * SHARE[self._look.align] - pen[start]
        for at in range(first, last):
            _, look, size = self._pieces[at]
            a, b = max(start, starts[at]), min(end, starts[at + 1])
            if a < b and not (size or look.hidden):
                left, length = inked(self._text[a:b], look.font, x + pen[a], pen[b] - pen[a])
                ascent, descent, _, _ = look.line
                if length > 0 and ascent:
                    box = Box(left, top + above - look.rise - ascent, length, ascent + descent)
                    setting = look.font.size, look.color, look.background, look.font.bold
                    runs.append(Run(box, *setting, self._text[a:b].strip()))
        return top + above + below
