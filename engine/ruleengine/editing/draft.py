"""What each edit does to the model, and all that it carries along."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple

from attrs import evolve

from .._edits import DropComments, Edit, Move, MoveLabel, PaintAbove, Resize, SetRoute, SetStyle
from .._model import Box, Diagram, Element, Item, Link, Point
from .._units import in_pixels, scaled
from .ends import Anchor, anchors_of
from .following import (
    AnItem,
    Reshaping,
    drift,
    is_square,
    label_shifted,
    resized,
    shifted,
    stretched,
)
from .lanes import pool_of, refitted

_NESTED_POOLS = 8  # Each round of refitting reaches one level further.


class Change(NamedTuple, Generic[AnItem]):
    old: AnItem
    new: AnItem


class Draft:
    """A diagram that edits can be applied to. If items share an id, only the first is kept."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        """As it was before any edit."""
        self.elements = {element.id: element for element in reversed(diagram.elements)}
        self.links = {link.id: link for link in reversed(diagram.links)}
        self._children: dict[str | None, list[str]] = defaultdict(list)
        self._groups: dict[str, list[str]] = defaultdict(list)
        self._riders: dict[str | None, list[str]] = defaultdict(list)
        self._links_at: dict[str | None, list[str]] = defaultdict(list)
        for element in diagram.elements:
            self._children[element.parent].append(element.id)
            if element.group and element.box:
                self._groups[element.group].append(element.id)
            if element.host in self.links and element.host not in self.elements:
                self._riders[element.host].append(element.id)
        self.anchors = anchors_of(diagram)
        for link, end in dict.fromkeys((k, a.element) for (k, _), a in self.anchors.items()):
            self._links_at[end].insert(0, link)
        pools = (
            pool_of(self.elements[id], [self.elements[child] for child in children])
            for id, children in self._children.items()
            if id in self.elements
        )
        self._pools = {pool.id: pool for pool in pools if pool}
        self._originals: dict[tuple[type, str], Item] = {}
        self._reshaped: dict[str, Reshaping] = {}
        self._moved: dict[str, Point] = {}

    def family(self, element: str) -> list[Element]:
        """An element and all that move with it: its children, at any remove."""
        ids, seen = [element], {element}
        for member in ids:
            ids += (children := [c for c in self._children.get(member, ()) if c not in seen])
            seen.update(children)
        return [self.elements[member] for member in ids]

    def children(self, element: str) -> list[Element]:
        return [self.elements[child] for child in self._children.get(element, ())]

    def group_of(self, element: Element) -> list[Element]:
        """The elements of its group, itself included. Empty if it is in none."""
        return [self.elements[part] for part in self._groups.get(element.group or "", ())]

    def anchored(self, link: Link, end: int) -> str | None:
        """The element that a link's first (0) or last (-1) point goes along with."""
        anchor = self.anchors.get((link.id, end))
        return anchor.element if anchor and anchor.is_on_outline else None

    def links_at(self, element: str) -> list[Link]:
        """The links whose source or target it is."""
        return [k for k in self.links_anchored_to(element) if element in (k.source, k.target)]

    def links_anchored_to(self, element: str) -> list[Link]:
        """The links with an end that moves with this element, whether glued to it or not."""
        return [self.links[link] for link in self._links_at.get(element, ())]

    def riders(self, link: str) -> list[Element]:
        """What sits on a link: its labels and its pills."""
        return [self.elements[rider] for rider in self._riders.get(link, ())]

    def is_link_label(self, element: Element) -> bool:
        """It is text on a link, with no shape to it, and goes wherever the link does."""
        is_bare = element.role == "text" or not (element.box and element.box.area)
        return is_bare and element.host in self.links

    def pills(self, link: str) -> list[Element]:
        """The shapes that sit on a link. They stay put when it is rerouted."""
        return [rider for rider in self.riders(link) if not self.is_link_label(rider)]

    def apply(self, edits: Iterable[Edit]) -> list[Change[Item]]:
        """Make edits, and say what they changed. One that names nothing here changes nothing."""
        self._originals = {}
        for edit in edits:
            if not isinstance(edit, Move | Resize):
                self._update_dependants()
            self._apply_one(edit)
        self._update_dependants()
        changes = (Change(old, self._table(old)[old.id]) for old in self._originals.values())
        return [change for change in changes if change.old != change.new]

    def undo(self, changes: Sequence[Change[Item]]) -> None:
        for change in changes:
            self._put(change.old)

    def _apply_one(self, edit: Edit) -> None:
        match edit:
            case Move(element, dx, dy) if element in self.elements:
                for member in self.family(element):
                    self._reshape(shifted(member, dx, dy))
                    x, y = self._moved.get(member.id, (0, 0))
                    self._moved[member.id] = x + dx, y + dy
            case Resize(element, box) if element in self.elements:
                self._reshape(resized(self.elements[element], box))
            case SetRoute(link, points, curved) if link in self.links:
                self._set_route(self.links[link], points, curved)
            case MoveLabel(link, dx, dy) if link in self.links:
                self._put(label_shifted(self.links[link], dx, dy))
            case SetStyle(id, key, value) if item := self.elements.get(id) or self.links.get(id):
                self._put(_styled(item, key, value))
            case PaintAbove(element, other) if {element, other} <= self.elements.keys():
                self._paint_in_order([*self.family(other), *self.family(element)])
            case PaintAbove(link, other) if link in self.links and other in self.elements:
                self._paint_in_order([*self.family(other), self.links[link]])

    def _table(self, item: Item) -> dict[str, Any]:
        return self.elements if isinstance(item, Element) else self.links

    def _put(self, item: Item) -> None:
        self._originals.setdefault((type(item), item.id), self._table(item)[item.id])
        self._table(item)[item.id] = item

    def _reshape(self, element: Element) -> None:
        if (old := self.elements[element.id].box) and element.box:
            self._reshaped[element.id] = self._reshaped.get(element.id, (old,))[0], element.box
        self._put(element)

    def _update_dependants(self) -> None:
        for _ in range(_NESTED_POOLS):
            if not self._refit_pools():
                break
        for name in dict.fromkeys(link for end in self._reshaped for link in self._links_at[end]):
            if len((link := self.links[name]).points) > 1:
                ends = (self._reshaping(self.anchors.get((name, end))) for end in (0, -1))
                self._reroute(link, stretched(link, *ends))
        self._reshaped, self._moved = {}, {}

    def _refit_pools(self) -> bool:
        """Make the lanes of each changed pool fill it again. Returns whether any needed that."""
        touched = (each for id in self._reshaped for each in (self.elements[id].parent, id))
        needed = False
        for pool in [self._pools[id] for id in dict.fromkeys(touched) if id in self._pools]:
            before: dict[str, Box] = {}
            now: dict[str, Box] = {}
            for id in (pool.id, *pool.lanes):
                if boxes := self._reshaping(Anchor(id)):
                    before[id], now[id] = boxes
            for edit in refitted(pool, before, now):
                self._apply_one(edit)
                needed = True
        return needed

    def _reshaping(self, anchor: Anchor | None) -> Reshaping | None:
        """The box of an anchor before and after the present edits."""
        element = anchor and self.elements.get(anchor.element)
        if not (anchor and element and element.box):
            return None
        old, new = self._reshaped.get(element.id, (element.box, element.box))
        return old, new if anchor.is_on_outline else old.moved(*self._moved.get(element.id, (0, 0)))

    def _set_route(self, link: Link, points: tuple[Point, ...], curved: bool) -> None:
        traits = link.traits - {"automatic", "right-angled"} if points else link.traits
        if points and is_square(points):
            traits |= {"right-angled"}
        curved = curved and link.curved
        self._reroute(evolve(link, lacks=None, curved=curved, traits=traits), points)

    def _reroute(self, link: Link, points: tuple[Point, ...]) -> None:
        for caption in self.riders(link.id):
            if self.is_link_label(caption) and (box := caption.label_box or caption.box):
                self._put(shifted(caption, *drift(box.centre, link.points, points)))
        if link.label_box:
            link = label_shifted(link, *drift(link.label_box.centre, link.points, points))
        self._put(evolve(link, points=points))

    def _paint_in_order(self, items: Sequence[Item]) -> None:
        """The items swap their places in the paint order, so no other item's place changes."""
        known = [item for item in items if item.order is not None]
        for item, order in zip(known, sorted(each.order or 0 for each in known), strict=True):
            self._put(evolve(item, order=order))


def _styled(item: Item, key: str, value: str) -> Item:
    fields: dict[str, Any] = {"style": {**item.style, key: value}}
    if key in ("fill", "stroke", "gradient") and value.startswith("#"):
        colour: Mapping[str, Any] = {key: value.upper()}
        fields["paint"] = evolve(item.paint, **colour)
    elif key == "font-color" and len({run.color for run in item.lettering.runs}) == 1:
        runs = tuple(run._replace(color=value.upper()) for run in item.lettering.runs)
        fields["lettering"] = evolve(item.lettering, runs=runs)
    elif key == "stroke-width":
        fields["paint"] = evolve(item.paint, stroke_width=float(value))
    elif key == "corner-radius":
        fields |= {"corner_radius": float(value), "traits": item.traits - {"relative-corner"}}
    return evolve(item, **fields)


def edited(diagram: Diagram, edits: Sequence[Edit]) -> Diagram:
    """A diagram with edits made."""
    if (pixel := diagram.pixel) != 1:
        return scaled(edited(in_pixels(diagram), scaled(edits, 1 / pixel)), pixel)
    changed: dict[int, Any] = {id(old): new for old, new in Draft(diagram).apply(edits)}
    return evolve(
        diagram,
        elements=tuple(changed.get(id(element), element) for element in diagram.elements),
        links=tuple(changed.get(id(link), link) for link in diagram.links),
        comments=() if any(isinstance(e, DropComments) for e in edits) else diagram.comments,
    )
