"""Style strings, resolved against draw.io's defaults and named styles."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

from ruleengine import limits

T = TypeVar("T")
_SHARED = "fontFamily=Helvetica;align=center;verticalAlign=middle;strokeColor=default"
_VERTEX = "shape=label;perimeter=rectanglePerimeter;fontSize=12;fillColor=default"
_EDGE = "shape=connector;endArrow=classic;fontSize=11;rounded=1;labelBackgroundColor=default"
_UNPAINTED = "fillColor=none;strokeColor=none;gradientColor=none;verticalAlign=top"
_CAPTIONED = "verticalLabelPosition=bottom;verticalAlign=top;labelBackgroundColor=default"
_THEMES = {
    "gray": ("#F5F5F5", "#B3B3B3", "#666666"),
    "blue": ("#DAE8FC", "#7EA6E0", "#6C8EBF"),
    "green": ("#D5E8D4", "#97D077", "#82B366"),
    "turquoise": ("#D5E8D4", "#67AB9F", "#6A9153"),
    "yellow": ("#FFF2CC", "#FFD966", "#D6B656"),
    "orange": ("#FFCD28", "#FFA500", "#D79B00"),
    "red": ("#F8CECC", "#EA6B66", "#B85450"),
    "pink": ("#E6D0DE", "#B5739D", "#996185"),
    "purple": ("#E1D5E7", "#8C6C9C", "#9673A6"),
}
_NAMED = {
    "text": f"{_UNPAINTED};align=left",
    "edgeLabel": f"{_UNPAINTED};align=left;fontSize=11;labelBackgroundColor=default",
    "group": _UNPAINTED,
    "label": "rounded=1;fontStyle=1;align=left;verticalAlign=middle;spacing=2;spacingLeft=52",
    "icon": f"{_CAPTIONED};rounded=1;fontStyle=0;align=center;spacing=0;spacingLeft=0;spacingTop=6",
    "swimlane": "shape=swimlane;startSize=23;fontSize=12;fontStyle=1",
    "line": "shape=line;strokeWidth=4;verticalAlign=top;spacingTop=8;labelBackgroundColor=default",
    "arrow": "shape=arrow;edgeStyle=none;fillColor=default",
    "image": f"shape=image;{_CAPTIONED}",
    "roundImage": f"shape=image;{_CAPTIONED};perimeter=ellipsePerimeter",
    "rhombusImage": f"shape=image;{_CAPTIONED};perimeter=rhombusPerimeter",
    **{s: f"shape={s};perimeter={s}Perimeter" for s in ("ellipse", "rhombus", "triangle")},
    **{
        prefix + name: f"fillColor={fill};gradientColor={gradient};strokeColor={stroke}"
        for name, (fill, gradient, stroke) in _THEMES.items()
        for prefix in ("", "plain-")
    },
}
_QUARTER_TURNS = {"south": 1, "west": 2, "north": 3}
HEADED = ("swimlane", "table", "tableRow", "mxgraph.bpmn.swimlane", "umlFrame")
"""The shapes whose `fillColor` paints their header alone."""
_LEADING_NUMBER = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


@lru_cache(maxsize=4096, typed=True)
def leading_number(text: str, default: float) -> float:
    """Like draw.io, this takes "12px" for 12. What is no usable number gives the default."""
    found = _LEADING_NUMBER.match(text)
    return value if found and abs(value := float(found[0])) <= limits.COORDINATE else default


def _pairs(text: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in text.split(";"))


_DEFAULTS = {
    is_edge: _pairs(f"{_SHARED};fontColor=default;{own}")
    for is_edge, own in ((False, _VERTEX), (True, _EDGE))
}
_NAMED_PAIRS = {name: _pairs(text) for name, text in _NAMED.items()}


class Style(dict[str, str]):
    """The values in force. A key set to "none" is absent. Cells share styles: never change one."""

    __slots__ = ("derived", "names", "stated", "text")

    def __init__(self, text: str, is_edge: bool = False) -> None:
        self.text = text
        self.derived: dict[object, Any] = {}
        """What has been worked out from it, by the function that did so."""
        self.names: list[str] = []
        """The bare words, such as "text" and "group"."""
        self.stated: dict[str, str] = {}
        """What the author wrote, "none" included."""
        super().__init__({} if text.startswith(";") else _DEFAULTS[is_edge])
        for entry in text.split(";"):
            key, equals, value = entry.partition("=")
            if equals:
                self[key] = self.stated[key] = value
            elif key:
                self.names.append(key)
                self.update(_NAMED_PAIRS.get(key, ()))
        for key in [key for key, value in self.items() if value == "none"]:
            del self[key]

    @property
    def turns(self) -> int:
        """Clockwise quarter turns, by `direction`. Shapes are designed facing east."""
        return _QUARTER_TURNS.get(self.get("direction", ""), 0)

    @property
    def is_headed(self) -> bool:
        """It has a header, which alone holds its label and takes its `fillColor`."""
        shape = self.get("shape")
        if shape not in HEADED:
            return False
        keeps_empty_header = self.flag("fixedHeader", shape not in ("table", "tableRow"))
        return self.number("startSize", 40) > 0 or keeps_empty_header

    def number(self, key: str, default: float = 0) -> float:
        return leading_number(self[key], default) if key in self else default

    def flag(self, key: str, default: bool = False) -> bool:
        return self[key] not in ("0", "") if key in self else default


def style_of(text: str, is_edge: bool) -> Style:
    return (_remembered if len(text) <= _LONGEST_REMEMBERED else Style)(text, is_edge)


# The diagrams of one team share most of their styles. A long one has a picture in it, which a
# server would hold for as long as it lives.
_remembered = lru_cache(maxsize=2048)(Style)
_LONGEST_REMEMBERED = 1000


def once_per_style(work: Callable[[Style], T]) -> Callable[[Style], T]:
    """The result is kept on the style, and so goes when that does."""

    @wraps(work)
    def remembering(style: Style) -> T:
        if work not in style.derived:
            style.derived[work] = work(style)
        result: T = style.derived[work]
        return result

    return remembering
