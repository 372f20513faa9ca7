"""CSS declarations and lengths, with shorthands spelt out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from .looks import Length

SIDES = ("top", "right", "bottom", "left")
_LENGTH = re.compile(r"([-+]?(?:\d{1,6}(?:\.\d+)?|\.\d+))([a-z%]*)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.795, "mm": 3.78, "rem": 16}
_EMS = {"em": 1, "ex": 0.5, "ch": 0.5}
_BORDERS = {"solid", "dashed", "dotted", "double", "groove", "ridge", "inset", "outset"}
_THICKNESS = {"thin": "1px", "medium": "3px", "thick": "5px"}
_ALIASES = {"background": "background-color", "text-wrap": "text-wrap-mode"}


@lru_cache(maxsize=4096)
def declarations(style: str) -> dict[str, str]:
    """The values in a `style` attribute. The result is shared: never change it."""
    from tinycss2 import ast, parse_blocks_contents, serialize

    values: dict[str, str] = {}
    # A number of thousands of digits, or brackets nested by the hundred, end the style there.
    with suppress(ValueError, RecursionError):
        for found in parse_blocks_contents(style, skip_comments=True, skip_whitespace=True):
            if isinstance(found, ast.Declaration):
                words = [serialize([part]) for part in found.value if part.type != "whitespace"]
                if words and words[0] != "inherit":
                    values.update(_longhands(found.lower_name, words))
    return values


def length(value: str, em: float) -> Length | None:
    if not (found := _LENGTH.fullmatch(value.strip().lower())):
        return None
    number, unit = float(found[1]), found[2]
    if unit == "%":
        return Length(share=number / 100)
    scale = em * _EMS[unit] if unit in _EMS else _PIXELS.get(unit)
    return None if scale is None else Length(number * scale)


def pixels(value: str | None, em: float) -> float:
    return found.pixels if value and (found := length(value, em)) else 0


def _longhands(name: str, words: list[str]) -> Iterator[tuple[str, str]]:
    if name in ("margin", "padding", "border-width"):
        top, right, bottom = (words * 3)[:3]
        values = top, right, bottom, words[3] if len(words) > 3 else right
        yield from zip((f"{name.partition('-')[0]}-{side}" for side in SIDES), values, strict=True)
    elif name == "border" or name.removeprefix("border-") in SIDES:
        widths = (_THICKNESS.get(w, w) for w in words if w in _THICKNESS or _LENGTH.fullmatch(w))
        width = next(widths, "3px") if _BORDERS.intersection(words) else "0"
        yield from ((f"border-{s}", width) for s in SIDES if name in ("border", f"border-{s}"))
    elif name == "font":
        yield from _font(words)
    else:
        value = " ".join(words).replace(" ,", ",")
        yield _ALIASES.get(name, name), value if "color" in name or "fam" in name else value.lower()


def _font(words: list[str]) -> Iterator[tuple[str, str]]:
    sizes = (at for at, word in enumerate(words) if _LENGTH.fullmatch(word) and word[-1] > "9")
    if (at := next(sizes, len(words))) >= len(words) - 1:
        return
    before, after = set(words[:at]), words[at + 1 :]
    has_height = len(after) > 2 and after[0] == "/"
    yield "font-size", words[at]
    yield "font-style", "italic" if "italic" in before else "normal"
    yield "font-weight", "bold" if before & {"bold", "600", "700", "800", "900"} else "normal"
    yield "line-height", after[1] if has_height else "normal"
    yield "font-family", " ".join(after[2:] if has_height else after).replace(" ,", ",")
