"""Changing what one cell stores: its style string and the numbers of its geometry."""

from collections.abc import Mapping, Sequence

from lxml import etree

from ruleengine import Point, Refused
from ruleengine.reading import xml

from .cells import Cell
from .styles import Style


def spelled(number: float, places: int = 6) -> str:
    return f"{round(number, places):z.15g}"


def restyle(cell: Cell, values: Mapping[str, str | None]) -> None:
    """Set style values where they stand, or else at the end. None removes one."""
    if any(";" in value for value in values.values() if value):
        raise Refused.because("output/style", "a style value cannot hold a semicolon")
    entries, stated = [], set()
    for entry in cell.node.get("style", "").split(";"):
        key, equals, _ = entry.partition("=")
        if not (equals and key in values):
            entries.append(entry)
        elif values[key] is not None:
            entries.append(f"{key}={values[key]}")
            stated.add(key)
    end = len(entries) - (entries[-1:] == [""])
    entries[end:end] = (f"{k}={v}" for k, v in values.items() if v is not None and k not in stated)
    if (text := ";".join(entries)) != cell.node.get("style", ""):
        cell.node.set("style", text)
        cell.style = Style(text, cell.is_edge)


def part(node: xml.Node, tag: str, name: str) -> xml.Node:
    """The child that stands as `name`. It is made if there is none."""
    found = node.findall(f"*[@as='{name}']")
    return found[-1] if found else etree.SubElement(node, tag, {"as": name})


def geometry_of(cell: Cell) -> xml.Node:
    return part(cell.node, "mxGeometry", "geometry")


def store(node: xml.Node, **numbers: float) -> None:
    """A number that is already right keeps its spelling, and a zero may go unsaid."""
    for name, number in numbers.items():
        if abs(xml.number(node, name) - number) > 1e-6:
            node.set(name, spelled(number))


def shift(node: xml.Node, dx: float, dy: float) -> None:
    store(node, x=xml.number(node, "x") + dx, y=xml.number(node, "y") + dy)


def shift_vertex(cell: Cell, dx: float, dy: float) -> None:
    """One that is placed in shares of its parent is moved by its offset."""
    if not (dx or dy):
        return
    geometry = geometry_of(cell)
    is_relative = cell.geometry and cell.geometry.relative and cell.up
    shift(part(geometry, "mxPoint", "offset") if is_relative else geometry, dx, dy)


def shift_edge(edge: Cell, dx: float, dy: float) -> None:
    for point in edge.node.iterfind("mxGeometry//mxPoint") if dx or dy else ():
        if point.get("as") != "offset":
            shift(point, dx, dy)


def set_waypoints(edge: Cell, points: Sequence[Point]) -> None:
    geometry = geometry_of(edge)
    array = part(geometry, "Array", "points")
    nodes = array.findall("mxPoint")
    nodes += [etree.SubElement(array, "mxPoint") for _ in points[len(nodes) :]]
    for node, (x, y) in zip(nodes, points, strict=False):
        store(node, x=round(x, 2), y=round(y, 2))
    for node in nodes[len(points) :]:
        array.remove(node)
    if not points:
        geometry.remove(array)
