"""What a repository and an XMI export both hold, in Enterprise Architect's own terms."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ruleengine import Box, Point, Problem, Refused, limits

Style = Mapping[str, str]


class ModelElement(NamedTuple):
    """An element of the model, which any number of diagrams may place."""

    kind: str = ""
    name: str = ""
    note: str = ""
    stereotype: str = ""
    subtype: str = ""
    owner: str = ""
    color: str = ""
    alias: str = ""
    classifier: str = ""
    """The name of the type that it is an instance of."""


class DiagramObject(NamedTuple):
    subject: str
    box: Box | None
    depth: float
    """1 is in front."""
    style: Style
    line: int | None = None


class Connector(NamedTuple):
    id: str
    source: str
    target: str
    kind: str
    name: str
    stereotype: str
    direction: str
    home: str
    """The one diagram that a message belongs to."""
    points: tuple[Point, ...]
    """The two ends of a message."""
    style: Style
    transition: tuple[str, ...]
    """A flow's trigger, guard and effect. Other kinds keep other things in the same fields."""
    wholes: tuple[str, ...]
    """At its source and its target: "shared" or "composite", if that end is the whole."""


class ConnectorLayout(NamedTuple):
    """How one diagram draws a connector."""

    style: Style
    shifts: tuple[Point, Point]
    """How far its two anchors are from the centres of its source and its target."""
    bends: tuple[Point, ...]
    hidden: bool
    stored: bool = True
    line: int | None = None


class StoredDiagram(NamedTuple):
    id: str
    name: str
    kind: str
    """Its Diagram_Type."""
    style: Style
    """Its extended style, in which `MDGDgm` names the notation."""
    canvas: tuple[float, float]
    hides_links: bool
    shows_aliases: bool
    placements: Sequence[DiagramObject]
    lines: Mapping[str, ConnectorLayout]


class Model(NamedTuple):
    views: Sequence[StoredDiagram]
    subjects: Mapping[str, ModelElement]
    connectors: Sequence[Connector]


def style_of(text: str) -> Style:
    """A `key=value;` list."""
    parts = (part.partition("=") for part in text.split(";"))
    return {key.strip(): value.strip() for key, equals, value in parts if equals}


class Numbers:
    """Reads a file's numbers and keeps every fault, so that all are reported together."""

    def __init__(self) -> None:
        self._problems: list[Problem] = []

    def one(self, text: str, pointer: str, line: int | None = None) -> float:
        """A blank is 0."""
        try:
            value = float(text or 0)
        except ValueError:
            value = math.nan
        if abs(value) <= limits.COORDINATE:
            return value
        message = f'{pointer}: "{text:.40}" is not a usable number'
        fixes = ("give a number within ±1e9",)
        self._problems.append(Problem("schema/type", message, "", line, pointer, fixes=fixes))
        return 0

    def point(self, x: str, y: str, pointer: str, line: int | None = None) -> Point:
        """A point stored with its y axis pointing up."""
        return self.one(x, pointer, line), 0 - self.one(y, pointer, line)

    def bends(self, parts: list[str], pointer: str, line: int | None = None) -> tuple[Point, ...]:
        pairs = (part.partition(":") for part in parts if part.strip())
        return tuple(self.point(x, y, pointer, line) for x, _, y in pairs)

    def shifts(self, geometry: Style, pointer: str, line: int | None = None) -> tuple[Point, Point]:
        sx, sy, ex, ey = (geometry.get(key, "") for key in ("SX", "SY", "EX", "EY"))
        return self.point(sx, sy, pointer, line), self.point(ex, ey, pointer, line)

    def message(self, ends: list[str], pointer: str, line: int | None = None) -> tuple[Point, ...]:
        """The two ends of a message, or nothing if it has never been drawn."""
        x0, y0, x1, y1 = ends
        start, end = self.point(x0, y0, pointer, line), self.point(x1, y1, pointer, line)
        return (start, end) if start != end else ()

    def require_all_usable(self) -> None:
        if self._problems:
            raise Refused(*self._problems)
