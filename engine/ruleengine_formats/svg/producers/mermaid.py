"""Mermaid 10 to 13: flowcharts, and the other diagrams of nodes and links."""

import re
from collections.abc import Iterator

from ruleengine import Role
from ruleengine.reading.xml import Node, local_name

from ..draft import DraftDiagram, DraftPart, Wire, figures_in, lines_of, texts_in
from ..ends import attach, attach_by_key, attach_named
from ..marks import Mark
from ..picture import Picture
from ..proximity import nearby, spots
from ..style import classes
from ..wires import drawn_wire
from . import mermaid_c4, mermaid_sequence
from .markup import by_key, groups, name_by_headers
from .mermaid_heads import name_heads

_CHARTS = re.compile(
    r"pie|gantt|xychart|quadrant|sankey|radar|journey|treemap|packet|timeline|gitGraph|error"
)
_OF_THEIR_OWN = {"c4": mermaid_c4.draft, "sequence": mermaid_sequence.draft}
_SYMBOLS = {"class": "class", "classDiagram": "class", "er": "entity", "requirement": "requirement"}
_REACH = 30  # Between a link and a multiplicity beside it.
_LINKS = frozenset({"flowchart-link", "relation", "transition", "relationshipLine"})


def is_mermaid(root: Node) -> bool:
    """Older output states no version, but its style sheet always styles the error icon."""
    if "data-mermaid-version" in root.attrib:
        return True
    sheets = (style.text or "" for style in root.iterfind("{*}style"))
    return "aria-roledescription" in root.attrib and any(".error-icon" in s for s in sheets)


def draft(picture: Picture) -> DraftDiagram | None:
    root = picture.root
    if not (kind := root.get("aria-roledescription", "")):
        return None
    if kind in _OF_THEIR_OWN:
        return _OF_THEIR_OWN[kind](picture)
    found = DraftDiagram()
    if _CHARTS.match(kind):
        return found
    for group in groups(root, "cluster", "statediagram-cluster"):
        found.add(_key(group, root), picture.under(group), "container", "subgraph", group)
    for group in groups(root, "node", "rough-node"):
        is_block = any("cluster" in classes(child) for child in group)
        role: Role = "container" if is_block else "node"
        if part := found.add(_key(group, root), picture.under(group), role, "node", group):
            is_note = re.fullmatch(r"note\d+|.*----note.*", part.key)
            part.symbol = "note" if is_note else _SYMBOLS.get(kind, "")
    if not found.parts:
        return None
    parts = by_key(found)
    for node in _link_nodes(root):
        if wire := _wire(node, picture):
            _attach(wire, node, parts)
            found.wires.append(wire)
    attach(found.wires, found.parts)
    _label(found.wires, picture)
    name_by_headers(found)
    return found


def _key(node: Node, root: Node) -> str:
    stated = node.get("data-id") or node.get("id", "").removeprefix(f"{root.get('id')}-")
    numbered = re.fullmatch(r"(?:flowchart|classId|classid|state)-(.+)-\d+", stated)
    return numbered[1] if numbered else stated


def _link_nodes(root: Node) -> Iterator[Node]:
    for node in root.iter("{*}path", "{*}g"):
        if _LINKS.intersection(classes(node)) or node.get("data-et") == "edge":
            yield node


def _wire(node: Node, picture: Picture) -> Wire | None:
    if not (figures := figures_in(picture.under(node))):
        return None
    wire = drawn_wire(figures[:1], figures[1:] if local_name(node) == "g" else ())
    wire.key, wire.owner = _key(node, picture.root), node
    is_requirement = picture.root.get("aria-roledescription") == "requirement"
    if "relationshipLine" in classes(node) and not is_requirement:  # Its marks are cardinalities.
        for end in wire.ends:
            end.headed = False
    return name_heads(wire)


def _attach(wire: Wire, node: Node, parts: dict[str, DraftPart]) -> None:
    named = {name[:2]: parts.get(name[3:]) for name in classes(node) if name[:3] in ("LS-", "LE-")}
    if named:
        attach_named(wire, named.get("LS"), named.get("LE"))
    elif stated := node.get("data-ast"):
        attach_by_key(wire, stated.removeprefix("e:"), ">", parts)
    elif joined := re.fullmatch(r"(?:L|id)_(.+)_\d+", wire.key):
        attach_by_key(wire, joined[1], "_", parts)


def _label(wires: list[Wire], picture: Picture) -> None:
    """A label repeats its link's id, or else is centred on it."""
    keyed = {wire.key: wire for wire in wires}
    unkeyed = []
    for group in groups(picture.root, "edgeLabel", "edgeTerminals"):
        key = next(filter(None, (node.get("data-id") for node in group.iter("{*}g"))), None)
        if texts_in(marks := picture.under(group)):
            if key in keyed:
                _give(keyed[key], marks)
            else:
                unkeyed.append(marks)
    centres = spots([texts_in(marks)[0].box.centre for marks in unkeyed])
    for marks, near in zip(unkeyed, nearby(centres, lines_of(wires), _REACH), strict=True):
        if near:
            _give(wires[near[0][1]], marks)


def _give(wire: Wire, label: list[Mark]) -> None:
    wire.texts += texts_in(label)
    fills = (figure.paint.fill for figure in figures_in(label))
    wire.backdrop = next((fill for fill in fills if fill != "none"), wire.backdrop)
