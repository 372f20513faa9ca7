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

from ..text.colors import page_color
from ._examples import COPY, PAYS, SHOP, example
from .overlay import Overlay, exceeds, ref_of, severity_of

if TYPE_CHECKING:
    from ._reading import ReadingEntry

_SMALL = 16  # A blank shape this thin is a divider, a dot or a swatch.


@rule(
    "missing-element",
    severity="error",
    family="fidelity",
    fires=[
        example(PAYS, post=shape(200, 120, 90, 40, drawn=False)),
        example(PAYS, post=shape(200, 120, 90, 40, name="mail")),
    ],
    quiet=[COPY],
)
def missing_element(overlay: Overlay) -> Iterator[Outcome]:
    """An element of the reference picture has no match in the diagram.

    If any element declares a `ref`, elements are matched by `ref` only. Otherwise they are matched
    by name, or by position where the name is missing or not unique.

    Cannot see: what the reading leaves out, or the wording of an element that is matched by `ref`.
    """
    yield from overlay.provenance
    if not overlay.by_ref:
        yield NotJudged('no element declares a "ref", so elements were matched by name')
    for category in overlay.reading.not_read:
        yield NotJudged(f"the reading leaves out: {category}")
    for entry in overlay.reading.elements:
        if entry.id not in overlay.element_by_ref:
            box = overlay.place_for(entry.rect)
            yield Finding(
                f"nothing stands for {entry} of the picture",
                # A bare id would be taken for an element of the diagram that happens to share it.
                (Element(id=entry.id, name=entry.name or "", box=box),),
                _how_to_match(entry.id, box, overlay),
                {"ref": entry.id, "rect": list(entry.rect)},
            )


def _how_to_match(ref: str, box: Box | None, overlay: Overlay) -> str:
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
    """An element of the diagram has no match in the reference picture.

    Its `ref` or its name is missing, is not in the reading, or is already used by another element.
    The parts of one thing, such as a card's icon and text, need no match of their own. Readings
    often leave out bare text, legends, loose icons, pills and step numbers, so those are reported
    together as one warning.

    Cannot see: a link's own label, or an invisible group, unless it declares a `ref`.
    """
    yield from overlay.provenance
    if minor := [element for element in overlay.unmatched if _is_minor(element, overlay)]:
        message = f"the reading has nothing for {listed(minor)}"
        correction = "add to the reading what the picture shows, and remove the rest"
        yield Finding(message, minor, correction, {"ref": None}, "warning", grouped=True)
    for element in (element for element in overlay.unmatched if not _is_minor(element, overlay)):
        ref = ref_of(element)
        if not overlay.by_ref:
            cause = "its name is unknown, repeated or taken" if element.name else "it has no name"
        elif ref in overlay.element_by_ref:
            cause = f'its ref "{ref}" is taken by {called(overlay.element_by_ref[ref])}'
        else:
            cause = f'the reading has no "{ref}"' if ref else "it has no ref"
        message = f"{called(element)} stands for nothing in the picture: {cause}"
        correction = "remove it, or give it the ref of what it stands for"
        yield Finding(message, (element,), correction, {"ref": ref or None})


def _is_minor(element: Element, overlay: Overlay) -> bool:
    """Whether it is the kind of thing that a reading often leaves out."""
    if ref_of(element):
        return False
    if thing := overlay.things.of(element.id):
        return thing.sort in ("tag", "table") or (thing.sort == "mark" and bool(thing.name))
    box, legend = overlay.geometry.box(element), overlay.legend
    is_tint = element.paint.stroke == "none" and element.paint.opacity < 1
    is_remark = element.role in ("text", "decoration") and bool(element.name.strip())
    is_artwork = not element.traits.isdisjoint(("icon", "backdrop")) or min(box[2:]) <= _SMALL
    return is_tint or is_remark or is_artwork or bool(legend and legend.holds(box, _SMALL))


@rule(
    "feature-count",
    severity="warning",
    family="fidelity",
    fires=[example(PAYS, shop=shape(*SHOP, properties={"features": "2"}), read={"features": 3})],
    quiet=[example(PAYS, shop=shape(*SHOP, properties={"features": "3"}), read={"features": 3})],
)
def feature_count(overlay: Overlay) -> Iterator[Outcome]:
    """An element shows a different number of attributes and operations than in the picture.

    The number is its `features` property if it has one, and otherwise the number of lines in its
    compartments.

    Cannot see: the number for an element that has neither.
    """
    read = [match for match in overlay.matches if match[0].features is not None]
    judged = [match for match in read if _features(match[1], overlay) is not None]
    yield from _coverage("features_judged", read, judged, 'no "features" are declared by')
    for entry, element in judged:
        if (drawn := _features(element, overlay)) != entry.features:
            yield Finding(
                f"{called(element)} shows {drawn} features, and {entry.features} in the picture",
                (element,),
                f"show {entry.features}",
                {"ref": entry.id, "expected": entry.features, "observed": drawn},
            )


@rule(
    "empty-content",
    severity="error",
    family="fidelity",
    fires=[example(PAYS, shop=shape(*SHOP, properties={"text": " "}), read={"text": True})],
    quiet=[example(PAYS, shop=shape(*SHOP, properties={"text": "Open"}), read={"text": True})],
)
def empty_content(overlay: Overlay) -> Iterator[Outcome]:
    """An element is blank where the picture shows text in it.

    Some elements, such as notes, show their `text` and not their name.

    Cannot see: the wording, or the content of an element that does not declare `text`.
    """
    read = [match for match in overlay.matches if match[0].text]
    judged = [match for match in read if "text" in match[1].properties]
    yield from _coverage("content_judged", read, judged, 'no "text" is declared by')
    for entry, element in judged:
        if not element.properties["text"].strip():
            message = f"{called(element)} is blank, and holds text in the picture"
            yield Finding(message, (element,), "give it that text", {"ref": entry.id})


@rule(
    "fill-differs",
    severity="warning",
    family="fidelity",
    fires=[example(PAYS, shop=shape(*SHOP, paint=Paint("#FFC0C0")), read={"fill": "#E8E0C0"})],
    quiet=[example(PAYS, shop=shape(*SHOP, paint=Paint("#F0E0C0")), read={"fill": "#E8E0C0"})],
)
def fill_differs(overlay: Overlay) -> Iterator[Outcome]:
    """An element has a different fill colour than in the picture.

    It is a warning if red, green or blue differs by more than the reading's `color_precision`, and
    an error at three times that. An element with no fill counts as having the colour behind it. If
    an element has a header, either the header or the body may match.

    Cannot see: gradients, translucency, or a default fill that the file does not state.
    """
    read = [match for match in overlay.matches if match[0].fill]
    fills = {element.id: found for _, element in read if (found := _fills(element, overlay))}
    judged = [match for match in read if match[1].id in fills]
    yield from _coverage("fills_judged", read, judged, "the fill is not known of")
    limit, worst = overlay.reading.color_precision or 0, 0
    for entry, element in judged:
        wanted = _channels(entry.fill or "")
        delta, drawn = min((_delta(fill, wanted), fill) for fill in fills[element.id])
        worst, target = max(worst, delta), f"#{wanted.hex().upper()}"
        if exceeds(delta, limit):
            yield Finding(
                f"{called(element)} is {drawn}, and {target} in the picture: "
                f"a channel is {delta} off, where {round(limit, 1):g} is allowed",
                (element,),
                f"fill it with {target}",
                {"ref": entry.id, "delta": delta, "limit": limit},
                severity_of(delta, limit),
            )
    if judged:
        yield Measured("worst_fill_delta", worst, of=len(judged))


def _coverage(
    metric: str,
    read: "list[tuple[ReadingEntry, Element]]",
    judged: "list[tuple[ReadingEntry, Element]]",
    lack: str,
) -> Iterator[Outcome]:
    """Reports how many of the elements with this fact in the reading could be compared."""
    yield Measured(metric, len(judged), of=len(read))
    done = {element.id for _, element in judged}
    if unjudged := [element for _, element in read if element.id not in done]:
        yield NotJudged(f"{lack} {listed(unjudged)}")


def _features(element: Element, overlay: Overlay) -> int | None:
    if not (stated := element.properties.get("features", "").strip()):
        thing = overlay.things.of(element.id)
        return len(thing.features) if thing and thing.features else None
    if not (stated.isdecimal() and len(stated) < 10):
        message = f'the "features" of {called(element)} are "{stated:.40}", which is no count'
        where = {"line": element.line, "subject": element.id}
        raise Refused.because("fidelity/features", message, "give a whole number", **where)
    return int(stated)


def _fills(element: Element, overlay: Overlay) -> list[str]:
    """The fills of its body and of its header, which is a title's background or a wide band."""
    thing, area = overlay.things.of(element.id), element.lettering.area
    width = overlay.geometry.box(element).width
    parts = thing.cells[1:] if thing and thing.id == element.id else ()
    bands = [part.paint.fill for part in parts if part.box and part.box.width >= width - 1]
    behind_title = [run.background for run in element.lettering.runs[:1] if area]
    body = _shown_fill(element, overlay)
    return [fill for fill in (body, *behind_title, *bands) if body and fill and fill != "none"]


def _delta(fill: str, wanted: bytes) -> int:
    return max(abs(ours - theirs) for ours, theirs in zip(_channels(fill), wanted, strict=True))


def _shown_fill(element: Element, overlay: Overlay) -> str | None:
    geometry = overlay.geometry
    row = geometry.position[element.id]
    while row >= 0 and geometry.elements[row].paint.fill == "none":
        row = geometry.holders[row]
    return geometry.elements[row].paint.fill if row >= 0 else page_color(overlay.diagram)


def _channels(color: str) -> bytes:
    return bytes.fromhex(color.removeprefix("#"))
