import json
import math
from pathlib import Path

import pytest
import shapely
from drawio_files import edge, items, point, vertex
from hypothesis import given, settings, strategies

ORTHOGONAL = "edgeStyle=orthogonalEdgeStyle;jettySize=auto;"
A, B = vertex("a"), vertex("b", 200, 100)


def drawn_route(source, target, style, waypoints):
    """An end is a box with its style, or a loose point. No target means the source again."""
    cells, ends, loose = [], {}, ""
    for role, end in (("source", source), ("target", target)):
        if end is None:
            ends[role] = "source"
        elif len(end) == 2:
            loose += point(*end, f"{role}Point")
        else:
            cells.append(vertex(role, *end))
            ends[role] = role
    return items(*cells, edge("e", style=style, via=waypoints, inner=loose, **ends))["e"].points


def distance(one, other):
    return shapely.hausdorff_distance(shapely.LineString(one), shapely.LineString(other), 0.5)


def test_routes_are_those_that_the_real_renderer_drew():
    """The cases are random and unsifted, with the routes that draw.io 25.0.2 drew for them."""
    lines = Path(__file__).with_name("recorded_routes.jsonl").read_text().splitlines()
    missed = [
        number
        for number, (*case, recorded) in enumerate(map(json.loads, lines), 1)
        if distance(drawn_route(*case), recorded) > 1
    ]
    assert missed == [84, 127, 204]  # Degenerate layouts, of the kinds that the docs list.


@pytest.mark.parametrize(
    ("target", "style", "approximate"),
    [
        (vertex("b", 60, 20), ORTHOGONAL, True),
        (vertex("b", 300, 40, 80, 40, "triangle"), ORTHOGONAL + "entryX=0.46;entryY=0.49", True),
        (vertex("b", 300, 40, 80, 40, "triangle"), ORTHOGONAL, False),
        (vertex("b", 100, 0), ORTHOGONAL, False),
    ],
)
def test_a_route_in_a_degenerate_layout_is_approximate(target, style, approximate):
    assert bool(items(A, target, edge("e", "a", "b", style))["e"].route_error) is approximate


def test_boxes_apart_on_both_axes_are_joined_by_an_l():
    link = items(A, B, edge("e", "a", "b", ORTHOGONAL))["e"]
    assert link.points == ((100, 20), (250, 20), (250, 100))
    assert (link.routing, link.traits) == (
        "orthogonal",
        {"right-angled", "automatic", "default-head"},
    )


def test_an_unknown_router_draws_a_straight_line():
    link = items(A, vertex("b", 200), edge("e", "a", "b", "edgeStyle=wavy"))["e"]
    assert (link.routing, link.points) == ("straight", ((100, 20), (200, 20)))


def test_an_isometric_link_follows_the_two_slanted_axes():
    points = drawn_route((1086, 420), (1246, 300), "edgeStyle=isometricEdgeStyle", ())
    assert distance(points, [(1086, 420), (1178, 366.9), (1154, 353.1), (1246, 300)]) < 0.1


def test_a_loop_is_sized_by_the_grid():
    link = items(A, edge("e", "a", "a", ORTHOGONAL), gridSize=5)["e"]
    assert link.points == ((100, 15), (110, 15), (110, 25), (100, 25))


def test_a_loop_back_to_its_own_port_has_no_length():
    style = ORTHOGONAL + "orthogonalLoop=1;exitX=0.5;exitY=1"
    assert items(A, edge("e", "a", "a", style))["e"].points == ((50, 40), (50, 40))


def test_waypoints_and_loose_ends_count_from_the_links_parent():
    link = edge("e", "a", via=[(10, 80)], inner=point(50, 80, "targetPoint"), parent="box")
    found = items(vertex("box", 500, 500, 300, 300), vertex("a", 0, 0, 20, 20, parent="box"), link)
    assert found["e"].points == ((510, 520), (510, 580), (550, 580))


def test_a_link_may_end_on_a_link_that_comes_later():
    found = items(
        edge("branch", "c", "trunk"),
        edge("trunk", "a", "b"),
        A,
        vertex("b", 200),
        vertex("c", 100, 200),
    )
    assert found["branch"].points == ((150, 200), (150, 20))


def test_links_that_end_on_each_other_have_no_route():
    found = items(A, edge("e", "a", "f"), edge("f", "a", "e"))
    assert found["e"].points == found["f"].points == ()


@pytest.mark.parametrize(
    ("style", "error"),
    [("", 0), ("snapToPoint=1", 25), ("shape=mxgraph.bpmn.timer_start", 30)],
)
def test_a_route_that_hangs_on_a_shape_library_states_its_error(style, error):
    assert items(vertex("a", style=style), B, edge("e", "a", "b"))["e"].route_error == error


NUMBERS = strategies.sampled_from([0, 0, 1, -20, 20, 40, 1e-300, 1e9])
PERIMETERS = "rectangle ellipse rhombus triangle step callout lifeline backbone center"
ROUTERS = "orthogonal segment elbow entityRelation isometric"
BOXES = strategies.tuples(
    NUMBERS,
    NUMBERS,
    NUMBERS.map(abs),
    NUMBERS.map(abs),
    strategies.builds(
        "perimeter={}Perimeter;perimeterSpacing={};rotation={};fixedSize=1".format,
        strategies.sampled_from(PERIMETERS.split()),
        NUMBERS,
        NUMBERS,
    ),
)


@settings(max_examples=200)
@given(
    source=BOXES,
    target=strategies.none() | BOXES,
    router=strategies.sampled_from(ROUTERS.split()),
    port=strategies.sampled_from(["", "exitX=0.5;exitY=0.5", "entryX=0;entryY=0;orthogonalLoop=1"]),
    waypoints=strategies.lists(strategies.tuples(NUMBERS, NUMBERS), max_size=2),
)
def test_degenerate_boxes_still_give_a_finite_route(source, target, router, port, waypoints):
    points = drawn_route(source, target, f"edgeStyle={router}EdgeStyle;{port}", waypoints)
    assert len(points) > 1
    assert all(math.isfinite(x + y) for x, y in points)
