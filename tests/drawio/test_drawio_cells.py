import pytest
from drawio_files import diagrams, edge, items, model, point, vertex

from ruleengine import Paint

A, B = vertex("a"), vertex("b", 300)
INTEGRITY = ("duplicate-id", "dangling-link", "missing-geometry", "broken-parent")


def test_children_count_from_their_parent_and_paint_above_it():
    found = items(vertex("child", 5, 6, parent="box"), vertex("box", 100, 200), vertex("last"))
    assert found["child"].box == (105, 206, 100, 40)
    assert [(e.id, e.parent) for e in sorted(found.values(), key=lambda e: e.order)] == [
        ("box", None),
        ("child", "box"),
        ("last", None),
    ]


def test_a_relative_child_turns_with_its_parent():
    port = vertex("port", 1, 0.5, 10, 10, relative=1, inner=point(-5, -5, "offset"), parent="a")
    assert items(vertex("a", style="rotation=90"), port)["port"].box == (45, 65, 10, 10)


def test_a_label_cell_lies_along_its_link_and_to_the_left_of_travel():
    label = vertex("label", 0.5, 10, 0, 0, "edgeLabel", relative=1, parent="e", value="calls")
    found = items(A, B, edge("e", "a", "b"), label)["label"]
    assert (found.box, found.host, found.parent) == ((250, 10, 0, 0), "e", None)


def test_a_wrapper_gives_the_id_the_label_and_the_properties():
    outer = f'<UserObject id="team" owner="Ops">{vertex(None)}</UserObject>'
    label = 'label="%tier% of %owner% %unknown%" placeholders="1"'
    inner = f'<object id="a" tier="Gold" {label}>{vertex(None, parent="team")}</object>'
    found = items(outer, inner)
    assert found["a"].name == "Gold of Ops %unknown%"
    assert found["team"].properties == {"owner": "Ops"}


def test_a_hidden_layer_hides_its_shapes_and_their_links():
    hidden = '<mxCell id="2" parent="0" visible="0"/>'
    found = items(hidden, A, vertex("b", 300, parent=2), edge("e", "a", "b"))
    assert {id: item.drawn for id, item in found.items()} == {"a": True, "b": False, "e": False}


def test_a_collapsed_shape_takes_over_the_links_of_its_children():
    found = items(
        vertex("a", collapsed=1),
        B,
        vertex("x", 500, 500, parent="a"),
        vertex("y", 700, 500, parent="a"),
        edge("out", "x", "b"),
        edge("within", "x", "y"),
    )
    assert [id for id, item in found.items() if not item.drawn] == ["x", "y", "within"]
    assert (found["out"].source, found["out"].points) == ("a", ((100, 20), (300, 20)))


@pytest.mark.parametrize(
    ("style", "paint"),
    [
        ("", Paint("#FFFFFF", "#000000")),
        ("text", Paint("none", "none")),
        ("fillColor=red;text;strokeColor=#abc", Paint("none", "#AABBCC")),
        ("fillColor=light-dark(#112233,#000);opacity=50", Paint("#112233", "#000000", 1, 0.5)),
        ("opacity=0", Paint("none", "none", opacity=0)),
        ("swimlane;fillColor=#112233", Paint("none", "#000000")),
        ("image;image=logo.png", Paint(None, "none")),
        ("fillColor=inherit;strokeWidth=2px;dashed=1", Paint("#445566", "#000000", 2, 1, True)),
    ],
)
def test_paint_has_the_defaults_resolved(style, paint):
    parent = vertex("box", style="fillColor=#445566")
    assert items(parent, vertex("a", style=style, parent="box"))["a"].paint == paint


def test_style_holds_only_what_was_stated_and_no_picture_data():
    style = "ellipse;fillColor=#aabbcc;strokeColor=none;image=data:image/png,AAAA"
    found = items(vertex("a", style=style))["a"]
    assert found.style == {"fill": "#aabbcc", "stroke": "none", "image": "data:image/png"}
    assert found.kind == "ellipse"


@pytest.mark.parametrize(
    ("style", "radius", "relative"),
    [
        ("arcSize=20", 0, False),
        ("rounded=1", 6, False),
        ("rounded=1;arcSize=90", 20, True),
        ("rounded=1;arcSize=16;absoluteArcSize=1", 8, False),
    ],
)
def test_corner_radius_is_in_diagram_units(style, radius, relative):
    found = items(vertex("a", style=style))["a"]
    assert (found.corner_radius, "relative-corner" in found.traits) == (radius, relative)


@pytest.mark.parametrize(
    ("style", "directed", "source"),
    [
        ("", True, "a"),
        ("endArrow=none", False, "a"),
        ("startArrow=block", False, "a"),
        ("startArrow=oval", True, "a"),
        ("startArrow=ERone;endArrow=ERmany", False, "a"),
        ("startArrow=block;endArrow=none", True, "b"),
    ],
)
def test_a_directed_link_runs_toward_its_one_head(style, directed, source):
    link = items(A, B, edge("e", "a", "b", style))["e"]
    assert (link.directed, link.source) == (directed, source)
    assert link.points[0] == {"a": (100, 20), "b": (300, 20)}[source]


def test_a_link_between_two_loose_points_is_a_line():
    link = items(edge("e", inner=point(0, 0, "sourcePoint") + point(9, 0, "targetPoint")))["e"]
    assert (link.source, link.target, link.points) == (None, None, ((0, 0), (9, 0)))
    assert "line" in link.traits


def test_the_page_gives_the_canvas_and_the_background():
    (page,) = diagrams(model(pageWidth=800, pageHeight=600, pageScale=1.5, background="#eee"))
    assert (page.canvas, page.background) == ((1200, 900), "#EEEEEE")


@pytest.mark.parametrize(
    ("file", "rules"),
    [
        (model(A, vertex("a", 300)), ["duplicate-id"]),
        (model(vertex("1")), ["duplicate-id"]),
        (model(A, edge("e", "a", "gone")), ["dangling-link"]),
        (model(A, edge("e", "a")), ["dangling-link"]),
        (model('<mxCell id="a" vertex="1" parent="1"/>'), ["missing-geometry"]),
        (model(vertex("a", vertex=None)), ["missing-geometry"]),
        (model(vertex("a", width=-50)), ["missing-geometry"]),
        (model(A, B, edge("e", "a", "b", parent="gone")), ["missing-geometry"]),
        (model(A, B, edge("e", "a", "b", parent=0)), ["missing-geometry"]),
        (model(vertex("a", parent="gone")), ["broken-parent"]),
        (model(vertex("a", parent=None)), ["broken-parent"]),
        (model(vertex("a", parent="b"), vertex("b", parent="a")), ["broken-parent"]),
        (model(A, layer='<mxCell id="1" parent="0"/>'), ["broken-parent"]),
        (model(A, layer='<mxCell id="1" parent="a"/>'), ["broken-parent"]),
        (model(A, layer='<mxCell id="0" parent="page"/><mxCell id="1" parent="0"/>'), []),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_faults_of_structure_are_findings_and_not_refusals(engine, file, rules):
    (report,) = engine.reports(file.encode())
    assert [finding.rule for finding in report.findings if finding.rule in INTEGRITY] == rules


def test_lanes_of_one_style_are_painted_each_by_its_own_size():
    style = "shape=swimlane;fillColor=#FF0000"
    read = items(vertex("header", 0, 0, 100, 30, style), vertex("lane", 0, 50, 100, 200, style))
    assert (read["header"].paint.fill, read["lane"].paint.fill) == ("#FF0000", "none")
