"""The part of its box that a shape leaves for its label."""

from collections.abc import Callable

from ruleengine import Box
from ruleengine.reading.arithmetic import whole

from .styles import HEADED, Style

Margins = tuple[float, float, float, float]
"""Left, top, right and bottom."""
_Shape = Callable[[Style, float, float], Margins]
_NONE = (0, 0, 0, 0)


def inner_area(style: Style, box: Box) -> Box | None:
    """Before the shape's rotation. None if the label has the whole box."""
    name = style.get("shape", "")
    shape = _ALWAYS.get(name) or (_ON_REQUEST.get(name) if style.flag("boundedLbl") else None)
    if not shape:
        return None
    turns = 0 if name in _NEVER_TURNED else style.turns
    width, height = (box.height, box.width) if turns % 2 else (box.width, box.height)
    margins = shape(style, width, height)
    if not any(margins):
        return None
    left, top, right, bottom = margins[-turns:] + margins[:-turns]
    if name not in _NEVER_TURNED and style.flag("flipH"):
        left, right = right, left
    if name not in _NEVER_TURNED and style.flag("flipV"):
        top, bottom = bottom, top
    width, height = max(0, box.width - left - right), max(0, box.height - top - bottom)
    return Box(box.x + min(left, box.width), box.y + min(top, box.height), width, height)


def _header(style: Style, width: float, height: float) -> Margins:
    size = max(0, style.number("startSize", 40))
    if not style.is_headed:
        return _NONE
    if style.flag("horizontal", True):
        return 0, 0, 0, max(0, height - size)
    return 0, 0, max(0, width - size), 0


def _side_bars(style: Style, width: float, height: float) -> Margins:
    if style.flag("horizontal", True) == bool(style.turns % 2):
        return _NONE  # The text runs along the bars.
    bar = style.number("size", 0.1)
    bar = whole(bar if style.flag("fixedSize") else bar * width)
    if style.flag("rounded"):
        bar = max(bar, whole(min(width, height) * style.number("arcSize", 15) / 100))
    return bar, 0, bar, 0


def _rim(style: Style, width: float, height: float) -> Margins:
    rim = style.number("margin", min(3 + style.number("strokeWidth", 1), width / 5, height / 5))
    return rim, rim, rim, rim


def _doubled(style: Style, width: float, height: float) -> Margins:
    if not style.flag("double"):
        return _NONE
    rim = max(2, style.number("strokeWidth", 1) + 1) * (2 if style["shape"] == "rhombus" else 1)
    rim += style.number("margin")
    return rim, rim, rim, rim


def _stacked_lids(style: Style, width: float, height: float) -> Margins:
    lid = min(height / 2, whole(height / 8) + style.number("strokeWidth", 1) - 1)
    return 0, 2.5 * lid, 0, 0


def _frame_tab(style: Style, width: float, height: float) -> Margins:
    return (
        0,
        0,
        max(0, width - style.number("width", 60)),
        max(0, height - style.number("height", 30)),
    )


def _lid(style: Style, width: float, height: float) -> Margins:
    size = style.number("size", 15) / (1 if style.flag("lid", True) else 2)
    return 0, min(height, 2 * size), 0, 0.3 * size


def _folder_tab(style: Style, width: float, height: float) -> Margins:
    tab = style.number("tabHeight", 15)
    if not style.flag("labelInHeader"):
        return 0, min(height, tab), 0, 0
    beside, below = max(0, width - style.number("tabWidth", 15)), max(0, height - tab)
    return (0, 0, beside, below) if style.get("tabPosition") == "left" else (beside, 0, 0, below)


def _band(share: float) -> Margins:
    return 0, share, 0, share


_ALWAYS: dict[str, _Shape] = {
    **dict.fromkeys(HEADED, _header),
    **dict.fromkeys(("process", "process2"), _side_bars),
    **dict.fromkeys(("doubleEllipse", "startState", "endState"), _rim),
    **dict.fromkeys(("rhombus", "ext"), _doubled),
    "datastore": _stacked_lids,
    "callout": lambda style, w, h: (0, 0, 0, style.number("size", 30)),
    "umlFrame": _frame_tab,
    "umlLifeline": lambda style, w, h: (0, 0, 0, max(0, h - style.number("size", 40))),
    "umlBoundary": lambda style, w, h: (w / 6, 0, 0, 0),
    "umlControl": lambda style, w, h: (0, h / 8, 0, 0),
    "mxgraph.c4.person": lambda style, w, h: (0, 0.8 * min(w / 2, h / 3), 0, 0),
    "mxgraph.c4.person2": lambda style, w, h: (0, 0.8 * min(w, h) * 0.45, 0, 0),
}
_ON_REQUEST: dict[str, _Shape] = {
    **dict.fromkeys(
        ("cylinder", "note", "isoCube", "message", "module", "component"),
        lambda style, w, h: (0, min(40, 2 * h * style.number("size", 0.15)), 0, 0),
    ),
    **dict.fromkeys(
        ("mxgraph.basic.rectCallout", "mxgraph.basic.roundRectCallout"),
        lambda style, w, h: (0, 0, 0, style.number("dy", 0.5)),
    ),
    "cylinder3": _lid,
    "cube": lambda style, w, h: (style.number("size", 20), style.number("size", 20), 0, 0),
    "document": lambda style, w, h: (0, 0, 0, h * style.number("size", 0.3)),
    "folder": _folder_tab,
    "note2": lambda style, w, h: _band(style.number("size", 15)),
    "tape": lambda style, w, h: _band(h * style.number("size", 0.4)),
}
_NEVER_TURNED = ("umlLifeline", "umlControl")
