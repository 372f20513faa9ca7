"""Storing revisions in a BPMN file. Only its diagram interchange changes, and never its model."""

import math
from collections.abc import Mapping, Sequence

from lxml import etree

from ruleengine import Box, Element, Link, Point, Source
from ruleengine.editing.revision import Revision
from ruleengine.reading import xml
from ruleengine.reading.xml import Node
from ruleengine.reading.xml_patching import Spelling, set_number

from . import labels, notation
from .model import ProcessModel
from .plane import Plane, bounds_of

_DC = "http://www.omg.org/spec/DD/20100524/DC"
_DI = "http://www.omg.org/spec/DD/20100524/DI"
_SAME_PLACE = 1


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    root = xml.parse(source.data)
    spelling, model = Spelling(source.data, root), ProcessModel(root)
    diagrams = root.findall("{*}BPMNDiagram")
    for index, revision in revisions.items():
        nodes = {each.id: each.node for each in reversed(Plane(diagrams[index], model).drawings)}
        for id in revision.elements.keys() & nodes.keys():
            _store_shape(nodes[id], *revision.elements[id])
        for id in revision.links.keys() & nodes.keys():
            _store_edge(nodes[id], *revision.links[id])
    return spelling.written()


def _store_shape(shape: Node, old: Element, new: Element) -> None:
    if not (old.box and new.box):
        return
    _store_bounds(shape, new.box)
    boxes = (old.box, new.box) if new.lettering.caption else ()
    usual = [labels.caption_centre(notation.figure(new.kind), box) for box in boxes]
    _store_label(shape, old.label_box or old.box, new.label_box or new.box, usual)


def _store_edge(edge: Node, old: Link, new: Link) -> None:
    if len(new.points) < 2:
        return
    if new.points != old.points:
        _store_waypoints(edge, new.points)
    if old.label_box and new.label_box:
        usual = [labels.beside(link.points) for link in (old, new)]
        _store_label(edge, old.label_box, new.label_box, usual)


def _store_waypoints(edge: Node, points: Sequence[Point]) -> None:
    waypoints = edge.findall("{*}waypoint")
    while len(waypoints) > len(points):
        edge.remove(waypoints.pop(-2))
    while len(waypoints) < len(points):
        added = _made(edge, _DI, "waypoint", "di")
        if waypoints:
            waypoints[-1].addnext(added)
        else:
            edge.insert(len(edge.findall("{*}extension")), added)
        waypoints.append(added)
    for waypoint, point in zip(waypoints, points, strict=True):
        _store_numbers(waypoint, "xy", point)


def _store_label(drawing: Node, before: Box, after: Box, usual: Sequence[Point] = ()) -> None:
    """Move a label's bounds as its text has moved.

    `usual` is where its centre was, and would now be, if it has no bounds. It gets some only once
    it leaves that place.
    """
    (x0, y0), (x1, y1) = before.centre, after.centre
    label = drawing.find("{*}BPMNLabel")
    if label is not None and (stored := bounds_of(label)):
        _store_bounds(label, stored.moved(x1 - x0, y1 - y0))
    elif usual:
        area = labels.area_at(usual[0]).moved(x1 - x0, y1 - y0)
        if math.dist(area.centre, usual[1]) > _SAME_PLACE:
            if label is None:
                label = etree.SubElement(
                    drawing, etree.QName(etree.QName(drawing).namespace, "BPMNLabel")
                )
            _store_bounds(label, area)


def _store_bounds(holder: Node, box: Box) -> None:
    if (bounds := holder.find("{*}Bounds")) is None:
        holder.append(bounds := _made(holder, _DC, "Bounds", "dc"))
    _store_numbers(bounds, Box._fields, box)


def _store_numbers(node: Node, names: Sequence[str], values: Sequence[float]) -> None:
    for name, value in zip(names, values, strict=True):
        node.set(name, node.get(name, "0"))  # The schema requires each, even if it is 0.
        set_number(node, name, value)


def _made(parent: Node, namespace: str, name: str, prefix: str) -> Node:
    """`prefix` is used only if the namespace has none yet."""
    return parent.makeelement(f"{{{namespace}}}{name}", nsmap={prefix: namespace})
