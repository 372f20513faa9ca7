"""The `Overlay` input: a diagram's elements matched to a reading, and laid over it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ruleengine import (
    Box,
    Diagram,
    Element,
    Fact,
    Geometry,
    Given,
    Measured,
    NotSupplied,
    Outcome,
    Refused,
    Severity,
    Source,
    plain,
    provider,
)
from ruleengine.inputs import Floats

# Every tolerance comes from the reading. This many times over it, a warning becomes an error.
_ERROR_FACTOR = 3


class Overlay:
    """Arrays here have a row for each of `matches`, which are in order of the reading's ids."""

    def __init__(self, diagram: Diagram, source: Source) -> None:
        from ._fit import robust_fit
        from ._reading import read_reading

        self.diagram, self.source = diagram, source
        self.reading = read_reading(source)
        self.geometry = Geometry(diagram)
        self.by_ref = any(ref_of(element) for element in self.geometry.elements)
        self.standing_for: dict[str, Element] = {}
        """The element that stands for each id of the reading."""
        self.extras: list[Element] = []
        self.ambiguous: set[str] = set()
        """The ids of the reading that cannot be matched, since they share a name."""
        self._match()
        sightings = sorted(self.reading.elements, key=lambda sighting: sighting.id)
        self.matches = [
            (s, self.standing_for[s.id]) for s in sightings if s.id in self.standing_for
        ]
        rows = [self.geometry.position[element.id] for _, element in self.matches]
        self.drawn_centres, self.drawn_sizes = _centres_and_sizes(self.geometry.bounds[rows])
        rects = np.array([sighting.rect for sighting, _ in self.matches], float).reshape(-1, 4)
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

    def _match(self) -> None:
        if self.by_ref:
            ids = {sighting.id: sighting.id for sighting in self.reading.elements}
        else:
            names = [(_folded(each.name), each.id) for each in self.reading.elements if each.name]
            times = Counter(name for name, _ in names)
            ids = {name: id for name, id in names if name and times[name] == 1}
            self.ambiguous = {id for name, id in names if times[name] > 1}
        apart = self.diagram.separate_link_ids
        links = set() if apart else {link.id for link in self.diagram.links}
        for element in self.geometry.elements:
            claim = ids.get(ref_of(element) if self.by_ref else _folded(element.name))
            if claim is not None and claim not in self.standing_for:
                self.standing_for[claim] = element
            elif ref_of(element) or not (_is_blank(element) or _labels_one_of(element, links)):
                self.extras.append(element)

    @cached_property
    def provenance(self) -> list[Outcome]:
        """What the verdict rests on."""
        return [
            Fact("reference", {"path": self.source.path, "sha256": self.source.sha256}),
            Fact("matched", {sighting.id: element.id for sighting, element in self.matches}),
            Fact("fit", self._fit_facts()),
            *self._metrics(),
        ]

    def _fit_facts(self) -> dict[str, Any] | None:
        if (fit := self.fit) is None:
            return None
        ids = [sighting.id for sighting, _ in self.matches]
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
        raise NotSupplied("no reference was given")
    if reason := diagram.unread.get("coordinates") or diagram.unread.get("geometry"):
        raise Refused.because("fidelity/coordinates", f"it cannot be laid over a picture: {reason}")
    return Overlay(diagram, source)


def beyond(value: float, limit: float) -> bool:
    """A value on the limit is within it, whatever rounding has done to either."""
    return round(value - limit, 6) > 0


def graded(value: float, limit: float) -> Severity:
    return "error" if beyond(value, _ERROR_FACTOR * limit) else "warning"


def ref_of(element: Element) -> str:
    return element.properties.get("ref", "").strip()


def _folded(name: str) -> str:
    return plain(name).casefold()


def _is_blank(element: Element) -> bool:
    """It leaves no mark, as a group does, so no reading could list it."""
    unpainted = element.paint.is_blank
    return unpainted and not element.name.strip() and "icon" not in element.traits


def _labels_one_of(element: Element, links: set[str]) -> bool:
    return element.role == "text" and element.host in links


def _centres_and_sizes(bounds: Floats) -> tuple[Floats, Floats]:
    return (bounds[:, :2] + bounds[:, 2:]) / 2, bounds[:, 2:] - bounds[:, :2]
