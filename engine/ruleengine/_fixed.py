"""What a fix gives back."""

from collections.abc import Mapping
from typing import Literal

from attrs import Factory, field, frozen

from ._edits import Edit
from ._report import Result, Violation

Stop = Literal["done", "stall", "cycle", "pass-limit", "work-limit", "left-alone"]


@frozen(kw_only=True)
class Correction:
    """What was done to one diagram."""

    mended: tuple[Violation, ...] = ()
    eased: Mapping[str, int] = Factory(dict)
    """By rule, how many faults are gone from findings that remain in part."""
    edits: tuple[Edit, ...] = ()
    """In the order in which they were made, or in which they would be if it was left alone."""
    suggestions: tuple[str, ...] = ()
    """The edits in words, if it was left alone."""
    passes: int = 0
    stopped: Stop = "done"
    reasons: tuple[str, ...] = ()
    """Why each finding of the final report remains."""


@frozen
class Fixed:
    """A file after a fix. `result` is the verdict on `data`."""

    data: bytes = field(repr=False)
    changed: bool
    result: Result
    corrections: tuple[Correction, ...] = ()
    """One for each of the result's reports."""
