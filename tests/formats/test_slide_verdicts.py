"""What people draw on slides on purpose passes, and what they draw by mistake is mended."""

import pytest
from decks import connector, deck, fill, items, page, shape, text_box

from ruleengine import Source, fix

A = shape("Orders", (100, 100, 160, 80))
CENTRED = {"body": '<a:bodyPr anchor="ctr"/>'}

MEANT = {
    "a tag on a corner": [A, shape(".ini", (235, 155, 55, 55))],
    "a timeline between two dates": [
        text_box("Jan", (40, 130, 50, 20)),
        connector("Axis", (90, 140, 400, 0), heads=""),
        text_box("Jun", (490, 130, 50, 20)),
        A,
    ],
    "an arrow into a box on the border of another": [
        A,
        shape("Service", (420, 20, 400, 400)),
        shape("API", (400, 80, 90, 200)),
        connector("Call", (260, 140, 152, 0)),
    ],
    "a link through a cloud": [
        A,
        shape("Internet", (380, 90, 200, 140), preset="cloud", **CENTRED),
        shape("Billing", (700, 100, 160, 80)),
        connector("Call", (260, 140, 440, 0), ("Orders", 3), ("Billing", 1)),
    ],
    "a title on the upper of two bands": [
        shape("Old band", (0, 0, 1280, 90), ""),
        shape("New band", (0, 0, 1280, 100), ""),
        text_box("Title", (40, 30, 400, 40)),
    ],
    "a Venn diagram": [
        shape(name, (x, 100, 200, 200), preset="ellipse", **CENTRED)
        for name, x in (("Speed", 100), ("Price", 240))
    ],
}
MISTAKES = {
    "cut-off-by-edge": [shape(f"Step {n}", (100, 20 + 145 * n, 200, 90)) for n in range(5)]
    + [shape("Last", (100, 710, 200, 90))],
    "label-clipped": [shape("Today", (100, 100, 34, 26))],
    "label-collision": [shape("Orders", (100, 100, 200, 80)), shape("Claims", (115, 102, 200, 80))],
}


def errors(result):
    return {f.rule for r in result.reports for f in r.findings if f.severity == "error"}


@pytest.mark.parametrize("name", MEANT)
def test_what_is_meant_is_no_error(engine, name):
    assert errors(engine.check(Source("a.pptx", deck(*MEANT[name])))) == set()


@pytest.mark.parametrize(("lines", "is_mended"), [(24, True), (60, False)])
def test_text_that_runs_off_the_slide_is_shrunk_unless_it_would_be_too_small(
    engine, lines, is_mended
):
    body = text_box("Body", (50, 150, 800, 500), "\n".join(["A point"] * lines), run='sz="2000"')
    fixed = fix(Source("a.pptx", deck(body)), engine=engine)
    now = items(fixed.data)["Body"]
    assert fixed.result.ok == fixed.changed == now.box.holds(now.label_box) == is_mended


def test_a_box_with_no_room_to_grow_has_its_text_shrunk(engine):
    full = shape("Full", (10, 10, 280, 180), "\n".join(["A point"] * 9), run='sz="1800"')
    assert fix(Source("a.pptx", deck(full, size=(300, 200))), engine=engine).result.ok


def test_white_text_on_a_picture_for_a_background_is_not_judged_against_white(engine):
    title = text_box("Title", (50, 50, 400, 60)).replace(
        '"1200"/>', f'"1200">{fill("FFFFFF")}</a:rPr>'
    )
    on_white = page([title])
    on_picture = on_white.replace("<p:cSld>", "<p:cSld><p:bg><p:bgPr><a:blipFill/></p:bgPr></p:bg>")
    decks = (deck(parts={"ppt/slide0.xml": slide}) for slide in (on_white, on_picture))
    found = [errors(engine.check(Source("a.pptx", data))) for data in decks]
    assert found == [{"low-contrast"}, set()]


def test_words_that_leave_a_slide_with_a_shape_for_a_background_are_one_finding(engine):
    line = text_box("Line", (540, 300, 200, 40), "word " * 60, body='<a:bodyPr wrap="none"/>')
    data = deck(shape("Paper", (0, 0, 1280, 720), ""), line)
    assert errors(engine.check(Source("a.pptx", data))) == {"cut-off-by-edge"}


def test_a_frame_on_the_master_lends_no_colour_to_what_is_inside_it(engine):
    frame = shape("Rim", (0, 0, 1280, 720), "", preset="frame", paint=fill("101010"))
    data = deck(text_box("Black words", (100, 100, 200, 40)), master=[frame])
    assert engine.check(Source("a.pptx", data)).reports[0].findings == ()


@pytest.mark.parametrize("rule", MISTAKES)
def test_a_mistake_is_found_and_mended(engine, rule):
    source = Source("a.pptx", deck(*MISTAKES[rule]))
    assert rule in errors(engine.check(source))
    assert errors(fix(source, engine=engine).result) == set()
