"""What people draw without binding it: text laid on a shape, and arrows that stop at one."""

from collections import defaultdict
from typing import Any, TypeVar

import numpy as np
import shapely
from attrs import evolve

from ruleengine import Box, Diagram, Element, Geometry, Lettering, Link, Routes
from ruleengine.inputs import bounds_of

Owner = TypeVar("Owner", Element, Link)
_REACH = 15  # The editor leaves a bound end about 10 short of the outline.
_HEADER = 30
_HIGHLIGHT = 1.5  # A shape that a text outgrows by this much marks some of its lines.
_OFF_CENTRE = 0.15  # Of the shape's width.


def with_shape_labels(diagram: Diagram) -> Diagram:
    """Free texts sit on the shape behind them. If it has no label, the topmost becomes that."""
    changed: dict[int, Element] = {}
    for shape, texts in _texts_by_shape(Geometry(diagram)):
        changed |= {id(text): evolve(text, host=shape.id) for text in texts}
        if not shape.name:
            changed[id(shape)], changed[id(texts[0])] = _labelled(shape, texts[0])
    return evolve(diagram, elements=tuple(changed.get(id(e), e) for e in diagram.elements))


def _texts_by_shape(geometry: Geometry) -> list[tuple[Element, list[Element]]]:
    """Each text goes to the smallest shape behind its centre, if it reads as part of that."""
    texts = [e for e in geometry.elements if e.role == "text" and e.label_box]
    centres = bounds_of(Box(*geometry.box(text).centre, 0, 0) for text in texts)
    asked, rows = geometry.index.query(centres)
    behind = geometry.where(lambda e: e.role == "node" and e.kind != "image")[rows]
    behind &= geometry.orders[rows] < np.array([text.order for text in texts])[asked]
    heights = np.array([geometry.box(text).height for text in texts])[asked]
    is_highlight = heights > _HIGHLIGHT * (geometry.bounds[rows, 3] - geometry.bounds[rows, 1])
    behind &= ~is_highlight | geometry.linked[rows]
    asked, rows = asked[behind], rows[behind]
    on = shapely.contains_xy(geometry.outlines[rows], *centres[asked, :2].T)
    asked, rows = asked[on], rows[on]
    largest_first = np.argsort(-geometry.areas[rows], kind="stable")
    smallest = dict(zip(asked[largest_first].tolist(), rows[largest_first].tolist(), strict=True))
    zones = set(geometry.holders[geometry.where(lambda e: e.role == "node")].tolist())
    found = defaultdict(list)
    for index, row in smallest.items():
        text, shape = texts[index], geometry.box(geometry.elements[row])
        if row not in zones:
            fits = _is_on(geometry.box(text), shape)
        else:
            fits = (
                _heads(geometry.box(text), shape)
                and not geometry.linked[geometry.position[text.id]]
            )
        if fits:
            found[row].append(text)
    return [
        (geometry.elements[row], sorted(held, key=lambda text: _top_left(geometry.box(text))))
        for row, held in found.items()
    ]


def _top_left(box: Box) -> tuple[float, float]:
    return box.y, box.x


def _heads(text: Box, zone: Box) -> bool:
    """Text further down in a zone is one of its members, and not its name."""
    return zone.holds(text) and text.y - zone.y <= _HEADER


def _is_on(text: Box, shape: Box) -> bool:
    across, down = (abs(a - b) for a, b in zip(text.centre, shape.centre, strict=True))
    centred = across <= shape.width * _OFF_CENTRE and down <= shape.height / 3
    return centred or shape.holds(text)


def with_link_labels(diagram: Diagram) -> Diagram:
    """Free text whose middle lies on an arrow that has no label becomes its label."""
    geometry = Geometry(diagram)
    texts = [e for e in geometry.elements if e.role == "text" and e.label_box]
    routes = Routes(geometry, [link for link in diagram.links if not link.name])
    cores = bounds_of(_core(geometry.box(text)) for text in texts)
    asked, segments = routes.near(cores)
    owners = routes.owners[segments]
    on = shapely.intersects(shapely.box(*cores[asked].T), routes.lines[owners])
    changed: dict[int, Any] = {}
    for row, owner in zip(asked[on].tolist(), owners[on].tolist(), strict=True):
        text, link = texts[row], routes.links[owner]
        if id(text) not in changed and id(link) not in changed:
            changed[id(link)], changed[id(text)] = _labelled(link, text)
    return evolve(
        diagram,
        elements=tuple(changed.get(id(element), element) for element in diagram.elements),
        links=tuple(changed.get(id(link), link) for link in diagram.links),
    )


def _core(box: Box) -> Box:
    return Box(box.x + box.width / 4, box.y, box.width / 2, box.height)


def _labelled(owner: Owner, text: Element) -> tuple[Owner, Element]:
    """The ink passes to its owner. The text stays an element, as it is in the file."""
    style = {**text.style, **owner.style}
    return (
        evolve(
            owner, name=text.name, label_box=text.label_box, lettering=text.lettering, style=style
        ),
        evolve(text, host=owner.id, label_box=None, lettering=Lettering()),
    )


def with_ends(diagram: Diagram) -> Diagram:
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
    hosts = {e.id: e.host for e in diagram.elements if e.host and e.host in geometry.position}
    links = (_ended(link, ends[index], hosts) for index, link in enumerate(diagram.links))
    return evolve(diagram, links=tuple(links))


def _ended(link: Link, found: dict[str, str], hosts: dict[str, str]) -> Link:
    source, target = link.source or found.get("source"), link.target or found.get("target")
    start, end = hosts.get(source or "", source), hosts.get(target or "", target)
    if start == end:  # An arrow between two texts on one shape is no loop.
        start, end = source, target
    return evolve(link, source=start, target=end)
