"""The signs that a render was made before the diagram's last change, or from another diagram."""

from collections.abc import Iterator

from ruleengine import Box, BoxIndex, Problem, bounds_of, called

from .matching import SLACK, Matching, same_size

_LONGEST_NAME = 80  # Longer text is prose, which a renderer may bullet, number or cut short.
_LEAST_ELEMENT = Box(0, 0, 40, 30)  # A framed link label is smaller.


def differences(matching: Matching) -> list[Problem]:
    found = [
        (f"{called(element)} {difference}", element.id)
        for row in matching.boxes
        if (element := matching.diagram.elements[row]).role in ("node", "container")
        and (difference := _difference(row, matching))
    ]
    return [
        Problem(
            "render/stale",
            f"the render is stale: {message}",
            subject=subject or None,
            fixes=("export the SVG again, with the diagram reloaded",),
        )
        for message, subject in (*found, *_strays(matching))
    ]


def _difference(row: int, matching: Matching) -> str | None:
    name, stored = matching.names[row], matching.boxes[row]
    if not 0 < len(name) <= _LONGEST_NAME:
        return None
    if outline := matching.outlines.get(row):
        shown = "".join(line.letters for line in outline.lines)
        if row in matching.labels or not outline.is_box or not shown or name in shown:
            return None
        return f'is labelled "{"".join(span.text for span in outline.lines[0].spans):.60}" there'
    for holder in matching.holders.get(row, ()):
        drawn = matching.fit.to_diagram(holder.box)
        is_in_place = max(abs(drawn.x - stored.x), abs(drawn.y - stored.y)) <= SLACK
        if same_size(drawn, stored) and not is_in_place:
            return f"is drawn at {drawn.x:g}, {drawn.y:g}, not at {stored.x:g}, {stored.y:g}"
        if holder.is_box and (is_in_place or not matching.is_aligned) and holder.lines:
            size = f"{drawn.width:g} x {drawn.height:g}"
            return f"is drawn at a size of {size}, not {stored.width:g} x {stored.height:g}"
    is_shown = row in matching.labels if matching.is_aligned else name in matching.spelled
    if is_shown or (matching.is_aligned and matching.diagram.elements[row].shape == "unknown"):
        return None
    return "is drawn somewhere else" if name in matching.spelled else "is not in it"


def _strays(matching: Matching) -> Iterator[tuple[str, str]]:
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
    index = BoxIndex(bounds_of(matching.boxes.values()))
    explained = set(index.query(bounds_of(box for _, box in boxes))[0].tolist())
    for place, (outline, _) in enumerate(boxes):
        if place not in explained:
            text = "".join(span.text for span in outline.lines[0].spans)
            yield f'it shows a box "{text:.60}" that the diagram does not have', ""
