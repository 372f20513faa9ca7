"""What people draw without binding it: text laid on a shape, and arrows that stop at one."""

from collections import defaultdict

import numpy as np
import shapely
from attrs import evolve

from ruleengine import Box, Diagram, Element, Geometry, Lettering, Link, bounds_of

_REACH = 15  # The editor leaves a bound end about 10 short of the outline.
_OFF_CENTRE = 0.15  # Of the shape's width.


def with_inferred_labels(diagram: Diagram) -> Diagram:
    """The topmost free text on a shape that has no label becomes its label, and the rest sit on it."""
    changed: dict[int, Element] = {}
    for shape, texts in _texts_by_shape(Geometry(diagram)):
        changed |= {id(text): evolve(text, host=shape.id) for text in texts}
        if not shape.name:
            top = texts[0]
            changed[id(top)] = evolve(top, host=shape.id, label_box=None, lettering=Lettering())
            changed[id(shape)] = evolve(
                shape,
                name=top.name,
                label_box=top.label_box,
                lettering=top.lettering,
                style={**top.style, **shape.style},
            )
    return evolve(diagram, elements=tuple(changed.get(id(e), e) for e in diagram.elements))


def _texts_by_shape(geometry: Geometry) -> list[tuple[Element, list[Element]]]:
    """Each text goes to the smallest shape behind its centre, if it is inside or centred on it."""
    texts = [e for e in geometry.elements if e.role == "text" and e.label_box]
    centres = bounds_of(Box(*geometry.box(text).centre, 0, 0) for text in texts)
    asked, rows = geometry.index.query(centres)
    behind = geometry.where(lambda e: e.role == "node" and e.kind != "image")[rows]
    behind &= geometry.orders[rows] < np.array([text.order for text in texts])[asked]
    asked, rows = asked[behind], rows[behind]
    on = shapely.contains_xy(geometry.outlines[rows], *centres[asked, :2].T)
    asked, rows = asked[on], rows[on]
    largest_first = np.argsort(-geometry.areas[rows], kind="stable")
    smallest = dict(zip(asked[largest_first].tolist(), rows[largest_first].tolist(), strict=True))
    found = defaultdict(list)
    for text, row in smallest.items():
        if _belongs(geometry.box(texts[text]), geometry.box(geometry.elements[row])):
            found[row].append(texts[text])
    return [
        (geometry.elements[row], sorted(held, key=lambda text: geometry.box(text)[1::-1]))
        for row, held in found.items()
    ]


def _belongs(text: Box, shape: Box) -> bool:
    across, down = (abs(a - b) for a, b in zip(text.centre, shape.centre, strict=True))
    centred = across <= shape.width * _OFF_CENTRE and down <= shape.height / 3
    return centred or shape.holds(text)


def with_inferred_ends(diagram: Diagram) -> Diagram:
    """A loose end belongs to the nearest outline within reach; an end on a label, to its shape."""
    geometry = Geometry(diagram)
    loose = [
        (index, side, link.points[at])
        for index, link in enumerate(diagram.links)
        for side, at in (("source", 0), ("target", -1))
        if link.points and getattr(link, side) is None
    ]
    spots = bounds_of(Box(*point, 0, 0) for _, _, point in loose)
    asked, rows = geometry.index.query(spots, _REACH)
    can_end = geometry.where(lambda e: e.role == "node" or (e.role == "text" and not e.host))[rows]
    asked, rows = asked[can_end], rows[can_end]
    gaps = shapely.distance(
        shapely.points(spots[asked, :2]), shapely.boundary(geometry.outlines[rows])
    )
    is_text = geometry.where(lambda e: e.role == "text")[rows]
    ends: dict[int, dict[str, str]] = defaultdict(dict)
    for pair in np.lexsort((geometry.areas[rows], gaps, is_text)):
        if gaps[pair] <= _REACH:
            index, side, _ = loose[asked[pair]]
            ends[index].setdefault(side, geometry.elements[rows[pair]].id)
    hosts = {element.id: element.host for element in diagram.elements if element.host}
    links = (_ended(link, ends[index], hosts) for index, link in enumerate(diagram.links))
    return evolve(diagram, links=tuple(links))


def _ended(link: Link, found: dict[str, str], hosts: dict[str, str]) -> Link:
    source, target = link.source or found.get("source"), link.target or found.get("target")
    return evolve(
        link, source=hosts.get(source or "", source), target=hosts.get(target or "", target)
    )
