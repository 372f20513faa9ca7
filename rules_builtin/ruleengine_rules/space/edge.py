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

from ..moves import describe_move, move_inside

_SIDES = "left", "top", "right", "bottom"
_MOSTLY_VISIBLE = 0.75  # A box with more than this share on the page can still be recognised.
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
    cut_labels = _label_overhangs(labels, page) if labels else {}
    overhangs = _overhangs(geometry.bounds, page)
    off_page, count = list[Item](), 0
    leaves = (overhangs.max(1, initial=0) > geometry.slack).tolist()
    for row, element in enumerate(geometry.elements):
        is_cut = id(element) in cut_labels or (leaves[row] and _has_visible_extent(element))
        if not is_cut or element.lettering.area == page:  # Then `label-clipped` reports it.
            continue
        bounds, reach = geometry.bounds[row], overhangs[row]
        box = Box.around(bounds[:2].tolist(), bounds[2:].tolist())
        if _share_on(page, element.label_box or box) == _share_on(page, box) == 0:
            off_page.append(element)
        elif id(element) in cut_labels:
            count += 1
            yield _finding("the label ", element, cut_labels[id(element)], "error", page, box)
        elif not _spans_page(reach):
            count += 1
            is_lost = element.role == "node" and _share_on(page, box) <= _MOSTLY_VISIBLE
            severity: Severity = "error" if is_lost else "warning"
            yield _finding("", element, reach, severity, page, box)
    for link in diagram.links:
        if id(link) in cut_labels and link.label_box and _share_on(page, link.label_box):
            yield _finding("the label ", link, cut_labels[id(link)], "error", page, link.label_box)
        elif link.drawn and link.source and link.target and _route_leaves_page(link.points, page):
            reach = _overhangs(bounds_of([Box.around(*link.points)]), page)[0]
            if reach.max() > geometry.slack:
                yield _finding("the link ", link, reach, "error", page, None)
    yield Measured("cut_off", count + len(off_page), of=len(geometry.elements))
    if off_page:
        message = (
            f"{listed(off_page)} {'lie' if off_page[1:] else 'lies'} beside the page, out of sight"
        )
        correction = "move what is meant to be seen onto the page, and delete the rest"
        yield Finding(message, off_page, correction, severity="warning", grouped=True)


def _label_overhangs(labels: Labels, page: Box) -> dict[int, Floats]:
    """How far each label reaches past each side of the page, by the `id()` of its owner."""
    reaches = _overhangs(labels.index.bounds, page)
    lost: dict[int, Floats] = {}
    for run in np.flatnonzero(reaches.max(1, initial=0) > labels.geometry.slack).tolist():
        owner = id(labels.owners[labels.run_owners[run]])
        lost[owner] = np.maximum(lost.get(owner, reaches[run]), reaches[run])
    return lost


def _overhangs(bounds: Floats, page: Box) -> Floats:
    return np.asarray((bounds - (page.x, page.y, page.right, page.bottom)) * (-1, -1, 1, 1))


def _has_visible_extent(element: Element) -> bool:
    """Whether a reader would notice that a part of it is missing."""
    is_outlined = element.paint.stroke != "none"
    return element.role == "node" or (element.role == "container" and is_outlined)


def _spans_page(reach: Floats) -> bool:
    """Whether it reaches two opposite sides of the page, as a band or a background does."""
    return bool((np.minimum(reach[:2], reach[2:]) >= 0).any())


def _route_leaves_page(points: tuple[tuple[float, float], ...], page: Box) -> bool:
    """Whether it leaves the page between its ends. An end off the page is reported elsewhere."""
    if len(points) < 3:
        return False
    return not page.holds(Box.around(*points)) and page.holds(Box.around(points[0], points[-1]))


def _share_on(page: Box, box: Box) -> float:
    across = min(box.right, page.right) - max(box.x, page.x)
    down = min(box.bottom, page.bottom) - max(box.y, page.y)
    return max(across, 0) * max(down, 0) / (box.area or 1)


def _finding(
    what: str, item: Item, reach: Floats, severity: Severity, page: Box, box: Box | None
) -> Finding:
    side, lost = _SIDES[int(reach.argmax())], float(reach.max())
    message = f"{what}{called(item)} runs {amount(lost)} past the {side} edge of the page"
    if box is None:
        return Finding(message, (item,), "route it inside the page", size=lost)
    # The frame of bare text is invisible, so only the letters need to be on the page.
    seen = [] if isinstance(item, Element) and item.role == "text" else [*box.corners]
    shift = move_inside(Box.around(*seen, *(item.label_box or box).corners), page)
    name = called(item)
    correction = (
        f"move {name} {describe_move(shift)}" if shift else f"make {name} smaller than the page"
    )
    edits = [Move(item.id, *shift)] if shift and isinstance(item, Element) else []
    return Finding(message, (item,), correction, severity=severity, edits=edits, size=lost)
