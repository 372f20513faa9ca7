"""The less usual things that each producer writes."""

import gzip
from base64 import b64encode

import pytest
from svg_drawings import APART, HEAD, LINE, arrow, box, diagram_of, freehand, relations, svg

SHOP, BANK = box("Shop", 20, 20), box("Bank", 320, 20)
LINK = f"<path {LINE}/><polygon {HEAD}/>"
ZONE = '<rect x="5" y="0" width="450" height="150" fill="white" stroke="black"/>'


def text(words, x, y, more=""):
    return f'<text x="{x}" y="{y}" font-size="12" {more}>{words}</text>'


def roles(diagram):
    return {element.name: element.role for element in diagram.elements if element.name}


def mermaid(kind, body):
    return diagram_of(svg(body, f'viewBox="0 0 600 400" aria-roledescription="{kind}"'))


def d2(**bodies):
    groups = (f'<g class="{b64encode(k.encode()).decode()}">{v}</g>' for k, v in bodies.items())
    return f"<svg>{''.join(groups)}</svg>"


def test_old_plantuml_leaves_use_cases_and_the_legend_unannounced():
    legend = '<rect x="200" y="300" width="60" height="30" fill="#ddd"/>' + text("key", 210, 320)
    drawing = (
        f"<g><!--MD5=[a]\ncluster Town-->{ZONE}{text('Town', 200, 14)}{SHOP}{BANK}"
        f"<!--MD5=[b]\nlink Shop to Bank-->{LINK}{legend}</g>"
    )
    diagram = diagram_of(svg(drawing))
    assert roles(diagram) == {"Town": "container", "Shop": "node", "Bank": "node", "key": "text"}
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert diagram.links[0].name == ""


def test_old_plantuml_writes_a_note_straight_after_a_class():
    drawing = f"<g><!--MD5=[a]\nclass Shop-->{SHOP}{arrow('M21 70H119', '')}{BANK}</g>"
    assert roles(diagram_of(svg(drawing))) == {"Shop": "node", "Bank": "node"}


def test_plantuml_writes_the_members_of_a_state_inside_its_group():
    member = f'<g class="entity" data-qualified-name="Town.Shop">{SHOP}</g>'
    state = (
        f'<g class="entity" data-qualified-name="Town">{ZONE}{text("Town", 200, 14)}{member}</g>'
    )
    diagram = diagram_of(svg(f"<?plantuml 1?>{state}"))
    assert roles(diagram) == {"Town": "container", "Shop": "node"}


@pytest.mark.parametrize(
    ("kind", "node", "line", "sign"),
    [
        ("flowchart-v2", "rough-node", "flowchart-link", "->"),
        ("requirement", "node", "relationshipLine", "->"),
        ("er", "node", "relationshipLine", "--"),
        ("c4", "node", "", "->"),
    ],
)
def test_each_kind_of_mermaid_diagram_has_its_link(kind, node, line, sign):
    nodes = "".join(f'<g class="{node}" id="{n}">{b}</g>' for n, b in (("a", SHOP), ("b", BANK)))
    link = f'<path class="{line}" {LINE} marker-end="url(#m)"/>'
    assert relations(mermaid(kind, nodes + link)) == [("Shop", sign, "Bank")]


def test_a_class_is_named_without_its_stereotype():
    frame = '<rect width="100" height="80" fill="white" stroke="black"/>' + arrow("M0 45H100", "")
    rows = text("«entity»", 20, 16) + text("Shop", 20, 34) + text("+id", 5, 62)
    assert roles(mermaid("class", f'<g class="node">{frame}{rows}</g>')) == {"Shop": "node"}


def test_a_d2_link_drawn_in_two_halves_keeps_both_heads():
    halves = arrow("M120 50H220", 'class="connection" marker-start="url(#m)"')
    halves += arrow("M220 50H320", 'class="connection" marker-end="url(#m)"')
    drawing = d2(a=SHOP, b=BANK, **{"(a <-> b)[0]": halves})
    assert relations(diagram_of(svg(drawing, 'data-d2-version="0.7"'))) == [("Shop", "--", "Bank")]


def test_text_on_an_unmarked_panel_is_judged_against_that_panel(engine):
    page = '<rect width="600" height="400" fill="#111"/>'
    legend = '<rect x="20" y="300" width="90" height="40" fill="white"/>' + text("Legend", 30, 324)
    drawing = svg(page + d2(a=SHOP) + legend, 'viewBox="0 0 600 400" data-d2-version="0.7"')
    assert "low-contrast" not in {finding.rule for finding in engine.check(drawing).findings}


def test_a_dark_header_cell_is_not_the_fill_of_its_whole_table(engine):
    cell = '<polygon points="0,{0} 80,{0} 80,{1} 0,{1}" fill="{2}" stroke="black"/>'
    header = cell.format(0, 20, "black") + text("users", 5, 15, 'fill="white"')
    rows = "".join(cell.format(y, y + 20, "none") + text("id", 5, y + 15) for y in (20, 40))
    drawing = svg(f'<g class="graph"><g class="node"><title>t</title>{header}{rows}</g></g>')
    assert "low-contrast" not in {finding.rule for finding in engine.check(drawing).findings}


def test_a_compressed_svg_reads_as_the_plain_one(engine):
    plain = freehand(APART)
    packed = gzip.compress(plain)
    assert engine.check(packed).reports[0].diagram == engine.check(plain).reports[0].diagram
    assert [failure.code for failure in engine.check(packed[:-30]).failures] == ["input/damaged"]
    archive = engine.check(gzip.compress(b"notes"))
    assert [failure.code for failure in archive.failures] == ["input/not-a-diagram"]


def test_a_drawing_in_millimetres_says_how_large_a_pixel_is():
    drawing = f'<g transform="scale(0.25)">{SHOP}{BANK}{LINK}</g>'
    assert diagram_of(svg(drawing)).pixel == pytest.approx(0.25, rel=0.1)


def test_old_plantuml_names_one_end_of_a_link_to_a_use_case():
    items = f"<!--MD5=[a]\nentity Shop-->{SHOP}{BANK}<!--MD5=[b]\nlink Bank to Shop-->"
    far_from_shop = f'<path d="M160 50H310" fill="none" stroke="black"/><polygon {HEAD}/>'
    assert relations(diagram_of(svg(f"<g>{items}{far_from_shop}</g>"))) == [("Shop", "->", "Bank")]
