"""Matching CSS selectors with cssselect2, while counting the work against a limit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import cssselect2  # type: ignore[import-untyped]
import tinycss2

from ruleengine import limits
from ruleengine.reading.xml import Node

from .reduced_tree import reduced_tree

Tokens = list[Any]
"""A list of selectors, as tinycss2 parses it."""

_COMBINATORS = (",", ">", "+", "~")
_DEEPEST = 64  # Far past the limit already.
# The unit of work is one test of an ordinary selector against an element.
_COST_OF_COMPILING = 20
_COST_OF_WRAPPING = 4
_SIBLINGS_PER_TEST = 8
_TOKENS_PER_TEST = 64
# Besides its own error, cssselect2 raises these for `[*|href]`, `:lang(a ())` and very long chains.
_UNREADABLE = cssselect2.SelectorError, NotImplementedError, AttributeError, SyntaxError


def matching_rules(
    document: Node, selectors: Sequence[Tokens], tally: limits.Tally
) -> dict[Node, tuple[int, ...]]:
    """For each element, the indices of the selector lists that match it, the weakest first."""
    work = _WeightedTally(tally, 1 + max(map(_longest, selectors), default=0) // _TOKENS_PER_TEST)
    matcher = _Matcher(work)
    for index, tokens in enumerate(selectors):
        work.add(_COST_OF_COMPILING * _searches_compiled(tokens))
        with suppress(*_UNREADABLE):  # A browser drops a rule whose selector it cannot read.
            for selector in cssselect2.compile_selector_list(tokens):
                matcher.add_selector(selector, index)
    texts = [tinycss2.serialize(tokens) for tokens in selectors]
    root, stand_ins = reduced_tree(document, texts) or (document, None)
    matched = {}
    for element in _wrapped(root, work).iter_subtree():
        matches = matcher.match(element)
        if indices := [index for _, _, pseudo_element, index in matches if not pseudo_element]:
            matched[element.etree_element] = tuple(indices)
    if stand_ins:
        return {node: matched[each] for node, each in stand_ins.items() if each in matched}
    return matched


class _WeightedTally:
    """Any step may run the longest selector, so each is multiplied by that selector's `weight`."""

    def __init__(self, tally: limits.Tally, weight: int) -> None:
        self._tally, self._weight = tally, weight

    def add(self, steps: int) -> None:
        self._tally.add(steps * self._weight)


def _longest(tokens: Tokens) -> int:
    """The number of tokens in the list's longest selector, with those inside `:is()` and so on."""
    longest = length = 0
    for token in tokens:
        length = 0 if token == "," else length + _size(token)
        longest = max(longest, length)
    return longest


def _size(token: Any) -> int:
    return 1 + sum(map(_size, token.arguments)) if token.type == "function" else 1


def _searches_compiled(tokens: Tokens) -> int:
    """`a b` and `a ~ b` each make a search. Python 3.14 compiles what is inside one twice."""
    total = nested = inner = 0
    for before, token, after in zip([",", *tokens], tokens, [*tokens[1:], ","], strict=False):
        if token == ",":
            nested = inner = 0
            continue
        if token.type == "function":
            inner += 1 + 2 * _searches_compiled(token.arguments)
        elif token.type == "whitespace":
            nested += before not in _COMBINATORS and after not in _COMBINATORS
        else:
            nested += token == "~"
        if after == ",":
            total += ((1 + inner) << min(nested, _DEEPEST)) - 1
    return total


class _Matcher(cssselect2.Matcher):  # type: ignore[misc]
    """Counts its comparisons, since every rule may have to be tried on every element."""

    def __init__(self, work: _WeightedTally) -> None:
        super().__init__()
        self._work = work

    def add_relevant_selectors(self, element: Any, selectors: list[Any], found: list[Any]) -> None:
        self._work.add(len(selectors))
        super().add_relevant_selectors(element, selectors, found)


class _Children:
    """Counts each walk over an element's children, as by `:has()` and `:nth-of-type()`."""

    def __init__(self, nodes: list[Node], work: _WeightedTally) -> None:
        self._nodes, self._work = nodes, work

    def __len__(self) -> int:
        return len(self._nodes)

    def __iter__(self) -> Iterator[Node]:
        self._work.add(_COST_OF_WRAPPING * len(self._nodes))
        return iter(self._nodes)

    def __getitem__(self, part: slice) -> Iterator[Node]:
        """Counted as it goes, because `:first-of-type` mostly stops at once."""
        start, stop, _ = part.indices(len(self._nodes))
        for at in range(start, stop, _SIBLINGS_PER_TEST):
            self._work.add(1)
            yield from self._nodes[at : min(at + _SIBLINGS_PER_TEST, stop)]


def _wrapped(document: object, work: _WeightedTally) -> Any:
    """Elements that count the relatives looked at: `g g g g` tries every way up a deep tree."""

    class Counted(cssselect2.ElementWrapper):  # type: ignore[misc]
        @property
        def ancestors(self) -> Any:
            work.add(1 + len(found := super().ancestors))
            return found

        @property
        def previous_siblings(self) -> Any:
            work.add(1 + len(found := super().previous_siblings))
            return found

        @cached_property
        def etree_children(self) -> Any:
            nodes = [node for node in self.etree_element if isinstance(node.tag, str)]
            return _Children(nodes, work) if nodes else nodes

    return Counted.from_xml_root(document)
