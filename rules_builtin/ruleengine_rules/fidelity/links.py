"""Which elements are joined. Links are compared as sets, so parallel ones count once."""

from collections import defaultdict
from collections.abc import Iterator

from ruleengine import (
    Element,
    Finding,
    Link,
    Measured,
    NotJudged,
    NotSupplied,
    Outcome,
    Refused,
    called,
    provider,
    rule,
)
from ruleengine.testing import link

from ._examples import COPY, PAYS, example
from .overlay import Overlay


class Joins:
    """The links on both sides, as (from, to) pairs of the reading's ids. Both ends are matched."""

    def __init__(self, overlay: Overlay) -> None:
        self.elements = overlay.element_by_ref
        self.read = {(a, b) for a, b in overlay.reading.joins if {a, b} <= self.elements.keys()}
        self.drawn: dict[tuple[str, str], list[Link]] = defaultdict(list)
        """A link with no one direction is listed both ways."""
        known = {entry.id for entry in overlay.reading.elements}
        by_ref = {k.id: k for k in overlay.diagram.links if "ends-by-ref" in k.traits}
        for each in by_ref.values():
            self._add(each, *(_checked_ref(each, end, known) for end in (each.source, each.target)))
        self.loose = [c.link for c, _ in overlay.graph.unresolved if c.link.id not in by_ref]
        things, cells = overlay.things, {cell.id: ref for ref, cell in self.elements.items()}
        refs = {thing.id: ref for cell, ref in cells.items() if (thing := things.of(cell))} | cells

        def ref_at(node: Element, stated: str | None) -> str:
            """A port or a row counts as its whole thing, unless the reading lists it."""
            is_listed = stated in cells and things.of(stated) is things.of(node.id)
            return refs.get(str(stated) if is_listed else node.id, "")

        for edge in overlay.graph.renamed(refs).edges:
            if (each := edge.link).id not in by_ref:
                self._add(each, ref_at(edge.source, each.source), ref_at(edge.target, each.target))

    def _add(self, drawn: Link, source: str, target: str) -> None:
        if source in self.elements and target in self.elements:
            ends = source, target
            for pair in {ends} if drawn.directed else {ends, (target, source)}:
                self.drawn[pair].append(drawn)


def _checked_ref(drawn: Link, end: str | None, known: set[str]) -> str:
    """Checks an end that is given as an id of the reading."""
    if end is None or end not in known:
        message = f'{called(drawn)} ends on "{end}", which is no id of the reading'
        raise Refused.because("fidelity/link", message, "give such an id", subject=drawn.id)
    return end


@provider
def joins(overlay: Overlay) -> Joins:
    if overlay.reading.links is None:
        raise NotSupplied("the reading records no links")
    if reason := overlay.diagram.unread.get("links"):
        raise NotSupplied(reason)
    return Joins(overlay)


@rule("missing-link", severity="error", family="fidelity", fires=[example()], quiet=[COPY])
def missing_link(joins: Joins) -> Iterator[Outcome]:
    """Two elements are joined in the picture, and not in the diagram.

    Cannot see: labels, line styles and routes. A link to a missing element is left to
    `missing-element`.
    """
    yield Measured("links_judged", len(joins.read))
    for a, b in sorted(joins.read):
        if (a, b) not in joins.drawn and (b, a) not in joins.drawn:
            source, target = joins.elements[a], joins.elements[b]
            yield Finding(
                f"no link joins {called(source)} and {called(target)}, as one does in the picture",
                (source, target),
                f"draw a link from {called(source)} to {called(target)}",
                {"from": a, "to": b},
            )


@rule(
    "link-direction-reversed",
    severity="warning",
    family="fidelity",
    fires=[example(link("bank", "shop", (200, 20), (90, 20)))],
    quiet=[COPY],
)
def link_direction_reversed(joins: Joins) -> Iterator[Outcome]:
    """Two elements are joined, but the arrow points the opposite way to that in the picture.

    Cannot see: a missing arrowhead. A link with two heads or none matches either direction.
    """
    for a, b in sorted(joins.read):
        if (a, b) not in joins.drawn and (b, a) in joins.drawn:
            source, target = joins.elements[a], joins.elements[b]
            course = f"from {called(source)} to {called(target)}"
            yield Finding(
                f"the picture has a link {course}, and the diagram only the reverse",
                (source, target, *joins.drawn[b, a]),
                f"point a link {course}",
                {"from": a, "to": b},
            )


@rule(
    "extra-link",
    severity="error",
    family="fidelity",
    fires=[example(PAYS, link("stock", "post", (90, 140), (200, 140)))],
    quiet=[COPY],
)
def extra_link(joins: Joins) -> Iterator[Outcome]:
    """Two elements are joined in the diagram, and not in the picture.

    Cannot see: a link with an end that touches nothing. A link to an extra element is left to
    `extra-element`.
    """
    if joins.loose:
        yield NotJudged(f"links with a loose end were not compared: {len(joins.loose)}")
    for a, b in sorted({(min(pair), max(pair)) for pair in joins.drawn}):
        if (a, b) not in joins.read and (b, a) not in joins.read:
            one, other = joins.elements[a], joins.elements[b]
            links = {each.id: each for way in ((a, b), (b, a)) for each in joins.drawn.get(way, ())}
            yield Finding(
                f"a link joins {called(one)} and {called(other)}, as none does in the picture",
                (one, other, *links.values()),
                "remove the link",
                {"between": [a, b]},
            )
