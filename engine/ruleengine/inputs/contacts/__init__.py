"""The `Contacts` input: for each two things that touch, whether that is meant, and why.

Each module finds its candidates in bulk, and then lists its reasons in the order of trying them.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from ..._index import CROWDED
from ..._model import Element, Item, Link
from ..geometry import Geometry
from ..labels import Labels
from ..routes import Routes
from . import borders, covered, hiding, links, parents, shapes, strikes, titles, words
from .verdicts import Contact, First, Second

__all__ = ["Contact", "Contacts"]

# A pile has quadratically many pairs, and comparing two outlines takes about 0.1 ms.
_PAIRS_AT_LEAST = 10_000
_PAIRS_FOR_EACH_ITEM = 10


class Contacts:
    """The lists leave out what cannot be a fault, such as text on a box. `between` judges any."""

    def __init__(self, geometry: Geometry, routes: Routes | None, labels: Labels | None) -> None:
        self.geometry, self._routes, self._labels = geometry, routes, labels
        items = len(geometry.elements) + len(geometry.diagram.links)
        self._most = _PAIRS_AT_LEAST + _PAIRS_FOR_EACH_ITEM * items
        self._is_crowded = False

    @property
    def caveat(self) -> str | None:
        return CROWDED if self._is_crowded else self.geometry.caveat

    def __iter__(self) -> Iterator[Contact[Item, Item]]:
        yield from chain(self.hidden, self.shapes, self.titles, self.parents)
        yield from chain(self.links, self.covered, self.strikes, self.words, self.borders)

    def between(self, item: Element | Link, element: Element) -> Contact[Item, Element]:
        """The verdict on two items of the diagram, given that they touch."""
        if isinstance(item, Link):
            return self._as_seen([links.judge(self.geometry, item, element)])[0]
        pair = shapes.Pair.of(self.geometry, self._hidden_by, item, element)
        listed = self._listed_shapes.get((id(pair.larger), id(pair.smaller)))
        return listed or self._as_seen([shapes.judge(pair)])[0]

    @cached_property
    def shapes(self) -> list[Contact[Element, Element]]:
        """Two elements that lie partly on each other, the larger first."""
        return self._as_seen(shapes.contacts(self.geometry, self._hidden_by, self._limited))

    @cached_property
    def hidden(self) -> list[Contact[Element, Element]]:
        """An element, with another that is out of sight under it, or whose label is."""
        return list(map(_unless_in_turn, hiding.contacts(self.geometry)))

    @cached_property
    def titles(self) -> list[Contact[Element, Element]]:
        """A node, with the container whose title it lies partly on."""
        return self._as_seen(titles.contacts(self.geometry, self._hidden_by))

    @cached_property
    def parents(self) -> list[Contact[Element, Element]]:
        """An element, with the stated parent that it reaches out of."""
        return parents.contacts(self.geometry)

    @cached_property
    def links(self) -> list[Contact[Link, Element]]:
        """A link, with a node that it goes into and that is not one of its ends."""
        if not self._routes:
            return []
        return self._as_seen(links.contacts(self._routes, self._limited))

    @cached_property
    def covered(self) -> list[Contact[Link, Item]]:
        """A link, with the element or the label that hides nearly all of it, or its head."""
        if not (self._routes and self._routes.links):
            return []
        return self._as_seen(covered.contacts(self._routes, self._labels, self._limited))

    @cached_property
    def strikes(self) -> list[Contact[Link, Item]]:
        """A link, with the owner of a label whose words it is seen to run through."""
        if not (self._routes and self._labels):
            return []
        found = strikes.contacts(self._routes, self._labels, self.links, self.words, self._limited)
        return self._as_seen(found)

    @cached_property
    def words(self) -> list[Contact[Item, Item]]:
        """The owner of a label, with a node or the owner of another label that the label meets."""
        if not self._labels:
            return []
        return self._as_seen(
            words.contacts(self._labels, self._hidden_by, self.shapes, self._limited)
        )

    @cached_property
    def borders(self) -> list[Contact[Item, Element]]:
        """The owner of a label that floats free, with an element whose border runs through it."""
        return self._as_seen(borders.contacts(self._labels)) if self._labels else []

    def is_buried(self, item: Item) -> bool:
        """Nobody sees it. A link is buried with its ends, and a part with what it belongs to."""
        if isinstance(item, Link) and self._buried:
            ends = [*filter(None, map(self.geometry.named, (item.source, item.target)))]
            return bool(ends) and all(id(end) in self._buried for end in ends)
        return id(item) in self._buried

    def _as_seen(self, found: Iterable[Contact[First, Second]]) -> list[Contact[First, Second]]:
        """What is buried has no contacts, and an animation may cover what was there."""
        return [
            each._replace(verdict="consequence", reason="buried")
            if each.is_fault and (self.is_buried(each.first) or self.is_buried(each.second))
            else _unless_in_turn(each)
            for each in found
        ]

    @cached_property
    def _buried(self) -> set[int]:
        return hiding.buried(self.geometry, self.hidden)

    @cached_property
    def _hidden_by(self) -> hiding.HiddenBy:
        return {id(each.second): each.first for each in self.hidden if each.is_fault}

    @cached_property
    def _listed_shapes(self) -> dict[tuple[int, int], Contact[Element, Element]]:
        return {(id(each.first), id(each.second)): each for each in self.shapes}

    def _limited(self, count: int) -> slice:
        """Which of so many candidates are to be judged."""
        self._is_crowded |= count > self._most
        return slice(self._most)


def _unless_in_turn(contact: Contact[First, Second]) -> Contact[First, Second]:
    if "shown-in-turn" in contact.first.traits or "shown-in-turn" in contact.second.traits:
        return contact._replace(verdict="meant", reason="in-turn")
    return contact
