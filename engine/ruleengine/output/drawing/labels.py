"""Labels as SVG. Each run is fitted to its measured box, whatever fonts the viewer has."""

from ..._model import Box, Element, Item, Point, Run
from ..markup import escaped
from .pen import colour, placed, turned, view

SIZE = 12
_TEXT = "#0F172A"
_BASELINE = 0.35  # From the middle of a line down to its baseline, in font sizes.
_LINE = 1.2 * SIZE


def label(item: Item, box: Box | None) -> str:
    """The label of an item. One that was never measured is set in the item's `box`."""
    runs, lettering = item.lettering.runs, item.lettering
    if not (item.label_box and runs and all(run.text for run in runs)):
        return _unmeasured(item, box)
    centre = item.label_box.centre
    markup = "".join([_backing(run, centre) for run in runs] + [_run(run, centre) for run in runs])
    markup = turned(markup, lettering.rotation, centre)
    if not isinstance(item, Element) or item.rotation:
        return markup
    if lettering.clipped and (window := lettering.area or box):
        markup = f"<svg {placed(window)} {view(window)}>{markup}</svg>"
    return markup


def _backing(run: Run, centre: Point) -> str:
    if not run.background:
        return ""
    return f'<rect {placed(run.box.moved(*centre))} fill="{colour(run.background, "none")}"/>'


def _run(run: Run, centre: Point) -> str:
    x, y, width, height = run.box
    baseline = centre[1] + y + height / 2 + _BASELINE * run.size
    weight = ' font-weight="bold"' * run.bold
    return (
        f'<text x="{centre[0] + x:.1f}" y="{baseline:.1f}" font-size="{run.size:g}"{weight}'
        f' fill="{colour(run.color, _TEXT)}" textLength="{width:.1f}"'
        f' lengthAdjust="spacingAndGlyphs">{escaped(run.text)}</text>'
    )


def _unmeasured(item: Item, box: Box | None) -> str:
    if not item.name or not (place := item.label_box or box):
        return ""
    lines, (x, middle) = item.name.split("\n"), place.centre
    heads = not item.label_box and isinstance(item, Element) and item.role == "container"
    first = place.y + _LINE if heads else middle - _LINE * (len(lines) - 1) / 2
    return "".join(
        f'<text x="{x:.1f}" y="{first + row * _LINE + _BASELINE * SIZE:.1f}" fill="{_TEXT}"'
        f' text-anchor="middle">{escaped(line)}</text>'
        for row, line in enumerate(lines)
    )
