"""Spreading the links that share a channel evenly across it, and their ends along each side.

Routing has settled the order of the tracks. Here each one moves to the middle of the space between
its neighbours, again and again, which leaves equal gaps and changes no crossing.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf

from attrs import Factory, define

from .._model import Box, Link
from .needs import COLLISION, Squeeze
from .right_angled import HEAD, TRACK, may_share_a_trunk
from .shapes import LEVEL, Route, axis_of, on_axis, span, spanning
from .surroundings import Surroundings
from .terminals import Terminal

_ROUNDS = 12
_DETOUR_GAP = 24  # A link that goes round something keeps about this far from it.
_MAX_DETOUR_GAP = 50  # For a link with a wide label.
_MERGED_GAP = 3  # Lines this near each other read as one.
_COMFORTABLE_GAP = 14
_COST_PER_MISSING_PIXEL = 15


@define(eq=False)
class Track:
    """A straight stretch of one link, or of all the links of a trunk."""

    level: float
    """Its y if it is horizontal, and its x if it is vertical."""
    along: tuple[float, float]
    """Its range on the other axis."""
    segments: list[tuple[Link, int]]
    """Each link on it, with the index of that link's segment."""
    walls: list[float] = Factory(lambda: [-inf, inf])
    """The nearest things on either side that do not move."""
    limits: list[float] = Factory(lambda: [-inf, inf])
    """How far it may go before it leaves its end's side, or a segment next to it is too short."""
    side: tuple[float, float] | None = None
    """The side that it starts on, if it is the first or the last of its link."""
    inwards: int = 0
    """-1 or 1 if both segments next to it lead that way, so that it is the far side of a detour."""
    room: float = _DETOUR_GAP
    neighbours: tuple[list["Track"], list["Track"]] = Factory(lambda: ([], []))

    def meets(self, along: tuple[float, float], reach: float = 0) -> bool:
        return along[0] - reach < self.along[1] and self.along[0] < along[1] + reach

    def bound(self, end: int) -> float:
        """The nearest wall or track on one side."""
        return (max, min)[end]([self.walls[end], *(other.level for other in self.neighbours[end])])

    def settle(self) -> bool:
        """Move it to its place among its neighbours as they stand, and say whether it moved."""
        low, high, old = self.bound(0), self.bound(1), self.level
        wanted = self._wanted(low, high)
        clear = min(1.5 * TRACK, (high - low) / 2)
        wanted = min(max(wanted, low + clear), high - clear)
        if self.limits[0] <= self.limits[1]:
            wanted = min(max(wanted, self.limits[0]), self.limits[1])
            self.level = wanted if low < wanted < high else self.level
        return abs(self.level - old) > LEVEL / 4

    def _wanted(self, low: float, high: float) -> float:
        if self.side:
            start, end = self.side
            ends = [[t.level for t in each if t.side == self.side] for each in self.neighbours]
            return (max([start, *ends[0]]) + min([end, *ends[1]])) / 2
        if self.inwards:
            inner = low if self.inwards < 0 else high
            if abs(inner - self.level) > 2 * self.room + TRACK:
                return self.level
            return inner - self.inwards * min(self.room, (high - low) / 2)
        return (max(low, self.limits[0] - HEAD) + min(high, self.limits[1] + HEAD)) / 2


class Tracks:
    """The tracks along one axis, of some links that may move and of the others near them."""

    def __init__(
        self,
        axis: int,
        links: Sequence[Link],
        ends: Mapping[str, tuple[Terminal, Terminal]],
        near: Mapping[str, Surroundings],
    ) -> None:
        self._axis = axis
        self._routes = {link.id: list(link.points) for link in links}
        self._by_link: dict[str, list[Track]] = {}
        for link in links:
            self._by_link[link.id] = [
                self._joined(t, link, near[link.id]) for t in self._tracks(link)
            ]
        for link in links:
            for track in self._by_link[link.id]:
                self._confine(track, link, ends[link.id], near[link.id])
        self.all = list(dict.fromkeys(track for each in self._by_link.values() for track in each))

    def spread(self) -> dict[str, Route]:
        moving = self.all
        for _ in range(_ROUNDS):
            moved = [track for track in moving if track.settle()]
            nudged = {other for track in moved for side in track.neighbours for other in side}
            moving = [track for track in self.all if track in nudged]
        for track in self.all:
            for link, at in track.segments:
                route = self._routes[link.id]
                if abs(track.level - route[at][1 - self._axis]) >= LEVEL:
                    level = _rounded_level(track)
                    route[at : at + 2] = (
                        on_axis(self._axis, p[self._axis], level) for p in route[at : at + 2]
                    )
        return {id: tuple(route) for id, route in self._routes.items()}

    def _tracks(self, link: Link) -> Iterator[Track]:
        for at, (start, end) in enumerate(pairwise(link.points)):
            if axis_of(start, end) == self._axis:
                along = span(Box.around(start, end), self._axis)
                yield Track(start[1 - self._axis], along, [(link, at)])

    def _joined(self, track: Track, link: Link, near: Surroundings) -> Track:
        """The track of the trunk that it is a part of, or else itself."""
        for other in near.links:
            for trunk in self._by_link.get(other.id, ()) if _are_branches(link, other) else ():
                if abs(trunk.level - track.level) < LEVEL and trunk.meets(track.along, LEVEL):
                    trunk.along = min(*trunk.along, *track.along), max(*trunk.along, *track.along)
                    trunk.segments += track.segments
                    return trunk
        return track

    def _confine(
        self, track: Track, link: Link, ends: tuple[Terminal, Terminal], near: Surroundings
    ) -> None:
        for at in (at for own, at in track.segments if own is link):
            self._keep_shape(track, link, at, ends)
        bodies = (end.body for end in ends if end.element)
        for box in (*near.solids.values(), *near.words.values(), *near.labels.values(), *bodies):
            if track.meets(span(box, self._axis), -LEVEL if track.side else 2):
                self._add_walls(track, *span(box, 1 - self._axis))
        for frame in near.frames.values():
            if track.meets(span(frame, self._axis), -LEVEL):
                for border in span(frame, 1 - self._axis):
                    self._add_walls(track, border, border)
        for other in (link, *near.links):
            self._add_neighbours(track, link, other)

    def _keep_shape(
        self, track: Track, link: Link, at: int, ends: tuple[Terminal, Terminal]
    ) -> None:
        points, across = link.points, 1 - self._axis
        if link.label_box:
            track.room = max(
                track.room, min(link.label_box[2 + across] / 2 + TRACK, _MAX_DETOUR_GAP)
            )
        ways = []
        for end, beyond in zip(ends, (at - 1, at + 2), strict=True):
            if 0 <= beyond < len(points):
                level = points[beyond][across]
                ways.append(way := 1 if level > track.level else -1)
                # The segment beyond may come towards this one too, so each has half of the slack.
                is_last = beyond in (0, len(points) - 1)
                least = min(HEAD, abs(level - track.level))
                limit = level - way * least if is_last else (level + track.level - way * least) / 2
                _narrow(track.limits, *((-inf, limit) if way > 0 else (limit, inf)))
            elif len(points) > 2 and end.slides(self._axis, points[0 if beyond < 0 else -1]):
                track.side = span(end.box, across)
                _narrow(track.limits, *end.stretch(self._axis))
            else:
                track.side = span(end.box, across)
                _narrow(track.limits, track.level, track.level)
        is_detour = len(ways) == 2 and ways[0] == ways[1] and len(track.segments) == 1
        track.inwards = ways[0] if is_detour else 0

    @staticmethod
    def _add_walls(track: Track, low: float, high: float) -> None:
        if high <= track.level:
            _narrow(track.walls, high, inf)
        elif low >= track.level:
            _narrow(track.walls, -inf, low)

    def _add_neighbours(self, track: Track, link: Link, other: Link) -> None:
        moves = other.id in self._by_link
        for theirs in self._by_link[other.id] if moves else self._tracks(other):
            if theirs is track or not track.meets(theirs.along, TRACK / 2):
                continue
            if other is link and not track.meets(theirs.along, -LEVEL):
                continue
            offset = theirs.level - track.level
            if abs(offset) < LEVEL and _are_branches(link, other):
                _narrow(track.limits, track.level, track.level)
            else:
                theirs.side = theirs.side if moves else _shared_side(track, theirs)
                is_after = (
                    offset > 0
                    if abs(offset) >= LEVEL
                    else self._side_preference(theirs) > self._side_preference(track)
                )
                track.neighbours[is_after].append(theirs)

    def _side_preference(self, track: Track) -> tuple[float, str]:
        """If two tracks coincide, each moves to the side where its link's other corners are."""
        link, at = track.segments[0]
        corners = link.points[max(at - 1, 0) : at + 3]
        return sum(point[1 - self._axis] - track.level for point in corners), link.id

    def crowded(self) -> Iterator[Squeeze]:
        """Each stretch that is too near a neighbour, with the room that it lacks."""
        for track in self.all:
            gaps = [abs(track.bound(end) - track.level) for end in (0, 1)]
            lack = sum(max(0, _COMFORTABLE_GAP - gap) for gap in gaps)
            if lack > TRACK / 2 and track.along[1] - track.along[0] > TRACK:
                place = spanning(self._axis, track.along, (track.level, track.level))
                cost = COLLISION if min(gaps) < _MERGED_GAP else _COST_PER_MISSING_PIXEL * lack
                yield Squeeze(place, 1 - self._axis, lack, track.segments[0][0].id, cost)


def _are_branches(link: Link, other: Link) -> bool:
    return any(may_share_a_trunk(link, other, end) for end in (0, -1))


def _shared_side(track: Track, fixed: Track) -> tuple[float, float] | None:
    """A track that does not move starts on the same side if it has an end at the same depth."""
    is_flush = any(abs(a - b) < TRACK / 2 for a, b in zip(track.along, fixed.along, strict=True))
    return track.side if is_flush else None


def _narrow(bounds: list[float], low: float, high: float) -> None:
    bounds[:] = max(bounds[0], low), min(bounds[1], high)


def _rounded_level(track: Track) -> float:
    """A whole number, unless it is the very middle of a side."""
    middle = sum(track.side) / 2 if track.side else inf
    return middle if abs(middle - track.level) < LEVEL else round(track.level)
