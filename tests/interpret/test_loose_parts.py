"""Text and link ends that a file leaves loose: how near is near enough, and a near miss."""

import pytest

from helpers import by_id
from ruleengine import Box, Paint
from ruleengine.interpret.stage import interpret
from ruleengine.testing import element, link, sketch

LOOSE = {"unstated": frozenset({"labels", "ends"})}


def is_label(text, shape):
    words = element(*text, role="text", label_box=Box(*text))
    found = by_id([interpret(sketch(LOOSE, shape=element(*shape, name=""), words=words))])
    return found["shape"].name == "words"


@pytest.mark.parametrize(
    ("label", "miss"),
    [
        (((10, 90, 10, 10), (0, 0, 300, 120)), ((10, 90, 10, 10), (0, 0, 300, 122))),
        (((10, 90, 60, 10), (0, 0, 300, 200)), ((10, 90, 58, 10), (0, 0, 300, 200))),
        (((100, 90, 10, 10), (0, 0, 300, 200)), ((98, 90, 10, 10), (0, 0, 300, 200))),
        (((0, -10, 100, 60), (0, 0, 100, 40)), ((0, -11, 100, 62), (0, 0, 100, 40))),
    ],
    ids=["on-a-panel", "slight", "off-centre", "taller-than-its-shape"],
)
def test_text_on_a_blank_shape_is_its_label_unless_it_is_a_remark(label, miss):
    assert (is_label(*label), is_label(*miss)) == (True, False)


@pytest.mark.parametrize(("fill", "role"), [("#F9F9F9", "text"), ("#F8F8F8", "node")])
def test_a_box_in_the_colour_of_the_page_is_only_its_words(fill, role):
    plate = element(0, 0, 90, 30, paint=Paint(fill, "none"), label_box=Box(10, 8, 70, 14))
    found = by_id([interpret(sketch(LOOSE | {"background": "#FFFFFF"}, it=plate))])
    assert found["it"].role == role


@pytest.mark.parametrize(("gap", "target"), [(15, "b"), (16, None)])
def test_a_loose_end_belongs_to_a_shape_that_it_nearly_touches(gap, target):
    arrow = link("a", None, (90, 20), (300 - gap, 20))
    found = by_id([interpret(sketch(LOOSE, arrow, a=(0, 0, 90, 40), b=(300, 0, 90, 40)))])
    assert found[arrow.id].target == target
