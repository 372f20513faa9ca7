"""Mermaid's markers are named for their meaning, and half of some lies hidden under the box."""

from ruleengine import Head

from ..draft import Wire

_BY_NAME: dict[str, Head] = {
    "aggregation": "hollow-diamond",
    "composition": "filled-diamond",
    "extension": "hollow-triangle",
    "dependency": "open",
    "lollipop": "hollow-circle",
    "contains": "other",
    "onlyone": "exactly-one",
    "zeroorone": "zero-or-one",
    "oneormore": "one-or-many",
    "zeroormore": "zero-or-many",
    "filledhead": "open",  # Of an asynchronous message.
}


def name_heads(wire: Wire) -> Wire:
    for end, marker in zip(wire.ends, wire.figure.markers, strict=True):
        if marker is not None:
            name = marker.get("id", "").lower().replace("_", "").replace("-", "")
            end.head = next((head for word, head in _BY_NAME.items() if word in name), end.head)
    return wire
