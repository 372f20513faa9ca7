"""Visio drawings: a diagram for each page, in pixels from its top left corner."""

from attrs import evolve

from ruleengine import Diagram, Element, Lettering, Source

from .document import Document, Page
from .items import PageItems

_TOLERANCE = 2  # Shapes are placed freehand, and snap to a grid in inches or millimetres.


def read(source: Source) -> list[Diagram]:
    document = Document(source)
    items = {page: PageItems(page) for page in document.pages}
    by_id = {page.id: page for page in document.pages}
    diagrams = []
    for page, own in items.items():
        beneath: list[Page] = []
        while (under := by_id.get((beneath or [page])[-1].background_id or "")) and under not in (
            page,
            *beneath,
        ):
            beneath.append(under)
        backdrops = [
            _as_backdrop(element, under, page, order)
            for under in reversed(beneath)
            for order, element in enumerate(items[under].elements)
            if element.drawn and element.paint.fill != "none"
        ]
        document.shapes.add(len(backdrops) + len(beneath))
        backdrops = [evolve(e, order=at - len(backdrops)) for at, e in enumerate(backdrops)]
        diagrams.append(
            Diagram(
                name=page.name,
                id=page.id,
                elements=(*backdrops, *own.elements),
                links=tuple(own.links),
                canvas=(page.width, page.height),
                background="#FFFFFF",
                tolerance=_TOLERANCE,
                label_padding=0,
                unstated=frozenset({"roles", "labels", "ends"}),
            )
        )
    return diagrams


def _as_backdrop(element: Element, under: Page, page: Page, order: int) -> Element:
    return evolve(
        element,
        id=f"{element.id} ({under.name})",
        box=element.box and element.box.moved(0, page.height - under.height),
        name="",
        label_box=None,
        lettering=Lettering(),
        role="decoration",
        parent=None,
        host=None,
        traits=frozenset({"backdrop", "locked"}),
    )
