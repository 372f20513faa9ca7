"""Shifts that corrections suggest, and how they are put into words."""

from ruleengine import Box, Point, amount

_CLEARANCE = 10


def clear_of(box: Box, other: Box) -> Point:
    """The shortest shift along one axis that leaves a gap between two boxes."""
    room = other.grown(_CLEARANCE)
    across = (room.right - box.x, 0.0), (room.x - box.right, 0.0)
    down = (0.0, room.bottom - box.y), (0.0, room.y - box.bottom)
    return min(*across, *down, key=lambda shift: abs(sum(shift)))


def into(box: Box, room: Box) -> Point | None:
    """The shift that brings a box inside another, or None if it is too large."""
    if box.width > room.width or box.height > room.height:
        return None
    across = _inwards(box.x - room.x, room.right - box.right)
    return across, _inwards(box.y - room.y, room.bottom - box.bottom)


def _inwards(before: float, after: float) -> float:
    """From the margins on one axis, of which at most one is negative."""
    margin = min(_CLEARANCE, (before + after) / 2)
    if before < 0:
        return margin - before
    return after - margin if after < 0 else 0


def worded(shift: Point) -> str:
    """As in `22 to the right and 8 up`."""
    ways = ("to the left", "to the right"), ("up", "down")
    steps = zip(shift, ways, strict=True)
    return " and ".join(f"{amount(abs(step))} {way[step > 0]}" for step, way in steps if step)
