"""Text on a plate: a box that is filled only to blank out the lines behind its words."""

from attrs import evolve

from .._model import Diagram, Element
from ..inputs.geometry import Geometry
from .inferences import Inferences

_UNSEEN = 6  # Colours whose channels differ by no more than this, of 255, look the same.


def with_plates(diagram: Diagram) -> Diagram:
    """A labelled box with no outline, in the colour of what is behind it, shows only its words."""
    if not any(map(_may_be_plate, diagram.elements)):
        return diagram
    geometry, found = Geometry(diagram), Inferences()
    behind: dict[int, Element] = {}
    outer, inner = geometry.nests
    is_backing = geometry.where(lambda e: e.paint.fill != "none")[outer]
    is_backing &= geometry.orders[outer] < geometry.orders[inner]
    pairs = geometry.paired(outer[is_backing], inner[is_backing])
    for lower, upper in sorted(pairs, key=lambda pair: pair[0].order or 0):
        behind[id(upper)] = lower
    for plate in filter(_may_be_plate, geometry.elements):
        backing = behind.get(id(plate))
        if _look_alike(plate.paint.fill, backing.paint.fill if backing else diagram.background):
            runs = tuple(run._replace(background=plate.paint.fill) for run in plate.lettering.runs)
            found.add(plate, "plate", role="text", lettering=evolve(plate.lettering, runs=runs))
    return found.applied_to(diagram)


def _may_be_plate(element: Element) -> bool:
    paint = element.paint
    is_bare = not paint.gradient and (
        paint.stroke == "none" or _look_alike(paint.stroke, paint.fill)
    )
    return element.role == "node" and is_bare and element.label_box is not None


def _look_alike(one: str | None, other: str | None) -> bool:
    if not (one and other) or "none" in (one, other):
        return False
    channels = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return all(abs(a - b) <= _UNSEEN for a, b in channels)
