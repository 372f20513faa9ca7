"""A theme's colours, fonts and styles, as one slide sees them."""

from collections.abc import Mapping

from ruleengine.reading import xml
from ruleengine.reading.drawingml import attribute, children, every, find
from ruleengine.reading.drawingml_colors import Color, modified, stated_color
from ruleengine.reading.xml import Node

_FIRST_BACKGROUND_STYLE = 1001
_USUAL_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}


class Theme:
    def __init__(self, root: Node | None, color_map: Mapping[str, str]) -> None:
        parts = children(find(root, "themeElements"))
        self._map = {**_USUAL_MAP, **color_map}
        self._scheme = {
            name: stated_color(find(node, "*"))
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
            base = Color(stated_color(node))
        elif (name := node.get("val", "")) == "phClr":
            base = self.color(reference)
        else:
            base = Color(self._scheme.get(self._map.get(name, name)))
        return modified(base, every(node)) if len(node) else base
