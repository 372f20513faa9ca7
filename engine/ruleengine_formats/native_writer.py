"""Making edits to a native JSON file. It stores the model, so it stores what the edits change."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from ruleengine import Edit, Source, edited
from ruleengine.reading.json_patching import respelled, tidy

from .native import read


def write(source: Source, edits: Mapping[int, Sequence[Edit]]) -> bytes:
    data, diagrams = source.json(), read(source)
    for index, own in edits.items():
        before = diagrams[index]
        data["diagrams"][index] = _updated(data["diagrams"][index], before, edited(before, own))
    return respelled(source, data)


def _updated(stored: Any, old: Any, new: Any) -> Any:
    """The JSON that stood for `old`, changed to stand for `new`."""
    if old is new or old == new:
        return stored
    if attrs.has(type(new)):
        stored = stored or {}
        fields = (
            (f.name, getattr(old, f.name), getattr(new, f.name)) for f in attrs.fields(type(new))
        )
        return stored | {
            k: _updated(stored.get(k), was, now) for k, was, now in fields if was != now
        }
    if isinstance(new, tuple) and isinstance(stored, list) and len(stored) == len(new):
        return list(map(_updated, stored, old, new))
    if isinstance(new, Mapping):
        return {**new}
    return _plain(new)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | frozenset):
        return list(map(_plain, sorted(value) if isinstance(value, frozenset) else value))
    return tidy(value) if isinstance(value, float) else value
