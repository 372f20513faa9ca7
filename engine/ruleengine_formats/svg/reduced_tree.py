"""A document reduced to what its style sheets can tell apart, so that each kind is matched once."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from ruleengine.reading.xml import Node

_PLACELESS = "not|is|where|root|hover|focus|active|visited|before|after"
_BY_PLACE = re.compile(rf"[+~](?!=)|(?<!:):(?!:|(?:{_PLACELESS})(?![\w-]))|\\")
_ATTRIBUTE = re.compile(r"\[\s*([^\s\]=~|^$*]+)")
_ID = re.compile(r"#([^\s.#:,>()\[]+)")


def reduced_tree(
    document: Node, selectors: Sequence[str]
) -> tuple[ElementTree.Element, dict[Node, ElementTree.Element]] | None:
    """Its root, and the twin of each element. None if a selector asks about siblings or content."""
    text = ",".join(selectors)
    if _BY_PLACE.search(text):
        return None
    ids, names = set(_ID.findall(text)), {"class", *_ATTRIBUTE.findall(text)}
    root = ElementTree.Element(str(document.tag), dict(document.items()))
    stand_ins = {document: root}
    kinds: dict[object, ElementTree.Element] = {}
    for node in document.iterdescendants("*"):
        parent = stand_ins[node.getparent()]  # type: ignore[index]
        relevant = tuple(
            [(k, v) for k, v in node.items() if k in names or (k == "id" and v in ids)]
        )
        kind = parent, str(node.tag), relevant
        if (stand_in := kinds.get(kind)) is None:
            stand_in = kinds[kind] = ElementTree.SubElement(parent, kind[1], dict(relevant))
        stand_ins[node] = stand_in
    return root, stand_ins
