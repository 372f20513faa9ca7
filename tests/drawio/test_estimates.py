"""An estimated font leaves a line's length in doubt. That excuses nothing else."""

import pytest
from drawio_files import edge, model, point, vertex

from helpers import fired
from ruleengine import Lettering

LONG = "A long note in a font that no table has, which runs on and on"
NOTE = "text;align=left;fontFamily=Unheard Of"


def rules(engine, file):
    return {rule for rule, *_ in fired(engine.check(file.encode()))}


def test_long_texts_that_overprint_collide(engine):
    notes = vertex("a", 0, 0, style=NOTE, value=LONG), vertex("b", 90, 4, style=NOTE, value=LONG)
    assert "label-collision" in rules(engine, model(*notes))


def test_a_contact_within_the_doubt_about_length_is_still_excused(engine):
    notes = vertex("a", 0, 0, style=NOTE, value=LONG), vertex("b", 300, 0, style=NOTE, value=LONG)
    assert "label-collision" not in rules(engine, model(*notes))


def test_a_line_strikes_the_start_of_a_long_text(engine):
    line = edge("e", "top", "bottom", inner=point(0, 0, "offset"))
    ends = vertex("top", -30, -100, value="Top"), vertex("bottom", -30, 100, value="Bottom")
    found = rules(engine, model(*ends, vertex("a", 0, 0, style=NOTE, value=LONG), line))
    assert "label-route-clearance" in found


def test_wide_lines_that_leave_the_bottom_of_their_box_are_clipped(engine):
    style = "verticalAlign=top;fontFamily=Unheard Of"
    card = vertex("a", 0, 0, 500, 30, style, value="&#10;".join([LONG] * 3))
    assert "label-clipped" in rules(engine, model(card))


@pytest.mark.parametrize(
    ("rotation", "expected"), [(0, (0, 1, 10, 2)), (90, (2, 0, 1, 10)), (30, (10, 10, 10, 10))]
)
def test_the_errors_turn_with_the_label(rotation, expected):
    lettering = Lettering(rotation=rotation, error=10, error_shares=(0, 0.1, 1, 0.2))
    assert lettering.errors() == expected
