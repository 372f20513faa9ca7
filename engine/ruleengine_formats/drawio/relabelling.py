"""New text for labels, set inside the markup of the old."""

import re
from collections.abc import Mapping
from html import escape, unescape

from ruleengine import Source

from .cells import Cell, read_cells
from .editing import OpenFile
from .label_styles import label_style

_MARKUP = re.compile(
    r"""(<!--.*?-->|<(?:style|script)\b.*?</\w+>|</?[a-z](?:[^<>"']|"[^"]*"|'[^']*')*+>|\n)""",
    re.I | re.S,
)
_BREAK = re.compile(r"\n|<br\b", re.I)
_BLOCK = re.compile(r"</?(?:div|p|li|h[1-6r]|t[dhr]|pre|center|blockquote)\b", re.I)


def relabel(source: Source, texts: Mapping[int, Mapping[str | None, str]]) -> bytes:
    file = OpenFile(source)
    for index, new in texts.items():
        page = file.pages[index]
        if None in new:
            page.node.set("name", new[None])
        for cell in read_cells(page, []):
            if cell.id in new:
                _set_label(cell, new[cell.id])
    return file.written()


def _set_label(cell: Cell, text: str) -> None:
    label = _refilled(cell.value, text) if label_style(cell.style).has_markup else text
    wrapper = cell.node.getparent()
    if wrapper is None or wrapper.tag == "root":
        cell.node.set("value", label)
    else:
        wrapper.set("label", label)


def _refilled(html: str, text: str) -> str:
    """Each new line takes the place, and so the look, of the old line with the same number."""
    parts = _MARKUP.split(html)  # Text at the even places, markup at the odd.
    old = _lines(parts) or [[0]]
    new = [line for line in text.split("\n") if line.strip()]
    new[len(old) - 1 :] = ["\n".join(new[len(old) - 1 :])]
    for number, places in enumerate(old):
        line = new[number] if number < len(new) else ""
        if unescape("".join(parts[places[0] : places[-1] + 1 : 2])).split() != line.split():
            parts[places[0] : places[-1] + 1 : 2] = [""] * ((places[-1] - places[0]) // 2 + 1)
            parts[places[0]] = escape(line, quote=False).replace("\n", "<br>")
        if number and not line:
            gap = slice(old[number - 1][-1] + 1, places[0])
            parts[gap] = ["" if _BREAK.match(part) else part for part in parts[gap]]
    return "".join(parts)


def _lines(parts: list[str]) -> list[list[int]]:
    """For each line that is not blank, the places of its words."""
    lines: list[list[int]] = [[]]
    for place, part in enumerate(parts):
        if place % 2 == 0 and unescape(part).strip():
            lines[-1].append(place)
        elif place % 2 and (_BREAK.match(part) or _BLOCK.match(part)):
            lines.append([])
    return [line for line in lines if line]
