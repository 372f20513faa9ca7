"""Findings on the picture: each has its areas outlined, and a numbered pin that covers no words."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import product
from math import floor, hypot
from typing import NamedTuple

from ..._model import Box, Diagram, Point
from ..._report import Violation
from ..._units import scaled
from .attributes import box_attributes, coordinates
from .labels import is_guessed
from .locations import Location, Locator

COLOURS = {"error": "#D61440", "warning": "#A85A00", "info": "#1763B8"}
"""Each has a contrast of over 4.5 with white."""

_LEAST_RADIUS, _MOST_RADIUS = 9, 18  # A larger pin finds no room between ordinary labels.
_RADII_TO_A_PAGE = 110  # On a page that is shown 1,000 pixels across, that is 9 of them.
_MOST_CELLS = 2500  # A pin hides little of a label that is larger than this.
_CLEARANCE = 4
_REACH = 10  # How many radii a pin may stand from a corner of its area.
_STEPS = sorted(product(range(-_REACH, _REACH + 1), repeat=2), key=lambda step: hypot(*step))

Cell = tuple[int, int]


class Mark(NamedTuple):
    number: int
    """The finding's place among those that were given, from 1."""
    finding: Violation
    location: Location
    pin: Box | None
    """None where there is no room for one."""


def marks(diagram: Diagram, page: Box, findings: Sequence[Violation], pixel: float) -> list[Mark]:
    """The diagram is in pixels, and the findings in units of which `pixel` make one."""
    locator = Locator(diagram)
    found = [(n, f, locator.of(scaled(f, 1 / pixel))) for n, f in enumerate(findings, 1)]
    radius = max(page.width, page.height) / _RADII_TO_A_PAGE
    grid = _PinGrid(min(max(radius, _LEAST_RADIUS), _MOST_RADIUS), page)
    for item in (*diagram.elements, *diagram.links):
        if item.drawn and item.label_box:
            grid.take(item.label_box)
    for element in diagram.elements:
        if element.drawn and element.box and element.role != "container" and is_guessed(element):
            grid.take(element.box)
    return [
        Mark(n, f, location, grid.pin(location.areas[0])) for n, f, location in found if location
    ]


class _PinGrid:
    """The page as a grid of cells, one radius wide. A pin takes the four round a grid point."""

    def __init__(self, radius: float, page: Box) -> None:
        self._radius, self._page = radius, page.grown(2 * radius)
        self._taken: set[Cell] = set()
        self._crowded: set[Cell] = set()  # The corners round which no room was found.

    def take(self, box: Box) -> None:
        (left, top), (right, bottom) = map(self._cell, box.corners[::2])
        if (right - left + 1) * (bottom - top + 1) <= _MOST_CELLS:
            self._taken.update(product(range(left, right + 1), range(top, bottom + 1)))

    def pin(self, area: Box) -> Box | None:
        """The free spot that is nearest to a corner of the area, and outside it."""
        corners = [self._cell(corner) for corner in area.grown(_CLEARANCE).corners]
        corners = [corner for corner in corners if corner not in self._crowded]
        for (right, down), (column, row) in product(_STEPS, corners):
            x, y = column + right, row + down
            if self._taken.isdisjoint(cells := ((x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1))):
                pin = Box.around((x * self._radius, y * self._radius)).grown(self._radius)
                if pin.gap(area) >= 0 and self._page.holds(pin):
                    self._taken.update(cells)
                    return pin
        self._crowded.update(corners)
        return None

    def _cell(self, point: Point) -> Cell:
        return floor(point[0] / self._radius), floor(point[1] / self._radius)


def key(finding: Violation) -> str:
    """Equal for findings that are marked alike."""
    return sha256(ascii((finding.rule, finding.subjects, finding.box)).encode()).hexdigest()[:12]


def drawn(marks: Iterable[Mark]) -> Iterator[str]:
    """A group for each mark, with the `key` of its finding in `data-key`."""
    for number, finding, (areas, frame), pin in marks:
        ink, outlines = COLOURS[finding.severity], [area.grown(_CLEARANCE) for area in areas]
        corner, size = coordinates(frame[:2]), coordinates(frame[2:])
        data = f'data-key="{key(finding)}" data-frame="{corner},{size}"'
        yield f'<g class="mark" {data} fill="{ink}" stroke="{ink}" stroke-width="1.5">'
        yield from (f'<rect {box_attributes(box)} rx="4" fill-opacity="0.07"/>' for box in outlines)
        yield _pin(pin, number, outlines[0]) if pin else ""
        yield "</g>"


def _pin(pin: Box, number: int, area: Box) -> str:
    (x, y), radius = pin.centre, pin.width / 2
    nearest = min(max(x, area.x), area.right), min(max(y, area.y), area.bottom)
    size = radius * (1.1 if number < 100 else 0.85)
    return (
        f'<path d="M{coordinates(nearest)} {coordinates((x, y))}"/>'
        f'<g class="pin" stroke="none"><circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>'
        f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:.1f}" font-weight="bold"'
        f' fill="#FFFFFF" text-anchor="middle">{number}</text></g>'
    )
