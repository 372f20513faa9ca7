"""A shape's text as paragraphs, from its Character and Paragraph sections."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ruleengine.reading.text import Align, Font
from ruleengine.reading.text.rich import Paragraph, Span

from .frames import PIXELS_PER_INCH
from .shapes import VisioShape
from .sheets import SheetCells, TextRun

_BREAK = re.compile("(\r\n|[\n\r\u2028\u2029])")
_LINE_BREAK = "\u2028"
_ALIGNS: dict[float, Align] = {1: "center", 2: "right"}
_ALL_CAPITALS, _INITIAL_CAPITALS = 1, 2
_BULLET_ROOM = 0.25  # Inches.


def text_runs_of(shape: VisioShape) -> list[TextRun]:
    """The text that is drawn. An empty text of its own hides the master's."""
    own, inherited = shape.sheet.text, shape.base.text
    if not (own or inherited) or shape.cells.number("HideText"):
        return []
    if shape.members and shape.cells.get("DisplayMode") == "0":
        return []
    runs = own if own is not None else [_filled_in(each, shape) for each in inherited or ()]
    shape.page.document.characters.add(sum([len(each.text) + 1 for each in runs]))
    return runs if any(each.text.strip() for each in runs) else []


def _filled_in(run: TextRun, shape: VisioShape) -> TextRun:
    """A field in the master's text shows the instance's own value."""
    if run.field is None:
        return run
    value = shape.sheet.value("Field", run.field)
    is_number = re.fullmatch(r"-?[\d.]+|[\d-]+T[\d:]+", value or "")  # Its format is not known.
    return run if value is None or is_number else run._replace(text=value)


def paragraphs_of(shape: VisioShape, runs: list[TextRun]) -> list[Paragraph]:
    characters, settings = shape.rows("Character"), shape.rows("Paragraph")
    tab = shape.cells.number("DefaultTabStop", 0.5) * PIXELS_PER_INCH
    paragraphs, continues = [], False
    for line, ending in _lines(runs):
        spans = [
            _span(each.text, _row(characters, each.character, shape.style.character), shape)
            for each in line
        ]
        row = _row(settings, line[0].paragraph, shape.style.paragraph)
        paragraph = Paragraph(spans, *_paragraph_format(tuple(row.items()), tab)[1:])
        if paragraph.bullet:
            paragraph = paragraph._replace(bullet=spans[0]._replace(text=paragraph.bullet.text))
        if continues:
            paragraph = paragraph._replace(before=0, indent=0, bullet=None)
        continues = ending == _LINE_BREAK
        paragraphs.append(paragraph._replace(after=0) if continues else paragraph)
    return paragraphs


def _lines(runs: list[TextRun]) -> Iterator[tuple[list[TextRun], str]]:
    """Each line, with the break that ends it. The break at the very end starts no line."""
    line: list[TextRun] = []
    for run in runs:
        pieces = _BREAK.split(run.text)
        for text, ending in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            if text or (ending and not line):
                line.append(TextRun(text, run.character, run.paragraph))
            if ending:
                yield line, ending
                line = []
    if line:
        yield line, ""


def _row(rows: dict[str, SheetCells], index: str, of_style: SheetCells) -> SheetCells:
    return row.over(of_style) if (row := rows.get(index)) else of_style


def _span(text: str, row: SheetCells, shape: VisioShape) -> Span:
    _, font, color, background, tracking, kerned = shape.appearance.span(row)
    if (case := row.number("Case")) == _ALL_CAPITALS:
        text = text.upper()
    elif case == _INITIAL_CAPITALS:
        text = re.sub(r"(?<!\S)\S", lambda initial: initial[0].upper(), text)
    if (widening := row.number("FontScale", 1) - 1) and text:
        tracking += widening * font.width(text) / len(text)
    return Span(text, font, color, background, tracking, kerned)


@lru_cache(maxsize=256)
def _paragraph_format(cells: tuple[tuple[str, str], ...], tab: float) -> Paragraph:
    """A paragraph with no text yet. Its bullet, if it has one, has no font yet."""
    row = SheetCells(cells)
    left, right, indent, before, after = (
        row.number(name) * PIXELS_PER_INCH
        for name in ("IndLeft", "IndRight", "IndFirst", "SpBefore", "SpAfter")
    )
    bullet = Span("•", Font()) if row.number("Bullet") else None
    if bullet and indent >= 0:  # Without a hanging indent, the text is pushed along.
        room = (row.number("TextPosAfterBullet") or _BULLET_ROOM) * PIXELS_PER_INCH
        left, indent = left + indent + room, -room
    # A negative spacing is a share of the font size, and a positive one a length.
    spacing = row.number("SpLine", -1.2)
    height = spacing * PIXELS_PER_INCH if spacing > 0 else None
    align = _ALIGNS.get(row.number("HorzAlign", 1), "left")
    return Paragraph(
        (), align, left, right, indent, bullet, -spacing or 1, height, before, after, tab
    )
