"""Stick figures: a round head, and the strokes that hang below it."""

from ruleengine import Box

from ..draft import DraftPart, Wire
from ..proximity import meeting

_HEAD = 40  # The greatest width, in pixels.
_STROKES = 3  # A trunk, arms and legs, at the least.


def with_limbs(
    parts: list[DraftPart], lines: list[Wire], px: float
) -> tuple[list[DraftPart], list[Wire]]:
    """The parts, with each head made into its whole figure, and the lines that are no limbs."""
    heads = [part for part in parts if _may_be_head(part, px)]
    rooms = [_below(head.box) for head in heads]
    plain = [line for line in lines if not line.headed]
    found = meeting(rooms, [line.figure.box for line in plain], plain)
    whole, used = {}, set()
    for head, room, near in zip(heads, rooms, found, strict=True):
        limbs = [line for line in near if room.holds(line.figure.box)]
        if len(limbs) >= _STROKES:
            figures = dict.fromkeys([*head.figures, *(limb.figure for limb in limbs)])
            whole[head] = DraftPart(head.key, list(figures), [], symbol="actor")
            used.update(limbs)
    return [whole.get(part, part) for part in parts], [w for w in lines if w not in used]


def _may_be_head(part: DraftPart, px: float) -> bool:
    is_round = part.figures[0].tag in ("circle", "ellipse")
    return is_round and not part.texts and part.box.width <= _HEAD * px


def _below(head: Box) -> Box:
    """The room that a body takes: three heads across and four down."""
    return Box(head.x - head.width, head.centre[1], 3 * head.width, 4.5 * head.height)
