"""A smaller tree for matching CSS: siblings that no selector can tell apart become one node."""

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
    """The smaller tree's root, and the node that stands in for each element of the document.

    None if a selector depends on siblings or content, such as `a + b` or `:empty`.
    """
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
