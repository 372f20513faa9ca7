"""The extent of a label, from the lines that a render draws for it."""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve

from ruleengine import Box, Element, Item, Link, Run

from ..svg.labels import error_of, is_stereotype
from .matching import SLACK, RenderMatch
from .scene import RenderedShape, TextLine, ink_of, letters

AnyItem = TypeVar("AnyItem", bound=Item)


def labelled(element: Element, row: int, matching: RenderMatch, padding: float) -> Element | None:
    """The element with its label as drawn, or None if the render does not show that reliably."""
    outline, stretch = matching.outlines[row], matching.labels.get(row)
    if not stretch or matching.name_counts[matching.names[row]] > 1:
        return None
    # What room a path leaves for text cannot be told from its bounds.
    if outline.tag == "path" and element.shape in ("rectangle", "unknown"):
        return element if element.label_box else None
    name = matching.lines(stretch)
    lines = [*name, *(line for line in outline.lines if _counts(line, name, outline))]
    if element.label_box and not _are_exact(lines):
        return element
    element = _lettered(element, lines, matching)
    assert element.label_box
    room, lettering = matching.fit.to_diagram(outline.box), element.lettering
    first = matching.fit.to_diagram(name[0].box)
    lettering = evolve(lettering, caption=not room.grown(SLACK).holds(Box(*first.centre, 0, 0)))
    if outline.tabbed:  # A tab sets its name against the left edge by design.
        left = min(room.x, element.label_box.x - padding)
        lettering = evolve(lettering, area=Box(left, room.y, room.right - left, room.height))
    return evolve(element, lettering=lettering)


def link_labelled(link: Link, matching: RenderMatch) -> Link:
    """A link's label is found only if its name is unique, and the render shows it once."""
    name = letters(link.name)
    stretches = matching.spelled.get(name, [])
    is_unique = len(stretches) == matching.link_name_counts[name] + matching.name_counts[name] == 1
    if link.label_box or not (is_unique and link.drawn and matching.is_aligned):
        return link
    return _lettered(link, matching.lines(stretches[0]), matching)


def _counts(line: TextLine, name: Sequence[TextLine], outline: RenderedShape) -> bool:
    """A stereotype is part of the label. A compartment has its own margin: only a spill counts."""
    if name[0].order <= line.order <= name[-1].order:
        return False
    if line.order < name[0].order and is_stereotype(line.letters):
        return True
    return not outline.box.holds(line.box, 0.001)


def _are_exact(lines: Sequence[TextLine]) -> bool:
    return not any(span.error for line in lines for span in line.spans)


def _lettered(item: AnyItem, lines: Sequence[TextLine], matching: RenderMatch) -> AnyItem:
    fit, spans = matching.fit, [span for line in lines for span in line.spans]
    box = fit.to_diagram(Box.union(line.box for line in lines))
    x, y = box.centre
    runs = tuple(
        Run(
            fit.to_diagram(ink_of(span)).moved(-x, -y),
            span.size / fit.scale,
            span.color,
            span.background,
            span.bold,
            span.text.strip(),
        )
        for span in spans
    )
    error, shares = error_of(spans)
    lettering = evolve(
        item.lettering, runs=runs, rotation=0, error=error / fit.scale, error_shares=shares
    )
    return evolve(item, label_box=box, lettering=lettering)
