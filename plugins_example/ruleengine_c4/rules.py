"""What a C4 diagram must tell its reader."""

from collections.abc import Iterator
from typing import Any

from ruleengine import Diagram, Finding, Measured, Outcome, called, rule
from ruleengine.testing import element, link, sketch
from ruleengine_c4.model import C4Model, stated


def _box(x: float, kind: str, **properties: str) -> dict[str, Any]:
    return element(x, 40, 160, 90, properties={"c4Type": kind, **properties})


def _boundary(kind: str) -> dict[str, Any]:
    return element(0, 0, 400, 160, role="container", properties={"c4Type": kind})


_PAIR = {"reader": _box(20, "Person"), "library": _box(220, "Software System")}


@rule(
    "c4/missing-type",
    severity="error",
    fires=[sketch(reader=_box(20, "Person"), library=(220, 40, 160, 90))],
    quiet=[sketch(**_PAIR)],
)
def missing_type(model: C4Model) -> Iterator[Outcome]:
    """A box does not say whether it is a person, a software system, a container or a component."""
    untyped = [part.element for part in model.parts if part.level is None]
    yield Measured("c4/untyped", len(untyped), of=len(model.parts))
    for shape in untyped:
        correction = "set c4Type to Person, Software System, Container or Component"
        yield Finding(f"{called(shape)} states no C4 type", [shape], correction)


@rule(
    "c4/missing-description",
    severity="warning",
    fires=[sketch(reader=_box(20, "Person", c4Description="Description of person."))],
    quiet=[sketch(reader=_box(20, "Person", c4Description="Borrows books from us."))],
)
def missing_description(model: C4Model, *, min_words: int = 2) -> Iterator[Outcome]:
    """An element does not say what it does.

    Cannot see: whether a description is true.

    Options:
        min_words: The fewest words that count as a description.
    """
    for shape, level, _ in model.parts:
        if level and len(stated(shape, "c4Description").split()) < min_words:
            correction = f"say what it does in c4Description, in {min_words} words or more"
            yield Finding(f"the {level} {called(shape)} is not described", [shape], correction)


@rule(
    "c4/missing-technology",
    severity="warning",
    fires=[sketch(catalogue=_box(20, "Container"))],
    quiet=[sketch(catalogue=_box(20, "Container", c4Technology="PostgreSQL"))],
)
def missing_technology(model: C4Model) -> Iterator[Outcome]:
    """A container or a component does not say what it is built with."""
    for shape, level, _ in model.parts:
        if level in ("container", "component") and not stated(shape, "c4Technology"):
            message = f"the {level} {called(shape)} names no technology"
            yield Finding(message, [shape], "set c4Technology")


@rule(
    "c4/unlabelled-relationship",
    severity="error",
    fires=[sketch(link("reader", "library"), **_PAIR)],
    quiet=[sketch(link("reader", "library", name="borrows from"), **_PAIR)],
)
def unlabelled_relationship(diagram: Diagram, model: C4Model) -> Iterator[Outcome]:
    """An arrow between two elements does not say what it means."""
    parts = {part.element.id: part.element for part in model.parts}
    tagged = {shape.host for shape in diagram.elements if shape.name}
    for arrow in diagram.links:
        source, target = parts.get(arrow.source or ""), parts.get(arrow.target or "")
        has_field = "c4Description" in arrow.properties
        said = stated(arrow, "c4Description") if has_field else arrow.name.strip()
        if arrow.drawn and source and target and not said and arrow.id not in tagged:
            message = f"the arrow from {called(source)} to {called(target)} has no label"
            yield Finding(message, [arrow], 'say what it does, such as "reads loans from"')


@rule(
    "c4/mixed-levels",
    severity="error",
    fires=[sketch(library=_boundary("SystemScopeBoundary"), loans=_box(20, "Component"))],
    quiet=[sketch(api=_boundary("ContainerScopeBoundary"), loans=_box(20, "Component"))],
)
def mixed_levels(model: C4Model) -> Iterator[Outcome]:
    """An element is drawn at the wrong level of detail for the boundary that it is in.

    A component belongs inside a container's boundary, which may hold only components.
    """
    levels = {part.level for part in model.parts}
    for shape, level, boundary in model.parts:
        if boundary == "container" and level in ("container", "system", "person"):
            message = f"the {level} {called(shape)} lies inside a container's boundary"
            yield Finding(message, [shape], "move it outside the boundary")
        elif level == "component" and boundary != "container" and (boundary or len(levels) > 1):
            message = f"the component {called(shape)} lies in no container's boundary"
            yield Finding(message, [shape], "draw its container round it, or leave it out")
