from itertools import pairwise

import pytest
from hypothesis import given, strategies

from ruleengine import Box, Diagram, Element, Move, Resize
from ruleengine.layout import linear
from ruleengine.layout.placement import ACROSS, DOWN, NoSolution, Placement, edits_for


def row(*starts, **options):
    placement = Placement()
    for n, x in enumerate(starts):
        placement.add(str(n), Box(x, 0, 100, 40), **options)
    return placement


def test_what_already_holds_moves_nothing():
    placement = row(0.3, 120.4)
    placement.separate("0", "1", ACROSS, 20)
    assert placement.solve() == {}


def test_the_fewest_boxes_give_way():
    placement = row(0, 90, 210)
    for first, second in pairwise("012"):
        placement.separate(first, second, ACROSS, 20)
    assert placement.solve() == {"0": Box(-30, 0, 100, 40)}


def test_a_container_grows_round_a_locked_box():
    placement = Placement()
    placement.add("zone", Box(0, 0, 100, 100), grows=True)
    placement.add("box", Box(50, 10, 100, 40), locked=True)
    placement.contain("zone", "box", (10, 30, 10, 10))
    assert placement.solve()["zone"] == Box(0, -20, 160, 120)


def test_a_preference_gives_way_to_a_requirement():
    placement = row(0)
    placement.equal(placement.start("0", DOWN), 50, weight=10)
    placement.at_most(placement.start("0", DOWN), 30)
    assert placement.solve()["0"].y == 30


def test_a_contradiction_is_refused():
    placement = row(0, 50, locked=True)
    placement.separate("0", "1", ACROSS)
    with pytest.raises(NoSolution):
        placement.solve()


def test_work_is_limited(monkeypatch):
    monkeypatch.setattr(linear, "WORK_LIMIT", 200)
    placement = row(*range(100))
    for n in range(99):
        placement.separate(str(n), str(n + 1), ACROSS)
    with pytest.raises(NoSolution, match="work limit"):
        placement.solve()


@given(strategies.integers(400, 900))
def test_equal_sizes_stay_equal_in_whole_pixels(span):
    placement = row(0, 110, 220, grows=True)
    placement.equal(*(placement.size(key, ACROSS) for key in "012"))
    for first, second in pairwise("012"):
        placement.equal(placement.gap(first, second, ACROSS), 10)
    placement.at_least(placement.end("2", ACROSS) - placement.start("0", ACROSS), span)
    boxes = list(placement.solve().values())
    assert {box.width for box in boxes} == {-((20 - span) // 3)}
    assert [b.x - a.right for a, b in pairwise(boxes)] == [10, 10]


def test_edits_allow_for_children_moving_with_their_parent():
    zone = Element(id="zone", box=Box(0, 0, 200, 100))
    box = Element(id="box", box=Box(10, 10, 50, 50), parent="zone")
    new = {"box": Box(35, 10, 60, 50), "zone": Box(20, 0, 200, 100)}
    assert edits_for(Diagram(elements=(box, zone)), new) == [
        Move("zone", 20, 0),
        Move("box", 5, 0),
        Resize("box", new["box"]),
    ]
