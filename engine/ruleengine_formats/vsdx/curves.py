"""Points along Visio's curves. Each function leaves out the point at which its curve starts."""

import cmath
import math
from bisect import bisect_right
from collections.abc import Sequence

_ARC_STEP = math.radians(11.25)
_STEPS_PER_CONTROL = 6
_HIGHEST_DEGREE = 25  # Visio's own limit.
_FLAT = 1e-7


def arc(start: complex, through: complex, end: complex) -> list[complex]:
    """Along the circle through three points. Three in a line give a straight line."""
    a, b = through - start, end - start
    cross = a.real * b.imag - a.imag * b.real
    if abs(cross) <= _FLAT * max(abs(a) * abs(b), _FLAT):
        return [end]
    centre = start + 1j * (a * abs(b) ** 2 - b * abs(a) ** 2) / (2 * cross)
    sweep = cmath.phase((end - centre) / (start - centre)) % math.tau
    sweep -= math.tau * (cross < 0)
    steps = max(1, round(abs(sweep) / _ARC_STEP))
    turns = (cmath.rect(1, sweep * step / steps) for step in range(1, steps))
    return [*(centre + (start - centre) * turn for turn in turns), end]


def elliptical_arc(
    start: complex, through: complex, end: complex, angle: float, ratio: float
) -> list[complex]:
    """The ellipse's first axis lies at `angle`, and is `ratio` times as long as the other."""
    turn, ratio = cmath.rect(1, angle), ratio if abs(ratio) > _FLAT else 1
    upright = (point / turn for point in (start, through, end))
    circular = arc(*(complex(point.real / ratio, point.imag) for point in upright))
    return [*(complex(point.real * ratio, point.imag) * turn for point in circular[:-1]), end]


def ellipse(centre: complex, one: complex, other: complex) -> list[complex]:
    """All the way round, from and to `one`. It and `other` are the ends of two axes."""
    angles = (step * _ARC_STEP for step in range(1, round(math.tau / _ARC_STEP)))
    a, b = one - centre, other - centre
    return [*(centre + a * math.cos(angle) + b * math.sin(angle) for angle in angles), one]


def spline(
    controls: Sequence[complex], weights: Sequence[float], knots: Sequence[float], degree: int
) -> list[complex]:
    """A NURBS, by de Boor's algorithm. Visio leaves out the repeats of the last knot."""
    count = len(controls)
    knots = [*knots, *[knots[-1]] * count][: 2 * count]
    is_sound = 0 < degree < min(count, _HIGHEST_DEGREE + 1) and min(weights) > _FLAT
    if not is_sound or knots != sorted(knots) or knots[degree] == knots[count]:
        return list(controls[1:])
    weighted = [control * weight for control, weight in zip(controls, weights, strict=True)]
    # A step costs the square of the degree, so a high degree gets fewer.
    steps = max(2, _STEPS_PER_CONTROL * count * 9 // max(degree**2, 9))
    points = []
    for step in range(1, steps):
        at = knots[degree] + (knots[count] - knots[degree]) * step / steps
        span = min(bisect_right(knots, at), count) - 1
        weight = _blend(weights, knots, degree, span, at).real
        points.append(_blend(weighted, knots, degree, span, at) / (weight or 1))
    return [*points, controls[-1]]


def _blend(
    values: Sequence[complex], knots: Sequence[float], degree: int, span: int, at: float
) -> complex:
    first = span - degree
    blended = list(values[first : span + 1])
    for level in range(degree):
        for index in range(degree, level, -1):
            low, high = knots[first + index], knots[span + index - level]
            share = (at - low) / (high - low) if high > low else 0
            blended[index] = blended[index - 1] * (1 - share) + blended[index] * share
    return blended[degree]
