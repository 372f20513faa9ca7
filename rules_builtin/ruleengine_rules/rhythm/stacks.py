"""The layers of a stack have one extent, and line up."""

from collections.abc import Iterator

from ruleengine import (
    Box,
    Diagram,
    Finding,
    Geometry,
    Groupings,
    Measured,
    NotJudged,
    NotSupplied,
    Outcome,
    Resize,
    Stack,
    amount,
    in_file_units,
    listed,
    rule,
)
from ruleengine.interpret.grids import ACROSS, DOWN, middle
from ruleengine.testing import sketch

from . import Member, elements, members, spread

CROSS_AXES = {"vertical": ACROSS, "horizontal": DOWN}
_STACK = {"groupings": Groupings(stacks=(Stack("vertical", ("web", "data")),))}


def _over_data(x: float, width: float) -> Diagram:
    """An example whose upper layer starts at 0 and is 200 wide."""
    return sketch(_STACK, web=(0, 0, 200, 40), data=(x, 40, width, 40))


def _stacks(
    geometry: Geometry, groupings: Groupings
) -> tuple[list[tuple[list[Member], int]], list[NotJudged]]:
    """Each stack that can be judged, with the axis across it, and why the others cannot."""
    if not (declared := groupings.stacks):
        raise NotSupplied("no stacks were declared (--groupings)")
    usable, not_judged = [], []
    for stack in (stack for stack in declared if stack.members):
        layers, axis = members(geometry, stack.members), CROSS_AXES.get(stack.axis.strip().lower())
        if axis is None:
            not_judged.append(NotJudged(f'the axis "{stack.axis}" is not vertical or horizontal'))
        elif len(layers) < 2:
            not_judged.append(NotJudged("a stack has fewer than two members"))
        else:
            usable.append((layers, axis))
    return usable, not_judged


@rule(
    "ragged-stack",
    severity="warning",
    family="rhythm",
    fires=[_over_data(0, 230), _over_data(0, 205)],
    quiet=[_over_data(0, 200), _over_data(0, 204)],
)
def ragged_stack(
    geometry: Geometry, groupings: Groupings, *, tolerance: float = 4
) -> Iterator[Outcome]:
    """The layers of a declared stack differ in width, or in height if the stack is horizontal.

    Options:
        tolerance: By how much they may differ.
    """
    stacks, not_judged = _stacks(geometry, groupings)
    yield from not_judged
    spreads = [spread(layer.size(axis) for layer in layers) for layers, axis in stacks]
    if spreads:
        yield Measured("worst_stack_extent_spread", in_file_units(max(spreads)), of=len(spreads))
    for (layers, axis), uneven in zip(stacks, spreads, strict=True):
        if uneven > tolerance:
            start = middle(layer.start(axis) for layer in layers)
            size = middle(layer.size(axis) for layer in layers)
            extent = ("width", "height")[axis]
            odd = [layer for layer in layers if layer.size(axis) != size]
            yield Finding(
                f"the stack of {listed(elements(layers))} differs in {extent} by {amount(uneven)}",
                elements(layers),
                f"set the {extent} of {listed(elements(odd))} to {amount(size)}",
                {"spread": in_file_units(uneven)},
                edits=[Resize(m.element.id, _spanning(m.box, axis, start, size)) for m in odd],
                size=uneven,
            )


def _spanning(box: Box, axis: int, start: float, size: float) -> Box:
    return (
        box._replace(x=start, width=size) if axis == ACROSS else box._replace(y=start, height=size)
    )


@rule(
    "staggered-stack",
    severity="warning",
    family="rhythm",
    fires=[_over_data(25, 200), _over_data(5, 200)],
    quiet=[_over_data(0, 200), _over_data(20, 160)],
)
def staggered_stack(
    geometry: Geometry, groupings: Groupings, *, tolerance: float = 4
) -> Iterator[Outcome]:
    """The layers of a declared stack are equally wide, but their sides do not line up.

    In a horizontal stack, it checks heights and tops. Layers of different sizes are left to
    `ragged-stack`.

    Options:
        tolerance: How much their sides, and their sizes, may differ.
    """
    stacks, not_judged = _stacks(geometry, groupings)
    yield from not_judged
    spreads = [spread(layer.start(axis) for layer in layers) for layers, axis in stacks]
    if spreads:
        yield Measured("worst_stack_alignment_spread", in_file_units(max(spreads)), of=len(spreads))
    for (layers, axis), uneven in zip(stacks, spreads, strict=True):
        if uneven > tolerance >= spread(layer.size(axis) for layer in layers):
            start = middle(layer.start(axis) for layer in layers)
            odd = [layer for layer in layers if layer.start(axis) != start]
            yield Finding(
                f"the stack of {listed(elements(layers))} is out of line by {amount(uneven)}",
                elements(layers),
                f"move {listed(elements(odd))} to {'xy'[axis]} = {amount(start)}",
                {"spread": in_file_units(uneven)},
                edits=[layer.shifted(axis, start - layer.start(axis)) for layer in odd],
                size=uneven,
            )
