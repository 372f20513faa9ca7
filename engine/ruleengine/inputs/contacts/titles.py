"""Nodes that lie on a part of a container's title. To cover all of it is to hide it."""

from collections.abc import Iterator

import numpy as np
import shapely

from ..._index import bounds_of, first_of_each
from ..._model import Box, Element
from ..geometry import Geometry
from .hiding import HiddenBy
from .verdicts import Contact


def contacts(geometry: Geometry, hidden_by: HiddenBy) -> list[Contact[Element, Element]]:
    lines = [
        (row, line)
        for row, element in enumerate(geometry.elements)
        if element.role == "container" and id(element) not in hidden_by
        if any(map(str.isalnum, element.name))
        for line in lines_of(element)
    ]
    if not lines:
        return []
    bounds = bounds_of(line for _, line in lines)
    asked, nodes = geometry.index.query(bounds)
    zones = np.array([row for row, _ in lines], np.intp)[asked]
    covers, node = geometry.covers(nodes, zones), geometry.where(lambda e: e.role == "node")[nodes]
    over = covers & node
    over &= geometry.holds(zones, nodes)  # One that is across the border is judged for that.
    if not over.any():
        return []
    # A panel that is laid over a zone to redo its face leaves no title there to cover.
    panels = covers & ~node & (geometry.overhangs(bounds[asked], nodes).max(1) <= 0)
    over &= ~np.isin(asked, asked[panels & geometry.plain[nodes]])
    asked, zones, nodes = asked[over], zones[over], nodes[over]
    insides = shapely.buffer(geometry.outlines_of(nodes), -geometry.slack)
    hits = np.flatnonzero(shapely.intersects(insides, shapely.box(*bounds[asked].T)))
    hits = hits[first_of_each(zones[hits], nodes[hits])]
    pairs = geometry.paired(nodes[hits], zones[hits])
    return [Contact(node, zone, "fault", "covers-title") for node, zone in pairs]


def hides_words(geometry: Geometry, upper: Element, lower: Element) -> bool:
    """Whether one element is painted over some of the label of another."""
    lines = (shapely.Polygon(line.grown(-geometry.slack).corners) for line in lines_of(lower))
    return upper.paints_over(lower) and any(map(geometry.outline(upper).intersects, lines))


def spoils_words(geometry: Geometry, one: Element, other: Element) -> bool:
    """Whether one element may cover some of the label of another, or draw its border through it."""
    if not other.label_box:
        return bool(other.name.strip())
    if other.paints_over(one) and not other.lettering.caption:
        return False
    outline = geometry.outline(one)
    ink = outline if one.paints_over(other) else outline.boundary
    lines = (shapely.Polygon(line.grown(-geometry.slack).corners) for line in lines_of(other))
    return any(map(ink.intersects, lines))


def lines_of(owner: Element) -> Iterator[Box]:
    """Where its label surely is."""
    whole, lettering = owner.label_box, owner.lettering
    if whole is None or lettering.clipped:
        return
    runs = () if lettering.rotation else lettering.runs
    for line in [run.box.moved(*whole.centre) for run in runs] or [whole]:
        sure = line.inset(*lettering.errors())
        if min(sure.width, sure.height) > 0:
            yield sure
