"""Graphviz: a group for each node, cluster and edge, with the source's names in its `title`."""

from ruleengine.reading.xml import Node

from ..draft import DraftDiagram, DraftPart, Wire, figures_in, texts_in
from ..ends import attach, attach_named, stop_at_containers
from ..picture import Picture
from ..style import classes
from ..wires import drawn_wire
from .markup import by_key, groups, name_by_headers


def graph_in(root: Node) -> Node | None:
    graph = next(groups(root, "graph"), None)
    return None if graph is None or graph.find("{*}g/{*}title") is None else graph


def draft(picture: Picture) -> DraftDiagram | None:
    if (graph := graph_in(picture.root)) is None:
        return None
    found = DraftDiagram(name="" if _title(graph).startswith("%") else _title(graph))
    sorted_out: dict[str, list[Node]] = {"cluster": [], "node": [], "edge": []}
    for group in graph.iter("{*}g"):
        for name in sorted_out.keys() & classes(group):
            sorted_out[name].append(group)
    for group in sorted_out["cluster"]:
        found.add(_title(group), picture.under(group), "container", "cluster", group)
    containers = list(found.parts)
    for group in sorted_out["node"]:
        found.add(_title(group), picture.under(group), "node", "node", group)
    parts = by_key(found)
    found.wires = [w for group in sorted_out["edge"] if (w := _wire(group, picture, parts))]
    stop_at_containers(found.wires, containers)
    attach(found.wires, found.parts)
    name_by_headers(found)
    return found if found.parts else None


def _title(group: Node) -> str:
    return next((title.text or "" for title in group.iterchildren("{*}title")), "")


def _wire(group: Node, picture: Picture, parts: dict[str, DraftPart]) -> Wire | None:
    marks = picture.under(group)
    figures = figures_in(marks)
    lines = [figure for figure in figures if figure.tag == "path" and figure.paint.fill == "none"]
    if not lines:
        return None
    texts = texts_in(marks)
    # What follows the first text is a table or a rule of the label. Heads come before it.
    heads = [f for f in figures if f not in lines and not (texts and f.order > texts[0].order)]
    heads = [head for head in heads if not any(head.box.holds(t.box, 2) for t in texts)]
    wire = drawn_wire(lines, heads, notched="open")
    wire.key, wire.texts, wire.owner = _title(group), texts, group
    names = wire.key.split("->" if "->" in wire.key else "--")
    if len(names) == 2:
        attach_named(wire, *(parts.get(name) or parts.get(name.split(":")[0]) for name in names))
    return wire
