"""The rows and columns that a container's members stand in, forgiving their slips."""

from bisect import bisect_left

from .parts import ACROSS, DOWN, REACH, Line, Part, Series, around

_CELLS_IN_CELLS = 3  # Boxes that must be divided more often than this stand in no grid.
_SPANNING = 1 / 3  # A box that covers this share of a further column spans it.


def arrange(owner: Part) -> bool:
    """Give a part its rows and series, if its members fit a grid.

    Several members in one cell become a part of their own, to be arranged in its turn.
    """
    rows = _cut(owner.members, DOWN)
    if not all(map(_is_level, rows)) and len(_cut(owner.members, ACROSS)) > 1:
        rows = [owner.members]
    cells = [_cut(row, ACROSS) for row in rows]
    is_undivided = len(cells) == 1 == len(cells[0]) and len(owner.members) > 1
    if is_undivided or _cells_round(owner) > _CELLS_IN_CELLS:
        return False
    owner.rows = [[_as_one(cell) for cell in row] for row in cells]
    owner.members = [member for row in owner.rows for member in row]
    owner.series[DOWN].append(Series(owner, DOWN, [Line(row, DOWN) for row in owner.rows]))
    rows = sorted(owner.rows, key=len, reverse=True)
    while rows:
        series, rows = _columns(owner, rows)
        owner.series[ACROSS].append(series)
    return True


def _cells_round(part: Part) -> int:
    return 1 + _cells_round(part.owner) if part.owner and not part.element else 0


def _cut(parts: list[Part], axis: int) -> list[list[Part]]:
    """Divide wherever a straight cut passes between the parts, or only grazes them."""
    strips: list[list[Part]] = []
    covered = float("-inf")
    for part in sorted(parts, key=lambda part: part.start[axis]):
        graze = min(part.size[axis] / 4, REACH / 2)
        if part.start[axis] + graze >= covered:
            strips.append([])
        strips[-1].append(part)
        covered = max(covered, part.end[axis] - graze)
    return strips


def _is_level(row: list[Part]) -> bool:
    """Whether all that stands side by side in it begins at about one height."""
    tops = [min(part.start[DOWN] for part in cell) for cell in _cut(row, ACROSS)]
    return max(tops) - min(tops) <= REACH


def _as_one(cell: list[Part]) -> Part:
    if len(cell) == 1:
        return cell[0]
    part = Part(None, around(cell))
    part.members = cell
    return part


def _columns(owner: Part, rows: list[list[Part]]) -> tuple[Series, list[list[Part]]]:
    """The columns of the first row, with the rows that keep to them; and the rows that do not."""
    model, columns, others = rows[0], [[part] for part in rows[0]], []
    starts = [part.start[ACROSS] for part in model]
    for row in rows[1:]:
        places = [_nearest(starts, part.start[ACROSS]) for part in row]
        is_band = len(row) == 1 and row[0].members and all(part.heading for part in model)
        # A full row has the same columns, however far its uneven boxes have pushed each other.
        if (
            not is_band
            and len(set(places)) == len(row)
            and all(
                abs(part.start[ACROSS] - starts[place]) <= _reach(part, len(row) == len(model))
                for part, place in zip(row, places, strict=True)
            )
        ):
            for part, place in zip(row, places, strict=True):
                columns[place].append(part)
        else:
            others.append(row)
    lines = [Line(column, ACROSS) for column in columns]
    covered = [part.start[ACROSS] + _SPANNING * part.size[ACROSS] for part in model]
    for place, line in enumerate(lines):
        for part in line.members[1:]:
            if (last := bisect_left(covered, part.end[ACROSS]) - 1) > place:
                part.last_column = lines[last]
    return Series(owner, ACROSS, lines), others


def _reach(part: Part, is_in_full_row: bool) -> float:
    return min(part.size[ACROSS] / 3, REACH if is_in_full_row else REACH / 2)


def _nearest(ordered: list[float], value: float) -> int:
    after = min(bisect_left(ordered, value), len(ordered) - 1)
    return min(max(after - 1, 0), after, key=lambda place: abs(ordered[place] - value))
