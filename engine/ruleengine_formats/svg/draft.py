"""Marks sorted into the things that they draw, before these become elements and links."""

from collections.abc import Iterable
from functools import cached_property
from statistics import median

import shapely
from attrs import Factory, define

from ruleengine import Box, Point, Role

from .marks import Figure, Mark, Text
from .outlines import outline
from .picture import Picture

_USUAL_TEXT_SIZE = 13


@define(eq=False, slots=False)
class Part:
    """What will be an element. It has a figure or a text."""

    key: str
    figures: list[Figure]
    texts: list[Text]
    role: Role = "node"
    kind: str = ""
    name: str | None = None
    """Where that is not the whole of its text."""
    parent: "Part | None" = None
    traits: frozenset[str] = frozenset()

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
class End:
    point: Point
    """The tip of its head, where that is known."""
    headed: bool = False
    part: Part | None = None
    at_junction: bool = False
    """It stops on another line, and so at no part, however near."""


@define(eq=False, slots=False)
class Wire:
    """What will be a link. Its ends are in the order of its points."""

    figure: Figure
    points: tuple[Point, ...]
    ends: tuple[End, End]
    key: str = ""
    curved: bool = False
    corner_radius: float = 0
    texts: list[Text] = Factory(list)
    backdrop: str | None = None
    """The colour that masks what lies behind its label."""
    label_box: Box | None = None
    """Where the file states it."""
    traits: frozenset[str] = frozenset()

    @cached_property
    def line(self) -> shapely.LineString:
        return shapely.LineString(self.points)

    @property
    def start(self) -> Box:
        """A box that holds the line holds this point, which meets far fewer that do not."""
        return Box(*self.points[0], 0, 0)

    @property
    def headed(self) -> bool:
        return self.ends[0].headed or self.ends[1].headed


@define
class Draft:
    parts: list[Part] = Factory(list)
    wires: list[Wire] = Factory(list)
    name: str = ""

    def add(self, key: str, marks: list[Mark], role: Role = "node", kind: str = "") -> Part | None:
        """A part for these marks, unless there are none."""
        if not marks:
            return None
        part = Part(key, figures_in(marks), texts_in(marks), role, kind)
        # Where it has text both inside and outside, only the first is its label.
        inside = [text for text in part.texts if part.box.holds(Box(*text.box.centre, 0, 0))]
        part.texts = inside or part.texts
        self.parts.append(part)
        return part

    def left_of(self, texts: Iterable[Text]) -> list[Text]:
        """Those of these texts that no part and no wire has."""
        owners: list[Part | Wire] = [*self.parts, *self.wires]
        claimed = {text for owner in owners for text in owner.texts}
        return [text for text in texts if text not in claimed]


def figures_in(marks: Iterable[Mark]) -> list[Figure]:
    return [mark for mark in marks if isinstance(mark, Figure)]


def texts_in(marks: Iterable[Mark]) -> list[Text]:
    return [mark for mark in marks if isinstance(mark, Text)]


def pixel(picture: Picture) -> float:
    """How many units a pixel is, going by the size of the text. A file may be in millimetres."""
    ratio = median([text.spans[0].size for text in picture.texts] or [0]) / _USUAL_TEXT_SIZE
    return 1 if not ratio or 0.45 <= ratio <= 1.6 else ratio
