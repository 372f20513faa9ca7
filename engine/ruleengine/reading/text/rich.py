"""Layout of paragraphs in several fonts, as Office sets them: spaces count, long words are cut."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ... import limits
from ..._model import Box, Run
from .blocks import SHARE, Align, Block
from .breaks import CLOSE_CALL, Wrapped, cut, widest, words_of, wrap
from .faces import FULL_WIDTH
from .fonts import Font

_ABOVE_BASELINE = 0.8  # Of a line, and of a letter's em. In PowerPoint's PDFs it is 0.78 to 0.81.
_UNSCALED_FAMILY = "Arial"


class Span(NamedTuple):
    """Text that is set in one way. An empty span still gives its line a height."""

    text: str
    font: Font
    color: str | None = None
    background: str | None = None
    tracking: float = 0
    """Added after each letter."""
    kerned: bool = True


class Paragraph(NamedTuple):
    """It has at least one span, and no line break: start another paragraph for that."""

    spans: Sequence[Span]
    align: Align = "left"
    left: float = 0
    right: float = 0
    indent: float = 0
    """Of the first line, or of its bullet, from `left`."""
    bullet: Span | None = None
    line_spacing: float = 1.2
    """Times the largest font size on a line."""
    line_height: float | None = None
    """A fixed height, in place of `line_spacing`."""
    before: float = 0
    after: float = 0
    tab: float = 96
    """The distance between tab stops."""


def lay_out_paragraphs(
    paragraphs: Sequence[Paragraph], width: float, *, wraps: bool = True, stretch: float = 1
) -> Block:
    """A block of this width. Lines that do not wrap are still aligned in it, and may leave it.

    `stretch` scales all advances, for a reader that knows more of the true width than the tables.
    """
    runs: list[Run] = []
    top = width_doubt = height_doubt = 0.0
    for paragraph in paragraphs:
        text = _MeasuredText(paragraph, stretch)
        room = width - paragraph.left - paragraph.right
        wrapped = text.wrapped(max(room, 0) if wraps else None)
        top += paragraph.before
        for start, end in wrapped.lines:
            height = paragraph.line_height or paragraph.line_spacing * text.size_of(start, end)
            x = paragraph.left + (room - text.width_of(start, end)) * SHARE[paragraph.align]
            runs += text.runs(start, end, x, top + height * _ABOVE_BASELINE)
            top += height
        top += paragraph.after
        estimate = widest(wrapped.lines, text.pen) * text.error
        width_doubt = max(width_doubt, estimate + wrapped.width_doubt)
        height_doubt += wrapped.row_doubt * height
    return Block(tuple(runs), width, top, (width_doubt, height_doubt), wraps)


class _MeasuredText:
    """A paragraph's letters, with the distance of each from the left margin if nothing wraps.

    A blank stands first for the indent and the bullet, so that only the first line has them.
    """

    def __init__(self, paragraph: Paragraph, stretch: float) -> None:
        self._paragraph = paragraph
        self._spans = [part for span in paragraph.spans for part in _by_script(span)]
        self._text = " " + "".join([span.text for span in self._spans])
        limits.enforce(len(self._text), limits.LABEL_CHARACTERS, "the length of a label")
        self._starts = list(accumulate((len(span.text) for span in self._spans), initial=1))
        steps, doubt = [_first_indent(paragraph)], 0.0
        for span in self._spans:
            own = list(span.font.steps(span.text, span.kerned))
            doubt += span.font.doubt(span.text, sum(own))
            is_plain = stretch == 1 and not span.tracking
            steps += own if is_plain else [step * stretch + span.tracking for step in own]
        if "\t" in self._text:
            self._widen_tabs(steps)
        self.pen = [0.0, *accumulate(steps)]
        self.error = doubt / max(self.pen[-1] - self.pen[1], 1)
        """The share by which a width may be off."""

    def wrapped(self, limit: float | None) -> Wrapped:
        end = len(self._text.rstrip(" "))
        if limit is None or not end or self.pen[end] * (1 + self.error) + CLOSE_CALL < limit:
            return Wrapped([(0, end)])
        words = words_of(self._text.replace("\t", " "))
        if widest(words, self.pen) > limit:
            # The blank stays with the first letter, however narrow the line is.
            (_, first_end), *others = cut([(1, words[0][1]), *words[1:]], self.pen, limit)
            words = [(0, first_end), *others]
        return wrap(words, self.pen, limit, self.error)

    def width_of(self, start: int, end: int) -> float:
        return self.pen[end] - self.pen[start]

    def size_of(self, start: int, end: int) -> float:
        sizes = [span.font.size for span, _, _ in self._parts(start, end)]
        return max(sizes, default=self._spans[0].font.size)

    def runs(self, start: int, end: int, x: float, baseline: float) -> Iterator[Run]:
        if (bullet := self._paragraph.bullet) and start == 0 < end:
            yield _run(bullet, x + self._paragraph.indent, bullet.font.width(bullet.text), baseline)
        for span, first, last in self._parts(start, end):
            if ink := self._text[first:last].strip():
                first = self._text.index(ink, first)
                left, width = (
                    x + self.width_of(start, first),
                    self.width_of(first, first + len(ink)),
                )
                yield _run(span._replace(text=ink), left, max(width, 0), baseline)

    def _parts(self, start: int, end: int) -> Iterator[tuple[Span, int, int]]:
        """Each span that has letters on a line, with the positions of those."""
        for index in range(max(bisect_right(self._starts, start) - 1, 0), len(self._spans)):
            if self._starts[index] >= end:
                break
            first, last = max(start, self._starts[index]), min(end, self._starts[index + 1])
            if first < last:
                yield self._spans[index], first, last

    def _widen_tabs(self, steps: list[float]) -> None:
        """A tab leads to the margin from a hanging indent, and else to the next stop."""
        x, left, tab = 0.0, self._paragraph.left, max(self._paragraph.tab, 1)
        for at, letter in enumerate(self._text):
            if letter == "\t":
                steps[at] = -x if x < 0 else tab - (left + x) % tab
            x += steps[at]


def _first_indent(paragraph: Paragraph) -> float:
    """Text after a hanging bullet starts at the margin, if the bullet leaves it room."""
    if bullet := paragraph.bullet:
        return max(0, paragraph.indent + bullet.font.width(bullet.text))
    return paragraph.indent


def _run(span: Span, x: float, width: float, baseline: float) -> Run:
    size = span.font.size
    box = Box(x, baseline - size * _ABOVE_BASELINE, width, size)
    return Run(box, size, span.color, span.background, span.font.bold, span.text)


def _by_script(span: Span) -> list[Span]:
    """Ideographs are one em wide in every font, so a family's scale and error are not theirs."""
    if span.text.isascii() or not span.font.error:
        return [span]
    fonts = span.font, span.font._replace(family=_UNSCALED_FAMILY)
    pieces = enumerate(_full_width().split(span.text))
    return [span._replace(text=text, font=fonts[index % 2]) for index, text in pieces if text]


@cache
def _full_width() -> re.Pattern[str]:
    return re.compile(f"([{FULL_WIDTH}]+)")
