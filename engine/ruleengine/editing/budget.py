"""How much a fix may do. Work is counted and not timed, so the same file gets the same fix."""

from attrs import define

from .._model import Diagram
from .._report import Report

# A unit is about what it takes to judge one item of a neighbourhood. These add up to a few seconds.
_FOR_A_FILE, _FOR_EACH_ITEM = 70_000, 10
_COLLISIONS = 500


class OutOfWork(Exception):
    pass


@define
class Budget:
    """The work that is left for all of a file's diagrams and passes."""

    left: float = _FOR_A_FILE

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

    def allow_for(self, diagram: Diagram) -> None:
        self.left += _FOR_EACH_ITEM * size_of(diagram)

    def spend(self, work: float) -> None:
        """Raises `OutOfWork` if that is more than is left."""
        self.left -= work
        if self.is_spent:
            raise OutOfWork


def size_of(diagram: Diagram) -> int:
    return len(diagram.elements) + len(diagram.links)


def is_tangled(diagram: Diagram, report: Report) -> bool:
    """So much of it runs into so much else that it needs a layout, and not repairs."""
    met = sum(len(f.subjects) - 1 for f in report.findings if f.fixable and not f.grouped)
    return met > max(_COLLISIONS, size_of(diagram) / 2)
