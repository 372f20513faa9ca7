"""Linear constraints, solved for the least change. HiGHS does the solving."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from highspy import Highs

WORK_LIMIT = 1_500_000_000
"""Simplex steps times constraints: about 15 s. It is counted, so every machine stops alike."""
_NOISE = 1e-6


class NoSolution(Exception):
    """The required constraints contradict each other, or solving them is past the work limit."""


class Linear:
    """A sum of variables and a constant. It has `+`, `-`, and `*` or `/` by a number."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: dict[int, float], constant: float = 0) -> None:
        self.terms, self.constant = terms, constant

    def __add__(self, other: "Linear | float") -> "Linear":
        if not isinstance(other, Linear):
            return Linear(self.terms, self.constant + other)
        terms = self.terms.copy()
        for variable, factor in other.terms.items():
            terms[variable] = terms.get(variable, 0) + factor
        return Linear(terms, self.constant + other.constant)

    __radd__ = __add__

    def __mul__(self, factor: float) -> "Linear":
        return Linear({v: f * factor for v, f in self.terms.items()}, self.constant * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Linear":
        return self * (1 / divisor)

    def __sub__(self, other: "Linear | float") -> "Linear":
        return self + other * -1

    def __rsub__(self, other: float) -> "Linear":
        return self * -1 + other


class System:
    """Variables with present values, and constraints on them.

    A constraint with a `weight` is a preference: it may give way, at that cost for each unit.
    """

    def __init__(self) -> None:
        self._values: list[float] = []
        self._weights: list[float] = []
        self._lengths: list[int] = []
        self._rows: list[tuple[Linear, float]] = []  # Each lies between 0 and its bound.

    def variable(self, value: float, weight: float = 1, *, length: bool = False) -> Linear:
        """A number that costs `weight` for each unit that it changes.

        Lengths (sizes, gaps) are rounded before positions, so that equal ones stay equal.
        """
        number = len(self._values)
        self._values.append(value)
        self._weights.append(weight)
        if length:
            self._lengths.append(number)
        return Linear({number: 1})

    def at_least(self, value: Linear, least: Linear | float, weight: float | None = None) -> None:
        self._constrain(value - least, math.inf, weight)

    def at_most(self, value: Linear, most: Linear | float, weight: float | None = None) -> None:
        self._constrain(most - value, math.inf, weight)

    def equal(self, first: Linear, *others: Linear | float, weight: float | None = None) -> None:
        for other in others:
            self._constrain(first - other, 0, weight)

    def value(self, of: Linear) -> float:
        """As things stand: before `settle`, or after it."""
        return of.constant + sum(self._values[v] * factor for v, factor in of.terms.items())

    def settle(self, *, whole: bool = True) -> None:
        """Give the variables the values that cost least, or raise `NoSolution`.

        If `whole`, they change by whole units. That keeps whole distances exactly, and the rest,
        such as centres, to within a unit.
        """
        bounds = [(-(now := self.value(row)), most - now) for row, most in self._rows]
        if all(low <= _NOISE and high >= -_NOISE for low, high in bounds):
            return
        solver = self._build_solver(bounds)
        changes = self._solve(solver)
        if whole:
            changes = self._rounded(solver, changes)
        self._values = (self._values + changes).tolist()

    def _rounded(self, solver: "Highs", changes: NDArray[np.float64]) -> NDArray[np.float64]:
        """Round the lengths up, solve again with those fixed, and then round the positions."""
        lengths = np.array(self._lengths, np.int32)
        whole = np.ceil(changes[lengths] - _NOISE)
        if (whole - changes[lengths] > _NOISE).any():
            columns = np.concatenate([lengths, lengths + np.int32(len(changes))])
            fixed = np.maximum(np.concatenate([whole, -whole]), 0)
            solver.changeColsBounds(len(columns), columns, fixed, fixed)
            # Where there is no room for whole lengths, they are rounded with the rest.
            with suppress(NoSolution):
                changes = self._solve(solver)
        return np.floor(changes + 0.5 + _NOISE)

    def _constrain(self, excess: Linear, most: float, weight: float | None) -> None:
        if weight is not None:
            excess += self.variable(0, weight)
        self._rows.append((excess, most))

    def _build_solver(self, bounds: Sequence[tuple[float, float]]) -> "Highs":
        """Each variable has a column for its increase and one for its decrease. Both cost."""
        from highspy import Highs

        solver = Highs()  # type: ignore[no-untyped-call]
        count = len(self._values)
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("solver", "simplex")
        solver.setOptionValue("simplex_iteration_limit", WORK_LIMIT // len(bounds))
        every = np.arange(2 * count, dtype=np.int32)
        solver.addVars(len(every), np.zeros(len(every)), np.full(len(every), math.inf))
        solver.changeColsCost(len(every), every, np.array(self._weights * 2, float))
        terms = [row.terms for row, _ in self._rows]
        variables = np.fromiter(chain.from_iterable(terms), np.int32)
        factors = np.fromiter(chain.from_iterable(map(dict.values, terms)), float)
        starts = np.fromiter(accumulate(map(len, terms[:-1]), initial=0), np.int32)
        low, high = np.array(bounds).T
        columns = np.column_stack([variables, variables + count]).ravel()
        entries = np.column_stack([factors, -factors]).ravel()
        solver.addRows(len(bounds), low, high, len(columns), 2 * starts, columns, entries)
        return solver

    @staticmethod
    def _solve(solver: "Highs") -> NDArray[np.float64]:
        from highspy import HighsModelStatus

        solver.run()
        if (status := solver.getModelStatus()) == HighsModelStatus.kIterationLimit:
            raise NoSolution("placing so many boxes is past the work limit")
        if status != HighsModelStatus.kOptimal:
            raise NoSolution("no placement meets all that is required")
        rises, falls = np.array(solver.getSolution().col_value).reshape(2, -1)
        return np.asarray(rises - falls)
