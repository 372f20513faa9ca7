"""Elements and labels that cannot be seen."""

from collections import defaultdict
from collections.abc import Iterator

from ruleengine import (
    Contacts,
    Element,
    Finding,
    Geometry,
    Measured,
    Outcome,
    Paint,
    PaintAbove,
    amount,
    called,
    listed,
    rule,
)
from ruleengine.testing import element, sketch

from ..moves import best_move_away, describe_move

_ZONE = element(0, 0, 200, 120, paint=Paint(fill="#FFFFFF"))
_HARMLESS_REASONS = "copy-on-top", "replaces-several"
_LEDGER = (40, 40, 120, 60)


@rule(
    "hidden-element",
    severity="error",
    family="space",
    structural=True,
    fires=[sketch(ledger=_LEDGER, finance=_ZONE), sketch(ledger=_LEDGER, billing=_LEDGER)],
    quiet=[
        sketch(finance=_ZONE, ledger=_LEDGER),
        sketch(ledger=_LEDGER, finance=_ZONE | {"paint": Paint(fill="none")}),
    ],
)
def hidden_element(geometry: Geometry, contacts: Contacts) -> Iterator[Outcome]:
    """An element, or its label, is completely hidden under another element.

    It fires when an opaque element completely covers a node, a named container, or the label of
    either. Partial cover is reported by `overlap`. Two nodes with the same position and size always
    fire it, whatever their fills. There is one finding for each covering element.

    These pass, because the reader loses nothing:

    - A picture laid over another, whose caption still shows.
    - An element under one or two copies of itself.
    - Several unlinked elements under one box that is fitted exactly over them.

    The last two are listed as information.

    Cannot see: what is hidden under a picture, under a symbol of unknown outline, or under several
    elements together; any cover where the fill or the paint order is not known.
    """
    hidden = [each for each in contacts.hidden if each.is_fault]
    yield Measured("hidden_elements", len(hidden), of=len(geometry.elements))
    causes = defaultdict(list)
    for cover, lower, _, reason in sorted(hidden, key=lambda each: geometry.row(each.second)):
        causes[geometry.row(cover), reason == "hides-label"].append(lower)
    for (row, labels_only), covered in causes.items():
        yield _finding(geometry, geometry.elements[row], covered, labels_only)
    if copies := [each.second for each in contacts.hidden if each.reason in _HARMLESS_REASONS]:
        yield Finding(
            f"the file holds elements that lie under a copy or a replacement: {listed(copies)}",
            copies,
            "delete them, and keep their links",
            {"hidden": [copy.id for copy in copies]},
            severity="info",
            grouped=True,
        )


def _finding(
    geometry: Geometry, cover: Element, covered: list[Element], labels_only: bool
) -> Finding:
    over, under = geometry.box(cover), geometry.box(covered[0])
    is_backdrop = not labels_only and not under.holds(over, geometry.slack)
    if is_backdrop:
        correction = f"paint {called(cover)} behind {listed(covered)}"
    else:
        in_the_way = covered[0].label_box if labels_only and covered[0].role != "node" else None
        move = best_move_away(geometry, cover, in_the_way or under)
        correction = f"move {called(cover)} {describe_move(move)}"
    return Finding(
        f"{called(cover)} ({amount(over.width)} x {amount(over.height)}) hides "
        f"{'the label of ' * labels_only}{listed(covered)}",
        (*covered, cover),
        correction,
        {"cover": cover.id, "hidden": [e.id for e in covered], "labels_only": labels_only},
        edits=[PaintAbove(e.id, cover.id) for e in reversed(covered) if is_backdrop],
    )
