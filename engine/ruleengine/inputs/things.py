"""The `Things` input: what a person sees in a diagram, however many cells draw each of them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .._model import Box, Element, Link
from .geometry import Geometry

Sort = Literal["node", "container", "mark", "tag", "table"]
"""A `mark` is a step number, or a small shape with no name: a dot, a gateway, an event. A `tag`
is a pill or a bare text that links run through, so that it may be the label of one line. A
`table` has neither a name nor a link, so it may be only a remark."""


class Thing(NamedTuple):
    """A card with its icon and its text, an icon with its caption, a class with its rows."""

    element: Element
    """Its body: the card, the icon or the frame."""
    cells: tuple[Element, ...]
    """All that draws it, the body first. The things that it holds are not among them."""
    sort: Sort
    names: tuple[str, ...]
    """What it may be called, in plain form: its name, then such as its heading alone."""
    box: Box | None
    """Upright, round its body."""
    holder: str | None = None
    """The id of the smallest thing that it lies in, whether that is declared or only drawn."""
    features: tuple[str, ...] = ()
    """The lines in its compartments: attributes, operations, columns."""
    pictured: bool = False
    """It is a logo, or has one for a title, so it has a name that cannot be read."""

    @property
    def id(self) -> str:
        return self.element.id

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""


class Connection(NamedTuple):
    """A link with the things at its ends, whether it is attached to them or only touches them."""

    link: Link
    source: Thing | None
    target: Thing | None
    """An end is None where it cannot be told."""
    labels: tuple[str, ...] = ()
    """Its own label and the texts on it, or else the pills on it."""
    beside: tuple[str, ...] = ()
    """Other words on it or close to it, which may or may not be meant as its label."""

    @property
    def name(self) -> str:
        return " ".join(self.labels)


class Things:
    """Legends, dividers, decoration and text that stands alone are no things."""

    def __init__(self, geometry: Geometry) -> None:
        from ..interpret.things.assembly import assemble
        from ..interpret.things.cells import Cells

        self.geometry = geometry
        self.all: list[Thing]
        self.connections: list[Connection]
        self.remarks: dict[str, Thing]
        """By a note's id, the thing that a plain line ties it to."""
        self.all, self.connections, self.remarks = assemble(cells := Cells(geometry))
        self.legends = cells.legends
        """The boxes of each legend's frame, heading and samples."""
        self.caveat = cells.caveat or geometry.caveat
        self._of = {cell.id: thing for thing in self.all for cell in thing.cells}
        self._members: dict[str | None, list[Thing]] = defaultdict(list)
        for thing in self.all:
            self._members[thing.holder].append(thing)
        self._outgoing: dict[str, list[Connection]] = defaultdict(list)
        self._incoming: dict[str, list[Connection]] = defaultdict(list)
        for each in self.connections:
            if each.source:
                self._outgoing[each.source.id].append(each)
            if each.target:
                self._incoming[each.target.id].append(each)

    def of(self, cell: str | None) -> Thing | None:
        """The thing that the element with this id is a part of."""
        return self._of.get(cell or "")

    def holders(self, thing: Thing) -> Iterator[Thing]:
        """All that it lies in, the innermost first."""
        seen = {thing.id}  # Declared parents may form a cycle.
        while (holder := self.of(thing.holder)) and holder.id not in seen:
            seen.add(holder.id)
            yield (thing := holder)

    def members(self, thing: Thing) -> list[Thing]:
        """The things that lie directly in it."""
        return self._members.get(thing.id, [])

    def outgoing(self, thing: Thing) -> list[Connection]:
        """Those that start at it. One with no direction starts where its file says."""
        return self._outgoing.get(thing.id, [])

    def incoming(self, thing: Thing) -> list[Connection]:
        return self._incoming.get(thing.id, [])
