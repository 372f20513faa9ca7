"""Placed cells, stated in the neutral model."""

from ruleengine import Diagram, Element, Link

from .cells import Cell
from .labels import label_of
from .pages import Page
from .paint import paint_of
from .purpose import in_context, purpose_of


def diagram_of(cells: list[Cell], page: Page) -> Diagram:
    diagram = Diagram(
        name=page.name,
        id=page.node.get("id", ""),
        elements=tuple(_element(c, n, page) for n, c in enumerate(cells) if c.is_vertex),
        links=tuple(_link(c, n, page) for n, c in enumerate(cells) if c.is_edge),
        tolerance=3,
        comments=page.comments,
    )
    return in_context(diagram, [cell for cell in cells if cell.is_vertex])


def _element(cell: Cell, order: int, page: Page) -> Element:
    label, paint = label_of(cell, page), paint_of(cell)
    purpose = purpose_of(cell, label.name, paint)
    return Element(
        id=cell.id,
        name=label.name,
        label_box=label.box,
        lettering=label.lettering,
        paint=paint,
        order=order,
        drawn=cell.drawn,
        line=cell.line,
        properties=cell.properties,
        box=cell.box,
        rotation=cell.style.number("rotation"),
        parent=cell.parent if cell.up is None or cell.up.is_vertex else None,
        **purpose._asdict(),
    )


def _link(cell: Cell, order: int, page: Page) -> Link:
    label = label_of(cell, page)
    return Link(
        id=cell.id,
        name=label.name,
        label_box=label.box,
        lettering=label.lettering,
        paint=paint_of(cell),
        order=order,
        drawn=cell.drawn,
        line=cell.line,
        properties=cell.properties,
        source=cell.source,
        target=cell.target,
        points=cell.points,
    )
