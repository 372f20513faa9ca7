"""A label that meets another label, or a node."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ..._index import Floats, Indices
from ..._model import Box, Element, Item
from ..geometry import Geometry
from ..labels import Labels, floats_free, label_box
from .hiding import HiddenBy
from .verdicts import Contact, Reasons

_REPRINT = 1  # How far apart two printings of one label may be.
_LETTER = 0.3  # Of the square of the font's size: the ink box of an average letter.
_USUAL_SIZE = 12
_OVERPRINTED = 1.5  # With fewer letters than this on each other, the words can still be made out.
_GLIMPSE = 0.5  # Of a letter.


class TwoLabels(NamedTuple):
    first: Item
    second: Item
    letters: float
    """About how many are printed on each other."""
    boxes_collide: bool


ON_LABELS = Reasons[TwoLabels](otherwise="overprint")


@ON_LABELS.add("fault")
def words_on_words(pair: TwoLabels) -> bool:
    """Two boxes overlap so far that the name of one takes the place of the other's."""
    return pair.boxes_collide and pair.letters >= _OVERPRINTED


@ON_LABELS.add("consequence")
def nodes_overlap(pair: TwoLabels) -> bool:
    return all(_is_node(owner) and not floats_free(owner) for owner in pair[:2])


@ON_LABELS.add("meant")
def reprint(pair: TwoLabels) -> bool:
    """The same words in the same place read as one label."""
    one, other = label_box(pair.first), label_box(pair.second)
    return pair.first.name == pair.second.name and one.holds(other, _REPRINT)


@ON_LABELS.add("meant")
def in_a_stack(pair: TwoLabels) -> bool:
    """The words on a card at the back are under the front one, even if its paint is not known."""
    return any(owner.inferred.get("role") == "stack" for owner in pair[:2])


@ON_LABELS.add("meant")
def no_words(pair: TwoLabels) -> bool:
    """Dots, dashes and signs are ornament, and their ink is a small part of their box."""
    return not all(any(map(str.isalnum, owner.name)) for owner in pair[:2] if owner.name)


@ON_LABELS.add("fault")
def labels_touch(pair: TwoLabels) -> bool:
    return pair.letters < _OVERPRINTED


class LabelOnShape(NamedTuple):
    geometry: Geometry
    hidden_by: HiddenBy
    owner: Item
    shape: Element
    letters: float
    """About how many lie on the shape."""
    is_all_hidden: bool
    """By this shape, or by several together."""
    is_written_over: bool

    @property
    def is_under(self) -> bool:
        return self.shape.paints_over(self.owner)

    @property
    def is_bare_text(self) -> bool:
        owner = self.owner
        if not isinstance(owner, Element):
            return False
        return owner.host not in self.geometry.link_ids and (
            owner.role == "text" or not owner.lettering.caption
        )


ON_SHAPES = Reasons[LabelOnShape](otherwise="label-on-node")


@ON_SHAPES.add("consequence")
def owner_hidden(pair: LabelOnShape) -> bool:
    return id(pair.owner) in pair.hidden_by


@ON_SHAPES.add("meant")
def own_shape(pair: LabelOnShape) -> bool:
    return pair.shape is pair.owner


@ON_SHAPES.add("meant")
def written_again(pair: LabelOnShape) -> bool:
    """It is wholly out of sight, and other words show in its place."""
    return (
        pair.is_under and pair.is_all_hidden and pair.is_written_over and pair.shape.role != "node"
    )


@ON_SHAPES.add("fault")
def label_out_of_sight(pair: LabelOnShape) -> bool:
    """No half word is left to puzzle over, and often it is only a leftover."""
    return pair.is_under and pair.is_all_hidden


@ON_SHAPES.add("fault")
def words_covered(pair: LabelOnShape) -> bool:
    return pair.is_under and pair.letters >= 1


@ON_SHAPES.add("meant")
def text_on_shape(pair: LabelOnShape) -> bool:
    """Bare text is laid on a node to annotate it. A caption or a link's label only strays there."""
    return pair.is_bare_text or not _is_node(pair.shape)


@ON_SHAPES.add("meant")
def owner_on_node(pair: LabelOnShape) -> bool:
    """The label's owner sits in the node or on it."""
    owner, node = pair.owner, pair.shape
    if not (isinstance(owner, Element) and owner.box):
        return False
    lies_on = pair.geometry.box(node).holds(Box.around(owner.box.centre))
    return lies_on or node.id in (owner.host, owner.parent)


def contacts(
    labels: Labels,
    hidden_by: HiddenBy,
    shapes: list[Contact[Element, Element]],
    limited: Callable[[int], slice],
) -> list[Contact[Item, Item]]:
    colliding = {frozenset(map(id, each[:2])) for each in shapes if each.reason == "overlap"}
    return [*_on_shapes(labels, hidden_by), *_on_labels(labels, colliding, limited)]


def _on_labels(
    labels: Labels, colliding: set[frozenset[int]], limited: Callable[[int], slice]
) -> Iterator[Contact[Item, Item]]:
    """Of each two labels, the first is the one to move: it floats free, or else is the later."""
    first, second = labels.meetings
    if not len(first):
        return
    one, other, free = labels.run_owners[first], labels.run_owners[second], labels.free
    boxed = labels.where(_is_node) & ~free
    meet = labels.read[first] & labels.read[second] | boxed[first] & boxed[second]
    meet &= np.where(free[first] == free[second], one > other, free[first])
    chosen = np.flatnonzero(meet)[limited(int(meet.sum()))]
    first, second = first[chosen], second[chosen]
    shared = shapely.area(shapely.intersection(labels.ink[first], labels.ink[second]))
    letters = shared / np.minimum(_letter_areas(labels, first), _letter_areas(labels, second))
    for a, b, total in _sums(one[chosen], other[chosen], letters):
        owners = labels.owners[a], labels.owners[b]
        pair = TwoLabels(*owners, total, frozenset(map(id, owners)) in colliding)
        yield Contact(pair.first, pair.second, *ON_LABELS.judge(pair))


def _on_shapes(labels: Labels, hidden_by: HiddenBy) -> Iterator[Contact[Item, Item]]:
    """Labels that float free, with each node that they meet and each shape that covers them."""
    geometry, (runs, rows) = labels.geometry, labels.touching
    covers = geometry.opaque[rows] & (geometry.orders[rows] > labels.orders[runs])
    near = labels.free[runs] & (geometry.where(_is_node)[rows] | covers)
    if not near.any():
        return
    runs, rows = runs[near], rows[near]
    shapes, places = np.unique(rows, return_inverse=True)
    bodies = geometry.bodies_of(shapes)
    meet = shapely.intersects(labels.ink[runs], shapely.buffer(bodies, -geometry.slack)[places])
    if not meet.any():
        return
    runs, rows, places = runs[meet], rows[meet], places[meet]
    shared = shapely.area(shapely.intersection(labels.ink[runs], bodies[places]))
    owners, covered = labels.run_owners[runs], covers[near][meet]
    left = shapely.area(labels.ink)
    # Shapes that cover the same letters are counted twice, which only errs towards a warning.
    left = np.maximum(0, left - np.bincount(runs[covered], shared[covered], len(left)))
    in_sight = np.bincount(labels.run_owners, left / _letter_areas(labels, np.arange(len(left))))
    under, over = labels.meetings
    written_over = set(labels.run_owners[under[labels.visible[over]]].tolist())
    for at, row, letters in _sums(owners, rows, shared / _letter_areas(labels, runs)):
        owner, shape = labels.owners[at], geometry.elements[row]
        seen = in_sight[at] < _GLIMPSE, at in written_over
        pair = LabelOnShape(geometry, hidden_by, owner, shape, letters, *seen)
        yield Contact(owner, shape, *ON_SHAPES.judge(pair))


def _letter_areas(labels: Labels, runs: Indices) -> Floats:
    sizes = np.array([labels.runs[run].size or _USUAL_SIZE for run in runs.tolist()], float)
    return np.asarray(_LETTER * sizes**2)


def _sums(one: Indices, other: Indices, amounts: Floats) -> list[tuple[int, int, float]]:
    """Each distinct pair, with the sum of its amounts."""
    totals: dict[tuple[int, int], float] = defaultdict(float)
    for a, b, amount in zip(one.tolist(), other.tolist(), amounts.tolist(), strict=True):
        totals[a, b] += amount
    return [(a, b, total) for (a, b), total in sorted(totals.items())]


def _is_node(item: Item) -> bool:
    return isinstance(item, Element) and item.role == "node"
