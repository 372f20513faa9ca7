"""Whether a label fits its box. A box is reported only for the worst of these three faults."""

import math
from collections.abc import Iterator
from typing import Literal

from ruleengine import (
    Box,
    Diagram,
    Finding,
    Labels,
    Measured,
    NotSupplied,
    Outcome,
    Render,
    Resize,
    Severity,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.testing import element, sketch

from ..rhythm.derived import TileSizes
from .room import ACROSS, DOWN, ROUNDING, Fit, Fits, is_widened

_SMALL_SYMBOL = 80  # The longer side of the stock cylinder, actor and document.
_TWO_LETTERS = 12


def _box_of(width: float, drawn_width: float | None = None) -> Diagram:
    """An example whose label is 100 wide."""
    drawn = Box(0, 0, drawn_width or width, 40)
    label = {"name": "Customer invoicing", "label_box": Box(drawn.width / 2 - 50, 13, 100, 14)}
    return sketch(billing=element(0, 0, width, 40, drawn_box=drawn, **label))


@rule(
    "render-exceeds-rect",
    severity="error",
    family="text",
    structural=True,
    fires=[_box_of(80, drawn_width=120)],
    quiet=[_box_of(120), _box_of(114, drawn_width=120)],
)
def render_exceeds_rect(render: Render) -> Iterator[Outcome]:
    """A box is drawn wider than the file says, so the layout does not allow for its real size.

    Some tools widen a box to fit a long word when they draw it, but do not update the stored size.

    Cannot see: anything, unless a render of the diagram is given with `--svg`.
    """
    widened = list(filter(is_widened, render.elements))
    yield Measured("boxes_widened", len(widened), of=len(render.elements))
    for owner in widened:
        if (drawn := owner.drawn_box) and (stored := owner.box):
            name, width = called(owner), math.ceil(drawn.width)
            yield Finding(
                f"{name} is drawn {amount(drawn.width)} wide, but stored {amount(stored.width)}",
                (owner,),
                f"widen {name} to {width}",
                in_file_units({"drawn_width": drawn.width, "stored_width": stored.width}),
                edits=[Resize(owner.id, stored._replace(width=width))],
                size=drawn.width - stored.width,
            )


@rule(
    "label-clipped",
    severity="error",
    family="text",
    structural=True,
    fires=[_box_of(70)],
    quiet=[_box_of(120), _box_of(100)],
)
def label_clipped(
    diagram: Diagram,
    labels: Labels | None,
    fits: Fits | None,
    tiles: TileSizes | None,
    *,
    advice: Literal["box", "level"] = "box",
) -> Iterator[Outcome]:
    """A label runs out of its box, or is cut off by it.

    A caption passes, since it is placed outside its shape on purpose. So does bare text, unless it
    is cut off.

    Two cases stay readable, and are only warnings or information: a letter or two crossing the
    outline of a shape that is not a rectangle, and a name that is wider than a small symbol.

    Cannot see: text that stays in the box but crosses the outline of an unknown symbol.

    Options:
        advice: With "level", the correction gives one size for all the tiles on that level of a
            capability map. With "box", it gives a size for this box only.
    """
    yield Measured("labels_measured", len(labels.owners) if labels else 0)
    if fits is None:
        raise NotSupplied("no label's extent is known (--svg)")
    yield Measured("labels_clipped", len(fits.clipped), of=len(fits.limits))
    for fit, sides in fits.clipped:
        overhang = amount(-fit.margins[sides[0]] if sides else fit.spill)
        if sides and fit.room == diagram.page:
            name = called(fit.element)
            message = f"the label {name} loses {overhang} at the {sides[0]} edge of the picture"
            correction = f"move {name} into the picture, or make the picture larger"
            yield Finding(message, (fit.element,), correction, size=-fit.margins[sides[0]])
            continue
        how = f"loses {overhang} at" if fit.element.lettering.clipped else f"runs {overhang} past"
        where = f"the {sides[0]} of its box" if sides else "its outline"
        message = f"the label {called(fit.element)} {how} {where}"
        finding = fit.finding(message, sides, diagram.label_padding)
        finding = finding._replace(severity=None if diagram.formal else _severity(fit, sides))
        yield tiles.for_the_level(finding, fit.element) if advice == "level" and tiles else finding


def _severity(fit: Fit, sides: list[str]) -> Severity:
    """Milder if readable text only crosses a slanted outline, or is wider than a symbol."""
    owner = fit.element
    if owner.lettering.clipped or owner.role == "container":
        return "error"
    if len(owner.name.strip()) == 1 and not owner.name.isalnum():
        return "info"  # A single sign is far smaller than its line box.
    reach = max(fit.spill, *(-margin for margin in fit.margins.values()))
    is_symbol = _is_symbol(fit)
    if is_symbol and max(fit.box[2:]) <= _SMALL_SYMBOL and set(sides) <= set(ACROSS):
        return "warning" if reach > _TWO_LETTERS else "info"
    if is_symbol and reach <= _TWO_LETTERS:
        return "warning" if reach > _TWO_LETTERS / 2 else "info"
    return "error"


def _is_symbol(fit: Fit) -> bool:
    return fit.element.shape != "rectangle" or "icon" in fit.element.traits


@rule(
    "label-cramped",
    severity="warning",
    family="text",
    fires=[_box_of(102)],
    quiet=[_box_of(120), _box_of(104)],
)
def label_cramped(
    diagram: Diagram,
    labels: Labels,
    fits: Fits,
    tiles: TileSizes,
    *,
    margin: float | None = None,
    vertical_margin: float = 0,
    advice: Literal["box", "level"] = "box",
) -> Iterator[Outcome]:
    """A label fits its box, but nearly touches a side.

    If the label does not touch the border, the finding is only information. It is a warning if you
    set a margin, or on a formal model (see the glossary).

    Cannot see: a label that runs into an icon drawn inside the box.

    Options:
        margin: The minimum space beside a label, in pixels. By default, the format's own padding.
        vertical_margin: The minimum space above and below a label, if the box holds nothing else.
        advice: With "level", the correction gives one size for all the tiles on that level of a
            capability map. With "box", it gives a size for this box only.
    """
    wanted = diagram.label_padding if margin is None else margin
    is_required = margin is not None or vertical_margin or diagram.formal
    rounding = min(diagram.tolerance, ROUNDING)
    worse = {fit.element.id for fit, _ in fits.clipped}
    cramped = []
    for fit in fits.frames:
        if fit.element.id in worse or "open-sided" in fit.element.traits:
            continue
        needed = min(wanted, diagram.label_padding) if _is_aligned(fit, wanted) else wanted
        if sides := fit.sides_under(needed - rounding, ACROSS):
            cramped.append((fit, sides, needed))
        elif (
            vertical_margin
            and fit.element.role == "node"
            and _fills_its_height(fit, vertical_margin - rounding)
        ):
            cramped.append(
                (fit, fit.sides_under(vertical_margin - rounding, DOWN), vertical_margin)
            )
    yield Measured("labels_cramped", len(cramped), of=len(fits.frames))
    for fit, sides, needed in cramped:
        room = f"a margin of {amount(fit.margins[sides[0]])} on the {sides[0]}"
        message = f"the label {called(fit.element)} has {room}, and needs {amount(needed)}"
        finding = fit.finding(message, sides, needed)
        if not is_required and (fit.margins[sides[0]] >= 0 or _is_symbol(fit)):
            finding = finding._replace(severity="info")
        yield tiles.for_the_level(finding, fit.element) if advice == "level" else finding


def _is_aligned(fit: Fit, margin: float) -> bool:
    """Whether the label is near a side only because it is aligned to it, with room opposite."""
    return fit.room.width - fit.text.width >= 2 * margin


def _fills_its_height(fit: Fit, margin: float) -> bool:
    return bool(fit.sides_under(margin, DOWN)) and fit.room.height - fit.text.height < 2 * margin
