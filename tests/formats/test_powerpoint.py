import pytest
from decks import (
    NAMESPACES,
    connector,
    deck,
    fill,
    graphic,
    group,
    items,
    number,
    page,
    paragraphs,
    relationships,
    shape,
    text_box,
)

from helpers import fired
from ruleengine import Source, limits
from ruleengine.reading.signatures import COMPOUND_FILE

ORDERS, BILLING = shape("Orders", (100, 100, 160, 80)), shape("Billing", (700, 100, 160, 80))
ROW = ORDERS, BILLING, connector("Link", (260, 140, 440, 0), ("Orders", 3), ("Billing", 1))
LONG = "Every order is checked against the customer's credit limit before it is sent on"


def near(*values):
    return pytest.approx(values, abs=0.01)


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (shape("Stock", (400, 300, 160, 80)), []),
        (shape("Stock", (180, 150, 160, 80)), [("overlap", {"Orders", "Stock"})]),
        (shape("Stock", (400, 100, 160, 80)), [("link-through-element", {"Link", "Stock"})]),
        (shape("Stock", (400, 300, 100, 40), LONG), [("label-clipped", {"Stock"})]),
        (shape("Stock", (1240, 300, 160, 80), "Stock levels"), [("cut-off-by-edge", {"Stock"})]),
        (shape("Stock", (180, 150, 160, 80), marks='hidden="1"'), []),
    ],
    ids=["clean", "overlap", "link", "overflow", "edge", "hidden"],
)
def test_defects_are_found_and_name_their_shapes(errors, added, expected):
    assert errors(deck(*ROW, added)) == expected


def test_each_slide_is_a_diagram_named_by_its_number_and_title(engine):
    title = text_box("Title", (40, 20, 800, 60), "Payments", ph='type="title"')
    reports = engine.check(deck(ORDERS, later=[[title]])).reports
    assert [report.name for report in reports] == ["Slide 1", "Slide 2: Payments"]


def test_shapes_of_one_name_are_told_apart():
    assert [*items(deck(ORDERS, ORDERS))] == ["Orders", f"Orders #{number('Orders')}"]


def test_a_placeholder_inherits_its_box_and_its_size_of_type():
    level = '<a:bodyPr/><a:lstStyle><a:lvl1pPr><a:defRPr sz="3000"/></a:lvl1pPr></a:lstStyle>'
    data = deck(
        text_box("Body", None, ph='idx="1"', run=""),
        layout=[text_box("Layout", (50, 60, 700, 300), ph='idx="1"')],
        master=[text_box("Master", (0, 0, 10, 10), ph='type="body"', body=level)],
    )
    [body] = items(data).values()
    assert (body.box, body.lettering.runs[0].size) == ((50, 60, 700, 300), 40)


def test_an_empty_placeholder_is_not_drawn():
    assert not items(deck(text_box("Body", (0, 0, 100, 100), "", ph='idx="1"')))


def test_a_style_takes_its_colours_and_its_font_from_the_theme():
    style = """<p:style><a:fillRef idx="1"><a:schemeClr val="accent1"><a:lumMod val="75000"/>
        </a:schemeClr></a:fillRef>
        <a:fontRef idx="major"><a:schemeClr val="bg1"/></a:fontRef></p:style>"""
    box = items(deck(text_box("Box", (0, 0, 100, 50), style=style)))["Box"]
    assert (box.paint.fill, box.style["font"]) == ("#2F5597", "Cambria")
    assert box.style["font-color"] == "#FFFFFF"


@pytest.mark.parametrize(
    ("turn", "box", "rotation"),
    [
        ("", (100, 100, 100, 40), 0),
        ('flipH="1"', (400, 100, 100, 40), 0),
        ('rot="5400000"', (330, 30, 100, 40), 90),
    ],
)
def test_a_group_carries_its_members_but_does_not_scale_their_type(turn, box, rotation):
    member = shape("A", (10, 10, 50, 20))
    found = items(deck(group((100, 100, 400, 200), (10, 10, 200, 100), member, turn=turn)))["A"]
    assert (tuple(found.box), found.rotation) == (near(*box), rotation)
    assert found.lettering.runs[0].size == 16


@pytest.mark.parametrize(("preset", "is_clipped"), [("rect", False), ("diamond", True)])
def test_text_wraps_in_its_presets_own_rectangle(errors, preset, is_clipped):
    data = deck(shape("Check", (100, 100, 220, 90), LONG, preset=preset))
    assert errors(data) == [("label-clipped", {"Check"})] * is_clipped
    assert items(data)["Check"].symbol == preset


@pytest.mark.parametrize(
    ("more", "points"),
    [
        ({"turn": 'flipV="1"'}, ((100, 200), (300, 100))),
        ({"preset": "bentConnector2"}, ((100, 100), (300, 100), (300, 200))),
        (
            {"preset": "bentConnector3", "guides": '<a:gd name="adj1" fmla="val -25000"/>'},
            ((100, 100), (50, 100), (50, 200), (300, 200)),
        ),
        (
            {"preset": "bentConnector3", "turn": 'rot="5400000"'},
            ((250, 50), (250, 150), (150, 150), (150, 250)),
        ),
    ],
)
def test_a_route_follows_from_the_preset_and_the_frame(more, points):
    assert items(deck(connector("Link", (100, 100, 200, 100), **more)))["Link"].points == points


def test_a_link_points_the_way_of_its_head():
    ends, heads = (("Orders", 3), ("Billing", 1)), '<a:headEnd type="arrow"/>'
    link = items(deck(*ROW[:2], connector("Link", (260, 140, 440, 0), *ends, heads=heads)))["Link"]
    assert (link.source, link.source_head, link.target_head) == ("Billing", "none", "open")


@pytest.mark.parametrize(
    "link",
    [
        connector("Link", (260, 140, 440, 0)),
        shape("Link", (265, 130, 430, 20), "", preset="rightArrow"),
    ],
    ids=["connector", "block arrow"],
)
def test_a_link_that_only_touches_has_its_ends_and_its_label(engine, link):
    label = text_box("Note", (440, 125, 80, 30), "pays")
    [found] = engine.check(deck(ORDERS, BILLING, link, label)).reports[0].diagram.links
    assert (found.source, found.target, found.name) == ("Orders", "Billing", "pays")


@pytest.mark.parametrize(("color", "is_box"), [("FFFFFF", False), ("FFCC00", True)])
def test_text_on_a_plate_in_the_colour_of_the_slide_is_no_box(errors, color, is_box):
    plate = shape("Note", (440, 110, 80, 60), "pays\nmonthly", paint=fill(color))
    assert errors(deck(*ROW, plate)) == [("link-through-element", {"Link", "Note"})] * is_box


@pytest.mark.parametrize("heading", ["", text_box("Heading", (100, 100, 200, 30))], ids=bool)
@pytest.mark.parametrize(("height", "is_clipped"), [(160, False), (80, True)])
def test_loose_text_must_stay_on_its_card(errors, heading, height, is_clipped):
    card, body = (
        shape("Card", (100, 100, 200, height), ""),
        text_box("Body", (100, 130, 200, 90), LONG),
    )
    assert errors(deck(card, heading, body)) == [("label-clipped", {"Card"})] * is_clipped


def test_text_that_powerpoint_has_shrunk_is_read_at_its_scale():
    body = '<a:bodyPr><a:normAutofit fontScale="50000"/></a:bodyPr>'
    assert items(deck(shape("A", (0, 0, 99, 50), body=body)))["A"].lettering.runs[0].size == 8


@pytest.mark.parametrize(("lines", "expected"), [(1, 1), (2, 2), (7, 1)])
def test_the_height_that_powerpoint_stored_decides_a_close_break(lines, expected):
    words, body = "Customer orders", "<a:bodyPr><a:spAutoFit/></a:bodyPr>"
    width = items(deck(text_box("A", (0, 0, 900, 50), words)))["A"].label_box.width + 19.2 + 0.2
    box = 0, 0, width, 9.6 + lines * 1.2117 * 16
    assert len(items(deck(text_box("A", box, words, body=body)))["A"].lettering.runs) == expected


def test_a_tables_row_grows_with_its_text_and_may_leave_the_slide(errors):
    rows = "".join(
        f'<a:tr h="285750"><a:tc><a:txBody>{paragraphs(text)}</a:txBody></a:tc></a:tr>'
        for text in (LONG, "Total")
    )
    table = f'<a:tbl><a:tblGrid><a:gridCol w="1905000"/></a:tblGrid>{rows}</a:tbl>'
    assert errors(deck(graphic("Table", (100, 100, 200, 60), table))) == []
    found = errors(deck(graphic("Table", (100, 655, 200, 60), table)))
    assert {rule for rule, _ in found} == {"cut-off-by-edge"}


def smartart(*shapes):
    parts = {
        "ppt/_rels/slide0.xml.rels": relationships(("data", "data.xml"), ("drawing", "art.xml")),
        "data.xml": f'<data><dataModelExt relId="{"r1" if shapes else ""}"/></data>',
        "art.xml": f"<drawing {NAMESPACES}><p:spTree>{''.join(shapes)}</p:spTree></drawing>",
    }
    return deck(graphic("Art", (200, 300, 400, 200), '<relIds r:dm="r0"/>'), parts=parts)


def test_smartart_is_read_from_its_stored_drawing():
    part = items(smartart(shape("Plan", (10, 20, 100, 50))))["Art / 1"]
    assert (part.name, part.box, "locked" in part.traits) == ("Plan", (210, 320, 100, 50), True)


def test_smartart_with_no_drawing_is_not_passed_in_silence(engine):
    assert "no stored drawing" in engine.check(smartart()).reports[0].diagram.unread["labels"]


def test_the_masters_shapes_lend_their_colour_and_are_no_defect(engine):
    band = shape("Band", (-20, 80, 1400, 60), "", paint=fill("000000"))
    assert not engine.check(deck(*ROW, master=[band])).status
    result = engine.check(deck(text_box("Title", (40, 90, 400, 40)), master=[band]))
    assert [rule for rule, *_ in fired(result)] == ["low-contrast"]


@pytest.mark.parametrize(
    ("effect", "is_defect"), [("entr", False), ("exit", False), ("emph", True)]
)
def test_shapes_that_an_animation_shows_in_turn_may_cover_each_other(errors, effect, is_defect):
    target = f'<p:spTgt spid="{number("Later")}"/>'
    timing = f'<p:timing><p:cTn presetClass="{effect}">{target}</p:cTn></p:timing>'
    data = deck(ORDERS, shape("Later", (120, 110, 160, 80)), after=timing)
    assert bool(errors(data)) == is_defect


def test_a_slide_in_utf_16_reads_the_same():
    text = '<?xml version="1.0" encoding="UTF-16"?>' + page(ROW)
    assert items(deck(parts={"ppt/slide0.xml": text.encode("utf-16")})) == items(deck(*ROW))


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "input/encrypted"),
        (COMPOUND_FILE + bytes(500), "input/legacy-format"),
        (deck(ORDERS)[:-100], "input/damaged"),
        (deck(ORDERS, parts={"ppt/layout.xml": None}), "input/missing-part"),
        (deck(ORDERS.replace('x="952500"', 'x="wide"')), "schema/type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_deck_is_refused_by_its_cause(engine, data, code):
    assert [each.code for each in engine.check(Source("deck.pptx", data)).failures] == [code]


def test_a_lock_file_does_not_fail_its_folder(command, tmp_path):
    (tmp_path / "deck.pptx").write_bytes(deck(*ROW))
    (tmp_path / "~$deck.pptx").write_bytes(b"\x05Alice" + bytes(159))
    assert command("run")[0] == 0


def test_shapes_on_all_slides_count_towards_the_limit(engine, monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 20)
    [failure] = engine.check(deck(*ROW * 4, later=[ROW * 4])).failures
    assert "the number of shapes is past the limit" in failure.message


def test_so_does_their_text(engine, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 100)
    assert not engine.check(smartart(shape("Plan", (0, 0, 900, 50), LONG))).failures
    [failure] = engine.check(smartart(shape("Plan", (0, 0, 900, 50), LONG * 2))).failures
    assert failure.code == "input/limit"


@pytest.mark.parametrize(
    ("placeholder", "top"),
    [
        ('type="body"', 200),
        ('type="title" idx="1"', 100),
        ('type="body" idx="7"', 300),
        ('type="body" idx="4294967295"', 300),
    ],
)
def test_a_placeholder_does_not_inherit_from_the_slot_of_another(placeholder, top):
    layout = [
        text_box("Title", (0, 100, 50, 50), ph='type="title"'),
        text_box("Content", (0, 200, 50, 50), ph='type="body" idx="1"'),
        text_box("Panel", (0, 400, 50, 50), ph='idx="4294967295"'),
    ]
    master = [text_box("Master", (0, 300, 50, 50), ph='type="body"')]
    data = deck(text_box("Own", None, ph=placeholder), layout=layout, master=master)
    assert items(data)["Own"].box.y == top


def test_a_layout_s_own_text_colour_wins_over_that_of_its_style():
    style = '<p:style><a:fontRef idx="minor"><a:schemeClr val="lt1"/></a:fontRef></p:style>'
    level = f"<a:lvl1pPr><a:defRPr>{fill('112233')}</a:defRPr></a:lvl1pPr>"
    body = f"<a:bodyPr/><a:lstStyle>{level}</a:lstStyle>"
    layout = [text_box("Slot", (0, 0, 500, 80), ph='type="title"', style=style, body=body)]
    data = deck(text_box("Title", None, ph='type="title"'), layout=layout)
    assert items(data)["Title"].style["font-color"] == "#112233"
