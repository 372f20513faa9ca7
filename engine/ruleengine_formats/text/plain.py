"""Layout of text that is all in one font."""

from ruleengine import Box, Run

from .blocks import SHARE, Align, Block
from .fonts import Font


def lay_out(
    text: str,
    font: Font,
    *,
    width: float | None = None,
    align: Align = "center",
    line_height: float = 1.2,
    color: str | None = None,
    background: str | None = None,
) -> Block:
    """Set text in lines `line_height` times the font size apart, wrapped if a width is given.

    The block is as wide as its widest line, and `align` sets the others against that one.
    """
    lines: list[str] = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in paragraph.split():
            longer = f"{lines[-1]} {word}".lstrip()
            if width is not None and lines[-1] and font.width(longer) > width:
                lines.append(word)
            else:
                lines[-1] = longer
    widths = [font.width(line) for line in lines]
    widest, step, ink = max(widths), font.size * line_height, font.ascent + font.descent
    boxes = (
        Box((widest - wide) * SHARE[align], row * step + (step - ink) / 2, wide, ink)
        for row, wide in enumerate(widths)
    )
    runs = tuple(Run(box, font.size, color, background, font.bold) for box in boxes if box.width)
    return Block(runs, widest, step * len(lines), (widest * font.error, 0), width is not None)
