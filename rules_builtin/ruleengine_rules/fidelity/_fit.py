"""The one scale and offset that carry drawn centres onto those of the picture, despite strays."""

from typing import NamedTuple

import numpy as np

from ruleengine import Floats, Indices

# Sums of squares this close, as a share of the whole, differ only by rounding.
_TIE = 1e-12
# Once strays are many, each round drops one more for this many already gone, so rounds stay few.
_SINGLY = 25


class Fit(NamedTuple):
    scale: float
    offset: Floats
    axis_scales: tuple[float | None, ...]
    """The same quotient on x alone and on y alone; None where all centres are level."""
    kept: Indices
    residuals: Floats
    """For every centre, kept or not."""


def robust_fit(drawn: Floats, read: Floats, precision: float) -> Fit | None:
    """Least squares, leaving out strays while any centre is further off than `precision`."""
    kept, fewest = np.arange(len(drawn)), max(2, (len(drawn) + 1) // 2)
    while len(kept) >= 2:
        ours, theirs = _centred(drawn[kept]), _centred(read[kept])
        if not (spread := np.vdot(ours, ours)):
            break
        scale = float(np.vdot(ours, theirs) / spread)
        misses = np.linalg.norm(scale * ours - theirs, axis=1).round(6)
        if misses.max() <= precision or len(kept) == fewest:
            return _finished(drawn, read, kept, scale) if scale > 0 else None
        batch = min((len(drawn) - len(kept)) // _SINGLY, len(kept) - fewest)
        if batch > 1:
            worst = np.argsort(-misses, kind="stable")[:batch]
            kept = np.delete(kept, worst[misses[worst] > precision])
        else:
            kept = np.delete(kept, _stray(ours, theirs, misses))
    return None


def _centred(points: Floats) -> Floats:
    """Rounded, so that points which coincide or are level give an exact zero."""
    return np.asarray(points - points.mean(0)).round(9)


def _stray(ours: Floats, theirs: Floats, misses: Floats) -> int:
    """The centre without which the others fit best; of equals, the furthest off, then the first.

    The largest miss alone would not do: a box that is far astray drags the fit to itself.
    """

    def without_each(a: Floats, b: Floats) -> Floats:
        products = np.einsum("ij,ij->i", a, b)
        return np.asarray(products.sum() - products * len(a) / (len(a) - 1))

    spread, agreement = without_each(ours, ours), without_each(ours, theirs)
    usable = (spread > _TIE * np.vdot(ours, ours)) & (agreement > 0)
    explained = np.divide(agreement**2, spread, out=np.zeros(len(ours)), where=usable)
    left = np.where(usable, without_each(theirs, theirs) - explained, np.inf)
    best = left <= left.min() + _TIE * np.vdot(theirs, theirs)
    return int(np.where(best, misses, -1).argmax())


def _finished(drawn: Floats, read: Floats, kept: Indices, scale: float) -> Fit:
    offset = read[kept].mean(0) - scale * drawn[kept].mean(0)
    axes = zip(_centred(drawn[kept]).T, _centred(read[kept]).T, strict=True)
    scales = tuple(float(a @ b / (a @ a)) if a.any() else None for a, b in axes)
    return Fit(scale, offset, scales, kept, np.hypot(*(scale * drawn + offset - read).T))
