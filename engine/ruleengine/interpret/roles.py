"""Work out from the picture what each element is for, where its file does not say.

A reader gives the roles that its format states and leaves the rest as "node". Each step here picks
out some of those, so the order of the steps matters. Whatever no step takes stays a solid node.
"""

from typing import Any

import numpy as np
import shapely

from .._index import Flags, Indices, first_of_each
from .._model import Element, Role
from ..inputs.geometry import Geometry
from ..inputs.routes import Routes
from .inferences import Inferences
from .legends import legend_parts

# Sizes in pixels, from published diagrams.
_MARK = 12  # Bars and dots are no thicker.
_STRIP = 24  # The height of a tag that holds one line of text, and the side of a port.
_PLATE = 40  # The height of a plate, which holds two lines and is much wider.
_BADGE = 48  # The longest side of a badge or a small icon.
_PILL = 60  # A round-ended shape that is thicker than this is no tag.
_PANEL = 120  # A blank shape that is thicker than this is a place for others.
_OFF_CENTRE = 2  # How far from its middle a thing that was centred by hand may be.
_STACK_STEP = 20  # How far a card peeps out from behind the next.
_ROUGH = 0.05  # Of their thickness: how much cards that were sized by eye may differ.
_CARD_SHARE = 0.15  # Of its area, in text. A title alone takes up less of a zone.
_BADGE_SHARE = 1 / 3  # Of its host's area.


def find_roles(geometry: Geometry, found: Inferences) -> None:
    """Give roles and hosts, and mark pills, free lines and legends."""
    finder = _RoleFinder(geometry, found)
    finder.find_unpainted()
    finder.find_marks()
    finder.find_badges()
    finder.find_tags_on_links()
    finder.find_stacks()
    finder.find_emblems()
    finder.find_cards()
    finder.find_containers()
    finder.find_bundle_frames()
    finder.find_decoration()
    finder.find_layers()
    for row in np.flatnonzero(finder.pill & (finder.thickness <= _PILL)).tolist():
        found.add_trait(geometry.elements[row], "pill", "low-and-rounded")
    for row in legend_parts(geometry).tolist():
        found.add_trait(geometry.elements[row], "legend", "under-legend-heading")
    for link in geometry.diagram.links:
        if link.points and link.source is None and link.target is None:
            found.add_trait(link, "line", "joins-nothing")


class _RoleFinder:
    """Arrays have a row for each element of the geometry."""

    def __init__(self, geometry: Geometry, found: Inferences) -> None:
        self.geometry, self.found = geometry, found
        self.undecided = geometry.where(lambda e: e.role == "node" and not e.host)
        self.node = geometry.where(lambda e: e.role == "node")
        self.container = geometry.where(lambda e: e.role == "container")
        self.labelled = geometry.where(lambda e: e.name.strip())
        self.linked = geometry.linked
        self.icon = geometry.where(lambda e: "icon" in e.traits)
        self.pill = geometry.where(_is_pill)
        sides = np.array([box[2:] for box in geometry.boxes]).reshape(-1, 2).T
        self.thickness, self.length = np.minimum(*sides), np.maximum(*sides)
        self.centres = (geometry.bounds[:, :2] + geometry.bounds[:, 2:]) / 2
        self.plate = (self.thickness <= _PLATE) & (self.length >= 3 * self.thickness)
        # A small box with a name in it is a small node; a badge is round, a picture or blank.
        symbol = self.icon | ~self.labelled | geometry.where(lambda e: e.shape != "rectangle")
        self.badge = self.length <= np.where(symbol, _BADGE, _STRIP)
        self.named_icon = self.icon & self.labelled & (self.length > _STRIP)

    def find_unpainted(self) -> None:
        """With neither fill nor outline, only a label is left to see."""
        bare = self.geometry.where(lambda e: e.paint.is_blank) & ~self.icon
        self._assign("text", bare & self.labelled, "unpainted")
        self._assign("decoration", bare, "unpainted")

    def find_marks(self) -> None:
        """Junction dots and thin bars are parts of the lines that meet at them."""
        self._assign("decoration", (self.thickness <= _MARK) & ~self.labelled, "dot-or-bar")

    def find_badges(self) -> None:
        """Badges, pills and ports sit on something much larger.

        Wholly inside it, one that has a link or a name of its own is a member instead.
        """
        geometry = self.geometry
        host, small = geometry.by_size
        tag = (self.badge | self.pill) & ~self.linked
        port = self.badge & ~self.labelled | (self.badge | self.pill) & (self.thickness <= _STRIP)
        ornament = self.badge & ~self.linked & ~self.named_icon
        sits = np.where(geometry.holds(host, small), ornament[small], (tag | port)[small])
        sits &= geometry.areas[small] < geometry.areas[host] * _BADGE_SHARE
        sits &= (self.node | self.container)[host] & ~geometry.covers(host, small)
        self._attach(small[sits], host[sits], "badge")

    def find_tags_on_links(self) -> None:
        """A badge, a strip, a pill, a plate, an icon or text on a mask labels the link under it.

        The more it looks like a node, the more it takes: first it must mask the link, and then it
        must also be threaded on it like a bead.
        """
        geometry, strip = self.geometry, self.thickness <= _STRIP
        tag = (strip | self.badge & ~self.named_icon) & ~self.linked
        paper = (geometry.diagram.background or "#FFFFFF").upper()
        mask = geometry.where(lambda e: e.paint.stroke == "none" and e.paint.fill == paper)
        if_masking = (self.pill | self.icon | mask & self.labelled) & ~self.linked
        if_masking |= self.pill & strip
        if_threaded = self.pill & (self.thickness <= _BADGE) | (self.length <= _STRIP)
        if_threaded |= self.plate & ~self.linked
        rows = np.flatnonzero(self.undecided & (tag | if_masking | if_threaded))
        if not len(rows):
            return
        routes = Routes(geometry, [k for k in geometry.diagram.links if "line" not in k.traits])
        asked, segments = routes.near(geometry.bounds[rows])
        rows, links = rows[asked], routes.owners[segments]
        lines, boxes = routes.lines[links], shapely.box(*geometry.bounds[rows].T)
        link_orders = np.array([link.order for link in routes.links], float)
        masks = ~(link_orders[links] > geometry.orders[rows])
        threaded = shapely.dwithin(lines, shapely.points(self.centres[rows]), _OFF_CENTRE)
        lies_on = tag[rows] | masks & (if_masking[rows] | threaded)
        lies_on &= shapely.intersects(lines, boxes)
        for row, owner in zip(rows[lies_on].tolist(), links[lies_on].tolist(), strict=True):
            link = routes.links[owner]
            if geometry.elements[row].id not in (link.source, link.target):
                self._settle(row, "attachment", "tag-on-link", host=link.id)

    def find_stacks(self) -> None:
        """Cards of one size, each a step from the next, stand for many of one thing."""
        geometry = self.geometry
        first, second = geometry.touching
        later = geometry.orders[second] > geometry.orders[first]
        front, back = np.where(later, second, first), np.where(later, first, second)
        shift = geometry.bounds[front] - geometry.bounds[back]
        step = np.abs(shift).max(1)
        mismatch = np.abs(shift[:, :2] - shift[:, 2:]).max(1)
        stacked = (mismatch <= geometry.slack) & (step > 1)
        stacked &= step <= np.minimum(_STACK_STEP, self.thickness[front] / 3)
        names = geometry.numbered(lambda e: e.name.rstrip("0123456789") or e.name)
        # Cards with the very same words may be stacked roughly, in longer steps.
        words = geometry.numbered(lambda e: e.name)
        is_rough = (mismatch <= _ROUGH * self.thickness[front]) & (np.abs(shift).min(1) > 1)
        is_rough &= step <= self.thickness[front] / 2
        stacked |= is_rough & self.labelled[back] & (words[back] == words[front])
        # Two cards with unlike names may have slipped, but three in steps are laid so.
        deep = np.bincount(np.append(front[stacked], back[stacked]), minlength=len(names)) > 1
        alike = ~self.labelled[back] | (names[back] == names[front])
        stacked &= self.node[front] & (alike | deep[back] & ~self.linked[back])
        self._attach(back[stacked], front[stacked], "stack")

    def find_emblems(self) -> None:
        """A card that is linked in place of the one icon on it is a node, and no zone."""
        card, icon = self._memberships()
        alone = np.bincount(card, minlength=len(self.node))[card] == 1
        snug = self.thickness[card] <= 2 * self.length[icon]
        sits = alone & snug & self.icon[icon] & ~self.linked[icon] & self.linked[card]
        self._attach(icon[sits], card[sits], "icon-on-card")

    def find_cards(self) -> None:
        """A blank, filled box with much bare text on it, and nothing else, is named by the text."""
        geometry = self.geometry
        cards = self.undecided & ~self.labelled & ~self.icon & (self.thickness > _STRIP)
        if not cards.any():
            return
        cards &= geometry.opaque & geometry.where(_is_framed_box)
        card, item = geometry.nests
        seen = cards[card] & ~geometry.covers(card, item)
        card, item = card[seen], item[seen]
        is_text = geometry.where(lambda e: e.role == "text" or e.paint.is_blank) & ~self.icon
        cards[card[~is_text[item]]] = False
        inked = [box.area if (box := geometry.elements[row].label_box) else 0 for row in item]
        cards &= np.bincount(card, inked, len(cards)) >= _CARD_SHARE * geometry.areas
        self.labelled = self.labelled | cards

    def find_containers(self) -> None:
        """A zone lies behind its members or is their declared parent, unless it is still empty."""
        geometry = self.geometry
        zones = np.zeros_like(self.node)
        zones[self._memberships()[0]] = True
        for row in np.flatnonzero(self._members()).tolist():
            parent = geometry.position.get(geometry.elements[row].parent or "")
            if parent is not None and geometry.areas[parent] > geometry.areas[row]:
                zones[parent] = True
        outer, inner = geometry.nests
        icons = outer[self.icon[inner] & ~geometry.covers(outer, inner)]
        has_icons = np.bincount(icons, minlength=len(zones)) > 1
        zones |= has_icons & (self.thickness > _PANEL) & ~self.linked & ~self.icon
        self._assign("container", zones & geometry.can_hold, "holds-members")
        is_panel = self.linked & ~self.labelled & ~self.icon & (self.thickness > _PANEL)
        self._assign("container", is_panel & geometry.can_hold, "blank-panel")

    def find_bundle_frames(self) -> None:
        """An outline with no link of its own, laid across several links, names them together.

        A cloud that even one link passes through is the network that carries it.
        """
        geometry = self.geometry
        tables = {e.host or e.parent for e in geometry.elements}  # A class with rows is solid.
        hollow = (
            geometry.where(lambda e: e.paint.fill == "none" and e.id not in tables) & ~self.icon
        )
        cloud = geometry.where(lambda e: e.symbol.lower() == "cloud")
        rows = np.flatnonzero(self.undecided & (hollow & self.labelled | cloud) & ~self.linked)
        if not len(rows):
            return
        routes = Routes(geometry, geometry.diagram.links)
        asked, segments = routes.near(geometry.bounds[rows])
        once = first_of_each(rows[asked], routes.owners[segments])
        rows, links = rows[asked[once]], routes.owners[segments[once]]
        crossed = rows[shapely.crosses(routes.lines[links], geometry.outlines_of(rows))]
        counts = np.bincount(crossed, minlength=len(hollow))
        self._assign("container", counts >= np.where(cloud, 1, 2), "across-links")

    def find_decoration(self) -> None:
        """What has no label and no link says nothing that could be lost."""
        self._assign("decoration", ~self.labelled & ~self.linked, "blank-and-unlinked")

    def find_layers(self) -> None:
        """Unlinked shapes overlap by design: in artwork, as sets, or one centred on a border."""
        geometry = self.geometry
        host, layer = geometry.by_size
        outside = geometry.overhangs(np.tile(self.centres[layer], 2), host)
        centred = np.abs(outside.max(1)) <= _OFF_CENTRE
        centred &= geometry.areas[layer] < geometry.areas[host] / 2
        artwork = geometry.where(lambda e: e.shape == "unknown") & ~self.icon
        sets = geometry.where(lambda e: e.shape == "ellipse")
        sets &= ~geometry.opaque | (self.thickness > _PANEL)
        drawing = (artwork[host] | artwork[layer]) & ~(self.labelled[host] & self.labelled[layer])
        drawing |= sets[host] & sets[layer]
        sits = self.node[host] & (centred | drawing & ~self.linked[host])
        sits |= (self.container | geometry.opaque)[host] & centred & self.plate[layer]
        sits &= ~self.linked[layer] & ~geometry.holds(host, layer)
        self._attach(layer[sits], host[sits], "layer")

    def _members(self) -> Flags:
        return self.container | self.node & (self.labelled | self.linked)

    def _memberships(self) -> tuple[Indices, Indices]:
        """Each element with each member that is to be seen on it."""
        outer, inner = self.geometry.nests
        seen = self._members()[inner] & ~self.geometry.covers(outer, inner)
        return outer[seen], inner[seen]

    def _assign(self, role: Role, which: Flags, reason: str) -> None:
        for row in np.flatnonzero(which & self.undecided).tolist():
            self._settle(row, role, reason)

    def _attach(self, rows: Indices, hosts: Indices, reason: str) -> None:
        """Give each the smallest of the hosts that it is paired with."""
        smallest_first = np.argsort(self.geometry.areas[hosts], kind="stable")
        rows, first = np.unique(rows[smallest_first], return_index=True)
        for row, host in zip(rows.tolist(), hosts[smallest_first[first]].tolist(), strict=True):
            self._settle(row, "attachment", reason, host=self.geometry.elements[host].id)

    def _settle(self, row: int, role: Role, reason: str, **fields: Any) -> None:
        if self.undecided[row]:
            self.undecided[row] = self.node[row] = False
            self.container[row] = role == "container"
            self.found.add(self.geometry.elements[row], reason, role=role, **fields)


def _is_framed_box(element: Element) -> bool:
    return element.shape == "rectangle" and element.paint.stroke != "none"


def _is_pill(element: Element) -> bool:
    """Low and rounded, or round-ended."""
    height, radius = min(element.box[2:]) if element.box else 0, element.corner_radius
    return "pill" in element.traits or (radius > 0 and (height <= _STRIP or radius >= 0.4 * height))
