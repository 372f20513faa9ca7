"""The properties of text. Each is inherited on its own, from the run up to the presentation."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ruleengine.reading import xml
from ruleengine.reading.drawingml import (
    PIXELS_PER_POINT,
    attribute,
    children,
    find,
    is_on,
    pixels,
    share,
)
from ruleengine.reading.text import Align
from ruleengine.reading.xml import Node

from .paint import fill_node, fill_of
from .shapes import SlideShape
from .theme import Theme

_ALIGNS: dict[str, Align] = {"ctr": "center", "r": "right"}
_MASTER_STYLES = {"title": "titleStyle", "ctrTitle": "titleStyle"} | dict.fromkeys(
    ("dt", "ftr", "hdr", "sldNum"), "otherStyle"
)
_LENGTHS = {"marL": "left", "marR": "right", "indent": "indent", "defTabSz": "tab"}
_SPACINGS = {"lnSpc": "line_spacing", "spcBef": "before", "spcAft": "after"}
_POINTS = {"sz": "size", "spc": "tracking", "kern": "kerned_from"}
_FLAGS = {"b": "bold", "i": "italic"}


class Spacing(NamedTuple):
    """So many lines, or so many pixels."""

    lines: float = 0
    pixels: float = 0


class TextStyle(NamedTuple):
    """The defaults are those of a file that states nothing. Lengths are in pixels."""

    family: str = "+mn-lt"
    size: float = 18 * PIXELS_PER_POINT
    bold: bool = False
    italic: bool = False
    color: str | None = "#000000"
    highlight: str | None = None
    tracking: float = 0
    kerned_from: float = 0
    """The least size that is kerned; 0 for none."""
    capitals: bool = False
    raised: bool = False
    """It is a superscript or a subscript."""
    align: Align = "left"
    left: float = 0
    right: float = 0
    indent: float = 0
    tab: float = 96
    bullet: str = ""
    line_spacing: Spacing = Spacing(lines=1)
    before: Spacing = Spacing()
    after: Spacing = Spacing()

    def changed(self, values: Mapping[str, Any]) -> "TextStyle":
        return self._replace(**values) if values else self


class TextStyles:
    """The text styles of one master, under one colour map."""

    def __init__(self, theme: Theme, defaults: Node | None, master_styles: Node | None) -> None:
        self.theme = theme
        self._defaults, self._master_styles = defaults, children(master_styles)
        self._inherited: dict[object, TextStyle] = {}

    def inherited(self, kind: str, ancestors: Sequence[SlideShape], level: int) -> TextStyle:
        """For a kind of placeholder, or "" for an ordinary shape."""
        if (key := (kind, level, *ancestors)) not in self._inherited:
            style = TextStyle(color=self.theme.text_color)
            style = style.changed(self.of_level(self._defaults, level))
            if kind:
                listing = self._master_styles.get(_MASTER_STYLES.get(kind, "bodyStyle"))
                style = style.changed(self.of_level(listing, level))
            for shape in reversed(ancestors):
                listing = find(shape.parts.get("txBody"), "lstStyle")
                style = style.changed(self.of_shape_style(shape) | self.of_level(listing, level))
            self._inherited[key] = style
        return self._inherited[key]

    def of_shape_style(self, shape: SlideShape) -> dict[str, Any]:
        """What the shape's own `p:style` says of its text."""
        font_reference = shape.style.get("fontRef") if "style" in shape.parts else None
        if font_reference is None:
            return {}
        values: dict[str, Any] = {}
        if font_reference.get("idx") == "major":
            values["family"] = "+mj-lt"
        if len(font_reference):
            values["color"] = self.theme.color(font_reference).value
        return values

    def of_level(self, listing: Node | None, level: int) -> dict[str, Any]:
        return self.of_paragraph(find(listing, f"lvl{level + 1}pPr"))

    def of_paragraph(self, node: Node | None) -> dict[str, Any]:
        if node is None:
            return {}
        parts = children(node)
        values = self.of_run(parts.get("defRPr"))
        for name, text in node.items():
            if name in _LENGTHS:
                values[_LENGTHS[name]] = pixels(node, name)
            elif name == "algn":
                values["align"] = _ALIGNS.get(text, "left")
        for name, child in parts.items():
            if name in _SPACINGS:
                values[_SPACINGS[name]] = _spacing(child)
            elif name in ("buNone", "buChar", "buBlip", "buAutoNum"):
                # A number, a picture or a symbol font's letter is about as wide as these.
                values["bullet"] = {"buNone": "", "buAutoNum": "1."}.get(name, "•")
        return values

    def of_run(self, node: Node | None) -> dict[str, Any]:
        if node is None:
            return {}
        values: dict[str, Any] = {}
        for name, text in node.items():
            if name in _POINTS:
                values[_POINTS[name]] = _hundredths_of_points(node, name)
            elif name in _FLAGS:
                values[_FLAGS[name]] = is_on(text)
            elif name == "cap":
                values["capitals"] = text == "all"
            elif name == "baseline":
                values["raised"] = share(node, name, 0) != 0
        return values | self._of_run_parts(node) if len(node) else values

    def _of_run_parts(self, node: Node) -> dict[str, Any]:
        parts, values = children(node), dict[str, Any]()
        if family := attribute(parts.get("latin"), "typeface"):
            values["family"] = family
        if (fill := fill_node([parts])) is not None:
            # Hollow letters are drawn by their outline.
            color = fill_of(fill, self.theme).color.value
            values["color"] = None if color == "none" else color
        if "hlinkClick" in parts:
            values["color"] = self.theme.link_color
        if "highlight" in parts:
            values["highlight"] = self.theme.color(parts["highlight"]).value
        return values


def _spacing(node: Node) -> Spacing:
    if (points := find(node, "spcPts")) is not None:
        return Spacing(pixels=_hundredths_of_points(points, "val"))
    return Spacing(lines=share(find(node, "spcPct"), "val"))


def _hundredths_of_points(node: Node, name: str) -> float:
    return xml.number(node, name) / 100 * PIXELS_PER_POINT
