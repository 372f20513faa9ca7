"""The straight pieces of a route: too short, or off both axes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ruleengine import (
    Box,
    Finding,
    Link,
    Measured,
    Outcome,
    Point,
    Routes,
    amount,
    in_file_units,
    provider,
    rule,
)
from ruleengine.testing import link

from .._examples import with_ends
from ..naming import link_called
from .common import EPSILON, place

_MICRO = 8


class Segment(NamedTuple):
    link: Link
    number: int
    position: str
    start: Point
    end: Point

    @property
    def spans(self) -> tuple[float, float]:
        return abs(self.end[0] - self.start[0]), abs(self.end[1] - self.start[1])

    @property
    def length(self) -> float:
        return sum(self.spans)

    def is_under(self, length: float) -> bool:
        return self.length + 2 * self.link.route_error < length - EPSILON

    def finding(self, message: str, correction: str, threshold: float) -> Finding:
        lengths = {"length": round(self.length, 1), "from": self.start, "to": self.end}
        evidence = {"segment": self.number, "position": self.position}
        evidence |= in_file_units(lengths | {"threshold": threshold})
        box = Box.around(self.start, self.end)
        return Finding(message, (self.link,), correction, evidence, box=box)


class Segments(list[Segment]):
    """The straight segments of each relationship that is not curved."""


@provider
def segments(routes: Routes) -> Segments:
    found = Segments()
    for each, points in zip(routes.links, routes.points, strict=True):
        if each.is_relationship and not (each.curved and len(points) > 2):
            stubs = {len(points) - 2: "target-stub", 0: "source-stub"}
            for number, ends in enumerate(pairwise(points)):
                found.append(Segment(each, number, stubs.get(number, "interior"), *ends))
    return found


def _jog(size: float) -> Link:
    return link("a", "b", (0, 0), (50, 0), (50, size), (100, size))


@rule(
    "micro-segment",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[with_ends(_jog(5))],
    quiet=[with_ends(_jog(24)), with_ends(_jog(8))],
)
def micro_segment(
    routes: Routes, segments: Segments, *, min_length: float = _MICRO
) -> Iterator[Outcome]:
    """A segment of a link is so short that it looks like a mistake.

    Cannot see: curved links.

    Options:
        min_length: The least length of any segment.
    """
    micro = [segment for segment in segments if segment.is_under(min_length)]
    yield Measured("micro_segments", len(micro), of=len(segments))
    yield Measured("micro_segment_limit", in_file_units(min_length))
    yield from (_too_short(segment, min_length, routes) for segment in micro)


@rule(
    "short-segment",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[with_ends(_jog(12))],
    quiet=[with_ends(_jog(30)), with_ends(_jog(16))],
)
def short_segment(
    routes: Routes, segments: Segments, *, min_length: float = 16, micro_length: float = _MICRO
) -> Iterator[Outcome]:
    """Two bends of a link are too close together.

    A short first or last segment is counted in the metrics, but not reported.

    Cannot see: curved links.

    Options:
        min_length: The least length of a segment between two bends.
        micro_length: A segment shorter than this is left to `micro-segment`.
    """
    short = [segment for segment in segments if segment.is_under(min_length)]
    inner = [segment for segment in segments if segment.position == "interior"]
    short_inner = [segment for segment in short if segment.position == "interior"]
    yield Measured("short_segments", len(short), of=len(segments))
    yield Measured("short_interior_segments", len(short_inner), of=len(inner))
    yield Measured("short_end_segments", len(short) - len(short_inner), len(segments) - len(inner))
    yield Measured("short_segment_limit", in_file_units(min_length))
    for name, among in (("min_segment", segments), ("min_interior_segment", inner)):
        yield Measured(
            name, in_file_units(min((round(s.length, 1) for s in among), default=None)), len(among)
        )
    for segment in short_inner:
        if not segment.is_under(micro_length):
            yield _too_short(segment, min_length, routes)


def _too_short(segment: Segment, min_length: float, routes: Routes) -> Finding:
    name, length = link_called(segment.link, routes), amount(segment.length)
    correction = f"lengthen it to {amount(min_length)}"
    if segment.position == "interior":
        correction += f", or shift one end of the link by {length} to take the step out"
    message = f"{name} has a segment only {length} long at {place(segment.start)}"
    return segment.finding(message, correction, min_length)


@rule(
    "diagonal-segment",
    severity="warning",
    family="routes",
    opt_in=True,
    fires=[with_ends(link("a", "b", (0, 0), (100, 6)))],
    quiet=[
        with_ends(link("a", "b", (0, 0), (100, 0))),
        with_ends(link("a", "b", (0, 0), (100, 1))),
    ],
)
def diagonal_segment(
    routes: Routes, segments: Segments, *, tolerance: float = 1
) -> Iterator[Outcome]:
    """A segment of a link is neither horizontal nor vertical.

    Cannot see: curved links.

    Options:
        tolerance: How far a segment may be off the horizontal or the vertical, in pixels.
    """
    slanted = [s for s in segments if min(s.spans) - 2 * s.link.route_error > tolerance + EPSILON]
    yield Measured("diagonal_segments", len(slanted), of=len(segments))
    for segment in slanted:
        (dx, dy), (x, y) = segment.spans, segment.start
        axis = "horizontal" if dx >= dy else "vertical"
        corner = (segment.end[0], y) if dx >= dy else (x, segment.end[1])
        yield segment.finding(
            f"{link_called(segment.link, routes)} runs {amount(min(dx, dy))} off the {axis}",
            f"end the segment at {place(corner)}, or add a bend there",
            tolerance,
        )
