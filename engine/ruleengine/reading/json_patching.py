"""Writing changed JSON back as it was spelled, so that only the changes show in a diff."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..files.source import Source
from .xml_patching import codec_of

_BETWEEN = re.compile(r"[\s\ufeff,:]*")
_LINE_BREAK = re.compile(r"\r?\n[ \t]*")
_DECODER = json.JSONDecoder()


def respelled(source: Source, data: Any) -> bytes:
    """The file changed to hold `data`, which may have new values and new keys, but lacks no key."""
    codec = codec_of(source.data)
    text, pieces, at = source.data.decode(codec), list[str](), 0
    for start, end, new in _replacements(text, _skip(text, 0), source.json(), data):
        pieces += (text[at:start], new)
        at = end
    return "".join((*pieces, text[at:])).encode(codec)


def without(source: Source, key: str) -> bytes:
    """The file less one of its several top-level keys."""
    codec = codec_of(source.data)
    text = source.data.decode(codec)
    spans = list(_members(text, _skip(text, 0)))
    at = 2 * list(source.json()).index(key)
    # The comma before it goes too, or else the one after it.
    start, end = (spans[at - 1][1], spans[at + 1][1]) if at else (spans[0][0], spans[2][0])
    return (text[:start] + text[end:]).encode(codec)


def reordered(source: Source, key: str, order: Sequence[int]) -> bytes:
    """The file with the values of the list under its top-level `key` in this order, by index."""
    codec = codec_of(source.data)
    text, pieces, at = source.data.decode(codec), list[str](), 0
    values = dict(zip(source.json(), list(_members(text, _skip(text, 0)))[1::2], strict=True))
    spans = list(_members(text, values[key][0]))
    for (start, end), index in zip(spans, order, strict=True):
        pieces += (text[at:start], text[slice(*spans[index])])
        at = end
    return "".join((*pieces, text[at:])).encode(codec)


def tidy(number: float) -> float:
    """Without the noise of arithmetic, and whole if it can be."""
    number = float(f"{round(number, 12):.12g}")
    return int(number) if number == int(number) else number


def _replacements(text: str, start: int, old: Any, new: Any) -> Iterator[tuple[int, int, str]]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and old:
        spans = list(_members(text, start))
        for key, (at, _) in zip(old, spans[1::2], strict=True):
            yield from _replacements(text, at, old[key], new[key])
        if added := {key: value for key, value in new.items() if key not in old}:
            yield spans[-1][1], spans[-1][1], f", {json.dumps(added)[1:-1]}"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for (at, _), was, now in zip(_members(text, start), old, new, strict=True):
            yield from _replacements(text, at, was, now)
    else:
        end = _DECODER.raw_decode(text, start)[1]
        yield start, end, _indented_like(text[start:end], new)


def _indented_like(old: str, value: Any) -> str:
    """A value that replaces one of several lines has its indentation and its line ends."""
    if len(breaks := _LINE_BREAK.findall(old)) < 2:
        return json.dumps(value)
    return json.dumps(value, indent=breaks[0].removeprefix(breaks[-1]).strip("\r\n")).replace(
        "\n", breaks[-1]
    )


def _members(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where an array's values are, or an object's keys and values by turns."""
    end = start + 1
    while text[at := _skip(text, end)] not in "]}":
        yield at, (end := _DECODER.raw_decode(text, at)[1])


def _skip(text: str, at: int) -> int:
    return found.end() if (found := _BETWEEN.match(text, at)) else at
