"""Writing a changed XML tree back as it was spelled, so that only the changes show in a diff."""

import codecs
import json
import re
from collections.abc import Iterator
from html import escape

from attrs import define
from lxml import etree

from .._problems import Refused
from .xml import Node, local_name, number

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_COMMENT = r"<!--.*?-->"
_OPAQUE = rf"<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?!--)(?:{_QUOTED}|[^<>\"'])*+"
_MARKUP = re.compile(rf"{_COMMENT}|{_OPAQUE}|(<(?:[^>\"']++|{_QUOTED})*+>)", re.S)
_INDENT = r"(?:\r\n?|\n)[ \t]*"
_COMMENTS = re.compile(rf"({_OPAQUE})|{_INDENT}<!--(?>.*?-->)[ \t]*(?=[\r\n])|{_COMMENT}", re.S)
_ATTRIBUTE = re.compile(rf"(\s+)([^\s=]+)(\s*=\s*){_QUOTED}")
_TAG_END = re.compile(r"(?<!\s)\s*/?>\Z")
_LAST_DECIMAL = 0.01
_WHITE_SPACE = {ord(character): f"&#{ord(character)};" for character in "\t\n\r"}


@define
class _Spelled:
    """One element as it was written. Comments and text are in the gaps between tags."""

    before: str
    start: str
    attributes: dict[str, str]
    children: list[Node]
    inside: str = ""
    """The gap before its end tag."""
    end: str = ""


class Spelling:
    """Make one before changing `root`, the tree that was parsed from `data`.

    Attributes may then be set or deleted, and elements added, moved or removed. `written` keeps
    the encoding, the line ends, the quotes and all else of what was left alone.
    """

    def __init__(self, data: bytes, root: Node) -> None:
        self._root, self._codec = root, codec_of(data, root.getroottree().docinfo.encoding)
        self._spelled: dict[Node, _Spelled] = {}
        text, at = data.decode(self._codec), 0
        nodes, opened = root.iter(etree.Element), list[_Spelled]()
        for found in _MARKUP.finditer(text):
            if not (tag := found[1]):
                continue
            gap, at = text[at : found.start()], found.end()
            if tag[1] == "/":
                closed = opened.pop()
                closed.inside, closed.end = gap, tag
            else:
                node = next(nodes)
                self._spelled[node] = _Spelled(gap, tag, dict(node.items()), _children(node))
                if not tag.endswith("/>"):
                    opened.append(self._spelled[node])
        self._after = text[at:]

    def set_text(self, node: Node, text: str) -> None:
        """Replace the text of an element that has no children, keeping its margins and comments."""
        parts = re.split(f"({_COMMENT})", self._spelled[node].inside, flags=re.S)
        for at in range(0, len(parts), 2):
            if old := parts[at].strip():
                parts[at], text = parts[at].replace(old, escape(text, quote=False)), ""
        self._spelled[node].inside = "".join(parts)

    def drop_comments(self, top: Node) -> None:
        """Remove those inside an element."""
        for node in top.iter(etree.Element):
            if spelled := self._spelled.get(node):
                spelled.inside = _uncommented(spelled.inside)
                spelled.before = spelled.before if node is top else _uncommented(spelled.before)

    def drop_outer_comments(self) -> None:
        """Remove those outside the root, and those between its children."""
        for node in (self._root, *_children(self._root)):
            self._spelled[node].before = _uncommented(self._spelled[node].before)
        self._spelled[self._root].inside = _uncommented(self._spelled[self._root].inside)
        self._after = _uncommented(self._after)

    def written(self) -> bytes:
        return "".join((*self._pieces(), self._after)).encode(self._codec, "xmlcharrefreplace")

    def _pieces(self) -> Iterator[str]:
        waiting: list[Node | str] = [self._root]
        while waiting:
            if isinstance(node := waiting.pop(), str):
                yield node
                continue
            spelled, children = self._spelled.get(node) or self._invented(node), _children(node)
            start, end = _respelled(spelled, dict(node.items())), spelled.inside + spelled.end
            if children and not spelled.end:
                start = _TAG_END.sub(">", start)
                end = f"{_indent(spelled.before)}</{_prefixed(node)}>"
            if children != spelled.children:
                gaps = (self._spelled[c].before for c in spelled.children if c.getparent() is None)
                end = "".join(gap for gap in gaps if gap.strip()) + end
            yield spelled.before + start
            waiting += (end, *reversed(children))

    def _invented(self, node: Node) -> _Spelled:
        """A new element is indented one step further than its parent."""
        parent = self._spelled[holder := next(node.iterancestors())]
        indent = _indent(parent.before)
        step = "\t" if indent.endswith("\t") else "  " * bool(indent)
        end = " />" if parent.start.endswith(" />") else "/>"
        declared = "".join(
            f" xmlns{f':{prefix}' if prefix else ''}={_quoted(uri)}"
            for prefix, uri in node.nsmap.items()
            if holder.nsmap.get(prefix) != uri
        )
        self._spelled[node] = _Spelled(indent + step, f"<{_prefixed(node)}{declared}{end}", {}, [])
        return self._spelled[node]


def send_behind(cover: Node, other: Node) -> None:
    """Put `cover` before `other` in the document, where that is the order of painting.

    Only siblings can change places, so it may be the elements round the two that do.
    """
    branches = {node.getparent(): node for node in (other, *other.iterancestors())}
    back = next(n for n in (cover, *cover.iterancestors()) if n.getparent() in branches)
    if back in (front := branches[back.getparent()]).itersiblings():
        front.addprevious(back)


def set_number(node: Node, attribute: str, value: float) -> None:
    """To two decimals. One that is already right keeps its spelling, and a missing one is 0."""
    if abs(number(node, attribute) - value) >= _LAST_DECIMAL / 2:
        node.set(attribute, f"{round(value, 2) + 0:.2f}".removesuffix("0").removesuffix(".0"))


def codec_of(data: bytes, declared: str | None = None) -> str:
    """The codec that turns these bytes into text and back unchanged, byte order mark and all."""
    codec: str = json.detect_encoding(data)
    if codec in ("utf-16", "utf-32"):
        codec += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    elif codec == "utf-8":
        codec = declared or codec
    try:
        if data.decode(codec).encode(codec) == data:
            return codec
    except (LookupError, UnicodeError):
        pass
    raise Refused.because("output/encoding", f"{codec} cannot be written", "save the file as UTF-8")


def _prefixed(node: Node) -> str:
    return f"{node.prefix}:{local_name(node)}" if node.prefix else local_name(node)


def _children(node: Node) -> list[Node]:
    return list(node.iterchildren(etree.Element)) if len(node) else []


def _indent(gap: str) -> str:
    """The last line break of a gap, with the white space after it."""
    return found[0] if (found := re.search(rf"{_INDENT}\Z", gap)) else ""


def _uncommented(gap: str) -> str:
    return _COMMENTS.sub(lambda found: found[1] or "", gap)


def _respelled(spelled: _Spelled, new: dict[str, str]) -> str:
    if new == (old := spelled.attributes):
        return spelled.start

    def changed(found: re.Match[str]) -> str:
        space, name, equals = found.groups()
        if old.get(name) == new.get(name):
            return found[0]
        return f"{space}{name}{equals}{_quoted(new[name], found[0][-1])}" if name in new else ""

    start = _ATTRIBUTE.sub(changed, spelled.start)
    added = "".join(f" {name}={_quoted(value)}" for name, value in new.items() if name not in old)
    return _TAG_END.sub(lambda end: added + end[0], start)


def _quoted(value: str, quote: str = '"') -> str:
    text = escape(value, quote=False).replace(quote, escape(quote)).translate(_WHITE_SPACE)
    return quote + text + quote
