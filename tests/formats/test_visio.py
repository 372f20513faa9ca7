"""What a Visio page draws: inheritance, placing, outlines, groups, connectors and containers."""

import math

import pytest
from hypothesis import given, settings, strategies
from visio_files import (
    RECTANGLE,
    at,
    between,
    box,
    cells,
    connector,
    drawing,
    geometry,
    glue,
    page,
    parts,
    polygon,
    read,
    row,
    section,
    shape,
    style,
    user,
    zipped,
)

from ruleengine import Box, Source, fix
from ruleengine_formats import vsdx


def near(*values, by=0.02):
    return pytest.approx(values, abs=by)


def test_a_box_is_in_pixels_from_the_top_left():
    item = read(drawing(box(7, 100, 50, text="Billing")))["Sheet.7"]
    assert (item.box, item.name, item.shape) == (Box(100, 50, 120, 60), "Billing", "rectangle")
    assert item.label_box.centre == near(160, 80, by=1)


def test_a_scaled_page_shrinks_its_shapes_but_not_their_text():
    scale = cells(PageScale=1, DrawingScale=2)
    item = read(drawing(box(1, 100, 60, 400, 200, text="Hall"), sheet=scale))["Sheet.1"]
    assert item.box == (50, 30, 200, 100)
    assert item.lettering.runs[0].size == 16


def test_an_instance_inherits_from_its_master_and_then_from_the_master_s_style():
    master = box(5, 0, 0, 96, 48, cells(LineColor=24), text="Step", FillStyle=3, LineStyle=3)
    styles = style(3, cells(FillForegnd="#ffcc00", LineColor="#ff0000"), based_on=0)
    instance = shape(1, cells(PinX=2, PinY=9), Master=1)
    item = read(drawing(instance, masters={"Process.13": master}, styles=styles))["Process.1"]
    assert (item.box, item.name, item.symbol) == (Box(144, 72, 96, 48), "Step", "Process")
    assert (item.paint.fill, item.paint.stroke) == ("#FFCC00", "#123456")


def test_a_style_that_is_applied_to_an_instance_replaces_the_master_s_own_cells():
    master = box(5, 0, 0, 96, 48, cells(FillForegnd="#ff0000"), FillStyle=0)
    styles = style(3, cells(FillForegnd="#00ff00"), based_on=0)
    data = drawing(shape(1, Master=1, FillStyle=3), masters={"Box": master}, styles=styles)
    assert read(data)["Box.1"].paint.fill == "#00FF00"


def test_geometry_is_inherited_cell_by_cell_and_a_row_can_be_deleted():
    master = connector(5, [(0, 0), (0, 96), (96, 96), (96, 200)])
    own = (
        "<Section N='Geometry' IX='0'><Row T='LineTo' IX='3'><Cell N='X' V='2'/></Row>"
        "<Row T='LineTo' IX='4' Del='1'/></Section>"
    )
    instance = shape(1, between((100, 100), (292, 196)), own, Master=1)
    link = read(drawing(instance, masters={"Connector": master}))["Connector.1"]
    assert link.points == ((100, 100), (100, 196), (292, 196))


def test_an_instance_has_its_master_s_members_unless_it_deletes_them():
    halves = [shape(n, at(x, 0, 30, 60, inside=60), RECTANGLE) for n, x in ((6, 0), (7, 30))]
    masters = {"Server": shape(5, at(0, 0, 60, 60), members=halves, Type="Group")}
    whole = shape(1, at(100, 100, 60, 60), Master=1)
    half = shape(2, at(300, 100, 60, 60), members=[shape(3, MasterShape=7, Del=1)], Master=1)
    items = read(drawing(whole, half, masters=masters))
    assert [each.box for each in items.values()] == [(100, 100, 60, 60), (300, 100, 30, 60)]
    assert "icon" in items["Server.1"].traits


def test_a_member_is_flipped_and_turned_with_its_group():
    members = [
        shape(n, at(x, 0, 100, 40, inside=40), RECTANGLE, text=name)
        for n, x, name in ((2, 0, "Left"), (3, 200, "Right"))
    ]

    def left_one(**turn):
        return read(drawing(shape(1, at(100, 300, 300, 40), cells(**turn), members=members)))[
            "Sheet.2"
        ]

    flipped, turned = left_one(FlipX=1), left_one(Angle=math.pi / 2)
    assert (flipped.box, flipped.lettering.rotation) == ((300, 300, 100, 40), 0)
    assert (turned.box.centre, turned.rotation) == (near(250, 420), 90)
    assert (turned.lettering.rotation, turned.group) == (270, "Sheet.1")


@settings(max_examples=30, derandomize=True)
@given(strategies.integers(-179, 179), strategies.booleans(), strategies.booleans())
def test_turning_and_flipping_keep_a_box_s_size_and_centre(degrees, flip_x, flip_y):
    turn = cells(Angle=math.radians(degrees), FlipX=int(flip_x), FlipY=int(flip_y))
    item = read(drawing(box(1, 100, 100, 120, 60, turn)))["Sheet.1"]
    assert (item.box, item.shape) == (near(100, 100, 120, 60), "rectangle")
    assert item.rotation == pytest.approx(-degrees % 180)


STADIUM = geometry(
    row("MoveTo", X=0.25, Y=0),
    row("LineTo", X=0.75, Y=0),
    row("EllipticalArcTo", X=0.75, Y=0.5, A=1, B=0.25, C=0, D=1),
    row("LineTo", X=0.25, Y=0.5),
    row("ArcTo", X=0.25, Y=0, A=0.25),
)
OUTLINES = {
    "stadium": (STADIUM, "rectangle", 24),
    "rounding": (RECTANGLE + cells(Rounding=0.125), "rectangle", 12),
    "ellipse": (geometry(row("Ellipse", X=0.5, Y=0.25, A=1, B=0.25, C=0.5, D=0.5)), "ellipse", 0),
    "diamond": (polygon((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)), "diamond", 0),
    "polyline": (
        geometry(
            row("MoveTo", X=0, Y=0), row("PolylineTo", X=0, Y=0, A="POLYLINE(0, 0, 1,0, 0.5,1)")
        ),
        "polygon",
        0,
    ),
}


@pytest.mark.parametrize(("rows", "kind", "radius"), OUTLINES.values(), ids=OUTLINES)
def test_outlines(rows, kind, radius):
    item = read(drawing(shape(1, at(100, 100, 96, 48), rows)))["Sheet.1"]
    assert (item.box, item.shape) == (near(100, 100, 96, 48), kind)
    assert item.corner_radius == pytest.approx(radius, abs=0.5)


CURVES = {
    "bezier": [row("RelCubBezTo", X=1, Y=0, A=0, B=1, C=1, D=1)],
    "nurbs": [
        row("NURBSTo", X=1, Y=0, A=0, B=1, C=0, D=1, E="NURBS(1, 3, 0, 0, 0,1,0,1, 1,1,0,1)")
    ],
    "spline": [
        row("SplineStart", X=0, Y=1, A=0, B=0, C=1, D=3),
        row("SplineKnot", X=1, Y=1, A=0),
        row("SplineKnot", X=1, Y=0, A=0),
    ],
}


@pytest.mark.parametrize("rows", CURVES.values(), ids=CURVES)
def test_one_arch_in_each_kind_of_curve(rows):
    arch = geometry(row("MoveTo", X=0, Y=0), *rows, NoFill=1)
    link = read(drawing(shape(1, at(100, 100, 96, 96), arch, cells(EndArrow=4))))["Sheet.1"]
    assert link.curved
    assert Box.around(*link.points) == near(100, 124, 96, 72)


def test_what_is_not_drawn():
    layers = section("Layer", row(Visible=0), row(Visible=1, Lock=1))
    items = read(
        drawing(
            box(1, 0, 0, 50, 50, cells(LayerMember="0")),
            box(2, 0, 100, 50, 50, cells(LayerMember="0;1")),
            box(3, 0, 200, Type="Guide"),
            shape(4, at(0, 300, 50, 50), RECTANGLE.replace("<Row", cells(NoShow=1) + "<Row", 1)),
            sheet=layers,
        )
    )
    assert {id: each.drawn for id, each in items.items()} == {"Sheet.1": False, "Sheet.2": True}
    assert "locked" in items["Sheet.2"].traits


def test_a_picture_is_cropped_by_its_box():
    crop = cells(ImgOffsetX=-1, ImgOffsetY=0, ImgWidth=1.5, ImgHeight=4)
    item = read(drawing(shape(1, at(0, 0, 96, 96), crop, Type="Foreign")))["Sheet.1"]
    assert (item.box, item.paint.fill, item.traits) == ((0, 0, 48, 96), None, {"icon"})


def test_a_link_through_a_box_is_an_error(errors):
    boxes = [box(n, x, 100, text=f"Step {n}") for n, x in ((1, 0), (2, 200), (3, 400))]
    data = drawing(*boxes, connector(4, [(120, 130), (400, 130)]), connects=glue(4, 1, 3))
    assert errors(data) == [("link-through-element", {"Sheet.4", "Sheet.2"})]


def test_glue_to_a_part_of_an_icon_is_glue_to_the_icon():
    pieces = [shape(n, at(x, 0, 20, 40, inside=40), RECTANGLE) for n, x in ((2, 0), (3, 20))]
    icon, other = shape(1, at(0, 100, 40, 40), members=pieces), box(4, 200, 90)
    items = read(
        drawing(icon, other, connector(5, [(40, 120), (200, 120)]), connects=glue(5, 3, 4))
    )
    assert list(items) == ["Sheet.1", "Sheet.4", "Sheet.5"]
    assert (items["Sheet.5"].source, items["Sheet.5"].target) == ("Sheet.1", "Sheet.4")


@pytest.mark.parametrize(
    ("arrows", "expected"),
    [
        ((0, 4), ("Sheet.1", True, "none", "filled")),
        ((14, 0), ("Sheet.2", True, "none", "hollow-triangle")),
        ((22, 3), ("Sheet.1", True, "hollow-diamond", "open")),
        ((25, 29), ("Sheet.1", False, "exactly-one", "zero-or-many")),
        ((4, 4), ("Sheet.1", False, "filled", "filled")),
    ],
)
def test_heads(arrows, expected):
    line = connector(3, [(120, 30), (300, 30)], cells(BeginArrow=arrows[0], EndArrow=arrows[1]))
    link = read(drawing(box(1, 0, 0), box(2, 300, 0), line, connects=glue(3, 1, 2)))["Sheet.3"]
    assert (link.source, link.directed, link.source_head, link.target_head) == expected
    assert link.points[0] == ((120, 30) if link.source == "Sheet.1" else (300, 30))


@pytest.mark.parametrize("jump", [row("ArcTo", X=1.08, Y=0, A=-0.04), row("MoveTo", X=1.08, Y=0)])
def test_a_line_jump_is_no_bend(jump):
    rows = row("MoveTo", X=0, Y=0), row("LineTo", X=1, Y=0), jump, row("LineTo", X=2, Y=0)
    link = read(drawing(shape(1, between((0, 50), (192, 50)), geometry(*rows))))["Sheet.1"]
    assert (link.points, link.curved) == (((0, 50), (192, 50)), False)


def test_a_connector_with_no_geometry_has_a_route_that_is_not_known():
    data = drawing(box(1, 0, 0), shape(2, between((120, 30), (300, 30))), connects=glue(2, 1, 0))
    link = read(data)["Sheet.2"]
    assert (link.drawn, link.points, link.source) == (True, (), "Sheet.1")


def member_of(kind, *ids):
    sheets = ",".join(f"Sheet.{id}!SheetRef()" for id in ids)
    return cells(Relationships=(0, f"SUM(DEPENDSON({kind},{sheets}))"))


CONTAINER = user(msvStructureType="Container")


def test_a_member_s_parent_is_the_innermost_container_that_holds_it():
    zones = box(1, 0, 0, 600, 400, CONTAINER), box(2, 20, 20, 300, 200, CONTAINER, member_of(4, 1))
    inside, astride = (box(n, x, 60, 80, 40, member_of(4, 1, 2)) for n, x in ((3, 40), (4, 300)))
    items = read(drawing(*zones, inside, astride))
    assert [each.parent for each in items.values()] == [None, "Sheet.1", "Sheet.2", "Sheet.1"]
    assert items["Sheet.2"].role == "container"


def test_a_phase_that_draws_only_its_header_still_spans_the_lanes(errors):
    lane = user(msvStructureType="Container", msvShapeCategories="Swimlane;DoNotContain")
    lanes = [box(n, x, 0, 200, 400, lane) for n, x in ((1, 30), (2, 230))]
    header = polygon((0, 0), (0.07, 0), (0.07, 1), (0, 1))
    step = box(4, 260, 100, 120, 60, member_of(4, 2, 3), text="Pay")
    data = drawing(*lanes, shape(3, at(0, 0, 430, 400), header, CONTAINER), step)
    items = read(data)
    assert (items["Sheet.3"].box, items["Sheet.4"].parent) == ((0, 0, 430, 400), "Sheet.2")
    assert "exclusive" in items["Sheet.1"].traits
    assert errors(data) == []


def test_the_space_beside_a_package_s_tab_is_outside_it():
    body = [shape(n, at(0, y, 300, 85, inside=200), RECTANGLE) for n, y in ((6, 30), (8, 115))]
    tab = shape(7, at(0, 0, 100, 30, inside=200), RECTANGLE, cells(FillForegnd=0), text="core")
    masters = {"Package": shape(5, at(0, 0, 300, 200), CONTAINER, members=[*body, tab])}
    package = read(drawing(shape(1, Master=1), masters=masters))["Package.1"]
    assert (package.box, package.name) == ((0, 30, 300, 170), "core")
    assert package.lettering.caption
    assert package.lettering.runs[0].background == "#000000"


def test_a_list_s_rows_stay_rows_though_they_are_only_text():
    attribute = shape(2, at(0, 30, 200, 24), member_of(5, 1), text="id: int")
    items = read(drawing(box(1, 0, 0, 200, 100, user(msvStructureType="List")), attribute))
    assert (items["Sheet.2"].parent, items["Sheet.2"].traits) == ("Sheet.1", {"row"})


def test_messages_cross_lifelines_and_fragments(errors):
    head = shape(6, at(0, 0, 100, 40, inside=300), RECTANGLE, text="Shop")
    stem = geometry(row("RelMoveTo", X=0.5, Y=0), row("RelLineTo", X=0.5, Y=1), NoFill=1)
    line = shape(7, at(0, 40, 100, 260, inside=300), stem)
    masters = {
        "Object lifeline": shape(5, at(0, 0, 100, 300), members=[head, line]),
        "Optional fragment": box(5, 20, 100, 500, 150, cells(FillPattern=0), text="opt\n\n\n\n"),
    }
    lifelines = [shape(n, at(x, 0, 100, 300), Master=1) for n, x in ((1, 0), (2, 200), (3, 400))]
    message = connector(8, [(50, 220), (450, 220)])
    data = drawing(*lifelines, shape(4, Master=2), message, connects=glue(8, 1, 3), masters=masters)
    assert errors(data) == []
    lines = [each.points for each in read(data).values() if "line" in each.traits]
    assert lines[0] == ((50, 300), (50, 40))


def test_a_background_page_is_judged_once_and_lends_its_colour(engine):
    white = section("Character", row(Color=1))
    front = page(shape(1, at(100, 100, 200, 40), white, text="Plan"), BackPage=1)
    dark = [
        box(n, x, 0, 400, 400, cells(FillForegnd=0), white, text=n) for n, x in ((1, 0), (2, 200))
    ]
    reports = engine.check(zipped(parts(front, page(*dark, Background=1, BackPage=0)))).reports
    found = [{finding.rule for finding in report.findings} for report in reports]
    assert found[0].isdisjoint({"overlap", "low-contrast"})
    assert "overlap" in found[1]


def test_shape_data_stereotypes_and_repeated_names():
    data = (
        f"<Section N='Property'><Row N='Row_1'>{cells(Label='Owner', Value='Ops')}</Row></Section>"
    )
    boxes = box(1, 0, 0, 120, 60, data, text="«service»\nShop", Name="A"), box(2, 200, 0, Name="A")
    items = read(drawing(*boxes))
    assert list(items) == ["A", "A #2"]
    assert (items["A"].properties, items["A"].stereotypes) == ({"Owner": "Ops"}, ("service",))


def test_a_page_says_how_visio_shows_places():
    metric = "<Cell N='DrawingScale' V='0.03937' U='MM'/><Cell N='PageScale' V='0.03937' U='MM'/>"
    corner = cells(PinX=1, PinY=1, LocPinX=0, LocPinY=0)
    data = drawing(box(1, 0, 0, 120, 60, corner), sheet=metric)
    (diagram,) = vsdx.read(Source("plan.vsdx", data))
    assert diagram.properties == {"unit": "mm", "unit-pixels": "3.779528", "origin": "bottom-left"}
    assert diagram.elements[0].properties == {"pin": "0.0000,1.0000"}


def test_fix_leaves_the_file_alone_and_suggests_moves_in_inches(engine):
    data = drawing(box(1, 96, 96, text="Shop"), box(2, 180, 110, text="Bank"))
    fixed = fix(data, engine=engine)
    assert not fixed.changed
    assert any(" in, Y " in line for each in fixed.corrections for line in each.suggestions)


def test_a_three_dimensional_box_is_its_face(errors):
    face = shape(6, at(0, 0, 200, 40, inside=40), RECTANGLE)
    edge = polygon((0, 0), (1, 0), (1, 1), (0.95, 1), (0.95, 0.2), (0, 0.2))
    depth = shape(7, at(0, 0, 210, 50, inside=40), edge)
    masters = {"Bar": shape(5, at(0, 0, 200, 40), members=[face, depth])}
    bars = [shape(n, at(0, 40 * n, 200, 40), Master=1, text="Layer") for n in (1, 2)]
    data = drawing(*bars, masters=masters)
    assert (read(data)["Bar.1"].box, errors(data)) == ((0, 40, 200, 40), [])


def test_a_separator_in_a_list_joins_nothing(engine):
    rows = [box(n, 0, y, 200, 24, member_of(5, 1), text="id") for n, y in ((2, 30), (3, 58))]
    line = connector(4, [(0, 56), (200, 56)], cells(EndArrow=0), member_of(5, 1))
    data = drawing(box(1, 0, 0, 200, 100, user(msvStructureType="List")), *rows, line)
    (separator,) = engine.read(data)[0].links
    assert (separator.source, separator.target) == (None, None)


def test_a_multiplicity_on_a_large_panel_does_not_name_it(engine):
    data = drawing(box(1, 0, 0, 600, 300), shape(2, at(500, 200, 60, 30), text="1..*"))
    assert engine.read(data)[0].elements[0].name == ""


def test_compartments_that_make_up_a_rectangle_are_one_solid_box():
    tiles = [
        shape(n, at(0, y, 120, h, inside=90), RECTANGLE) for n, y, h in ((2, 0, 30), (3, 30, 60))
    ]
    item = read(drawing(shape(1, at(100, 100, 120, 90), members=tiles, Type="Group")))["Sheet.1"]
    assert (item.shape, item.is_opaque) == ("rectangle", True)


def test_a_frame_hides_nothing_that_is_inside_it():
    rim = (0, 0), (1, 0), (1, 1), (0, 1), (0, 0)
    hole = [(0.1 + 0.8 * x, 0.1 + 0.8 * y) for x, y in rim]
    rows = [
        row("RelLineTo" if n % 5 else "RelMoveTo", X=x, Y=y)
        for n, (x, y) in enumerate([*rim, *hole])
    ]
    assert (
        read(drawing(shape(1, at(0, 0, 300, 300), geometry(*rows))))["Sheet.1"].paint.fill == "none"
    )


def test_a_word_balloon_may_point_into_a_box(engine):
    masters = {"2-D word balloon": box(5, 150, 120, text="Check this")}
    data = drawing(box(1, 100, 100, text="Billing"), shape(2, Master=1), masters=masters)
    assert "overlap" not in {finding.rule for finding in engine.check(data).findings}


def test_a_rule_across_a_row_of_cells_is_no_link(engine):
    row = [box(n + 1, 100 + 120 * n, 100, 120, 120, text=f"Cell {n}") for n in range(3)]
    result = engine.check(drawing(*row, connector(9, [(100, 130), (460, 130)], cells(EndArrow=0))))
    assert result.ok
    assert "line" in result.reports[0].diagram.links[0].traits
