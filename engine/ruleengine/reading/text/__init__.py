"""Text measurement and layout for every format, from shipped tables and no installed font.

    font = Font("Arial, sans-serif", 12, bold=True)
    font.width("Billing"), font.ascent, font.descent, font.error

    block = lay_out("Billing service", font, width=80, color="#000000")
    label_box, lettering = place(block, box, valign="top", rotation=30)

`lay_out` sets plain text as a `Block`, and `place` puts a block in an area. To hang text from a
point, give an area of no size. `Lettering.error` allows for the font's error and for any line
that could break elsewhere. For paragraphs in several fonts, see `rich`; for markup, `html`.
"""

from .blocks import ASCENT_ERROR, Align, Block, Sides, VerticalAlign, as_shares, place
from .fonts import Font
from .plain import lay_out

__all__ = [
    "ASCENT_ERROR",
    "Align",
    "Block",
    "Font",
    "Sides",
    "VerticalAlign",
    "as_shares",
    "lay_out",
    "place",
]
