"""A shape's paint and text style. Most shapes on a page share a few, so each is computed once."""

from ruleengine import Head, Paint
from ruleengine.reading.text import Font
from ruleengine.reading.text.rich import Span

from .document import VisioPage
from .frames import PIXELS_PER_INCH
from .heads import head_of
from .sheets import THEMED, SheetCells
from .theme import THEME_CELLS

UNPAINTED = Paint("none", "none")
_RAW_STYLE = (
    *("FillForegnd", "FillPattern", "LineColor", "LinePattern", "LineWeight", "Rounding"),
    *("BeginArrow", "EndArrow"),
)
_MARGINS = "LeftMargin", "TopMargin", "RightMargin", "BottomMargin"
_APPEARANCE_CELLS = (
    *(*_RAW_STYLE, *_MARGINS, *THEME_CELLS),
    *("FillBkgnd", "FillForegndTrans", "FillGradientEnabled", "LineColorTrans"),
    *("TextBkgnd", "TextBkgndTrans", "ObjType", "LayerMember"),
    *("LockMoveX", "LockMoveY", "LockWidth", "LockHeight"),
)
_ROUTABLE = 2  # A bit of ObjType.
_BOLD, _ITALIC = 1, 2  # Bits of Style.
_GRADIENT_PATTERNS = range(25, 41)
_USUAL_WEIGHT, _USUAL_SIZE = 1 / 96, 12 / 72
_SCRIPT_SIZE = 0.65  # Of a superscript or a subscript, in Visio's SVG.


class Appearances:
    """A cache of the appearances on one page."""

    def __init__(self, page: VisioPage) -> None:
        self.page = page
        self._appearances: dict[tuple[str | None, ...], Appearance] = {}

    def of(self, cells: SheetCells) -> "Appearance":
        key = tuple(map(cells.get, _APPEARANCE_CELLS))
        if not (appearance := self._appearances.get(key)):
            own = SheetCells((name, cells[name]) for name in _APPEARANCE_CELLS if name in cells)
            appearance = self._appearances[key] = Appearance(own, self.page)
        return appearance


class Appearance:
    def __init__(self, cells: SheetCells, page: VisioPage) -> None:
        self._cells, self._document, number = cells, page.document, cells.number
        self.is_routable = bool(int(number("ObjType")) & _ROUTABLE)
        self._theme = page.document.themes.values(cells, page.cells, self.is_routable)
        indices = cells.get("LayerMember", "").split(";")
        layers = [page.layers[index] for index in indices if index in page.layers]
        self.is_shown = not layers or any(layer.number("Visible", 1) for layer in layers)
        is_pinned = number("LockMoveX") and number("LockMoveY")
        self.is_locked = bool(is_pinned) or any(layer.number("Lock") for layer in layers)
        self.is_fixed_size = bool(number("LockWidth") and number("LockHeight"))
        self.has_gradient_stops = bool(number("FillGradientEnabled"))
        self.paint = self._paint()
        """For a shape with an outline that takes both a fill and a line."""
        self.rounding = max(self._number("Rounding"), 0) * PIXELS_PER_INCH
        self.heads: list[Head] = [head_of(self._number(f"{at}Arrow")) for at in ("Begin", "End")]
        self.margins = [number(name) * PIXELS_PER_INCH for name in _MARGINS]
        self.raw_style = {name: cells[name] for name in _RAW_STYLE if name in cells}
        self._spans: dict[tuple[tuple[str, str], ...], Span] = {}

    def span(self, row: SheetCells) -> Span:
        """An empty one, as a row of the Character section sets it."""
        if (key := tuple(row.items())) not in self._spans:
            style = int(self._themed("Style", row).number("Style"))
            size = max(row.number("Size", _USUAL_SIZE), 0) * PIXELS_PER_INCH
            size *= _SCRIPT_SIZE if row.number("Pos") else 1
            family = self._themed("Font", row).get("Font", "")
            self._spans[key] = Span(
                "",
                Font(family, round(size, 3), bool(style & _BOLD), bool(style & _ITALIC)),
                self._document.color(self._themed("Color", row).get("Color", "")),
                self._text_background(),
                row.number("Letterspace") * PIXELS_PER_INCH,
                kerned=False,
            )
        return self._spans[key]

    def _themed(self, name: str, cells: SheetCells) -> SheetCells:
        """Where to look a name up: in these cells, unless they leave it to the theme."""
        return self._theme if cells.get(name, THEMED) == THEMED else cells

    def _number(self, name: str, default: float = 0) -> float:
        return self._themed(name, self._cells).number(name, default)

    def _color(self, name: str) -> str | None:
        return self._document.color(self._themed(name, self._cells).get(name, ""))

    def _paint(self) -> Paint:
        pattern = self._number("LinePattern", 1)
        has_line = bool(pattern) and self._number("LineColorTrans") < 1
        weight = round(max(self._number("LineWeight", _USUAL_WEIGHT), 0) * PIXELS_PER_INCH, 2)
        opacity = min(1 - self._number("FillForegndTrans"), 1)
        fill, gradient = self._fill() if opacity > 0 else ("none", None)
        stroke = self._color("LineColor") if has_line else "none"
        opacity = 1 if fill == "none" else opacity
        return Paint(fill, stroke, weight, opacity, has_line and pattern != 1, gradient)

    def _fill(self) -> tuple[str | None, str | None]:
        """Its colour, and the colour that it fades to."""
        if not (pattern := self._number("FillPattern", 1)):
            return "none", None
        if pattern in _GRADIENT_PATTERNS and (last := self._color("FillBkgnd")):
            return self._color("FillForegnd"), last
        if pattern != 1:
            return None, None  # Hatching, in two colours.
        fades = self._cells.get("FillForegnd") == self._cells.get("FillGradientEnabled") == THEMED
        last = self._document.color(self._theme.get("FadesTo", "")) if fades else None
        return self._color("FillForegnd"), last

    def _text_background(self) -> str | None:
        """An index in this cell is one more than the colour's, since 0 means none."""
        value = self._cells.get("TextBkgnd", "0")
        if value in ("0", "255") or self._cells.number("TextBkgndTrans") >= 1:
            return None
        is_index = value.isdecimal() and len(value) < 10
        return self._document.color(str(int(value) - 1) if is_index else value)
