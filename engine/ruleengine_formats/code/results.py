"""Turns a tool's output into a diagram or a failure, each with lines of the source code."""

import re
from typing import TypeVar

from attrs import evolve

from ruleengine import Diagram, Element, Link, NotADiagram, Refused, Source
from ruleengine.reading.code import Code
from ruleengine.reading.programs import Ran, Tool

from ..svg import read
from .source_lines import with_source_lines

_Item = TypeVar("_Item", Element, Link)
_QUOTED_AT_MOST = 300
_BY_HAND = "or render it to SVG yourself, check that, and `exclude` this file"


def diagram_of(svg: bytes, code: Code, comment: str, name: str = "") -> Diagram:
    """The diagram that a tool drew for this code. `comment` is the pattern that starts one."""
    try:
        (diagram,) = read(Source("", svg))
    except NotADiagram:
        return not_judged("it is a chart, or draws no labelled boxes", code, name)
    except Refused as refusal:  # Its line numbers are the SVG's, which the user never sees.
        raise Refused(*(evolve(problem, line=None) for problem in refusal.problems)) from None
    diagram = _with_waivers(with_source_lines(diagram, code, comment), code, comment)
    return evolve(diagram, id="", name=name or diagram.name)


def _with_waivers(diagram: Diagram, code: Code, comment: str) -> Diagram:
    """A comment such as `waive overlap: a stamp` is about what the next line of code defines."""
    stated: dict[int | None, str] = {}
    pending = []
    for number, text in enumerate(code.text.split("\n"), code.line):
        if waiver := re.match(rf"\s*(?:{comment})\s*waive\s+([\w/-]+:.*)", text):
            pending.append(waiver[1])
        elif pending and not re.match(rf"\s*(?:{comment}|$)", text):
            stated[number], pending = "\n".join(pending), []

    def waived(item: _Item) -> _Item:
        if item.line not in stated:
            return item
        return evolve(item, properties={**item.properties, "waive": stated[item.line]})

    elements, links = tuple(map(waived, diagram.elements)), tuple(map(waived, diagram.links))
    return evolve(diagram, elements=elements, links=links)


def not_judged(why: str, code: Code, name: str = "") -> Diagram:
    reason = f"the code from line {code.line} is not judged: {why}"
    return Diagram(name=name, spare=True, unread={"labels": reason})


def syntax_error(tool: Tool, message: str, line: int | None) -> Refused:
    """The tool reported a mistake in the code."""
    told = f"{tool.name}: {_brief(message)}"
    return Refused.because("render/syntax", told, "mend the code there", line=line)


def tool_failure(tool: Tool, ran: Ran, fix: str = "") -> Refused:
    """The tool has failed, and names no place in the code."""
    cause = _brief(ran.errors) or f"exit status {ran.status}, and no picture"
    fix = fix or f"see what {tool.name} itself makes of the code"
    return Refused.because("render/failed", f"{tool.name} failed: {cause}", fix)


def needs_outside_resource(what: str, instead: str, line: int | None) -> Refused:
    message = f"{what} needs another file or the network, which --render does not allow"
    return Refused.because("render/outside", message, f"{instead}; {_BY_HAND}", line=line)


def _brief(message: str) -> str:
    return " ".join(message.split())[:_QUOTED_AT_MOST]
