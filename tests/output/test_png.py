"""`inspect --format png`."""

from functools import partial
from pathlib import Path

import pytest
from PIL import Image, ImageColor

from drawio.drawio_files import model, mxfile, vertex
from helpers import native, needs_a_font
from ruleengine import Registry
from ruleengine.output import png
from ruleengine.output.drawing.marks import COLOURS
from ruleengine.server.tools import Tools
from ruleengine.testing import sketch

OVERLAPPING = model(
    vertex("a", 0, 0, 90, 40, value="Shop"), vertex("b", 70, 15, 90, 40, value="Bank")
)
ERROR = ImageColor.getrgb(COLOURS["error"])


@pytest.fixture
def draw(command):
    def draw(text, *flags):
        Path("a.drawio").write_text(text)
        return command("inspect", "a.drawio", "--format", "png", "--output", "a.png", *flags)

    return draw


def colours():
    return {colour for _, colour in Image.open("a.png").convert("RGB").getcolors(1 << 24)}


@needs_a_font
def test_findings_are_marked_and_their_numbers_explained(draw):
    status, _, told = draw(OVERLAPPING)
    assert (status, ERROR in colours()) == (0, True)
    assert told.startswith("1: error[overlap]")
    apart = OVERLAPPING.replace('x="70"', 'x="200"')
    assert (draw(apart)[2], ERROR in colours()) == ("", False)
    Path("team.toml").write_text('define.no = {each = "element", require = "false", message = "!"}')
    draw(apart, "--profile", "team.toml")
    assert ERROR in colours()


@needs_a_font
@pytest.mark.parametrize("far", [(90_000, 0), (0, 90_000), (9e8, 0), (90_000, 90_000)])
def test_a_vast_page_gives_a_picture_of_bounded_size(draw, far):
    assert draw(native(sketch(a=(0, 0, 90, 40), b=(*far, 90, 40))).decode())[0] == 0
    assert max(Image.open("a.png").size) == 2000


@needs_a_font
def test_of_several_pages_one_must_be_chosen(draw):
    status, _, told = draw(mxfile(OVERLAPPING, OVERLAPPING))
    assert (status, "--diagram" in told, Path("a.png").exists()) == (2, True, False)
    assert draw(mxfile(OVERLAPPING, OVERLAPPING), "--diagram", "1")[0] == 0


def test_the_picture_never_replaces_its_diagram(draw):
    assert draw(OVERLAPPING, "--output", "a.drawio")[0] == 2
    assert Path("a.drawio").read_text() == OVERLAPPING


def test_without_a_font_no_picture_is_given_in_which_the_words_are_missing(draw, monkeypatch):
    monkeypatch.setattr(png, "svg_to_bytes", partial(png.svg_to_bytes, skip_system_fonts=True))
    monkeypatch.setattr(png, "has_a_font", png.has_a_font.__wrapped__)
    status, _, told = draw(OVERLAPPING)
    assert (status, "needs a font" in told, Path("a.png").exists()) == (2, True, False)
    answer = Tools(Registry.installed()).fix("a.drawio", picture=True)
    assert (answer["written"], "needs a font" in answer["no_picture"]) == (["a.drawio"], True)
