"""Whether a reader is told what the diagram is, and what its colours mean."""

from collections.abc import Iterator

import numpy as np

from ruleengine import (
    Diagram,
    Element,
    Example,
    Finding,
    Geometry,
    Measured,
    NotSupplied,
    Outcome,
    Paint,
    rule,
)
from ruleengine.testing import element, sketch

_SWATCH_GAP = 30  # The most pixels between a swatch and the words that explain it.
_BLACK = "#000000"
_BOX = (0, 100, 90, 40)
_COLOURED = {
    "billing": element(20, 40, 90, 40, paint=Paint("#FFCC00")),
    "claims": element(130, 40, 90, 40, paint=Paint("#99CCFF")),
}


def _is_legend(shape: Element) -> bool:
    return "legend" in shape.traits or "legend" in shape.name.lower()


def _titles(geometry: Geometry) -> Iterator[Element]:
    """The elements whose name could be a container's title: the container, or bare text in it."""
    shapes = geometry.elements
    yield from (shape for shape in shapes if shape.role == "container")
    holders = geometry.holders.tolist()
    only_declared = geometry.diagram.properties.get("containers") == "declared"
    holding = set() if only_declared else set(holders)
    for row, (shape, holder) in enumerate(zip(shapes, holders, strict=True)):
        in_zone = holder >= 0 and shapes[holder].role == "container"
        if row in holding or (shape.role == "text" and in_zone):
            yield shape


def _meaningful_fill(shape: Element) -> str:
    """Its fill, if that could carry a meaning. An unlabelled black shape is only a symbol."""
    fill = (shape.paint.fill or "").strip().upper()
    return "" if fill == "NONE" or (fill == _BLACK and not shape.name) else fill


def _explained_fills(geometry: Geometry) -> set[str]:
    """The fills that a legend with no heading explains: swatches with bare text to their right."""
    swatches = np.flatnonzero(geometry.where(lambda e: e.role == "decoration"))
    _, top, right, bottom = geometry.bounds[swatches].T
    middle, reach = (top + bottom) / 2, right + _SWATCH_GAP
    asked, beside = geometry.index.query(np.column_stack((right, middle, reach, middle)))
    keyed = swatches[asked[geometry.where(lambda e: e.role == "text")[beside]]]
    return {_meaningful_fill(geometry.elements[row]) for row in keyed}


@rule(
    "unexplained-color",
    severity="info",
    family="legend",
    fires=[
        sketch(**_COLOURED),
        sketch(
            {"unstated": frozenset(), "properties": {"containers": "declared"}},
            finance=(0, 0, 240, 100),
            **_COLOURED,
        ),
    ],
    quiet=[
        sketch(finance=(0, 0, 240, 100), **_COLOURED),
        sketch(legend=_BOX, **_COLOURED),
        sketch(
            zone=element(0, 0, 240, 100, name="", role="container"),
            finance=element(10, 5, 90, 20, role="text"),
            **_COLOURED,
        ),
    ],
)
def unexplained_color(geometry: Geometry) -> Iterator[Outcome]:
    """Boxes have different fill colours, and no legend or named container explains them.

    A legend without a heading counts if all the colours, or all but one, have a swatch with text
    beside it. On a formal model (see the glossary), the finding is a warning.

    Cannot see: whether the legend is complete, or a fill that only a render shows.
    """
    shapes = geometry.elements
    coded = [s for s in shapes if s.role in ("node", "container") and "icon" not in s.traits]
    fills = set(map(_meaningful_fill, coded)) - {""}
    yield Measured("distinct_fills", len(fills), of=len(coded))
    if len(fills) < 2 or any(map(_is_legend, shapes)):
        return
    if any(shape.name.strip() for shape in _titles(geometry)):
        return
    if len(fills - _explained_fills(geometry)) > 1:
        yield Finding(
            f"{len(fills)} fill colours are used, and nothing says what they mean",
            correction="add a legend, group the boxes in named containers, or use one fill",
            evidence={"fills": sorted(fills)},
            severity="warning" if geometry.diagram.formal else None,
        )


@rule(
    "missing-title",
    severity="warning",
    family="legend",
    fires=[Example(sketch(billing=_BOX), {"convention": "drawn"})],
    quiet=[
        Example(
            sketch(billing=_BOX, title=element(0, 60, 90, 30, name="Payments", role="text")),
            {"convention": "drawn"},
        )
    ],
)
def missing_title(diagram: Diagram, *, convention: str = "") -> Iterator[Outcome]:
    """The profile asks for a drawn title, but the diagram has no text, note or frame to hold one.

    Options:
        convention: Set it to "drawn" to require a title. Any other value requires nothing.
    """
    convention = convention.strip().lower()
    yield Measured("title_convention_stated", bool(convention))
    if not convention:
        raise NotSupplied("no title convention was given (the option convention)")
    shapes = (shape for shape in diagram.elements if shape.drawn)
    if convention == "drawn" and not any(s.role == "text" or "title" in s.traits for s in shapes):
        yield Finding("no title is drawn", correction="add the title as a text at the top")


@rule(
    "missing-legend",
    severity="warning",
    family="legend",
    opt_in=True,
    fires=[sketch(billing=_BOX)],
    quiet=[sketch(billing=_BOX, legend=(200, 100, 90, 40))],
)
def missing_legend(diagram: Diagram) -> Iterator[Outcome]:
    """The diagram has no legend."""
    shapes = [shape for shape in diagram.elements if shape.drawn]
    if shapes and not any(map(_is_legend, shapes)):
        yield Finding(
            "there is no legend",
            correction='add a box named "Legend" with a sample of each colour and line',
        )
