"""Archi's label expressions, such as `${name}` or `$view{property:Code}`."""

import re
from collections.abc import Callable

from ruleengine import limits

from ..xml import Node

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
            return text.replace("\\:", ":")
    raise Unsupported


def _value(prefix: str, body: str, scope: Scope, lookup: Lookup) -> str:
    match _COLON.split(body):
        case ["if", condition, then, *otherwise]:
            return then if condition.strip() else "".join(otherwise)
        case ["nvl", first, second]:
            return first if first.strip() else second
        case ["wordwrap", width, *text] if width.isdecimal() and len(width) < 6:
            from textwrap import fill

            lines = ":".join(text).split("\n")
            return "\n".join(fill(line, int(width) or 1, break_long_words=False) for line in lines)
    node = scope(prefix)
    return "" if node is None else lookup(node, body).replace(":", "\\:")


def field(node: Node, body: str) -> str:
    match body.split(":", 1):
        case ["name"]:
            return node.get("name", "")
        case ["documentation" | "content" as tag]:
            return node.findtext(tag, "")
        case ["property", key]:
            return properties(node).get(key, "")
        case ["properties"]:
            return "\n".join(f"{key}: {value}" for key, value in properties(node).items())
        case ["propertiesvalues"]:
            return "\n".join(properties(node).values())
    raise Unsupported


def properties(node: Node) -> dict[str, str]:
    """Where a key repeats, its first value counts."""
    found: dict[str, str] = {}
    for entry in node.iterchildren("property"):
        found.setdefault(entry.get("key", ""), entry.get("value", ""))
    return found
