"""Fonts that a file carries in its own style sheet."""

import base64
import io
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ruleengine import limits
from ruleengine.reading.text import Font


class _Metrics(NamedTuple):
    """In ems."""

    advances: Mapping[int, float]
    ascent: float
    descent: float


class EmbeddedFont:
    error = 0.02  # Kerning is left out.

    def __init__(self, metrics: _Metrics, fallback: Font) -> None:
        self._advances, self._fallback = metrics.advances, fallback
        self.ascent, self.descent = metrics.ascent * fallback.size, metrics.descent * fallback.size

    def width(self, text: str) -> float:
        lacking = "".join(character for character in text if ord(character) not in self._advances)
        ems = sum(self._advances.get(ord(character), 0) for character in text)
        return ems * self._fallback.size + (self._fallback.width(lacking) if lacking else 0)


class EmbeddedFonts:
    def __init__(self, faces: Iterable[Mapping[str, str]]) -> None:
        self._sources: dict[str, list[str]] = {}
        for face in faces:
            family = _first(face.get("font-family", ""))
            self._sources.setdefault(family, []).append(face.get("src", ""))

    def find(self, font: Font) -> EmbeddedFont | None:
        """A family with several embedded faces is skipped, since choosing one is not modelled."""
        sources = set(self._sources.get(_first(font.family), ()))
        metrics = _metrics(*sources) if len(sources) == 1 else None
        return EmbeddedFont(metrics, font) if metrics else None


def _first(families: str) -> str:
    return families.partition(",")[0].strip("'\" ").lower()


@lru_cache(maxsize=8)
def _metrics(source: str) -> _Metrics | None:
    if not (found := re.search(r"base64,([\w+/=]+)", source)):
        return None
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

    try:
        data = base64.b64decode(found[1])
        if data.startswith(b"wOF2"):  # It needs Brotli, and fontTools would log as much.
            return None
        font = TTFont(io.BytesIO(data))
        expanded = sum(getattr(table, "origLength", 0) for table in font.reader.tables.values())
        if expanded > limits.FILE_BYTES:
            return None
        # Naming glyphs by number saves reading the glyph list, most of the cost of opening a font.
        font.setGlyphOrder([str(number) for number in range(font["maxp"].numGlyphs)])
        em, widths, line = font["head"].unitsPerEm, font["hmtx"], font["hhea"]
        advances = {code: widths[glyph][0] / em for code, glyph in font.getBestCmap().items()}
        return _Metrics(advances, line.ascent / em, -line.descent / em)
    except Exception:  # fontTools raises many kinds. A browser too passes over a broken font.
        return None
