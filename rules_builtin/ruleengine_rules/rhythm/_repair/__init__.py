"""Repairs for a whole page: laying out a capability map again, and meeting declared groupings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ruleengine import Edit, Geometry, Violation
from ruleengine.editing.board import Board
from ruleengine.interpret.grids import Grids
from ruleengine.layout.linear import NoSolution

from .declared import declared_edits
from .whole_map import map_edits


def repair_map(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    """Runs only if the profile judges the page as a map, and a finding is about the map's boxes."""
    if "out-of-line" in board.rules or any(f.evidence.get("derived") for f in findings):
        grids = Grids(Geometry(board.diagram))
        placed = {part.element.id for part in grids.tree.parts if part.element}
        if any(placed.issuperset(finding.subjects) for finding in findings):
            with suppress(NoSolution):
                if edits := map_edits(grids, board):
                    yield edits


def repair_declared(findings: Sequence[Violation], board: Board) -> Iterator[Sequence[Edit]]:
    if declared := [finding for finding in findings if not finding.evidence.get("derived")]:
        with suppress(NoSolution):
            if edits := declared_edits(Grids(Geometry(board.diagram)), board, declared):
                yield edits
