"""A scene's JSON as checked records. Generators leave much out, hence the defaults."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import Any, NamedTuple

from attrs import fields_dict, frozen

from ruleengine import Point, Refused, Source, limits
from ruleengine.reading import load

from .embedded import unpacked

_ELEMENTS = re.compile(r'"elements"\s*:\s*\[')
_OLD_FONT = re.compile(r"(\d{1,4}(?:\.\d+)?)px (.+)")
_VIRGIL, _CASCADIA = 1, 3
_OF_A_LABEL = ("text", "fontSize", "fontFamily", "strokeColor")
_OF_A_FULL_SCENE = frozenset({"seed", "versionNonce"})
_NEXT = re.compile(r"[\s,]*")


@frozen
class SceneEntry:
    """One element, under the format's own names."""

    type: str
    id: str
    x: float = 0
    y: float = 0
    width: float | None = None
    height: float | None = None
    angle: float = 0
    isDeleted: bool = False
    locked: bool = False
    strokeColor: str = "#1e1e1e"
    backgroundColor: str = "transparent"
    fillStyle: str = "solid"
    strokeStyle: str = "solid"
    strokeWidth: float = 2
    opacity: float = 100
    groupIds: tuple[str, ...] = ()
    frameId: str | None = None
    name: str = ""
    link: str = ""
    text: str = ""
    originalText: str = ""
    containerId: str | None = None
    fontSize: float = 20
    fontFamily: int = 5
    lineHeight: float = 0
    textAlign: str = "left"
    labelPosition: float | None = None
    points: tuple[Point, ...] = ()
    elbowed: bool = False
    startArrowhead: str = ""
    endArrowhead: str = ""
    # The rest gather what the format's versions spell in several ways.
    rounded: bool = False
    start: str | None = None
    end: str | None = None
    label: "SceneEntry | None" = None
    """Text that the editor will bind to this, in the skeleton form that generators write."""
    line: int | None = None
    position: int = 0
    """In the file's list of elements."""


@frozen
class _Listing:
    elements: tuple[SceneEntry, ...]


class Scene(NamedTuple):
    elements: list[SceneEntry]
    background: str


_FIELDS = frozenset(fields_dict(SceneEntry))


def scene_in(source: Source) -> Scene:
    packed = unpacked(source)
    data = packed.json()
    if not isinstance(data, dict) or not isinstance(listed := data.get("elements"), list):
        message, fix = '"elements" is not a list', "save the scene again"
        raise Refused.because("schema/type", message, fix, pointer="/elements")
    limits.enforce(len(listed), limits.ITEMS, "the number of elements")
    lines = _lines(source.text()) if packed is source else repeat(None)
    tidied = [_tidied(given, index, next(lines, None)) for index, given in enumerate(listed)]
    entries = load({"elements": tidied}, _Listing).elements
    background = _inside(data.get("appState"), "viewBackgroundColor")
    return Scene(
        [entry for entry in entries if not entry.isDeleted],
        background if isinstance(background, str) else "#ffffff",
    )


def _tidied(given: Any, index: int, line: int | None) -> Any:
    if not isinstance(given, Mapping):
        return given
    entry = {"endArrowhead": "arrow"} | {key: given[key] for key in _FIELDS & given.keys()}
    # The editor takes these for unset if they are empty.
    entry |= {
        key: entry.get(key) or None for key in ("strokeColor", "backgroundColor", "fillStyle")
    }
    if old_font := _OLD_FONT.fullmatch(str(given.get("font"))):
        entry["fontSize"] = float(old_font[1])
        entry["fontFamily"] = _CASCADIA if "Casc" in old_font[2] else _VIRGIL
    entry["id"], entry["line"] = str(given.get("id", f"#{index}")), line
    entry["position"] = index
    entry["rounded"] = bool(given.get("roundness")) or given.get("strokeSharpness") == "round"
    for end in ("start", "end"):
        bound = _inside(given.get(f"{end}Binding"), "elementId")
        entry[end] = bound or _inside(given.get(end), "id")
    if isinstance(points := given.get("points"), list):  # Old strokes add the pen's pressure.
        entry["points"] = [point[:2] if isinstance(point, list) else point for point in points]
    label = entry.pop("label", None)
    if label and not _OF_A_FULL_SCENE.isdisjoint(given):  # The editor ignores its `label`.
        words = _inside(label, "text") or label
        entry["text"] = entry.get("text") or (words if isinstance(words, str) else None)
    elif isinstance(label, Mapping):
        own = {key: label[key] for key in _OF_A_LABEL if label.get(key) is not None}
        entry["label"] = {"type": "text", "id": entry["id"], "textAlign": "center"} | own
    return {key: value for key, value in sorted(entry.items()) if value is not None}


def _inside(holder: Any, key: str) -> Any:
    return holder.get(key) if isinstance(holder, Mapping) else None


def _lines(text: str) -> Iterator[int]:
    """The line on which each element starts, in text that is known to be JSON."""
    found = _ELEMENTS.search(text)
    line, counted, at = 1, 0, found.end() if found else 0
    decoder = json.JSONDecoder()
    while found and (gap := _NEXT.match(text, at)) and text[gap.end()] != "]":
        line += text.count("\n", counted, gap.end())
        yield line
        counted = gap.end()
        _, at = decoder.raw_decode(text, counted)
