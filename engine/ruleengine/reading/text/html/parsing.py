"""Markup to a flow, in one pass over the parser's events."""

import re
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from lxml import etree

from .... import limits
from ...colors import color
from ...packed import length_without_files
from ..breaks import BLANKS
from .css import pixels
from .flow import Column, Flow
from .looks import BoxModel, Look
from .paragraphs import PICTURE, SPACER, TAB, InlineParagraph, Piece
from .styles import styled
from .tables import HtmlTable, TableCell

_NESTED_TABLES = 8  # Deeper ones are set as plain blocks, since layout recurses into cells.
_PIECES_BEFORE_A_TAB = 64  # No more are measured, so that many tabs take no longer than a few.
_WIDEST_SPAN = 50
_CASES = {"uppercase": str.upper, "lowercase": str.lower, "capitalize": str.title}
# libxml2 ends these at a <p>, where a browser carries them on. It leaves their synonyms open.
_SYNONYMS = {"b": "strong", "i": "em", "u": "ins"}
_ENDED_EARLY = re.compile(r"(</?)([biu])(?=[\s>])", re.I)
# libxml2 drops this tag, which a browser takes for a line break.
_CLOSED_BREAK = re.compile(r"</br(?=[\s/>])", re.I)
# Making a parser takes ten times as long as using it, so each thread keeps one.
_spare = threading.local()


class Markup(NamedTuple):
    flow: Flow
    text: str
    """Without its tags, a paragraph to a line."""
    colors: tuple[str, ...]
    fonts: tuple[str, ...]
    """The text colours that it states, in hex, and the first family of each font."""
    unsure: bool
    """It holds something whose layout is not modelled."""


def parse(html: str, look: Look) -> Markup:
    limits.enforce(length_without_files(html), limits.LABEL_CHARACTERS, "the length of a label")
    html = _ENDED_EARLY.sub(lambda found: found[1] + _SYNONYMS[found[2].lower()], html)
    html = _CLOSED_BREAK.sub("<br", html)
    parser = vars(_spare).pop("parser", None) or _new_parser()
    parser.target.begin(look)
    parser.feed(f"<body>{html}".encode(errors="replace"))
    markup: Markup = parser.close()
    _spare.parser = parser  # Only one that has come to its end is used again.
    return markup


def _new_parser() -> Any:
    return etree.HTMLParser(target=_Builder(), encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]


class _Grid(NamedTuple):
    rows: list[list[TableCell]]
    cell_style: str
    depth: int


class _Open(NamedTuple):
    """An element that has begun and not yet ended."""

    look: Look
    frame: BoxModel
    block: Look
    """The look of the nearest block."""
    column: Column
    flow: Flow
    grid: _Grid | None = None
    items_before: int = 0


class _Builder:
    def begin(self, look: Look) -> None:
        self._open = [_Open(look, BoxModel("block"), look, Column(), Flow())]
        self._pieces: list[Piece] = []
        self._has_content = self._after_block = self._unsure = False
        self._after_space = True
        self._lines: list[str] = []
        self._colors: dict[str, None] = {}
        self._fonts: dict[str, None] = {}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        limits.enforce(len(self._open), limits.NESTING, "the depth of a label's markup")
        outer = self._open[-1]
        if outer.frame.display == "none":
            self._open.append(outer)
            return
        if outer.grid and tag in ("td", "th"):
            attributes = {
                **attributes,
                "style": outer.grid.cell_style + attributes.get("style", ""),
            }
        elif tag == "img":  # `styled` remembers what it is given, and a picture can be megabytes.
            attributes = {**attributes, "src": ""}
        look, frame, stated = styled(outer.look, tag, tuple(attributes.items()))
        self._unsure |= frame.unsure or pixels(attributes.get("rowspan"), 0) > 1
        self._note(stated)
        if frame.display in ("inline", "none") or tag in ("br", "img"):
            self._open.append(_Open(look, frame, *outer[2:]))
            if frame.display != "none":
                self._start_inline(tag, look, frame)
        else:
            self._end_paragraph()
            self._open.append(self._start_block(outer, look, frame, attributes))

    def end(self, tag: str) -> None:
        look, frame, _, column, flow, grid, items_before = self._open[-1]
        if frame.display == "inline":
            if self._after_block and not self._pieces:  # It held a block, and ends on this line.
                self._pieces.append(Piece("", look))
            self._add_spacer(frame.margin[1] + frame.padding[1], look)
        elif frame.display != "none" and tag not in ("br", "img"):
            self._end_paragraph()
            self._after_block = True
            if frame.display == "table" and grid:
                flow.add(HtmlTable(grid.rows, frame), column)
                flow.add_margin(frame.margin[2])
            elif frame.display == "block":
                height = frame.height.pixels if frame.height else 0
                is_empty = len(flow.items) == items_before
                self._unsure |= bool(height) and not is_empty
                flow.add_space(frame.padding[2] + height * is_empty)
                flow.add_margin(frame.margin[2])
        self._open.pop()

    def data(self, text: str) -> None:
        look, frame = self._open[-1][:2]
        if frame.display == "none":
            return
        if look.case in _CASES:
            text = _CASES[look.case](text)
        if look.keeps_spaces:
            text = text if look.wraps else text.replace(" ", "\xa0")
            text = self._at_tab_stops(text, look) if "\t" in text else text
        else:
            text = BLANKS.sub(" ", text)
            text = text.lstrip(" ") if self._after_space else text
        if text:
            self._pieces.append(Piece(text, look))
            self._has_content, self._after_space = True, text[-1] == " "

    def close(self) -> Markup:
        self._end_paragraph()
        text = "\n".join(self._lines)
        return Markup(self._open[0].flow, text, (*self._colors,), (*self._fonts,), self._unsure)

    def _at_tab_stops(self, text: str, look: Look) -> str:
        """Adds the text up to its last tab, and returns the rest. Stops are 8 spaces apart."""
        *cells, rest = text.split("\t")
        space = look.font.width(" ")
        pen = sum(sum(piece.steps()) for piece in self._pieces[-_PIECES_BEFORE_A_TAB:])
        for cell in cells if space else ():
            pen += look.font.width(cell)
            gap = 8 * space - pen % (8 * space)
            gap += 8 * space * (gap < space / 2)
            self._pieces += [Piece(cell, look), Piece(TAB, look, (gap, 0))]
            self._has_content, self._after_space, pen = True, False, pen + gap
        return rest

    def _note(self, stated: Mapping[str, str]) -> None:
        if (found := color(written := stated.get("color", ""))) not in (None, "none"):
            self._colors[written if written[0] == "#" else str(found)] = None
        if family := stated.get("font-family", "").partition(",")[0].strip("'\" "):
            self._fonts[family] = None

    def _start_inline(self, tag: str, look: Look, frame: BoxModel) -> None:
        if tag == "br":
            self._pieces.append(Piece("", self._open[-2].look))
            self._has_content, self._after_block = True, False
            self._end_paragraph()
            return
        self._add_spacer(frame.margin[3] + frame.padding[3], look)
        if tag == "img":
            # A picture is never opened, so only a stated size is known.
            width, height = (side.pixels if side else 0 for side in (frame.width, frame.height))
            self._unsure |= not (width and height)
            self._pieces.append(Piece(PICTURE, look, (width or height, height or width)))
            self._has_content, self._after_space = True, False
        elif tag not in ("html", "body"):
            self._pieces.append(Piece("", look))  # Even an empty element can heighten its line.

    def _start_block(
        self, outer: _Open, look: Look, frame: BoxModel, attributes: Mapping[str, str]
    ) -> _Open:
        _, _, _, column, flow, grid, _ = outer
        if grid and frame.display == "table-row":
            grid.rows.append([])
            return _Open(look, frame, look, column, flow, grid)
        if grid and frame.display == "table-cell":
            span = min(_WIDEST_SPAN, max(1, int(pixels(attributes.get("colspan"), 0))))
            grid.rows[-1].append(cell := TableCell(Flow(), frame, span))
            return _Open(look, frame, look, Column(), cell.flow, grid)
        top, right, _, left = frame.margin
        flow.add_margin(top)
        if frame.display == "table" and (depth := grid.depth if grid else 0) < _NESTED_TABLES:
            grid = _Grid([[]], _cell_style(attributes, frame), depth + 1)
            return _Open(look, frame, look, column.inside(left, right, None), flow, grid)
        if frame.display != "block":
            self._unsure, frame = True, frame._replace(display="block")
        flow.add_space(frame.padding[0])
        column = column.inside(left + frame.padding[3], right + frame.padding[1], frame.width)
        return _Open(look, frame, look, column, flow, grid, len(flow.items))

    def _add_spacer(self, width: float, look: Look) -> None:
        if width:
            self._pieces.append(Piece(SPACER, look, (width, 0)))

    def _end_paragraph(self) -> None:
        if self._has_content:
            here = self._open[-1]
            here.flow.add(InlineParagraph(self._pieces, here.block), here.column)
            shown = (
                text
                for text, look, size in self._pieces
                if look.font.size and (text == TAB or not size)
            )
            self._lines.append("".join(shown))
        self._pieces, self._has_content, self._after_space = [], False, True


def _cell_style(table: Mapping[str, str], frame: BoxModel) -> str:
    """What a table's attributes say about its cells. Cells that touch share a border."""
    width = 1 if frame.spacing else 0.5
    border = f"border:{width}px solid;" if pixels(table.get("border"), 0) else ""
    return f"padding:{pixels(table.get('cellpadding', '1'), 0)}px;{border}"
