"""How much a fix may do. Work is counted and not timed, so the same file gets the same fix."""

from attrs import define

from .._model import Diagram
from .._report import Report

# A unit is about what it takes to judge one item of a neighbourhood. These add up to a few seconds.
_WORK_PER_FILE, _WORK_PER_ITEM = 70_000, 10
_MAX_COLLISIONS = 500


class OutOfWork(Exception):
    pass


@define
class Budget:
    """The work that is left for all of a file's diagrams and passes."""

    left: float = _WORK_PER_FILE

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

    def allow_for(self, diagram: Diagram) -> None:
        self.left += _WORK_PER_ITEM * size_of(diagram)

    def spend(self, work: float) -> None:
        """Raises `OutOfWork` if that is more than is left."""
        self.left -= work
        if self.is_spent:
            raise OutOfWork


def size_of(diagram: Diagram) -> int:
    return len(diagram.elements) + len(diagram.links)


def is_tangled(diagram: Diagram, report: Report) -> bool:
    """Whether it has so many collisions that it needs a new layout, and not repairs."""
    collisions = sum(len(f.subjects) - 1 for f in report.findings if f.fixable and not f.grouped)
    return collisions > max(_MAX_COLLISIONS, size_of(diagram) / 2)
