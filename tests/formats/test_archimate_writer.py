import io
import zipfile
from functools import partial

import pytest
from test_archimate import archi, child, in_archi, in_exchange, line
from test_office_package import zipped

from helpers import by_id, written
from ruleengine import Box, Move, PaintAbove, Resize, SetRoute, SetStyle, Source, fix
from ruleengine_formats.archimate import read

write = partial(written, "archimate")
BEND = '<bendpoint startX="240" startY="100" endX="-260" endY="100"/>'


def after(data, *edits):
    return by_id(read(Source("", write(data, *edits))))


def linked(bends=""):
    return archi(child("crm", 0, 0, inside=line("crm", "erp", bends)), child("erp", 500, 0))


def test_a_move_changes_one_number_and_children_go_along():
    data = archi(child("crm", 40, 0, 300, 200, child("erp", 10, 30)))
    assert write(data, Move("crm", 25.4, 0)) == data.replace(b'x="40"', b'x="65"')


def test_children_stay_where_they_are_when_their_parent_grows_to_the_left():
    data = archi(child("crm", 40, 0, 300, 200, child("erp", 10, 30)))
    now = after(data, Resize("crm", Box(0, 0, 340, 200)))
    assert (now["crm"].box, now["erp"].box) == ((0, 0, 340, 200), (50, 30, 120, 55))


def test_a_parent_of_no_stated_size_does_not_grow_with_a_moved_child():
    data = archi(child("crm", 0, 0, -1, -1, child("erp", 10, 30)))
    assert after(data, Move("erp", 5, 0))["crm"].box == (0, 0, 140, 95)


@pytest.mark.parametrize("bends", ["", BEND, BEND * 4])
@pytest.mark.parametrize(
    "route", [((60, 55), (60, 120), (560, 120), (560, 55)), ((120, 10), (300, 10), (500, 10))]
)
def test_a_route_is_drawn_as_given(bends, route):
    given = route if len(route) > 3 else route[::2]
    points = after(linked(bends), SetRoute("line", given))["line"].points
    assert (points[0], points[-1]) == tuple(pytest.approx(route[end], abs=0.5) for end in (0, -1))
    assert len(points) == len(route)


def test_a_straight_line_follows_its_box_and_gains_no_bendpoint():
    assert b"bendpoint" not in write(linked(), Move("erp", 0, 200))


def test_a_bendpoint_stays_put_when_one_end_moves():
    bend = after(linked(BEND), Move("erp", 80, 0))["line"].points[1]
    assert bend == (300, 127)


def test_a_cover_is_sent_behind():
    now = after(archi(child("crm", 20, 20), child("erp", 0, 0, 300, 200)), PaintAbove("crm", "erp"))
    assert now["crm"].order > now["erp"].order


def test_a_font_keeps_all_but_its_size():
    data = archi(child("crm", 0, 0)).replace(b' id="crm"', b' id="crm" font="1|Arial|9.0|1|GTK|1|"')
    assert b'font="1|Arial|12.0|1|GTK|1|"' in write(data, SetStyle("crm", "font-size", "16"))


def test_a_zipped_model_keeps_its_pictures(engine):
    outcome = fix(zipped({"model.xml": in_archi(250, 0), "images/a.png": b"pixels"}), engine=engine)
    assert outcome.changed
    assert outcome.result.ok
    assert zipfile.ZipFile(io.BytesIO(outcome.data)).read("images/a.png") == b"pixels"


def test_an_exchange_file_is_left_alone(engine):
    outcome = fix(in_exchange(250, 0), engine=engine)
    assert (outcome.changed, outcome.corrections[0].stopped) == (False, "left-alone")
    assert not any(finding.fixable for finding in engine.check(in_exchange(250, 0)).findings)


def test_what_is_locked_on_a_canvas_stays(engine):
    data = archi(child("crm", 0, 0), child("erp", 100, 10))
    assert fix(data, engine=engine).changed
    assert not fix(data.replace(b"<child ", b'<child locked="true" '), engine=engine).changed


def test_a_figure_with_the_default_font_does_not_borrow_a_title_s_bold_one():
    data = archi(child("title", 0, 0), child("erp", 0, 100), child("crm", 0, 200))
    data = data.replace(b' id="title"', b' id="title" font="1|Impact|20.0|1|GTK|1|"')
    data = data.replace(b' id="erp"', b' id="erp" font="1|Arial|9.0|0|GTK|1|"')
    assert b'font="1|Arial|12.0|0|GTK|1|"' in write(data, SetStyle("crm", "font-size", "16"))
