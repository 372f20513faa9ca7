"""Which elements are there, and what each of them shows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ruleengine import (
    Box,
    Element,
    Finding,
    Measured,
    NotJudged,
    Outcome,
    Paint,
    Refused,
    amount,
    called,
    listed,
    rule,
)
from ruleengine.testing import element as shape

from ..text.colors import paper_of
from ._examples import COPY, PAYS, example
from .overlay import Overlay, beyond, graded, ref_of

if TYPE_CHECKING:
    from ._reading import Sighting


@rule(
    "missing-element",
    severity="error",
    family="fidelity",
    fires=[example(PAYS, post=shape(200, 120, 90, 40, name="mail"))],
    quiet=[COPY],
)
def missing_element(overlay: Overlay) -> Iterator[Outcome]:
    """Nothing in the diagram stands for an element of the reference picture.

    If any element declares a `ref`, only refs are used. Otherwise names are, and a name that the
    reading has twice matches nothing.

    Cannot see: what the reading leaves out, or the wording of an element that is matched by `ref`.
    """
    yield from overlay.provenance
    if not overlay.by_ref:
        yield NotJudged('no element declares a "ref", so elements were matched by name')
    for category in overlay.reading.not_read:
        yield NotJudged(f"the reading leaves out: {category}")
    for sighting in overlay.reading.elements:
        if sighting.id not in overlay.standing_for:
            box = overlay.place_for(sighting.rect)
            yield Finding(
                f"nothing stands for {sighting} of the picture",
                # A bare id would be taken for an element of the diagram that happens to share it.
                (Element(id=sighting.id, name=sighting.name or "", box=box),),
                _how_to_match(sighting.id, box, overlay),
                {"ref": sighting.id, "rect": list(sighting.rect)},
            )


def _how_to_match(ref: str, box: Box | None, overlay: Overlay) -> str:
    if ref in overlay.ambiguous:
        return f'the reading repeats this name, so give every element a ref: "{ref}" to this one'
    where = " at ({}, {}), {} x {},".format(*map(amount, box)) if box else ""
    how = "with" if overlay.by_ref else "under that name, or match by refs and give it"
    return f'draw it{where} {how} the ref "{ref}"'


@rule(
    "extra-element",
    severity="error",
    family="fidelity",
    fires=[example(PAYS, ledger=(100, 60, 90, 40))],
    quiet=[COPY],
)
def extra_element(overlay: Overlay) -> Iterator[Outcome]:
    """An element stands for nothing in the reference picture.

    Its `ref` or its name is absent, unknown to the reading, or taken by an earlier element.

    Cannot see: a link's own label, or a group that leaves no mark, unless it declares a `ref`.
    """
    yield from overlay.provenance
    for element in overlay.extras:
        ref = ref_of(element)
        if not overlay.by_ref:
            cause = "its name is unknown, repeated or taken" if element.name else "it has no name"
        elif ref in overlay.standing_for:
            cause = f'its ref "{ref}" is taken by {called(overlay.standing_for[ref])}'
        else:
            cause = f'the reading has no "{ref}"' if ref else "it has no ref"
        message = f"{called(element)} stands for nothing in the picture: {cause}"
        correction = "remove it, or give it the ref of what it stands for"
        yield Finding(message, (element,), correction, {"ref": ref or None})


@rule(
    "feature-count",
    severity="warning",
    family="fidelity",
    fires=[example(shop=shape(0, 0, 90, 40, properties={"features": "2"}), read={"features": 3})],
    quiet=[example(shop=shape(0, 0, 90, 40, properties={"features": "3"}), read={"features": 3})],
)
def feature_count(overlay: Overlay) -> Iterator[Outcome]:
    """An element shows another number of attributes and operations than it does in the picture.

    Cannot see: the count of an element that does not declare `features`.
    """
    read = [match for match in overlay.matches if match[0].features is not None]
    judged = [match for match in read if match[1].properties.get("features", "").strip()]
    yield from _coverage("features_judged", read, judged, 'no "features" are declared by')
    for sighting, element in judged:
        if (drawn := _features(element)) != sighting.features:
            yield Finding(
                f"{called(element)} shows {drawn} features, and {sighting.features} in the picture",
                (element,),
                f"show {sighting.features}",
                {"ref": sighting.id, "expected": sighting.features, "observed": drawn},
            )


@rule(
    "empty-content",
    severity="error",
    family="fidelity",
    fires=[example(shop=shape(0, 0, 90, 40, properties={"text": " "}), read={"text": True})],
    quiet=[example(shop=shape(0, 0, 90, 40, properties={"text": "Open"}), read={"text": True})],
)
def empty_content(overlay: Overlay) -> Iterator[Outcome]:
    """An element is blank where the picture shows text in it.

    Some elements, such as notes, show their `text` and not their name.

    Cannot see: the wording, or the content of an element that does not declare `text`.
    """
    read = [match for match in overlay.matches if match[0].text]
    judged = [match for match in read if "text" in match[1].properties]
    yield from _coverage("content_judged", read, judged, 'no "text" is declared by')
    for sighting, element in judged:
        if not element.properties["text"].strip():
            message = f"{called(element)} is blank, and holds text in the picture"
            yield Finding(message, (element,), "give it that text", {"ref": sighting.id})


@rule(
    "fill-differs",
    severity="warning",
    family="fidelity",
    fires=[example(shop=shape(0, 0, 90, 40, paint=Paint("#FFE0C0")), read={"fill": "#E8E0C0"})],
    quiet=[example(shop=shape(0, 0, 90, 40, paint=Paint("#F0E0C0")), read={"fill": "#E8E0C0"})],
)
def fill_differs(overlay: Overlay) -> Iterator[Outcome]:
    """An element is filled with another colour than in the picture.

    It is a warning once a channel is further off than the reading's `color_precision`, and an
    error at three times that. An element with no fill shows the colour that is behind it.

    Cannot see: gradients, translucency, or a fill that the file leaves to its tool.
    """
    read = [match for match in overlay.matches if match[0].fill]
    fills = {element.id: fill for _, element in read if (fill := _shown_fill(element, overlay))}
    judged = [match for match in read if match[1].id in fills]
    yield from _coverage("fills_judged", read, judged, "the fill is not known of")
    limit, worst = overlay.reading.color_precision or 0, 0
    for sighting, element in judged:
        drawn, wanted = _channels(fills[element.id]), _channels(sighting.fill or "")
        delta = max(abs(ours - theirs) for ours, theirs in zip(drawn, wanted, strict=True))
        worst, target = max(worst, delta), f"#{wanted.hex().upper()}"
        if beyond(delta, limit):
            yield Finding(
                f"{called(element)} is {fills[element.id]}, and {target} in the picture: "
                f"a channel is {delta} off, where {round(limit, 1):g} is allowed",
                (element,),
                f"fill it with {target}",
                {"ref": sighting.id, "delta": delta, "limit": limit},
                graded(delta, limit),
            )
    if judged:
        yield Measured("worst_fill_delta", worst, of=len(judged))


def _coverage(
    metric: str,
    read: "list[tuple[Sighting, Element]]",
    judged: "list[tuple[Sighting, Element]]",
    lack: str,
) -> Iterator[Outcome]:
    """How many of the elements that the reading says something of could be judged."""
    yield Measured(metric, len(judged), of=len(read))
    done = {element.id for _, element in judged}
    if unjudged := [element for _, element in read if element.id not in done]:
        yield NotJudged(f"{lack} {listed(unjudged)}")


def _features(element: Element) -> int:
    stated = element.properties["features"].strip()
    if not (stated.isdecimal() and len(stated) < 10):
        message = f'the "features" of {called(element)} are "{stated:.40}", which is no count'
        where = {"line": element.line, "subject": element.id}
        raise Refused.because("fidelity/features", message, "give a whole number", **where)
    return int(stated)


def _shown_fill(element: Element, overlay: Overlay) -> str | None:
    geometry = overlay.geometry
    row = geometry.position[element.id]
    while row >= 0 and geometry.elements[row].paint.fill == "none":
        row = geometry.holders[row]
    return geometry.elements[row].paint.fill if row >= 0 else paper_of(overlay.diagram)


def _channels(color: str) -> bytes:
    return bytes.fromhex(color.removeprefix("#"))
