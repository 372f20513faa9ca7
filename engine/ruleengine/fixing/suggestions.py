"""Edits in words that a person can carry out in the diagram's own editor."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .._edits import DropComments, Edit, Move, MoveLabel, PaintAbove, Resize, SetRoute, SetStyle
from .._model import Box, Diagram, Element, Item, Link, Point
from .._wording import called
from ..editing.draft import Draft
from ..reading.arithmetic import turned

_NUMBER = re.compile(r"-?\d{1,9}(\.\d{1,20})?", re.ASCII)
_LEAST_CHANGE = 0.5  # A change of less than this many pixels is not worth a word.
_POINTS_PER_PIXEL = 72 / 96


def suggestions(diagram: Diagram, edits: Sequence[Edit], pixel: float) -> tuple[str, ...]:
    """Sentences for the edits. All edits to one box, or to one route, make one sentence.

    The diagram and the edits are in pixels, each of which is `pixel` units in the file.
    """
    instructions = _Instructions(diagram, edits, _EditorUnits(diagram, pixel))
    return tuple(dict.fromkeys(instructions.sentences()))


class _EditorUnits:
    """Lengths and places as the editor shows them, going by the diagram's properties."""

    def __init__(self, diagram: Diagram, pixel: float) -> None:
        stated = diagram.properties
        self.is_physical = "unit" in stated
        self._unit = stated.get("unit", "px" if pixel == 1 else "units")
        self._pixels = _numbers(stated.get("unit-pixels", ""), [1 / pixel])[0] or 1
        is_upward = stated.get("origin") == "bottom-left"
        self._page_bottom = diagram.canvas[1] if is_upward and diagram.canvas else None
        # Enough decimals to tell a pixel from the next.
        self._decimals = len(str(int(self._pixels))) if self._pixels > 1 else 0

    def length(self, pixels: float) -> str:
        return f"{round(pixels / self._pixels, self._decimals):z.10g} {self._unit}"

    def place(self, point: Point) -> str:
        x, y = point
        if self._page_bottom is not None:
            y = self._page_bottom - y
        return f"X {self.length(x)}, Y {self.length(y)}"

    def shift(self, dx: float, dy: float) -> str:
        ways = (dx, "right" if dx > 0 else "left"), (dy, "down" if dy > 0 else "up")
        return " and ".join(
            f"{self.length(abs(by))} {way}" for by, way in ways if abs(by) >= _LEAST_CHANGE
        )

    def anchor(self, element: Element, box: Box) -> Point:
        """The point of a box that the editor gives as its place."""
        if self._page_bottom is None:
            return box.x, box.y
        across, down = _numbers(element.properties.get("pin", ""), [0.5, 0.5])
        pin = box.x + across * box.width, box.y + down * box.height
        return turned(pin, element.rotation, box.centre)


def _numbers(text: str, usual: list[float]) -> list[float]:
    """An author's own property may have the same name, and hold anything."""
    found = text.split(",")
    is_sound = len(found) == len(usual) and all(map(_NUMBER.fullmatch, found))
    return [float(each) for each in found] if is_sound else usual


class _Instructions:
    def __init__(self, diagram: Diagram, edits: Sequence[Edit], units: _EditorUnits) -> None:
        self._edits, self._units, self._after = edits, units, Draft(diagram)
        self._elements, self._links = dict(self._after.elements), dict(self._after.links)
        self._names = Counter(called(element) for element in diagram.elements)
        self._after.apply(edits)

    def sentences(self) -> Iterator[str]:
        """Containers come first, since they take their members along, and routes after boxes."""
        named = (edit.element for edit in self._edits if isinstance(edit, Move | Resize))
        elements = [self._elements[id] for id in dict.fromkeys(named) if id in self._elements]
        for element in sorted(elements, key=lambda each: each.role != "container"):
            yield from self._placing(element, self._after.elements[element.id])
        for edit in self._edits:
            match edit:
                case SetRoute(link) if link in self._links:
                    yield self._routing(self._after.links[link])
                case MoveLabel(link, dx, dy) if shift := self._units.shift(dx, dy):
                    yield f"Move the label of {self._called(link)} {shift}"
                case SetStyle(item, key, value):
                    setting = key.replace("-", " ")
                    yield f"Set the {setting} of {self._called(item)} to {self._value(key, value)}"
                case PaintAbove(hidden, cover):
                    yield f"Send {self._called(cover)} behind {self._called(hidden)}"
                case DropComments():
                    yield "Remove the comments"

    def _placing(self, old: Element, new: Element) -> Iterator[str]:
        if not (old.box and new.box):
            return
        units, name = self._units, self._called(old.id)
        place = units.place(units.anchor(new, new.box))
        if max(abs(new.box[side] - old.box[side]) for side in (2, 3)) >= _LEAST_CHANGE:
            width, height = map(units.length, new.box[2:])
            yield f"Resize {name} to {width} wide and {height} high, at {place}"
        elif shift := units.shift(new.box.x - old.box.x, new.box.y - old.box.y):
            yield f"Move {name} {shift}, to {place}"

    def _routing(self, link: Link) -> str:
        if not link.points:
            return f"Give {self._called(link.id)} its default route"
        start, *bends, end = link.points
        steps = [f"start at {self._end(start, link.source)}"]
        steps += (f"bend at {self._units.place(bend)}" for bend in bends)
        steps.append(f"end at {self._end(end, link.target)}")
        return f"Reroute {self._called(link.id)}: {'; '.join(steps)}"

    def _end(self, point: Point, id: str | None) -> str:
        element, place = self._after.elements.get(id or ""), self._units.place(point)
        if not (element and element.box):
            return place
        (x, y), box = point, element.box.upright(element.rotation)
        gaps = {
            "left": x - box.x,
            "right": box.right - x,
            "top": y - box.y,
            "bottom": box.bottom - y,
        }
        return f"the {min(gaps, key=gaps.__getitem__)} of {called(element)} ({place})"

    def _called(self, id: str) -> str:
        """A box with no label, or with the label of another, is identified by its position."""
        item: Item | None = self._elements.get(id) or self._links.get(id)
        if isinstance(item, Link):
            ends = [self._elements.get(end or "") for end in (item.source, item.target)]
            phrases = (
                f" {way} {called(e)}" for way, e in zip(("from", "to"), ends, strict=True) if e
            )
            name = f" {called(item)}" if item.name or not any(ends) else ""
            return f"the link{name}{''.join(phrases)}"
        if not isinstance(item, Element):
            return id
        if not item.box or (item.name and self._names[called(item)] == 1):
            return called(item)
        return f"{called(item)} (now at {self._units.place(self._units.anchor(item, item.box))})"

    def _value(self, key: str, value: str) -> str:
        """An editor that measures in inches or millimetres sets type in points."""
        if key == "font-size" and self._units.is_physical:
            return f"{float(value) * _POINTS_PER_PIXEL:.3g} pt"
        return value
