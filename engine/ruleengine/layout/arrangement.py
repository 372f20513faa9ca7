"""The relations between elements that a repair must keep: nesting, order and alignment."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from .._model import Box, Element
from ..editing.board import Board
from ..inputs import Flags, Floats
from .needs import Apart, Inside, Need, Size
from .shapes import bounds, footprint

FLUSH = 1.0
"""Edges that are this near each other touch, or are in line."""
_MAX_ALIGNED_GAP = 520  # Things further apart than this are not seen to be in line.
_MAX_CAPTION_GAP = 25
_ORDERED_NEIGHBOURS = 4


class Arrangement:
    """The relations as matrices, with a row and a column for each element.

    They describe the page as it will be once the needs are met. For example, two boxes that overlap
    but are to be moved `Apart` count as clear of each other.
    """

    def __init__(self, elements: Sequence[Element], needs: Sequence[Need]) -> None:
        self.elements = elements
        self.rows = {element.id: row for row, element in enumerate(elements)}
        sized = {need.element for need in needs if isinstance(need, Size)}
        self.boxes: list[Box] = [
            footprint(e) if e.role == "text" and e.id not in sized else Board.box(e)
            for e in elements
        ]
        """Bare text is only as large as its words."""
        self.bounds, self.footprints = bounds(self.boxes), bounds(map(footprint, elements))
        self.gaps, self.clearances = _gaps(self.bounds), _gaps(self.footprints)
        """For each axis, from the end of one box (or footprint) to the start of another."""
        self.parted = self._pair_matrix(
            [(n.first, n.second) for n in needs if isinstance(n, Apart)]
        )
        """The pairs that an `Apart` names, both ways round."""
        self.parted |= self.parted.T
        self.brought_in = self._pair_matrix(
            [(n.container, n.element) for n in needs if isinstance(n, Inside)]
        )
        """The container (row) and the element (column) of each `Inside`."""
        self.holds = self._containment()
        """The row's element contains the column's, at any depth."""
        apart = (np.maximum(self.gaps, self.gaps.transpose(0, 2, 1)) >= -FLUSH).any(0)
        self.is_clear = (apart | self.parted) & ~(self.holds | self.holds.T)
        """The two neither overlap nor nest."""

    def members(self) -> Iterator[tuple[int, list[int]]]:
        """Each element that holds others, with those that it holds directly."""
        direct = self.holds & ~_compose(self.holds, self.holds)
        for row in np.flatnonzero(direct.any(1)).tolist():
            yield row, np.flatnonzero(direct[row]).tolist()

    def straddlers(self) -> Iterator[tuple[int, int]]:
        """The pairs that overlap in part and are meant to, the smaller element first."""
        meet = ~(self.is_clear | self.holds | self.holds.T)
        areas = np.array([box.area for box in self.boxes])
        for a, b in np.argwhere(np.triu(meet, 1)).tolist():
            yield (a, b) if areas[a] <= areas[b] else (b, a)

    def captions(self) -> Iterator[tuple[int, int]]:
        """Each free text that is right beside a shape, with the nearest such shape."""
        roles = np.array([element.role for element in self.elements])
        gaps = np.maximum(self.clearances, self.clearances.transpose(0, 2, 1))
        faces = (gaps.min(0) < 0) & self.is_clear & ~self.parted & (roles != "container")
        distances = np.where(faces & (roles != "text"), gaps.max(0), np.inf)
        for text in np.flatnonzero(
            (roles == "text") & (distances.min(1) <= _MAX_CAPTION_GAP)
        ).tolist():
            yield text, int(distances[text].argmin())

    def neighbours(self) -> Iterator[tuple[int, int, int]]:
        """An axis and two elements, of which the first must stay before the second on that axis.

        A pair is left out if other pairs imply it: through the container of one of the two, or
        through an element between them.
        """
        within = _compose(self.holds.T, self.is_clear)
        wanted = self.is_clear & ~within & ~within.T
        widest = np.maximum(self.clearances, self.clearances.transpose(0, 2, 1))
        axes = widest.argmax(0)
        for axis in (0, 1):
            middles = self.bounds[:, axis] + self.bounds[:, axis + 2] + 1e-6 * np.arange(len(axes))
            before = wanted & (axes == axis) & (middles[:, None] < middles)
            is_implied = _compose(before, before) & ~self.parted
            for first, second in np.argwhere(before & ~is_implied).tolist():
                yield axis, first, second

    def successions(self, axis: int) -> Iterator[tuple[int, int]]:
        """Solid elements anywhere on the page, each with the few that come next along an axis."""
        nodes = np.array([element.role == "node" for element in self.elements])
        gaps = np.where((self.gaps[axis] >= 0) & nodes & nodes[:, None], self.gaps[axis], np.inf)
        nearest = np.argsort(gaps, 1, kind="stable")[:, :_ORDERED_NEIGHBOURS]
        for first, followers in enumerate(nearest.tolist()):
            for second in followers:
                if gaps[first, second] < _MAX_ALIGNED_GAP / 4:
                    yield first, second

    def in_line(self, axis: int, share: float, rows: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Consecutive elements that are aligned at their start (0), middle (0.5) or end (1)."""
        lines: dict[int, list[int]] = {}
        for row in rows:
            box = self.boxes[row]
            lines.setdefault(round(box[axis] + share * box[axis + 2]), []).append(row)
        for line in lines.values():
            for a, b in pairwise(sorted(line, key=lambda row: self.boxes[row][1 - axis])):
                is_parted_so = self.parted[a, b] and self._parting_axis(a, b) == axis
                if (
                    self.gaps[1 - axis, a, b] < _MAX_ALIGNED_GAP
                    and self.is_clear[a, b]
                    and not is_parted_so
                ):
                    yield a, b

    def evenly_spaced(self, axis: int) -> Iterator[tuple[int, int, int]]:
        """Each run of three siblings along an axis whose two gaps are equal."""
        rows = [row for row, e in enumerate(self.elements) if e.role in ("node", "container")]
        by_holders: dict[bytes, list[int]] = {}
        for row in rows:
            by_holders.setdefault(self.holds[:, row].tobytes(), []).append(row)
        for siblings in by_holders.values():
            following = dict(self.in_line(1 - axis, 0.5, siblings))
            for first, middle in following.items():
                if (last := following.get(middle)) is not None:
                    gap, other = self.gaps[axis, (first, middle), (middle, last)]
                    if gap > FLUSH and abs(gap - other) <= FLUSH:
                        yield first, middle, last

    def _parting_axis(self, a: int, b: int) -> int:
        return int(np.maximum(self.clearances[:, a, b], self.clearances[:, b, a]).argmax())

    def _pair_matrix(self, pairs: Sequence[tuple[str, str]]) -> Flags:
        matrix = np.zeros((len(self.elements),) * 2, bool)
        for a, b in pairs:
            matrix[self.rows[a], self.rows[b]] = True
        return matrix

    def _containment(self) -> Flags:
        outer, inner = self.bounds[:, None], self.bounds[None]
        holds = (
            (outer[..., :2] <= inner[..., :2] + FLUSH) & (inner[..., 2:] <= outer[..., 2:] + FLUSH)
        ).all(2)
        # If two elements have the same box, the earlier one contains the later.
        sizes = np.array(
            [box.width + box.height - 1e-6 * row for row, box in enumerate(self.boxes)]
        )
        can_hold = np.array([e.role != "text" or "row" in e.traits for e in self.elements])
        holds &= (sizes[:, None] > sizes) & can_hold[:, None] & ~self.parted
        # What is brought into a container takes its contents along, and leaves its old containers.
        for container, row in np.argwhere(self.brought_in).tolist():
            moved = holds[row] | (np.arange(len(holds)) == row)
            holders = holds[:, container] | (np.arange(len(holds)) == container)
            holds[np.ix_(~moved, moved)] = holders[~moved, None]
        return np.asarray(holds)


def _gaps(boxes: Floats) -> Floats:
    return np.asarray(boxes.T[:2, None, :] - boxes.T[2:, :, None])


def _compose(first: Flags, second: Flags) -> Flags:
    """The composition of two relations: a to c, if some b has `first[a, b]` and `second[b, c]`."""
    return np.asarray(first.astype(np.float32) @ second.astype(np.float32) > 0)
