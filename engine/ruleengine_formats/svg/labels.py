"""Texts as the label of an element or a link."""

from collections.abc import Sequence

from ruleengine import Box, Lettering, Run
from ruleengine.reading.arithmetic import turned
from ruleengine.reading.text import ASCENT_ERROR, Sides, as_shares

from .marks import Figure, PlacedSpan, Text

_NO_LETTERING = Lettering()


def label_of(
    texts: Sequence[Text],
    box: Box | None = None,
    backdrop: str | None = None,
    panels: Sequence[Figure] = (),
) -> tuple[str, Box | None, Lettering]:
    """The name, the label box and the lettering of these texts.

    `box` is the label's box where the file states one. Behind the text is the last of `panels`
    that it lies on, or else the colour `backdrop`.
    """
    if not texts:
        return "", None, _NO_LETTERING
    spans = [span for text in texts for span in text.spans if span.text.strip()]
    error, shares = error_of([] if box else spans)
    box = box or Box.union(text.box for text in texts)
    rotation = spans[0].rotation if len({span.rotation for span in spans}) == 1 else 0
    runs = tuple(
        Run(
            _relative(span, box, rotation),
            span.size,
            span.color,
            span.background or (_behind(span, panels) if panels else None) or backdrop,
            span.bold,
            span.text,
        )
        for span in spans
    )
    return in_reading_order(texts), box, Lettering(runs, rotation, error, error_shares=shares)


def error_of(spans: Sequence[PlacedSpan]) -> tuple[float, Sides]:
    """A label's `error` and `error_shares`. A line's place is stated, but not its length."""
    left = max((span.error_at(0) for span in spans), default=0)
    right = max((span.error_at(1) for span in spans), default=0)
    upright = max((min(span.error, ASCENT_ERROR * span.size) for span in spans), default=0)
    return as_shares(left, upright, right, upright)


def in_reading_order(texts: Sequence[Text]) -> str:
    """The texts in reading order. Those that stand side by side share a line."""
    if len(texts) == 1:
        return texts[0].content
    lines: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box.centre[1]):
        if lines and text.box.centre[1] - lines[-1][0].box.centre[1] < text.spans[0].size / 3:
            lines[-1].append(text)
        else:
            lines.append([text])
    return "\n".join(
        " ".join(text.content for text in sorted(line, key=lambda text: text.box.x))
        for line in lines
    )


def is_stereotype(line: str) -> bool:
    return line.startswith(("«", "<<"))


def paragraphs(texts: Sequence[Text]) -> list[list[Text]]:
    """The texts, split wherever one does not adjoin the one before it."""
    found: list[list[Text]] = []
    for text in texts:
        if found and _adjoins(text, found[-1]):
            found[-1].append(text)
        else:
            found.append([text])
    return found


def _adjoins(text: Text, paragraph: list[Text]) -> bool:
    mine, theirs = text.box.grown(text.spans[0].size / 2), Box.union(t.box for t in paragraph[-8:])
    across = mine.x < theirs.right and theirs.x < mine.right
    return across and mine.y < theirs.bottom and theirs.y < mine.bottom


def _relative(span: PlacedSpan, label: Box, rotation: float) -> Box:
    box = span.box if rotation else span.bounds
    x, y = turned(box.centre, -rotation, label.centre)
    left, top = x - label.centre[0] - box.width / 2, y - label.centre[1] - box.height / 2
    return Box(left, top, box.width, box.height)


def _behind(span: PlacedSpan, panels: Sequence[Figure]) -> str | None:
    centre = Box(*span.box.centre, 0, 0)
    return next((p.paint.fill for p in reversed(panels) if p.box.holds(centre)), None)
