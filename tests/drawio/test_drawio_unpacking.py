import base64
import zlib
from urllib.parse import quote, quote_plus
from xml.sax.saxutils import quoteattr

import pytest
from drawio_files import compressed, diagrams, edge, model, mxfile, point, vertex

from helpers import png
from ruleengine import NotADiagram, Refused, limits

PAGE = model(vertex("a", 10, 20, value="Café au lait"))
FILE = mxfile(PAGE)


def svg(content):
    return f'<svg xmlns="http://www.w3.org/2000/svg" content={quoteattr(content)}/>'.encode()


def problems(file):
    with pytest.raises(Refused) as refusal:
        diagrams(file)
    return refusal.value.problems


FORMS = {
    "bare": PAGE.encode(),
    "plain": FILE.encode(),
    "bom and crlf": FILE.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": FILE.encode("utf-16"),
    "compressed": mxfile(f"\n  {compressed(PAGE)}\n").encode(),
    "svg": svg(mxfile(compressed(PAGE))),
    "svg, quoted": svg(quote(FILE)),
    "svg, base64": svg(base64.b64encode(FILE.encode()).decode()),
    "png": png(b"tEXt", b"mxfile\0" + quote(FILE).encode()),
    "png, zlib": png(b"zTXt", b"mxGraphModel\0\0" + zlib.compress(quote(PAGE).encode())),
    "png, raw": png(
        b"zTXt", b"mxGraphModel\0\0" + zlib.compress(quote_plus(PAGE).encode(), wbits=-15)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_saved_form_gives_the_same_picture(engine, form):
    (diagram,) = engine.read(FORMS[form])
    assert [(e.name, e.box) for e in diagram.elements] == [("Café au lait", (10, 20, 100, 40))]


@pytest.mark.parametrize("picture", [png(b"tEXt", b"Title\0logo"), svg("width=device-width")])
def test_a_picture_without_a_diagram_is_not_one(picture):
    with pytest.raises(NotADiagram):
        diagrams(picture)


def test_each_page_is_a_diagram_and_a_compressed_one_has_only_its_own_line():
    pages = diagrams(mxfile(PAGE, compressed(PAGE), ""))
    assert [(page.id, page.name, [e.line for e in page.elements]) for page in pages] == [
        ("p0", "Page 0", [3]),
        ("p1", "Page 1", [5]),
        ("p2", "Page 2", []),
    ]


def test_comments_belong_to_their_page_or_else_to_the_first():
    pages = diagrams("<!-- file -->\n" + mxfile(PAGE, model("<!-- page -->")))
    assert [page.comments for page in pages] == [(1,), (7,)]


def test_all_of_a_files_problems_are_told_together():
    file = mxfile(model(vertex("a", x="NaN"), vertex("b", width="1e99")), "not deflate!")
    assert [(p.code, p.line, p.subject) for p in problems(file)] == [
        ("schema/type", 3, "a"),
        ("schema/type", 4, "b"),
        ("input/damaged", 6, None),
    ]


@pytest.mark.parametrize(
    ("file", "fix"),
    [
        (model(vertex("a").replace(' as="geometry"', "")), 'as="geometry"'),
        (model(edge("e", inner=f"<Array>{point(1, 2)}</Array>")), 'as="points"'),
        (model(edge("e", inner=point(1, 2))), "sourcePoint"),
        (model(f'<mxCell id="outer" parent="1">{vertex("a")}</mxCell>'), "<root>"),
        (f"<mxGraphModel>{vertex('a')}</mxGraphModel>", "<root>"),
        (mxfile(f"<root>{vertex('a')}</root>"), "<root>"),
        (f"<mxfile>{PAGE}</mxfile>", "<diagram>"),
    ],
)
def test_misplaced_xml_is_refused_with_its_mend(file, fix):
    (problem,) = problems(file)
    assert problem.code == "schema/required"
    assert fix in problem.fixes[0]


def chain(depth, **options):
    return model(*(vertex(n + 2, parent=n + 1, **options) for n in range(depth)))


@pytest.mark.parametrize(
    "file",
    [chain(limits.NESTING + 1), chain(2, x=1e9, width=1e9, relative=1)],
    ids=["deep", "far"],
)
def test_nesting_past_the_limits_is_refused(file):
    assert [problem.code for problem in problems(file)] == ["input/limit"]


def test_placeholders_cannot_expand_without_limit(monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 1000)
    wrapper = f'<object id="a" placeholders="1" label="{"%x%" * 40}" x="{"y" * 40}">'
    assert problems(model(f"{wrapper}{vertex(None)}</object>"))[0].code == "input/limit"
