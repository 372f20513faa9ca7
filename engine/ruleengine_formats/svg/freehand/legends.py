"""Legends: swatches and sample arrows, each with its meaning written beside it."""

from ruleengine import Box

from ..draft import DraftPart, Wire
from ..marks import Text
from ..proximity import meeting

# In pixels.
_SWATCH = 26  # The greatest height of a sample.
_LENGTH = 64  # Its width.
_BESIDE = 16  # Between a sample and its words.

_LEGEND = frozenset({"legend"})


def extract(
    parts: list[DraftPart], wires: list[Wire], free: list[Text], px: float
) -> tuple[list[Wire], list[Text], list[DraftPart]]:
    """Marks the swatches. Returns the other wires, the other free texts, and the legend's own."""
    linked = {end.part for wire in wires for end in wire.ends if all(e.part for e in wire.ends)}
    swatches = [p for p in parts if not p.texts and p not in linked and _is_sample(p.box, px)]
    arrows = [w for w in wires if _is_sample(w.figure.box, px) and not _joins_labels(w)]
    # A legend in a frame of its own has been taken for that frame's label.
    frames = {text: part for part in parts if part not in linked for text in part.texts}
    texts = [*free, *frames]
    samples = [*(part.box for part in swatches), *(wire.figure.box for wire in arrows)]
    beside = [Box(box.right, box.centre[1], 2 * _BESIDE * px, 0) for box in samples]
    starts = [Box(text.box.x, text.box.y, 0, text.box.height) for text in texts]
    words = meeting(beside, starts, texts)
    keyed = {part: found[0] for part, found in zip(swatches, words, strict=False) if found}
    shown = {w: found[0] for w, found in zip(arrows, words[len(swatches) :], strict=True) if found}
    if len({part.figures[0].paint for part in keyed}) + 2 * len(shown) < 2:
        return wires, free, []
    meanings = {*keyed.values(), *shown.values()}
    for part in (*keyed, *(frames[text] for text in meanings if text in frames)):
        part.traits, part.role = _LEGEND, "decoration"
    key = [DraftPart("", [], [text], "text", traits=_LEGEND) for text in free if text in meanings]
    return [w for w in wires if w not in shown], [t for t in free if t not in meanings], key


def _is_sample(box: Box, px: float) -> bool:
    return box.height <= _SWATCH * px and box.height / 2 <= box.width <= _LENGTH * px


def _joins_labels(wire: Wire) -> bool:
    first, second = (end.part for end in wire.ends)
    joins = first and second and first is not second
    return bool(joins and any(p and p.figures and p.texts for p in (first, second)))
