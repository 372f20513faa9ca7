"""Each slip in a map is named once, and `fix` makes the whole map regular again."""

from pathlib import Path

import pytest
from map_files import KINDS, LONG_NAME, SLIPS, Map, domains_touch, long_name, other_inset

from helpers import by_id
from ruleengine import Box, Engine, Source, fix

MAPS = Engine("capability-map")
DRAFTS = sorted(Path(__file__).with_name("drafts").glob("*.drawio"))
CASES = [
    (kind, slip)
    for kind in KINDS
    for slip in SLIPS
    if kind != "headers" or slip not in (other_inset, domains_touch)
]


def raised(result):
    findings = (finding for finding in result.findings if finding.severity != "info")
    return [finding for finding in findings if finding.rule != "unexplained-color"]


def items(data):
    return by_id(MAPS.read(Source.of(data)))


def boxes(data, chart):
    found = items(data)
    return {cell.id: found[cell.id].box for cell in chart.cells}


@pytest.mark.parametrize("kind", KINDS)
def test_a_tidy_map_is_judged_whole_and_left_alone(kind):
    fixed = fix(data := Map(kind, 1).xml(), engine=MAPS)
    assert (raised(fixed.result), fixed.data) == ([], data)
    assert "out-of-line" not in {entry.rule for entry in fixed.result.reports[0].not_run}


@pytest.mark.parametrize(("kind", "slip"), CASES)
def test_a_slip_is_named_once_and_undone(kind, slip):
    chart = Map(kind, 1)
    tidy = boxes(chart.xml(), chart)
    culprits = {cell.id for cell in slip(chart)}
    (finding,) = raised(MAPS.check(chart.xml()))
    assert culprits & set(finding.subjects)
    fixed = fix(chart.xml(), engine=MAPS)
    assert not raised(fixed.result)
    assert slip is long_name or boxes(fixed.data, chart) == tidy


@pytest.mark.parametrize("kind", ["four-levels", "side-titles", "title-bars", "headers"])
def test_one_long_name_grows_its_level_and_all_else_comes_along(kind):
    chart = Map(kind, 1)
    chart.tiles[0].name = LONG_NAME
    (finding,) = raised(MAPS.check(chart.xml()))
    assert finding.correction.startswith(f"make all {len(chart.tiles)} tiles of its level")
    chart.links = [chart.tiles[-2:]]
    now = items(fix(chart.xml(), engine=MAPS).data)
    (size,) = {now[tile.id].box[2:] for tile in chart.tiles}
    assert size > chart.tile
    for cell in chart.cells:
        assert all(now[cell.id].box.holds(now[member.id].box) for member in cell.members)
        for title in cell.trim:
            axis = kind == "side-titles"
            assert now[title.id].box[axis::2] == now[cell.id].box[axis::2]
        if cell.id.startswith("header"):
            assert now[cell.id].box.width == size[0]
    assert now["swatch0"].box.y == max(now[cell.id].box.bottom for cell in chart.cells) + 20
    assert now["note"].box.x == max(now[cell.id].box.right for cell in chart.cells) + 30
    assert now[chart.tiles[-1].id].box.gap(Box.around(now["link0"].points[-1])) <= 1


@pytest.mark.parametrize("path", DRAFTS, ids=lambda path: path.stem)
def test_a_hand_typed_draft_passes_after_one_fix(path):
    fixed = fix(path, engine=MAPS)
    assert raised(MAPS.check(path))
    assert not raised(fixed.result)
    assert not fix(fixed.data, engine=MAPS).changed
