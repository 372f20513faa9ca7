"""Elements that leave the space that they belong in: their container, or the page."""

from collections.abc import Iterator

import numpy as np

from ruleengine import (
    Box,
    Element,
    Finding,
    Geometry,
    Measured,
    NotSupplied,
    Outcome,
    amount,
    called,
    listed,
    rule,
)
from ruleengine.inputs import Floats
from ruleengine.testing import element, sketch

from ..moves import into, worded

_PLANT = (0, 0, 300, 200)
_PAGE = {"canvas": (600, 400)}
_OFF_HALF = 0.1  # Of its size: how far from centred an icon that was placed by eye may be.
_PEER_SHARE = 0.75  # Of its parent's area: a card in a stack is a little smaller than the last.
_SIDES = "left", "top", "right", "bottom"


@rule(
    "outside-container",
    severity="error",
    family="space",
    structural=True,
    fires=[sketch(plant=_PLANT, filler=element(240, 40, 120, 60, parent="plant"))],
    quiet=[
        sketch(plant=_PLANT, filler=element(180, 40, 120, 60, parent="plant")),
        sketch(plant=_PLANT, inlet=element(290, 40, 20, 20, parent="plant", host="plant")),
    ],
)
def outside_container(geometry: Geometry, *, max_overhang: float = 2) -> Iterator[Outcome]:
    """An element reaches outside the container that it is declared to be in.

    A common cause is a child given page coordinates where they count from its parent's corner.
    Another is a list or a table that is too short for its rows. Ports, badges, bare text,
    decoration and an icon centred on the border may leave their parent, and a parent that paints
    nothing has no border to leave. A child of about its parent's size or more may lie across it,
    as a card does on a blank one, or a see-through zone on a smaller.

    Cannot see: a child in the corner of a round container's box, but outside its outline.

    Options:
        max_overhang: How far a child may reach outside, in pixels.
    """
    pairs = [
        (row, parent)
        for row, child in enumerate(geometry.elements)
        if (parent := geometry.position.get(child.parent or "")) is not None
        and _is_held_by(child, geometry.elements[parent])
    ]
    children, parents = np.array(pairs, np.intp).reshape(-1, 2).T
    overhangs = geometry.overhangs(geometry.bounds[children], parents)
    outside = overhangs.max(1).round(6) > max(max_overhang * geometry.diagram.pixel, geometry.slack)
    strays = [
        at
        for at in np.flatnonzero(outside)
        if not _is_gate(geometry, children[at], overhangs[at])
        and not _is_peer(geometry, children[at], parents[at])
    ]
    yield Measured("outside_container", len(strays), of=len(pairs))
    for stray in strays:
        child, parent = geometry.elements[children[stray]], geometry.elements[parents[stray]]
        overhang, side = float(overhangs[stray].max()), _SIDES[overhangs[stray].argmax()]
        yield Finding(
            f"{called(child)} reaches {amount(overhang)} past the {side} of {called(parent)}",
            (child, parent),
            _way_in(geometry, child, parent),
            {"overhang": round(overhang, 2), "side": side},
            size=overhang,
        )


def _is_held_by(child: Element, parent: Element) -> bool:
    painted = not parent.paint.fill == parent.paint.stroke == "none"
    if "row" in child.traits:
        return painted and bool(child.name)
    solid = child.role in ("node", "container") and "note" not in child.traits
    return solid and not child.host and painted and parent.role not in ("text", "decoration")


def _is_gate(geometry: Geometry, child: int, overhangs: Floats) -> bool:
    """An icon that is set on the border, about half in and half out, marks the way through it."""
    if "icon" not in (icon := geometry.elements[child]).traits:
        return False
    sizes = np.tile(geometry.box(icon)[2:], 2)
    halfway = np.abs(overhangs - sizes / 2) <= sizes * _OFF_HALF + geometry.slack
    return bool((halfway | (overhangs <= 0)).all())


def _is_peer(geometry: Geometry, child: int, parent: int) -> bool:
    """Editors adopt whatever is dropped on a shape, even what is too large to be its member."""
    inner, outer = geometry.elements[child], geometry.elements[parent]
    box, room = geometry.box(inner), geometry.box(outer)
    if inner.role == "container" and inner.paint.fill == "none":
        return box.area > room.area and box.holds(Box.around(room.centre))
    is_card = not outer.name and box.area >= _PEER_SHARE * room.area
    return is_card and room.holds(Box.around(box.centre))


def _way_in(geometry: Geometry, child: Element, parent: Element) -> str:
    box, room = geometry.box(child), geometry.box(parent)
    if "row" not in child.traits and (shift := into(box, room)):
        return f"move {called(child)} {worded(shift)}"
    both = Box.around(*room.corners, *box.corners)
    return f"enlarge {called(parent)} to {amount(both.width)} x {amount(both.height)}"


@rule(
    "out-of-canvas",
    severity="info",
    family="space",
    fires=[sketch(_PAGE, billing=(520, 40, 120, 60))],
    quiet=[sketch(_PAGE, billing=(480, 40, 120, 60))],
)
def out_of_canvas(geometry: Geometry) -> Iterator[Outcome]:
    """Elements lie outside the printed page.

    It matters only for print, since an exported image grows to fit its content.

    Cannot see: links and labels that leave the page.
    """
    width, height = geometry.diagram.canvas or (0, 0)
    if not width or not height:
        raise NotSupplied("the diagram states no page size")
    overhangs = (geometry.bounds - (0, 0, width, height)) * (-1, -1, 1, 1)
    outside = [geometry.elements[row] for row in np.flatnonzero(overhangs.max(1) > geometry.slack)]
    yield Measured("outside_canvas", len(outside), of=len(geometry.elements))
    if outside:
        left, top = geometry.bounds[:, :2].min(0).tolist()
        right, bottom = geometry.bounds[:, 2:].max(0).tolist()
        content, page = Box(left, top, right - left, bottom - top), Box(0, 0, width, height)
        size = f"{amount(content.width)} x {amount(content.height)}"
        shift = into(content, page)
        yield Finding(
            f"the {amount(width)} x {amount(height)} page does not hold {listed(outside)}",
            outside,
            f"move everything {worded(shift)}" if shift else f"use a page of at least {size}",
            {"page": [width, height], "content": list(content)},
            grouped=True,
        )
