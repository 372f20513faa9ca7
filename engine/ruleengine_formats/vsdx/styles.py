"""Style sheets. A shape takes its line, its fill and its text from up to three of them."""

from collections.abc import Iterable
from typing import NamedTuple

from .sheets import Sheet, SheetCells

KINDS = {
    "LineStyle": ("Line", "Rounding", "BeginArrow", "EndArrow"),
    "FillStyle": ("Fill", "QuickStyle"),
    "TextStyle": (
        *("LeftMargin", "RightMargin", "TopMargin", "BottomMargin", "VerticalAlign"),
        *("TextBkgnd", "TextDirection", "DefaultTabStop"),
    ),
}
"""The attributes that name a style, each with how the names of its cells begin."""


class StyleCells(NamedTuple):
    cells: SheetCells
    character: SheetCells
    paragraph: SheetCells


class Styles:
    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self._sheets = {sheet.attributes.get("ID"): sheet for sheet in sheets}
        self._resolved: dict[tuple[str, str | None], StyleCells] = {}

    def get(self, kind: str, id: str | None) -> StyleCells:
        """One style's cells of one kind, with those that it inherits from other styles."""
        chain: dict[str | None, Sheet] = {}
        while (kind, id) not in self._resolved and id in self._sheets and id not in chain:
            chain[id] = self._sheets[id]
            id = chain[id].attributes.get(kind)
        style = self._resolved.get((kind, id)) or StyleCells(
            SheetCells(), SheetCells(), SheetCells()
        )
        for id, sheet in reversed(chain.items()):
            own = SheetCells(
                cell for cell in sheet.cells.items() if cell[0].startswith(KINDS[kind])
            )
            style = self._resolved[kind, id] = StyleCells(
                own.over(style.cells),
                sheet.rows("Character").get("0", SheetCells()).over(style.character),
                sheet.rows("Paragraph").get("0", SheetCells()).over(style.paragraph),
            )
        return style
