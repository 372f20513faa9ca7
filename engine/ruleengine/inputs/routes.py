"""The `Routes` input: the paths of the drawn links, as straight segments in one index."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import shapely

from .._index import BoxIndex, Floats, Indices, Shapes
from .._model import Link, Point
from .geometry import Geometry

_SAME = 1e-4
_REACH = 2  # Strokes this near each other read as one, so the shared lists reach this far.
_HUB = 64  # Links at one element, above which pairing them with each other would be costly.
_SQUARE = 12  # A corner rounded this much strays from the square one by 3 on each axis.
_CHORDS = 8  # To a curve, at most.
_SAG = 0.5  # How far a chord may be from its curve.

# A long diagonal's bounds would meet most of the page, so it is indexed in pieces.
_PIECE = 200
_PIECES_AT_LEAST = 20_000
_PIECES_FOR_EACH_SEGMENT = 8


class Routes:
    """The drawn links whose route is known. Curves and wide corners are cut into chords."""

    def __init__(self, geometry: Geometry, links: Sequence[Link]) -> None:
        self.geometry = geometry
        drawn = [(link, _normalised(link.points)) for link in links if link.drawn and link.placed]
        self.links = [link for link, points in drawn if len(points) > 1]
        self.points = [points for _, points in drawn if len(points) > 1]
        """For each link, its ends and its bends: no point repeats, and none is passed straight."""
        self.unknown = [k for k, _ in drawn if not k.points]
        paths = list(map(_path, self.links, self.points))
        numbers = chain.from_iterable(chain.from_iterable(paths))
        self._vertices = np.fromiter(numbers, float).reshape(-1, 2)
        self._vertex_owners = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        starts = np.flatnonzero(self._vertex_owners[:-1] == self._vertex_owners[1:])
        self.segments: Floats = np.hstack((self._vertices[starts], self._vertices[starts + 1]))
        """One row of x0, y0, x1, y1 for each, link by link and from source to target."""
        self.owners: Indices = self._vertex_owners[starts]
        """For each segment, its link's row in `links`."""
        bounds, self._wholes = _pieces(self.segments)
        self._indexes = [BoxIndex(bounds)]

    @property
    def caveat(self) -> str | None:
        if cut_short := next(filter(None, (index.caveat for index in self._indexes)), None):
            return cut_short
        total = len(self.unknown) + len(self.links)
        return f"{len(self.unknown)} of {total} routes are not known" if self.unknown else None

    @cached_property
    def lines(self) -> Shapes:
        """A shapely line for each link."""
        return np.asarray(shapely.linestrings(self._vertices, indices=self._vertex_owners), object)

    def line(self, link: Link) -> shapely.LineString:
        line: shapely.LineString = self.lines[self._rows[id(link)]]
        return line

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {id(link): row for row, link in enumerate(self.links)}

    @cached_property
    def errors(self) -> Floats:
        """For each link, how far its drawn route may be from its line."""
        return np.array([link.route_error for link in self.links], float)

    @cached_property
    def end_rows(self) -> Indices:
        """For each link, the rows in `geometry` of its source and its target, or -1."""
        position = self.geometry.position
        ends = [position.get(end or "", -1) for k in self.links for end in (k.source, k.target)]
        return np.array(ends, np.intp).reshape(-1, 2)

    @cached_property
    def tips(self) -> Floats:
        """For each link, its first point and its last."""
        bounds = np.searchsorted(self._vertex_owners, np.arange(len(self.links) + 1))
        return np.stack((self._vertices[bounds[:-1]], self._vertices[bounds[1:] - 1]), axis=1)

    def near(self, bounds: Floats, margin: float = 0) -> tuple[Indices, Indices]:
        """Each row of `bounds` with each segment that may come within `margin` of it."""
        rows, pieces = self._indexes[0].query(bounds, margin)
        return _distinct(rows, self._wholes[pieces])

    @cached_property
    def touching(self) -> tuple[Indices, Indices]:
        """Each segment with each row of `geometry` whose bounds it may meet or come close to."""
        self._indexes.append(self.geometry.index)
        pieces, rows = self.geometry.index.query(self._indexes[0].bounds, _REACH)
        return _distinct(self._wholes[pieces], rows)

    @cached_property
    def neighbours(self) -> tuple[Indices, Indices]:
        """Each two segments that may meet or come close, of links that share no end; once."""
        ends = self._numbered_ends()
        pieces = self._pieces_in_reach(_hubs(ends)[self.owners[self._wholes]])
        first, second = np.sort(self._wholes[pieces], axis=0)
        these, those = ends[self.owners[first]], ends[self.owners[second]]
        apart = ((these != those) & (these != those[:, ::-1])).all(1)
        return _distinct(first[apart], second[apart])

    def _numbered_ends(self) -> Indices:
        """Two numbers for each link. A loose end is numbered for its link alone."""
        numbers: dict[str | int, int] = {}
        ends = (
            numbers.setdefault(row if end is None else end, len(numbers))
            for row, link in enumerate(self.links)
            for end in (link.source, link.target)
        )
        return np.fromiter(ends, np.intp).reshape(-1, 2)

    def _pieces_in_reach(self, hubs: Indices) -> Indices:
        """Pairs of pieces, but none within one hub: two hubs' numbers differ in some bit."""
        if not hubs.any():
            return np.array(self._indexes[0].pairs(_REACH))
        bounds, plain = self._indexes[0].bounds, np.flatnonzero(hubs == 0)
        sides = (hubs >> bit & 1 for bit in range(int(hubs.max()).bit_length()))
        joins = [(plain, plain), *((np.flatnonzero(s), np.flatnonzero(1 - s)) for s in sides)]
        found = []
        for indexed, probes in joins:
            self._indexes.append(index := BoxIndex(bounds[indexed]))
            asked, met = index.query(bounds[probes], _REACH)
            found.append((probes[asked], indexed[met]))
        return np.hstack(found)


def _hubs(ends: Indices) -> Indices:
    """For each link, the number of the hub at which it ends, counted from 1; or 0."""
    degrees = np.bincount(ends.ravel())
    busiest = ends[np.arange(len(ends)), degrees[ends].argmax(1)]
    is_hub = degrees > _HUB
    return np.asarray((np.cumsum(is_hub) * is_hub)[busiest])


def _normalised(points: Sequence[Point]) -> list[Point]:
    kept = list(points[:1])
    for point in points[1:]:
        dx, dy = point[0] - kept[-1][0], point[1] - kept[-1][1]
        if abs(dx) <= _SAME and abs(dy) <= _SAME:
            continue
        if len(kept) > 1:
            ux, uy = kept[-1][0] - kept[-2][0], kept[-1][1] - kept[-2][1]
            if abs(ux * dy - uy * dx) <= _SAME and ux * dx + uy * dy >= -_SAME:
                kept.pop()
        kept.append(point)
    return kept


def drawn_path(link: Link) -> list[Point]:
    """A link's route with its curves and its rounded corners, as short straight pieces."""
    return _path(link, _normalised(link.points))


def _path(link: Link, corners: list[Point]) -> list[Point]:
    """Each bend is the control of a curve, between two points on the segments that meet there."""
    if len(corners) < 3 or not (link.curved or link.corner_radius > _SQUARE):
        return corners
    points = [complex(x, y) for x, y in (link.points if link.curved else corners)]
    path = points[:1]
    for at, bend in enumerate(points[1:-1], 1):
        before, after = points[at - 1] - bend, points[at + 1] - bend
        if link.curved:
            before, after = before / (1 + (at > 1)), after / (1 + (at < len(points) - 2))
        else:
            before, after = (a * min(0.5, link.corner_radius / abs(a)) for a in (before, after))
        path += _round_bend(bend, before, after)
    return _normalised([*[(point.real, point.imag) for point in path], corners[-1]])


def _round_bend(bend: complex, before: complex, after: complex) -> list[complex]:
    """Points on the curve between two arms of a bend. A slight bend stands for its own curve."""
    sag = abs((before * after.conjugate()).imag) / (abs(after - before) or 1) / 2
    if sag <= _SAG and (before * after.conjugate()).real <= 0:
        return [bend]
    chords = 2 * min(math.ceil(math.sqrt(sag / _SAG) / 2), _CHORDS // 2) or _CHORDS
    shares = (step / chords for step in range(chords + 1))
    return [bend + (1 - share) ** 2 * before + share**2 * after for share in shares]


def _pieces(segments: Floats) -> tuple[Floats, Indices]:
    """The bounds of the pieces that stand for the segments in an index, and whose each is."""
    starts, spans = segments[:, :2], segments[:, 2:] - segments[:, :2]
    slants = np.abs(spans).min(1)
    allowed = _PIECES_AT_LEAST + _PIECES_FOR_EACH_SEGMENT * len(segments)
    counts = (slants // max(_PIECE, slants.sum() / allowed)).astype(np.intp) + 1
    wholes = np.repeat(np.arange(len(segments)), counts)
    places = np.arange(len(wholes)) - (np.cumsum(counts) - counts)[wholes]
    steps = (spans / counts[:, None])[wholes]
    near = starts[wholes] + steps * places[:, None]
    return np.hstack((np.minimum(near, near + steps), np.maximum(near, near + steps))), wholes


def _distinct(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """The same pairs, sorted and each once."""
    base = int(second.max(initial=0)) + 1
    _, once = np.unique(first * base + second, return_index=True)
    return first[once], second[once]
