"""Mermaid's C4 diagrams, whose links have no names: each is a line, and then its texts."""

from ..draft import DraftDiagram
from ..ends import attach
from ..marks import Figure
from ..picture import Picture
from ..style import classes
from ..wires import drawn_wire
from .markup import groups


def draft(picture: Picture) -> DraftDiagram | None:
    root, found = picture.root, DraftDiagram()
    for group in groups(root, "node", "person-man"):
        if part := found.add("", picture.under(group), "node", "node", group):
            types = (name[3:] for name in classes(group) if name.startswith("c4-"))
            part.symbol = next((name for name in types if name != "shape"), "")
    for frame in root.iterfind("{*}g/{*}rect[@stroke-dasharray]"):
        if (boundary := frame.getparent()) is not None and not classes(boundary):
            found.add("", picture.under(boundary), "container", "boundary", boundary)
    taken = {mark for part in found.parts for mark in (*part.figures, *part.texts)}
    for mark in picture.marks:
        if mark in taken:
            continue
        if isinstance(mark, Figure):
            if mark.markers != (None, None):
                found.wires.append(drawn_wire([mark], []))
        elif found.wires and mark.node.getparent() is found.wires[-1].figure.node.getparent():
            found.wires[-1].texts.append(mark)
    attach(found.wires, found.parts)
    return found if found.parts else None
