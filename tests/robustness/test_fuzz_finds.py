"""Inputs that once crashed a reader or a rule. Each is judged like its sound twin."""

import pytest

from drawio.drawio_files import model, vertex

CARDS = "".join(
    f'<rect x="{x}" width="90" height="40" fill="#FFF" stroke="#000"/>'
    f'<text x="{x}" y="25">Shop</text>'
    for x in (0, 200)
)
DRAWING = f'{CARDS}<path d="M90 20H200" stroke="#000"/>'
DIGITS = "9" * 5000
FINDS = {
    "a number of 5,000 digits in a style": f'<svg><g style="order: {DIGITS}">{DRAWING}</g></svg>',
    "and in a style sheet": f"<svg><style>g {{order: {DIGITS}}}</style>{DRAWING}</svg>",
    "a control character in a page": f'<html><svg viewBox="0 0 400\x19400">{DRAWING}</svg></html>',
}


@pytest.mark.parametrize("name", FINDS)
def test_it_is_judged(name, engine):
    result = engine.check(FINDS[name].encode())
    assert result.status != 2
    assert result.reports[0].metrics["objects"].value == 2


@pytest.mark.filterwarnings("error")
def test_a_size_that_underflows_raises_no_warning(engine):
    page = model(vertex("a", 0, 0, 4e-318, 60, "shape=step", value="word"))
    assert not engine.check(page.encode()).reports[0].crashed


@pytest.mark.filterwarnings("error")
def test_a_side_that_underflows_raises_no_warning_in_reading(engine):
    shape = '<polygon points="0,20 1e-320,20 80,40 0,40"/><text y="35">id</text>'
    line = '<path d="M10 42H109" stroke="#000"/>'
    assert engine.check(f"<svg>{line}{shape}{DRAWING}</svg>".encode()).reports
