"""Mermaid's sequence diagrams: a flat list, in which a message's text comes before its line."""

from ruleengine.reading.xml import Node

from ..draft import DraftDiagram
from ..marks import Figure, Mark, Text
from ..picture import Picture
from ..style import classes
from ..wires import drawn_wire
from . import sequences
from .mermaid_heads import name_heads


def draft(picture: Picture) -> DraftDiagram | None:
    found, used = DraftDiagram(), set[Mark]()
    words: list[Text] = []
    participants: dict[Node | None, None] = {}
    for mark in picture.marks:
        names = classes(mark.node)
        if isinstance(mark, Figure):
            if "messageLine0" in names or "messageLine1" in names:
                found.wires.append(wire := name_heads(drawn_wire([mark], [])))
                wire.texts, words = words, []
                used.add(mark)
        elif "messageText" in names:
            words.append(mark)
        elif "sequenceNumber" in names:  # It lies on a marker, which is not painted here.
            found.ignored.append(mark)
        elif "actor" in names:
            participants[mark.node.getparent()] = None
    for group in participants:
        if group is None or group is picture.root:
            continue
        marks = [mark for mark in picture.under(group) if not _is_lifeline(mark)]
        if part := found.add("", marks, "node", "participant", group):
            part.symbol = group.get("data-type", "")
            part.is_captioned = [figure.tag for figure in part.figures] != ["rect"]
    return sequences.complete(found, picture, used)


def _is_lifeline(mark: Mark) -> bool:
    return mark.node.get("id", "").rpartition("actor")[2].isdigit() and not mark.box.width
