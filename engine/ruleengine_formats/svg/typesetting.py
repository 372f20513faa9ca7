"""Styled text and its fonts, shared by SVG `text` and by HTML in a `foreignObject`."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from ruleengine import Box
from ruleengine.reading import colors
from ruleengine.reading.text import Font
from ruleengine.reading.xml import Node, local_name, text_of

from .embedded import EmbeddedFont, EmbeddedFonts
from .marks import PlacedSpan
from .style import Cascade, ComputedStyle
from .units import Matrix, length

_UNSEEN = frozenset({"", "title", "desc", "metadata", "style", "script", "textPath"})
_BOLD_TAGS = frozenset({"b", "strong", "th", "h1", "h2", "h3", "h4", "h5", "h6"})


class StyledText(NamedTuple):
    """The text that follows one opening or closing tag, and the style that it is set in."""

    node: Node
    opens: bool
    text: str
    style: ComputedStyle


def pieces(root: Node, style: ComputedStyle, cascade: Cascade) -> Iterator[StyledText]:
    waiting: list[tuple[Node, ComputedStyle, bool]] = [(root, style, True)]
    while waiting:
        node, around, opens = waiting.pop()
        if not opens:
            yield StyledText(node, False, node.tail or "", around)
        elif isinstance(node, etree._Entity):
            yield StyledText(node, False, text_of(node), around)
        elif (tag := local_name(node)) not in _UNSEEN:
            own = around if node is root else cascade.style(node, _as_tag(tag, around))
            if own.get("display") != "none":
                yield StyledText(node, True, node.text or "", own)
                waiting += [(c, own, step) for c in reversed(node) for step in (False, True)]


def _as_tag(tag: str, style: ComputedStyle) -> ComputedStyle:
    if tag in _BOLD_TAGS:
        return amended(style, "font-weight", "bold")
    return amended(style, "font-style", "italic") if tag in ("i", "em") else style


@lru_cache(maxsize=256)
def amended(style: ComputedStyle, name: str, value: str) -> ComputedStyle:
    return ComputedStyle(style, **{name: value})


class Pen:
    """Measures text in one style."""

    def __init__(self, style: ComputedStyle, embedded: EmbeddedFonts) -> None:
        weight = style.get("font-weight", "")
        self.style, self.size = style, float(style["font-size"])
        self._asked = Font(
            style.get("font-family", "serif"),
            self.size,
            "bold" in weight or length(weight) >= 600,
            style.get("font-style") in ("italic", "oblique"),
        )
        self.font: Font | EmbeddedFont = embedded.find(self._asked) or self._asked
        self._spacing = length(style.get("letter-spacing"), em=self.size)
        self._word_spacing = length(style.get("word-spacing"), em=self.size)
        self.is_vertical = style.get("writing-mode", "").startswith(("tb", "vertical"))
        self.ascent, self.descent = self.font.ascent, self.font.descent
        background = colors.color(style.get("background-color"))
        self._background = None if background == "none" else background
        self._is_bold = self._asked.bold or "bold" in self._asked.family.lower()

    def shown(self, text: str) -> str:
        match self.style.get("text-transform"):
            case "uppercase":
                return text.upper()
            case "lowercase":
                return text.lower()
        return text

    def width(self, text: str) -> float:
        spacing = self._spacing * len(text) + self._word_spacing * text.count(" ")
        return self.font.width(text) + spacing

    def span(
        self,
        text: str,
        box: Box,
        matrix: Matrix,
        color: str | None,
        error: float,
        opens_line: bool,
        anchor: float,
    ) -> PlacedSpan:
        ((x, y),) = matrix.map([box.centre])
        width = box.width * abs(complex(matrix.a, matrix.b))
        height = box.height * abs(complex(matrix.c, matrix.d))
        scale = matrix.scale
        return PlacedSpan(
            text,
            Box(x - width / 2, y - height / 2, width, height),
            matrix.rotation,
            self.size * scale,
            color,
            self._background,
            self._is_bold,
            self._asked.family,
            error * scale,
            opens_line,
            anchor,
        )


pen_for = lru_cache(maxsize=256)(Pen)
