"""Work out from the picture what each element is for, where its file does not say.

A reader gives the roles that its format states and leaves the rest as "node". Each step here picks
out some of those, so the order of the steps matters.
"""

from typing import Any

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from ruleengine import Diagram, Element, Geometry, Indices, Link, Role, Routes

from .legends import with_legends

Flags = NDArray[np.bool_]

_BADGE = 48  # The longest side of a badge or a small icon.
_BADGE_SHARE = 1 / 3  # Of its host's area.
_PORT = 24  # The longest side of a port, and the height of a pill.
_THIN = 12  # Bars and dots are no thicker.
_STACK_STEP = 20  # How far a card peeps out from behind the next.


def infer_roles(diagram: Diagram) -> Diagram:
    """The diagram with roles and hosts for its elements, and with its free lines marked."""
    scene = _Scene(Geometry(diagram))
    scene.find_unpainted()
    scene.find_marks()
    scene.find_badges()
    scene.find_tags_on_links()
    scene.find_stacks()
    scene.find_containers()
    scene.find_decoration()
    scene.find_plates()
    elements = tuple(
        evolve(element, **found) if (found := scene.found.get(id(element))) else element
        for element in diagram.elements
    )
    return with_legends(
        evolve(diagram, elements=elements, links=tuple(map(_marked, diagram.links)))
    )


class _Scene:
    """Arrays have a row for each element of the geometry."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.found: dict[int, dict[str, Any]] = {}
        self.roles = np.array([element.role for element in geometry.elements], "U10")
        self.open = geometry.where(lambda e: e.role == "node" and not e.host)
        self.labelled = geometry.where(lambda e: e.name.strip())
        self.linked = geometry.linked
        self.icon = geometry.where(lambda e: "icon" in e.traits)
        self.pill = geometry.where(_is_pill)
        sides = np.array([box[2:] for box in geometry.boxes]).reshape(-1, 2)
        self.thickness, self.length = sides.min(1), sides.max(1)
        round_ = geometry.where(lambda e: e.shape != "rectangle")
        self.badge = (self.length <= _BADGE) & (self.icon | round_ | ~self.labelled)
        self.badge |= self.length <= _PORT

    def find_unpainted(self) -> None:
        """With neither fill nor outline, only a label is left to see."""
        bare = self.geometry.where(lambda e: e.paint.fill == e.paint.stroke == "none") & ~self.icon
        self._assign("text", bare & self.labelled)
        self._assign("decoration", bare)

    def find_marks(self) -> None:
        """Junction dots and thin bars are parts of the lines that meet at them."""
        self._assign("decoration", (self.thickness <= _THIN) & ~self.labelled)

    def find_badges(self) -> None:
        """Badges, pills and ports sit on something much larger."""
        geometry = self.geometry
        host, small = geometry.by_size
        inside = geometry.holds(host, small)
        captioned = self.labelled & ~self.pill & (self.length > _PORT) & self.icon
        port = self.badge & ~self.labelled | (self.pill | self.badge) & (self.thickness <= _PORT)
        sits = np.where(
            self.linked[small],
            port[small] & ~inside,
            (self.badge | self.pill)[small] & ~(inside & captioned[small]),
        )
        sits &= geometry.areas[small] < geometry.areas[host] * _BADGE_SHARE
        sits &= np.isin(self.roles, ("node", "container"))[host] & ~geometry.covers(host, small)
        self._attach(small[sits], host[sits])

    def find_tags_on_links(self) -> None:
        """A pill or a small icon that has no link of its own labels the link that it lies on."""
        rows = np.flatnonzero(self.open & ~self.linked & (self.pill | self.badge))
        if len(rows):
            routes = Routes(self.geometry, self.geometry.diagram.links)
            tags, segments = routes.near(self.geometry.bounds[rows])
            tags, first = np.unique(tags, return_index=True)
            for row, link in zip(rows[tags], routes.owners[segments[first]], strict=True):
                self._set(row, "attachment", host=routes.links[link].id)

    def find_stacks(self) -> None:
        """Cards of one size, each a step from the next, stand for many of one thing."""
        geometry = self.geometry
        first, second = geometry.contacts
        later = geometry.orders[second] > geometry.orders[first]
        front, back = np.where(later, second, first), np.where(later, first, second)
        shift = geometry.bounds[front] - geometry.bounds[back]
        step = np.abs(shift).max(1)
        stacked = np.abs(shift[:, :2] - shift[:, 2:]).max(1) <= geometry.slack
        stacked &= (step > 1) & (step <= np.minimum(_STACK_STEP, self.thickness[front] / 3))
        _, names = np.unique([e.name for e in geometry.elements], return_inverse=True)
        stacked &= ~self.labelled[back] | (names[back] == names[front])
        stacked &= (self.roles == "node")[front]
        self._attach(back[stacked], front[stacked])

    def find_containers(self) -> None:
        """A zone lies behind its members, or is their declared parent."""
        geometry = self.geometry
        member = np.isin(self.roles, ("node", "container")) & (self.labelled | self.linked)
        outer, inner = geometry.nests
        zones = np.zeros_like(self.open)
        zones[outer[member[inner] & ~geometry.covers(outer, inner)]] = True
        self._assign("container", zones)

    def find_decoration(self) -> None:
        """What has no label and no link says nothing that could be lost."""
        self._assign("decoration", ~self.labelled & ~self.linked)

    def find_plates(self) -> None:
        """A number or a title is centred on the border of a larger shape by design, not by chance."""
        geometry = self.geometry
        host, plate = geometry.by_size
        centres = (geometry.bounds[plate, :2] + geometry.bounds[plate, 2:]) / 2
        outside = ((np.tile(centres, 2) - geometry.bounds[host]) * (-1, -1, 1, 1)).max(1)
        sits = (np.abs(outside) <= geometry.slack) & (self.roles == "node")[host]
        sits &= (geometry.areas[plate] < geometry.areas[host] / 2) & ~self.linked[plate]
        self._attach(plate[sits], host[sits])

    def _assign(self, role: Role, which: Flags) -> None:
        for row in np.flatnonzero(which & self.open).tolist():
            self._set(row, role)

    def _attach(self, rows: Indices, hosts: Indices) -> None:
        """Give each the smallest of the hosts that it is paired with."""
        smallest_first = np.argsort(self.geometry.areas[hosts], kind="stable")
        rows, first = np.unique(rows[smallest_first], return_index=True)
        for row, host in zip(rows.tolist(), hosts[smallest_first][first].tolist(), strict=True):
            if self.open[row]:
                self._set(row, "attachment", host=self.geometry.elements[host].id)

    def _set(self, row: int, role: Role, **fields: Any) -> None:
        self.roles[row], self.open[row] = role, False
        self.found[id(self.geometry.elements[row])] = {"role": role, **fields}


def _is_pill(element: Element) -> bool:
    if "pill" in element.traits or not element.box:
        return "pill" in element.traits
    height, radius = min(element.box[2:]), element.corner_radius
    return radius > 0 and (height <= _PORT or (height <= _BADGE and radius >= 0.4 * height))


def _marked(link: Link) -> Link:
    if link.source is None and link.target is None:
        return evolve(link, traits=link.traits | {"line"})
    return link
