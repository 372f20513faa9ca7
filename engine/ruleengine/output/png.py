"""The engine's picture of a diagram as a PNG, with its errors and warnings numbered."""

from functools import cache

from resvg_py import svg_to_bytes

from .._model import Box
from .._problems import Refused
from .._report import Report, Violation, severity_rank
from .drawing import FONTS, framed_drawing

_LONGEST_SIDE = 2000  # In pixels. Hosts of models refuse or shrink a picture that is larger.
_MAX_ZOOM = 2  # Words of the usual 12 pixels gain nothing from more.
_FALLBACK_FONT = "DejaVu Sans"  # What a Linux server has, if it has any.


def pinned(report: Report) -> list[Violation]:
    """The findings that the picture marks, in the order of their numbers."""
    return sorted((f for f in report.findings if f.severity != "info"), key=severity_rank)


def picture(report: Report) -> bytes:
    """The report must still have its diagram."""
    assert report.diagram
    if not has_a_font():
        message = "a picture needs a font, and none was found"
        raise Refused.because("output/font", message, "install Arial, Liberation or DejaVu")
    svg, page = framed_drawing(report.diagram, pinned(report))
    return _rasterised(svg, page)


def _rasterised(svg: str, page: Box) -> bytes:
    zoom = min(_MAX_ZOOM, _LONGEST_SIDE / max(page.width, page.height))
    width, height = (max(round(side * zoom), 1) for side in (page.width, page.height))
    sized = svg.replace("<svg ", f'<svg width="{width}" height="{height}" ', 1)
    return svg_to_bytes(sized, background="#FFFFFF", sans_serif_family=_FALLBACK_FONT)


@cache
def has_a_font() -> bool:
    """With no font the rasteriser leaves out every word, and does not say so."""
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text y="9" font-family="{}">{}</text></svg>'
    page = Box(0, 0, 10, 10)
    return _rasterised(svg.format(FONTS, "x"), page) != _rasterised(svg.format(FONTS, ""), page)
