"""Each slip in a map is named once, and `fix` makes the whole map regular again."""

import re
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import given, settings, strategies as st
from map_files import KINDS, LONG_NAME, SLIPS, Cell, Map, domains_touch, long_name, other_inset

from helpers import by_id, native
from ruleengine import Box, Engine, Groupings, Source, fix
from ruleengine.testing import sketch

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
    assert not fixed.result.findings  # Not even a note that it has left its page.
    assert not fix(fixed.data, engine=MAPS).changed


@pytest.mark.parametrize("seed", range(4))
def test_advice_on_a_long_name_is_the_same_after_half_of_it_is_taken(seed):
    def advice(chart, more=0):
        chart.tiles[0].name = LONG_NAME
        chart.tiles[0].height += more
        return {f.correction for f in raised(MAPS.check(chart.xml())) if f.rule != "overlap"}

    (said,) = advice(Map("title-bars", seed))
    assert advice(Map("title-bars", seed), more=8) == {said}
    size = tuple(map(int, re.findall(r"(\d+) x (\d+)", said)[0]))
    assert not advice(Map("title-bars", seed, tile=size))


def test_a_narrow_tile_in_the_middle_of_its_column_gets_the_whole_column():
    chart = Map("title-bars", 1)
    tidy, tile = boxes(chart.xml(), chart), chart.tiles[2]
    tile.x, tile.width = tile.x + 8, tile.width - 16
    fixed = fix(chart.xml(), engine=MAPS)
    assert (boxes(fixed.data, chart), fixed.corrections[0].passes) == (tidy, 1)


def test_declared_groups_are_met_together(engine):
    (diagram,) = engine.read(Source.of(path := DRAFTS[1]))
    members = {e.id: [m for m in diagram.elements if m.parent == e.id] for e in diagram.elements}
    domains = [e for e in diagram.elements if not e.parent and members[e.id]]
    tiles = tuple(e.id for e in diagram.elements if e.parent and not members[e.id])
    groups = [tuple(m.id for m in members[domain.id]) for domain in domains]
    groupings = Groupings(
        roles={"tile": tiles, "group": sum(groups, ()), "domain": tuple(e.id for e in domains)},
        rows=(tuple(e.id for e in domains),),
        columns=tuple(ids for ids in groups if len(ids) > 2),
    )
    for judge in (engine, MAPS):
        assert not judge.check(path, groupings=groupings).ok
        assert not raised(fix(path, engine=judge, groupings=groupings).result)


@pytest.mark.parametrize("cropped", [True, False], ids=["slide", "page"])
def test_a_map_that_fills_its_page_gives_up_some_gaps_for_a_long_name(cropped):
    chart = Map("title-bars", 1)
    chart.tiles[0].name, chart.asides = LONG_NAME, []
    (diagram,) = MAPS.read(Source.of(chart.xml()))
    canvas = chart.root.width + 60, chart.root.height + 75
    fixed = fix(native(evolve(diagram, canvas=canvas, cropped=cropped)), engine=MAPS)
    now = items(fixed.data)
    (size,) = {now[tile.id].box[2:] for tile in chart.tiles}
    assert size > chart.tile
    assert all(Box(0, 0, *canvas).holds(item.box) for item in now.values())


def test_a_map_that_grows_leaves_room_on_the_page_for_the_note_beside_it():
    chart = Map("title-bars", 1)
    chart.tiles[0].name = LONG_NAME
    drawn = Box.union(item.box for item in items(chart.xml()).values())
    page = f'<mxGraphModel page="1" pageWidth="{drawn.right + 12}" pageHeight="900"'
    fixed = fix(chart.xml().replace(b"<mxGraphModel", page.encode()), engine=MAPS)
    assert (fixed.changed, raised(fixed.result)) == (True, [])
    assert items(fixed.data)["note"].box.right <= drawn.right + 12


def test_inspect_shows_the_grids_and_the_report_names_what_fits_none(command, tmp_path):
    chart = Map("swimlanes", 1)
    chart.asides.append(Cell("stray", "Stray", x=900, y=700, width=70, height=70))
    (tmp_path / "map.drawio").write_bytes(chart.xml())
    _, out, _ = command("inspect", "--format", "grids")
    assert f"2 rows and 4 columns; tiles {chart.tile[0]} x {chart.tile[1]}" in out
    assert 'In no grid: "Stray"' in out
    assert 'no grid of the map takes in "Stray"' in command("run", "--profile", "capability-map")[1]


_STEPS = st.integers(0, 30).map(lambda n: 10 * n)
_SIZES = st.sampled_from([20, 60, 60, 120, 250])


@given(st.lists(st.tuples(_STEPS, _STEPS, _SIZES, _SIZES), min_size=1, max_size=8))
@settings(max_examples=25)
def test_boxes_that_are_no_map_come_to_no_harm(places):
    data = native(sketch(**{f"n{n}": box for n, box in enumerate(places)}))
    results = MAPS.check(data), fix(data, engine=MAPS).result
    before, after = (sum(f.severity == "error" for f in each.findings) for each in results)
    assert not results[1].failures
    assert after <= before


def test_a_note_that_frames_domains_grows_with_them():
    chart = Map("title-bars", 1)
    chart.tiles[0].name, size = LONG_NAME, {"width": chart.root.width + 20}
    frame = Cell("frame", "Core", "text;strokeColor=#000000;verticalAlign=top;", x=10, y=30, **size)
    frame.height, chart.asides = chart.root.height + 40, []
    chart.cells.insert(0, frame)
    now = items(fix(chart.xml(), engine=MAPS).data)
    assert all(now["frame"].box.holds(now[cell.id].box, -8) for cell in chart.root.members)
