"""A message with placeholders for a subject's fields: `{name} leads to {target.name}`."""

from string import Formatter
from typing import Any

from .._model import Item, Link
from .._problems import Refused, unknown
from .._wording import amount, called
from .fields import FIELDS, Usage
from .subjects import Subjects


class MessageTemplate:
    def __init__(self, text: str, each: str) -> None:
        try:
            self._parts = [
                (words, placeholder) for words, placeholder, _, _ in Formatter().parse(text)
            ]
        except ValueError as error:
            raise Refused.because("define/syntax", str(error), "write {{ for a brace") from None
        self._each = each
        for _, placeholder in self._parts:
            if placeholder is not None:
                _check(placeholder, each)

    def filled(self, subjects: Subjects, subject: object) -> str:
        return "".join(
            words + (self._substitute(subjects, subject, placeholder) if placeholder else "")
            for words, placeholder in self._parts
        )

    def _substitute(self, subjects: Subjects, value: Any, placeholder: str) -> str:
        usage, steps = _steps(placeholder, self._each)
        value = subjects.diagram if usage.subject == "diagram" else value
        for name in steps:
            if name == "name" and usage.subject and isinstance(value, Item):
                return _name(subjects, value)
            if usage.type == "table":
                return str(value.get(name, ""))
            value, usage = FIELDS[usage.subject][name].value(subjects, value), usage.read(name)
        return _as_text(subjects, value)


def _steps(placeholder: str, each: str) -> tuple[Usage, list[str]]:
    """The variable that a placeholder starts from (it may be implicit), and the fields after it."""
    start = "diagram" if placeholder.strip().startswith("diagram.") else each
    return Usage(start, start), placeholder.strip().removeprefix(f"{start}.").split(".")


def _check(placeholder: str, each: str) -> None:
    usage, steps = _steps(placeholder, each)
    for name in steps:
        if usage.type == "table":
            return
        if not usage.subject or usage.type.startswith("["):
            message = f"{{{placeholder}}} goes on past `{usage.name}`, which has no fields"
            raise Refused.because("define/name", message, f"end it at `{usage.name}`")
        if name not in FIELDS[usage.subject]:
            raise Refused(unknown("field", name, FIELDS[usage.subject]))
        usage = usage.read(name)


def _name(subjects: Subjects, item: Item) -> str:
    """What has no label is known by its ends, or by its id."""
    if isinstance(item, Link) and not item.name.strip():
        return " to ".join(_name(subjects, subjects.at(end)) for end in (item.source, item.target))
    return called(item).removeprefix('"').removesuffix('"') or "nothing"


def _as_text(subjects: Subjects, value: Any) -> str:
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
            return ", ".join(_as_text(subjects, each) for each in value) or "nothing"
    return str(value)
