import base64
import json
import zlib

import pytest

from helpers import by_id, png
from ruleengine import Refused, Source, limits
from ruleengine.interpret.stage import interpret
from ruleengine_formats.excalidraw import read

# What the lz-string library makes of a scene with one text.
COMPRESSED = """N4IgpgNmC2YHYBcDOIBcBtUCCeAHMaICYAHgiADQgCWAJoeVcWYQOIBOAbwP

tgAEgZHI+gXg3AAXt8AhlOlSQAXwC6coA==="""


def entry(kind, name, x, y, width=160, height=80, **fields):
    return {"type": kind, "id": name, "x": x, "y": y, "width": width, "height": height, **fields}


def text(words, x, y, **fields):
    name = f"{words}-text"
    return entry("text", name, x - 50, y - 12, 100, 25, text=words, textAlign="center", **fields)


def box(name, x, y):
    return entry("rectangle", name, x, y), text(name, x + 80, y + 40, containerId=name)


def arrow(*points, **fields):
    return entry("arrow", "arrow", 0, 0, points=points, **fields)


def scene(*entries):
    return json.dumps({"type": "excalidraw", "elements": entries}, indent=1).encode()


def wrapped(data):
    encoded = zlib.compress(data).decode("latin-1")
    return json.dumps({"compressed": True, "encoded": encoded}, ensure_ascii=False).encode(
        "latin-1"
    )


def in_svg(data):
    return (
        b"<svg><!-- payload-type:application/vnd.excalidraw+json --><!-- payload-version:2 -->"
        b"<!-- payload-start -->%b<!-- payload-end --></svg>" % base64.b64encode(wrapped(data))
    )


def in_png(data):
    return png(b"tEXt", b"application/vnd.excalidraw+json\0" + wrapped(data))


def in_note(data, fence=b"json"):
    note = b"---\nexcalidraw-plugin: parsed\n---\n## Drawing\n```%b\n%b\n```\n" % (fence, data)
    return note.replace(b"\n", b"\r\n")


def items(data):
    return by_id([interpret(each) for each in read(Source("", data))])


ROW = *box("web", 0, 0), *box("api", 600, 0), arrow((168, 40), (592, 40))


@pytest.mark.parametrize("saved", [bytes, in_svg, in_png, in_note])
@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ((300, 200), []),
        ((60, 55), [("overlap", {"web", "db"})]),
        ((300, 0), [("link-through-element", {"arrow", "db"})]),
    ],
)
def test_a_box_moved_onto_another_or_onto_an_arrow_is_found(errors, saved, at, expected):
    assert errors(saved(scene(*ROW, *box("db", *at)))) == expected


def test_a_compressed_note_is_read():
    assert (
        items(in_note(COMPRESSED.encode(), b"compressed-json"))["t"].name == "Größe ✓ 🚀 aaaaaaaa"
    )


def test_a_compressed_note_that_is_cut_short_or_too_large_is_refused(monkeypatch):
    with pytest.raises(Refused, match="cut short"):
        items(in_note(COMPRESSED[:40].encode(), b"compressed-json"))
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 20)
    with pytest.raises(Refused, match="expanded size"):
        items(in_note(COMPRESSED.encode(), b"compressed-json"))


def test_unbound_ends_go_to_the_shapes_that_they_stop_at():
    link = items(scene(*ROW))["arrow"]
    assert (link.source, link.target, link.directed) == ("web", "api", True)


def test_an_arrow_whose_only_head_is_at_its_start_is_turned_round():
    back = arrow((168, 40), (592, 40), startArrowhead="arrow", endArrowhead=None)
    link = items(scene(*ROW[:-1], back))["arrow"]
    assert (link.source, link.target, link.points[0]) == ("api", "web", (592, 40))


def test_a_rounded_arrow_passes_through_its_points_and_carries_its_label_there():
    curve = arrow((0, 0), (100, 100), (200, 0), roundness={"type": 2})
    link = items(scene(curve, text("calls", 900, 900, containerId="arrow")))["arrow"]
    assert link.curved
    assert (100, 100) in link.points
    assert link.label_box.centre == pytest.approx((100, 100), abs=1)


def test_free_text_on_a_shape_or_an_arrow_is_its_label():
    found = items(
        scene(*ROW, entry("ellipse", "db", 0, 200), text("Orders", 80, 240), text("calls", 380, 40))
    )
    assert (found["db"].name, found["Orders-text"].host) == ("Orders", "db")
    assert (found["arrow"].name, found["calls-text"].host) == ("calls", "arrow")


def test_free_text_too_wide_for_its_shape_is_found(errors):
    words = "A label that is far too long for this box"
    data = scene(entry("rectangle", "db", 0, 0), text(words, 80, 40))
    assert errors(data) == [("label-clipped", {"db"})]


def test_a_highlight_behind_one_line_does_not_take_the_text_as_its_label(errors):
    assert errors(scene(entry("rectangle", "mark", 0, 25, 160, 25), text("a\nb\nc", 80, 12))) == []


def test_only_text_at_the_top_of_a_zone_names_it():
    zone = entry("rectangle", "zone", -20, -60, 900, 400)
    assert items(scene(zone, *ROW, text("remark", 400, 250)))["zone"].name == ""
    assert items(scene(zone, *ROW, text("Cloud", 400, -40)))["zone"].name == "Cloud"


def test_deleted_shapes_are_left_out_and_their_text_is_free():
    shape, label = box("web", 0, 0)
    assert list(items(scene(shape | {"isDeleted": True}, label))) == ["web-text"]


def test_a_skeleton_shape_grows_to_hold_its_label(errors):
    data = scene(entry("rectangle", "web", 0, 0, height=20, label={"text": "The web shop's front"}))
    assert items(data)["web"].box.height >= 60
    assert errors(data) == []


def test_elements_know_their_line():
    data = scene(*ROW)
    assert data.splitlines()[items(data)["api"].line + 1].strip() == b'"id": "api",'


def test_every_bad_value_is_reported_with_its_place():
    with pytest.raises(Refused) as refusal:
        items(scene(entry("rectangle", "a", "left", 0), entry("ellipse", "b", 0, float("nan"))))
    assert [problem.pointer for problem in refusal.value.problems] == [
        "/elements/0/x",
        "/elements/1/y",
    ]


def test_old_text_states_its_font_in_one_string_and_its_line_height_by_its_height():
    old = entry("text", "old", 0, 0, 100, 160, text="one\ntwo", font="40px Virgil")
    first, second = read(Source("", scene(old)))[0].elements[0].lettering.runs
    assert (first.size, second.box.y - first.box.y) == (40, pytest.approx(80))


def test_a_null_in_a_skeleton_label_counts_as_unset(engine):
    shape = {"type": "rectangle", "id": "a", "label": {"text": "Shop", "fontSize": None}}
    (diagram,) = engine.read({"type": "excalidraw", "elements": [shape]})
    assert (diagram.elements[0].name, diagram.elements[0].style["font-size"]) == ("Shop", "20")


def test_a_frame_cuts_off_the_text_of_its_members(errors):
    frame = entry("frame", "frame", 0, 0, 300, 200)
    words = entry("text", "words", 250, 50, text="Cold storage room", frameId="frame")
    assert ("label-clipped", {"words"}) in errors(scene(frame, words))


def test_an_arrows_label_slides_to_its_position():
    label = text("pays", 0, 0, containerId="arrow", labelPosition=0.25)
    link = by_id(read(Source("", scene(arrow((0, 0), (400, 0)), label))))["arrow"]
    assert link.label_box.centre == pytest.approx((100, 0))


def test_a_full_scene_draws_no_label_property():
    shape = entry("rectangle", "a", 0, 0, label={"text": "Wash"}, seed=1)
    element = by_id(read(Source("", scene(shape))))["a"]
    assert (element.name, element.properties["undrawn-text"]) == ("", "Wash")


@pytest.mark.parametrize(
    ("start", "end", "heads"),
    [
        (None, "arrow", ("none", "open")),
        ("triangle_outline", None, ("none", "hollow-triangle")),  # It is turned round.
        ("crowfoot_one", "cardinality_zero_or_many", ("one", "zero-or-many")),
    ],
)
def test_heads_are_named_in_neutral_words(start, end, heads):
    line = arrow((0, 0), (400, 0), startArrowhead=start, endArrowhead=end)
    link = by_id(read(Source("", scene(line))))["arrow"]
    assert (link.source_head, link.target_head) == heads
