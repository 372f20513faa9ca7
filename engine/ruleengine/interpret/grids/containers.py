"""The usual size of containers: that of others on the level, or what the content needs."""

from collections import Counter

from .parts import ACROSS, DOWN, REACH, TOLERANCE, Level, Part, Slip, Tree, middle
from .voting import Scale, usual_values

_CONTAINER = Scale(lambda usual: 0.12 * usual)


def measure_containers(tree: Tree, axis: int) -> None:
    containers = _containers(tree, axis)
    samples = [(part.level, part, part.size[axis]) for part in containers]
    insets = Counter((part.level, round(part.end_inset(axis))) for part in containers)
    for part, usual in zip(containers, usual_values(samples, _CONTAINER), strict=True):
        if abs(part.size[axis] - usual) <= TOLERANCE or not _fits_its_content(part, axis, insets):
            part.usual_size[axis] = usual
    if axis == ACROSS:
        _make_flush(tree)
    else:
        _level_off(tree, insets)


def find_container_slips(tree: Tree, axis: int) -> None:
    """Where the content has slipped, or sticks out, that is the fault to name."""
    unsettled, slips = tree.unsettled(axis), []
    for part in _containers(tree, axis):
        size, usual = part.size[axis], part.usual_size[axis]
        if part not in unsettled and part.end_inset(axis) >= -TOLERANCE:
            if abs(size - usual) > TOLERANCE:
                slips.append(Slip("size", axis, [part], size, usual, []))
        elif axis == DOWN:
            part.usual_size[axis] = size
    tree.add(slips)


def _containers(tree: Tree, axis: int) -> list[Part]:
    return [part for part in tree.parts if part.is_container and not part.spans(axis)]


def _make_flush(tree: Tree) -> None:
    """Containers above each other are as wide as each other, or else plainly not."""
    for line in (line for series in tree.series(ACROSS) for line in series.lines):
        stacked = [part for part in line.members if part.is_container and not part.last_column]
        if len(stacked) > 1:
            usual = middle(part.usual_size[ACROSS] for part in stacked)
            for part in stacked:
                if abs(part.size[ACROSS] - usual) <= REACH:
                    part.usual_size[ACROSS] = usual


def _level_off(tree: Tree, insets: Counter[tuple[Level, int]]) -> None:
    """A container is not higher than all the rest of its row, unless its content makes it so."""
    for line in (line for series in tree.series(DOWN) for line in series.lines):
        if len(line.members) > 2 and all(part.is_container for part in line.members):
            lowest, *_, second, highest = sorted(line.members, key=lambda part: part.size[DOWN])
            excess = highest.size[DOWN] - second.size[DOWN]
            is_level = second.size[DOWN] - lowest.size[DOWN] <= TOLERANCE
            is_empty = highest.end_inset(DOWN) > excess
            if is_level and is_empty and not _fits_its_content(highest, DOWN, insets):
                highest.usual_size[DOWN] = second.usual_size[DOWN]


def _fits_its_content(part: Part, axis: int, insets: Counter[tuple[Level, int]]) -> bool:
    """It leaves as much at its end as it does at a start, or as another container does."""
    inset = part.end_inset(axis)
    alike = sum(insets[part.level, round(inset) + by] for by in range(-2, 3))
    return alike > 1 or any(
        abs(min(member.start[side] for member in part.members) - part.start[side] - inset)
        <= TOLERANCE
        for side in (ACROSS, DOWN)
    )
