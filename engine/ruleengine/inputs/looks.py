"""The colours, fonts and stroke widths that a diagram shows, each with the items that use it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from .._model import Diagram, Element, Item

T = TypeVar("T")


def users_in(diagram: Diagram, values_of: Callable[[Item], Iterable[T]]) -> dict[T, list[Item]]:
    """Each value that a drawn element or link has, with all those that have it."""
    users: dict[T, list[Item]] = {}
    for item in (*diagram.elements, *diagram.links):
        for value in dict.fromkeys(values_of(item)) if item.drawn else ():
            users.setdefault(value, []).append(item)
    return users


def hex_color(written: str | None) -> str | None:
    """`#RRGGBB` from three or six hex digits in either case, and None from anything else."""
    if not written or not re.fullmatch("#(?:[0-9a-fA-F]{3}){1,2}", written):
        return None
    return re.sub(r"(\w)", r"\1\1", written).upper() if len(written) == 4 else written.upper()


def colors_in(diagram: Diagram) -> dict[str, list[Item]]:
    return users_in(diagram, lambda item: filter(None, map(hex_color, _colors(item))))


def _colors(item: Item) -> Iterator[str | None]:
    paint, runs = item.paint, item.lettering.runs
    yield from (paint.fill, paint.gradient, paint.stroke if paint.stroke_width else None)
    if isinstance(item, Element) and paint.fill == "none" and "icon" not in item.traits:
        yield item.style.get("fill")  # That of a header, over a hollow body.
    for run in runs:
        yield from (run.color, run.background)
    if item.name and not runs:
        yield item.style.get("font-color")


def fonts_in(diagram: Diagram) -> dict[str, list[Item]]:
    """The first choice of each label. Spellings that differ only in case are one font."""
    spellings: dict[str, str] = {}

    def fonts_of(item: Item) -> Iterator[str]:
        stated = item.style.get("font", "").partition(",")[0]
        written = [font for font in (stated, *item.style.get("label-fonts", "").split(",")) if font]
        for font in written or [diagram.properties.get("font", "")]:
            if item.name and (font := font.strip("'\" ")):
                yield spellings.setdefault(font.casefold(), font)

    return users_in(diagram, fonts_of)


def stroke_widths_in(diagram: Diagram) -> dict[float, list[Item]]:
    def widths_of(item: Item) -> Iterator[float]:
        if item.paint.stroke not in (None, "none") and item.paint.stroke_width:
            yield round(item.paint.stroke_width, 2)

    return users_in(diagram, widths_of)
