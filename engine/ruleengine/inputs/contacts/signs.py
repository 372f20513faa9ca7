"""Signs that two boxes were placed on each other on purpose: centred, aligned or repeated."""

from ..._model import Box

_BAR = 6  # A bar is at least this many times as long as it is thick.
_OFF_CENTRE = 0.1  # Of its size: how far from centred a box that was placed by eye may be.
_FLUSH = 4  # Sides that are this near each other read as one line.
_STEP = 5  # Placements that differ by less than this read as the same.


def is_bar(box: Box) -> bool:
    return max(box[2:]) >= _BAR * min(box[2:])


def is_centred_on_border(box: Box, host: Box) -> bool:
    """Half of it is outside, on each side that it crosses."""
    sides = zip(host.overhangs(box), box[2:] * 2, strict=True)
    crossed = [(overhang, size) for overhang, size in sides if overhang > _FLUSH]
    return bool(crossed) and all(abs(out - size / 2) <= size * _OFF_CENTRE for out, size in crossed)


def is_flush(one: Box, other: Box, axis: int) -> bool:
    """They have the same two sides on an axis: 0 for left and right."""
    overhangs = one.overhangs(other)
    return max(abs(overhangs[axis]), abs(overhangs[axis + 2])) <= _FLUSH


def is_concentric(one: Box, other: Box, axis: int) -> bool:
    return abs(one.centre[axis] - other.centre[axis]) <= _FLUSH


def are_alike(one: Box, other: Box) -> bool:
    return max(abs(one.width - other.width), abs(one.height - other.height)) <= _FLUSH


def placement(box: Box, host: Box) -> tuple[int, ...]:
    """How far it reaches past each side of its host, roughly. Contacts that repeat share this."""
    return tuple(round(max(0, overhang) / _STEP) for overhang in host.overhangs(box))


def extent(box: Box, axis: int) -> tuple[int, int]:
    """Its two sides on an axis, roughly. The boxes of a row or a column share this."""
    return round(box[axis] / _STEP), round((box[axis] + box[axis + 2]) / _STEP)


def hangs_out(box: Box, zone: Box) -> bool:
    """It is mostly inside a zone, and yet plainly reaches past a side. A bar may line one."""
    sides = zip(zone.overhangs(box), box[2:] * 2, strict=True)
    is_mostly_inside = all(out < size * (0.5 - _OFF_CENTRE) for out, size in sides)
    return is_mostly_inside and max(zone.overhangs(box)) > _FLUSH and not is_bar(box)


def continues_a_row(box: Box, zone: Box, members: list[Box]) -> bool:
    """It is the next in a row or a column of a zone's members, and leaves the zone that way.

    A gateway is in line with what it serves too, so one that is centred must also keep their pace.
    """
    overhangs = zone.overhangs(box)
    axis = overhangs.index(max(overhangs)) % 2
    steps = sorted(abs(box[axis] - m[axis]) for m in members if is_flush(box, m, 1 - axis))
    if not is_centred_on_border(box, zone):
        return bool(steps) and max(overhangs) > _FLUSH
    return len(steps) > 1 and abs(steps[1] - 2 * steps[0]) <= _FLUSH
