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


@pytest.mark.parametrize("x", [2, 28])
def test_a_text_that_stands_on_a_zone_names_it(x):
    members = {"a": (20, 60, 90, 40), "b": (150, 60, 90, 40)}
    found = things(zone=blank(0, 20, 400, 200), title=text(x, 2, "Cloud"), **members)
    assert parts(found)["Cloud"] == {"zone", "title"}


def test_an_icon_at_the_foot_of_a_zone_names_it():
    found = things(
        link("job", "far"),
        zone=blank(0, 0, 200, 220),
        job=(55, 20, 90, 40),
        icon=element(76, 130, 48, 48, **ICON),
        caption=text(70, 182, "Fargate"),
        far=(400, 20, 90, 40),
    )
    assert found.of("job").holder == found.of("caption").id == "zone"


def test_a_linked_shape_is_named_by_the_one_plate_in_it():
    found = things(
        link("pod", "far"), pod=blank(0, 0, 140, 140), file=(20, 70, 100, 26), far=(400, 0, 90, 40)
    )
    assert ends(found) == [("file", "far")]


def test_an_icon_may_have_a_caption_above_it_too():
    found = things(
        icon=element(0, 20, 60, 60, **ICON), above=text(0, 2, "Lambda"), below=text(0, 84, "Pay")
    )
    assert parts(found) == {"Pay": {"icon", "above", "below"}}


@pytest.mark.parametrize(("x", "y"), [(0, 56), (0, -24), (50, 13), (-70, 13)])
def test_a_caption_may_be_on_any_side_but_one_below_is_preferred(x, y):
    icon, caption = element(0, 0, 40, 40, **ICON), text(x - 10 * (not x), y, "near")
    assert things(icon=icon, caption=caption).of("icon").name == "near"
    below = text(-10, 54, "below")
    assert y == 56 or things(icon=icon, caption=caption, below=below).of("icon").name == "below"


def test_a_bold_first_line_is_a_name():
    runs = (
        Run(Box(0, 0, 40, 14), 12, text="AUTO", bold=True),
        Run(Box(0, 14, 40, 14), 12, text="on"),
    )
    found = things(a=element(0, 0, 90, 40, name="AUTO\non", lettering=Lettering(runs)))
    assert found.all[0].names == ("AUTO on", "AUTO")


def test_the_bars_on_a_line_that_hangs_from_a_box_belong_to_that_box():
    found = things(
        link("Shop", None, (45, 40), (45, 300)),
        link("Bank", None, (245, 40), (245, 300)),
        link("left", "right", (55, 100), (235, 100)),
        Shop=(0, 0, 90, 40),
        Bank=(200, 0, 90, 40),
        left=blank(35, 80, 20, 100),
        right=blank(235, 80, 20, 100),
    )
    assert ends(found) == [("Shop", "Bank")]


def test_the_bars_of_a_lifeline_belong_to_it():
    def lifeline(x):
        head = Lettering(area=Box(x, 0, 90, 40))
        return element(
            x, 0, 90, 300, role="container", traits=frozenset({"open-sided"}), lettering=head
        )

    found = things(
        link("bar", None, (50, 100), (245, 100)),
        Shop=lifeline(0),
        Bank=lifeline(200),
        bar=blank(40, 80, 10, 100, parent="Shop"),
    )
    assert ends(found) == [("Shop", "Bank")]


def test_an_arrow_that_runs_into_a_line_goes_where_that_does():
    found = things(
        link("start", "check", (100, 30), (100, 60)),
        link("retry", None, (0, 200), (0, 40), (100, 40)),
        start=(60, 0, 80, 30),
        check=(60, 60, 80, 30),
        retry=(-40, 200, 80, 30),
    )
    assert ends(found)[1] == ("retry", "check")


@pytest.mark.parametrize(
    ("shape", "sort"),
    [
        (blank(200, 0, 30, 30, shape="ellipse"), "mark"),
        (blank(200, 0, 8, 100), "mark"),
        (blank(200, 0, 100, 100, shape="ellipse"), "node"),
        (blank(200, 0, 36, 50, shape="unknown"), "node"),
        (element(200, 0, 60, 20, name="REST", corner_radius=10), "tag"),
        (element(200, 0, 90, 40, name="REST", corner_radius=20), "node"),
    ],
)
def test_only_a_dot_a_bar_or_a_low_pill_may_be_passed_through(shape, sort):
    found = things(link("a", "b"), link("b", "c"), a=(0, 0, 90, 40), b=shape, c=(400, 0, 90, 40))
    assert found.of("b").sort == sort


@pytest.mark.parametrize(("x", "holder"), [(-2, "zone"), (-20, None)])
def test_a_thing_may_stick_out_a_little_from_what_holds_it(x, holder):
    assert things(zone=(0, 0, 400, 200), a=(x, 50, 90, 40)).of("a").holder == holder


@pytest.mark.parametrize(("width", "is_logo"), [(90, True), (40, False)])
def test_a_wide_picture_is_a_logo(width, is_logo):
    found = things(link("a", "b"), a=(200, 0, 90, 40), b=element(0, 0, width, 40, **ICON))
    assert found.of("b").pictured == is_logo


def test_a_table_with_no_name_and_no_link_is_one_thing():
    row = {"parent": "table", "traits": frozenset({"row"})}
    table = blank(0, 0, 200, 60, role="container", paint=Paint("none"))
    found = things(table=table, a=element(0, 0, 200, 30, **row), b=element(0, 30, 200, 30, **row))
    assert [thing.sort for thing in found.all] == ["table"]
