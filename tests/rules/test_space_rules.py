"""The Space rules and link-through-element on plain input, which has no roles."""

import pytest
from attrs import evolve
from hypothesis import given, strategies

from ruleengine import Box, Paint
from ruleengine.testing import element, link, sketch

RULES = {"overlap", "hidden-element", "outside-container", "link-through-element"}
WHITE = Paint(fill="#FFFFFF")
SHOP, BANK = (0, 0, 80, 60), (320, 0, 80, 60)
PAYS = link("shop", "bank", (80, 30), (320, 30))


@pytest.fixture(scope="module")
def findings(engine):
    return lambda diagram: [f for f in engine.judge(diagram).findings if f.rule in RULES]


@pytest.fixture(scope="module")
def verdict(findings):
    return lambda diagram: sorted((f.rule, *sorted(f.subjects)) for f in findings(diagram))


@pytest.mark.parametrize(
    ("tolerance", "depth", "fires"), [(0, 1, True), (3, 3, False), (3, 4, True)]
)
@pytest.mark.parametrize("radius", [0, 9])
def test_contact_within_the_formats_rounding_is_no_overlap(
    verdict, tolerance, depth, fires, radius
):
    second = element(100 - depth, 0, 100, 60, corner_radius=radius)
    assert bool(verdict(sketch({"tolerance": tolerance}, a=(0, 0, 100, 60), b=second))) == fires


def test_boxes_that_touch_at_a_decimal_do_not_overlap(verdict):
    assert not verdict(sketch(a=(0.1, 0, 0.2, 60), b=(0.3, 0, 100, 60)))


def test_a_turned_box_is_judged_as_it_is_drawn(verdict):
    upright = element(0, 0, 200, 20, rotation=90)
    assert verdict(sketch(a=upright, b=(80, 60, 80, 80))) == [("overlap", "a", "b")]
    assert not verdict(sketch(a=upright, b=(150, -10, 80, 80)))


def test_a_box_in_the_corner_of_a_diamond_is_not_nested(verdict):
    diagram = sketch(a=element(0, 0, 200, 200, shape="diamond"), b=(10, 10, 70, 70))
    assert verdict(diagram) == [("overlap", "a", "b")]


@pytest.mark.parametrize(("x", "fires"), [(90, False), (60, True)])
def test_only_deep_intrusion_into_an_unknown_shape_counts(verdict, x, fires):
    diagram = sketch(a=element(0, 0, 100, 100, shape="unknown"), b=(x, 0, 100, 100))
    assert bool(verdict(diagram)) == fires


def test_exclusive_elements_may_not_even_nest(verdict):
    task = element(0, 0, 100, 80, traits={"exclusive"})
    event = element(30, 20, 36, 36, traits={"exclusive"})
    assert verdict(sketch(task=task, event=event)) == [("overlap", "event", "task")]


@pytest.mark.parametrize("large", ["Boundary", "Package", "Grouping", "Text", "Note"])
@pytest.mark.parametrize("small", ["Boundary", "Class", "Note"])
@pytest.mark.parametrize(("left", "expected"), [(599, [("overlap", "1", "2")]), (560, [])])
def test_in_a_payload_nothing_straddles_anything(engine, verdict, large, small, left, expected):
    objects = [
        {"element_id": 1, "type": large, "left": 0, "top": 0, "right": 600, "bottom": -400},
        {"element_id": 2, "type": small, "left": left, "top": 0, "right": left + 40, "bottom": -20},
    ]
    (diagram,) = engine.read({"objects": objects, "links": []})
    assert verdict(diagram) == expected


@pytest.mark.parametrize(("kind", "fires"), [("lane", True), ("phase", False)])
def test_only_zones_of_one_kind_compete(verdict, kind, fires):
    lane = element(0, 0, 600, 200, role="container", kind="lane", paint=WHITE)
    other = element(100, 150, 300, 200, role="container", kind=kind, paint=WHITE)
    assert bool(verdict(sketch(a=lane, b=other))) == fires


@pytest.mark.parametrize(("corner", "fires"), [(0, True), (12, False)])
def test_a_box_on_the_rounded_corner_of_another_is_not_nested(verdict, corner, fires):
    diagram = sketch(a=element(0, 0, 200, 200, corner_radius=40), b=(corner, corner, 60, 60))
    assert bool(verdict(diagram)) == fires


def test_an_unlinked_shape_on_the_edge_of_a_node_is_an_error(findings):
    event = element(0, 0, 120, 60, label_box=Box(20, 23, 80, 14))
    stray = element(90, 40, 110, 60, shape="ellipse", paint=WHITE)
    assert [f.severity for f in findings(sketch(event=event, stray=stray))] == ["error"]


def test_a_zone_that_lies_on_a_node_of_its_size_overlaps_it_however_many_it_holds(verdict):
    apps = {f"app{n}": (160, 80 + 40 * n, 70, 30) for n in range(3)}
    zone = element(110, 20, 200, 180, role="container", paint=WHITE)
    diagram = sketch(billing=(0, 0, 150, 100), zone=zone, **apps)
    assert verdict(diagram) == [("overlap", "billing", "zone")]


def test_a_box_that_lies_right_across_several_of_its_size_overlaps_each(verdict):
    lists = {
        name: element(x, 0, 160, 130, role="container", paint=WHITE)
        for name, x in (("orders", 0), ("items", 200))
    }
    assert len(verdict(sketch(**lists, stray=(-20, 50, 330, 50)))) == 2


@pytest.mark.parametrize(("x", "fires"), [(-60, True), (-110, False)])
def test_a_node_across_the_border_of_a_zone_must_not_hide_its_title(verdict, x, fires):
    zone = element(0, 0, 400, 300, role="container", paint=WHITE, label_box=Box(15, 8, 90, 14))
    assert bool(verdict(sketch(zone=zone, agent=element(x, -20, 120, 60, paint=WHITE)))) == fires


@pytest.mark.parametrize(("x", "fires"), [(60, True), (105, False)])
def test_a_zone_that_is_painted_over_a_node_must_not_hide_its_label(verdict, x, fires):
    billing = element(0, 0, 120, 60, paint=WHITE, label_box=Box(20, 23, 80, 14))
    zone = element(x, -50, 400, 300, role="container", paint=WHITE)
    assert bool(verdict(sketch(billing=billing, zone=zone))) == fires


@pytest.mark.parametrize(
    ("x", "shape", "fires"),
    [(100, "rectangle", False), (250, "rectangle", True), (100, "diamond", True)],
)
def test_a_title_under_a_panel_cannot_be_covered_again(verdict, x, shape, fires):
    diagram = sketch(
        zone=element(0, 0, 500, 300, role="container", label_box=Box(105, 55, 60, 14)),
        panel=element(x, 50, 200, 200, role="container", shape=shape, paint=WHITE),
        card=element(100, 50, 30, 30, paint=WHITE),
    )
    assert bool(verdict(diagram)) == fires


@pytest.mark.parametrize("box", [(-30, 60, 460, 120), (-40, 280, 480, 120)])
def test_a_see_through_zone_that_is_too_wide_for_its_parent_is_outside_it(verdict, box):
    subnet = element(*box, role="container", parent="network", paint=Paint("none"))
    diagram = sketch(network=element(0, 0, 400, 300, role="container"), subnet=subnet)
    assert verdict(diagram) == [("outside-container", "network", "subnet")]


@given(x=strategies.integers(-119, 119), y=strategies.integers(1, 59))
def test_the_correction_for_an_overlap_mends_it(findings, x, y):
    (finding,) = findings(sketch(a=(0, 0, 120, 60), b=(x, y, 120, 60)))
    _, _, distance, *_, way = finding.correction.split()
    dx, dy = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}[way]
    moved = (x + dx * float(distance), y + dy * float(distance), 120, 60)
    assert not findings(sketch(a=(0, 0, 120, 60), b=moved))


def test_all_that_one_element_hides_is_one_finding(verdict):
    diagram = sketch(
        a=(10, 10, 80, 40), b=(110, 10, 80, 40), lid=element(0, 0, 200, 60, paint=WHITE)
    )
    assert verdict(diagram) == [("hidden-element", "a", "b", "lid")]


@pytest.mark.parametrize(
    "lid", [{"paint": evolve(WHITE, opacity=0.5)}, {"paint": WHITE, "order": None}, {}]
)
def test_a_cover_must_be_known_to_be_opaque_and_on_top(verdict, lid):
    assert not verdict(sketch(a=(10, 10, 80, 40), lid=element(0, 0, 200, 60, **lid)))


def test_a_hidden_label_is_not_an_overlap_too(verdict):
    labelled = element(0, 0, 120, 60, label_box=Box(45, 23, 30, 14))
    diagram = sketch(a=labelled, b=element(30, 10, 120, 60, paint=WHITE))
    assert verdict(diagram) == [("hidden-element", "a", "b")]


def test_a_stray_child_overlaps_none_of_its_ancestors(findings):
    diagram = sketch(
        site=(0, 0, 320, 220),
        plant=element(10, 10, 300, 200, parent="site"),
        filler=element(250, 40, 120, 60, parent="plant"),
    )
    (finding,) = findings(diagram)
    assert finding.message == '"filler" reaches 60 past the right of "plant"'
    assert finding.correction == 'move "filler" 70 to the left'


def test_a_cycle_of_parents_ends(verdict):
    diagram = sketch(a=element(0, 0, 80, 60, parent="b"), b=element(200, 0, 80, 60, parent="a"))
    assert verdict(diagram) == [("outside-container", "a", "b")] * 2


@pytest.mark.parametrize(("error", "fires"), [(0, True), (12, False)])
def test_an_approximate_route_is_judged_only_beyond_its_error(verdict, error, fires):
    diagram = sketch(evolve(PAYS, route_error=error), shop=SHOP, bank=BANK, audit=(160, 20, 80, 60))
    assert bool(verdict(diagram)) == fires


def test_a_link_may_pass_the_corner_of_a_diamonds_box(verdict):
    turns = link("shop", "bank", (80, 30), (170, 30), (170, -40), (360, -40), (360, 0))
    assert not verdict(
        sketch(turns, shop=SHOP, bank=BANK, audit=element(160, 20, 100, 100, shape="diamond"))
    )


def test_a_link_that_crosses_an_element_twice_is_one_finding(verdict):
    there_and_back = link("shop", None, (80, 20), (300, 20), (300, 40), (120, 40))
    diagram = sketch(there_and_back, shop=SHOP, audit=(160, 0, 80, 60))
    assert verdict(diagram) == [("link-through-element", "audit", "shop-None")]


def test_a_loose_end_may_lie_in_a_shape(verdict):
    assert not verdict(sketch(link("shop", None, (80, 30), (350, 30)), shop=SHOP, bank=BANK))


def test_a_node_on_the_end_of_a_zones_link_is_in_its_way(verdict):
    zone = element(320, -70, 300, 200, role="container")
    diagram = sketch(PAYS, shop=SHOP, bank=zone, audit=(290, 10, 60, 40))
    assert verdict(diagram) == [("link-through-element", "audit", "shop-bank")]


def test_a_pile_gives_errors_and_says_that_it_was_cut_short(engine):
    report = engine.judge(sketch(**{f"n{n}": SHOP for n in range(1200)}))
    assert "hidden-element" in {finding.rule for finding in report.findings}
    assert ("overlap", "partial") in {(entry.rule, entry.kind) for entry in report.not_run}
