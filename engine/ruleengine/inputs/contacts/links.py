"""A link that goes into an element."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from ..._index import first_of_each
from ..._model import Element, Link, Point
from ..geometry import Geometry
from ..routes import Routes
from .signs import is_bar
from .titles import lines_of
from .verdicts import Contact, Reasons

_THREADED = 6  # How far from its middle a link may pass through a symbol that was placed by eye.
_SPAN = 2  # A bus is at least this many times as long as a box that is linked across it.


class Pair(NamedTuple):
    geometry: Geometry
    link: Link
    element: Element

    @property
    def ends(self) -> list[tuple[Point, Element | None]]:
        """Each tip of the link, with the element that it names."""
        link, named = self.link, self.geometry.named
        return [(link.points[0], named(link.source)), (link.points[-1], named(link.target))]


REASONS = Reasons[Pair](otherwise="runs-through")


@REASONS.add("meant")
def no_obstacle(pair: Pair) -> bool:
    return not _is_obstacle(pair.element)


@REASONS.add("meant")
def drawn_line(pair: Pair) -> bool:
    return not pair.link.is_relationship


@REASONS.add("meant")
def own_end(pair: Pair) -> bool:
    """The element is one of the link's ends, or a part of one, or has one for a part."""
    is_part_of, element = pair.geometry.is_part_of, pair.element
    return any(is_part_of(end, element) or is_part_of(element, end) for _, end in pair.ends if end)


@REASONS.add("meant")
def backdrop(pair: Pair) -> bool:
    """A node that lies behind others is crossed as a container is, whatever its notation says."""
    return bool(pair.geometry.shows_members[pair.geometry.row(pair.element)])


@REASONS.add("meant")
def faded(pair: Pair) -> bool:
    """A veil is laid over the node, to show that it plays no part in this view."""
    return bool(pair.geometry.veiled[pair.geometry.row(pair.element)])


@REASONS.add("meant")
def ends_on_it(pair: Pair) -> bool:
    """An end that is not glued was only guessed, so its tip is believed."""
    guessed = (side in pair.link.inferred for side in ("source", "target"))
    return any(
        _stops_on(pair.geometry, tip, pair.element, None if is_guess else end)
        for (tip, end), is_guess in zip(pair.ends, guessed, strict=True)
    )


@REASONS.add("meant")
def labels_the_link(pair: Pair) -> bool:
    """A symbol or a diamond is threaded on the link and masks it. A plain box is never a label."""
    geometry, link, symbol = pair
    is_symbol = symbol.shape != "rectangle" or "icon" in symbol.traits
    if geometry.diagram.formal or not is_symbol or (symbol.order or 0) <= (link.order or 0):
        return False
    # A relationship's diamond has attributes of its own, where a decision has arrows.
    if geometry.is_linked(symbol) and (symbol.shape != "diamond" or symbol.id in geometry.pointed):
        return False
    box = geometry.box(symbol)
    off_centre = shapely.LineString(link.points).distance(shapely.Point(box.centre))
    return off_centre <= min(_THREADED, min(box[2:]) / 8)


@REASONS.add("meant")
def through_a_bus(pair: Pair) -> bool:
    """It goes straight across a band that is far longer than its ends are, and misses the name."""
    geometry, box = pair.geometry, pair.geometry.box(pair.element)
    if geometry.diagram.formal or not is_bar(box):
        return False
    along = int(box.height > box.width)
    ends = [geometry.box(end)[along + 2] for _, end in pair.ends if end]
    line = shapely.LineString(pair.link.points)
    cut = line.intersection(shapely.Polygon(box.corners)).bounds
    is_across = cut[along + 2] - cut[along] <= min(box[2:])
    spans = max(box[2:]) >= _SPAN * min(ends, default=0)
    return is_across and spans and not _may_strike_name(pair, line)


def _may_strike_name(pair: Pair, line: shapely.LineString) -> bool:
    if not pair.element.label_box:
        return bool(pair.element.name)
    words = (shapely.Polygon(each.corners) for each in lines_of(pair.element))
    return not pair.element.paints_over(pair.link) and any(map(line.intersects, words))


def _stops_on(geometry: Geometry, tip: Point, element: Element, end: Element | None) -> bool:
    """Whether a tip lies in or on an element, and is not on its way to its true end.

    A true end that can lie beyond it is a zone's border, or a named neighbour that it overlaps.
    """
    point, outline = shapely.Point(tip), geometry.outline(element)
    if not outline.dwithin(point, geometry.slack):
        return False
    if end is None or geometry.box(end).holds(geometry.box(element), geometry.slack):
        return True
    is_deep = not outline.boundary.dwithin(point, geometry.slack)
    is_neighbour = not geometry.box(element).holds(geometry.box(end), geometry.slack)
    both_named = end.name.strip() and element.name.strip()
    return not (end.role == "container" or (is_deep and is_neighbour and both_named))


def _is_obstacle(element: Element) -> bool:
    return element.role == "node" and element.traits.isdisjoint(("note", "open-sided"))


def judge(geometry: Geometry, link: Link, element: Element) -> Contact[Link, Element]:
    return Contact(link, element, *REASONS.judge(Pair(geometry, link, element)))


def contacts(routes: Routes, limited: Callable[[int], slice]) -> list[Contact[Link, Element]]:
    geometry, (segments, rows) = routes.geometry, routes.touching
    links = routes.owners[segments]
    near = geometry.where(_is_obstacle)[rows] & (routes.end_rows[links] != rows[:, None]).all(1)
    if not near.any():
        return []
    once = np.flatnonzero(near)[first_of_each(links[near], rows[near])]
    once = once[limited(len(once))]
    links, rows = links[once], rows[once]
    lines, bodies = routes.lines[links], geometry.bodies_of(rows)
    inside = np.asarray(shapely.intersects(lines, bodies))
    doubt = geometry.slack + routes.errors[links[inside]]
    inside[inside] = shapely.intersects(lines[inside], shapely.buffer(bodies[inside], -doubt))
    pairs = zip(links[inside].tolist(), rows[inside].tolist(), strict=True)
    return [judge(geometry, routes.links[link], geometry.elements[row]) for link, row in pairs]
