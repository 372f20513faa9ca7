"""Markup made flat: paragraphs and tables one below another, each with the room round it."""

from typing import NamedTuple, Protocol

from ...._model import Run
from ..blocks import Block, shifted
from .looks import Length


class Content(Protocol):
    widest: float
    """The width that it takes if it never breaks."""

    @property
    def narrowest(self) -> float:
        """The width that it needs if it breaks wherever it can."""

    def lay_out(self, width: float, height: float | None) -> Block: ...


class Column(NamedTuple):
    """The part of a flow's width that nested blocks leave for their content."""

    left: float = 0
    right: float = 0
    width: float | None = None
    """Set where a block has a fixed width, which `left` and `right` then lie outside."""

    def inside(self, left: float, right: float, width: Length | None) -> "Column":
        narrowed = None if self.width is None else self.width - left - right
        fixed = width.pixels if width and not width.share else narrowed
        return Column(self.left + left, self.right + right, fixed)

    def around(self, content: float) -> float:
        """The flow's width, where the content asks for this much."""
        return self.left + self.right + (self.width or content)


class Flow:
    def __init__(self) -> None:
        self.items: list[tuple[float, Column, Content]] = []
        """Each with the gap above it."""
        self.widest = 0.0
        self._gap = self._push = self._pull = 0.0

    @property
    def gap(self) -> float:
        """The room after the last item."""
        return self._gap + self._push + self._pull

    @property
    def narrowest(self) -> float:
        return max([0, *(column.around(content.narrowest) for _, column, content in self.items)])

    def add_margin(self, margin: float) -> None:
        """Margins that meet collapse into one."""
        self._push, self._pull = max(self._push, margin), min(self._pull, margin)

    def add_space(self, height: float) -> None:
        if height:
            self._gap, self._push, self._pull = self.gap + height, 0, 0

    def add(self, content: Content, column: Column) -> None:
        self.items.append((self.gap, column, content))
        self._gap = self._push = self._pull = 0
        self.widest = max(self.widest, column.around(content.widest))

    def lay_out(self, width: float, height: float | None = None) -> Block:
        """`height` is what a height in per cent refers to, if anything."""
        runs: list[Run] = []
        y = doubt_x = doubt_y = 0.0
        for gap, column, content in self.items:
            block = content.lay_out(column.width or width - column.left - column.right, height)
            runs += shifted(block.runs, column.left, y + gap)
            y += gap + block.height
            doubt_x, doubt_y = max(doubt_x, block.doubt[0]), doubt_y + block.doubt[1]
        return Block(tuple(runs), width, max(0, y + self.gap), (doubt_x, doubt_y))

    def fitted(self, limit: float | None) -> float:
        """The width that it shrinks to, given this much or all that it likes."""
        return self.widest if limit is None or self.widest <= limit else max(self.narrowest, limit)
