"""A shape's fill and line: its own, its placeholder's, or those of the theme's style."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleengine import Paint
from ruleengine.reading import xml
from ruleengine.reading.drawingml import (
    Children,
    attribute,
    children,
    every,
    find,
    is_on,
    pixels,
    share,
)
from ruleengine.reading.drawingml_colors import Color
from ruleengine.reading.xml import Node

from .shapes import SlideShape
from .theme import Theme

_FILLS = ("solidFill", "noFill", "gradFill", "blipFill", "pattFill", "grpFill")


class Fill(NamedTuple):
    color: Color = Color("none")
    fades_to: str | None = None


class LineStyle(NamedTuple):
    color: str | None
    width: float
    dashed: bool
    start_arrow: str
    end_arrow: str
    """The name of an arrowhead, or ""."""


def fill_node(layers: Iterable[Children]) -> Node | None:
    """The first fill that these sets of properties state."""
    return next((layer[name] for layer in layers for name in _FILLS if name in layer), None)


def fill_of(node: Node | None, theme: Theme, reference: Node | None = None) -> Fill:
    match "noFill" if node is None else xml.local_name(node):
        case "noFill":
            return Fill()
        case "solidFill":
            return Fill(theme.color(node, reference))
        case "gradFill" if stops := every(find(node, "gsLst")):
            stops.sort(key=lambda stop: share(stop, "pos", 0))
            colors = [theme.color(stop, reference) for stop in stops]
            if min(color.opacity for color in colors) == 1:
                return Fill(colors[0], colors[-1].value)
            return Fill(Color(None, sum(color.opacity for color in colors) / len(colors)))
    return Fill(Color())  # A picture or a pattern has no one colour.


def line_of(shape: SlideShape, theme: Theme) -> LineStyle:
    reference = shape.style.get("lnRef")
    stated = (*(layer.get("ln") for layer in shape.properties), theme.style(reference))
    nodes = [node for node in stated if node is not None]
    layers = [children(node) for node in nodes]
    merged = {name: node for layer in reversed(layers) for name, node in layer.items()}
    heads = (
        attribute(merged.get(end), "type").replace("none", "") for end in ("headEnd", "tailEnd")
    )
    return LineStyle(
        fill_of(fill_node(layers), theme, reference).color.value,
        next((pixels(node, "w") for node in nodes if node.get("w")), 1) or 1,
        "custDash" in merged or attribute(merged.get("prstDash"), "val") not in ("", "solid"),
        *heads,
    )


def paint_of(shape: SlideShape, line: LineStyle, theme: Theme, background: str | None) -> Paint:
    reference, node = shape.style.get("fillRef"), fill_node(shape.properties)
    if node is None:
        node = theme.style(reference)
    elif xml.local_name(node) == "grpFill":
        groups = (find(group, "grpSpPr") for group in shape.node.iterancestors("{*}grpSp"))
        node = fill_node(layer for layer in map(children, groups) if "grpFill" not in layer)
    shows_background = is_on(shape.node.get("useBgFill"))
    fill = Fill(Color(background)) if shows_background else fill_of(node, theme, reference)
    color, opacity = fill.color
    return Paint(color, line.color, line.width, opacity, line.dashed, fill.fades_to)


def background_of(roots: Iterable[Node], theme: Theme) -> str | None:
    """That of the first of a slide, its layout and its master that has one."""
    for root in roots:
        if parts := children(find(root, "cSld", "bg")):
            reference = parts.get("bgRef")
            own = fill_node([children(parts.get("bgPr"))])
            fill = fill_of(theme.style(reference) if own is None else own, theme, reference)
            if fill.color.value != "none":
                return None if fill.fades_to or fill.color.opacity < 1 else fill.color.value
            break
    return "#FFFFFF"
