"""Mermaid draws in a browser, which is started so that no name resolves and no picture loads."""

import json
import os
import re
import sys
from collections.abc import Iterator

from ruleengine import Diagram, Refused
from ruleengine.reading.code import Code
from ruleengine.reading.programs import Programs, Ran, Tool

from .results import diagram_of, needs_outside_resource, syntax_error, tool_failure

_IS_ROOT = sys.platform != "win32" and os.geteuid() == 0
_BROWSER = {
    "pipe": True,  # It opens no port, and it ends when mmdc does.
    "userDataDir": "profile",  # In its own folder, which is removed even if it is killed.
    "args": [
        "--host-resolver-rules=MAP * ~NOTFOUND",  # Numeric addresses too.
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--blink-settings=imagesEnabled=false",
        *(["--no-sandbox"] if _IS_ROOT else []),  # Chromium does not start as root without it.
    ],
}
_LOCKED = {
    "securityLevel": "strict",
    "dompurifyConfig": {"FORBID_TAGS": ["style", "img", "image", "video", "audio", "input"]},
    "startOnLoad": False,
    "suppressErrorRendering": True,
    # Past these limits Mermaid draws a notice, which would pass. The time limit stands for them.
    "maxTextSize": 10**9,
    "maxEdges": 10**9,
}
_MMDC = Tool(
    "mmdc",
    "install Mermaid's command (`npm install --global @mermaid-js/mermaid-cli`)",
    arguments=("-i", "-", "-o", "-", "-e", "svg", "-c", "mermaid.json", "-p", "browser.json"),
    inherits=("PUPPETEER_EXECUTABLE_PATH", "PUPPETEER_CACHE_DIR"),
    files={
        "mermaid.json": json.dumps(_LOCKED | {"secure": ["secure", *_LOCKED]}),
        "browser.json": json.dumps(_BROWSER),
        # Puppeteer would look further up for one, and run it if it were JavaScript.
        ".puppeteerrc.json": json.dumps({"skipDownload": True}),
    },
)
_COMMENT = re.compile(r"(?m)^[ \t]*%%(?!\{).*")
_LOADING = re.compile(
    r"""(?ix) (<im(?:g|age)\b) | @\{ [^{}]*? \b(img)["']?\s*:
    | (@import\b) | (?:src|image|background|cursor)\s*:\s*(url\()(?!["']?data:)"""
)
# What Mermaid takes out before it counts lines: front matter, directives and comments.
_UNCOUNTED = (
    re.compile(r"(?s)\A-{3}[ \t]*\n.*?\n-{3}\s*\n"),
    re.compile(r"(?s)%%\{.*?(?:\}%%|\Z)"),
    re.compile(r"(?m)^\s*%%[^\n]+\n?"),
    re.compile(r"\A\s+"),
)
_FLOWCHART = re.compile(r"graph|flowchart")
_AFTER_A_BRACE = re.compile(r"(?<=\})\s*(?=\n)")


def draw(code: Code, programs: Programs) -> Iterator[Diagram]:
    if loading := _LOADING.search(_COMMENT.sub(lambda c: " " * len(c[0]), code.text)):
        what, line = f"`{''.join(loading.groups(''))}`", code.line_at(loading.end())
        raise needs_outside_resource(what, "use a shape or a built-in icon", line)
    ran = programs.run(_MMDC, code.text)
    if ran.status or b"<svg" not in ran.output:
        raise _failure(ran, code)
    yield diagram_of(ran.output, code, "%%")


def _failure(ran: Ran, code: Code) -> Refused:
    said = re.split(r"\n(?:\s+at |.*\((?:https|file)://)", ran.errors)[0].strip()
    said = said.removeprefix("Error: ")
    if re.search("Could not find Chrom|Failed to launch|executablePath|Target closed", said):
        fix = "set PUPPETEER_EXECUTABLE_PATH to an installed Chrome or Chromium"
        first_sentence = re.split(r"\n|\. (?=[A-Z])", said)[0]
        return tool_failure(_MMDC, ran._replace(errors=first_sentence), fix)
    if stated := re.search(r" on line (\d+)", said):
        # The excerpt and its caret are of text that has lost its line breaks.
        said = re.sub(r"\n.*\n-*\^", "", said.replace(stated[0], ""))
        said = re.sub(r"Expecting (?:'[^']+', ){4,}got", "did not expect", said)
        said = re.sub(r"(got|did not expect) '(?:1|EOF)'", r"\1 the end of the code", said)
        return syntax_error(_MMDC, said, _line_in_file(code, int(stated[1])))
    if "No diagram type detected" in said:
        return syntax_error(
            _MMDC, "this is no kind of diagram that it knows", _line_in_file(code, 1)
        )
    if (quoted := re.search(r'"(.+)"', said)) and quoted[1] in code.text:
        return syntax_error(_MMDC, said, code.line_at(code.text.index(quoted[1])))
    return tool_failure(_MMDC, ran._replace(errors=said))


def _line_in_file(code: Code, counted: int) -> int:
    """Mermaid counts lines after it has removed some text. This removes the same, and maps back."""
    text, offsets = code.text, list(range(len(code.text)))
    for pattern in (*_UNCOUNTED, _AFTER_A_BRACE):
        if pattern is not _AFTER_A_BRACE or _FLOWCHART.match(text):
            for gone in reversed(list(pattern.finditer(text))):
                del offsets[gone.start() : gone.end()]
            text = pattern.sub("", text)
    starts = [0, *(each.end() for each in re.finditer("\n", text.rstrip()))]
    return code.line_at(offsets[starts[min(counted, len(starts)) - 1]]) if offsets else code.line
