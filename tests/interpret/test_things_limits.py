"""The distances by which cells become things: a case on either side of each."""

import pytest

from ruleengine import Box, Geometry, Things
from ruleengine.interpret.stage import interpret
from ruleengine.testing import element, link, sketch

FAR = {"far": (-900, 0, 120, 60)}


def things(*links, **cells):
    return Things(Geometry(interpret(sketch({"unstated": frozenset()}, *links, **cells))))


def text(x, y, name, width=40):
    return element(x, y, width, 14, name=name, role="text", label_box=Box(x, y, width, 14))


def icon(*box):
    return element(*box, name="", traits=frozenset({"icon"}))


def target(**cells):
    """Of an arrow that comes from the left, and stops at 0, 30."""
    (each,) = things(
        link("far", None, (-780, 30), (0, 30), directed=True), **FAR, **cells
    ).connections
    return each.target.id


@pytest.mark.parametrize(("side", "sort"), [(64, "mark"), (66, "node")])
def test_a_small_blank_shape_is_a_mark(side, sort):
    assert things(it=element(0, 0, side, side, name="")).of("it").sort == sort


@pytest.mark.parametrize(("height", "sort"), [(12, "mark"), (14, "node")])
def test_a_thin_blank_bar_is_a_mark(height, sort):
    assert things(it=element(0, 0, 200, height, name="")).of("it").sort == sort


@pytest.mark.parametrize(("side", "sort"), [(39, "mark"), (40, "node")])
def test_a_number_in_a_small_circle_is_a_mark(side, sort):
    assert things(it=element(0, 0, side, side, name="1", shape="ellipse")).of("it").sort == sort


@pytest.mark.parametrize(("width", "is_logo"), [(80, True), (78, False)])
def test_a_wide_picture_is_a_logo(width, is_logo):
    assert things(it=icon(0, 0, width, 40)).of("it").pictured == is_logo


@pytest.mark.parametrize(("out", "holder"), [(3, "zone"), (4, None)])
def test_a_zone_holds_what_barely_sticks_out_of_it(out, holder):
    found = things(zone=element(0, 0, 300, 200, role="container"), it=(-out, 50, 120, 60))
    assert found.of("it").holder == holder


@pytest.mark.parametrize(("shift", "name"), [(8, "Web shop"), (9, "Web")])
def test_a_caption_runs_on_in_a_line_that_is_aligned_with_it(shift, name):
    found = things(it=icon(0, 0, 40, 40), a=text(0, 50, "Web"), b=text(shift, 72, "shop"))
    assert found.of("it").name == name


@pytest.mark.parametrize(
    ("other", "gap", "name"),
    [
        ((42, 13), 13, "below"),
        ((42, 13), 15, "other"),
        ((0, -16), 17, "below"),
        ((0, -16), 19, "other"),
    ],
    ids=["not-beside", "beside", "not-above", "above"],
)
def test_a_caption_below_wins_unless_another_is_much_nearer(other, gap, name):
    found = things(it=icon(0, 0, 40, 40), a=text(0, 40 + gap, "below"), b=text(*other, "other"))
    assert found.of("it").name == name


@pytest.mark.parametrize(
    ("rival", "most"),
    [
        (element(0, 0, 400, 300, role="container"), 2),
        (element(-100, 31, 99, 60), 5),
        (element(0, 0, 120, 60, name=""), 6),
        (text(-40, 17, "words"), 10),
    ],
    ids=["border", "aside", "blank", "text"],
)
def test_a_loose_end_prefers_a_named_box_ahead_of_it_by_a_few_pixels(rival, most):
    near, further = (target(rival=rival, box=(most + by, -20, 70, 51)) for by in (-1, 1))
    assert (near, further) == ("box", "rival")


@pytest.mark.parametrize(("gap", "source"), [(4, "far"), (5, None)])
def test_a_branch_that_starts_on_a_link_starts_where_that_does(gap, source):
    trunk = link("far", "a", (-780, 30), (0, 30), directed=True)
    branch = link(None, "b", (-400, 30 + gap), (-400, 300), directed=True)
    found = things(trunk, branch, **FAR, a=(0, 0, 120, 60), b=(-460, 300, 120, 60))
    start = found.connections[1].source
    assert (start and start.id) == source


@pytest.mark.parametrize(("apart", "beside"), [(0.4, ("yes",)), (1, ())])
def test_words_beside_a_shared_stretch_belong_to_each_of_its_links(apart, beside):
    links = [link("far", "a", (-780, y), (0, y), id=str(y)) for y in (30, 30 + apart)]
    found = things(*links, **FAR, a=(0, 0, 120, 60), words=text(-400, 10, "yes"))
    assert [each.beside for each in found.connections] == [("yes",), beside]
