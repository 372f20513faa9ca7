import pytest
from hypothesis import given, strategies as st

from ruleengine import Box, Engine, Geometry, Lettering, Paint, Run, Things
from ruleengine.interpret.stage import interpret
from ruleengine.testing import element, link, sketch

ICON = {"name": "", "traits": frozenset({"icon"})}
WHITE = Paint("#FFFFFF", "#000000")


def text(x, y, name, width=60, **more):
    ink = Box(x, y, width, 14)
    return element(*ink, name=name, role="text", label_box=ink, **more)


def blank(*box, **more):
    return element(*box, name="", **more)


def things(*links, **cells):
    return Things(Geometry(interpret(sketch(*links, **cells))))


def parts(found):
    return {thing.name: {cell.id for cell in thing.cells} for thing in found.all}


def ends(found):
    return [tuple(end and end.name for end in (c.source, c.target)) for c in found.connections]


def loose(*points, **more):
    return link(None, None, *points, id=f"from {points[0]}", **more)


@given(st.integers(-5000, 5000))
def test_a_card_with_an_icon_and_a_text_is_one_thing(x):
    found = things(
        card=blank(x, 0, 240, 70),
        icon=element(x + 14, 20, 28, 28, **ICON),
        words=text(x + 52, 26, "Cloud"),
    )
    assert parts(found) == {"Cloud": {"card", "icon", "words"}}
    assert found.of("words").id == "card"


def test_an_icon_is_named_by_its_caption_with_or_without_its_second_line():
    (thing,) = things(
        icon=element(10, 0, 40, 40, **ICON), a=text(0, 48, "Clients"), b=text(0, 66, "Mobile")
    ).all
    assert thing.names == ("Clients Mobile", "Clients")


@pytest.mark.parametrize(
    "title",
    [
        text(12, 10, "Zone"),
        text(120, -8, "Zone"),
        element(100, 6, 100, 24, name="Zone"),
        element(0, 0, 300, 30, name="Zone"),
    ],
)
def test_a_container_is_named_by_its_title_and_not_by_a_caption_in_it(title):
    found = things(
        zone=blank(0, 0, 300, 200),
        title=title,
        icon=element(30, 80, 40, 40, **ICON),
        caption=text(20, 126, "Queue"),
        worker=(180, 80, 90, 40),
    )
    zone = found.of("zone")
    assert (zone.name, zone.sort) == ("Zone", "container")
    assert [thing.name for thing in found.members(zone)] == ["Queue", "worker"]
    assert list(found.holders(found.of("caption"))) == [zone]


@pytest.mark.parametrize(
    "cells",
    [
        {"c": element(0, 0, 120, 90, name="«entity»\nOrder\n- id: int\n--\n+ pay()")},
        {
            "c": element(0, 0, 120, 90, name="«entity»\nOrder", role="container"),
            "fields": text(4, 36, "- id: int", parent="c"),
            "methods": text(4, 66, "+ pay()", parent="c"),
        },
        {
            "c": element(0, 0, 120, 30, name="«entity»\nOrder"),
            "fields": element(0, 30, 120, 30, name="- id: int"),
            "methods": element(0, 60, 120, 30, name="+ pay()"),
        },
    ],
)
def test_a_class_with_its_compartments_is_one_thing(cells):
    (thing,) = things(**cells).all
    assert (thing.name, thing.features) == ("«entity» Order", ("- id: int", "+ pay()"))
    assert "Order" in thing.names


def test_lines_that_are_set_larger_than_the_rest_are_a_name():
    runs = Run(Box(0, 0, 50, 18), 16, text="Engine"), Run(Box(0, 18, 50, 12), 10, text="parses")
    card = element(0, 0, 120, 60, name="Engine\nparses", lettering=Lettering(runs))
    assert things(card=card).all[0].names == ("Engine parses", "Engine")


def test_a_linked_cell_that_seems_blank_is_a_thing_if_it_has_a_caption():
    found = things(
        link("picture", "app"),
        picture=blank(10, 0, 40, 40, paint=Paint("none", "none")),
        caption=text(0, 46, "User"),
        app=(200, 0, 90, 40),
    )
    assert ends(found) == [("User", "app")]


ROW = {"a": (0, 0, 90, 40), "b": (300, 0, 90, 40), "c": (300, 100, 90, 40)}


@pytest.mark.parametrize(
    ("points", "joined"),
    [
        ([(95, 20), (292, 20)], ("a", "b")),
        ([(90, 20), (265, 20)], ("a", "b")),
        ([(90, 20), (200, 20)], ("a", None)),
        ([(90, 20), (270, 20), (270, 30)], ("a", None)),
    ],
)
def test_an_end_is_on_what_it_touches_or_points_at_from_near(points, joined):
    assert ends(things(loose(*points), **ROW)) == [joined]


def test_a_branch_starts_where_its_trunk_does():
    branch = loose((200, 20), (200, 120), (300, 120))
    found = things(link("a", "b", (90, 20), (300, 20)), branch, **ROW)
    assert ends(found) == [("a", "b"), ("a", "c")]
    assert len(found.outgoing(found.of("a"))) == 2


def test_a_line_in_two_pieces_is_one_connection():
    first = link("a", None, (90, 20), (200, 20), directed=False, id="first")
    assert ends(things(first, loose((200, 20), (300, 20)), **ROW)) == [("a", "b")]


def test_an_arrow_that_stops_inside_a_container_points_at_it():
    zone = element(200, -100, 400, 300, role="container")
    assert ends(things(loose((90, 20), (400, 20)), a=ROW["a"], zone=zone)) == [("a", "zone")]


def test_a_label_on_the_shared_stretch_of_a_fork_is_beside_each_branch():
    upper = link("a", "b", (90, 20), (300, 20), name="status", label_box=Box(110, 13, 40, 14))
    lower = link("a", "c", (90, 20), (200, 20), (200, 120), (300, 120))
    assert things(upper, lower, **ROW).connections[1].beside == ("status",)


def test_loose_text_is_beside_only_the_nearest_link():
    upper, lower = link("a", "b", (90, 10), (300, 10)), link("b", "a", (300, 36), (90, 36))
    found = things(upper, lower, **ROW, yes=text(170, 13, "yes"))
    assert [each.beside for each in found.connections] == [("yes",), ()]


def test_dividers_and_the_samples_in_a_legend_are_no_connections():
    found = things(
        loose((200, -50), (200, 200), directed=False),
        loose((10, 340), (50, 340)),
        **ROW,
        frame=blank(0, 300, 200, 60),
        heading=text(10, 306, "Legend"),
        meaning=text(60, 333, "calls"),
    )
    assert (ends(found), sorted(parts(found))) == ([], ["a", "b", "c"])


def test_what_lies_wholly_under_an_opaque_box_is_not_seen():
    found = things(
        link("a", "b", (90, 20), (300, 20), order=0),
        a=element(*ROW["a"], order=1),
        b=element(*ROW["b"], order=5),
        zone=element(-20, -20, 500, 100, order=3, paint=WHITE),
    )
    assert (ends(found), sorted(parts(found))) == ([], ["b", "zone"])


def test_a_default_run_does_not_work_the_things_out(monkeypatch):
    monkeypatch.setattr(Things, "__init__", lambda *_: pytest.fail("the things were built"))
    assert Engine().check(sketch(link("a", "b"), **ROW)).status == 0


def test_a_pile_is_cut_short_and_says_so():
    arrows = (link(None, None, (0, 5), (90, 5), id=f"arrow {n}") for n in range(200))
    assert things(*arrows, **{f"box {n}": (0, 0, 90, 40) for n in range(200)}).caveat
