"""Whether boxes stand on the grid."""

from collections.abc import Iterator
from math import isclose

from ruleengine import (
    Box,
    Element,
    Example,
    Geometry,
    Measured,
    Outcome,
    Resize,
    amount,
    called,
    in_file_units,
    rule,
)

from ._shared import FAMILY, card, require, shared_fault

_ON_GRID = 0.01
_TENS = {"grid": 10}


@rule(
    "off-grid",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(card(94, 45), _TENS)],
    quiet=[Example(card(90, 40), _TENS), Example(card(32, 32, traits=frozenset({"icon"})), _TENS)],
)
def off_grid(geometry: Geometry, *, grid: float = 0) -> Iterator[Outcome]:
    """The position or size of a box is not a multiple of the grid.

    It checks nodes and containers that are not rotated. For an icon, a pill or a circle it checks
    only the position. Text, decoration and attachments are not checked.

    The fix keeps alignments, equal sizes, even spacing, attachments and clear gaps. A box that
    cannot be snapped without breaking one of those stays where it is.

    Options:
        grid: The grid's step, in pixels.
    """
    require(grid > 0, "grid")
    judged = [(e, e.box) for e in geometry.elements if e.box and is_snappable(e)]
    offending = [
        (shape, snapped)
        for shape, box in judged
        for snapped in [_snapped(box, grid, keeps_its_size(shape))]
        if any(abs(a - b) > _ON_GRID for a, b in zip(box, snapped, strict=True))
    ]
    yield Measured("off_grid", len(offending), of=len(judged))
    if offending:
        edits = [Resize(shape.id, box) for shape, box in offending]
        x, y, width, height = map(amount, offending[0][1])
        correction = f"snap each: {called(offending[0][0])} to ({x}, {y}), {width} x {height}"
        fault = f"off the grid of {in_file_units(grid):g} ({len(offending)} of {len(judged)} boxes)"
        yield shared_fault(
            fault, [shape for shape, _ in offending], correction, edits, grid=in_file_units(grid)
        )


def is_snappable(shape: Element) -> bool:
    return shape.role in ("node", "container") and not shape.host and not shape.rotation


def keeps_its_size(shape: Element) -> bool:
    is_circle = shape.shape == "ellipse" and shape.box and isclose(*shape.box[2:], rel_tol=0.02)
    return bool(is_circle) or not shape.traits.isdisjoint(("icon", "pill", "fixed-size"))


def _snapped(box: Box, grid: float, keep_size: bool) -> Box:
    """Halves always round up, so that even spacing stays even. A side under one step is kept."""
    x, y, width, height = ((value / grid + 0.5) // 1 * grid for value in box)
    width = box.width if keep_size or box.width < grid else width
    height = box.height if keep_size or box.height < grid else height
    return Box(x, y, width, height)
