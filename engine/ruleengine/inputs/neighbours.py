"""What each box of a diagram is an instance of, and how far it stands from its neighbours."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

import numpy as np
from attrs import evolve

from .._index import BoxIndex, Flags, Floats, Indices, bounds_of
from .._model import Diagram, Element
from .geometry import Geometry
from .things import Thing, Things

Axis = Literal["x", "y"]
GapRule = Literal["strict", "historical"]

SYMBOLS = "icon", "pill", "mark"
"""The concepts of a drawing's small things, whose sizes say nothing of those of its boxes."""
_FURNITURE = frozenset({"title", "note", "legend"})
_FIRST_REACH = 100


class Gap(NamedTuple):
    first: Element
    second: Element
    length: float


def is_furniture(element: Element) -> bool:
    """It is a note, a text, a frame or a legend, which says something about the content."""
    return not _FURNITURE.isdisjoint(element.traits)


def is_modelled(diagram: Diagram) -> bool:
    """It is a view of a model, so each of its boxes is an object, however it looks."""
    return "base-notation" in diagram.properties


def deviation(found: float, usual: float) -> float:
    """By what share the larger exceeds the smaller, so that half is as far off as double."""
    return max(found, usual, 1) / max(min(found, usual), 1) - 1


class Neighbours:
    """A diagram's boxes. An *endpoint* has a concept, and is neither furniture nor a container.

    Args:
        concept: The property that says what an element is. By default its kind does.
        promoted: Whether a piece of furniture counts as content.
    """

    def __init__(self, diagram: Diagram, concept: str, promoted: Callable[[Element], bool]) -> None:
        if is_modelled(diagram):
            kinds = [(e, e.kind or "box") for e in diagram.elements if e.drawn and e.box]
        else:
            things = Things(Geometry(diagram)).all
            things = [thing for thing in things if thing.box and thing.element.role != "text"]
            kinds = [(evolve(t.element, name=t.name), _kind_of(t)) for t in things]
        self.elements = [element for element, _ in kinds]
        self.bounds = bounds_of(e.box for e in self.elements if e.box).round(2)
        self._index = BoxIndex(self.bounds)
        self._outer, self._inner = self._enclosures()
        self.containers = np.isin(np.arange(len(self.elements)), self._outer)
        content = [not is_furniture(e) or promoted(e) for e in self.elements]
        self.concepts = [
            kind and _concept(e, concept, kind if counts else "")
            for (e, kind), counts in zip(kinds, content, strict=True)
        ]
        """Blank for an element that has none."""
        named = np.array([bool(concept) for concept in self.concepts], bool)
        self.endpoints = np.array(content, bool) & named & ~self.containers

    @property
    def caveat(self) -> str | None:
        return self._index.caveat

    @property
    def sizes(self) -> list[tuple[float, float]]:
        sides = (self.bounds[:, 2:] - self.bounds[:, :2]).round(2)
        return [(width, height) for width, height in sides.tolist()]

    def gaps(
        self,
        axis: Axis,
        rule: GapRule = "strict",
        concepts: Collection[str] = (),
        min_overlap: float = 0,
    ) -> list[Gap]:
        """From each endpoint to its nearest neighbour on the right or below, if that is one too.

        A gap of 0 is two that touch. `concepts`, if any, are the only ones that are endpoints.
        """
        ends = self.endpoints.copy()
        if concepts:
            ends &= np.array([concept in concepts for concept in self.concepts], bool)
        along, strict = "xy".index(axis), rule == "strict"
        starts, stops = self.bounds[:, along], self.bounds[:, along + 2]
        homes = self._homes()
        room = self._room(along) if strict else starts.max(initial=0) - stops
        gaps: list[Gap] = []
        waiting, reach = np.flatnonzero(ends), _FIRST_REACH
        # Most neighbours are near, so the search widens only for those that have found none.
        while len(waiting):
            a, b = self._facing(waiting, along, np.minimum(reach, room[waiting]), min_overlap)
            lengths = (starts[b] - stops[a]).round(2)
            if strict:
                counts = (lengths >= 0) & ~self.containers[b] & (homes[a] == homes[b])
            else:
                counts = (lengths > 0) & ends[b]
            order = np.lexsort((b, ~ends[b], lengths))
            order = order[counts[order]]
            nearest = order[np.unique(a[order], return_index=True)[1]]
            for at in nearest[ends[b[nearest]]].tolist():
                gaps.append(Gap(self.elements[a[at]], self.elements[b[at]], float(lengths[at])))
            waiting = np.setdiff1d(waiting[room[waiting] > reach], a[nearest])
            reach *= 3
        return gaps

    def _enclosures(self) -> tuple[Indices, Indices]:
        outer, inner = self._index.query(self.bounds)
        margins = (self.bounds[inner] - self.bounds[outer]) * (1, 1, -1, -1)
        encloses = (margins >= 0).all(1) & margins.any(1)
        return outer[encloses], inner[encloses]

    def _homes(self) -> Indices:
        """A number for each, shared by those that lie in exactly the same containers."""
        around: list[set[int]] = [set() for _ in self.elements]
        for outer, inner in zip(self._outer.tolist(), self._inner.tolist(), strict=True):
            around[inner].add(outer)
        numbers: dict[frozenset[int], int] = {}
        return np.array([numbers.setdefault(frozenset(s), len(numbers)) for s in around], np.intp)

    def _room(self, along: int) -> Floats:
        """How far beyond each a neighbour could start, and still be in the same containers."""
        stops = self.bounds[:, along + 2]
        walls = np.full(len(stops), stops.max(initial=0))
        np.minimum.at(walls, self._inner, stops[self._outer])
        return np.asarray(walls - stops)

    def _facing(
        self, rows: Indices, along: int, reach: Floats, min_overlap: float
    ) -> tuple[Indices, Indices]:
        """Each of `rows` with each box within reach that shares some of its other axis."""
        strips = self.bounds[rows]
        strips[:, along] = strips[:, along + 2]
        strips[:, along + 2] += np.maximum(reach, 0)
        asked, b = self._index.query(strips)
        a, lows, highs = rows[asked], self.bounds[:, 1 - along], self.bounds[:, 3 - along]
        shared = np.minimum(highs[a], highs[b]) - np.maximum(lows[a], lows[b])
        smaller = np.minimum((highs - lows)[a], (highs - lows)[b])
        faces: Flags = (a != b) & (shared > 0) & (shared >= min_overlap * smaller)
        return a[faces], b[faces]


def _kind_of(thing: Thing) -> str:
    """In a drawing one kind of shape serves for cards, pills and zones alike. A zone has none."""
    if thing.sort == "container":
        return ""
    traits = (trait for trait in SYMBOLS if trait in (*thing.element.traits, thing.sort))
    return next(traits, thing.element.kind or "box")


def _concept(element: Element, key: str, kind: str) -> str:
    """Promoted furniture goes by its kind even where the others need the property."""
    return element.properties.get(key) or (kind if not key or is_furniture(element) else "")


def size_key(concept: str, sizes: Collection[str]) -> str:
    """The key of the size that is asked of a concept."""
    return concept if concept in sizes or concept in SYMBOLS else "default"
