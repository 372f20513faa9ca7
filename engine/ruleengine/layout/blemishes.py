"""What is untidy about one link or one label, and which of them an edit has made worse.

This is stricter than the rules, which report only what is surely a fault. It chooses what the
router and the label placer get to work on, and never what is reported.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from math import dist, prod

from .._model import Box, Element, Item, Link
from ..editing.board import Board, extents
from ..editing.draft import Change
from ..editing.promises import is_bent
from .labels import hides_its_line, label_named, labels_on
from .needs import InLine, Inside
from .right_angled import HEAD, TRACK, may_share_a_trunk
from .shapes import (
    JOG,
    LEVEL,
    are_struck,
    borders_of,
    bounds,
    corners_of,
    footprint,
    has_a_jog,
    is_slanted,
    lengths_beside,
    lengths_inside,
    segments_of,
)
from .surroundings import Surroundings, path_of
from .terminals import Terminal

Blemishes = set[Hashable]
"""Each is a kind such as "jog", or a kind and the id of the thing that is touched."""

_OBVIOUS_BLEMISHES = "jog", "solid", "words", "on", "tip"
_GRAZE = 4
_PARALLEL_GAP = 6  # A line this near to another runs along it.
_MIN_PARALLEL_LENGTH = (
    2 * _PARALLEL_GAP + 4
)  # A line that only crosses another is near it for less.
_MAX_BENDS, _SMALL_STEP = 3, 32
_TIP_CLEARANCE = 8
_MIN_SHARE_INSIDE = 0.55  # A box with less of its area inside may be meant to sit on the border.


def link_blemishes(board: Board, id: str) -> Blemishes:
    link = board.links[id]
    if (
        len(link.points) < 2
        or not (link.drawn and link.is_relationship)
        or "message" in link.traits
    ):
        return set()
    near = Surroundings(board, Box.around(*link.points).grown(_PARALLEL_GAP), link)
    segments, is_square = segments_of([path_of(link)]), not is_slanted(link.points)
    found: Blemishes = set()
    for word, things in (("solid", near.solids), ("words", near.words)):
        margin = is_square * (_GRAZE if things is near.solids else _GRAZE / 2)
        boxes = {id: box.grown(margin) for id, box in things.items()}
        struck = are_struck(boxes.values(), segments) if boxes else ()
        found.update((word, id) for id in compress(boxes, struck))
    if link.directed and len(link.points) == 2 and dist(*link.points) < HEAD:
        found.add("short")
    if is_square and not link.curved:
        found.update(_shape_blemishes(board, link), _parallel_runs(link, near))
    return found


def _shape_blemishes(board: Board, link: Link) -> Iterator[str]:
    points = corners_of(link.points)
    if has_a_jog(points) or (len(points) > 2 and link.directed and dist(*points[-2:]) < HEAD - 4):
        yield "jog"
    # Its ends are so nearly in line that it could well run straight.
    if len(points) == 4 and min(Box.around(*points)[2:]) < _SMALL_STEP:
        yield "step"
    if len(points) - 2 > _MAX_BENDS:
        yield "wandering"
    ends = (end for end in Terminal.both(board, link) if end.is_solid and end.is_plain)
    halos = bounds(end.body.grown(_GRAZE) for end in ends)
    if (lengths_inside(segments_of([points]), halos).sum(0) > 2 * _GRAZE + LEVEL).any():
        yield "along its end"


def _parallel_runs(link: Link, near: Surroundings) -> Iterator[tuple[str, str]]:
    """The borders and links that it runs along. A trunk, or a bus drawn by hand, is no fault."""
    lines = {("border", id): borders_of([box]) for id, box in near.frames.items()}
    for other in near.links:
        is_trunk = any(may_share_a_trunk(link, other, end) for end in (0, -1))
        is_bus = "automatic" not in link.traits | other.traits and _share_an_end(link, other)
        if not (is_trunk or is_bus or is_slanted(other.points)):
            lines["link", other.id] = segments_of([other.points])
    segments = segments_of([link.points])
    reach = Box.around(*link.points).grown(_PARALLEL_GAP)
    for key, theirs in lines.items():
        is_far = key[0] == "border" and near.frames[key[1]].holds(reach)
        if (
            not is_far
            and lengths_beside(segments, theirs, _PARALLEL_GAP).max() > _MIN_PARALLEL_LENGTH
        ):
            yield key


def _share_an_end(link: Link, other: Link) -> bool:
    return link.source == other.source or link.target == other.target


def label_blemishes(board: Board, id: str) -> Blemishes:
    if not (label := label_named(board, id)):
        return set()
    owner, link, box = label
    near = Surroundings(board, box.grown(TRACK), link)
    ends = {
        "end " + e.element.id: e.body
        for e in Terminal.both(board, link)
        if e.element and e.is_solid
    }
    found: Blemishes = set()
    for things in (near.solids, near.words, near.labels, ends):
        found.update(("on", id) for id, other in things.items() if box.gap(other) < 1)
    found.update(("border", id) for id in _crossed_frames(near.frames, box))
    for other in (link, *near.links):
        is_masked = other is link and (hides_its_line(owner) or owner is not link)
        if not is_masked and are_struck([box], segments_of([path_of(other)])).any():
            found.add(("link", other.id))
    if any(box.grown(_TIP_CLEARANCE).holds(Box.around(link.points[end])) for end in (0, -1)):
        found.add("tip")
    return found


def is_plainly_untidy(board: Board, link: Link) -> bool:
    """Whether the link has a jog, or it or one of its labels touches something."""
    found = link_blemishes(board, link.id).union(
        *(label_blemishes(board, id) for id in labels_on(board, link))
    )
    return any(
        (each[0] if isinstance(each, tuple) else each) in _OBVIOUS_BLEMISHES for each in found
    )


def _crossed_frames(frames: Mapping[str, Box], box: Box) -> Iterator[str]:
    return (id for id, frame in frames.items() if frame.gap(box) < 0 and not frame.holds(box))


def disturbed_links(board: Board, changes: Sequence[Change[Item]]) -> list[str]:
    """The links that the changes just made have bent, or have given a new blemish."""
    bent = [new.id for old, new in changes if is_bent(old, new)]
    near = [item.id for item in _items_near(board, changes) if isinstance(item, Link)]
    found = [*bent, *_worsened(board, changes, near, link_blemishes)]
    return [id for id in found if board.links[id].source or board.links[id].target]


def disturbed_labels(board: Board, changes: Sequence[Change[Item]]) -> list[str]:
    """The labels of links that the changes just made have given a new blemish."""
    near = [
        item.id
        for item in _items_near(board, changes)
        if item.label_box or item.id in board.elements
    ]
    return _worsened(board, changes, near, label_blemishes)


def _items_near(board: Board, changes: Iterable[Change[Item]]) -> list[Item]:
    return board.near(*(Box.union(boxes) for _, new in changes if (boxes := extents(new))))


def _worsened(
    board: Board,
    changes: Sequence[Change[Item]],
    ids: Iterable[str],
    blemishes: Callable[[Board, str], Blemishes],
) -> list[str]:
    now = {id: found for id in ids if (found := blemishes(board, id))}
    if not now:
        return []
    with board.before(changes):
        return [id for id, found in now.items() if found - blemishes(board, id)]


def near_misses(board: Board) -> Iterator[InLine]:
    """Two linked boxes that are almost aligned, so that a right-angled link between them jogs."""
    for link in board.links.values():
        ends = [board.elements.get(id or "") for id in (link.source, link.target)]
        nodes = [end for end in ends if end and end.box and end.role == "node" and not end.host]
        if len(nodes) == 2 and "right-angled" in link.traits and len(link.points) > 1:
            first, second = map(board.box, nodes)
            for axis in (0, 1):
                is_near = LEVEL < abs(first.centre[axis] - second.centre[axis]) < JOG
                is_almost_straight = is_near and Box.around(*link.points)[2 + axis] < JOG
                if is_almost_straight and has_a_jog(corners_of(link.points)):
                    yield InLine(nodes[0].id, nodes[1].id, axis)


def poor_fits(board: Board) -> Iterator[Inside]:
    """Members that lie on their container's title, or that reach its border with their caption."""
    for container in board.elements.values():
        is_framed = container.role == "container" and container.paint.stroke != "none"
        if not (is_framed and container.box and container.drawn) or container.rotation:
            continue
        if container.traits.isdisjoint(("open-sided", "row")):
            for member in board.near(container.box):
                if isinstance(member, Element) and _fits_poorly(member, container):
                    yield Inside(member.id, container.id)


def _fits_poorly(member: Element, container: Element) -> bool:
    box, frame, title = Board.box(member), Board.box(container), container.label_box
    if not member.name or member.host or "row" in member.traits or box.area >= frame.area:
        return False
    if frame.holds(box) and title and box.gap(title) < -_GRAZE / 2:
        return member.role == "node" or (member.role == "container" and member.is_opaque)
    shared = prod(max(0, min(box[a + 2], -box.gap(frame, a))) for a in (0, 1))
    if member.role != "node" or shared <= _MIN_SHARE_INSIDE * box.area:
        return False
    if member.lettering.caption:
        return frame.holds(box) and not frame.holds(footprint(member).grown(_GRAZE / 2))
    return not frame.holds(box, _GRAZE)
