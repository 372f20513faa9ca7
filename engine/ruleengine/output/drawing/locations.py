"""Where a finding is on the picture: what to outline, and what to frame. All in pixels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from ..._model import Box, Diagram, Element, Item, Link
from ..._report import Violation
from .labels import SIZE

# The largest frame, in font sizes. A phone held upright shows its words at about 9 pixels.
_WIDEST, _TALLEST = 38, 22
_SPOT = 12
_NEAR = 4


class Location(NamedTuple):
    areas: tuple[Box, ...]
    """What to outline."""
    frame: Box
    """What to zoom to: the areas, and as much of the subjects as leaves their words legible."""


class Locator:
    """Finds where each of one diagram's findings is."""

    def __init__(self, diagram: Diagram) -> None:
        self._elements = {element.id: element for element in diagram.elements}
        self._links = {link.id: link for link in diagram.links}

    def of(self, finding: Violation) -> Location | None:
        """None for a finding on the whole diagram, or on what has no place at all."""
        subjects = sorted(self._subjects(finding), key=_reach)
        size = min((run.size for item in subjects for run in item.lettering.runs), default=SIZE)

        def fits(box: Box) -> bool:
            return box.width <= _WIDEST * size and box.height <= _TALLEST * size

        parts = [part for item in subjects if (part := next(filter(fits, _parts(item)), None))]
        if not finding.box:
            areas = parts or [box for item in subjects for box in self._ends(item)]
        elif fits(finding.box):
            areas = [finding.box]
        else:
            # Of a box and its container, or a box and a long link, the smaller shows the spot.
            inside = [part for part in parts if part.gap(finding.box) < _NEAR]
            areas = (inside if finding.grouped else inside[:1]) or [finding.box]
        if not areas:
            return None
        frame = Box.union(areas)
        for part in parts:
            if fits(wider := Box.union((frame, part))):
                frame = wider
        return Location(tuple(areas), frame)

    def _subjects(self, finding: Violation) -> Iterator[Item]:
        """Where a link and an element share an id, the one that is nearer to the finding."""
        for id in finding.subjects:
            named: list[Item] = [by[id] for by in (self._elements, self._links) if id in by]
            if named:
                yield min(named, key=lambda item: _distance(item, finding.box))

    def _ends(self, item: Item) -> Sequence[Box]:
        """What stands for a link that is not drawn."""
        ids = (item.source, item.target) if isinstance(item, Link) else ()
        ends = (self._elements[id] for id in ids if id in self._elements)
        return [box for end in ends if (box := _extent(end))]


def _extent(item: Item) -> Box | None:
    if isinstance(item, Element):
        box = item.drawn_box or item.box
        return box and box.upright(item.rotation)
    return Box.around(*item.points) if isinstance(item, Link) and item.points else None


def _reach(item: Item) -> float:
    return max(whole[2:]) if (whole := _extent(item)) else 0


def _parts(item: Item) -> Iterator[Box]:
    """What could stand for an item, from the whole of it down to a spot on it."""
    if not (item.drawn and (whole := _extent(item))):
        return
    yield Box.union((whole, item.label_box or whole))
    if item.label_box:
        yield item.label_box
    if isinstance(item, Link) and len(item.points) > 1:
        longest = max(pairwise(item.points), key=lambda ends: dist(*ends))
        yield Box.around(Box.around(*longest).centre).grown(_SPOT)


def _distance(item: Item, box: Box | None) -> float:
    """A finding with no box is on something that has no place."""
    whole = _extent(item)
    if box and whole:
        return max(whole.gap(box), 0)
    return float("inf") if box or whole else 0
