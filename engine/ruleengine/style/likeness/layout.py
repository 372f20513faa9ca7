"""Where things lie, as a cloud of landmarks that two diagrams can be compared by.

Landmarks are counted on a coarse grid, so nothing has to be matched with anything, a nudge costs
little, and the time grows in step with the diagrams.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import isqrt

import numpy as np

from ..._index import Floats
from ...inputs.geometry import Geometry

_CORNERS = ((0, 1), (2, 1), (2, 3), (0, 3))  # Columns of the bounds.
_LINK = len(_CORNERS)
_FEWEST_CELLS = 12  # To a side. On a printed page a cell is then about the size of a box.


def landmarks(pages: Sequence[Geometry]) -> Floats:
    """Rows of x, y and kind: the four corners of each element, and the middle of each link."""
    parts = [np.insert(at, 2, kind, axis=1) for page in pages for kind, at in _by_kind(page)]
    return np.vstack([np.empty((0, 3)), *parts])


def _by_kind(page: Geometry) -> Iterator[tuple[int, Floats]]:
    for kind, columns in enumerate(_CORNERS):
        yield kind, page.bounds[:, columns]
    links = (link for link in page.diagram.links if link.drawn)
    ends = ([page.position.get(end or "") for end in (link.source, link.target)] for link in links)
    rows = np.array([pair for pair in ends if None not in pair], np.intp).reshape(-1, 2)
    yield _LINK, page.bounds[rows].reshape(-1, 4, 2).mean(1)


def agreement(candidate: Floats, reference: Floats) -> float | None:
    """The share of landmarks that coincide, or None if neither diagram has any.

    The candidate is tried where it lies, which suits a copy that has grown, and fitted to the
    reference's extent, which suits one that was moved or scaled. The better counts.
    """
    if not (len(candidate) and len(reference)):
        return 0 if len(candidate) or len(reference) else None
    cells = max(_FEWEST_CELLS, isqrt(len(reference)))
    wanted = _density(reference, reference, cells)
    found = (_density(candidate, frame, cells) for frame in (reference, candidate))
    return max(float(np.minimum(wanted, each).sum()) for each in found)


def _density(marks: Floats, frame: Floats, cells: int) -> Floats:
    """Each landmark is shared among the four nearest crossings of a grid laid over `frame`."""
    origin, extent = frame[:, :2].min(0), np.maximum(np.ptp(frame[:, :2], axis=0), 1)
    # A rim one cell wide gathers all that lies outside the frame.
    spots = np.clip((marks[:, :2] - origin) / extent * cells + 1, 0, cells + 2)
    whole, part = np.divmod(spots, 1)
    density = np.zeros((_LINK + 1, cells + 4, cells + 4))
    for step in product((0, 1), repeat=2):
        crossings = np.column_stack((marks[:, 2], whole + step)).astype(np.intp)
        np.add.at(density, tuple(crossings.T), np.where(step, part, 1 - part).prod(1))
    return density / len(marks)
