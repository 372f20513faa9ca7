"""Past each limit the refusal is clear. The limits are lowered here, to keep the files small."""

import gzip
import json
import re
import subprocess
import sys
import zlib

import pytest

from drawio.drawio_files import compressed, model, mxfile, vertex
from ea.ea_models import connector, placed, repository
from helpers import ROOT, RULEENGINE, png
from ruleengine import Source, limits

BOX = '<rect width="90" height="40" fill="#FFF" stroke="#000"/><text y="20">Billing</text>'
BLANK = " " * 2000


def svg(*parts):
    return f'<svg xmlns="http://www.w3.org/2000/svg">{BOX}{"".join(parts)}</svg>'


def native(*diagrams):
    return json.dumps({"version": 1, "diagrams": diagrams})


def scene_in_png(scene):
    packed = {"encoded": zlib.compress(scene.encode()).decode("latin-1"), "compressed": True}
    return png(b"tEXt", b"application/vnd.excalidraw+json\0" + json.dumps(packed).encode())


def boxes(count, **more):
    return model(*(vertex(f"n{n}", n * 200, **more) for n in range(count)))


COPIES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(12))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
FILLED = f'<object placeholders="1" v="{"v" * 600}" label="%v%{"w" * 600}">{vertex("a")}</object>'
PAST = {
    "a page": ("EXPANDED_BYTES", mxfile(compressed(model(BLANK)))),
    "pages together": ("EXPANDED_BYTES", mxfile(*[compressed(model(BLANK[:150]))] * 5)),
    "a PNG chunk": (
        "EXPANDED_BYTES",
        png(b"zTXt", b"mxfile\0\0" + zlib.compress(model(BLANK).encode())),
    ),
    "a scene in a PNG": ("EXPANDED_BYTES", scene_in_png(f'{{"elements": []{BLANK}}}')),
    "gzip": ("EXPANDED_BYTES", gzip.compress(svg(BLANK).encode())),
    "tags": ("PARTS", model("<a/>" * 1000)),
    "tags in a web page": ("PARTS", f"<html>{svg('<g/>' * 1000)}</html>"),
    "values": ("PARTS", scene_in_png(json.dumps({"appState": [[]] * 1000, "elements": []}))),
    "pages": ("DIAGRAMS", mxfile(*[""] * 1001)),
    "diagrams": ("DIAGRAMS", native(*[{}] * 1001)),
    "cells on all pages": ("ITEMS", mxfile(*[boxes(400)] * 3)),
    "elements on all diagrams": ("ITEMS", native(*[{"elements": [{}] * 400}] * 3)),
    "links that views imply": (
        "MODEL_ITEMS",
        repository(placed(1, "Ship", (0, 0, 9, 9)), *(connector(n, 1, 1) for n in range(1000))),
    ),
    "shapes": ("ITEMS", svg(BOX * 600)),
    "labels on all pages": ("CHARACTERS", mxfile(*[boxes(1, value="word " * 80)] * 3)),
    "a label and what fills it": ("CHARACTERS", model(FILLED)),
    "a style": ("CHARACTERS", boxes(1, style="rounded=1;" * 200)),
    "SVG text": ("CHARACTERS", svg("<text>word word</text>" * 200)),
    "style sheets": ("SHEET_CHARACTERS", svg("<style>", "a {fill: red}" * 100, "</style>")),
    "path data": ("PATH_CHARACTERS", svg(f'<path d="M0 0{"h1v1" * 300}"/>')),
    "a plain label": ("LABEL_CHARACTERS", boxes(1, value="word " * 300)),
    "an HTML label": ("LABEL_CHARACTERS", boxes(1, value="&lt;br>" * 300, style="html=1")),
    "an SVG label": ("LABEL_CHARACTERS", svg(f"<text>{'word ' * 300}</text>")),
}


def outcome(engine, file):
    return engine.check(file.encode() if isinstance(file, str) else file)


def is_past_a_limit(result):
    return [problem.code for problem in result.failures] == [limits.PASSED] and not result.reports


@pytest.mark.parametrize("name", PAST)
def test_a_file_past_a_limit_is_refused(name, engine, monkeypatch):
    limit, file = PAST[name]
    monkeypatch.setattr(limits, limit, 1000)
    result = outcome(engine, file)
    assert is_past_a_limit(result)
    assert "past the limit of 1,000" in result.failures[0].message


@pytest.mark.parametrize(
    "file",
    [
        svg("<g>" * 5000, "</g>" * 5000),
        svg(f'<defs><g id="g0"/>{COPIES}</defs><use href="#g12"/>'),
        f'<!DOCTYPE m [<!ENTITY e0 "word">{ENTITIES}]>{boxes(1, value="&e9;")}',
    ],
    ids=["elements", "use", "entities"],
)
def test_what_nests_or_multiplies_without_end_is_refused(file, engine):
    assert is_past_a_limit(outcome(engine, file))


@pytest.mark.parametrize(
    "parts",
    [
        ("<style>a", " g" * 6, "{fill: red}</style>", "<g>" * 60, "</g>" * 60),
        ("<style>a", " ~ g" * 6, "{fill: red}</style>", "<g/>" * 60),
        ("<style>a", " g" * 30, "{fill: red}</style>"),
        ("<style>", ":has(" * 30, "g", ")" * 30, "{fill: red}</style>"),
        ("<style>", "[a] {fill: red}" * 100, "</style>", *(f"<g a='{n}'/>" for n in range(200))),
        ("<style>g:has(~ a) {fill: red}</style>", "<g/>" * 100),
        ("<style>g:has(g:has(a)) {fill: red}</style>", "<g>" * 40, "</g>" * 40),
        ("<style>g:nth-of-type(2) {fill: red}</style>", "<g/>" * 500),
        ("<style>g:first-child:is(", "a," * 4000, "a) {fill: red}</style>", "<g/>" * 100),
        ("<style>g {", "--a: 1;" * 200, "}</style>", *(f"<g opacity='.{n}'/>" for n in range(99))),
    ],
    ids=[
        *("ancestors", "siblings", "long selector", "nested selector", "many rules"),
        *("later siblings", "descendants", "place among siblings", "wide selector", "long rule"),
    ],
)
def test_style_sheets_cannot_take_for_ever_to_match(parts, engine, monkeypatch):
    monkeypatch.setattr(limits, "SELECTOR_TESTS", 10_000)
    assert is_past_a_limit(outcome(engine, svg(*parts)))


def test_an_embedded_picture_does_not_count_as_text(engine, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 1000)
    monkeypatch.setattr(limits, "LABEL_CHARACTERS", 1000)
    picture = "data:image/png;base64," + "AB+/" * 1000
    label = f"&lt;img src='{picture}'>"
    assert outcome(engine, boxes(1, value=label, style=f"html=1;image={picture}")).reports


def test_a_file_that_is_too_large_is_not_read(engine, tmp_path):
    with (path := tmp_path / "huge.drawio").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert [problem.code for problem in engine.check(path).failures] == ["input/too-large"]


def test_of_very_many_violations_the_first_are_named(engine):
    sound = [{"id": str(n), "box": [0, 0, 9, 9]} for n in range(1500)]
    result = outcome(engine, native({"elements": sound + [{"x": 0}] * 5000}))
    assert result.failures[0].pointer == "/diagrams/0/elements/1500"
    assert len(result.failures) == 1000


def test_the_manual_states_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text()
    sizes = {name: value for name, value in vars(limits).items() if type(value) is int}
    stated = [f"{n >> 20} MiB" if name.endswith("BYTES") else f"{n:,}" for name, n in sizes.items()]
    assert sorted(re.findall(r"\| (\d[^|]*) \|$", page, re.MULTILINE)) == sorted(stated)
    assert f"±{limits.COORDINATE:,.0f}." in page


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_the_real_limits_hold_under_a_cap_on_memory_and_time(tmp_path):
    tags = svg("<g/>" * (limits.PARTS + 1)).encode()
    (tmp_path / "tags.svgz").write_bytes(gzip.compress(tags, 1))
    (tmp_path / "blank.svgz").write_bytes(gzip.compress(tags[:200].ljust(2**27), 1))
    capped = ["sh", "-c", 'ulimit -v 600000; ulimit -t 20; exec "$0" run --jobs 1', RULEENGINE]
    ended = subprocess.run(capped, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, (ended.stdout + ended.stderr).count("is past the limit")) == (2, 2)


def test_a_long_page_is_unpacked_whole(engine):
    name = "é %41 " * 20_000
    (diagram,) = engine.read(Source("", mxfile(compressed(boxes(1, value=name))).encode()))
    assert diagram.elements[0].name.strip() == name.strip()


@pytest.mark.parametrize(
    "opening",
    [
        "<mxfile>" + "<mxCell/>" * 11,
        '<svg xmlns="http://www.w3.org/2000/svg">' + "<rect/>" * 11,
        '<definitions xmlns="BPMN"><di:BPMNDiagram>' + "<di:BPMNShape/>" * 11,
        '<model xmlns="archimate">' + "<child/>" * 11,
        "<xmi:XMI><diagrams>" + "<element/>" * 11,
    ],
    ids=["drawio", "svg", "bpmn", "archimate", "xmi"],
)
def test_too_many_items_are_refused_before_the_file_is_parsed(engine, monkeypatch, opening):
    monkeypatch.setattr(limits, "ITEMS", 10)
    assert [failure.code for failure in outcome(engine, opening).failures] == ["input/limit"]
