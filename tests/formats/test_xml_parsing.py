"""Where libxml2, left to itself, differs from an editor or a browser."""

import pytest

from drawio.drawio_files import model, vertex

PAGE = model(vertex("a", value="č"), vertex("b", 200))  # In UTF-16, one of its bytes is a CR.
FAR = 70_000


def drawing(label="Billing", sheet=""):
    cards = "".join(
        f'<rect x="{x}" width="90" height="40" fill="#FFF" stroke="#000"/>\n'
        f'<text x="{x + 9}" y="25">{label}</text>\n'
        for x in (0, 200)
    )
    line = '<path d="M90 20H200" stroke="#000"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg"><style>{sheet}</style>\n{cards}{line}</svg>'


@pytest.fixture
def elements(engine):
    return lambda text, encoding="utf-8": engine.read(text.encode(encoding))[0].elements


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
@pytest.mark.parametrize("file", [PAGE, f"<html>{drawing()}"], ids=["xml", "html"])
def test_lines_are_counted_whatever_ends_them(elements, file, ending):
    assert elements(file.replace("\n", ending)) == elements(file)


def test_utf_16_on_one_line_keeps_its_characters(elements):
    assert elements(PAGE.replace("\n", ""), "utf-16")[0].name == "č"


@pytest.mark.parametrize("ending", ["\n", "\r"])
@pytest.mark.parametrize("file", [PAGE.replace("><", ">\n\n<"), drawing()], ids=["full", "empty"])
def test_a_line_far_down_a_file_is_right(elements, file, ending):
    far = elements(("\n" * FAR + file).replace("\n", ending))
    assert [each.line for each in far] == [each.line + FAR for each in elements(file)]


@pytest.mark.parametrize("file", [PAGE, f"<html>{drawing()}"], ids=["unindented", "html"])
def test_a_line_that_cannot_be_known_is_not_given(elements, file):
    assert [each.line for each in elements(file.replace("\n", "\n" * FAR, 1))] == [None, None]


@pytest.mark.parametrize(
    ("label", "sheet"),
    [
        ("R<![CDATA[&]]>D", ""),
        ("Sales", "<![CDATA[ text {font-size: 9px} ]]>"),
        ("Sales", "svg &gt; text {font-size: 9px}"),
    ],
)
def test_a_drawing_in_a_web_page_reads_as_it_does_alone(elements, label, sheet):
    def labels(file):
        return [(each.name, round(each.label_box.width)) for each in elements(file)]

    alone = drawing(label, sheet)
    assert labels(f"<html>{alone}") == labels(alone) != labels(drawing("Sales"))


def test_a_web_page_is_refused_and_not_cut_off_where_it_nests_too_deeply(engine):
    result = engine.check(f"<html>{drawing()}{'<div>' * 3000}{drawing()}".encode())
    assert [problem.code for problem in result.failures] == ["input/limit"]


def test_a_syntax_error_is_not_blamed_on_a_declaration_that_a_byte_order_mark_overrules(engine):
    file = f'<?xml version="1.0" encoding="UTF-16"?>{PAGE}<more/>'.encode("utf-8-sig")
    assert "Extra content" in engine.check(file).failures[0].message


def test_a_final_line_feed_does_not_hide_that_lines_end_in_returns(elements):
    assert elements(PAGE.replace("\n", "\r") + "\n") == elements(PAGE)
