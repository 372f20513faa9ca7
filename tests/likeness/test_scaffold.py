import io
import json
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, strategies

from helpers import native
from ruleengine import Library, Refused, plain, relabel
from ruleengine.style.likeness.templates import BUNDLED
from ruleengine.testing import element, sketch

SHOP = BUNDLED / "web-application.drawio"


@pytest.fixture(scope="module")
def bundled(engine):
    return Library(engine=engine)


def library_of(folder, metadata, **labels):
    for name, label in labels.items():
        (folder / f"{name}.json").write_bytes(native(sketch(a=element(0, 0, 90, 40, name=label))))
    (folder / "template-metadata.json").write_text(json.dumps({"templates": metadata}))
    return Library(folder)


def labelled(label, style="html=1", wrapped=False):
    cell = f'style="{style}" vertex="1" parent="1"><mxGeometry width="9" height="9" as="geometry"/>'
    label = escape(label, quote=False).replace('"', "&quot;")
    cell = (
        f'<object id="a" label="{label}" placeholders="1"><mxCell {cell}</mxCell></object>'
        if wrapped
        else f'<mxCell id="a" value="{label}" {cell}</mxCell>'
    )
    root = f'<root><mxCell id="0"/><mxCell id="1" parent="0"/>{cell}</root>'
    return f"<mxGraphModel>{root}</mxGraphModel>".encode()


def test_every_bundled_template_passes_strictly(command, bundled):
    assert command("run", "--strict", *(template.path for template in bundled.templates))[0] == 0
    assert all(template.metadata.title for template in bundled.templates)


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("a website with a database", "web-application"),
        ("draw our CI/CD", "delivery-pipeline"),
        ("dataflow into warehouses", "data-pipeline"),
        ("SSO for employees", "single-sign-on"),
        ("expense workflow", "approval-process"),
    ],
)
def test_a_request_finds_its_template(bundled, asked, name):
    assert bundled.search(asked)[0].template.name == name


def test_primary_breaks_only_a_near_tie(tmp_path):
    metadata = {"two.json": {"primary": True}}
    library = library_of(
        tmp_path, metadata, one="Ledger cache", two="Ledger queue", three="受注管理"
    )
    found = [library.search(asked) for asked in ("ledger", "ledger cache", "受注", "zebra")]
    assert [[hit.template.name for hit in hits[:1]] for hits in found] == [
        ["two"],
        ["one"],
        ["three"],
        [],
    ]


@pytest.mark.parametrize(
    ("metadata", "said"),
    [
        ({"one.json": {"tags": "cache"}}, "/templates/one.json/tags.*give a list"),
        ({"one.json": {"primry": True}}, '/templates/one.json.*"primary"'),
        ({"once.json": {}}, '/templates/once.json.*"one.json"'),
    ],
)
def test_malformed_metadata_is_refused_with_place_and_cause(tmp_path, metadata, said):
    with pytest.raises(Refused, match=f"template-metadata.json: {said}"):
        library_of(tmp_path, metadata, one="Ledger")


def test_the_winner_is_copied_byte_for_byte_and_never_over_a_file_unasked(command):
    arguments, copy = ("scaffold", "website", "--output", "new/a.drawio"), Path("new/a.drawio")
    assert (command(*arguments, "--dry-run")[0], copy.parent.exists()) == (0, False)
    assert (command(*arguments)[0], copy.read_bytes()) == (0, SHOP.read_bytes())
    copy.write_text("mine")
    assert (command(*arguments)[0], copy.read_text()) == (1, "mine")
    assert (command(*arguments, "--force")[0], copy.read_bytes()) == (0, SHOP.read_bytes())


@pytest.mark.parametrize(
    ("arguments", "expected", "said"),
    [
        (["how the zebra gets through a river"], 1, "No template matches"),
        ([" "], 2, "the request is empty"),
        (["website", "--relabel", "Zebra=Horse"], 2, 'unknown label "Zebra"'),
        (["website", "--relabel", "Cache=\x1b"], 2, "not text"),
        (["website", "--relabel", "Cache=A", "--relabel", "Cache=B"], 2, "two replacements"),
        (["--template", "web-app"], 2, '"web-application"'),
    ],
)
def test_what_cannot_be_done_writes_nothing(command, arguments, expected, said):
    status, out, errors = command("scaffold", *arguments, "--output", "a.drawio")
    assert (status, said in out + errors, list(Path().iterdir())) == (expected, True, [])


@pytest.mark.parametrize("output", [".", "notes/a.drawio"])
def test_a_dry_run_finds_that_the_output_can_be_no_file(command, output):
    Path("notes").write_text("mine")
    status, _, errors = command("scaffold", "website", "--output", output, "--force", "--dry-run")
    assert (status, "folder" in errors) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_request_may_be_piped_as_it_was_saved(command, monkeypatch, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("website".encode(encoding))))
    assert "to copy web-application" in command("scaffold")[1]


def test_five_new_labels_score_95_against_the_original(bundled, engine):
    for template in bundled.templates:
        labels = {old: f"Topic {n}0" for n, old in enumerate(template.fingerprint.labels[:5])}
        best = bundled.rank(relabel(template.source, labels, engine=engine))[0]
        assert (best.template, 95 <= best.likeness.score < 100) == (template, True)


@pytest.mark.parametrize(
    ("before", "labels", "after"),
    [
        ("<b>A</b><br><i>x&nbsp;y</i>", {"A": "B"}, "<b>B</b><br><i>x&nbsp;y</i>"),
        ("<b>A</b><br><i>B</i>", {"A": "B", "B": "A"}, "<b>B</b><br><i>A</i>"),
        ("<b>A</b><br><i>B</i>", {"A B": "C"}, "<b>C</b><i></i>"),
        ("<b>A</b><br><i>B</i>", {"A": ""}, "<b></b><i>B</i>"),
        ("<b>A</b><br><i>B</i>", {"A": "C\nD"}, "<b>C<br>D</b><br><i>B</i>"),
        ("<b>A</b>", {"A": "B\nC"}, "<b>B<br>C</b>"),
        ("<b>A</b> <i>B</i>", {"A B": "C"}, "<b>C</b><i></i>"),
        ('<p title="A>">A</p><p>B</p>', {"A": "C"}, '<p title="A>">C</p><p>B</p>'),
        ("A", {"A": "<img src=x> &"}, "&lt;img src=x&gt; &amp;"),
    ],
)
def test_markup_is_kept_and_new_text_stays_text(engine, before, labels, after):
    for wrapped in (False, True):
        changed = relabel(labelled(before, wrapped=wrapped), labels, engine=engine)
        assert changed == labelled(after, wrapped=wrapped)


@given(text=strategies.text("ab <>&;\"'\n/é猫"), style=strategies.sampled_from(["html=1", ""]))
def test_any_text_reads_back(engine, text, style):
    changed = relabel(labelled("Old", style), {"Old": text}, engine=engine)
    assert plain(engine.read(changed)[0].elements[0].name) == plain(text)


def test_text_that_would_be_filled_in_is_refused(engine):
    with pytest.raises(Refused, match='would read "a"'):
        relabel(labelled("Old", wrapped=True), {"Old": "%id%"}, engine=engine)


def test_only_the_label_and_the_name_change_in_a_file_as_it_was_saved(engine):
    text = SHOP.read_text().replace("\n", "\r\n")
    wanted = text.replace("Sessions", "Körbe").replace('name="Web application"', 'name="Shop"')
    changed = relabel(text.encode("utf-16"), {"Sessions": "Körbe"}, name="Shop", engine=engine)
    assert changed == wanted.encode("utf-16")


def test_native_json_is_relabelled_and_forgets_the_old_extent(engine):
    data = native(sketch(a=element(0, 0, 90, 40, label_box=(40, 10, 10, 14))))
    (changed,) = engine.read(relabel(data, {"a": "Billing"}, engine=engine))[0].elements
    assert (changed.name, changed.label_box) == ("Billing", None)


def test_references_are_found_as_run_finds_files(tmp_path):
    (tmp_path / "ruleengine.toml").write_text('exclude = ["draft.*"]')
    library = library_of(tmp_path, {}, draft="Shop", final="Shop")
    assert [template.name for template in library.templates] == ["final"]


def test_workers_give_the_same_ranking(command):
    assert command("compare", SHOP, BUNDLED, "--jobs", 2) == command("compare", SHOP, BUNDLED)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("3rd Party<br>Apps", "Salesforce Service Cloud", "Salesforce\nService Cloud"),
        ("3rd Party<br>Apps", "CRM", "CRM"),
        ("<b>3rd Party</b><br>Apps", "Salesforce Service Cloud", "Salesforce Service Cloud"),
        ("3rd Party Apps", r"Salesforce\nCloud", "Salesforce\nCloud"),
        ("3rd Party Apps", r"C:\\new \= D:\x", r"C:\new = D:\x"),
    ],
)
def test_a_new_name_is_broken_as_the_old_was_or_as_it_is_told(
    command, engine, tmp_path, old, new, shown
):
    (tmp_path / "house").mkdir()
    (tmp_path / "house/card.drawio").write_bytes(labelled(old))
    flags = "--references", "house", "--template", "card", "--output", "new.drawio"
    assert command("scaffold", *flags, "--relabel", f"3rd Party Apps={new}")[0] == 0
    assert engine.read(tmp_path / "new.drawio")[0].elements[0].name.strip() == shown
