"""The kinds of diagram file that we know of and may have no reader for, and what to do instead."""

import os
import re

from .._problems import Problem, Refused
from .._registry import Registry
from ..files.source import UNREAD, Source
from ..reading.code import code_in, may_hold_code

_RENDER = "use `ruleengine run --render`, or render it to SVG and check that"
EXPORT_AS_SVG = "export it as SVG, and check that"

# For each kind: what to do, and its endings. These are asked only about a file that no format
# has claimed, so a new reader needs no change here.
_KINDS = {
    "A legacy format of Visio": ("save it as .vsdx", ".vsd", ".vdx"),
    "The legacy binary format of PowerPoint": ("save it as .pptx", ".ppt", ".pps"),
    "Gliffy": (EXPORT_AS_SVG, ".gliffy"),
    "GraphML": (EXPORT_AS_SVG, ".graphml"),
    "DMN": (EXPORT_AS_SVG, ".dmn", ".dmn11.xml"),
    "CMMN": (EXPORT_AS_SVG, ".cmmn"),
    "OmniGraffle": (EXPORT_AS_SVG, ".graffle"),
    "Dia": (EXPORT_AS_SVG, ".dia"),
    "tldraw": (EXPORT_AS_SVG, ".tldr"),
    "OpenDocument's drawing format": (EXPORT_AS_SVG, ".odg", ".fodg"),
    "StarUML": (EXPORT_AS_SVG, ".mdj"),
    "UMLet": (EXPORT_AS_SVG, ".uxf"),
    "draw.io's HTML or PDF": ("save it as .drawio, and check that", ".drawio.html", ".drawio.pdf"),
}
# How a block of diagram code opens where `--render` does not look for one.
_BLOCKS = {
    "a ::: block": (r"::: ?mermaid\b", ".md"),  # As the wikis of Azure DevOps have it.
    "AsciiDoc": (r"\[(plantuml|mermaid|graphviz|d2|ditaa)[\],%]", ".adoc", ".asciidoc"),
    "reStructuredText": (r"\s*\.\. (uml|plantuml|mermaid|graphviz|digraph|graph)::", ".rst"),
}


def unclaimed_diagram(path: str, registry: Registry) -> Problem | None:
    """What to say of a file whose ending no format claims, if it holds a diagram."""
    if not os.path.isfile(path):
        return None
    if may_hold_code(path, registry.languages.values()) and (code := _undrawn_code(path, registry)):
        return code
    if re.fullmatch(r"ArchimateDiagramModel_.*\.xml", os.path.basename(path)):
        fix = "save the model as one .archimate file, and check that"
        return Problem(UNREAD, "a view in a coArchi folder is not read", path, fixes=(fix,))
    for kind, (advice, *endings) in _KINDS.items():
        if path.lower().endswith(tuple(endings)):
            return Problem(UNREAD, f"{kind} is not read", path, fixes=(advice,))
    for kind, (opening, *endings) in _BLOCKS.items():
        if path.lower().endswith(tuple(endings)) and (lines := _lines_with(opening, path)):
            message, evidence = f"diagram code in {kind} is not read", {"lines": lines}
            fix = "keep it in a file of its own, and use `ruleengine run --render`"
            return Problem(UNREAD, message, path, lines[0], evidence=evidence, fixes=(fix,))
    return None


def _lines_with(pattern: str, path: str) -> list[int]:
    try:
        lines = Source.read(path).lenient_text().splitlines()
    except Refused:
        return []
    return [number for number, line in enumerate(lines, 1) if re.match(pattern, line)]


def _undrawn_code(path: str, registry: Registry) -> Problem | None:
    try:
        found = code_in(Source.read(path), registry.languages.values())
    except Refused:
        return None
    if not found:
        return None
    *others, last = sorted({language.name for language, _ in found})
    names = f"{', '.join(others)} and {last} code" if others else last
    if lines := [code.line - 1 for _, code in found if code.is_fenced]:
        message, evidence = f"{names} in Markdown is not read", {"lines": lines}
        return Problem(UNREAD, message, path, lines[0], evidence=evidence, fixes=(_RENDER,))
    return Problem(UNREAD, f"{names} is not read", path, fixes=(_RENDER,))
