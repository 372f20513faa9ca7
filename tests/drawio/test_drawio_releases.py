"""Style keys of later draw.io releases, and others that change what is drawn."""

import html
import json

import pytest
from drawio_files import edge, items, model, mxfile, point, vertex

from helpers import fired

A, B = vertex("a", value="Shop"), vertex("b", 400, value="Bank")
BETWEEN = vertex("m", 200, value="Audit")


@pytest.fixture
def found(engine):
    return lambda rule, *cells: fired(engine.check(model(*cells).encode()), rule)


def free(id, start, end, style=""):
    return edge(id, style=style, inner=point(*start, "sourcePoint") + point(*end, "targetPoint"))


def test_a_container_with_transparent_bounds_is_drawn_round_its_children():
    zone = vertex("z", 0, 0, 1, 1, "swimlane;startSize=20;transparentBounds=1;groupPadding=10")
    assert items(zone, vertex("c", 50, 60, parent="z"))["z"].box == (40, 30, 120, 80)


def test_a_bezier_link_follows_its_cubic():
    link = items(A, B, edge("e", "a", "b", "bezier=1", via=[(50, 440), (450, 440)]))["e"]
    assert max(y for _, y in link.points) == pytest.approx(340)


@pytest.mark.parametrize("style", ["strokeColor=none", "opacity=0"])
def test_an_invisible_link_crosses_nothing_but_keeps_its_label(found, style):
    assert not items(A, B, edge("e", "a", "b", style))["e"].drawn
    labelled = A, B, BETWEEN, edge("e", "a", "b", style, value="pays")
    assert not found("link-through-element", *labelled)
    assert found("label-collision", *labelled)


def test_a_link_stops_at_a_caption_that_asks_for_it():
    style = "verticalLabelPosition=bottom;verticalAlign=top;labelPerimeter=1"
    read = items(vertex("a", style=style, value="Shop"), vertex("b", 0, 200), edge("e", "a", "b"))
    assert read["e"].points[0] == pytest.approx((50, read["a"].label_box.bottom))


def test_downward_text_is_taller_than_it_is_wide():
    cell = vertex("a", 0, 0, 30, 200, "html=1;textDirection=vertical-rl", value="Cold storage")
    label = items(cell)["a"].label_box
    assert label.height > 60 > 20 > label.width


def test_text_opacity_fades_or_removes_a_label():
    faint, gone = (vertex(f"v{n}", style=f"textOpacity={n}", value="Shop") for n in (10, 0))
    read = items(faint, gone)
    assert read["v10"].lettering.runs[0].color.startswith("#E")
    assert read["v0"].label_box is None


@pytest.mark.parametrize(
    ("label", "drawn"),
    [("%width%", "100"), ("%pagenumber+1%", "2"), ("%date{yyyy}%", "2025"), ("%no%", "%no%")],
)
def test_built_in_placeholders_are_filled_in(label, drawn):
    cell = f'<object id="a" label="{label}" placeholders="1">{vertex(None)}</object>'
    assert items(cell)["a"].name == drawn


def test_a_point_that_is_never_used_may_be_nan():
    assert items(A, B, edge("e", "a", "b", inner=point("NaN", "NaN", "sourcePoint")))["e"].points


def test_an_id_that_draw_io_cannot_open_is_an_error_and_the_rest_is_judged(engine):
    result = engine.check(model(vertex("filter"), A, vertex("b", 50, value="Bank")).encode())
    assert fired(result, "reserved-id")
    assert fired(result, "overlap")


def test_an_html_export_is_read(engine):
    settings = html.escape(json.dumps({"xml": mxfile(model(A, vertex("b", 50, value="Bank")))}))
    page = f'<!DOCTYPE html><html><body><div data-mxgraph="{settings}"></div></body></html>'
    assert fired(engine.check(page.encode()), "overlap")


def test_a_swimlane_that_holds_only_text_is_a_class(found):
    lane = vertex("m", 200, -30, 100, 100, "swimlane", value="Crate")
    fields = vertex("f", 0, 26, 100, 70, "text", parent="m", value="weight")
    assert found("link-through-element", A, B, lane, fields, edge("e", "a", "b"))
    assert not found("link-through-element", A, B, lane, edge("e", "a", "b"))


def test_an_arrow_from_box_to_box_is_a_link_though_it_is_not_attached(found):
    arrow = free("e", (100, 20), (400, 20))
    assert items(A, B, arrow)["e"].target == "b"
    assert found("link-through-element", A, B, BETWEEN, arrow)
    divider = free("e", (100, 20), (400, 20), "endArrow=none")
    assert not found("link-through-element", A, B, BETWEEN, divider)


def test_a_stereotype_that_is_taken_for_a_tag_is_reported(found):
    assert found("raw-markup", vertex("a", style="html=1", value="&lt;entity&gt; Crate"))
    assert not found("raw-markup", vertex("a", style="html=1", value="&lt;b&gt;Crate&lt;/b&gt;"))


@pytest.mark.parametrize(
    ("style", "symbol"),
    [
        ("shape=mxgraph.aws4.resourceIcon;resIcon=mxgraph.aws4.rds", "mxgraph.aws4.rds"),
        ("shape=mxgraph.aws4.group;grIcon=mxgraph.aws4.group_vpc", "mxgraph.aws4.group_vpc"),
        ("shape=mxgraph.kubernetes.icon2;prIcon=pod", "mxgraph.kubernetes.icon2.pod"),
        ("image;image=img/lib/azure2/compute/Disks.svg", "img/lib/azure2/compute/Disks.svg"),
        ("image;image=data:image/png,AAAA", "image"),
        ("rhombus", "rhombus"),
    ],
)
def test_a_symbol_names_the_icon_and_not_its_frame(style, symbol):
    element = items(vertex("a", style=style))["a"]
    assert element.symbol == symbol
    assert "AAAA" not in str(element.raw_style)


@pytest.mark.parametrize(
    ("style", "heads"),
    [
        ("", ("none", "filled")),
        ("endArrow=block;endFill=0", ("none", "hollow-triangle")),
        ("startArrow=diamondThin;startFill=0;endArrow=open", ("hollow-diamond", "open")),
        ("startArrow=ERmandOne;endArrow=ERzeroToMany", ("exactly-one", "zero-or-many")),
        ("startArrow=diamond;endArrow=none", ("none", "filled-diamond")),  # It is turned round.
    ],
)
def test_heads_are_named_in_neutral_words(style, heads):
    link = items(A, B, edge("e", "a", "b", style))["e"]
    assert (link.source_head, link.target_head) == heads


def test_stereotypes_are_those_that_open_a_line():
    cell = vertex("a", value="«entity, root»&#10;Crate&#10;id «PK»")
    assert items(cell)["a"].stereotypes == ("entity", "root")
