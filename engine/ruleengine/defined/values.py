"""Copies of just the fields that a condition reads. CEL takes whole values, and no cycles."""

from collections.abc import Mapping
from typing import Any

from .condition import Failed
from .fields import FIELDS, Usage
from .subjects import Subjects

# How many values a rule may be given in all. Going two links out from each box takes under 50 each.
_AT_LEAST, _FOR_EACH_ITEM = 1_000_000, 100


class Values:
    def __init__(self, subjects: Subjects) -> None:
        self._subjects = subjects
        items = len(subjects.elements) + len(subjects.links)
        self._limit = self._left = _AT_LEAST + _FOR_EACH_ITEM * items
        self.unknown: set[str] = set()
        """The fields that were left out, since the file does not tell them."""

    def of(self, owner: object, usage: Usage) -> dict[str, Any]:
        self._left -= len(usage.fields) or 1
        if self._left < 0:
            raise Failed(f"it reads over {self._limit:,} values, the limit for this diagram")
        fields, values = FIELDS[usage.subject], dict[str, Any]()
        for name, inner in usage.fields.items():
            if (value := fields[name].value(self._subjects, owner)) is None:
                self.unknown.add(name)
            elif not inner.subject:
                values[name] = _copied(value)
            elif isinstance(value, list):
                values[name] = [self.of(each, inner) for each in value]
            else:
                values[name] = self.of(value, inner)
        return values


def _copied(value: Any) -> Any:
    if isinstance(value, str):
        # The library takes C strings in UTF-8, which end at a NUL and hold no lone surrogate.
        return value.encode(errors="replace").decode().replace("\0", "?")
    if isinstance(value, bool | float):
        return value
    if isinstance(value, Mapping):
        return {_copied(key): _copied(each) for key, each in value.items()}
    return [_copied(each) for each in value]
