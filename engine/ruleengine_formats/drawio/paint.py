"""How a cell is painted, and the style values that its author stated, under neutral names."""

from ruleengine import Paint
from ruleengine.reading.colors import color, opacity

from .cells import Cell
from .styles import HEADED, Style

_DEFAULT_COLORS = {
    "fillColor": "#FFFFFF",
    "gradientColor": "#FFFFFF",
    "swimlaneFillColor": "#FFFFFF",
    "labelBackgroundColor": "#FFFFFF",
    "imageBackground": "#FFFFFF",
}
"""What "default" means where it is not black."""
NEUTRAL_NAMES = {
    "fillColor": "fill",
    "strokeColor": "stroke",
    "gradientColor": "gradient",
    "fontColor": "font-color",
    "labelBackgroundColor": "label-background",
    "fontFamily": "font",
    "fontSize": "font-size",
    "spacingLeft": "padding-left",
    "spacingRight": "padding-right",
    "strokeWidth": "stroke-width",
    "shape": "shape",
    "image": "image",
    "startArrow": "start-arrow",
    "endArrow": "end-arrow",
}
_PARENT_COLORS = {"parentFillColor": "fillColor", "parentStrokeColor": "strokeColor"}
FROM_PARENT = frozenset({"inherit", *_PARENT_COLORS})
_HATCH_COVER = 0.25
_UNFILLED = ("connector", "line", "link", "curlyBracket", "crossbar")
_SQUARE_CORNERED = ("label", "rectangle", "rect", "ext", "process", "internalStorage", "plus")


def color_of(cell: Cell, key: str) -> str | None:
    """The colour in force for a style key, as the model keeps colours."""
    return color(_css(cell, key))


def _css(cell: Cell, key: str) -> str:
    value = cell.style.get(key, "none")
    while value == "inherit" and cell.up:
        cell = cell.up
        value = cell.style.get(key, "none")
    if value in _PARENT_COLORS:
        parent = cell.up if cell.up and cell.up.is_vertex else None
        value = parent.style.get(_PARENT_COLORS[value], "none") if parent else "default"
    if value in ("fillColor", "strokeColor"):  # One colour may follow another.
        key, value = value, cell.style.get(value, "none")
    return _DEFAULT_COLORS.get(key, "#000000") if value == "default" else value


def paint_of(cell: Cell) -> Paint:
    """A picture's fill is not known, and a swimlane's is that of its body."""
    style = cell.style
    shape = style.get("shape", "")
    fill_key, stroke_key = "fillColor", "strokeColor"
    if shape == "image":
        fill_key, stroke_key = "imageBackground", "imageBorder"
    elif shape in HEADED and not _all_header(cell) and (style.is_headed or shape == "swimlane"):
        fill_key = "swimlaneFillColor"
    fill = "none" if shape in _UNFILLED else color_of(cell, fill_key)
    strength = overall = share(style, "opacity")
    if fill != "none":
        strength *= share(style, "fillOpacity") * opacity(_css(cell, fill_key))
        strength *= _HATCH_COVER if fill_key == "fillColor" and _is_hatched(style, fill) else 1
    elif shape == "image" and "image" in style:
        fill = None
    fades = fill_key == "fillColor" and fill != "none" and "gradientColor" in style
    return Paint(
        fill if strength else "none",
        color_of(cell, stroke_key) if overall * share(style, "strokeOpacity") else "none",
        max(0, style.number("strokeWidth", 1)),
        strength if fill != "none" else 1,
        style.flag("dashed"),
        color_of(cell, "gradientColor") if fades else None,
    )


def _is_hatched(style: Style, fill: str | None) -> bool:
    """A sketch is hatched unless it says otherwise, or has the colour of the page."""
    pattern = style.get("fillStyle", "auto")
    if pattern == "auto":
        return style.flag("sketch") and fill != "#FFFFFF"
    return pattern != "solid"


def _all_header(cell: Cell) -> bool:
    across = 3 if cell.style.flag("horizontal", True) else 2
    return cell.box is not None and cell.style.number("startSize", 40) >= cell.box[across]


def share(style: Style, key: str) -> float:
    """An opacity, from 0 to 1."""
    return max(0, min(style.number(key, 100) / 100, 1))


def has_relative_corners(style: Style) -> bool:
    boxy = style.get("shape", "label") in _SQUARE_CORNERED
    return boxy and style.flag("rounded") and not style.flag("absoluteArcSize")


def corner_radius(cell: Cell) -> float:
    style, box = cell.style, cell.box
    if not style.flag("rounded"):
        return 0
    radius = style.number("arcSize", 20) / 2
    if cell.is_vertex and box:
        least = min(box.width, box.height)
        arc = style.number("arcSize", 15) / 100
        if has_relative_corners(style):
            radius = least * arc
        elif style.get("shape") in HEADED and not style.flag("absoluteArcSize"):
            radius = 3 * arc * style.number("startSize", 40)
        radius = min(radius, least / 2)
    return max(0, radius)


def stated_style(style: Style) -> dict[str, str]:
    stated = {NEUTRAL_NAMES[k]: value for k, value in style.stated.items() if k in NEUTRAL_NAMES}
    if stated.get("image", "").startswith("data:"):
        stated["image"] = stated["image"].partition(",")[0]
    return stated
