"""A diagram read as a graph: what it names, what leads to what, and what lies in what."""

from collections.abc import Mapping
from copy import copy

from attrs import evolve

from .._model import Diagram, Element, Link
from .._units import in_pixels
from .._wording import plain
from ..inputs.geometry import Geometry
from ..inputs.things import Connection, Thing, Things
from .edges import Edge as Edge, passing_through

TRANSCRIBED = "transcribed"
"""The trait of an item that someone wrote down, so that it has no place and is not drawn."""


class Graph:
    """The nodes are the things that have a name or a link."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.transcribed = any(TRANSCRIBED in element.traits for element in diagram.elements)
        self.things = things = Things(Geometry(in_pixels(diagram)))
        self.nodes = {
            thing.id: evolve(thing.element, name=thing.name)
            for thing in things.all
            if thing.name or thing.pictured or things.outgoing(thing) or things.incoming(thing)
        }
        """By id, each with its name in plain form."""
        self.edges: list[Edge] = []
        self.unresolved: list[tuple[Connection, str]] = []
        """Each link that joins no two nodes, with the reason."""
        self.left_out: list[Edge] = []
        """The edges that start or end on a mark which is no longer a node."""
        for connection in things.connections:
            self._add(connection)

    @property
    def parents(self) -> dict[str, Element]:
        """By a node's id, the smallest node that it lies in, whether declared or only drawn so."""
        parents = {}
        for thing in self.things.all:
            holders = (self.nodes.get(holder.id) for holder in self.things.holders(thing))
            if thing.id in self.nodes and (parent := next(filter(None, holders), None)):
                parents[thing.id] = parent
        return parents

    def renamed(self, names: Mapping[str, str]) -> "Graph":
        """A copy with these names, by id. Other marks and tags go, and edges run through them."""
        others = [each for each in self.things.all if each.id not in names]
        graph = copy(self)
        edges, graph.left_out, gone = passing_through(self.edges, others)
        graph.nodes = {
            thing.id: evolve(thing.element, name=names.get(thing.id) or thing.name or _blank(thing))
            for thing in self.things.all
            if thing.id in names or (thing.id in self.nodes and thing.id not in gone)
        }
        graph.edges = [
            edge._replace(source=graph.nodes[edge.source.id], target=graph.nodes[edge.target.id])
            for edge in edges
        ]
        return graph

    def _add(self, connection: Connection) -> None:
        link, source, target = connection[:3]
        doubt = link.properties.get("unresolved")
        if source and target and not doubt:
            ends = self.nodes[source.id], self.nodes[target.id]
            words = (*connection.labels, *connection.beside)
            self.edges.append(Edge(*ends, connection.name, _is_exception(link), link, words))
        else:
            sides = ("start", source, link.source), ("end", target, link.target)
            lacks = (f"its {side} {_lack(end)}" for side, thing, end in sides if not thing)
            self.unresolved.append((connection, doubt or ", and ".join(lacks)))


def kind_of(thing: Thing) -> str:
    """The best word for a thing that has no name."""
    element = thing.element
    return "logo" if thing.pictured else plain(element.symbol or element.kind) or element.shape


def _blank(thing: Thing) -> str:
    return f"({kind_of(thing)} {thing.id})"


def _lack(end: str | None) -> str:
    return "touches nothing" if end is None else "is on nothing that is drawn as a node"


def _is_exception(link: Link) -> bool:
    if stated := link.properties.get("exception", "").strip().casefold():
        return stated not in ("false", "no", "0")
    return link.paint.dashed
