import pytest
from ea_models import errors

EXPORT = """<?xml version="1.0" encoding="{encoding}"?>
<xmi:XMI xmlns:xmi="http://schema.omg.org/spec/XMI/2.1">
<xmi:Extension extender="Enterprise Architect">
<elements>
 <element xmi:idref="EAID_a" name="Café"><properties sType="Class"/></element>
 <element xmi:idref="EAPK_b" name="Fees"><properties sType="Package"/></element>
</elements>
<connectors><connector xmi:idref="EAID_k">
 <source xmi:idref="EAID_a"/><target xmi:idref="EAID_b"/><properties ea_type="Dependency"/>
</connector></connectors>
<diagrams><diagram xmi:id="EAID_d"><properties name="Harbour" type="Logical"/><elements>
 <element geometry="Left=0;Top=0;Right=100;Bottom=60;" subject="EAID_a" seqno="1"/>
 <element geometry="Left=400;Top=0;Right=500;Bottom=60;" subject="EAID_b" seqno="2"/>
 <element geometry="Left={x};Top={y};Right={right};Bottom={bottom};" subject="EAID_c" seqno="3"/>
 <element geometry="SX=0;$LLB=;Path=50:-130$450:-130$;" subject="EAID_k" style="{style}"/>
</elements></diagram></diagrams>
<EAStub xmi:id="EAID_c" name="Audit" UMLType="Class"/>
</xmi:Extension></xmi:XMI>"""


def export(x=200, y=300, encoding="UTF-8", style="Mode=3;Hidden=0;"):
    box = {"x": x, "y": y, "right": x + 100, "bottom": y + 60}
    return EXPORT.format(encoding=encoding, style=style, **box).encode(encoding)


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "windows-1252"])
def test_an_export_is_read_in_its_encoding(engine, encoding):
    (diagram,) = engine.read(export(encoding=encoding))
    assert [element.name for element in diagram.elements] == ["Café", "Fees", "Audit"]
    assert diagram.links[0].points == ((50, 60), (50, 130), (450, 130), (450, 60))


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (200, 300, []),
        (70, 20, [("overlap", "EAID_a", "EAID_c")]),
        (200, 100, [("link-through-element", "EAID_c", "EAID_k")]),
    ],
)
def test_a_box_moved_onto_another_or_onto_a_link_is_found(engine, x, y, expected):
    assert errors(engine.check(export(x, y))) == expected


def test_a_link_that_is_only_implied_has_no_routing_to_set(engine):
    (link,) = engine.read(export(style=";Hidden=0;"))[0].links
    assert (link.stored, link.routing) == (False, None)


def test_guards_types_and_ends_at_attributes_are_read(engine):
    flow = b'"StateFlow"/><extendedProperties privatedata2="due"/><style value="LFSP={1}R;"/>'
    instance = b'><properties sType="Object" classname="Fees"'
    data = export().replace(b'"Dependency"/>', flow)
    (diagram,) = engine.read(data.replace(b'name="Fees"><properties sType="Package"', instance))
    assert diagram.elements[1].name == ":Fees"
    assert (diagram.links[0].name, diagram.links[0].points) == ("[due]", ())


def test_a_bad_number_is_refused_with_its_line(engine):
    (problem,) = engine.check(export().replace(b"Left=400", b"Left=inf")).failures
    assert (problem.code, problem.line) == ("schema/type", 13)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b'<x:XMI xmlns:x="x"><Model/></x:XMI>', "input/not-a-diagram"),
        (b'<XMI xmi.version="1.1" xmlns:U="u"><U:Diagram/></XMI>', "input/xmi-version"),
    ],
)
def test_other_xmi_is_named(engine, data, code):
    assert [problem.code for problem in engine.check(data).failures] == [code]
