"""Between a file's units and pixels. Interpretation, rules and repairs see only pixels."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from math import isclose, log10
from typing import Any, TypeVar

import attrs

from ._edits import SetStyle
from ._model import Diagram, Run

_Value = TypeVar("_Value")

_LENGTH_FIELDS = {
    *("box", "drawn_box", "label_box", "area", "points", "canvas", "origin", "dx", "dy", "error"),
    *("corner_radius", "route_error", "stroke_width", "tolerance", "label_padding", "pixel"),
}
_FIELDS_WITH_LENGTHS = {"elements", "links", "lettering", "runs", "paint", "edits"}
_LENGTH_STYLES = {"corner-radius", "stroke-width", "font-size"}

_pixel = ContextVar("pixel", default=1.0)


def in_pixels(diagram: Diagram) -> Diagram:
    return scaled(diagram, 1 / diagram.pixel)


def scaled(value: _Value, by: float) -> _Value:
    """A part of the model, an edit or a reported finding, with each of its lengths multiplied."""
    return value if by == 1 else _scaled(value, by)


def _scaled(value: Any, by: float) -> Any:
    if isinstance(value, SetStyle):
        return value._replace(value=_scaled_style(value.key, value.value, by))
    if type(value) in (tuple, list):
        return tuple(_scaled(part, by) for part in value)
    is_named_tuple = isinstance(value, tuple)
    fields = value._asdict() if is_named_tuple else attrs.asdict(value, recurse=False)
    for name, field in fields.items():
        if name in _LENGTH_FIELDS or (name == "size" and isinstance(value, Run)):
            fields[name] = _multiplied(field, by)
        elif name in _FIELDS_WITH_LENGTHS:
            fields[name] = _scaled(field, by)
        elif name == "style":
            fields[name] = {key: _scaled_style(key, text, by) for key, text in field.items()}
    return type(value)(**fields)


def _scaled_style(key: str, text: str, by: float) -> str:
    is_length = key in _LENGTH_STYLES and text.replace(".", "", 1).isdecimal()
    return f"{_multiplied(float(text), by):.12g}" if is_length else text


def _multiplied(value: Any, by: float, digits: int | None = None) -> Any:
    """Every number in it. Float noise is removed, so that edges which met still meet."""
    if isinstance(value, Mapping):
        return {key: _multiplied(part, by, digits) for key, part in value.items()}
    if isinstance(value, tuple | list):
        parts = [_multiplied(part, by, digits) for part in value]
        return getattr(value, "_make", type(value))(parts)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if digits is not None:
        return round(value * by, digits)
    exact, short = value * by, round(value * by, 6)
    return short if isclose(exact, short, rel_tol=1e-10) else exact


@contextmanager
def reporting_in(pixel: float) -> Iterator[None]:
    """While rules run, this is what `in_file_units` converts to."""
    token = _pixel.set(pixel)
    try:
        yield
    finally:
        _pixel.reset(token)


def in_file_units(lengths: _Value) -> _Value:
    """For evidence and metrics: a length in pixels, or a point, list or mapping of lengths."""
    pixel = _pixel.get()
    return lengths if pixel == 1 else _multiplied(lengths, pixel, decimals() + 2)


def decimals() -> int:
    """How many it takes to state about a tenth of a pixel in the file's units, and at least one."""
    return max(1, 1 - round(log10(_pixel.get())))
