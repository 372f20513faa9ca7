"""Every sample in the docs runs.

A `python` block is executed. A block with `title="NAME"` is saved under that name. In a `console`
block each `$ ruleengine` line is run, and the lines under it must be in what it prints.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from helpers import ROOT
from tools import rule_pages

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WRITTEN = [page for page in PAGES if page.parent.name != "rules"]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [p for p in WRITTEN if "```" in p.read_text("utf-8")], ids=name)
def test_samples_run(page, command):
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    scope = {"__name__": "sample"}
    for language, title, body in BLOCK.findall(page.read_text("utf-8")):
        assert title or language in ("python", "console", "sh", "text", "yaml"), body
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, "utf-8")
        elif language == "python":
            exec(body, scope)
        elif language == "console":
            for step in body.split("$ ruleengine ")[1:]:
                line, *shown = step.splitlines()
                status, out, errors = command(*shlex.split(line, comments=True))
                assert status < 2 or shown, errors
                assert [part for part in shown if part.strip(". ") not in out + errors] == [], out


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", WRITTEN, ids=name)
def test_links_to_headings_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
    targets = [(page.parent / path if path else page, heading) for path, heading in links]
    assert [heading for target, heading in targets if heading not in anchors(target)] == []


def test_the_rule_pages_are_those_of_the_rules():
    written = {
        path.relative_to(rule_pages.FOLDER).as_posix(): path.read_text("utf-8")
        for path in rule_pages.committed()
    }
    assert written == rule_pages.files(), "run python tests/tools/rule_pages.py"


def test_a_folder_run_does_not_take_the_rule_pictures_for_diagrams(command):
    shutil.copytree(rule_pages.FOLDER / "pictures", "docs")
    shutil.copy(ROOT / "docs/examples/capability-map.drawio", "docs")
    status, out, _ = command("run", "docs")
    assert (status, "in 1 diagram" in out, ".svg" in out) == (0, True, False)
