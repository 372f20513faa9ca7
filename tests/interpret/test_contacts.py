"""Each reason for a verdict: a case that has it, and the near misses that are faults."""

import pytest

from ruleengine import Box, Contacts, Geometry, Labels, Lettering, Paint, Routes
from ruleengine.interpret.stage import interpret
from ruleengine.testing import element, link, sketch

STATED = {"unstated": frozenset()}
WHITE = Paint("#FFFFFF")
A, B = (0, 0, 120, 60), (80, 30, 120, 60)
PAYS = link("a", "b", (120, 30), (500, 30))
ENDS = {"a": A, "b": (500, 0, 120, 60)}
ON_LINK = (240, 10, 120, 60)


def drawn(*links, **elements):
    """The roles are as given."""
    return sketch(STATED, *links, **elements)


def having(*traits):
    return {"traits": frozenset(traits)}


def zone(*box, **fields):
    return element(*box, **{"role": "container", "paint": WHITE, **fields})


def text(*box, **fields):
    return element(*box, role="text", label_box=Box(*box), **fields)


def captioned(*box, label):
    return element(*box, label_box=Box(*label), lettering=Lettering(caption=True))


def tints(opacity):
    paint = Paint("#FF0000", opacity=opacity)
    return drawn(a=element(*A, paint=paint), b=element(*B, paint=paint))


def grouped(*links):
    return drawn(*links, a=element(*A, group="g"), b=element(*B, group="g"))


def child(*box, parent=None, **fields):
    return drawn(zone=parent or zone(0, 0, 300, 200), it=element(*box, parent="zone", **fields))


ZONE, TITLED = zone(0, 0, 300, 200), zone(0, 0, 300, 200, label_box=Box(110, 5, 80, 14))
ACROSS = (200, 100, 300, 200)

# The case first, and then its near misses.
MEANT = {
    "own-part": [drawn(a=A, b=element(*B, host="a")), drawn(a=A, b=B)],
    "one-group": [grouped(), grouped(link("a", "b"))],
    "callout": [drawn(a=A, b=element(*B, **having("note"))), drawn(a=A, b=B)],
    "attachment": [
        drawn(a=A, b=element(80, 30, 80, 60, role="attachment")),
        drawn(a=A, b=element(80, 30, 84, 60, role="attachment")),
    ],
    "two-tints": [tints(0.89), tints(0.9)],
    "see-through-zone": [
        drawn(a=ZONE, b=zone(*ACROSS, paint=Paint("none"))),
        drawn(a=ZONE, b=zone(*ACROSS)),
    ],
    "unlike-zones": [
        drawn(a=ZONE, b=zone(*ACROSS, paint=Paint("#FFFFFF", dashed=True))),
        drawn(a=ZONE, b=zone(*ACROSS)),
    ],
    "across-a-border": [
        drawn(zone=ZONE, it=(250, 50, 150, 100)),
        drawn(zone=ZONE, it=(250, 50, 160, 100)),
        drawn(zone=TITLED, it=element(60, -40, 120, 60, paint=WHITE)),
        drawn(zone=zone(0, 0, 300, 200, **having("walled")), it=(250, 50, 150, 100)),
    ],
    "filled-by-its-parts": [
        drawn(a=A, b=element(*A, paint=WHITE, parent="a")),
        drawn(a=A, b=element(*A, paint=WHITE)),
    ],
    "panel-over-zone": [
        drawn(zone=TITLED, it=element(100, 0, 100, 30, paint=WHITE, role="decoration")),
        drawn(zone=TITLED, it=element(100, 0, 100, 30, paint=WHITE)),
    ],
    "unpainted-parent": [
        child(400, 0, 120, 60, parent=zone(0, 0, 300, 200, paint=Paint("none", "none"))),
        child(400, 0, 120, 60),
    ],
    "free-to-leave": [
        child(400, 0, 120, 60, role="text"),
        child(400, 0, 120, 60, role="text", **having("row")),
    ],
    "gate": [child(274, 50, 60, 60, **having("icon")), child(278, 50, 60, 60, **having("icon"))],
    "adopted-peer": [
        child(-10, 10, 240, 190, parent=zone(0, 0, 300, 200, name="")),
        child(-10, 10, 230, 190, parent=zone(0, 0, 300, 200, name="")),
    ],
    "drawn-line": [
        drawn(link("a", "b", *PAYS.points, **having("line")), **ENDS, it=ON_LINK),
        drawn(PAYS, **ENDS, it=ON_LINK),
    ],
    "own-end": [
        drawn(PAYS, **ENDS, it=element(*ON_LINK, host="a")),
        drawn(PAYS, **ENDS, it=ON_LINK),
    ],
    "backdrop": [
        drawn(PAYS, **ENDS, it=(200, 0, 200, 200), member=(240, 100, 120, 60)),
        drawn(PAYS, **ENDS, it=(200, 0, 200, 200)),
    ],
    "ends-on-it": [
        drawn(link("a", None, (120, 30), (300, 30)), a=A, it=ON_LINK),
        drawn(link("a", None, (120, 30), (400, 30)), a=A, it=ON_LINK),
    ],
    "reprint": [
        drawn(a=text(0, 0, 60, 14), b=text(1, 0, 60, 14, name="a")),
        drawn(a=text(0, 0, 60, 14), b=text(3, 0, 60, 14, name="a")),
    ],
    "text-on-shape": [
        drawn(a=element(*A, paint=WHITE), it=text(90, 40, 80, 14)),
        drawn(it=text(90, 40, 80, 14), a=element(*A, paint=WHITE)),
    ],
    "owner-on-node": [
        drawn(a=A, it=captioned(10, 5, 20, 20, label=(10, 30, 60, 14))),
        drawn(a=A, it=captioned(10, -40, 20, 20, label=(10, 10, 60, 14))),
    ],
}
FAULTS = {
    "overlap": drawn(a=element(0, 0, 300, 200, **having("leaf")), b=B),
    "exclusive": drawn(
        a=element(0, 0, 300, 200, **having("exclusive")), b=element(*B, **having("exclusive"))
    ),
    "covers-title": drawn(zone=TITLED, it=element(20, 8, 120, 60, paint=WHITE)),
}


def contacts_of(diagram):
    geometry = Geometry(interpret(diagram))
    return list(Contacts(geometry, Routes(geometry, geometry.diagram.links), Labels(geometry)))


@pytest.mark.parametrize("reason", MEANT)
def test_a_reason_spares_its_case_and_no_near_miss(reason):
    case, *misses = map(contacts_of, MEANT[reason])
    assert ("meant", reason) in [(each.verdict, each.reason) for each in case]
    assert [each.reason for each in case if each.is_fault] == []
    assert all(any(each.is_fault for each in miss) for miss in misses)


@pytest.mark.parametrize("reason", FAULTS)
def test_a_fault_is_named(reason):
    assert [each.reason for each in contacts_of(FAULTS[reason]) if each.is_fault] == [reason]
