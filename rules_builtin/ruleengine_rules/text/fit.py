"""Whether a label fits its box. Of the three faults here, a box is given only the worst."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

from ruleengine import (
    Box,
    Diagram,
    Edit,
    Element,
    Finding,
    Labels,
    Measured,
    NotSupplied,
    Outcome,
    Resize,
    amount,
    called,
    provider,
    rule,
)
from ruleengine.testing import element, sketch

_WIDENING = 6  # A render is this much wider than its stored box by borders and rounding alone.
_NOISE = 1e-6


class Fit(NamedTuple):
    """A label and the room that it has, both as they are before the element is turned."""

    element: Element
    box: Box
    room: Box
    text: Box

    @property
    def margins(self) -> dict[str, float]:
        room, text = self.room, self.text
        return {
            "left": text.x - room.x,
            "right": room.right - text.right,
            "top": text.y - room.y,
            "bottom": room.bottom - text.bottom,
        }

    def sides_under(self, margin: float) -> dict[str, float]:
        """The sides on which the label surely has less than this margin."""
        least = margin - self.element.lettering.error - _NOISE
        return {side: left for side, left in self.margins.items() if left < least}

    def finding(self, message: str, sides: dict[str, float], padding: float) -> Finding:
        """With the size that leaves `padding` on these sides."""
        padding += self.element.lettering.error
        margins, box = self.margins, self.box
        dw, dh = (
            math.ceil(sum(max(0, padding - margins[side]) for side in pair) - _NOISE)
            * any(side in sides for side in pair)
            for pair in (("left", "right"), ("top", "bottom"))
        )
        width, height = box.width + dw, box.height + dh
        name, edits = called(self.element), list[Edit]()
        correction = f"widen {name} to {amount(width)}"
        if dh:
            size = f"{amount(width)} by {amount(height)}" if dw else f"{amount(height)} high"
            correction = f"make {name} {size}"
        if dh and self.room.height < box.height / 2:
            correction = f"make the header of {name} {amount(self.room.height + dh)} high"
        elif dw and self.room.width < box.width / 2:
            correction = f"make the header of {name} {amount(self.room.width + dw)} wide"
        else:
            grown = Box(box.x - dw / 2, box.y - dh / 2, width, height)
            edits.append(Resize(self.element.id, grown))
        evidence = {
            "margins": {side: round(left, 1) for side, left in margins.items()},
            "label_size": (round(self.text.width, 1), round(self.text.height, 1)),
            "needed_size": (width, height),
        }
        return Finding(message, (self.element,), correction, evidence, edits=edits)


class Fits(list[Fit]):
    """The labels that are meant to stay inside something that shows or cuts them."""


@provider
def fits(labels: Labels) -> Fits:
    found = Fits()
    for owner, text in zip(labels.owners, labels.boxes, strict=True):
        if isinstance(owner, Element) and owner.box and _confines(owner) and not _widened(owner):
            room = owner.lettering.area or owner.drawn_box or owner.box
            found.append(Fit(owner, owner.box, room, _turned_back(text, owner, owner.box)))
    return found


def _confines(owner: Element) -> bool:
    if owner.lettering.clipped:
        return True
    painted = not owner.paint.fill == owner.paint.stroke == "none"
    return painted and owner.role != "text" and not owner.lettering.caption


def _widened(owner: Element) -> bool:
    drawn, stored = owner.drawn_box, owner.box
    return bool(drawn and stored and drawn.width > stored.width + _WIDENING)


def _turned_back(text: Box, owner: Element, box: Box) -> Box:
    if not owner.rotation:
        return text
    back = cmath.rect(1, math.radians(-owner.rotation))
    centre = (complex(*text.centre) - complex(*box.centre)) * back + complex(*box.centre)
    turn = back * cmath.rect(1, math.radians(owner.lettering.rotation))
    runs = [run.box for run in owner.lettering.runs] or [text.moved(*(-c for c in text.centre))]
    points = [centre + complex(*corner) * turn for run in runs for corner in run.corners]
    return Box.around(*((point.real, point.imag) for point in points))


def _billing(label_width: float, drawn_width: float = 100) -> Diagram:
    label = Box((drawn_width - label_width) / 2, 13, label_width, 14)
    drawn = Box(0, 0, drawn_width, 40)
    return sketch(Billing=element(0, 0, 100, 40, label_box=label, drawn_box=drawn))


@rule(
    "render-exceeds-rect",
    severity="error",
    family="text",
    structural=True,
    fires=[_billing(100, drawn_width=120)],
    quiet=[_billing(90, drawn_width=106)],
)
def render_exceeds_rect(labels: Labels) -> Iterator[Outcome]:
    """A box is drawn wider than it is stored, so the layout has not allowed for its true size.

    Some tools widen a box round a word that is too long for it, and leave the stored box as it was.

    Cannot see: anything, unless a render of the diagram is given.
    """
    elements = [owner for owner in labels.owners if isinstance(owner, Element)]
    widened = list(filter(_widened, elements))
    yield Measured("boxes_widened", len(widened), of=len(elements))
    for owner in widened:
        if (drawn := owner.drawn_box) and (stored := owner.box):
            name, width = called(owner), math.ceil(drawn.width)
            yield Finding(
                f"{name} is drawn {amount(drawn.width)} wide, but stored {amount(stored.width)}",
                (owner,),
                f"widen {name} to {width}",
                {"drawn_width": drawn.width, "stored_width": stored.width},
                edits=[Resize(owner.id, stored._replace(width=width))],
            )


@rule(
    "label-clipped",
    severity="error",
    family="text",
    structural=True,
    fires=[_billing(110)],
    quiet=[_billing(100)],
)
def label_clipped(diagram: Diagram, labels: Labels | None, fits: Fits | None) -> Iterator[Outcome]:
    """A label runs out of its box, or is cut off by it.

    A caption, which is set outside its shape on purpose, is left alone. So is bare text, unless it
    is cut off.

    Cannot see: text that stays in the box but crosses a slanted or curved outline.
    """
    yield Measured("labels_measured", len(labels.owners) if labels else 0)
    if fits is None:
        raise NotSupplied("no label's extent is known")
    clipped = [(fit, sides) for fit in fits if (sides := fit.sides_under(-diagram.tolerance))]
    yield Measured("labels_clipped", len(clipped), of=len(fits))
    for fit, sides in clipped:
        side = min(sides, key=sides.__getitem__)
        how = "is cut off by {} at" if fit.element.lettering.clipped else "runs {} past"
        message = f"the label {called(fit.element)} {how.format(amount(-sides[side]))}"
        yield fit.finding(f"{message} the {side} of its box", sides, diagram.label_padding)


@rule(
    "label-cramped", severity="warning", family="text", fires=[_billing(98)], quiet=[_billing(96)]
)
def label_cramped(
    diagram: Diagram, labels: Labels, fits: Fits, *, margin: float | None = None
) -> Iterator[Outcome]:
    """A label fits its box, but all but touches the left or the right side.

    Cannot see: a label that runs into an icon drawn inside the box.

    Options:
        margin: The least room beside a label. By default, what the diagram's format leaves.
    """
    wanted = diagram.label_padding if margin is None else margin
    cramped = []
    for fit in fits:
        sides = {s: left for s, left in fit.sides_under(wanted).items() if s in ("left", "right")}
        if sides and not fit.sides_under(-diagram.tolerance):
            cramped.append((fit, sides))
    yield Measured("labels_cramped", len(cramped), of=len(fits))
    for fit, sides in cramped:
        room = f"{amount(min(sides.values()))} from the side of its box"
        message = f"the label {called(fit.element)} is {room}; leave {amount(wanted)}"
        yield fit.finding(message, sides, wanted)
