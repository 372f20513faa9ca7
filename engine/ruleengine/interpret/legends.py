"""Find a legend by its heading, with its samples, which are no part of the content."""

import re

import numpy as np

from .._index import Indices
from .._model import Element
from ..inputs.geometry import Geometry

_WORDS = "l[eé]gend[ae]?|leyenda|convenciones|simbolog[ií]a|zeichenerklärung|легенда|обозначения"
_HEADING = re.compile(rf"\W*(?:(?:\w+ )?(?:{_WORDS})\b|key:?$|凡例|图例|圖例|범례)", re.I)


def legend_parts(geometry: Geometry) -> Indices:
    """The rows of each legend's heading, frame and samples."""
    rows = np.flatnonzero(geometry.where(_is_heading))
    if not len(rows):
        return rows
    outer, inner = geometry.nests
    # A box that holds anything linked is a part of the drawing, and no legend's frame.
    drawing = geometry.linked.copy()
    drawing[outer[geometry.linked[inner]]] = True
    rows = rows[~drawing[rows]]
    holders = geometry.holders[rows[~np.isin(rows, outer)]]
    frames = np.append(rows, holders[(holders >= 0) & ~drawing[holders]])
    return np.append(frames, inner[np.isin(outer, frames)])


def _is_heading(element: Element) -> bool:
    return bool(element.name and "row" not in element.traits and _HEADING.match(element.name))
