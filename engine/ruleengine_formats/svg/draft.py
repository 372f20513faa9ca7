"""Marks sorted into the things that they draw, before these become elements and links."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import median

import numpy as np
import shapely
from attrs import Factory, define

from ruleengine import Box, Head, Point, Role
from ruleengine.inputs import bounds_of
from ruleengine.reading.xml import Node

from .marks import Figure, Mark, Text
from .outlines import is_upright_box, outline
from .picture import Picture

MESSAGE = frozenset({"message"})
_USUAL_TEXT_SIZE = 13


@define(eq=False, slots=False)
class DraftPart:
    """The marks that will become one element: at least one figure or text."""

    key: str
    figures: list[Figure]
    texts: list[Text]
    role: Role = "node"
    kind: str = ""
    name: str | None = None
    """Given only if the element's name is not all of its text, as in a class with members."""
    parent: "DraftPart | None" = None
    traits: frozenset[str] = frozenset()
    host: "DraftPart | None" = None
    symbol: str = ""
    """Its type, if the markup states one."""
    owner: Node | None = None
    """The element of the markup that stands for it."""
    is_captioned: bool = False
    """Its text is set on its border, or beyond it, on purpose."""

    @cached_property
    def box(self) -> Box:
        return Box.union(mark.box for mark in self.figures or self.texts)

    @cached_property
    def outline(self) -> shapely.Polygon:
        return outline(self.figures, self.box)

    @property
    def order(self) -> int:
        return (self.figures or self.texts)[0].order


@define(eq=False)
class WireEnd:
    point: Point
    """The tip of its head, where that is known."""
    headed: bool = False
    head: Head | None = "none"
    part: DraftPart | None = None
    at_junction: bool = False
    """It stops on another line, so it is not attached to a part, however near one is."""


@define(eq=False, slots=False)
class Wire:
    """The line that will become one link. Its ends are in the order of its points."""

    figure: Figure
    points: tuple[Point, ...]
    ends: tuple[WireEnd, WireEnd]
    key: str = ""
    curved: bool = False
    corner_radius: float = 0
    texts: list[Text] = Factory(list)
    backdrop: str | None = None
    """The colour that masks what lies behind its label."""
    label_box: Box | None = None
    """Given only if the file states it."""
    owner: Node | None = None
    traits: frozenset[str] = frozenset()

    @cached_property
    def line(self) -> shapely.LineString:
        return shapely.LineString(self.points)

    @property
    def start(self) -> Box:
        """Its first point: a cheap way to search for the boxes that may contain the whole line."""
        return Box(*self.points[0], 0, 0)

    @property
    def headed(self) -> bool:
        return self.ends[0].headed or self.ends[1].headed


@define
class DraftDiagram:
    parts: list[DraftPart] = Factory(list)
    wires: list[Wire] = Factory(list)
    name: str = ""
    ignored: list[Text] = Factory(list)

    def add(
        self,
        key: str,
        marks: list[Mark],
        role: Role = "node",
        kind: str = "",
        owner: Node | None = None,
    ) -> DraftPart | None:
        """A part for these marks, unless there are none."""
        if not marks:
            return None
        part = DraftPart(key, figures_in(marks), texts_in(marks), role, kind, owner=owner)
        # If it has text both inside and outside, only the text inside is its label.
        if len(part.texts) > 1:
            inside = [text for text in part.texts if part.box.holds(Box(*text.box.centre, 0, 0))]
            part.texts = inside or part.texts
        self.parts.append(part)
        return part

    def unclaimed(self, texts: Iterable[Text]) -> list[Text]:
        """The texts that belong to no part and no wire."""
        owners: list[DraftPart | Wire] = [*self.parts, *self.wires]
        claimed = {text for owner in owners for text in owner.texts}.union(self.ignored)
        return [text for text in texts if text not in claimed]


def outlines_of(parts: Sequence[DraftPart]) -> list[shapely.Polygon]:
    """Each part's outline. Those that are rectangles are made together, which is quicker."""
    plain = [p for p in parts if "outline" not in vars(p) and is_upright_box(p.figures, p.box)]
    made = shapely.box(*bounds_of(part.box for part in plain).reshape(-1, 4).T)
    for part, polygon in zip(plain, np.asarray(made), strict=True):
        part.outline = polygon
    return [part.outline for part in parts]


def lines_of(wires: Sequence[Wire]) -> list[shapely.LineString]:
    """Each wire's line. Shapely makes them in one call, which is quicker."""
    if new := [wire for wire in wires if "line" not in vars(wire)]:
        rows = np.repeat(np.arange(len(new)), [len(wire.points) for wire in new])
        made = shapely.linestrings([point for wire in new for point in wire.points], indices=rows)
        for wire, line in zip(new, np.asarray(made), strict=True):
            wire.line = line
    return [wire.line for wire in wires]


def figures_in(marks: Iterable[Mark]) -> list[Figure]:
    return [mark for mark in marks if isinstance(mark, Figure)]


def texts_in(marks: Iterable[Mark]) -> list[Text]:
    return [mark for mark in marks if isinstance(mark, Text)]


def pixel(picture: Picture) -> float:
    """How many units a pixel is, going by the size of the text. A file may be in millimetres."""
    ratio = median([text.spans[0].size for text in picture.texts] or [0]) / _USUAL_TEXT_SIZE
    return 1 if not ratio or 0.45 <= ratio <= 1.6 else ratio
