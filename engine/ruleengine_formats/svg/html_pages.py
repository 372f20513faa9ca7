"""The SVG elements of an HTML page."""

import re
from html import unescape

from lxml import etree

from ruleengine import Refused, Source, limits
from ruleengine.reading.xml import MARKS, Node, with_lines

# An HTML parser reads all names in lower case.
_CASED = ("viewBox", "textLength", "preserveAspectRatio", "requiredExtensions", "systemLanguage")
_ATTRIBUTES = {name.lower(): name for name in _CASED} | {"xlink:href": "href"}
_TAGS = {name.lower(): name for name in ("foreignObject", "textPath")}


def drawings(source: Source) -> list[Node]:
    """The outermost `svg` elements that hold text. Icons hold none."""
    if not (source.mentions("<svg", "</text>") or source.mentions("<svg", "</foreignObject>")):
        return []
    limits.enforce_parts(source.data, MARKS)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    page = with_lines(source.text().encode(), parser)
    # The parser stops at its limit, and gives the page so far as if that were all.
    if parser.error_log.filter_types(etree.ErrorTypes.ERR_RESOURCE_LIMIT):
        message = "its elements are nested past the limit"
        raise Refused.because(limits.PASSED, message, "close the tags that are left open")
    found: list[Node] = page.xpath("//svg[not(ancestor::svg)][.//text or .//foreignobject]")
    for node in (node for root in found for node in root.iter()):
        _read_as_svg(node)
    return found


def _read_as_svg(node: Node) -> None:
    """A browser parses what is inside `svg` by rules of its own. libxml2 knows only HTML's."""
    text = node.text or ""
    if node.tag in _TAGS:
        node.tag = _TAGS[str(node.tag)]
    elif node.tag == "style":
        node.text = _settable(re.sub(r"<!\[CDATA\[|]]>", "", unescape(text)))
    elif isinstance(node, etree._Comment) and text.startswith("[CDATA["):
        node.tail = _settable(text.removeprefix("[CDATA[").removesuffix("]]") + (node.tail or ""))
    for name, value in node.items():
        if name in _ATTRIBUTES:
            node.set(_ATTRIBUTES[name], _settable(value))


def _settable(text: str) -> str:
    """HTML allows control characters, which lxml will not set."""
    return re.sub(r"[\0-\b\v\f\x0e-\x1f\ufffe\uffff]", " ", text)
