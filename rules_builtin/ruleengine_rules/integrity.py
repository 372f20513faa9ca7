"""Faults in the file itself, which lose or misplace content before any layout is judged."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import evolve

from ruleengine import (
    Box,
    Diagram,
    Element,
    Finding,
    Geometry,
    Item,
    Link,
    Outcome,
    SetRoute,
    called,
    listed,
    rule,
)
from ruleengine.testing import element, link, sketch

from .naming import undrawn_link_called

_LEFT, _RIGHT = (0, 0, 90, 40), (200, 0, 90, 40)
_BILLS = link("billing", "claims", (90, 20), (200, 20))


@rule(
    "duplicate-id",
    severity="error",
    family="integrity",
    structural=True,
    fires=[sketch(billing=_LEFT, claims=element(*_RIGHT, id="billing"))],
    quiet=[
        sketch(billing=_LEFT, claims=_RIGHT),
        sketch(billing=_LEFT, claims=element(*_RIGHT, name="billing")),
    ],
)
def duplicate_id(diagram: Diagram) -> Iterator[Outcome]:
    """Two elements or links on one diagram have the same id, so references to it are ambiguous."""
    users: dict[tuple[str, bool], list[Item]] = defaultdict(list)
    for item in (*diagram.elements, *diagram.links):
        users[item.id, diagram.separate_link_ids and isinstance(item, Link)].append(item)
    for (shared, _), items in users.items():
        if len(items) > 1:
            names = " and ".join(sorted(map(called, items))[:2])
            yield Finding(
                f'{len(items)} things have the id "{shared}", among them {names}',
                items[-1:],
                "give each an id of its own, and point its links and children at that",
                {"count": len(items)},
            )


@rule(
    "reserved-id",
    severity="error",
    family="integrity",
    structural=True,
    fires=[evolve(sketch(sort=_LEFT), reserved_ids=("sort",))],
    quiet=[sketch(sort=element(*_LEFT, id="sort1"))],
)
def reserved_id(diagram: Diagram) -> Iterator[Outcome]:
    """An element or a link has an id that the editor reserves, so the page does not open."""
    for id in diagram.reserved_ids:
        yield Finding(
            f'the editor cannot open a page that has the id "{id}"',
            [id],
            f'rename it "{id}1", and point its links and children at that',
        )


@rule(
    "dangling-link",
    severity="error",
    family="integrity",
    structural=True,
    fires=[
        sketch(link("billing", "gone", (90, 20), (200, 20)), billing=_LEFT),
        sketch(link("billing", None), billing=_LEFT),
    ],
    quiet=[
        sketch(_BILLS, billing=_LEFT, claims=_RIGHT),
        sketch(link("billing", None, (90, 20), (150, 20)), billing=_LEFT),
    ],
)
def dangling_link(diagram: Diagram, geometry: Geometry | None) -> Iterator[Outcome]:
    """A link's end refers to an id that does not exist, or has neither an element nor a position.

    An unattached end that has a position passes. Hidden links are not checked.

    Editors sometimes leave behind unlabelled links that are attached to nothing, or are broken and
    lie entirely under a shape. Nobody sees these, so they are reported together as one warning.
    """
    known = {item.id for item in (*diagram.elements, *diagram.links)}
    shapes = {shape.id: shape for shape in diagram.elements}
    leftovers = []
    for each in (each for each in diagram.links if each.drawn):
        is_nowhere = each.lacks in (None, "ends") and not each.points
        broken = {
            side: end
            for side, end in (("source", each.source), ("target", each.target))
            if end not in known and (end is not None or is_nowhere)
        }
        if not each.name and (each.lacks == "ends" or (broken and _is_covered(each, geometry))):
            leftovers.append(each)
        elif broken:
            faults = [
                f"no {side}" if end is None else f'the {side} "{end}", which is not on the diagram'
                for side, end in broken.items()
            ]
            yield Finding(
                f"{undrawn_link_called(each, shapes)} has {' and '.join(faults)}",
                [each],
                f"attach its {' and '.join(broken)} to an element, or delete it",
                broken,
            )
    if leftovers:
        yield Finding(
            f"the file holds links that join nothing and do not show: {listed(leftovers)}",
            leftovers,
            "delete them from the file",
            severity="warning",
            grouped=True,
        )


def _is_covered(loose: Link, geometry: Geometry | None) -> bool:
    if not (geometry and loose.points):
        return False
    return bool(geometry.covered([loose], [Box.around(*loose.points)]))


@rule(
    "missing-geometry",
    severity="error",
    family="integrity",
    structural=True,
    fires=[
        sketch(link("billing", "claims", lacks="geometry"), billing=_LEFT, claims=_RIGHT),
        sketch(billing={"box": None}),
    ],
    quiet=[
        sketch(_BILLS, billing=_LEFT, claims=_RIGHT),
        sketch(link("billing", "claims"), billing=_LEFT, claims=_RIGHT),
    ],
)
def missing_geometry(diagram: Diagram) -> Iterator[Outcome]:
    """A shape or a link is in the file but has no position, so it is not drawn."""
    shapes = {shape.id: shape for shape in diagram.elements}
    boxed = {shape.id for shape in diagram.elements if shape.box}
    for item in (*diagram.elements, *diagram.links):
        if item.lacks == "drawing":
            name, needs = called(item), "a shape"
            if isinstance(item, Link):
                name, needs = undrawn_link_called(item, shapes), "a route"
            message = f"{name} is in the model, but no diagram draws it"
            yield Finding(message, [item], f"give it {needs} on the diagram, or delete it")
    for shape in diagram.elements:
        if shape.drawn and shape.lacks == "declaration":
            message = f"{called(shape)} has a size but is not declared a shape, so it is not drawn"
            yield Finding(message, [shape], "mark it as a vertex")
        elif shape.drawn and not shape.box:
            correction = "give it a position, and a size that is not negative"
            yield Finding(f"{called(shape)} has no box", [shape], correction)
    for each in diagram.links:
        if each.lacks == "layer":
            name = undrawn_link_called(each, shapes)
            message = f"{name} has no layer for a parent, so it is not drawn"
            yield Finding(message, [each], "give it the same parent as the top-level shapes")
        elif each.lacks == "geometry":
            yield Finding(
                f"{undrawn_link_called(each, shapes)} has no geometry, so it is not drawn",
                [each],
                "give it a geometry; an empty one takes the default route",
                edits=[SetRoute(each.id, ())] * ({each.source, each.target} <= boxed),
            )


@rule(
    "empty-diagram",
    severity="warning",
    family="integrity",
    fires=[sketch(), sketch(billing=element(*_LEFT, drawn=False))],
    quiet=[sketch(billing=_LEFT)],
)
def empty_diagram(diagram: Diagram) -> Iterator[Outcome]:
    """No diagram in the file draws anything, so there is nothing to check.

    A blank page passes if another page of the file has content. So does a transcription, which
    lists nodes and edges but has no layout.
    """
    is_written = any("transcribed" in each.traits for each in diagram.elements)
    if diagram.is_blank and not (diagram.spare or is_written):
        holds_any = diagram.elements or diagram.links
        why = "nothing that it holds is shown" if holds_any else "it has no shape, text or link"
        yield Finding(f"the diagram is blank: {why}", (), "draw something, or delete the file")


@rule(
    "broken-parent",
    severity="error",
    family="integrity",
    structural=True,
    fires=[
        sketch(billing=element(20, 40, 90, 40, parent="gone")),
        sketch(billing=element(*_LEFT, parent="claims"), claims=element(*_RIGHT, parent="billing")),
    ],
    quiet=[sketch(finance=(0, 0, 200, 100), billing=element(20, 40, 90, 40, parent="finance"))],
)
def broken_parent(diagram: Diagram) -> Iterator[Outcome]:
    """An element's parent is not on the diagram, or parents form a cycle."""
    elements = {shape.id: shape for shape in diagram.elements}
    known = {None, *elements, *(each.id for each in diagram.links)}
    for shape in diagram.elements:
        if shape.parent not in known:
            yield Finding(
                f'{called(shape)} has the parent "{shape.parent}", which is not on the diagram',
                [shape],
                "name an existing parent, or none",
                {"parent": shape.parent},
            )
    for cycle in _cycles(elements):
        yield Finding(
            f"{called(cycle[0])} is its own ancestor, in a cycle of {len(cycle)}",
            cycle,
            "give one of them a parent outside the cycle",
        )


def _cycles(elements: dict[str, Element]) -> Iterator[list[Element]]:
    reached_from: dict[str, str] = {}
    for start in (shape.id for shape in elements.values() if shape.parent):
        trail, at = list[str](), start
        while at in elements and at not in reached_from:
            reached_from[at] = start
            trail.append(at)
            at = elements[at].parent or ""
        if trail and reached_from.get(at) == start:
            yield [elements[member] for member in sorted(trail[trail.index(at) :])]
