"""A label that meets another label, or a node."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ..._index import first_of_each
from ..._model import Box, Element, Item
from ..geometry import Geometry
from ..labels import Labels, floats_free
from .hiding import HiddenBy
from .verdicts import Contact, Reasons, take_turns

_REPRINT = 1  # How far apart two printings of one label may be.


class TwoLabels(NamedTuple):
    first: Item
    second: Item


ON_LABELS = Reasons[TwoLabels](otherwise="overprint")


@ON_LABELS.add("consequence")
def nodes_overlap(pair: TwoLabels) -> bool:
    return all(_is_node(owner) and not floats_free(owner) for owner in pair)


@ON_LABELS.add("meant")
def in_turn(pair: TwoLabels) -> bool:
    return take_turns(*pair)


@ON_LABELS.add("meant")
def reprint(pair: TwoLabels) -> bool:
    """The same words in the same place read as one label."""
    one, other = pair.first.label_box, pair.second.label_box
    return pair.first.name == pair.second.name and bool(
        one and other and one.holds(other, _REPRINT)
    )


class LabelOnNode(NamedTuple):
    geometry: Geometry
    hidden_by: HiddenBy
    owner: Item
    node: Element

    @property
    def is_under(self) -> bool:
        return self.node.paints_over(self.owner)


ON_NODES = Reasons[LabelOnNode](otherwise="label-on-node")


@ON_NODES.add("consequence")
def owner_hidden(pair: LabelOnNode) -> bool:
    return id(pair.owner) in pair.hidden_by


@ON_NODES.add("meant")
def node_in_turn(pair: LabelOnNode) -> bool:
    return take_turns(pair.owner, pair.node)


@ON_NODES.add("fault")
def text_under_node(pair: LabelOnNode) -> bool:
    return isinstance(pair.owner, Element) and pair.owner.role == "text" and pair.is_under


@ON_NODES.add("meant")
def text_on_node(pair: LabelOnNode) -> bool:
    """Bare text is laid on a node to annotate it. A caption or a link's label only strays there."""
    owner = pair.owner
    if not isinstance(owner, Element):
        return False
    return not (owner.lettering.caption or owner.host in pair.geometry.link_ids)


@ON_NODES.add("meant")
def owner_on_node(pair: LabelOnNode) -> bool:
    """The label's owner is the node, or sits in it or on it."""
    owner, node = pair.owner, pair.node
    if not (isinstance(owner, Element) and owner.box):
        return False
    lies_on = pair.geometry.box(node).holds(Box.around(owner.box.centre))
    return lies_on or node.id in (owner.id, owner.host, owner.parent)


@ON_NODES.add("fault")
def label_under_node(pair: LabelOnNode) -> bool:
    return pair.is_under


def contacts(labels: Labels, hidden_by: HiddenBy) -> list[Contact[Item, Item]]:
    return [*_on_nodes(labels, hidden_by), *_on_labels(labels)]


def _on_labels(labels: Labels) -> Iterator[Contact[Item, Item]]:
    """Of each two labels, the first is the one to move: it floats free, or else is the later."""
    first, second = labels.meetings
    if not len(first):
        return
    one, other, free = labels.run_owners[first], labels.run_owners[second], labels.free
    meet = labels.read[first] & labels.read[second]
    meet &= np.where(free[first] == free[second], one > other, free[first])
    one, other = one[meet], other[meet]
    for at in first_of_each(one, other).tolist():
        pair = TwoLabels(labels.owners[one[at]], labels.owners[other[at]])
        yield Contact(pair.first, pair.second, *ON_LABELS.judge(pair))


def _on_nodes(labels: Labels, hidden_by: HiddenBy) -> Iterator[Contact[Item, Item]]:
    geometry, (runs, rows) = labels.geometry, labels.touching
    near = labels.free[runs] & geometry.where(_is_node)[rows]
    if not near.any():
        return
    runs, rows = runs[near], rows[near]
    nodes, places = np.unique(rows, return_inverse=True)
    insides = shapely.buffer(geometry.bodies_of(nodes), -geometry.slack)
    meet = shapely.intersects(labels.ink[runs], insides[places])
    owners, rows = labels.run_owners[runs[meet]], rows[meet]
    for at in first_of_each(owners, rows).tolist():
        owner, node = labels.owners[owners[at]], geometry.elements[rows[at]]
        yield Contact(owner, node, *ON_NODES.judge(LabelOnNode(geometry, hidden_by, owner, node)))


def _is_node(item: Item) -> bool:
    return isinstance(item, Element) and item.role == "node"
