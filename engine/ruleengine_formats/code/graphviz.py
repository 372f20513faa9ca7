"""Graphviz loads no file while `SERVER_NAME` is set, and never uses the network."""

import re
from collections.abc import Iterator

from ruleengine import Diagram
from ruleengine.reading.code import Code
from ruleengine.reading.programs import Programs, Tool

from .results import diagram_of, needs_outside_resource, not_judged, syntax_error, tool_failure

NO_FILES = {"SERVER_NAME": "ruleengine"}
_DOT = Tool(
    "dot",
    "install Graphviz (`apt install graphviz`, `brew install graphviz`)",
    arguments=("-Tsvg",),
    environment=NO_FILES,
    inherits=("GVBINDIR",),
)


def draw(code: Code, programs: Programs) -> Iterator[Diagram]:
    ran = programs.run(_DOT, code.text)
    # Without its picture a node has another size, so the layout would not be the true one.
    if wanted := re.search(r'Filename "(.*)" is unsafe', ran.errors):
        line = code.line_at(max(code.text.find(wanted[1]), 0))
        raise needs_outside_resource(f'the picture "{wanted[1]}"', "use a shape", line)
    if stated := re.search(r"(?:Error: (?:<stdin>: )?)(.*?) in line (\d+)(.*)", ran.errors):
        line = code.line + int(stated[2]) - 1
        # Inside an HTML label, dot counts lines from the label's start. It quotes the place, too.
        if excerpt := re.search(r"(?m)^\.\.\. (?:<HTML>)?(.+?)(?:</HTML>)? \.\.\.$", ran.errors):
            line = code.line_at(max(code.text.find(excerpt[1]), 0))
        raise syntax_error(_DOT, stated[1] + stated[3], line)
    if ran.status:
        raise tool_failure(_DOT, ran)
    pictures = re.findall(rb"(?s)<svg\b.*?</svg>", ran.output)
    yield from (diagram_of(picture, code, "//|#") for picture in pictures)
    if not pictures:
        yield not_judged("it holds no graph", code)
