"""Which colours are used, and how they are written."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from ruleengine import (
    Diagram,
    Example,
    Finding,
    Item,
    Measured,
    NotSupplied,
    Outcome,
    Paint,
    Refused,
    SetStyle,
    rule,
)
from ruleengine.inputs.looks import colors_in, hex_color, users_in
from ruleengine.testing import element, sketch

from ..text.colors import distance
from ._shared import FAMILY, card, require, shared_fault

_COLOR_KEYS = ("fill", "stroke", "gradient", "font-color", "label-background")
_BLUE = {"colors": ["#89D1FF"]}
_CARD = element(0, 0, 90, 40, paint=Paint("#EBF8FF"))
_WHITE = {"colors": ["#FFF"]}


def _palette(colors: Sequence[str]) -> list[str]:
    require(colors, "colours")
    if offending := [color for color in colors if not hex_color(color)]:
        message = f'"{offending[0]}" in the option "colors" is not a hex colour'
        raise Refused.because("profile/color", message, "write it as #RRGGBB in the profile")
    return list(filter(None, map(hex_color, colors)))


@rule(
    "off-palette",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(card(paint=Paint("#FF8800")), _BLUE)],
    quiet=[Example(card(paint=Paint("#89D1FF", "none")), _BLUE)],
)
def off_palette(
    diagram: Diagram, *, colors: tuple[str, ...] = (), tolerance: int = 0
) -> Iterator[Outcome]:
    """A colour is not in the palette.

    It checks the drawn colours of fills, gradients, lines, text and label backgrounds. That
    includes the default black and white, so list those too.

    Cannot see: the colours inside a picture, or whether a colour suits its meaning.

    Options:
        colors: The palette, as hex colours.
        tolerance: How far each of red, green and blue may be from a palette colour's, out of 255.
    """
    palette, used, offending = _palette(colors), colors_in(diagram), 0
    for color, users in used.items():
        off, nearest = min((distance(color, each), each) for each in palette)
        if off > tolerance:
            offending += 1
            fault, correction = f"{color} is not in the palette", f"use {nearest}, the nearest"
            yield shared_fault(fault, users, correction, color=color, nearest=nearest)
    yield Measured("off_palette_colors", offending, of=len(used))


@rule(
    "page-background",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(sketch({"background": "#1A1A1A"}, billing=_CARD), _WHITE)],
    quiet=[Example(sketch({"background": "#FFFFFF"}, billing=_CARD), _WHITE)],
)
def page_background(diagram: Diagram, *, colors: tuple[str, ...] = ()) -> Iterator[Outcome]:
    """The page's background is not an allowed colour.

    A transparent page is always allowed.

    Cannot see: a background picture, or a large shape that serves as the background.

    Options:
        colors: The allowed colours, the preferred one first.
    """
    allowed, found = _palette(colors), diagram.background
    if found is None:
        raise NotSupplied("the page's colour is not known")
    if found != "none" and hex_color(found) not in allowed:
        correction = f"set the page's background to {allowed[0]}"
        yield Finding(f"the page is {found}", (), correction, {"color": found})


@rule(
    "color-case",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[card(style={"fill": "#ebf8ff"})],
    quiet=[card(style={"fill": "#EBF8FF", "stroke": "none"})],
)
def color_case(diagram: Diagram, *, case: Literal["upper", "lower"] = "upper") -> Iterator[Outcome]:
    """Hex colours are written in the wrong letter case, so a search for one misses them.

    Cannot see: colours inside a label's markup, which is the author's text.

    Options:
        case: "upper" or "lower".
    """
    recase = str.upper if case == "upper" else str.lower

    def fixes(item: Item) -> Iterator[SetStyle]:
        for key in filter(item.style.__contains__, _COLOR_KEYS):
            right = re.sub(r"#[0-9a-fA-F]+", lambda found: recase(found[0]), item.style[key])
            if right != item.style[key]:
                yield SetStyle(item.id, key, right)

    if edits := users_in(diagram, fixes):
        users = list({user.id: user for users in edits.values() for user in users}.values())
        correction = f"write them as in {next(iter(edits)).value}"
        yield shared_fault(f"colours are not in {case} case", users, correction, list(edits))
