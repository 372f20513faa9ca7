"""The SVG elements of an HTML page."""

from lxml import etree

from ruleengine import Source, limits

from ..xml import MARKS, Node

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
    page = etree.fromstring(source.text().encode(), parser)
    found: list[Node] = page.xpath("//svg[not(ancestor::svg)][.//text or .//foreignobject]")
    for node in (node for root in found for node in root.iter(etree.Element)):
        if node.tag in _TAGS:
            node.tag = _TAGS[str(node.tag)]
        for name, value in node.items():
            if name in _ATTRIBUTES:
                # HTML allows control characters, which cannot be set.
                node.set(_ATTRIBUTES[name], "".join(c if c.isprintable() else " " for c in value))
    return found
