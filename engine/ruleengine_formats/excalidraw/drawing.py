"""Turns a scene's entries into elements and links. The engine infers what the file leaves out."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from attrs import evolve

from ruleengine import Box, Element, Link, Paint, Point, Role, Shape
from ruleengine.reading.arithmetic import turned
from ruleengine.reading.colors import color, opacity
from ruleengine.reading.steps import stated, stereotypes_in

from . import labels
from .notation import head_of, raw_style
from .scene import SceneEntry

FRAMES = ("frame", "magicframe")
STROKES = ("line", "freedraw", "draw")
_SHAPES: dict[str, Shape] = {"ellipse": "ellipse", "diamond": "diamond"}
_DEFAULT_SIZE = 100
_LARGEST_RADIUS = 32
_LOOP_GAP = 8  # A line whose ends are this close is closed, and can be filled.
_HATCH_COVER = 0.25
CURVE_STEPS = 4  # For each span of a curve.
_CURVE_ERROR = 3


def items(
    entries: list[SceneEntry], paper: str | None = None
) -> tuple[tuple[Element, ...], tuple[Link, ...]]:
    kinds = {entry.id: entry.type for entry in entries}
    bound = bound_texts(entries)
    owners = {text.id: holder for holder, text in bound.items()}
    elements, links = [], []
    for order, entry in enumerate(entries):
        if entry.type == "arrow":
            links.append(_link(entry, order, bound.get(entry.id) or entry.label, owners, paper))
        elif entry.type != "text" or entry.id not in owners:
            frame = entry.frameId if kinds.get(entry.frameId or "") in FRAMES else None
            elements.append(_element(entry, order, bound.get(entry.id), frame))
    frames = {entry.id: _box(entry) for entry in entries if entry.type in FRAMES}
    return tuple(_cut_off(each, frames.get(each.parent or "")) for each in elements), tuple(links)


def _cut_off(element: Element, frame: Box | None) -> Element:
    """A frame shows nothing of its members beyond its border."""
    if not (frame and element.box and element.label_box) or element.rotation:
        return element
    if frame.holds(element.label_box) or frame.gap(element.box) > 0:  # Wholly outside, it shows.
        return element
    return evolve(element, lettering=evolve(element.lettering, area=frame, clipped=True))


def bound_texts(entries: list[SceneEntry]) -> dict[str, SceneEntry]:
    """Each bound text, by the id of the shape or arrow that it labels."""
    kinds = {entry.id: entry.type for entry in entries}
    bound: dict[str, SceneEntry] = {}
    for entry in entries:
        if entry.type == "text" and kinds.get(holder := entry.containerId or "", "text") != "text":
            bound.setdefault(holder, entry)
    return bound


def _element(entry: SceneEntry, order: int, bound: SceneEntry | None, frame: str | None) -> Element:
    text = entry if entry.type == "text" else bound or entry.label
    fields = _common(entry, order, text)
    fields["box"] = box = _box(entry)
    if text and text is entry.label:
        fields["box"], label = labels.wrapped_in(text, entry, box)
        fields["label_box"], fields["lettering"] = label
    elif text:
        fields["label_box"], fields["lettering"] = labels.as_stored(text)
    is_rounded = entry.rounded and entry.type == "rectangle"
    element = Element(
        **fields,
        rotation=math.degrees(entry.angle) % 360,
        shape=_SHAPES.get(entry.type, "rectangle"),
        corner_radius=min(_LARGEST_RADIUS, min(box[2:]) / 4) if is_rounded else 0,
        parent=frame,
        symbol=entry.type,
    )
    element = _by_kind(element, entry, box)
    return evolve(element, traits=element.traits | {"locked"}) if entry.locked else element


def _by_kind(element: Element, entry: SceneEntry, box: Box) -> Element:
    unpainted = Paint("none", "none")
    if entry.type == "text":
        # Generators guess the size of a text, or leave it out.
        ink = element.label_box if not element.rotation else None
        return evolve(
            element, role="text", box=ink or box, paint=unpainted, traits=frozenset({"title"})
        )
    if entry.type in FRAMES:
        paint, traits = Paint("none", "#BBBBBB"), frozenset({"title"})
        return evolve(element, role="container", name=entry.name, paint=paint, traits=traits)
    if entry.type == "image":
        return evolve(element, shape="unknown", paint=Paint(), traits=frozenset({"icon"}))
    if entry.type not in STROKES:
        return element
    points = _points(entry)
    if len(points) < 4 or math.dist(points[0], points[-1]) > _LOOP_GAP or not box.area:
        return evolve(
            element, role="decoration", shape="unknown", paint=evolve(element.paint, fill="none")
        )
    corners = tuple(((x - box.x) / box.width, (y - box.y) / box.height) for x, y in points[:-1])
    role: Role = "node" if entry.type == "line" else "decoration"
    return evolve(element, role=role, shape="polygon", polygon=corners)


def _link(
    entry: SceneEntry,
    order: int,
    text: SceneEntry | None,
    owners: dict[str, str],
    paper: str | None,
) -> Link:
    fields = _common(entry, order, text)
    points = _points(entry)
    if entry.angle:
        pivot = Box.around(*points).centre
        points = tuple(turned(point, math.degrees(entry.angle), pivot) for point in points)
    curved = entry.rounded and not entry.elbowed and len(points) > 2
    route = _curve(points) if curved else points
    if text:
        fields["label_box"], fields["lettering"] = labels.on_arrow(text, route, paper)
    step = -1 if entry.startArrowhead and not entry.endArrowhead else 1
    source, target = [end and owners.get(end, end) for end in (entry.start, entry.end)][::step]
    source_head, target_head = map(head_of, (entry.startArrowhead, entry.endArrowhead)[::step])
    fields["paint"] = evolve(fields["paint"], fill="none")
    fields["style"] |= stated(start_arrow=entry.startArrowhead, end_arrow=entry.endArrowhead)
    traits = {"right-angled": entry.elbowed, "reversed": step < 0, "locked": entry.locked}
    return Link(
        **fields,
        source=source,
        target=target,
        directed=bool(entry.startArrowhead) != bool(entry.endArrowhead),
        source_head=source_head,
        target_head=target_head,
        points=route[::step] if len(route) > 1 else (),
        lacks=None if len(route) > 1 else "geometry",
        curved=curved,
        route_error=_CURVE_ERROR if curved else 0,
        traits=frozenset(trait for trait, holds in traits.items() if holds),
    )


def _common(entry: SceneEntry, order: int, text: SceneEntry | None) -> dict[str, Any]:
    cover = 1 if entry.fillStyle == "solid" else _HATCH_COVER
    style = stated(
        font=labels.FAMILIES.get(text.fontFamily) if text else None,
        font_size=f"{text.fontSize:g}" if text else None,
        font_color=text.strokeColor if text else None,
    )
    if text is not entry:
        width = f"{entry.strokeWidth:g}"
        style |= stated(fill=entry.backgroundColor, stroke=entry.strokeColor, stroke_width=width)
    name = (text.originalText or text.text).strip() if text else ""
    return {
        "id": entry.id,
        "name": name,
        "stereotypes": stereotypes_in(name),
        "raw_style": raw_style(entry),
        "kind": entry.type,
        "paint": Paint(
            color(entry.backgroundColor),
            color(entry.strokeColor),
            entry.strokeWidth,
            min(max(entry.opacity / 100, 0), 1) * opacity(entry.backgroundColor) * cover,
            dashed=entry.strokeStyle != "solid",
        ),
        "order": order,
        "drawn": entry.opacity > 0,
        "group": entry.groupIds[-1] if entry.groupIds else None,  # The last is the outermost.
        "style": style,
        # The editor ignores `text` on a shape, though generators write it.
        "properties": stated(link=entry.link, undrawn_text=None if text else entry.text),
        "line": entry.line,
    }


def _box(entry: SceneEntry) -> Box:
    if entry.type in STROKES:
        return Box.around(*_points(entry))
    width, height = (
        _DEFAULT_SIZE if size is None else size for size in (entry.width, entry.height)
    )
    return Box.around((entry.x, entry.y), (entry.x + width, entry.y + height))


def stroke_points(entry: SceneEntry) -> list[Point]:
    """In the scene's coordinates. A line that lists none runs across its box."""
    across = _DEFAULT_SIZE if entry.width is None else entry.width
    points = entry.points or ((0, 0), (across, entry.height or 0))
    return [(entry.x + x, entry.y + y) for x, y in points]


def _points(entry: SceneEntry) -> tuple[Point, ...]:
    return tuple(point for point, _ in groupby(stroke_points(entry)))


def _curve(points: Sequence[Point]) -> tuple[Point, ...]:
    """Points along the Catmull-Rom spline that passes through these."""
    padded = [complex(*point) for point in (points[0], *points, points[-1])]
    along = []
    for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        for t in (step / CURVE_STEPS for step in range(CURVE_STEPS)):
            at = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
            along.append((at.real, at.imag))
    return *along, points[-1]
