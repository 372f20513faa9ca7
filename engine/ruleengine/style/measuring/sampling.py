"""The settings of a measurement, and what its parts have in common."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from attrs import frozen

from ...inputs.neighbours import GapRule

T = TypeVar("T")
Table = dict[str, Any]

_COVERED = 0.9
_LEAST_TOLERANCE = 0.05
_LOOSE = 1  # A house that lets a length double has hardly a convention.


@frozen(kw_only=True)
class Sampling:
    """Which diagrams `measure` takes, and how much evidence a figure needs."""

    technology: str | None = None
    """A model's notation. By default its base notation, and all diagrams that are of no model."""
    diagram_type: str | None = None
    rule: GapRule = "strict"
    auto_content: bool = True
    """Furniture that fills a diagram and bears the technology's stereotype is content."""
    content_types: Sequence[str] = ()
    """Kinds of furniture that are always content."""
    excluded_types: Sequence[str] = ()
    """Diagram types that the base notation leaves out."""
    endpoints: Sequence[str] = ()
    """The only concepts between which gaps are taken."""
    min_sample: int = 10
    """A modal size settles after 8 or 9 observations."""
    max_diagram_share: float = 0.5
    min_overlap: float = 0
    """How much of the smaller one's extent two neighbours must share."""


class Learned(NamedTuple):
    """One rule's options, which are empty if every figure was withheld, and the evidence."""

    options: Table
    evidence: Table


def modes(values: Sequence[T]) -> tuple[list[T], int]:
    """The commonest values, of which there are several on a tie, and their count."""
    counts = Counter(values)
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most], most


def why_too_few(count: int, sampling: Sampling) -> str | None:
    if count >= max(1, sampling.min_sample):
        return None
    return f"only {count} seen, and {sampling.min_sample} are needed" if count else "none seen"


def spread_of(deviations: Sequence[float]) -> Table:
    """The least tolerance that accepts nine in ten of a sample. Too wide a one is withheld."""
    ranked = sorted(deviations) or [0]
    needed = ranked[math.ceil(_COVERED * len(ranked)) - 1]
    tolerance = max(_LEAST_TOLERANCE, math.ceil(round(needed * 100, 6)) / 100)
    if tolerance <= _LOOSE:
        return {"tolerance": tolerance}
    reason = f"scattered: nine in ten lie only within {1 + tolerance:.3g} times of the usual"
    return {"tolerance": tolerance, "withheld": reason}


def tidy(number: float) -> float:
    """A number as a person would write it in a profile."""
    return int(number) if number == int(number) else round(number, 2)
