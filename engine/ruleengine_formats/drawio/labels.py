"""A cell's label: its plain text, and how that is set."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from ruleengine import Box, Lettering
from ruleengine.reading.arithmetic import turned, whole
from ruleengine.reading.colors import blended
from ruleengine.reading.text import Align, Block, VerticalAlign, lay_out, place

from .cells import Cell
from .label_areas import inner_area
from .label_slots import Slot, is_outside, settled, slot_of, svg_line_step, window
from .label_styles import LabelStyle, label_style
from .pages import Page
from .paint import color_of, paint_of, share
from .styles import HEADED

_FORMULA = re.compile(r"\$\$|\\[(\[]|\\begin\{|`")
_TURNED_ODDLY = ("datastore", "note", "tape", "umlFrame", "umlLifeline")
_TITLED = (*HEADED, "umlLifeline")
_BARE_LINE = 4  # A header this thin lies behind none of its title.
_ARROW_WIDTHS = {"flexArrow": 10, "arrow": 30}
_ALONG: dict[VerticalAlign, Align] = {"top": "left", "middle": "center", "bottom": "right"}
_ACROSS: dict[Align, VerticalAlign] = {"left": "bottom", "center": "middle", "right": "top"}
_ODD_TAG = re.compile(
    r"<(?!(?:b|i|u|p|br|hr|div|font|span|t[dr]|[uo]l|li)\b)([A-Za-z]\w*)[\w ,.-]*>"
)
_NOWHERE = Box(0, 0, 0, 0)


class Label(NamedTuple):
    name: str = ""
    box: Box | None = None
    lettering: Lettering = Lettering()
    style: Mapping[str, str] = {}
    """What its markup adds to the item's style: `label-colors` and `label-fonts`."""
    swallowed: str = ""
    """Words that its author typed and that are never drawn."""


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
    setting = _turned_down(how, slot) if how.downward else (how, slot)
    text = (_marked_up if has_tags else _plain)(cell, *setting, behind)
    name = "\n".join([" ".join(line.split()) for line in text.plain.split("\n")]).strip()
    if not cell.box or cell.style.flag("noLabel") or not share(cell.style, "textOpacity"):
        return Label(name, style=text.style)
    block = _faded(text.block, cell) if "textOpacity" in cell.style else text.block
    rotation = (how.rotation if cell.is_vertex else 0) - (0 if how.upright else 90)
    anchor = (
        turned(slot.anchor, rotation, box.centre) if rotation and cell.is_vertex else slot.anchor
    )
    clipped = has_body and how.is_clipped
    if how.downward:
        block = _bottom_up(block) if how.downward > 0 else block
        area, rotation = Box(*anchor, 0, 0), rotation + 90
    else:
        area = settled(block, how, slot, anchor)
    label_box, lettering = place(
        block,
        area,
        setting[0].align,
        setting[0].valign,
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
    swallowed = _swallowed(cell.value) if has_tags else ""
    return Label(name, label_box, lettering, text.style, swallowed)


def _turned_down(how: LabelStyle, slot: Slot) -> tuple[LabelStyle, Slot]:
    """The same room and alignment, as text that runs down the page meets them."""
    turned_how = how._replace(align=_ALONG[how.valign], valign=_ACROSS[how.align])
    return turned_how, Slot(slot.anchor, slot.height, slot.width, whole(slot.height + 2))


def _bottom_up(block: Block) -> Block:
    runs = (r._replace(box=r.box._replace(y=block.height - r.box.bottom)) for r in block.runs)
    return block._replace(runs=tuple(runs))


def _faded(block: Block, cell: Cell) -> Block:
    """See-through text, as the colour that it comes to on its own shape or else on white."""
    strength, fill = share(cell.style, "textOpacity"), paint_of(cell).fill
    runs = []
    for run in block.runs:
        under = next(c for c in (run.background, fill, "#FFFFFF") if c and c != "none")
        ink = run.color and run.color != "none" and blended(run.color, under, strength)
        runs.append(run._replace(color=ink) if ink else run)
    return block._replace(runs=tuple(runs))


def _swallowed(html: str) -> str:
    """Words in angle brackets, such as a stereotype, that a browser takes for an unknown tag."""
    if not (suspects := list(_ODD_TAG.finditer(html))):
        return ""
    from lxml.html.defs import tags

    # One that wraps some text is markup, pasted from elsewhere.
    lowered = html.lower()
    closed = {*re.findall(r"</(\w+)>", lowered)} - {*re.findall(r"<(\w+)></\1>", lowered)}
    lost = (s[0] for s in suspects if s[1].lower() not in tags and s[1].lower() not in closed)
    return " ".join(lost)


def _is_odd(cell: Cell, how: LabelStyle, inner: Box | None, has_body: bool) -> bool:
    """Whether draw.io places it by rules that are not followed here, or mixes its settings."""
    if cell.style.get("labelPlacement") == "auto" or (how.wraps and _flows_in_outline(cell)):
        return True
    if not inner:
        return how.is_confined and not has_body
    is_turned = not how.upright or cell.style.turns % 2 == 1
    return how.width is not None or (is_turned and cell.style["shape"] in _TURNED_ODDLY)


def _flows_in_outline(cell: Cell) -> bool:
    return cell.style.flag("shapeInside") and cell.style.get("shape", "label") != "label"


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
    return _body_behind(cell) if found in (None, "none") else found


def _body_behind(label: Cell) -> str | None:
    """The fill of the block arrow that a label lies on, if that is wide enough to back it."""
    arrow = label if label.is_edge else label.up
    if not (arrow and arrow.is_edge and label.geometry):
        return None
    if (usual := _ARROW_WIDTHS.get(arrow.style.get("shape", ""))) is None:
        return None
    aside = abs(label.geometry.y) + min(map(abs, label.geometry.offset))
    room = arrow.style.number("width", usual) - 2 * aside
    fill = color_of(arrow, "fillColor")
    return fill if fill != "none" and room >= 0.8 * label.style.number("fontSize", 11) else None
