"""Storing revisions in Archi's own format. Only views change, and never the model behind them."""

import math
from collections.abc import Mapping, Sequence

from lxml import etree

from ruleengine import Box, Item, PaintAbove, Point, Refused, SetRoute, Source
from ruleengine.editing.following import is_square
from ruleengine.editing.revision import Revision, stored_route
from ruleengine.reading import xml
from ruleengine.reading.steps import middle
from ruleengine.reading.xml import Node
from ruleengine.reading.xml_patching import Spelling, send_behind, set_number
from ruleengine.reading.zips import Zip

from . import MODEL, archi, is_exchange, model_xml
from .connections import ends_of, links, origin_of
from .views import View

_COLORS = {"fill": "fillColor", "stroke": "lineColor", "font-color": "fontColor"}
_SAME_PLACE = 1
_SAME_SIZE = 0.1


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    root = xml.parse(data := model_xml(source))
    if is_exchange(root):
        message, fix = "an exchange file is only an export", "change the model that it came from"
        raise Refused.because("output/export", message, fix)
    spelling, every_view = Spelling(data, root), archi.view_nodes(root)
    nodes = [every_view[index] for index in revisions]
    views = archi.views(root, nodes)
    for node, view, revision in zip(nodes, views, revisions.values(), strict=True):
        _ViewEditor(node, view, revision).store()
    written = spelling.written()
    if data == source.data:
        return written
    return Zip(source.data).rewritten({} if written == data else {MODEL: written})


class _ViewEditor:
    def __init__(self, node: Node, view: View, revision: Revision) -> None:
        self._view, self._revision = view, revision
        parts = reversed(list(node.iter("child", "sourceConnection")))
        self._nodes = {part.get("id", ""): part for part in parts}
        self._old = {each.part.id: each.box for each in reversed(view.figures) if each.box}
        changed = ((id, change.new.box) for id, change in revision.elements.items())
        self._new = self._old | {id: Box(*map(_whole, box)) for id, box in changed if box}

    def store(self) -> None:
        self._store_bounds()
        self._store_routes()
        for id, change in (*self._revision.elements.items(), *self._revision.links.items()):
            self._store_style(self._nodes[id], *change)
        for edit in self._revision:
            if isinstance(edit, PaintAbove) and {edit.element, edit.other} <= self._nodes.keys():
                send_behind(self._nodes[edit.other], self._nodes[edit.element])

    def _store_bounds(self) -> None:
        """Bounds count from the parent's corner, so they change with that too."""
        changed = {id for id, box in self._new.items() if box != self._old[id]}
        holders = {each.parent for each in self._view.figures if each.part.id in changed}
        for figure in self._view.figures:
            id, bounds = figure.part.id, self._nodes[figure.part.id].find("bounds")
            if bounds is None or not (id in holders or changed & {id, figure.parent}):
                continue
            box, parent = self._new[id], self._new.get(figure.parent or "", Box(0, 0, 0, 0))
            set_number(bounds, "x", box.x - parent.x)
            set_number(bounds, "y", box.y - parent.y)
            # A figure that states no size would grow and shrink with its children.
            if id in holders or box[2:] != self._old[id][2:]:
                set_number(bounds, "width", box.width)
                set_number(bounds, "height", box.height)

    def _store_routes(self) -> None:
        """Archi finds a line's ends itself, so one that only follows its boxes gains no bend."""
        rerouted = {edit.link for edit in self._revision if isinstance(edit, SetRoute)}
        changed = {id: stored_route(change.new) for id, change in self._revision.links.items()}
        routes = {link.id: stored_route(link) for link in links(self._view)} | changed
        # A connection that ends on another meets it at its middle.
        boxes = {id: Box(*middle(route), 0, 0) for id, route in routes.items() if route} | self._new
        moved = changed.keys() | self._revision.elements.keys()
        for connection in self._view.connections:
            id, ends = connection.part.id, (connection.source or "", connection.target or "")
            source, target = map(boxes.get, ends)
            if not (source and target):
                continue
            if id in rerouted:
                _store_bends(
                    self._nodes[id], _bends_for(routes[id], source, target), source, target
                )
            elif connection.bends and routes[id] and not moved.isdisjoint((id, *ends)):
                _store_bends(self._nodes[id], routes[id][1:-1], source, target)

    def _store_style(self, node: Node, old: Item, new: Item) -> None:
        changed = {key: value for key, value in new.style.items() if value != old.style.get(key)}
        for key in changed.keys() & _COLORS.keys():
            node.set(_COLORS[key], changed[key])
        size = float(changed.get("font-size") or 0)
        if size and (font := node.get("font") or self._borrowed_font(size)):
            node.set("font", archi.resized_font(font, size))

    def _borrowed_font(self, size: float) -> str | None:
        """The default font depends on the system, so one that the view states stands in for it.

        One of the wanted size is best. Any other must be plain, unlike a title's.
        """
        stated = (node.get("font", "") for node in reversed(self._nodes.values()))
        fonts = {text: font for text in stated if (font := archi.parse_font(text))}
        sized = (text for text, font in fonts.items() if abs(font.size - size) < _SAME_SIZE)
        plain = (text for text, font in fonts.items() if not (font.bold or font.italic))
        return next(sized, None) or next(plain, None)


def _whole(length: float) -> int:
    """Halves round up, so that boxes which are shifted alike stay in step."""
    return math.floor(length + 0.5)


def _bends_for(route: Sequence[Point], source: Box, target: Box) -> Sequence[Point]:
    """A level line that Archi would draw elsewhere is held in place by a bendpoint on it."""
    if len(route) != 2:
        return route[1:-1]
    is_usual = max(map(math.dist, route, ends_of(source, target))) <= _SAME_PLACE
    return [middle(route)] if is_square(route) and not is_usual else []


def _store_bends(connection: Node, bends: Sequence[Point], source: Box, target: Box) -> None:
    nodes = connection.findall("bendpoint")
    for node in nodes[len(bends) :]:
        connection.remove(node)
    nodes += (etree.SubElement(connection, "bendpoint") for _ in bends[len(nodes) :])
    for node, (x, y) in zip(nodes, bends, strict=False):
        for end, (left, top) in ("start", origin_of(source)), ("end", origin_of(target)):
            set_number(node, f"{end}X", _whole(x - left))
            set_number(node, f"{end}Y", _whole(y - top))
