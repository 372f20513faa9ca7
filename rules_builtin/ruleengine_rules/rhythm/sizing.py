"""Boxes of one role have one size."""

from collections import Counter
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
    listed,
    rule,
)
from ruleengine.testing import sketch

from . import ACROSS, DOWN, Member, elements, members, middle, spread
from .siblings import DERIVED, Siblings, alike, is_pattern

_ROLE = {"groupings": Groupings(roles={"service": ("a", "b")})}
_THREE = {"a": (0, 0, 90, 40), "b": (0, 60, 90, 40), "c": (0, 120, 90, 40)}


@rule(
    "uniform-sizing",
    severity="error",
    family="rhythm",
    fires=[
        sketch(_ROLE, a=(0, 0, 90, 40), b=(120, 0, 90, 45)),
        Example(sketch(**_THREE, d=(0, 180, 70, 40)), {"derive": True}),
    ],
    quiet=[sketch(_ROLE, a=(0, 0, 90, 40), b=(120, 0, 90, 44))],
)
def uniform_sizing(
    geometry: Geometry,
    groupings: Groupings | None,
    siblings: Siblings,
    *,
    tolerance: float = 4,
    derive: bool = False,
) -> Iterator[Outcome]:
    """Boxes that play one role differ in size, which reads as a difference in importance.

    Cannot see: whether a declared role is truthful.

    Options:
        tolerance: By how much widths, or heights, may differ.
        derive: Also take the siblings in each container for a role, where at least three, and
            three in four, have one size. The others then get a warning.
    """
    tolerance *= geometry.diagram.pixel
    declared = groupings.roles if groupings else {}
    judged: list[Finding | None] = []
    for name, ids in declared.items():
        if len(group := members(geometry, ids)) > 1:
            judged.append(_declared(name, group, tolerance))
        elif ids:
            yield NotJudged(f'the role "{name}" has fewer than two members')
    if derive:
        yield DERIVED
        vouched = set().union(*declared.values())
        for family in siblings.groups:
            group = [m for m in alike(alike(family, ACROSS), DOWN) if m.element.id not in vouched]
            if group and is_pattern(len(group) - len(odd := _odd(group, tolerance)), len(group)):
                odd = _unexplained(group, odd, siblings.contents)
                judged.append(_derived(group, odd) if odd else None)
    findings = [finding for finding in judged if finding]
    yield Measured("roles_with_inconsistent_sizing", len(findings), of=len(judged))
    yield Measured("roles_measured", len(judged))
    if not declared and not derive:
        raise NotSupplied("no roles were declared")
    yield from findings


def _usual(group: Sequence[Member]) -> tuple[float, float]:
    return middle(m.box.width for m in group), middle(m.box.height for m in group)


def _odd(group: Sequence[Member], tolerance: float) -> list[Member]:
    usual = _usual(group)
    return [
        member
        for member in group
        if max(spread((member.size(axis), usual[axis])) for axis in (ACROSS, DOWN)) > tolerance
    ]


def _unexplained(
    group: Sequence[Member], odd: list[Member], contents: Counter[str]
) -> list[Member]:
    """A container's size is explained if it holds more, or fewer, than any that fit."""
    strays = {member.element.id for member in odd}
    usual = [contents[m.element.id] for m in group if m.element.id not in strays]
    fewest, most = min(usual), max(usual)
    return [member for member in odd if fewest <= contents[member.element.id] <= most]


def _declared(name: str, group: Sequence[Member], tolerance: float) -> Finding | None:
    widths, heights = (spread(m.size(axis) for m in group) for axis in (ACROSS, DOWN))
    if max(widths, heights) <= tolerance:
        return None
    return _resizing(group, _odd(group, tolerance / 2))._replace(
        message=f'the boxes of the role "{name}" differ by {amount(widths)} in width '
        f"and {amount(heights)} in height; the limit is {amount(tolerance)}",
        subjects=elements(group),
        evidence={"role": name, "width_spread": widths, "height_spread": heights},
        size=max(widths, heights),
    )


def _derived(group: Sequence[Member], odd: Sequence[Member]) -> Finding:
    usual, others = _usual(group), len(group) - len(odd)
    size = f"is {_size(*odd[0].box[2:])}" if len(odd) == 1 else "differ in size"
    return _resizing(group, odd)._replace(
        message=f"{listed(elements(odd))} {size}, while {others} siblings are {_size(*usual)}",
        subjects=elements(odd),
        evidence={"derived": True, "usual_size": usual, "fitting": others, "of": len(group)},
        severity="warning",
        grouped=True,
    )


def _resizing(group: Sequence[Member], odd: Sequence[Member]) -> Finding:
    usual = _usual(group)
    return Finding(
        "",
        correction=f"resize {listed(elements(odd))} to {_size(*usual)}",
        edits=[Resize(m.element.id, Box(m.box.x, m.box.y, *usual)) for m in odd],
    )


def _size(width: float, height: float) -> str:
    return f"{amount(width)} x {amount(height)}"
