"""A message with places for a subject's fields: `{name} leads to {target.name}`."""

from string import Formatter
from typing import Any

from .._model import Item, Link
from .._problems import Refused, unknown
from .._wording import amount, called
from .fields import FIELDS, Usage
from .subjects import Subjects


class Template:
    def __init__(self, text: str, each: str) -> None:
        try:
            self._parts = [(words, place) for words, place, _, _ in Formatter().parse(text)]
        except ValueError as error:
            raise Refused.because("define/syntax", str(error), "write {{ for a brace") from None
        self._each = each
        for _, place in self._parts:
            if place is not None:
                _check(place, each)

    def filled(self, subjects: Subjects, subject: object) -> str:
        return "".join(
            words + (self._said(subjects, subject, place) if place else "")
            for words, place in self._parts
        )

    def _said(self, subjects: Subjects, value: Any, place: str) -> str:
        usage, steps = _steps(place, self._each)
        value = subjects.diagram if usage.subject == "diagram" else value
        for name in steps:
            if name == "name" and usage.subject and isinstance(value, Item):
                return _name(subjects, value)
            if usage.type == "table":
                return str(value.get(name, ""))
            value, usage = FIELDS[usage.subject][name].value(subjects, value), usage.read(name)
        return _worded(subjects, value)


def _steps(place: str, each: str) -> tuple[Usage, list[str]]:
    """The variable that a place starts from, which need not be written, and the fields after it."""
    start = "diagram" if place.strip().startswith("diagram.") else each
    return Usage(start, start), place.strip().removeprefix(f"{start}.").split(".")


def _check(place: str, each: str) -> None:
    usage, steps = _steps(place, each)
    for name in steps:
        if usage.type == "table":
            return
        if not usage.subject or usage.type.startswith("["):
            message = f"{{{place}}} goes on past `{usage.name}`, which has no fields"
            raise Refused.because("define/name", message, f"end it at `{usage.name}`")
        if name not in FIELDS[usage.subject]:
            raise Refused(unknown("field", name, FIELDS[usage.subject]))
        usage = usage.read(name)


def _name(subjects: Subjects, item: Item) -> str:
    """What has no label is known by its ends, or by its id."""
    if isinstance(item, Link) and not item.name.strip():
        return " to ".join(_name(subjects, subjects.at(end)) for end in (item.source, item.target))
    return called(item).removeprefix('"').removesuffix('"') or "nothing"


def _worded(subjects: Subjects, value: Any) -> str:
    match value:
        case None:
            return "unknown"
        case bool():
            return str(value).lower()
        case float():
            return amount(value)
        case Item():
            return _name(subjects, value)
        case list() | tuple():
            return ", ".join(_worded(subjects, each) for each in value) or "nothing"
    return str(value)
