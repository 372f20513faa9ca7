"""The pack's own input: a diagram's elements, read in the terms of C4."""

from typing import NamedTuple

from ruleengine import Element, Geometry, Item, NotSupplied, provider

# The first of these that a type contains is its level: "ContainerScopeBoundary" is a boundary.
_LEVELS = ("title", "boundary", "person", "component", "container", "system")
# What the palette's shapes say until their author changes it.
_PLACEHOLDERS = ("e.g. ", "description of ")


class Part(NamedTuple):
    element: Element
    level: str | None
    boundary: str | None
    """Whether the nearest boundary around it is that of a "container" or a "system", if any."""


class C4Model(NamedTuple):
    parts: list[Part]


def stated(item: Item, key: str) -> str:
    """A C4 property, unless it is blank or still the palette's placeholder."""
    value = item.properties.get(key, "").strip()
    return "" if value.lower().startswith(_PLACEHOLDERS) else value


def level_of(element: Element) -> str | None:
    # The palette's database, bus, browser and microservice hold their name in c4Type.
    types = (stated(element, key).lower() for key in ("c4Container", "c4Type"))
    return next((level for said in types for level in _LEVELS if level in said), None)


@provider
def c4_model(geometry: Geometry) -> C4Model:
    if not any(key.startswith("c4") for shape in geometry.elements for key in shape.properties):
        raise NotSupplied("no element has a C4 property")
    parts = []
    for row, element in enumerate(geometry.elements):
        level = level_of(element)
        is_box = element.role == "node" and element.name and "legend" not in element.traits
        if level not in ("title", "boundary") and (level or is_box):
            parts.append(Part(element, level, _boundary(geometry, row)))
    return C4Model(parts)


def _boundary(geometry: Geometry, row: int) -> str | None:
    while (row := int(geometry.holders[row])) >= 0:
        if level_of(holder := geometry.elements[row]) == "boundary":
            return "container" if "container" in stated(holder, "c4Type").lower() else "system"
    return None
