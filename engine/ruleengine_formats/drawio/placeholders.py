"""The `%name%` placeholders of a label, which draw.io replaces before it draws."""

import re
from typing import TYPE_CHECKING

from ruleengine import limits

from .pages import Page

if TYPE_CHECKING:
    from .cells import Cell

_PLACEHOLDER = re.compile(r"%(date\{[^{}]*\}|[^%{}\"'=;\s][^%{}\"'=;]*)%")
_PAGE_SUM = re.compile(r"(pagenumber|pagecount)(?: *([+-]) *(\d{1,9}))?")
_MEASURE = re.compile(r"(width|height|length)(_\w+)?")
_SOME_MEASURE = "100"
# A verdict must not depend on the day, so one moment stands for all: a Friday in March.
_MOMENT_FIELDS = """yyyy=2025 yy=25 mmmm=March mmm=Mar mm=03 m=3 dddd=Friday ddd=Fri dd=14 d=14 S=th
    Z=UTC HH=10 H=10 hh=10 h=10 MM=30 M=30 ss=45 s=45 TT=AM T=A tt=am t=a"""
_MOMENT = dict(field.split("=") for field in _MOMENT_FIELDS.split())
_MOMENT_FIELD = re.compile("|".join([r'"[^"]*"', r"'[^']*'", *_MOMENT]))
_NAMED_FORMATS = {"date": "m/d/yyyy", "time": "h:MM:ss TT", "timestamp": "m/d/yyyy, h:MM:ss TT"}


def filled_in(cell: "Cell", page: Page, length: limits.Tally) -> str:
    """The cell's label. The attribute `placeholder` names another that takes the label's place."""
    if name := cell.properties.get("placeholder"):
        length.add(len(value := _attribute(name, cell) or ""))
        return value
    parts = _PLACEHOLDER.split(cell.value)
    parts[1::2] = [_value_of(name, cell, page) for name in parts[1::2]]
    length.add(sum(map(len, parts[1::2])))
    return "".join(parts)


def _value_of(name: str, cell: "Cell", page: Page) -> str:
    if name == "id":
        return cell.id
    if name in ("width", "height") and cell.is_vertex and cell.geometry:
        return f"{getattr(cell.geometry, name):g}"
    if (stated := _attribute(name, cell)) is not None:
        return stated
    if _MEASURE.fullmatch(name):  # A link's length, or a size in other units.
        return _SOME_MEASURE
    if summed := _PAGE_SUM.fullmatch(name):
        count = page.number if summed[1] == "pagenumber" else page.of
        return str(count + int(f"{summed[2] or '+'}{summed[3] or 0}"))
    if name in _NAMED_FORMATS or name.startswith("date{"):
        form = _NAMED_FORMATS.get(name, name[5:-1])
        return _MOMENT_FIELD.sub(lambda field: _MOMENT.get(field[0], field[0][1:-1]), form)
    return page.name if name == "page" else f"%{name}%"


def _attribute(name: str, cell: "Cell") -> str | None:
    """The cell's own, or that of the nearest cell round it."""
    holder: Cell | None = cell
    while holder and name not in holder.properties:
        holder = holder.up
    return holder.properties[name] if holder else None
