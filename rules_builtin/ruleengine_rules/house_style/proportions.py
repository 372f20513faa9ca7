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


def _size_text(size: Point) -> str:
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
    """An element does not have the usual size for its concept, which is its kind or stereotype.

    Containers, notes and texts are not checked, since their size depends on their content. A card
    is measured together with its icon and its text. Icons, pills and marks (such as step numbers)
    have the concepts "icon", "pill" and "mark", and the default size does not apply to them.

    Cannot see: whether a box was enlarged to fit its text.

    Options:
        sizes: The width and height for each concept. The key "default" is for all the others.
        tolerance: How much a side may differ. With 0.05, the larger of the actual and usual lengths
            may be 5% longer than the smaller.
        tolerances: Overrides `tolerance` for single keys of `sizes`.
        concept: The property that gives an element's concept. By default, its kind is used.
        content: Concepts to check even if the element is a note, a text or a frame.
        only: Check only diagrams whose properties have these values.
    """
    require(sizes, "sizes")
    neighbours = _neighbours(geometry.diagram, concept, content, only)
    offending: dict[tuple[str, Point], list[Element]] = {}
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
                offending.setdefault((key, size), []).append(shape)
    yield Measured("odd_sizes", sum(map(len, offending.values())), of=judged)
    for (key, size), shapes in offending.items():
        fault = f"{_size_text(size)} is far from the {key} size, {_size_text(sizes[key])}"
        correction = f"resize to {_size_text(sizes[key])}"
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
    """The gap between two neighbouring boxes is not the usual one.

    An element's neighbour is the nearest box to its right, or below it, in the same container.
    Boxes that touch pass.

    Options:
        gaps: The usual horizontal gap, "x", and vertical gap, "y".
        tolerance: How much a gap may differ. With 0.05, the larger of the actual and usual gaps may
            be 5% longer than the smaller.
        tolerances: Overrides `tolerance` for one axis.
        concept: The property that gives an element's concept. By default, its kind is used.
        content: Concepts to check even if the element is a note, a text or a frame.
        only: Check only diagrams whose properties have these values.
        endpoints: If given, check only the gaps between these concepts.
        rule: "strict", or "historical" to ignore containers and whatever lies between the two.
        min_overlap: What share of the smaller box must face the other, for them to be neighbours.
    """
    require(gaps, "gaps")
    neighbours = _neighbours(geometry.diagram, concept, content, only)
    judged = offending = 0
    for axis, usual in gaps.items():
        found = [gap for gap in neighbours.gaps(axis, rule, endpoints, min_overlap) if gap.length]
        judged += len(found)
        for first, second, length in found:
            if deviation(length, usual) > tolerances.get(axis, tolerance) + _NOISE:
                offending += 1
                way = {"x": ("left", "right"), "y": ("up", "down")}[axis][length < usual]
                yield Finding(
                    f"{called(first)} and {called(second)} are {amount(length)} apart, "
                    f"and {amount(usual)} is usual",
                    (first, second),
                    f"move {called(second)} {amount(abs(length - usual))} {way}",
                    in_file_units({"axis": axis, "gap": length, "usual": usual}),
                )
    yield Measured("odd_gaps", offending, of=judged)
    if neighbours.caveat:
        yield NotJudged(neighbours.caveat)
