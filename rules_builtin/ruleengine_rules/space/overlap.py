"""Elements that lie partly on each other."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import (
    Box,
    Element,
    Finding,
    Geometry,
    Measured,
    NotJudged,
    Outcome,
    amount,
    called,
    rule,
)
from ruleengine.inputs import Flags, Floats, Indices
from ruleengine.testing import element, sketch

from ..moves import move_clear, worded
from .burials import Burials
from .titles import covered_titles, hides_words

# Comparing two outlines takes about 0.1 ms, and a pile of them has quadratically many pairs.
_OUTLINES_AT_LEAST = 5000
_ROUNDED_OFF = 0.3  # Of its radius: how far in a rounded corner lies, which is 1 - cos 45°.
_TINT = 0.9
_EQUAL_RATIO = 1.5  # A tag sits on larger things. With a node of its own size, it collides.
_ZONE_RATIO = 4  # A zone has room for several nodes; anything smaller is a node's peer.


@rule(
    "overlap",
    severity="error",
    family="space",
    structural=True,
    fires=[sketch(billing=(0, 0, 120, 60), ledger=(100, 20, 120, 60))],
    quiet=[
        sketch(billing=(0, 0, 120, 60), ledger=(120, 0, 120, 60)),
        sketch(finance=(0, 0, 200, 120), ledger=(40, 40, 120, 60)),
        sketch(
            start=element(0, 0, 80, 80, shape="ellipse"),
            end=element(65, 65, 80, 80, shape="ellipse"),
        ),
    ],
)
def overlap(geometry: Geometry, burials: Burials) -> Iterator[Outcome]:
    """Two elements lie partly on each other.

    True outlines are compared, so two ellipses may share a corner of their boxes. Touching passes,
    and so does contact within the format's own rounding. Nesting passes too, unless the notation
    says that the two share no space, or a member covers a part of its container's title.

    These contacts are meant: bare text, decoration, callouts, and tags on larger things; a
    node across the border of a zone that is not walled, if neither hides the other's words; zones
    that are see-through or of unlike kinds; two tints; and the parts of one group, unless both are
    labelled and linked.

    Cannot see: contact near the edge of a symbol whose outline is not known; shadows.
    """
    larger, smaller = _suspects(geometry, burials)
    most = _OUTLINES_AT_LEAST + 2 * len(geometry.elements)
    doubtful = np.flatnonzero(~(geometry.plain[larger] & geometry.plain[smaller]))
    if len(doubtful) > most:
        yield NotJudged(f"{len(doubtful) - most} pairs in a pile were not compared", cut_short=True)
    real, shared = np.ones(len(larger), bool), _shared_bounds(geometry, larger, smaller)
    if len(tried := doubtful[:most]):
        real[doubtful] = False
        real[tried], shared[tried] = _outlines_overlap(geometry, larger[tried], smaller[tried])
    if real.any():
        real[real] = ~_follow_from_others(geometry, larger[real], smaller[real])
    on_titles = list(covered_titles(geometry, burials))
    yield Measured("overlaps", int(real.sum()) + len(on_titles), of=len(geometry.elements))
    yield from on_titles
    first, second = np.sort((larger[real], smaller[real]), axis=0)
    shared = shared[real]
    for pair in np.lexsort((second, first)):
        yield _finding(geometry, first[pair], second[pair], shared[pair])


def _suspects(geometry: Geometry, burials: Burials) -> tuple[Indices, Indices]:
    """The pairs in contact that are not meant to be, nor another rule's to report."""
    larger, smaller = _intrusions(geometry)
    if not len(larger):
        return larger, smaller
    covers = np.full(len(geometry.elements), -1)
    for hidden in burials:
        covers[list(hidden)] = list(hidden.values())
    excused = (covers[larger] == smaller) | (covers[smaller] == larger)
    excused |= geometry.descends(larger, smaller) | geometry.descends(smaller, larger)
    excused |= _one_drawing(geometry, larger, smaller)
    suspect = _compete(geometry, larger, smaller) & ~excused
    return larger[suspect], smaller[suspect]


def _intrusions(geometry: Geometry) -> tuple[Indices, Indices]:
    """The pairs in contact, less those whose bounds show that they only touch or nest."""
    larger, smaller = geometry.by_size
    shared = _shared_bounds(geometry, larger, smaller)
    deep = (shared[:, 2:] - shared[:, :2]).min(1) > geometry.slack
    nested = geometry.plain[larger] & geometry.holds(larger, smaller)
    nested |= _clear_of_corners(geometry, larger, smaller)
    kept = deep & (~nested | _exclude_each_other(geometry, larger, smaller))
    return larger[kept], smaller[kept]


def _clear_of_corners(geometry: Geometry, larger: Indices, smaller: Indices) -> Flags:
    """Whether the larger is an upright rectangle, with the smaller inside all of its rounding."""
    insets = [
        _ROUNDED_OFF * e.corner_radius if e.shape == "rectangle" and not e.rotation % 90 else np.inf
        for e in geometry.elements
    ]
    margins = -geometry.overhangs(geometry.bounds[smaller], larger).max(1)
    return np.asarray(margins >= np.abs(insets)[larger])


def _follow_from_others(geometry: Geometry, first: Indices, second: Indices) -> Flags:
    """Where two containers overlap, the members of one meet the other for that same cause."""
    count, position = len(geometry.elements), geometry.position
    zone = geometry.where(lambda e: e.role == "container")
    parents = np.array([position.get(e.parent or "", -1) for e in geometry.elements], np.intp)
    one, other = np.append(first, second), np.append(second, first)
    follows = zone[one] & (parents[other] >= 0)
    follows &= np.isin(one * count + parents[other], (one * count + other)[zone[one]])
    return np.asarray(follows.reshape(2, -1).any(0))


def _compete(geometry: Geometry, larger: Indices, smaller: Indices) -> Flags:
    """Whether both claim their space for themselves."""
    parents = {element.parent for element in geometry.elements}
    node = geometry.where(
        lambda e: (e.role == "node" and "note" not in e.traits) or "walled" in e.traits
    )
    zone = geometry.where(lambda e: e.role == "container" and _is_firm(e, e.id in parents))
    owner = zone & geometry.where(lambda e: e.name)
    tinted = geometry.where(_is_tinted)
    peers = geometry.areas[larger] < _ZONE_RATIO * geometry.areas[smaller]
    compete = node[larger] & node[smaller] & ~(tinted[larger] & tinted[smaller])
    # Zones of unlike sorts cut across each other on purpose, as a phase does across lanes.
    sorts = geometry.numbered(lambda e: (e.kind, e.paint.fill == "none", e.paint.dashed))
    compete |= owner[larger] & owner[smaller] & (sorts[larger] == sorts[smaller])
    compete |= zone[larger] & node[smaller] & peers | node[larger] & zone[smaller]
    astride = np.flatnonzero(zone[larger] & node[smaller] & ~compete)
    for upper, lower in ((larger, smaller), (smaller, larger)):
        compete[astride] |= hides_words(geometry, upper[astride], lower[astride])
    tag = geometry.where(lambda e: e.role == "attachment" and e.name)
    equals = geometry.areas[larger] < _EQUAL_RATIO * geometry.areas[smaller]
    compete |= equals & (tag[larger] & node[smaller] | node[larger] & tag[smaller])
    return np.asarray(compete | _exclude_each_other(geometry, larger, smaller))


def _exclude_each_other(geometry: Geometry, first: Indices, second: Indices) -> Flags:
    exclusive = geometry.where(lambda e: "exclusive" in e.traits)
    return exclusive[first] & exclusive[second]


def _is_firm(zone: Element, has_children: bool) -> bool:
    """It is filled, or drawn solid round its own children: no mere outline laid over a drawing."""
    if zone.paint.fill == "none":
        return has_children and not zone.paint.dashed
    return zone.shape != "unknown" and not _is_tinted(zone)


def _is_tinted(shape: Element) -> bool:
    return shape.paint.fill != "none" and shape.paint.opacity < _TINT


def _one_drawing(geometry: Geometry, first: Indices, second: Indices) -> Flags:
    groups = geometry.numbered(lambda e: e.group)
    grouped = geometry.where(lambda e: e.group)[first] & (groups[first] == groups[second])
    stands_alone = geometry.where(lambda e: e.name) & geometry.linked
    return np.asarray(grouped & ~(stands_alone[first] & stands_alone[second]))


def _shared_bounds(geometry: Geometry, first: Indices, second: Indices) -> Floats:
    a, b = geometry.bounds[first], geometry.bounds[second]
    return np.hstack((np.maximum(a[:, :2], b[:, :2]), np.minimum(a[:, 2:], b[:, 2:])))


def _outlines_overlap(
    geometry: Geometry, larger: Indices, smaller: Indices
) -> tuple[Flags, Floats]:
    """Whether each pair overlaps by more than the tolerance, and the bounds of what it shares."""
    inner = geometry.bodies_of(smaller)
    shared = shapely.intersection(geometry.bodies_of(larger), inner)
    deep = ~shapely.is_empty(shapely.buffer(shared, -geometry.slack / 2))
    outer = shapely.buffer(geometry.outlines_of(larger), geometry.slack, join_style="mitre")
    nested = shapely.covers(outer, inner) & ~_exclude_each_other(geometry, larger, smaller)
    return deep & ~nested, shapely.bounds(shared)


def _finding(geometry: Geometry, first: int, second: int, shared: Floats) -> Finding:
    a, b = geometry.elements[first], geometry.elements[second]
    left, top, right, bottom = shared.tolist()
    width, height = right - left, bottom - top
    shift = move_clear(geometry, b, geometry.box(a))
    return Finding(
        f"{called(a)} and {called(b)} overlap by {amount(width)} x {amount(height)}",
        (a, b),
        f"move {called(b)} {worded(shift)}",
        {"width": round(width, 2), "height": round(height, 2)},
        box=Box(left, top, width, height),
        size=min(width, height),
    )
