"""A diagram read as a graph: what it names, what leads to what, and what lies in what."""

from collections import defaultdict
from collections.abc import Container, Mapping
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from .._index import bounds_of
from .._model import Box, Diagram, Element, Item, Link, Point, Role
from .._wording import plain
from ..inputs.geometry import Geometry

TRANSCRIBED = "transcribed"
"""The trait of an item that someone wrote down, so that it has no place and is not drawn."""
_NODE_ROLES = ("node", "container")
_NEAR = 10  # About an arrowhead's length.


class Edge(NamedTuple):
    source: Element
    target: Element
    meaning: str
    exception: bool
    link: Link


class Graph:
    """The nodes are the named solid elements and containers, and named attachments with a link."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.transcribed = any(TRANSCRIBED in element.traits for element in diagram.elements)
        self.shown = [element for element in diagram.elements if _shown(element)]
        self._captions = _captions(Geometry(diagram))
        self.used: set[str] = set()
        """The ids of the elements that name a node or give an edge its meaning."""

        links = [link for link in diagram.links if _shown(link) and _states_something(link)]
        self.nodes = self._nodes({end for link in links for end in (link.source, link.target)})
        """By id, each with its name in plain form."""
        hosts = {element.id: element.host for element in self.shown}
        self._stands_for = _nearest(hosts, self.nodes)
        self.edges: list[Edge] = []
        self.unresolved: list[tuple[Link, str]] = []
        """Each link that joins no two nodes, with the reason."""
        self._elements = {element.id: element for element in self.shown}
        self.remarks: dict[str, Element] = {}
        """By a note's id, the node that a plain line ties it to."""
        for link in links:
            if not self._ties_a_note(link):
                self._add(link)

    @cached_property
    def parents(self) -> dict[str, Element]:
        """By a node's id, the smallest node that it lies in, whether declared or only drawn so."""
        declared = {element.id: element.parent for element in self.diagram.elements}
        nearest = _nearest(declared, self.nodes)
        parents = {}
        for node in self.nodes.values():
            if (above := nearest.get(node.parent)) and _meet(self.nodes[above], node):
                parents[node.id] = self.nodes[above]
        geometry = self._geometry
        for node, row in zip(geometry.elements, geometry.holders.tolist(), strict=True):
            if row >= 0:
                holder = geometry.elements[row]
                parents[node.id] = min(parents.get(node.id, holder), holder, key=_area)
        return parents

    def node_at(self, end: str | None) -> Element | None:
        """The node that a link's end stands for: a port stands for its host."""
        return self.nodes.get(self._stands_for.get(end) or "")

    def _nodes(self, linked: Container[str | None]) -> dict[str, Element]:
        nodes = {}
        for element in self.shown:
            attached = element.role == "attachment" and element.id in linked
            if "legend" in element.traits or not (attached or element.role in _NODE_ROLES):
                continue
            if name := plain(element.name) or self._caption(element.id, "text"):
                nodes[element.id] = element if name == element.name else evolve(element, name=name)
        self.used.update(nodes)
        return nodes

    def _caption(self, host: str | None, role: Role) -> str:
        """The words of the elements in this role that sit on an item."""
        captions = [each for each in self._captions.get(host, ()) if each.role == role]
        self.used.update(each.id for each in captions)
        return plain(" ".join(each.name for each in captions))

    def _ties_a_note(self, link: Link) -> bool:
        """Such a line says what the note is about, and is no edge."""
        for end, other in ((link.source, link.target), (link.target, link.source)):
            note = self._elements.get(end or "")
            if note and "note" in note.traits and not (link.directed or self.node_at(end)):
                if subject := self.node_at(other):
                    self.remarks[note.id] = subject
                return True
        return False

    def _add(self, link: Link) -> None:
        own = None if link.id in self._elements else link.id
        label = plain(f"{link.name} {self._caption(own, 'text')}")
        meaning = label or self._caption(own, "attachment")
        source, target = self.node_at(link.source), self.node_at(link.target)
        doubt = link.properties.get("unresolved")
        if source and target and not doubt:
            self.edges.append(Edge(source, target, meaning, _is_exception(link), link))
        else:
            ends = (
                ("start", source, link.source, link.points[:1]),
                ("end", target, link.target, link.points[-1:]),
            )
            lacks = (
                f"its {side} {self._lack(end, tip)}" for side, node, end, tip in ends if not node
            )
            self.unresolved.append((evolve(link, name=meaning), doubt or ", and ".join(lacks)))

    def _lack(self, end: str | None, tip: tuple[Point, ...]) -> str:
        if end is None:
            near = self._solid_near(*tip) if tip else None
            return f'is near "{near.name}" but not attached' if near else "is attached to nothing"
        if (element := self._elements.get(end)) is None:
            return "is on no drawn element"
        if name := plain(element.name):
            return f'is on "{name}", which is no node'
        return "is on a shape with no name"

    def _solid_near(self, point: Point) -> Element | None:
        rows = self._geometry.index.query(bounds_of([Box(*point, 0, 0)]), _NEAR)[1]
        near = (self._geometry.elements[row] for row in rows.tolist())
        solid = (node for node in near if node.role != "container")
        return min(solid, key=lambda node: (_area(node), node.name), default=None)

    @cached_property
    def _geometry(self) -> Geometry:
        return Geometry(evolve(self.diagram, elements=tuple(self.nodes.values())))


def _captions(geometry: Geometry) -> dict[str | None, list[Element]]:
    """In reading order, the labelled elements on each item, and the text in each unnamed shape."""
    elements, captions = geometry.elements, defaultdict[str | None, list[Element]](list)
    blank = {row for row, e in enumerate(elements) if e.role == "node" and not e.name.strip()}
    for row, element in enumerate(elements):
        host = element.host
        if not host and blank and (holder := geometry.holders[row]) in blank:
            host = elements[holder].id
        if host and element.name.strip():
            captions[host].append(element)
    for found in captions.values():
        found.sort(key=reading_order)
    return captions


def reading_order(element: Element) -> tuple[tuple[float, ...], str]:
    return (element.box.y, element.box.x) if element.box else (), element.id


def _shown(item: Item) -> bool:
    return item.drawn or TRANSCRIBED in item.traits


def _states_something(link: Link) -> bool:
    """A divider states nothing, but a loose arrow does, though it cannot be told what."""
    divider = "line" in link.traits and not link.directed
    return link.placed and not divider and "legend" not in link.traits


def _is_exception(link: Link) -> bool:
    if stated := link.properties.get("exception", "").strip().casefold():
        return stated not in ("false", "no", "0")
    return link.paint.dashed


def _area(element: Element) -> float:
    return element.box.area if element.box else 0


def _meet(parent: Element, child: Element) -> bool:
    """A child that is drawn clear of its declared parent is not seen to lie in it."""
    if not (parent.box and child.box):
        return True
    return parent.box.holds(child.box, slack=max(child.box.width, child.box.height))


def _nearest(
    above: Mapping[str, str | None], wanted: Container[str]
) -> dict[str | None, str | None]:
    """For each id, the first wanted one on the way up from it, itself included. Cycles end."""
    nearest: dict[str | None, str | None] = {}
    for start in above:
        path = list[str]()
        step: str | None = start
        while step is not None and step not in nearest:
            nearest[step] = step if step in wanted else None
            if nearest[step] is None:
                path.append(step)
                step = above.get(step)
        nearest.update(dict.fromkeys(path, nearest.get(step)))
    return nearest
