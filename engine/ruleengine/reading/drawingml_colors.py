"""DrawingML's colours, in which the themes of all Office files are written."""

import colorsys
from typing import NamedTuple

from . import xml
from .colors import color as css_color
from .drawingml import degrees, share
from .xml import Node

_GAMMA = 2.2
_HLS_CHANNELS = {"hue": 0, "lum": 1, "sat": 2}
_CSS_PREFIXES = {"dk": "dark", "lt": "light", "med": "medium"}

Rgb = tuple[float, float, float]


class Color(NamedTuple):
    value: str | None = None
    """As the model keeps it: `#RRGGBB`, "none", or None if it is not known."""
    opacity: float = 1


def stated_color(node: Node | None) -> str | None:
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


def modified(base: Color, modifiers: list[Node]) -> Color:
    """A colour after the elements inside it, such as `lumMod` and `shade`."""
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
