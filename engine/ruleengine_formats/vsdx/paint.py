"""A shape's fill and line."""

from ruleengine import Paint

from .frames import PIXELS_PER_INCH
from .shapes import Shape
from .sheets import THEMED

_USUAL_WEIGHT = 1 / PIXELS_PER_INCH
_GRADIENT_PATTERNS = range(25, 41)
UNPAINTED = Paint("none", "none")


def number(shape: Shape, name: str, default: float = 0) -> float:
    return shape.themed(name).number(name, default)


def color(shape: Shape, name: str) -> str | None:
    return shape.page.document.color(shape.themed(name).get(name, ""))


def rounding_of(shape: Shape) -> float:
    return max(number(shape, "Rounding"), 0) * PIXELS_PER_INCH


def paint_of(shape: Shape) -> Paint:
    """Of the shape itself, without its members."""
    pattern = number(shape, "LinePattern", 1)
    has_line = pattern and number(shape, "LineColorTrans") < 1
    has_line = has_line and any(path.strokes for path in shape.paths)
    fill, opacity, gradient = _fill(shape)
    return Paint(
        fill,
        color(shape, "LineColor") if has_line else "none",
        round(max(number(shape, "LineWeight", _USUAL_WEIGHT), 0) * PIXELS_PER_INCH, 2),
        opacity,
        bool(has_line) and pattern != 1,
        gradient,
    )


def _fill(shape: Shape) -> tuple[str | None, float, str | None]:
    """Its colour, its opacity and the colour that it fades to."""
    if shape.type == "Foreign":
        return None, 1, None
    pattern = number(shape, "FillPattern", 1)
    opacity = min(1 - number(shape, "FillForegndTrans"), 1)
    if not pattern or opacity <= 0 or not any(p.fills and p.closed for p in shape.paths):
        return "none", 1, None
    cells, document = shape.cells, shape.page.document
    if cells.number("FillGradientEnabled") and (stops := list(shape.rows("FillGradient").values())):
        first, last = (document.color(stops[at].get("GradientStopColor", "")) for at in (0, -1))
        return first if last else None, opacity, last if first else None
    if pattern in _GRADIENT_PATTERNS:
        last = color(shape, "FillBkgnd")
        return color(shape, "FillForegnd") if last else None, opacity, last
    if pattern != 1:
        return None, opacity, None  # Hatching, in two colours.
    fades = cells.get("FillForegnd") == cells.get("FillGradientEnabled") == THEMED
    fades_to = document.color(shape.theme.get("FadesTo", "")) if fades else None
    return color(shape, "FillForegnd"), opacity, fades_to
