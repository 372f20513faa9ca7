from functools import partial

import pytest
from test_bpmn import EXTRA, FLOW, ORDER, ROW, file, items, shape

from helpers import written
from ruleengine import Move, MoveLabel, SetRoute, fix

write = partial(written, "bpmn")
NAMED = FLOW.replace("/>", ' name="paid"/>')
LABEL = '<di:BPMNLabel><dc:Bounds x="380" y="120" width="40" height="14"/></di:BPMNLabel>'
ROUND = (150, 180), (150, 250), (650, 250), (650, 180)


def labelled(drawing):
    return drawing.replace("</di:", f"{LABEL}</di:")


def test_a_move_changes_the_shape_and_the_end_of_its_flow_alone():
    data = file(ORDER + FLOW, *ROW)
    assert write(data, Move("ship", 12.5, 0)) == data.replace(b'x="600"', b'x="612.5"')


def test_new_waypoints_have_the_files_prefix_and_come_before_the_label():
    new = write(file(ORDER + NAMED, *ROW[:2], labelled(ROW[2])), SetRoute("flow", ROUND))
    assert items(new)["flow"].points == ROUND
    assert b'<dd:waypoint x="650" y="180"/><di:BPMNLabel>' in new
    assert items(write(new, SetRoute("flow", ROUND[::3])))["flow"].points == ROUND[::3]


@pytest.mark.parametrize("drawing", [ROW[2], labelled(ROW[2])], ids=["usual", "stored"])
def test_a_label_moves_by_as_much_as_it_is_told(drawing):
    data = file(ORDER + NAMED, *ROW[:2], drawing)
    now = items(write(data, MoveLabel("flow", 40, 30)))["flow"].label_box
    assert now == pytest.approx([*items(data)["flow"].label_box.moved(40, 30)], abs=0.01)


def test_a_caption_in_its_usual_place_gains_no_bounds():
    data = file('<endEvent id="end" name="Done"/>', shape("end", 10, 10, 36, 36))
    assert b"BPMNLabel" not in write(data, Move("end", 50, 50))


def test_label_bounds_that_other_modellers_read_go_with_their_task():
    new = write(file(ORDER, labelled(shape("take", 350, 100))), Move("take", 0, 50))
    assert b'x="380" y="170"' in new


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("at", [(150, 150), (350, 100)])
def test_fix_mends_the_layout_and_leaves_the_model(engine, codec, at):
    text = file(ORDER + FLOW + EXTRA, *ROW, shape("bill", *at)).decode()
    outcome = fix(text.encode(codec), engine=engine)
    assert outcome.result.ok
    assert outcome.data.decode(codec).startswith(text.partition("<di:")[0])
    assert not fix(outcome.data, engine=engine).changed
