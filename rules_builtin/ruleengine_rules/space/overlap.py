"""Elements that lie partly on each other."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import (
    Box,
    Contacts,
    Element,
    Finding,
    Geometry,
    Measured,
    Outcome,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.testing import element, sketch

from ..moves import CLEARANCE, best_move_away, describe_move
from ..naming import called_in

_WARNING_REASONS = "grazes", "laid-on", "fitted-on"


@rule(
    "overlap",
    severity="error",
    family="space",
    structural=True,
    fires=[sketch(billing=(0, 0, 120, 60), ledger=(100, 20, 120, 60))],
    quiet=[
        sketch(billing=(0, 0, 120, 60), ledger=(130, 20, 120, 60)),
        sketch(billing=(0, 0, 120, 60), ledger=(120, 0, 120, 60)),
        sketch(finance=(0, 0, 200, 120), ledger=(40, 40, 120, 60)),
        sketch(
            start=element(0, 0, 80, 80, shape="ellipse"),
            end=element(65, 65, 80, 80, shape="ellipse"),
        ),
    ],
)
def overlap(geometry: Geometry, contacts: Contacts) -> Iterator[Outcome]:
    """Two elements partly overlap.

    It compares real outlines, so the bounding boxes of two ellipses may overlap at a corner.
    Elements may touch, or overlap by as much as the format's rounding error. One element may lie
    entirely inside another, unless the notation forbids that or it covers a part of its container's
    title.

    These overlaps are taken to be deliberate, and pass:

    - Bare text, decoration, a callout, or a badge on a larger element.
    - A node across a container's border, if neither hides the other's text and the notation allows
      it.
    - A transparent container, or two containers of different kinds, such as a phase across lanes.
    - Two semi-transparent shapes.
    - The parts of one group, unless each has its own label and link.

    If no text is hidden, these pass too:

    - A small box that is centred on a border, like a port.
    - A header or a footer that is flush with the sides of its box.
    - An overlap that is repeated in the same way on several boxes. A chain of similar boxes that
      each overlap the next is still reported.
    - A bar across several neighbouring containers.

    If no text is hidden, these are warnings and not errors:

    - An overlap of at most twice the format's rounding error.
    - An icon, a band, a much smaller box, or an unlinked shape of another kind, laid on a box.
    - Two different shapes that are centred on each other and have no link between them.
    - A box that sticks out of the container that holds most of it, or holds the rest of its row.

    Cannot see: overlap near the edge of a symbol whose outline is not known; shadows.
    """
    on_titles = [each for each in contacts.titles if each.is_fault]
    pairs = [each for each in contacts.shapes if each.is_fault]
    yield Measured("overlaps", len(pairs) + len(on_titles), of=len(geometry.elements))
    yield from (_on_title(geometry, each.first, each.second) for each in on_titles)
    for larger, smaller, _, reason in pairs:
        if reason == "sticks-out":
            yield _sticking_out(geometry, smaller, larger)
        else:
            finding = _overlap(geometry, *sorted((larger, smaller), key=geometry.row))
            yield finding._replace(severity="warning") if reason in _WARNING_REASONS else finding


def _sticking_out(geometry: Geometry, node: Element, zone: Element) -> Finding:
    box, room = geometry.box(node), geometry.box(zone)
    overhang, both = max(room.overhangs(box)), Box.union((room, box.grown(CLEARANCE)))
    name = called_in(geometry, zone)
    return Finding(
        f"{called(node)} sticks out {amount(overhang)} from {name}",
        (zone, node),
        f"enlarge {name} to {amount(both.width)} x {amount(both.height)}",
        in_file_units({"overhang": round(overhang, 2)}),
        severity="warning",
        box=box,
        size=overhang,
    )


def _on_title(geometry: Geometry, node: Element, zone: Element) -> Finding:
    title = zone.label_box or geometry.box(zone)
    return Finding(
        f"{called(node)} covers a part of the title {called(zone)}",
        (zone, node),
        f"move {called(node)} {describe_move(best_move_away(geometry, node, title))}",
        in_file_units({"label_box": title}),
        box=title,
    )


def _overlap(geometry: Geometry, a: Element, b: Element) -> Finding:
    bodies = geometry.bodies_of(np.array([geometry.row(a), geometry.row(b)]))
    left, top, right, bottom = shapely.intersection(*bodies).bounds
    width, height = right - left, bottom - top
    one, other = called_in(geometry, a), called_in(geometry, b)
    return Finding(
        f"{one} and {other} overlap by {amount(width)} x {amount(height)}",
        (a, b),
        f"move {other} {describe_move(best_move_away(geometry, b, geometry.box(a)))}",
        in_file_units({"width": round(width, 2), "height": round(height, 2)}),
        box=Box(left, top, width, height),
        size=min(width, height),
    )
