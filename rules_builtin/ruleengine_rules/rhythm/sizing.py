"""Boxes of one role have one size."""

from collections.abc import Iterator, Sequence

from ruleengine import (
    Box,
    Example,
    Finding,
    Geometry,
    Groupings,
    Measured,
    NotJudged,
    NotSupplied,
    Outcome,
    Resize,
    amount,
    in_file_units,
    listed,
    rule,
)
from ruleengine.interpret.grids import ACROSS, DOWN, Grids, middle
from ruleengine.testing import sketch

from . import Member, elements, members, spread
from .derived import DERIVED, TileSizes, ids_in, size_findings, slips_of

_ROLE = {"groupings": Groupings(roles={"service": ("a", "b")})}
_THREE = {"a": (0, 0, 90, 40), "b": (0, 60, 90, 40), "c": (0, 120, 90, 40)}


@rule(
    "uniform-sizing",
    severity="error",
    family="rhythm",
    fires=[
        sketch(_ROLE, a=(0, 0, 90, 40), b=(120, 0, 110, 60)),
        sketch(_ROLE, a=(0, 0, 90, 40), b=(120, 0, 90, 45)),
        Example(sketch(**_THREE, d=(0, 180, 70, 40)), {"derive": True}),
    ],
    quiet=[
        sketch(_ROLE, a=(0, 0, 90, 40), b=(120, 0, 90, 40)),
        sketch(_ROLE, a=(0, 0, 90, 40), b=(120, 0, 90, 44)),
    ],
)
def uniform_sizing(
    geometry: Geometry,
    groupings: Groupings | None,
    grids: Grids,
    tiles: TileSizes,
    *,
    tolerance: float = 4,
    derive: bool = False,
) -> Iterator[Outcome]:
    """Boxes with the same declared role differ in size, so some look more important than others.

    Cannot see: whether the boxes really have the same role.

    Options:
        tolerance: How much widths, or heights, may differ.
        derive: Also compare each tile and container of a capability map with the usual size on its
            level. Those that differ get a warning.
    """
    declared = groupings.roles if groupings else {}
    judged: list[Finding | None] = []
    for name, ids in declared.items():
        if len(group := members(geometry, ids)) > 1:
            judged.append(_declared(name, group, tolerance))
        elif ids:
            yield NotJudged(f'the role "{name}" has fewer than two members')
    if derive:
        yield DERIVED
        judged += _derived(grids, tiles, set().union(*declared.values()), tolerance)
    findings = [finding for finding in judged if finding]
    yield Measured("roles_with_inconsistent_sizing", len(findings), of=len(judged))
    yield Measured("roles_measured", len(judged))
    if not declared and not derive:
        raise NotSupplied("no roles were declared (--groupings)")
    yield from findings


def _usual(group: Sequence[Member]) -> tuple[float, float]:
    return middle(m.box.width for m in group), middle(m.box.height for m in group)


def _outliers(group: Sequence[Member], tolerance: float) -> list[Member]:
    usual = _usual(group)
    return [
        member
        for member in group
        if max(spread((member.size(axis), usual[axis])) for axis in (ACROSS, DOWN)) > tolerance
    ]


def _declared(name: str, group: Sequence[Member], tolerance: float) -> Finding | None:
    widths, heights = (spread(m.size(axis) for m in group) for axis in (ACROSS, DOWN))
    if max(widths, heights) <= tolerance:
        return None
    return _resizing(group, _outliers(group, tolerance / 2))._replace(
        message=f'the boxes of the role "{name}" differ by {amount(widths)} in width '
        f"and {amount(heights)} in height; the limit is {amount(tolerance)}",
        subjects=elements(group),
        evidence={
            "role": name,
            "width_spread": in_file_units(widths),
            "height_spread": in_file_units(heights),
        },
        size=max(widths, heights),
    )


def _derived(
    grids: Grids, tiles: TileSizes, declared_ids: set[str], tolerance: float
) -> list[Finding | None]:
    """None for each regular grid, and the findings for the others."""
    slips = []
    for slip in slips_of(grids, "size"):
        wrong = (part for part in slip.parts if abs(part.size[slip.axis] - slip.usual) > tolerance)
        if parts := [part for part in wrong if not ids_in([part]) <= declared_ids]:
            slips.append(slip._replace(parts=parts))
    uneven = {slip.parts[0].owner for slip in slips}
    regular = [None for part in grids.tree.parts if len(part.members) > 1 and part not in uneven]
    return [*regular, *size_findings(slips, tiles)]


def _resizing(group: Sequence[Member], odd: Sequence[Member]) -> Finding:
    usual = _usual(group)
    return Finding(
        "",
        correction=f"resize {listed(elements(odd))} to {_size(*usual)}",
        edits=[Resize(m.element.id, Box(m.box.x, m.box.y, *usual)) for m in odd],
    )


def _size(width: float, height: float) -> str:
    return f"{amount(width)} x {amount(height)}"
