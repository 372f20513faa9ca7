"""The words of a thing: which lines are its name, and which are its features."""

import re
from collections.abc import Iterable, Sequence

from ..._model import Element, Run
from ..._wording import plain

_STEREOTYPE = re.compile(r"(«[^»]*»|<<.*?>>|<>)\s*")
_FEATURE = re.compile(r"[-+#~]\s*\w.*[:(]|[+#~]\s*\w|\w+\(.*\)")
_STEP = re.compile(r"\d{1,2}[a-z.]?|[A-Z]")
_RULE = re.compile(r"[-_=─—\s]+")  # A typed line between compartments.


def is_feature(text: str) -> bool:
    """It reads as an attribute or an operation."""
    return bool(_FEATURE.match(text.strip()))


def is_step_number(text: str) -> bool:
    return bool(_STEP.fullmatch(text))


def names_and_features(
    heading: Sequence[Element], others: Sequence[Element]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """From the cells that name a thing and its other cells with words, each in reading order."""
    lines = [line for cell in heading for line in _lines(cell.name)]
    first_feature = next((n for n, line in enumerate(lines) if n and is_feature(line)), len(lines))
    title, features = lines[:first_feature], lines[first_feature:]
    further = [line for cell in others for line in _lines(cell.name)]
    names = [
        " ".join(title),
        *map(_larger_opening, heading[:1]),
        " ".join(cell.name for cell in heading),
        *(cell.name for cell in heading[:1]),
        " ".join(cell.name for cell in (*heading, *others)),
    ]
    if title and _STEREOTYPE.match(title[0]):
        names += [line for line in title if not _STEREOTYPE.fullmatch(line)][:1]
    names += [_STEREOTYPE.sub("", name) for name in names]
    unnamed_lines = (line for cell in heading for line in _lines_beyond_name(cell))
    return _distinct(map(plain, names)), (*features, *unnamed_lines, *further)


def _larger_opening(cell: Element) -> str:
    """The lines that a label starts with, if they are set larger or bolder than its others."""
    runs = cell.lettering.runs
    weights = [(run.size, run.bold) for run in runs]
    count = next((n for n, weight in enumerate(weights) if weight < weights[0]), 0)
    opening, said = "".join("".join(run.text for run in runs[:count]).split()), []
    for line in _lines(cell.name):
        said.append(line)
        if "".join("".join(said).split()) == opening:
            return " ".join(said)
    return ""


def _lines(text: str) -> list[str]:
    return [plain(line) for line in text.splitlines() if line.strip() and not _RULE.fullmatch(line)]


def _lines_beyond_name(cell: Element) -> list[str]:
    """Some readers name a class by its header, and keep its rows only as runs of text."""
    rows: list[list[Run]] = []
    for run in sorted(cell.lettering.runs, key=lambda run: run.box.centre[1]):
        if not rows or run.box.centre[1] > rows[-1][0].box.bottom:
            rows.append([])
        rows[-1].append(run)
    lines = (" ".join(run.text for run in sorted(row, key=lambda run: run.box.x)) for row in rows)
    name = "".join(cell.name.split())
    beyond = (plain(line) for line in lines if "".join(line.split()) not in name)
    return [line for line in beyond if not _STEREOTYPE.fullmatch(line)]


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
