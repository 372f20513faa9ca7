"""What a style says about its cell's label."""

from functools import lru_cache
from typing import NamedTuple

from ruleengine.reading.text import Align, Font, VerticalAlign

from .label_areas import Margins
from .styles import Style, once_per_style

_ALIGNS: dict[str, Align] = {"left": "left", "right": "right"}
_MOVES = {"left": -1, "top": -1, "right": 1, "bottom": 1}
_DOWNWARD = {"vertical-rl": -1, "vertical-lr": 1}
_SIDES = ("spacingLeft", "spacingTop", "spacingRight", "spacingBottom")
_KEYS = (
    *("fontFamily", "fontSize", "fontStyle", "html", "whiteSpace", "overflow", "blockSpacing"),
    *("align", "verticalAlign", "labelPosition", "verticalLabelPosition", "labelWidth"),
    *("horizontal", "rotation", "textDirection", "spacing", *_SIDES),
)
_VERTICAL: dict[str, tuple[VerticalAlign, float, float]] = {
    "top": ("top", 0, 5),
    "middle": ("middle", 0.5, 0),
    "bottom": ("bottom", 1, -1),
}


class LabelStyle(NamedTuple):
    font: Font
    align: Align
    valign: VerticalAlign
    level: float
    """How far down the inset area the anchor is, as a share of its height."""
    drop: float
    """And how much further."""
    insets: Margins
    move: tuple[int, int]
    """By how many widths and heights of its shape the label is moved."""
    width: float | None
    is_html: bool
    """A browser lays it out. Other labels are SVG text."""
    has_markup: bool
    wraps: bool
    overflow: str
    fills: bool
    """The text is given the whole width, however little it needs."""
    upright: bool
    rotation: float
    downward: int
    """Its lines run down the page: -1 if they follow from right to left, 1 if the other way."""

    @property
    def is_confined(self) -> bool:
        """Text too large for its room starts at the top left of it, whatever the alignment."""
        return self.fills or self.overflow == "hidden"

    @property
    def is_clipped(self) -> bool:
        return self.overflow == "hidden" or (self.is_html and self.overflow in ("fill", "width"))


@once_per_style
def label_style(style: Style) -> LabelStyle:
    return _label_style(*map(style.get, _KEYS))


@lru_cache(maxsize=1024)
def _label_style(*values: str | None) -> LabelStyle:
    """Most styles differ only in their paint, so few are ever read."""
    entries = (f";{key}={value}" for key, value in zip(_KEYS, values, strict=True) if value)
    style = Style("".join(entries) or ";")
    emphasis, size = int(style.number("fontStyle")), max(0, style.number("fontSize", 11))
    has_markup, wraps = style.get("html") == "1", style.get("whiteSpace") == "wrap"
    is_html, overflow = has_markup or wraps, style.get("overflow", "visible")
    spacing = int(style.number("spacing", 2))
    left, top, right, bottom = (spacing + int(style.number(side)) for side in _SIDES)
    # A word that draw.io does not know, such as "center", gets the top's spacing from the middle.
    hung: VerticalAlign = "middle" if is_html else "top"
    unknown = hung, 0.5, 5 + (top + bottom) / 2
    valign, level, drop = _VERTICAL.get(style.get("verticalAlign", "middle"), unknown)
    fills = overflow in ("fill", "width", "block")
    if fills and not (overflow == "block" and style.flag("blockSpacing")):
        left = top = right = bottom = 0
        drop = 0
    across, down = style.get("labelPosition", ""), style.get("verticalLabelPosition", "")
    return LabelStyle(
        font=Font(style.get("fontFamily", "Arial"), size, bool(emphasis & 1), bool(emphasis & 2)),
        align=_ALIGNS.get(style.get("align", ""), "center"),
        valign=valign,
        level=level,
        drop=drop,
        insets=(left, top, right, bottom),
        move=(_MOVES.get(across, 0), _MOVES.get(down, 0)),
        width=style.number("labelWidth") if "labelWidth" in style else None,
        is_html=is_html,
        has_markup=has_markup,
        wraps=wraps,
        overflow=overflow,
        fills=fills,
        upright=style.flag("horizontal", True),
        rotation=style.number("rotation"),
        downward=_DOWNWARD.get(style.get("textDirection", ""), 0) if is_html else 0,
    )
