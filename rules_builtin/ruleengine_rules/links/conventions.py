"""Whether links are routed and labelled alike."""

from collections.abc import Iterator

from ruleengine import (
    Diagram,
    Example,
    Finding,
    Link,
    Measured,
    NotSupplied,
    Outcome,
    listed,
    rule,
)
from ruleengine.testing import element, link, sketch


def _stored(diagram: Diagram) -> list[Link]:
    links = (k for k in diagram.links if k.stored and k.drawn and "line" not in k.traits)
    return sorted(links, key=lambda each: each.id)


def _linked(*details: dict[str, str]) -> Diagram:
    """An example with a link for each set of fields."""
    links = (
        link("billing", "claims", (90, 25 + 25 * n), (200, 25 + 25 * n), id=f"link{n}", **each)
        for n, each in enumerate(details)
    )
    height = 25 + 25 * len(details)
    return sketch(*links, billing=(0, 0, 90, height), claims=(200, 0, 90, height))


@rule(
    "routing-unset",
    severity="warning",
    family="links",
    fires=[_linked({"routing": ""})],
    quiet=[_linked({"routing": "direct"})],
)
def routing_unset(diagram: Diagram) -> Iterator[Outcome]:
    """A link has no line style, so its route depends on the viewer's settings.

    This can happen only in some formats. Where a format defines a default style, the link passes.
    """
    stored = _stored(diagram)
    unset = [each for each in stored if each.routing is not None and not each.routing.strip()]
    yield Measured("links_unstyled", len(unset), of=len(stored))
    yield Measured("links_stored", len(stored), of=len(diagram.links))
    if unset:
        yield Finding(
            f"{len(unset)} of {len(stored)} links have no line style: {listed(unset, diagram)}",
            unset,
            "set a line style on each",
            grouped=True,
        )


@rule(
    "routing-mismatch",
    severity="warning",
    family="links",
    fires=[Example(_linked({"routing": "direct"}), {"expected": "orthogonal"})],
    quiet=[Example(_linked({"routing": "Orthogonal"}), {"expected": "orthogonal"})],
)
def routing_mismatch(diagram: Diagram, *, expected: str = "") -> Iterator[Outcome]:
    """A link does not have the line style that the profile asks for, such as orthogonal.

    Options:
        expected: The router's name, as `inspect` shows it under `routing`.
    """
    if not (expected := expected.strip()):
        raise NotSupplied("no expected route was given (the option expected)")
    stored = _stored(diagram)
    routed = [each for each in stored if each.routing is not None]
    if stored and not routed:
        raise NotSupplied("no link says how it is routed")
    if others := [k for k in routed if (k.routing or "").strip().lower() != expected.lower()]:
        yield Finding(
            f"{len(others)} of {len(routed)} links are not {expected}: {listed(others, diagram)}",
            others,
            f"set their line style to {expected}",
            {"expected": expected, "found": sorted({each.routing or "" for each in others})},
            grouped=True,
        )


@rule(
    "missing-connector-labels",
    severity="info",
    family="links",
    fires=[_linked({"name": "pays"}, {})],
    quiet=[
        _linked({"name": "pays"}, {"name": "refunds"}),
        _linked({}, {}),
        _linked({"name": "pays"}, {"target_head": "hollow-triangle"}),
        sketch(
            link("ask", "pay", name="yes"),
            link("pay", "ask"),
            ask=element(0, 0, 90, 40, shape="diamond"),
            pay=(200, 0, 90, 40),
        ),
    ],
)
def missing_connector_labels(diagram: Diagram) -> Iterator[Outcome]:
    """Some links have labels and others do not, so the reader must guess what the others mean.

    A link with a hollow triangle for a head, such as a generalisation, needs no label. If only the
    branches of a decision (a diamond) are labelled, the other links need none either.

    On a formal model (see the glossary), the finding is a warning.
    """
    stored = _stored(diagram)
    with_text_on = {shape.host for shape in diagram.elements if shape.drawn and shape.name.strip()}
    if diagram.separate_link_ids:
        with_text_on -= {shape.id for shape in diagram.elements}
    unlabelled = [each for each in stored if not each.name.strip() and each.id not in with_text_on]
    # A generalisation or a realisation says what it is by its head.
    unlabelled = [
        each for each in unlabelled if "hollow-triangle" not in (each.source_head, each.target_head)
    ]
    yield Measured("connectors_unlabeled", len(unlabelled), of=len(stored))
    decisions = {shape.id for shape in diagram.elements if shape.shape == "diamond"}
    labelled = (each for each in stored if each.name.strip() or each.id in with_text_on)
    if unlabelled and any(each.source not in decisions for each in labelled):
        names = listed(unlabelled, diagram)
        yield Finding(
            f"{len(unlabelled)} of {len(stored)} links have no label: {names}",
            unlabelled,
            "label those too, or remove the other labels",
            severity="warning" if diagram.formal else None,
            grouped=True,
        )


@rule(
    "collapsed-connectors-unannotated",
    severity="error",
    family="links",
    opt_in=True,
    fires=[_linked({"name": "calls"})],
    quiet=[_linked({"name": "3 calls, merged"})],
)
def collapsed_connectors_unannotated(
    diagram: Diagram,
    *,
    words: tuple[str, ...] = (
        "collaps",
        "combined",
        "merged",
        "aggregated",
        "simplified",
        "summar",
    ),
) -> Iterator[Outcome]:
    """The view merges parallel links into one, and no label tells the reader so.

    Turn this on for views that merge links. It only looks for the label.

    Options:
        words: The diagram passes if any label contains one of these, in any letter case.
    """
    names = [item.name.lower() for item in (*diagram.elements, *diagram.links) if item.drawn]
    annotated = any(word.lower() in name for name in names for word in words)
    yield Measured("collapse_annotated", annotated)
    if not annotated:
        yield Finding(
            "parallel links are collapsed, and no label says so",
            correction='add a note such as "parallel links are merged"',
        )
