"""The usual sizes of tiles and of text on each level."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from .parts import ACROSS, REACH, TOLERANCE, Part, Series, Slip, Tree, middle
from .voting import Scale, usual_values

_TILE = Scale(lambda usual: 0.3 * usual)
_TEXT = Scale(lambda usual: 0.35 * usual, same=1, distinct=1)
_TEXT_STEPS = 4  # Text sizes are voted on in quarters of a pixel.


def measure_text(tree: Tree) -> None:
    sizes = {
        part: max(run.size for run in part.element.lettering.runs)
        for part in tree.parts
        if part.element and part.element.lettering.runs
    }
    samples = [(part.level, part.owner, size * _TEXT_STEPS) for part, size in sizes.items()]
    exact = {round(size * _TEXT_STEPS): size for size in sizes.values()}
    slips = []
    for (part, size), steps in zip(sizes.items(), usual_values(samples, _TEXT), strict=True):
        part.usual_text_size = usual = exact[round(steps)]
        if abs(size - usual) * _TEXT_STEPS > _TEXT.distinct:
            slips.append(Slip("text size", ACROSS, [part], size, usual, []))
    tree.add(slips)


def measure_tiles(tree: Tree, axis: int) -> None:
    if axis == ACROSS:
        _find_peers(tree)
    # Among containers, a box on its own is a banner or a side title, and like nothing else.
    rows = (row for part in tree.parts for row in part.rows)
    apart = {
        part
        for row in rows
        if len(row) == 1 or not all(part.is_tile for part in row)
        for part in row
        if part.level[1] != "tile"
    }
    tiles = [
        (series, part)
        for series in tree.series(axis)
        for line in series.lines
        for part in _voters(line.members, axis)
        if part not in apart
    ]
    samples = [((part.level, series.peers), series, part.size[axis]) for series, part in tiles]
    slips = []
    for (series, part), usual in zip(tiles, usual_values(samples, _TILE), strict=True):
        part.usual_size[axis], part.kind[axis] = usual, (part.level, series.peers, usual)
        if abs(part.size[axis] - usual) > TOLERANCE:
            slips.append(Slip("size", axis, [part], part.size[axis], usual, []))
    tree.add(slips)


def _voters(line: list[Part], axis: int) -> Iterable[Part]:
    """The tiles whose size is their own: not a span's, nor that of a container beside them."""
    taken = {round(part.size[axis]) + by for part in line if part.members for by in range(-2, 3)}
    for part in line:
        if part.is_tile and not part.spans(axis) and round(part.size[axis]) not in taken:
            yield part


def _find_peers(tree: Tree) -> None:
    """Rows that must fill a given width share it out, so only those of one length are alike."""
    stretched: set[Part] = set()
    widths: dict[Hashable, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for part in tree.parts:
        for series in part.series[ACROSS]:
            last = max(series.members, key=lambda member: member.end[ACROSS])
            series.fills = part.end[ACROSS] - last.end[ACROSS] < last.reach(ACROSS)
        full_rows = [row for row in part.rows if part.end[ACROSS] - row[-1].end[ACROSS] < REACH]
        if len(full_rows) > 1 or part in stretched:
            stretched.update(member for row in full_rows for member in row)
        for series in part.series[ACROSS]:
            if series.fills and (part in stretched or len(part.series[ACROSS]) > 1):
                series.peers = len(series.lines)
                widths[series.members[0].level][len(series.lines)].append(_width(series))
    usual = {level: {n: middle(own) for n, own in by.items()} for level, by in widths.items()}
    for series in tree.series(ACROSS):
        if known := usual.get(series.members[0].level):
            misses = {count: abs(width - _width(series)) for count, width in known.items()}
            nearest = min(misses, key=misses.__getitem__)
            if series.peers is None or (len(series.lines) == 1 and misses[nearest] <= TOLERANCE):
                series.peers = nearest


def _width(series: Series) -> float:
    return middle(part.size[ACROSS] for part in series.members if not part.last_column)
