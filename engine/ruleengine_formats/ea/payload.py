"""The JSON that the automation call `verify_diagram` returns, and what a caller may add to it."""

import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve, field, fields_dict, frozen

from ruleengine import (
    Diagram,
    Element,
    Groupings,
    Link,
    NotADiagram,
    Paint,
    Problem,
    Refused,
    RuleSettings,
    Source,
    limits,
)
from ruleengine.reading import load_groupings
from ruleengine.reading.steps import loaded

from .conventions import BLANK, LABELS_HIDDEN, box_of, hosted, role_of, traits_of, with_lifelines

_IDS = ("element_id", "connector_id", "source_element_id", "target_element_id", "ref")


def _six_hex_digits(_: object, __: object, fill: str | None) -> None:
    if fill and not re.fullmatch(r"\s*(#?[0-9a-fA-F]{6})?\s*", fill):
        raise ValueError(f'the fill "{fill:.40}" is not of the form #RRGGBB')


@frozen
class _Object:
    element_id: str
    left: float
    top: float
    right: float
    bottom: float
    name: str = ""
    type: str = ""
    stereotype: str = ""
    fill: str = field(default="", validator=_six_hex_digits)
    ref: str | None = None
    features: int | None = None
    text: str | None = None


@frozen
class _Link:
    connector_id: str
    stored: bool = False
    route: str = ""
    source_element_id: str | None = None
    target_element_id: str | None = None
    name: str = ""
    by_ref: bool = False


@frozen
class _Canvas:
    cx: float = 0
    cy: float = 0


@frozen
class _Presentation:
    hide_connector_labels: bool = False
    collapses_parallel: bool = False


@frozen
class _Payload:
    objects: tuple[_Object, ...]
    links: tuple[_Link, ...] | None = None
    canvas: _Canvas = _Canvas()
    svg_text: str = ""
    groupings: Groupings = field(factory=Groupings)
    expected_route: str = ""
    title_convention: str = ""
    presentation: _Presentation = _Presentation()


def read(source: Source) -> list[Diagram]:
    data = source.json()
    if not _is_payload(data):
        raise NotADiagram('its "objects" are not the placements of a verify_diagram payload')
    payload = _loaded(_with_ids(data))
    canvas, elements = payload.canvas, list(map(_element, payload.objects))
    if any(element.kind.casefold() == "sequence" for element in elements):
        elements = with_lifelines(elements)
    diagram = evolve(
        BLANK,
        unstated=frozenset(),
        cannot_say=frozenset({"raw_style"}),
        elements=hosted(elements),
        links=tuple(map(_link, payload.links or ())),
        canvas=(canvas.cx, canvas.cy) if canvas.cx and canvas.cy else None,
        groupings=payload.groupings,
        settings=dict(_settings(payload)),
        properties={"containers": "declared"},
        unread=dict(_unread(payload)),
    )
    if not payload.svg_text.strip():
        return [diagram]
    from ..render import apply_own

    # The text is decoded already, so an encoding that it declares no longer holds.
    markup = re.sub(r"^\ufeff?\s*<\?xml.*?\?>", "", payload.svg_text, flags=re.S)
    return [apply_own(diagram, Source(source.path, markup.encode(errors="replace")))]


def _is_payload(data: Any) -> bool:
    if not isinstance(data, dict) or "objects" not in data:
        return False
    if not (rows := _rows(data, "objects")):
        return data == {"objects": []} or "canvas" in data or isinstance(data.get("links"), list)
    return any("element_id" in row or {"right", "bottom"} <= row.keys() for row in rows)


def _rows(data: dict[str, Any], key: str) -> list[dict[str, Any]]:
    rows = data.get(key)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []


def _with_ids(data: dict[str, Any]) -> dict[str, Any]:
    """Give ids to a copy of a reference picture, whose objects and links go by `ref` or name."""
    objects, links = _rows(data, "objects"), _rows(data, "links")
    anonymous = "canvas" not in data and not any("element_id" in row for row in objects)
    ids: dict[str, Any] = {}
    for number, row in enumerate(objects, 1):
        key = str(row.get("name") if row.get("ref") is None else row["ref"]).strip()
        if anonymous:
            is_named = key and (row.get("ref") or row.get("name"))
            row["element_id"] = key if is_named and key not in ids else f"object {number}"
        ids.setdefault(key, row.get("element_id"))
        if "text" in row and row["text"] is None:
            row["text"] = ""
    by_name = not any(row.get("ref") for row in objects)
    for number, row in enumerate(links, 1):
        if {"from", "to"} <= row.keys():
            row.setdefault("connector_id", f"link {number}")
            row["by_ref"] = by_name and any(str(row[k]).strip() not in ids for k in ("from", "to"))
            for end, key in (("source_element_id", "from"), ("target_element_id", "to")):
                row.setdefault(end, ids.get(str(row[key]).strip(), row[key]))
    return data


def _loaded(data: dict[str, Any]) -> _Payload:
    known = _known(data, _Payload)
    for key, kind in (("objects", _Object), ("links", _Link)):
        if isinstance(rows := known.get(key), list):
            limits.enforce(len(rows), limits.ITEMS, f"the number of {key}")
            known[key] = [_known(row, kind) for row in rows]
    for key, part in (("canvas", _Canvas), ("presentation", _Presentation)):
        known[key] = _known(known.get(key, {}), part)
    problems: list[Problem] = []
    try:
        groupings = load_groupings(known.pop("groupings", {}))
    except Refused as refusal:
        problems += map(_under_groupings, refusal.problems)
    return evolve(loaded(known, _Payload, problems), groupings=groupings)


def _known(data: Any, kind: type) -> Any:
    """Without unknown keys and nulls, and with ids as text, since `4` and `"4"` are one id."""
    if not isinstance(data, dict):
        return data
    wanted = fields_dict(kind)
    return {
        key: str(value).strip() if key in _IDS and type(value) in (int, str) else value
        for key, value in data.items()
        if key in wanted and value is not None
    }


def _under_groupings(problem: Problem) -> Problem:
    pointer = f"/groupings{problem.pointer}".rstrip("/")
    return evolve(problem, pointer=pointer, message=f"/groupings{problem.message}")


def _element(placed: _Object) -> Element:
    kind, fill = placed.type.strip(), placed.fill.strip().lstrip("#").upper()
    stated = {
        "stereotype": placed.stereotype or None,
        "ref": placed.ref,
        "features": placed.features,
        "text": placed.text,
    }
    return Element(
        id=placed.element_id,
        name=placed.name,
        kind=kind,
        symbol=kind,
        stereotypes=(placed.stereotype,) if placed.stereotype else (),
        box=box_of(placed.left, placed.top, placed.right, placed.bottom),
        role=role_of(kind),
        # A payload comes from a layout that a program made, where nothing straddles by design.
        traits=traits_of(kind) | ({"walled"} if role_of(kind) == "container" else set()),
        paint=Paint(fill=f"#{fill}" if fill else None),
        properties={key: str(value) for key, value in stated.items() if value is not None},
    )


def _link(link: _Link) -> Link:
    return Link(
        id=link.connector_id,
        name=link.name,
        source=link.source_element_id,
        target=link.target_element_id,
        stored=link.stored,
        routing=link.route.strip() if link.stored else None,
        drawn=not link.by_ref,
        traits=frozenset({"ends-by-ref"} if link.by_ref else ()),
    )


def _settings(payload: _Payload) -> Iterator[tuple[str, RuleSettings]]:
    if route := payload.expected_route.strip():
        yield "routing-mismatch", RuleSettings(options={"expected": route})
    if convention := payload.title_convention.strip():
        yield "missing-title", RuleSettings(options={"convention": convention.casefold()})
    if payload.presentation.hide_connector_labels:
        yield from LABELS_HIDDEN.items()
    if payload.presentation.collapses_parallel:
        yield "collapsed-connectors-unannotated", RuleSettings(enabled=True)


def _unread(payload: _Payload) -> Iterator[tuple[str, str]]:
    if payload.links is None:
        yield "links", 'the payload has no "links"'
    for placed in payload.objects:
        if max(placed.top, placed.bottom) > 0:
            fault = "has a top or bottom above 0, so its y axis seems to point down"
        elif placed.right <= placed.left or placed.top <= placed.bottom:
            fault = "has an empty or inverted rectangle"
        else:
            continue
        yield "coordinates", f'"{placed.name or placed.element_id}" {fault}'
        return
