"""Results that have no finding either way, where only one of them looks right."""

from itertools import pairwise

from shapely import LineString, Polygon
from spoiled import BLOCKED, SQUARE, after, fixed, node

from drawio.drawio_files import diagrams, edge, model, vertex
from ruleengine import Box, Move
from ruleengine.editing.board import Board
from ruleengine.layout import room
from ruleengine.layout.needs import Size
from ruleengine.layout.remarks import remarks_on
from ruleengine.layout.routing import route_links
from ruleengine.testing import link, sketch

ZONE = "verticalAlign=top;"
TEXT = "text;align=left;verticalAlign=top;"


def is_square(points):
    return all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(points))


def text(id, x, y, width, height, value, **more):
    return vertex(id, x, y, width, height, TEXT, value=value, **more)


def test_a_level_link_that_a_move_has_tilted_is_made_level_again():
    ends = {"a": (0, 0, 100, 60), "b": (200, 0, 100, 60)}
    board = Board(sketch(link("a", "b", (100, 30), (200, 30)), **ends))
    board.apply([Move("b", 0, 14)])
    (route,) = route_links(board, board.links).edits
    assert is_square(route.points)


def test_a_nearly_level_link_goes_round_a_row_at_right_angles(engine):
    cells = *BLOCKED[:2], node("b", 360, 110), edge("e", "a", "b")
    assert is_square(after(fixed(engine, *cells))["e"].points)


def test_equal_gaps_stay_equal_when_one_link_needs_room(engine):
    row = [node(name, 100 + 130 * at, 0) for at, name in enumerate("abc")]
    now = after(fixed(engine, *row, edge("e", "a", "b", SQUARE, value="submits the order")))
    assert now["a"].box.gap(now["b"].box) == now["b"].box.gap(now["c"].box) > 30


def test_a_class_grows_round_a_line_that_hangs_out_of_it(engine):
    cells = (
        node("class", 0, 0, 160, 70, "swimlane;startSize=26;"),
        text("fields", 0, 26, 160, 30, "id: UUID", parent="class"),
        text("methods", 0, 56, 160, 14, "close(): void", parent="class"),
    )
    now = after(fixed(engine, *cells))
    assert now["class"].box.holds(now["methods"].label_box)
    assert now["fields"].box.y - now["class"].box.y == 26


def test_a_row_that_lies_on_a_title_moves_as_one(engine):
    zone = node("zone", 0, 0, 520, 120, ZONE, value="The application layer")
    row = [node(f"n{at}", 20 + 165 * at, 10, 120 + 10 * at, 50) for at in range(3)]
    outcome = fixed(engine, zone, *row)
    now = after(outcome)
    assert outcome.changed
    assert len({now[f"n{at}"].box.y for at in range(3)}) == 1


def test_text_beside_a_link_goes_with_it(engine):
    cells = node("a", 0, 100), node("wall", 340, 20, 100, 200), node("b", 500, 100)
    remark = text("remark", 240, 96, 60, 18, "by night")
    now = after(fixed(engine, *cells, remark, edge("e", "a", "b", SQUARE)))
    assert LineString(now["e"].points).distance(Polygon(now["remark"].label_box.corners)) <= 25


def test_a_link_does_not_circle_the_title(engine):
    title = text("title", 60, 50, 340, 30, "The way of an order from the shop to the warehouse")
    floor = node("floor", -100, 142, 660, 200)
    now = after(fixed(engine, *BLOCKED, title, floor, edge("e", "a", "b", SQUARE)))
    assert Box.around(*now["e"].points).y > now["title"].label_box.bottom


def test_a_large_page_is_solved_part_by_part(monkeypatch):
    sizes, arrange = [], room.Arrangement

    def counted(elements, needs):
        sizes.append(len(elements))
        return arrange(elements, needs)

    monkeypatch.setattr(room, "Arrangement", counted)
    boxes = {f"n{at}": (at % 40 * 200, at // 40 * 200, 100, 60) for at in range(800)}
    board = Board(sketch(**boxes))
    needs = [Size(id, 140, 60) for id in list(boxes)[::37]]
    board.apply(room.make_room(board, needs))
    assert all(board.elements[need.element].box.width == 140 for need in needs)
    assert max(sizes) <= 600


def test_a_long_move_is_not_advised_where_waypoints_will_do(engine):
    cells = node("a", 0, 300), node("wall", 180, 0, 300, 600), node("b", 560, 300)
    (finding,) = engine.check(model(*cells, edge("e", "a", "b")).encode()).findings
    assert finding.correction.endswith("with waypoints at (160, 620) and (500, 620)")


def test_the_words_of_a_zone_are_not_about_a_link_that_only_passes_through():
    zone = node("zone", 200, 0, 300, 240, ZONE), node("member", 380, 170, 100, 40)
    others = text("words", 220, 96, 120, 20, "finds faults early"), node("a", 0, 90)
    for target, expected in ((600, []), (390, ["words"])):
        (diagram,) = diagrams(model(*zone, *others, node("b", target, 90), edge("e", "a", "b")))
        board = Board(diagram)
        assert [each.id for each in remarks_on(board, board.links["e"])] == expected


def test_text_that_is_far_too_long_for_its_panel_is_not_moved_off_it(engine):
    panel = node("panel", 0, 0, 200, 90, "fillColor=#F5F5F5;", value="")
    now = after(fixed(engine, panel, text("words", 10, 10, 180, 70, "a long line of words " * 9)))
    assert now["panel"].box.gap(now["words"].label_box) < 0


def test_a_box_that_looks_like_the_end_of_a_link_is_not_taken_for_its_label(engine):
    row = (
        node("a", 0, 100, 170, 45),
        node("between", 190, 100, 150, 45),
        node("b", 390, 100, 110, 45),
    )
    now = after(fixed(engine, *row, edge("e", "a", "b", SQUARE)))
    assert now["between"].box.y == now["a"].box.y


def test_a_row_of_headings_stays_level():
    headings = [text(f"h{at}", 300 * at, 100, 120, 20, "Heading") for at in range(3)]
    (diagram,) = diagrams(model(*headings, node("a", 0, 130), node("floor", 0, 200, 100, 400)))
    board = Board(diagram)
    board.apply(room.make_room(board, [Size("a", 100, 160)]))
    assert len({board.elements[f"h{at}"].box.y for at in range(3)}) == 1


def test_a_page_with_nothing_but_information_is_not_touched(engine):
    tight = node("a", 0, 0, 111, 40, value="Claims and payouts.")
    outcome = fixed(engine, tight)
    assert [(f.rule, f.severity) for f in outcome.result.findings] == [("label-cramped", "info")]
    assert not outcome.changed
