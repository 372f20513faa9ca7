"""A cell's label: its plain text, and where and how that is set."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Lettering, Point

from ..text import Block, lay_out, place
from ..text.blocks import SHARE, turned
from ..text.fonts import line_of, whole
from .cells import Cell
from .label_areas import inner_area
from .label_styles import LabelStyle, label_style
from .pages import Page
from .paint import color_of

_MARKUP = re.compile(r"[<&]")
_FORMULA = re.compile(r"\$\$|\\[(\[]|\\begin\{|`")
_NO_AREA = Box(0, 0, 0, 0)


class Label(NamedTuple):
    name: str = ""
    box: Box | None = None
    lettering: Lettering = Lettering()
    style: Mapping[str, str] = {}
    """What its markup adds to the item's style: `label-colors` and `label-fonts`."""


class _Slot(NamedTuple):
    """Where a label goes, in a frame in which its text reads from left to right."""

    anchor: Point
    """The side or centre of the text that the alignment names lies here."""
    width: float
    height: float


class _Text(NamedTuple):
    plain: str
    block: Block
    style: Mapping[str, str] = {}
    unsure: bool = False


_NO_LABEL = Label()


def label_of(cell: Cell, page: Page) -> Label:
    if not cell.value:
        return _NO_LABEL
    how, box = label_style(cell.style), cell.box or _NO_AREA
    inner = inner_area(cell.style, box) if cell.is_vertex and how.move == (0, 0) else None
    slot = _slot(cell, how, inner or box)
    text = _html_text(cell, how, slot) if how.is_html else _svg_text(cell, how)
    name = "\n".join([" ".join(line.split()) for line in text.plain.split("\n")]).strip()
    if not cell.box or cell.style.flag("noLabel"):
        return Label(name, style=text.style)
    rotation = (how.rotation if cell.is_vertex else 0) - (0 if how.upright else 90)
    x, y = turned(slot.anchor, rotation, box.centre) if rotation else slot.anchor
    anchor = (whole(x), whole(y)) if how.is_html else (x, y)
    clipped = _is_clipped(how) and box.area > 0
    label_box, lettering = place(
        text.block,
        _settled(text.block, how, slot, anchor),
        how.align,
        how.valign,
        rotation,
        anchor,
        caption=box.area > 0 and (how.move != (0, 0) or not _holds(box, how, slot.anchor)),
        room=_window(how, slot, box) if clipped else inner if inner and inner.area else None,
        clipped=clipped,
    )
    is_formula = page.model.get("math") == "1" and _FORMULA.search(name)
    if label_box and (text.unsure or is_formula):
        lettering = evolve(lettering, error=max(lettering.error, *label_box[2:]))
    return Label(name, label_box, lettering, text.style)


def _slot(cell: Cell, how: LabelStyle, area: Box) -> _Slot:
    across, down = SHARE[how.align], SHARE[how.valign]
    dx = dy = 0.0
    if cell.is_vertex and cell.box and cell.geometry:
        dx, dy = (0, 0) if cell.geometry.relative else cell.geometry.offset
        dx, dy = dx + how.move[0] * area.width, dy + how.move[1] * area.height
        if not how.upright:
            area, dx, dy = _quarter_turned(area, 90, cell.box.centre), dy, dx
        area = Box(area.x, area.y, max(1, area.width), max(1, area.height))
    x, y, width, height = area
    left, top, right, bottom = how.insets
    if how.width is not None:
        x += (width - how.width) * (across if not how.move[0] else how.move[0] < 0)
        width = how.width
    x += dx + left + (width - left - right) * across
    y += dy + top + (height - top - bottom) * down + how.drop
    width -= 0 if how.move[0] or how.width is not None else left + right
    height -= 0 if how.move[1] else top + bottom
    return _Slot((x, y), max(0, width), max(0, height))


def _html_text(cell: Cell, how: LabelStyle, slot: _Slot) -> _Text:
    value = cell.value
    fills = how.overflow in ("fill", "width", "block")
    limit = whole(slot.width + (0 if fills else 2))
    ink, behind = _colors(cell)
    breaks = cell.style.flag("nl2Br", True)
    if not (how.has_markup and _MARKUP.search(value)):
        value = value.removesuffix("\n") if breaks else value.replace("\n", " ")
        block = lay_out(
            value,
            how.font,
            width=limit if how.wraps else None,
            align=how.align,
            color=ink,
            background=behind,
            snap=True,
        )
        return _Text(value, block)
    from ..text.html import Look, parse

    look = Look(how.font, ink, behind, how.align, how.wraps)
    markup = parse(value.replace("\n", "<br>") if breaks else value, look)
    width = limit if fills else markup.flow.fitted(limit if how.wraps else None)
    block = markup.flow.lay_out(width, slot.height if how.overflow == "fill" else None)
    stated = {"label-colors": markup.colors, "label-fonts": markup.fonts}
    style = {key: ",".join(values) for key, values in stated.items() if values}
    return _Text(markup.text, block._replace(wraps=how.wraps), style, markup.unsure)


def _svg_text(cell: Cell, how: LabelStyle) -> _Text:
    size, (ink, behind) = how.font.size, _colors(cell)
    step = whole(1.2 * size)
    block = lay_out(
        cell.value,
        how.font,
        align=how.align,
        line_height=step / size if size else 0,
        color=ink,
        background=behind,
        snap=True,
    )
    return _Text(cell.value, block)


def _settled(block: Block, how: LabelStyle, slot: _Slot, anchor: Point) -> Box:
    """The area in which aligning the block puts it where draw.io does."""
    (x, y), across, down = anchor, SHARE[how.align], SHARE[how.valign]
    size, step = how.font.size, whole(1.2 * how.font.size)
    # SVG text counts its first line as one font size tall.
    height = block.height if how.is_html else block.height - step + size
    if how.overflow == "fill" or (height > slot.height > 0 and how.overflow in _CAPPED):
        height = slot.height
    y -= height * down
    if not how.is_html:
        baseline = size - 1 - (how.valign == "bottom")
        return Box(x, y + baseline - line_of(how.font, step).above, 0, block.height)
    # HTML hangs in a box one pixel tall, and one wide unless it has a width of its own.
    y += 0 if how.overflow == "fill" else down
    if not (how.wraps or how.overflow in _CAPPED):
        return Box(x, y, 1, block.height)
    width = whole(slot.width + (2 if how.overflow not in ("fill", "width", "block") else 0))
    x = whole(x - width * across)
    # What is too wide for a box that cuts it off starts at that box's left.
    return Box(x, y, max(width, block.width) if how.overflow in _CAPPED else width, block.height)


_CAPPED = ("hidden", "fill", "width", "block")


def _is_clipped(how: LabelStyle) -> bool:
    return how.overflow == "hidden" or (how.is_html and how.overflow in ("fill", "width"))


def _window(how: LabelStyle, slot: _Slot, box: Box) -> Box:
    """What shows of a clipped label, before the shape's rotation."""
    (x, y), width, height = slot
    window = Box(x - width * SHARE[how.align], y - height * SHARE[how.valign], width, height)
    if not how.is_html:
        window = window.grown(2)
    elif how.overflow == "hidden":
        window = Box(
            window.x - 2 * SHARE[how.align], window.y + SHARE[how.valign], width + 2, height
        )
    return window if how.upright else _quarter_turned(window, -90, box.centre)


def _holds(box: Box, how: LabelStyle, anchor: Point) -> bool:
    return box.holds(Box(*(anchor if how.upright else turned(anchor, -90, box.centre)), 0, 0), 1)


def _quarter_turned(box: Box, degrees: float, pivot: Point) -> Box:
    x, y = turned(box.centre, degrees, pivot)
    return Box(x - box.height / 2, y - box.width / 2, box.height, box.width)


def _colors(cell: Cell) -> tuple[str | None, str | None]:
    """Of the text, and of what the cell itself paints behind it apart from its body."""
    style = cell.style
    ink = color_of(cell, "fontColor")
    behind = color_of(cell, "labelBackgroundColor") if "labelBackgroundColor" in style else "none"
    return "#000000" if "fontColor" not in style else ink, None if behind == "none" else behind
