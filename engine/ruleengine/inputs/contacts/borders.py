"""An element's border that is seen to run through a caption or bare text."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from ..._index import first_of_each
from ..._model import Box, Element, Item
from ..geometry import Geometry
from ..labels import Labels
from .verdicts import Contact, Reasons


class Pair(NamedTuple):
    geometry: Geometry
    owner: Item
    bordered: Element


REASONS = Reasons[Pair](otherwise="border-strikes-label")


@REASONS.add("meant")
def own_border(pair: Pair) -> bool:
    return pair.owner is pair.bordered


@REASONS.add("consequence")
def lies_on_node(pair: Pair) -> bool:
    """A caption or a link's label does not belong on a node at all."""
    is_bare = isinstance(pair.owner, Element) and pair.owner.role == "text"
    is_label = not is_bare or getattr(pair.owner, "host", None) in pair.geometry.link_ids
    return pair.bordered.role == "node" and (is_label or pair.bordered.paints_over(pair.owner))


@REASONS.add("meant")
def ornament(pair: Pair) -> bool:
    """Artwork is made of many blank shapes, and words are laid over it freely."""
    is_zone = pair.geometry.shows_members[pair.geometry.row(pair.bordered)]
    is_blank = pair.bordered.role in ("decoration", "attachment")
    return is_blank and not is_zone and not _is_card_of(pair)


def _is_card_of(pair: Pair) -> bool:
    """A blank rectangle with the middle of a text in it, and room for that text's height."""
    card, ink = pair.geometry.box(pair.bordered), pair.owner.label_box
    if not ink or pair.bordered.shape != "rectangle":
        return False
    is_upright_bar = card.width < ink.height  # As on a lifeline, which messages are written over.
    return not is_upright_bar and card.holds(Box(ink.centre[0], ink.y, 0, ink.height))


def contacts(labels: Labels) -> Iterator[Contact[Item, Element]]:
    geometry, (runs, rows) = labels.geometry, labels.touching
    near = labels.free[runs]
    if near.any():
        near &= geometry.where(_shows_border)[rows] & labels.read[runs]
        near &= ~(labels.masked_up_to[runs] > geometry.orders[rows])
        reach = geometry.overhangs(labels.index.bounds[runs], rows).max(1)
        near &= (reach > 0) | ~geometry.plain[rows]
    if not near.any():
        return
    runs, rows = runs[near], rows[near]
    struck = shapely.intersects(labels.cores_of(runs), shapely.boundary(geometry.outlines_of(rows)))
    owners, rows = labels.run_owners[runs[struck]], rows[struck]
    for at in first_of_each(owners, rows).tolist():
        pair = Pair(geometry, labels.owners[owners[at]], geometry.elements[rows[at]])
        yield Contact(pair.owner, pair.bordered, *REASONS.judge(pair))


def _shows_border(element: Element) -> bool:
    is_known = element.shape != "unknown" and element.traits.isdisjoint(("icon", "open-sided"))
    return is_known and element.paint.stroke not in (None, "none") and element.role != "text"
