"""The usual values of one measure over a whole level. Each container has one vote."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from .parts import middle

Sample = tuple[Hashable, Hashable, float]
"""A level, a voter in it, and a value."""
Ballot = tuple[int, ...]
"""The values of one voter."""

_LONE = 2.5  # A value that occurs once is taken for a slip this many times further off.


class Scale(NamedTuple):
    """How the values of a measure are told apart."""

    reach: Callable[[float], float]
    """How far from a usual value another can be, and still be a slip of it."""
    same: int = 2
    """Values that differ by this much or less are one value."""
    distinct: int = 8
    """Two kinds of box differ by more than this. Nobody means a smaller difference."""


class _Vote:
    """A level has one usual value, or a few: one for each kind that several containers have."""

    def __init__(self, ballots: Counter[Ballot], scale: Scale) -> None:
        """Most containers of a level are alike, so each ballot comes with how many cast it."""
        self._scale = scale
        everything = Counter(chain.from_iterable(ballots.elements()))
        self._median = middle(everything.elements())
        self._merged = self._merge(everything)
        self._counts = Counter(map(self._merged.__getitem__, everything.elements()))
        self._choices: dict[Ballot, float] = {}
        self._votes, present = Counter[float](), Counter[float]()
        for ballot, voters in ballots.items():
            own = [self._merged[value] for value in ballot]
            self._choices[ballot] = self._choice(own)
            self._votes[self._choices[ballot]] += voters
            present.update(dict.fromkeys(own, voters))
        self._recurring = {v for v, n in present.items() if n >= max(3, ballots.total() / 2)}
        self._kinds: dict[float, float] = {}
        for value in sorted(self._counts, key=self._strength, reverse=True):
            self._kinds[value] = self._kind_of(value)

    def usual(self, ballot: Ballot, value: int) -> float:
        merged = self._merged[value]
        kind, own = self._kinds[merged], self._kinds[self._choices[ballot]]
        return own if kind not in self._recurring and self._is_near(merged, own) else kind

    def _merge(self, counts: Mapping[int, int]) -> dict[int, float]:
        merged: dict[int, float] = {}
        for value in sorted(counts, key=lambda v: (-counts[v], abs(v - self._median), -v)):
            if value not in merged:
                for other in range(value - self._scale.same, value + self._scale.same + 1):
                    merged.setdefault(other, value)
        return merged

    def _choice(self, own: Sequence[float]) -> float:
        counts = Counter(own)
        if len(counts) == len(own) > 2:
            return middle(own)
        return max(counts, key=lambda value: (counts[value], *self._commonness(value)))

    def _strength(self, value: float) -> tuple[float, ...]:
        return self._votes[value], *self._commonness(value)

    def _commonness(self, value: float) -> tuple[float, ...]:
        return self._counts[value], -abs(value - self._median), value

    def _kind_of(self, value: float) -> float:
        near = [kind for kind in set(self._kinds.values()) if self._is_near(value, kind)]
        kind = min(near, key=lambda kind: (abs(kind - value), kind), default=value)
        is_supported = self._votes[value] > 1 or value in self._recurring
        return value if is_supported and abs(value - kind) > self._scale.distinct else kind

    def _is_near(self, value: float, usual: float) -> bool:
        reach = self._scale.reach(usual) * (_LONE if self._counts[value] == 1 else 1)
        return abs(value - usual) <= reach


def usual_values(samples: Sequence[Sample], scale: Scale) -> list[float]:
    """What each sample would be without a slip."""
    levels: dict[Hashable, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for level, voter, value in samples:
        levels[level][voter].append(round(value))
    usual = {}
    for level, voters in levels.items():
        ballots = Counter(map(tuple, voters.values()))
        vote = _Vote(ballots, scale)
        answers = {own: {value: vote.usual(own, value) for value in own} for own in ballots}
        usual[level] = {voter: answers[tuple(own)] for voter, own in voters.items()}
    return [usual[level][voter][round(value)] for level, voter, value in samples]
