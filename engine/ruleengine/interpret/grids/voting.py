"""The usual values of one measure over a whole level. Each container has one vote."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from .parts import middle

Sample = tuple[Hashable, Hashable, float]
"""A level, a voter in it, and a value."""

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

    def __init__(self, values: Mapping[Hashable, Sequence[float]], scale: Scale) -> None:
        self._scale = scale
        everything = [round(value) for own in values.values() for value in own]
        self._median = middle(everything)
        self._merged = self._merge(Counter(everything))
        self._counts = Counter(self._merged[value] for value in everything)
        ballots = {voter: [self._merged[round(v)] for v in own] for voter, own in values.items()}
        self._choices = {voter: self._choice(own) for voter, own in ballots.items()}
        self._votes = Counter(self._choices.values())
        present = Counter(value for own in ballots.values() for value in set(own))
        self._recurring = {v for v, count in present.items() if count >= max(3, len(values) / 2)}
        self._kinds: dict[float, float] = {}
        for value in sorted(self._counts, key=self._strength, reverse=True):
            self._kinds[value] = self._kind_of(value)

    def usual(self, voter: Hashable, value: float) -> float:
        merged = self._merged[round(value)]
        kind, own = self._kinds[merged], self._kinds[self._choices[voter]]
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
    levels: dict[Hashable, dict[Hashable, list[float]]] = {}
    for level, voter, value in samples:
        levels.setdefault(level, {}).setdefault(voter, []).append(value)
    votes = {level: _Vote(values, scale) for level, values in levels.items()}
    return [votes[level].usual(voter, value) for level, voter, value in samples]
