"""Making edits to a payload. Of what can be edited, it stores only rectangles and fills."""

from collections.abc import Mapping, Sequence

from ruleengine import Edit, Refused, Source, edited
from ruleengine.reading.json_patching import respelled

from .payload import read


def write(source: Source, edits: Mapping[int, Sequence[Edit]]) -> bytes:
    data, [before] = source.json(), read(source)
    if reason := before.unread.get("coordinates"):
        raise Refused.because("output/coordinates", reason, "export the diagram again")
    after = edited(before, edits.get(0, ()))
    for placed, old, new in zip(data["objects"], before.elements, after.elements, strict=True):
        if new.box and new.box != old.box:
            # Rectangles are in whole units. The y axis points up, and the page hangs below zero.
            x, y, width, height = map(round, new.box)
            if y < 0:
                continue
            placed |= {"left": x, "top": -y, "right": x + width, "bottom": -y - height}
        if new.paint.fill != old.paint.fill:
            placed["fill"] = new.paint.fill
    return respelled(source, data)
