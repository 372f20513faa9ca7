"""The `Fits` input: each label that is meant to stay in a box, with the room that it has."""

import cmath
import math
from typing import NamedTuple

import numpy as np
import shapely
from attrs import evolve

from ruleengine import (
    Box,
    Element,
    Finding,
    Geometry,
    Item,
    Labels,
    Point,
    Resize,
    amount,
    called,
    in_file_units,
    provider,
)
from ruleengine.inputs.labels import is_painted

from ..moves import worded
from .colors import paper_of

ACROSS = ("left", "right")
DOWN = ("top", "bottom")
ROUNDING = 0.5  # A format that rounds at all sets its text on whole units.
_WIDENING = 6  # A render can be this much wider than its stored box by borders and rounding alone.
_LOOSE = "text-on-shape"  # The reason that interpretation gives for such a label.
_LOOSE_MARGIN = 4
_NOISE = 1e-6
_OUTLINED = ("diamond", "ellipse", "polygon")
_SCALES = 1.02 ** np.arange(200)  # The enlargements that are tried, up to 50 times.


class Fit(NamedTuple):
    """All three boxes are as they are before the element is turned."""

    element: Element
    box: Box
    room: Box
    text: Box
    spill: float = 0
    """How far the ink reaches out of an outline that is not the box."""
    scale: float = 1
    """How many times larger that outline must be to hold the label."""

    @property
    def margins(self) -> dict[str, float]:
        room, text = self.room, self.text
        return {
            "left": text.x - room.x,
            "right": room.right - text.right,
            "top": text.y - room.y,
            "bottom": room.bottom - text.bottom,
        }

    @property
    def errors(self) -> dict[str, float]:
        """How far each margin may be from the truth."""
        errors = self.element.lettering.errors(self.element.rotation)
        return dict(zip(("left", "top", "right", "bottom"), errors, strict=True))

    def sides_under(self, margin: float, sides: tuple[str, ...] = ACROSS + DOWN) -> list[str]:
        """Those on which the label surely has less than this margin, the worst first."""
        least = margin - _NOISE
        if self.room.holds(self.text, -least):
            return []
        margins, errors = self.margins, self.errors
        tight = (side for side in sides if margins[side] + errors[side] < least)
        return sorted(tight, key=margins.__getitem__)

    def finding(self, message: str, sides: list[str], padding: float) -> Finding:
        """With the size that mends these sides."""
        box, name = self.box, called(self.element)
        dw, dh = (self._growth(axis, sides, padding) for axis in (ACROSS, DOWN))
        if dh and (lack := _lack_of_a_cut_word(self.element)):
            dw, dh = lack, 0
        if self.spill:
            dw, dh = (math.ceil(side * (self.scale - 1)) for side in box[2:])
        grown = Box(box.x - dw / 2, box.y - dh / 2, box.width + dw, box.height + dh)
        is_loose = self.element.inferred.get("label_box") == _LOOSE
        if is_loose and not self.spill:  # The text stays where it is, so one side must give.
            grown = Box.union((box, self.text.grown(_LOOSE_MARGIN + self.element.lettering.error)))
        edits = [Resize(self.element.id, grown)]
        if not is_loose and (shift := self._shift(sides, padding)):
            correction, edits = f"move the label {name} {worded(shift)}", []
        elif dh and self.room.height < box.height / 2:
            correction, edits = f"make the header of {name} {dh} higher", []
        elif dw and self.room.width < box.width / 2:
            correction, edits = f"make the header of {name} {dw} wider", []
        elif dh:
            correction = f"make {name} {amount(grown.width)} wide and {amount(grown.height)} high"
        else:
            correction = f"widen {name} to {amount(grown.width)}"
        if self.spill and self.element.lettering.wraps and len(self.element.lettering.runs) > 1:
            correction += ", and keep its lines broken as they are"
        evidence = {
            "margins": {side: round(margin, 1) for side, margin in self.margins.items()},
            "label_size": (round(self.text.width, 1), round(self.text.height, 1)),
            "error": round(self.element.lettering.error, 1),
            "needed_size": (grown.width, grown.height),
        }
        return Finding(
            message,
            (self.element,),
            correction,
            in_file_units(evidence),
            edits=edits,
            size=-min(0, *self.margins.values()),
        )

    def _growth(self, axis: tuple[str, str], sides: list[str], padding: float) -> int:
        """Growing a box gives centred text only half on each side, so both are made good."""
        if not set(axis) & set(sides):
            return 0
        margins, errors = self.margins, self.errors
        lacking = (max(0, padding + errors[side] - margins[side]) for side in axis)
        return math.ceil(sum(lacking) - _NOISE)

    def _shift(self, sides: list[str], padding: float) -> Point | None:
        """For a label that has room enough, but is held to one side: a larger box is no help."""
        spare = {side: margin - padding for side, margin in self.margins.items()}
        axes = [axis for axis in (ACROSS, DOWN) if set(axis) & set(sides)]
        if self.spill or any(spare[before] + spare[after] < 0 for before, after in axes):
            return None
        left, right, top, bottom = (math.ceil(-spare[s]) if s in sides else 0 for s in spare)
        return left - right, top - bottom


class Fits(NamedTuple):
    """Boxes that a render has widened are left out: that is their fault."""

    limits: list[Fit]
    """Each label in the room that it must not leave."""
    frames: list[Fit]
    """Each label in the box that is seen round it. A window that cuts text off is not seen."""
    clipped: list[tuple[Fit, list[str]]]
    """Those of `limits` that leave their room or their outline, with the sides that they pass."""


@provider
def fits(labels: Labels) -> Fits:
    found, tolerance = Fits([], [], []), labels.geometry.diagram.tolerance
    owners = [_as_label_of_host(owner, labels.geometry) for owner in labels.owners]
    for owner, text, spill in zip(owners, labels.boxes, _spills(labels), strict=True):
        if not (isinstance(owner, Element) and owner.box) or is_widened(owner):
            continue
        drawn = owner.drawn_box or owner.box
        room, text = owner.lettering.area or drawn, _turned_back(text, owner, owner.box)
        framed = _shows(owner, labels.geometry) and not _is_set_outside(owner, text, room)
        clipped = owner.lettering.clipped
        spill = spill if framed else 0
        scale = _scale(labels.geometry, owner) if spill else 1
        if clipped or framed:
            # A header is a limit, but a shape's inner area only says where its text is centred.
            limit = room if clipped or owner.role == "container" else drawn
            found.limits.append(fit := Fit(owner, owner.box, limit, text, spill, scale))
            if (sides := fit.sides_under(-tolerance)) or spill > tolerance + ROUNDING:
                found.clipped.append((fit, sides))
        if framed:
            found.frames.append(
                Fit(owner, owner.box, drawn if clipped else room, text, spill, scale)
            )
    return found


def _lack_of_a_cut_word(owner: Element) -> int:
    """How much wider its room must be, if its label is one word that is cut into several lines."""
    runs = [run.box for run in owner.lettering.runs]
    if not (owner.name.isascii() and owner.name.isalnum() and len({run.y for run in runs}) > 1):
        return 0
    widths = [run.width for run in runs]
    return math.ceil(sum(widths) - max(widths) + owner.lettering.error * len(runs))


def _as_label_of_host(owner: Item, geometry: Geometry) -> Item:
    """Free text on a shape must stay on it, as the shape's own label must."""
    if owner.inferred.get("host") != _LOOSE or not isinstance(owner, Element):
        return owner
    if not (host := geometry.named(owner.host)):
        return owner
    label = {"name": owner.name, "label_box": owner.label_box, "lettering": owner.lettering}
    return evolve(host, **label, inferred={"label_box": _LOOSE})  # type: ignore[arg-type]


def _spills(labels: Labels) -> list[float]:
    position = labels.geometry.position
    rows = np.array(
        [position.get(o.id, -1) if _has_slants(o) else -1 for o in labels.owners],
        np.intp,
    )[labels.run_owners]
    spills, runs = np.zeros(len(labels.owners)), np.flatnonzero(rows >= 0)
    if len(runs):
        outlines = labels.geometry.outlines_of(rows[runs])
        reaches = shapely.distance(outlines[:, None], shapely.points(labels.corners[runs]))
        np.fmax.at(spills, labels.run_owners[runs], reaches.max(1))
    return list(spills.tolist())


def _has_slants(owner: Item) -> bool:
    """A container's title keeps to its header, whatever the outline."""
    return (
        isinstance(owner, Element)
        and owner.shape in _OUTLINED
        and not (owner.role == "container" and owner.lettering.area)
    )


def _scale(geometry: Geometry, owner: Element) -> float:
    """To enlarge the outline is to shrink the label towards the shape's centre."""
    (outline,) = geometry.outlines_of(np.array([geometry.position[owner.id]]))
    box, margin = geometry.box(owner), geometry.diagram.label_padding + owner.lettering.error
    reaches = np.subtract((owner.label_box or box).grown(margin).corners, box.centre)
    xs, ys = (reaches / _SCALES[:, None, None] + box.centre).T
    held = shapely.intersects_xy(outline, xs, ys).all(0)
    return float(_SCALES[held.argmax() if held.any() else -1])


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
