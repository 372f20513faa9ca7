"""A shape's Geometry sections, traced as paths in the shape's own inches."""

import re
from collections.abc import Iterator

from attrs import define

from ruleengine import limits
from ruleengine.reading.arithmetic import bezier

from . import curves
from .sheets import Cells, Section, Sections, in_order

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_CLOSED = 0.05  # Ends this near each other, in pixels, are joined.
_WIDEST_JUMP = 0.35  # Inches. A jump is about 0.08 wide, and wider over several lines at once.


@define
class Path:
    points: list[complex]
    fills: bool
    strokes: bool
    """Whether its section lets it take the shape's fill, and the shape's line."""
    curved: bool = False

    @property
    def closed(self) -> bool:
        """For a path that has been placed on the page."""
        return len(self.points) > 2 and abs(self.points[0] - self.points[-1]) < _CLOSED


def trace(sections: Sections, size: complex, work: limits.Tally, jumps: bool) -> list[Path]:
    """With `jumps`, the small arcs by which a connector hops over others are straightened."""
    paths: list[Path] = []
    for index in in_order(sections):
        work.add(1)
        if (section := sections[index]) and not section.cells.number("NoShow"):
            paths += _Pen(section, size, jumps).draw(work)
    return paths


class _Pen:
    def __init__(self, section: Section, size: complex, jumps: bool) -> None:
        self._section, self._size, self._jumps = section, size, jumps
        self._paints = not section.cells.number("NoFill"), not section.cells.number("NoLine")

    def draw(self, work: limits.Tally) -> list[Path]:
        paths = [Path([0j], *self._paints)]
        work.add(len(self._section.rows))
        for kind, rows in self._steps():
            row, path = rows[0], paths[-1]
            end = self._point(row, "X", "Y")
            if kind in ("MoveTo", "RelMoveTo"):
                paths.append(Path([end], *self._paints))
            elif kind in ("LineTo", "RelLineTo") or self._is_jump(row, path.points[-1], end):
                path.points.append(end)
            elif kind == "Ellipse":
                axes = self._point(row, "A", "B"), self._point(row, "C", "D")
                paths.append(Path([axes[0], *curves.ellipse(end, *axes)], *self._paints, True))
            else:
                along = self._along(kind, rows, path.points[-1], end)
                work.add(len(along))
                path.points += along
                path.curved |= kind != "PolylineTo" and len(along) > 1
        return [path for path in paths if len(path.points) > 1]

    def _steps(self) -> Iterator[tuple[str, list[Cells]]]:
        """Each row with its type, except that a spline's knots go with its first row."""
        step: list[Cells] = []
        for index in in_order(self._section.rows):
            if (row := self._section.rows[index]) is None:
                continue
            if step and row.get("T") != "SplineKnot":
                yield step[0].get("T", ""), step
                step = []
            step.append(row)
        if step:
            yield step[0].get("T", ""), step

    def _is_jump(self, row: Cells, start: complex, end: complex) -> bool:
        return self._jumps and row.get("T") == "ArcTo" and abs(end - start) < _WIDEST_JUMP

    def _along(self, kind: str, rows: list[Cells], start: complex, end: complex) -> list[complex]:
        row = rows[0]
        match kind:
            case "ArcTo" if chord := end - start:
                bow = -1j * chord / abs(chord) * row.number("A")
                return curves.arc(start, start + chord / 2 + bow, end)
            case "EllipticalArcTo" | "RelEllipticalArcTo":
                through = self._point(row, "A", "B")
                return curves.elliptical_arc(start, through, end, row.number("C"), row.number("D"))
            case "RelCubBezTo" | "RelQuadBezTo":
                names = [("A", "B"), ("C", "D")] if kind == "RelCubBezTo" else [("A", "B")]
                controls = start, *(self._point(row, x, y) for x, y in names), end
                return [complex(*at) for at in bezier(*((c.real, c.imag) for c in controls))]
            case "PolylineTo":
                return [*self._listed(_arguments(row, "A"), 2), end]
            case "NURBSTo" if len(given := _arguments(row, "E")) >= 8 and len(given) % 4 == 0:
                last_knot, degree, *rest = given
                knots = [row.number("C"), *given[6::4], row.number("A"), last_knot]
                weights = [row.number("D", 1), *given[7::4], row.number("B", 1)]
                points = [start, *self._listed(rest, 4), end]
                return curves.spline(points, weights, knots, int(degree))
            case "SplineStart":
                points = [start, *(self._point(each, "X", "Y") for each in rows)]
                knots = [row.number("B"), *(each.number("A") for each in rows), row.number("C")]
                return curves.spline(points, [1] * len(points), knots, int(row.number("D")))
            case "NURBSTo":
                return [end]
        return []  # An InfiniteLine is a guide.

    def _point(self, row: Cells, x: str, y: str) -> complex:
        if row.get("T", "").startswith("Rel"):
            return complex(row.number(x) * self._size.real, row.number(y) * self._size.imag)
        return complex(row.number(x), row.number(y))

    def _listed(self, given: list[float], stride: int) -> list[complex]:
        """The first two numbers say whether x and y are in inches, or fractions of the box."""
        if len(given) < 2:
            return []
        across, up = 1 if given[0] else self._size.real, 1 if given[1] else self._size.imag
        pairs = zip(given[2::stride], given[3::stride], strict=False)
        return [complex(x * across, y * up) for x, y in pairs]


def _arguments(row: Cells, name: str) -> list[float]:
    """The numbers in a cell such as `POLYLINE(0, 0, 1, 0.5)`."""
    return [Cells({name: text}).number(name) for text in _NUMBER.findall(row.get(name, ""))]
