"""Labels that run into other labels, or onto other elements."""

from collections import defaultdict
from collections.abc import Iterator

from ruleengine import (
    Box,
    Contacts,
    Diagram,
    Element,
    Finding,
    Geometry,
    Item,
    Labels,
    Measured,
    Outcome,
    called,
    in_file_units,
    listed,
    rule,
)
from ruleengine.inputs.contacts import Contact
from ruleengine.inputs.labels import label_box
from ruleengine.testing import element, link, sketch

from ..moves import describe_move, separating_moves

_GAP = 2
_VERBS = {
    "overprint": "is printed on",
    "words-on-words": "lies on that of",
    "labels-touch": "runs into",
    "label-on-node": "lies on",
}
_UNREADABLE = "overprint", "words-on-words", "words-covered"


def _notes(apart: float) -> Diagram:
    boxes = {"First draft": Box(0, 0, 50, 14), "Final copy": Box(apart, 0, 54, 14)}
    return sketch(**{name: element(*b, role="text", label_box=b) for name, b in boxes.items()})


@rule(
    "label-collision",
    severity="warning",
    family="text",
    fires=[
        _notes(30),
        sketch(link("a", "b", name="pays", label_box=Box(70, 10, 40, 14)), a=(0, 0, 90, 40)),
    ],
    quiet=[_notes(70), _notes(51)],
)
def label_collision(labels: Labels, contacts: Contacts) -> Iterator[Outcome]:
    """A label runs into another label, or a link's label or a caption lies on a node.

    It is an error if text cannot be read, because two labels are printed on each other or a shape
    covers a part of one. There is one finding for each label that should move.

    Bare text may lie on an element, and a huge letter behind other text counts as decoration.
    Labels that touch only because their boxes overlap are left to `overlap`.

    Cannot see: a label on a picture, unless it is near the picture's centre.
    """
    clashes: dict[int, dict[int, Contact[Item, Item]]] = defaultdict(dict)
    for each in contacts.words:
        if each.is_fault:
            known = clashes[id(each.first)].get(id(each.second))
            if not known or each.reason in _UNREADABLE:
                clashes[id(each.first)][id(each.second)] = each
    yield Measured("labels_colliding", len(clashes), of=len(labels.owners))
    for found in clashes.values():
        yield _finding(labels.geometry, list(found.values()))


def _finding(geometry: Geometry, clashes: list[Contact[Item, Item]]) -> Finding:
    clashes.sort(key=lambda each: each.reason not in _UNREADABLE)
    owner, others = clashes[0].first, [each.second for each in clashes]
    box = label_box(owner)
    obstacle = Box.around(
        *(point for each in clashes for point in _obstacle(geometry, each).corners)
    )
    shift = separating_moves(box, obstacle, _GAP)[0]
    return Finding(
        f"the label {called(owner)} {_VERBS.get(clashes[0].reason, 'lies under')} {listed(others)}",
        (owner, *others),
        f"move the label {called(owner)} {describe_move(shift)}",
        in_file_units({"label_box": box, "other_box": obstacle, "move": shift})
        | {"out_of_sight": clashes[0].reason == "label-out-of-sight"},
        severity="error" if clashes[0].reason in _UNREADABLE else None,
        box=box,
    )


def _obstacle(geometry: Geometry, clash: Contact[Item, Item]) -> Box:
    if isinstance(clash.second, Element) and clash.reason not in ("overprint", "labels-touch"):
        return geometry.box(clash.second)
    return label_box(clash.second)
