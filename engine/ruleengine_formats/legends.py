"""Find a legend by its heading, and mark its samples, which are no part of the content."""

import re

import numpy as np
from attrs import evolve

from ruleengine import Diagram, Element, Geometry

_HEADING = re.compile(r"\W*(?:(?:\w+ )?(?:l[eé]gend[ae]?|leyenda)\b|key:?$|凡例|图例|범례)", re.I)


def with_legends(diagram: Diagram) -> Diagram:
    """The diagram with the trait "legend" on each legend's heading, frame and samples."""
    headings = [element for element in diagram.elements if _is_heading(element)]
    if not headings:
        return diagram
    geometry = Geometry(diagram)
    rows = np.array([geometry.position[heading.id] for heading in headings])
    outer, inner = geometry.nests
    # A box that holds anything linked is a part of the drawing, and no legend's frame.
    drawing = geometry.linked.copy()
    drawing[outer[geometry.linked[inner]]] = True
    rows = rows[~drawing[rows]]
    holders = geometry.holders[rows[~np.isin(rows, outer)]]
    frames = np.append(rows, holders[(holders >= 0) & ~drawing[holders]])
    parts = {geometry.elements[row].id for row in (*frames, *inner[np.isin(outer, frames)])}
    return evolve(
        diagram,
        elements=tuple(
            evolve(e, traits=e.traits | {"legend"}) if e.id in parts else e
            for e in diagram.elements
        ),
    )


def _is_heading(element: Element) -> bool:
    return bool(
        element.drawn
        and element.box
        and "row" not in element.traits
        and _HEADING.match(element.name)
    )
