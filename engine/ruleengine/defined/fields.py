"""What an expression can read of an element, a link and a diagram: see docs/defined-rules.md."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple, get_args

from .._model import TRAITS, Element, Head, Item, Role, Shape
from .._problems import Problem, unknown
from .._wording import plain
from .subjects import Subjects

Check = Callable[[str], Problem | None]


def _any_text(text: str) -> None:
    return None


class Field(NamedTuple):
    type: str
    """As `protos.declare` writes it."""
    value: Callable[[Subjects, Any], Any]
    """None where the file does not tell."""
    mistake_in: Check = _any_text
    """Why it can never be this text. A comparison with one would pass or fail everything."""


def _one_of(kind: str, choices: Collection[str]) -> Check:
    return lambda text: None if text in choices else unknown(kind, text, choices)


def _trait(text: str) -> Problem | None:
    return None if text in TRAITS or "/" in text else unknown("trait", text, TRAITS)


def _colour(text: str) -> Problem | None:
    if re.fullmatch("none|#[0-9A-F]{6}", text):
        return None
    fix = 'write "none", or six digits in capitals such as "#DAE8FC"'
    return Problem("define/value", f'no colour is spelt "{text}"', fixes=(fix,))


def _font_size(_: Subjects, item: Item) -> float | None:
    """That of its smallest words."""
    if not item.name.strip():
        return 0.0
    return min((float(run.size) for run in item.lettering.runs), default=None)


def _side(element: Element, name: str) -> float | None:
    return float(getattr(element.box, name)) if element.box else None


_HEAD = _one_of("head", get_args(Head))
_SHARED = {
    "id": Field("string", lambda _, item: item.id),
    "name": Field("string", lambda _, item: plain(item.name)),
    "kind": Field("string", lambda _, item: item.kind),
    "stereotypes": Field("[string]", lambda _, item: item.stereotypes),
    "traits": Field("[string]", lambda _, item: sorted(item.traits), _trait),
    "stroke": Field("string", lambda _, item: item.paint.stroke, _colour),
    "dashed": Field("bool", lambda _, item: item.paint.dashed),
    "font_size": Field("number", _font_size),
    "properties": Field("table", lambda _, item: item.properties),
    "raw_style": Field("table", lambda _, item: item.raw_style),
}
FIELDS: Mapping[str, Mapping[str, Field]] = {
    "element": {
        **_SHARED,
        "words": Field("string", Subjects.words),
        "symbol": Field("string", lambda _, element: element.symbol),
        "role": Field("string", lambda _, element: element.role, _one_of("role", get_args(Role))),
        "shape": Field(
            "string", lambda _, element: element.shape, _one_of("shape", get_args(Shape))
        ),
        "fill": Field("string", lambda _, element: element.paint.fill, _colour),
        "width": Field("number", lambda _, element: _side(element, "width")),
        "height": Field("number", lambda _, element: _side(element, "height")),
        "corner_radius": Field("number", lambda _, element: float(element.corner_radius)),
        "inside": Field("[Element]", Subjects.inside),
        "members": Field("[Element]", Subjects.members),
        "outgoing": Field("[Link]", Subjects.outgoing),
        "incoming": Field("[Link]", Subjects.incoming),
        "linked_share": Field("number", Subjects.linked_share),
        "reachable": Field("bool", Subjects.is_reachable),
        "repeats_name": Field("bool", Subjects.repeats_name),
    },
    "link": {
        **_SHARED,
        "beside": Field("[string]", Subjects.beside),
        "source": Field("Element", lambda subjects, link: subjects.at(link.source)),
        "target": Field("Element", lambda subjects, link: subjects.at(link.target)),
        "directed": Field("bool", lambda _, link: link.directed),
        "source_head": Field("string", lambda _, link: link.source_head, _HEAD),
        "target_head": Field("string", lambda _, link: link.target_head, _HEAD),
    },
    "diagram": {
        "name": Field("string", lambda _, diagram: plain(diagram.name)),
        "properties": Field("table", lambda _, diagram: diagram.properties),
        "elements": Field("[Element]", lambda subjects, _: subjects.elements),
        "links": Field("[Link]", lambda subjects, _: subjects.links),
        "repeated_names": Field("number", lambda subjects, _: float(len(subjects.repeats))),
    },
}


class Usage:
    """A variable or a field that an expression reads, with the fields that it reads of that."""

    def __init__(self, name: str, type: str, mistake_in: Check = _any_text) -> None:
        self.name, self.type, self.mistake_in = name, type, mistake_in
        kind = type.strip("[]").lower()
        self.subject = kind if kind in FIELDS else ""
        """ "element", "link" or "diagram", if it is one or a list of them."""
        self.fields: dict[str, Usage] = {}

    def read(self, name: str) -> "Usage":
        """Note that a field is read. A key of a table counts as the table."""
        if not (field := FIELDS.get(self.subject, {}).get(name)):
            return self
        return self.fields.setdefault(name, Usage(name, field.type, field.mistake_in))

    def paths(self) -> Iterator[str]:
        """Such as `element.inside.name`."""
        for field in self.fields.values():
            yield from (f"{self.name}.{path}" for path in field.paths())
        if not self.fields:
            yield self.name
