"""Providers of the inputs that several families share."""

from ruleengine import Diagram, Geometry, Labels, NotSupplied, Routes, provider


@provider
def geometry(diagram: Diagram) -> Geometry:
    return Geometry(diagram)


@provider
def routes(diagram: Diagram) -> Routes:
    known = Routes(diagram)
    if not known.links and any(link.drawn for link in diagram.links):
        raise NotSupplied("no link's route is known")
    return known


@provider
def labels(diagram: Diagram) -> Labels:
    known = Labels(diagram)
    if not known.owners:
        raise NotSupplied("no label's extent is known")
    return known
