"""How links meet the borders of containers."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import shapely

from ruleengine import (
    Element,
    Finding,
    Measured,
    Outcome,
    Routes,
    amount,
    called,
    in_file_units,
    listed,
    rule,
)
from ruleengine.inputs import Floats, Indices, first_of_each
from ruleengine.testing import element, link

from .._examples import with_ends
from ..moves import describe_move
from ..naming import link_called
from .common import BOTH_ENDS, Stretch, approximate, common_stretches, relationships

_SIDES = {"top": (0, -10), "right": (10, 0), "bottom": (0, 10), "left": (-10, 0)}
"""Each with the step that takes a line clear of it."""
_ZONE = element(0, 0, 100, 80, role="container")


@rule(
    "border-run",
    severity="warning",
    family="routes",
    fires=[with_ends(link("a", "b", (-20, 0), (120, 0)), zone=_ZONE)],
    quiet=[with_ends(link("a", "b", (-20, 35), (120, 35)), zone=_ZONE)],
)
def border_run(routes: Routes, *, min_length: float = 16) -> Iterator[Outcome]:
    """A link runs along a container's border, so the two lines cannot be told apart.

    A link may cross a border. If two containers share the border, the finding names only one.

    Cannot see: the borders of containers that are rotated, or are not rectangles.

    Options:
        min_length: The link must follow the border for longer than this to be reported.
    """
    lines: dict[tuple[int, str], tuple[float, Element, str, Stretch]] = {}
    for (row, container, side), stretches in _runs(routes).items():
        length = sum(stretch.length for stretch in stretches)
        longest = max(stretches, key=lambda stretch: stretch.length)
        if length > lines.get((row, longest.level), (min_length,))[0]:
            lines[row, longest.level] = length, routes.geometry.elements[container], side, longest
    yield Measured("border_runs", len(lines), of=int(relationships(routes).sum()))
    yield from approximate(routes)
    for (row, _), (length, frame, side, longest) in lines.items():
        name = link_called(routes.links[row], routes)
        yield Finding(
            f"{name} runs along the {side} border of {called(frame)} for {amount(length)}",
            (routes.links[row], frame),
            f"move that stretch, at {longest.level}, {describe_move(_SIDES[side])}",
            longest.evidence | {"length": in_file_units(round(length, 1)), "side": side},
            box=longest.box,
            size=length,
        )


def _runs(routes: Routes) -> dict[tuple[int, int, str], list[Stretch]]:
    """By link, container and side, the stretches that they share."""
    geometry, (segments, rows) = routes.geometry, _container_contacts(routes, _is_framed)
    if not len(rows):
        return {}
    owners = routes.owners[segments]
    radii = np.array([each.corner_radius for each in geometry.elements], float)
    borders = _borders(geometry.bounds, radii)[:, rows].reshape(-1, 4)
    sides, contacts = np.divmod(np.arange(len(borders)), len(rows))
    errors = routes.errors[owners[contacts]]
    shared = common_stretches(routes.segments[segments[contacts]], borders, errors)
    runs = defaultdict(list)
    for at, stretch in zip(*shared, strict=True):
        contact, side = contacts[at], list(_SIDES)[sides[at]]
        runs[int(owners[contact]), int(rows[contact]), side].append(Stretch.of(stretch))
    return runs


def _is_framed(zone: Element) -> bool:
    return zone.shape == "rectangle" and not zone.rotation % 90 and zone.paint.stroke != "none"


def _borders(bounds: Floats, radii: Floats) -> Floats:
    """For each side, clockwise from the top, the straight part of that side of each box."""
    left, top, right, bottom = bounds.T
    radii = np.minimum(radii, np.minimum(right - left, bottom - top) / 2)
    sides = (
        (left + radii, top, right - radii, top),
        (right, top + radii, right, bottom - radii),
        (left + radii, bottom, right - radii, bottom),
        (left, top + radii, left, bottom - radii),
    )
    return np.array(sides).transpose(0, 2, 1)


def _container_contacts(
    routes: Routes, wanted: Callable[[Element], bool]
) -> tuple[Indices, Indices]:
    """The segments of relationships, each with the wanted containers that it may meet."""
    segments, rows = routes.touching
    kept = routes.geometry.where(lambda e: e.role == "container" and wanted(e))[rows]
    kept &= relationships(routes)[routes.owners[segments]]
    return segments[kept], rows[kept]


_ZONES = {"east": _ZONE, "west": element(-120, 0, 100, 80, role="container")}


@rule(
    "border-crossings",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[with_ends(link("a", "b", (-150, 50), (150, 50)), **_ZONES)],
    quiet=[with_ends(link("a", "b", (-150, 50), (50, 50)), **_ZONES)],
)
def border_crossings(routes: Routes, *, limit: int = 1) -> Iterator[Outcome]:
    """A link passes through several containers that hold neither of its ends.

    Cannot see: whether the link is meant to visit them.

    Options:
        limit: How many such containers a link may pass through.
    """
    over = {row: found for row, found in _containers_crossed(routes).items() if len(found) > limit}
    yield Measured("routes_over_border_limit", len(over), of=int(relationships(routes).sum()))
    for row, containers in over.items():
        name = link_called(routes.links[row], routes)
        yield Finding(
            f"{name} passes through {listed(containers)}, which hold neither of its ends",
            (routes.links[row], *containers),
            f"lead it round {listed(containers[limit:])}",
            {"containers": len(containers), "limit": limit},
        )


def _containers_crossed(routes: Routes) -> dict[int, list[Element]]:
    """For each link's row, the containers that it crosses and that hold neither of its ends."""
    geometry = routes.geometry
    segments, rows = _container_contacts(routes, lambda e: not e.paint.is_blank)
    once = first_of_each(routes.owners[segments], rows)
    links, rows = routes.owners[segments[once]], rows[once]
    lines, outlines = routes.lines[links], geometry.outlines_of(rows)
    # The stubs of `dwithin` know only a single distance.
    error: Any = routes.errors[links] + geometry.diagram.tolerance
    tips = shapely.get_point(lines, BOTH_ENDS)
    foreign = np.asarray(~shapely.dwithin(tips, outlines, error).any(0))
    insides = shapely.buffer(outlines[foreign], -error[foreign])
    foreign[foreign] = shapely.crosses(lines[foreign], insides)
    found = defaultdict(list)
    for row, container in zip(links[foreign].tolist(), rows[foreign].tolist(), strict=True):
        found[row].append(geometry.elements[container])
    return found
