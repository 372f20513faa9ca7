"""Labels that run into other labels, or onto other elements."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ruleengine import (
    Box,
    Diagram,
    Element,
    Finding,
    Item,
    Labels,
    Measured,
    Outcome,
    called,
    listed,
    rule,
)
from ruleengine.testing import element, link, sketch

from ..moves import ways_clear, worded
from ..pairs import first_of_each
from ..space.burials import Burials
from .common import Texts, runs_where

_GAP = 2
_REPRINT = 1


class Clash(NamedTuple):
    """A label, by its row, with what it meets."""

    row: int
    other: Item
    box: Box
    how: str


def _notes(apart: float) -> Diagram:
    boxes = {"Draft": Box(0, 0, 60, 14), "Final": Box(apart, 0, 60, 14)}
    return sketch(**{name: element(*b, role="text", label_box=b) for name, b in boxes.items()})


@rule(
    "label-collision",
    severity="warning",
    family="text",
    fires=[
        _notes(40),
        sketch(link("a", "b", name="pays", label_box=Box(70, 10, 40, 14)), a=(0, 0, 90, 40)),
    ],
    quiet=[_notes(61)],
)
def label_collision(labels: Labels, texts: Texts, burials: Burials) -> Iterator[Outcome]:
    """A label runs into another, or a link's label or a caption lies on a solid element.

    Bare text may lie on an element, but not under one. There is one finding for each label that
    should move. Labels that meet because their boxes overlap are left to `overlap`, and a huge
    letter behind other text is ornament.

    Cannot see: a label on a picture, other than near its middle.
    """
    clashes: dict[int, dict[int, Clash]] = defaultdict(dict)
    for clash in (*_on_elements(labels, texts, burials), *_on_labels(labels, texts)):
        clashes[clash.row].setdefault(id(clash.other), clash)
    yield Measured("labels_colliding", len(clashes), of=len(labels.owners))
    for row, found in clashes.items():
        owner, box, first = labels.owners[row], labels.boxes[row], next(iter(found.values()))
        others = [clash.other for clash in found.values()]
        obstacle = Box.around(*(point for clash in found.values() for point in clash.box.corners))
        shift = ways_clear(box, obstacle, _GAP * labels.geometry.diagram.pixel)[0]
        yield Finding(
            f"the label {called(owner)} {first.how} {listed(others)}",
            (owner, *others),
            f"move the label {called(owner)} {worded(shift)}",
            {"label_box": box, "other_box": obstacle, "move": shift},
            box=box,
        )


def _on_labels(labels: Labels, texts: Texts) -> Iterator[Clash]:
    """Of each two labels, it is the one that floats free, or else the later, that should move."""
    first, second = labels.meetings
    if not len(first):
        return
    one, other = labels.run_owners[first], labels.run_owners[second]
    read, free = texts.read, texts.free
    in_a_node = runs_where(labels, _is_solid) & ~free
    meet = read[first] & read[second] & ~(in_a_node[first] & in_a_node[second])
    meet &= np.where(free[first] == free[second], one > other, free[first])
    one, other = one[meet], other[meet]
    once = first_of_each(one, other)
    for a, b in zip(one[once].tolist(), other[once].tolist(), strict=True):
        if not _is_reprint(labels, a, b):
            yield Clash(a, labels.owners[b], labels.boxes[b], "runs into")


def _is_reprint(labels: Labels, a: int, b: int) -> bool:
    """The same words in the same place read as one label."""
    same_words = labels.owners[a].name == labels.owners[b].name
    return same_words and labels.boxes[a].holds(
        labels.boxes[b], _REPRINT * labels.geometry.diagram.pixel
    )


def _on_elements(labels: Labels, texts: Texts, burials: Burials) -> Iterator[Clash]:
    geometry, (runs, rows) = labels.geometry, labels.contacts
    kept = texts.free[runs] & geometry.where(_is_solid)[rows]
    if not kept.any():
        return
    link_ids = {each.id for each in geometry.diagram.links}
    buried = {id(geometry.elements[row]) for hidden in burials for row in hidden}

    def strays(owner: Item) -> bool:
        return not isinstance(owner, Element) or owner.host in link_ids or owner.lettering.caption

    under = geometry.opaque[rows] & (geometry.orders[rows] > labels.orders[runs])
    kept &= runs_where(labels, strays)[runs] | under & runs_where(labels, _is_text)[runs]
    if not kept.any():
        return
    kept &= runs_where(labels, lambda owner: id(owner) not in buried)[runs]
    solids, places = np.unique(rows[kept], return_inverse=True)
    insides = shapely.buffer(geometry.bodies_of(solids), -geometry.slack)
    kept[kept] = shapely.intersects(labels.ink[runs[kept]], insides[places])
    owners, rows, under = labels.run_owners[runs[kept]], rows[kept], under[kept]
    for at in first_of_each(owners, rows):
        owner, solid = labels.owners[owners[at]], geometry.elements[rows[at]]
        if (under[at] and _is_text(owner)) or not _belongs(owner, solid, geometry.box(solid)):
            how = "lies under" if under[at] else "lies on"
            yield Clash(int(owners[at]), solid, geometry.box(solid), how)


def _belongs(owner: Item, solid: Element, box: Box) -> bool:
    """The label's owner is the solid element, or sits in it or on it."""
    if isinstance(owner, Element):
        return solid.id in (owner.id, owner.host, owner.parent) or (
            owner.box is not None and box.holds(Box.around(owner.box.centre))
        )
    return False


def _is_text(item: Item) -> bool:
    return isinstance(item, Element) and item.role == "text"


def _is_solid(item: Item) -> bool:
    return isinstance(item, Element) and item.role == "node"
