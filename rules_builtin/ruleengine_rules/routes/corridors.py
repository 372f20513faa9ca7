"""Links that lie on each other, so that a reader cannot follow them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from ruleengine import Finding, Link, Measured, Outcome, Routes, amount, in_file_units, rule
from ruleengine.inputs import Floats, first_of_each
from ruleengine.testing import link

from .._examples import with_ends
from ..naming import link_called
from .common import (
    BOTH_ENDS,
    EPSILON,
    MERGED,
    Stretch,
    approximate,
    common_stretches,
    lengths_of,
    relationships,
)

_CHANNEL = 10  # One step of the usual grid, and enough to tell two lines apart.
_UPPER = link("a", "b", (0, 0), (70, 0), (70, 80), (120, 80))


@rule(
    "ambiguous-corridor",
    severity="warning",
    family="routes",
    fires=[with_ends(_UPPER, link("c", "d", (0, 40), (70, 40), (70, 120), (120, 120)))],
    quiet=[
        with_ends(_UPPER, link("c", "d", (0, 40), (45, 40), (45, 120), (120, 120))),
        with_ends(_UPPER, link("a", "d", (0, 0), (70, 0), (70, 120), (120, 120))),
    ],
)
def ambiguous_corridor(routes: Routes, *, min_length: float = 8) -> Iterator[Outcome]:
    """Two unrelated links run on top of each other, so it is unclear which one goes where.

    Links may share a trunk if they have an end in common, or if one ends on the other. A bus also
    passes if it cannot mislead: A to B may share a line with C to D, if A to D and C to B exist
    too.

    Cannot see: diagonals and curves that lie on each other.

    Options:
        min_length: The shortest shared length that is reported.
    """
    ambiguous = list(_ambiguous(routes, min_length))
    yield Measured("ambiguous_corridors", len(ambiguous), of=int(relationships(routes).sum()))
    yield from approximate(routes)
    for one, other, shared in ambiguous:
        stretch = Stretch.of(shared)
        names = link_called(one, routes), link_called(other, routes)
        yield Finding(
            f"{names[0]} and {names[1]} share {amount(stretch.length)} of line at {stretch.level}",
            (one, other),
            f"move that stretch of {names[1]} {_aside()}",
            stretch.evidence,
            box=stretch.box,
        )


def _aside() -> str:
    return f"{amount(_CHANNEL)} to one side"


def _ambiguous(routes: Routes, min_length: float) -> Iterator[tuple[Link, Link, Floats]]:
    """Pairs of links that cannot be told apart, each with the longest stretch that it shares."""
    first, second = routes.neighbours
    if not len(first):
        return
    one, other = routes.owners[first], routes.owners[second]
    errors = np.where(relationships(routes), routes.errors, np.inf)
    error = errors[one] + errors[other]
    rows, stretches = common_stretches(routes.segments[first], routes.segments[second], error)
    if not len(rows):
        return
    one, other, lengths = one[rows], other[rows], lengths_of(stretches)
    kept = first_of_each(one, other, -lengths)
    kept = kept[lengths[kept] >= min_length - EPSILON]
    for a, b in ((one, other), (other, one)):
        tips = shapely.get_point(routes.lines[a[kept]], BOTH_ENDS)
        kept = kept[~shapely.dwithin(tips, routes.lines[b[kept]], MERGED).any(0)]
    joined = {frozenset((link.source, link.target)) for link in routes.links}
    for at in kept.tolist():
        pair = routes.links[one[at]], routes.links[other[at]]
        if not _swapped_links_exist(*pair, joined):
            yield *pair, stretches[at]


def _swapped_links_exist(one: Link, other: Link, joined: set[frozenset[str | None]]) -> bool:
    """Whether the links that a reader might see by mistake also exist."""
    swapped = {frozenset((one.source, other.target)), frozenset((other.source, one.target))}
    return None not in (one.source, one.target, other.source, other.target) and swapped <= joined


_THERE = link("a", "b", (0, 0), (100, 0))


@rule(
    "stacked-links",
    severity="warning",
    family="routes",
    fires=[with_ends(_THERE, link("b", "a", (100, 0), (0, 0)))],
    quiet=[with_ends(_THERE, link("b", "a", (100, 10), (0, 10)))],
)
def stacked_links(routes: Routes, *, min_share: float = 0.5) -> Iterator[Outcome]:
    """Links between the same two elements lie on top of each other, and look like one.

    If they have the same style and no two have different labels, the reader misses nothing, so the
    finding is only information.

    Cannot see: links that coincide near both ends but separate in the middle.

    Options:
        min_share: How much of a link's length must lie on the other, from 0 to 1.
    """
    parallel = defaultdict(list)
    for row, each in enumerate(routes.links):
        if each.source and each.target and each.is_relationship:
            parallel[frozenset((each.source, each.target))].append(row)
    groups = (rows for rows in parallel.values() if len(rows) > 1)
    stacks = [stack for rows in groups for stack in _stacks(routes, rows, min_share)]
    yield Measured("stacked_links", sum(map(len, stacks)), of=int(relationships(routes).sum()))
    for stack in stacks:
        links = [routes.links[row] for row in sorted(stack)]
        name = link_called(links[-1], routes)
        others = "another link" if len(links) == 2 else f"{len(links) - 1} other links"
        yield Finding(
            f"{name} lies on {others} between the same two elements",
            links,
            f"move both ends of {name} {_aside()}, or draw one link for all",
            {"links": len(links), "length": in_file_units(round(routes.lines[stack[0]].length, 1))},
            severity=None if _differ(links) else "info",
        )


def _differ(links: list[Link]) -> bool:
    names = {each.name.strip() for each in links} - {""}
    return len(names) > 1 or len({(k.kind, k.paint.dashed, k.paint.stroke) for k in links}) > 1


def _stacks(routes: Routes, rows: list[int], min_share: float) -> list[list[int]]:
    """Stacked links have the same midpoint, so sorting by midpoint puts them next to each other."""
    middles = shapely.line_interpolate_point(routes.lines[rows], 0.5, normalized=True)
    xs, ys = shapely.get_coordinates(middles).round().T
    ordered = [rows[index] for index in np.lexsort((xs, ys))]
    stacks = [ordered[:1]]
    for before, row in pairwise(ordered):
        if _share(routes, before, row) <= min_share:
            stacks.append([])
        stacks[-1].append(row)
    return [stack for stack in stacks if len(stack) > 1]


def _share(routes: Routes, a: int, b: int) -> float:
    """The part of the longer link that lies on the shorter."""
    # Equal estimates come from the same router, so the real routes are equal too.
    if routes.points[a] in (routes.points[b], routes.points[b][::-1]):
        return 1
    shorter, longer = sorted(routes.lines[[a, b]], key=shapely.length)
    reach = MERGED - routes.links[a].route_error - routes.links[b].route_error
    return float(longer.intersection(shorter.buffer(reach)).length / longer.length)
