"""ShapeSheets: the cells, sections and text of a shape, a page or a style.

Each cell stores its result beside its formula, so no formula is ever evaluated.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from ruleengine import Refused, limits
from ruleengine.reading import xml
from ruleengine.reading.xml import Node

THEMED = "Themed"
"""What a cell holds in place of a value that the theme gives."""
_READ_SECTIONS = {"Geometry", "Character", "Paragraph", "User", "Property", "Field", "Layer"}
_READ_SECTIONS |= {"FillGradient"}
_KEPT_FORMULAS = {"TxtWidth", "TxtHeight", "Relationships"}
_WORDS = {"true": 1, "false": 0}


class SheetCells(dict[str, str]):
    """Values by the cell's name. A row's type is under "T"."""

    __slots__ = ()

    def number(self, name: str, default: float = 0) -> float:
        """A length is in inches, and an angle in radians, whatever unit it is shown in."""
        text = self.get(name)
        if not text or text == THEMED:
            return default
        try:
            value = float(text)
        except ValueError:
            value = _WORDS.get(text.lower(), math.nan)
        if abs(value) <= limits.COORDINATE:
            return value
        message = f'the cell {name:.40} holds "{text:.40}", which is not a usable number'
        raise Refused.because("schema/type", message, "give a number within ±1e9")

    def over(self, inherited: "SheetCells") -> "SheetCells":
        merged = SheetCells(inherited)
        merged.update(self)
        return merged


class Section(NamedTuple):
    cells: SheetCells
    rows: dict[str, SheetCells | None]
    """By name or index. None stands for an inherited row that is deleted."""

    def over(self, inherited: "Section") -> "Section":
        rows = dict(inherited.rows)
        for key, row in self.rows.items():
            rows[key] = row.over(old) if row is not None and (old := rows.get(key)) else row
        return Section(self.cells.over(inherited.cells), rows)


Sections = dict[str, Section | None]
"""The sections of one name, by index. Only geometry has more than one."""


class TextRun(NamedTuple):
    """Some text, with the indices of the rows that set it."""

    text: str
    character: str = "0"
    paragraph: str = "0"
    field: str | None = None


class Sheet:
    """What one element of the file states itself, before anything is inherited."""

    __slots__ = ("attributes", "cells", "formulas", "members", "sections", "text")

    def __init__(self, node: Node | None = None) -> None:
        self.attributes: dict[str, str] = {} if node is None else dict(node.items())
        self.cells = cells = SheetCells()
        self.formulas: dict[str, str] = {}
        self.sections: dict[str, Sections] = {}
        self.text: list[TextRun] | None = None
        self.members: list[Sheet] = []
        if node is None:
            return
        for cell in node.iterchildren("{*}Cell"):
            cells[name := cell.get("N", "")] = cell.get("V", "")
            if name in _KEPT_FORMULAS and (formula := cell.get("F", "")) != "Inh":
                self.formulas[name] = formula
        for child in node.iterchildren("{*}Section", "{*}Text", "{*}Shapes"):
            if (name := child.get("N", "")) in _READ_SECTIONS:
                self.sections.setdefault(name, {})[child.get("IX", "0")] = _section(child)
            elif not name and xml.local_name(child) == "Text":
                self.text = _text_runs(child)
            elif not name:
                _enforce_depth(child)
                self.members = [Sheet(member) for member in child.iterchildren("{*}Shape")]

    def value(self, name: str, key: str) -> str | None:
        """The Value cell in one row of a section."""
        section = self.sections[name].get("0") if name in self.sections else None
        return row.get("Value") if section and (row := section.rows.get(key)) else None

    def rows(self, name: str) -> dict[str, SheetCells]:
        return rows_of(self.sections.get(name))


def merged(own: Sections | None, inherited: Sections | None) -> Sections:
    """Sections are inherited row by row, and rows cell by cell."""
    if not (own and inherited):
        return own or inherited or {}
    both = dict(inherited)
    for index, section in own.items():
        both[index] = section.over(old) if section and (old := both.get(index)) else section
    return both


def rows_of(sections: Sections | None) -> dict[str, SheetCells]:
    section = next(iter(sections.values())) if sections else None
    return {key: row for key, row in section.rows.items() if row is not None} if section else {}


@lru_cache(maxsize=1024)
def _position(index: str) -> int:
    return int(index) if index.isdecimal() and len(index) < 10 else 0


def in_order(indices: dict[str, SheetCells | None] | Sections) -> list[str]:
    """A row that an instance adds may belong between those that it inherits."""
    return sorted(indices, key=_position)


def _enforce_depth(members: Node) -> None:
    depth = sum(1 for _ in members.iterancestors("{*}Shapes"))
    limits.enforce(depth, limits.GROUP_NESTING, "the nesting of groups")


def _section(node: Node) -> Section | None:
    if node.get("Del") == "1":
        return None
    cells, rows = SheetCells(), dict[str, SheetCells | None]()
    for child in node:
        if (value := child.get("V")) is not None:
            cells[child.get("N", "")] = value
        elif xml.local_name(child) == "Row":
            key = child.get("N") or child.get("IX") or str(len(rows))
            rows[key] = None if child.get("Del") == "1" else _row(child)
    return Section(cells, rows)


def _row(node: Node) -> SheetCells:
    row = SheetCells()
    for cell in node:
        row[cell.get("N") or ""] = cell.get("V") or ""
    if kind := node.get("T"):
        row["T"] = kind
    return row


def _text_runs(node: Node) -> list[TextRun]:
    """Empty elements in the text switch to another row of the Character or Paragraph section."""
    character = paragraph = "0"
    found = [TextRun(node.text or "")]
    for mark in node:
        match xml.local_name(mark):
            case "cp":
                character = mark.get("IX", "0")
            case "pp":
                paragraph = mark.get("IX", "0")
            case "fld":
                found.append(TextRun(mark.text or "", character, paragraph, mark.get("IX", "0")))
        found.append(TextRun(mark.tail or "", character, paragraph))
    return [run for run in found if run.text or run.field]
