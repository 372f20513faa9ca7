"""What goes wrong with an input, as opposed to what is wrong in a picture."""

from bisect import bisect
from collections.abc import Iterable, Mapping
from typing import Any, Self

from attrs import Factory, evolve, frozen

_COMPARED_AT_MOST = 1000
_LISTED_AT_MOST = 12


@frozen
class Problem:
    """One reason why a file, a setting or a plugin could not be used."""

    code: str
    message: str
    path: str = ""
    line: int | None = None
    pointer: str | None = None
    subject: str | None = None
    evidence: Mapping[str, Any] = Factory(dict)
    fixes: tuple[str, ...] = ()

    @property
    def told(self) -> str:
        """The message, and what would mend it."""
        return "; ".join((self.message, *self.fixes))

    def __str__(self) -> str:
        place = f"{self.path or 'line'}:{self.line}" if self.line else self.path
        return f"{place}: {self.told}" if place else self.told


class Refused(Exception):
    """An input cannot be used, so there is no verdict. It carries all of the reasons."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def because(cls, code: str, message: str, fix: str = "", **where: Any) -> Self:
        return cls(Problem(code, message, fixes=(fix,) if fix else (), **where))

    def in_file(self, path: str) -> "Refused":
        """The same refusal, with `path` on each problem that names no file yet."""
        return Refused(*(evolve(problem, path=problem.path or path) for problem in self.problems))


class NotADiagram(Exception):
    """Raised by a reader for a file of its kind that holds no diagram: a logo, a screenshot."""


class NotSupplied(Exception):
    """Raised by a provider or a rule that lacks something to judge. Its message is the reason."""


def unknown(kind: str, name: str, valid: Iterable[str], path: str = "") -> Problem:
    """The problem of a name that does not exist, with the nearest one that does."""
    from difflib import get_close_matches

    names = sorted(valid)
    # Comparing is slow, so of very many names only those that sort near this one are tried.
    start = max(0, bisect(names, name) - _COMPARED_AT_MOST // 2)
    tried = names[start : start + _COMPARED_AT_MOST]
    close = get_close_matches(name.lower(), tried, n=1)
    nearest = close or get_close_matches(name.lower(), tried, n=1, cutoff=0)
    fix = f'the nearest valid name is "{nearest[0]}"' if nearest else "remove it"
    if not close and 1 < len(names) <= _LISTED_AT_MOST:
        fix += f" (of {', '.join(names)})"
    return Problem(f"unknown/{kind}", f'unknown {kind} "{name}"', path, fixes=(fix,))
