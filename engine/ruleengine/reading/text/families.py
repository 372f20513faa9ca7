"""Which table stands in for a font family, and how well.

Scales and errors were measured on 1,155 lines of 8 to 60 ASCII characters from public diagrams,
regular and bold: the scale is the median ratio of true width to table width, and the error is the
99th percentile of what is left. True widths came from the font itself, from its metric twin
(TeX Gyre for the PostScript families), or from the advances published in the npm packages anafanafo
and string-pixel-width.
"""

from functools import lru_cache
from typing import NamedTuple


class StandIn(NamedTuple):
    table: str
    error: float = 0
    scale: float = 1
    bold_scale: float = 1


# For a family known only by its class: what covers the measured text faces of that class, unscaled.
_SANS, _SERIF, _MONO = StandIn("sans", 0.2), StandIn("serif", 0.25), StandIn("mono", 0.1)
_NARROW = StandIn("sans", 0.2, 0.82, 0.82)

_MEASURED = {
    "helvetica,arial,liberation sans,arimo": StandIn("sans"),
    "times new roman,times,liberation serif,tinos": StandIn("serif"),
    "courier new,courier,liberation mono,cousine": StandIn("mono"),
    "dejavu sans,bitstream vera sans": StandIn("wide"),
    "calibri,carlito": StandIn("carlito"),
    "cambria,caladea": StandIn("caladea"),
    "selawik": StandIn("selawik"),
    "andale mono,dejavu sans mono,jetbrains mono": StandIn("mono", 0.005),
    "fira code": StandIn("mono", 0.005, 1.025, 1.025),
    "arial narrow,liberation sans narrow": StandIn("sans", 0.02, 0.82, 0.82),
    "verdana": StandIn("wide", 0.065, 1.007, 0.995),
    "tahoma": StandIn("wide", 0.07, 0.878, 0.889),
    "trebuchet ms": StandIn("wide", 0.07, 0.894, 0.822),
    "open sans": StandIn("wide", 0.055, 0.929, 0.881),
    "inter": StandIn("wide", 0.06, 0.95, 0.874),
    "roboto": StandIn("wide", 0.07, 0.891, 0.801),
    "roboto condensed": StandIn("wide", 0.06, 0.79, 0.712),
    "avenir": StandIn("wide", 0.07, 0.896, 0.83),
    "avenir next": StandIn("wide", 0.06, 0.916, 0.865),
    "impact": StandIn("wide", 0.085, 0.815, 0.718),
    "century gothic": StandIn("wide", 0.095, 0.965, 0.851),
    "dejavu serif": StandIn("wide", 0.06, 1.03, 1.002),
    "lato": StandIn("sans", 0.075, 0.988, 0.935),
    "comic sans ms": StandIn("wide", 0.125, 0.939, 0.866),
    "comic neue": StandIn("sans", 0.08, 0.958, 0.897),
    "bookman old style": StandIn("sans", 0.075, 1.099, 1.091),
    "georgia": StandIn("serif", 0.07, 1.093, 1.198),
    "eb garamond": StandIn("serif", 0.07, 0.954, 0.916),
    "palatino,palatino linotype,book antiqua": StandIn("serif", 0.07, 1.101, 1.071),
    "century schoolbook": StandIn("serif", 0.075, 1.147, 1.212),
    # These were measured on other lines, against the 2nd and 98th percentiles.
    "virgil,excalifont": StandIn("sans", 0.125, 1.085, 1.085),
    "nunito": StandIn("sans", 0.045, 1.024, 1.024),
    "lilita one": StandIn("sans", 0.105, 0.96, 0.96),
    "cascadia code": StandIn("mono", 0.005, 0.977, 0.977),
    "comic shanns": StandIn("mono", 0.005, 0.917, 0.917),
    # These were measured on 737 lines from public slides. Selawik has the advances of Segoe UI but
    # no kerning, so the error includes the most that kerning changes in our other tables.
    "segoe ui": StandIn("selawik", 0.03),
    "segoe ui semibold": StandIn("selawik", 0.05, 1.049),
    "segoe ui semilight": StandIn("selawik", 0.05, 0.973),
    "segoe ui light": StandIn("selawik", 0.075, 0.946),
    "calibri light": StandIn("carlito", 0.04),  # Checked only against stored line counts.
    # From published advances of Aptos Regular. The other scales rest on one phrase's width.
    "aptos": StandIn("wide", 0.05, 0.861, 0.8),
    "aptos display": StandIn("wide", 0.07, 0.811, 0.754),
    # Only the mean advance of these is known (from @capsizecss/metrics). Their error is the
    # largest that a scaled table leaves for any plain text face above.
    "helvetica neue,ubuntu": StandIn("sans", 0.095),
    "noto sans": StandIn("sans", 0.095, 1.06, 1.05),
    "lucida grande,montserrat,poppins": StandIn("sans", 0.095, 1.12, 1.09),
    # Browsers take the families of our tables for these, or ones like them.
    "sans-serif": StandIn("sans", 0.02),
    "serif": StandIn("serif", 0.02),
}
_KNOWN = {name: found for names, found in _MEASURED.items() for name in names.split(",")}
_CLASSES = (
    (("mono", "courier", "consol", "code", "menlo", "monaco", "typewriter"), _MONO),
    (("narrow", "condensed"), _NARROW),
    (("sans", "helvetica", "arial", "system"), _SANS),
    (("serif", "times", "garamond", "roman", "baskerville"), _SERIF),
)


@lru_cache(maxsize=1024)
def stand_in(families: str) -> StandIn:
    """For the first of a CSS list, which is taken to be installed. The rest hint at its class."""
    names = [name.strip("'\" \t\n") for name in families.lower().split(",")]
    if names[0] in _KNOWN:
        return _KNOWN[names[0]]
    hinted = (found for name in names for words, found in _CLASSES if any(w in name for w in words))
    return next(hinted, _SANS)
