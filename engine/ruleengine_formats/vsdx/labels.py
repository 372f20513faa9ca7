"""A shape's text, laid out in its text block."""

from typing import NamedTuple

from ruleengine import Box, Lettering
from ruleengine.reading.steps import stated
from ruleengine.reading.text import Block, VerticalAlign, place
from ruleengine.reading.text.rich import Paragraph, lay_out_paragraphs

from .frames import as_point
from .paragraphs import paragraphs_of, text_runs_of
from .shapes import VisioShape

_ANCHORS: dict[float, VerticalAlign] = {0: "top", 2: "bottom"}
_MEASURED_SLACK = 1
_LEAST_ERROR = 0.02  # Visio rounds advances, so even a font with a table can break elsewhere.


class VisioLabel(NamedTuple):
    name: str = ""
    box: Box | None = None
    lettering: Lettering = Lettering()
    block: Box = Box(0, 0, 0, 0)
    """The upright box round the text block."""
    style: dict[str, str] | None = None


def label_of(shape: VisioShape) -> VisioLabel | None:
    if not (runs := text_runs_of(shape)):
        return None
    paragraphs, number = paragraphs_of(shape, runs), shape.cells.number
    size = complex(number("TxtWidth", shape.size.real), number("TxtHeight", shape.size.imag))
    frame = shape.frame.inner(
        complex(number("TxtPinX", shape.size.real / 2), number("TxtPinY", shape.size.imag / 2)),
        complex(number("TxtLocPinX", size.real / 2), number("TxtLocPinY", size.imag / 2)),
        number("TxtAngle"),
    )
    (x, y), rotation = as_point(frame.placed(size / 2)), frame.rotation
    width, height = abs(size.real) * shape.page.pixels, abs(size.imag) * shape.page.pixels
    if number("TextDirection") == 1:
        width, height, rotation = height, width, (rotation + 90) % 360
    whole = Box(x - width / 2, y - height / 2, width, height)
    room = whole.inset(*shape.appearance.margins)
    block = _laid_out(paragraphs, room, shape)
    anchor = _ANCHORS.get(number("VerticalAlign", 1), "middle")
    box, lettering = place(block, room, paragraphs[0].align, anchor, rotation, (x, y))
    if not box:
        return None
    first = next(span for each in paragraphs for span in each.spans if span.text.strip())
    style = stated(
        font=first.font.family,
        font_size=f"{first.font.size:.4g}",
        font_color=first.color,
        label_background=first.background,
    )
    name = "\n".join(["".join([span.text for span in each.spans]) for each in paragraphs])
    return VisioLabel(name.strip(), box, lettering, whole.upright(rotation), style)


def _laid_out(paragraphs: list[Paragraph], room: Box, shape: VisioShape) -> Block:
    """If Visio sized the block to its text, the layout is adjusted to match that size."""
    block = lay_out_paragraphs(paragraphs, room.width, wraps=room.width > 0)
    if "TEXTHEIGHT(" not in shape.formula("TxtHeight").upper():
        return block
    error = max(_LEAST_ERROR, *(span.font.error for each in paragraphs for span in each.spans))
    for step in (0, -0.25, 0.25, -0.5, 0.5, -1, 1):
        stretch = 1 + step * error
        tried = lay_out_paragraphs(paragraphs, room.width, stretch=stretch) if step else block
        if abs(tried.height - room.height) <= _MEASURED_SLACK:
            return tried._replace(doubt=(min(tried.doubt[0], room.width * error), 0))
    return block
