"""Where findings are marked on the engine's picture."""

from itertools import combinations

from lxml import etree

from ruleengine import Box, Engine, Violation
from ruleengine.output.drawing import drawing
from ruleengine.testing import element, link, sketch


def finding(*subjects, box=None, **fields):
    return Violation("a-rule", "error", subjects, "", "", {}, box and Box(*box), None, **fields)


def marked(diagram, *findings):
    """For each mark, by number: its areas, its frame and its pin."""
    found = {}
    for mark in etree.fromstring(drawing(diagram, findings)).iterfind("{*}g[@class='mark']"):
        sides = "x", "y", "width", "height"
        areas = [Box(*(float(r.get(s)) for s in sides)).grown(-4) for r in mark.iter("{*}rect")]
        frame = Box(*map(float, mark.get("data-frame").split(",")))
        circles = (map(float, map(c.get, ("cx", "cy", "r"))) for c in mark.iter("{*}circle"))
        pin = next((Box(x, y, 0, 0).grown(r) for x, y, r in circles), None)
        found[int(mark.findtext(".//{*}text"))] = areas, frame, pin
    return found


def test_a_long_link_is_framed_where_it_runs_through_a_box():
    diagram = sketch(link("a", "b", (0, 20), (3000, 20)), wall=(1000, 0, 90, 40))
    areas, frame, _ = marked(diagram, finding("a-b", "wall", box=(1000, 20, 90, 0)))[1]
    assert (areas, frame) == ([(1000, 20, 90, 0)], (1000, 0, 90, 40))


def test_a_fault_round_a_large_container_is_narrowed_to_the_member():
    zone = element(0, 0, 2000, 900, label_box=Box(10, 5, 30, 14))
    diagram = sketch(zone=zone, stray=(1950, 400, 90, 40))
    areas, frame, _ = marked(diagram, finding("zone", "stray", box=(0, 0, 2040, 900)))[1]
    assert areas == [frame] == [(1950, 400, 90, 40)]


def test_each_subject_of_a_grouped_finding_is_outlined():
    diagram = sketch(a=(0, 0, 90, 40), b=(2000, 0, 90, 40))
    areas, _, _ = marked(diagram, finding("a", "b", box=(0, 0, 2090, 40), grouped=True))[1]
    assert areas == [(0, 0, 90, 40), (2000, 0, 90, 40)]


def test_a_link_that_is_not_drawn_is_marked_at_its_ends():
    diagram = sketch(link("a", "b", lacks="geometry"), a=(0, 0, 90, 40), b=(200, 0, 90, 40))
    areas, frame, _ = marked(diagram, *Engine().judge(diagram).findings)[1]
    assert (areas, frame) == ([(0, 0, 90, 40), (200, 0, 90, 40)], (0, 0, 290, 40))


def test_a_finding_on_the_whole_diagram_has_no_mark_but_keeps_its_number():
    assert list(marked(sketch(a=(0, 0, 90, 40)), finding(), finding("a"))) == [2]


def test_pins_cover_neither_labels_nor_each_other():
    labels = [Box(x, y, 80, 14) for x in (0, 90, 180) for y in (0, 20, 40)]
    tiles = {f"t{n}": element(*box, label_box=box) for n, box in enumerate(labels)}
    found = marked(sketch(**tiles), *[finding("t4", box=labels[4])] * 6)
    pins = [pin for _, _, pin in found.values()]
    assert len(pins) == 6
    assert all(a.gap(b) >= 0 for a, b in combinations(pins, 2))
    assert all(pin.gap(label) >= 0 for pin in pins for label in labels)


def test_a_diagram_in_other_units_is_drawn_and_marked_in_pixels():
    diagram = sketch({"pixel": 10}, a=(0, 0, 900, 400))
    assert marked(diagram, finding("a", box=(0, 0, 900, 400)))[1][0] == [(0, 0, 90, 40)]


def test_pins_find_room_between_the_labels_of_a_vast_page():
    places = [(160 * column, 100 * row) for column in range(40) for row in range(12)]
    tiles = {f"t{x}-{y}": element(x, y, 120, 50, label_box=Box(x, y, 120, 14)) for x, y in places}
    banner = element(0, 2000, 1e6, 1e6, label_box=Box(0, 2000, 1e6, 1e6))
    found = marked(sketch(banner=banner, **tiles), finding("t3200-600", box=(3200, 600, 120, 50)))
    assert 0 <= found[1][2].gap(Box(3200, 600, 120, 50)) < 40


def test_a_pin_keeps_off_a_box_whose_label_is_a_guess():
    diagram = sketch(a=(0, 0, 90, 40), b=(45, 20, 90, 40))
    pin = marked(diagram, finding("a", "b", box=(45, 20, 45, 20)))[1][2]
    assert min(pin.gap(element.box) for element in diagram.elements) >= 0
