"""The native JSON format, which is the model written out: see docs/native-format.md."""

from collections.abc import Iterator
from typing import Any, Literal

from attrs import evolve, frozen

from ruleengine import TRAITS, Diagram, NotADiagram, Problem, Source, limits, unknown
from ruleengine.reading.colors import color
from ruleengine.reading.steps import loaded

_PROPERTY_KEYS = ("ref", "features", "text")
_LACKS = {"orphan": "layer", "leftover": "ends", "undeclared": "declaration", "left-out": "drawing"}
"""Format version 1 also has these as traits."""


@frozen
class _Document:
    version: Literal[1]
    diagrams: tuple[Diagram, ...]
    failures: Any = None


def read(source: Source) -> tuple[Diagram, ...]:
    data = source.json()
    if not isinstance(diagrams := data.get("diagrams"), list) or not _is_ours(diagrams):
        raise NotADiagram('native JSON has a list of objects under "diagrams"')
    if "version" not in data:
        raise NotADiagram('native JSON needs "version": 1')
    limits.enforce(len(diagrams), limits.DIAGRAMS, "the number of diagrams")
    limits.enforce(sum(map(_size, diagrams)), limits.ITEMS, "the number of elements and links")
    problems: list[Problem] = []
    for pointer, diagram in _entries(data, "diagrams", ""):
        problems += _tidy_diagram(diagram, pointer)
    return loaded(data, _Document, problems).diagrams


def _is_ours(diagrams: list[Any]) -> bool:
    """Other programs list the names of their files under the same key."""
    return not diagrams or not all(isinstance(each, str) for each in diagrams)


def _size(diagram: Any) -> int:
    lists = map(diagram.get, ("elements", "links")) if isinstance(diagram, dict) else ()
    return sum(len(each) for each in lists if isinstance(each, list))


def _entries(holder: Any, key: str, pointer: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The objects in a list, with pointers. `load` reports what has the wrong type."""
    entries = holder.get(key) if isinstance(holder, dict) else None
    for number, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, dict):
            yield f"{pointer}/{key}/{number}", entry


def _tidy_diagram(diagram: dict[str, Any], pointer: str) -> Iterator[Problem]:
    diagram.pop("path", None)
    diagram.pop("index", None)
    _drop_null(diagram, "name")
    yield from _tidy_colors(diagram, pointer, "background")
    for place, element in _entries(diagram, "elements", pointer):
        _gather_properties(element)
        yield from _tidy_item(element, place)
    for place, link in _entries(diagram, "links", pointer):
        _drop_null(link, "points")
        if isinstance(link.get("placed"), bool) and not link.pop("placed"):
            link.setdefault("lacks", "geometry")
        yield from _tidy_item(link, place)


def _tidy_item(item: dict[str, Any], pointer: str) -> Iterator[Problem]:
    _drop_null(item, "name")
    if isinstance(item.get("traits"), list):
        yield from _tidy_traits(item, f"{pointer}/traits")
    if isinstance(paint := item.get("paint"), dict):
        yield from _tidy_colors(paint, f"{pointer}/paint", "fill", "stroke", "gradient")
    for place, run in _entries(item.get("lettering"), "runs", f"{pointer}/lettering"):
        yield from _tidy_colors(run, place, "color", "background")


def _tidy_traits(item: dict[str, Any], pointer: str) -> Iterator[Problem]:
    for trait in [each for each in item["traits"] if isinstance(each, str)]:
        if trait in _LACKS:
            item["traits"].remove(trait)
            item["lacks"] = _LACKS[trait]
        elif trait not in TRAITS and "/" not in trait:
            problem = unknown("trait", trait, TRAITS)
            yield evolve(problem, message=f"{pointer}: {problem.message}", pointer=pointer)


def _tidy_colors(holder: dict[str, Any], pointer: str, *keys: str) -> Iterator[Problem]:
    for key in keys:
        if isinstance(css := holder.get(key), str):
            holder[key] = color(css)
            if css and not holder[key]:
                place, fix = f"{pointer}/{key}", 'give a CSS colour, "none", or null if not known'
                message = f'{place}: "{css:.40}" is not a colour'
                yield Problem("schema/format", message, pointer=place, fixes=(fix,))


def _gather_properties(element: dict[str, Any]) -> None:
    for key in _PROPERTY_KEYS:
        if key in element and isinstance(properties := element.setdefault("properties", {}), dict):
            value = element.pop(key)
            properties[key] = "" if value is None or value is False else str(value)


def _drop_null(holder: dict[str, Any], key: str) -> None:
    if holder.get(key, "") is None:
        del holder[key]
