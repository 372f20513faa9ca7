"""Nesting that is only drawn: an element lies in a container that is not its stated parent."""

from ..inputs.geometry import Geometry
from .inferences import Inferences


def find_nesting(geometry: Geometry, found: Inferences) -> None:
    is_container = geometry.where(lambda element: found.current(element, "role") == "container")
    rows = geometry.smallest_holders(is_container) if is_container.any() else None
    for row, element in enumerate(geometry.elements):
        container = None if rows is None or rows[row] < 0 else geometry.elements[rows[row]]
        is_stated = container and (container.id == element.parent or container.parent == element.id)
        drawn_in = container.id if container and not is_stated else None
        if drawn_in != element.drawn_in:
            found.add(element, "lies-inside", drawn_in=drawn_in)
