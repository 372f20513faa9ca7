"""A connector's route, estimated from its anchors and bends: the drawn line is not stored."""

from itertools import groupby

from ruleengine import Box, Point

from .records import ConnectorLayout

ERROR = 4  # Twice the worst difference seen between these estimates and rendered lines.

_MODES = {"1": "Direct", "2": "AutoRouting", "3": "Custom", "8": "Bezier"}
_RIGHT_ANGLED = {
    "V": "TreeVertical",
    "H": "TreeHorizontal",
    "LV": "LateralVertical",
    "LH": "LateralHorizontal",
    "OS": "OrthogonalSquare",
    "OR": "OrthogonalRounded",
}
# An end that is pinned to the middle of a side, as a share of its box from the centre.
_PINS = {"050T": (0, -0.5), "050R": (0.5, 0), "050B": (0, 0.5), "050L": (-0.5, 0)}


def routing_of(line: ConnectorLayout) -> str:
    mode = _MODES.get(line.style.get("Mode", ""), "")
    return _RIGHT_ANGLED.get(line.style.get("TREE", ""), mode) if mode == "Custom" else mode


def route_of(line: ConnectorLayout, source: Box, target: Box) -> tuple[Point, ...]:
    """The line from outline to outline, or nothing where the stored values do not decide it."""
    routing = routing_of(line)
    bends = () if routing == "Direct" else line.bends
    start = _anchor(source, line.shifts[0], line.style.get("LSP", ""))
    end = _anchor(target, line.shifts[1], line.style.get("LEP", ""))
    if routing == "Bezier" or (not bends and (source.holds(target) or target.holds(source))):
        return ()
    if routing == "AutoRouting" or routing in _RIGHT_ANGLED.values():
        start = _squared(start, source, bends[0] if bends else end)
        end = _squared(end, target, bends[-1] if bends else start)
        if not bends and start[0] != end[0] and start[1] != end[1]:
            return ()
    points = _cut(_cut([start, *bends, end], source)[::-1], target)[::-1]
    route = tuple(point for point, _ in groupby(points))
    return route if len(route) > 1 else ()


def _anchor(box: Box, shift: Point, pin: str) -> Point:
    """An anchor stays in its box, even if the box has shrunk since it was set."""
    if share := _PINS.get(pin):
        shift = share[0] * box.width, share[1] * box.height
    x, y = box.centre[0] + shift[0], box.centre[1] + shift[1]
    return min(max(x, box.x), box.right), min(max(y, box.y), box.bottom)


def _squared(anchor: Point, box: Box, towards: Point) -> Point:
    """The anchor of a right-angled line, slid until it faces the next point."""
    if box.x <= towards[0] <= box.right:
        return towards[0], anchor[1]
    return (anchor[0], towards[1]) if box.y <= towards[1] <= box.bottom else anchor


def _cut(points: list[Point], box: Box) -> list[Point]:
    """What is left of a line that starts in a box, from where it first leaves."""
    for row, (x, y) in enumerate(points):
        if box.holds(Box(x, y, 0, 0)):
            continue
        if row == 0:
            return points
        from_x, from_y = points[row - 1]
        share = min(_inside(from_x, x, box.x, box.right), _inside(from_y, y, box.y, box.bottom))
        crossing = from_x + share * (x - from_x), from_y + share * (y - from_y)
        return [(round(crossing[0], 2), round(crossing[1], 2)), *points[row:]]
    return []


def _inside(start: float, end: float, low: float, high: float) -> float:
    """The share of the way from `start` to `end` that lies between two limits."""
    return (min(max(end, low), high) - start) / (end - start) if end != start else 1
