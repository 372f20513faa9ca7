"""The `Overlay` input: a diagram's elements matched to a reading, and laid over it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve

from ruleengine import (
    Box,
    Diagram,
    Element,
    Fact,
    Given,
    Measured,
    NotSupplied,
    Outcome,
    Refused,
    Severity,
    Source,
    provider,
)
from ruleengine.graphs.drawn import Graph
from ruleengine.inputs import Floats

# Every tolerance comes from the reading. This many times over it, a warning becomes an error.
_ERROR_FACTOR = 3


class Overlay:
    """Arrays here have a row for each of `matches`, which are in order of the reading's ids."""

    def __init__(self, diagram: Diagram, source: Source) -> None:
        from ._fit import robust_fit
        from ._pairing import Pairing
        from ._reading import read_reading

        self.diagram, self.source = diagram, source
        self.reading = read_reading(source)
        self.graph = Graph(diagram)
        self.things = self.graph.things
        self.geometry, self.caveat = self.things.geometry, self.things.caveat
        self.by_ref = any(ref_of(element) for element in self.geometry.elements)
        pairing = Pairing(self.things, self.reading, self.by_ref)
        self.element_by_ref = {ref: each.element for ref, each in pairing.pairs.items()}
        """The match for each id of the reading. For a thing, this is its main element."""
        entries = sorted(self.reading.elements, key=lambda entry: entry.id)
        self.matches = [
            (s, self.element_by_ref[s.id]) for s in entries if s.id in self.element_by_ref
        ]
        self._bounds = pairing.bounds([entry for entry, _ in self.matches])
        self.drawn_centres, self.drawn_sizes = _centres_and_sizes(self._bounds)
        rects = np.array([entry.rect for entry, _ in self.matches], float).reshape(-1, 4)
        self._rects = rects
        self.read_centres, self.read_sizes = _centres_and_sizes(rects)
        self.fit = robust_fit(self.drawn_centres, self.read_centres, self.reading.precision)

    @property
    def why_no_fit(self) -> str:
        if len(self.matches) < 2:
            return "fewer than two elements were matched"
        return "no scale carries the diagram onto the picture"

    def place_for(self, rect: Sequence[float]) -> Box | None:
        """Where a rectangle of the picture belongs in the diagram, if there is a fit."""
        if self.fit is None:
            return None
        return Box.around(*((np.reshape(rect, (2, 2)) - self.fit.offset) / self.fit.scale).tolist())

    @cached_property
    def is_within_precision(self) -> bool:
        """Whether some scale and offset put every edge within the precision of its reading.

        If so, every difference may be a measuring error, whatever the fit of the centres suggests.
        """
        from ._fit import least_worst_error

        return not exceeds(least_worst_error(self._bounds, self._rects), self.reading.precision)

    @cached_property
    def legend(self) -> Box | None:
        return Box.union(self.things.legends) if self.things.legends else None

    @cached_property
    def unmatched(self) -> list[Element]:
        """The things with no match, each as its main element, and unmatched cells of no thing."""
        matched = {element.id for element in self.element_by_ref.values()}
        whole = {thing.id for cell in matched if (thing := self.things.of(cell))}
        links = set() if self.diagram.separate_link_ids else {k.id for k in self.diagram.links}
        unmatched = []
        for cell in (cell for cell in self.geometry.elements if cell.id not in matched):
            thing = self.things.of(cell.id)
            if thing and thing.id == cell.id and thing.id not in whole:
                unmatched.append(evolve(cell, name=thing.name))
            elif ref_of(cell) or not (thing or _is_blank(cell) or cell.host in links):
                unmatched.append(cell)
        return unmatched

    @cached_property
    def provenance(self) -> list[Outcome]:
        """What the verdict rests on."""
        return [
            Fact("reference", {"path": self.source.path, "sha256": self.source.sha256}),
            Fact("matched", {entry.id: element.id for entry, element in self.matches}),
            Fact("fit", self._fit_facts()),
            *self._metrics(),
        ]

    def _fit_facts(self) -> dict[str, Any] | None:
        if (fit := self.fit) is None:
            return None
        ids = [entry.id for entry, _ in self.matches]
        keys = "scale", "offset_x", "offset_y", "scale_x", "scale_y"
        figures = zip(keys, (fit.scale, *fit.offset.tolist(), *fit.axis_scales), strict=True)
        return {
            **{key: value and round(value, 6) for key, value in figures},
            "residuals": dict(zip(ids, fit.residuals.round(3).tolist(), strict=True)),
            "left_out": np.delete(np.array(ids, object), fit.kept).tolist(),
        }

    def _metrics(self) -> Iterator[Measured]:
        matched, read = len(self.matches), len(self.reading.elements)
        yield Measured("precision", self.reading.precision)
        yield Measured("not_read", len(self.reading.not_read))
        yield Measured("reference_elements", read)
        yield Measured("matched", matched, of=read)
        yield Measured("matched_by", "ref" if self.by_ref else "name")
        if self.fit:
            yield Measured("scale", round(self.fit.scale, 4))
            yield Measured("fit_trimmed", matched - len(self.fit.kept), of=matched)


@provider
def overlay(diagram: Diagram, given: Given) -> Overlay:
    if (source := given.files.get("reference")) is None:
        raise NotSupplied("no reference was given (--reference)")
    if reason := diagram.unread.get("coordinates") or diagram.unread.get("geometry"):
        raise Refused.because("fidelity/coordinates", f"it cannot be laid over a picture: {reason}")
    return Overlay(diagram, source)


def exceeds(value: float, limit: float) -> bool:
    """Whether a value exceeds a limit by more than floating-point error."""
    return round(value - limit, 6) > 0


def severity_of(value: float, limit: float) -> Severity:
    return "error" if exceeds(value, _ERROR_FACTOR * limit) else "warning"


def ref_of(element: Element) -> str:
    return element.properties.get("ref", "").strip()


def _is_blank(element: Element) -> bool:
    """Whether it is invisible, as a group is, so that no reading could list it."""
    unpainted = element.paint.is_blank
    return unpainted and not element.name.strip() and "icon" not in element.traits


def _centres_and_sizes(bounds: Floats) -> tuple[Floats, Floats]:
    return (bounds[:, :2] + bounds[:, 2:]) / 2, bounds[:, 2:] - bounds[:, :2]
