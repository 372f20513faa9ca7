"""A document reduced to what its style sheets can tell apart, so that each kind is matched once."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from ruleengine.reading.xml import Node

_PLACELESS = "not|is|where|root|hover|focus|active|visited|before|after"
_BY_PLACE = re.compile(rf"[+~](?!=)|(?<!:):(?!:|(?:{_PLACELESS})(?![\w-]))|\\")
_ATTRIBUTE = re.compile(r"\[\s*([^\s\]=~|^$*]+)")
_ID = re.compile(r"#([^\s.#:,>()\[]+)")


def skeleton(
    document: Node, selectors: Sequence[str]
) -> tuple[ElementTree.Element, dict[Node, ElementTree.Element]] | None:
    """Its root, and the twin of each element. None if a selector asks about siblings or content."""
    text = ",".join(selectors)
    if _BY_PLACE.search(text):
        return None
    ids, names = set(_ID.findall(text)), {"class", *_ATTRIBUTE.findall(text)}
    root = ElementTree.Element(str(document.tag), dict(document.items()))
    twins = {document: root}
    kinds: dict[object, ElementTree.Element] = {}
    for node in document.iterdescendants("*"):
        parent = twins[node.getparent()]  # type: ignore[index]
        told = tuple([(k, v) for k, v in node.items() if k in names or (k == "id" and v in ids)])
        kind = parent, str(node.tag), told
        if (twin := kinds.get(kind)) is None:
            twin = kinds[kind] = ElementTree.SubElement(parent, kind[1], dict(told))
        twins[node] = twin
    return root, twins
