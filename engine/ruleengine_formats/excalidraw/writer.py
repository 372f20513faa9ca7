"""Storing a revision in a scene's JSON."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from ruleengine import Box, Element, Item, Link, PaintAbove, Point, Refused, Source
from ruleengine.editing.following import is_square
from ruleengine.editing.revision import Revision, common_shift, stored_route
from ruleengine.reading.json_patching import reordered, respelled, tidy
from ruleengine.reading.steps import middle

from .bindings import rebound
from .drawing import CURVE_STEPS, STROKES, bound_texts, items, stroke_points
from .embedded import unpacked
from .scene import SceneEntry, scene_in

_COLORS = {"fill": "backgroundColor", "stroke": "strokeColor"}
_NOISE = 0.005


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    if unpacked(source) is not source:
        message = "a scene inside a picture or a note is not written"
        raise Refused.because("output/embedded", message, "save it as .excalidraw")
    data = source.json()
    editor = _SceneEditor(scene_in(source).elements, data["elements"], revisions[0])
    editor.store()
    order = editor.paint_order()
    written = Source(source.path, respelled(source, data))
    return written.data if order == sorted(order) else reordered(written, "elements", order)


class _SceneEditor:
    def __init__(self, entries: list[SceneEntry], stored: list[Any], revision: Revision) -> None:
        self._entries = {entry.id: entry for entry in reversed(entries)}
        self._stored, self._revision, self._labels = stored, revision, bound_texts(entries)
        self._elements = {element.id: element for element in reversed(items(entries)[0])}
        self._elements |= {id: change.new for id, change in revision.elements.items()}

    def store(self) -> None:
        for id, (old, new) in self._revision.elements.items():
            self._store_element(self._entries[id], old, new)
            self._store_colors(self._entries[id], old, new)
        for id, change in self._revision.links.items():
            self._store_arrow(self._entries[id], *change)
            self._store_colors(self._entries[id], *change)

    def paint_order(self) -> list[int]:
        """The positions of the stored elements, once each cover has gone behind with its label."""
        order = list(range(len(self._stored)))
        for edit in self._revision:
            if isinstance(edit, PaintAbove) and {edit.element, edit.other} <= self._entries.keys():
                front, cover = self._entries[edit.element].position, self._entries[edit.other]
                if cover.containerId in self._labels:
                    continue  # Of two texts in one shape, the first is its label.
                for entry in filter(None, (cover, self._labels.get(edit.other))):
                    if order.index(entry.position) > order.index(front):
                        order.remove(entry.position)
                        order.insert(order.index(front), entry.position)
                        self._reset(entry, index=None)  # The editor gives it a new one.
        return order

    def _store_element(self, entry: SceneEntry, old: Element, new: Element) -> None:
        if not (old.box and new.box) or old.box == new.box:
            return
        if math.dist(old.box[2:], new.box[2:]) < _NOISE:
            self._shift(entry, old.box[:2], new.box[:2])
        elif entry.type in STROKES:
            points = stroke_points(entry)
            self._store_points(entry, [_rescaled(point, old.box, new.box) for point in points])
        elif entry.type != "text":  # A text is as large as its words.
            self._set(entry, **new.box._asdict())
        if (label := self._labels.get(entry.id)) and old.label_box and new.label_box:
            self._shift(label, old.label_box.centre, new.label_box.centre)

    def _store_arrow(self, entry: SceneEntry, old: Link, new: Link) -> None:
        before, after = stored_route(old), stored_route(new)
        if len(after) < 2 or before == after:
            return
        if shift := common_shift(before, after):
            self._shift(entry, (0, 0), shift)
        else:
            points = _points_to_store(before, after) if new.curved else after
            self._store_points(entry, points)
            self._reset(entry, angle=0, fixedSegments=None)
            if not is_square(points):
                self._reset(entry, elbowed=False)
            if len(points) > 2 and not new.curved and not (entry.elbowed and is_square(points)):
                self._reset(entry, roundness=None, strokeSharpness="sharp")
            self._rebind(entry, "startBinding", entry.start, points[1], points[0])
            self._rebind(entry, "endBinding", entry.end, points[-2], points[-1])
        if (label := self._labels.get(entry.id)) and before:
            self._shift(label, middle(before), middle(after))

    def _rebind(
        self, arrow: SceneEntry, key: str, end: str | None, bend: Point, tip: Point
    ) -> None:
        binding = self._stored[arrow.position].get(key)
        if isinstance(binding, dict) and (element := self._elements.get(end or "")):
            binding |= rebound(binding, element, bend, tip)

    def _store_points(self, entry: SceneEntry, points: Sequence[Point]) -> None:
        """They count from the first."""
        (left, top), (_, _, width, height) = points[0], Box.around(*points)
        self._set(entry, x=left, y=top, width=width, height=height)
        offsets = [[_number(x - left), _number(y - top)] for x, y in points]
        self._stored[entry.position]["points"] = offsets

    def _store_colors(self, entry: SceneEntry, old: Item, new: Item) -> None:
        for key, name in _COLORS.items():
            if new.style.get(key) != old.style.get(key):
                self._stored[entry.position][name] = new.style[key]

    def _shift(self, entry: SceneEntry, start: Sequence[float], end: Sequence[float]) -> None:
        self._set(entry, x=entry.x + end[0] - start[0], y=entry.y + end[1] - start[1])

    def _set(self, entry: SceneEntry, **lengths: float) -> None:
        """A value that is already right is not rewritten."""
        for name, length in lengths.items():
            if (old := getattr(entry, name)) is None or abs(old - length) >= _NOISE:
                self._stored[entry.position][name] = _number(length)

    def _reset(self, entry: SceneEntry, **values: object) -> None:
        """Sets only keys that the entry already has, since they differ between format versions."""
        stored = self._stored[entry.position]
        stored |= {key: value for key, value in values.items() if stored.get(key)}


def _points_to_store(old: Sequence[Point], new: Sequence[Point]) -> Sequence[Point]:
    """The points that a curved arrow passes through: its old ones, or the peak of each new bend."""
    if len(new) == len(old):
        return new[::CURVE_STEPS]
    start, *controls, end = (complex(*point) for point in new)
    joints = [start, *((a + b) / 2 for a, b in pairwise(controls)), end]
    peaks = (
        (a + 2 * bend + b) / 4 for a, bend, b in zip(joints, controls, joints[1:], strict=False)
    )
    return [new[0], *((peak.real, peak.imag) for peak in peaks), new[-1]]


def _number(length: float) -> float:
    return tidy(round(length, 2))


def _rescaled(point: Point, old: Box, new: Box) -> Point:
    x = new.x + (point[0] - old.x) * new.width / (old.width or 1)
    return x, new.y + (point[1] - old.y) * new.height / (old.height or 1)
