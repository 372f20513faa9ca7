import math

import pytest
from hypothesis import given, strategies

from ruleengine import Box, Engine, Geometry, Lettering, Paint, Routes, Run
from ruleengine.testing import element, link, run_rule, sketch
from ruleengine_rules.links.crossings import crossings
from ruleengine_rules.routes.borders import border_crossings, border_run
from ruleengine_rules.routes.budget import route_stretch, too_many_bends
from ruleengine_rules.routes.clearance import label_route_clearance
from ruleengine_rules.routes.corridors import ambiguous_corridor, stacked_links
from ruleengine_rules.routes.crossing import link_crossing
from ruleengine_rules.routes.segments import micro_segment

ACROSS = link("a", "b", (0, 50), (100, 50))
DOWN = link("c", "d", (50, 0), (50, 100))
CORRIDOR = (
    link("a", "b", (0, 0), (50, 0), (50, 80), (100, 80)),
    link("c", "d", (0, 40), (50, 40), (50, 120), (100, 120)),
)


def routes_of(*links):
    return Routes(Geometry(sketch()), links)


def subjects(rule, diagram, **options):
    return [finding.subjects for finding in run_rule(rule, diagram, options).findings]


def test_normalising_drops_repeats_and_straight_points_but_keeps_a_u_turn():
    route = link("a", "b", (0, 0), (0, 0), (40, 0), (90, 0), (60, 0))
    assert routes_of(route).points == [[(0, 0), (90, 0), (60, 0)]]


def test_a_curve_misses_its_control_point():
    curve = link("a", "b", (0, 0), (100, 0), (100, 100), curved=True)
    past_the_corner = link("c", "d", (90, -10), (90, 10))
    assert not subjects(link_crossing, sketch(curve, past_the_corner))


def test_a_line_through_the_joint_of_two_chords_crosses_the_curve():
    curve = link("a", "b", (0, 0), (50, 0), (50, 100), (100, 100), curved=True)
    assert subjects(link_crossing, sketch(curve, link("c", "d", (0, 50), (100, 50))))


def test_a_hub_is_judged_against_other_links_without_pairing_its_own():
    ends = [(900 * math.cos(n), 900 * math.sin(n)) for n in range(1500)]
    spokes = [link("hub", str(n), (0, 0), end) for n, end in enumerate(ends)]
    report = run_rule(link_crossing, sketch(*spokes, link("c", "d", (800, -9), (800, 9))))
    assert len(report.findings) == sum(x > 800 and abs(y / x) < 9 / 800 for x, y in ends) > 0
    assert not report.not_run


@given(strategies.integers(1, 99))
def test_a_long_diagonal_is_found_all_along_its_length(percent):
    at = 500 * percent
    tick = link("c", "d", (at - 5, at), (at + 5, at))
    report = run_rule(link_crossing, sketch(link("a", "b", (0, 0), (50_000, 50_000)), tick))
    assert [finding.evidence["point"] for finding in report.findings] == [(at, at)]


def test_unknown_routes_are_owned_up_to():
    report = run_rule(link_crossing, sketch(ACROSS, link("c", "d")))
    assert [(row.kind, row.reason) for row in report.not_run] == [
        ("partial", "1 of 2 routes are not known")
    ]


@pytest.mark.parametrize(("error", "found"), [(40, True), (60, False)])
def test_an_approximate_route_crosses_only_beyond_its_error(error, found):
    rough = link("c", "d", *DOWN.points, route_error=error)
    assert bool(subjects(link_crossing, sketch(ACROSS, rough))) == found


def test_crossings_follows_drawn_routes_and_says_so():
    report = run_rule(crossings, sketch(ACROSS, DOWN))
    assert report.metrics["crossings_are_approximate"].value is False
    assert "drawn routes" in report.findings[0].message


def test_crossings_is_measured_even_with_nothing_to_measure():
    report = run_rule(crossings, sketch(link("a", "b")))
    assert report.metrics["crossings"][1:] == (0, 0)
    assert [row.kind for row in report.not_run] == ["partial"]


def test_a_corridor_gives_its_longest_stretch():
    (finding,) = run_rule(ambiguous_corridor, sketch(*CORRIDOR)).findings
    assert finding.evidence == {"length": 40, "from": (50, 40), "to": (50, 80)}


def test_a_bus_that_joins_all_to_all_is_not_ambiguous():
    others = link("a", "d", (0, 0), (-90, 0)), link("c", "b", (0, 40), (-90, 40))
    assert not subjects(ambiguous_corridor, sketch(*CORRIDOR, *others))


def test_a_link_that_ends_on_another_joins_its_trunk():
    branch = link("c", None, (0, 40), (50, 40), (50, 70))
    assert not subjects(ambiguous_corridor, sketch(CORRIDOR[0], branch))


def test_a_pile_of_links_is_one_finding():
    pile = [link("a", "b", *ACROSS.points, id=str(n)) for n in range(50)]
    assert [len(ids) for ids in subjects(stacked_links, sketch(*pile))] == [50]


def test_a_border_that_two_lanes_share_is_one_finding():
    lanes = {f"lane{y}": element(0, y, 100, 50, role="container") for y in (0, 50)}
    assert len(subjects(border_run, sketch(ACROSS, **lanes))) == 1


@pytest.mark.parametrize("fields", [{"paint": Paint(stroke="none")}, {"corner_radius": 50}])
def test_a_border_that_is_not_drawn_there_cannot_be_run_along(fields):
    zone = element(0, 50, 100, 100, role="container", **fields)
    assert not subjects(border_run, sketch(ACROSS, zone=zone))


def test_running_along_a_container_is_not_passing_through_it():
    zone = element(20, 50, 60, 60, role="container")
    assert not subjects(border_crossings, sketch(ACROSS, zone=zone), limit=0)


def caption(**run):
    lettering = Lettering((Run(Box(-20, -7, 40, 14), 12, **run),), caption=True)
    return element(30, -30, 40, 30, label_box=Box(30, 2, 40, 14), lettering=lettering, order=5)


@pytest.mark.parametrize(
    ("background", "order", "struck"),
    [(None, 1, True), ("#FFFFFF", 1, False), ("#FFFFFF", 9, True)],
)
def test_a_link_strikes_its_own_caption_only_where_it_shows(background, order, struck):
    own = link("icon", "b", (50, 0), (50, 90), order=order)
    diagram = sketch(own, icon=caption(background=background))
    assert bool(subjects(label_route_clearance, diagram)) == struck
    assert subjects(label_route_clearance, diagram, clearance=2)


def test_a_link_may_pass_under_its_own_label():
    labelled = link("a", "b", *ACROSS.points, name="pays", label_box=Box(30, 43, 40, 14))
    assert not subjects(label_route_clearance, sketch(labelled), clearance=4)


def test_a_jog_within_the_routes_error_is_not_reported():
    rough = link("a", "b", (0, 0), (50, 0), (50, 5), (100, 5), route_error=2)
    assert not subjects(micro_segment, sketch(rough))


def test_a_loop_has_bends_but_no_stretch():
    loop = sketch(link("a", "a", (0, 0), (20, 0), (20, 20), (0, 20), (0, 0)))
    assert run_rule(too_many_bends, loop).metrics["max_bends"].value == 3
    assert run_rule(route_stretch, loop).metrics["max_stretch"][1:] == (None, 0)


@pytest.mark.parametrize(
    ("profile", "crossing", "bends"),
    [("showcase", "warning", None), ("standard", "error", None), ("rhythm", "warning", "error")],
)
def test_route_profiles_set_severities_and_all_give_the_budget(profile, crossing, bends):
    stairs = link("c", "d", (50, 0), (50, 100), (150, 100), (150, 200), (250, 200))
    (report,) = Engine(profile).reports(sketch(ACROSS, stairs))
    severities = {finding.rule: finding.severity for finding in report.findings}
    assert (severities["link-crossing"], severities.get("too-many-bends")) == (crossing, bends)
    assert "crossings" not in severities
    assert report.metrics["routes_over_bends_limit"][1:] == (1, 2)
    assert report.metrics["stretch_limit"].value == 1.35


def test_another_labels_background_hides_a_link_too():
    masked = Lettering((Run(Box(-20, -7, 40, 14), 12, background="#FFFFFF"),))
    label = {"name": "pays", "label_box": Box(30, 43, 40, 14)}
    under = link("a", "b", *ACROSS.points, order=1, lettering=masked, **label)
    over = link("c", "d", *DOWN.points, order=2, lettering=masked, **label)
    assert not subjects(label_route_clearance, sketch(under, over))


def test_links_on_one_trunk_strike_a_caption_once():
    fan = [link("icon", str(x), (50, 0), (50, 60), (x, 60)) for x in (0, 99)]
    (finding,) = run_rule(label_route_clearance, sketch(*fan, icon=caption())).findings
    assert finding.subjects == ("icon-0", "icon-99", "icon")
    assert finding.correction.startswith('move the label "icon" 22 ')


@pytest.mark.parametrize("pixel", [0.25, 1, 10])
@pytest.mark.parametrize(("gap", "count"), [(0.5, 1), (3, 0)])
def test_a_border_run_is_judged_in_pixels_whatever_the_unit(pixel, gap, count):
    beside = link("a", "b", (-20 * pixel, gap * pixel), (20 * pixel, gap * pixel))
    zone = element(0, 0, 100 * pixel, 100 * pixel, role="container")
    assert len(run_rule(border_run, sketch({"pixel": pixel}, beside, zone=zone)).findings) == count


def test_a_loop_that_starts_on_a_trunk_joins_it():
    loop = link("c", "c", (20, 50), (60, 50), (60, 90), (20, 90), (20, 50))
    assert not subjects(ambiguous_corridor, sketch(ACROSS, loop))


def test_a_route_is_exact_if_its_error_is_under_a_pixel():
    stairs = link("a", "b", (0, 0), (50, 0), (50, 40), (100, 40), (100, 80), route_error=2)
    assert not subjects(too_many_bends, sketch(stairs))
    assert subjects(too_many_bends, sketch(stairs, {"pixel": 4}))


@pytest.mark.parametrize(("language", "severity"), [("", "warning"), ("mermaid", "info")])
def test_a_tool_that_sets_labels_on_their_links_is_not_warned_of_it(language, severity):
    words = Lettering((Run(Box(-20, -7, 40, 14), 12, "#000000"),))
    pays = link("a", "b", (0, 7), (200, 7), label_box=Box(80, 0, 40, 14), lettering=words)
    (finding,) = run_rule(label_route_clearance, sketch({"language": language}, pays)).findings
    assert finding.severity == severity
