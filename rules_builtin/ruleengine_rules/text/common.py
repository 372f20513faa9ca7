"""What the rules about labels agree on."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ruleengine import Diagram, Element, Item, Labels, provider
from ruleengine.inputs import Flags

_WATERMARK = 4  # Times the size of the text that is written over it.


class Texts:
    """How labels stand towards what is round them. Arrays have a row for each of `labels.runs`."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    @cached_property
    def free(self) -> Flags:
        """There is no shape round it: it is in a link's label, a caption or bare text."""
        return runs_where(self._labels, _floats_free)

    @cached_property
    def exposed(self) -> Flags:
        """Other things may come to lie on it without overlapping its owner."""
        return self.free | runs_where(self._labels, _is_container)

    @cached_property
    def read(self) -> Flags:
        """It shows, and is no ornament: huge letters with much smaller text written over them."""
        labels = self._labels
        read, (under, over) = labels.visible.copy(), labels.meetings
        if len(under):
            sizes = np.array([run.size for run in labels.runs], float)
            dwarfs = (sizes[over] > 0) & (sizes[under] >= _WATERMARK * sizes[over])
            read[under[dwarfs & (labels.orders[under] < labels.orders[over])]] = False
        return read


@provider
def texts(labels: Labels) -> Texts:
    return Texts(labels)


def _floats_free(owner: Item) -> bool:
    if not isinstance(owner, Element) or owner.lettering.caption or owner.role == "text":
        return True
    return not is_painted(owner)


def _is_container(owner: Item) -> bool:
    return isinstance(owner, Element) and owner.role == "container"


def is_painted(element: Element) -> bool:
    if not (element.box and element.box.area):
        return False
    return "icon" in element.traits or not element.paint.fill == element.paint.stroke == "none"


def paper_of(diagram: Diagram) -> str:
    return diagram.background if diagram.background and diagram.background != "none" else "#FFFFFF"


def runs_where(labels: Labels, test: Callable[[Item], object]) -> Flags:
    """Which runs have an owner that passes a test."""
    return np.fromiter(map(test, labels.owners), bool, len(labels.owners))[labels.run_owners]
