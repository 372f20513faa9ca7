"""A table whose columns are sized by their content."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ...._model import Run
from ..blocks import Block, shifted
from .flow import Flow
from .looks import BoxModel, Length

_ROUNDING = 1.0
"""Browsers fit columns, rows and shared borders to whole pixels, which is not modelled."""


class TableCell(NamedTuple):
    flow: Flow
    frame: BoxModel
    span: int


class HtmlTable:
    def __init__(self, rows: list[list[TableCell]], frame: BoxModel) -> None:
        self._rows, self._frame = [row for row in rows if row], frame
        count = max((sum(cell.span for cell in row) for row in rows), default=0)
        self._least, self._most = [0.0] * count, [0.0] * count
        self._asked: dict[int, float] = {}
        """The columns that have a stated width, with the share of the table that it is, or 0."""
        placed = [pair for row in self._rows for pair in _placed(row)]
        for column, cell in sorted(placed, key=lambda pair: pair[1].span):
            self._make_room(column, cell)
        self._chrome = frame.padding[1] + frame.padding[3] + frame.spacing * (count + 1)
        stated = frame.width.pixels if frame.width else 0
        self.narrowest = max(sum(self._least) + self._chrome, stated)
        self.widest = max(self.narrowest, stated or sum(self._most) + self._chrome)

    def lay_out(self, width: float, height: float | None) -> Block:
        frame, spacing = self._frame, self._frame.spacing
        own = max(self.narrowest, frame.width.of(width) if frame.width else min(width, self.widest))
        left = frame.padding[3] + spacing + (max(0, width - own) / 2 if frame.centred else 0)
        widths = self._columns(own - self._chrome)
        edges = list(accumulate((each + spacing for each in widths), initial=left))
        rows = [list(self._set_row(row, edges)) for row in self._rows]
        heights = [max(_height(cell, block) for _, cell, block in row) for row in rows]
        chrome = frame.padding[0] + frame.padding[2] + spacing * (len(rows) + 1)
        if frame.height:
            heights = self._stretched(heights, frame.height.of(height or 0) - chrome)
        runs: list[Run] = []
        y, doubt_x, doubt_y = frame.padding[0] + spacing, 0.0, _ROUNDING
        for row, tall in zip(rows, heights, strict=True):
            for x, cell, block in row:
                above, _, below, _ = cell.frame.padding
                drop = (tall - above - below - block.height) * cell.frame.drop
                runs += shifted(block.runs, x, y + above + drop)
            y += tall + spacing
            doubt_x = max(doubt_x, sum(block.doubt[0] + _ROUNDING for _, _, block in row))
            doubt_y += max(block.doubt[1] for _, _, block in row)
        return Block(tuple(runs), width, sum(heights) + chrome, (doubt_x, doubt_y))

    def _make_room(self, column: int, cell: TableCell) -> None:
        sides, stated = cell.frame.padding[1] + cell.frame.padding[3], cell.frame.width
        least, most = cell.flow.narrowest, (stated and stated.pixels) or cell.flow.widest
        if stated and cell.span == 1:
            self._asked[column] = stated.share
        columns = slice(column, column + cell.span)
        sides -= self._frame.spacing * (cell.span - 1)
        weights = self._most[columns]
        self._least[columns] = _grown(self._least[columns], least + sides, weights)
        self._most[columns] = _grown(self._most[columns], max(least, most) + sides, weights)

    def _columns(self, room: float) -> list[float]:
        """Columns with a stated width get it first. The others share what is left."""
        asked = self._asked
        pairs = list(enumerate(zip(self._least, self._most, strict=True)))
        wished = [max(least, asked.get(at, 0) * room or most) for at, (least, most) in pairs]
        stated = [wished[at] if at in asked else least for at, (least, _) in pairs]
        for low, high in (self._least, stated), (stated, wished):
            if room <= sum(high):
                return _grown(low, room, [b - a for a, b in zip(low, high, strict=True)])
        free = [0 if at in asked else each for at, each in enumerate(wished)]
        return _grown(wished, room, free if any(free) else wished)

    def _stretched(self, heights: list[float], total: float) -> list[float]:
        """Rows that ask for a share of the height take what is spare, or else all rows do."""
        shares = (max((cell.frame.height or Length()).share for cell in row) for row in self._rows)
        lacking = [max(0, share * total - has) for share, has in zip(shares, heights, strict=True)]
        return _grown(heights, total, lacking if any(lacking) else heights)

    def _set_row(
        self, row: list[TableCell], edges: list[float]
    ) -> Iterator[tuple[float, TableCell, Block]]:
        for column, cell in _placed(row):
            _, right, _, left = cell.frame.padding
            width = edges[column + cell.span] - edges[column] - self._frame.spacing
            yield edges[column] + left, cell, cell.flow.lay_out(width - left - right)


def _placed(row: list[TableCell]) -> Iterator[tuple[int, TableCell]]:
    return zip(accumulate((cell.span for cell in row), initial=0), row, strict=False)


def _height(cell: TableCell, block: Block) -> float:
    above, _, below, _ = cell.frame.padding
    return max(block.height + above + below, cell.frame.height.pixels if cell.frame.height else 0)


def _grown(widths: list[float], total: float, weights: list[float]) -> list[float]:
    """Widens the columns in proportion to their weights, until they add up to `total`."""
    lacking, weight = max(0, total - sum(widths)), sum(weights)
    shares = (each / weight if weight else 1 / len(widths) for each in weights)
    return [width + lacking * share for width, share in zip(widths, shares, strict=True)]
