"""XML for every reader: no outside entities or DTDs, no network, and errors that name a line."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from lxml import etree

from .. import limits
from .._problems import Refused

Node = etree._Element
MARKS = {b"<": 1, b'"': 0.5, b"'": 0.5}
# A huge tree is allowed since one attribute can hold megabytes of embedded picture.
_SAFELY: dict[str, Any] = {"resolve_entities": False, "no_network": True, "huge_tree": True}
_LAST_LINE = 65_535  # libxml2 keeps an element's line in 16 bits.
# libxml2's words for a slip, its cause, and what mends it.
_SLIPS = (
    (
        "declaration allowed only at the start",
        "a blank line, a space or other text stands before <?xml",
        "delete it, so that the file starts with <?xml",
    ),
    ("EntityRef: (no name|expecting ';')|CharRef: invalid", 'it has a bare "&"', 'write "&amp;"'),
    (
        "Entity '(.{1,40})' not defined",
        r'"&\1;" is not an entity of XML',
        'write the character itself, or "&amp;" for its "&"',
    ),
    ("Unescaped '<'", 'an attribute holds a bare "<"', 'write "&lt;"'),
    ("Double hyphen within comment", 'a comment holds "--"', "take the hyphens out"),
)


class _FarElement(etree.ElementBase):
    """Past its last line, libxml2 gives the line on which the text after a tag ends, if any."""

    @property
    def sourceline(self) -> int | None:
        line = super().sourceline
        if line is None or line < _LAST_LINE:
            return line
        after = self.text if self.text or len(self) else self.tail
        return line - after.count("\n") if after and line > _LAST_LINE else None


def parse(data: bytes) -> Node:
    limits.enforce_parts(data, MARKS)
    parser = etree.XMLParser(**_SAFELY)
    try:
        return with_lines(data, parser)
    except etree.XMLSyntaxError as error:
        # Modellers put a process's name in a namespace. Only libxml2 minds that it is no URI.
        faults = {each.type for each in parser.error_log.filter_from_errors()}
        if faults == {etree.ErrorTypes.WAR_NS_URI}:
            return with_lines(data, etree.XMLParser(**_SAFELY, recover=True))
        raise _refusal(error, data) from None


def stream(data: bytes, *tags: str) -> Iterator[Node]:
    """The outermost elements with these tags, for a document too large to hold as a tree.

    Each is emptied when the next is asked for.
    """
    limits.enforce_parts(data, MARKS)
    try:
        for _, node in etree.iterparse(io.BytesIO(data), tag=tags, **_SAFELY):
            if next(node.iterancestors(*tags), None) is None:
                yield node
                node.clear()
    except etree.XMLSyntaxError as error:
        raise _refusal(error, data) from None


def _refusal(error: etree.XMLSyntaxError, data: bytes) -> Refused:
    if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
        message = "its elements or its entities are nested past the limit"
        return Refused.because(limits.PASSED, message, "flatten them")
    return Refused.because("input/xml-parse", *_cause(error, data), line=error.lineno)


def enforce_count(data: bytes, tags: Iterable[str], what: str, each: str = "") -> None:
    """Hold these tags to the limit on items before the tree, which is far larger, is made.

    The count starts again wherever the pattern `each` is found: at a new diagram.
    """
    if data.count(b"<") > limits.ITEMS:
        opening = re.compile(rf"<(?:[\w.-]+:)?(?:{'|'.join(tags)})[\s/>]".encode())
        for part in re.split(each.encode(), data) if each else [data]:
            found = islice(opening.finditer(part), limits.ITEMS + 1)
            limits.enforce(sum(1 for _ in found), limits.ITEMS, what)


def _cause(error: etree.XMLSyntaxError, data: bytes) -> tuple[str, str]:
    """What is wrong and what mends it, in an author's words for the usual slips."""
    if re.match(rb"(?i)<\?xml[^>]*utf-16", data):  # A byte order mark would overrule it.
        return "it declares UTF-16, but is not saved so", "declare UTF-8"
    said = error.msg.replace("\n", "")
    for words, cause, fix in _SLIPS:
        if found := re.search(words, said):
            return f"not well-formed XML: {found.expand(cause)}", fix
    return f"not well-formed XML: {said}", "mend it there, or save the file again"


def with_lines(data: bytes, parser: "etree.XMLParser | etree.HTMLParser") -> Node:
    """The tree, in which each element's `sourceline` is its line in an editor, or else None."""
    lines = data.count(b"\n") + 1
    # libxml2 counts only line feeds. In UTF-16, a byte 13 can be half of any character.
    if b"\r" in data and b"\0" not in data[:4] and data.count(b"\r") >= lines:
        data = re.sub(rb"\r\n?", b"\n", data)
        lines = data.count(b"\n") + 1
    if lines >= _LAST_LINE:
        parser.set_element_class_lookup(etree.ElementDefaultClassLookup(_FarElement))
    return etree.fromstring(data, parser)


def local_name(node: Node) -> str:
    """The tag without its namespace; "" for a comment or a processing instruction."""
    tag = node.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def text_of(node: Node) -> str:
    """All the text in a node, less comments. An entity counts if the file itself spells it out."""
    return etree.tostring(node, method="text", encoding="unicode", with_tail=False)


def number(node: Node, attribute: str, default: float = 0) -> float:
    """A numeric attribute, which must be finite and of a sane size if it is there."""
    if not (text := node.get(attribute)):
        return default
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if abs(value) <= limits.COORDINATE:
        return value
    message = f'{attribute}="{text:.40}" on <{local_name(node)}> is not a usable number'
    fix = "give a number within ±1e9"
    raise Refused.because("schema/type", message, fix, line=node.sourceline)
