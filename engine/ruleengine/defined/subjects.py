"""What a defined rule looks at: the things that a person sees, each as one element or link."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from attrs import evolve

from .._model import Box, Diagram, Element, Item, Link, Paint, Role
from .._rule import provider
from .._wording import plain
from ..files.definitions import Subject
from ..inputs.contacts import Contacts
from ..inputs.things import Connection, Thing, Things

Look = tuple[object, ...]
_NOTHING = Element(id="", box=Box(0, 0, 0, 0), role="decoration", paint=Paint("none", "none"))
"""Stands at a loose end, so that asking for its name is no failure."""


class Subjects:
    """The elements are the things, and then the words that are part of none: titles, notes."""

    def __init__(self, things: Things, contacts: Contacts) -> None:
        self._things, self.diagram = things, things.geometry.diagram
        self.caveat = things.caveat
        self._elements = {thing.id: _as_element(thing) for thing in things.all}
        self._links = {id(each): _as_link(each) for each in things.connections}
        self._beside = {each.link.id: each.beside for each in things.connections}
        self.links = list(self._links.values())
        on_links = {link.id for link in self.links} - self._elements.keys()
        loose = [
            element
            for element in self.diagram.elements
            if element.drawn and element.name.strip() and not things.of(element.id)
            if element.host not in on_links and not contacts.is_buried(element)
        ]
        self.elements = [*self._elements.values(), *loose]

    def beside(self, link: Link) -> tuple[str, ...]:
        return self._beside.get(link.id, ())

    def every(self, each: Subject) -> Sequence[Item | Diagram]:
        if each == "diagram":
            return [self.diagram]
        return self.elements if each == "element" else self.links

    def at(self, end: str | None) -> Element:
        return self._elements.get(end or "", _NOTHING)

    def words(self, element: Element) -> str:
        thing = self._things.of(element.id)
        return plain(" ".join(cell.name for cell in (thing.cells if thing else [element])))

    def inside(self, element: Element) -> list[Element]:
        if thing := self._things.of(element.id):
            holders = list(self._things.holders(thing))
        elif holder := self._things.of(element.container):
            holders = [holder, *self._things.holders(holder)]
        else:
            return []
        return [self._elements[each.id] for each in holders]

    def members(self, element: Element) -> list[Element]:
        thing = self._things.of(element.id)
        return [self._elements[each.id] for each in self._things.members(thing)] if thing else []

    def outgoing(self, element: Element) -> list[Link]:
        thing = self._things.of(element.id)
        return [self._links[id(each)] for each in self._things.outgoing(thing)] if thing else []

    def incoming(self, element: Element) -> list[Link]:
        thing = self._things.of(element.id)
        return [self._links[id(each)] for each in self._things.incoming(thing)] if thing else []

    def linked_share(self, element: Element) -> float:
        """Of the other elements that look like it, the share that a link joins."""
        alike, linked = self._by_look
        look, is_linked = _look(element), element.id in self._ends
        return (linked[look] - is_linked) / (alike[look] - 1) if alike[look] > 1 else 0.0

    @cached_property
    def _by_look(self) -> tuple[Counter[Look], Counter[Look]]:
        linked = (element for element in self.elements if element.id in self._ends)
        return Counter(map(_look, self.elements)), Counter(map(_look, linked))

    @cached_property
    def _ends(self) -> set[str | None]:
        return {end for link in self.links for end in (link.source, link.target)}

    def is_reachable(self, element: Element) -> bool:
        return element.id not in self._unreached

    @cached_property
    def _unreached(self) -> set[str]:
        """What no arrow leads to from a start, which is an element that arrows only leave."""
        entered = {link.target for link in self.links if link.source and link.directed}
        starts = {link.source for link in self.links if link.source} - entered
        unreached, waiting = set(self._elements) - starts, list(starts)
        while waiting:
            element = self.at(waiting.pop())
            ends = {link.target for link in self.outgoing(element)}
            ends |= {link.source for link in self.incoming(element) if not link.directed}
            reached = {end for end in ends if end and end in unreached}
            unreached -= reached
            waiting += reached
        return unreached if starts else set()  # One endless cycle has no start to miss.

    def repeats_name(self, element: Element) -> bool:
        return element.id in self.repeats

    @cached_property
    def repeats(self) -> set[str]:
        """The ids of the things that have the name of an earlier one in their container."""
        seen, repeats = Counter[tuple[str, str | None]](), set[str]()
        for thing in self._things.all:
            seen[key := (thing.name.casefold(), thing.holder)] += 1
            if thing.name and seen[key] > 1:
                repeats.add(thing.id)
        return repeats


@provider
def subjects(things: Things, contacts: Contacts) -> Subjects:
    return Subjects(things, contacts)


def _look(element: Element) -> Look:
    height = round(element.box.height) if element.box else 0
    return element.role, element.shape, element.paint.fill, height


def _as_element(thing: Thing) -> Element:
    """Its body, with the name, the icon and the data of its other cells."""
    body, cells = thing.element, thing.cells
    role: Role = "container" if thing.sort == "container" else "node"
    if len(cells) == 1 and body.role == role and body.name == thing.name:
        return body
    icons = [cell for cell in cells if "icon" in cell.traits]
    return evolve(
        body,
        name=thing.name,
        role=role,
        symbol=next((cell.symbol for cell in (*icons, body) if cell.symbol), ""),
        traits=body.traits | {"icon"} if icons else body.traits,
        stereotypes=tuple(dict.fromkeys(each for cell in cells for each in cell.stereotypes)),
        properties={k: v for cell in reversed(cells) for k, v in cell.properties.items()},
        lettering=evolve(body.lettering, runs=tuple(r for c in cells for r in c.lettering.runs)),
    )


def _as_link(connection: Connection) -> Link:
    link = connection.link
    source, target = (end.id if end else None for end in (connection.source, connection.target))
    if (source, target, connection.name) == (link.source, link.target, link.name):
        return link
    return evolve(link, source=source, target=target, name=connection.name)
