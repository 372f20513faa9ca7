"""Write the metric tables that text is measured with.

    python tests/tools/make_font_tables.py FOLDER...

It writes the tables of the fonts that it finds in the folders; tables/CREDITS.md names the
versions. A table lists, under each amount in font units, the characters that advance by it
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
FAMILIES = {
    "sans": ("LiberationSans", LIBERATION),
    "serif": ("LiberationSerif", LIBERATION),
    "mono": ("LiberationMono", LIBERATION),
    "wide": ("DejaVuSans", DEJAVU),
    "carlito": ("Carlito", LIBERATION),
    "caladea": ("Caladea", LIBERATION),
    "selawik": ("selawk", ("", "b", "", "b")),  # It has no italics.
}
# Fonts that kern by classes have some 100,000 pairs, which would be slow to load.
KERNED_BY_CLASS = {chr(code) for code in range(32, 127)} | set("äöüéèàáíóñç’“”")
PAIR_LOOKUP, EXTENSION_LOOKUP = 2, 9


def grouped(amounts):
    groups = defaultdict(str)
    for text, amount in sorted(amounts.items()):
        groups[amount] += text
    return dict(sorted(groups.items()))


def pair_subtables(font):
    positioning = font["GPOS"].table
    features = (r.Feature for r in positioning.FeatureList.FeatureRecord if r.FeatureTag == "kern")
    for index in sorted({index for feature in features for index in feature.LookupListIndex}):
        for subtable in positioning.LookupList.Lookup[index].SubTable:
            inner = subtable.ExtSubTable if subtable.LookupType == EXTENSION_LOOKUP else subtable
            if inner.LookupType == PAIR_LOOKUP:
                yield inner


def opentype_kerning(font, glyphs):
    """For the pairs of these glyphs. The first subtable that has a pair decides."""
    values = {}
    for subtable in pair_subtables(font):
        for index, left in enumerate(subtable.Coverage.glyphs):
            if left not in glyphs:
                continue
            if subtable.Format == 1:
                records = {r.SecondGlyph: r for r in subtable.PairSet[index].PairValueRecord}
            else:
                row = subtable.Class1Record[subtable.ClassDef1.classDefs.get(left, 0)].Class2Record
                records = {g: row[subtable.ClassDef2.classDefs.get(g, 0)] for g in glyphs}
            for right in glyphs & records.keys():
                values.setdefault((left, right), getattr(records[right].Value1, "XAdvance", 0))
    return {pair: amount for pair, amount in values.items() if amount}


def table(path):
    font = TTFont(path)
    glyphs = {chr(code): glyph for code, glyph in font.getBestCmap().items() if code >= 32}
    characters = defaultdict(list)
    for character, glyph in glyphs.items():
        characters[glyph].append(character)
    kerned = font["kern"].kernTables[0].kernTable if "kern" in font else {}
    if not kerned and "GPOS" in font:
        kerned = opentype_kerning(font, {glyphs[c] for c in KERNED_BY_CLASS if c in glyphs})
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


def main(folders):
    files = {path.stem: path for folder in folders for path in Path(folder).glob("*.ttf")}
    for name, (stem, suffixes) in FAMILIES.items():
        for style, suffix in zip(STYLES, suffixes, strict=True):
            if path := files.get(stem + suffix):
                text = json.dumps(table(path), ensure_ascii=False, separators=",:")
                (TABLES / f"{name}-{style}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
