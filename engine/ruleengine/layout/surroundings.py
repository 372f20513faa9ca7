"""What is in the way of a link or of its label, in one part of the page."""

from collections.abc import Collection, Sequence

from .._model import Box, Element, Link, Point
from ..editing.board import Board
from ..inputs.routes import drawn_path
from .shapes import caption_of, footprint

_MIN_BACKDROP_SIDE = 120  # A decoration with both sides longer than this is a background.
_LENGTH_FOR_HEADS = 40  # Of a link's length, what no label can use.
_CORNER_ICON = 36  # A title that starts this near a container's corner may have an icon before it.


class Surroundings:
    """The obstacles to one link in a window of the page, by kind.

    Args:
        absent: Links that are yet to be routed. They and their labels are left out.
    """

    def __init__(
        self, board: Board, window: Box, link: Link | None = None, absent: Collection[str] = ()
    ) -> None:
        self.solids: dict[str, Box] = {}
        """All that is solid, but for the link's own ends."""
        self.words: dict[str, Box] = {}
        """Captions, titles and bare text."""
        self.frames: dict[str, Box] = {}
        """Containers that can be seen."""
        self.linked: set[str] = set()
        """The frames at which some link ends."""
        self.labels: dict[str, Box] = {}
        """The labels of other links."""
        self.stuck: dict[str, Box] = {}
        """The labels whose links are too short for them to slide out of the way."""
        self.links: list[Link] = []
        self._board, self._link = board, link
        ends = [element_at(board, link, end) for end in (0, -1)] if link else []
        self._ends = [body_of(board, end) for end in ends if end and end.box]
        for item in board.near(window):
            carrier = item.host if isinstance(item, Element) else item.id
            if carrier in absent or (link and carrier == link.id):
                continue
            if isinstance(item, Link):
                self._add_link(item)
            elif isinstance(item, Element) and item.box:
                self._add_element(item)

    def paths(self) -> list[Sequence[Point]]:
        return [path_of(link) for link in self.links]

    def _add_link(self, link: Link) -> None:
        if len(link.points) > 1:
            self.links.append(link)
        if link.label_box:
            self.labels[link.id] = link.label_box
            if is_stuck(link):
                self.stuck[link.id] = link.label_box

    def _add_element(self, element: Element) -> None:
        box, label = Board.box(element), element.label_box
        is_end = any(end.id == element.id for end in self._ends)
        if self._board.is_link_label(element):
            if label:
                self.labels[element.id] = label
            return
        if body_of(self._board, element) is not element:
            return
        if element.role == "text":
            label = None if is_end else label
        elif is_solid(self._board, element):
            if not (is_end or self._must_enter(element)):
                self.solids[element.id] = box
            label = caption_of(element)
        elif _has_borders(element):
            self.frames[element.id] = box
            if self._board.links_at(element.id):
                self.linked.add(element.id)
            label = label and _with_corner_icon(label, box)
        if label:
            self.words[element.id] = label

    def _must_enter(self, element: Element) -> bool:
        """It lies on one of the link's ends, and the link is meant to go into it."""
        box = Board.box(element)
        is_at_an_end = any(box.gap(Board.box(end)) < 0 for end in self._ends)
        return bool(self._link and is_at_an_end and self._board.is_meant(self._link, element))


def is_stuck(link: Link) -> bool:
    """Whether the link is too short for its label to slide along it."""
    if not (link.points and link.label_box):
        return False
    route = Box.around(*link.points)
    return all(route[size] < 2 * link.label_box[size] + _LENGTH_FOR_HEADS for size in (2, 3))


def _has_borders(shape: Element) -> bool:
    is_unseen = shape.paint.fill == shape.paint.stroke == "none"
    return not is_unseen and "open-sided" not in shape.traits


def element_at(board: Board, link: Link, end: int) -> Element | None:
    """What the first (0) or last (-1) end names, or else the solid thing that an arrow touches."""
    if id := (link.source, link.target)[end]:
        return board.elements.get(id)
    touched = board.elements.get(board.anchored(link, end) or "") if link.directed else None
    return touched if touched and is_solid(board, touched) else None


def written_on(board: Board, text: Element) -> Element | None:
    """The shape that bare text belongs to: its parent, or the smallest that is under its middle."""
    parent, words = board.elements.get(text.parent or ""), footprint(text)
    if parent and parent.box and parent.role == "node":
        return parent
    middle = Box.around(words.centre)
    under = (e for e in board.near(middle) if isinstance(e, Element) and e.role != "text")
    behind = (e for e in under if not e.paints_over(text))
    shapes = [e for e in behind if board.box(e).holds(middle) and board.box(e).area > words.area]
    ranks = {e.id: (board.box(e).area, e.id != text.host) for e in shapes}
    return min(filter(_has_borders, shapes), key=lambda e: ranks[e.id], default=None)


def path_of(link: Link) -> Sequence[Point]:
    """Its route with its curves. Rounded corners are too small to matter here."""
    path = drawn_path(link) if link.curved else link.points
    return path if len(path) > 1 else link.points  # A curve of no length is drawn as one point.


def body_of(board: Board, element: Element) -> Element:
    """The table that an element is a row or a cell of, or else the element itself."""
    seen = set()
    while "row" in element.traits and element.id not in seen:
        seen.add(element.id)
        table = board.elements.get(element.parent or "")
        element = table if table and table.box else element
    return element


def is_solid(board: Board, element: Element) -> bool:
    """No link should pass through it."""
    if element.role == "container":
        is_table = any("row" in child.traits for child in board.children(element.id))
        return is_table or (bool(board.links_at(element.id)) and board.is_card(element))
    if element.role == "decoration":
        side = min(Board.box(element)[2:])
        return side > 2 and (side <= _MIN_BACKDROP_SIDE or board.is_card(element))
    return element.role != "text"


def _with_corner_icon(title: Box, frame: Box) -> Box:
    is_indented = _CORNER_ICON / 2 < title.x - frame.x <= _CORNER_ICON
    if is_indented and 0 <= title.y - frame.y <= _CORNER_ICON / 2:
        return Box.union((title, Box(frame.x + 2, title.y, 0, 0)))
    return title
