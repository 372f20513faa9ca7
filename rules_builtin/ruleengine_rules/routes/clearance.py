"""Links that strike labels, or pass too near them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ruleengine import (
    Box,
    Diagram,
    Element,
    Example,
    Finding,
    Floats,
    Indices,
    Item,
    Labels,
    Link,
    Measured,
    Outcome,
    Routes,
    Shapes,
    amount,
    bounds_of,
    called,
    rule,
)
from ruleengine.testing import link, sketch

from ..text.common import first_of_each, floats_free, runs_where, shortest_move
from .common import EPSILON, link_called, route_errors

_GAP = 2
_GRAZE = 1  # A line this near the end of a word passes beside its last letter.


class Contact(NamedTuple):
    label: int
    segment: int
    gap: float


def _passing_at(y: float) -> Diagram:
    labelled = link("a", "b", (0, 7), (200, 7), name="pays", label_box=Box(80, 0, 40, 14))
    return sketch(labelled, link("c", "d", (0, y), (200, y)))


@rule(
    "label-route-clearance",
    severity="warning",
    family="routes",
    fires=[_passing_at(10), Example(_passing_at(16), {"clearance": 4})],
    quiet=[_passing_at(16), Example(_passing_at(18), {"clearance": 4})],
)
def label_route_clearance(
    labels: Labels, routes: Routes, *, clearance: float = 0
) -> Iterator[Outcome]:
    """A link strikes through a label.

    It judges the labels of other links, captions, bare text and the titles of containers. A link
    that is hidden there, under the label's background or under a shape, strikes nothing. A link
    through the label inside a solid element is left to `link-through-element`.

    Cannot see: arrowheads, and the width of a thick line.

    Options:
        clearance: If above 0, a label's box needs this much room, whether the link shows or not.
    """
    contacts = _too_near(labels, routes, clearance) if clearance > 0 else _strikes(labels, routes)
    pairs = [
        (contact, owner, line)
        for contact in contacts
        if not _is_own(owner := labels.owners[contact.label], line := _link_of(routes, contact))
    ]
    yield Measured("labels_near_routes", len(pairs), of=sum(map(_is_exposed, labels.owners)))
    for contact, owner, line in pairs:
        box, (x0, y0, x1, y1) = (
            labels.boxes[contact.label],
            routes.segments[contact.segment].tolist(),
        )
        wanted = clearance or _GAP
        near = shapely.clip_by_rect(
            shapely.LineString([(x0, y0), (x1, y1)]), *bounds_of([box.grown(wanted + 1)])[0]
        )
        distance, way = shortest_move(box, Box.around(*near.coords), wanted)
        what = f"passes {amount(contact.gap)} from" if contact.gap else "runs through"
        yield Finding(
            f"{link_called(line, routes)} {what} the label {called(owner)}",
            (line, owner),
            f"move the label {called(owner)} {amount(distance)} {way}, or lead the link round it",
            {
                "label_box": box,
                "from": (x0, y0),
                "to": (x1, y1),
                "clearance": round(contact.gap, 1),
                "threshold": clearance,
                "move": distance,
                "direction": way,
            },
            box=box,
        )


def _link_of(routes: Routes, contact: Contact) -> Link:
    return routes.links[int(routes.owners[contact.segment])]


def _is_exposed(owner: Item) -> bool:
    return floats_free(owner) or (isinstance(owner, Element) and owner.role == "container")


def _is_own(owner: Item, line: Link) -> bool:
    """The label is the link's, or the link points at it. A caption's own links must avoid it."""
    if not isinstance(owner, Element):
        return owner is line
    if owner.lettering.caption and owner.role != "text":
        return False
    return owner.host == line.id or (
        owner.role == "text" and owner.id in (line.source, line.target)
    )


def _too_near(labels: Labels, routes: Routes, clearance: float) -> list[Contact]:
    exposed = np.flatnonzero([_is_exposed(owner) for owner in labels.owners])
    bounds = bounds_of(labels.boxes)
    asked, segments = routes.near(bounds[exposed], clearance)
    rows = exposed[asked]
    gaps = shapely.distance(shapely.box(*bounds[rows].T), _lines(routes, segments))
    errors = np.array([owner.lettering.error for owner in labels.owners], float)[rows]
    near = gaps + errors + route_errors(routes)[routes.owners[segments]] + EPSILON < clearance
    nearest_first = np.flatnonzero(near)[np.argsort(gaps[near], kind="stable")]
    once = first_of_each(rows[nearest_first], routes.owners[segments[nearest_first]])
    return [
        Contact(int(rows[at]), int(segments[at]), float(gaps[at])) for at in nearest_first[once]
    ]


def _strikes(labels: Labels, routes: Routes) -> list[Contact]:
    exposed = np.flatnonzero(runs_where(labels, _is_exposed))
    asked, segments = routes.near(labels.index.bounds[exposed])
    runs, links = exposed[asked], routes.owners[segments]
    orders = np.array([each.order for each in routes.links], float)[links]
    shows = ~(_cover_orders(labels)[runs] > np.nan_to_num(orders, nan=-1))
    ink = shapely.buffer(labels.ink_of(runs[shows]), -route_errors(routes)[links[shows]])
    shows[shows] = (
        shapely.length(shapely.intersection(ink, _lines(routes, segments[shows]))) > _GRAZE
    )
    rows, segments = labels.run_owners[runs[shows]], segments[shows]
    return [
        Contact(int(rows[at]), int(segments[at]), 0) for at in first_of_each(rows, links[shows])
    ]


def _cover_orders(labels: Labels) -> Floats:
    """For each run, the paint order below which a link is hidden there."""
    masked = np.array([run.background not in (None, "none") for run in labels.runs], bool)
    covers = np.where(masked, np.nan_to_num(labels.orders), -np.inf)
    runs, rows = labels.layers
    opaque = labels.geometry.opaque[rows]
    np.fmax.at(covers, runs[opaque], labels.geometry.orders[rows[opaque]])
    return covers


def _lines(routes: Routes, segments: Indices) -> Shapes:
    return np.asarray(shapely.linestrings(routes.segments[segments].reshape(-1, 2, 2)), object)
