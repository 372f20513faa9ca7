"""Numbers and colours as SVG attributes."""

import re
from functools import lru_cache

from ..._model import Box, Paint, Point

INK = "#334155"
_COLOUR = re.compile("#[0-9A-Fa-f]{6}|none")


def colour(stated: str | None, otherwise: str) -> str:
    """Nothing but a colour gets through: SVG would take a URL here too."""
    return stated if stated and _COLOUR.fullmatch(stated) else otherwise


@lru_cache(maxsize=256)
def stroke(paint: Paint, otherwise: str = INK) -> str:
    width = paint.stroke_width
    dashes = f' stroke-dasharray="{4 * width:g} {3 * width:g}"' * paint.dashed
    return f'stroke="{colour(paint.stroke, otherwise)}" stroke-width="{width:g}"{dashes}'


def coordinates(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def box_attributes(box: Box) -> str:
    return f'x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'


def view_box(box: Box) -> str:
    return f'viewBox="{box.x:.1f} {box.y:.1f} {box.width:.1f} {box.height:.1f}"'


def rotated(markup: str, degrees: float, centre: Point) -> str:
    return (
        f'<g transform="rotate({degrees:g} {coordinates(centre)})">{markup}</g>'
        if degrees
        else markup
    )
