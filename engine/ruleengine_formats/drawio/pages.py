"""Unpacking: from a file's bytes to the XML of each of its pages."""

import binascii
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from attrs import evolve
from lxml import etree

from ruleengine import NotADiagram, Problem, Refused, Source, limits
from ruleengine.reading import xml
from ruleengine.reading.packed import inflate, png_texts
from ruleengine.reading.signatures import PNG, root_tag

from .styles import leading_number

# Undoing percent-encoding takes 80 bytes for each escape, so it is done a stretch at a time.
_STRETCH = re.compile(rb".{1,65536}[^%]*", re.S)


class Page(NamedTuple):
    node: xml.Node
    """The <diagram> in the file, or the model itself where there is none."""
    model: xml.Node
    """The <mxGraphModel>. For a compressed page it is a tree of its own."""
    name: str
    number: int
    """Counted from 1."""
    of: int
    line: int | None
    packed: bool
    """It is compressed or embedded, so its cells have no lines of their own."""
    comments: tuple[int, ...] = ()

    def setting(self, name: str) -> float:
        """A positive number that the model states, or 0."""
        return max(0, leading_number(self.model.get(name, ""), 0))

    def line_of(self, node: xml.Node) -> int | None:
        return self.line if self.packed else node.sourceline


def read_pages(data: bytes, problems: list[Problem]) -> Iterator[Page]:
    """The pages that can be unpacked. Why the others cannot is added to `problems`."""
    root, carrier_line = _document(data)
    nodes = [root] if root.tag == "mxGraphModel" else root.findall("diagram")
    if not nodes:
        fix = "put each page's <mxGraphModel> in a <diagram>, inside <mxfile>"
        raise Refused.because("schema/required", "the file has no page", fix, line=carrier_line)
    if root.tag != "mxGraphModel":
        outside = (each for each in root.iterchildren("*") if each.tag != "diagram")
        problems += unread(outside, "outside every <diagram>", "move it into a page", carrier_line)
    limits.enforce(len(nodes), limits.DIAGRAMS, "the number of pages")
    expanded = limits.Tally(limits.EXPANDED_BYTES, "the expanded size in bytes")
    for number, node in enumerate(nodes, 1):
        line = carrier_line or node.sourceline
        model = node if node.tag == "mxGraphModel" else node.find("mxGraphModel")
        packed = model is None or carrier_line is not None
        try:
            if model is None:
                expanded.add(len(text := expanded_text(node)))
                model = _model(text)
        except Refused as refusal:
            problems += (_on_page(problem, number, line) for problem in refusal.problems)
            if refusal.problems[0].code == limits.PASSED:
                return
        if model is not None:
            beside = (each for each in node.iterchildren("*") if model not in (node, each))
            where, fix = "outside the page's first <mxGraphModel>", "give each model a <diagram>"
            problems += unread(beside, where, fix, carrier_line)
            page = Page(node, model, node.get("name", ""), number, len(nodes), line, packed)
            yield page._replace(comments=_comment_lines(page, root))


def unread(nodes: Iterable[xml.Node], where: str, fix: str, line: int | None) -> list[Problem]:
    """The problem, if there is one, that these nodes hold cells which draw.io passes over."""
    cells = [cell for node in nodes for cell in node.iter("*") if is_content(cell)]
    if not cells:
        return []
    name = f'the cell "{cells[0].get("id")}"' if cells[0].get("id") else "a cell"
    others = f" and {len(cells) - 1} more stand" if len(cells) > 1 else " stands"
    message = f"{name}{others} {where}, where draw.io draws nothing"
    return [Problem("schema/required", message, line=line or cells[0].sourceline, fixes=(fix,))]


def is_content(node: xml.Node) -> bool:
    """Whether it is meant for a shape or a link, however its tag is spelt."""
    return any(key.lower() in ("vertex", "edge") for key in node.attrib)


def _without_namespace(root: xml.Node) -> xml.Node:
    """draw.io goes by tags as they are written, so a default namespace changes nothing."""
    for node in root.xpath("descendant-or-self::*[namespace-uri()]"):
        if node.prefix is None:
            node.tag = xml.local_name(node)
    return root


def _document(data: bytes) -> tuple[xml.Node, int | None]:
    """The root of the draw.io document and, if a picture carries it, the line where it does."""
    if data.startswith(PNG):
        embedded, line = _in_png(data), 1
    elif root_tag(Source("", data)) == "html":
        return _in_html(data)
    elif xml.local_name(root := _parsed(data)) == "svg":
        embedded, line = _in_svg(root), root.sourceline or 1
    else:
        return _without_namespace(root), None
    if b"<mxfile" not in embedded and b"<mxGraphModel" not in embedded:
        raise NotADiagram("the picture carries no draw.io diagram")
    return _without_namespace(_parsed(embedded)), line


def _parsed(data: bytes) -> xml.Node:
    xml.enforce_count(data, ["mxCell"], "the number of cells")
    return xml.parse(data)


def _in_html(data: bytes) -> tuple[xml.Node, int]:
    """The pages of all the viewers on a web page, as one file. Each viewer's settings are JSON."""
    limits.enforce_parts(data, xml.MARKS)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    viewers = xml.with_lines(Source("", data).text().encode(), parser).findall(
        ".//*[@data-mxgraph]"
    )
    file = etree.Element("mxfile")
    for viewer in viewers:
        settings = Source("", viewer.attrib["data-mxgraph"].encode()).json()
        if isinstance(settings, dict) and isinstance(text := settings.get("xml"), str):
            root = _without_namespace(_parsed(text.encode(errors="replace")))
            holder = etree.SubElement(file, "diagram") if root.tag == "mxGraphModel" else file
            holder.extend([root] if root.tag == "mxGraphModel" else list(root))
    if not len(file):
        raise NotADiagram("the page shows no draw.io diagram, or only one that it fetches")
    return file, viewers[0].sourceline or 1


def _in_png(data: bytes) -> bytes:
    for kind, keyword, text in png_texts(data):
        if keyword in (b"mxfile", b"mxGraphModel"):
            if kind == b"zTXt":
                # Old versions left out the zlib header, and wrote a space as a plus.
                has_header = text[1:2] == b"x"
                text = inflate(text[1:], raw=not has_header).replace(b"+", b" ")
            return _unquoted(text)
    return b""


def _in_svg(root: xml.Node) -> bytes:
    content = root.get("content", "").strip().encode()
    if content.startswith((b"<", b"%")):
        return _unquoted(content)
    try:
        return _unquoted(binascii.a2b_base64(content))
    except binascii.Error:
        return b""


def _unquoted(text: bytes) -> bytes:
    """Percent-encoding is undone if it is there. Some exports apply it twice."""
    for _ in range(2):
        if text.startswith(b"%"):
            text = b"".join(map(unquote_to_bytes, _STRETCH.findall(text)))
    return text


def expanded_text(page: xml.Node) -> bytes:
    """The XML of a page that holds no model of its own: it is compressed, or blank."""
    if (stray := page.find("*")) is not None:
        message = f"<{xml.local_name(stray)}> stands where <mxGraphModel> should"
        raise Refused.because("schema/required", message, "wrap the page's <root> in one")
    if not (text := "".join(page.itertext("diagram")).strip()):
        return b"<mxGraphModel/>"
    try:
        return _unquoted(inflate(binascii.a2b_base64(text), raw=True))
    except ValueError:
        message, fix = "its text is not compressed XML", "save the file again"
        raise Refused.because("input/damaged", message, fix) from None


def _model(text: bytes) -> xml.Node:
    if (model := _without_namespace(_parsed(text))).tag != "mxGraphModel":
        raise Refused.because("schema/required", "it holds no <mxGraphModel>", "save it again")
    return model


def _on_page(problem: Problem, number: int, line: int | None) -> Problem:
    return evolve(problem, message=f"page {number}: {problem.message}", line=line)


def _comment_lines(page: Page, root: xml.Node) -> tuple[int, ...]:
    """Comments outside every page count as the first page's."""
    comments = {*page.node.iter(etree.Comment), *page.model.iter(etree.Comment)}
    lines = [page.line_of(comment) for comment in comments]
    if page.number == 1:
        outside = {*root.itersiblings(preceding=True), *root, *root.itersiblings()} - comments
        lines += (page.line_of(node) for node in outside if node.tag is etree.Comment)
    return tuple(sorted(line or 1 for line in lines))
