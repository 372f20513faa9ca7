"""From an element's tag, attributes and inline style to its look and its frame."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ...colors import color, opacity
from ..blocks import Align
from ..fonts import Font
from .css import SIDES, declarations, length, pixels
from .looks import BoxModel, Length, Look, Sides

_Css = Mapping[str, str]


def _block(margin: float = 0, more: _Css | None = None) -> _Css:
    margins = dict.fromkeys(("margin-top", "margin-bottom"), f"{margin}em")
    return {"display": "block", **margins, **(more or {})}


# The defaults of the HTML standard's section on rendering.
_BOLD, _MONO = {"font-weight": "bold"}, {"font-family": "monospace"}
_HEADINGS = ((2, 0.67), (1.5, 0.83), (1.17, 1), (1, 1.33), (0.83, 1.67), (0.67, 2.33))
_GROUPED: dict[str, _Css] = {
    "b strong": _BOLD,
    "i em cite var dfn": {"font-style": "italic"},
    "code tt kbd samp": _MONO,
    "small": {"font-size": "smaller"},
    "big": {"font-size": "larger"},
    "sub": {"font-size": "smaller", "vertical-align": "sub"},
    "sup": {"font-size": "smaller", "vertical-align": "super"},
    "mark": {"color": "#000000", "background-color": "#FFFF00"},
    "div li dt section article header footer main nav aside figcaption caption": _block(),
    "p dl": _block(1),
    "ul ol": _block(1, {"padding-left": "40px"}),
    "dd": _block(0, {"margin-left": "40px"}),
    "blockquote figure": _block(1, {"margin-left": "40px", "margin-right": "40px"}),
    "center": _block(0, {"text-align": "center"}),
    "pre": _block(1, {"white-space": "pre", **_MONO}),
    "hr": _block(0.5, {"border-top": "1px", "border-bottom": "1px"}),
    "table": {"display": "table"},
    "tr": {"display": "table-row"},
    "td": {"display": "table-cell"},
    "th": {"display": "table-cell", "text-align": "center", **_BOLD},
    "script style title template iframe select textarea": {"display": "none"},
    "svg math input button video": {"display": "unsure"},
    **{
        f"h{level}": _block(margin, {"font-size": f"{size}em", **_BOLD})
        for level, (size, margin) in enumerate(_HEADINGS, 1)
    },
}
_TAGS = {tag: css for tags, css in _GROUPED.items() for tag in tags.split()}
_SIZES = {
    "xx-small": 9,
    "x-small": 10,
    "small": 13,
    "medium": 16,
    "initial": 16,
    "large": 18,
    "x-large": 24,
    "xx-large": 32,
    "xxx-large": 48,
}
_NUMBERED_SIZES = (10, 13, 16, 18, 24, 32, 48)
_LARGEST_FONT = 10_000  # As in Chromium. It also keeps nested multiples finite.
_ALIGNS: dict[str, Align] = {
    "left": "left",
    "start": "left",
    "justify": "left",
    "right": "right",
    "end": "right",
    "center": "center",
    "middle": "center",
    "-webkit-center": "center",
}
_SIZED = {"width": "width", "height": "height"}
_IN_TABLE = {**_SIZED, "bgcolor": "background-color", "valign": "vertical-align"}
_ATTRIBUTES: dict[str, _Css] = {
    "font": {"face": "font-family", "color": "color"},
    "img": _SIZED,
    "table": {**_IN_TABLE, "cellspacing": "border-spacing"},
    **dict.fromkeys(("tr", "td", "th"), _IN_TABLE),
}
_BARE_HEX = re.compile("[0-9a-fA-F]{6}")
_DISPLAYS = {"inline", "block", "none", "table", "table-row", "table-cell"}
_HARMLESS = {"none", "static", "relative", "initial", "horizontal-tb"}


@lru_cache(maxsize=4096)
def styled(
    parent: Look, tag: str, attributes: tuple[tuple[str, str], ...]
) -> tuple[Look, BoxModel, _Css]:
    """An element's look and frame, and the values that its author stated."""
    stated = _stated(tag, dict(attributes))
    css = {**_TAGS.get(tag, {}), **stated}
    if tag == "a" and "href" in dict(attributes):
        css.setdefault("color", "#0000EE")
    font = _font(parent.font, css)
    frame = _frame(css, font.size)
    return _look(parent, css, font, frame.display == "inline"), frame, stated


def _stated(tag: str, attributes: dict[str, str]) -> _Css:
    names = _ATTRIBUTES.get(tag, {})
    css = {names[name]: value.strip() for name, value in attributes.items() if name in names}
    css |= {
        name: f"#{value}"
        for name, value in css.items()
        if "color" in name and _BARE_HEX.fullmatch(value)
    }
    size = attributes.get("size", "").strip()
    if tag == "font" and (number := round(pixels(size, 0))):
        number += 3 * (size[0] in "+-")
        css["font-size"] = f"{_NUMBERED_SIZES[min(7, max(1, number)) - 1]}px"
    elif tag == "hr" and size:
        css |= {"border-bottom": "0", "height": f"{max(0, pixels(size, 0) - 1)}px"}
    elif tag == "table":
        css |= {f"border-{side}": attributes.get("border", "0") for side in SIDES}
    if align := attributes.get("align", "").lower():
        if tag == "table" and align == "center":
            css |= {"margin-left": "auto", "margin-right": "auto"}
        elif tag != "table" and "display" in _TAGS.get(tag, ()):
            css["text-align"] = align
    if "nowrap" in attributes:
        css["white-space"] = "nowrap"
    return css | declarations(attributes["style"]) if "style" in attributes else css


def _font(parent: Font, css: _Css) -> Font:
    family, size, bold, italic = parent
    value = css.get("font-size", "")
    if found := length(value, size):
        # A bare number is no size, except for 0.
        size = found.of(size) if found.of(size) >= 0 and not value[-1].isdigit() else size
    size = {"smaller": size / 1.2, "larger": size * 1.2, "0": 0, **_SIZES}.get(value, size)
    if weight := css.get("font-weight"):
        bold = weight in ("bold", "bolder") or pixels(weight, 0) >= 600
    if slant := css.get("font-style"):
        italic = slant.startswith(("italic", "oblique"))
    return Font(css.get("font-family") or family, min(size, _LARGEST_FONT), bold, italic)


def _look(parent: Look, css: _Css, font: Font, is_inline: bool) -> Look:
    spaces, behind = css.get("white-space"), css.get("background-color")
    wraps = spaces not in ("nowrap", "pre") if spaces else parent.wraps
    rises = {"super": parent.font.size / 3 + 1, "sub": -parent.font.size / 5 - 1}
    spacing = css.get("letter-spacing")
    return Look(
        font,
        color(css.get("color")) or parent.color,
        (opacity(behind) >= 0.5 and color(behind)) or parent.background,
        _ALIGNS.get(css.get("text-align", ""), parent.align),
        css["text-wrap-mode"] != "nowrap" if "text-wrap-mode" in css else wraps,
        spaces in ("pre", "pre-wrap", "break-spaces") if spaces else parent.keeps_spaces,
        _line_height(css.get("line-height", ""), font.size, parent.line_height),
        parent.rise + rises.get(css.get("vertical-align", ""), 0) if is_inline else 0,
        parent.reach if is_inline else None,
        css.get("text-transform", parent.case),
        pixels(spacing, font.size) if spacing else parent.letter_spacing,
        css["visibility"] == "hidden" if "visibility" in css else parent.hidden,
    )


def _line_height(value: str, size: float, inherited: Length | None) -> Length | None:
    if value in ("normal", "initial"):
        return None
    if not (found := length(value, size)) or found.of(size) < 0:
        return inherited
    return Length(share=found.pixels) if value[-1].isdigit() else Length(found.of(size))


def _frame(css: _Css, em: float) -> BoxModel:
    display = css.get("display", "inline").replace("list-item", "block")
    placing = {css.get(name, "none") for name in ("float", "position", "transform", "writing-mode")}
    unsure = display not in _DISPLAYS or not placing <= _HARMLESS
    if display not in _DISPLAYS:
        display = "block" if display in ("flex", "grid") else "inline"
    collapsed = css.get("border-collapse") == "collapse"
    return BoxModel(
        display,
        _sides(css, em, "margin"),
        _sides(css, em, "padding", "border"),
        length(css.get("width", ""), em),
        length(css.get("height", ""), em),
        {"top": 0, "baseline": 0, "bottom": 1}.get(css.get("vertical-align", ""), 0.5),
        css.get("margin-left") == css.get("margin-right") == "auto",
        0 if collapsed else pixels(css.get("border-spacing", "2"), em),
        unsure,
    )


def _sides(css: _Css, em: float, *names: str) -> Sides:
    widths = dict.fromkeys(SIDES, 0.0)
    for key, value in css.items():
        name, _, side = key.partition("-")
        if name in names and side in widths:
            widths[side] += pixels(value, em)
    top, right, bottom, left = widths.values()
    return top, right, bottom, left
