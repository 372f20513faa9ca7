"""Links that run through elements that they have nothing to do with."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ruleengine import (
    Box,
    Element,
    Finding,
    Geometry,
    Measured,
    NotJudged,
    Outcome,
    Routes,
    amount,
    called,
    rule,
)
from ruleengine.inputs import Flags, Indices
from ruleengine.testing import element, link, sketch

from ..moves import CLEARANCE, move_clear, ways_clear, worded
from ..pairs import first_of_each
from .common import BOTH_ENDS, link_called, relationships, route_errors

# Cutting a route with an outline takes about 0.05 ms, and a pile has quadratically many pairs.
_CUTS_AT_LEAST = 20_000
_TANGLE = 2000  # With more findings than this, a free place is not sought for each.
_SHOP, _BANK = (0, 0, 80, 60), (320, 0, 80, 60)
_PAYS = link("shop", "bank", (80, 30), (320, 30))


@rule(
    "link-through-element",
    severity="error",
    family="routes",
    structural=True,
    fires=[sketch(_PAYS, shop=_SHOP, bank=_BANK, audit=(160, 10, 80, 60))],
    quiet=[
        sketch(_PAYS, shop=_SHOP, bank=_BANK, audit=(160, 40, 80, 60)),
        sketch(_PAYS, shop=_SHOP, finance=(240, -30, 200, 120), bank=_BANK),
        sketch(_PAYS, shop=_SHOP, bank=_BANK, card=element(180, 20, 40, 20, role="attachment")),
    ],
)
def link_through_element(routes: Routes) -> Iterator[Outcome]:
    """A link runs through an element that is not one of its ends.

    A reader cannot tell whether the link stops there. It makes no difference which of the two is
    painted on top. There is one finding for each link and element.

    A link may cross containers, bare text, decoration, callouts and the pills that label it. It
    may run along a border, and end in or on any shape. A drawn line is no link.

    Cannot see: a route that is not known; an approximate route within its error of a border; a
    link near the edge of a symbol whose outline is not known.
    """
    geometry, ends = routes.geometry, _end_rows(routes)
    links, rows = _suspects(routes, ends)
    most = _CUTS_AT_LEAST + 10 * len(routes.links)
    if len(links) > most:
        yield NotJudged(
            f"{len(links) - most} pairs of a link and an element were not compared", cut_short=True
        )
    links, rows = _piercings(routes, ends, links[:most], rows[:most])
    yield Measured("links_through_elements", len(set(links.tolist())), of=len(routes.links))
    if len(links):
        cuts = shapely.intersection(routes.lines[links], geometry.outlines_of(rows))
        for owner, row, cut in zip(links, rows, cuts, strict=True):
            yield _finding(routes, owner, geometry.elements[row], cut, len(links) > _TANGLE)


def _suspects(routes: Routes, ends: Indices) -> tuple[Indices, Indices]:
    """Each link with each solid stranger whose bounds it comes near."""
    geometry, (segments, rows) = routes.geometry, routes.contacts
    links = routes.owners[segments]
    solid = geometry.where(lambda e: e.role == "node" and "note" not in e.traits)
    near = solid[rows] & (ends[links] != rows[:, None]).all(1)
    links, rows = links[near], rows[near]
    if not len(links):
        return links, rows
    once = first_of_each(links, rows)
    links, rows = links[once], rows[once]
    suspect = relationships(routes)[links] & ~_backdrops(geometry)[rows]
    for end in ends[links].T:
        suspect &= (end < 0) | ~(geometry.descends(end, rows) | geometry.descends(rows, end))
    return links[suspect], rows[suspect]


def _backdrops(geometry: Geometry) -> Flags:
    """An element that lies behind others is a container, whatever it is called."""
    member = geometry.where(lambda e: e.role in ("node", "container"))
    outer, inner = geometry.nests
    holding = outer[member[inner] & ~geometry.covers(outer, inner)]
    return np.asarray(np.bincount(holding, minlength=len(member)) > 0)


def _piercings(
    routes: Routes, ends: Indices, links: Indices, rows: Indices
) -> tuple[Indices, Indices]:
    """Those of the pairs in which the link surely goes into the element and out again."""
    if not len(links):
        return links, rows
    lines, bodies = routes.lines[links], routes.geometry.bodies_of(rows)
    through = np.asarray(shapely.intersects(lines, bodies))
    doubt = routes.geometry.slack + route_errors(routes)[links[through]]
    through[through] = shapely.intersects(lines[through], shapely.buffer(bodies[through], -doubt))
    if through.any():
        through[through] = ~_ends_on(routes, ends, links[through], rows[through])
    return links[through], rows[through]


def _ends_on(routes: Routes, ends: Indices, links: Indices, rows: Indices) -> Flags:
    """Whether each link ends in or on the element, rather than on its way to its true end.

    A true end that can lie beyond it is a zone's border, or a named neighbour that it overlaps.
    """
    geometry = routes.geometry
    tips = shapely.get_point(routes.lines[links], BOTH_ENDS)
    outlines = geometry.outlines_of(rows)
    touches = shapely.dwithin(tips, outlines, geometry.slack)
    if not touches.any():
        return np.zeros(len(rows), bool)
    zone = np.append(geometry.where(lambda e: e.role == "container"), False)
    named = np.append(geometry.where(lambda e: e.name.strip()), False)
    buried = ~shapely.dwithin(tips, shapely.boundary(outlines), geometry.slack)
    for side, end in enumerate(ends[links].T):
        beyond = buried[side] & named[end] & named[rows] & ~geometry.holds(rows, end)
        touches[side] &= ~(zone[end] | beyond) | geometry.holds(end, rows)
    return np.asarray(touches.any(0))


def _end_rows(routes: Routes) -> Indices:
    """For each link, the rows of its source and its target, or -1."""
    position = routes.geometry.position
    ends = [position.get(end or "", -1) for k in routes.links for end in (k.source, k.target)]
    return np.array(ends, np.intp).reshape(-1, 2)


def _finding(
    routes: Routes, owner: int, obstacle: Element, cut: BaseGeometry, is_tangle: bool
) -> Finding:
    link = routes.links[owner]
    left, top, right, bottom = cut.bounds
    inside = Box(left, top, right - left, bottom - top)
    if is_tangle:
        shift = ways_clear(routes.geometry.box(obstacle), inside, CLEARANCE * routes.pixel)[0]
    else:
        shift = move_clear(routes.geometry, obstacle, inside, routes.lines[owner])
    return Finding(
        f"{link_called(link, routes)} runs through {called(obstacle)} for {amount(cut.length)}",
        (link, obstacle),
        f"move {called(obstacle)} {worded(shift)}, or route the link round it",
        {"length": round(cut.length, 2)},
        box=inside,
        size=cut.length,
    )
