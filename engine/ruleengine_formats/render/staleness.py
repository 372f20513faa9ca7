"""The signs that a render was made before the diagram's last change, or from another diagram."""

from collections.abc import Iterator
from itertools import chain, islice
from math import dist

from ruleengine import Box, Problem, called
from ruleengine.inputs import BoxIndex, bounds_of

from .links import link_differences
from .matching import SLACK, RenderMatch, same_size
from .scene import RenderedShape

_LISTED_AT_MOST = 20
_LONGEST_NAME = 80  # Longer text is prose, which a renderer may bullet, number or cut short.
_BULLETS = "•◦▪-.…)0123456789"
_LEAST_ELEMENT = Box(0, 0, 40, 30)  # A framed link label is smaller.


def differences(matching: RenderMatch) -> list[Problem]:
    elements = ((matching.diagram.elements[row], how) for row, how in element_differences(matching))
    found = ((f"{called(element)} {how}", element.id) for element, how in elements)
    signs = list(islice(chain(found, _unknown_boxes(matching)), _LISTED_AT_MOST))
    fixes = ("export the SVG again, with the diagram reloaded",)
    return [
        Problem("render/stale", f"the render is stale: {message}", subject=subject, fixes=fixes)
        for message, subject in signs or islice(link_differences(matching), _LISTED_AT_MOST)
    ]


def element_differences(matching: RenderMatch) -> Iterator[tuple[int, str]]:
    """The row of each element that the render shows otherwise, and how."""
    for row in matching.boxes:
        is_solid = matching.diagram.elements[row].role in ("node", "container")
        if is_solid and (difference := _difference(row, matching)):
            yield row, difference


def _difference(row: int, matching: RenderMatch) -> str | None:
    name, outline = matching.names[row], matching.outlines.get(row)
    if len(name) > _LONGEST_NAME and outline and outline.is_box and outline.lines:
        is_shown = any(line.letters.strip(_BULLETS) in name for line in outline.lines)
        return None if is_shown else f"is labelled {_heading(outline)} there"
    if not 0 < len(name) <= _LONGEST_NAME:
        return None
    if not outline and (misplaced := _misplaced(row, matching)):
        return misplaced
    if not matching.is_aligned:
        return None if name in matching.spelled else "is not in it"
    if row in matching.labels or name in matching.letters_on(row):
        return None
    if outline:  # A symbol need not show its name, but a box with text in it does.
        is_renamed = outline.is_box and outline.lines
        return f"is labelled {_heading(outline)} there" if is_renamed else None
    if matching.diagram.elements[row].shape == "unknown":
        return None
    return "is drawn somewhere else" if name in matching.spelled else "is not in it"


def _misplaced(row: int, matching: RenderMatch) -> str | None:
    """For an element with no outline in its place: the outline that bears its name instead."""
    stored = matching.boxes[row]
    is_plain = matching.diagram.elements[row].shape == "rectangle"
    for holder in matching.holders.get(row, ()):
        drawn = matching.fit.to_diagram(holder.box)
        bears_name = matching.names[row] in "".join(line.letters for line in holder.lines)
        # Such as the front of a cube.
        is_part = stored.holds(drawn, SLACK) and dist(stored[:2], drawn[:2]) > SLACK
        is_its_box = is_plain and holder.is_box and bears_name and holder not in matching.taken
        if same_size(drawn, stored) or (is_its_box and not is_part):
            return f"is drawn {_place(drawn)}, not {_place(stored)}"
    return None


def _heading(outline: RenderedShape) -> str:
    return f'"{"".join(span.text for span in outline.lines[0].spans):.60}"'


def _place(box: Box) -> str:
    return f"{box.width:.0f} x {box.height:.0f} at {box.x:.0f}, {box.y:.0f}"


def _unknown_boxes(matching: RenderMatch) -> Iterator[tuple[str, None]]:
    """Stroked boxes with text in them, drawn where the diagram has nothing."""
    if not matching.is_aligned and matching.boxes:
        return
    boxes = [
        (outline, box)
        for outline in matching.scene.outlines
        if outline.is_box and outline.lines and outline.paint.stroke != "none"
        if (box := matching.fit.to_diagram(outline.box)).width >= _LEAST_ELEMENT.width
        and box.height >= _LEAST_ELEMENT.height
    ]
    labels = (item.label_box for item in (*matching.diagram.elements, *matching.diagram.links))
    index = BoxIndex(bounds_of((*matching.boxes.values(), *filter(None, labels))))
    explained = set(index.query(bounds_of(box for _, box in boxes))[0].tolist())
    for place, (outline, _) in enumerate(boxes):
        if place not in explained:
            yield f"it shows a box {_heading(outline)} that the diagram does not have", None
