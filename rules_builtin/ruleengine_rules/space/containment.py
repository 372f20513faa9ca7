"""Elements that leave the space that they belong in: their container, or the page."""

from collections.abc import Iterator

import numpy as np

from ruleengine import (
    Box,
    Contacts,
    Element,
    Finding,
    Geometry,
    Measured,
    NotSupplied,
    Outcome,
    amount,
    called,
    in_file_units,
    listed,
    rule,
)
from ruleengine.testing import element, sketch

from ..moves import describe_move, move_inside

_PLANT = (0, 0, 300, 120)
_PAGE = {"canvas": (240, 120)}
_SIDES = "left", "top", "right", "bottom"


@rule(
    "outside-container",
    severity="error",
    family="space",
    structural=True,
    fires=[sketch(plant=_PLANT, filler=element(240, 40, 120, 60, parent="plant"))],
    quiet=[
        sketch(plant=_PLANT, filler=element(160, 40, 120, 60, parent="plant")),
        sketch(plant=_PLANT, filler=element(180, 40, 120, 60, parent="plant")),
        sketch(plant=_PLANT, inlet=element(290, 40, 20, 20, parent="plant", host="plant")),
    ],
)
def outside_container(
    geometry: Geometry, contacts: Contacts, *, max_overhang: float = 2
) -> Iterator[Outcome]:
    """An element extends outside the container that the file gives as its parent.

    A common cause is a child with page coordinates, where the format expects coordinates relative
    to the parent. Another is a list or a table that is too short for its rows.

    These pass:

    - Ports, badges, bare text, decoration, and an icon that is centred on the border.
    - Any child of an invisible parent, which has no border to cross.
    - A child that is about as large as its parent, or larger, and lies across it. Examples are a
      card on a blank card, and a transparent container over a smaller one.

    Cannot see: a child that is inside a round container's bounding box, but outside its outline.

    Options:
        max_overhang: How far a child may reach outside, in pixels.
    """
    outside_children = [
        (each.first, each.second, overhangs)
        for each in contacts.parents
        if each.is_fault
        if round(max(overhangs := _overhangs(geometry, each.first, each.second)), 6) > max_overhang
    ]
    children = sum(element.parent in geometry.position for element in geometry.elements)
    yield Measured("outside_container", len(outside_children), of=children)
    for child, parent, overhangs in outside_children:
        overhang = max(overhangs)
        side = _SIDES[overhangs.index(overhang)]
        yield Finding(
            f"{called(child)} reaches {amount(overhang)} past the {side} of {called(parent)}",
            (child, parent),
            _correction(geometry, child, parent),
            {"overhang": in_file_units(round(overhang, 2)), "side": side},
            size=overhang,
        )


def _overhangs(geometry: Geometry, child: Element, parent: Element) -> tuple[float, ...]:
    return geometry.box(parent).overhangs(geometry.box(child))


def _correction(geometry: Geometry, child: Element, parent: Element) -> str:
    box, room = geometry.box(child), geometry.box(parent)
    if "row" not in child.traits and (shift := move_inside(box, room)):
        return f"move {called(child)} {describe_move(shift)}"
    both = Box.around(*room.corners, *box.corners)
    return f"enlarge {called(parent)} to {amount(both.width)} x {amount(both.height)}"


@rule(
    "out-of-canvas",
    severity="info",
    family="space",
    fires=[sketch(_PAGE, billing=(160, 30, 120, 60))],
    quiet=[sketch(_PAGE, billing=(100, 30, 120, 60)), sketch(_PAGE, billing=(120, 30, 120, 60))],
)
def out_of_canvas(geometry: Geometry) -> Iterator[Outcome]:
    """Elements lie outside the printed page.

    It matters only for print, since an exported image grows to fit its content.

    Cannot see: links and labels that leave the page.
    """
    if not ((page := geometry.diagram.page) and page.area):
        raise NotSupplied("the diagram states no page size")
    x, y, width, height = page
    overhangs = (geometry.bounds - (x, y, page.right, page.bottom)) * (-1, -1, 1, 1)
    outside = [geometry.elements[row] for row in np.flatnonzero(overhangs.max(1) > geometry.slack)]
    yield Measured("outside_canvas", len(outside), of=len(geometry.elements))
    if outside:
        left, top = geometry.bounds[:, :2].min(0).tolist()
        right, bottom = geometry.bounds[:, 2:].max(0).tolist()
        content = Box(left, top, right - left, bottom - top)
        size = f"{amount(content.width)} x {amount(content.height)}"
        shift = move_inside(content, page)
        yield Finding(
            f"the {amount(width)} x {amount(height)} page does not hold {listed(outside)}",
            outside,
            f"move everything {describe_move(shift)}"
            if shift
            else f"use a page of at least {size}",
            in_file_units({"page": [width, height], "content": list(content)}),
            grouped=True,
        )
