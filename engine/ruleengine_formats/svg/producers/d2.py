"""D2: a flat group for each object, whose first class is its key in base64."""

import base64
import html
import re

from ruleengine.reading.xml import Node

from ..assembly import background
from ..draft import Draft, Part, Wire, figures_in, texts_in
from ..ends import attach, attach_named
from ..picture import Picture
from ..style import classes
from ..wires import drawn_wire
from .markup import by_key, name_by_headers

_LINK = re.compile(r"([^(]*)\((.*?) (?:<->|->|<-|--) (.*)\)\[\d+\]")


def draft(picture: Picture) -> Draft | None:
    root = picture.root
    if "data-d2-version" not in root.attrib and "d2Version" not in root.attrib:
        return None
    found, links = Draft(), []
    for group in (*root.iterfind("{*}svg/{*}g"), *root.iterfind("{*}svg/{*}a/{*}g")):
        key = _key(group)
        if stated := _LINK.fullmatch(key[:1000]):
            links.append((group, stated))
        elif key:
            is_frame = any("blend" in classes(node) for node in group.iter())
            found.add(key, picture.under(group), "container" if is_frame else "node", "shape")
    parts = by_key(found)
    for part in found.parts:
        parent = parts.get(part.key.rpartition(".")[0])
        # In a sequence diagram, notes and spans are keyed under an actor that they hang below.
        if parent and parent.box.area > part.box.area and parent.outline.intersects(part.outline):
            part.parent, parent.role = parent, "container"
    page = background(picture)
    for group, stated in links:
        if wire := _wire(group, stated, picture, parts):
            wire.backdrop = page  # A mask cuts every line behind a label.
            found.wires.append(wire)
    attach(found.wires, found.parts)
    name_by_headers(found)
    return found if found.parts else None


def _key(group: Node) -> str:
    if stated := group.get("id"):
        return stated
    try:
        return html.unescape(base64.urlsafe_b64decode((classes(group) or [""])[0]).decode())
    except ValueError:
        return ""


def _wire(
    group: Node, stated: re.Match[str], picture: Picture, parts: dict[str, Part]
) -> Wire | None:
    marks = picture.under(group)
    drawn = [figure for figure in figures_in(marks) if "connection" in classes(figure.node)]
    lines = [figure for figure in drawn if not figure.node.get("transform")]
    if not lines or not stated[3]:  # A lifeline has one end.
        return None
    wire = drawn_wire(lines, [figure for figure in drawn if figure.node.get("transform")])
    wire.key, wire.texts = stated[0], texts_in(marks)
    attach_named(wire, *(parts.get(stated[1] + stated[end]) for end in (2, 3)))
    return wire
