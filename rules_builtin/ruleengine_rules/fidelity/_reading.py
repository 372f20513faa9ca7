"""The reading: what someone measured in the reference picture, in pixels, y down."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import field, frozen

from ruleengine import Problem, Refused, Source, plain
from ruleengine.reading import load

Fault = tuple[str, str, str]
"""A pointer, a cause and what would mend it."""


def _identifier(value: Any) -> str:
    """Ids are compared as trimmed strings. What is neither text nor a whole number is no id."""
    return str(value).strip() if type(value) in (str, int) else ""


@frozen
class ReadingEntry:
    """One element of the picture."""

    id: Any = field(converter=_identifier)
    rect: tuple[float, ...]
    name: str | None = None
    features: int | None = None
    text: Any = None
    fill: str | None = None

    def __str__(self) -> str:
        return f'"{plain(self.name)}"' if self.name else str(self.id)


@frozen
class Reading:
    precision: float
    elements: tuple[ReadingEntry, ...]
    links: tuple[Mapping[str, Any], ...] | None = None
    color_precision: float | None = None
    not_read: tuple[str, ...] = ()

    @property
    def joins(self) -> list[tuple[str, str]]:
        """The two ends of each link."""
        links = self.links or ()
        return [(_identifier(link.get("from")), _identifier(link.get("to"))) for link in links]


def read_reading(source: Source) -> Reading:
    if source.head.lstrip().startswith("<") or source.data.startswith((b"\x89PNG", b"\xff\xd8")):
        message = "a reference is a reading of a picture, and not the picture itself"
        fix = 'give JSON or TOML with "precision" and "elements"'
        raise Refused.because("reading/format", message, fix, path=source.path)
    reading = load(source.document(), Reading, source.path)
    faults = (*_precision_faults(reading), *_element_faults(reading), *_link_faults(reading))
    problems = [
        Problem("reading/value", f"{pointer}: {cause}", source.path, pointer=pointer, fixes=(fix,))
        for pointer, cause, fix in faults
    ]
    if problems:
        raise Refused(*problems)
    return reading


def _precision_faults(reading: Reading) -> Iterator[Fault]:
    if reading.precision <= 0:
        yield "/precision", f"{reading.precision:g} is no precision", "give pixels, above 0"
    fix = "say how far a channel may be off, from 0 to 255"
    if reading.color_precision is None:
        if any(element.fill is not None for element in reading.elements):
            yield "/color_precision", "it is missing, though fills were read", fix
    elif not 0 <= reading.color_precision <= 255:
        yield "/color_precision", f"{reading.color_precision:g} is out of range", fix


def _element_faults(reading: Reading) -> Iterator[Fault]:
    if not reading.elements:
        yield "/elements", "an empty reading proves nothing", "list what the picture shows"
    seen = set()
    for index, element in enumerate(reading.elements):
        place, rect = f"/elements/{index}", element.rect
        if not element.id:
            yield f"{place}/id", "this is no id", "give text or a whole number"
        elif element.id in seen:
            yield f"{place}/id", f'"{element.id}" is used twice', "give each element its own id"
        seen.add(element.id)
        if len(rect) != 4 or rect[2] <= rect[0] or rect[3] <= rect[1]:
            cause = "is empty or inverted" if len(rect) == 4 else "is not four numbers"
            fix = "give [left, top, right, bottom], y down"
            yield f"{place}/rect", f"{list(rect)} {cause}", fix
        if element.fill is not None and not re.fullmatch(r"#?[0-9a-fA-F]{6}", element.fill):
            yield f"{place}/fill", f'"{element.fill}" is no colour', "give six hex digits"
        if (element.features or 0) < 0:
            yield f"{place}/features", f"{element.features} is no count", "give 0 or more"


def _link_faults(reading: Reading) -> Iterator[Fault]:
    ids = {element.id for element in reading.elements}
    for index, ends in enumerate(reading.joins):
        for key, end in zip(("from", "to"), ends, strict=True):
            if not end or end not in ids:
                cause = f'"{end}" is the id of no element' if end else "it is missing"
                yield f"/links/{index}/{key}", cause, 'give the id of one of the "elements"'
