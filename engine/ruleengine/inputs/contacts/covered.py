"""A link that is out of sight, or whose head is, under labels or shapes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..._index import BoxIndex, Floats, Indices, bounds_of, first_of_each
from ..._model import Box, Element, Item, Link
from ..geometry import Geometry
from ..labels import Labels
from ..routes import Routes
from .verdicts import Contact, Reasons

_HEAD = 8  # The length of an ordinary arrowhead, with the gap before its tip.
_GLIMPSE = 0.25  # Of a link or a head: with less than this in sight, a reader misses it.
_STUB = 16  # So much line is seen, however long the link is.


class Cover(NamedTuple):
    item: Item
    area: BaseGeometry
    is_label: bool


class Pair(NamedTuple):
    geometry: Geometry
    link: Link
    cover: Cover
    is_line_hidden: bool
    is_head_hidden: bool


REASONS = Reasons[Pair](otherwise="hides-link")


@REASONS.add("meant")
def drawn_line(pair: Pair) -> bool:
    return not pair.link.is_relationship


@REASONS.add("consequence")
def under_it_with_its_ends(pair: Pair) -> bool:
    geometry, cover = pair.geometry, pair.cover.item
    ends = list(map(geometry.named, (pair.link.source, pair.link.target)))
    return isinstance(cover, Element) and all(
        end and cover.paints_over(end) and geometry.box(cover).holds(geometry.box(end))
        for end in ends
    )


@REASONS.add("meant")
def loose_under_shape(pair: Pair) -> bool:
    """It is tucked under a shape in place of being joined to it, or was left behind there."""
    link = pair.link
    is_loose = None in (link.source, link.target) or link.inferred.get("target") == "ends-nearby"
    return is_loose and not pair.cover.is_label


@REASONS.add("meant")
def ends_at_its_mark(pair: Pair) -> bool:
    """A port, a badge or a dot on the tip stands in for the head."""
    cover = pair.cover.item
    is_mark = isinstance(cover, Element) and cover.role in ("attachment", "decoration")
    return is_mark and not (pair.is_line_hidden or pair.cover.is_label)


@REASONS.add("fault")
def hides_head(pair: Pair) -> bool:
    return not pair.is_line_hidden


@REASONS.add("fault")
def leaves_only_head(pair: Pair) -> bool:
    return any(pair.link.headed) and not pair.is_head_hidden


def contacts(
    routes: Routes, labels: Labels | None, limited: Callable[[int], slice]
) -> Iterator[Contact[Link, Item]]:
    """One for each link, with the cover that hides the most of it."""
    for row, covers in _suspects(routes, labels, limited).items():
        link, line = routes.links[row], _between_ends(routes, row)
        if link.route_error > _HEAD / 2 or line.length < _HEAD:
            continue
        hidden = shapely.union_all([cover.area for cover in covers])
        lost = [
            part
            for part in (line, *_heads(link, routes.lines[row]))
            if part.difference(hidden).length < min(_GLIMPSE * part.length, _STUB)
        ]
        if lost:
            cover = max(covers, key=lambda each: each.area.intersection(lost[0]).length)
            pair = Pair(routes.geometry, link, cover, lost[0] is line, lost[-1] is not line)
            yield Contact(link, cover.item, *REASONS.judge(pair))


def _between_ends(routes: Routes, row: int) -> BaseGeometry:
    """The part of a link that could show: all but what lies in the nodes that it joins."""
    geometry, link = routes.geometry, routes.links[row]
    ends = filter(None, map(geometry.named, (link.source, link.target)))
    nodes = [geometry.outline(end) for end in ends if end.role == "node"]
    line: BaseGeometry = routes.lines[row].difference(shapely.union_all(nodes))
    return line if nodes else routes.lines[row]


def _heads(link: Link, line: shapely.LineString) -> Iterator[BaseGeometry]:
    for tip, has_head in zip((0, -1), link.headed, strict=True):
        if has_head:
            yield line.intersection(shapely.Point(line.coords[tip]).buffer(_HEAD))


def _suspects(
    routes: Routes, labels: Labels | None, limited: Callable[[int], slice]
) -> dict[int, list[Cover]]:
    """The links that something covers close to an end, each with all that covers it anywhere.

    One that is nearly all hidden is hidden there too, and few others are.
    """
    geometry, masks = routes.geometry, _masks(labels)
    orders = np.array([link.order for link in routes.links], float)
    mask_bounds = bounds_of(box for _, box in masks)
    mask_orders = np.array([owner.order for owner, _ in masks], float)

    segments, rows = routes.touching
    links = routes.owners[segments]
    over = geometry.opaque[rows] & (geometry.orders[rows] > orders[links])
    over &= (routes.end_rows[links] != rows[:, None]).all(1)
    links, rows = links[over], rows[over]

    probes = _near_the_ends(routes)
    asked, met = BoxIndex(mask_bounds).query(np.tile(probes.reshape(-1, 2), 2))
    masked = asked[~(mask_orders[met] < orders[asked // 2])] // 2
    is_suspect = np.zeros(len(routes.links), bool)
    is_suspect[masked] = is_suspect[links[_holds_any(geometry.bounds[rows], probes[links])]] = True
    found: dict[int, list[Cover]] = defaultdict(list)
    if not is_suspect.any():
        return found

    wanted = is_suspect[links]
    for link, row in _each_once(links[wanted], rows[wanted], limited):
        element = geometry.elements[row]
        found[link].append(Cover(element, geometry.outline(element), is_label=False))
    met, segments = routes.near(mask_bounds)
    links = routes.owners[segments]
    wanted = is_suspect[links] & ~(mask_orders[met] < orders[links])
    for link, row in _each_once(links[wanted], met[wanted], limited):
        found[link].append(Cover(masks[row][0], shapely.box(*mask_bounds[row]), is_label=True))
    return found


def _each_once(links: Indices, rows: Indices, limited: Callable[[int], slice]) -> list[list[int]]:
    once = first_of_each(links, rows)
    pairs: list[list[int]] = np.column_stack((links, rows))[once[limited(len(once))]].tolist()
    return pairs


def _masks(labels: Labels | None) -> list[tuple[Item, Box]]:
    """The upright labels that have a background, each with what that surely covers."""
    masks = [
        (owner, _backed(owner, box).inset(*owner.lettering.errors()))
        for owner, box in (zip(labels.owners, labels.boxes, strict=True) if labels else ())
        if owner.lettering.is_masked and not owner.lettering.rotation % 90
    ]
    return [(owner, box) for owner, box in masks if min(box.width, box.height) > 0]


def _backed(owner: Item, label: Box) -> Box:
    """The part of a label that has a background. A multiplicity that was joined to it has none."""
    runs = owner.lettering.runs
    backed = [run.box for run in runs if run.background not in (None, "none")]
    is_whole = len(backed) == len(runs) or owner.lettering.rotation
    return label if is_whole else Box.union(backed).moved(*label.centre)


def _near_the_ends(routes: Routes) -> Floats:
    """For each link, the two points that lie three quarters of a head in from its tips."""
    firsts: Indices = np.searchsorted(routes.owners, np.arange(len(routes.links) + 1))
    ends = np.stack((routes.segments[firsts[:-1]], routes.segments[firsts[1:] - 1]), axis=1)
    ends[:, 1] = np.roll(ends[:, 1], 2, axis=1)
    tips, ways = ends[..., :2], ends[..., 2:] - ends[..., :2]
    shares = (1 - _GLIMPSE) * _HEAD / np.linalg.norm(ways, axis=2, keepdims=True)
    return np.asarray(tips + ways * np.minimum(shares, 1))


def _holds_any(bounds: Floats, points: Floats) -> Indices:
    inside = (bounds[:, None, :2] <= points) & (points <= bounds[:, None, 2:])
    return np.flatnonzero(np.any(inside.all(2), axis=1))
