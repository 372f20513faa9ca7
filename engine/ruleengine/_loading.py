"""Strict loading of plain data into typed classes, with every violation reported together."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache, reduce
from operator import getitem
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs import cols, gen


from . import limits
from ._model import Box, Point, Run
from ._problems import Problem, Refused, unknown

T = TypeVar("T")
Steps = tuple[str | int, ...]


class _Unfit(Exception):
    """A value is not what its place wants. The arguments are a keyword and what was wanted."""


def load(data: object, kind: type[T], path: str = "") -> T:
    """Build a `kind` from parsed JSON or TOML, or raise `Refused` with all that is wrong."""
    try:
        return _converter().structure(data, kind)
    except (cattrs.BaseValidationError, _Unfit) as error:
        found = (problem for leaf in _leaves(error, ()) for problem in _problems(*leaf, data))
        raise Refused(*found).in_file(path) from None


def _require(fits: bool, wanted: str, keyword: str = "type") -> None:
    if not fits:
        raise _Unfit(keyword, wanted)


def _exactly(value: Any, kind: type) -> Any:
    _require(type(value) is kind, {bool: "true or false", int: "a whole number"}.get(kind, "text"))
    return value


def _number(value: Any, _: object = None) -> Any:
    _require(type(value) in (int, float), "a number")
    _require(-limits.COORDINATE <= value <= limits.COORDINATE, "a number within ±1e9", "maximum")
    return value


def _box(value: Any, _: object) -> Box:
    _require(isinstance(value, list | tuple) and len(value) == 4, "[x, y, width, height]")
    box = Box(*map(_number, value))
    _require(min(box.width, box.height) >= 0, "a box with no negative size", "minimum")
    return box


def _pair(value: Any, _: object) -> tuple[float, float]:
    _require(isinstance(value, list | tuple) and len(value) == 2, "two numbers")
    return _number(value[0]), _number(value[1])


def _choice(value: Any, kind: Any) -> Any:
    choices = get_args(kind)
    fits = any(type(value) is type(choice) and value == choice for choice in choices)
    _require(fits, " or ".join(map(json.dumps, choices)), "enum")
    return value


@cache
def _converter() -> cattrs.Converter:
    """A converter that coerces nothing: by default "false" loads as True, and "ab" as a list."""
    converter = cattrs.Converter(forbid_extra_keys=True)

    def guard(applies: Callable[[Any], bool], given: Any, wanted: str, make: Any) -> None:
        def factory(kind: Any) -> Any:
            hook = make(kind, converter)

            def guarded(value: Any, _: object) -> Any:
                _require(isinstance(value, given), wanted)
                return hook(value, kind)

            return guarded

        converter.register_structure_hook_factory(applies, factory)

    def is_list(kind: Any) -> bool:
        return get_origin(kind) is tuple and get_args(kind)[-1] is ...

    guard(attrs.has, Mapping, "an object", gen.make_dict_structure_fn)
    guard(cols.is_mapping, Mapping, "an object", cols.mapping_structure_factory)
    guard(is_list, list | tuple, "a list", cols.homogenous_tuple_structure_factory)
    guard(lambda kind: kind is Run, Mapping, "an object", cols.namedtuple_dict_structure_factory)
    for scalar in (bool, int, str):
        converter.register_structure_hook(scalar, _exactly)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(Box, _box)
    for applies, hook in (
        (lambda kind: kind == Point, _pair),
        (lambda kind: getattr(kind, "__origin__", None) is Literal, _choice),
        (lambda kind: kind == frozenset[str], _words),
    ):
        converter.register_structure_hook_func(applies, hook)
    return converter


def _words(value: Any, _: object) -> frozenset[str]:
    return frozenset(_converter().structure(value, tuple[str, ...]))


def _leaves(error: Exception, steps: Steps) -> Iterator[tuple[Exception, Steps]]:
    """Each single violation in cattrs' tree of errors, with the way to it."""
    if not isinstance(error, cattrs.ClassValidationError | cattrs.IterableValidationError):
        yield error, steps
        return
    placed, unplaced = error.group_exceptions()
    for inner, note in placed:
        step = note.name if isinstance(note, cattrs.AttributeValidationNote) else note.index
        yield from _leaves(inner, (*steps, step))
    for inner in unplaced:
        yield from _leaves(inner, steps)


def _problems(error: Exception, steps: Steps, data: Any) -> Iterator[Problem]:
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        for key in sorted(map(str, error.extra_fields)):
            stray = unknown("key", key, attrs.fields_dict(error.cl))
            yield _located("additionalProperties", stray.message, stray.fixes[0], steps, data)
    elif isinstance(error, KeyError):
        yield _located("required", f'"{steps[-1]}" is missing', "add it", steps[:-1], data)
    elif isinstance(error, _Unfit):
        keyword, wanted = error.args
        value = json.dumps(reduce(getitem, steps, data), default=repr)
        yield _located(keyword, f"{value:.60} is not allowed here", f"give {wanted}", steps, data)
    else:
        yield _located("value", str(error), "change the value", steps, data)


def _located(keyword: str, message: str, fix: str, steps: Steps, data: Any) -> Problem:
    """A problem whose message opens with a pointer such as `/elements/3 (id: "router")/name`."""
    pointer, annotated, subject = "", "", None
    for step in steps:
        data = data[step]
        part = "/" + str(step).replace("~", "~0").replace("/", "~1")
        pointer, annotated = pointer + part, annotated + part
        if isinstance(data, Mapping) and (key := next((k for k in data if _names(k)), None)):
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


def _names(key: object) -> bool:
    return key == "id" or str(key).endswith("_id")
