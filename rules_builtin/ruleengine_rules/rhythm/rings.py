"""Items round a hub stand equally far from it, at equal angles."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleengine import (
    Diagram,
    Element,
    Finding,
    Geometry,
    Groupings,
    Measured,
    Move,
    NotJudged,
    NotSupplied,
    Outcome,
    Ring,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.interpret.grids import middle
from ruleengine.testing import link, sketch

from . import Member, members, spread

_RING = {"groupings": Groupings(rings=(Ring("hub", ("east", "south", "west"), 180),))}
_FAN = {"hub": (0, 0, 40, 40), "east": (100, 0, 40, 40), "west": (-100, 0, 40, 40)}


def _fan(x: float, y: float) -> Diagram:
    """An example with its third item at this place."""
    spokes = link("hub", "west", (0, 20), (-60, 20)), link("hub", "east", (40, 20), (100, 20))
    third = link("hub", "south", (20, 40), (x + 20, y))
    return sketch(_RING, *spokes, third, **_FAN, south=(x, y, 40, 40))


class _Spoke(NamedTuple):
    hub: Member
    item: Member

    @property
    def vector(self) -> complex:
        """From centre to centre."""
        return complex(*self.item.box.centre) - complex(*self.hub.box.centre)

    @property
    def bearing(self) -> float:
        return math.degrees(cmath.phase(self.vector)) % 360

    def length_inside_boxes(self, bearing: float) -> float:
        """How much of a spoke at this bearing lies inside its two boxes."""
        unit = cmath.rect(1, math.radians(bearing))
        parts = abs(unit.real), abs(unit.imag)
        return sum(
            min(member.size(axis) / 2 / part for axis, part in enumerate(parts) if part)
            for member in self
        )

    @property
    def length(self) -> float:
        return abs(self.vector) - self.length_inside_boxes(self.bearing)

    def moved(self, length: float, bearing: float) -> Move:
        shift = (
            cmath.rect(length + self.length_inside_boxes(bearing), math.radians(bearing))
            - self.vector
        )
        return Move(self.item.element.id, round(shift.real), round(shift.imag))


def _rings(geometry: Geometry, groupings: Groupings) -> Iterator[tuple[Ring, list[_Spoke]]]:
    if not (declared := groupings.rings):
        raise NotSupplied("no rings were declared (--groupings)")
    for ring in (ring for ring in declared if ring.items):
        hubs, items = members(geometry, [ring.hub]), members(geometry, ring.items)
        spokes = (_Spoke(hub, item) for hub in hubs for item in items)
        yield ring, sorted((spoke for spoke in spokes if spoke.vector), key=lambda s: s.bearing)


def _subjects(spokes: Sequence[_Spoke]) -> list[Element]:
    return [spokes[0].hub.element, *(spoke.item.element for spoke in spokes)]


def _needed(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.dx or move.dy]


@rule(
    "uneven-spokes",
    severity="warning",
    family="rhythm",
    fires=[_fan(0, 60), _fan(0, 109)],
    quiet=[_fan(0, 100), _fan(0, 108)],
)
def uneven_spokes(
    geometry: Geometry, groupings: Groupings, *, tolerance: float = 8
) -> Iterator[Outcome]:
    """The items of a declared ring are at different distances from its hub.

    A spoke is the gap between the hub and an item, measured on the line through their centres.

    Options:
        tolerance: By how much the spokes may differ.
    """
    spreads = []
    for _, spokes in _rings(geometry, groupings):
        if len(lengths := [spoke.length for spoke in spokes]) < 2:
            yield NotJudged("a ring has fewer than two items apart from its hub")
            continue
        spreads.append(spread(lengths))
        if spreads[-1] > tolerance:
            usual = middle(lengths)
            yield Finding(
                f"the spokes of {called(spokes[0].hub.element)} are from {amount(min(lengths))} "
                f"to {amount(max(lengths))} long",
                _subjects(spokes),
                f"move each item along its spoke until that is {amount(usual)} long",
                {"spread": in_file_units(spreads[-1])},
                edits=_needed([spoke.moved(usual, spoke.bearing) for spoke in spokes]),
            )
    if spreads:
        yield Measured("worst_spoke_spread", in_file_units(round(max(spreads))), of=len(spreads))


@rule(
    "uneven-ring-angles",
    severity="warning",
    family="rhythm",
    fires=[_fan(40, 90), _fan(10, 100)],
    quiet=[_fan(0, 100), _fan(2, 100)],
)
def uneven_ring_angles(
    geometry: Geometry, groupings: Groupings, *, tolerance: float = 4
) -> Iterator[Outcome]:
    """The items of a declared ring are at uneven angles around its hub.

    If the ring's `sweep` is under 360 degrees, it is an open fan. One angle is then taken for the
    opening, and is not checked.

    Cannot see: how wide a fan should open.

    Options:
        tolerance: By how many degrees the angles between neighbours may differ. Rounding positions
            to whole units causes less than 1.
    """
    spreads = []
    for ring, spokes in _rings(geometry, groupings):
        closed = abs(ring.sweep or 0) >= 360
        if ring.sweep is None or len(spokes) < (2 if closed else 3):
            yield NotJudged(f"a ring has {'no sweep' if ring.sweep is None else 'too few items'}")
            continue
        spokes, steps = _steps(spokes, closed)
        spreads.append(spread(steps))
        if spreads[-1] > tolerance:
            even = sum(steps) / len(steps)
            first = spokes[0].bearing
            least, most, wanted = (f"{round(a, 1):g}" for a in (min(steps), max(steps), even))
            yield Finding(
                f"the items round {called(spokes[0].hub.element)} are from {least} "
                f"to {most} degrees apart",
                _subjects(spokes),
                f"set them {wanted} degrees apart, from {called(spokes[0].item.element)} on",
                {"spread": spreads[-1]},
                edits=_needed([s.moved(s.length, first + n * even) for n, s in enumerate(spokes)]),
            )
    if spreads:
        yield Measured("worst_ring_angle_spread", round(max(spreads)), of=len(spreads))


def _steps(spokes: list[_Spoke], closed: bool) -> tuple[list[_Spoke], list[float]]:
    """The spokes in order, starting after the opening, and the angles between them."""
    bearings = [spoke.bearing for spoke in spokes]
    steps = [b - a for a, b in zip(bearings, [*bearings[1:], bearings[0] + 360], strict=True)]
    if closed:
        return spokes, steps
    # Only dropping the widest or the narrowest step can lessen the spread.
    extremes = steps.index(max(steps)), steps.index(min(steps))
    opening = min(extremes, key=lambda n: spread(steps[:n] + steps[n + 1 :]))
    return spokes[opening + 1 :] + spokes[: opening + 1], steps[opening + 1 :] + steps[:opening]
