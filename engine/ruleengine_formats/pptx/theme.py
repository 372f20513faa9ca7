"""A theme's colours, fonts and styles, as one slide sees them."""

import colorsys
from collections.abc import Mapping
from typing import NamedTuple

from ruleengine.reading import xml
from ruleengine.reading.colors import color as css_color
from ruleengine.reading.xml import Node

from .markup import attribute, children, degrees, every, find, share

_GAMMA = 2.2
_FIRST_BACKGROUND_STYLE = 1001
_HLS_CHANNELS = {"hue": 0, "lum": 1, "sat": 2}
_USUAL_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_CSS_PREFIXES = {"dk": "dark", "lt": "light", "med": "medium"}

Rgb = tuple[float, float, float]


class Color(NamedTuple):
    value: str | None = None
    """As the model keeps it: `#RRGGBB`, "none", or None if it is not known."""
    opacity: float = 1


class Theme:
    def __init__(self, root: Node | None, color_map: Mapping[str, str]) -> None:
        parts = children(find(root, "themeElements"))
        self._map = {**_USUAL_MAP, **color_map}
        self._scheme = {
            name: _stated(find(node, "*"))
            for name, node in children(parts.get("clrScheme")).items()
        }
        self._fonts = {
            short: attribute(find(parts.get("fontScheme"), name, "latin"), "typeface")
            for short, name in (("+mj", "majorFont"), ("+mn", "minorFont"))
        }
        self._styles = {
            name: every(node) for name, node in children(parts.get("fmtScheme")).items()
        }
        self.text_color = self._scheme.get(self._map["tx1"], "#000000")
        self.link_color = self._scheme.get("hlink")

    def font(self, typeface: str) -> str:
        """`+mn-lt` and `+mj-lt` name the theme's fonts."""
        return self._fonts.get(typeface[:3], typeface) or "Calibri"

    def style(self, reference: Node | None) -> Node | None:
        """The fill or the line that a `fillRef`, a `bgRef` or a `lnRef` picks."""
        if reference is None:
            return None
        index, listing = int(xml.number(reference, "idx")), "fillStyleLst"
        if xml.local_name(reference) == "lnRef":
            listing = "lnStyleLst"
        elif index >= _FIRST_BACKGROUND_STYLE:
            index, listing = index - _FIRST_BACKGROUND_STYLE + 1, "bgFillStyleLst"
        styles = self._styles.get(listing, [])
        return styles[min(index, len(styles)) - 1] if index > 0 and styles else None

    def color(self, holder: Node | None, reference: Node | None = None) -> Color:
        """The colour inside an element. A theme's style takes its colour from the `reference`."""
        if (node := find(holder, "*")) is None:
            return Color()
        if xml.local_name(node) != "schemeClr":
            base = Color(_stated(node))
        elif (name := node.get("val", "")) == "phClr":
            base = self.color(reference)
        else:
            base = Color(self._scheme.get(self._map.get(name, name)))
        return _modified(base, every(node)) if len(node) else base


def _stated(node: Node | None) -> str | None:
    """A colour that does not depend on the theme, before its modifiers."""
    if node is None:
        return None
    match xml.local_name(node):
        case "srgbClr":
            return css_color("#" + node.get("val", "").lstrip("#"))
        case "sysClr":
            usual = "FFFFFF" if node.get("val") == "window" else "000000"
            return css_color("#" + node.get("lastClr", usual))
        case "prstClr":
            name = node.get("val", "")
            for short, long in _CSS_PREFIXES.items():
                if name.startswith(short) and not name.startswith(long):
                    name = long + name.removeprefix(short)
            return {"black": "#000000", "white": "#FFFFFF"}.get(name) or css_color(name)
        case "scrgbClr":
            return _spelled(_lit((share(node, "r", 0), share(node, "g", 0), share(node, "b", 0))))
        case "hslClr":
            hue = degrees(node, "hue") / 360
            return _spelled(colorsys.hls_to_rgb(hue, share(node, "lum"), share(node, "sat")))
    return None


def _modified(base: Color, modifiers: list[Node]) -> Color:
    if base.value is None or base.value == "none":
        return base
    red, green, blue = (channel / 255 for channel in bytes.fromhex(base.value[1:]))
    rgb, opacity = (red, green, blue), base.opacity
    for modifier in modifiers:
        name = xml.local_name(modifier)
        if name.startswith("alpha"):
            opacity = _clamped(_changed(opacity, name, share(modifier, "val")))
        elif name in ("shade", "tint"):
            # Black or white is mixed in by light, not by the stored values.
            kept = share(modifier, "val")
            white = 1 - kept if name == "tint" else 0
            red, green, blue = (_clamped(channel) ** _GAMMA * kept + white for channel in rgb)
            rgb = _lit((red, green, blue))
        elif (channel := _HLS_CHANNELS.get(name[:3])) is not None:
            is_angle = name in ("hue", "hueOff")
            amount = degrees(modifier, "val") / 360 if is_angle else share(modifier, "val")
            hls = list(colorsys.rgb_to_hls(*rgb))
            hls[channel] = _changed(hls[channel], name, amount)
            rgb = colorsys.hls_to_rgb(hls[0] % 1, _clamped(hls[1]), _clamped(hls[2]))
    return Color(_spelled(rgb) if opacity else "none", opacity)


def _changed(value: float, modifier: str, amount: float) -> float:
    if modifier.endswith("Mod"):
        return value * amount
    return value + amount if modifier.endswith("Off") else amount


def _lit(linear: Rgb) -> Rgb:
    red, green, blue = (_clamped(channel) ** (1 / _GAMMA) for channel in linear)
    return red, green, blue


def _spelled(rgb: Rgb) -> str:
    return "#" + bytes(round(255 * _clamped(channel)) for channel in rgb).hex().upper()


def _clamped(value: float) -> float:
    return min(1.0, max(0.0, value))
