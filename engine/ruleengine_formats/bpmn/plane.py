"""One BPMN diagram: its flat list of shapes and edges, joined with the model behind them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from attrs import evolve

from ruleengine import Box, Diagram, Element, Geometry, Link, Point, RuleSettings, limits
from ruleengine.reading.colors import color
from ruleengine.reading.steps import each
from ruleengine.reading.text import Font
from ruleengine.reading.xml import Node, local_name, number

from . import labels, notation
from .model import ProcessModel, properties, resolve
from .notation import Notation

_TOLERANCE = 2  # Lanes stick out of their pools by this much through rounding.
_SETTINGS = {
    "missing-connector-labels": RuleSettings(
        enabled=False, reason="In BPMN only conditions and messages are labelled."
    )
}


class Drawing(NamedTuple):
    """A shape or an edge, and the model element that it stands for."""

    id: str
    node: Node
    subject: Node | None
    box: Box | None
    position: int

    @property
    def kind(self) -> str:
        return "" if self.subject is None else local_name(self.subject)


class Plane:
    def __init__(self, node: Node, model: ProcessModel) -> None:
        self._node, self._model = node, model
        self._drawn: dict[Node | None, Drawing] = {}
        """The first drawing of each model element."""
        nodes = list(node.iter("{*}BPMNShape", "{*}BPMNEdge"))
        limits.enforce(len(nodes), limits.ITEMS, "the number of shapes and edges")
        self.drawings = each(lambda numbered: self._drawing(*numbered), enumerate(nodes))
        self._by_own_id = {own: d for d in self.drawings if (own := d.node.get("id"))}
        self._members: dict[Node | None, list[Box]] = defaultdict(list)
        for _, _, subject, box, _ in self.drawings:
            if (
                subject is not None
                and box
                and not notation.figure(local_name(subject)).may_cross_borders
            ):
                self._members[subject.getparent()].append(box)
        self._collapsed = {
            drawing.subject
            for drawing in self._drawn.values()
            if drawing.kind in notation.SUB_PROCESSES and not self._is_expanded(drawing)
        }

    @property
    def subjects(self) -> Iterable[Node | None]:
        """The model elements that it draws."""
        return self._drawn.keys()

    def diagram(self, shown: Container[Node | None]) -> Diagram:
        """`shown` are the model elements that any diagram of the file draws."""
        items = each(self._item, self.drawings)
        items += (self._left_out(each) for each in self._expected() if each not in shown)
        unresolved = sum(drawing.subject is None for drawing in self.drawings)
        diagram = Diagram(
            unstated=frozenset(),
            name=self._node.get("name", ""),
            id=self._node.get("id", ""),
            elements=tuple(item for item in items if isinstance(item, Element)),
            links=tuple(item for item in items if isinstance(item, Link)),
            background=notation.PAPER,
            tolerance=_TOLERANCE,
            settings=_SETTINGS,
            cannot_say=frozenset({"stereotypes", "raw_style"}),
            comments=self._model.comments,
            facts={"drawings-of-nothing": unresolved} if unresolved else {},
        )
        return _with_parents_as_drawn(diagram)

    def _expected(self) -> Iterator[Node]:
        """What belongs on it: all of each process that it opens, whether drawn or not.

        A collapsed sub-process, and a pool with nothing drawn in it, are closed on purpose.
        """
        stated = (self._model.find(p.get("bpmnElement")) for p in self._node.iter("{*}BPMNPlane"))
        opened = [*stated, *(each.getparent() for each in self._drawn if each is not None)]
        opened += (d.subject for d in self._drawn.values() if _flag(d.node, "isExpanded"))
        scopes = dict.fromkeys(each for each in opened if each is not None)
        if not (scopes or self._drawn):
            scopes = dict.fromkeys(self._node.iterfind("../{*}process"))
        for scope in scopes:
            members = scope.iterchildren("*") if scope not in self._collapsed else ()
            yield from filter(self._needs_drawing, members)

    def _needs_drawing(self, subject: Node) -> bool:
        kind = local_name(subject)
        if kind in ("sequenceFlow", "messageFlow"):
            # If one of its ends is not drawn, only that end is reported.
            return all(self._model.find(end) in self._drawn for end in self._model.ends(subject))
        if kind == "participant":  # Modellers give the main process a pool that is not shown.
            return not self._drawn
        return notation.is_flow_node(kind) or (
            kind == "textAnnotation" and bool(self._model.name(subject))
        )

    def _left_out(self, subject: Node) -> Element | Link:
        kind, name = local_name(subject), self._model.name(subject)
        fields: dict[str, Any] = {
            "id": subject.get("id", kind),
            "name": name,
            "kind": kind,
            "drawn": False,
            "lacks": "drawing",
            "line": subject.sourceline,
        }
        if not kind.endswith("Flow"):
            return Element(**fields, box=None)
        source, target = (self._end(end, None) for end in self._model.ends(subject))
        return Link(**fields, source=source, target=target)

    def _drawing(self, index: int, node: Node) -> Drawing:
        subject = self._model.find(node.get("bpmnElement"))
        if subject is not None and local_name(subject) in notation.WITHOUT_FIGURE:
            subject = None
        name = node.get("id") or f"#{index}"
        if subject is not None:
            model_id = subject.attrib["id"]
            if subject not in self._drawn or model_id in self._model.repeated:
                name = model_id
        drawing = Drawing(name, node, subject, bounds_of(node), index)
        if subject is not None:
            self._drawn.setdefault(subject, drawing)
        return drawing

    def _is_expanded(self, drawing: Drawing) -> bool:
        """Several modellers omit `isExpanded`, or deny it, and yet draw the members inside."""
        called = None if drawing.subject is None else drawing.subject.get("calledElement")
        members = self._members.get(self._model.find(called) if called else drawing.subject, [])
        outer = drawing.box
        inside = bool(members and outer and all(outer.holds(box, _TOLERANCE) for box in members))
        return inside or _flag(drawing.node, "isExpanded", default=bool(members) and not called)

    def _item(self, drawing: Drawing) -> Element | Link:
        is_shape = local_name(drawing.node) == "BPMNShape"
        if drawing.subject is not None:
            return (self._element if is_shape else self._link)(drawing, drawing.subject)
        # With nothing behind it a drawing has no kind, and no viewer can show it.
        unseen: dict[str, Any] = {"id": drawing.id, "line": drawing.node.sourceline, "drawn": False}
        if is_shape:
            return Element(box=drawing.box, **unseen)
        return Link(source=None, target=None, points=_route(drawing.node), **unseen)

    def _element(self, drawing: Drawing, subject: Node) -> Element:
        figure, host = self._figure(drawing, subject)
        fields, text = self._common(drawing, subject, caption=figure.label in ("below", "top"))
        if drawing.box and text.words:
            wide = drawing.box.width >= drawing.box.height
            horizontal = _flag(drawing.node, "isHorizontal", default=wide)
            label = labels.of_shape(text, figure, drawing.box, horizontal=horizontal)
            fields["label_box"], fields["lettering"] = label
        owners = [] if figure.may_cross_borders else self._model.owners(subject)
        drawn_owners = [self._drawn[owner] for owner in owners if owner in self._drawn]
        dashed = drawing.kind == "group" or _flag(subject, "triggeredByEvent")
        paint = notation.paint(fields["style"], filled=figure.filled, dashed=dashed)
        if drawing.kind == "lane":
            pools = (owner.node for owner in drawn_owners if owner.kind == "participant")
            paint = notation.lane_paint(paint, next(pools, None))
        return Element(
            **fields,
            box=drawing.box,
            symbol=notation.symbol(subject),
            shape=figure.shape,
            polygon=figure.polygon,
            corner_radius=figure.corner_radius,
            role=figure.role,
            parent=next((owner.id for owner in drawn_owners if owner.box), None),
            host=host.id if host else None,
            paint=paint,
            order=self._order(figure.layer, drawing),
            traits=notation.traits(drawing.kind, figure),
        )

    def _figure(self, drawing: Drawing, subject: Node) -> tuple[Notation, Drawing | None]:
        """How a shape is drawn, and what it sits on."""
        if activity := drawing.node.get("choreographyActivityShape"):
            return notation.BAND, resolve(activity, self._by_own_id)
        figure = notation.figure(drawing.kind)
        if figure is notation.ACTIVITY and self._is_expanded(drawing):
            can_expand = drawing.kind in (*notation.SUB_PROCESSES, "callActivity")
            return notation.EXPANDED if can_expand else figure, None
        if drawing.kind == "participant" and subject.get("processRef") is None:
            return figure._replace(label="along"), None
        return figure, self._drawn.get(self._model.find(subject.get("attachedToRef")))

    def _link(self, drawing: Drawing, subject: Node) -> Link:
        fields, text = self._common(drawing, subject, caption=True)
        shapes = drawing.node.get("sourceElement"), drawing.node.get("targetElement")
        source, target = map(self._end, self._model.ends(subject), shapes)
        route = _route(drawing.node)
        if route and text.words and drawing.kind.endswith("Flow"):
            fields["label_box"], fields["lettering"] = labels.of_flow(text, route)
        # Stated either way, since in BPMN a dashed line is no exception.
        fields["properties"]["exception"] = str(self._model.handles_error(subject)).lower()
        solid = drawing.kind in ("sequenceFlow", "conversationLink")
        source_head, target_head = notation.heads(
            subject, self._model.find(subject.get("sourceRef"))
        )
        headless = drawing.kind in ("association", "conversationLink")
        return Link(
            **fields,
            source=source,
            target=target,
            directed=not headless or subject.get("associationDirection") == "One",
            source_head=source_head,
            target_head=target_head,
            points=route,
            traits=frozenset() if headless else frozenset({"square-bends"}),
            lacks=None if route or (source and target) else "geometry",
            paint=notation.paint(fields["style"], filled=False, dashed=not solid),
            order=self._order(notation.FLOW_LAYER, drawing),
        )

    def _end(self, reference: str | None, shape: str | None) -> str | None:
        """An end that is in the model but not on this diagram is loose, and not dangling."""
        if (subject := self._model.find(reference)) is None:
            return (reference or "").strip() or None
        # Of several shapes for one element, the edge may say which it meets.
        if (named := resolve(shape, self._by_own_id)) and named.subject is subject:
            return named.id
        return self._drawn[subject].id if subject in self._drawn else None

    def _common(
        self, drawing: Drawing, subject: Node, *, caption: bool
    ) -> tuple[dict[str, Any], labels.LabelText]:
        """The fields that elements and links share, and the text to set."""
        label = drawing.node.find("{*}BPMNLabel")
        font = None if label is None else resolve(label.get("labelStyle"), self._model.fonts)
        style = notation.style(drawing.node, label, font)
        text = labels.LabelText(
            self._model.name(subject),
            _font(font, labels.CAPTION_SIZE if caption else labels.INSIDE_SIZE),
            color(style.get("font-color") or style.get("stroke") or notation.INK),
            None if label is None else bounds_of(label),
        )
        fields = {
            "id": drawing.id,
            "name": text.words,
            "kind": drawing.kind,
            "drawn": self._collapsed.isdisjoint(subject.iterancestors()),
            "style": style,
            "properties": properties(subject),
            "line": drawing.node.sourceline,
        }
        return fields, text

    def _order(self, layer: int, drawing: Drawing) -> int:
        """By layer; then what is nested deeper in the model; then as listed."""
        depth = 0 if drawing.subject is None else sum(1 for _ in drawing.subject.iterancestors())
        return (layer * limits.NESTING + depth) * len(self.drawings) + drawing.position


def _flag(node: Node, attribute: str, *, default: bool = False) -> bool:
    value = node.get(attribute)
    return default if value is None else value.strip().lower() in ("true", "1")


def bounds_of(node: Node) -> Box | None:
    """Modellers write bounds of no size for what they did not place."""
    if (bounds := node.find("{*}Bounds")) is None:
        return None
    box = Box(*(number(bounds, side) for side in Box._fields))
    return box if box.width > 0 and box.height > 0 else None


def _route(edge: Node) -> tuple[Point, ...]:
    """Empty if it is not known. Some modellers write 0,0 for a point that they do not know."""
    waypoints = ((number(at, "x"), number(at, "y")) for at in edge.iterfind("{*}waypoint"))
    points = tuple(point for point, _ in groupby(waypoints))
    return points if len(points) > 1 and (0, 0) not in points else ()


def _font(node: Node | None, size: float) -> Font:
    if node is None:
        return Font("Arial", size)
    bold, italic = (_flag(node, flag) for flag in ("isBold", "isItalic"))
    return Font(node.get("name") or "Arial", max(number(node, "size"), 0) or size, bold, italic)


def _with_parents_as_drawn(diagram: Diagram) -> Diagram:
    """Fill in what models leave out: a node's lane or pool, and the members of a called process."""
    if not any(element.role == "container" for element in diagram.elements):
        return diagram
    geometry = Geometry(diagram)
    found = {}
    for element, row in zip(geometry.elements, geometry.holders.tolist(), strict=True):
        if row >= 0 and _adopts(holder := geometry.elements[row], element):
            found[element.id] = evolve(element, parent=holder.id)
    return evolve(diagram, elements=tuple(found.get(e.id, e) for e in diagram.elements))


def _adopts(holder: Element, element: Element) -> bool:
    if holder.role != "container" or element.kind == "participant":
        return False
    if notation.figure(element.kind).may_cross_borders or holder.kind in notation.SUB_PROCESSES:
        return False
    is_in_a_lane = holder.kind == "lane" and element.kind != "lane"
    in_its_pool = is_in_a_lane and holder.parent == element.parent
    return in_its_pool or (element.parent is None and holder.parent != element.id)
