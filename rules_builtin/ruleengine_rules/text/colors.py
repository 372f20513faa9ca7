"""Colour arithmetic on `#RRGGBB`, as WCAG 2 defines it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from ruleengine import Diagram, Profile
from ruleengine.inputs.looks import hex_color
from ruleengine.reading.colors import blended

_STEPS = 50


def page_color(diagram: Diagram) -> str:
    return diagram.background if diagram.background and diagram.background != "none" else "#FFFFFF"


@lru_cache(maxsize=4096)
def hex_colors(*colors: str | None) -> frozenset[str]:
    """The colours in upper case, or none at all if any of them is not `#RRGGBB`."""
    valid = [color.upper() for color in colors if color and re.fullmatch("#[0-9a-fA-F]{6}", color)]
    return frozenset(valid if len(valid) == len(colors) else ())


@lru_cache(maxsize=4096)
def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=4096)
def nearest_legible(color: str, backdrop: str, ratio: float) -> str:
    """A colour that fails the ratio, moved towards black or white only as far as it needs."""
    extreme = max("#000000", "#FFFFFF", key=lambda end: contrast(end, backdrop))

    def shade(step: int) -> str:
        return blended(extreme, color, step / _STEPS)

    return shade(bisect_left(range(_STEPS), ratio, key=lambda s: contrast(shade(s), backdrop)))


def palette_of(profile: Profile) -> list[str]:
    """The colours that `off-palette` allows. There are none if it does not run."""
    settings = profile.rules.get("off-palette")
    colors = settings.options.get("colors", ()) if settings and settings.enabled else ()
    return list(filter(None, map(hex_color, colors)))


def legible_in(palette: Sequence[str], wanted: str, backdrop: str, ratio: float) -> str | None:
    """Of the palette's colours that reach the ratio, the nearest to the one that is wanted."""
    legible = (color for color in palette if contrast(color, backdrop) >= ratio)
    return min(legible, key=lambda color: distance(color, wanted), default=None)


def distance(one: str, other: str) -> int:
    """The largest difference in any one channel."""
    pairs = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return max(abs(a - b) for a, b in pairs)


def luminance(color: str) -> float:
    shares = (channel / 255 for channel in bytes.fromhex(color[1:]))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
