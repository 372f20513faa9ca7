"""Which line of code defines each thing that was drawn.

Only PlantUML's SVG states lines, and for what a macro draws it states the macro's. So a thing is
found by its words: those of its key, of its label, and for a link those of its two ends.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from attrs import evolve

from ruleengine import Diagram, Element, Link
from ruleengine.reading.code import Code

_LINE_BREAK = re.compile(r"\\[nlr]|<br\s*/?>")
_ARROW = re.compile(r"[-=.]>|<[-=.]|--|\.\.|\bRel\w*\(")
_KEY_WITHIN = 3  # Words, as in `abstract class Order`.
_STYLING = re.compile(r"\s*(?:style|click|linkStyle|classDef|activate|deactivate)\s")


def with_source_lines(diagram: Diagram, code: Code, comment: str) -> Diagram:
    """The diagram with the lines of this code. What cannot be found gets the code's first."""
    lines = _Lines(code, comment)
    elements = [evolve(each, line=lines.defining(each)) for each in diagram.elements]
    by_id = {element.id: element for element in elements}
    links = []
    for link in diagram.links:
        ends = [by_id[end] for end in (link.source, link.target) if end in by_id]
        links.append(evolve(link, line=lines.joining(link, ends)))
    return evolve(diagram, elements=tuple(elements), links=tuple(links))


class _Lines:
    def __init__(self, code: Code, comment: str) -> None:
        self._first = code.line
        self._texts = dict(enumerate(code.text.split("\n"), code.line))
        self._holding: dict[str, set[int]] = defaultdict(set)
        self._links_given: Counter[tuple[int, str | None, str | None]] = Counter()
        for number, text in self._texts.items():
            if not re.match(rf"\s*(?:{comment})", text):
                for word in _words(text):
                    self._holding[word].add(number)

    def defining(self, element: Element) -> int:
        """The line that has the element's key and most of its label. A declaration wins a tie."""
        label, key = set(_words(element.name)), self._key(element)

        def rank(number: int) -> tuple[int, bool, bool, int]:
            text = self._texts[number]
            is_link = bool(_ARROW.search(text))
            opens_it = not set(key).isdisjoint(_words(text)[:_KEY_WITHIN])
            declares = opens_it and not (is_link or _STYLING.match(text))
            return -self._shared(label, number), not declares, not is_link, number

        candidates = self._with_all(key) or self._with_label(element.name)
        return min(candidates, key=rank, default=self._first)

    def joining(self, link: Link, ends: Sequence[Element]) -> int:
        """The line that names both ends and most of the label. Parallel links take turns."""
        label, keys = set(_words(link.name)), [self._key(end) for end in ends]

        def rank(number: int) -> tuple[bool, int, int, bool, int]:
            text = self._texts[number]
            taken = self._links_given[number, link.source, link.target]
            is_forward = _in_order(_words(text), keys)
            return (
                not _ARROW.search(text),
                -self._shared(label, number),
                taken,
                not is_forward,
                number,
            )

        both = self._with_all(word for key in keys for word in key) if len(keys) == 2 else set()
        joined = {number for number in both if _ARROW.search(self._texts[number])}
        if not (candidates := joined or self._with_label(link.name) or both):
            # In an activity diagram a link is implied by the step that it leads to.
            found = (end.line for end in reversed(ends) if end.line != self._first)
            return next(found, None) or self._first
        best = min(candidates, key=rank)
        self._links_given[best, link.source, link.target] += 1
        return best

    def _key(self, element: Element) -> list[str]:
        """The words that the code calls it by. Its id may also hold those of its containers."""
        return _words((element.stem or element.id).rpartition(".")[2])

    def _with_all(self, words: Iterable[str]) -> set[int]:
        sets = sorted((self._holding[word] for word in words), key=len)
        return set.intersection(*sets) if sets else set()

    def _with_label(self, name: str) -> set[int]:
        """The tool may have wrapped the label, or added a line such as a stereotype."""
        parts = (name, *sorted(name.split("\n"), key=len, reverse=True))
        return next(filter(None, (self._with_all(_words(part)) for part in parts)), set())

    def _shared(self, words: set[str], number: int) -> int:
        return sum(number in self._holding[word] for word in words)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", _LINE_BREAK.sub(" ", text))


def _in_order(words: list[str], keys: Sequence[Sequence[str]]) -> bool:
    places = [words.index(key[0]) for key in keys if key and key[0] in words]
    return places == sorted(places)
