"""The CSS cascade: attributes, style sheets, inline style, inheritance and `var()`."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import tinycss2

from ruleengine import limits
from ruleengine.reading.packed import length_without_files
from ruleengine.reading.xml import Node, text_of

from .selectors import matching_rules
from .units import length

_Declaration = tuple[str, str, bool]
_Block = tuple[_Declaration, ...]

_INHERITED = frozenset(
    {"color", "visibility", "fill", "fill-opacity", "marker-start", "marker-end"}
    | {"stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"}
    | {"font-family", "font-size", "font-weight", "font-style", "letter-spacing", "line-height"}
    | {"text-anchor", "text-align", "text-transform", "dominant-baseline", "white-space"}
    | {"direction", "writing-mode", "word-spacing"}
)
_PRESENTED = _INHERITED.union(
    {"display", "opacity", "stop-color", "stop-opacity", "alignment-baseline", "transform-origin"}
    | {"overflow"}
)
_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
_RELATIVE_SIZES = {"smaller": "0.833em", "larger": "1.2em"}
_FONT = re.compile(r"(.*?)(?<![\w.])([\d.]+(?:[a-z]+|%))(?:\s*/\s*(\S+))?\s+(.+)", re.S)
_ENDLESS_NUMBER = re.compile(r"(?<![0-9])([0-9]{400})[0-9]+")
_SUBSTITUTIONS = 64  # Ends a cycle of variables.
_LONGEST_VALUE = 4096


class ComputedStyle(dict[str, str]):
    """CSS values by property. Elements with equal styles share one, so never change it.

    It is hashed by identity, which makes it a cheap cache key.
    """

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


_UNSTYLED = ComputedStyle()


class Cascade:
    """The style of each element of a document, as a screen in a light theme shows it."""

    def __init__(self, document: Node) -> None:
        self.font_faces: list[Mapping[str, str]] = []
        self._blocks: list[_Block] = []
        self._matched: dict[Node, tuple[int, ...]] = {}
        """For each element, the indices of its declaration blocks, from the lowest priority up."""
        self._computed: dict[object, ComputedStyle] = {}
        self._work = limits.Tally(limits.SELECTOR_TESTS, "the work of matching the style sheets")
        sheets = [text_of(node) for node in document.iter("{*}style") if _is_for_screen(node)]
        if sheets:
            written = sum(map(length_without_files, sheets))
            limits.enforce(written, limits.SHEET_CHARACTERS, "the length of the style sheets")
            self._match(document, list(_rules(sheets)))

    def _match(self, document: Node, rules: list[Any]) -> None:
        selectors = []
        for rule in rules:
            declarations = _declarations(rule.content)
            if rule.type == "at-rule":
                self.font_faces.append({name: value for name, value, _ in declarations})
            else:
                self._blocks.append(declarations)
                selectors.append(rule.prelude)
        self._matched = matching_rules(document, selectors, self._work)

    def style(self, node: Node, parent: ComputedStyle) -> ComputedStyle:
        """The computed style. Its font size is always there, as a bare number."""
        presented = tuple([pair for pair in node.items() if pair[0] in _PRESENTED])
        sources = parent, presented, self._matched.get(node, ()), node.get("style", "")
        if (style := self._computed.get(sources)) is None:
            style = self._computed[sources] = self._compute(*sources)
        return style

    def _compute(
        self,
        parent: ComputedStyle,
        presented: tuple[tuple[str, str], ...],
        blocks: tuple[int, ...],
        inline: str,
    ) -> ComputedStyle:
        own = {name: value.strip() for name, value in presented}
        declarations = [each for number in blocks for each in self._blocks[number]]
        self._work.add(len(declarations) + len(parent))
        declarations += _inline(inline)
        own |= {name: value for name, value, _ in declarations}
        own |= {name: value for name, value, important in declarations if important}
        style = {k: v for k, v in parent.items() if k in _INHERITED or k.startswith("--")}
        style |= {name: value for name, value in own.items() if name.startswith("--")}
        for name, value in own.items():
            if not name.startswith("--"):
                style.update(_longhands(name, _substituted(value, style)))
        style["font-size"] = _font_size(style.get("font-size", ""), parent.get("font-size", "16"))
        return ComputedStyle(style)

    def style_in_place(self, node: Node) -> ComputedStyle:
        """The style that a node has where it stands in the document."""
        style = _UNSTYLED
        for each in reversed([node, *node.iterancestors()]):
            style = self.style(each, style)
        return style


def classes(node: Node) -> list[str]:
    return (node.get("class") or "").split()


def _is_for_screen(sheet: Node) -> bool:
    return _holds(sheet.get("media", ""))


def _holds(query: str) -> bool:
    known = r"\s*((only )?screen|all|\(prefers-color-scheme:\s*light\))?\s*"
    return any(re.fullmatch(known, part) for part in query.lower().split(","))


def _rules(sheets: list[str]) -> Iterator[Any]:
    """The style rules and font faces that apply, in order."""
    waiting: list[Any] = [r for sheet in sheets for r in tinycss2.parse_stylesheet(_tokens(sheet))]
    waiting.reverse()
    while waiting:
        rule = waiting.pop()
        keyword = rule.lower_at_keyword if rule.type == "at-rule" and rule.content else None
        if rule.type == "qualified-rule" or keyword == "font-face":
            yield rule
        elif keyword and _applies(keyword, tinycss2.serialize(rule.prelude)):
            waiting += tinycss2.parse_rule_list(rule.content)[::-1]


def _applies(keyword: str, condition: str) -> bool:
    """Whether the rules in a block do. A browser is taken to have each feature asked for."""
    if keyword == "supports":
        return condition.lstrip().startswith("(")
    return keyword == "media" and _holds(condition)


def _declarations(content: Any) -> _Block:
    return tuple(
        (
            each.name if each.name.startswith("--") else each.lower_name,
            tinycss2.serialize(each.value).strip(),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(content)
        if each.type == "declaration"
    )


@lru_cache(maxsize=4096)
def _inline(css: str) -> _Block:
    limits.enforce(length_without_files(css), limits.SHEET_CHARACTERS, "the length of a style")
    return _declarations(_tokens(css))


def _tokens(css: str) -> Any:
    # The parser fails on a number of thousands of digits. Cut short, it is as infinite.
    return tinycss2.parse_component_value_list(_ENDLESS_NUMBER.sub(r"\1", css), skip_comments=True)


def _substituted(value: str, style: Mapping[str, str]) -> str:
    """The value with its variables filled in; "" if that cannot be done."""
    for _ in range(_SUBSTITUTIONS):
        if (start := value.find("var(")) < 0:
            return value
        if len(value) > _LONGEST_VALUE:
            break
        end = _closing_bracket(value, start)
        name, _comma, fallback = value[start + 4 : end].partition(",")
        value = value[:start] + style.get(name.strip(), fallback.strip()) + value[end + 1 :]
    return ""


def _closing_bracket(text: str, start: int) -> int:
    depth = 0
    for bracket in re.finditer(r"[()]", text[start:]):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return start + bracket.start()
    return len(text)


def _longhands(name: str, value: str) -> dict[str, str]:
    if value in ("", "inherit", "unset"):
        return {}
    if name == "marker":
        return {"marker-start": value, "marker-end": value}
    if name == "background":
        return {"background-color": value}
    if name == "font" and (font := _FONT.fullmatch(value[:_LONGEST_VALUE])):
        weight = re.search(r"bold|\d00", font[1])
        return {
            "font-style": "italic" if "italic" in font[1] else "normal",
            "font-weight": weight[0] if weight else "normal",
            "font-size": font[2],
            "line-height": font[3] or "normal",
            "font-family": font[4],
        }
    return {name: value}


@lru_cache(maxsize=256)
def _font_size(stated: str, inherited: str) -> str:
    em = float(inherited)
    size = _SIZES.get(stated) or length(_RELATIVE_SIZES.get(stated, stated), em, em, default=em)
    return repr(size if 0 <= size < 1e6 else em)
