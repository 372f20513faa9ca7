"""The diagram that repairs search: a draft, with an index that changes as things move."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise

from rtree.index import Index

from .._edits import Edit
from .._model import Box, Diagram, Element, Item, Link
from ..inputs.contacts import Contacts
from ..inputs.geometry import Geometry
from .budget import Budget
from .draft import Change, Draft

_Bounds = tuple[float, float, float, float]

_WORK_PER_SEARCH, _WORK_PER_HIT, _WORK_PER_CHANGE = 1, 0.6, 2  # In units of the budget.
_MAX_HEADER_HEIGHT = 50  # A title whose middle is further from the top than this is no heading.


class Board(Draft):
    """A diagram as it stands after the edits so far. A repair must leave it as it found it."""

    def __init__(
        self,
        diagram: Diagram,
        rules: Collection[str] = (),
        budget: Budget | None = None,
        allows: Callable[[Sequence[Edit]], bool] = bool,
    ) -> None:
        super().__init__(diagram)
        self._budget = budget or Budget(math.inf)
        self.rules = rules
        """The ids of the rules that it is being judged by."""
        self.allows = allows
        """Whether edits may be made: the format can store them, and they were not taken back."""
        self.page = diagram.page if diagram.cropped else None
        """What nothing may leave, where the page has a fixed size."""
        self._items: list[Item] = [*self.elements.values(), *self.links.values()][::-1]
        self._rows = {(type(item), item.id): row for row, item in enumerate(self._items)}
        self._extents = list(map(extents, self._items))
        entries = [(row, _bounds(boxes), None) for row, boxes in enumerate(self._extents) if boxes]
        self._index = Index(iter(entries)) if entries else Index()
        self._stale: set[int] = set()
        self._cards: dict[str, bool] = {}

    @staticmethod
    def box(element: Element) -> Box:
        """The upright box round an element as it is drawn."""
        box = element.drawn_box or element.box or Box(0, 0, 0, 0)
        return box.upright(element.rotation)

    def room_in(self, container: Element) -> Box:
        """The part of a container that is for its members: all but its header and its title."""
        box, header, title = self.box(container), container.lettering.area, container.label_box
        if header is None or header.area > box.area / 2:
            is_on_top = title and box.y <= title.centre[1] < box.y + min(
                box.height / 3, _MAX_HEADER_HEIGHT
            )
            header = Box(*box[:3], 0) if is_on_top else None
        header = header and Box.union((header, title or header))
        if header and header.y <= box.y + 1 and header.height < min(box.height / 2, header.width):
            return Box(box.x, header.bottom, box.width, box.bottom - header.bottom)
        if header and header.x <= box.x + 1 and header.width < box.width / 2:
            return Box(header.right, box.y, box.right - header.right, box.height)
        return box

    def spend(self, work: float) -> None:
        """Count work against the fix's allowance. A unit is about 50 microseconds."""
        self._budget.spend(work)

    @contextmanager
    def trying(self, edits: Sequence[Edit]) -> Iterator[list[Change[Item]]]:
        """Make edits for the length of a `with` block."""
        changes = self.apply(edits)
        try:
            yield changes
        finally:
            self.undo(changes)

    @contextmanager
    def before(self, changes: Sequence[Change[Item]]) -> Iterator[None]:
        """Take changes back for the length of a `with` block."""
        self.undo(changes)
        try:
            yield
        finally:
            self.undo([Change(new, old) for old, new in changes])

    def is_meant(self, link: Link, element: Element) -> bool:
        """Whether a link may go into an element: the verdict of `Contacts`, before any edit."""
        first = self._contacts.geometry.named(element.id)
        return first is not None and not self._contacts.between(link, first).is_fault

    @cached_property
    def _contacts(self) -> Contacts:
        return Contacts(Geometry(self.diagram), None, None)

    @cached_property
    def links_as_found(self) -> Mapping[str, Link]:
        """The links before any edit, which show how their author meant them to look."""
        return {link.id: link for link in reversed(self.diagram.links)}

    def is_card(self, element: Element) -> bool:
        """Whether it is a filled shape with free text on it, and nothing else."""
        if element.id not in self._cards:
            box = self.box(element)
            held = [
                item
                for item in self.near(box)
                if isinstance(item, Element) and item.id != element.id and box.holds(self.box(item))
            ]
            holds_only_text = bool(held) and all(each.role == "text" for each in held)
            self._cards[element.id] = holds_only_text and element.paint.fill != "none"
        return self._cards[element.id]

    def near(self, *boxes: Box) -> list[Item]:
        """The drawn items whose box, route or label meets any of these."""
        self._update_index()
        rows: set[int] = set()
        for box in boxes:
            found = list(self._index.intersection(_bounds([box])))
            self._budget.spend(_WORK_PER_SEARCH + _WORK_PER_HIT * len(found))
            rows.update(r for r in found if any(_meet(box, part) for part in self._extents[r]))
        return [self._items[row] for row in sorted(rows)]

    def row(self, item: Item) -> int:
        """Its place in the order in which the diagram lists things."""
        return self._rows[type(item), item.id]

    def preview(self, edits: Sequence[Edit]) -> list[Change[Item]]:
        """What edits would change, the links that follow their ends included."""
        self.undo(changes := self.apply(edits))
        return changes

    def _put(self, item: Item) -> None:
        self._budget.spend(_WORK_PER_CHANGE)
        super()._put(item)
        self._items[row := self.row(item)] = item
        self._stale.add(row)

    def _update_index(self) -> None:
        """This is put off until a search, since most changes are undone or redone before one."""
        while self._stale:
            row = self._stale.pop()
            old, new = self._extents[row], extents(self._items[row])
            self._extents[row] = new
            if old and old != new:
                self._index.delete(row, _bounds(old))
            if new and old != new:
                self._index.insert(row, _bounds(new))


def extents(item: Item) -> list[Box]:
    """Upright boxes that cover all that an item draws."""
    if not item.drawn:
        return []
    boxes = [item.label_box] if item.label_box else []
    if isinstance(item, Link):
        boxes += (Box.around(*segment) for segment in pairwise(item.points))
    elif isinstance(item, Element) and item.box:
        boxes.append(Board.box(item))
    return boxes


def _bounds(boxes: Iterable[Box]) -> _Bounds:
    xs, ys = zip(*(p for box in boxes for p in (box[:2], (box.right, box.bottom))), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _meet(a: Box, b: Box) -> bool:
    return a.x <= b.right and b.x <= a.right and a.y <= b.bottom and b.y <= a.bottom
