"""A table's cells. A row's stored height is its least: it grows to hold its text."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ruleengine import Box, Paint
from ruleengine.reading import xml
from ruleengine.reading.drawingml import attribute, children, every, find, is_on, pixels
from ruleengine.reading.text import Block
from ruleengine.reading.text.rich import lay_out_paragraphs
from ruleengine.reading.xml import Node

from .deck import Slide
from .labels import ANCHORS, INSETS, TURNS, SlideLabel, placed
from .paint import fill_node, fill_of
from .paragraphs import TextBody, text_of

_MARGIN_NAMES = "marL", "marT", "marR", "marB"


class SlideCell(NamedTuple):
    name: str
    """As in a spreadsheet's R1C1 style."""
    box: Box
    paint: Paint
    label: SlideLabel


class _Content(NamedTuple):
    row: int
    rows: int
    column: int
    columns: int
    properties: Node | None
    text: TextBody


class SlideTable:
    def __init__(self, node: Node, corner: Box, slide: Slide) -> None:
        self._slide, self._options = slide, find(node, "tblPr")
        # A table's style is often one that PowerPoint knows, and that the file does not spell out.
        self._is_styled = find(self._options, "tableStyleId") is not None
        widths = [pixels(column, "w") for column in every(find(node, "tblGrid"), "gridCol")]
        self._xs = list(accumulate(widths, initial=corner.x))
        rows = every(node, "tr")
        self._contents = list(self._read(rows))
        self._blocks = [self._laid_out(content) for content in self._contents]
        heights = self._grown([pixels(row, "h") for row in rows])
        self._ys = list(accumulate(heights, initial=corner.y))
        self.box = Box.around((corner.x, corner.y), (self._xs[-1], self._ys[-1]))

    def cells(self) -> Iterator[SlideCell]:
        for content, block in zip(self._contents, self._blocks, strict=True):
            row, rows, column, columns, properties, text = content
            corners = (
                (self._xs[column], self._ys[row]),
                (self._xs[column + columns], self._ys[row + rows]),
            )
            box, label = Box.around(*corners), SlideLabel(text.plain)
            if text.plain and block:
                anchor = ANCHORS.get(attribute(properties, "anchor"), "top")
                label = placed(text, block, box.inset(*_margins(properties)), anchor, 0)
            yield SlideCell(f"R{row + 1}C{column + 1}", box, self._paint(properties), label)

    def _read(self, rows: list[Node]) -> Iterator[_Content]:
        count = len(self._xs) - 1
        for row, cells in enumerate(rows):
            for column, cell in enumerate(every(cells, "tc")[:count]):
                if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                    down = _span(cell, "rowSpan", len(rows) - row)
                    across = _span(cell, "gridSpan", count - column)
                    text = self._text(cell, row, column)
                    yield _Content(row, down, column, across, find(cell, "tcPr"), text)

    def _text(self, cell: Node, row: int, column: int) -> TextBody:
        styles, of_table = self._slide.text_styles, {}
        if self._is_styled:
            heads = (row == 0, "firstRow"), (column == 0, "firstCol")
            is_heading = any(at and is_on(attribute(self._options, name)) for at, name in heads)
            of_table = {"color": None, "bold": is_heading}
        return text_of(
            find(cell, "txBody"),
            styles,
            lambda level: styles.inherited("", (), level).changed(of_table),
        )

    def _laid_out(self, content: _Content) -> Block | None:
        """None for upright text, whose lines are as long as the row is high."""
        if attribute(content.properties, "vert") in TURNS:
            return None
        left, _, right, _ = _margins(content.properties)
        width = self._xs[content.column + content.columns] - self._xs[content.column]
        return lay_out_paragraphs(content.text.paragraphs, width - left - right)

    def _grown(self, heights: list[float]) -> list[float]:
        """A cell that spans rows gives what it still lacks to the last of them."""
        cells = zip(self._contents, self._blocks, strict=True)
        for content, block in sorted(cells, key=lambda cell: cell[0].rows):
            if block:
                _, top, _, bottom = _margins(content.properties)
                last = content.row + content.rows - 1
                needed = block.height - block.doubt[1] + top + bottom
                heights[last] += max(0, needed - sum(heights[content.row : last + 1]))
        return heights

    def _paint(self, properties: Node | None) -> Paint:
        node = fill_node([children(properties)])
        if node is None and self._is_styled:
            return Paint()
        fill = fill_of(node, self._slide.theme)
        return Paint(fill.color.value, opacity=fill.color.opacity, gradient=fill.fades_to)


def _margins(properties: Node | None) -> list[float]:
    return [pixels(properties, n, usual) for n, usual in zip(_MARGIN_NAMES, INSETS, strict=True)]


def _span(cell: Node, name: str, most: int) -> int:
    return min(max(int(xml.number(cell, name, 1)), 1), most)
