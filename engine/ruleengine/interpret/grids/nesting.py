"""Which elements are the boxes of the map, and which holds which."""

from collections.abc import Iterator
from math import dist
from typing import NamedTuple

import numpy as np

from ..._model import Box, Element
from ...inputs.geometry import Geometry
from .arranging import arrange
from .parts import ACROSS, DOWN, TOLERANCE, Part, Tree, around, middle

_BESIDE_THE_MAP = frozenset({"legend", "note", "icon", "line"})
_MOSTLY = 0.6  # A box with this share of its area in a container has only slipped out of it.
_ALIKE = 0.15
_SWATCH = 40  # A box this small, with no words in it, is a sample of colour or a marker.


def tree_of(geometry: Geometry) -> Tree:
    parts = _parts(geometry)
    page = Part(None, Box(0, 0, 0, 0))
    holders = _holders(geometry, parts)
    for row, part in parts.items():
        (parts[holders[row]] if row in holders else page).members.append(part)
    for part in parts.values():
        part.members = [member for member in part.members if not _is_title_bar(member, part)]
    members, beside = _without_asides(page.members)
    page = Part(None, around(members) if members else page.box)
    page.members = members
    tree = Tree([page], [part.named for part in beside])
    for owner in tree.parts:
        if owner.members and not arrange(owner):
            tree.loose += (member.named for member in owner.members if member.element)
        depth = owner.level[0] + (owner.element is not None)
        for member, sort in _sorts(owner):
            member.owner, member.level = owner, (depth, sort)
        tree.parts += owner.members
    return tree


def _sorts(owner: Part) -> Iterator[tuple[Part, str]]:
    """Each member is compared only with parts of its sort."""
    has_containers = any(member.is_container for member in owner.members)
    headers, has_labels = _headers(owner), not all(member.heading for member in owner.members)
    for part in owner.members:
        if not part.is_tile:
            yield part, "container" if part.element else "cell"
        elif part in headers:
            yield part, "header"
        elif part.heading and has_labels:
            yield part, "card"
        else:
            yield part, "tile among containers" if has_containers else "tile"


def _is_title_bar(part: Part, owner: Part) -> bool:
    """A strip along the whole top or left side of a container."""
    is_in_the_corner = dist(part.start, owner.start) <= TOLERANCE
    return (part.is_tile and is_in_the_corner) and any(
        abs(part.size[axis] - owner.size[axis]) <= TOLERANCE for axis in (ACROSS, DOWN)
    )


def _headers(owner: Part) -> set[Part]:
    """The tiles of the first row or the first column, where all of them stand out from the rest."""
    tiles = {part: part.element for part in owner.members if part.element and part.is_tile}
    if not owner.rows or len({_type(element) for element in tiles.values()}) < 2:
        return set()
    looks = {part: _Look(*_type(element), element.paint.fill) for part, element in tiles.items()}
    body = [looks[p] for row in owner.rows[1:] or owner.rows for p in row[1:] or row if p in looks]
    if not body:
        return set()
    size, has_bold = middle(look.size for look in body), any(look.is_bold for look in body)
    fills = {look.fill for look in body}
    outstanding = {
        part
        for part, look in looks.items()
        if (look.is_bold and not has_bold) or (look.size > size and look.fill not in fills)
    }
    edges = owner.rows[0], [row[0] for row in owner.rows], [row[0] for row in owner.rows[1:]]
    return {part for edge in edges if outstanding.issuperset(edge) for part in edge}


class _Look(NamedTuple):
    size: float
    is_bold: bool
    fill: str | None


def _type(element: Element) -> tuple[float, bool]:
    """The size of a label's first words, and whether they are bold."""
    runs = element.lettering.runs
    return (runs[0].size, runs[0].bold) if runs else (0, False)


def _parts(geometry: Geometry) -> dict[int, Part]:
    """By their rows in the geometry."""
    parts, headings, frames = {}, _headings(geometry), _frames(geometry)
    for row, element in enumerate(geometry.elements):
        if (
            element.box
            and element.box.area
            and (row in frames or _is_box(element, row in headings))
        ):
            parts[row] = Part(element, element.box)
            parts[row].heading = "" if element.name else headings.get(row, "")
    return parts


def _frames(geometry: Geometry) -> set[int]:
    """Notes and other text whose outline is drawn round containers."""
    outer, inner = geometry.by_size
    is_framed = geometry.where(lambda e: e.role == "text" and e.paint.stroke not in (None, "none"))
    pairs = is_framed[outer] & geometry.where(lambda e: e.role == "container")[inner]
    return set(outer[pairs][geometry.holds(outer[pairs], inner[pairs])].tolist())


def _headings(geometry: Geometry) -> dict[int, str]:
    """The topmost text in each element that frames some."""
    outer, inner = geometry.nests
    framed = geometry.where(lambda e: e.name and e.role in ("text", "attachment"))[inner]
    pairs = zip(outer[framed].tolist(), inner[framed].tolist(), strict=True)
    lowest_first = sorted(pairs, key=lambda pair: -geometry.boxes[pair[1]].y)
    return {frame: geometry.elements[text].name for frame, text in lowest_first}


def _is_box(element: Element, frames_text: bool) -> bool:
    lettering, is_container = element.lettering, element.role == "container"
    if {*element.traits, element.symbol} & _BESIDE_THE_MAP or element.rotation:
        return False
    if (lettering.caption or lettering.rotation) and not is_container:
        return False  # An icon or a side title.
    if not (element.name or frames_text) and element.box and max(element.box[2:]) <= _SWATCH:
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
    inside = {part: bool(part.members or part.heading) or belongs(part) for part in members}
    return [p for p in members if inside[p]], [p for p in members if not inside[p]]
