"""Links that cannot be seen, or whose heads cannot."""

from collections.abc import Iterator

from attrs import evolve

from ruleengine import (
    Box,
    Contacts,
    Diagram,
    Element,
    Finding,
    Item,
    Lettering,
    Link,
    Measured,
    Outcome,
    Paint,
    PaintAbove,
    Routes,
    Run,
    amount,
    rule,
)
from ruleengine.inputs.labels import label_box
from ruleengine.testing import element, link, sketch

from ..naming import called_in, link_called

_SHOWN = 20  # What a link needs on each side of its label, for a head and some line.


def _labelled(length: float) -> Diagram:
    words = Lettering((Run(Box(-30, -7, 60, 14), 11, "#000000", "#FFFFFF"),))
    label = {"name": "clean fruit", "label_box": Box(90 + length / 2, 23, 60, 14)}
    line = link("wash", "sort", (120, 30), (120 + length, 30), lettering=words, **label)
    return sketch(line, wash=(0, 0, 120, 60), sort=(120 + length, 0, 120, 60))


def _under_a_zone(order: int) -> Diagram:
    line = link("wash", "sort", (120, 30), (300, 30), order=order)
    hall = element(200, -30, 260, 120, paint=Paint("#F5F5F5"))
    return sketch(line, wash=(0, 0, 120, 60), hall=hall, sort=(300, 0, 120, 60))


@rule(
    "hidden-link",
    severity="error",
    family="routes",
    fires=[_labelled(64), _under_a_zone(order=0)],
    quiet=[_labelled(110), _under_a_zone(order=3)],
)
def hidden_link(routes: Routes, contacts: Contacts) -> Iterator[Outcome]:
    """Labels or shapes cover nearly all of a link, or cover its arrowhead.

    Usually a label's background covers its own short link, or a container is painted over a link
    that leads into it. If the arrowhead still shows, the finding is a warning. A port or a dot may
    cover the tip of a link.

    Cannot see: a link under a picture, a semi-transparent fill, a rotated label, or a symbol of
    unknown outline.
    """
    faults = [each for each in contacts.covered if each.is_fault]
    yield Measured("hidden_links", len(faults), of=len(routes.links))
    for line, cover, _, reason in faults:
        finding = _finding(routes, line, cover, head_only=reason == "hides-head")
        yield finding._replace(severity="warning") if reason == "leaves-only-head" else finding


def _finding(routes: Routes, line: Link, cover: Item, *, head_only: bool) -> Finding:
    name = link_called(evolve(line, name="") if cover is line else line, routes)
    over = called_in(routes.geometry, cover)
    message = f"{over} hides {'the head' if head_only else 'nearly all'} of {name}"
    evidence = {"cover": cover.id, "head_only": head_only}
    if isinstance(cover, Element) and cover.is_opaque and not cover.lettering.caption:
        edits = [PaintAbove(line.id, cover.id)] if cover.role == "container" else []
        correction = f"paint the link above {over}"
        return Finding(message, (line, cover), correction, evidence, edits=edits)
    box, correction = label_box(cover), "move the label off the link"
    if cover is line:
        across, down = (abs(a - b) for a, b in zip(line.points[0], line.points[-1], strict=True))
        needed = (box.width if across > down else box.height) + 2 * _SHOWN
        correction += f", or make the link {amount(needed)} long"
    subjects = (line,) if cover is line else (line, cover)
    return Finding(f"the label {message}", subjects, correction, evidence, box=box)
