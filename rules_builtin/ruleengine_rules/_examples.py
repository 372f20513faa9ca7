"""What the examples of several families share.

A rule's first firing example and its first quiet one are drawn on its page, so those two show a
clear case. Cases that sit on a limit come after them.
"""

from typing import Any

from ruleengine import Diagram, Link, Point
from ruleengine.testing import sketch

_SIZE = 30


def with_ends(*links: Link, **others: Any) -> Diagram:
    """A sketch of these links, with a small box at each of their ends."""
    boxes = {}
    for link in links:
        boxes[str(link.source)] = _box_beyond(*link.points[:2])
        boxes[str(link.target)] = _box_beyond(link.points[-1], link.points[-2])
    return sketch(*links, **others, **boxes)


def _box_beyond(tip: Point, behind: Point) -> tuple[float, float, float, float]:
    (x, y), dx, dy = tip, tip[0] - behind[0], tip[1] - behind[1]
    if abs(dx) > abs(dy):
        return x if dx > 0 else x - _SIZE, y - _SIZE / 2, _SIZE, _SIZE
    return x - _SIZE / 2, y if dy > 0 else y - _SIZE, _SIZE, _SIZE
