"""XMI 2.1 and later, exported with its diagrams. All that is drawn is under `xmi:Extension`."""

from collections.abc import Iterator

from ruleengine import Box, Diagram, NotADiagram, Refused, Source
from ruleengine.reading.xml import Node, enforce_count, parse

from .records import (
    Connector,
    ConnectorLayout,
    DiagramObject,
    Model,
    ModelElement,
    Numbers,
    StoredDiagram,
    style_of,
)
from .views import diagrams_of

_EDGES = ("Left", "Top", "Right", "Bottom")
_MESSAGE_ENDS = ("PtStartX", "PtStartY", "PtEndX", "PtEndY")


def read(source: Source) -> list[Diagram]:
    # What comes before the diagrams is the model, which has a larger limit of its own.
    diagrams = source.data.partition(b"<diagrams>")[2]
    enforce_count(diagrams, ["element"], "the number of items", each=r"<diagram\s")
    root, numbers = parse(source.data), Numbers()
    extension = root.find("{*}Extension[@extender='Enterprise Architect']")
    if extension is None:
        if root.get("xmi.version") and root.find(".//{*}Diagram") is not None:
            message, fix = "the diagrams of XMI 1 are not read", "export the package as XMI 2.1"
            raise Refused.because("input/xmi-version", message, fix)
        raise NotADiagram("this XMI holds no diagram from Enterprise Architect")
    model = Model(
        [_view(node, numbers) for node in extension.iterfind("diagrams/diagram")],
        dict(_subjects(root, extension)),
        [_connector(node, numbers) for node in extension.iterfind("connectors/connector")],
    )
    numbers.require_all_usable()
    return diagrams_of(model)


def _value(node: Node, child: str, attribute: str) -> str:
    """An attribute of the node's child, by local name: the `xmi` namespace differs by version."""
    found = node.find(child)
    pairs = found.items() if found is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == attribute), "")


def _id(text: str) -> str:
    """A package is defined under one prefix and placed under another."""
    return text.replace("EAPK_", "EAID_", 1)


def _subjects(root: Node, extension: Node) -> Iterator[tuple[str, ModelElement]]:
    for stub in root.iter("EAStub"):
        yield (
            _id(_value(stub, ".", "id")),
            ModelElement(stub.get("UMLType", ""), stub.get("name", "")),
        )
    for node in extension.iterfind("elements/element"):
        subject = ModelElement(
            kind=_value(node, "properties", "sType"),
            name=node.get("name", ""),
            note=_value(node, "properties", "documentation"),
            stereotype=_value(node, "properties", "stereotype"),
            subtype=_value(node, "properties", "nType"),
            owner=_id(_value(node, "model", "owner")),
            color=style_of(_value(node, "style", "appearance")).get("BackColor", ""),
            alias=_value(node, "properties", "alias"),
            classifier=_value(node, "properties", "classname"),
        )
        yield _id(_value(node, ".", "idref")), subject


def _connector(node: Node, numbers: Numbers) -> Connector:
    name = _value(node, ".", "idref")
    stated = style_of(_value(node, "extendedProperties", "sequence_points"))
    ends = [stated.get(key, "") for key in _MESSAGE_ENDS]
    return Connector(
        id=name,
        source=_id(_value(node, "source", "idref")),
        target=_id(_value(node, "target", "idref")),
        kind=_value(node, "properties", "ea_type"),
        name=node.get("name") or _value(node, "properties", "name"),
        stereotype=_value(node, "properties", "stereotype"),
        direction=_value(node, "properties", "direction"),
        home=_value(node, "extendedProperties", "diagram"),
        points=numbers.message(ends, f'/connector (idref: "{name}")', node.sourceline),
        style=style_of(_value(node, "style", "value")),
        transition=tuple(_value(node, "extendedProperties", f"privatedata{n}") for n in "123"),
        wholes=tuple(_value(node, f"{end}/type", "aggregation") for end in ("source", "target")),
    )


def _view(node: Node, numbers: Numbers) -> StoredDiagram:
    placements, lines = [], {}
    for child in node.iterfind("elements/element"):
        subject, geometry = _id(child.get("subject", "")), style_of(child.get("geometry", ""))
        style = style_of(child.get("style", ""))
        where = f'/element (subject: "{subject}")', child.sourceline
        if "Left" in geometry:
            left, top, right, bottom = (numbers.one(geometry.get(e, ""), *where) for e in _EDGES)
            box = Box.around((left, top), (right, bottom))
            placed = box if all(map(geometry.get, _EDGES)) else None
            depth = numbers.one(child.get("seqno", ""), *where)
            placements.append(DiagramObject(subject, placed, depth, style, child.sourceline))
        else:
            shifts = numbers.shifts(geometry, *where)
            bends = numbers.bends(geometry.get("Path", "").split("$"), *where)
            hidden = style.get("Hidden", "0") not in ("", "0")
            # An export also lists the links that the diagram only implies. They have no mode.
            lines[subject] = ConnectorLayout(
                style, shifts, bends, hidden, "Mode" in style, child.sourceline
            )
    options = style_of(_value(node, "style1", "value"))
    sizes = (options.get(f"DocSize.{key}", "") for key in ("cx", "cy"))
    cx, cy = (numbers.one(size, "/diagram/style1", node.sourceline) for size in sizes)
    return StoredDiagram(
        id=_value(node, ".", "id"),
        name=_value(node, "properties", "name"),
        kind=_value(node, "properties", "type"),
        style=style_of(_value(node, "style2", "value")),
        canvas=(cx, cy),
        hides_links=options.get("HideRelationships") == "1",
        shows_aliases=options.get("UseAlias") == "1",
        placements=placements,
        lines=lines,
    )
