"""The diagrams of a model, from its records."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from ruleengine import (
    Box,
    Diagram,
    Element,
    Head,
    Link,
    NotADiagram,
    Paint,
    Role,
    RuleSettings,
    Shape,
    limits,
)

from . import routes
from .conventions import BLANK, HOLLOW, LABELS_HIDDEN, hosted, role_of, traits_of, with_lifelines
from .records import Connector, ConnectorLayout, DiagramObject, Model, ModelElement, StoredDiagram

_SHAPES: dict[str, Shape] = {
    "Actor": "unknown",
    "Collaboration": "ellipse",
    "Decision": "diamond",
    "Event": "unknown",
    "MergeNode": "diamond",
    "StateNode": "ellipse",
    "UseCase": "ellipse",
}
_ROLES: dict[str, Role] = {
    "Package": "node",  # It counts as a node unless it turns out to contain something.
    "ProxyConnector": "decoration",  # It stands in for a connector on which another one ends.
    "Text": "text",
}
_INSTANCES = ("Object", "Part", "Sequence")
_RECTANGLE_NOTATION = ("UCRect", "ActRect")
_LEGEND = ("Text", "76")
_NOTE_MARKUP = re.compile(r"</?(?:[abiu]|font|[ou]l|li|su[bp])\b[^<>]*>")
_ALWAYS_DIRECTED = ("Dependency", "Generalization", "Realisation", "Realization", "Sequence")
_DIAMONDS: dict[str, Head] = {"shared": "hollow-diamond", "composite": "filled-diamond"}
_TARGET_HEADS: dict[str, Head | None] = {
    **dict.fromkeys(("Generalization", "Realisation", "Realization"), "hollow-triangle"),
    "Dependency": "open",
    "Nesting": "other",
    "Assembly": "none",
    "NoteLink": "none",
    "Sequence": None,  # It depends on the kind of message, which is not read.
}
_FLOWS = ("ControlFlow", "InterruptFlow", "ObjectFlow", "StateFlow")
_FEATURE_ENDS = ("LFSP", "LFEP")  # The end is at the row of an attribute or an operation.
_UNSTORED = ConnectorLayout({}, ((0, 0), (0, 0)), (), hidden=False, stored=False)


def diagrams_of(model: Model) -> list[Diagram]:
    if not model.views:
        raise NotADiagram("the model holds no diagram")
    leaving = defaultdict(list)
    for connector in model.connectors:
        leaving[connector.source].append(connector)
    # A connector is drawn on every view that shows its ends, so a small file can imply millions.
    items = limits.Tally(limits.MODEL_ITEMS, "the number of elements and links on all diagrams")
    shown = []
    for view in model.views:
        shown.append((view, connectors := _connectors(view, leaving)))
        items.add(len(view.placements) + len(connectors))
    return [_diagram(view, model.subjects, links) for view, links in shown]


def _connectors(view: StoredDiagram, leaving: Mapping[str, Sequence[Connector]]) -> list[Connector]:
    """In the order of their sources. One that is placed twice counts at its last place."""
    placed = dict.fromkeys(each.subject for each in reversed(view.placements))
    return [
        connector
        for subject in reversed(placed)
        for connector in leaving.get(subject, ())
        if connector.target in placed and _belongs(connector, view)
    ]


def _diagram(
    view: StoredDiagram, subjects: Mapping[str, ModelElement], connectors: list[Connector]
) -> Diagram:
    limits.enforce(len(view.placements) + len(connectors), limits.ITEMS, "the number of items")
    boxes = {placed.subject: placed.box for placed in reversed(view.placements)}
    elements = list(_elements(view, subjects, boxes))
    return evolve(
        BLANK,
        id=view.id,
        name=view.name,
        elements=hosted(with_lifelines(elements) if view.kind == "Sequence" else elements),
        links=tuple(_link(connector, view, boxes) for connector in connectors),
        canvas=view.canvas if all(view.canvas) else None,
        settings=_settings(view),
        properties=_properties(view),
    )


def _settings(view: StoredDiagram) -> Mapping[str, RuleSettings]:
    if view.kind in ("Activity", "Statechart"):
        reason = "A flow is labelled only if it has a trigger, a guard or an effect."
        return {"missing-connector-labels": RuleSettings(enabled=False, reason=reason)}
    return LABELS_HIDDEN if view.style.get("SuppConnectorLabels") == "1" else {}


def _properties(view: StoredDiagram) -> dict[str, str]:
    """An MDG technology tags its diagrams with `Technology::DiagramType`. Most tags are blank."""
    notation, _, own_kind = view.style.get("MDGDgm", "").partition("::")
    return {
        "kind": view.kind,
        "notation": notation,
        "notation-kind": own_kind,
        "base-notation": "UML",
    }


def _elements(
    view: StoredDiagram, subjects: Mapping[str, ModelElement], boxes: Mapping[str, Box | None]
) -> Iterator[Element]:
    seen: Counter[str] = Counter()
    for placed in view.placements:
        subject = subjects.get(placed.subject, ModelElement())
        if view.shows_aliases and subject.alias:
            subject = subject._replace(name=subject.alias)
        element = _element(placed, subject)
        seen[element.id] += 1
        if seen[element.id] > 1:
            element = evolve(element, id=f"{element.id}#{seen[element.id]}")
        if placed.box and (room := boxes.get(subject.owner)):
            element = _owned(element, placed.box, subject.owner, room)
        yield element


def _element(placed: DiagramObject, subject: ModelElement) -> Element:
    kind, stated = subject.kind, {"stereotype": subject.stereotype}
    if kind in ("Note", "Text"):
        stated["text"] = html.unescape(_NOTE_MARKUP.sub("", subject.note)).replace("\r\n", "\n")
    is_legend = (kind, subject.subtype) == _LEGEND
    is_boxed = "1" in map(placed.style.get, _RECTANGLE_NOTATION)
    anonymous = f":{subject.classifier}" if subject.classifier and kind in _INSTANCES else ""
    fill = _color(placed.style.get("BCol", "")) or _color(subject.color)
    return Element(
        id=placed.subject,
        name=stated.get("text") or subject.name or anonymous,
        kind=kind,
        symbol=kind,
        stereotypes=(subject.stereotype,) if subject.stereotype else (),
        raw_style=placed.style,
        box=placed.box,
        shape="rectangle" if is_boxed else _SHAPES.get(kind, "rectangle"),
        role="node" if is_legend else _ROLES.get(kind) or role_of(kind),
        traits=frozenset({"legend"}) if is_legend else traits_of(kind),
        paint=Paint(
            fill=fill or ("none" if kind.casefold() in (*HOLLOW, "text") else None),
            stroke=_color(placed.style.get("LCol", "")),
        ),
        order=-int(placed.depth),
        properties={key: value for key, value in stated.items() if value or key == "text"},
        line=placed.line,
    )


def _owned(element: Element, box: Box, owner: str, room: Box) -> Element:
    """The owner is the parent only if their boxes meet: a nested class is often drawn beside it."""
    both = Box.union((box, room))
    meet = both.width <= box.width + room.width and both.height <= box.height + room.height
    if room.holds(box) and room != box and element.role != "attachment":
        return evolve(element, parent=owner)
    if meet and owner != element.id and (element.role == "attachment" or element.kind == "Event"):
        return evolve(element, role="attachment", host=owner)
    return element


def _color(text: str) -> str | None:
    """From a decimal number whose lowest byte is red. -1 means the default."""
    if not re.fullmatch("[0-9]{1,8}", text):
        return None
    return "#" + (int(text) & 0xFFFFFF).to_bytes(3, "little").hex().upper()


def _belongs(connector: Connector, view: StoredDiagram) -> bool:
    if connector.id in view.lines:
        return True
    if connector.kind == "Sequence" or connector.home:
        return connector.home == view.id
    return view.kind != "Sequence" or connector.kind == "NoteLink"


def _link(connector: Connector, view: StoredDiagram, boxes: Mapping[str, Box | None]) -> Link:
    line = view.lines.get(connector.id, _UNSTORED)
    ends = connector.source, connector.target
    source, target = boxes[connector.source], boxes[connector.target]
    points, nested = connector.points if ends[0] != ends[1] else (), False
    if source and target and view.kind != "Sequence":
        at_a_feature = any(map(connector.style.get, _FEATURE_ENDS))
        points = () if at_a_feature else routes.route_of(line, source, target)
        nested = connector.kind == "Nesting" and target.holds(source)
    heads = _heads(connector)
    points_back = connector.direction == "Destination -> Source"
    if is_reversed := points_back and connector.kind not in _ALWAYS_DIRECTED:
        ends, points, heads = ends[::-1], points[::-1], heads[::-1]
    has_head = "->" in connector.direction and connector.kind != "NoteLink"
    stored = line.stored and connector.kind != "Sequence"
    return Link(
        id=connector.id,
        name=connector.name or _transition(connector),
        kind=connector.kind,
        source=ends[0],
        target=ends[1],
        directed=has_head or connector.kind in _ALWAYS_DIRECTED,
        source_head=heads[0],
        target_head=heads[1],
        stereotypes=(connector.stereotype,) if connector.stereotype else (),
        raw_style=line.style,
        points=points,
        route_error=routes.ERROR,
        routing=routes.routing_of(line) if stored else None,
        stored=stored,
        traits=frozenset({"reversed"} if is_reversed else ()),
        drawn=not (line.hidden or view.hides_links or nested),
        paint=Paint(stroke=_color(line.style.get("Color", ""))),
        properties={"stereotype": connector.stereotype} if connector.stereotype else {},
        line=line.line,
    )


def _heads(connector: Connector) -> list[Head | None]:
    """As UML draws them. A stereotype's own shape script is not followed."""
    if connector.kind in _TARGET_HEADS:
        return ["none", _TARGET_HEADS[connector.kind]]
    source, target = (_DIAMONDS.get(whole) for whole in connector.wholes)
    arrows = (
        connector.direction in (way, "Bi-Directional")
        for way in ("Destination -> Source", "Source -> Destination")
    )
    ends = zip((source, target), arrows, strict=True)
    return [diamond or ("open" if has_arrow else "none") for diamond, has_arrow in ends]


def _transition(connector: Connector) -> str:
    """What a flow shows in place of a name: `trigger [guard] /effect`."""
    parts = zip(("{}", "[{}]", "/{}"), connector.transition, strict=True)
    return " ".join(form.format(part) for form, part in parts if part and connector.kind in _FLOWS)
