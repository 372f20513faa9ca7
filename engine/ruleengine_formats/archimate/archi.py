"""The views of a file in Archi's own format."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from ruleengine import Box, Head
from ruleengine.reading.steps import each, stated
from ruleengine.reading.text import Align, Font, VerticalAlign
from ruleengine.reading.xml import Node, number

from . import notation
from .expressions import Lookup, Unsupported, expand, field, properties
from .views import (
    DEFAULT_FONT,
    PIXELS_PER_POINT,
    Bend,
    Border,
    View,
    ViewConnection,
    ViewFigure,
    ViewObject,
    type_of,
)

_VIEWS = ("ArchimateDiagramModel", "DiagramModel", "SketchModel", "CanvasModel")
_ALIGN: dict[str, Align] = {"1": "left", "2": "center", "4": "right"}
_VALIGN: dict[str, VerticalAlign] = {"0": "top", "1": "middle", "2": "bottom"}
_SIZES: dict[str, tuple[float, float]] = {
    "Group": (400, 140),
    "Note": (185, 80),
    "Junction": (15, 15),
}
_ELEMENT_SIZE = 120, 55
_CHILD_MARGIN = 10
_MANHATTAN = "2"
_FONT = re.compile(r"\d\|([^|]+)\|(\d{1,3}(?:\.\d+)?)\|(\d)")
# Archi takes a file that states no version for one of the oldest.
_OLD = re.compile(r"$|[1-3]\.|4\.[0-3]\.")
_BEFORE_5 = re.compile(r"$|[1-4]\.")
_BORDERS: dict[str | None, Border] = {"0": "solid", "1": "dashed", "2": "dashed", "3": "none"}
_ACCESS = {"1": "Read", "2": "Access", "3": "ReadWrite"}
# The bits of a plain connection's `type` that put a head on either end, and that break its line.
_TARGET_HEADS, _SOURCE_HEADS, _DASHES = 1 | 16 | 64, 8 | 32 | 128, 2 | 4
_HEAD_BITS: dict[Head, int] = {"filled": 1 | 8, "hollow-triangle": 16 | 32, "open": 64 | 128}


def view_nodes(root: Node) -> list[Node]:
    return [node for node in root.iter("element") if type_of(node) in _VIEWS]


def views(root: Node, chosen: Iterable[Node] | None = None) -> list[View]:
    """All of them, or those of these nodes."""
    nodes = root.iter("element", "child", "sourceConnection", "profile")
    by_id = {node.get("id", ""): node for node in nodes}
    found = view_nodes(root) if chosen is None else chosen
    lookup = cache(field)
    return each(lambda view: _ArchiViewReader(view, by_id, lookup).view(), found)


class _ArchiViewReader:
    def __init__(self, node: Node, by_id: dict[str, Node], lookup: Lookup) -> None:
        self._node, self._by_id, self._lookup = node, by_id, lookup
        # Before version 4.4 a group's name was on the left, though stored as centred.
        version = node.getroottree().getroot().get("version", "")
        self._is_old = bool(_OLD.match(version))
        self._swapped = notation.SWAPPED_FIGURES if _BEFORE_5.match(version) else frozenset()

    def view(self) -> View:
        children = list(self._node.iter("child"))
        boxes = self._boxes(children)
        return View(
            self._node.get("id", ""),
            self._node.get("name", ""),
            each(lambda child: self._figure(child, boxes[child]), children),
            each(self._connection, self._node.iter("sourceConnection")),
            from_archi=True,
            routed=self._node.get("connectionRouterType") != _MANHATTAN,
        )

    def _boxes(self, children: list[Node]) -> dict[Node | None, Box | None]:
        """Absolute boxes. Stored ones count from their parent's corner, and may lack a size."""
        boxes: dict[Node | None, Box | None] = {}
        stored = dict(zip(children, each(_stored_box, children), strict=True))
        for child in reversed(children):
            if (box := stored[child]) and min(box.width, box.height) <= 0:
                inner = [b for member in child.iterchildren("child") if (b := stored[member])]
                stored[child] = _sized(box, _kind(self._concept(child)), inner)
        for child, box in stored.items():
            parent = boxes.get(child.getparent())
            boxes[child] = box.moved(parent.x, parent.y) if box and parent else box
        return boxes

    def _figure(self, node: Node, box: Box | None) -> ViewFigure:
        part, parent = self._part(node), node.getparent()
        alternative = (node.get("type", "0") != "0") != (part.kind in self._swapped)
        align = _ALIGN.get(node.get("textAlignment", ""), "center")
        if align == "center" and part.kind in ("Group", "Grouping") and self._is_old:
            align = "left"
        return ViewFigure(
            part,
            box,
            parent.get("id") if parent is not None and parent.tag == "child" else None,
            opacity=min(max(number(node, "alpha", 255) / 255, 0), 1),
            align=align,
            valign=_VALIGN.get(node.get("textPosition", ""), "top"),
            has_icon=not alternative and self._shows_icon(node),
            is_box=not alternative or part.kind in notation.BOXY_SYMBOLS,
            border=_border(node, part.kind),
            is_legend=_feature(node, "legend") is not None,
            is_locked=node.get("locked") == "true",
        )

    def _shows_icon(self, node: Node) -> bool:
        """Unless the figure says always or never, a picture takes the icon's place."""
        if (visible := _feature(node, "iconVisible")) in ("1", "2"):
            return visible == "1"
        if _feature(node, "imageSource") == "1":
            return not node.get("imagePath")
        specialization = self._by_id.get(self._concept(node).get("profiles", "").partition(" ")[0])
        return specialization is None or not specialization.get("imagePath")

    def _connection(self, node: Node) -> ViewConnection:
        concept, bits = self._concept(node), 0
        if concept is node:
            bits = int(number(node, "type"))
            heads = bool(bits & _SOURCE_HEADS), bool(bits & _TARGET_HEADS)
        else:
            access = _ACCESS.get(concept.get("accessType", ""))
            heads = notation.heads(_kind(concept), access, concept.get("directed") == "true")
        part, on_line = self._part(node), _feature(node, "textRelativePosition") in (None, "2")
        return ViewConnection(
            part._replace(text="") if _feature(node, "nameVisible") == "false" else part,
            node.get("source"),
            node.get("target"),
            heads,
            bends=tuple(map(_bend, node.iterchildren("bendpoint"))),
            label_in_middle=on_line and node.get("textPosition", "1") == "1",
            dashed=bool(bits & _DASHES),
            drawn_heads=(_head(bits & _SOURCE_HEADS), _head(bits & _TARGET_HEADS))
            if bits
            else None,
        )

    def _part(self, node: Node) -> ViewObject:
        concept, font = self._concept(node), parse_font(node.get("font", ""))
        text, known = self._text(node, concept)
        style = stated(
            fill=node.get("fillColor"),
            stroke=node.get("lineColor"),
            stroke_width=node.get("lineWidth"),
            font_color=node.get("fontColor"),
            font=font.family if font else None,
            font_size=f"{font.size:.4g}" if font else None,
        )
        return ViewObject(
            node.get("id", ""),
            _kind(node if "model" in node.attrib else concept),
            "\n".join(text.strip().splitlines()),
            (font or DEFAULT_FONT) if known else None,
            style,
            properties(concept),
            node.sourceline,
            tuple(self._specializations(concept)),
        )

    def _specializations(self, concept: Node) -> Iterator[str]:
        for reference in concept.get("profiles", "").split():
            if (profile := self._by_id.get(reference)) is not None:
                yield profile.get("name", "")

    def _text(self, node: Node, concept: Node) -> tuple[str, bool]:
        """The label, and whether it is what Archi shows."""
        name = concept.findtext("content") or concept.get("name", "")
        if not (expression := _feature(node, "labelExpression")):
            return name, True
        try:
            return expand(expression, partial(self._scope, node), self._lookup), True
        except Unsupported:
            return name, False

    def _scope(self, node: Node, prefix: str) -> Node | None:
        match prefix:
            case "":
                return self._concept(node)
            case "view":
                return self._node
            case "vfolder":
                return self._node.getparent()
            case "mfolder":
                return self._concept(node).getparent()
            case "model":
                return node.getroottree().getroot()
            case "parent" | "source" | "target":
                end = self._by_id.get(node.get(prefix, " "))
                other = node.getparent() if prefix == "parent" else end
                return None if other is None else self._concept(other)
        raise Unsupported

    def _concept(self, node: Node) -> Node:
        """What a figure or a connection shows: itself, for a note, a group or a plain line."""
        for key in ("archimateElement", "archimateRelationship", "relationship", "model"):
            if reference := node.get(key):
                return self._by_id.get(reference, node)
        return node


def _head(bits: int) -> Head:
    return next((head for head, own in _HEAD_BITS.items() if bits & own), "none")


def _kind(node: Node) -> str:
    return type_of(node).removeprefix("DiagramModel") or "Connection"


def _feature(node: Node, name: str) -> str | None:
    features = node.iterchildren("feature")
    return next((feature.get("value") for feature in features if feature.get("name") == name), None)


def _border(node: Node, kind: str) -> Border | None:
    if kind == "Note" and node.get("borderType") == "2":
        return "none"
    return _BORDERS.get(_feature(node, "lineStyle"))


def _stored_box(child: Node) -> Box | None:
    bounds = child.find("bounds")
    return None if bounds is None else Box(*(number(bounds, side) for side in Box._fields))


def _sized(box: Box, kind: str, children: list[Box]) -> Box:
    width, height = _SIZES.get("Junction" if kind.endswith("Junction") else kind, _ELEMENT_SIZE)
    for child in children:
        width = max(width, child.right + _CHILD_MARGIN)
        height = max(height, child.bottom + _CHILD_MARGIN)
    return Box(box.x, box.y, max(box.width, 0) or width, max(box.height, 0) or height)


def _bend(node: Node) -> Bend:
    x1, y1, x2, y2 = (number(node, key) for key in ("startX", "startY", "endX", "endY"))
    return Bend((x1, y1), (x2, y2))


def parse_font(description: str) -> Font | None:
    """From `1|Segoe UI|9.0|0|WINDOWS|...`: name, points, style bits, system."""
    if not (found := _FONT.match(description)):
        return None
    size, style = float(found[2]) * _point_in(description), int(found[3])
    return Font(found[1], size, bool(style & 1), bool(style & 2))


def resized_font(description: str, pixels: float) -> str:
    if not (found := _FONT.match(description)):
        return description
    points = pixels / _point_in(description)
    return f"{description[: found.start(2)]}{points:.1f}{description[found.end(2) :]}"


def _point_in(description: str) -> float:
    return 1 if "COCOA" in description else PIXELS_PER_POINT  # A point is a pixel on macOS.
