import pytest

from ruleengine import Engine, Groupings, Move, Ring, Stack
from ruleengine.testing import run_rule, sketch
from ruleengine_rules.rhythm.pitch import pitch
from ruleengine_rules.rhythm.rings import uneven_spokes
from ruleengine_rules.rhythm.sizing import uniform_sizing
from ruleengine_rules.rhythm.stacks import ragged_stack, staggered_stack

ROW = {name: (110 * n, 0, 90, 40) for n, name in enumerate("abcd")}


def derived(**boxes):
    return Engine("capability-map").check(sketch(**boxes)).findings


@pytest.mark.parametrize("name", ROW)
def test_a_box_that_slips_out_of_a_derived_row_is_led_back(name):
    (finding,) = derived(**ROW | {name: (ROW[name][0], 15, 90, 40)})
    assert finding.message == f'"{name}" is 15 lower than the rest of its row'
    assert finding.edits == (Move(name, 0, -15),)


def test_a_box_may_slip_out_of_a_column_too():
    column = {name: (-12 * (name == "b"), 60 * n, 90, 40) for n, name in enumerate("abcd")}
    assert [finding.correction for finding in derived(**column)] == ['move "b" 12 right']


@pytest.mark.parametrize(
    "last",
    [(330, 3, 90, 40), (330, 40, 90, 40), (330, -10, 90, 60)],
    ids=["slight", "set apart", "centred"],
)
def test_a_box_that_may_not_belong_to_the_row_is_left_alone(last):
    assert {finding.rule for finding in derived(**ROW | {"d": last})} <= {"uniform-sizing"}


def test_a_zigzag_is_no_row():
    assert not derived(**{f"n{n}": (110 * n, 15 * (n % 2), 90, 40) for n in range(5)})


def test_a_box_that_slips_in_a_grid_is_one_finding():
    grid = {f"n{x}{y}": (110 * x, 70 * y, 90, 40) for x in range(4) for y in range(4)}
    assert [f.subjects for f in derived(**grid | {"n11": (110, 85, 90, 40)})] == [("n11",)]


@pytest.mark.parametrize(
    ("rule", "last"),
    [
        (pitch, (230, 0, 90, 40)),
        (uniform_sizing, (220, 0, 96, 40)),
        (ragged_stack, (220, 0, 90, 46)),
        (staggered_stack, (220, 6, 90, 40)),
        (uneven_spokes, (230, 0, 90, 40)),
    ],
)
def test_tolerances_are_stated_in_pixels(rule, last):
    ids = ("a", "b", "c")
    groupings = Groupings(
        {"all": ids}, (ids,), stacks=(Stack("horizontal", ids),), rings=(Ring("b", ("a", "c")),)
    )
    for pixel, fires in ((1, True), (2, False)):
        diagram = sketch({"groupings": groupings, "pixel": pixel}, **ROW | {"c": last})
        assert bool(run_rule(rule, diagram).findings) == fires
