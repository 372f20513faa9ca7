"""The `Fits` input: each label that is meant to stay in a box, with the room that it has."""

import cmath
import math
from typing import NamedTuple

import numpy as np
import shapely

from ruleengine import Box, Element, Finding, Geometry, Labels, Resize, amount, called, provider

from .common import is_painted, paper_of

ACROSS = ("left", "right")
DOWN = ("top", "bottom")
_WIDENING = 6  # A render can be this much wider than its stored box by borders and rounding alone.
_NOISE = 1e-6
_NORMS = {"diamond": 1, "ellipse": 2}  # Each is the unit circle of this norm.


class Fit(NamedTuple):
    """All three boxes are as they are before the element is turned."""

    element: Element
    box: Box
    room: Box
    text: Box
    spill: float = 0
    """How far the ink reaches out of an ellipse or a diamond."""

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
        if self.spill:
            dw, dh = (math.ceil(side * (self._scale(padding) - 1)) for side in box[2:])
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
            "error": round(self.element.lettering.error, 1),
            "needed_size": (grown.width, grown.height),
        }
        return Finding(message, (self.element,), correction, evidence, edits=edits)

    def _growth(self, axis: tuple[str, str], sides: list[str], padding: float) -> int:
        """Growing a box gives centred text only half on each side, so both are made good."""
        if not set(axis) & set(sides):
            return 0
        wanted, margins = padding + self.element.lettering.error, self.margins
        return math.ceil(sum(max(0, wanted - margins[side]) for side in axis) - _NOISE)

    def _scale(self, padding: float) -> float:
        """How many times larger an ellipse or a diamond must be to hold the label."""
        corners = np.array(self.text.grown(padding + self.element.lettering.error).corners)
        shares = 2 * (corners - self.box.centre) / self.box[2:]
        return float(np.linalg.norm(shares, _NORMS[self.element.shape], axis=1).max())


class Fits(NamedTuple):
    """Boxes that a render has widened are left out: that is their fault."""

    limits: list[Fit]
    """Each label in the room that it must not leave."""
    frames: list[Fit]
    """Each label in the box that is seen round it. A window that cuts text off is not seen."""


@provider
def fits(labels: Labels) -> Fits:
    found = Fits([], [])
    for owner, text, spill in zip(labels.owners, labels.boxes, _spills(labels), strict=True):
        if not (isinstance(owner, Element) and owner.box) or is_widened(owner):
            continue
        drawn = owner.drawn_box or owner.box
        room, text = owner.lettering.area or drawn, _turned_back(text, owner, owner.box)
        framed = _shows(owner, labels.geometry) and not _is_set_outside(owner, text, room)
        clipped = owner.lettering.clipped
        if clipped or framed:
            # A header is a limit, but a shape's inner area only says where its text is centred.
            limit = room if clipped or owner.role == "container" else drawn
            found.limits.append(Fit(owner, owner.box, limit, text, spill if framed else 0))
        if framed:
            found.frames.append(Fit(owner, owner.box, drawn if clipped else room, text, spill))
    return found


def _spills(labels: Labels) -> list[float]:
    position = labels.geometry.position
    rows = np.array(
        [
            position.get(o.id, -1) if isinstance(o, Element) and o.shape in _NORMS else -1
            for o in labels.owners
        ],
        np.intp,
    )[labels.run_owners]
    spills, runs = np.zeros(len(labels.owners)), np.flatnonzero(rows >= 0)
    outlines = labels.geometry.outlines_of(rows[runs])
    reaches = shapely.distance(outlines[:, None], shapely.points(labels.corners[runs]))
    np.fmax.at(spills, labels.run_owners[runs], reaches.max(1))
    return list(spills.tolist())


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


def _is_set_outside(owner: Element, text: Box, room: Box) -> bool:
    """It is a caption, or it would fit a symbol's room and yet lies mostly above or below it."""
    shifted = text.height <= room.height and not room.y <= text.centre[1] <= room.bottom
    return owner.lettering.caption or (shifted and owner.shape == "unknown")


def _turned_back(text: Box, owner: Element, box: Box) -> Box:
    if not owner.rotation:
        return text
    back = cmath.rect(1, math.radians(-owner.rotation))
    centre = (complex(*text.centre) - complex(*box.centre)) * back + complex(*box.centre)
    turn = back * cmath.rect(1, math.radians(owner.lettering.rotation))
    runs = [run.box for run in owner.lettering.runs] or [text.moved(*(-c for c in text.centre))]
    points = [centre + complex(*corner) * turn for run in runs for corner in run.corners]
    return Box.around(*((point.real, point.imag) for point in points))
