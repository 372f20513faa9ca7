"""Repairs for a whole page: the map as its grids would have it, and the declared groups."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ruleengine import Edit, Geometry, Violation
from ruleengine.editing.board import Board
from ruleengine.interpret.grids import Grids
from ruleengine.layout.linear import NoSolution

from .declared import declared_edits
from .whole_map import map_edits


def mend_map(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    """Only where the map is judged as one, and only for faults of its own boxes."""
    if "out-of-line" in board.rules or any(f.evidence.get("derived") for f in findings):
        grids = Grids(Geometry(board.diagram))
        placed = {part.element.id for part in grids.tree.parts if part.element}
        if any(placed.issuperset(finding.subjects) for finding in findings):
            with suppress(NoSolution):
                yield from filter(None, [map_edits(grids, board)])


def mend_declared(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    if declared := [finding for finding in findings if not finding.evidence.get("derived")]:
        with suppress(NoSolution):
            yield from filter(
                None, [declared_edits(Grids(Geometry(board.diagram)), board, declared)]
            )
