"""Nodes that lie on a part of a container's title. To cover all of it is to hide it."""

from collections.abc import Iterator

import numpy as np
import shapely

from ruleengine import Box, Element, Finding, Geometry, called
from ruleengine.inputs import Flags, Indices, bounds_of

from ..moves import move_clear, worded
from ..pairs import first_of_each
from .burials import Burials


def covered_titles(geometry: Geometry, burials: Burials) -> Iterator[Finding]:
    lost = burials.elements | burials.labels
    lines = [
        (row, line)
        for row, element in enumerate(geometry.elements)
        if element.role == "container" and row not in lost
        for line in _lines_of(element)
    ]
    if not lines:
        return
    bounds = bounds_of(line for _, line in lines)
    asked, nodes = geometry.index.query(bounds)
    zones = np.array([row for row, _ in lines], np.intp)[asked]
    covers, node = geometry.covers(nodes, zones), geometry.where(lambda e: e.role == "node")[nodes]
    over = covers & node
    over &= geometry.holds(zones, nodes)  # One that is across the border is judged for that.
    if not over.any():
        return
    # A panel that is laid over a zone to redo its face leaves no title there to cover.
    panels = covers & ~node & (geometry.overhangs(bounds[asked], nodes).max(1) <= 0)
    over &= ~np.isin(asked, asked[panels & geometry.plain[nodes]])
    asked, zones, nodes = asked[over], zones[over], nodes[over]
    insides = shapely.buffer(geometry.outlines_of(nodes), -geometry.slack)
    hits = np.flatnonzero(shapely.intersects(insides, shapely.box(*bounds[asked].T)))
    for hit in hits[first_of_each(zones[hits], nodes[hits])]:
        zone, node = geometry.elements[zones[hit]], geometry.elements[nodes[hit]]
        title = zone.label_box or lines[asked[hit]][1]
        yield Finding(
            f"{called(node)} covers a part of the title {called(zone)}",
            (zone, node),
            f"move {called(node)} {worded(move_clear(geometry, node, title))}",
            {"label_box": title},
            box=title,
        )


def hides_words(geometry: Geometry, upper: Indices, lower: Indices) -> Flags:
    """Whether each `upper` is painted over some of the label of its `lower`."""
    hides = geometry.covers(upper, lower)
    if hides.any():
        owners, places = np.unique(lower[hides], return_inverse=True)
        words = np.array([_words_of(geometry.elements[row], geometry.slack) for row in owners])
        hides[hides] = shapely.intersects(geometry.outlines_of(upper[hides]), words[places])
    return hides


def _words_of(owner: Element, slack: float) -> shapely.MultiPolygon:
    lines = (line.grown(-slack) for line in _lines_of(owner))
    return shapely.MultiPolygon([shapely.Polygon(line.corners) for line in lines])


def _lines_of(owner: Element) -> Iterator[Box]:
    """Where its label surely is."""
    whole, lettering = owner.label_box, owner.lettering
    if whole is None or lettering.clipped:
        return
    runs = () if lettering.rotation else lettering.runs
    for line in [run.box.moved(*whole.centre) for run in runs] or [whole]:
        sure = line.inset(*lettering.errors())
        if min(sure.width, sure.height) > 0:
            yield sure
