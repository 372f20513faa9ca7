"""Where Excalidraw sets its text."""

import math
from collections.abc import Sequence

import shapely

from ruleengine import Box, Lettering, Point
from ruleengine.reading.colors import color
from ruleengine.reading.steps import middle
from ruleengine.reading.text import Align, Block, Font, lay_out, place

from .scene import SceneEntry

Label = tuple[Box | None, Lettering]
FAMILIES = {
    1: "Virgil",
    2: "Helvetica",
    3: "Cascadia Code",
    5: "Excalifont",
    6: "Nunito",
    7: "Lilita One",
    8: "Comic Shanns",
    9: "Liberation Sans",
    10: "Assistant",
}
_ALIGN: dict[str, Align] = {"center": "center", "right": "right"}
_PADDING = 5
_LINE_HEIGHT = 1.25
_USABLE = {"ellipse": math.sqrt(0.5), "diamond": 0.5}


def as_stored(text: SceneEntry) -> Label:
    """Text is drawn where it is stored and in the lines that are stored, bound or not."""
    block = _block(text)
    area = Box(text.x, text.y, text.width or 0, text.height or block.height)
    return place(block, area, _align(text), "top", math.degrees(text.angle))


def on_arrow(text: SceneEntry, route: Sequence[Point], paper: str | None) -> Label:
    """An arrow's label is drawn in a gap in the arrow, whatever place is stored for it."""
    at = middle(route)
    if text.labelPosition is not None and len(route) > 1:
        share = min(max(text.labelPosition, 0), 1)
        found = shapely.LineString(route).interpolate(share, normalized=True)
        at = found.x, found.y
    block = _block(text)
    runs = tuple(run._replace(background=paper) for run in block.runs)
    return place(block._replace(runs=runs), Box(*at, 0, 0))


def wrapped_in(text: SceneEntry, shape: SceneEntry, box: Box) -> tuple[Box, Label]:
    """A skeleton's label is wrapped, and its shape grows down to hold it."""
    share = _USABLE.get(shape.type, 1)
    block = _block(text, box.width * share - 2 * _PADDING if shape.width else None)
    width = box.width if shape.width else (block.width + 2 * _PADDING) / share
    height = max(box.height if shape.height else 0, (block.height + 2 * _PADDING) / share)
    box = Box(box.x, box.y, width, height)
    return box, place(block, box, rotation=math.degrees(shape.angle))


def _align(text: SceneEntry) -> Align:
    return _ALIGN.get(text.textAlign, "left")


def _implied_line_height(text: SceneEntry) -> float:
    """Where none is stated, the editor spreads the lines over the stored height."""
    if text.height and min(text.height, text.fontSize) >= 1:
        return text.height / (text.text.count("\n") + 1) / text.fontSize
    return _LINE_HEIGHT


def _block(text: SceneEntry, width: float | None = None) -> Block:
    return lay_out(
        text.text if width else text.text.replace(" ", "\xa0"),  # Runs of spaces are kept.
        Font(FAMILIES.get(text.fontFamily, "unknown"), max(text.fontSize, 0)),
        width=width,
        break_words=True,
        align=_align(text),
        line_height=text.lineHeight or _implied_line_height(text),
        color=color(text.strokeColor),
    )
