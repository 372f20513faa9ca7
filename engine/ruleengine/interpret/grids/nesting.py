"""Which elements are the boxes of the map, and which holds which."""

import numpy as np

from ..._model import Box, Element
from ...inputs.geometry import Geometry
from .arranging import arrange
from .parts import ACROSS, DOWN, Part, Tree, around

_BESIDE_THE_MAP = frozenset({"legend", "note", "icon", "line"})
_MOSTLY = 0.6  # A box with this share of its area in a container has only slipped out of it.
_ALIKE = 0.15


def tree_of(geometry: Geometry) -> Tree:
    parts = _parts(geometry)
    page = Part(None, Box(0, 0, 0, 0))
    holders = _holders(geometry, parts)
    for row, part in parts.items():
        (parts[holders[row]] if row in holders else page).members.append(part)
    members, beside = _without_asides(page.members)
    page = Part(None, around(members) if members else page.box)
    page.members = members
    tree = Tree([page], [part.element for part in beside if part.element])
    for owner in tree.parts:
        if owner.members and not arrange(owner):
            tree.loose += (member.element for member in owner.members if member.element)
        depth = owner.level[0] + (owner.element is not None)
        has_containers = any(member.is_container for member in owner.members)
        for member in owner.members:
            member.owner, member.level = owner, (depth, _sort_of(member, has_containers))
        tree.parts += owner.members
    return tree


def _sort_of(part: Part, has_containers: bool) -> str:
    if part.is_tile:
        return "tile among containers" if has_containers else "tile"
    return "container" if part.element else "cell"


def _parts(geometry: Geometry) -> dict[int, Part]:
    """By their rows in the geometry."""
    parts, headings = {}, _headings(geometry)
    for row, element in enumerate(geometry.elements):
        if element.box and element.box.area and _is_box(element, row in headings):
            parts[row] = Part(element, element.box)
            parts[row].heading = "" if element.name else headings.get(row, "")
    return parts


def _headings(geometry: Geometry) -> dict[int, str]:
    """The topmost text in each element that frames some."""
    outer, inner = geometry.nests
    framed = geometry.where(lambda e: e.name and e.role in ("text", "attachment"))[inner]
    pairs = zip(outer[framed].tolist(), inner[framed].tolist(), strict=True)
    lowest_first = sorted(pairs, key=lambda pair: -geometry.boxes[pair[1]].y)
    return {frame: geometry.elements[text].name for frame, text in lowest_first}


def _is_box(element: Element, frames_text: bool) -> bool:
    if element.traits & _BESIDE_THE_MAP or element.rotation or element.lettering.caption:
        return False
    if element.role == "decoration":
        return frames_text and element.paint.stroke not in (None, "none")
    is_seen = element.name or element.paint.fill != "none" or element.paint.stroke != "none"
    return element.role in ("node", "container") and bool(is_seen)


def _holders(geometry: Geometry, parts: dict[int, Part]) -> dict[int, int]:
    """The smallest box that each lies in. A container also holds what sticks out of it a little."""
    is_part = np.zeros(len(geometry.elements), bool)
    is_part[list(parts)] = True
    outer, inner = geometry.by_size
    both = is_part[outer] & is_part[inner] & (geometry.areas[outer] > geometry.areas[inner])
    outer, inner = outer[both], inner[both]
    first, second = geometry.bounds[outer], geometry.bounds[inner]
    shared = np.minimum(first[:, 2:], second[:, 2:]) - np.maximum(first[:, :2], second[:, :2])
    is_mostly_in = shared.prod(1) >= _MOSTLY * geometry.areas[inner]
    is_container = geometry.where(lambda element: element.role == "container")
    held = geometry.holds(outer, inner) | (is_mostly_in & is_container[outer])
    largest_first = np.argsort(-geometry.areas[outer[held]], kind="stable")
    pairs = inner[held][largest_first].tolist(), outer[held][largest_first].tolist()
    return dict(zip(*pairs, strict=True))


def _without_asides(members: list[Part]) -> tuple[list[Part], list[Part]]:
    """A box beside the domains is part of the map only if it is as wide or as high as one."""
    sizes = {part.size for part in members if part.members}

    def belongs(part: Part) -> bool:
        return any(
            abs(part.size[axis] - size[axis]) <= _ALIKE * size[axis]
            for size in sizes
            for axis in (ACROSS, DOWN)
        )

    if not sizes:
        return members, []
    inside = {part: bool(part.members) or belongs(part) for part in members}
    return [p for p in members if inside[p]], [p for p in members if not inside[p]]
