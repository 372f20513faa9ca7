"""What the edge of a cropped page, such as a slide, cuts off."""

from collections.abc import Iterator

import numpy as np

from ruleengine import (
    Box,
    Element,
    Finding,
    Geometry,
    Item,
    Labels,
    Measured,
    Move,
    NotSupplied,
    Outcome,
    Severity,
    amount,
    called,
    listed,
    rule,
)
from ruleengine.inputs import Floats, bounds_of
from ruleengine.testing import sketch

from ..moves import into, worded

_SIDES = "left", "top", "right", "bottom"
_SLIDE = {"canvas": (240, 135), "cropped": True}


@rule(
    "cut-off-by-edge",
    severity="error",
    family="space",
    fires=[sketch(_SLIDE, Billing=(180, 40, 120, 60))],
    quiet=[sketch(_SLIDE, Billing=(100, 40, 120, 60)), sketch(_SLIDE, Billing=(120, 40, 120, 60))],
)
def cut_off_by_edge(geometry: Geometry, labels: Labels | None) -> Iterator[Outcome]:
    """Something is cut off by the edge of a fixed-size page, such as a slide.

    It is an error if text, a part of a link, or at least a quarter of a box is cut off. It is a
    warning if less of a box is cut off, if a container runs over the edge, or if something lies
    entirely off the page. Backgrounds, bands that span the page, pictures and decoration may run
    over the edge.

    Cannot see: text inside a picture.
    """
    diagram, page = geometry.diagram, geometry.diagram.page
    if not (diagram.cropped and page):
        raise NotSupplied("the diagram is not cropped to a page")
    words = _words_lost(labels, page) if labels else {}
    overhangs = _overhangs(geometry.bounds, page)
    parked, count = list[Item](), 0
    leaves = (overhangs.max(1, initial=0) > geometry.slack).tolist()
    for row, element in enumerate(geometry.elements):
        is_cut = id(element) in words or (leaves[row] and _is_box(element))
        if not is_cut or element.lettering.area == page:  # Then `label-clipped` reports it.
            continue
        bounds, reach = geometry.bounds[row], overhangs[row]
        box = Box.around(bounds[:2].tolist(), bounds[2:].tolist())
        if _share_on(page, element.label_box or box) == _share_on(page, box) == 0:
            parked.append(element)
        elif id(element) in words:
            count += 1
            yield _cut("the label ", element, words[id(element)], "error", page, box)
        elif not _spans(reach):
            count += 1
            is_lost = element.role == "node" and _share_on(page, box) <= 0.75
            severity: Severity = "error" if is_lost else "warning"
            yield _cut("", element, reach, severity, page, box)
    for link in diagram.links:
        if id(link) in words and link.label_box and _share_on(page, link.label_box):
            yield _cut("the label ", link, words[id(link)], "error", page, link.label_box)
        elif link.drawn and link.source and link.target and _leaves(link.points, page):
            reach = _overhangs(bounds_of([Box.around(*link.points)]), page)[0]
            if reach.max() > geometry.slack:
                yield _cut("the link ", link, reach, "error", page, None)
    yield Measured("cut_off", count + len(parked), of=len(geometry.elements))
    if parked:
        message = (
            f"{listed(parked)} {'lie' if parked[1:] else 'lies'} beside the page, out of sight"
        )
        correction = "move what is meant to be seen onto the page, and delete the rest"
        yield Finding(message, parked, correction, severity="warning", grouped=True)


def _words_lost(labels: Labels, page: Box) -> dict[int, Floats]:
    """By the identity of its owner, how far a label's ink reaches past each side."""
    reaches = _overhangs(labels.index.bounds, page)
    lost: dict[int, Floats] = {}
    for run in np.flatnonzero(reaches.max(1, initial=0) > labels.geometry.slack).tolist():
        owner = id(labels.owners[labels.run_owners[run]])
        lost[owner] = np.maximum(lost.get(owner, reaches[run]), reaches[run])
    return lost


def _overhangs(bounds: Floats, page: Box) -> Floats:
    return np.asarray((bounds - (page.x, page.y, page.right, page.bottom)) * (-1, -1, 1, 1))


def _is_box(element: Element) -> bool:
    """It stands for something, and its outline shows that a part of it is missing."""
    is_outlined = element.paint.stroke != "none"
    return element.role == "node" or (element.role == "container" and is_outlined)


def _spans(reach: Floats) -> bool:
    """It reaches two opposite sides, as a band or a backdrop does."""
    return bool((np.minimum(reach[:2], reach[2:]) >= 0).any())


def _leaves(points: tuple[tuple[float, float], ...], page: Box) -> bool:
    """Its ends are on the page. Where one is not, the element at that end is what is reported."""
    if len(points) < 3:
        return False
    return not page.holds(Box.around(*points)) and page.holds(Box.around(points[0], points[-1]))


def _share_on(page: Box, box: Box) -> float:
    across = min(box.right, page.right) - max(box.x, page.x)
    down = min(box.bottom, page.bottom) - max(box.y, page.y)
    return max(across, 0) * max(down, 0) / (box.area or 1)


def _cut(
    what: str, item: Item, reach: Floats, severity: Severity, page: Box, box: Box | None
) -> Finding:
    side, lost = _SIDES[int(reach.argmax())], float(reach.max())
    message = f"{what}{called(item)} runs {amount(lost)} past the {side} edge of the page"
    if box is None:
        return Finding(message, (item,), "route it inside the page", size=lost)
    # Bare text has a frame that nobody sees, so only its ink needs to come in.
    seen = [] if isinstance(item, Element) and item.role == "text" else [*box.corners]
    shift = into(Box.around(*seen, *(item.label_box or box).corners), page)
    name = called(item)
    correction = f"move {name} {worded(shift)}" if shift else f"make {name} smaller than the page"
    edits = [Move(item.id, *shift)] if shift and isinstance(item, Element) else []
    return Finding(message, (item,), correction, severity=severity, edits=edits, size=lost)
