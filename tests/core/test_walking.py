"""Which files a run judges, lists, passes over or fails on, in a folder and as a commit hook."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from helpers import EXAMPLES, native, png
from ruleengine import Format, Registry, limits
from ruleengine.batch.project import Project
from ruleengine.files.source import Source
from ruleengine.reading.code import code_in
from ruleengine.testing import sketch
from ruleengine_formats import FORMATS
from tools import hooks

TIDY = native(sketch(a=(0, 0, 90, 40)))
SPOILED = (EXAMPLES / "capability-map-spoiled.drawio").read_bytes()
SUFFIXES = [suffix for known in FORMATS for suffix in known.suffixes]
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
BARE_PNG = png(b"IEND", b"")
BARE_SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>'
LIBRARY = b'<mxlibrary>[{"xml": "", "w": 10, "h": 10}]</mxlibrary>'


def save(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)


def conflict(ours, theirs=b"other"):
    return b"<<<<<<< HEAD\n%b\n=======\n%b\n>>>>>>> topic\n" % (ours, theirs)


def git(*arguments):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
    subprocess.run(("git", *identity, *arguments), check=True, capture_output=True, env=environment)


@pytest.fixture
def run(command):
    """Gives the paths that were judged, failed and listed as unread, and the whole report."""

    def paths(*arguments):
        data = json.loads(command("run", "--format", "json", *arguments)[1])
        lists = (data[key] for key in ("reports", "failures", "unread"))
        return *({Path(entry["path"]).as_posix() for entry in each} for each in lists), data

    return paths


def test_the_hooks_take_the_endings_that_the_formats_give():
    assert hooks.FILE.read_text("utf-8") == hooks.hooks()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (POINTER, "Git LFS pointer"),
        (conflict(BARE_SVG), "merge conflict"),
        (conflict(SPOILED).replace(b"\n", b"\r\n"), "merge conflict"),
        (b"<html><p>Not found</p></html>", "not a"),
    ],
    ids=["empty", "pointer", "conflict", "conflict-crlf", "error-page"],
)
def test_a_damaged_file_whose_name_promises_a_diagram_fails_with_its_cause(run, data, cause):
    names = {f"a{suffix.upper()}" for suffix in SUFFIXES}
    save({"fine.json": TIDY} | dict.fromkeys(names, data))
    _, failed, unread, report = run("--jobs", "1")
    assert (failed, unread) == (names, set())
    assert all(cause in failure["message"] for failure in report["failures"])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.drawio.png", BARE_PNG[:-6], "cut short"),
        ("a.excalidraw.svg", BARE_SVG[:-6], "not well-formed"),
        ("a.xmi", b'<uml:Model xmlns:uml="u" xmlns:xmi="x">', "not well-formed"),
    ],
)
def test_a_file_that_is_cut_short_is_not_taken_for_a_sound_one(run, name, data, cause):
    save({"fine.json": TIDY, name: data})
    (failure,) = run()[3]["failures"]
    assert cause in failure["message"]


def test_a_diagram_past_the_size_limit_is_never_passed_over(run, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", len(SPOILED) - 1)
    save({"fine.json": TIDY, "a.drawio": SPOILED, "a.xml": SPOILED})
    save({"data.xml": b"<rows>" + b" " * len(SPOILED)})
    assert run()[1:3] == ({"a.drawio"}, {"a.xml"})


def test_sarif_paths_count_from_the_checkout_in_any_folder(command, tmp_path, monkeypatch):
    save({"docs/a.json": TIDY})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("docs")
    assert '"uri":"docs/a.json"' in command("run", "--format", "sarif")[1]


def test_a_conflict_is_found_in_a_diagram_of_any_name_and_in_no_other_file(run):
    save({"a.xml": conflict(SPOILED), "b.json": conflict(TIDY), "fine.json": TIDY})
    save({"logo.svg": conflict(BARE_SVG), "pom.xml": conflict(b"<project/>"), "big.png": POINTER})
    _, failed, _, report = run()
    assert failed == {"a.xml", "b.json"}
    assert {(each["code"], each["line"]) for each in report["failures"]} == {
        ("input/merge-conflict", 1)
    }


def test_a_broken_link_fails_only_if_its_name_promises_a_diagram(run):
    save({"fine.json": TIDY})
    for name in ("a.drawio", "notes.txt"):
        Path(name).symlink_to("gone")
    assert run()[1] == {"a.drawio"}


@pytest.mark.parametrize(
    "name",
    [
        *(".$a.drawio.bkp", ".$a.drawio.dtmp", "~$a.drawio", "a.drawio.orig", "a.drawio~"),
        *("a.drawio.BAK", "._a.drawio", "a_REMOTE_412.drawio", ".history/a_2026.drawio"),
    ],
)
def test_a_backup_is_neither_judged_nor_rewritten_unless_it_is_named(command, name):
    save({"fine.json": TIDY, name: SPOILED})
    assert (command("fix")[0], command("fix", "--as-found", name)[0]) == (0, 0)
    assert Path(name).read_bytes() == SPOILED
    assert command("run", name)[0] == 1


@pytest.mark.parametrize(
    ("name", "data", "status", "is_listed"),
    [
        ("a.drawio.png", BARE_PNG, 0, True),
        ("a.excalidraw.svg", BARE_SVG, 0, True),
        ("a.xmi", b'<uml:Model xmlns:uml="u" xmlns:xmi="x"/>', 0, True),
        ("a.drawio.xml", LIBRARY, 0, False),
        ("~$a.drawio", SPOILED, 0, False),
        ("old/a.drawio", SPOILED, 0, False),
        ("a.drawio.svg", BARE_SVG.replace(b"<svg", b'<svg content="garbled"'), 2, False),
        ("a.excalidraw.png", POINTER, 2, False),
        ("a.drawio", SPOILED, 1, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_walk_and_the_hook_agree(command, name, data, status, is_listed):
    save({"fine.json": TIDY, "ruleengine.toml": b'exclude = ["old"]', name: data})
    hook = yaml.safe_load(hooks.FILE.read_bytes())[0]
    assert re.search(hook["files"], name)
    for arguments in (["run"], [*hook["entry"].split()[1:], *hook["args"], name]):
        got, out, _ = command(*arguments)
        assert (got, f"{name}: note[unread]" in out) == (status, is_listed)


def test_a_run_that_could_read_nothing_does_not_pass(command):
    save({"a.drawio.png": BARE_PNG, "a.mmd": b"graph TD"})
    for paths in ([], ["a.drawio.png"], ["a.mmd"]):
        status, out, errors = command("run", *paths)
        assert (status, "and check that" in out + errors or "export it" in out) == (2, True)


def test_unread_diagram_files_are_listed_and_fail_nothing(run):
    names = {f"a.{end}" for end in ("MMD", "puml", "d2", "dot", "gliffy", "graphml", "dmn", "vsd")}
    save(dict.fromkeys(names, b"digraph { a -> b }") | {"a.md": b"# A\n\n```mermaid\ngraph\n```"})
    save({"fine.json": TIDY, "letter.dot": b"\xd0\xcf\x11\xe0", "b.md": b"```python\n```"})
    _, _, unread, report = run("--strict")
    assert (unread, report["ok"]) == ({*names, "a.md"}, True)


def test_the_views_in_a_coarchi_folder_are_listed(run):
    xml = '<a:{0} xmlns:a="http://www.archimatetool.com/archimate" id="1"/>'
    files = {f"{tag}_1.xml": xml.format(tag).encode() for tag in ("ArchimateDiagramModel", "Node")}
    save(files | {"fine.json": TIDY})
    assert run()[1:3] == (set(), {"ArchimateDiagramModel_1.xml"})


def test_diagram_code_in_other_kinds_of_document_is_listed(run):
    blocks = {
        "a.adoc": "= Shop\r\n\r\n[plantuml, shop, svg]\r\n----\r\na -> b\r\n----\r\n".encode(
            "utf-16"
        ),
        "b.RST": b"Shop\n\n  .. mermaid::\n\n     graph TD\n",
        "b.md": b"# Shop\n\n::: mermaid\ngraph TD\n:::\n",
    }
    save(blocks | {"fine.json": TIDY, "c.adoc": b"[source,d2]\n[d2 docs]", "d.rst": b".. note::"})
    assert [(each["path"], each["line"]) for each in run()[3]["unread"]] == [(n, 3) for n in blocks]


@pytest.mark.parametrize("name", ["text", "json", "sarif", "github", "junit", "html"])
def test_every_report_says_which_files_were_not_read_and_what_to_do(command, name):
    save({"fine.json": TIDY, "flow.gliffy": b"{}"})
    status, out, _ = command("run", "--format", name)
    assert (status, "flow.gliffy" in out, "export it as SVG" in out) == (0, True, True)


def test_an_ending_is_no_longer_unread_once_a_format_claims_it(command):
    save({"a.gliffy": b"boxes", "b.gliffy": b""})
    registry = Registry.installed()
    boxes = [sketch(a=(0, 0, 90, 40))]
    registry.add_formats(Format("g", lambda s: s.data == b"boxes", lambda _: boxes, (".gliffy",)))
    result = Project(registry=registry).check([])
    paths = [each.path for each in (*result.reports, *result.failures)]
    assert (paths, result.unread) == (["a.gliffy", "b.gliffy"], ())


def test_fences_are_found_as_markdown_finds_them():
    text = "````md\n```mermaid\nquoted\n```\n````\n\n- item\n\n  ~~~ D2\n  a -> b\n  ~~~\n"
    text += "\n```dotenv\n```\n\n```{mermaid}\ngraph\n```\n"
    source = Source("a.md", text.replace("\n", "\r\n").encode("utf-16"))
    found = code_in(source, Registry.installed().languages.values())
    fences = [(language.name, code.line, code.text) for language, code in found]
    assert fences == [("D2", 10, "a -> b\n"), ("Mermaid", 17, "graph\n")]


@pytest.mark.parametrize(
    ("init", "index"),
    [
        ((), "--index-version=2"),
        ((), "--index-version=4"),
        ((), "--split-index"),
        (("--object-format=sha256",), "--refresh"),
    ],
)
def test_what_git_tracks_is_judged_though_it_is_ignored(run, init, index):
    tracked = {"kept.json", "build/deep/é.json"}
    save(dict.fromkeys({*tracked, "new.json", "build/deep/new.json", "mine.txt"}, TIDY))
    git("init", *init)
    git("add", *tracked)
    git("update-index", index)
    save({".gitignore": b"/*.json\nbuild/", ".git/info/exclude": b"mine.*"})
    assert run()[:2] == (tracked, set())


def test_a_linked_work_tree_has_its_own_index_and_shares_the_excludes(run):
    save({"main/docs/a.json": TIDY})
    git("-C", "main", "init")
    git("-C", "main", "add", ".")
    git("-C", "main", "commit", "-m", "Add")
    git("-C", "main", "worktree", "add", "../linked")
    save({"main/.git/info/exclude": b"*.json", "linked/docs/b.json": TIDY})
    assert run("linked/docs")[0] == {"linked/docs/a.json"}


def test_the_index_is_read_only_when_something_is_ignored(run):
    save({"a.json": TIDY, ".git/index": b"damaged", ".gitignore": b"*.log"})
    assert run()[3]["ok"]
    save({"a.log": b""})
    assert [failure["code"] for failure in run()[3]["failures"]] == ["input/git-index"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *((f"b{suffix}", b"anything") for suffix in (".drawio.svg", ".excalidraw.md", ".xmi")),
        ("b.xml", SPOILED),
        ("b", SPOILED[:-40]),
        ("b.txt", conflict(SPOILED)),
        ("b.json", TIDY),
        ("b.xml", LIBRARY),
        ("b.mmd", b"graph TD"),
        ("b.md", b"```mermaid\ngraph TD\n```"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_output_replaces_a_diagram_whatever_its_name(command, name, data):
    save({"a.json": TIDY, name: data})
    for start in ("run", "inspect --format svg", "inspect --format json"):
        status, _, errors = command(*start.split(), "a.json", "--output", name)
        assert (status, "would overwrite a diagram" in errors) == (2, True)
    assert command("run", "a.json", "--write-baseline", name)[0] == 2
    assert command("measure", "a.json", "--output", name)[0] == 2
    assert Path(name).read_bytes() == data


@pytest.mark.parametrize(("kind", "name"), [("json", "seen.json"), ("svg", "seen.drawio.svg")])
def test_an_output_replaces_an_earlier_one_of_its_kind(command, kind, name):
    save({"a.json": TIDY})
    for _ in range(2):
        assert command("inspect", "a.json", "--format", kind, "--output", name)[0] == 0
    assert command("run")[0] == 0


@pytest.mark.parametrize("opening", ["!!! note\n", '=== "Tab"', "???+ example"])
def test_a_fence_in_an_mkdocs_block_is_found_but_not_one_that_is_only_indented(opening):
    languages, fence = Registry.installed().languages.values(), "    ```d2\n    a -> b\n    ```\n"
    found = code_in(Source("a.md", f"{opening}\n{fence}".encode()), languages)
    assert [code.text for _, code in found] == ["a -> b\n"]
    assert not list(code_in(Source("a.md", f"Type this:\n\n{fence}".encode()), languages))
