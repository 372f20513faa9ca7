"""What a style says about its cell's label."""

from typing import NamedTuple

from ..text import Align, Font, VerticalAlign
from .label_areas import Margins
from .styles import Style

_ALIGNS: dict[str, Align] = {"left": "left", "right": "right"}
_VERTICAL_ALIGNS: dict[str, VerticalAlign] = {"top": "top", "bottom": "bottom"}
_MOVES = {"left": -1, "top": -1, "right": 1, "bottom": 1}
_SIDES = ("spacingLeft", "spacingTop", "spacingRight", "spacingBottom")


class LabelStyle(NamedTuple):
    font: Font
    align: Align
    valign: VerticalAlign
    move: tuple[int, int]
    """By how many widths and heights of its shape the label is moved."""
    insets: Margins
    drop: float
    """How far the vertical alignment moves the text from the inset area's side or centre."""
    width: float | None
    has_markup: bool
    wraps: bool
    overflow: str
    upright: bool
    rotation: float

    @property
    def is_html(self) -> bool:
        """A browser lays it out. Other labels are SVG text."""
        return self.has_markup or self.wraps


def label_style(style: Style) -> LabelStyle:
    emphasis, overflow = int(style.number("fontStyle")), style.get("overflow", "visible")
    size, valign = max(0, style.number("fontSize", 11)), style.get("verticalAlign", "middle")
    has_markup, wraps = style.get("html") == "1", style.get("whiteSpace") == "wrap"
    spacing = int(style.number("spacing", 2))
    left, top, right, bottom = (spacing + int(style.number(side)) for side in _SIDES)
    drop: float = {"top": 5, "middle": 0, "bottom": -1}.get(valign, 5)
    if valign not in ("top", "middle", "bottom"):
        # A word such as "center" gets the top's spacing, and SVG text its alignment too.
        drop, valign = (5 + (top + bottom) / 2, "middle") if has_markup or wraps else (5, "top")
    if overflow in ("fill", "width") or (overflow == "block" and not style.flag("blockSpacing")):
        left = top = right = bottom = drop = 0
    return LabelStyle(
        Font(style.get("fontFamily", "Arial"), size, bool(emphasis & 1), bool(emphasis & 2)),
        _ALIGNS.get(style.get("align", ""), "center"),
        _VERTICAL_ALIGNS.get(valign, "middle"),
        (
            _MOVES.get(style.get("labelPosition", ""), 0),
            _MOVES.get(style.get("verticalLabelPosition", ""), 0),
        ),
        (left, top, right, bottom),
        drop,
        style.number("labelWidth") if "labelWidth" in style else None,
        has_markup,
        wraps,
        overflow,
        style.flag("horizontal", True),
        style.number("rotation"),
    )
