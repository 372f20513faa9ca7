"""A cell's label: its plain text, and how that is set."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Lettering
from ruleengine.reading.arithmetic import turned
from ruleengine.reading.text import Block, lay_out, place

from .cells import Cell
from .label_areas import inner_area
from .label_slots import Slot, is_outside, settled, slot_of, svg_line_step, window
from .label_styles import LabelStyle, label_style
from .pages import Page
from .paint import color_of
from .styles import HEADED

_FORMULA = re.compile(r"\$\$|\\[(\[]|\\begin\{|`")
_TURNED_ODDLY = ("datastore", "note", "tape", "umlFrame", "umlLifeline")
_TITLED = (*HEADED, "umlLifeline")
_BARE_LINE = 4  # A header this thin lies behind none of its title.
_NOWHERE = Box(0, 0, 0, 0)


class Label(NamedTuple):
    name: str = ""
    box: Box | None = None
    lettering: Lettering = Lettering()
    style: Mapping[str, str] = {}
    """What its markup adds to the item's style: `label-colors` and `label-fonts`."""


class _Text(NamedTuple):
    plain: str
    block: Block
    style: Mapping[str, str] = {}
    unsure: bool = False


_NO_LABEL = Label()


def label_of(cell: Cell, page: Page) -> Label:
    if not cell.value:
        return _NO_LABEL
    how, box = label_style(cell.style), cell.box or _NOWHERE
    has_body = box.width > 0 and box.height > 0
    inner = inner_area(cell.style, box) if has_body and how.move == (0, 0) else None
    slot = slot_of(cell, how, inner or box)
    room = inner if inner and inner.area else None
    behind = _background(cell, room is not None)
    has_tags = how.has_markup and ("<" in cell.value or "&" in cell.value)
    text = (_marked_up if has_tags else _plain)(cell, how, slot, behind)
    name = "\n".join([" ".join(line.split()) for line in text.plain.split("\n")]).strip()
    if not cell.box or cell.style.flag("noLabel"):
        return Label(name, style=text.style)
    rotation = (how.rotation if cell.is_vertex else 0) - (0 if how.upright else 90)
    anchor = (
        turned(slot.anchor, rotation, box.centre) if rotation and cell.is_vertex else slot.anchor
    )
    clipped = has_body and how.is_clipped
    label_box, lettering = place(
        text.block,
        settled(text.block, how, slot, anchor),
        how.align,
        how.valign,
        rotation,
        anchor,
        caption=has_body and is_outside(how, slot, box),
        room=window(how, slot, box) if clipped else room,
        clipped=clipped,
    )
    is_formula = page.model.get("math") == "1" and _FORMULA.search(name)
    if label_box and (text.unsure or is_formula or _is_odd(cell, how, inner, has_body)):
        error = max(lettering.error, *label_box[2:], *box[2:])
        lettering = evolve(lettering, error=error, error_shares=(1, 1, 1, 1))
    return Label(name, label_box, lettering, text.style)


def _is_odd(cell: Cell, how: LabelStyle, inner: Box | None, has_body: bool) -> bool:
    """Whether it mixes settings that draw.io does not combine as their meanings suggest."""
    if not inner:
        return how.is_confined and not has_body
    is_turned = not how.upright or cell.style.turns % 2 == 1
    return how.width is not None or (is_turned and cell.style["shape"] in _TURNED_ODDLY)


def _plain(cell: Cell, how: LabelStyle, slot: Slot, behind: str | None) -> _Text:
    value, size = cell.value, how.font.size
    if how.is_html and not cell.style.flag("nl2Br", True):
        value = value.replace("\n", " ")
    block = lay_out(
        value,
        how.font,
        width=slot.limit if how.wraps else None,
        align=how.align,
        line_height=1.2 if how.is_html or not size else svg_line_step(how) / size,
        color=_ink(cell),
        background=behind,
        snap=True,
    )
    return _Text(value, block)


def _marked_up(cell: Cell, how: LabelStyle, slot: Slot, behind: str | None) -> _Text:
    html = cell.value
    if cell.style.flag("nl2Br", True):
        # Each newline at the very end adds an empty line, which a plain break would not.
        body = html.rstrip("\n")
        html = body.replace("\n", "<br>") + "<div><br></div>" * (len(html) - len(body))
    limit = slot.limit if how.wraps or how.fills else None
    height = slot.height if how.overflow == "fill" else None
    laid_out = _remembered if len(html) <= _LONGEST_REMEMBERED else _laid_out
    return laid_out(html, how, _ink(cell), behind, limit, height)


def _laid_out(
    html: str,
    how: LabelStyle,
    ink: str | None,
    behind: str | None,
    limit: int | None,
    height: float | None,
) -> _Text:
    from ruleengine.reading.text.html import Look, parse

    markup = parse(html, Look(how.font, ink, behind, how.align, how.wraps))
    width = limit if how.fills and limit is not None else markup.flow.fitted(limit)
    block = markup.flow.lay_out(width, height)
    stated = {"label-colors": markup.colors, "label-fonts": markup.fonts}
    style = {key: ",".join(values) for key, values in stated.items() if values}
    return _Text(markup.text, block._replace(wraps=how.wraps), style, markup.unsure)


# Authors copy their shapes, so half of all labels have been met before. A long one, as with a
# picture in it, would hold megabytes for as long as a server lives.
_remembered = lru_cache(maxsize=512)(_laid_out)
_LONGEST_REMEMBERED = 2000


def _ink(cell: Cell) -> str | None:
    return color_of(cell, "fontColor") if "fontColor" in cell.style else "#000000"


def _background(cell: Cell, is_inset: bool) -> str | None:
    """The label's own, or else the solid fill of the header that it is in."""
    style, found = cell.style, None
    if "labelBackgroundColor" in style:
        found = color_of(cell, "labelBackgroundColor")
    elif is_inset and style["shape"] in _TITLED and style.number("startSize", 40) > _BARE_LINE:
        is_solid = min(style.number("opacity", 100), style.number("fillOpacity", 100)) >= 100
        found = color_of(cell, "fillColor") if is_solid else None
    return None if found == "none" else found
