"""Providers of the inputs that several families share."""

from ruleengine import (
    Contacts,
    Diagram,
    Geometry,
    Groupings,
    Labels,
    NotSupplied,
    Render,
    Routes,
    Things,
    provider,
)


@provider
def geometry(diagram: Diagram) -> Geometry:
    if reason := diagram.unread.get("geometry"):
        raise NotSupplied(reason)
    return Geometry(diagram)


@provider
def routes(geometry: Geometry) -> Routes:
    known = Routes(geometry, geometry.diagram.links)
    if known.unknown and not known.links:
        raise NotSupplied("no link's route is known")
    return known


@provider
def labels(geometry: Geometry) -> Labels:
    known = Labels(geometry)
    if not known.owners and "labels" not in geometry.diagram.unread:
        raise NotSupplied("no label's extent is known (--svg)")
    return known


@provider
def groupings(diagram: Diagram) -> Groupings:
    if diagram.groupings == Groupings():
        raise NotSupplied("no groupings were declared (--groupings)")
    return diagram.groupings


@provider
def render(diagram: Diagram) -> Render:
    # Native JSON may state a drawn box outright.
    if not diagram.rendered and not any(element.drawn_box for element in diagram.elements):
        raise NotSupplied("no render was given (--svg)")
    return Render(diagram)


@provider
def contacts(geometry: Geometry, routes: Routes | None, labels: Labels | None) -> Contacts:
    return Contacts(geometry, routes, labels)


@provider
def things(diagram: Diagram) -> Things:
    # Not from the shared `Geometry`: a diagram with no layout still has things and links.
    return Things(Geometry(diagram))
