"""Matches each element of the reading to a thing or a cell: by ref, by name, then by position."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from attrs import evolve

from ruleengine import Box, Element, Geometry, Thing, Things, plain
from ruleengine.inputs import BoxIndex, Floats, bounds_of
from ruleengine.interpret.things.cells import is_lifeline

from ._fit import Fit, robust_fit
from ._reading import Reading, ReadingEntry

_FILLED = 0.7  # A shape of unknown outline fills at least this share of its box.
_SHARED = 0.25  # Two boxes are in one place if they share this much of their bounding box.


class Measurements(NamedTuple):
    """The boxes that a person might have measured for one thing."""

    body: Box
    shapes: Box
    captioned: Box
    icon: Box
    """For bare text this is its letters, and for a lifeline its head."""


class Candidate(NamedTuple):
    """A thing, or a cell that a reading may list on its own."""

    element: Element
    names: tuple[str, ...]
    """Case-folded."""
    boxes: Measurements
    thing: Thing | None = None


class Pairing:
    def __init__(self, things: Things, reading: Reading, by_ref: bool) -> None:
        self.reading, geometry = reading, things.geometry
        whole_things = [_of_thing(thing, things) for thing in things.all if thing.box]
        bodies = {each.element.id for each in whole_things}
        cells = [_of_cell(cell, geometry) for cell in geometry.elements if cell.id not in bodies]
        self.pairs: dict[str, Candidate] = {}
        """By the reading's id."""
        self._taken: set[str] = set()
        if by_ref:
            self._by_ref(whole_things, cells, geometry.position)
        else:
            # If a whole thing has a name, a single cell is not matched by that name.
            names = {name for each in whole_things for name in each.names}
            loose = [cell for cell in cells if cell.names[0] not in names]
            self._by_name([*whole_things, *loose], must_be_unique=True)
            for candidates in (whole_things, cells):
                self._by_place(candidates)
            self._by_name([*whole_things, *loose], must_be_unique=False)

    def bounds(self, entries: Sequence[ReadingEntry]) -> Floats:
        """For each, the box of its candidate that is most like its rectangle."""
        fit = self._fit()
        return bounds_of(_measured(self.pairs[each.id], each, fit) for each in entries)

    def _pair(self, entry: str, candidate: Candidate) -> None:
        if entry not in self.pairs and candidate.element.id not in self._taken:
            self.pairs[entry] = candidate
            self._taken.add(candidate.element.id)

    def _by_ref(
        self, whole_things: list[Candidate], cells: list[Candidate], rows: dict[str, int]
    ) -> None:
        ids = {entry.id for entry in self.reading.elements}
        for each in sorted((*whole_things, *cells), key=lambda each: rows[each.element.id]):
            if (ref := each.element.properties.get("ref", "").strip()) in ids:
                self._pair(ref, each)

    def _by_name(self, candidates: Sequence[Candidate], must_be_unique: bool) -> None:
        read = defaultdict(list)
        named, called = (defaultdict[str, list[Candidate]](list) for _ in range(2))
        for entry in self.reading.elements:
            read[_folded(entry.name or "").replace(" ", "")].append(entry.id)
        for each in candidates:
            if each.element.id not in self._taken:
                for rank, name in enumerate(each.names):
                    (called if rank else named)[name.replace(" ", "")].append(each)
        for bearers in (named, called):
            for name, ids in read.items():
                is_unique = len(named[name]) + len(called[name]) == 1
                if name and len(ids) == 1 and bearers[name] and (is_unique or not must_be_unique):
                    self._pair(ids[0], bearers[name][0])

    def _by_place(self, candidates: Sequence[Candidate]) -> None:
        left = [each for each in self.reading.elements if each.id not in self.pairs]
        if not left or (fit := self._fit()) is None:
            return
        places = [_placed(entry, fit) for entry in left]
        boxes = [(each, box) for each in candidates for box in dict.fromkeys(each.boxes)]
        found = BoxIndex(bounds_of(box for _, box in boxes)).query(bounds_of(places))
        slack = self.reading.precision / fit.scale
        offers = (
            (_distance(boxes[at][1], places[row]), row, at)
            for row, at in np.transpose(found).tolist()
            if _coincide(boxes[at][1].grown(slack), places[row].grown(slack))
            if _names_agree(left[row], boxes[at][0])
        )
        for _, row, at in sorted(offers):
            self._pair(left[row].id, boxes[at][0])

    def _fit(self) -> Fit | None:
        """The best fit of the pairs so far, over each way of measuring them."""
        paired = [each for each in self.reading.elements if each.id in self.pairs]
        read = np.array([each.rect for each in paired], float).reshape(-1, 2, 2)
        fits = []
        for way in dict.fromkeys(zip(*(self.pairs[each.id].boxes for each in paired), strict=True)):
            drawn = bounds_of(way).reshape(-1, 2, 2)
            if fit := robust_fit(drawn.mean(1), read.mean(1), self.reading.precision):
                fits.append((np.abs(fit.scale * drawn + fit.offset - read).mean(), fit))
        return min(fits, key=lambda each: each[0])[1] if fits else None


def _of_cell(cell: Element, geometry: Geometry) -> Candidate:
    """A legend's heading may also be measured by its frame."""
    box, holder = geometry.box(cell), geometry.holders[geometry.row(cell)]
    is_heading = cell.role == "text" and "legend" in cell.traits and holder >= 0
    frame = geometry.boxes[holder] if is_heading else box
    ink = cell.label_box if cell.role == "text" else None
    return Candidate(cell, (_folded(cell.name),), Measurements(box, box, frame, ink or box))


def _of_thing(thing: Thing, things: Things) -> Candidate:
    geometry = things.geometry
    placed = [cell for cell in thing.cells if cell.id in geometry.position]
    shapes = [geometry.box(cell) for cell in placed if cell.role != "text" or cell is thing.element]
    icons = [_picture_box(cell, geometry.box(cell)) for cell in placed if "icon" in cell.traits]
    inks = [cell.label_box for cell in placed if cell.label_box]
    if is_lifeline(thing.element) and (head := thing.element.lettering.area):
        icons = [head]
    icon = next(iter(inks if thing.element.role == "text" else icons), shapes[0])
    boxes = Measurements(shapes[0], Box.union(shapes), Box.union((*shapes, *inks)), icon)
    first_lines = (line for cell in placed[:2] for line in cell.name.strip().splitlines()[:1])
    names = (*thing.names, *(line for line in first_lines if thing.name.startswith(plain(line))))
    element = evolve(thing.element, name=thing.name)
    return Candidate(element, _distinct(map(_folded, names)), boxes, thing)


def _picture_box(icon: Element, box: Box) -> Box:
    """The icon without its name, where the name takes up the bottom of its box."""
    square = box._replace(height=box.width)
    ink = icon.label_box
    return square if ink and square.bottom <= ink.centre[1] < box.bottom else box


def _measured(candidate: Candidate, entry: ReadingEntry, fit: Fit | None) -> Box:
    body = candidate.boxes.body
    if fit is None:
        return body
    read = _placed(entry, fit)
    # A cloud or a figure need not fill its box, and its outline is not known.
    if (
        candidate.element.shape == "unknown"
        and body.holds(read)
        and read.area > _FILLED * body.area
    ):
        return read
    return min(candidate.boxes, key=lambda box: _distance(box, read))


def _names_agree(entry: ReadingEntry, candidate: Candidate) -> bool:
    """Whether the names are compatible: the words of one are all among those of the other."""
    thing, element = candidate.thing, candidate.element
    words = set(re.findall(r"\w+", _folded(entry.name or "")))
    shown = set(re.findall(r"\w+", " ".join(candidate.names)))
    if words and not shown:  # Its name may be a part of its picture.
        return "icon" in element.traits or bool(thing and thing.pictured)
    return words <= shown or shown <= words


def _placed(entry: ReadingEntry, fit: Fit) -> Box:
    return Box.around(*((np.reshape(entry.rect, (2, 2)) - fit.offset) / fit.scale).tolist())


def _distance(one: Box, other: Box) -> float:
    edges = zip(_edges(one), _edges(other), strict=True)
    return sum(abs(ours - theirs) for ours, theirs in edges)


def _edges(box: Box) -> tuple[float, ...]:
    return box.x, box.y, box.right, box.bottom


def _coincide(one: Box, other: Box) -> bool:
    across = min(one.right, other.right) - max(one.x, other.x)
    down = min(one.bottom, other.bottom) - max(one.y, other.y)
    return across * down >= _SHARED * Box.union((one, other)).area


def _folded(name: str) -> str:
    return plain(name).casefold()


def _distinct(names: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
