"""The stage between reading and judging. Distances here are in pixels."""

from attrs import evolve

from .._index import quietly
from .._model import Diagram
from .._units import in_pixels, scaled
from ..inputs.geometry import Geometry
from .ends import with_arrows_joined, with_ends
from .inferences import Inferences
from .labels import with_link_labels, with_shape_labels
from .nesting import find_nesting
from .plates import with_plates
from .roles import find_roles


@quietly
def interpret(diagram: Diagram) -> Diagram:
    """The diagram with what its file left unsaid filled in. Each item keeps the reasons."""
    return scaled(_filled_in(in_pixels(diagram)), diagram.pixel)


def _filled_in(diagram: Diagram) -> Diagram:
    if "labels" in diagram.unstated:
        diagram = with_plates(diagram)
        if any(element.role == "text" for element in diagram.elements):
            diagram = with_link_labels(with_shape_labels(diagram))
    if "ends" in diagram.unstated:
        diagram = with_ends(diagram)
    elif "arrows" in diagram.unstated:
        diagram = with_arrows_joined(diagram)
    geometry, found = Geometry(diagram), Inferences()
    if "roles" in diagram.unstated:
        find_roles(geometry, found)
    find_nesting(geometry, found)
    # Nothing is left to infer, so a diagram that is written out and read back stays the same.
    return evolve(found.applied_to(diagram), unstated=frozenset())
