"""Edits to a shape's XML. An attribute whose value is already right is not rewritten."""

from collections.abc import Sequence

from lxml import etree

from ruleengine.reading import xml
from ruleengine.reading.drawingml import (
    ANGLES_PER_DEGREE,
    EMU_PER_PIXEL,
    PIXELS_PER_POINT,
    WHOLE,
    attribute,
    every,
    find,
    is_on,
)
from ruleengine.reading.xml import Node

from .frames import Transform, frame_of
from .labels import BodyProperties
from .shapes import SlideShape

_FULL_TURN = 360 * ANGLES_PER_DEGREE


def store_frame(shape: SlideShape, frame: Transform) -> None:
    """`frame` is on the slide. A placeholder that inherits its place is given one of its own."""
    if (xfrm := shape.parts.get("xfrm")) is None:
        xfrm = _child(shape.parts["spPr"], "xfrm", 0)
    box, rotation, flip_h, flip_v = shape.context.from_slide(frame)
    offset, extent = _child(xfrm, "off", 0), _child(xfrm, "ext", 1)
    for node, name, length in zip(
        (offset, offset, extent, extent), ("x", "y", "cx", "cy"), box, strict=True
    ):
        if node.get(name) is None or abs(xml.number(node, name) - length * EMU_PER_PIXEL) >= 1:
            node.set(name, str(round(length * EMU_PER_PIXEL)))
    if abs(frame_of(xfrm).rotation - rotation) * ANGLES_PER_DEGREE >= 1:
        xfrm.set("rot", str(round(rotation * ANGLES_PER_DEGREE) % _FULL_TURN))
    for name, is_flipped in ("flipH", flip_h), ("flipV", flip_v):
        if is_flipped != is_on(xfrm.get(name)):
            xfrm.set(name, str(int(is_flipped)))


def store_preset(shape: SlideShape, name: str, adjustments: Sequence[float]) -> None:
    """The adjustments are shares of 1."""
    geometry = _child(shape.parts["spPr"], "prstGeom", 1)
    geometry.set("prst", name)
    guides = _child(geometry, "avLst", 0) if adjustments else find(geometry, "avLst")
    if guides is None:
        return
    old = {guide.get("name"): guide for guide in every(guides)}
    for index, value in enumerate(adjustments):
        if (guide := old.pop(f"adj{index + 1}", None)) is None:
            guides.insert(index, guide := _made(guides, "gd"))
        guide.set("name", f"adj{index + 1}")
        guide.set("fmla", f"val {round(value * WHOLE)}")
    for guide in old.values():
        guides.remove(guide)


def store_font_size(shape: SlideShape, size: float) -> None:
    """For the runs that state the same size as the first, so a smaller subtitle stays smaller."""
    body = shape.parts.get("txBody")
    runs = [run for paragraph in every(body, "p") for run in every(paragraph, "r")]
    stated = [attribute(find(run, "rPr"), "sz") for run in runs]
    scale = BodyProperties(shape).font_scale
    for run, own in zip(runs, stated, strict=True):
        if own == stated[0]:
            _child(run, "rPr", 0).set("sz", str(round(size / scale / PIXELS_PER_POINT * 100)))


def store_font_scale(shape: SlideShape, scale: float) -> None:
    """As the option "Shrink text on overflow" does. The runs keep their sizes."""
    body = _child(shape.parts["txBody"], "bodyPr", 0)
    for other in (*every(body, "noAutofit"), *every(body, "spAutoFit")):
        body.remove(other)
    autofit = _child(body, "normAutofit", len(every(body, "prstTxWarp")))
    autofit.set("fontScale", str(round(scale * WHOLE)))


def _child(parent: Node, name: str, index: int) -> Node:
    """It is added at this index if it is not there."""
    if (child := find(parent, name)) is None:
        parent.insert(index, child := _made(parent, name))
    return child


def _made(parent: Node, name: str) -> Node:
    """An element of DrawingML, whose namespace is declared again if the part has not done so."""
    spaces = (uri for uri in parent.nsmap.values() if uri.endswith("main") and "/drawingml/" in uri)
    uri = next(spaces, "http://schemas.openxmlformats.org/drawingml/2006/main")
    return etree.Element(f"{{{uri}}}{name}", nsmap={"a": uri})
