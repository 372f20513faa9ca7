"""Diagrams as native JSON, which `run` reads back."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import attrs

from .._model import Diagram, Link, Run
from .._problems import Problem
from .json import VERSION, dumps, problem_data

# Other programs rely on these keys. The rest are left out where they hold their default.
_ALWAYS = {"id", "name", "parent", "label_box", "directed", "points", "elements", "links"}


def render(found: Iterable[tuple[str, int, Diagram]], failures: Iterable[Problem] = ()) -> str:
    diagrams = [{"path": path, "index": index, **as_data(each)} for path, index, each in found]
    problems = [problem_data(problem) for problem in failures]
    return dumps({"version": VERSION, "diagrams": diagrams, "failures": problems})


def as_data(value: Any) -> Any:
    """A part of the model as data fit for JSON."""
    if value is None or isinstance(value, str | float | int):
        return value
    if isinstance(value, Run):
        defaults = Run._field_defaults
        return {k: v for k, v in value._asdict().items() if v != defaults.get(k, attrs.NOTHING)}
    if isinstance(value, tuple | list):
        return [as_data(part) for part in value]
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, Mapping):
        return {key: as_data(part) for key, part in value.items()}
    if not attrs.has(type(value)):
        return value
    fields = ((name, getattr(value, name), usual) for name, usual in _defaults(value.__class__))
    data = {name: as_data(part) for name, part, usual in fields if part != usual}
    return data | {"placed": False} if isinstance(value, Link) and not value.placed else data


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    def default(field: Any) -> object:
        if field.name in _ALWAYS:
            return attrs.NOTHING
        return field.default.factory() if hasattr(field.default, "factory") else field.default

    return [(field.name, default(field)) for field in attrs.fields(kind)]
