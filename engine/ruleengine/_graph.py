"""A diagram read as a graph: what it names, what leads to what, and what lies in what."""

from collections import defaultdict
from collections.abc import Container, Mapping
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from attrs import evolve

from ._geometry import Geometry
from ._model import Diagram, Element, Item, Link

TRANSCRIBED = "transcribed"
"""The trait of an item that someone wrote down, so that it has no place and is not drawn."""


class Edge(NamedTuple):
    source: Element
    target: Element
    meaning: str
    exception: bool
    link: Link


def plain(text: str) -> str:
    """Text as it is read: line breaks, and the way an accent is encoded, make no difference."""
    return normalize("NFC", " ".join(text.split()))


class Graph:
    """The nodes are the named solid elements and containers, and named attachments with a link."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.transcribed = any(TRANSCRIBED in element.traits for element in diagram.elements)
        self.shown = [element for element in diagram.elements if _shown(element)]
        self._captions: dict[str, list[Element]] = defaultdict(list)
        for element in self.shown:
            if element.host and element.name.strip():
                self._captions[element.host].append(element)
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
        for link in links:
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
        geometry = Geometry(evolve(self.diagram, elements=tuple(self.nodes.values())))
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
            if name := plain(element.name) or self._caption(element, "text"):
                nodes[element.id] = element if name == element.name else evolve(element, name=name)
        self.used.update(nodes)
        return nodes

    def _caption(self, host: Item, *roles: str) -> str:
        """The words of the elements in these roles that sit on an item."""
        captions = [each for each in self._captions.get(host.id, ()) if each.role in roles]
        self.used.update(each.id for each in captions)
        return plain(" ".join(each.name for each in captions))

    def _add(self, link: Link) -> None:
        shares_id = link.id in self._elements
        caption = "" if shares_id else self._caption(link, "text", "attachment")
        meaning = plain(f"{link.name} {caption}")
        source, target = self.node_at(link.source), self.node_at(link.target)
        doubt = link.properties.get("unresolved")
        if source and target and not doubt:
            self.edges.append(Edge(source, target, meaning, _is_exception(link), link))
        else:
            ends = (("start", link.source, source), ("end", link.target, target))
            lacks = (f"its {side} {self._lack(end)}" for side, end, node in ends if not node)
            self.unresolved.append((evolve(link, name=meaning), doubt or " and ".join(lacks)))

    def _lack(self, end: str | None) -> str:
        if end is None:
            return "is attached to nothing"
        if (element := self._elements.get(end)) is None:
            return "is on no drawn element"
        if name := plain(element.name):
            return f'is on "{name}", which is no node'
        return "is on a shape with no name"


_NODE_ROLES = ("node", "container")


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
