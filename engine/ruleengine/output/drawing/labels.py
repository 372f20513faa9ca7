"""Labels as SVG. Each run is fitted to its measured box, whatever fonts the viewer has."""

import re

from ..._model import Box, Element, Item, Point, Run
from ..markup import escaped
from .attributes import box_attributes, colour, rotated, view_box

SIZE = 12
_TEXT = "#0F172A"
_BASELINE = 0.35  # From the middle of a line down to its baseline, in font sizes.
_GUESSED = 'fill="#475569" font-style="italic"'
_GUESSED_SIZES = SIZE, 10, 8, 6
_GUESSED_LETTERS = 2000
NOTE = 360, 20
"""The width and height of the note on guessed labels."""


def label(item: Item, box: Box | None) -> str:
    """The label of an item. One that was never measured is guessed, in the item's `box`."""
    runs, lettering = item.lettering.runs, item.lettering
    if is_guessed(item):
        return _guess(item, place) if (place := item.label_box or box) else ""
    if not (item.label_box and runs):
        return ""
    centre = item.label_box.centre
    markup = "".join([_backing(run, centre) for run in runs] + [_run(run, centre) for run in runs])
    markup = rotated(markup, lettering.rotation, centre)
    if not isinstance(item, Element) or item.rotation:
        return markup
    if lettering.clipped and (window := lettering.area or box):
        markup = f"<svg {box_attributes(window)} {view_box(window)}>{markup}</svg>"
    return markup


def _backing(run: Run, centre: Point) -> str:
    if not run.background:
        return ""
    return (
        f'<rect {box_attributes(run.box.moved(*centre))} fill="{colour(run.background, "none")}"/>'
    )


def _run(run: Run, centre: Point) -> str:
    x, y, width, height = run.box
    baseline = centre[1] + y + height / 2 + _BASELINE * run.size
    words = re.sub("^ | $| (?= )", "\xa0", run.text)  # SVG would drop these spaces.
    weight = ' font-weight="bold"' * run.bold
    return (
        f'<text x="{centre[0] + x:.1f}" y="{baseline:.1f}" font-size="{run.size:g}"{weight}'
        f' fill="{colour(run.color, _TEXT)}" textLength="{width:.1f}"'
        f' lengthAdjust="spacingAndGlyphs">{escaped(words)}</text>'
    )


def is_guessed(item: Item) -> bool:
    """It has a label that no reader laid out, and that it has not passed on to another item."""
    runs = item.lettering.runs
    is_measured = item.label_box and runs and all(run.text for run in runs)
    return bool(item.name) and not is_measured and "label_box" not in item.inferred


def _guess(item: Item, box: Box) -> str:
    """Kept inside the box, since spilling out would show a fault that nobody has measured."""
    from ...reading.text import Font, lay_out

    words = item.name[:_GUESSED_LETTERS]
    for size in _GUESSED_SIZES:
        block = lay_out(words, Font("Arial", size), width=max(box.width - 4, size))
        if block.width <= box.width and block.height <= box.height:
            break
    is_title = not item.label_box and isinstance(item, Element) and item.role == "container"
    spare = max(box.height - block.height, 0)
    top = box.y + (min(spare, 4) if is_title else spare / 2)
    lines = (
        f'<text x="{box.centre[0]:.1f}" y="{top + run.box.centre[1] + _BASELINE * size:.1f}">'
        f"{escaped(run.text)}</text>"
        for run in block.runs
    )
    looks = f'{_GUESSED} font-size="{size}" text-anchor="middle"'
    return f"<svg {box_attributes(box)} {view_box(box)} {looks}>{''.join(lines)}</svg>"


def guess_note(page: Box) -> str:
    """At the foot of the page, in the room that `NOTE` asks for."""
    words = "Labels in grey italics are guesses. Their fit was not judged."
    return f'<text x="{page.x + 16:.1f}" y="{page.bottom - 12:.1f}" {_GUESSED}>{words}</text>'
