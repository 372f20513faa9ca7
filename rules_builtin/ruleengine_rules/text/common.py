"""What the rules about labels agree on."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ruleengine import Element, Item, Labels


def floats_free(owner: Item) -> bool:
    """Its label has no shape round it: it is a link's label, a caption or bare text."""
    if not isinstance(owner, Element) or owner.lettering.caption or owner.role == "text":
        return True
    return not is_painted(owner)


def is_painted(element: Element) -> bool:
    return "icon" in element.traits or not element.paint.fill == element.paint.stroke == "none"


def runs_where(labels: Labels, test: Callable[[Item], object]) -> NDArray[np.bool_]:
    """Which runs show, and have an owner that passes a test."""
    passed = np.array([bool(test(owner)) for owner in labels.owners], bool)
    return np.asarray(labels.visible & passed[labels.run_owners])
