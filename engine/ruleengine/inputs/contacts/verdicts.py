"""A verdict on two things that touch, and the ordered list of reasons that gives it."""

from collections.abc import Callable
from typing import Generic, Literal, NamedTuple, TypeVar

from ..._model import Item

Verdict = Literal["meant", "fault", "consequence"]
"""A consequence follows from a fault that is reported elsewhere."""

First = TypeVar("First", bound=Item, covariant=True)
Second = TypeVar("Second", bound=Item, covariant=True)
Pair = TypeVar("Pair")


class Contact(NamedTuple, Generic[First, Second]):
    first: First
    second: Second
    verdict: Verdict
    reason: str

    @property
    def is_fault(self) -> bool:
        return self.verdict == "fault"


class Reasons(Generic[Pair]):
    """Predicates, each named for its reason. The first to hold decides. If none: a fault."""

    def __init__(self, otherwise: str) -> None:
        self.otherwise = otherwise
        self.listed: list[tuple[Callable[[Pair], object], Verdict, str]] = []

    def add(self, verdict: Verdict) -> Callable[[Callable[[Pair], object]], None]:
        return lambda holds: self.listed.append((holds, verdict, holds.__name__.replace("_", "-")))

    def judge(self, pair: Pair) -> tuple[Verdict, str]:
        for holds, verdict, reason in self.listed:
            if holds(pair):
                return verdict, reason
        return "fault", self.otherwise
