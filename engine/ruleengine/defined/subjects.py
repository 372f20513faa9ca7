"""The elements and links that a defined rule looks at, and how they relate."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from .._model import Box, Diagram, Element, Item, Link
from .._rule import provider
from .._wording import plain
from ..files.definitions import Subject

_NOTHING = Element(id="", box=Box(0, 0, 0, 0), role="decoration", shape="unknown")


class Subjects:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.elements = [e for e in diagram.elements if e.drawn]
        self.links = [e for e in diagram.links if e.drawn]
        self._by_id = {element.id: element for element in self.elements}

    def every(self, each: Subject) -> Sequence[Item | Diagram]:
        return {"element": self.elements, "link": self.links, "diagram": [self.diagram]}[each]
