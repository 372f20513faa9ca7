"""Finds the scale and offset that map drawn centres onto the picture's, ignoring outliers."""

from typing import NamedTuple

import numpy as np

from ruleengine.inputs import Floats, Indices

# Each round drops one outlier, or one for every so many already dropped, so that rounds stay few.
_BATCH_DIVISOR = 25
_MAX_RETRIES = 3  # Each costs a whole further fit.
_ROUNDS = 80  # Enough to find a scale to 14 digits.
# A sum of squares this small, as a share of the whole, is only rounding.
_NOISE = 1e-12


class Fit(NamedTuple):
    scale: float
    offset: Floats
    axis_scales: tuple[float | None, ...]
    """The scale on x alone and on y alone; None if all centres are level on that axis."""
    kept: Indices
    residuals: Floats
    """For every centre, kept or not."""


def robust_fit(drawn: Floats, read: Floats, precision: float) -> Fit | None:
    """A least-squares fit that ignores outliers.

    A box that is very far off pulls the fit towards itself, so that the others look worse than it
    does. So the fit is tried again without the most influential boxes. A retry wins if fewer boxes,
    and under half of them, are then out of place.
    """

    def outliers(fit: Fit | None) -> int:
        return int((fit.residuals.round(6) > precision).sum()) if fit else len(drawn)

    start = np.arange(len(drawn))
    best = _trimmed(drawn, read, start, precision)
    for absent in range(1, _MAX_RETRIES + 1):
        to_beat = min(outliers(best), len(drawn) / 2)
        if absent >= to_beat:
            break
        start = np.delete(start, _most_influential(drawn[start], read[start]))
        if outliers(other := _trimmed(drawn, read, start, precision)) < to_beat:
            best = other
    return best


def _trimmed(drawn: Floats, read: Floats, kept: Indices, precision: float) -> Fit | None:
    """Drop the furthest centre while it is further off than `precision`, until half are left."""
    fewest = max(2, (len(drawn) + 1) // 2)
    while fit := _least_squares(drawn, read, kept):
        misses = fit.residuals[kept].round(6)
        if misses.max() <= precision or len(kept) <= fewest:
            break
        batch = min(max(1, (len(drawn) - len(kept)) // _BATCH_DIVISOR), len(kept) - fewest)
        worst = np.argsort(-misses, kind="stable")[:batch]
        kept = np.delete(kept, worst[misses[worst] > precision])
    return fit


def _least_squares(drawn: Floats, read: Floats, kept: Indices) -> Fit | None:
    if len(kept) < 2:
        return None
    ours, theirs = _centred(drawn[kept]), _centred(read[kept])
    if not (scale := _slope(ours, theirs)) or scale < 0:
        return None
    offset = read[kept].mean(0) - scale * drawn[kept].mean(0)
    axis_scales = tuple(map(_slope, ours.T, theirs.T))
    return Fit(scale, offset, axis_scales, kept, np.hypot(*(scale * drawn + offset - read).T))


def _slope(ours: Floats, theirs: Floats) -> float | None:
    return float(np.vdot(ours, theirs) / np.vdot(ours, ours)) if ours.any() else None


def _centred(points: Floats) -> Floats:
    """Rounded, so that points which coincide or are level give an exact zero."""
    return np.asarray(points - points.mean(0)).round(9)


def _most_influential(drawn: Floats, read: Floats) -> int:
    """The index of the centre whose removal most reduces the sum of squared errors."""
    ours, theirs = _centred(drawn), _centred(read)

    def without_each(a: Floats, b: Floats) -> Floats:
        products = (a * b).sum(1)
        return np.asarray(products.sum() - products * len(a) / (len(a) - 1))

    spread, agreement = without_each(ours, ours), without_each(ours, theirs)
    usable = (spread > _NOISE * np.vdot(ours, ours)) & (agreement > 0)
    explained = np.divide(agreement**2, spread, out=np.zeros(len(ours)), where=usable)
    return int(np.where(usable, without_each(theirs, theirs) - explained, np.inf).argmin())


def least_worst_error(drawn: Floats, read: Floats) -> float:
    """The smallest maximum error of any edge, over all scales and offsets. Rows are bounds."""
    ours, theirs = drawn.reshape(-1, 2), read.reshape(-1, 2)

    def worst(scale: float) -> float:
        return float(np.ptp(theirs - scale * ours, axis=0).max()) / 2

    # It is convex in the scale, so a third of the range can be ruled out in each round.
    low, high = 0.0, 2 * float(np.ptp(theirs, axis=0).max() / (np.ptp(ours, axis=0).max() or 1))
    for _ in range(_ROUNDS):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if worst(left) < worst(right) else (left, high)
    return worst(low)
