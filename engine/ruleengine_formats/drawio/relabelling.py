"""New text for labels, set inside the markup of the old."""

import re
from collections.abc import Mapping
from html import escape, unescape
from itertools import pairwise

from ruleengine import Source, plain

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
    """Each new line takes the place, and so the look, of an old one."""
    parts = _MARKUP.split(html)  # Text at the even places, markup at the odd.
    lines = _lines(parts) or [[0]]
    old = [plain(unescape("".join(parts[line[0] : line[-1] + 1 : 2]))) for line in lines]
    new = _aligned([line for line in text.split("\n") if line.strip()], old)
    for line, was, now in zip(lines, old, new, strict=True):
        if was != plain(now) or "\n" in now:
            for place in range(line[0], line[-1] + 1, 2):
                parts[place] = ""
            parts[line[0]] = escape(now, quote=False).replace("\n", "<br>")
    for number, (above, below) in enumerate(pairwise(lines), 1):
        if not (new[number] and any(new[:number])):  # An emptied line leaves no gap.
            gap = slice(above[-1] + 1, below[0])
            parts[gap] = ["" if _BREAK.match(part) else part for part in parts[gap]]
    return "".join(parts)


def _aligned(new: list[str], old: list[str]) -> list[str]:
    """The new text for each old line. Unchanged lines at the end keep their places."""
    kept = 0
    while kept < min(len(new), len(old) - 1) and plain(new[~kept]) == old[~kept]:
        kept += 1
    head, tail, last = new[: len(new) - kept], new[len(new) - kept :], len(old) - kept - 1
    head += [""] * (last - len(head))
    return [*head[:last], "\n".join(head[last:]), *tail]


def _lines(parts: list[str]) -> list[list[int]]:
    """For each line that is not blank, the places of its words."""
    lines: list[list[int]] = [[]]
    for place, part in enumerate(parts):
        if place % 2 == 0 and unescape(part).strip():
            lines[-1].append(place)
        elif place % 2 and (_BREAK.match(part) or _BLOCK.match(part)):
            lines.append([])
    return [line for line in lines if line]
