"""The text equivalent of a diagram: whole sentences, no symbols, in an order that edits keep."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .._model import Diagram, Element
from .._wording import plain
from ..graphs.drawn import TRANSCRIBED, Edge, Graph, kind_of
from ..inputs.things import Connection
from .terminal import counted, printable

Names = Mapping[str, str]


def render(found: Sequence[tuple[str, int, Diagram]]) -> str:
    """Each diagram's description. Where there are several files, each says which it is in."""
    several = len({path for path, _, _ in found}) > 1
    return "\n".join(
        f'In the file "{printable(path)}":\n' * several + describe(diagram)
        for path, _, diagram in found
    )


def describe(diagram: Diagram) -> str:
    """Every node, container, connection and piece of text, fit for a screen reader."""
    graph = Graph(diagram)
    things = [thing for thing in graph.things.all if thing.id in graph.nodes]
    graph = graph.renamed({thing.id: thing.name for thing in things if thing.sort != "tag"})
    names, rest = _names(graph), _undescribed(graph)
    legend = [item for item in (*rest, *diagram.links) if item.drawn and "legend" in item.traits]
    sections = {
        "Nodes": (_node(node, names) for node in graph.nodes.values()),
        "Containers": _containers(graph, names),
        "Connections": (_edge(edge, names) for edge in graph.edges if not edge.exception),
        "Exception branches or dashed connections": (
            _edge(edge, names) for edge in graph.edges if edge.exception
        ),
        "Uncertain connections": (_uncertain_connection(*each, names) for each in graph.unresolved),
        "Legend": (_quoted(item.name) for item in legend if item.name.strip()),
        "Other text": (
            _remark(element, graph, names)
            for element in rest
            if element.name.strip() and "legend" not in element.traits
        ),
    }
    lines = [_opening(graph)]
    for heading, sentences in sections.items():
        if entries := sorted(sentences, key=lambda entry: (entry.casefold(), entry)):
            lines += ("", f"{heading}, {len(entries)}:", *(f"  {entry}." for entry in entries))
    if unnamed := sum(not element.name.strip() for element in rest):
        lines += ("", f"Not described: {counted(unnamed, 'shape')} with no name.")
    return "".join(f"{printable(line)}\n" for line in lines)


def _opening(graph: Graph) -> str:
    title = f"Diagram {_quoted(graph.diagram.name)}" if graph.diagram.name else "The diagram"
    nodes = counted(len(graph.nodes), "node")
    connections = counted(len(graph.edges) + len(graph.unresolved), "connection")
    origin = " It was transcribed from a picture." if graph.transcribed else ""
    return f"{title} has {nodes} and {connections}.{origin}"


def _undescribed(graph: Graph) -> list[Element]:
    """The elements that neither draw a node nor give an edge its meaning."""
    labels = {(c.link.id, label) for c in graph.things.connections for label in c.labels}

    def is_described(element: Element) -> bool:
        words, thing = plain(element.name), graph.things.of(element.id)
        if thing and (thing.id in graph.nodes or thing.sort == "tag"):
            return words in thing.name
        return (element.host, words) in labels

    shown = (e for e in graph.diagram.elements if e.drawn or TRANSCRIBED in e.traits)
    return [element for element in shown if not is_described(element)]


def _names(graph: Graph) -> Names:
    """What to call each node. Those that share a name are numbered from the top left."""
    namesakes = defaultdict(list)
    for thing in sorted(graph.things.all, key=lambda t: ((t.box or ())[1::-1], t.id)):
        if thing.id in graph.nodes:
            blank = (
                f"the {thing.sort} with a logo"
                if thing.pictured
                else f"the unnamed {kind_of(thing)}"
            )
            namesakes[_quoted(thing.name) if thing.name else blank].append(thing.id)
    return {
        node: name + (f" number {number}" if len(ids) > 1 else "")
        for name, ids in namesakes.items()
        for number, node in enumerate(ids, 1)
    }


def _node(node: Element, names: Names) -> str:
    has_kind = node.kind not in ("", node.shape) and names[node.id].startswith('"')
    kind = f", of the kind {plain(node.kind)}" if has_kind else ""
    host = f", attached to {names[node.host]}" if node.host and node.host in names else ""
    return f"{names[node.id]}{kind}{host}"


def _containers(graph: Graph, names: Names) -> Iterator[str]:
    members = defaultdict(list)
    for child, parent in graph.parents.items():
        members[parent.id].append(names[child])
    for container, held in members.items():
        *others, last = sorted(held)
        listing = f"{', '.join(others)} and {last}" if others else last
        yield f"{names[container]} contains {listing}"


def _edge(edge: Edge, names: Names) -> str:
    ends = names[edge.source.id], names[edge.target.id]
    if edge.heads == 1:
        return f"From {ends[0]} to {ends[1]}{_labelled(edge.meaning)}"
    ways = "in both directions" if edge.heads else "in no one direction"
    return f"Between {min(ends)} and {max(ends)}, {ways}{_labelled(edge.meaning)}"


def _uncertain_connection(connection: Connection, reason: str, names: Names) -> str:
    ends = connection.source, connection.target
    start, end = (names.get(thing.id if thing else "", "something unknown") for thing in ends)
    course = f"From {start} to {end}" if connection.link.directed else f"Between {start} and {end}"
    return f"{course}{_labelled(connection.name)}: {reason}"


def _remark(element: Element, graph: Graph, names: Names) -> str:
    things = graph.things
    host = things.of(element.id) or things.of(element.host) or things.remarks.get(element.id)
    return _quoted(element.name) + (f", on {names[host.id]}" if host and host.id in names else "")


def _labelled(meaning: str) -> str:
    return f", labelled {_quoted(meaning)}" if meaning else ""


def _quoted(text: str) -> str:
    return f'"{plain(text)}"'
