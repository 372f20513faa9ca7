"""Files that no format read: which hold a diagram all the same, and what to do about each."""

import os
import re
from collections.abc import Sequence

from .._problems import Problem, Refused
from ..files import markdown
from ..files.source import Source
from ..reading.signatures import PNG, from_root, root_tag

UNREAD = "input/unread"
_RENDER = "render it to SVG, and check that"
_EXPORT = "export it as SVG, and check that"

# For each kind: what to do, and its endings. These are asked only about a file that no format
# has claimed, so a new reader needs no change here.
_KINDS = {
    "Mermaid": (_RENDER, ".mmd", ".mermaid"),
    "PlantUML": (_RENDER, ".puml", ".plantuml", ".pu", ".wsd"),
    "D2": (_RENDER, ".d2"),
    "Graphviz": (_RENDER, ".dot", ".gv"),
    "Visio": (_EXPORT, ".vsdx", ".vsdm", ".vsd", ".vdx"),
    "PowerPoint": (_EXPORT, ".pptx", ".pptm"),
    "Gliffy": (_EXPORT, ".gliffy"),
    "GraphML": (_EXPORT, ".graphml"),
    "DMN": (_EXPORT, ".dmn", ".dmn11.xml"),
    "CMMN": (_EXPORT, ".cmmn"),
    "OmniGraffle": (_EXPORT, ".graffle"),
    "Dia": (_EXPORT, ".dia"),
    "tldraw": (_EXPORT, ".tldr"),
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


def sound_but_unread(source: Source) -> Problem | None:
    """What to say of a file whose ending promises more than it holds, unless it is damaged."""
    name = source.path.lower()
    if name.endswith((".png", ".svg")) and _is_bare_picture(source):
        message = "the picture was exported without its source"
        fix = "export it again with the diagram embedded, or check its source"
    elif name.endswith(".xmi") and "xmi" in from_root(source).lower() and _is_well_formed(source):
        message, fix = "this XMI holds no diagram from Enterprise Architect", _EXPORT
    else:
        return None
    return Problem(UNREAD, message, source.path, fixes=(fix,))


def is_shape_library(source: Source) -> bool:
    """draw.io saves a palette of shapes under the same endings as a diagram."""
    return root_tag(source) == "mxlibrary"


def _is_bare_picture(source: Source) -> bool:
    if source.data.startswith(PNG):
        return b"\0\0\0\0IEND" in source.data
    has_source = re.match(r"<[^>]*\scontent=[\"'][^\"']", from_root(source))
    return root_tag(source) == "svg" and not has_source and _is_well_formed(source)


def _is_well_formed(source: Source) -> bool:
    from ..reading import xml

    try:
        xml.parse(source.data)
    except Refused:
        return False
    return True
