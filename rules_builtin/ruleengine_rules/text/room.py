"""The `Fits` input: each label that is meant to stay in a box, with the room that it has."""

import cmath
import math
from typing import NamedTuple

from ruleengine import Box, Element, Finding, Geometry, Labels, Resize, amount, called, provider

from .common import is_painted, paper_of

ACROSS = ("left", "right")
DOWN = ("top", "bottom")
_WIDENING = 6  # A render can be this much wider than its stored box by borders and rounding alone.
_NOISE = 1e-6


class Fit(NamedTuple):
    """All three boxes are as they are before the element is turned."""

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

    def sides_under(self, margin: float, sides: tuple[str, ...] = ACROSS + DOWN) -> list[str]:
        """Those on which the label surely has less than this margin, the worst first."""
        least = margin - self.element.lettering.error - _NOISE
        if self.room.holds(self.text, -least):
            return []
        margins = self.margins
        return sorted((side for side in sides if margins[side] < least), key=margins.__getitem__)

    def finding(self, message: str, sides: list[str], padding: float) -> Finding:
        """With the size that mends these sides."""
        box, name = self.box, called(self.element)
        dw, dh = (self._growth(axis, sides, padding) for axis in (ACROSS, DOWN))
        grown = Box(box.x - dw / 2, box.y - dh / 2, box.width + dw, box.height + dh)
        edits = [Resize(self.element.id, grown)]
        if dh and self.room.height < box.height / 2:
            correction, edits = f"make the header of {name} {dh} higher", []
        elif dw and self.room.width < box.width / 2:
            correction, edits = f"make the header of {name} {dw} wider", []
        elif dh:
            correction = f"make {name} {amount(grown.width)} wide and {amount(grown.height)} high"
        else:
            correction = f"widen {name} to {amount(grown.width)}"
        evidence = {
            "margins": {side: round(margin, 1) for side, margin in self.margins.items()},
            "label_size": (round(self.text.width, 1), round(self.text.height, 1)),
            "needed_size": (grown.width, grown.height),
        }
        return Finding(message, (self.element,), correction, evidence, edits=edits)

    def _growth(self, axis: tuple[str, str], sides: list[str], padding: float) -> int:
        """Growing a box gives centred text only half on each side, so both are made good."""
        if not set(axis) & set(sides):
            return 0
        wanted, margins = padding + self.element.lettering.error, self.margins
        return math.ceil(sum(max(0, wanted - margins[side]) for side in axis) - _NOISE)


class Fits(NamedTuple):
    """Boxes that a render has widened are left out: that is their fault."""

    limits: list[Fit]
    """Each label in the room that it must not leave."""
    frames: list[Fit]
    """Each label in the box that is seen round it. A window that cuts text off is not seen."""


@provider
def fits(labels: Labels) -> Fits:
    found = Fits([], [])
    for owner, text in zip(labels.owners, labels.boxes, strict=True):
        if not (isinstance(owner, Element) and owner.box) or is_widened(owner):
            continue
        drawn = owner.drawn_box or owner.box
        room, text = owner.lettering.area or drawn, _turned_back(text, owner, owner.box)
        fit, clipped = Fit(owner, owner.box, room, text), owner.lettering.clipped
        framed = _shows(owner, labels.geometry) and not _is_set_outside(fit)
        if framed or clipped:
            found.limits.append(fit)
        if framed:
            found.frames.append(fit._replace(room=drawn) if clipped else fit)
    return found


def is_widened(owner: Element) -> bool:
    drawn, stored = owner.drawn_box, owner.box
    return bool(drawn and stored and drawn.width > stored.width + _WIDENING)


def _shows(owner: Element, geometry: Geometry) -> bool:
    """It has an outline, or a fill that differs from what is round it."""
    if owner.role == "text" or not is_painted(owner):
        return False
    if owner.paint.stroke != "none" or owner.paint.fill is None:
        return True
    holder = geometry.holders[geometry.position[owner.id]]
    around = geometry.elements[holder].paint.fill if holder >= 0 else "none"
    return owner.paint.fill != (paper_of(geometry.diagram) if around == "none" else around)


def _is_set_outside(fit: Fit) -> bool:
    """It is a caption, or it is no taller than its room and yet lies mostly above or below it."""
    room, text = fit.room, fit.text
    shifted = text.height <= room.height and not room.y <= text.centre[1] <= room.bottom
    return fit.element.lettering.caption or (shifted and fit.element.shape == "unknown")


def _turned_back(text: Box, owner: Element, box: Box) -> Box:
    if not owner.rotation:
        return text
    back = cmath.rect(1, math.radians(-owner.rotation))
    centre = (complex(*text.centre) - complex(*box.centre)) * back + complex(*box.centre)
    turn = back * cmath.rect(1, math.radians(owner.lettering.rotation))
    runs = [run.box for run in owner.lettering.runs] or [text.moved(*(-c for c in text.centre))]
    points = [centre + complex(*corner) * turn for run in runs for corner in run.corners]
    return Box.around(*((point.real, point.imag) for point in points))
