"""Links that strike labels, or pass too near them."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import (
    Box,
    Diagram,
    Element,
    Example,
    Finding,
    Item,
    Labels,
    Link,
    Measured,
    NotJudged,
    Outcome,
    Point,
    Routes,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.inputs import Floats, Indices, Shapes, bounds_of, first_of_each
from ruleengine.testing import link, sketch

from ..moves import worded
from .common import EPSILON, Stretch, link_called

_GAP = 2
_PAIRS_AT_LEAST = 20_000  # Each link of a hub may strike the label of every other.


Approaches = tuple[Indices, Indices, Floats]
"""Labels, the segments that come too near them, and the gaps between."""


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
    exposed = np.flatnonzero(np.bincount(labels.run_owners[labels.exposed]))
    if clearance > 0:
        rows, segments, gaps = _too_near(labels, exposed, routes, clearance)
    else:
        rows, segments, gaps = _strikes(labels, routes)
    links = routes.owners[segments]
    pairs = first_of_each(rows, links, gaps)
    most = _PAIRS_AT_LEAST + len(labels.owners) + len(routes.links)
    if len(pairs) > most:
        yield NotJudged(
            f"{len(pairs) - most} pairs of a link and a label were not compared", cut_short=True
        )
    faults: dict[object, list[int]] = defaultdict(list)
    for at in pairs[:most].tolist():
        if not _is_own(labels.owners[rows[at]], routes.links[links[at]]):
            # Links that share a trunk strike a label as one line.
            trunk = None if clearance else Stretch.of(routes.segments[segments[at]]).level
            faults[rows[at], trunk or at].append(at)
    yield Measured("labels_near_routes", len(faults), of=len(exposed))
    for places in faults.values():
        at, lines = places[0], [routes.links[row] for row in links[places]]
        owner, box = labels.owners[rows[at]], labels.boxes[rows[at]]
        segment, gap = Stretch.of(routes.segments[segments[at]]), round(float(gaps[at]), 1)
        shift = _way_clear(box, segment, clearance or _GAP)
        what = f"passes {amount(gap)} from" if gap else "runs through"
        yield Finding(
            f"{link_called(lines[0], routes)} {what} the label {called(owner)}",
            (*lines, owner),
            f"move the label {called(owner)} {worded(shift)}, or lead the link round it",
            in_file_units(
                {"label_box": box, "from": segment.start, "to": segment.end, "clearance": gap}
                | {"threshold": clearance, "move": shift}
            ),
            box=box,
        )


def _way_clear(box: Box, segment: Stretch, gap: float) -> Point:
    """The shortest move along an axis that takes a box clear of the segment's whole line."""
    (x0, y0), (x1, y1) = segment
    length = math.dist(*segment)
    nx, ny = (y0 - y1) / length, (x1 - x0) / length
    offsets = [(x - x0) * nx + (y - y0) * ny for x, y in box.corners]
    ways = {(1, 0): nx, (-1, 0): -nx, (0, 1): ny, (0, -1): -ny}
    distance, (dx, dy) = min(
        (math.ceil(((gap - min(offsets)) if gain > 0 else (-gap - max(offsets))) / gain), way)
        for way, gain in ways.items()
        if abs(gain) > EPSILON
    )
    return dx * distance, dy * distance


def _is_own(owner: Item, line: Link) -> bool:
    """The label is the link's, or the link points at it. A caption's own links must avoid it."""
    if not isinstance(owner, Element):
        return owner is line
    if owner.lettering.caption and owner.role != "text":
        return False
    return owner.host == line.id or (
        owner.role == "text" and owner.id in (line.source, line.target)
    )


def _too_near(labels: Labels, exposed: Indices, routes: Routes, clearance: float) -> Approaches:
    bounds = bounds_of(labels.boxes)
    asked, segments = routes.near(bounds[exposed], clearance)
    rows = exposed[asked]
    lines, bounds = _lines(routes, segments), bounds[rows]
    gaps = shapely.distance(shapely.box(*bounds.T), lines)
    errors = np.array([labels.owners[row].lettering.errors() for row in rows]).reshape(-1, 4)
    insets = np.minimum(errors, np.tile(bounds[:, 2:] - bounds[:, :2], 2) * 0.49)
    widest = shapely.distance(shapely.box(*(bounds + insets * (1, 1, -1, -1)).T), lines)
    widest += (errors - insets).max(1, initial=0)  # A label can be in doubt by more than its size.
    near = widest + routes.errors[routes.owners[segments]] + EPSILON < clearance
    return rows[near], segments[near], gaps[near]


def _strikes(labels: Labels, routes: Routes) -> Approaches:
    exposed = np.flatnonzero(labels.exposed & labels.visible)
    asked, segments = routes.near(labels.index.bounds[exposed])
    runs, links = exposed[asked], routes.owners[segments]
    if not len(runs):
        return runs, segments, np.zeros(0)
    orders = np.array([each.order or 0 for each in routes.links], float)
    struck = _cover_orders(labels)[runs] < orders[links]
    if struck.any():
        ink, errors = labels.ink[runs[struck]], routes.errors[links[struck]]
        rough = errors > 0
        ink[rough] = shapely.buffer(ink[rough], -errors[rough])
        struck[struck] = shapely.intersects(ink, _lines(routes, segments[struck]))
    return labels.run_owners[runs[struck]], segments[struck], np.zeros(struck.sum())


def _cover_orders(labels: Labels) -> Floats:
    """For each run, the paint order up to which a link is hidden there."""
    masked = np.array([run.background not in (None, "none") for run in labels.runs], bool)
    covers = np.where(masked, np.where(np.isnan(labels.orders), 0, labels.orders), -np.inf)
    runs, others = labels.meetings
    if len(runs):
        bounds, middles = labels.index.bounds[others], labels.middles[runs]
        behind = ((bounds[:, :2] <= middles) & (middles <= bounds[:, 2:])).all(1)
        np.fmax.at(covers, runs[behind], covers[others[behind]])
    runs, rows = labels.layers
    opaque = labels.geometry.opaque[rows]
    np.fmax.at(covers, runs[opaque], labels.geometry.orders[rows[opaque]])
    return covers


def _lines(routes: Routes, segments: Indices) -> Shapes:
    wanted, places = np.unique(segments, return_inverse=True)
    lines = shapely.linestrings(routes.segments[wanted].reshape(-1, 2, 2))
    return np.asarray(lines, object)[places]
