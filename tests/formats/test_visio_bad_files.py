"""Visio files that cannot be judged, and those that are only saved in an unusual way."""

import pytest
from visio_files import box, cells, drawing, page, parts, read, shape, style, zipped

from ruleengine import Source, limits
from ruleengine.reading.signatures import COMPOUND_FILE

PARTS = parts(page(box(1, 0, 0, text="Café", Master=1)), masters={"Box": box(5, 0, 0)})
PAGE = "visio/pages/page0.xml"


def without(name):
    return zipped({key: value for key, value in PARTS.items() if key != name})


def nested(depth):
    inner = box(depth, 0, 0)
    for id in range(depth):
        inner = shape(id, members=[inner])
    return drawing(inner)


BAD = {
    "protected": (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted", "password"),
    "legacy": (COMPOUND_FILE + bytes(99), "legacy-format", "save it as .vsdx"),
    "empty": (b"", "not-a-diagram", "empty"),
    "cut": (zipped(PARTS)[:-200], "damaged", "cut short"),
    "no page": (without(PAGE), "missing-part", PAGE),
    "no master": (without("visio/masters/master0.xml"), "missing-part", "master0.xml"),
    "no list of pages": (without("visio/_rels/document.xml.rels"), "missing-part", "pages"),
    "cut page": (zipped(PARTS | {PAGE: PARTS[PAGE][:-30]}), "xml-parse", PAGE),
    "no number": (drawing(box(1, 0, 0, 9, 9, cells(PinX="NaN"))), "type", "PinX"),
    "far off": (drawing(box(1, 0, 0, 9, 9, cells(PinX=1e9))), "limit", "distance"),
    "deep": (nested(150), "limit", "nesting of groups"),
    "unknown master": (drawing(shape(1, Master=9)), "missing-part", "master 9"),
}


@pytest.mark.parametrize(("data", "code", "words"), BAD.values(), ids=BAD)
def test_a_bad_file_is_refused_with_its_cause(engine, data, code, words):
    (problem,) = engine.check(Source("plan.vsdx", data)).failures
    assert problem.code.endswith(f"/{code}")
    assert words in problem.told


@pytest.mark.parametrize("name", ["~$plan.vsdx", "~$$plan.~vsdx"])
def test_a_lock_file_is_named_as_such(engine, name):
    (problem,) = engine.check(Source(name, b"\x05Alice")).failures
    assert "lock file" in problem.told


def test_the_shapes_that_instances_inherit_count_towards_the_limit(engine, monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 100)
    masters = {"Icon": shape(1, members=[box(n, 0, 0) for n in range(2, 22)])}
    data = drawing(*(shape(n, Master=1) for n in range(5)), masters=masters)
    assert [problem.code for problem in engine.check(data).failures] == ["input/limit"]


def test_styles_that_are_based_on_each_other_end():
    styles = style(1, cells(FillForegnd="#00ff00"), based_on=2) + style(2, based_on=1)
    assert (
        read(drawing(box(1, 0, 0, FillStyle=1), styles=styles))["Sheet.1"].paint.fill == "#00FF00"
    )


@pytest.mark.parametrize(
    "saved",
    [
        {name: text.encode("utf-16") for name, text in PARTS.items()},
        {name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in PARTS.items()},
        {name: text.replace("><Cell", ">\n <!-- a --><Cell") for name, text in PARTS.items()},
        {name.upper(): text for name, text in PARTS.items()},
        PARTS | {"visio/vbaProject.bin": b"never opened"},
    ],
    ids=["UTF-16", "BOM and CRLF", "comments", "capitals", "macros"],
)
def test_other_spellings_read_the_same(engine, saved):
    assert read(zipped(saved)) == read(zipped(PARTS))
    assert engine.check(Source("PLAN.VSDM", zipped(saved))).ok


def test_a_drawing_that_embeds_a_deck_is_not_taken_for_a_file_that_can_be_fixed(engine):
    data = zipped(parts(page(box(1, 0, 0))) | {"visio/embeddings/ppt/presentation.xml": ""})
    assert not engine.registry.edits_for(Source("plan.vsdx", data))
