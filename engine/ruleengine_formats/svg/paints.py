"""Fills and strokes, from a computed style."""

import re
from collections.abc import Mapping

from ruleengine import Paint
from ruleengine.reading import colors
from ruleengine.reading.xml import Node

from .style import Cascade, ComputedStyle
from .units import length, numbers

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_REFERENCE = re.compile(r"""(?:url\(\s*['"]?)?#([^'")\s]+)""")


class Palette:
    """Resolves the colours of a document, and what its `url(#id)` and `href` values name."""

    def __init__(self, cascade: Cascade, by_id: Mapping[str, Node]) -> None:
        self._cascade, self._by_id = cascade, by_id
        self._stops: dict[str, list[tuple[str | None, float]]] = {}
        self._inks: dict[tuple[ComputedStyle, str], tuple[str | None, float, str | None]] = {}
        self._paints: dict[tuple[ComputedStyle, float, float], Paint] = {}

    def named(self, reference: str | None) -> Node | None:
        found = reference and _REFERENCE.match(reference)
        return self._by_id.get(found[1]) if found else None

    def linked(self, node: Node) -> Node | None:
        return self.named(node.get("href") or node.get(XLINK_HREF))

    def paint(self, style: ComputedStyle, opacity: float, scale: float) -> Paint:
        if (paint := self._paints.get((style, opacity, scale))) is None:
            paint = self._paints[style, opacity, scale] = self._paint(style, opacity, scale)
        return paint

    def _paint(self, style: ComputedStyle, opacity: float, scale: float) -> Paint:
        fill, alpha, gradient = self.ink(style, "fill", "black")
        stroke = self.ink(style, "stroke", "none")[0]
        width = length(style.get("stroke-width"), default=1) * scale
        dashes = numbers(style.get("stroke-dasharray", ""))
        # A dash of no length, or a very long one, only trims the ends of a solid line.
        dashed = any(dashes) and (len(dashes) < 3 or all(dashes)) and max(dashes) < 50
        stroke = stroke if width > 0 else "none"
        return Paint(fill, stroke, width, alpha * opacity, dashed, gradient)

    def ink(
        self, style: ComputedStyle, name: str, default: str
    ) -> tuple[str | None, float, str | None]:
        """A property's colour, its opacity, and the colour that it fades to."""
        if (ink := self._inks.get((style, name))) is None:
            ink = self._inks[style, name] = self._ink(style, name, default)
        return ink

    def _ink(
        self, style: ComputedStyle, name: str, default: str
    ) -> tuple[str | None, float, str | None]:
        value, alpha = style.get(name, default), share(style.get(f"{name}-opacity"))
        if value.lower() == "currentcolor":
            value = style.get("color", "black")
        if not alpha:
            return "none", 1, None
        if not value.startswith("url("):
            return colors.color(value), alpha * colors.opacity(value), None
        if value not in self._stops:
            self._stops[value] = self._read_stops(self.named(value))
        if not (stops := self._stops[value]):
            return None, alpha, None
        return stops[0][0], alpha * min(each for _, each in stops), stops[-1][0]

    def _read_stops(self, gradient: Node | None) -> list[tuple[str | None, float]]:
        if gradient is not None and not len(gradient):
            gradient = self.linked(gradient)
        if gradient is None:
            return []
        styles = map(self._cascade.style_in_place, gradient.iterchildren("{*}stop"))
        stops = ((style.get("stop-color", "black"), style.get("stop-opacity")) for style in styles)
        return [(colors.color(css), colors.opacity(css) * share(alpha)) for css, alpha in stops]


def share(opacity: str | None) -> float:
    return min(1, max(0, length(opacity, default=1)))
