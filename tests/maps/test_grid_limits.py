"""Where a slip ends and something meant begins: a case on either side of each limit."""

import pytest

from ruleengine import Geometry
from ruleengine.interpret.grids import Grids
from ruleengine.interpret.stage import interpret
from ruleengine.testing import element, sketch

SIDE, PITCH = 120, 140


def tree_of(rows=3, **changed):
    """A domain of three columns of tiles, named `a0` to `c2`, with some boxes changed or added."""
    tiles = {
        f"{column}{row}": (20 + PITCH * n, 40 + PITCH * row, SIDE, SIDE)
        for n, column in enumerate("abc")
        for row in range(rows)
    }
    boxes = {"domain": element(0, 0, 500, 600, role="container"), **tiles, **changed}
    diagram = sketch({"unstated": frozenset()}, **{k: box for k, box in boxes.items() if box})
    return Grids(Geometry(interpret(diagram))).tree


def slips(tree):
    return {(slip.measure, part.element.id) for slip in tree.slips for part in slip.parts}


def part(tree, id):
    return next((each for each in tree.parts if each.element and each.element.id == id), None)


@pytest.mark.parametrize(("by", "is_slip"), [(3, False), (4, True), (40, True), (42, False)])
def test_a_slip_is_more_than_rounding_and_less_than_a_plain_step_aside(by, is_slip):
    tree = tree_of(c1=(300 + by, 180, SIDE, SIDE))
    assert slips(tree) == ({("line", "c1")} if is_slip else set())


@pytest.mark.parametrize(("width", "spans"), [(178, False), (182, True)])
def test_a_tile_spans_a_column_once_it_covers_a_third_of_it(width, spans):
    tree = tree_of(b2=(160, 320, width, SIDE), c2=None)
    assert (part(tree, "b2").last_column is not None) == spans


@pytest.mark.parametrize(("side", "is_tile"), [(40, False), (42, True)])
def test_a_small_blank_box_is_a_swatch_and_no_tile(side, is_tile):
    assert bool(part(tree_of(it=element(20, 480, side, side, name="")), "it")) == is_tile


@pytest.mark.parametrize(("width", "belongs"), [(426, True), (424, False)])
def test_a_box_beside_the_domains_belongs_if_it_is_about_as_wide_as_one(width, belongs):
    assert bool(part(tree_of(it=(0, 620, width, 50)), "it")) == belongs


@pytest.mark.parametrize(("width", "is_slip"), [(210, True), (212, False)])
def test_a_lone_size_is_a_slip_unless_it_is_far_from_the_usual_one(width, is_slip):
    tree = tree_of(
        rows=1, domain=element(0, 0, 900, 200, role="container"), c0=(300, 40, width, SIDE)
    )
    assert (("size", "c0") in slips(tree)) == is_slip


@pytest.mark.parametrize(("height", "is_slip"), [(360, True), (362, False)])
def test_a_side_title_keeps_a_gap_of_its_own(height, is_slip):
    row = {f"tile{n}": (PITCH * n, 0, SIDE, SIDE) for n in range(1, 5)}
    tree = Grids(Geometry(sketch(title=(10, 0, SIDE, height), **row))).tree
    assert any(slip.measure in ("gap", "line") for slip in tree.slips) == is_slip


@pytest.mark.parametrize(("turns", "fits"), [(9, True), (10, False)])
def test_boxes_that_spiral_inwards_fit_no_grid(turns, fits):
    boxes, x, y = {}, 0, 0
    for turn in range(turns):
        boxes[f"n{turn}"] = (x, y, 100, 1500 - y) if turn % 2 else (x, y, 1500 - x, 100)
        x, y = (x + 120, y) if turn % 2 else (x, y + 120)
    assert bool(Grids(Geometry(sketch(**boxes))).tree.loose) != fits
