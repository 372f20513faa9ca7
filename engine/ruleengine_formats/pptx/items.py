"""Turns a slide's shapes into elements and links. The engine infers what the file leaves out."""

from collections.abc import Sequence
from itertools import count, groupby
from typing import Any

from attrs import evolve

from ruleengine import Box, Element, Head, Link, Paint, Point, Role
from ruleengine.reading import xml
from ruleengine.reading.drawingml import attribute, find
from ruleengine.reading.steps import stated
from ruleengine.reading.xml import Node

from . import smartart
from .animation import animation_of
from .deck import Slide
from .figures import BLOCK_ARROWS, FREEFORM, LinePath, ShapeGeometry
from .frames import Transform
from .labels import SlideLabel, label_of
from .paint import LineStyle, background_of, line_of, paint_of
from .presets import ShapeFigure
from .shapes import SlideShape, has_lock
from .tables import SlideTable

_CURVE_ERROR = 1
_BRACKETS = ("leftBrace", "rightBrace", "leftBracket", "rightBracket", "arc")
_RINGS = ("frame", "halfFrame", "donut", "noSmoking", "blockArc")  # The fill is only a rim.
_HEADS: dict[str, Head] = {
    "": "none",
    "arrow": "open",
    "triangle": "filled",
    "stealth": "filled",
    "diamond": "filled-diamond",
    "oval": "filled-circle",
}
_BACKDROP = frozenset({"backdrop", "locked"})
_TITLES = ("title", "ctrTitle")


class SlideItems:
    def __init__(self, slide: Slide) -> None:
        self.elements: list[Element] = []
        self.links: list[Link] = []
        self.unread: dict[str, str] = {}
        self.title = ""
        self.background = background_of(slide.roots, slide.theme)
        self._slide, self._orders, self._animation = slide, count(), animation_of(slide.root)
        self._ids = {shape.number: shape.id for shape in reversed(slide.shapes)}
        if self.background is None:
            self._add_patterned_background()
        for number, shape in enumerate(slide.template_shapes(), 1):
            self._add_backdrop(shape, number)
        for shape in slide.shapes:
            self._add(shape)
        # An end glued to a group or a line counts as loose: the engine finds what it touches.
        known = {element.id for element in self.elements} | {None}
        self.links = [_glued_to(known, link) for link in self.links]

    def _add_patterned_background(self) -> None:
        """Without it, text on a picture or a gradient would be judged against white."""
        box, order = Box(0, 0, *self._slide.deck.size), next(self._orders)
        self.elements.append(
            Element(id="(background)", box=box, role="decoration", order=order, traits=_BACKDROP)
        )

    def _add_backdrop(self, shape: SlideShape, number: int) -> None:
        """Adds a shape of the master or layout. It matters only as the background of text."""
        if not (frame := shape.frame) or not frame.box.area:
            return
        paint = self._paint(shape, line_of(shape, self._slide.theme))
        if paint.fill != "none" and shape.tag != "cxnSp":
            self.elements.append(
                Element(
                    **_placing(frame, ShapeGeometry(shape, frame.box).figure()),
                    id=f"{attribute(shape.identity, 'name')} (master, {number})",
                    role="decoration",
                    paint=paint,
                    order=next(self._orders),
                    traits=_BACKDROP,
                )
            )

    def _add(self, shape: SlideShape) -> None:
        if not (frame := shape.frame):
            if any(node.text for node in shape.node.iter("{*}t")):
                self.elements.append(Element(**self._common(shape, set()), box=None))
            return
        content = find(shape.parts.get("graphic"), "graphicData", "*")
        match "" if content is None else xml.local_name(content):
            case "tbl" if content is not None:
                self._add_table(shape, SlideTable(content, frame.box, self._slide))
            case "relIds" if content is not None:
                self._add_smartart(shape, frame, content)
            case _:
                self._add_drawn(shape, frame)

    def _add_drawn(self, shape: SlideShape, frame: Transform) -> None:
        outline, line = ShapeGeometry(shape, frame.box), line_of(shape, self._slide.theme)
        figure, paint = outline.figure(), self._paint(shape, line)
        label = self._label(shape, frame, figure)
        if shape.tag == "sp" and shape.placeholder is not None and not label.name and paint.fill:
            return  # An empty placeholder shows only in the editor.
        route = None if label.name else outline.route()
        has_head = line.start_arrow or line.end_arrow
        if route and (outline.kind != FREEFORM or has_head or shape.tag == "cxnSp"):
            self._add_link(shape, frame, outline.kind, route, line)
        elif outline.kind in BLOCK_ARROWS and not label.name:
            self._add_block_arrow(shape, frame, outline.kind, figure, paint)
        else:
            self._add_element(shape, frame, outline.kind, figure, paint, label)

    def _add_element(
        self,
        shape: SlideShape,
        frame: Transform,
        kind: str,
        figure: ShapeFigure,
        paint: Paint,
        label: SlideLabel,
    ) -> None:
        role: Role = "node"
        traits = {"fixed-size"} if has_lock(shape.behaviour, "noResize") else set()
        symbol = "" if kind == FREEFORM else kind
        if shape.tag != "sp" or "blipFill" in shape.properties[0]:
            symbol = attribute(shape.identity, "descr").strip().partition("\n")[0]
            kind = {"sp": kind, "pic": "picture"}.get(shape.tag, "object")
            traits.add("icon")
            figure = (
                ShapeFigure(figure.text) if shape.tag == "pic" else figure
            )  # It may be see-through.
        elif kind in _BRACKETS:
            role = "decoration"
        elif paint.fill == paint.stroke == "none" and label.name:
            role = "text"
        if "callout" in kind.lower() and "Arrow" not in kind:
            traits.add("note")
        if role == "text" or shape.placeholder_type in _TITLES:
            traits.add("title")
        if shape.placeholder_type in _TITLES:
            self.title = self.title or label.name
        fields = self._common(shape, traits) | _placing(frame, figure) | _labelled(label, paint)
        self.elements.append(Element(**fields, kind=kind, symbol=symbol, role=role))

    def _add_link(
        self, shape: SlideShape, frame: Transform, kind: str, route: LinePath, line: LineStyle
    ) -> None:
        ends = [attribute(find(shape.behaviour, end), "id") for end in ("stCxn", "endCxn")]
        is_reversed = bool(line.start_arrow and not line.end_arrow)
        way = -1 if is_reversed else 1
        source, target = (self._ids.get(end) if end else None for end in ends[::way])
        heads = [_HEADS.get(head, "other") for head in (line.start_arrow, line.end_arrow)[::way]]
        traits = {"reversed", "square-bends"} if is_reversed else {"square-bends"}
        if kind.startswith("bent"):
            traits.add("right-angled")
        if source or target:
            traits.add("mid-side-ends")
        if kind == FREEFORM:
            traits.add("locked")
        fields = self._common(shape, traits)
        fields["drawn"] &= line.color != "none"
        link = Link(
            **fields,
            kind=kind,
            source=source,
            target=target,
            directed=bool(line.start_arrow) != bool(line.end_arrow),
            source_head=heads[0],
            target_head=heads[1],
            points=_on_slide(route.points, frame)[::way],
            curved=route.curved,
            route_error=_CURVE_ERROR if route.curved else 0,
            paint=Paint("none", line.color, line.width, dashed=line.dashed),
            style=stated(stroke=line.color, start_arrow=line.start_arrow, end_arrow=line.end_arrow),
        )
        self.links.append(link)

    def _add_block_arrow(
        self, shape: SlideShape, frame: Transform, kind: str, figure: ShapeFigure, paint: Paint
    ) -> None:
        """It links what it points from and to, along its middle. It cannot be bent."""
        ends = [(x * frame.box.width, y * frame.box.height) for x, y in BLOCK_ARROWS[kind]]
        shaft = figure.text.height if ends[0][1] == ends[1][1] else figure.text.width
        has_two_heads = kind in ("leftRightArrow", "upDownArrow")
        link = Link(
            **self._common(shape, {"locked"}),
            kind=kind,
            source=None,
            target=None,
            directed=not has_two_heads,
            source_head="filled" if has_two_heads else "none",
            target_head="filled",
            points=_on_slide(ends, frame),
            paint=Paint("none", paint.stroke if paint.fill == "none" else paint.fill, shaft),
        )
        self.links.append(link)

    def _add_table(self, shape: SlideShape, table: SlideTable) -> None:
        fields, unpainted = self._common(shape, {"locked"}), Paint("none")
        whole = Element(**fields, kind="table", box=table.box, role="container", paint=unpainted)
        self.elements.append(whole)
        for cell in table.cells():
            fields = self._common(shape, {"locked", "row"}) | _labelled(cell.label, cell.paint)
            fields["id"] = f"{shape.id} / {cell.name}"
            self.elements.append(Element(**fields, kind="cell", box=cell.box, parent=shape.id))

    def _add_smartart(self, shape: SlideShape, frame: Transform, references: Node) -> None:
        parts = smartart.stored_shapes(shape, frame, references, self._slide)
        for part in parts:
            if own := part.frame:
                self._add_drawn(part, own)
        if not parts:
            self.unread["labels"] = f"the SmartArt {shape.id} has no stored drawing"
            self._add_drawn(shape, frame)

    def _label(self, shape: SlideShape, frame: Transform, figure: ShapeFigure) -> SlideLabel:
        area = figure.text
        if separate := smartart.text_frame(shape, frame):
            frame, area = separate, Box(0, 0, separate.box.width, separate.box.height)
        return label_of(shape, frame, area, self._slide.text_styles)

    def _paint(self, shape: SlideShape, line: LineStyle) -> Paint:
        if shape.tag in ("pic", "graphicFrame"):
            return Paint(None, line.color, line.width)
        paint = paint_of(shape, line, self._slide.theme, self.background)
        if paint.fill != "none" and attribute(shape.inherited("prstGeom"), "prst") in _RINGS:
            return Paint("none", paint.fill, line.width)
        return paint

    def _common(self, shape: SlideShape, traits: set[str]) -> dict[str, Any]:
        numbers = shape.number, *shape.context.numbers
        if shape.context.locked or has_lock(shape.behaviour, "noMove"):
            traits.add("locked")
        if not self._animation.entering.isdisjoint(numbers):
            traits.add("shown-in-turn")
        return {
            "id": shape.id,
            "order": next(self._orders),
            "drawn": not shape.hidden and self._animation.leaving.isdisjoint(numbers),
            "group": f"group {numbers[-1]}" if len(numbers) > 1 else None,
            "traits": frozenset(traits),
            "properties": stated(description=attribute(shape.identity, "descr")),
        }


def _placing(frame: Transform, figure: ShapeFigure) -> dict[str, Any]:
    width, height = frame.box.width or 1, frame.box.height or 1
    return {
        "box": frame.box,
        "rotation": frame.rotation,
        "shape": figure.shape,
        "polygon": tuple((x / width, y / height) for x, y in map(frame.flipped, figure.corners)),
        "corner_radius": figure.radius,
    }


def _labelled(label: SlideLabel, paint: Paint) -> dict[str, Any]:
    return {
        "name": label.name,
        "label_box": label.box,
        "lettering": label.lettering,
        "paint": paint,
        "style": stated(fill=paint.fill, stroke=paint.stroke) | (label.style or {}),
    }


def _on_slide(points: Sequence[Point], frame: Transform) -> tuple[Point, ...]:
    """Rounded, so that the parts of an EMU leave no bend in a straight line."""
    rounded = ((round(x, 2), round(y, 2)) for x, y in map(frame.placed, points))
    distinct = tuple(point for point, _ in groupby(rounded))
    return distinct if len(distinct) > 1 else distinct * 2


def _glued_to(known: set[str | None], link: Link) -> Link:
    lost = {end: None for end in ("source", "target") if getattr(link, end) not in known}
    return evolve(link, **lost) if lost else link  # type: ignore[arg-type]
