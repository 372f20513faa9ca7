import json
from functools import partial

import pytest
from test_excalidraw import arrow, box, entry, in_svg, scene, text

from helpers import by_id, written
from ruleengine import Box, Move, PaintAbove, Resize, SetRoute, Source, fix
from ruleengine_formats.excalidraw import read

write = partial(written, "excalidraw")
OVER = (80, 0), (80, -50), (480, -50), (480, 0)


def after(data, *edits):
    return by_id(read(Source("", write(data, *edits))))


def stored(data):
    return {each["id"]: each for each in json.loads(data)["elements"]}


def linked(*points, binding=None, **fields):
    ends = {
        f"{end}Binding": {"elementId": id, **(binding or {})}
        for end, id in (("start", "a"), ("end", "b"))
    }
    link = arrow(*(points or ((160, 40), (400, 40))), **ends, **fields)
    return scene(*box("a", 0, 0), *box("b", 400, 0), link, text("t", 280, 40, containerId="arrow"))


def test_a_move_changes_a_box_and_its_text_alone():
    data = scene(*box("a", 7, 0))
    expected = data.replace(b'"x": 7', b'"x": 17').replace(b'"x": 37', b'"x": 47')
    assert write(data, Move("a", 10, 0)) == expected


def test_text_stays_in_the_middle_of_a_box_that_grows():
    now = after(scene(*box("a", 0, 0)), Resize("a", Box(0, 0, 300, 120)))["a"]
    assert now.label_box.centre == pytest.approx(now.box.centre, abs=1)


def test_a_closed_line_is_resized_by_its_points():
    data = scene(entry("line", "a", 50, 0, points=[[0, 0], [50, 50], [-50, 50], [0, 0]]))
    assert after(data, Resize("a", Box(0, 10, 200, 100)))["a"].box == (0, 10, 200, 100)


@pytest.mark.parametrize(
    "fields", [{}, {"roundness": {"type": 2}}, {"strokeSharpness": "round"}, {"angle": 0.01}]
)
def test_a_route_is_drawn_as_given(fields):
    assert after(linked(**fields), SetRoute("arrow", OVER))["arrow"].points == OVER


def test_an_arrow_with_its_head_at_the_start_keeps_its_direction():
    now = after(linked(startArrowhead="arrow", endArrowhead=None), SetRoute("arrow", OVER[::-1]))
    assert (now["arrow"].source, now["arrow"].points) == ("b", OVER[::-1])


def test_a_curve_that_follows_its_box_gains_no_points():
    data = linked((160, 40), (280, 120), (400, 40), roundness={"type": 2})
    points = stored(write(data, Move("b", 50, 0)))["arrow"]["points"]
    assert points == [[0, 0], [120, 80], [290, 0]]


def test_the_bindings_and_the_label_go_with_a_new_route():
    data = linked(binding={"focus": 0.5, "fixedPoint": [1, 0.5]})
    now = stored(write(data, SetRoute("arrow", OVER)))
    assert now["arrow"]["startBinding"] == {"elementId": "a", "focus": 0, "fixedPoint": [0.5, 0]}
    assert now["t-text"]["y"] == -62


def test_new_points_are_indented_like_the_old():
    new = write(linked(), SetRoute("arrow", OVER))
    assert new == json.dumps(json.loads(new), indent=1).encode()


def test_a_cover_goes_behind_with_its_text():
    data = scene(*box("a", 0, 0), entry("ellipse", "gone", 0, 0, isDeleted=True), *box("b", 0, 0))
    assert [*stored(write(data, PaintAbove("a", "b")))] == ["b", "b-text", "a", "a-text", "gone"]


def test_a_plain_scene_is_mended_and_one_in_a_picture_is_left_alone(engine):
    data = scene(*box("a", 0, 0), *box("b", 100, 10))
    assert fix(data, engine=engine).result.ok
    outcome = fix(in_svg(data), engine=engine)
    assert (outcome.changed, outcome.corrections[0].stopped) == (False, "left-alone")


@pytest.mark.parametrize("bends", [(), ((280, -60),), ((200, -60), (360, -60))])
def test_a_curve_takes_a_new_route_and_keeps_its_ends(bends):
    data = linked((160, 40), (280, 120), (400, 40), roundness={"type": 2})
    now = after(data, SetRoute("arrow", ((160, 20), *bends, (400, 20)), curved=True))["arrow"]
    assert (now.points[0], now.points[-1]) == ((160, 20), (400, 20))
    assert (min(y for _, y in now.points) < -10) == bool(bends)


def test_a_line_that_lists_no_points_can_be_resized():
    data = scene({"type": "line", "id": "a", "x": 0, "y": 0, "width": 40, "height": 80})
    assert after(data, Resize("a", Box(0, 0, 80, 100)))["a"].box == (0, 0, 80, 100)


def test_a_shape_s_second_text_is_not_sent_behind_its_label():
    data = scene(*box("a", 0, 0), text("second", 30, 50, containerId="a"))
    assert after(data, PaintAbove("a", "second"))["a"].name == "a"
