"""Labels that lie on a border, or away from their link."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import (
    Box,
    Contacts,
    Diagram,
    Element,
    Finding,
    Item,
    Labels,
    Link,
    Measured,
    Outcome,
    Paint,
    Point,
    Routes,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.inputs import bounds_of
from ruleengine.inputs.labels import label_box
from ruleengine.testing import element, link, sketch

from .._examples import with_ends
from ..moves import describe_move, move_inside, separating_moves
from ..naming import called_in, link_called

_GAP = 4
_NEARER = 3  # A label reads as another link's if that is this many times nearer.


def _remark_at(y: float) -> Diagram:
    yard = element(0, 0, 200, 80, role="container", paint=Paint("#F5F5F5", "#000000"))
    box = Box(40, y, 80, 14)
    return sketch(yard=yard, gate=element(*box, name="Deliveries only", role="text", label_box=box))


@rule(
    "label-on-border",
    severity="warning",
    family="text",
    fires=[_remark_at(73)],
    quiet=[_remark_at(64), _remark_at(82)],
)
def label_on_border(labels: Labels, contacts: Contacts) -> Iterator[Outcome]:
    """A border strikes through a caption, bare text or a link's label.

    A label whose background hides the border passes.

    Cannot see: the outline of a symbol that is not known; a border whose colour is not known.
    """
    struck = {id(each.first): each for each in reversed(contacts.borders) if each.is_fault}
    yield Measured("labels_on_borders", len(struck), of=len(labels.owners))
    for owner, bordered, _, _ in struck.values():
        box, room = label_box(owner), labels.geometry.box(bordered)
        shifts = filter(None, (move_inside(box, room), separating_moves(box, room, _GAP)[0]))
        shift = min(shifts, key=lambda shift: abs(shift[0]) + abs(shift[1]))
        yield Finding(
            f"the border of {called_in(labels.geometry, bordered)} runs through {called(owner)}",
            (owner, bordered),
            f"move the label {called(owner)} {describe_move(shift)}, or the border away from it",
            in_file_units({"label_box": box, "move": shift}),
            box=box,
        )


def _label_at(y: float) -> Diagram:
    own = link("a", "b", (0, 0), (200, 0), name="pays", label_box=Box(87, y, 26, 14))
    return with_ends(own, link("c", "d", (0, 60), (200, 60)))


@rule(
    "stray-label",
    severity="warning",
    family="text",
    fires=[_label_at(42), _label_at(-90)],
    quiet=[_label_at(-16), _label_at(-50), _label_at(20)],
)
def stray_label(
    labels: Labels, routes: Routes, *, max_gap: float = 60, near_gap: float = 24
) -> Iterator[Outcome]:
    """A link's label is far from its link, or so near another link that it seems to belong there.

    If the label is a separate text element beside another link, the finding is only information.
    People often copy a label and drag it to another link on purpose.

    Options:
        max_gap: How far a label may be from its link, in pixels.
        near_gap: A label that is further than this from its link is also reported if another link
            is three times nearer.
    """
    rows = {link.id: row for row, link in enumerate(routes.links)}
    owned = [(o, rows[name]) for o in labels.owners if (name := _link_of(o)) in rows]
    bounds = bounds_of(label_box(owner) for owner, _ in owned)
    own = np.array([row for _, row in owned], np.intp)
    strays = 0
    gaps = shapely.distance(shapely.box(*bounds.T), routes.lines[own]) if owned else np.zeros(0)
    for at in np.flatnonzero(gaps - routes.errors[own] > min(near_gap, max_gap)).tolist():
        (owner, row), gap = owned[at], float(gaps[at])
        rival = _link_within(routes, label_box(owner), gap / _NEARER)
        if rival or gap > max_gap:
            strays += 1
            yield _stray(routes, owner, routes.links[row], rival, gap)
    yield Measured("stray_labels", strays, of=len(owned))


def _link_of(owner: Item) -> str | None:
    """The id of the link that it labels. A caption belongs to its shape, wherever that sits."""
    if isinstance(owner, Element):
        return owner.host if owner.role == "text" else None
    return owner.id


def _link_within(routes: Routes, box: Box, reach: float) -> Link | None:
    rows = routes.owners[routes.near(bounds_of([box]), reach)[1]]
    rows = rows[shapely.dwithin(routes.lines[rows], shapely.Polygon(box.corners), reach)]
    return next((routes.links[row] for row in rows if routes.links[row].is_relationship), None)


def _stray(routes: Routes, owner: Item, own: Link, rival: Link | None, gap: float) -> Finding:
    box = label_box(owner)
    start, end = shapely.shortest_line(shapely.Polygon(box.corners), routes.line(own)).coords
    shift: Point = round(end[0] - start[0]), round(end[1] - start[1])
    beside = f", and nearer to {link_called(rival, routes)}" if rival else ""
    return Finding(
        f"the label {called(owner)} is {amount(gap)} from its link{beside}",
        (owner,) if owner is own else (owner, own),
        f"move the label {called(owner)} {describe_move(shift)}",
        in_file_units({"label_box": box, "gap": round(gap, 1), "move": shift}),
        severity="info" if rival and owner is not own else None,
        box=box,
        size=gap,
    )
