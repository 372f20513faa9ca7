"""A shape's Geometry sections, traced as paths in the shape's own inches."""

import re
from itertools import takewhile

from attrs import define

from ruleengine import limits
from ruleengine.reading.arithmetic import bezier

from . import curves
from .sheets import Section, Sections, Sheet, SheetCells, in_order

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


class Tracer:
    def __init__(self, work: limits.Tally) -> None:
        self._work = work
        self._of_masters: dict[tuple[Sheet, complex, bool], list[Path]] = {}

    def trace(self, sections: Sections, size: complex, jumps: bool) -> list[Path]:
        """With `jumps`, the small arcs by which a connector hops over others are straightened."""
        paths: list[Path] = []
        self._work.add(len(sections))
        for index in in_order(sections):
            if (section := sections[index]) and not section.cells.number("NoShow"):
                paths += _Pen(section, size, jumps).draw(self._work)
        return paths

    def trace_master(self, sheet: Sheet, size: complex, jumps: bool) -> list[Path]:
        """For an instance that changes no row. All those of one size share the result."""
        if (paths := self._of_masters.get(key := (sheet, size, jumps))) is not None:
            self._work.add(sum([len(path.points) for path in paths]))
            return paths
        paths = self._of_masters[key] = self.trace(sheet.sections.get("Geometry", {}), size, jumps)
        return paths


class _Pen:
    def __init__(self, section: Section, size: complex, jumps: bool) -> None:
        self._section, self._size, self._jumps = section, size, jumps
        self._paints = not section.cells.number("NoFill"), not section.cells.number("NoLine")

    def draw(self, work: limits.Tally) -> list[Path]:
        paths = [Path([0j], *self._paints)]
        work.add(len(self._section.rows))
        rows = [row for index in in_order(self._section.rows) if (row := self._section.rows[index])]
        for position, row in enumerate(rows):
            kind, path, end = row.get("T"), paths[-1], self._point(row, "X", "Y")
            if kind in ("MoveTo", "RelMoveTo"):
                paths.append(Path([end], *self._paints))
            elif kind in ("LineTo", "RelLineTo") or self._is_jump(row, path.points[-1], end):
                path.points.append(end)
            elif kind == "Ellipse":
                axes = self._point(row, "A", "B"), self._point(row, "C", "D")
                paths.append(Path([axes[0], *curves.ellipse(end, *axes)], *self._paints, True))
            else:
                along = self._along(rows, position, path.points[-1], end)
                work.add(len(along))
                path.points += along
                path.curved |= kind != "PolylineTo" and len(along) > 1
        return [path for path in paths if len(path.points) > 1]

    def _spline(self, rows: list[SheetCells], first: int, start: complex) -> list[complex]:
        """It takes up the rows of knots that follow its first."""
        following = (rows[position] for position in range(first + 1, len(rows)))
        head = rows[first]
        own = [head, *takewhile(lambda row: row.get("T") == "SplineKnot", following)]
        points = [start, *(self._point(row, "X", "Y") for row in own)]
        knots = [head.number("B"), *(row.number("A") for row in own), head.number("C")]
        return curves.spline(points, [1] * len(points), knots, int(head.number("D")))

    def _is_jump(self, row: SheetCells, start: complex, end: complex) -> bool:
        return self._jumps and row.get("T") == "ArcTo" and abs(end - start) < _WIDEST_JUMP

    def _along(
        self, rows: list[SheetCells], at: int, start: complex, end: complex
    ) -> list[complex]:
        row = rows[at]
        match kind := row.get("T"):
            case "SplineStart":
                return self._spline(rows, at, start)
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
            case "NURBSTo":
                return [end]
        return []  # An InfiniteLine is a guide, and a SplineKnot belongs to an earlier row.

    def _point(self, row: SheetCells, x: str, y: str) -> complex:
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


def _arguments(row: SheetCells, name: str) -> list[float]:
    """The numbers in a cell such as `POLYLINE(0, 0, 1, 0.5)`."""
    return [SheetCells({name: text}).number(name) for text in _NUMBER.findall(row.get(name, ""))]
