import io
import zipfile

import pytest

from ruleengine import NotADiagram, Refused, Source, limits
from ruleengine.reading.office import Package
from ruleengine.reading.signatures import COMPOUND_FILE
from ruleengine.reading.zips import Zip


def zipped(parts, method=zipfile.ZIP_DEFLATED, level=1):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method, compresslevel=level) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def relationships(*rows):
    nodes = (
        f'<Relationship Id="{id}" Type="urn:x/{kind}" Target="{target}" {"".join(more)}/>'
        for id, kind, target, *more in rows
    )
    return f"<Relationships>{''.join(nodes)}</Relationships>"


PARTS = {
    "_rels/.rels": relationships(("r1", "officeDocument", "/Deck/main.xml")),
    "deck/main.xml": "<main/>",
    "deck/_rels/main.xml.rels": relationships(
        ("r1", "page", "../pages/page%201.xml"),
        ("r2", "theme", "https://example.org/theme.xml", 'TargetMode="External"'),
        ("r3", "notes", "gone.xml"),
    ),
    "pages/page 1.xml": f"<page>{'words and more words ' * 99}</page>",
}


def opened(data, path="deck.pptx"):
    return Package(Source(path, data), "PowerPoint", ".pptx")


def test_parts_are_found_through_relationships_in_any_letter_case():
    main = opened(zipped(PARTS)).main
    assert main.target("r1").root.tag == "page"
    assert main.related("page").name == "pages/page 1.xml"


def test_an_outside_target_is_not_followed():
    assert opened(zipped(PARTS)).main.related("theme") is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        (COMPOUND_FILE + bytes(500), "legacy binary format of PowerPoint; save it as .pptx"),
        (zipped(PARTS)[:-60], "cut short"),
        (b"", "empty"),
        (zipped({"other.xml": "<a/>"}), "_rels/.rels"),
        (zipped(PARTS), "deck/gone.xml is missing"),
        (zipped(PARTS, zipfile.ZIP_BZIP2), "another method"),
        (zipped(PARTS | {"_rels/.rels": "<cut"}), "in the part _rels/.rels: not well-formed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        opened(data).main.related("notes")


def test_a_lock_file_is_no_diagram():
    with pytest.raises(NotADiagram, match="lock file"):
        opened(b"\x05Alice" + bytes(159), "slides/~$deck.pptx")


def test_the_parts_that_are_read_count_towards_one_limit(monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", len(PARTS["pages/page 1.xml"]) + 10)
    main = opened(zipped(PARTS)).main
    with pytest.raises(Refused, match="expanded size"):
        _ = main.target("r1").root


def test_rewriting_keeps_the_stored_bytes_of_the_other_entries():
    old = zipped(PARTS)
    new = Zip(old).rewritten({"deck/main.xml": b"<changed/>"})
    with zipfile.ZipFile(io.BytesIO(old)) as before, zipfile.ZipFile(io.BytesIO(new)) as after:
        assert after.testzip() is None
        assert after.namelist() == before.namelist()
        assert after.read("deck/main.xml") == b"<changed/>"
        assert old[before.getinfo("pages/page 1.xml").header_offset : before.start_dir] in new
