"""A link that is seen to run through the words of a label."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ..._index import first_of_each
from ..._model import Box, Element, Item, Link
from ..geometry import Geometry
from ..labels import Labels, is_exposed, label_box
from ..routes import Routes
from .verdicts import Contact, Reasons

_PALER = 160  # Of 255, in every channel: #A0A0A0 behind black.


class Pair(NamedTuple):
    geometry: Geometry
    link: Link
    owner: Item
    entered: Sequence[Element]
    """The nodes that the link is at fault to run through."""
    is_overprinted: bool
    """The link's own label is printed on this one."""

    @property
    def is_an_end(self) -> bool:
        return self.owner.id in (self.link.source, self.link.target)


REASONS = Reasons[Pair](otherwise="strikes-label")


@REASONS.add("consequence")
def runs_through(pair: Pair) -> bool:
    """The words are inside a node, or on one, that the link has no business in."""
    owner = pair.owner
    if not isinstance(owner, Element) or owner.lettering.caption:
        return False
    middle = Box.around(label_box(owner).centre)
    return any(node is owner or pair.geometry.box(node).holds(middle) for node in pair.entered)


@REASONS.add("consequence")
def overprinted(pair: Pair) -> bool:
    return pair.is_overprinted


@REASONS.add("meant")
def points_at_it(pair: Pair) -> bool:
    return _points_at(pair.link, pair.owner)


@REASONS.add("meant")
def line_over_shape(pair: Pair) -> bool:
    """Lines are drawn over a shape to divide it, or to cross it out."""
    return not pair.link.is_relationship and not is_exposed(pair.owner)


@REASONS.add("meant")
def leader(pair: Pair) -> bool:
    """A drawn line stops just inside the words that it leads to."""
    words, tips = label_box(pair.owner), (pair.link.points[0], pair.link.points[-1])
    return not pair.link.is_relationship and any(words.holds(Box.around(tip)) for tip in tips)


@REASONS.add("meant")
def faint_line(pair: Pair) -> bool:
    """Dark letters read well through a thin, pale line."""
    paint, runs = pair.link.paint, pair.owner.lettering.runs
    line, letters = _channels(paint.stroke), _channels(runs[0].color if runs else None)
    return bool(line and letters) and paint.stroke_width <= 1 and min(line) - max(letters) >= _PALER


def _channels(color: str | None) -> bytes:
    return bytes.fromhex(color[1:]) if color and re.fullmatch("#[0-9a-fA-F]{6}", color) else b""


@REASONS.add("meant")
def mask_not_known(pair: Pair) -> bool:
    """Most tools blank a link out behind its own label, and a bare box does not say."""
    return is_own(pair.link, pair.owner) and not pair.owner.lettering.runs


@REASONS.add("fault")
def strikes_own_label(pair: Pair) -> bool:
    return is_own(pair.link, pair.owner)


@REASONS.add("fault")
def strikes_own_end(pair: Pair) -> bool:
    return pair.is_an_end


def is_own(link: Link, owner: Item) -> bool:
    return owner is link or (isinstance(owner, Element) and owner.host == link.id)


def belongs_at(link: Link, owner: Item) -> bool:
    """The link has reason to come close to the label: it is its own, or text that it points at."""
    return is_own(link, owner) or _points_at(link, owner)


def _points_at(link: Link, owner: Item) -> bool:
    is_bare = isinstance(owner, Element) and owner.role == "text"
    return is_bare and owner.id in (link.source, link.target)


def contacts(
    routes: Routes,
    labels: Labels,
    through: list[Contact[Link, Element]],
    clashes: list[Contact[Item, Item]],
    limited: Callable[[int], slice],
) -> list[Contact[Link, Item]]:
    visible = np.flatnonzero(labels.read)
    asked, segments = routes.near(labels.index.bounds[visible])
    runs, links = visible[asked], routes.owners[segments]
    if not len(runs):
        return []
    orders = np.array([each.order or 0 for each in routes.links], float)
    shows = np.flatnonzero(labels.masked_up_to[runs] < orders[links])
    shows = shows[first_of_each(runs[shows], links[shows])]
    shows = shows[limited(len(shows))]
    runs, links = runs[shows], links[shows]
    if not len(runs):
        return []
    ink, errors = labels.cores_of(runs), routes.errors[links]
    ink[errors > 0] = shapely.buffer(ink[errors > 0], -errors[errors > 0])
    struck = shapely.intersects(ink, routes.lines[links])
    owners, links = labels.run_owners[runs[struck]], links[struck]
    entered = defaultdict(list)
    for each in through:
        if each.is_fault:
            entered[id(each.first)].append(each.second)
    met = (
        (routes.links[links[at]], labels.owners[owners[at]])
        for at in first_of_each(owners, links).tolist()
    )
    overprints = {frozenset(map(id, each[:2])) for each in clashes if each.reason == "overprint"}
    pairs = (
        Pair(routes.geometry, link, owner, entered[id(link)], {id(link), id(owner)} in overprints)
        for link, owner in met
    )
    return [Contact(pair.link, pair.owner, *REASONS.judge(pair)) for pair in pairs]
