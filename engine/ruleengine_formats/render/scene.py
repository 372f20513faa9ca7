"""A render reduced to shapes and lines of text, which is all that can be matched to a diagram."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import Factory, define, evolve

from ruleengine import Box, Paint, Point
from ruleengine.reading.text import Font

from ..svg.marks import Figure, PlacedSpan, Text
from ..svg.picture import Picture

_LEAST_BOX = 20  # Icons are smaller.
_HAIR = 1


class TextLine(NamedTuple):
    letters: str
    """Without white space, so that it compares alike however it was wrapped."""
    spans: tuple[PlacedSpan, ...]
    box: Box
    """Down to the baseline."""
    order: int


@define(eq=False)
class RenderedShape:
    """One shape, which may have been painted as several figures."""

    box: Box
    paint: Paint
    order: int
    tag: str
    tabbed: bool = False
    """It has a tab on its top edge, as a folder does."""
    lines: list[TextLine] = Factory(list)
    """The text that starts in it, and is painted before the next thing outside it."""

    @property
    def is_box(self) -> bool:
        return (self.tag == "rect" or self.tabbed) and min(self.box[2:]) >= _LEAST_BOX


class RenderedScene:
    """The lists are in paint order."""

    def __init__(self, picture: Picture) -> None:
        self.outlines: list[RenderedShape] = []
        self.lines: list[TextLine] = []
        self.strokes: list[tuple[Point, ...]] = []
        """The open lines, among which are those of the links."""
        self._open: RenderedShape | None = None
        for mark in picture.marks:
            if isinstance(mark, Text):
                self._add_text(mark)
            elif not _is_background(mark, picture.view):
                self._add_figure(mark)

    def _add_text(self, text: Text) -> None:
        for spans in _lines(text):
            box = Box.union(map(ink_of, spans))
            line = TextLine(letters("".join(s.text for s in spans)), spans, box, text.order)
            self.lines.append(line)
            if self._open and self._open.box.holds(Box(box.x, box.y, 0, 0), _HAIR):
                self._open.lines.append(line)

    def _add_figure(self, figure: Figure) -> None:
        if self._open and not self._open.box.holds(figure.box, 2 * _HAIR):
            self._open = None
        is_solid = figure.paint.fill != "none" or any(each.closed for each in figure.contours)
        if figure.paint.stroke != "none":
            self.strokes += [each.points for each in figure.contours if not each.closed]
        if not is_solid or not figure.box.area:
            return
        last = self.outlines[-1] if self.outlines else None
        if last and last.order == figure.order - 1 and _joined(last, figure):
            last.order, self._open = figure.order, last
            return
        self.outlines.append(RenderedShape(figure.box, figure.paint, figure.order, figure.tag))
        if min(figure.box[2:]) >= _LEAST_BOX:
            self._open = self.outlines[-1]


def _is_background(figure: Figure, view: Box) -> bool:
    """It is painted first, and fills the page. A picture may state no size."""
    return figure.order == 0 and view.area > 0 and figure.box.holds(view)


def _joined(outline: RenderedShape, figure: Figure) -> bool:
    """Take in a figure that strokes the outline or is its tab, and say whether it was one."""
    body, part = outline.box, figure.box
    if body.holds(part, _HAIR) and part.holds(body, _HAIR):
        if figure.paint.fill != "none" and outline.paint.stroke != "none":
            return False
        seen = outline.paint if figure.paint.fill == "none" else figure.paint
        outline.paint = evolve(seen, stroke=figure.paint.stroke)
        return True
    on_top = abs(part.x - body.x) + abs(part.bottom - body.y) <= _HAIR
    if on_top and outline.tag == figure.tag == "polygon" and not outline.tabbed:
        outline.box, outline.tabbed = Box.union((body, part)), True
        return True
    return False


def _lines(text: Text) -> Iterator[tuple[PlacedSpan, ...]]:
    lines: list[list[PlacedSpan]] = [[]]
    for span in text.spans:
        if span.opens_line:
            lines.append([])
        if span.text.strip():
            lines[-1].append(span)
    return map(tuple, filter(None, lines))


def ink_of(span: PlacedSpan) -> Box:
    if span.rotation:
        return span.bounds
    font = Font(span.family, span.size, span.bold)
    return span.box._replace(height=span.box.height * font.ascent / (font.ascent + font.descent))


def letters(text: str) -> str:
    return "".join(text.split())
