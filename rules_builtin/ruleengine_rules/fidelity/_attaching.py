"""Links whose ends are given as ids of the reading, which mean nothing until it is matched."""

from attrs import evolve

from ruleengine import Diagram, Link, Source

from .overlay import Overlay

_BY_REF = "ends-by-ref"


def attached(diagram: Diagram, reference: Source) -> Diagram:
    """The diagram with each such end on the element that stands for it."""
    known = {element.id for element in diagram.elements}

    def is_waiting(link: Link) -> bool:
        return _BY_REF in link.traits and not known.issuperset((link.source, link.target))

    if not any(map(is_waiting, diagram.links)):
        return diagram
    matches = Overlay(diagram, reference).standing_for
    ids: dict[str | None, str] = {ref: element.id for ref, element in matches.items()}

    def on_elements(link: Link) -> Link:
        source, target = (e if e in known else ids.get(e, e) for e in (link.source, link.target))
        return evolve(link, source=source, target=target) if is_waiting(link) else link

    return evolve(diagram, links=tuple(map(on_elements, diagram.links)))
