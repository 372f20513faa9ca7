"""Strokes, corners and arrowheads."""

from collections.abc import Iterator

from ruleengine import (
    Diagram,
    Example,
    Finding,
    Measured,
    Outcome,
    Paint,
    SetStyle,
    in_file_units,
    listed,
    rule,
)
from ruleengine.inputs.looks import stroke_widths_in
from ruleengine.testing import link, sketch

from ._shared import FAMILY, card, require, shared_fault

_SAME_WIDTH = 0.011
_WIDTHS = {"widths": [1, 1.5]}
_ENDS = {"a": (0, 0, 40, 40), "b": (160, 0, 40, 40)}


@rule(
    "stroke-width",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(card(paint=Paint(stroke="#000000", stroke_width=4)), _WIDTHS)],
    quiet=[Example(card(paint=Paint(stroke="#000000", stroke_width=1.5)), _WIDTHS)],
)
def stroke_width(diagram: Diagram, *, widths: tuple[float, ...] = ()) -> Iterator[Outcome]:
    """A line or an outline does not have an allowed width.

    Cannot see: a stroke whose colour only a render shows.

    Options:
        widths: The allowed widths. `fix` picks the nearest, or the thinner one in a tie.
    """
    require(widths, "stroke widths")
    used, offending = stroke_widths_in(diagram), 0
    for width, users in used.items():
        distance, nearest = min((abs(each - width), each) for each in widths)
        if distance > _SAME_WIDTH:
            offending += 1
            edits = [SetStyle(user.id, "stroke-width", f"{nearest:g}") for user in users]
            fault = f"a stroke of {in_file_units(width):g} is not a house width"
            yield shared_fault(
                fault, users, f"use {in_file_units(nearest):g}", edits, width=in_file_units(width)
            )
    yield Measured("foreign_stroke_widths", offending, of=len(used))


@rule(
    "relative-corner",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[card(corner_radius=8, traits=frozenset({"relative-corner"}))],
    quiet=[card(corner_radius=8)],
)
def relative_corner(diagram: Diagram) -> Iterator[Outcome]:
    """A corner radius is a percentage of its box, so it changes when the box is resized.

    The fix sets an absolute radius of the same size, so the picture does not change.
    """
    rounded = [shape for shape in diagram.elements if shape.drawn and shape.corner_radius]
    relative = [shape for shape in rounded if "relative-corner" in shape.traits]
    yield Measured("relative_corners", len(relative), of=len(rounded))
    if relative:
        edits = [SetStyle(s.id, "corner-radius", f"{s.corner_radius:g}") for s in relative]
        correction = f"state each radius in units, such as {edits[0].value} for the first"
        yield shared_fault("corners scale with their box", relative, correction, edits)


@rule(
    "arrowhead-unset",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[
        sketch(link("a", "b", (40, 20), (160, 20), traits=frozenset({"default-head"})), **_ENDS)
    ],
    quiet=[sketch(link("a", "b", (40, 20), (160, 20), target_head="open"), **_ENDS)],
)
def arrowhead_unset(diagram: Diagram) -> Iterator[Outcome]:
    """An arrow has the editor's default head, because none was chosen.

    A head that the notation prescribes passes.

    Cannot see: whether a chosen head suits the link's meaning.
    """
    arrows = [each for each in diagram.links if each.drawn and each.directed]
    unset = [each for each in arrows if "default-head" in each.traits]
    yield Measured("arrowheads_unset", len(unset), of=len(arrows))
    if unset:
        message = f"no arrowhead is stated: {listed(unset, diagram)}"
        yield Finding(message, unset, "choose the house's head for each", grouped=True)
