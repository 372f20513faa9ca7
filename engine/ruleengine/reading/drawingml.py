"""DrawingML's elements and units. Names are local, since Strict files have other namespaces."""

from functools import cache

from lxml import etree

from . import xml
from .xml import Node

EMU_PER_PIXEL = 9525
ANGLES_PER_DEGREE = 60_000
WHOLE = 100_000
"""What stands for 100%."""
PIXELS_PER_POINT = 96 / 72

Children = dict[str, Node]


@cache
def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def children(node: Node | None) -> Children:
    """By name. Of several with one name, the last."""
    if node is None:
        return {}
    return {_local(str(child.tag)): child for child in node.iterchildren(etree.Element)}


def find(node: Node | None, *names: str) -> Node | None:
    """The descendant that these names lead to. "*" stands for any element."""
    for name in names:
        if node is not None:
            node = next(node.iterchildren("{*}" + name), None)
    return node


def every(node: Node | None, name: str = "*") -> list[Node]:
    return [] if node is None else list(node.iterchildren("{*}" + name))


def attribute(node: Node | None, name: str) -> str:
    return "" if node is None else node.get(name, "")


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def pixels(node: Node | None, name: str, default: float = 0) -> float:
    """A length. Generators write fractions of an EMU, which PowerPoint accepts."""
    if node is None:
        return default
    return xml.number(node, name, default * EMU_PER_PIXEL) / EMU_PER_PIXEL


def degrees(node: Node | None, name: str) -> float:
    return 0 if node is None else xml.number(node, name) / ANGLES_PER_DEGREE


def share(node: Node | None, name: str, default: float = 1) -> float:
    """A percentage, as a share of 1. Strict files write "50%" for 50000."""
    if node is None:
        return default
    if (text := node.get(name, "")).endswith("%"):
        return xml.number(etree.Element(xml.local_name(node), {name: text[:-1]}), name) / 100
    return xml.number(node, name, default * WHOLE) / WHOLE
