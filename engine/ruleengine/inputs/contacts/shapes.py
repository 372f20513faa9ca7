"""Two elements that lie partly on each other."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import shapely

from ..._index import Flags, Indices, bounds_of
from ..._model import Box, Element
from ..._wording import plain
from ..geometry import Geometry
from .hiding import HiddenBy
from .signs import (
    are_alike,
    continues_a_row,
    extent,
    hangs_out,
    is_bar,
    is_centred_on_border,
    is_concentric,
    is_flush,
    placement,
)
from .titles import hides_words, spoils_words
from .verdicts import Contact, Reasons

_ROUNDED_OFF = 0.3  # Of its radius: how far in a rounded corner lies, which is 1 - cos 45°.
_TAG_RATIO = 1.5  # A tag sits on things with at least this many times its area.
_EMBLEM_RATIO = 3
_BY_EYE = 6  # How far from its even step a card of a stack may lie.
_MEMBERS_TRIED = 200
_ZONE_RATIO = 4  # A zone has room for several nodes; anything smaller is a node's peer.


class Pair(NamedTuple):
    geometry: Geometry
    hidden_by: HiddenBy
    larger: Element
    smaller: Element

    @classmethod
    def of(cls, geometry: Geometry, hidden_by: HiddenBy, a: Element, b: Element) -> Self:
        if geometry.box(a).area < geometry.box(b).area:
            a, b = b, a
        return cls(geometry, hidden_by, a, b)

    def both(self, test: Callable[[Element], object]) -> bool:
        return bool(test(self.larger) and test(self.smaller))

    def either(self, test: Callable[[Element], object]) -> bool:
        return bool(test(self.larger) or test(self.smaller))

    def either_way(self, test: Callable[[Element, Element], object]) -> bool:
        return bool(test(self.larger, self.smaller) or test(self.smaller, self.larger))

    def differ_by(self, ratio: float) -> bool:
        """Whether the larger has at least so many times the area of the smaller."""
        host, box = self.boxes
        return host.area >= ratio * box.area

    @property
    def boxes(self) -> tuple[Box, Box]:
        return self.geometry.box(self.larger), self.geometry.box(self.smaller)

    @property
    def hides_words(self) -> bool:
        return self.either_way(partial(hides_words, self.geometry))

    @property
    def costs_nothing(self) -> bool:
        """No word is lost, and the notation does not forbid it. Only then do its looks count."""
        is_ruled = self.geometry.diagram.formal or self.either(lambda e: "walled" in e.traits)
        return not is_ruled and not self.either_way(partial(spoils_words, self.geometry))


REASONS = Reasons[Pair](otherwise="overlap")


@REASONS.add("meant")
def not_solid(pair: Pair) -> bool:
    return not pair.both(_takes_space)


@REASONS.add("consequence")
def hidden(pair: Pair) -> bool:
    return pair.either_way(lambda upper, lower: pair.hidden_by.get(id(lower)) is upper)


@REASONS.add("meant")
def own_part(pair: Pair) -> bool:
    return pair.either_way(pair.geometry.is_part_of)


@REASONS.add("meant")
def one_group(pair: Pair) -> bool:
    """Parts of a group make one drawing, unless each has a name and a link of its own."""
    stand_alone = pair.both(lambda part: part.name and pair.geometry.is_linked(part))
    return bool(pair.larger.group) and pair.larger.group == pair.smaller.group and not stand_alone


@REASONS.add("fault")
def exclusive(pair: Pair) -> bool:
    return pair.both(_is_exclusive)


@REASONS.add("meant")
def callout(pair: Pair) -> bool:
    return pair.either(lambda element: element.role == "node" and "note" in element.traits)


@REASONS.add("fault")
def tag_on_its_equal(pair: Pair) -> bool:
    on_node = pair.either_way(lambda tag, node: _is_attached(tag) and tag.name and _is_node(node))
    return on_node and pair.larger.name != pair.smaller.name and not pair.differ_by(_TAG_RATIO)


@REASONS.add("meant")
def attachment(pair: Pair) -> bool:
    return pair.either(_is_attached)


@REASONS.add("meant")
def two_tints(pair: Pair) -> bool:
    return pair.both(lambda element: _is_node(element) and element.paint.is_tint)


@REASONS.add("fault")
def sticks_out(pair: Pair) -> bool:
    """A box lies across a zone's border: in line with its like inside, or mostly inside itself."""
    zone, box = pair.boxes
    is_box = pair.smaller.traits.isdisjoint(("icon", "actor", "legend", "open-sided"))
    is_plain = pair.smaller.role == "node" and pair.smaller.name and is_box
    is_place = _is_zone(pair.larger) and (pair.larger.name or pair.larger.paint.fill != "none")
    is_known = pair.larger.shape != "unknown"  # A bracket has the box of a zone, but no sides.
    if not (is_place and is_known and is_plain and pair.differ_by(_ZONE_RATIO)):
        return False
    members = pair.geometry.members.get(pair.larger.id, ())[:_MEMBERS_TRIED]
    like = [other for other in map(pair.geometry.box, members) if are_alike(box, other)]
    return (continues_a_row(box, zone, like) or hangs_out(box, zone)) and not pair.hides_words


@REASONS.add("meant")
def see_through_zone(pair: Pair) -> bool:
    return pair.either(lambda zone: _is_zone(zone) and not _is_firm(zone, pair.geometry))


@REASONS.add("meant")
def unlike_zones(pair: Pair) -> bool:
    """They cut across each other on purpose, as a phase does across lanes."""
    zones = pair.larger, pair.smaller
    sorts = {(e.kind, e.shape, e.paint.fill == "none", e.paint.dashed) for e in zones}
    return pair.both(_is_zone) and (len(sorts) > 1 or not pair.both(lambda zone: zone.name))


@REASONS.add("meant")
def across_a_border(pair: Pair) -> bool:
    """A node may straddle the border of a much larger zone, if no words are lost."""
    straddles = _is_zone(pair.larger) and _is_node(pair.smaller) and pair.differ_by(_ZONE_RATIO)
    return straddles and not pair.hides_words


@REASONS.add("meant")
def stack(pair: Pair) -> bool:
    """Cards of one size and one name stand for many of one thing."""
    host, box = pair.boxes
    is_askew = not any(is_concentric(host, box, axis) for axis in (0, 1))
    is_close = all(abs(host[axis] - box[axis]) <= box[axis + 2] / 2 for axis in (0, 1))
    names = {plain(pair.larger.name), plain(pair.smaller.name)} - {""}
    if pair.geometry.diagram.formal or len(names) > 1 or not (are_alike(host, box) and is_askew):
        return False
    return is_close or pair.both(lambda card: card.name) or _has_card_halfway(pair)


def _has_card_halfway(pair: Pair) -> bool:
    """As between the first and the last of a stack of three."""
    halfway = bounds_of(pair.boxes).mean(0, keepdims=True)
    _, rows = pair.geometry.index.query(halfway)
    return bool((np.abs(pair.geometry.bounds[rows] - halfway).max(1) <= _BY_EYE).any())


@REASONS.add("meant")
def port(pair: Pair) -> bool:
    """A box is centred on the border of a much larger one."""
    host, box = pair.boxes
    return pair.differ_by(_ZONE_RATIO) and is_centred_on_border(box, host) and pair.costs_nothing


@REASONS.add("meant")
def emblem(pair: Pair) -> bool:
    """An icon with no link of its own says what kind of thing a much larger one is."""
    is_ornament = "icon" in pair.smaller.traits and not pair.geometry.is_linked(pair.smaller)
    return is_ornament and pair.differ_by(_EMBLEM_RATIO) and pair.costs_nothing


@REASONS.add("meant")
def docked(pair: Pair) -> bool:
    """A header, a footer or a blank part is flush with a box, and makes one figure with it."""
    is_strip = pair.differ_by(_TAG_RATIO) and not pair.geometry.is_linked(pair.smaller)
    is_part = is_strip or not pair.both(lambda element: element.name.strip())
    is_aligned = any(is_flush(*pair.boxes, axis) for axis in (0, 1))
    return is_part and is_aligned and pair.costs_nothing


@REASONS.add("fault")
def grazes(pair: Pair) -> bool:
    """By little more than the format's own rounding."""
    host, box = pair.boxes
    return -host.gap(box) <= 2 * pair.geometry.slack and pair.costs_nothing


@REASONS.add("fault")
def laid_on(pair: Pair) -> bool:
    """A tag, an icon or a band lies on a box, and all words can still be read."""
    lower, upper = sorted((pair.larger, pair.smaller), key=lambda each: each.order or 0)
    is_free = not pair.geometry.is_linked(upper)
    is_slight = is_free or "icon" in upper.traits or not upper.name
    ratio = _TAG_RATIO if is_slight else _ZONE_RATIO
    is_tag = upper is pair.smaller and pair.differ_by(ratio)
    is_ornament = "icon" in upper.traits - lower.traits or is_bar(pair.geometry.box(upper))
    is_unlike = is_free and is_ornament and not are_alike(*pair.boxes)
    return upper.order is not None and (is_tag or is_unlike) and pair.costs_nothing


@REASONS.add("fault")
def fitted_on(pair: Pair) -> bool:
    """Two unlike things make one figure: centred on each other, or one of them is a remark."""
    is_unlike = pair.larger.shape != pair.smaller.shape
    is_remark = not pair.geometry.is_linked(max(pair[2:], key=lambda each: each.order or 0))
    is_centred = any(
        is_concentric(*pair.boxes, axis) and not is_flush(*pair.boxes, axis) for axis in (0, 1)
    )
    fits = (is_unlike and is_remark) or (is_centred and (is_unlike or pair.differ_by(_TAG_RATIO)))
    if not (fits and pair.both(_is_node) and pair.costs_nothing):
        return False
    return {pair.larger.id, pair.smaller.id} not in pair.geometry.joined  # Steps are centred too.


def judge(pair: Pair) -> Contact[Element, Element]:
    return Contact(pair.larger, pair.smaller, *REASONS.judge(pair))


def contacts(
    geometry: Geometry, hidden_by: HiddenBy, limited: Callable[[int], slice]
) -> list[Contact[Element, Element]]:
    larger, smaller = _intrusions(geometry)
    kept = limited(len(larger))
    larger, smaller = larger[kept], smaller[kept]
    real = geometry.plain[larger] & geometry.plain[smaller]
    if not real.all():
        real[~real] = _outlines_overlap(geometry, larger[~real], smaller[~real])
    pairs = [Pair(geometry, hidden_by, *p) for p in geometry.paired(larger[real], smaller[real])]
    return _with_consequences(_with_patterns(pairs, list(map(judge, pairs))))


def _with_patterns(
    pairs: list[Pair], found: list[Contact[Element, Element]]
) -> list[Contact[Element, Element]]:
    """A harmless contact that recurs was meant. Like boxes in a chain are only crowded."""
    patterns = defaultdict(list)
    for at, (pair, contact) in enumerate(zip(pairs, found, strict=True)):
        if contact.reason in ("overlap", "grazes", "laid-on") and not are_alike(*pair.boxes):
            for pattern in _patterns(pair) if pair.costs_nothing else ():
                patterns[pattern].append(at)
    for (reason, *_), places in patterns.items():
        for at in places if len(places) > 1 else ():
            found[at] = found[at]._replace(verdict="meant", reason=reason)
    return found


def _patterns(pair: Pair) -> Iterator[tuple[str, Hashable]]:
    host, box = pair.boxes
    if pair.differ_by(_TAG_RATIO):
        yield "repeated", placement(box, host)
    for zone, other in ((pair.larger, pair.smaller), (pair.smaller, pair.larger)):
        for axis in (0, 1) if _is_zone(zone) else ():
            yield "spans-zones", (id(other), axis, extent(pair.geometry.box(zone), axis))


def _with_consequences(found: list[Contact[Element, Element]]) -> list[Contact[Element, Element]]:
    """Where two containers overlap, the members of one meet the other for that same cause."""
    faults = [(each.first, each.second) for each in found if each.is_fault]
    ways = [*faults, *((b, a) for a, b in faults)]
    overlapping = {(zone.id, other.id) for zone, other in ways if zone.role == "container"}

    def follows(a: Element, b: Element) -> bool:
        return any((zone.id, member.parent) in overlapping for zone, member in ((a, b), (b, a)))

    return [
        each._replace(verdict="consequence", reason="containers-overlap")
        if each.is_fault and follows(each.first, each.second)
        else each
        for each in found
    ]


def _takes_space(element: Element) -> bool:
    return element.role not in ("text", "decoration")


def _is_node(element: Element) -> bool:
    """A container with walls is as solid as a node."""
    return element.role == "node" or "walled" in element.traits


def _is_zone(element: Element) -> bool:
    return element.role == "container" and not _is_node(element)


def _is_attached(element: Element) -> bool:
    return element.role == "attachment"


def _is_exclusive(element: Element) -> bool:
    return "exclusive" in element.traits


def _is_firm(zone: Element, geometry: Geometry) -> bool:
    """It is filled, or drawn solid round its own children: no mere outline laid over a drawing."""
    if zone.paint.fill == "none":
        return zone.id in geometry.stated_parents and not zone.paint.dashed
    return zone.shape != "unknown" and not zone.paint.is_tint


def _intrusions(geometry: Geometry) -> tuple[Indices, Indices]:
    """The pairs that take space, less those whose bounds show that they only touch or nest."""
    larger, smaller = geometry.by_size
    a, b = geometry.bounds[larger], geometry.bounds[smaller]
    depths = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])
    solid = geometry.where(_takes_space)
    nested = geometry.plain[larger] & geometry.holds(larger, smaller)
    nested |= _clear_of_corners(geometry, larger, smaller)
    kept = (depths.min(1) > geometry.slack) & solid[larger] & solid[smaller]
    kept &= ~(nested & _may_nest(geometry, larger, smaller))
    return larger[kept], smaller[kept]


def _clear_of_corners(geometry: Geometry, larger: Indices, smaller: Indices) -> Flags:
    """Whether the larger is an upright rectangle, with the smaller inside all of its rounding."""
    insets = [
        _ROUNDED_OFF * e.corner_radius if e.shape == "rectangle" and not e.rotation % 90 else np.inf
        for e in geometry.elements
    ]
    margins = -geometry.overhangs(geometry.bounds[smaller], larger).max(1)
    return np.asarray(margins >= np.abs(insets)[larger])


def _may_nest(geometry: Geometry, larger: Indices, smaller: Indices) -> Flags:
    alone = geometry.where(_is_exclusive)
    may_nest = ~(alone[larger] & alone[smaller]) & geometry.can_hold[larger]
    if not may_nest.all():
        may_nest |= geometry.descends(smaller, larger)
    return may_nest


def _outlines_overlap(geometry: Geometry, larger: Indices, smaller: Indices) -> Flags:
    """Whether each pair shares more than the tolerance, without one lying in the other."""
    inner, (holders, places) = geometry.bodies_of(smaller), np.unique(larger, return_inverse=True)
    outer = shapely.buffer(geometry.outlines_of(holders), geometry.slack, join_style="mitre")
    nested = shapely.covers(outer[places], inner) & _may_nest(geometry, larger, smaller)
    overlap = np.asarray(~nested)
    shared = shapely.intersection(geometry.bodies_of(larger[overlap]), inner[overlap])
    overlap[overlap] = ~shapely.is_empty(shapely.buffer(shared, -geometry.slack / 2))
    return overlap
