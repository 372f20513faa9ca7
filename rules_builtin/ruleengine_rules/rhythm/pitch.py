"""Rows and columns are evenly spaced."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise
from math import remainder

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
    listed,
    rule,
)
from ruleengine.testing import sketch

from . import ACROSS, DOWN, Member, direction, elements, members, middle, spread
from .siblings import DERIVED, Siblings, is_pattern

_LINES = ("row", "column")
_GAP_TO_OPEN = 10
_TRIAL_MEMBERS = 6
_ROW = {"groupings": Groupings(rows=(("a", "b", "c"),))}
_PAIR = {"a": (0, 0, 90, 40), "b": (110, 0, 90, 40)}


@rule(
    "pitch",
    severity="warning",
    family="rhythm",
    fires=[
        sketch(_ROW, **_PAIR, c=(229, 0, 90, 40)),
        Example(sketch(**_PAIR, c=(232, 0, 90, 40), d=(330, 0, 90, 40)), {"derive": True}),
    ],
    quiet=[sketch(_ROW, **_PAIR, c=(228, 0, 90, 40))],
)
def pitch(
    geometry: Geometry,
    groupings: Groupings | None,
    siblings: Siblings,
    *,
    tolerance: float = 8,
    size_tolerance: float = 4,
    derive: bool = False,
) -> Iterator[Outcome]:
    """A row or a column is unevenly spaced (a warning), or has no gap between two boxes (an error).

    Boxes of one size are spaced by their gaps, and boxes of several sizes by their centres.

    In a derived row or column, a box that keeps its place in the spacing but has slipped sideways,
    by over half the tolerance, is a warning too.

    Cannot see: in a derived row or column, a box that is further off than its own size.

    Options:
        tolerance: By how much the spacings may differ.
        size_tolerance: Up to this difference, boxes count as being of one size.
        derive: Also take siblings that stand in line for a row or a column, where at least three,
            and three in four, are evenly spaced. The others then get a warning.
    """
    tolerance *= geometry.diagram.pixel
    size_tolerance *= geometry.diagram.pixel
    groupings, spreads, findings = groupings or Groupings(), [], list[Finding]()
    sideways: list[Finding] = []
    for axis, declared in ((ACROSS, groupings.rows), (DOWN, groupings.columns)):
        for ids in filter(None, declared):
            if len(line := _in_order(members(geometry, ids), axis)) < 3:
                yield NotJudged(f"a {_LINES[axis]} needs three members to have a pitch")
                continue
            spacings = _spacings(line, axis, size_tolerance)
            spreads.append(spread(spacings))
            findings += _declared(line, axis, spacings, tolerance)
        vouched = set().union(*declared)
        for both in siblings.lines(axis) if derive else ():
            line, loners = ([m for m in some if m.element.id not in vouched] for some in both)
            line = _in_order(line, axis)
            sideways += _slipped(line, loners, axis, tolerance, size_tolerance)
            if len(line) > 2 and (strays := _strays(line, axis, tolerance)) is not None:
                spreads.append(spread(_spacings(line, axis, size_tolerance)))
                findings += [_derived(line, axis, strays)] if strays else []
    yield Measured("worst_pitch_spread", max(spreads, default=0), of=len(spreads))
    yield Measured("pitch_groups_measured", len(spreads))
    if derive:
        yield DERIVED
    elif not groupings.rows and not groupings.columns:
        raise NotSupplied("no rows or columns were declared")
    yield from findings
    # In a grid, a box that has left its row is out of step in its column: that is one cause.
    blamed = {id(subject) for each in findings for subject in each.subjects}
    yield from (each for each in sideways if id(each.subjects[0]) not in blamed)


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
    gaps, named = _gaps(line, axis), f"the {_LINES[axis]} of {listed(elements(line))}"
    # The spacing that keeps both ends in place, widened if any two boxes would still meet.
    even = sum(spacings) / len(spacings)
    tightest = min(gap + even - spacing for gap, spacing in zip(gaps, spacings, strict=True))
    even += _GAP_TO_OPEN - tightest if tightest <= 0 else 0
    shifts = zip(line[1:], accumulate(even - spacing for spacing in spacings), strict=True)
    moves = [(member, round(by)) for member, by in shifts if round(by)]
    mend = _moving(axis, moves)._replace(
        subjects=elements(line),
        evidence={"gaps": gaps, "spread": spread(spacings)},
        size=spread(spacings),
    )
    if min(gaps) <= 0:
        yield mend._replace(message=f"{named} has a gap of {amount(min(gaps))}", severity="error")
    if spread(spacings) > tolerance:
        extremes = f"{amount(min(spacings))} to {amount(max(spacings))}"
        limit = amount(tolerance)
        yield mend._replace(message=f"{named} is spaced from {extremes}; allow {limit} at most")


def _places(line: Sequence[Member], axis: int) -> list[list[float]]:
    """Authors space boxes by their near sides, by their centres or by the gaps between them."""
    return [
        [member.start(axis) for member in line],
        [member.box.centre[axis] for member in line],
        list(accumulate(_gaps(line, axis), initial=0.0)),
    ]


def _is_even(line: Sequence[Member], axis: int, tolerance: float) -> bool:
    return any(spread(b - a for a, b in pairwise(at)) <= tolerance for at in _places(line, axis))


def _slipped(
    line: list[Member], loners: list[Member], axis: int, tolerance: float, size_tolerance: float
) -> Iterator[Finding]:
    """The loners that are as thick as the line, and fill places in its even spacing."""
    if not (line and loners):
        return
    side = 1 - axis
    start, size = middle(m.start(side) for m in line), middle(m.size(side) for m in line)
    loners = [loner for loner in loners if abs(loner.size(side) - size) <= size_tolerance]
    whole = _in_order(line + loners, axis)
    if not (is_pattern(len(line), len(whole)) and _is_even(whole, axis, tolerance)):
        return
    for loner in loners:
        if abs(by := start - loner.start(side)) > tolerance / 2:
            yield _moving(side, [(loner, by)])._replace(
                message=f"{called(loner.element)} is {amount(abs(by))} out of line "
                f"with {len(line)} siblings in the {_LINES[axis]}",
                subjects=[loner.element],
                evidence={"derived": True, "offset": round(-by, 2), "fitting": len(line)},
                severity="warning",
            )


def _strays(
    line: Sequence[Member], axis: int, tolerance: float
) -> list[tuple[Member, float]] | None:
    """Those off the best even spacing, each with the way back; None if there is no such spacing."""
    if _is_even(line, axis, tolerance):
        return []
    trials = range(0, len(line), max(1, len(line) // _TRIAL_MEMBERS))
    starts, *others = _places(line, axis)
    fits = (
        _misfits(places, i, j, tolerance / 2, holes=places is starts)
        for places in (starts, *others)
        for i, j in combinations(trials, 2)
    )
    best = min(fits, key=lambda fit: (len(fit), sum(map(abs, fit.values()))))
    if not is_pattern(len(line) - len(best), len(line)):
        return None
    # A box that is further off than its own size was set apart, and did not slip.
    return [(line[n], round(by)) for n, by in best.items() if abs(by) < line[n].size(axis)]


def _misfits(
    places: Sequence[float], i: int, j: int, slack: float, holes: bool
) -> dict[int, float]:
    """How far each place is from the even spacing through places `i` and `j`, if past `slack`."""
    step = (places[j] - places[i]) / (j - i)
    misses = (places[i] + (n - i) * step - place for n, place in enumerate(places))
    # A grid may leave a cell empty, which puts all that follow a whole step out.
    skips = holes and step > 4 * slack
    return {
        n: miss
        for n, miss in enumerate(misses)
        if abs(remainder(miss, step) if skips and miss < 0 else miss) > slack
    }


def _derived(line: Sequence[Member], axis: int, strays: Sequence[tuple[Member, float]]) -> Finding:
    odd, others = [member.element for member, _ in strays], len(line) - len(strays)
    furthest = amount(max(abs(by) for _, by in strays))
    return _moving(axis, strays)._replace(
        message=f"{listed(odd)} {'is' if len(odd) == 1 else 'are up to'} {furthest} off "
        f"the even spacing of {others} siblings in the {_LINES[axis]}",
        subjects=odd,
        evidence={"derived": True, "gaps": _gaps(line, axis), "fitting": others, "of": len(line)},
        severity="warning",
        grouped=True,
    )


def _moving(axis: int, moves: Sequence[tuple[Member, float]]) -> Finding:
    steps = [f"{called(m.element)} {amount(abs(by))} {direction(axis, by)}" for m, by in moves[:3]]
    return Finding(
        "",
        correction=f"move {', '.join(steps)}{', and so on' * (len(moves) > 3)}"
        if moves
        else "space them evenly",
        edits=[member.shifted(axis, by) for member, by in moves],
    )
