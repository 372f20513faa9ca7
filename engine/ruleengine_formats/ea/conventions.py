"""What Enterprise Architect's coordinates and element types mean, wherever they are stored."""

from collections.abc import Sequence
from statistics import mode

from attrs import evolve

from ruleengine import Box, Diagram, Element, Role, RuleSettings
from ruleengine.inputs import BoxIndex, bounds_of

BLANK = Diagram(tolerance=0, label_padding=8, separate_link_ids=True, formal=True)
LABELS_HIDDEN = {
    "missing-connector-labels": RuleSettings(
        enabled=False, reason="The diagram hides its connector labels."
    )
}

HOLLOW = (
    "activitypartition",
    "boundary",
    "expansionregion",
    "interactionfragment",
    "interruptibleactivityregion",
)
_EMBEDDED = (
    "actionpin",
    "activityparameter",
    "entrypoint",
    "exitpoint",
    "expansionnode",
    "objectnode",
    "port",
    "providedinterface",
    "requiredinterface",
)
_ON_LIFELINES = ("interactionfragment", "interactionoccurrence", "interactionstate")
_TITLES = ("text", "note", "boundary")
_LIFELINE_HEAD = 50


def box_of(left: float, top: float, right: float, bottom: float) -> Box:
    """The y axis points up, and the page hangs below zero."""
    return Box.around((left, 0 - top), (right, 0 - bottom))  # Plain negation would give -0.0.


def role_of(kind: str) -> Role:
    if kind.casefold() in (*HOLLOW, "package", "grouping"):
        return "container"
    return "attachment" if kind.casefold() in (*_EMBEDDED, *_ON_LIFELINES) else "node"


def traits_of(kind: str) -> frozenset[str]:
    return frozenset({"title"} if kind.casefold() in _TITLES else ())


def hosted(elements: Sequence[Element]) -> tuple[Element, ...]:
    """Each port, pin or fragment with no host is given the smallest element whose edge it is on."""
    guests = [(row, e.box) for row, e in enumerate(elements) if e.box and _wants_host(e)]
    if not guests:
        return tuple(elements)
    hosts = [(e, e.box) for e in elements if e.box and not _wants_host(e)]
    index = BoxIndex(bounds_of(box for _, box in hosts))
    asked, met = index.query(bounds_of(box for _, box in guests))
    result = list(elements)
    for guest, found in sorted(zip(asked, met, strict=True), key=lambda p: -hosts[p[1]][1].area):
        (row, box), (host, room) = guests[guest], hosts[found]
        if not room.holds(box.grown(1)):
            result[row] = evolve(elements[row], host=host.id)
    return tuple(result)


def _wants_host(element: Element) -> bool:
    return element.host is None and element.kind.casefold() in (*_EMBEDDED, *_ON_LIFELINES)


def with_lifelines(elements: Sequence[Element]) -> list[Element]:
    """On a sequence diagram a lifeline's rectangle spans its whole line. Only its head is solid.

    Lifelines hang from the diagram's top margin, which its author may set.
    """
    nodes = {row: e.box for row, e in enumerate(elements) if e.box and _may_be_lifeline(e)}
    tall = {row: box for row, box in nodes.items() if box.height > _LIFELINE_HEAD}
    margin = mode(box.y for box in tall.values()) if tall else 0
    result = list(elements)
    for row, box in tall.items():
        if box.y == margin:
            head = Box(0, 0, 1, _LIFELINE_HEAD / box.height)
            result[row] = evolve(elements[row], shape="polygon", polygon=head.corners)
    return result


def _may_be_lifeline(element: Element) -> bool:
    return element.role == "node" and not element.traits
