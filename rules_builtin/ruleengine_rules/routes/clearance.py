"""Links that strike labels, or pass too near them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from ruleengine import (
    Box,
    Contacts,
    Diagram,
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
from ruleengine.inputs import Indices, Shapes, bounds_of, first_of_each
from ruleengine.inputs.contacts import Contact
from ruleengine.inputs.contacts.strikes import belongs_at, is_own
from ruleengine.inputs.labels import is_exposed, label_box
from ruleengine.testing import link

from .._examples import with_ends
from ..moves import describe_move
from ..naming import called_in, link_called
from .common import EPSILON, Stretch

_GAP = 2
_BASE_PAIR_LIMIT = 20_000  # Each link of a hub may strike the label of every other.


class Approach(NamedTuple):
    link: Link
    owner: Item
    segment: Stretch
    gap: float
    is_auto_placed: bool = False


def _passing_at(y: float) -> Diagram:
    """An example in which a second link passes a label that reaches from y = 0 to 14."""
    labelled = link("a", "b", (0, -2), (240, -2), name="pays", label_box=Box(107, 0, 26, 14))
    return with_ends(labelled, link("c", "d", (60, 50), (60, y), (180, y), (180, 50)))


@rule(
    "label-route-clearance",
    severity="warning",
    family="routes",
    fires=[_passing_at(8), Example(_passing_at(16), {"clearance": 4})],
    quiet=[_passing_at(26), _passing_at(16), Example(_passing_at(18), {"clearance": 4})],
)
def label_route_clearance(
    labels: Labels, routes: Routes, contacts: Contacts, *, clearance: float = 0
) -> Iterator[Outcome]:
    """A link runs through a label.

    It checks link labels (including the link's own), captions, bare text, container titles, and the
    names of the two elements that the link joins.

    A link passes if it is hidden at that spot, by the label's background or by a shape. A link
    through any other node is left to `link-through-element`. If a layout tool placed a link's own
    label on its line, the finding is only information.

    Cannot see: arrowheads, and the width of a thick line.

    Options:
        clearance: If above 0, other links must stay this far from a label, even where they are
            hidden.
    """
    found = {
        (id(each.first), id(each.second)): _approach_of(routes, each)
        for each in contacts.strikes
        if each.is_fault
    }
    if clearance > 0:
        near = list(islice(_too_near(labels, routes, clearance), _max_pairs(labels, routes) + 1))
        if len(near) > _max_pairs(labels, routes):
            yield NotJudged("too many links pass labels for all to be compared", cut_short=True)
        found |= {(id(each.link), id(each.owner)): each for each in near}
    faults: dict[object, list[Approach]] = defaultdict(list)
    for pair, each in found.items():
        # Links that share a trunk strike a label as one line.
        trunk = None if clearance else each.segment.level
        faults[id(each.owner), trunk or pair].append(each)
    yield Measured("labels_near_routes", len(faults), of=len(labels.owners))
    for approaches in faults.values():
        yield _finding(routes, approaches, clearance)


def _max_pairs(labels: Labels, routes: Routes) -> int:
    return _BASE_PAIR_LIMIT + len(labels.owners) + len(routes.links)


def _finding(routes: Routes, approaches: list[Approach], clearance: float) -> Finding:
    line, owner, segment, gap, is_auto_placed = approaches[0]
    box = label_box(owner)
    shift = _move_off_line(box, segment, clearance or _GAP)
    what = f"passes {amount(gap)} from" if gap else "runs through"
    correction = f"move the label {called(owner)} {describe_move(shift)}, or lead the link round it"
    if is_own(line, owner):
        whose = "its own label" if owner is line else f"its own label {called(owner)}"
        correction = f"move the label {describe_move(shift)}, or give it a background"
    elif not is_exposed(owner) and owner.id in (line.source, line.target):
        whose = f"the name of its own end, {called(owner)}"
        correction = f"end the link at the near side of {called(owner)}"
    else:
        whose = f"the label {called_in(routes.geometry, owner)}"
    return Finding(
        f"{link_called(line, routes)} {what} {whose}",
        [*(each.link for each in approaches if each.link is not owner), owner],
        correction,
        in_file_units(
            {"label_box": box, "from": segment.start, "to": segment.end, "clearance": gap}
            | {"threshold": clearance, "move": shift}
        ),
        severity="info" if is_auto_placed and not clearance else None,
        box=box,
    )


def _approach_of(routes: Routes, strike: Contact[Link, Item]) -> Approach:
    """With the segment that goes nearest to the label's middle."""
    line, owner, _, reason = strike
    is_auto_placed = reason == "strikes-own-label" and bool(routes.geometry.diagram.language)
    points = shapely.get_coordinates(routes.line(line))
    segments = np.stack((points[:-1], points[1:]), axis=1)
    gaps = shapely.distance(shapely.linestrings(segments), shapely.Point(label_box(owner).centre))
    segment = Stretch.of(segments[gaps.argmin()].ravel())
    return Approach(line, owner, segment, 0, is_auto_placed)


def _move_off_line(box: Box, segment: Stretch, gap: float) -> Point:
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


def _too_near(labels: Labels, routes: Routes, clearance: float) -> Iterator[Approach]:
    exposed = np.flatnonzero(np.bincount(labels.run_owners[labels.exposed]))
    bounds = bounds_of(labels.boxes)
    asked, segments = routes.near(bounds[exposed], clearance)
    rows = exposed[asked]
    lines, bounds = _lines(routes, segments), bounds[rows]
    gaps = shapely.distance(shapely.box(*bounds.T), lines)
    errors = np.array([labels.owners[row].lettering.errors() for row in rows]).reshape(-1, 4)
    insets = np.minimum(errors, np.tile(bounds[:, 2:] - bounds[:, :2], 2) * 0.49)
    widest = shapely.distance(shapely.box(*(bounds + insets * (1, 1, -1, -1)).T), lines)
    widest += (errors - insets).max(1, initial=0)  # The error can exceed the label's size.
    near = widest + routes.errors[routes.owners[segments]] + EPSILON < clearance
    rows, segments, gaps = rows[near], segments[near], gaps[near]
    for at in first_of_each(rows, routes.owners[segments], gaps).tolist():
        line, owner = routes.links[routes.owners[segments[at]]], labels.owners[rows[at]]
        if not belongs_at(line, owner):
            segment = Stretch.of(routes.segments[segments[at]])
            yield Approach(line, owner, segment, round(float(gaps[at]), 1))


def _lines(routes: Routes, segments: Indices) -> Shapes:
    wanted, places = np.unique(segments, return_inverse=True)
    lines = shapely.linestrings(routes.segments[wanted].reshape(-1, 2, 2))
    return np.asarray(lines, object)[places]
