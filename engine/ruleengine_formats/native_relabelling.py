"""New text for the labels of a native JSON file."""

from collections.abc import Mapping
from typing import Any

from ruleengine import Source
from ruleengine.reading.json_patching import respelled


def relabel(source: Source, texts: Mapping[int, Mapping[str | None, str]]) -> bytes:
    data = source.json()
    for index, new in texts.items():
        diagram = data["diagrams"][index]
        if None in new:
            diagram["name"] = new[None]
        for item in (*diagram.get("elements", ()), *diagram.get("links", ())):
            if item["id"] in new:
                _rename(item, new[item["id"]])
    return respelled(source, data)


def _rename(item: dict[str, Any], text: str) -> None:
    """The old label's size does not apply to the new text, so the size becomes unknown."""
    item["name"] = text
    if "label_box" in item:
        item["label_box"] = None
    if "runs" in item.get("lettering", ()):
        item["lettering"]["runs"] = []
