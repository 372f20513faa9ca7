"""What the sequence diagrams of all producers share: lifelines, notes, bars and frames."""

from bisect import bisect_left

from ruleengine import Box

from ..assembly import backdrops
from ..draft import MESSAGE, DraftDiagram, DraftPart, Wire, WireEnd
from ..marks import Figure, Mark
from ..picture import Picture

_REACH = 30  # From a lifeline to a message's end, across nested activation bars and a number.
_TOUCH = 12  # From a message's end to the participant that it creates.
_LAYERS = 3  # A note or a tab is drawn with no more figures than this, just before its text.


def complete(draft: DraftDiagram, picture: Picture, used: set[Mark]) -> DraftDiagram | None:
    """Given the participants and the messages, join them and add the rest.

    `used` are the marks that draw the messages and the lifelines.
    """
    if not draft.parts:
        return None
    draft.parts.sort(key=lambda part: round(part.box.bottom))
    heads = _heads(draft.parts)
    places = [head.box.centre[0] for head in heads]
    for wire in draft.wires:
        _join(wire, heads, places)
    used = used.union(backdrops(picture), *(part.figures for part in draft.parts))
    loose = set(draft.unclaimed(picture.texts))
    decorations: list[DraftPart] = []
    for mark in picture.marks:
        if isinstance(mark, Figure):
            if mark not in used and mark.box.area and mark.paint.fill != "none":
                decorations.append(DraftPart("", [mark], [], "decoration"))
        elif mark in loose:
            centre = Box(*mark.box.centre, 0, 0)
            under = (part for part in decorations[: -_LAYERS - 1 : -1] if part.box.holds(centre))
            if (owner := next(under, None)) and _is_labelled_by(owner, mark.order):
                owner.texts.append(mark)
    draft.parts += decorations
    return draft


def _heads(participants: list[DraftPart]) -> list[DraftPart]:
    """The top participant of each column, left to right. Its copy at the foot is decoration."""
    heads: list[DraftPart] = []
    for part in sorted(participants, key=lambda part: part.box.centre[0]):
        if heads and abs(part.box.centre[0] - heads[-1].box.centre[0]) < 1:
            heads[-1], foot = sorted((heads[-1], part), key=lambda each: each.box.y)
            foot.role = "decoration"
        else:
            heads.append(part)
    return heads


def _is_labelled_by(part: DraftPart, order: int) -> bool:
    """A shape's own text is painted right after it. An activation bar has no text of its own."""
    return order - (part.texts or part.figures)[-1].order <= _LAYERS and part.box.width > _TOUCH


def _join(wire: Wire, heads: list[DraftPart], places: list[float]) -> None:
    wire.traits = MESSAGE
    for end in wire.ends:
        at = bisect_left(places, end.point[0])
        near = min(heads[max(at - 1, 0) : at + 1], key=lambda head: _gap(end, head))
        end.part = near if _gap(end, near) <= _REACH else None
    start, end = wire.ends
    if start.part and start.part is end.part and abs(start.point[1] - end.point[1]) < 1:
        # It comes from the edge of the picture, or goes there.
        lifeline = start.part
        max(wire.ends, key=lambda each: _gap(each, lifeline)).part = None


def _gap(end: WireEnd, head: DraftPart) -> float:
    """To the lifeline, or to the side of a participant that the message creates or destroys."""
    to_lifeline = abs(end.point[0] - head.box.centre[0])
    to_side = abs(to_lifeline - head.box.width / 2)
    return min(to_lifeline, to_side) if to_side <= _TOUCH else to_lifeline
