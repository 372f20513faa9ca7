"""The views of a file in The Open Group's exchange format, version 2.1 or 3."""

from ruleengine import Box, Point
from ruleengine.reading.steps import each, stated
from ruleengine.reading.text import Font
from ruleengine.reading.xml import Node, local_name, number

from . import notation
from .views import (
    DEFAULT_FONT,
    PIXELS_PER_POINT,
    View,
    ViewConnection,
    ViewFigure,
    ViewObject,
    type_of,
)

_KINDS = {"Container": "Group", "group": "Group", "Label": "Note"}


def views(root: Node) -> list[View]:
    tags = ("{*}element", "{*}relationship", "{*}view", "{*}propertyDefinition", "{*}propertydef")
    by_id = {node.get("identifier", ""): node for node in root.iter(*tags)}
    return each(_ExchangeViewReader(by_id).view, root.iter("{*}view"))


class _ExchangeViewReader:
    def __init__(self, by_id: dict[str, Node]) -> None:
        self._by_id = by_id

    def view(self, node: Node) -> View:
        figures = each(self._figure, node.iter("{*}node"))
        connections = each(self._connection, node.iter("{*}connection"))
        return View(node.get("identifier", ""), _name(node), figures, connections, from_archi=False)

    def _figure(self, node: Node) -> ViewFigure:
        box, parent = Box(*(number(node, side) for side in "xywh")), next(node.iterancestors())
        fill = node.find("{*}style/{*}fillColor")
        part = self._part(node, self._named(node, "elementRef"))
        return ViewFigure(
            part,
            box if min(box.width, box.height) > 0 else None,
            parent.get("identifier") if local_name(parent) == "node" else None,
            opacity=1 if fill is None else min(max(number(fill, "a", 100) / 100, 0), 1),
            align="left" if part.kind in ("Group", "Note") else "center",
            has_icon=False,  # Other tools keep no room for it.
        )

    def _connection(self, node: Node) -> ViewConnection:
        concept = self._named(node, "relationshipRef")
        part = self._part(node, concept)
        directed = concept.get("isDirected") in ("true", "1")
        # Version 2.1 has no `accessType`, and names the kind "AccessRelationship".
        access = concept.get("accessType", "Access" if part.kind == "Access" else None)
        start, end = (node.find(f"{{*}}{side}Attachment") for side in ("source", "target"))
        return ViewConnection(
            part,
            node.get("source"),
            node.get("target"),
            notation.heads(part.kind, access, directed),
            waypoints=tuple(map(_point, node.iterchildren("{*}bendpoint"))),
            start=None if start is None else _point(start),
            end=None if end is None else _point(end),
            shown_by_nesting=type_of(node) == "NestingRelationship",
        )

    def _part(self, node: Node, concept: Node) -> ViewObject:
        kind = type_of(concept) or node.get("type", "Line")
        if kind == "Label" and node.find("{*}viewRef") is not None:
            kind = "Reference"
        look, font = node.find("{*}style"), node.find("{*}style/{*}font")
        set_in = DEFAULT_FONT if font is None else _font(font)
        style = stated(
            fill=_color(node.find("{*}style/{*}fillColor")),
            stroke=_color(node.find("{*}style/{*}lineColor")),
            stroke_width=None if look is None else look.get("lineWidth"),
            font_color=_color(node.find("{*}style/{*}font/{*}color")),
            font=None if font is None else font.get("name"),
            font_size=None if font is None else f"{set_in.size:.4g}",
        )
        properties = dict(map(self._property, concept.iterfind("{*}properties/{*}property")))
        name = _name(node) or _name(concept)
        own_id = node.get("identifier", "")
        # Archi exports a specialization as a property of this name.
        stereotypes = (properties["Specialization"],) if properties.get("Specialization") else ()
        kind = _KINDS.get(kind, kind)
        return ViewObject(
            own_id, kind, name, set_in, style, properties, node.sourceline, stereotypes
        )

    def _property(self, entry: Node) -> tuple[str, str]:
        definition = self._named(entry, "propertyDefinitionRef", "identifierref")
        return _name(definition), entry.findtext("{*}value", "")

    def _named(self, node: Node, key: str, old_key: str = "") -> Node:
        """What an attribute refers to, or else the node itself. Version 2.1 spells it otherwise."""
        reference = node.get(key) or node.get(old_key or key.lower())
        return self._by_id.get(reference, node) if reference else node


def _name(node: Node) -> str:
    """In the first of its languages."""
    text = node.findtext("{*}name") or node.findtext("{*}label") or node.get("name", "")
    return "\n".join(text.strip().splitlines())


def _point(node: Node) -> Point:
    return number(node, "x"), number(node, "y")


def _color(node: Node | None) -> str | None:
    if node is None:
        return None
    return "#" + "".join(f"{min(max(round(number(node, c)), 0), 255):02X}" for c in "rgb")


def _font(node: Node) -> Font:
    size = max(number(node, "size"), 0) * PIXELS_PER_POINT or DEFAULT_FONT.size
    style = node.get("style", "")
    return Font(node.get("name") or DEFAULT_FONT.family, size, "bold" in style, "italic" in style)
