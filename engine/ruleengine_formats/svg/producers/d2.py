"""D2: a flat group for each object, whose first class is its key in base64."""

import base64
import html
import re

from ruleengine import Role
from ruleengine.reading.xml import Node

from ..assembly import background
from ..draft import MESSAGE, DraftDiagram, DraftPart, Wire, figures_in, texts_in
from ..ends import attach, attach_named
from ..picture import Picture
from ..style import classes
from ..wires import drawn_wire
from .markup import by_key, name_by_headers

_ON_BORDER = 4  # How far from it the middle of a label is, that `label.near` puts there.
_LINK = re.compile(r"([^(]*)\((.*?) (?:<->|->|<-|--) (.*)\)\[\d+\]")


def is_d2(root: Node) -> bool:
    return "data-d2-version" in root.attrib or "d2Version" in root.attrib


def draft(picture: Picture) -> DraftDiagram | None:
    root = picture.root
    if not is_d2(root):
        return None
    found, links = DraftDiagram(), []
    for group in (*root.iterfind("{*}svg/{*}g"), *root.iterfind("{*}svg/{*}a/{*}g")):
        key = _key(group)
        if stated := _LINK.fullmatch(key[:1000]):
            links.append((group, stated))
        elif key:
            is_frame = any("blend" in classes(node) for node in group.iter())
            role: Role = "container" if is_frame else "node"
            found.add(key, picture.under(group), role, "shape", group)
    parts = by_key(found)
    actors = {parts.get(stated[1] + stated[2]) for _, stated in links if not stated[3]}
    hung_from: dict[DraftPart | None, DraftPart] = {actor: actor for actor in actors if actor}
    for part in sorted(found.parts, key=lambda part: len(part.key)):
        parent = parts.get(part.key.rpartition(".")[0])
        if parent in hung_from:  # A note or an activation bar, on an actor's lifeline.
            hung_from[part], part.role = hung_from[parent], "decoration"
        elif parent and parent.box.area > part.box.area and parent.box.gap(part.box) <= 0:
            part.parent, parent.role = parent, "container"
        part.is_captioned = _is_titled_on_border(part)
    page = background(picture) or "#FFFFFF"
    for group, stated in links:
        if wire := _wire(group, stated, picture, parts):
            wire.backdrop = page  # A mask cuts every line behind a label.
            for end in wire.ends:
                if end.part in hung_from:
                    end.part, wire.traits = hung_from[end.part], MESSAGE
            found.wires.append(wire)
    attach(found.wires, found.parts)
    name_by_headers(found)
    return found if found.parts else None


def _is_titled_on_border(part: DraftPart) -> bool:
    middles = (text.box.centre[1] for text in part.texts[:1] if part.figures)
    return any(min(abs(y - part.box.y), abs(y - part.box.bottom)) < _ON_BORDER for y in middles)


def _key(group: Node) -> str:
    if stated := group.get("id"):
        return stated
    try:
        return html.unescape(base64.urlsafe_b64decode((classes(group) or [""])[0]).decode())
    except ValueError:
        return ""


def _wire(
    group: Node, stated: re.Match[str], picture: Picture, parts: dict[str, DraftPart]
) -> Wire | None:
    marks = picture.under(group)
    drawn = [figure for figure in figures_in(marks) if "connection" in classes(figure.node)]
    lines = [figure for figure in drawn if not figure.node.get("transform")]
    if not lines or not stated[3]:  # A lifeline has one end.
        return None
    wire = drawn_wire(lines, [figure for figure in drawn if figure.node.get("transform")])
    wire.key, wire.texts, wire.owner = stated[0], texts_in(marks), group
    for end in wire.ends:
        if end.head == "other" and len(lines) < len(drawn):  # A sketch, too rough to be told.
            end.head = None
    attach_named(wire, *(parts.get(stated[1] + stated[end]) for end in (2, 3)))
    return wire
