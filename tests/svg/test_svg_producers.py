import pytest
from svg_drawings import (
    APART,
    HEAD,
    LINE,
    PRODUCERS,
    archify,
    arrow,
    box,
    d2,
    diagram_of,
    graphviz,
    mermaid_11,
    plantuml_2020,
    relations,
    svg,
)

from helpers import fired
from ruleengine import NotADiagram

each_producer = pytest.mark.parametrize("write", PRODUCERS)


def errors(engine, data):
    return [finding.rule for finding in engine.check(data).findings if finding.severity == "error"]


@each_producer
def test_boxes_are_recovered_and_the_drawn_head_gives_the_direction(write, engine):
    diagram = diagram_of(write(APART))
    assert {element.name: element.box for element in diagram.elements} == {
        "Shop": (20, 20, 100, 60),
        "Bank": (320, 20, 100, 60),
        "Audit": (170, 200, 100, 60),
    }
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert errors(engine, write(APART)) == []


@each_producer
def test_a_box_moved_onto_another_is_found(write, engine):
    assert fired(engine.check(write((380, 60))), "overlap")


@each_producer
def test_a_box_moved_onto_a_link_is_found(write, engine):
    assert fired(engine.check(write((170, 30))), "link-through-element")


@each_producer
def test_ids_outlast_a_move(write):
    before, after = diagram_of(write(APART)), diagram_of(write((400, 300)))
    assert [item.id for item in (*before.elements, *before.links)] == [
        item.id for item in (*after.elements, *after.links)
    ]


def test_a_line_cut_off_at_a_cluster_ends_at_that_cluster():
    frame = '<rect x="320" y="0" width="200" height="150" fill="none" stroke="black"/>'
    cluster = f'<g class="cluster"><title>c</title>{frame}<text x="330" y="16">Finance</text></g>'
    data = graphviz(APART).replace(box("Bank", 320, 20).encode(), box("Bank", 380, 40).encode())
    diagram = diagram_of(data.replace(b"<title>G</title>", cluster.encode()))
    assert relations(diagram) == [("Shop", "->", "Finance")]
    assert {element.id: element.drawn_in for element in diagram.elements}["bank"] == "c"


def test_a_line_that_lies_wholly_under_its_head_points_the_way_of_the_head():
    data = graphviz(APART).replace(
        LINE.encode(), LINE.replace("M120 50L310", "M319 50L319.3").encode()
    )
    assert HEAD.encode() in data
    assert diagram_of(data).links[0].points[-1] == pytest.approx((320, 50))


def test_a_record_is_named_by_its_header_but_all_of_its_rows_are_lettered():
    rows = arrow("M20 60H120", "") + '<text x="25" y="75">+till: int</text>'
    shop = box("Shop", 20, 20)
    record = diagram_of(graphviz(APART).replace(shop.encode(), (shop + rows).encode())).elements[0]
    assert (record.name, len(record.lettering.runs)) == ("Shop", 2)


def test_a_label_outside_a_labelled_node_is_no_overflow(engine):
    shop = box("Shop", 20, 20)
    data = graphviz(APART).replace(shop.encode(), f'{shop}<text y="12">aside</text>'.encode())
    assert errors(engine, data) == []


def test_cardinalities_are_not_heads():
    data = mermaid_11(APART).replace(b"flowchart-link", b"relationshipLine")
    assert relations(diagram_of(data)) == [("Shop", "--", "Bank")]


def test_a_chart_from_a_diagram_tool_is_not_a_diagram():
    with pytest.raises(NotADiagram):
        diagram_of(
            svg(
                box("A", 0, 0) + box("B", 200, 0) + arrow("M100 30H200"),
                'aria-roledescription="gantt"',
            )
        )


def test_an_item_without_a_comment_is_not_part_of_the_one_before():
    data = plantuml_2020(APART).replace(b"<!--MD5=[ab]\nentity audit-->", b"")
    assert [element.name for element in diagram_of(data).elements] == ["Shop", "Bank", "Audit"]


def test_an_object_inside_a_hyperlink_is_read():
    shop = f'<g class="c2hvcA==">{box("Shop", 20, 20)}</g>'.encode()
    data = d2(APART).replace(shop, b"<a>" + shop + b"</a>")
    assert relations(diagram_of(data)) == [("Shop", "->", "Bank")]


def test_rounded_corners_are_read_as_square_ones_with_a_radius():
    bent = b'd="M70 80L70 112Q70 120 78 120L362 120Q370 120 370 112L370 80"'
    (link,) = diagram_of(archify(APART).replace(b'd="M120 50L310 50"', bent)).links
    assert link.points == ((70, 80), (70, 120), (370, 120), (370, 80))
    assert (link.corner_radius, link.curved) == (8, False)


def test_a_page_gives_its_style_and_background_to_the_diagram_in_it():
    drawing = archify(APART).replace(b"<text ", b"<text data-node-label ")
    style = b"<style>:root{--ink:#fff} body{background:#123} svg text{fill:var(--ink)}</style>"
    icon = b'<svg viewBox="0 0 8 8"><path d="M0 0h8v8z"/></svg>'
    diagram = diagram_of(b"<!doctype html><html>" + style + b"<body><br>" + icon + drawing)
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert diagram.background == "#112233"
    assert diagram.elements[0].lettering.runs[0].color == "#FFFFFF"


def test_a_known_file_that_paints_nothing_is_not_a_diagram():
    with pytest.raises(NotADiagram):
        diagram_of(svg("<text/>", 'data-d2-version="0.7"'))
