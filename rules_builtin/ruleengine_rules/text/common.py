"""What the rules about labels agree on."""

from collections.abc import Callable

import numpy as np

from ruleengine import Diagram, Element, Flags, Item, Labels

_WATERMARK = 4  # Times the size of the text that is written over it.


def floats_free(owner: Item) -> bool:
    """Its label has no shape round it: it is a link's label, a caption or bare text."""
    if not isinstance(owner, Element) or owner.lettering.caption or owner.role == "text":
        return True
    return not is_painted(owner)


def is_exposed(owner: Item) -> bool:
    """Other things may come to lie on its label without overlapping it."""
    return floats_free(owner) or (isinstance(owner, Element) and owner.role == "container")


def is_painted(element: Element) -> bool:
    if not (element.box and element.box.area):
        return False
    return "icon" in element.traits or not element.paint.fill == element.paint.stroke == "none"


def paper_of(diagram: Diagram) -> str:
    return diagram.background if diagram.background and diagram.background != "none" else "#FFFFFF"


def owners_where(labels: Labels, test: Callable[[Item], object]) -> Flags:
    """Which runs have an owner that passes a test."""
    return np.array([bool(test(owner)) for owner in labels.owners], bool)[labels.run_owners]


def runs_where(labels: Labels, test: Callable[[Item], object]) -> Flags:
    """Those of them that show."""
    return np.asarray(labels.visible & owners_where(labels, test))


def watermarks(labels: Labels) -> Flags:
    """Which runs are ornament: huge letters with much smaller text written over them."""
    under, over = labels.meetings
    sizes = np.array([run.size for run in labels.runs], float)
    dwarfs = (sizes[over] > 0) & (sizes[under] >= _WATERMARK * sizes[over])
    marks = np.zeros(len(sizes), bool)
    marks[under[dwarfs & (labels.orders[under] < labels.orders[over])]] = True
    return marks
