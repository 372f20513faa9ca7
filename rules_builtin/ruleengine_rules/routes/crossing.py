"""Links that cut across each other."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import Box, Finding, Link, Measured, Outcome, Point, Routes, in_file_units, rule
from ruleengine.inputs import Floats, first_of_each
from ruleengine.testing import link

from .._examples import with_ends
from ..naming import link_called
from .common import place, relationships

_OFF_THE_LINE = 1e-6


def crossings_of(routes: Routes) -> list[tuple[Link, Link, Point]]:
    """Each two links that cross and share no end, with the first place where they do."""
    first, second = routes.neighbours
    if not len(first):
        return []
    one, other = routes.owners[first], routes.owners[second]
    these, those = routes.segments[first], routes.segments[second]
    offsets = np.stack((_offsets(these, those), _offsets(those, these)))
    nearest = np.minimum(offsets.max(2), -offsets.min(2)).min(0)
    errors, judged = routes.errors, relationships(routes)
    error = errors[one] + errors[other]
    cross = nearest > error + _OFF_THE_LINE
    # A curve is stored as short segments. A line through one of their joints does cross it.
    curved = np.array([link.curved for link in routes.links], bool)
    on_joint = (curved[one] | curved[other]) & (np.abs(nearest) + error <= _OFF_THE_LINE)
    if on_joint.any():
        on_joint &= np.ptp(offsets[0], axis=1) > _OFF_THE_LINE
        cross[on_joint] = shapely.crosses(*routes.lines[np.stack((one, other))[:, on_joint]])
    rows = np.flatnonzero(cross & judged[one] & judged[other])
    rows = rows[first_of_each(one[rows], other[rows])]
    before, after = offsets[0, rows, :1], offsets[0, rows, 1:]
    points = (these[rows, 2:] * before - these[rows, :2] * after) / (before - after)
    found = zip(one[rows].tolist(), other[rows].tolist(), points.round(1).tolist(), strict=True)
    return [(routes.links[a], routes.links[b], (x, y)) for a, b, (x, y) in found]


def _offsets(segments: Floats, lines: Floats) -> Floats:
    """The signed distance from each line to the two ends of its segment."""
    dx, dy = (lines[:, 2:] - lines[:, :2]).T[..., None]
    xs, ys = segments[:, ::2] - lines[:, :1], segments[:, 1::2] - lines[:, 1:2]
    offsets: Floats = (dx * ys - dy * xs) / np.hypot(dx, dy)
    return offsets


_ACROSS = link("a", "b", (0, 50), (100, 50))


@rule(
    "link-crossing",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[with_ends(_ACROSS, link("c", "d", (50, 0), (50, 100)))],
    quiet=[
        with_ends(_ACROSS, link("c", "d", (160, 0), (160, 100))),
        with_ends(_ACROSS, link("c", "d", (50, 0), (50, 50))),
    ],
)
def link_crossing(routes: Routes) -> Iterator[Outcome]:
    """Two links that share no end cross each other.

    Each pair is reported once. Links that only touch, or run along each other, do not cross.

    Cannot see: whether a layout without the crossing exists.
    """
    crossings = crossings_of(routes)
    yield Measured("link_crossings", len(crossings), of=int(relationships(routes).sum()))
    for one, other, point in crossings:
        yield Finding(
            f"{link_called(one, routes)} crosses {link_called(other, routes)} at {place(point)}",
            (one, other),
            f"lead {link_called(other, routes)} round an end of {link_called(one, routes)}",
            in_file_units({"point": point}),
            box=Box.around(point).grown(8),
        )
