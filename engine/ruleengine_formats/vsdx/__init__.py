"""Visio drawings: a diagram for each page, in pixels from its top left corner."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from ruleengine import Diagram, Element, Lettering, Source

from .document import Document, VisioPage
from .items import TOLERANCE, PageItems


def read(source: Source) -> list[Diagram]:
    """A background page is judged once, by itself. Beneath other pages it is only a backdrop."""
    document = Document(source)
    diagrams = {page: _diagram(page) for page in document.pages}
    return [_on_backgrounds(page, diagrams) for page in document.pages]


def _diagram(page: VisioPage) -> Diagram:
    items = PageItems(page)
    return Diagram(
        name=page.name,
        id=page.id,
        elements=tuple(items.elements()),
        links=tuple(items.links()),
        canvas=(page.width, page.height),
        background="#FFFFFF",
        tolerance=TOLERANCE,
        label_padding=0,
        unstated=frozenset({"roles", "labels", "ends"}),
        properties={
            "unit": page.unit,
            "unit-pixels": f"{page.pixels / page.units_per_inch:.6f}",
            "origin": "bottom-left",
        },
    )


def _on_backgrounds(page: VisioPage, diagrams: Mapping[VisioPage, Diagram]) -> Diagram:
    own, beneath = diagrams[page], reversed(page.backgrounds())
    backdrops = [each for under in beneath for each in _backdrops(diagrams[under], under, page)]
    lowest = (evolve(each, order=at - len(backdrops)) for at, each in enumerate(backdrops))
    return evolve(own, elements=(*lowest, *own.elements)) if backdrops else own


def _backdrops(background: Diagram, under: VisioPage, page: VisioPage) -> Iterator[Element]:
    """A background page's filled shapes, without text. The pages share a bottom left corner."""
    page.document.shapes.add(len(background.elements) + 1)
    for element in background.elements:
        if element.box and element.drawn and element.paint.fill != "none":
            yield evolve(
                element,
                id=f"{element.id} ({under.name})",
                box=element.box.moved(0, page.height - under.height),
                name="",
                label_box=None,
                lettering=Lettering(),
                role="decoration",
                parent=None,
                traits=frozenset({"backdrop", "locked"}),
            )
