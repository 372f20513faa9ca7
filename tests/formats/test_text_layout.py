import pytest
from hypothesis import given, strategies

from ruleengine import Box
from ruleengine.reading.colors import color, opacity
from ruleengine.reading.text import Font, lay_out, place

ARIAL = Font("Arial", 20)


def rows(text, font=ARIAL, **options):
    return len(lay_out(text, font, **options).runs)


def test_widths_are_advances_with_kerning():
    assert Font("Arial", 2048).width("A") == 1366
    assert ARIAL.width("AV") < ARIAL.width("A") + ARIAL.width("V")
    assert ARIAL.width("订单") == 40


@pytest.mark.parametrize("family", ["HELVETICA", "'Times New Roman', serif", "Courier New"])
def test_families_with_a_table_are_exact(family):
    assert Font(family).error == 0


def test_a_measured_family_is_in_less_doubt_than_an_unknown_one():
    assert 0 < Font("Verdana").error < Font("No Such Face, Arial").error
    assert Font("Verdana").width("Billing") > Font("Arial").width("Billing")


def test_an_unknown_family_takes_its_class_from_the_rest_of_the_list():
    font = Font("No Such Face, monospace")
    assert font.width("iii") == font.width("WWW")


@pytest.mark.parametrize(
    ("text", "lines"),
    [("aa aa", 2), ("aa-aa", 2), ("aa/aa", 1), ("aa\xa0aa", 1), ("a -5", 2), ("订单。", 2)],
)
def test_lines_break_where_a_browser_allows(text, lines):
    assert rows(text, width=1) == lines


def test_a_long_word_is_cut_only_on_request():
    assert lay_out("Internationalisation", ARIAL, width=60).width > 60
    assert lay_out("Internationalisation", ARIAL, width=60, break_words=True).width <= 60


@given(strategies.lists(strategies.text("abW-", min_size=1, max_size=4), min_size=1, max_size=20))
def test_wrapped_text_keeps_within_its_width(words):
    assert lay_out(" ".join(words), ARIAL, width=90).width <= 90.02


def test_a_break_that_could_go_either_way_is_in_the_error():
    def error(family, spare):
        font = Font(family, 20)
        block = lay_out("Order desk", font, width=font.width("Order desk") + spare)
        return place(block, Box(0, 0, 0, 0), valign="top")[1].error

    assert error("Arial", 2) == 0
    assert min(error("Arial", 0.01), error("Verdana", 2)) >= 24 > error("Verdana", 30) > 0


def test_a_character_that_the_font_lacks_is_in_doubt():
    assert lay_out("Done 🎉", ARIAL).doubt[0] > 0 == lay_out("Café 订单", ARIAL).doubt[0]


def test_a_turned_label_has_an_upright_box_and_unturned_runs():
    block = lay_out("Billing", ARIAL)
    level, _ = place(block, Box(0, 0, 100, 100))
    box, lettering = place(block, Box(0, 0, 100, 100), rotation=90)
    assert (box.width, box.height) == pytest.approx((level.height, level.width))
    assert lettering.runs[0].box == pytest.approx(level.moved(-50, -50))


def test_blank_text_has_no_box():
    assert place(lay_out(" \xa0\n", ARIAL), Box(0, 0, 9, 9))[0] is None


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("#aabbcc", "#AABBCC"),
        ("#abc", "#AABBCC"),
        ("Navy", "#000080"),
        ("rgba(255, 0, 0, 0.5)", "#FF0000"),
        ("hsl(120 100% 50%)", "#00FF00"),
        ("light-dark(#ffffff, #121212)", "#FFFFFF"),
        ("transparent", "none"),
        ("none", "none"),
        ("currentColor", None),
        ("url(#fade)", None),
        ("", None),
        pytest.param(f"rgb({'9' * 5000}, 0, 0)", None, id="endless"),
    ],
)
def test_a_css_colour_is_hex_none_or_unknown(css, expected):
    assert color(css) == expected


def test_opacity_is_kept_apart_from_colour():
    assert (opacity("rgba(0, 0, 0, 0.25)"), opacity("#000000")) == (0.25, 1)


@pytest.mark.parametrize(("family", "width"), [("Calibri", 1936), ("Cambria", 1952)])
def test_the_office_fonts_have_tables_of_their_own(family, width):
    font = Font(family, 1000)
    assert font.width("aeae") == pytest.approx(width, rel=0.01)
    assert font.width("AV") < font.width("A") + font.width("V")
    assert font.error == 0
