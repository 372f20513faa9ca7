"""Rows and columns are evenly spaced."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ruleengine import (
    Example,
    Finding,
    Geometry,
    Groupings,
    Measured,
    NotJudged,
    NotSupplied,
    Outcome,
    amount,
    called,
    in_file_units,
    listed,
    rule,
)
from ruleengine.interpret.grids import ACROSS, DOWN, Grids
from ruleengine.testing import sketch

from . import Member, direction, elements, members, spread
from .derived import DERIVED, LINES, gap_finding, ids_in, out_of_line_finding, slips_of

_GAP_TO_OPEN = 10
_ROW = {"groupings": Groupings(rows=(("a", "b", "c"),))}
_PAIR = {"a": (0, 0, 90, 40), "b": (110, 0, 90, 40)}


@rule(
    "pitch",
    severity="warning",
    family="rhythm",
    fires=[
        sketch(_ROW, **_PAIR, c=(260, 0, 90, 40)),
        sketch(_ROW, **_PAIR, c=(229, 0, 90, 40)),
        Example(sketch(**_PAIR, c=(232, 0, 90, 40), d=(330, 0, 90, 40)), {"derive": True}),
    ],
    quiet=[sketch(_ROW, **_PAIR, c=(220, 0, 90, 40)), sketch(_ROW, **_PAIR, c=(228, 0, 90, 40))],
)
def pitch(
    geometry: Geometry,
    groupings: Groupings | None,
    grids: Grids,
    *,
    tolerance: float = 8,
    size_tolerance: float = 4,
    derive: bool = False,
) -> Iterator[Outcome]:
    """A row or a column is unevenly spaced (a warning), or has no gap between two boxes (an error).

    If the boxes have the same size, it compares the gaps between them. Otherwise it compares the
    distances between their centres. It checks the rows and columns that you declare as groupings.

    Cannot see: with `derive`, a gap that is off by more than 40 pixels, or by more than half a box.
    Such a gap is assumed to be deliberate.

    Options:
        tolerance: How much the largest and smallest spacing may differ.
        size_tolerance: Boxes that differ by at most this much count as the same size.
        derive: Also find the rows and columns of a capability map, and compare each gap with the
            usual one on its level. A gap that is off by over half the tolerance gets a warning.
    """
    groupings, spreads, findings = groupings or Groupings(), [], list[Finding]()
    for axis, declared in ((ACROSS, groupings.rows), (DOWN, groupings.columns)):
        for ids in filter(None, declared):
            if len(line := _in_order(members(geometry, ids), axis)) < 3:
                yield NotJudged(f"a {LINES[axis]} needs three members to have a pitch")
                continue
            spacings = _spacings(line, axis, size_tolerance)
            spreads.append(spread(spacings))
            findings += _declared(line, axis, spacings, tolerance)
    if derive:
        findings += _derived(grids, groupings, tolerance / 2)
        spreads += _derived_spreads(grids)
    yield Measured("worst_pitch_spread", in_file_units(max(spreads, default=0)), of=len(spreads))
    yield Measured("pitch_groups_measured", len(spreads))
    if derive:
        yield DERIVED
    elif not groupings.rows and not groupings.columns:
        raise NotSupplied("no rows or columns were declared (--groupings)")
    yield from findings


def _in_order(line: Sequence[Member], axis: int) -> list[Member]:
    return sorted(line, key=lambda member: member.start(axis))


def _gaps(line: Sequence[Member], axis: int) -> list[float]:
    return [round(b.start(axis) - a.start(axis) - a.size(axis), 6) for a, b in pairwise(line)]


def _spacings(line: Sequence[Member], axis: int, size_tolerance: float) -> list[float]:
    if spread(member.size(axis) for member in line) <= size_tolerance:
        return _gaps(line, axis)
    return [b.box.centre[axis] - a.box.centre[axis] for a, b in pairwise(line)]


def _declared(
    line: Sequence[Member], axis: int, spacings: Sequence[float], tolerance: float
) -> Iterator[Finding]:
    gaps, named = _gaps(line, axis), f"the {LINES[axis]} of {listed(elements(line))}"
    # The spacing that keeps both ends in place, widened if any two boxes would still meet.
    even = sum(spacings) / len(spacings)
    tightest = min(gap + even - spacing for gap, spacing in zip(gaps, spacings, strict=True))
    even += _GAP_TO_OPEN - tightest if tightest <= 0 else 0
    shifts = zip(line[1:], accumulate(even - spacing for spacing in spacings), strict=True)
    moves = [(member, round(by)) for member, by in shifts if round(by)]
    finding = _moving(axis, moves)._replace(
        subjects=elements(line),
        evidence={
            "gaps": list(map(in_file_units, gaps)),
            "spread": in_file_units(spread(spacings)),
        },
        size=spread(spacings),
    )
    if min(gaps) <= 0:
        yield finding._replace(
            message=f"{named} has a gap of {amount(min(gaps))}", severity="error"
        )
    if spread(spacings) > tolerance:
        extremes = f"{amount(min(spacings))} to {amount(max(spacings))}"
        limit = amount(tolerance)
        yield finding._replace(message=f"{named} is spaced from {extremes}; allow {limit} at most")


def _derived(grids: Grids, groupings: Groupings, tolerance: float) -> Iterator[Finding]:
    """A whole row or column that is misplaced counts as uneven spacing. Skips declared ones."""
    declared_ids = set().union(*groupings.rows), set().union(*groupings.columns)
    for measure, to_finding in (("gap", gap_finding), ("line", out_of_line_finding)):
        for slip in slips_of(grids, measure, tolerance):
            is_spacing = measure == "gap" or not slip.others
            if is_spacing and not ids_in(slip.parts + slip.others) <= declared_ids[slip.axis]:
                yield to_finding(slip)


def _derived_spreads(grids: Grids) -> Iterator[float]:
    for axis in (ACROSS, DOWN):
        for series in grids.tree.series(axis):
            gaps = [
                after.start - max(part.end[axis] for part in line.members)
                for line, after in pairwise(series.lines)
                if after.space is not None and not any(p.last_column for p in line.members)
            ]
            if len(gaps) > 1:
                yield spread(gaps)


def _moving(axis: int, moves: Sequence[tuple[Member, float]]) -> Finding:
    steps = [f"{called(m.element)} {amount(abs(by))} {direction(axis, by)}" for m, by in moves[:3]]
    return Finding(
        "",
        correction=f"move {', '.join(steps)}{', and so on' * (len(moves) > 3)}"
        if moves
        else "space them evenly",
        edits=[member.shifted(axis, by) for member, by in moves],
    )
