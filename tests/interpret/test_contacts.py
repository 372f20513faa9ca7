"""Each reason for a verdict: a case that has it, and the near misses that are faults."""

import pytest

from ruleengine import Box, Contacts, Geometry, Labels, Lettering, Paint, Routes, Run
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


def piled(*names):
    return drawn(**{f"n{n}": element(*A, name=name, paint=WHITE) for n, name in enumerate(names)})


def icon(*box, **fields):
    return element(*box, **having("icon"), **fields)


def worded(*box, **fields):
    """Its words are known to be small, and in its middle."""
    return element(*box, label_box=Box(*Box(*box).centre, 4, 4), **fields)


def all_worded(**boxes):
    return drawn(**{name: worded(*box) for name, box in boxes.items()})


def across_a_bar(width, height):
    return drawn(PAYS, **ENDS, it=element(300, 30 - height / 2, width, height, name=""))


def in_black(*box, **fields):
    runs = (Run(Box(-box[2] / 2, -box[3] / 2, *box[2:]), 12, "#000000"),)
    return text(*box, lettering=Lettering(runs=runs), **fields)


def struck(stroke):
    line = link("a", "b", *PAYS.points, paint=Paint(stroke=stroke))
    return drawn(line, **ENDS, it=in_black(280, 23, 60, 14))


def ruled(*points, **elements):
    return drawn(link(None, None, *points, **having("line")), **elements)


def covering(*box, length=380, **fields):
    """A blank shape lies on a link that starts at 120."""
    line = link("a", "b", (120, 30), (120 + length, 30), order=-1, directed=True)
    cover = element(*box, **{"name": "", "paint": WHITE, "role": "decoration", **fields})
    return drawn(line, a=A, b=(120 + length, 0, 120, 60), it=cover)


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
    "stack": [
        drawn(a=A, b=element(20, 20, 124, 60, name="a")),
        drawn(a=A, b=element(20, 20, 126, 60, name="a")),
        drawn(a=A, b=element(20, 4, 120, 60, name="a")),
        drawn(a=A, b=(20, 20, 120, 60)),
    ],
    "port": [all_worded(host=(0, 0, 300, 200), it=(x, 50, 100, 60)) for x in (260, 262)],
    "emblem": [drawn(a=worded(*A), it=icon(110, 40, width, 40, name="")) for width in (60, 62)],
    "docked": [all_worded(a=A, it=(x, 52, 120 - x, 30)) for x in (4, 6)],
    "repeated": [
        all_worded(a=A, b=(400, 0, 120, 60), c=(110, 20, 60, 30), d=(x, 20, 60, 30))
        for x in (511, 505)
    ],
    "spans-zones": [
        drawn(a=TITLED, b=zone(320, y, 300, 200, name=""), it=worded(100, 170, 400, 90))
        for y in (0, 20)
    ],
    "copy-on-top": [
        drawn(it=(10, 10, 100, 40), copy=element(-10, 0, 130, 60, name="it", paint=WHITE)),
        drawn(it=(10, 10, 100, 40), copy=element(-12, 0, 130, 60, name="it", paint=WHITE)),
        piled(*"aaaa"),
    ],
    "new-face": [
        drawn(it=element(0, 0, 50, 50, name=""), face=element(0, 0, 80, 50, paint=WHITE)),
        drawn(it=element(0, 0, 50, 50, name=""), face=element(0, 0, 82, 50, paint=WHITE)),
    ],
    "same-words": [
        drawn(
            it=element(*A, label_box=Box(40, 20, 40, 14)),
            card=element(10, 10, 120, 60, paint=WHITE, name=name),
        )
        for name in ("it", "other")
    ],
    "no-sides": [
        child(400, 0, 120, 60, parent=zone(0, 0, 300, 200, **having("open-sided"))),
        child(400, 0, 120, 60),
    ],
    "actor": [child(x, 0, 30, 60, **having("actor")) for x in (400, 290)],
    "labels-the-link": [
        drawn(link("a", "b", *PAYS.points, order=-1), **ENDS, it=icon(240, y, 80, 80))
        for y in (-4, -2)
    ],
    "through-a-bus": [across_a_bar(20, 120), across_a_bar(22, 120), across_a_bar(18, 118)],
    "faint-line": [struck("#A0A0A0"), struck("#9F9F9F")],
    "leader": [ruled((0, 7), (x, 7), it=text(100, 0, 60, 14)) for x in (110, 200)],
    "line-over-shape": [
        ruled((-20, 30), (200, 30), it=element(*A, label_box=Box(30, 23, 60, 14))),
        ruled((-20, 30), (200, 30), it=text(30, 23, 60, 14)),
    ],
    "points-at-it": [
        drawn(link("a", end, (120, 30), (340, 30)), a=A, it=text(300, 23, 60, 14))
        for end in ("it", None)
    ],
    "mask-not-known": [
        drawn(PAYS, **ENDS, it=label(280, 23, 60, 14, host=PAYS.id)) for label in (text, in_black)
    ],
    "no-words": [
        drawn(a=text(0, 0, 60, 14), b=text(10, 0, 60, 14, name=name)) for name in ("...", "etc.")
    ],
    "written-again": [
        drawn(old=text(20, 20, 60, 14), patch=element(*A, role="decoration", paint=WHITE), **new)
        for new in ({"new": text(22, 20, 60, 14)}, {})
    ],
    "faded": [
        drawn(
            PAYS,
            **ENDS,
            it=element(*ON_LINK, order=1),
            veil=zone(200, 0, 200, 90, order=2, paint=paint),
        )
        for paint in (Paint("#FFFFFF", "none", opacity=0.8), Paint("#FFFFFF", "none", opacity=0.3))
    ],
    "ornament": [
        drawn(art=element(*A, **fields, paint=Paint("none", "#000000")), it=text(100, 20, 60, 14))
        for fields in ({"role": "decoration", "name": ""}, {"role": "container"})
    ],
    "ends-at-its-mark": [covering(488, 20, 20, 20), covering(488, 20, 12, 20, role="container")],
    "loose-under-shape": [
        drawn(link("a", end, (120, 30), (160, 30), order=-1), a=A, b=(160, 0, 120, 60), it=cover)
        for cover in [zone(120, 20, 40, 20, name="")]
        for end in (None, "b")
    ],
}
# Each limit between two faults, or between a fault and none: a case on either side of it.
DEGREES = {
    "head": {
        "hides-head": covering(493, 20, 7, 20, role="container"),
        "": covering(495, 20, 5, 20, role="container"),
    },
    "share-of-link": {
        "leaves-only-head": covering(120, 20, 31, 20, length=40),
        "": covering(120, 20, 29, 20, length=40),
    },
    "stub-of-link": {
        "leaves-only-head": covering(120, 20, 365, 20),
        "": covering(120, 20, 363, 20),
    },
    "centred": {
        "fitted-on": drawn(a=worded(*A), b=worded(-26, 50, 180, 70)),
        "overlap": drawn(a=worded(*A), b=worded(-24, 50, 180, 70)),
    },
    "joined": {
        "fitted-on": drawn(link("b", "c"), a=worded(*A), b=worded(-30, 50, 180, 70)),
        "overlap": drawn(link("b", "a"), a=worded(*A), b=worded(-30, 50, 180, 70)),
    },
    "overprint": {
        "labels-touch": drawn(a=text(0, 0, 60, 14), b=text(56, 0, 60, 14)),
        "overprint": drawn(a=text(0, 0, 60, 14), b=text(54, 0, 60, 14)),
    },
    "words-in-sight": {
        "label-out-of-sight": drawn(it=text(61, 20, 60, 14), a=element(*A, paint=WHITE)),
        "words-covered": drawn(it=text(63, 20, 60, 14), a=element(*A, paint=WHITE)),
    },
}
FAULTS = {
    "overlap": drawn(a=element(0, 0, 300, 200, **having("leaf")), b=B),
    "exclusive": drawn(
        a=element(0, 0, 300, 200, **having("exclusive")), b=element(*B, **having("exclusive"))
    ),
    "covers-title": drawn(zone=TITLED, it=element(20, 8, 120, 60, paint=WHITE)),
    "tag-on-its-equal": drawn(a=A, b=element(*B, role="attachment")),
    "sticks-out": drawn(zone=ZONE, it=(200, 50, 120, 60)),
    "grazes": sketch(STATED, {"tolerance": 3}, a=worded(*A), b=worded(115, 20, 120, 60)),
    "fitted-on": drawn(a=worded(*A, shape="ellipse"), b=worded(-20, 45, 160, 50)),
    "runs-through": drawn(PAYS, **ENDS, it=ON_LINK),
    "strikes-label": drawn(PAYS, **ENDS, it=text(280, 23, 60, 14)),
    "strikes-own-label": drawn(PAYS, **ENDS, it=in_black(280, 23, 60, 14, host=PAYS.id)),
    "strikes-own-end": drawn(link("a", "b", (0, 30), (500, 30)), a=worded(*A), b=ENDS["b"]),
    "label-on-node": drawn(a=A, it=captioned(10, -40, 20, 20, label=(10, 10, 60, 14))),
    "outside-parent": child(400, 0, 120, 60),
    "row-outside-table": child(400, 0, 120, 60, role="text", **having("row")),
    "hides-element": drawn(a=A, b=element(*A, paint=WHITE)),
    "hides-label": drawn(zone=TITLED, it=element(100, 0, 100, 30, paint=WHITE)),
    "border-strikes-label": drawn(
        zone=zone(0, 0, 300, 200, paint=Paint("none", "#000000")), it=text(270, 20, 60, 14)
    ),
}
# A contact that follows from a fault, which is then the only one reported.
CONSEQUENCES = {
    "runs-through": drawn(PAYS, **ENDS, it=ON_LINK, words=text(270, 23, 60, 14)),
    "overprinted": drawn(
        link("a", "b", *PAYS.points, name="pays", label_box=Box(290, 23, 60, 14)),
        **ENDS,
        it=text(280, 23, 60, 14),
    ),
    "buried": drawn(
        it=captioned(20, 20, 40, 40, label=(20, 62, 40, 14)),
        cover=zone(0, 0, 300, 200),
        peer=(40, 30, 120, 60),
    ),
    "nodes-overlap": all_worded(a=A, b=(10, -5, 100, 70)),
    "lies-on-node": drawn(
        a=element(*A, paint=Paint("none", "#000000")),
        it=captioned(140, -40, 20, 20, label=(90, 20, 60, 14)),
    ),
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


def test_zones_of_two_shapes_are_unlike_though_the_file_gives_them_no_kind():
    (contact,) = contacts_of(drawn(a=ZONE, b=zone(150, 50, 300, 200, shape="ellipse")))
    assert contact.reason == "unlike-zones"


@pytest.mark.parametrize("reason", FAULTS)
def test_a_fault_is_named(reason):
    assert [each.reason for each in contacts_of(FAULTS[reason]) if each.is_fault] == [reason]


@pytest.mark.parametrize("reason", CONSEQUENCES)
def test_a_consequence_is_not_a_second_fault(reason):
    found = contacts_of(CONSEQUENCES[reason])
    assert ("consequence", reason) in [(each.verdict, each.reason) for each in found]
    assert sum(each.is_fault for each in found) == 1


@pytest.mark.parametrize("limit", DEGREES)
def test_a_fault_is_graded_by_how_much_is_lost(limit):
    for reason, diagram in DEGREES[limit].items():
        assert "".join(each.reason for each in contacts_of(diagram) if each.is_fault) == reason


@pytest.mark.parametrize(("background", "reasons"), [(None, []), ("#FFFFFF", ["hides-head"])])
def test_only_the_words_that_have_a_background_hide_a_link(background, reasons):
    name = Run(Box(-40, -7, 40, 14), 12, "#000000", "#FFFFFF")
    count = Run(Box(30, -7, 10, 14), 12, "#000000", background)
    label = {"label_box": Box(420, 23, 80, 14), "lettering": Lettering((name, count))}
    line = link("a", "b", *PAYS.points, directed=True, name="pays 1", **label)
    found = contacts_of(drawn(line, **ENDS))
    assert [each.reason for each in found if each.reason.startswith("hides")] == reasons


def test_a_message_may_be_written_over_the_bar_on_a_lifeline():
    bar = element(125, 0, 10, 200, role="decoration", name="", paint=Paint("#EEEEEE", "#000000"))
    assert not any(each.is_fault for each in contacts_of(drawn(bar=bar, it=text(100, 20, 60, 14))))


@pytest.mark.parametrize(("role", "verdict"), [("decoration", "meant"), ("node", "fault")])
def test_only_a_solid_element_is_in_the_way(role, verdict):
    geometry = Geometry(
        drawn(PAYS, **ENDS, it=element(*ON_LINK, role=role), peer=(300, 40, 120, 60))
    )
    contacts, it = Contacts(geometry, None, None), geometry.named("it")
    assert contacts.between(geometry.diagram.links[0], it).verdict == verdict
    assert contacts.between(geometry.named("peer"), it).verdict == verdict


def test_a_caption_may_lie_on_its_own_shape_and_border_but_not_on_those_of_another():
    def faults(**more):
        framed = Paint("none", "#000000")
        it = element(
            *A, paint=framed, label_box=Box(30, 53, 60, 14), lettering=Lettering(caption=True)
        )
        return [each.reason for each in contacts_of(drawn(it=it, **more)) if each.is_fault]

    assert faults() == []
    assert faults(other=(0, 60, 120, 60)) == ["label-on-node"]


def test_a_link_under_a_shape_with_both_its_ends_is_no_fault_of_its_own():
    def reasons(width):
        line = link("a", "b", *PAYS.points, order=-1, directed=True)
        found = contacts_of(drawn(line, **ENDS, cover=zone(-10, -10, width, 80)))
        return [each.reason for each in found if each.first.id == line.id and each.is_fault]

    assert (reasons(640), reasons(520)) == ([], ["hides-link"])
