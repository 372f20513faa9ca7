"""The marks at the ends of links, as SVG."""

from collections.abc import Iterator, Sequence
from math import atan2, degrees

from ..._model import Head, Link, Point
from .attributes import INK, colour, coordinates

_ARROW = 9
_THIN = 1.5
_BAR, _FOOT = "M{},-6v12", "M0,-6 11,0 0,6"
_RING = "M{},0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0z"
_DIAMOND = "M0,0 8,-4.5 16,0 8,4.5z"

# The tip is at the origin, and the line comes from the right.
_SOLIDS: dict[Head, str] = {
    "filled": f"M0,0 {_ARROW},-4.2 {_ARROW},4.2z",
    "filled-diamond": _DIAMOND,
    "filled-circle": _RING.format(0),
}
_HOLLOWS: dict[Head, str] = {
    "hollow-triangle": "M0,0 13,-6.5 13,6.5z",
    "hollow-diamond": _DIAMOND,
    "hollow-circle": _RING.format(0),
    "zero-or-one": _RING.format(11),
    "zero-or-many": _RING.format(11),
    "other": "M0,-3h6v6h-6z",
}
_STROKES: dict[Head, str] = {
    "open": "M9,-4.5 0,0 9,4.5",
    "cross": "M2,-4 10,4M2,4 10,-4",
    "one": _BAR.format(8),
    "many": _FOOT,
    "zero-or-one": _BAR.format(6),
    "exactly-one": _BAR.format(6) + _BAR.format(11),
    "zero-or-many": _FOOT,
    "one-or-many": _FOOT + _BAR.format(11),
}


def heads(link: Link, points: Sequence[Point], paper: str) -> Iterator[str]:
    ink, width = colour(link.paint.stroke, INK), link.paint.stroke_width
    along, across = _scales(width)
    ends = zip(_kinds(link), (points[:2], points[:-3:-1]), strict=True)
    for head, (tip, behind) in ends:
        figures = (_SOLIDS, ink, "none"), (_HOLLOWS, paper, ink), (_STROKES, "none", ink)
        if paths := "".join(
            f'<path d="{by[head]}" fill="{fill}" stroke="{line}"/>'
            for by, fill, line in figures
            if head in by
        ):
            angle = degrees(atan2(behind[1] - tip[1], behind[0] - tip[0]))
            placing = (
                f"translate({coordinates(tip)}) rotate({angle:.0f}) scale({along:.2f} {across:.2f})"
            )
            yield f'<g transform="{placing}" stroke-width="{width / across:.2f}">{paths}</g>'


def setbacks(link: Link) -> list[float]:
    """How far short of each end a thick line stops, so as not to blunt its arrowhead."""
    width = link.paint.stroke_width
    by = (_ARROW - 1) * _scales(width)[0] if width > _THIN else 0
    return [by if head == "filled" else 0 for head in _kinds(link)]


def _kinds(link: Link) -> tuple[Head, Head]:
    """A directed link whose head is of no known type has a filled one."""
    return link.source_head or "none", link.target_head or ("filled" if link.directed else "none")


def _scales(width: float) -> tuple[float, float]:
    """Along the line and across it. The head of a block arrow is only as long as that is thick."""
    across = (width + 4) / 5
    return min(across, max(2, width / _ARROW)), across
