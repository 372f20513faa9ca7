"""Text that lies on a shape or a link and reads as its label, though the file keeps it apart."""

from collections import defaultdict

import numpy as np
import shapely

from .._index import Indices, bounds_of
from .._model import Box, Diagram, Element, Item, Lettering
from ..inputs.geometry import Geometry
from ..inputs.routes import Routes
from .inferences import Inferences

_HEADER = 30  # How far below the top of a container its title may start.
_PANEL = 120  # A shape that is thicker than this can be a place for other things.
_SLIGHT = 0.01  # Of the shape's area.
_HIGHLIGHT = 1.5  # A shape that a text outgrows by this much marks some of its lines.
_WHOLE_PAGE = 0.95  # A shape that covers so much of a slide is its background.
_OFF_CENTRE = 0.15  # Of the shape's width.


def with_shape_labels(diagram: Diagram) -> Diagram:
    """Free texts sit on the shape behind them. If it has no label, the topmost becomes that."""
    found = Inferences()
    for shape, texts in _texts_by_shape(Geometry(diagram)):
        for text in texts:
            found.add(text, "text-on-shape", host=shape.id)
        if not shape.name and not _is_remark(texts[0], shape):
            _make_label(found, texts[0], shape, "text-on-shape")
    return found.applied_to(diagram)


def _is_remark(text: Element, shape: Element) -> bool:
    """A few words low on a large panel, and off its middle, do not name it."""
    if not (text.label_box and shape.box) or min(shape.box[2:]) <= _PANEL:
        return False
    is_aside = abs(text.label_box.centre[0] - shape.box.centre[0]) > shape.box.width * _OFF_CENTRE
    is_slight = text.label_box.area < _SLIGHT * shape.box.area
    return is_aside and is_slight and text.label_box.y > shape.box.y + shape.box.height / 4


def _texts_by_shape(geometry: Geometry) -> list[tuple[Element, list[Element]]]:
    """Each text goes to the smallest shape seen behind its centre, if it reads as part of that."""
    texts = [e for e in geometry.elements if e.role == "text" and e.label_box]
    centres = bounds_of(Box(*geometry.box(text).centre, 0, 0) for text in texts)
    asked, rows = geometry.index.query(centres)
    behind = geometry.where(lambda e: e.role == "node" and "icon" not in e.traits)[rows]
    if geometry.diagram.cropped and (page := geometry.diagram.page):
        behind &= geometry.areas[rows] < _WHOLE_PAGE * page.area
    behind &= geometry.orders[rows] < np.array([text.order for text in texts])[asked]
    heights = np.array([geometry.box(text).height for text in texts])[asked]
    is_highlight = heights > _HIGHLIGHT * (geometry.bounds[rows, 3] - geometry.bounds[rows, 1])
    behind &= ~is_highlight | geometry.linked[rows]
    asked, rows = asked[behind], rows[behind]
    on = shapely.contains_xy(geometry.outlines[rows], *centres[asked, :2].T)
    asked, rows = _in_sight(geometry, asked[on], rows[on])
    largest_first = np.argsort(-geometry.areas[rows], kind="stable")
    smallest = dict(zip(asked[largest_first].tolist(), rows[largest_first].tolist(), strict=True))
    zones = set(geometry.holders[geometry.where(lambda e: e.role == "node")].tolist())
    found = defaultdict(list)
    for index, row in smallest.items():
        text, shape = texts[index], geometry.box(geometry.elements[row])
        if row not in zones:
            fits = _is_on(geometry.box(text), shape) or _starts_on(text, geometry.box(text), shape)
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


def _in_sight(geometry: Geometry, texts: Indices, rows: Indices) -> tuple[Indices, Indices]:
    """Of the shapes behind each text, the topmost opaque one and those above it."""
    floors, orders = np.full(texts.max(initial=0) + 1, -np.inf), geometry.orders[rows]
    np.fmax.at(floors, texts, np.where(geometry.opaque[rows], orders, -np.inf))
    seen = orders >= floors[texts]
    return texts[seen], rows[seen]


def _top_left(box: Box) -> tuple[float, float]:
    return box.y, box.x


def _heads(text: Box, zone: Box) -> bool:
    """Text further down in a zone is one of its members, and not its name."""
    return zone.holds(text) and text.y - zone.y <= _HEADER


def _is_on(text: Box, shape: Box) -> bool:
    across, down = (abs(a - b) for a, b in zip(text.centre, shape.centre, strict=True))
    centred = across <= shape.width * _OFF_CENTRE and down <= shape.height / 3
    return centred or shape.holds(text)


def _starts_on(text: Element, frame: Box, shape: Box) -> bool:
    """Its frame keeps between the shape's sides, and its first line is on the shape."""
    if not (text.label_box and text.lettering.runs) or text.lettering.rotation:
        return False
    first = text.lettering.runs[0].box.moved(*text.label_box.centre)
    return shape.holds(first._replace(x=frame.x, width=frame.width))


def with_link_labels(diagram: Diagram) -> Diagram:
    """Free text whose middle lies on an arrow that has no label becomes its label."""
    geometry = Geometry(diagram)
    texts = [e for e in geometry.elements if e.role == "text" and e.label_box]
    routes = Routes(geometry, [link for link in diagram.links if not link.name])
    cores = bounds_of(_core(geometry.box(text)) for text in texts)
    asked, segments = routes.near(cores)
    owners = routes.owners[segments]
    on = shapely.intersects(shapely.box(*cores[asked].T), routes.lines[owners])
    found, taken = Inferences(), set[int]()
    for row, owner in zip(asked[on].tolist(), owners[on].tolist(), strict=True):
        text, link = texts[row], routes.links[owner]
        if taken.isdisjoint((id(text), id(link))) and text.id not in (link.source, link.target):
            taken |= {id(text), id(link)}
            _make_label(found, text, link, "text-on-link")
    return found.applied_to(diagram)


def _core(box: Box) -> Box:
    return Box(box.x + box.width / 4, box.y, box.width / 2, box.height)


def _make_label(found: Inferences, text: Element, owner: Item, reason: str) -> None:
    """The ink passes to its owner. The text stays an element, as it is in the file."""
    found.add(owner, reason, name=text.name, label_box=text.label_box, lettering=text.lettering)
    found.add(owner, reason, style={**text.style, **owner.style})
    found.add(text, reason, host=owner.id, label_box=None, lettering=Lettering())
