"""Write the metric tables that text is measured with.

    python tests/tools/make_font_tables.py LIBERATION_2_FOLDER DEJAVU_FOLDER

Needs fontTools. A table lists, under each amount in font units, the characters that advance by it
and the pairs that are kerned by it, which keeps it small and quick to load.
"""

import json
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

from fontTools.ttLib import TTFont

TABLES = Path(__file__).parents[2] / "engine/ruleengine/reading/text/tables"
STYLES = ("regular", "bold", "italic", "bold-italic")
LIBERATION = ("-Regular", "-Bold", "-Italic", "-BoldItalic")
DEJAVU = ("", "-Bold", "-Oblique", "-BoldOblique")


def grouped(amounts):
    groups = defaultdict(str)
    for text, amount in sorted(amounts.items()):
        groups[amount] += text
    return dict(sorted(groups.items()))


def table(path):
    font = TTFont(path)
    glyphs = {chr(code): glyph for code, glyph in font.getBestCmap().items() if code >= 32}
    characters = defaultdict(list)
    for character, glyph in glyphs.items():
        characters[glyph].append(character)
    kerned = font["kern"].kernTables[0].kernTable if "kern" in font else {}
    kerning = {
        first + second: amount
        for (left, right), amount in kerned.items()
        for first, second in product(characters[left], characters[right])
    }
    return {
        "source": f"{font['name'].getDebugName(4)}, {font['name'].getDebugName(5)}",
        "em": font["head"].unitsPerEm,
        "ascent": font["hhea"].ascent,
        "descent": -font["hhea"].descent,
        "gap": font["hhea"].lineGap,
        "advances": grouped({c: font["hmtx"][glyph][0] for c, glyph in glyphs.items()}),
        "kerning": grouped(kerning),
    }


def main(liberation, dejavu):
    families = {
        "sans": (liberation / "LiberationSans", LIBERATION),
        "serif": (liberation / "LiberationSerif", LIBERATION),
        "mono": (liberation / "LiberationMono", LIBERATION),
        "wide": (dejavu / "DejaVuSans", DEJAVU),
    }
    for name, (stem, suffixes) in families.items():
        for style, suffix in zip(STYLES, suffixes, strict=True):
            text = json.dumps(table(f"{stem}{suffix}.ttf"), ensure_ascii=False, separators=",:")
            (TABLES / f"{name}-{style}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
