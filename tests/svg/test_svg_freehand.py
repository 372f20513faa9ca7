import pytest
from svg_drawings import APART, arrow, box, diagram_of, freehand, relations, svg

from ruleengine import NotADiagram

TWO = box("Shop", 20, 20) + box("Bank", 320, 20)
THREE = TWO + box("Audit", 320, 120)
BARE = arrow("M120 50H312", "")


def roles(diagram):
    return {element.name: element.role for element in diagram.elements}


@pytest.mark.parametrize(
    "drawn",
    [
        arrow("M120 50H305"),
        arrow("M320 50H120", 'marker-start="url(#m)"'),
        BARE + '<polygon points="310,45 320,50 310,55"/>',
        BARE + '<path d="M0 0l-10 -5l3 5l-3 5z" transform="translate(320 50)"/>',
        arrow("M120 50H320", "") + arrow("M310 45L320 50L310 55", ""),
        arrow("M120 50H320M310 45L320 50M310 55L320 50", ""),
        arrow("M70 80V120", "") + arrow("M370 120H70", "") + arrow("M370 120V82"),
        '<path d="M120 50Q220 90 320 50" stroke="black" marker-end="url(#m)"/>',
    ],
)
def test_each_way_of_drawing_an_arrow_gives_one_directed_link(drawn):
    diagram = diagram_of(svg(TWO + drawn))
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert len(diagram.elements) == 2


@pytest.mark.parametrize("heads", ["", 'marker-start="url(#m)" marker-end="url(#m)"'])
def test_two_heads_or_none_give_no_direction(heads):
    assert relations(diagram_of(svg(TWO + arrow("M120 50H320", heads)))) == [("Shop", "--", "Bank")]


def test_an_end_that_stops_far_from_any_box_is_loose():
    assert relations(diagram_of(svg(TWO + arrow("M120 50H240")))) == [("Shop", "->", None)]


def test_an_end_midway_between_two_boxes_is_not_guessed():
    drawing = svg(TWO + box("Audit", 320, 90) + arrow("M120 50L330 85H350"))
    assert relations(diagram_of(drawing)) == [("Shop", "->", None)]


def test_a_trunk_gives_a_link_for_each_branch():
    trunk = arrow("M120 50H320") + arrow("M220 50V150H320")
    diagram = diagram_of(svg(THREE + trunk))
    assert relations(diagram) == [("Shop", "->", "Bank"), ("Shop", "->", "Audit")]
    assert diagram.links[1].points == ((120, 50), (220, 50), (220, 150), (320, 150))


def test_arrows_that_set_out_from_one_point_stay_apart():
    fan = arrow("M126 50H320") + arrow("M126 50L320 150")
    assert relations(diagram_of(svg(THREE + fan))) == [
        ("Shop", "->", "Bank"),
        ("Shop", "->", "Audit"),
    ]


def test_a_message_belongs_to_the_boxes_that_its_lifelines_hang_from():
    lifelines = arrow("M70 80V300", "") + arrow("M370 80V300", "")
    drawing = svg(TWO + lifelines + arrow("M370 200H72"))
    assert relations(diagram_of(drawing)) == [("Bank", "->", "Shop")]


def test_shadows_bands_and_lids_are_part_of_their_boxes():
    shadow = '<rect x="23" y="23" width="100" height="60" opacity=".1"/>'
    band = '<rect x="20" y="20" width="100" height="5" fill="red"/>'
    lid = '<ellipse cx="370" cy="20" rx="50" ry="8" fill="#eef" stroke="black"/>'
    body = shadow + box("Shop", 20, 20) + band + box("Bank", 320, 20) + lid + arrow("M120 50H320")
    boxes = [element.box for element in diagram_of(svg(body)).elements]
    assert boxes == [(20, 20, 100, 60), (320, 12, 100, 68)]


def test_a_zone_keeps_its_title_and_a_tag_labels_its_link():
    zone = '<rect y="-20" width="440" height="120" fill="#fafafa"/><text x="8">Payments</text>'
    tag = (
        '<rect x="195" y="40" width="50" height="20" fill="white"/><text x="203" y="55">pays</text>'
    )
    diagram = diagram_of(svg(zone + TWO + arrow("M120 50H320") + tag))
    assert roles(diagram) == {"Payments": "container", "Shop": "node", "Bank": "node"}
    assert diagram.elements[1].drawn_in == "Payments"
    (link,) = diagram.links
    assert (link.name, link.lettering.runs[0].background) == ("pays", "#FFFFFF")


def test_a_legend_and_a_divider_add_no_links():
    sample = arrow("M20 350H56") + '<text x="64" y="355">call</text>'
    diagram = diagram_of(svg(TWO + arrow("M120 50H320") + arrow("M0 300H600", "") + sample))
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert [element.name for element in diagram.elements if "legend" in element.traits] == ["call"]


@pytest.mark.parametrize(
    ("figure", "shape"),
    [
        ('<ellipse cx="220" cy="230" rx="60" ry="30"/>', "ellipse"),
        ('<path d="M220 200l60 30l-60 30l-60 -30z"/>', "diamond"),
        ('<polygon points="180,200 280,200 260,260 160,260"/>', "polygon"),
    ],
)
def test_an_outline_is_true_to_its_figure(figure, shape):
    drawing = svg(TWO + arrow("M120 50H320") + figure + '<text x="210" y="235">Go</text>')
    assert diagram_of(drawing).elements[2].shape == shape


def test_a_label_wider_than_its_box_is_found(engine):
    result = engine.check(freehand(APART).replace(b"Audit", b"Audit and compliance office"))
    assert "label-clipped" in {finding.rule for finding in result.findings}


def test_a_drawing_in_millimetres_reads_as_one_in_pixels(engine):
    body = TWO + box("Audit", 380, 60) + arrow("M120 50H305")
    drawing = svg(f'<g transform="scale(.2)">{body}</g>')
    assert set(roles(diagram_of(drawing)).values()) == {"node"}
    assert "overlap" in {finding.rule for finding in engine.check(drawing).findings}


BARS = "".join(
    f'<rect x="{60 * n}" y="{200 - 30 * n}" width="40" height="{30 * n}"/>'
    f'<text x="{60 * n + 10}" y="190" fill="white">{n}0</text>'
    f'<text x="{60 * n}" y="220">Q{n}</text>'
    for n in range(1, 5)
)
TERMINAL = "".join(f'<text x="10" y="{20 * n}" fill="white">$ make all</text>' for n in range(1, 9))


@pytest.mark.parametrize(
    "data",
    [
        svg('<circle r="20"/>'),
        svg(box("Acme", 0, 0)),
        svg(box("build", 0, 0) + box("passing", 100, 0)),
        svg(BARS + arrow("M40 0V200H400")),
        svg('<rect width="400" height="200"/>' + TERMINAL),
        svg('<image width="600" height="400" href="shot.png"/><text y="20">Figure 1</text>'),
        b"<!doctype html><html><body><p>Caf\xe9<svg><path d='M0 0h8v8z'/></svg><textarea>",
    ],
    ids=["icon", "logo", "badge", "chart", "terminal", "screenshot", "page"],
)
def test_other_pictures_are_not_diagrams(data):
    with pytest.raises(NotADiagram):
        diagram_of(data)


def test_a_chart_of_a_thousand_lines_is_passed_over_and_not_refused():
    series = "".join(arrow(f"M0 {n % 9}L300 {n / 5}L600 {400 - n % 7}", "") for n in range(1000))
    with pytest.raises(NotADiagram):
        diagram_of(svg(series + '<text y="20">Load</text><text y="390">Time</text>'))


def test_a_shadow_painted_long_before_its_box_is_no_element():
    shadow = '<rect x="323" y="23" width="100" height="60" opacity=".1"/>'
    others = "".join(box(f"Till {n}", 110 * n, 200) for n in range(5))
    diagram = diagram_of(svg(shadow + others + TWO + arrow("M70 80V120H370V90")))
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert len(diagram.elements) == 7


def test_a_link_to_a_stack_of_cards_ends_at_the_front_one(engine):
    card = '<rect x="{}" y="{}" width="100" height="60" fill="#eef" stroke="black"/>'
    stack = card.format(328, 28) + card.format(324, 24) + box("Bank", 320, 20)
    drawing = svg(stack + box("Shop", 20, 20) + arrow("M70 80V120H370V88"))
    assert relations(diagram_of(drawing)) == [("Shop", "->", "Bank")]
    assert "overlap" not in {finding.rule for finding in engine.check(drawing).findings}


def test_two_boxes_that_mostly_overlap_keep_labels_painted_after_both():
    shapes, labels = zip(
        *(box(n, x, 20).partition("/>")[::2] for n, x in (("A", 20), ("B", 45))), strict=True
    )
    drawing = svg(
        "/>".join((*shapes, "".join(labels))) + box("Bank", 320, 20) + arrow("M145 50H320")
    )
    assert [element.name for element in diagram_of(drawing).elements] == ["A", "B", "Bank"]


def caption(words, x, y):
    return f'<text x="{x}" y="{y}" font-size="14" text-anchor="middle">{words}</text>'


@pytest.mark.parametrize(
    "drawn",
    [
        '<polygon points="126,42 290,42 290,32 316,50 290,68 290,58 126,58" fill="grey"/>',
        arrow("M125 50H300", 'stroke-width="6"') + '<polygon points="298,35 318,50 298,65"/>',
    ],
)
def test_a_block_arrow_or_a_thick_one_is_a_link(drawn):
    diagram = diagram_of(svg(TWO + drawn))
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert len(diagram.elements) == 2


def test_a_tree_without_heads_links_its_root_to_each_branch():
    boxes = box("Chief", 170, 20) + box("Sales", 20, 200) + box("Legal", 320, 200)
    lines = "".join(arrow(d, "") for d in ("M220 80V140", "M70 200V140H370V200"))
    assert relations(diagram_of(svg(boxes + lines))) == [
        ("Chief", "--", "Sales"),
        ("Chief", "--", "Legal"),
    ]


def test_a_numbered_badge_does_not_make_its_card_a_container():
    card = (
        '<rect x="20" y="20" width="170" height="60" fill="white" stroke="black"/>'
        '<circle cx="48" cy="50" r="14" fill="#cde"/>'
    )
    drawing = card + caption("1", 48, 55) + caption("Shop", 100, 55) + box("Bank", 320, 20)
    diagram = diagram_of(svg(drawing + arrow("M190 50H318")))
    assert relations(diagram) == [("Shop", "->", "Bank")]
    assert roles(diagram)["Shop"] == "node"


def test_a_cell_at_the_left_end_of_a_lane_names_the_lane():
    lane = '<rect x="0" y="100" width="{}" height="120" fill="#eee" stroke="grey"/>'
    boxes = box("Shop", 120, 130) + box("Bank", 420, 130) + arrow("M220 160H418")
    drawing = lane.format(590) + lane.format(80) + caption("Buyer", 40, 165) + boxes
    assert roles(diagram_of(svg(drawing))) == {"Buyer": "container", "Shop": "node", "Bank": "node"}


@pytest.mark.parametrize("zone", ["", '<rect x="10" y="10" width="420" height="150" fill="#eee"/>'])
def test_pictures_with_captions_are_nodes(zone):
    icons = "".join(
        f'<rect x="{x}" y="50" width="60" height="60" fill="blue"/>' + caption(name, x + 30, 128)
        for name, x in (("Shop", 40), ("Bank", 340))
    )
    assert relations(diagram_of(svg(zone + icons + arrow("M100 80H338")))) == [
        ("Shop", "->", "Bank")
    ]


def test_arrows_on_its_axes_do_not_make_a_chart_a_diagram():
    bars = "".join(
        f'<rect x="{x}" y="100" width="80" height="200" fill="#48c"/>'
        + caption("9 kg", x + 40, 120)
        for x in (100, 220)
    )
    with pytest.raises(NotADiagram):
        diagram_of(svg(bars + arrow("M40 300H500") + arrow("M40 300V20")))


def test_a_number_on_a_thin_upright_bar_is_not_its_label():
    bar = '<rect x="200" y="120" width="10" height="200" fill="#eee" stroke="grey"/>'
    diagram = diagram_of(svg(TWO + arrow("M120 50H318") + bar + caption("2", 205, 200)))
    assert roles(diagram)["2"] == "text"


def test_a_stick_figure_is_one_node_named_by_its_caption():
    head = '<circle cx="70" cy="25" r="10" fill="none" stroke="black"/>'
    limbs = arrow("M70 35v25M55 45h30M70 60l-12 18M70 60l12 18", "")
    drawing = head + limbs + caption("Clerk", 70, 96) + box("Bank", 320, 20) + arrow("M90 48H318")
    diagram = diagram_of(svg(drawing))
    assert relations(diagram) == [("Clerk", "->", "Bank")]
    assert diagram.elements[0].box == pytest.approx((55, 15, 30, 63))


def test_a_frame_round_messages_is_no_obstacle_and_leaves_them_their_labels(engine):
    lifelines = arrow("M70 80V380", "") + arrow("M370 80V380", "")
    frame = '<rect x="40" y="150" width="360" height="80" fill="none" stroke="black"/>'
    drawing = svg(TWO + lifelines + frame + arrow("M70 200H368") + caption("pay", 220, 194))
    diagram = diagram_of(drawing)
    assert (relations(diagram), diagram.links[0].name) == ([("Shop", "->", "Bank")], "pay")
    assert engine.check(drawing).ok


@pytest.mark.parametrize("spread", [0, 0.05])
def test_a_pile_is_judged_and_the_rest_of_its_drawing_is_read_as_usual(engine, spread):
    pile = "".join(box(f"Box {n}", 20 + n * spread, 200) for n in range(900))
    data = svg(TWO + arrow("M120 50L320 50") + pile)
    result = engine.check(data)
    (report,) = result.reports
    assert len(report.diagram.elements) == 902
    assert relations(report.diagram) == [("Shop", "->", "Bank")]
    assert not result.ok
    assert any(skipped.kind == "partial" for skipped in report.not_run)


def test_a_pile_is_not_passed_over_for_want_of_links_or_centred_labels(engine):
    pile = (box("Shop", 20, 20) * 900).replace('x="70"', 'x="45"')
    assert {finding.severity for finding in engine.check(svg(pile)).findings} >= {"error"}


def test_a_hub_with_many_long_links_is_read():
    places = [(200 + n % 36 * 150, 100 + n // 36 * 100) for n in range(1296)]
    spokes = (box(f"Box {x} {y}", x, y) + arrow(f"M100 30L{x} {y + 30}") for x, y in places)
    links = diagram_of(svg(box("Hub", 0, 0) + "".join(spokes))).links
    assert [link.source for link in links] == ["Hub"] * len(places)
