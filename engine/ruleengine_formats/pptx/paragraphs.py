"""The paragraphs of a text body, ready to be laid out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ruleengine.reading import xml
from ruleengine.reading.drawingml import attribute, every, find, share
from ruleengine.reading.text import Font
from ruleengine.reading.text.rich import Paragraph, Span
from ruleengine.reading.xml import Node

from .text_styles import Spacing, TextStyle, TextStyles

_LINE = 1.2  # Times the font size, in every font.
_RAISED_SIZE = 2 / 3
_LEVELS = {str(level): level for level in range(9)}


class TextBody(NamedTuple):
    plain: str = ""
    paragraphs: tuple[Paragraph, ...] = ()


def text_of(
    body: Node | None,
    styles: TextStyles,
    style_of_level: Callable[[int], TextStyle],
    autofit: Node | None = None,
) -> TextBody:
    """`autofit` is the `normAutofit` that says how far PowerPoint has shrunk the text."""
    scale, tightening = share(autofit, "fontScale"), share(autofit, "lnSpcReduction", 0)
    listing, paragraphs, plain = find(body, "lstStyle"), list[Paragraph](), list[str]()
    for node in every(body, "p"):
        own = find(node, "pPr")
        level = _LEVELS.get(attribute(own, "lvl"), 0)
        style = style_of_level(level).changed(
            styles.of_level(listing, level) | styles.of_paragraph(own)
        )
        lines = list(_lines(node, style, styles))
        plain += ("".join(text for text, _ in line) for line in lines)
        for index, line in enumerate(lines):
            spans = [_span(text, look, styles, scale) for text, look in line]
            paragraph = _paragraph(spans, style, tightening)
            if index > 0:
                paragraph = paragraph._replace(indent=0, bullet=None, before=0)
            paragraphs.append(paragraph if line is lines[-1] else paragraph._replace(after=0))
    if paragraphs:
        paragraphs[0] = paragraphs[0]._replace(before=0)
        paragraphs[-1] = paragraphs[-1]._replace(after=0)
    return TextBody("\n".join(plain).strip(), tuple(paragraphs))


def _lines(
    paragraph: Node, style: TextStyle, styles: TextStyles
) -> Iterator[list[tuple[str, TextStyle]]]:
    """The runs between line breaks. An empty line has the size of the mark that ends it."""
    line: list[tuple[str, TextStyle]] = []
    last_mark = None
    for node in every(paragraph):
        name = xml.local_name(node)
        if name == "endParaRPr":
            last_mark = node
        elif name in ("r", "fld", "br"):
            look = style.changed(styles.of_run(find(node, "rPr")))
            text = "\n" if name == "br" else node.findtext("{*}t", "")
            for index, piece in enumerate(text.split("\n")):
                if index > 0:
                    yield line or [("", look)]
                    line = []
                if line and line[-1][1] == look:  # The spelling checker splits runs.
                    line[-1] = line[-1][0] + piece, look
                elif piece:
                    line.append((piece, look))
    yield line or [("", style.changed(styles.of_run(last_mark)))]


def _span(text: str, style: TextStyle, styles: TextStyles, scale: float) -> Span:
    size = max(style.size * scale * (_RAISED_SIZE if style.raised else 1), 0)
    return Span(
        text.upper() if style.capitals else text,
        Font(styles.theme.font(style.family), size, style.bold, style.italic),
        style.color,
        style.highlight,
        style.tracking,
        kerned=0 < style.kerned_from <= style.size,
    )


def _paragraph(spans: list[Span], style: TextStyle, tightening: float) -> Paragraph:
    def distance(spacing: Spacing) -> float:
        return spacing.pixels + spacing.lines * _LINE * spans[0].font.size

    return Paragraph(
        spans,
        style.align,
        style.left,
        style.right,
        max(style.indent, -style.left),
        spans[0]._replace(text=style.bullet, background=None) if style.bullet else None,
        _LINE * max(style.line_spacing.lines - tightening, 0),
        style.line_spacing.pixels or None,
        distance(style.before),
        distance(style.after),
        style.tab,
    )
