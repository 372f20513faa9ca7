"""What a user is told about draw.io files with the usual faults."""

import pytest
from drawio_files import edge, items, model, point, vertex

A, B = vertex("a", value="Shop"), vertex("b", 400, value="Bank")


@pytest.fixture
def found(engine):
    def findings(rule, *cells):
        (report,) = engine.reports(model(*cells).encode())
        assert rule in report.ran
        return [finding for finding in report.findings if finding.rule == rule]

    return findings


def test_a_links_label_under_a_node_is_reported(found):
    cells = A, B, edge("e", "a", "b", value="pays"), vertex("c", 200, value="Audit")
    (finding,) = found("label-collision", *cells)
    assert finding.message == 'the label "pays" lies under "Audit"'


def test_bare_text_may_lie_on_a_node_but_not_under_it(found):
    text = vertex("t", 10, 0, 80, 16, "text", value="Draft")
    node = vertex("a", 0, 0, 100, 100, value="Shop")
    assert found("label-collision", node, text) == []
    assert len(found("label-collision", text, node)) == 1


def test_a_label_that_crosses_a_slanted_side_is_told_a_size_that_holds_it(found):
    def slanted(width, height):
        style = "shape=parallelogram;fixedSize=1;size=40"
        return vertex("a", 0, 0, width, height, style, value="Read all the settings")

    (finding,) = found("label-clipped", slanted(120, 60))
    width, height = finding.evidence["needed_size"]
    assert width < 200
    assert found("label-clipped", slanted(width, height)) == []


def test_a_label_held_to_one_side_is_moved_since_a_wider_box_would_not_help(found):
    (finding,) = found("label-cramped", vertex("a", style="align=left;spacing=0", value="Shop"))
    assert finding.correction == 'move the label "Shop" 2 to the right'
    assert not finding.edits


def test_a_label_does_not_crowd_a_side_that_is_not_drawn(found):
    style = "shape=partialRectangle;fillColor=none;left=0;right=0;align=left;spacing=0"
    assert found("label-cramped", vertex("a", style=style, value="Shop")) == []


def test_a_move_does_not_land_on_a_neighbour(found):
    cells = A, vertex("b", 80, value="Bank")
    assert found("overlap", *cells)[0].correction == 'move "Bank" 30 to the right'
    neighbour = vertex("c", 190, value="Audit")
    assert found("overlap", *cells, neighbour)[0].correction == 'move "Bank" 50 down'


def test_a_widely_rounded_corner_misses_what_the_square_one_would_hit(found):
    def cells(style):
        link = edge("e", "a", "b", f"edgeStyle=orthogonalEdgeStyle;{style}")
        return A, vertex("b", 300, 300), vertex("c", 340, -10, 60, 40, value="Audit"), link

    assert len(found("link-through-element", *cells("rounded=0"))) == 1
    assert found("link-through-element", *cells("rounded=1;arcSize=200")) == []


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (edge("e", "a", "b", parent="gone"), "no layer for a parent"),
        (vertex("c", vertex=None), "not declared a shape"),
    ],
)
def test_what_is_not_drawn_is_told_why(found, cell, cause):
    (finding,) = found("missing-geometry", A, B, cell)
    assert cause in finding.message
    assert not finding.edits


def test_a_hidden_link_may_dangle(found):
    assert found("dangling-link", A, edge("e", "a", "gone", visible=0)) == []


def test_a_row_named_key_is_no_legend():
    table = vertex("t", style="swimlane;childLayout=stackLayout", value="Settings")
    row = vertex("r", 0, 20, 100, 20, "text", value="key", parent="t")
    assert "legend" not in items(table, row)["r"].traits


def test_a_link_that_starts_under_a_neighbour_runs_through_it(found):
    cells = A, B, vertex("c", 70, 5, value="Audit"), edge("e", "a", "b")
    assert [f.subjects for f in found("link-through-element", *cells)] == [("e", "c")]


def test_pills_and_unchosen_heads_are_marked():
    pill, links = vertex("p", 0, 99, style="rounded=1;arcSize=50"), edge("e", "a", "b")
    read = items(A, B, pill, links, edge("f", "a", "b", "endArrow=none"))
    assert [id for id in read if read[id].traits & {"pill", "default-head"}] == ["p", "e"]


LEFTOVERS = edge("e", inner=point(90, 20, "targetPoint")), edge("f", style="exitX=0;exitY=0.5")


def test_links_left_behind_by_the_editor_are_one_warning(engine):
    (report,) = engine.reports(model(A, *LEFTOVERS).encode())
    (finding,) = report.findings
    assert (finding.rule, finding.severity) == ("dangling-link", "warning")
    assert list(finding.subjects) == ["e", "f"]
    assert [each.rule for each in report.not_run if each.kind == "partial"] == []


@pytest.mark.parametrize(
    "lost",
    [
        edge("e"),
        edge("e", "a", style="exitX=0;exitY=0.5"),
        edge("e", style="exitX=0;exitY=0.5", value="pays"),
        edge("e", style="exitX=0;exitY=0.5") + vertex("t", value="pays", parent="e", relative=1),
    ],
)
def test_a_link_that_was_meant_to_be_seen_is_an_error(found, lost):
    assert [finding.severity for finding in found("dangling-link", A, lost)] == ["error"]


def test_a_drawing_pasted_on_itself_is_only_information(found):
    copies = vertex("a2", value="Shop"), vertex("b2", 400, value="Bank")
    other = vertex("c", 0, 200, value="Audit"), vertex("d", 0, 200, value="Tax")
    findings = found("hidden-element", A, B, *copies, *other)
    severities = {finding.subjects: finding.severity for finding in findings}
    assert severities == {("a", "b"): "info", ("c", "d"): "error"}


def test_swatches_with_words_beside_them_explain_colours(found):
    fills = "fillColor=#FFCC00", "fillColor=#99CCFF"
    nodes = [vertex(f"n{n}", 200 * n, style=fill, value="Shop") for n, fill in enumerate(fills)]
    swatches = [vertex(f"s{n}", 0, 100 + 40 * n, 30, 30, fill) for n, fill in enumerate(fills)]
    words = [vertex(f"t{n}", 40, 100 + 40 * n, 80, 30, "text", value="Ours") for n in (0, 1)]
    assert found("unexplained-color", *nodes, *swatches, *words) == []
    assert len(found("unexplained-color", *nodes, *swatches)) == 1
    assert len(found("unexplained-color", *nodes, *words)) == 1


def test_a_black_end_symbol_is_no_colour_code(found):
    end = vertex("b", 400, 0, 30, 30, "shape=endState;fillColor=#000000")
    assert found("unexplained-color", A, end, edge("e", "a", "b")) == []


def arrow(id, start, end):
    tips = point(*start, "sourcePoint") + point(*end, "targetPoint")
    return edge(id, style="endArrow=classic", inner=tips)


def card(id, x, words="Audit\nKeeps every payment\nfor seven years"):
    text = vertex(f"{id}-text", x + 5, -20, 130, 80, "text", value=words.replace("\n", "&#10;"))
    return vertex(id, x, -30, 140, 100), text


def test_a_blank_box_full_of_bare_text_is_a_node_and_goes_by_that_text(found):
    cells = A, B, *card("c", 180), edge("e", "a", "b")
    (finding,) = found("link-through-element", *cells)
    assert 'runs through "Audit Keeps every payment' in finding.message
    assert found("label-route-clearance", *cells) == []


def test_a_blank_box_with_only_a_title_is_a_zone_that_links_may_cross(found):
    assert found("link-through-element", A, B, *card("c", 180, "DMZ"), edge("e", "a", "b")) == []


def test_an_arrow_from_card_to_card_is_a_link(found):
    cells = *card("a", 0), *card("b", 400), vertex("c", 220, value="Audit")
    assert len(found("link-through-element", *cells, arrow("e", (140, 20), (400, 20)))) == 1
    assert found("link-through-element", *cells, arrow("e", (180, 20), (360, 20))) == []


@pytest.mark.parametrize(
    ("x", "y", "width", "count"),
    [(330, 60, 100, 1), (330, 100, 130, 0), (200, 170, 100, 1), (200, 180, 100, 0)],
)
def test_a_box_sticks_out_of_a_zone_that_holds_most_of_it(found, x, y, width, count):
    zone = vertex("z", 0, 0, 400, 200, "verticalAlign=top", value="Bank")
    boxes = (
        vertex("a", 20, 20, value="Till"),
        vertex("b", x, y, width, 40, "rounded=1", value="Vault"),
    )
    assert [each.severity for each in found("overlap", zone, *boxes)] == ["warning"] * count


def test_an_arrow_into_blank_space_is_a_lifeline_if_messages_end_on_it(found):
    down = A, B, arrow("left", (50, 40), (50, 300)), arrow("right", (450, 40), (450, 300))
    assert len(found("detached-link", *down)) == 1
    assert found("detached-link", *down, arrow("call", (50, 150), (450, 150))) == []


def test_a_separate_label_that_was_dragged_to_another_link_is_information(found):
    lower = vertex("c", 0, 200, value="Till"), vertex("d", 400, 200, value="Vault")
    cells = A, B, *lower, edge("e", "a", "b"), edge("f", "c", "d")
    offset = {"relative": 1, "inner": point(0, 185, "offset")}
    label = vertex("t", 0, 0, 0, 0, "edgeLabel", parent="e", value="pays", **offset)
    assert [each.severity for each in found("stray-label", *cells, label)] == ["info"]


@pytest.mark.parametrize(
    ("text", "fill", "severity"),
    [("#000000", "#333333", "warning"), ("#FFFFFF", "#C8C8C8", "info")],
)
def test_bold_type_does_not_make_up_for_dark_on_dark(found, text, fill, severity):
    box = vertex("a", style=f"fontStyle=1;fontColor={text};fillColor={fill}", value="Shop")
    assert [each.severity for each in found("low-contrast", box)] == [severity]


def test_a_link_that_is_not_drawn_goes_by_its_ends(found):
    bare = '<mxCell id="e" edge="1" parent="1" source="a" target="b"/>'
    (finding,) = found("missing-geometry", A, B, bare)
    assert finding.message.startswith('the link from "Shop" to "Bank" has no geometry')
    (finding,) = found("dangling-link", A, edge("e", "a", "gone"))
    assert finding.message.startswith('the link from "Shop" has the target "gone"')


@pytest.mark.parametrize(("space", "count"), [(" ", 0), ("", 1)])
def test_a_line_wraps_at_a_space_before_a_tab(found, space, count):
    tab = "&lt;span style='white-space: pre'>&#9;&lt;/span>"
    label = f"outstanding:{space}{tab}OrderCollection"
    box = vertex("a", 0, 0, 140, 60, "whiteSpace=wrap;html=1", value=label)
    assert len(found("label-clipped", box)) == count


def test_a_class_with_no_fill_is_solid_to_several_links(found):
    order = vertex("c", 200, -30, 120, 120, "swimlane;childLayout=stackLayout", value="Order")
    row = vertex("r", 0, 26, 120, 94, "text", parent="c", value="+ total")
    lower = vertex("d", 0, 50, value="Till"), vertex("f", 400, 50, value="Vault")
    cells = A, B, *lower, order, row, edge("e", "a", "b"), edge("g", "d", "f")
    assert len(found("link-through-element", *cells)) == 2


@pytest.mark.parametrize(("steps", "count"), [((0, 22, 44), 0), ((0, 44), 1)])
def test_the_ends_of_a_stack_of_three_may_overlap(found, steps, count):
    cards = [vertex(f"c{at}", at, at, 60, 70, value="Files" * (at == 44)) for at in steps]
    assert len(found("overlap", B, *cards, edge("e", "b", "c0"))) == count


@pytest.mark.parametrize(("fill", "count"), [("default", 0), ("#DAE8FC", 1)])
def test_text_on_the_colour_of_the_page_labels_the_link_that_it_masks(found, fill, count):
    text = vertex("t", 220, 0, 60, 34, f"text;fillColor={fill}", value="pays")
    assert len(found("link-through-element", A, B, edge("e", "a", "b"), text)) == count


@pytest.mark.parametrize(("shape", "count"), [("mxgraph.flowchart.annotation_2", 0), ("label", 1)])
def test_nothing_sticks_out_of_a_bracket(found, shape, count):
    boxes = vertex("a", 20, 20, value="Till"), vertex("b", 330, 100, value="Vault")
    assert len(found("overlap", vertex("z", 0, 0, 400, 200, f"shape={shape}"), *boxes)) == count
