"""Storing a revision in a payload. Of what can be edited, it holds only rectangles and fills."""

from collections.abc import Mapping

from ruleengine import Refused, Source
from ruleengine.editing.revision import Revision
from ruleengine.reading.json_patching import respelled, without

from .payload import read


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    if source.json().get("svg_text"):  # It shows the diagram as it was.
        source = Source(source.path, without(source, "svg_text"))
    data, [diagram] = source.json(), read(source)
    if reason := diagram.unread.get("coordinates"):
        raise Refused.because("output/coordinates", reason, "export the diagram again")
    for placed, element in zip(data["objects"], diagram.elements, strict=True):
        old, new = revisions[0].elements.get(element.id, (element, element))
        # Rectangles are in whole units. The y axis points up, and the page hangs below zero.
        if new.box and new.box != old.box and new.box.y >= 0:
            x, y, width, height = map(round, new.box)
            placed |= {"left": x, "top": -y, "right": x + width, "bottom": -y - height}
        if new.paint.fill != old.paint.fill:
            placed["fill"] = new.paint.fill
    return respelled(source, data)
