"""The kinds of diagram file that we know of and may have no reader for, and what to do instead."""

import os
import re
from collections.abc import Sequence

from .._problems import Problem, Refused
from ..files import markdown
from ..files.source import Source

UNREAD = "input/unread"
_RENDER = "render it to SVG, and check that"
EXPORT_AS_SVG = "export it as SVG, and check that"

# For each kind: what to do, and its endings. These are asked only about a file that no format
# has claimed, so a new reader needs no change here.
_KINDS = {
    "Mermaid": (_RENDER, ".mmd", ".mermaid"),
    "PlantUML": (_RENDER, ".puml", ".plantuml", ".pu", ".wsd"),
    "D2": (_RENDER, ".d2"),
    "Graphviz": (_RENDER, ".dot", ".gv"),
    "A legacy format of Visio": ("save it as .vsdx", ".vsd", ".vdx"),
    "The legacy binary format of PowerPoint": ("save it as .pptx", ".ppt", ".pps"),
    "Gliffy": (EXPORT_AS_SVG, ".gliffy"),
    "GraphML": (EXPORT_AS_SVG, ".graphml"),
    "DMN": (EXPORT_AS_SVG, ".dmn", ".dmn11.xml"),
    "CMMN": (EXPORT_AS_SVG, ".cmmn"),
    "OmniGraffle": (EXPORT_AS_SVG, ".graffle"),
    "Dia": (EXPORT_AS_SVG, ".dia"),
    "tldraw": (EXPORT_AS_SVG, ".tldr"),
    "draw.io's HTML or PDF": ("save it as .drawio, and check that", ".drawio.html", ".drawio.pdf"),
}


def unclaimed_diagram(path: str) -> Problem | None:
    """What to say of a file whose ending no format claims, if it holds a diagram."""
    name = path.lower()
    if not os.path.isfile(path):
        return None
    try:
        if name.endswith(markdown.SUFFIXES):
            return _in_fences(markdown.diagram_fences(Source.read(path)), path)
        # Word's old templates end in .dot too.
        if name.endswith(".dot") and not re.search(r"(?i)graph\b[^{\0]*\{", Source.read(path).head):
            return None
    except Refused:
        return None
    for kind, (advice, *endings) in _KINDS.items():
        if name.endswith(tuple(endings)):
            return Problem(UNREAD, f"{kind} is not read", path, fixes=(advice,))
    return None


def _in_fences(fences: Sequence[markdown.Fence], path: str) -> Problem | None:
    if not fences:
        return None
    languages = " and ".join(sorted({fence.language for fence in fences}))
    message = f"{languages} in Markdown is not read"
    evidence = {"lines": [fence.line for fence in fences]}
    return Problem(UNREAD, message, path, fences[0].line, evidence=evidence, fixes=(_RENDER,))
