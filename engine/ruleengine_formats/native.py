"""The native JSON format, which is the model written out: see docs/native-format.md."""

from collections.abc import Callable
from typing import Any, Literal

from attrs import frozen

from ruleengine import Diagram, NotADiagram, Refused, Source, load

from .colors import color

_COLOR_KEYS = ("fill", "stroke", "gradient")
_PROPERTY_KEYS = ("ref", "features", "text")


@frozen
class _Document:
    version: Literal[1]
    diagrams: tuple[Diagram, ...]
    failures: Any = None


def read(source: Source) -> tuple[Diagram, ...]:
    try:
        data = source.json()
    except Refused as refusal:
        raise refusal if source.mentions('"version"') else NotADiagram(refusal) from None
    if "diagrams" not in data:
        raise NotADiagram("it is JSON of another kind")
    if "version" not in data:
        raise NotADiagram('native JSON needs "version": 1')
    _for_each(data, "diagrams", _tidy_diagram)
    return load(data, _Document).diagrams


def _for_each(holder: dict[str, Any], key: str, tidy: Callable[[dict[str, Any]], None]) -> None:
    """Whatever has the wrong type is left for `load` to report."""
    for entry in entries if isinstance(entries := holder.get(key), list) else ():
        if isinstance(entry, dict):
            if entry.get("name", "") is None:
                del entry["name"]
            tidy(entry)


def _tidy_diagram(diagram: dict[str, Any]) -> None:
    diagram.pop("path", None)
    diagram.pop("index", None)
    _for_each(diagram, "elements", _tidy_element)
    _for_each(diagram, "links", _tidy_link)


def _tidy_paint(item: dict[str, Any]) -> None:
    if isinstance(paint := item.get("paint"), dict):
        for key in _COLOR_KEYS:
            if isinstance(css := paint.get(key), str):
                paint[key] = color(css)


def _tidy_element(element: dict[str, Any]) -> None:
    _tidy_paint(element)
    for key in _PROPERTY_KEYS:
        if key in element and isinstance(properties := element.setdefault("properties", {}), dict):
            value = element.pop(key)
            properties[key] = "" if value is None or value is False else str(value)


def _tidy_link(link: dict[str, Any]) -> None:
    _tidy_paint(link)
    if link.get("points", ()) is None:
        del link["points"]
