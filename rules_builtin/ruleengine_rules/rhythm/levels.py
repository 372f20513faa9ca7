"""On each level of a map, boxes stand in line and have one inset and one text size."""

from collections.abc import Iterator
from typing import Any

from ruleengine import (
    Box,
    Diagram,
    Lettering,
    Measured,
    NotJudged,
    Outcome,
    Run,
    listed,
    rule,
)
from ruleengine.interpret.grids import ACROSS, DOWN, TOLERANCE, Grids
from ruleengine.testing import element, sketch

from .derived import inset_finding, out_of_line_finding, slips_of, text_size_finding

_PAIR = {"a": (0, 0, 90, 40), "b": (110, 0, 90, 40)}


def _domains(last_inset: float) -> Diagram:
    boxes = {}
    for n, inset in enumerate((20, 20, last_inset)):
        boxes[f"domain{n}"] = element(120 * n, 0, 100, 80, role="container")
        boxes[f"tile{n}"] = element(120 * n + inset, 30, 60, 35)
    return sketch(**boxes)


def _tiles(*text_sizes: float) -> Diagram:
    def tile(x: float, size: float) -> dict[str, Any]:
        lettering = Lettering((Run(Box(-size, -size / 2, 2 * size, size), size),))
        return element(
            x,
            0,
            90,
            40,
            label_box=Box(x + 45 - size, 20 - size / 2, 2 * size, size),
            lettering=lettering,
        )

    return sketch(**{f"tile{n}": tile(110 * n, size) for n, size in enumerate(text_sizes)})


@rule(
    "out-of-line",
    severity="warning",
    family="rhythm",
    opt_in=True,
    fires=[sketch(**_PAIR, c=(220, 12, 90, 40)), sketch(**_PAIR, c=(220, 5, 90, 40))],
    quiet=[sketch(**_PAIR, c=(220, 0, 90, 40)), sketch(**_PAIR, c=(220, 2, 90, 40))],
)
def out_of_line(grids: Grids, *, tolerance: float = TOLERANCE) -> Iterator[Outcome]:
    """A box in a capability map is out of line with its row or its column.

    Boxes of different sizes may be aligned by either side or by their centres. Boxes that fit no
    grid are not checked, and the report lists them.

    Cannot see: a box that is off by more than 40 pixels, or by more than half its own size. It is
    assumed to have been placed there on purpose.

    Options:
        tolerance: How far out of line a box may be. Values under 3 count as 3.
    """
    tree = grids.tree
    if tree.loose:
        yield NotJudged(f"no grid of the map takes in {listed(tree.loose)}")
    slips = [slip for slip in slips_of(grids, "line", tolerance) if slip.others]
    lines = sum(len(series.lines) for axis in (ACROSS, DOWN) for series in tree.series(axis))
    yield Measured("boxes_out_of_line", sum(len(slip.parts) for slip in slips), of=lines)
    yield from map(out_of_line_finding, slips)


@rule(
    "uneven-padding",
    severity="warning",
    family="rhythm",
    opt_in=True,
    fires=[_domains(34), _domains(28)],
    quiet=[_domains(20), _domains(22)],
)
def uneven_padding(grids: Grids, *, tolerance: float = TOLERANCE) -> Iterator[Outcome]:
    """A container has different padding than the other containers on its level.

    Left and top padding are checked separately, since either may hold a title. Too much or too
    little space at the right or the bottom is reported by `uniform-sizing`, as a wrong container
    size.

    Options:
        tolerance: How much the padding may differ. Values under 3 count as 3.
    """
    slips = {(slip.parts[0].owner, slip.axis): slip for slip in slips_of(grids, "inset", tolerance)}
    containers = sum(part.is_container for part in grids.tree.parts)
    yield Measured("uneven_insets", len(slips), of=2 * containers)
    yield from (inset_finding(slip, owner) for (owner, _), slip in slips.items() if owner)


@rule(
    "uneven-type",
    severity="warning",
    family="rhythm",
    opt_in=True,
    fires=[_tiles(16, 16, 11)],
    quiet=[_tiles(16, 16, 16)],
)
def uneven_type(grids: Grids) -> Iterator[Outcome]:
    """A box has a different font size than the other boxes on its level.

    If a label has several sizes, the largest counts. If several containers use another size for all
    their boxes, those count as a separate kind of box, and pass.
    """
    slips = list(slips_of(grids, "text size"))
    labelled = sum(part.usual_text_size is not None for part in grids.tree.parts)
    yield Measured("uneven_text_sizes", sum(len(slip.parts) for slip in slips), of=labelled)
    yield from map(text_size_finding, slips)
