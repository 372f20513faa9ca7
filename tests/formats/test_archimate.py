import io
import zipfile

import pytest

from helpers import by_id
from ruleengine import Refused, Source, limits
from ruleengine_formats.archimate import read

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
NAMES = "crm", "erp", "dms"


def child(name, x, y, width=120, height=55, inside=""):
    return f"""<child xsi:type="archimate:DiagramObject" id="{name}" archimateElement="c-{name}">
      <bounds x="{x}" y="{y}" width="{width}" height="{height}"/>{inside}</child>"""


def line(source, target, inside="", name="line"):
    ends = f'source="{source}" target="{target}" archimateRelationship="serves"'
    return f'<sourceConnection id="{name}" {ends}>{inside}</sourceConnection>'


def feature(name, value):
    return f'<feature name="{name}" value="{value}"/>'


def archi(*children, view="", version="5.0.0"):
    concepts = "".join(
        f'<element xsi:type="archimate:ApplicationComponent" id="c-{name}" name="{name.upper()}">'
        '<documentation>Sells</documentation><property key="Code" value="A1"/>'
        '<property key="Code" value="B:2"/></element>'
        for name in NAMES
    )
    return f"""<archimate:model {XSI} xmlns:archimate="http://www.archimatetool.com/archimate"
      version="{version}"><purpose>Plans</purpose><profile id="pictured" imagePath="a.png"/>
      <folder>{concepts}<element xsi:type="archimate:ServingRelationship" id="serves"/></folder>
      <folder><property key="English" value="yes"/>
        <element xsi:type="archimate:ArchimateDiagramModel" name="Main" {view}>{"".join(children)}
      </element></folder></archimate:model>""".encode()


def in_archi(x, y):
    return archi(
        child("crm", 0, 0, inside=line("crm", "erp")), child("erp", 500, 0), child("dms", x, y)
    )


def in_exchange(x, y):
    concepts = "".join(
        f'<element identifier="c-{name}" xsi:type="Node"><name>{name}</name></element>'
        for name in NAMES
    )
    nodes = "".join(
        f'<node identifier="{name}" elementRef="c-{name}" x="{left}" y="{top}" w="120" h="55"/>'
        for name, (left, top) in zip(NAMES, ((0, 0), (500, 0), (x, y)), strict=True)
    )
    return f"""<model xmlns="http://www.opengroup.org/xsd/archimate/3.0/" {XSI}>
      <elements>{concepts}</elements><views><diagrams><view identifier="main">{nodes}
      <connection identifier="line" xsi:type="Line" source="crm" target="erp"/>
      </view></diagrams></views></model>""".encode()


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.xml", data)
    return buffer.getvalue()


def items(data):
    return by_id(read(Source("", data)))


@pytest.mark.parametrize("saved", [in_archi, in_exchange, lambda x, y: zipped(in_archi(x, y))])
@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ((250, 200), []),
        ((60, 40), [("overlap", {"crm", "dms"})]),
        ((250, 0), [("link-through-element", {"line", "dms"})]),
    ],
)
def test_a_box_moved_onto_another_or_onto_a_link_is_found(errors, saved, at, expected):
    assert errors(saved(*at)) == expected


def test_a_child_counts_from_its_parent_and_their_connection_is_not_drawn():
    inside = child("erp", 20, 40) + line("crm", "erp") + line("dms", "line", name="onto")
    found = items(archi(child("crm", 100, 100, -1, -1, inside), child("dms", 500, 0, -1, -1)))
    assert [found[name].box for name in NAMES] == [
        (100, 100, 150, 105),
        (120, 140, 120, 55),
        (500, 0, 120, 55),
    ]
    assert (found["crm"].role, found["erp"].parent) == ("container", "crm")
    assert not found["line"].drawn
    assert not found["onto"].drawn


@pytest.mark.parametrize(
    ("at", "bend", "points"),
    [
        ((300, 25), "", ((120, 40), (300, 40))),
        ((300, 200), "", ((120, 55), (300, 200))),
        (
            (300, 200),
            '<bendpoint startY="200" endX="-280"/>',
            ((70, 55), (70, 227), (300, 227)),
        ),
    ],
)
def test_a_line_ends_at_the_nearest_point_of_its_box(at, bend, points):
    data = archi(child("crm", 0, 0, inside=line("crm", "erp", bend)), child("erp", *at))
    assert items(data)["line"].points == points


def test_a_line_meets_another_at_its_middle_and_a_cycle_of_them_has_no_route():
    lines = line("dms", "line", name="onto") + line("crm", "erp")
    lines += line("crm", "b", name="a") + line("crm", "a", name="b")
    found = items(
        archi(child("crm", 0, 0, inside=lines), child("erp", 300, 0), child("dms", 150, 99))
    )
    assert found["onto"].points == ((210, 99), (210, 27.5))
    assert found["a"].points == found["b"].points == ()


def test_parallel_lines_are_fanned_out():
    lines = line("crm", "erp") + line("erp", "crm", name="back")
    found = items(archi(child("crm", 0, 0, inside=lines), child("erp", 300, 0)))
    assert abs(found["back"].points[1][1] - found["line"].points[0][1]) == 10


def test_the_manhattan_router_leaves_routes_unknown():
    children = child("crm", 0, 0, inside=line("crm", "erp")), child("erp", 300, 200)
    assert items(archi(*children, view='connectionRouterType="2"'))["line"].points == ()


@pytest.mark.parametrize(
    ("expression", "name", "measured"),
    [
        ("${if:${property:Code}:${property:Code}. }${name}", "A1. CRM", True),
        ("${if:$vfolder{property:English}:Sales:Verkoop}", "Sales", True),
        ("${nvl:${property:Owner}:$view{name}}", "Main", True),
        ("${doc} $model{documentation}", "Sells Plans", True),
        ("${propertiesvalues}", "A1\nB:2", True),
        ("${wordwrap:8:an in-house tool}", "an\nin-house\ntool", True),
        (r"a\:b\\c", r"a:b\c", True),
        ("${nvl:${propertiesvalues}:none}", "CRM", False),
        ("$serving:source{name}", "CRM", False),
    ],
)
def test_a_label_expression_replaces_the_name(expression, name, measured):
    found = items(archi(child("crm", 0, 0, inside=feature("labelExpression", expression))))["crm"]
    assert (found.name, bool(found.label_box)) == (name, measured)


def test_a_zip_that_expands_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 100)
    with pytest.raises(Refused, match="expanded size"):
        items(zipped(in_archi(0, 200)))


def test_a_zip_that_is_cut_short_is_refused():
    with pytest.raises(Refused, match="zip is cut short"):
        items(zipped(in_archi(0, 200))[:-30])


def test_a_figure_as_small_as_a_port_has_no_label_to_clip(errors):
    assert errors(archi(child("crm", 0, 0, 20, 21))) == []
    assert errors(archi(child("crm", 0, 0, 45, 21))) == [("label-clipped", {"crm"})]


@pytest.mark.parametrize("version", ["4.9.0", ""])
def test_before_archi_5_a_component_is_drawn_without_an_icon(errors, version):
    assert errors(archi(child("crm", 0, 0, 45, 21), version=version)) == []


@pytest.mark.parametrize(
    ("old", "new", "inside", "clipped"),
    [
        (b'id="c-crm"', b'id="c-crm" profiles="pictured"', "", False),
        (b'id="c-crm"', b'id="c-crm" profiles="pictured"', feature("iconVisible", 1), True),
        (b'id="crm"', b'id="crm" imagePath="a.png"', feature("imageSource", 1), False),
        (b'id="crm"', b'id="crm" imagePath="a.png"', "", True),
        (b"ApplicationComponent", b"Grouping", "", False),
    ],
)
def test_text_has_the_icons_room_beside_a_picture_and_in_a_grouping(
    errors, old, new, inside, clipped
):
    assert bool(errors(archi(child("crm", 0, 0, 45, 21, inside)).replace(old, new))) == clipped


def test_a_label_that_is_set_beside_its_line_is_not_taken_to_lie_on_it():
    def label_box(place):
        inside = feature("labelExpression", "uses") + feature("textRelativePosition", place)
        boxes = child("crm", 0, 0, inside=line("crm", "erp", inside)), child("erp", 300, 0)
        return items(archi(*boxes))["line"].label_box

    assert label_box(2).centre == pytest.approx((210, 27.5))
    assert label_box(1) is None


def test_lines_and_borders_have_their_stated_style():
    found = items(
        archi(
            child("crm", 0, 0, inside=feature("lineStyle", 1)),
            child("erp", 300, 0, inside=feature("lineStyle", 3)),
            '<child xsi:type="archimate:Note" id="note" borderType="2">'
            '<sourceConnection id="line" type="4" source="note" target="crm"/></child>',
        )
    )
    assert [name for name in found if found[name].paint.dashed] == ["crm", "line"]
    assert [name for name in found if found[name].paint.stroke == "none"] == ["erp", "note"]


def test_a_note_may_be_a_legend():
    note = f'<child xsi:type="archimate:Note" id="key">{feature("legend", "")}</child>'
    assert items(archi(note))["key"].traits == {"legend"}


@pytest.mark.parametrize(("flag", "directed"), [("true", True), ("1", True), ("0", False)])
def test_an_association_is_directed_by_either_spelling_of_a_boolean(flag, directed):
    association = f'xsi:type="Association" isDirected="{flag}"'.encode()
    (diagram,) = read(Source("", in_exchange(0, 300).replace(b'xsi:type="Line"', association)))
    assert diagram.links[0].directed == directed


@pytest.mark.parametrize(("stated", "directed"), [("", False), ('accessType="Write"', True)])
def test_access_has_no_direction_unless_one_is_stated(stated, directed):
    data = in_exchange(0, 300).replace(b'"Line"', f'"Access" {stated}'.encode())
    assert items(data)["line"].directed == directed


def test_a_relationship_that_nesting_stands_for_is_not_drawn():
    assert not items(in_exchange(0, 300).replace(b'"Line"', b'"NestingRelationship"'))["line"].drawn


def test_a_label_that_leads_to_a_view_is_a_box_and_no_note():
    label = b"""<node identifier="more" xsi:type="Label" x="0" y="99" w="120" h="55">
      <style lineWidth="3"/><viewRef ref="main"/></node><connection"""
    found = items(in_exchange(0, 300).replace(b"<connection", label))["more"]
    assert (found.kind, found.role, found.style) == ("Reference", "node", {"stroke-width": "3"})


@pytest.mark.parametrize(
    ("kind", "heads"),
    [
        ("Serving", ("none", "open")),
        ("Composition", ("filled-diamond", "none")),
        ("Realization", ("none", "hollow-triangle")),
        ("Association", ("none", "none")),
    ],
)
def test_a_relationship_has_the_heads_of_its_kind(kind, heads):
    data = in_archi(0, 300).replace(b"Serving", kind.encode())
    link = by_id(read(Source("", data)))["line"]
    assert (link.source_head, link.target_head) == heads


def test_a_specialization_is_a_stereotype():
    data = in_archi(0, 300).replace(b'id="c-crm"', b'id="c-crm" profiles="pictured"')
    element = by_id(read(Source("", data.replace(b"imagePath", b'name="SaaS" imagePath'))))["crm"]
    assert (element.symbol, element.stereotypes) == ("ApplicationComponent", ("SaaS",))
