"""Strict loading of plain data into typed classes, with every violation reported together."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, partial, reduce
from inspect import signature
from itertools import islice
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
import cattrs
from cattrs import cols, gen

from .. import limits
from .._model import Box, Point, Run
from .._problems import Problem, Refused, unknown

T = TypeVar("T")
Steps = tuple[str | int, ...]
_PROBLEMS_AT_MOST = 1000
_SCALARS = {bool: "true or false", int: "a whole number", str: "text"}


class _WrongValue(Exception):
    """A value is not what its place wants. The arguments are a keyword and what was wanted."""


# cattrs groups the errors of what lies in a class or a list, and lets a lone value's own go by.
_FAILURES = cattrs.BaseValidationError, _WrongValue, TypeError, ValueError


def load(data: object, kind: type[T], path: str = "", *, extra_keys: bool = False) -> T:
    """Build a `kind` from parsed JSON or TOML, or raise `Refused` with all that is wrong.

    Objects of the model may stand in the data. They are checked like the rest, and built anew.
    With `extra_keys`, a key that `kind` does not know is passed over.
    """
    try:
        return _converter(extra_keys).structure(data, kind)
    except _FAILURES as error:
        found = (problem for leaf in _leaf_errors(error, ()) for problem in _problems(*leaf, data))
        raise Refused(*islice(found, _PROBLEMS_AT_MOST)).in_file(path) from None


def _as_data(value: Any) -> Any:
    """An object as the fields that it states, and a set as a list."""
    if type(value) in (dict, list, tuple):
        return value
    if fields := getattr(value, "__attrs_attrs__", None):
        return {f.name: part for f in fields if (part := getattr(value, f.name)) is not f.default}
    if isinstance(value, Run):
        return value._asdict()
    return list(value) if isinstance(value, set | frozenset) else value


def _require(fits: bool, wanted: str, keyword: str = "type") -> None:
    if not fits:
        raise _WrongValue(keyword, wanted)


def _exactly(value: Any, kind: type) -> Any:
    if type(value) is kind:
        return value
    if issubclass(kind, Enum):  # A hook for `str` or `int` is also given their subclasses.
        return kind(_one_of(value, [member.value for member in kind]))
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)  # JSON makes no difference between 49 and 49.0.
    _require(isinstance(value, kind) and (type(value) is bool) == (kind is bool), _SCALARS[kind])
    return value


def _number(value: Any, _: object = None) -> Any:
    if type(value) not in (int, float):
        _require(not isinstance(value, bool) and isinstance(value, Real), "a number")
        value = float(value)
    if abs(value) <= limits.COORDINATE:
        return value
    raise _WrongValue("maximum", "a number within ±1e9")


def _box(value: Any, _: object) -> Box:
    _require(isinstance(value, list | tuple) and len(value) == 4, "[x, y, width, height]")
    box = Box(*map(_number, value))
    _require(min(box.width, box.height) >= 0, "a box with no negative size", "minimum")
    return box


def _pair(value: Any, _: object) -> tuple[float, float]:
    _require(isinstance(value, list | tuple) and len(value) == 2, "two numbers")
    return _number(value[0]), _number(value[1])


def _choice(value: Any, kind: Any) -> Any:
    return _one_of(value, get_args(kind))


def _one_of(value: Any, choices: Sequence[Any]) -> Any:
    fits = any(type(value) is type(choice) and value == choice for choice in choices)
    _require(fits, " or ".join(json.dumps(choice, default=str) for choice in choices), "enum")
    return value


def _alternatives(kind: Any) -> list[Any]:
    is_union = get_origin(kind) in (Union, UnionType)
    return [each for each in get_args(kind) if each is not NoneType] if is_union else []


def _union(converter: cattrs.Converter, value: Any, kind: Any) -> Any:
    if value is None and NoneType in get_args(kind):
        return None
    for each in _alternatives(kind):
        with suppress(*_FAILURES):
            return converter.structure(value, each)
    raise _WrongValue("type", f"a value of the type {kind}")


def _fixed_tuple(converter: cattrs.Converter, value: Any, kind: Any) -> tuple[Any, ...]:
    _require(len(value) == len(parts := get_args(kind)), f"a list of {len(parts)}")
    built = []
    for index, (item, part) in enumerate(zip(value, parts, strict=True)):
        try:
            built.append(converter.structure(item, part))
        except _FAILURES as error:
            error.add_note(cattrs.IterableValidationNote("", index, part))
            raise cattrs.IterableValidationError("", [error], kind) from None
    return tuple(built)


def _guarded(hook: Callable[[Any, Any], Any], kind: Any, given: Any, wanted: str) -> Any:
    def guarded(value: Any, _: object) -> Any:
        _require(isinstance(value := _as_data(value), given), wanted)
        return hook(value, kind)

    return guarded


def _in_batches(
    each: Callable[[Any, Any], list[Any]], values: Sequence[Any], kind: Any
) -> list[Any]:
    """Errors are costly to gather, so a long list is given up after a batch that has any."""
    if len(values) <= _PROBLEMS_AT_MOST:
        return each(values, kind)
    built: list[Any] = []
    for end in range(_PROBLEMS_AT_MOST, len(values) + _PROBLEMS_AT_MOST, _PROBLEMS_AT_MOST):
        try:
            built += each(values[len(built) : end], kind)
        except cattrs.BaseValidationError:
            return each(values[:end], kind)  # It fails again, with places counted from the start.
    return built


def _is_choice(kind: Any) -> bool:
    return getattr(kind, "__origin__", None) is Literal


def _has_fields(kind: Any) -> bool:
    return attrs.has(kind) or is_dataclass(kind)


def _not_stored(kind: Any) -> set[str]:
    """The fields that the program fills in, and that no file may state."""
    fields = getattr(kind, "__attrs_attrs__", ())
    return {each.name for each in fields if not each.metadata.get("stored", True)}


def _is_list(kind: Any) -> bool:
    return (get_origin(kind) or kind) in (tuple, list, set, frozenset, Sequence, Set)


@cache
def _converter(extra_keys: bool) -> cattrs.Converter:
    """A converter that coerces nothing: by default "false" loads as True, and "ab" as a list."""
    converter = cattrs.Converter(forbid_extra_keys=not extra_keys)

    def object_hook(kind: Any) -> Any:
        if kind is Run:
            hook = cols.namedtuple_dict_structure_factory(kind, converter, "from_converter", True)
        elif _has_fields(kind):
            omitted: dict[str, Any] = dict.fromkeys(_not_stored(kind), gen.override(omit=True))
            hook = gen.make_dict_structure_fn(kind, converter, **omitted)
        else:
            hook = cols.mapping_structure_factory(kind, converter)
        return _guarded(hook, kind, dict | Mapping, "an object")

    def list_hook(kind: Any) -> Any:
        origin, parts = get_origin(kind) or kind, get_args(kind) or (Any, ...)
        if origin is tuple and parts[-1] is not ...:
            return _guarded(partial(_fixed_tuple, converter), kind, list | tuple, "a list")
        each = cols.list_structure_factory(list[parts[0]], converter)  # type: ignore[valid-type]
        collect = {Sequence: tuple, Set: frozenset}.get(origin, origin)
        return _guarded(
            lambda *given: collect(_in_batches(each, *given)), kind, list | tuple, "a list"
        )

    def optional_hook(kind: Any) -> Any:
        """cattrs would look for the inner hook again at each value."""
        hook = converter.get_structure_hook(inner := _alternatives(kind)[0])
        return lambda value, _: None if value is None else hook(value, inner)

    converter.register_structure_hook_factory(_is_list, list_hook)
    for applies in (_has_fields, cols.is_mapping, lambda kind: kind is Run):
        converter.register_structure_hook_factory(applies, object_hook)
    for scalar in (*_SCALARS, Enum):
        converter.register_structure_hook(scalar, _exactly)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(Box, _box)
    converter.register_structure_hook_func(lambda kind: kind == Point, _pair)
    converter.register_structure_hook_func(_is_choice, _choice)
    converter.register_structure_hook_func(
        lambda kind: len(_alternatives(kind)) > 1, partial(_union, converter)
    )
    converter.register_structure_hook_factory(lambda k: len(_alternatives(k)) == 1, optional_hook)
    return converter


def _leaf_errors(error: Exception, steps: Steps) -> Iterator[tuple[Exception, Steps]]:
    """Each single violation in cattrs' tree of errors, with the way to it."""
    if not isinstance(error, cattrs.ClassValidationError | cattrs.IterableValidationError):
        yield error, steps
        return
    placed, unplaced = error.group_exceptions()
    for inner, note in placed:
        step = note.name if isinstance(note, cattrs.AttributeValidationNote) else note.index
        yield from _leaf_errors(inner, (*steps, step))
    for inner in unplaced:
        yield from _leaf_errors(inner, steps)


def _problems(error: Exception, steps: Steps, data: Any) -> Iterator[Problem]:
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        for key in sorted(map(str, error.extra_fields)):
            problem = unknown(
                "key", key, signature(error.cl).parameters.keys() - _not_stored(error.cl)
            )
            yield _located("additionalProperties", problem.message, problem.fixes[0], steps, data)
    elif isinstance(error, KeyError):
        yield _located("required", f'"{steps[-1]}" is missing', "add it", steps[:-1], data)
    elif isinstance(error, _WrongValue):
        keyword, wanted = error.args
        value = json.dumps(
            reduce(_part, steps, data), default=str, ensure_ascii=False, skipkeys=True
        )
        yield _located(keyword, f"{value:.60} is not allowed here", f"give {wanted}", steps, data)
    else:
        yield _located("value", str(error), "change the value", steps, data)


def _part(data: Any, step: str | int) -> Any:
    return _as_data(_as_data(data)[step])


def _located(keyword: str, message: str, fix: str, steps: Steps, data: Any) -> Problem:
    """A problem whose message opens with a pointer such as `/elements/3 (id: "router")/name`."""
    pointer, annotated, subject = "", "", None
    for step in steps:
        data = _part(data, step)
        pointer += "/" + str(step).replace("~", "~0").replace("/", "~1")
        annotated += f"/{step}"
        if isinstance(data, Mapping) and (key := next((k for k in data if _is_id_key(k)), None)):
            subject = str(data[key])
            annotated += f' ({key}: "{subject}")'
    return Problem(
        f"schema/{keyword}",
        f"{annotated or '/'}: {message}",
        pointer=pointer or "/",
        subject=subject,
        evidence={"keyword": keyword},
        fixes=(fix,),
    )


def _is_id_key(key: object) -> bool:
    return key == "id" or str(key).endswith("_id")
