"""For rules that judge many pairs of parts, and report each pair of wholes once."""

import numpy as np

from ruleengine.inputs import Floats, Indices


def first_of_each(one: Indices, other: Indices, rank: Floats | None = None) -> Indices:
    """For each distinct pair, the place where it occurs with the lowest rank, or else first."""
    order = np.arange(len(one)) if rank is None else np.argsort(rank, kind="stable")
    keys = one * (other.max(initial=0) + 1) + other
    return order[np.unique(keys[order], return_index=True)[1]]
