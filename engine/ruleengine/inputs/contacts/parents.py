"""An element that reaches out of its stated parent."""

from typing import NamedTuple

import numpy as np

from ..._model import Box, Element
from ..geometry import Geometry
from .verdicts import Contact, Reasons

_OFF_HALF = 0.1  # Of its size: how far from centred an icon that was placed by eye may be.
_PEER_SHARE = 0.75  # Of its parent's area: a card in a stack is a little smaller than the last.


class Pair(NamedTuple):
    child: Element
    parent: Element
    box: Box
    room: Box
    slack: float


REASONS = Reasons[Pair](otherwise="outside-parent")


@REASONS.add("meant")
def unpainted_parent(pair: Pair) -> bool:
    return pair.parent.paint.is_blank


@REASONS.add("fault")
def row_outside_table(pair: Pair) -> bool:
    return "row" in pair.child.traits and bool(pair.child.name)


@REASONS.add("meant")
def free_to_leave(pair: Pair) -> bool:
    """Only a node or a container is a member. Ports, badges, notes and text may go anywhere."""
    child = pair.child
    floats = child.host or not child.traits.isdisjoint(("note", "row"))
    is_member = child.role in ("node", "container") and not floats
    return not is_member or pair.parent.role in ("text", "decoration")


@REASONS.add("meant")
def no_sides(pair: Pair) -> bool:
    """A lifeline adopts what is dropped on it, and has no sides to leave."""
    return "open-sided" in pair.parent.traits


@REASONS.add("meant")
def actor(pair: Pair) -> bool:
    """An actor belongs outside the system that it uses."""
    return "actor" in pair.child.traits and pair.room.gap(pair.box) >= 0


@REASONS.add("meant")
def gate(pair: Pair) -> bool:
    """An icon that is set on the border, about half in and half out, marks the way through it."""
    sides = zip(pair.room.overhangs(pair.box), pair.box[2:] * 2, strict=True)
    return "icon" in pair.child.traits and all(
        overhang <= 0 or abs(overhang - size / 2) <= size * _OFF_HALF + pair.slack
        for overhang, size in sides
    )


@REASONS.add("meant")
def adopted_peer(pair: Pair) -> bool:
    """Editors adopt whatever is dropped on a shape, even what is too large to be its member."""
    box, room = pair.box, pair.room
    if pair.child.role == "container" and pair.child.paint.fill == "none":
        return box.area > room.area and box.holds(Box.around(room.centre))
    is_card = not pair.parent.name and box.area >= _PEER_SHARE * room.area
    return is_card and room.holds(Box.around(box.centre))


def contacts(geometry: Geometry) -> list[Contact[Element, Element]]:
    parents = np.array([geometry.position.get(e.parent or "", -1) for e in geometry.elements], int)
    children = np.flatnonzero(parents >= 0)
    children = children[~geometry.holds(parents[children], children)]
    pairs = (
        Pair(child, parent, geometry.box(child), geometry.box(parent), geometry.slack)
        for child, parent in geometry.paired(children, parents[children])
    )
    return [Contact(pair.child, pair.parent, *REASONS.judge(pair)) for pair in pairs]
