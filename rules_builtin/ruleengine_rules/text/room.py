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

from ..moves import describe_move
from .colors import page_color

ACROSS = ("left", "right")
DOWN = ("top", "bottom")
ROUNDING = 0.5  # A format that rounds at all sets its text on whole units.
_WIDENING = 6  # A render can be this much wider than its stored box by borders and rounding alone.
_FREE_TEXT = "text-on-shape"  # The reason that interpretation gives for such a label.
_FREE_TEXT_MARGIN = 4
_NOISE = 1e-6
_OUTLINED = ("diamond", "ellipse", "polygon")
_SCALES = 1.02 ** np.arange(200)  # The enlargements that are tried, up to 50 times.


class Fit(NamedTuple):
    """A label in its element. All three boxes are as they are before the element is rotated."""

    element: Element
    box: Box
    room: Box
    text: Box
    spill: float = 0
    """How far the text reaches outside an outline that is not a rectangle."""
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
        """The sides with less than this margin, even allowing for error; the worst first."""
        least = margin - _NOISE
        if self.room.holds(self.text, -least):
            return []
        margins, errors = self.margins, self.errors
        tight = (side for side in sides if margins[side] + errors[side] < least)
        return sorted(tight, key=margins.__getitem__)

    def finding(self, message: str, sides: list[str], padding: float) -> Finding:
        """A finding with the move or the size that fixes these sides."""
        box, name = self.box, called(self.element)
        dw, dh = (self._growth(axis, sides, padding) for axis in (ACROSS, DOWN))
        if dh and (missing := _width_for_broken_word(self.element)):
            dw, dh = missing, 0
        if self.spill:
            dw, dh = (math.ceil(side * (self.scale - 1)) for side in box[2:])
        grown = Box(box.x - dw / 2, box.y - dh / 2, box.width + dw, box.height + dh)
        is_free_text = self.element.inferred.get("label_box") == _FREE_TEXT
        if is_free_text and not self.spill:  # The text stays where it is, so one side must grow.
            grown = Box.union(
                (box, self.text.grown(_FREE_TEXT_MARGIN + self.element.lettering.error))
            )
        edits = [Resize(self.element.id, grown)]
        if not is_free_text and (shift := self._shift(sides, padding)):
            correction, edits = f"move the label {name} {describe_move(shift)}", []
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
        """How much the box must grow on this axis, to give the label padding on both sides."""
        if not set(axis) & set(sides):
            return 0
        margins, errors = self.margins, self.errors
        lacking = (max(0, padding + errors[side] - margins[side]) for side in axis)
        return math.ceil(sum(lacking) - _NOISE)

    def _shift(self, sides: list[str], padding: float) -> Point | None:
        """The move for a label that has room, but is off to one side. Growing would not help."""
        spare = {side: margin - padding for side, margin in self.margins.items()}
        axes = [axis for axis in (ACROSS, DOWN) if set(axis) & set(sides)]
        if self.spill or any(spare[before] + spare[after] < 0 for before, after in axes):
            return None
        left, right, top, bottom = (math.ceil(-spare[s]) if s in sides else 0 for s in spare)
        return left - right, top - bottom


class Fits(NamedTuple):
    """Leaves out the boxes that a render has widened, which `render-exceeds-rect` reports."""

    limits: list[Fit]
    """Each label in the room that it must not leave."""
    frames: list[Fit]
    """Each label in the visible box around it. A clipping area is not visible."""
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
        room, text = owner.lettering.area or drawn, _unrotated(text, owner, owner.box)
        framed = _is_visible(owner, labels.geometry) and not _is_set_outside(owner, text, room)
        clipped = owner.lettering.clipped
        spill = spill if framed else 0
        scale = _scale_needed(labels.geometry, owner) if spill else 1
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


def _width_for_broken_word(owner: Element) -> int:
    """The extra width that it needs, if its label is one word that is broken over several lines."""
    runs = [run.box for run in owner.lettering.runs]
    if not (owner.name.isascii() and owner.name.isalnum() and len({run.y for run in runs}) > 1):
        return 0
    widths = [run.width for run in runs]
    return math.ceil(sum(widths) - max(widths) + owner.lettering.error * len(runs))


def _as_label_of_host(owner: Item, geometry: Geometry) -> Item:
    """Treat free text on a shape as that shape's label, since it too must stay inside."""
    if owner.inferred.get("host") != _FREE_TEXT or not isinstance(owner, Element):
        return owner
    if not (host := geometry.named(owner.host)):
        return owner
    label = {"name": owner.name, "label_box": owner.label_box, "lettering": owner.lettering}
    return evolve(host, **label, inferred={"label_box": _FREE_TEXT})  # type: ignore[arg-type]


def _spills(labels: Labels) -> list[float]:
    position = labels.geometry.position
    rows = np.array(
        [position.get(o.id, -1) if _has_slanted_outline(o) else -1 for o in labels.owners],
        np.intp,
    )[labels.run_owners]
    spills, runs = np.zeros(len(labels.owners)), np.flatnonzero(rows >= 0)
    if len(runs):
        outlines = labels.geometry.outlines_of(rows[runs])
        reaches = shapely.distance(outlines[:, None], shapely.points(labels.corners[runs]))
        np.fmax.at(spills, labels.run_owners[runs], reaches.max(1))
    return list(spills.tolist())


def _has_slanted_outline(owner: Item) -> bool:
    """Whether its label must fit an outline that is no rectangle. A title must fit its header."""
    return (
        isinstance(owner, Element)
        and owner.shape in _OUTLINED
        and not (owner.role == "container" and owner.lettering.area)
    )


def _scale_needed(geometry: Geometry, owner: Element) -> float:
    """How many times larger the outline must be. Tried by shrinking the label to the centre."""
    (outline,) = geometry.outlines_of(np.array([geometry.position[owner.id]]))
    box, margin = geometry.box(owner), geometry.diagram.label_padding + owner.lettering.error
    reaches = np.subtract((owner.label_box or box).grown(margin).corners, box.centre)
    xs, ys = (reaches / _SCALES[:, None, None] + box.centre).T
    held = shapely.intersects_xy(outline, xs, ys).all(0)
    return float(_SCALES[held.argmax() if held.any() else -1])


def is_widened(owner: Element) -> bool:
    drawn, stored = owner.drawn_box, owner.box
    return bool(drawn and stored and drawn.width > stored.width + _WIDENING)


def _is_visible(owner: Element, geometry: Geometry) -> bool:
    """Whether it has an outline or a fill that differs from its background."""
    if owner.role == "text" or not is_painted(owner):
        return False
    fill, stroke = owner.paint.fill, owner.paint.stroke
    if not (fill and stroke) or len({fill, stroke} - {"none"}) > 1:
        return True  # A colour is not known, or the two cannot both be the background's.
    holder = geometry.holders[geometry.position[owner.id]]
    while holder >= 0 and geometry.elements[holder].paint.fill == "none":
        holder = geometry.holders[holder]
    around = geometry.elements[holder].paint.fill if holder >= 0 else page_color(geometry.diagram)
    return not {fill, stroke} <= {"none", around}


def _is_set_outside(owner: Element, text: Box, room: Box) -> bool:
    """Whether it is a caption, or a label that fits a symbol but is placed above or below it."""
    shifted = text.height <= room.height and not room.y <= text.centre[1] <= room.bottom
    return owner.lettering.caption or (shifted and owner.shape == "unknown")


def _unrotated(text: Box, owner: Element, box: Box) -> Box:
    if not owner.rotation:
        return text
    back = cmath.rect(1, math.radians(-owner.rotation))
    centre = (complex(*text.centre) - complex(*box.centre)) * back + complex(*box.centre)
    turn = back * cmath.rect(1, math.radians(owner.lettering.rotation))
    runs = [run.box for run in owner.lettering.runs] or [text.moved(*(-c for c in text.centre))]
    points = [centre + complex(*corner) * turn for run in runs for corner in run.corners]
    return Box.around(*((point.real, point.imag) for point in points))
