"""Keeping a pool exactly filled by its lanes, whichever of them is given a new box."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from .._edits import Move, Resize
from .._model import Box, Element

_FLUSH = 1


class Pool(NamedTuple):
    id: str
    lanes: tuple[str, ...]
    axis: int
    """Along which the lanes follow each other: 0 for x, 1 for y."""


def pool_of(element: Element, children: Sequence[Element]) -> Pool | None:
    """A pool's lanes lie side by side, and fill all of it but its header."""
    boxes = {c.id: c.box for c in children if c.box and c.drawn and c.role == "container"}
    if not (boxes and (pool := element.box)):
        return None
    for axis in (1, 0):
        across = 1 - axis
        spanning = [id for id, box in boxes.items() if _ends_with(box, pool, across)]
        lanes = sorted(spanning, key=lambda id: boxes[id][axis])
        if not (lanes and _ends_with(boxes[lanes[-1]], pool, axis)):
            continue
        first = boxes[lanes[0]]
        are_side_by_side = all(
            _meet(_end(a, axis), b[axis]) and _meet(a[across], b[across])
            for a, b in pairwise(boxes[id] for id in lanes)
        )
        if are_side_by_side and (_meet(first.x, pool.x) or _meet(first.y, pool.y)):
            return Pool(element.id, tuple(lanes), axis)
    return None


def refitted(
    pool: Pool, before: Mapping[str, Box], now: Mapping[str, Box]
) -> Iterator[Move | Resize]:
    """The edits that make a pool and its lanes fit again, given their boxes before and now.

    A side that several of them share goes as far out as any that has changed. A lane that grows
    pushes the later ones on, with all that is in them.
    """
    axis, across = pool.axis, 1 - pool.axis
    first, last = pool.lanes[0], pool.lanes[-1]

    def shift_of_start(ids: Sequence[str], axis: int) -> float:
        return min(filter(None, (now[id][axis] - before[id][axis] for id in ids)), default=0)

    def shift_of_end(ids: Sequence[str], axis: int) -> float:
        shifts = (round(_end(now[id], axis) - _end(before[id], axis), 6) for id in ids)
        return max(filter(None, shifts), default=0)

    everything = (pool.id, *pool.lanes)
    near, far = shift_of_start(everything, across), shift_of_end(everything, across)

    def fitted(id: str, start: float, end: float) -> Box:
        sides = before[id][across] + near, _end(before[id], across) + far
        xs, ys = (sides, (start, end)) if axis else ((start, end), sides)
        return Box.around(*zip(xs, ys, strict=True))

    shift = top = shift_of_start((pool.id, first), axis)
    for lane in pool.lanes:
        start, box = before[lane][axis] + shift, now[lane]
        if (push := round(start - box[axis], 6)) > 0:
            step = (0, push) if axis else (push, 0)
            yield Move(lane, *step)
            box = box.moved(*step)
        shift = _end(box, axis) - _end(before[lane], axis)
        # A pool that grew along with its last lane only did so to hold it.
        if lane == last and not shift:
            shift = max(0, shift_of_end([pool.id], axis))
        yield from _resize(lane, box, fitted(lane, start, _end(before[lane], axis) + shift))
    old = before[pool.id]
    whole = fitted(pool.id, old[axis] + top, _end(old, axis) + shift)
    yield from _resize(pool.id, now[pool.id], whole)


def _resize(id: str, box: Box, wanted: Box) -> Iterator[Resize]:
    if any(round(a - b, 6) for a, b in zip(box, wanted, strict=True)):
        yield Resize(id, wanted)


def _end(box: Box, axis: int) -> float:
    return box[axis] + box[axis + 2]


def _ends_with(lane: Box, pool: Box, axis: int) -> bool:
    return _meet(_end(lane, axis), _end(pool, axis))


def _meet(a: float, b: float) -> bool:
    return abs(a - b) <= _FLUSH
