"""Writes edits to a native JSON file, which stores the model's own fields."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from ruleengine import DropComments, Source
from ruleengine.editing.draft import Change
from ruleengine.editing.revision import Revision
from ruleengine.reading.json_patching import respelled, tidy


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    data = source.json()
    for index, revision in revisions.items():
        stored = data["diagrams"][index]
        _store(stored.get("elements", []), revision.elements)
        _store(stored.get("links", []), revision.links)
        if any(isinstance(edit, DropComments) for edit in revision):
            stored["comments"] = []
    return respelled(source, data)


def _store(items: list[Any], changes: Mapping[str, Change[Any]]) -> None:
    for index, item in enumerate(items):
        if change := changes.get(str(item["id"])):
            items[index] = _updated(item, *change)


def _updated(stored: Any, old: Any, new: Any) -> Any:
    """The JSON that stood for `old`, changed to stand for `new`."""
    if old is new or old == new:
        return stored
    if names := _fields(new, stored):
        stored = stored or {}
        fields = ((name, getattr(old, name), getattr(new, name)) for name in names)
        return stored | {
            k: _updated(stored.get(k), was, now) for k, was, now in fields if was != now
        }
    if isinstance(new, tuple) and isinstance(stored, list) and len(stored) == len(new):
        return list(map(_updated, stored, old, new))
    if isinstance(new, Mapping):
        return {**new}
    return _plain(new)


def _fields(value: Any, stored: Any) -> Sequence[str]:
    """Its names, if it is stored as an object. A box is stored as a list, and a run is not."""
    if attrs.has(type(value)):
        return list(attrs.fields_dict(type(value)))
    return getattr(value, "_fields", ()) if isinstance(stored, dict) else ()


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | frozenset):
        return list(map(_plain, sorted(value) if isinstance(value, frozenset) else value))
    return tidy(value) if isinstance(value, float) else value
