"""The `Burials` input: what lies out of sight under something else."""

from typing import NamedTuple

import numpy as np
import shapely

from ruleengine import Geometry, provider
from ruleengine.inputs import Indices, Shapes, bounds_of

_COVERS_TRIED = 4  # For each element, from the top down: a pile has thousands.


class Burials(NamedTuple):
    """The row of what hides each hidden row of the geometry."""

    elements: dict[int, int]
    labels: dict[int, int]
    """Of elements that are otherwise in sight."""


@provider
def burials(geometry: Geometry) -> Burials:
    upper, lower = _holdings(geometry)
    elements = _covered_elements(geometry, upper, lower) | _twins(geometry, upper, lower)
    labels = _covered_labels(geometry)
    return Burials(elements, {row: by for row, by in labels.items() if row not in elements})


def _holdings(geometry: Geometry) -> tuple[Indices, Indices]:
    """Each element with each whose bounds it holds. Equal bounds hold each other."""
    first, second = geometry.contacts
    outer, inner = np.concatenate((first, second)), np.concatenate((second, first))
    held = geometry.holds(outer, inner)
    return outer[held], inner[held]


def _covered_elements(geometry: Geometry, upper: Indices, lower: Indices) -> dict[int, int]:
    suspect = geometry.covers(upper, lower)
    if not suspect.any():
        return {}
    content = geometry.where(lambda e: e.role == "node" or (e.role == "container" and e.name))
    # An element's own parts may fill it, and nothing is lost but perhaps its label.
    suspect &= content[lower] & ~geometry.descends(upper, lower)
    upper, lower = _topmost(geometry, upper[suspect], lower[suspect], _COVERS_TRIED)
    return _wholly_over(geometry, upper, lower, geometry.outlines_of(lower))


def _twins(geometry: Geometry, upper: Indices, lower: Indices) -> dict[int, int]:
    """Two solid elements with one box read as one, whatever their paint."""
    twins = geometry.holds(lower, upper)
    if not twins.any():
        return {}
    solid, heights = geometry.where(lambda e: e.role == "node"), _heights(geometry)
    twins &= solid[upper] & solid[lower] & (heights[upper] > heights[lower])
    twins &= ~geometry.descends(upper, lower)
    upper, lower = _topmost(geometry, upper[twins], lower[twins], 1)
    return dict(zip(lower.tolist(), upper.tolist(), strict=True))


def _covered_labels(geometry: Geometry) -> dict[int, int]:
    boxes = {
        row: element.label_box.inset(*(-error for error in element.lettering.errors()))
        for row, element in enumerate(geometry.elements)
        if element.label_box and element.role in ("node", "container")
    }
    rows, labels = np.array(list(boxes), np.intp), bounds_of(boxes.values())
    asked, upper = geometry.index.query(labels)
    lower, overhangs = rows[asked], geometry.overhangs(labels[asked], upper)
    suspect = geometry.covers(upper, lower) & (overhangs.max(1) <= geometry.slack)
    if not suspect.any():
        return {}
    # Panels are laid over a zone to redo its face; only a node lands on its title by mistake.
    node = geometry.where(lambda e: e.role == "node")
    suspect &= node[lower] | node[upper]
    upper, lower = _topmost(geometry, upper[suspect], lower[suspect], _COVERS_TRIED)
    texts = shapely.box(*labels[np.searchsorted(rows, lower)].T)
    return _wholly_over(geometry, upper, lower, np.asarray(texts))


def _heights(geometry: Geometry) -> Indices:
    """Rank in paint order. Where that is not known, the order of the list stands in."""
    return np.argsort(np.argsort(geometry.orders, kind="stable"))


def _topmost(
    geometry: Geometry, upper: Indices, lower: Indices, most: int
) -> tuple[Indices, Indices]:
    """For each `lower` the pairs with its highest few `upper`, the highest last."""
    order = np.lexsort((_heights(geometry)[upper], lower))
    upper, lower = upper[order], lower[order]
    kept = np.searchsorted(lower, lower, "right") - np.arange(len(lower)) <= most
    return upper[kept], lower[kept]


def _wholly_over(
    geometry: Geometry, upper: Indices, lower: Indices, shapes: Shapes
) -> dict[int, int]:
    covers = shapely.buffer(geometry.outlines_of(upper), geometry.slack, join_style="mitre")
    over = shapely.covers(covers, shapes)
    return dict(zip(lower[over].tolist(), upper[over].tolist(), strict=True))
