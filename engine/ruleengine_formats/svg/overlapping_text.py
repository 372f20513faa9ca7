"""Texts that are printed on each other within one label, which would hide them from the rules."""

from attrs import evolve

from ruleengine import Box

from .marks import PlacedSpan, Text

_NEIGHBOURS = 16  # In a line. No more are compared, so that the work stays in step with the text.
_SAME_LINE = 0.6  # In ems. Lines that are set closer than this run into each other.
_KERNING = 0.3  # In ems. Letters that are placed one by one may overlap by this much.


def split_off_overprinted(texts: list[Text]) -> tuple[list[Text], list[Text]]:
    """Two lists: the texts without the spans that overlap earlier ones, and those spans."""
    spans = [span for text in texts for span in text.spans]
    strays = _strays(spans) if len(spans) > 1 else set()
    if not strays:
        return texts, []
    kept = ((text, [span for span in text.spans if id(span) not in strays]) for text in texts)
    return (
        [_with(text, own) for text, own in kept if any(span.text.strip() for span in own)],
        [_with(text, [span]) for text in texts for span in text.spans if id(span) in strays],
    )


def _strays(spans: list[PlacedSpan]) -> set[int]:
    level = [
        (row, span) for row, span in enumerate(spans) if span.text.strip() and not span.rotation
    ]
    level.sort(key=lambda pair: pair[1].box.centre[1])
    strays = set()
    for at, (row, span) in enumerate(level):
        for other_row, other in level[at + 1 : at + 1 + _NEIGHBOURS]:
            size = min(span.size, other.size)
            if other.box.centre[1] - span.box.centre[1] >= _SAME_LINE * span.size:
                break
            if _overlap(span, other) > _KERNING * size and not _is_shadow(span, other):
                strays.add(id(span if row > other_row else other))
    return strays


def _overlap(one: PlacedSpan, other: PlacedSpan) -> float:
    left, right = (one, other) if one.box.x <= other.box.x else (other, one)
    return -left.box.gap(right.box, 0) - left.error_at(1) - right.error_at(0)


def _is_shadow(one: PlacedSpan, other: PlacedSpan) -> bool:
    return one.text == other.text and one.box.holds(other.box, one.size / 4)


def _with(text: Text, spans: list[PlacedSpan]) -> Text:
    box = Box.union(span.bounds for span in spans if span.text.strip())
    return evolve(text, spans=tuple(spans), box=box)
