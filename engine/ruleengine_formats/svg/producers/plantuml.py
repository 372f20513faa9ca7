"""PlantUML: a group for each item or, in older files, a comment before each item's elements."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve
from lxml import etree

from ruleengine import Box, Role
from ruleengine.reading.xml import Node, local_name

from ..contours import Contour
from ..draft import DraftDiagram, DraftPart, Wire, figures_in, texts_in
from ..ends import attach, attach_by_key, attach_named
from ..heads import head_of
from ..marks import Figure, Mark, Text
from ..picture import Picture
from ..style import classes
from ..wires import drawn_wire, outward
from . import sequences
from .markup import by_key, groups, name_by_headers

_COMMENT = re.compile(r"(?:MD5=\[\w+\]\s*)?(entity|class|cluster|link|reverse link) (.+)")
_SMALLEST = 20  # No item of its own is as thin as this.
_PORT = 14  # The side of a port, with its border.
_HEAD = 22  # The length of the longest head, a crow's foot with its ring.
_KINDS = ("entity", "cluster", "link", "start_entity", "end_entity")


class _Item(NamedTuple):
    kind: str
    key: str
    owner: Node
    """The group or the comment that announces it."""
    nodes: list[Node]


def draft(picture: Picture) -> DraftDiagram | None:
    root = picture.root
    if not is_plantuml(root):
        return None
    if root.get("data-diagram-type") == "SEQUENCE":
        return _sequence(picture)
    found, by_id = DraftDiagram(), dict[str | None, DraftPart]()
    items = list(_grouped(root)) or list(_commented(root))
    for kind, key, owner, nodes in items:
        if not kind.endswith("link"):
            marks, *unnamed = _apart(picture.under(*nodes), is_cluster=kind == "cluster")
            role: Role = "container" if kind == "cluster" else "node"
            if part := found.add(key, marks, role, kind, owner):
                by_id[owner.get("id") or key] = by_id[key] = part
            for marks in unnamed:
                found.add("", marks, "node", "entity")
    parts = by_key(found)
    for part in found.parts:
        parent = parts.get(part.key.rpartition(".")[0])
        part.parent = parent if parent and parent.role == "container" else None
        if _is_note(part):
            part.traits, part.symbol = frozenset({"note"}), "note"
        elif part.parent and _is_port(part, part.parent):
            part.role, part.host = "attachment", part.parent
        part.texts = _without_type_parameters(part)
    found.parts += _ungrouped_parts(picture, items) if found.parts else ()
    for kind, key, owner, nodes in items:
        if kind.endswith("link") and (wire := _wire(picture.under(*nodes))):
            attach_named(wire, *(by_id.get(owner.get(f"data-entity-{n}")) for n in (1, 2)))
            attach_by_key(wire, key, " to ", parts)
            found.wires.append(wire)
    attach(found.wires, found.parts)
    name_by_headers(found)
    return found if found.parts else None


def _sequence(picture: Picture) -> DraftDiagram | None:
    found, used = DraftDiagram(), set[Mark]()
    for group in groups(picture.root, "participant"):
        found.add("", picture.under(group), "node", "participant", group)
    for group in groups(picture.root, "message"):
        used.update(marks := picture.under(group))
        lines = [f for f in figures_in(marks) if f.tag == "line" and min(f.box[2:]) < 1]
        heads = [figure for figure in figures_in(marks) if figure not in lines]
        if lines:
            found.wires.append(wire := _message(lines, heads))
            wire.texts = texts_in(marks)
    return sequences.complete(found, picture, used)


def _message(lines: list[Figure], heads: list[Figure]) -> Wire:
    """A message to oneself goes out, down and back, but its last line is written forwards."""
    points = lines[0].contours[0].points
    if len(lines) == 3:
        bend = lines[1].contours[0].points[-1]
        ends = [
            sorted(line.contours[0].points, key=lambda p: -abs(p[0] - bend[0])) for line in lines
        ]
        points = *ends[0], bend, ends[2][0]
    return drawn_wire([evolve(lines[0], traced=(Contour(points),))], heads)


def _is_port(part: DraftPart, parent: DraftPart) -> bool:
    return max(part.box[2:]) <= _PORT and not parent.box.holds(part.box)


def _without_type_parameters(part: DraftPart) -> list[Text]:
    """They stand in a dashed box on the corner of a class."""
    tabs = [f.box for f in part.figures[1:] if f.tag == "rect" and f.paint.dashed]
    own = [text for text in part.texts if not any(tab.holds(text.box, 2) for tab in tabs)]
    return own or part.texts


def _ungrouped_parts(picture: Picture, items: list[_Item]) -> Iterator[DraftPart]:
    """Entry and exit points, fork bars and the dots that links meet at are in no group."""
    announced = {mark for item in items for mark in picture.under(*item.nodes)}
    for before, mark in pairwise([None, *picture.marks]):
        if mark in announced or not isinstance(mark, Figure):
            continue
        if mark.tag in ("rect", "ellipse") and 0 < min(mark.box[2:]) <= _PORT:
            texts = texts_in([before] if before and before not in announced else [])
            names = [text for text in texts if text.box.gap(mark.box) < _SMALLEST]
            yield DraftPart("", [mark], names if mark.tag == "ellipse" else [], "attachment")


def is_plantuml(root: Node) -> bool:
    asides = (str(node) for node in root.iter(etree.Comment, etree.ProcessingInstruction))
    signs = ("<?plantuml", "<!--MD5=[", "<!--SRC=[")
    return "data-diagram-type" in root.attrib or any(aside.startswith(signs) for aside in asides)


def _grouped(root: Node) -> Iterator[_Item]:
    for group in groups(root, *_KINDS):
        key = group.get("data-qualified-name") or group.get("data-entity", "")
        own = [child for child in group if set(_KINDS).isdisjoint(classes(child))]
        # Only a composite state has its members in its own group.
        yield _Item(classes(group)[0] if len(own) == len(group) else "cluster", key, group, own)


def _commented(root: Node) -> Iterator[_Item]:
    for comment in root.iter(etree.Comment):
        if stated := _COMMENT.fullmatch((comment.text or "").strip()):
            yield _Item(stated[1], stated[2], comment, list(_following(comment, stated[1])))


def _following(comment: Node, kind: str) -> Iterator[Node]:
    """The elements up to the next comment, or to the legend's frame after the last link."""
    for node in comment.itersiblings():
        if not (tag := local_name(node)) or (tag == "rect" and kind.endswith("link")):
            return
        yield node


def _apart(marks: list[Mark], *, is_cluster: bool) -> list[list[Mark]]:
    """Use cases and notes may have no comment, and so follow on from the item before them."""
    items: list[list[Mark]] = [marks[:1]]
    extent = marks[0].box if marks else Box(0, 0, 0, 0)
    is_labelled = False
    for mark in marks[1:]:
        is_apart = (is_cluster and len(items) == 1) or not extent.holds(mark.box, _SMALLEST)
        if isinstance(mark, Text):
            is_labelled = True
        elif is_labelled and is_apart and min(mark.box[2:]) > _SMALLEST:
            items.append([])
            extent, is_labelled = mark.box, False
        items[-1].append(mark)
        extent = Box.union((extent, mark.box))
    return items


def _is_note(part: DraftPart) -> bool:
    """A sheet and its folded corner, with the key that is made up for a note or with none."""
    made_up = not part.key or part.key.rpartition(".")[2].startswith("GMN")
    return made_up and [figure.tag for figure in part.figures] == ["path", "path"]


def _wire(marks: list[Mark]) -> Wire | None:
    figures = figures_in(marks)
    line = next((f for f in figures if f.tag == "path" and not f.contours[0].closed), None)
    if not line:
        return None
    wire = drawn_wire([line], [f for f in figures if _is_head(f, line)], notched="open")
    wire.texts = texts_in(marks)
    for index in (0, -1):  # Crow's feet and rings give a link no direction.
        if not (end := wire.ends[index]).headed:
            reach = Box(*end.point, 0, 0).grown(_HEAD)
            signs = [f for f in figures if f.tag in ("line", "ellipse") and reach.holds(f.box)]
            end.head = head_of(signs, outward(wire.points, index))
    return wire


def _is_head(figure: Figure, line: Figure) -> bool:
    """Other polygons are notes, or the small arrow in a label. Crow's feet are plain lines."""
    points = line.contours[0].points
    at_an_end = any(figure.box.holds(Box.around(points[i]), 7) for i in (0, -1))
    return figure.tag == "polygon" and at_an_end
