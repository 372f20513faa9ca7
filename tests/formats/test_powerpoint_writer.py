import io
import re
import zipfile
from functools import partial

import pytest
from decks import connector, deck, group, items, number, shape, text_box
from hypothesis import given, strategies as st
from test_powerpoint import BILLING, LONG, ORDERS, ROW, near, smartart

from helpers import written
from ruleengine import Box, Move, PaintAbove, Resize, SetRoute, SetStyle, fix

write = partial(written, "pptx")


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_move_changes_one_number_in_one_part():
    old = parts(data := deck(ORDERS, later=[[ORDERS]]))
    slide = old["ppt/slide0.xml"].replace(b'x="952500"', b'x="1047750"')
    assert parts(write(data, Move("Orders", 10, 0))) == old | {"ppt/slide0.xml": slide}


def test_a_connector_follows_its_box():
    assert items(write(deck(*ROW), Move("Billing", 0, 90)))["Link"].points[-1] == (700, 230)


@given(st.lists(st.integers(-200, 200).filter(bool), min_size=1, max_size=5), st.booleans())
def test_any_route_of_up_to_five_square_segments_is_drawn_as_given(steps, sets_off_down):
    route = [(400, 400)]
    for index, step in enumerate(steps, sets_off_down):
        x, y = route[-1]
        route.append((x, y + step) if index % 2 else (x + step, y))
    drawn = items(write(deck(*ROW), SetRoute("Link", tuple(route))))["Link"].points
    assert [*drawn] == [pytest.approx(point, abs=0.2) for point in route]


def test_glue_names_the_sites_of_a_new_route():
    over = (180, 100), (180, 50), (780, 50), (780, 100)
    slide = parts(write(deck(*ROW), SetRoute("Link", over)))["ppt/slide0.xml"].decode()
    assert f'<a:endCxn id="{number("Billing")}" idx="0"/>' in slide


@pytest.mark.parametrize("turn", ["", 'flipH="1"', 'rot="1800000"'])
def test_a_member_of_a_scaled_group_goes_where_it_is_told(turn):
    data = deck(group((100, 100, 400, 200), (0, 0, 200, 50), shape("A", (0, 0, 50, 20)), turn=turn))
    assert tuple(items(write(data, Resize("A", Box(90, 80, 150, 60))))["A"].box) == near(
        90, 80, 150, 60
    )


def test_a_placeholder_gets_a_box_of_its_own():
    layout = [text_box("Layout", (50, 60, 700, 300), ph='idx="1"')]
    data = deck(text_box("Body", None, ph='idx="1"'), layout=layout)
    assert items(write(data, Move("Body", 0, 20)))["Body"].box == (50, 80, 700, 300)


def test_the_paint_order_and_a_font_size_are_stored():
    edits = PaintAbove("Orders", "Billing"), SetStyle("Orders", "font-size", "24")
    now = items(write(deck(ORDERS, BILLING), *edits))
    assert now["Orders"].order > now["Billing"].order
    assert now["Orders"].lettering.runs[0].size == 24


def test_smartart_is_left_alone(engine):
    data = smartart(shape("Plan", (0, 0, 100, 50), LONG))
    outcome = fix(data, engine=engine)
    assert (outcome.changed, outcome.result.ok) == (False, False)


@pytest.mark.parametrize(
    "added",
    [
        shape("Stock", (180, 150, 160, 80)),
        shape("Stock", (400, 100, 160, 80)),
        shape("Stock", (400, 300, 100, 40), LONG),
        shape("Stock", (1240, 300, 160, 80), "Stock levels"),
        shape("Card", (100, 300, 200, 80), "") + text_box("Body", (100, 330, 200, 90), LONG),
    ],
    ids=["overlap", "link", "overflow", "edge", "card"],
)
def test_one_fix_mends_a_slide_and_keeps_its_size(engine, added):
    outcome = fix(deck(*ROW, added), engine=engine)
    assert outcome.result.ok
    assert outcome.result.reports[0].diagram.canvas == (1280, 720)
    assert not fix(outcome.data, engine=engine).changed


def test_the_diff_of_a_deck_shows_the_tags_that_change(command, tmp_path):
    (tmp_path / "a.pptx").write_bytes(deck(ORDERS, shape("Stock", (180, 150, 160, 80))))
    out = command("fix", "--diff")[1]
    assert out.startswith("--- a.pptx/ppt/slide0.xml\n")
    assert "\n+<a:off x=" in out


def test_a_freeform_connector_is_stretched_to_follow_its_box():
    steps = zip(("moveTo", "lnTo", "lnTo"), ((0, 0), (9, 0), (9, 9)), strict=True)
    path = "".join(f'<a:{step}><a:pt x="{x}" y="{y}"/></a:{step}>' for step, (x, y) in steps)
    drawn = f'<a:custGeom><a:pathLst><a:path w="9" h="9">{path}</a:path></a:pathLst></a:custGeom>'
    link = connector("Link", (260, 140, 520, 160), ("Orders", 3), ("Stock", 0))
    data = deck(
        ORDERS, shape("Stock", (700, 300, 160, 80)), re.sub("<a:prstGeom.*Geom>", drawn, link)
    )
    points = items(write(data, Move("Stock", 20, 50)))["Link"].points
    assert points == ((260, 140), (800, 140), (800, 350))


def test_a_curved_connector_takes_a_new_route_and_stays_curved():
    ends = ("Orders", 3), ("Billing", 1)
    link = connector("Link", (260, 140, 440, 10), *ends, preset="curvedConnector3")
    over = (180, 100), (180, 20), (780, 20), (780, 100)
    now = items(write(deck(ORDERS, BILLING, link), SetRoute("Link", over, curved=True)))["Link"]
    assert now.curved
    assert min(y for _, y in now.points) == pytest.approx(20, abs=0.5)


@pytest.mark.parametrize(("preset", "top"), [("round2SameRect", 3), ("chevron", 0), ("bevel", 6)])
def test_each_preset_numbers_its_sites_in_its_own_way(preset, top):
    billing = shape("Billing", (700, 100, 160, 80), preset=preset)
    link = connector("Link", (260, 140, 440, 0), ("Orders", 3), ("Billing", 1))
    over = (180, 100), (180, 50), (780, 50), (780, 100)
    slide = parts(write(deck(ORDERS, billing, link), SetRoute("Link", over)))["ppt/slide0.xml"]
    assert f'<a:endCxn id="{number("Billing")}" idx="{top}"/>' in slide.decode()
