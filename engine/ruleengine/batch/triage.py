"""What a refused file means for a run: a failure, a diagram to list as unread, or nothing."""

import os
import re
from contextlib import suppress

from attrs import evolve

from .._engine import NOT_A_DIAGRAM
from .._problems import Problem, Refused
from .._registry import Registry
from ..files.choosing import NO_SUCH_DIAGRAM
from ..files.source import TOO_LARGE, UNREAD, Source
from ..reading.signatures import PNG, from_root, root_tag
from .unread import EXPORT_AS_SVG, unclaimed_diagram
from .walking import start_of


def triage(problem: Problem, named: bool, registry: Registry) -> Problem | None:
    """The problem to report, if any. Its code is `UNREAD` if it fails nothing.

    Args:
        named: The file was asked for outright, rather than found in a folder.
    """
    path, has_diagram_suffix = problem.path, registry.promises_diagram(problem.path)
    if problem.code == NOT_A_DIAGRAM:
        if has_diagram_suffix:
            return _despite_diagram_suffix(problem)
        unclaimed = unclaimed_diagram(path, registry)
        return evolve(unclaimed or problem, code=NOT_A_DIAGRAM) if named else unclaimed
    if named:
        return problem
    if problem.code == TOO_LARGE and not has_diagram_suffix:
        # It may be a diagram, or a map or a dump of data. Its start cannot tell which.
        is_recognised = _starts_as_diagram(path, registry)
        return evolve(problem, code=UNREAD) if is_recognised else unclaimed_diagram(path, registry)
    return None if problem.code == NO_SUCH_DIAGRAM else problem


def is_shape_library(source: Source) -> bool:
    """draw.io saves a palette of shapes under the same endings as a diagram."""
    return root_tag(source) == "mxlibrary"


def _despite_diagram_suffix(problem: Problem) -> Problem | None:
    """The problem of a file that has a diagram's ending but holds no diagram.

    An undamaged one fails nothing even if it was named, since a shell's `*` names files too.
    """
    if not os.path.isfile(path := problem.path):  # A pipe cannot be read twice.
        return problem
    source, name = Source.read(path), path.lower()
    if is_shape_library(source) or source.is_own_output:
        return None
    is_svg = name.endswith(".svg") and root_tag(source) == "svg"
    if is_svg or (name.endswith(".png") and source.data.startswith(PNG)):
        return _without_source(source)
    if name.endswith(".xmi") and "xmi" in from_root(source).lower():
        message = "this XMI holds no diagram from Enterprise Architect"
        return _xml_damage(source) or Problem(UNREAD, message, path, fixes=(EXPORT_AS_SVG,))
    return problem


def _without_source(picture: Source) -> Problem:
    if picture.data.startswith(PNG) and b"\0\0\0\0IEND" not in picture.data:
        code, message = "input/damaged", "the picture is cut short"
    elif re.match(r"<[^>]*\scontent=[\"'][^\"']", from_root(picture)):
        code, message = "input/damaged", "the diagram that is embedded in the picture is garbled"
    else:
        code, message = UNREAD, "the picture was exported without its source"
    fix = "export it again with the diagram embedded"
    return Problem(code, message, picture.path, fixes=(fix,))


def _xml_damage(source: Source) -> Problem | None:
    from ..reading import xml

    try:
        xml.parse(source.data)
    except Refused as refusal:
        return refusal.in_file(source.path).problems[0]
    return None


def _starts_as_diagram(path: str, registry: Registry) -> bool:
    with suppress(Exception):  # A pack's format may not expect a file that is cut off.
        start = start_of(path)
        recognised = (known.recognises(start) for known in registry.formats.values())
        return not start.is_own_output and any(recognised)
    return False
