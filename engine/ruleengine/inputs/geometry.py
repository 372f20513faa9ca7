"""The `Geometry` input: a diagram's drawn elements, their true outlines and the shared index."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np
import shapely

from .._index import OUTWARDS, BoxIndex, Flags, Floats, Indices, Shapes, bounds_of
from .._model import Box, Diagram, Element, Item

_TURN = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_UNIT_OUTLINES: dict[str, Floats] = {
    "rectangle": np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float),
    "diamond": np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]),
    "ellipse": np.column_stack((np.cos(_TURN), np.sin(_TURN))) / 2 + 0.5,
}
_UNIT_CORE = _UNIT_OUTLINES["rectangle"] * 0.6 + 0.2  # What any symbol can be trusted to fill.
_SQUARE = 3  # Rounding up to this radius takes barely one unit off a corner.
_VEIL = 0.7  # What lies under a fill of this opacity is only a ghost.
_NOISE = 1e-6  # Sums of decimals differ from the numbers that they stand for.


class Geometry:
    """Arrays here have one row for each of `elements`: those that are drawn and have a box."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.elements = [element for element in diagram.elements if element.drawn and element.box]
        self.boxes: list[Box] = [b for e in self.elements if (b := e.drawn_box or e.box)]
        """As drawn, before rotation."""
        self.position = {element.id: row for row, element in enumerate(self.elements)}
        self.slack = diagram.tolerance + _NOISE
        """Contact or overhang up to this much is none."""
        self._outlines: Shapes = np.empty(len(self.elements), object)
        self._has_outline = np.zeros(len(self.elements), bool)

    def where(self, test: Callable[[Element], object]) -> Flags:
        """Which elements pass a test."""
        return np.fromiter(map(test, self.elements), bool, len(self.elements))

    def row(self, element: Element) -> int:
        """Its row. Where ids repeat, this tells the elements apart, and `position` does not."""
        row = self.position[element.id]
        return row if self.elements[row] is element else self._rows.get(id(element), row)

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {id(element): row for row, element in enumerate(self.elements)}

    def named(self, id: str | None) -> Element | None:
        """The drawn element with this id."""
        return self.elements[self.position[id]] if id in self.position else None

    def paired(self, first: Indices, second: Indices) -> list[tuple[Element, Element]]:
        """The elements in two arrays of rows."""
        rows = zip(first.tolist(), second.tolist(), strict=True)
        return [(self.elements[a], self.elements[b]) for a, b in rows]

    def numbered(self, key: Callable[[Element], Hashable]) -> Indices:
        """A number for each element, which it shares with those that have the same key."""
        numbers: dict[Hashable, int] = {}
        return np.array([numbers.setdefault(key(e), len(numbers)) for e in self.elements], np.intp)

    @cached_property
    def bounds(self) -> Floats:
        """Left, top, right and bottom of the upright box round each outline."""
        bounds = bounds_of(self.boxes)
        for row, element in enumerate(self.elements):
            if element.rotation:
                corners = self._placed(row, _unit_outline(element))
                bounds[row] = *corners.min(0), *corners.max(0)
        return bounds

    @cached_property
    def areas(self) -> Floats:
        """Of the bounds."""
        left, top, right, bottom = self.bounds.T
        return np.asarray((right - left) * (bottom - top))

    @cached_property
    def orders(self) -> Floats:
        """Paint order. NaN where it is not known, so that it is neither earlier nor later."""
        return np.array([element.order for element in self.elements], float)

    @cached_property
    def opaque(self) -> Flags:
        """Whether each is known to blot out all that lies under its outline."""
        return self.where(lambda element: element.is_opaque)

    @cached_property
    def linked(self) -> Flags:
        """Whether a drawn link ends at each."""
        links = self.diagram.links
        ends = {end for link in links if link.drawn for end in (link.source, link.target)}
        return self.where(lambda element: element.id in ends)

    def is_linked(self, element: Element) -> bool:
        return bool(self.linked[self.row(element)])

    @cached_property
    def joined(self) -> set[frozenset[str | None]]:
        """The ids of the two ends of each link."""
        return {frozenset((link.source, link.target)) for link in self.diagram.links}

    @cached_property
    def pointed(self) -> set[str | None]:
        """The ids of the elements at either end of a directed link."""
        return {end for k in self.diagram.links if k.directed for end in (k.source, k.target)}

    @cached_property
    def members(self) -> dict[str | None, list[Element]]:
        """The nodes in each container, by its id."""
        members = defaultdict(list)
        for element in self.elements:
            if element.role == "node":
                members[element.container].append(element)
        return members

    @cached_property
    def link_ids(self) -> set[str]:
        return {link.id for link in self.diagram.links}

    @cached_property
    def stated_parents(self) -> set[str | None]:
        return {element.parent for element in self.elements}

    @cached_property
    def index(self) -> BoxIndex:
        return BoxIndex(self.bounds)

    @property
    def caveat(self) -> str | None:
        return self.index.caveat

    @cached_property
    def touching(self) -> tuple[Indices, Indices]:
        """Each two elements whose bounds meet."""
        return self.index.pairs()

    @cached_property
    def by_size(self) -> tuple[Indices, Indices]:
        """The same pairs, the larger first."""
        first, second = self.touching
        larger = self.areas[first] >= self.areas[second]
        return np.where(larger, first, second), np.where(larger, second, first)

    def overhangs(self, bounds: Floats, rows: Indices | int) -> Floats:
        """How far each of `bounds` reaches past the left, top, right and bottom of an element."""
        return np.asarray((bounds - self.bounds[rows]) * OUTWARDS)

    def holds(self, outer: Indices, inner: Indices) -> Flags:
        """Whether the bounds of each `inner` lie in those of its `outer`, within the tolerance."""
        overhangs = self._reaches.take(inner, 1)
        overhangs -= self._reaches.take(outer, 1)
        return np.asarray((overhangs <= self.slack).all(0))

    @cached_property
    def _reaches(self) -> Floats:
        """A row for each side, counted outwards. NumPy is slow to reduce many short rows."""
        return np.ascontiguousarray((self.bounds * OUTWARDS).T)

    def covers(self, upper: Indices, lower: Indices) -> Flags:
        """Whether each `upper` is opaque and painted after its `lower`."""
        return self.opaque[upper] & (self.orders[upper] > self.orders[lower])

    def covered(self, items: Sequence[Item], extents: Sequence[Box]) -> set[int]:
        """Which of these lie wholly under an opaque rectangle, so that nobody sees them."""
        bounds = bounds_of(extents)
        rows, covers = self.index.query(bounds)
        upright = self.where(lambda e: e.shape == "rectangle" and not e.rotation % 90)
        is_under = (self.opaque & upright)[covers]
        is_under &= self.orders[covers] > np.array([item.order for item in items], float)[rows]
        is_under &= (self.overhangs(bounds[rows], covers) <= 0).all(1)
        return set(rows[is_under].tolist())

    @cached_property
    def can_hold(self) -> Flags:
        return self.where(lambda element: element.role != "text" and "leaf" not in element.traits)

    @cached_property
    def nests(self) -> tuple[Indices, Indices]:
        """Each element that can hold others, with each smaller one whose bounds it holds."""
        outer, inner = self.by_size
        nested = self.can_hold[outer] & (self.areas[outer] > self.areas[inner])
        nested &= self.holds(outer, inner)
        return outer[nested], inner[nested]

    @cached_property
    def holders(self) -> Indices:
        """The row of the smallest larger element that each lies in, or -1."""
        return self.smallest_holders(np.ones(len(self.elements), bool))

    def smallest_holders(self, among: Flags) -> Indices:
        """The same, counting only some of the elements as holders."""
        outer, inner = self.nests
        outer, inner = outer[among[outer]], inner[among[outer]]
        ranks = np.argsort(np.argsort([element.id for element in self.elements]))
        smallest_first = np.lexsort((ranks[outer], self.areas[outer]))
        held, smallest = np.unique(inner[smallest_first], return_index=True)
        holders = np.full(len(self.elements), -1, np.intp)
        holders[held] = outer[smallest_first][smallest]
        return holders

    @cached_property
    def shows_members(self) -> Flags:
        """Whether a node or a container is to be seen on each."""
        outer, inner = self.nests
        member = self.where(lambda element: element.role in ("node", "container"))
        holding = outer[member[inner] & ~self.covers(outer, inner)]
        return np.asarray(np.bincount(holding, minlength=len(member)) > 0)

    @cached_property
    def veiled(self) -> Flags:
        """Whether each lies wholly under a borderless fill that lets it show only faintly."""
        veils = np.flatnonzero(self.where(_is_veil))
        asked, rows = self.index.query(self.bounds[veils])
        over = veils[asked]
        under = rows[(self.orders[over] > self.orders[rows]) & self.holds(over, rows)]
        return np.asarray(np.bincount(under, minlength=len(self.elements)) > 0)

    def is_part_of(self, part: Element, whole: Element) -> bool:
        """As `descends`, for one pair."""
        (first, last), row = self._family_spans, self.row(whole)
        return bool(first[row] <= first[self.row(part)] <= last[row])

    def descends(self, rows: Indices, ancestors: Indices) -> Flags:
        """Whether each is its `ancestor`, or has it for a declared parent or host at any remove."""
        first, last = self._family_spans
        return (first[ancestors] <= first[rows]) & (first[rows] <= last[ancestors])

    @cached_property
    def _family_spans(self) -> tuple[Indices, Indices]:
        """Number the family tree depth first: descendants then have consecutive numbers."""
        count = len(self.elements)
        children: dict[int, list[int]] = {}
        for row, element in enumerate(self.elements):
            above = self.position.get(element.host or "", self.position.get(element.parent or ""))
            children.setdefault(count if above is None else above, []).append(row)
        # Those in a cycle are never reached, and keep a number to themselves.
        first, last = list(range(count, 2 * count)), list(range(count, 2 * count))
        waiting, number = children.get(count, []), -1
        while waiting:
            if (row := waiting.pop()) < 0:
                last[~row] = number
            else:
                first[row] = number = number + 1
                waiting += (~row, *children.get(row, ()))
        return np.array(first, np.intp), np.array(last, np.intp)

    @cached_property
    def plain(self) -> Flags:
        """Whether each is an upright, square-cornered rectangle, whose bounds say everything."""
        return self.where(
            lambda e: e.shape == "rectangle" and not e.rotation % 90 and e.corner_radius <= _SQUARE
        )

    @cached_property
    def outlines(self) -> Shapes:
        """Shapely polygons. An unknown shape has its box for an outline."""
        return self.outlines_of(np.arange(len(self.elements)))

    def outline(self, element: Element) -> shapely.Polygon:
        if not self._has_outline[row := self.row(element)]:
            self.outlines_of(np.array([row]))
        outline: shapely.Polygon = self._outlines[row]
        return outline

    def outlines_of(self, rows: Indices) -> Shapes:
        """Some of the `outlines`, without the cost of the rest. Each is made once."""
        if len(new := rows[~self._has_outline[rows]]):
            new = np.flatnonzero(np.bincount(new))
            self._outlines[new], self._has_outline[new] = self._outlined(new), True
        return self._outlines[rows]

    def _outlined(self, rows: Indices) -> Shapes:
        outlines = np.asarray(shapely.box(*self.bounds[rows].T))
        radii = np.zeros(len(rows))
        upright: dict[str, list[int]] = {"ellipse": [], "diamond": []}
        for place in np.flatnonzero(~self.plain[rows]).tolist():
            element, box = self.elements[row := rows[place]], self.boxes[row]
            if element.shape == "rectangle" and element.corner_radius > _SQUARE:
                radii[place] = min(element.corner_radius, 0.499 * min(box.width, box.height))
            if element.shape in upright and box.area and not element.rotation:
                upright[element.shape].append(place)
            elif element.rotation or element.shape not in ("rectangle", "unknown"):
                polygon = shapely.Polygon(self._placed(row, _unit_outline(element)))
                outlines[place] = polygon if polygon.is_valid else polygon.convex_hull
        for shape, places in upright.items():
            if places:
                low, high = np.split(self.bounds[rows[places], None], 2, axis=2)
                outlines[places] = shapely.polygons(low + _UNIT_OUTLINES[shape] * (high - low))
        if len(rounded := np.flatnonzero(radii)):
            inner = shapely.box(*(self.bounds[rows[rounded]] - radii[rounded, None] * OUTWARDS).T)
            turned = [bool(self.elements[row].rotation) for row in rows[rounded].tolist()]
            inner[turned] = shapely.buffer(outlines[rounded][turned], -radii[rounded][turned])
            outlines[rounded] = shapely.buffer(inner, radii[rounded], quad_segs=4)
        return outlines

    def bodies_of(self, rows: Indices) -> Shapes:
        """What each surely takes up: its outline, or the middle of an unknown shape."""
        wanted, places = np.unique(rows, return_inverse=True)
        bodies = self.outlines_of(wanted)
        for place, row in enumerate(wanted.tolist()):
            if self.elements[row].shape == "unknown":
                bodies[place] = shapely.Polygon(self._placed(row, _UNIT_CORE))
        return np.asarray(bodies[places])

    def box(self, element: Element) -> Box:
        """The upright box round an element as it is drawn."""
        left, top, right, bottom = self.bounds[self.row(element)].tolist()
        return Box(left, top, right - left, bottom - top)

    def pairs_within(self, distance: float) -> Iterator[tuple[Element, Element]]:
        """Each two elements whose outlines are at most this far apart."""
        first, second = self.index.pairs(distance)
        near = shapely.dwithin(self.outlines[first], self.outlines[second], distance)
        for a, b in sorted(zip(first[near].tolist(), second[near].tolist(), strict=True)):
            yield self.elements[a], self.elements[b]

    def gap(self, a: Element, b: Element) -> float:
        """The clear space between two outlines: 0 if they touch, overlap or nest."""
        outlines, position = self.outlines, self.position
        return float(shapely.distance(outlines[position[a.id]], outlines[position[b.id]]))

    def _placed(self, row: int, unit: Floats) -> Floats:
        """Points given as fractions of an element's box, on the page."""
        box, angle = self.boxes[row], np.radians(self.elements[row].rotation)
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([(cos, sin), (-sin, cos)])
        return np.asarray(((unit - 0.5) * (box.width, box.height)) @ turn + box.centre)


def _is_veil(element: Element) -> bool:
    paint = element.paint
    return (
        _VEIL <= paint.opacity < 1 and paint.stroke == "none" and paint.fill not in (None, "none")
    )


def _unit_outline(element: Element) -> Floats:
    if element.shape == "polygon" and len(element.polygon) > 2:
        return np.array(element.polygon)
    return _UNIT_OUTLINES.get(element.shape, _UNIT_OUTLINES["rectangle"])
