"""Sizes and gaps, against those that `ruleengine measure` found usual."""

from collections.abc import Iterator, Mapping, Sequence

from ruleengine import (
    Diagram,
    Element,
    Example,
    Finding,
    Geometry,
    Measured,
    NotJudged,
    NotSupplied,
    Outcome,
    Point,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.inputs.neighbours import Axis, GapRule, Neighbours, deviation, size_key
from ruleengine.testing import sketch

from ._shared import FAMILY, card, require, shared_fault

_NOISE = 1e-6
_SIZES = {"sizes": {"default": [90, 40]}}
_GAPS = {"gaps": {"x": 40}}


def _neighbours(
    diagram: Diagram, concept: str, content: Sequence[str], only: Mapping[str, Sequence[str]]
) -> Neighbours:
    for key, values in only.items():
        if diagram.properties.get(key, "") not in values:
            raise NotSupplied(f"the profile was measured on diagrams of another {key}")
    return Neighbours(diagram, concept, lambda e: (e.properties.get(concept) or e.kind) in content)


def _by(size: Point) -> str:
    return " x ".join(map(amount, size))


@rule(
    "element-size",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(card(140, 40), _SIZES)],
    quiet=[Example(card(92, 40), _SIZES)],
)
def element_size(
    geometry: Geometry,
    *,
    sizes: Mapping[str, Point] = {},
    tolerance: float = 0.05,
    tolerances: Mapping[str, float] = {},
    concept: str = "",
    content: tuple[str, ...] = (),
    only: Mapping[str, tuple[str, ...]] = {},
) -> Iterator[Outcome]:
    """An element is not of the usual size for its concept.

    Containers, notes and texts are not judged, since they are as large as what they hold. In a
    drawing, a card is one thing with its icon and its text. Icons, pills and marks are the concepts
    "icon", "pill" and "mark", and are not held to the default size.

    Cannot see: whether a box was enlarged to fit its text.

    Options:
        sizes: The width and height of each concept. That of "default" is for all the others.
        tolerance: By what share the larger of the found and usual side may exceed the smaller.
        tolerances: The same, for single keys of `sizes`.
        concept: The property that says what an element is. By default its kind does.
        content: The concepts that are judged even on a note, a text or a frame.
        only: The values that each of these properties of a diagram may have, for it to be judged.
    """
    require(sizes, "sizes")
    neighbours = _neighbours(geometry.diagram, concept, content, only)
    strays: dict[tuple[str, Point], list[Element]] = {}
    judged = 0
    for shape, own, size, counts in zip(
        neighbours.elements,
        neighbours.concepts,
        neighbours.sizes,
        neighbours.endpoints,
        strict=True,
    ):
        if counts and (key := size_key(own, sizes)) in sizes:
            judged += 1
            if max(map(deviation, size, sizes[key])) > tolerances.get(key, tolerance) + _NOISE:
                strays.setdefault((key, size), []).append(shape)
    yield Measured("odd_sizes", sum(map(len, strays.values())), of=judged)
    for (key, size), shapes in strays.items():
        fault = f"{_by(size)} is far from the {key} size, {_by(sizes[key])}"
        correction = f"resize to {_by(sizes[key])}"
        found, usual = in_file_units([list(size), list(sizes[key])])
        yield shared_fault(fault, shapes, correction, size=found, usual=usual)
    if neighbours.caveat:
        yield NotJudged(neighbours.caveat)


@rule(
    "neighbour-gap",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[Example(sketch(billing=(0, 0, 90, 40), claims=(100, 0, 90, 40)), _GAPS)],
    quiet=[Example(sketch(billing=(0, 0, 90, 40), claims=(130, 0, 90, 40)), _GAPS)],
)
def neighbour_gap(
    geometry: Geometry,
    *,
    gaps: Mapping[Axis, float] = {},
    tolerance: float = 0.05,
    tolerances: Mapping[Axis, float] = {},
    concept: str = "",
    content: tuple[str, ...] = (),
    only: Mapping[str, tuple[str, ...]] = {},
    endpoints: tuple[str, ...] = (),
    rule: GapRule = "strict",
    min_overlap: float = 0,
) -> Iterator[Outcome]:
    """Two neighbours are not the usual distance apart.

    An element's neighbour is the nearest box to its right, or below it, in the same containers.
    Boxes that touch are taken to do so on purpose.

    Options:
        gaps: The usual gap across, "x", and down, "y".
        tolerance: By what share the larger of the found and usual gap may exceed the smaller.
        tolerances: The same, for one axis.
        concept: The property that says what an element is. By default its kind does.
        content: The concepts that are judged even on a note, a text or a frame.
        only: The values that each of these properties of a diagram may have, for it to be judged.
        endpoints: If given, the only concepts between which gaps are judged.
        rule: "strict", or "historical" to ignore containers and whatever lies between.
        min_overlap: How much of the smaller one's extent two neighbours must share.
    """
    require(gaps, "gaps")
    neighbours = _neighbours(geometry.diagram, concept, content, only)
    judged = strays = 0
    for axis, usual in gaps.items():
        found = [gap for gap in neighbours.gaps(axis, rule, endpoints, min_overlap) if gap.length]
        judged += len(found)
        for first, second, length in found:
            if deviation(length, usual) > tolerances.get(axis, tolerance) + _NOISE:
                strays += 1
                way = {"x": ("left", "right"), "y": ("up", "down")}[axis][length < usual]
                yield Finding(
                    f"{called(first)} and {called(second)} are {amount(length)} apart, "
                    f"and {amount(usual)} is usual",
                    (first, second),
                    f"move {called(second)} {amount(abs(length - usual))} {way}",
                    in_file_units({"axis": axis, "gap": length, "usual": usual}),
                )
    yield Measured("odd_gaps", strays, of=judged)
    if neighbours.caveat:
        yield NotJudged(neighbours.caveat)
