"""Archi's label expressions, such as `${name}` or `$view{property:Code}`."""

import re
from collections.abc import Callable

from ruleengine import limits
from ruleengine.reading.xml import Node

Scope = Callable[[str], Node | None]
"""The object that a prefix (`view`, `parent`, or "" for the labelled thing itself) stands for."""
Lookup = Callable[[Node, str], str]
"""`field` behind a cache, since a folder's properties lie among all of its children."""

_INNERMOST = re.compile(r"\$([a-z:]*)\{([^{}]*)\}")
_COLON = re.compile(r"(?<!\\):")
_DEEPEST = 10  # Archi gives up here too.
_LONGEST = 100_000


class Unsupported(Exception):
    """The expression uses something that is not followed here."""


def expand(expression: str, scope: Scope, lookup: Lookup) -> str:
    text, room = expression.replace("\\n", "\n"), _LONGEST

    def replace(found: re.Match[str]) -> str:
        nonlocal room
        value = _value(found[1], found[2], scope, lookup)
        room -= len(value)
        limits.enforce(_LONGEST - room, _LONGEST, "the length of an expanded label")
        return value

    for _ in range(_DEEPEST):
        text, replaced = _INNERMOST.subn(replace, text)
        if not replaced:
            return text.replace("\\:", ":").replace("\\\\", "\\")
    raise Unsupported


def _value(prefix: str, body: str, scope: Scope, lookup: Lookup) -> str:
    match _COLON.split(body):
        case ["if", condition, then]:
            return then if condition.strip() else ""
        case ["if", condition, then, otherwise]:
            return then if condition.strip() else otherwise
        case ["nvl", first, second]:
            return first if first.strip() else second
        case ["wordwrap", width, *text] if width.isdecimal() and len(width) < 6:
            from textwrap import TextWrapper

            wrapper = TextWrapper(int(width) or 1, break_long_words=False, break_on_hyphens=False)
            return "\n".join(map(wrapper.fill, ":".join(text).split("\n")))
        case ["if" | "nvl", *_]:  # As in Archi, a colon in a value parts it in two.
            raise Unsupported
    node = scope(prefix)
    return "" if node is None else lookup(node, body)


def field(node: Node, body: str) -> str:
    match body.split(":", 1):
        case ["name"]:
            return node.get("name", "")
        case ["documentation" | "doc"]:
            return node.findtext("documentation") or node.findtext("purpose", "")
        case ["content"]:
            return node.findtext("content", "")
        case ["property", key]:
            return properties(node).get(key, "")
        case ["properties"]:
            return "\n".join(f"{key}: {value}" for key, value in _entries(node))
        case ["propertiesvalues"]:
            return "\n".join(value for _, value in _entries(node))
    raise Unsupported


def properties(node: Node) -> dict[str, str]:
    """Where a key repeats, its first value counts."""
    found: dict[str, str] = {}
    for key, value in _entries(node):
        found.setdefault(key, value)
    return found


def _entries(node: Node) -> list[tuple[str, str]]:
    return [(each.get("key", ""), each.get("value", "")) for each in node.iterchildren("property")]
