"""CSS colours, in the form that the model keeps them."""

import re
from functools import lru_cache
from typing import Any

_PLAIN = re.compile(r"#[0-9a-fA-F]{6}")
_LONGEST = 200  # Far more than a colour needs; the parser fails on thousands of digits.


@lru_cache(maxsize=4096)
def color(css: str | None) -> str | None:
    """Any CSS colour as `#RRGGBB`; "none" if it paints nothing; None if it cannot be told.

    `light-dark(a, b)` is `a`. Partial transparency is left out: see `opacity`.
    """
    if not css or _PLAIN.fullmatch(css):
        return css.upper() if css else None
    if not (channels := _channels(css)):
        return None
    *rgb, alpha = channels
    return "#{:02X}{:02X}{:02X}".format(*(round(255 * c) for c in rgb)) if alpha else "none"


def opacity(css: str | None) -> float:
    """A CSS colour's alpha, from 0 to 1. It is 1 where the colour cannot be told."""
    channels = _channels(css) if css and not _PLAIN.fullmatch(css) else None
    return channels[3] if channels else 1


def blended(over: str, under: str, share: float) -> str:
    """One `#RRGGBB` colour laid on another, with `share` for its opacity."""
    channels = zip(bytes.fromhex(over[1:]), bytes.fromhex(under[1:]), strict=True)
    return "#" + bytes(round(a * share + b * (1 - share)) for a, b in channels).hex().upper()


@lru_cache(maxsize=4096)
def _channels(css: str) -> tuple[float, ...] | None:
    if css.strip().lower() == "none":
        return 0, 0, 0, 0
    if len(css) > _LONGEST:
        return None
    from tinycss2 import ast, color4, parse_one_component_value

    token = parse_one_component_value(css, skip_comments=True)
    if isinstance(token, ast.FunctionBlock) and token.lower_name == "light-dark":
        token = next((part for part in token.arguments if part.type != "whitespace"), token)
    parsed: Any = color4.parse_color(token)  # type: ignore[arg-type]
    if getattr(parsed, "space", None) not in ("srgb", "hsl", "hwb"):
        return None
    return tuple(min(1, max(0, channel)) for channel in parsed.to("srgb"))
