"""An element, or its label, that lies out of sight under another."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import shapely

from ..._index import Indices, Shapes, bounds_of
from ..._model import Box, Element, Lettering
from ..._wording import plain
from ..geometry import Geometry
from .verdicts import Contact, Reasons

_COVERS_TRIED = 4  # For each element, from the top down: a pile has thousands.
_COPIES = 3
_CROWD = 20
_STAND_IN = 1.6  # Times its area: a cover that is no larger takes an element's place.
_COPY_SHIFT = 20  # Editors paste a copy about this far from its original.
_FITTED = 3  # A box that was drawn over others by hand is this far out.
_BURIALS = "hides-element", "copy-on-top", "replaces-several"

HiddenBy = Mapping[int, Element]
"""By the identity of an element that is hidden, or whose label is, what hides it."""


class Pair(NamedTuple):
    geometry: Geometry
    upper: Element
    lower: Element
    label_only: bool


REASONS = Reasons[Pair](otherwise="hides-element")


@REASONS.add("meant")
def filled_by_its_parts(pair: Pair) -> bool:
    return not pair.label_only and pair.geometry.is_part_of(pair.upper, pair.lower)


@REASONS.add("meant")
def panel_over_zone(pair: Pair) -> bool:
    """Panels are laid over a zone to redo its face; only a node lands on its title by mistake."""
    return pair.label_only and "node" not in (pair.upper.role, pair.lower.role)


@REASONS.add("meant")
def same_words(pair: Pair) -> bool:
    """A label is under another that says the same, as in a stack of cards."""
    return pair.label_only and plain(pair.lower.name) == plain(pair.upper.name)


@REASONS.add("meant")
def copy_on_top(pair: Pair) -> bool:
    """It was pasted on itself, alone or with a whole part of the drawing, so nothing is lost."""
    return not pair.label_only and _has_copy_on_top(pair.geometry, pair.lower)


@REASONS.add("meant")
def new_face(pair: Pair) -> bool:
    """One picture is laid over another. The caption still shows, and links still end at it."""
    lower = pair.lower
    has_words_inside = lower.name.strip() and not lower.lettering.caption
    return not (pair.label_only or has_words_inside) and _is_stand_in(pair)


@REASONS.add("meant")
def replaces_several(pair: Pair) -> bool:
    """A box is fitted over two or more that no link reaches. No accident is so exact."""
    geometry, cover = pair.geometry, pair.geometry.row(pair.upper)
    if pair.label_only or geometry.diagram.formal or geometry.is_linked(pair.lower):
        return False
    _, rows = geometry.index.query(geometry.bounds[[cover]])
    rows = rows[geometry.holds(np.full(len(rows), cover), rows) & (rows != cover)]
    rows = rows[2 * geometry.areas[rows] <= geometry.areas[cover]]
    if not 2 <= len(rows) <= _CROWD or geometry.row(pair.lower) not in rows:
        return False
    filled = Box.union(geometry.boxes[row] for row in rows.tolist())
    return pair.upper.role == "node" and filled.holds(geometry.boxes[cover], _FITTED)


@REASONS.add("fault")
def hides_label(pair: Pair) -> bool:
    return pair.label_only


def _is_stand_in(pair: Pair) -> bool:
    upper, lower = pair.geometry.box(pair.upper), pair.geometry.box(pair.lower)
    return not pair.geometry.diagram.formal and upper.area <= _STAND_IN * lower.area


def _has_copy_on_top(geometry: Geometry, element: Element) -> bool:
    """A slip of the hand leaves a copy or two. A program that has lost its places leaves more."""
    box, name = geometry.box(element), plain(element.name)
    _, rows = geometry.index.query(bounds_of([Box.around(box.centre)]))
    shifts = np.abs(geometry.bounds[rows] - bounds_of([box])).max(1)
    rows = rows[shifts <= _COPY_SHIFT]
    if geometry.diagram.formal or len(rows) > _CROWD:
        return False
    copies = [row for row in rows.tolist() if plain(geometry.elements[row].name) == name]
    topmost = max(copies, key=lambda row: (geometry.elements[row].order or 0, row))
    return len(copies) <= _COPIES and geometry.elements[topmost] is not element


def buried(geometry: Geometry, hidden: list[Contact[Element, Element]]) -> set[int]:
    """The identities of the elements that are wholly out of sight, with their rows."""
    burials = [each for each in hidden if each.reason in _BURIALS]
    gone = [lower for upper, lower, *_ in burials if not _caption_shows(geometry, upper, lower)]
    ids = {element.id for element in gone}
    rows = [e for e in geometry.elements if "row" in e.traits and e.host in ids] if ids else []
    return set(map(id, (*gone, *rows)))


def _caption_shows(geometry: Geometry, upper: Element, lower: Element) -> bool:
    if lower.role != "node" or not lower.lettering.caption:
        return False
    return not (lower.label_box and geometry.box(upper).holds(lower.label_box))


def contacts(geometry: Geometry) -> list[Contact[Element, Element]]:
    """An element is listed no further once it is known to be lost."""
    found, lost = [], set[int]()
    for pair in _candidates(geometry):
        if id(pair.lower) not in lost:
            found.append(contact := Contact(pair.upper, pair.lower, *REASONS.judge(pair)))
            if contact.is_fault or contact.reason in _BURIALS:
                lost.add(id(pair.lower))
    return found


def _candidates(geometry: Geometry) -> Iterator[Pair]:
    first, second = geometry.touching
    upper, lower = np.concatenate((first, second)), np.concatenate((second, first))
    held = geometry.holds(upper, lower)
    upper, lower = upper[held], lower[held]
    for rows in (_twins(geometry, upper, lower), _covered(geometry, upper, lower)):
        yield from (Pair(geometry, *pair, label_only=False) for pair in geometry.paired(*rows))
    for pair in geometry.paired(*_covered_labels(geometry)):
        yield Pair(geometry, *pair, label_only=True)


def _twins(geometry: Geometry, upper: Indices, lower: Indices) -> tuple[Indices, Indices]:
    """Two nodes with one box read as one, whatever their paint."""
    twins = geometry.holds(lower, upper)
    if twins.any():
        node, heights = geometry.where(lambda e: e.role == "node"), _heights(geometry)
        twins &= node[upper] & node[lower] & (heights[upper] > heights[lower])
    return _topmost(geometry, upper[twins], lower[twins])


def _covered(geometry: Geometry, upper: Indices, lower: Indices) -> tuple[Indices, Indices]:
    covered = geometry.covers(upper, lower)
    if covered.any():
        content = geometry.where(lambda e: e.role == "node" or (e.role == "container" and e.name))
        covered &= content[lower]
    upper, lower = _topmost(geometry, upper[covered], lower[covered])
    return _wholly_over(geometry, upper, lower, geometry.outlines_of(lower))


def _covered_labels(geometry: Geometry) -> tuple[Indices, Indices]:
    boxes = {
        row: _with_its_errors(element.label_box, element.lettering)
        for row, element in enumerate(geometry.elements)
        if element.label_box and element.role in ("node", "container")
    }
    rows, labels = np.array(list(boxes), np.intp), bounds_of(boxes.values())
    asked, upper = geometry.index.query(labels)
    lower, overhangs = rows[asked], geometry.overhangs(labels[asked], upper)
    covered = geometry.covers(upper, lower) & (overhangs.max(1) <= geometry.slack)
    upper, lower = _topmost(geometry, upper[covered], lower[covered])
    texts = shapely.box(*labels[np.searchsorted(rows, lower)].T)
    return _wholly_over(geometry, upper, lower, np.asarray(texts))


def _with_its_errors(box: Box, lettering: Lettering) -> Box:
    return box.inset(*(-error for error in lettering.errors())) if lettering.error else box


def _heights(geometry: Geometry) -> Indices:
    """Rank in paint order. Where that is not known, the order of the list stands in."""
    return np.argsort(np.argsort(geometry.orders, kind="stable"))


def _topmost(geometry: Geometry, upper: Indices, lower: Indices) -> tuple[Indices, Indices]:
    """For each `lower` the pairs with its highest few `upper`, the highest first."""
    if not len(upper):
        return upper, lower
    order = np.lexsort((-_heights(geometry)[upper], lower))
    upper, lower = upper[order], lower[order]
    kept = np.arange(len(lower)) - np.searchsorted(lower, lower) < _COVERS_TRIED
    return upper[kept], lower[kept]


def _wholly_over(
    geometry: Geometry, upper: Indices, lower: Indices, shapes: Shapes
) -> tuple[Indices, Indices]:
    if not len(upper):
        return upper, lower
    covers = shapely.buffer(geometry.outlines_of(upper), geometry.slack, join_style="mitre")
    over = shapely.covers(covers, shapes)
    return upper[over], lower[over]
