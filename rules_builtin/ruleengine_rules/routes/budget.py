"""How far a route strays from the plainest one: its bends and its length."""

from collections.abc import Iterator
from itertools import pairwise

from ruleengine import Finding, Link, Measured, Outcome, Point, Routes, amount, in_file_units, rule
from ruleengine.testing import link

from .._examples import with_ends
from ..naming import link_called
from .common import EPSILON, MERGED, approximate

_BENDS = 2
_STRETCH = 1.35

Scores = list[tuple[Link, float]]

_STEP = with_ends(link("a", "b", (0, 0), (50, 0), (50, 40), (100, 40)))
_STAIRS = with_ends(link("a", "b", (0, 0), (50, 0), (50, 40), (100, 40), (100, 80)))
_DETOUR = with_ends(link("a", "b", (0, 0), (0, 40), (100, 40), (100, 0)))


@rule(
    "too-many-bends",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[_STAIRS],
    quiet=[_STEP],
)
def too_many_bends(routes: Routes, *, limit: int = _BENDS) -> Iterator[Outcome]:
    """A link turns more often than a reader can follow at a glance.

    Cannot see: whether there is room for a plainer route.

    Options:
        limit: The most bends that a link may have.
    """
    bends = _bends(routes)
    yield from _measured("bends", bends, limit)
    yield from approximate(routes)
    for each, count in _over(bends, limit):
        yield Finding(
            f"{link_called(each, routes)} has {count} bends; the limit is {limit}",
            (each,),
            f"take out {count - limit} of them, by joining the sides that face each other",
            {"bends": count, "limit": limit},
        )


@rule(
    "route-stretch",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[_DETOUR],
    quiet=[_STEP, _STAIRS],
)
def route_stretch(routes: Routes, *, limit: float = _STRETCH) -> Iterator[Outcome]:
    """A link takes a long detour.

    Its stretch is its length divided by that of the shortest right-angled route between its ends.
    So a link that is 180 long, where 100 would do, has a stretch of 1.8.

    Cannot see: whether there is room for a shorter route.

    Options:
        limit: The maximum stretch.
    """
    stretches = _stretches(routes)
    yield from _measured("stretch", stretches, limit)
    yield from approximate(routes)
    for each, stretch in _over(stretches, limit):
        direct = _length(each.points[0], each.points[-1])
        yield Finding(
            f"{link_called(each, routes)} is {stretch:.2f} times as long as it need be",
            (each,),
            f"shorten it from {amount(direct * stretch)} to {amount(direct * limit)}",
            {
                "stretch": round(stretch, 3),
                "direct": in_file_units(round(direct, 1)),
                "limit": limit,
            },
        )


@rule(
    "route-budget",
    severity="info",
    family="routes",
    opt_in=True,
    fires=[_STAIRS, _DETOUR],
    quiet=[_STEP],
)
def route_budget(
    routes: Routes, *, bends: int = _BENDS, stretch: float = _STRETCH
) -> Iterator[Outcome]:
    """Some links have more bends, or take a longer detour, than is recommended.

    It reports the metrics of `too-many-bends` and `route-stretch` as information, for profiles that
    do not enforce those rules.

    Cannot see: whether there is room for simpler routes.

    Options:
        bends: The recommended maximum number of bends.
        stretch: The recommended maximum stretch, as `route-stretch` defines it.
    """
    over: dict[str, Link] = {}
    budgets = ("bends", _bends(routes), bends), ("stretch", _stretches(routes), stretch)
    for name, scores, limit in budgets:
        yield from _measured(name, scores, limit)
        over |= {each.id: each for each, _ in _over(scores, limit)}
    yield from approximate(routes)
    if links := list(over.values()):
        yield Finding(
            f"links with over {bends} bends or a stretch over {stretch:g}: {len(links)}",
            links,
            f"give {link_called(links[0], routes)} a more direct route",
            {"bends": bends, "stretch": stretch},
            grouped=True,
        )


def _exact_routes(routes: Routes) -> Iterator[tuple[Link, list[Point]]]:
    for each, points in zip(routes.links, routes.points, strict=True):
        if each.is_relationship and each.route_error < MERGED:
            yield each, points


def _bends(routes: Routes) -> Scores:
    return [(each, len(points) - 2) for each, points in _exact_routes(routes)]


def _stretches(routes: Routes) -> Scores:
    return [
        (each, _length(*points) / direct)
        for each, points in _exact_routes(routes)
        if (direct := _length(points[0], points[-1])) > EPSILON
    ]


def _length(*points: Point) -> float:
    return sum(abs(bx - ax) + abs(by - ay) for (ax, ay), (bx, by) in pairwise(points))


def _over(scores: Scores, limit: float) -> Scores:
    return [(each, score) for each, score in scores if score > limit + EPSILON]


def _measured(name: str, scores: Scores, limit: float) -> Iterator[Measured]:
    worst = max((round(score, 3) for _, score in scores), default=None)
    yield Measured(f"max_{name}", worst, of=len(scores))
    yield Measured(f"routes_over_{name}_limit", len(_over(scores, limit)), of=len(scores))
    yield Measured(f"{name}_limit", limit)
