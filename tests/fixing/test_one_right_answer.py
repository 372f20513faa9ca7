"""Faults that need no search: a detached end, a stray label, faint text and the like."""

import json

import pytest
from spoiled import SQUARE, after, fixed, mended, node

from drawio.drawio_files import edge, model, vertex
from ruleengine import fix

ENDS = node("a", 0, 100), node("b", 400, 100)
FAR_LABEL = '<mxPoint x="0" y="-110" as="offset"/>'
CAPTIONED = "verticalLabelPosition=bottom;verticalAlign=top;"
ZONE = node("zone", 0, 0, 300, 200, "verticalAlign=top;")

PAGES = {
    "hidden-link": [
        (node("a", 0, 0), node("b", 140, 0), edge("e", "a", "b", SQUARE, value="submits")),
        (
            *ENDS[:1],
            edge("e", "a", "b"),
            node("zone", 300, 40, 260, 160, "verticalAlign=top;"),
            ENDS[1],
        ),
    ],
    "detached-link": [
        (*ENDS, edge("e", "a", "b", "entryX=-0.6;entryY=0.5;entryPerimeter=0;")),
        (*ENDS, edge("e", "a", "b", "targetPerimeterSpacing=60;")),
    ],
    "stray-label": [(*ENDS, edge("e", "a", "b", value="pays", inner=FAR_LABEL))],
    "label-on-border": [
        (ZONE, vertex("note", 100, 190, 80, 20, "text;verticalAlign=middle;", value="a remark")),
        (ZONE, node("icon", 100, 146, 40, 40, CAPTIONED, value="Gateway")),
    ],
    "low-contrast": [
        (node("a", 0, 0, style="fillColor=#1A1A2E;"),),
        (*ENDS, edge("e", "a", "b", "fontColor=#FFE599;", value="pays")),
    ],
}


@pytest.mark.parametrize(
    ("rule", "cells"), [(rule, cells) for rule, pages in PAGES.items() for cells in pages]
)
def test_it_is_mended_and_nothing_is_left(engine, rule, cells):
    outcome = fixed(engine, *cells)
    assert rule in mended(outcome)
    assert [f.message for f in outcome.result.findings if f.severity != "info"] == []


def test_faint_text_gets_the_nearest_legible_shade_of_its_own_hue(engine):
    (run,) = after(fixed(engine, node("a", 0, 0, style="fontColor=#FFE599;")))["a"].lettering.runs
    red, green, blue = bytes.fromhex(run.color[1:])
    assert red > green > blue > 0x30


def test_legible_text_keeps_its_colour(engine):
    outcome = fixed(engine, node("a", 0, 0, style="fontColor=#888888;"))
    assert [f.rule for f in outcome.result.findings] == ["low-contrast"]
    assert not outcome.changed


def test_faint_text_is_mended_in_native_json(engine, command, tmp_path):
    (path := tmp_path / "faint.drawio").write_text(model(*PAGES["low-contrast"][0]))
    native = json.loads(command("inspect", "--format", "json", path)[1])
    assert mended(fix(json.dumps(native).encode(), engine=engine)) == ["low-contrast"]
