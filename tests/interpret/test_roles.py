"""Each reason for a role: a case that has it, and the near misses that must not."""

import pytest

from helpers import by_id
from ruleengine import Paint
from ruleengine.interpret.stage import interpret
from ruleengine.testing import element, link, sketch

ICON = {"traits": frozenset({"icon"})}
BOX = (0, 0, 120, 60)
FAR = {"far": (0, 900, 120, 60)}
LINKED = link("it", "far")
PAYS = link("a", "b", (100, 30), (500, 30), order=-1)
ENDS = {"a": (0, 0, 100, 60), "b": (500, 0, 100, 60)}


def blank(*box, **fields):
    return element(*box, name="", **fields)


def on_link(it, line=PAYS):
    return sketch(line, **ENDS, it=it)


def behind_a_card(step, name="card 2"):
    return sketch(
        it=element(step, step, 200, 100, name=name), card=element(0, 0, 200, 100, name="card 1")
    )


def across_links(count, fill="none"):
    lines = (link("a", "b", (100, 10 * n), (500, 10 * n), id=str(n)) for n in range(1, count + 1))
    return sketch(*lines, **ENDS, it=element(250, -40, 60, 140, paint=Paint(fill, "#000000")))


def on_a_card(side):
    return sketch(link("card", "far"), card=blank(0, 0, side, side), it=ICON_60, **FAR)


ICON_60 = element(10, 10, 60, 60, **ICON)

# The case first, and then its near misses.
CASES = {
    "unpainted": [
        sketch(it=element(*BOX, paint=Paint("none", "none"))),
        sketch(it=element(*BOX, paint=Paint("none", "#000000"))),
        sketch(it=element(*BOX, paint=Paint("none", "none"), **ICON)),
    ],
    "dot-or-bar": [
        sketch(LINKED, it=blank(0, 0, 100, 12), **FAR),
        sketch(LINKED, it=blank(0, 0, 100, 14), **FAR),
        sketch(LINKED, it=(0, 0, 100, 12), **FAR),
    ],
    "badge": [
        sketch(box=BOX, it=element(100, -24, 48, 48, shape="ellipse")),
        sketch(box=(0, 0, 110, 60), it=element(100, -24, 48, 48, shape="ellipse")),
        sketch(box=(0, 0, 240, 120), it=element(220, -24, 52, 52, shape="ellipse")),
        sketch(box=BOX, it=(110, -10, 28, 28)),
    ],
    "tag-on-link": [
        on_link((240, 10, 120, 40)),
        on_link((240, 8, 132, 44)),
        on_link((240, 14, 120, 40)),
        on_link((240, 10, 120, 40), link("a", "b", *PAYS.points, order=9)),
        on_link(element(240, -2, 160, 64, corner_radius=32), link("a", "b", *PAYS.points, order=9)),
    ],
    "stack": [behind_a_card(20), behind_a_card(22), behind_a_card(1)],
    "across-links": [across_links(2), across_links(1), across_links(2, "#FFFFFF")],
    "icon-on-card": [on_a_card(120), on_a_card(124)],
    "holds-members": [
        sketch(it=(0, 0, 300, 200), member=(40, 40, 120, 60)),
        sketch(it=(0, 0, 300, 200), ornament=blank(40, 40, 120, 60)),
        sketch(member=(40, 40, 120, 60), it=element(0, 0, 300, 200, paint=Paint("#FFFFFF"))),
        sketch(it=element(0, 0, 300, 200, traits=frozenset({"leaf"})), member=(40, 40, 120, 60)),
    ],
    "blank-panel": [
        sketch(LINKED, it=blank(0, 0, 300, 124), **FAR),
        sketch(LINKED, it=blank(0, 0, 300, 120), **FAR),
    ],
    "blank-and-unlinked": [
        sketch(it=blank(*BOX)),
        sketch(it=BOX),
        sketch(LINKED, it=blank(*BOX), **FAR),
    ],
    "layer": [
        sketch(box=(0, 0, 220, 100), it=(-28, 20, 60, 60)),
        sketch(box=(0, 0, 220, 100), it=(-26, 20, 60, 60)),
        sketch(LINKED, box=(0, 0, 220, 100), it=(-30, 20, 60, 60), **FAR),
    ],
}


def reason_of(diagram):
    return by_id([interpret(diagram)])["it"].inferred.get("role")


@pytest.mark.parametrize("reason", CASES)
def test_a_reason_holds_for_its_case_and_for_no_near_miss(reason):
    case, *misses = map(reason_of, CASES[reason])
    assert case == reason
    assert reason not in misses


def test_cards_with_the_very_same_words_are_a_stack_in_longer_steps_too():
    assert [reason_of(behind_a_card(step, "card 1")) for step in (45, 55)] == ["stack", None]


@pytest.mark.parametrize(("width", "reason"), [(205, "stack"), (206, None)])
def test_cards_with_the_same_words_may_be_stacked_roughly(width, reason):
    cards = sketch(it=element(30, 30, width, 100, name="card"), card=(0, 0, 200, 100))
    assert reason_of(cards) == reason


def test_a_stated_role_and_a_stated_parent_are_kept():
    member = element(40, 40, 120, 60, parent="other")
    found = by_id([interpret(sketch(zone=(0, 0, 300, 200), other=(900, 0, 300, 200), it=member))])
    assert (found["it"].parent, found["it"].drawn_in) == ("other", "zone")
    assert reason_of(sketch(it=blank(*BOX, role="container"))) is None
