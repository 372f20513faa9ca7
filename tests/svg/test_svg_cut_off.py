"""Words that an SVG holds and its picture loses."""

import pytest
from svg_drawings import arrow, box, diagram_of, svg

from helpers import by_id

PAIR = box("Shop", 20, 20) + box("Bank", 320, 20) + arrow("M120 50L320 50")
TASTE = ("missing-connector-labels", "unexplained-color")
CELL = "display:table-cell;white-space:nowrap;line-height:1.5"


@pytest.fixture
def raised(engine):
    def rules(*arguments):
        result = engine.check(svg(*arguments))
        assert result.reports
        return [f.rule for f in result.findings if f.severity != "info" and f.rule not in TASTE]

    return rules


def framed(words, width, height, style, more=""):
    return (
        '<rect x="20" y="200" width="420" height="90" fill="#eef" stroke="black"/>'
        f'<foreignObject x="40" y="220" width="{width}" height="{height}" {more}>'
        f'<div xmlns="http://www.w3.org/1999/xhtml" style="{style}">{words}</div></foreignObject>'
    )


@pytest.mark.parametrize(
    ("root", "rules"),
    [
        ('viewBox="0 0 370 100"', ["label-clipped"]),
        ('width="370" height="100"', ["label-clipped"]),
        ('viewBox="70 0 400 100"', ["label-clipped"]),
        ('viewBox="0 0 300 100"', ["label-clipped"]),  # The link leads out of the picture.
        ('viewBox="0 0 410 100"', ["cut-off-by-edge"]),
        ('viewBox="10 10 420 80"', []),
        ('viewBox="0 0 370 100" style="overflow:visible"', []),
        ('viewBox="0 0 370 100" width="600" height="100"', []),  # More shows on both sides.
    ],
)
def test_the_edge_of_the_picture_cuts_off_what_crosses_it(raised, root, rules):
    assert raised(PAIR, root) == rules


@pytest.mark.parametrize(
    ("frame", "rules"),
    [
        (("Wash the crates", 86, 18, CELL), ["label-clipped"]),  # Measured at a smaller size.
        (("Wash the crates", 104, 24, CELL), []),  # Measured in a narrower font.
        (("Wash the crates twice", 90, 20, ""), ["label-clipped"]),
        (("Wash the crates twice", 90, 20, "", 'overflow="visible"'), []),
        (("warehouse_inventory_reconciliation", 247, 24, "display:table;width:200px"), []),
    ],
)
def test_a_foreign_object_cuts_off_what_it_does_not_hold(raised, frame, rules):
    assert raised(PAIR + framed(*frame)) == rules


@pytest.mark.parametrize(
    ("texts", "rules"),
    [
        ('<text x="30" y="230">Crates are washed</text><text x="110" y="230">Lids</text>', 1),
        ('<text y="230"><tspan x="30">Crates</tspan><tspan x="30">Lids too</tspan></text>', 1),
        ('<text x="30" y="230">Crates are washed</text><text x="180" y="230">Lids</text>', 0),
        ('<text x="31" y="231">Crates</text><text x="30" y="230">Crates</text>', 0),
    ],
)
def test_texts_on_each_other_in_one_box_collide(raised, texts, rules):
    card = '<rect x="20" y="200" width="300" height="50" fill="#eef" stroke="black"/>'
    assert raised(PAIR + card + texts) == ["label-collision"] * rules


def test_a_title_that_starts_in_its_box_and_runs_out_is_no_caption():
    title = '<text x="25" y="220">Northern orchard and packing sheds by the river</text>'
    frame = '<rect x="20" y="200" width="90" height="90" fill="none" stroke="black"/>'
    cluster = f'<g class="cluster"><title>zone</title>{frame}{title}</g>'
    assert not by_id([diagram_of(svg(f'<g class="graph">{cluster}</g>'))])["zone"].lettering.caption
