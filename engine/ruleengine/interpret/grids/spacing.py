"""The usual insets and gaps on each level, and the boxes that are not where those put them."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from .parts import ACROSS, REACH, TOLERANCE, Line, Part, Series, Slip, Tree, middle
from .voting import Sample, Scale, usual_values

_INSET = Scale(lambda _: 12)
_GAP = Scale(lambda usual: min(max(usual, 12), REACH))
_BANNER = 3  # A tile this many times as long as the next is a banner or a side title.


def measure_spacing(tree: Tree, axis: int) -> None:
    everything = tree.series(axis)
    _vote([each for series in everything for each in _insets(series)], _INSET)
    _vote([each for series in everything for each in _gaps(series)], _GAP)
    for series in everything:
        if not _is_exact(series):
            slips = list(_slips(series))
            tree.slips += (slip for slip in slips if slip.measure != "gap")
            tree.add(slip for slip in slips if slip.measure == "gap")
            tree.slips += _uneven_spans(series) if axis == ACROSS else ()


def _is_exact(series: Series) -> bool:
    """Each box is just where it should be, as in most grids. That is quick to see."""
    axis, end = series.axis, series.owner.start[series.axis]
    for line in series.lines:
        if line.space is None:
            return False
        start, size = end + line.space, line.members[0].size[axis]
        for part in line.members:
            if part.start[axis] != start or not size == part.size[axis] == part.usual_size[axis]:
                return False
        end = start + size
    return True


def _vote(measured: Sequence[tuple[Line, Sample]], scale: Scale) -> None:
    spaces: dict[Line, list[float]] = {}
    usual = usual_values([sample for _, sample in measured], scale)
    for (line, _), space in zip(measured, usual, strict=True):
        spaces.setdefault(line, []).append(space)
    for line, own in spaces.items():
        line.space = middle(own)


def _insets(series: Series) -> Iterator[tuple[Line, Sample]]:
    owner, axis, first = series.owner, series.axis, series.lines[0]
    for part in first.members if owner.element else ():
        yield first, (owner.level, series, part.start[axis] - owner.start[axis])


def _gaps(series: Series) -> Iterator[tuple[Line, Sample]]:
    """Each box votes with its distance from the line before."""
    axis, level = series.axis, _level(series)
    for before, line in pairwise(series.lines):
        # A lone container of the wrong size has most likely left its neighbour where it was.
        first, *others = before.members
        is_lone = first.is_container and not others
        is_in_the_way = before.start + first.usual_size[axis] > line.start >= first.end[axis]
        extent = first.usual_size[axis] if is_lone and not is_in_the_way else _extent(before, axis)
        end = before.start + extent
        gaps = [part.start[axis] - end for part in line.members]
        if not _is_set_apart(before, line, middle(gaps), axis):
            yield from ((line, (level, series, gap)) for gap in gaps)


def _level(series: Series) -> Hashable:
    has_containers = not all(part.is_tile for part in series.members)
    return series.members[0].level[0], has_containers, series.peers


def _is_set_apart(before: Line, line: Line, gap: float, axis: int) -> bool:
    """There is room for a box between them, or they are things of different sorts."""
    first, second = before.members[0], line.members[0]
    is_hole = gap >= min(first.size[axis], second.size[axis])
    sizes = sorted(part.size[1 - axis] for part in (first, second))
    is_banner = first.is_tile and second.is_tile and sizes[1] > _BANNER * sizes[0]
    is_unlike = first.level != second.level or (
        is_banner and (axis == ACROSS or first.level[1] != "tile")
    )
    return is_hole or (is_unlike and gap > TOLERANCE)


def _extent(line: Line, axis: int) -> float:
    """How thick a line is as drawn. A single box of the wrong size does not make it thicker."""
    sizes = [(part.usual_size[axis], part.size[axis]) for part in _single(line, axis)]
    return max(sizes, key=lambda size: (size[0], -abs(size[1] - size[0])))[1]


def _single(line: Line, axis: int) -> list[Part]:
    return [part for part in line.members if not part.spans(axis)]


def _slips(series: Series) -> Iterator[Slip]:
    """Walk along the lines, each of which tells where the next should stand."""
    axis, lines = series.axis, series.lines
    ends = [series.owner.start[axis]]
    for n, line in enumerate(lines):
        places = [] if line.space is None else [end + line.space for end in ends]
        starts = [part.start[axis] for part in line.members]
        miss, place, line.start = min(
            ((abs(start - place), place, start) for place in places for start in starts),
            default=(0, 0, line.start),
        )
        if miss > max(part.reach(axis) for part in line.members) and line.start > min(ends):
            line.space, line.start = None, middle(starts)
        elif miss > TOLERANCE and _follows(lines[n + 1 : n + 2], _ends(line, place, axis), axis):
            line.start = place
        elif miss > TOLERANCE and line.space is not None:
            before = _single(lines[n - 1], axis) if n else []
            value = line.space + line.start - place
            yield Slip("gap" if n else "inset", axis, line.members, value, line.space, before)
        yield from _out_of_line(line, axis)
        ends = _ends(line, line.start, axis)


def _ends(line: Line, start: float, axis: int) -> list[float]:
    """The next line may follow its boxes as they are, or as they should be."""
    parts = _single(line, axis)
    sizes = {max(p.usual_size[axis] for p in parts), max(p.size[axis] for p in parts)}
    return [start + size for size in sorted(sizes | {_extent(line, axis)})]


def _follows(following: Sequence[Line], ends: Sequence[float], axis: int) -> bool:
    return any(
        abs(part.start[axis] - end - line.space) <= TOLERANCE
        for line in following
        if line.space is not None
        for part in line.members
        for end in ends
    )


def _out_of_line(line: Line, axis: int) -> Iterator[Slip]:
    keeping = [p for p in line.members if abs(p.start[axis] - line.start) <= TOLERANCE]
    strays: dict[int, list[Part]] = {}
    for part in line.members:
        offset = part.start[axis] - line.start
        is_meant = keeping and _is_lined_up_otherwise(part, keeping[0], axis)
        if TOLERANCE < abs(offset) <= part.reach(axis) and not is_meant:
            strays.setdefault(round(offset), []).append(part)
    for parts in strays.values():
        is_zigzag = len(line.members) > 4 and parts in (line.members[::2], line.members[1::2])
        if not is_zigzag:
            yield Slip("line", axis, parts, parts[0].start[axis], line.start, keeping)


def _is_lined_up_otherwise(part: Part, other: Part, axis: int) -> bool:
    """Boxes of different sizes may share their centres or their far sides."""
    apart = part.start[axis] - other.start[axis]
    larger = part.size[axis] - other.size[axis]
    return min(abs(apart + larger / 2), abs(apart + larger)) <= 1


def _uneven_spans(series: Series) -> Iterator[Slip]:
    for line in series.lines:
        for part in line.members:
            if last := part.last_column:
                drawn = last.start + _extent(last, ACROSS) - line.start
                misses = (
                    abs(end - line.start - part.size[ACROSS])
                    for end in _ends(last, last.start, ACROSS)
                )
                if (miss := min(misses)) > TOLERANCE and (part.level[1] == "tile" or miss <= REACH):
                    part.usual_size[ACROSS] = drawn
                    yield Slip("size", ACROSS, [part], part.size[ACROSS], drawn, [])
