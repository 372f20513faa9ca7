"""A page's shapes as elements and links, with only what the file itself says about them."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from attrs import evolve

from ruleengine import Box, Element, Link, Paint, Role
from ruleengine.reading.drawingml import every, find
from ruleengine.reading.steps import stated

from .document import Page
from .figures import Figure, Part, figure_of, parts_of
from .frames import PIXELS_PER_INCH, as_point
from .labels import Label, label_of
from .outlines import Outline
from .paint import UNPAINTED, number
from .paragraphs import stretches_of
from .routes import ARROWHEADS, Route, ends_of, route_of
from .shapes import Shape
from .sheets import SHAPE, Sheet

_IN_CONTAINER, _IN_LIST = 4, 5  # The numbers of relationships.
_ZONES = "Container", "List"
_CURVE_ERROR = 1
_LARGEST_ICON = 200
_STEREOTYPE = re.compile(r"(?:«|<<)\s*([^«»<>\n]{1,80}?)\s*(?:»|>>)")
_RAW_STYLE = (
    *("FillForegnd", "FillPattern", "LineColor", "LinePattern", "LineWeight", "Rounding"),
    *("BeginArrow", "EndArrow"),
)


class PageItems:
    def __init__(self, page: Page, first_order: int = 0) -> None:
        self.elements: list[Element] = []
        self.links: list[Link] = []
        self._orders = count(first_order)
        self._taken: set[str] = set()
        self._owners: dict[str, str] = {}
        """For each shape's number, the id of the item that it is, or is a part of."""
        root = page.part.root
        self._glue: dict[str, dict[str, str]] = {}
        for tie in every(find(root, "Connects"), "Connect"):
            ends = self._glue.setdefault(tie.get("FromSheet", ""), {})
            ends[tie.get("FromCell", "")] = tie.get("ToSheet", "")
        self._targets = {id for ends in self._glue.values() for id in ends.values()}
        # Items name each other by id, so they are made once all the ids are known.
        self._elements: list[tuple[dict[str, Any], list[str]]] = []
        self._links: list[dict[str, Any]] = []
        for node in every(find(root, "Shapes"), "Shape"):
            if node.tag == SHAPE and node.get("Del") != "1":
                self._add(Shape(Sheet(node), page, page.frame), None, drawn=True)
        self._finish()

    def _add(self, shape: Shape, group: str | None, drawn: bool) -> None:
        if shape.type == "Guide":
            return
        drawn = drawn and shape.is_shown
        shapes = list(shape.with_members()) if shape.members else [shape]
        if not self._is_assembly(shape, shapes):
            self._add_thing(shape, shapes, group, drawn)
            return
        group = group or shape.name
        # The group's own outline and text, if it has any. Else it is only a handle for its members.
        is_seen = shape.id in self._targets or parts_of([shape]) or stretches_of(shape)
        if is_seen:
            self._add_thing(shape, [shape], group, drawn)
        for member in shape.members:
            self._add(member, group, drawn)

    def _is_assembly(self, shape: Shape, shapes: Sequence[Shape]) -> bool:
        """It is a group of things that each say something, and not one icon or one symbol."""
        if not shape.members or shape.symbol or shape.is_1d:
            return False
        members = [each for each in shapes if each is not shape]
        return (
            sum(1 for each in members if stretches_of(each)) > 1
            or sum(1 for each in members if each.id in self._targets) > 1
            or any(each.is_routable or each.id in self._glue for each in members)
        )

    def _add_thing(
        self, shape: Shape, shapes: Sequence[Shape], group: str | None, drawn: bool
    ) -> None:
        parts = parts_of(shapes)
        labels = [(each, label) for each in shapes if (label := label_of(each))]
        # Its own text names it. Failing that, the topmost of its members' does.
        labels.sort(key=lambda found: (found[0] is not shape, found[1].block.y))
        label = labels[0][1] if labels else Label()
        fields = self._common(shape, label, group, drawn)
        self._owners.update(dict.fromkeys([each.id for each in shapes], fields["id"]))
        route, figure = route_of(shape, parts), None
        if route and (shape.is_1d or len(route.points) == 2 or route.heads != ("none", "none")):
            self._add_link(shape, fields, route)
        elif shape.is_1d and (shape.is_routable or self._is_block_arrow(shape, parts, label)):
            self._add_block_arrow(shape, fields, parts)
        else:
            figure = figure_of(shape, parts)
            self._add_element(shape, fields, figure, label)
        for member, other in labels[1:]:
            more = self._common(member, other, group, drawn)
            if figure:
                more["lettering"] = _on_its_part(other, figure)
            more |= {"box": other.box, "role": "text", "paint": UNPAINTED, "host": fields["id"]}
            self._elements.append((more, []))

    def _is_block_arrow(self, shape: Shape, parts: Sequence[Part], label: Label) -> bool:
        joined = set(self._glue.get(shape.id, {}).values())
        is_arrow = re.search(r"(?i)arrow|1-d", shape.symbol) and not label.name
        return bool(parts and (len(joined) > 1 or is_arrow))

    def _add_element(
        self, shape: Shape, fields: dict[str, Any], figure: Figure, label: Label
    ) -> None:
        role, traits = _purpose(shape, figure, label)
        box, paint, outline = figure.box, figure.paint, figure.outline
        if "note" in traits and figure.paint.fill == "none":
            box, outline = label.box or box, Outline("rectangle")
        if label.box:
            upright, lettering = box.upright(figure.rotation), _on_its_part(label, figure)
            if _is_caption(label, upright, "icon" in traits):
                lettering = evolve(lettering, caption=True)
            elif role == "container" and label.block.area < upright.area / 2:
                lettering = evolve(lettering, area=Box.union([label.block, label.box]))
            fields["lettering"] = lettering
        fields["style"] = stated(fill=paint.fill, stroke=paint.stroke) | label.style
        fields["traits"] |= traits
        fields |= {"box": box, "rotation": figure.rotation, "paint": paint, "role": role}
        fields |= outline._asdict() | {"symbol": shape.symbol}
        self._elements.append((fields, shape.related(_IN_CONTAINER, _IN_LIST)))

    def _add_link(self, shape: Shape, fields: dict[str, Any], route: Route) -> None:
        glue, line = self._glue.get(shape.id, {}), route.part.paint
        points_at = [head in ARROWHEADS for head in route.heads]
        way = -1 if points_at == [True, False] else 1
        source, target = [glue.get("BeginX"), glue.get("EndX")][::way]
        source_head, target_head = route.heads[::way]
        if way < 0:
            fields["traits"] |= {"reversed"}
        self._links.append(
            fields
            | {
                "source": source,
                "target": target,
                "source_head": source_head,
                "target_head": target_head,
                "directed": points_at[0] != points_at[1],
                "points": route.points[::way],
                "curved": route.curved,
                "route_error": _CURVE_ERROR if route.curved else 0,
                "corner_radius": max(number(route.part.shape, "Rounding"), 0) * PIXELS_PER_INCH,
                "paint": Paint("none", line.stroke, line.stroke_width, dashed=line.dashed),
                "style": stated(stroke=line.stroke) | fields["style"],
            }
        )

    def _add_block_arrow(self, shape: Shape, fields: dict[str, Any], parts: Sequence[Part]) -> None:
        """A link with no stroke to follow. It runs straight between its ends, or is not seen."""
        glue, paint = self._glue.get(shape.id, {}), parts[0].paint if parts else UNPAINTED
        is_straight = not shape.is_routable
        fields["drawn"] &= bool(parts or fields["name"])
        fields |= {"source": glue.get("BeginX"), "target": glue.get("EndX"), "directed": False}
        fields["points"] = tuple(map(as_point, ends_of(shape))) if is_straight else ()
        color = paint.stroke if paint.fill == "none" else paint.fill
        self._links.append(fields | {"paint": Paint("none", color, paint.stroke_width)})

    def _common(self, shape: Shape, label: Label, group: str | None, drawn: bool) -> dict[str, Any]:
        id, order, cells = shape.name, next(self._orders), shape.cells
        if id in self._taken:
            id = f"{id} #{shape.id}"
        while id in self._taken:
            id = f"{id}.{order}"
        self._taken.add(id)
        is_locked = cells.number("LockMoveX") and cells.number("LockMoveY")
        is_locked = is_locked or any(layer.number("Lock") for layer in shape.layers)
        return {
            "id": id,
            "name": label.name,
            "kind": shape.symbol or shape.type,
            "label_box": label.box,
            "lettering": label.lettering,
            "style": label.style,
            "raw_style": {name: cells[name] for name in _RAW_STYLE if name in cells},
            "stereotypes": tuple(_STEREOTYPE.findall(label.name)),
            "order": order,
            "drawn": drawn,
            "group": group,
            "traits": frozenset({"locked"} if is_locked else ()),
            "properties": _shape_data(shape),
        }

    def _finish(self) -> None:
        areas = {fields["id"]: fields["box"].area for fields, _ in self._elements}
        for fields, containers in self._elements:
            # A member is listed in every container round it. Its parent is the innermost.
            ids = [id for number in containers if (id := self._owners.get(number, "")) in areas]
            larger = [id for id in ids if areas[id] > fields["box"].area]
            parent = min(larger, key=areas.__getitem__) if larger else None
            self.elements.append(Element(**fields, parent=parent))
        for fields in self._links:
            for end in "source", "target":
                # An end that is glued to another line is left to the picture.
                owner = self._owners.get(fields[end])
                fields[end] = owner if owner in areas else None
            self.links.append(Link(**fields))


def _purpose(shape: Shape, figure: Figure, label: Label) -> tuple[Role, set[str]]:
    structure = shape.user.get("msvStructureType")
    if structure in _ZONES:
        is_lane = "Swimlane" in shape.user.get("msvShapeCategories", "").split(";")
        return "container", {"exclusive"} if is_lane else set()
    if "lifeline" in shape.symbol.lower():
        return "container", set()
    traits = set()
    if shape.cells.number("LockWidth") and shape.cells.number("LockHeight"):
        traits.add("fixed-size")
    if structure == "Callout":
        return "text" if figure.paint.fill == "none" else "node", traits | {"note"}
    if shape.related(_IN_LIST):
        traits.add("row")
    if not figure.parts:
        return ("text", traits | {"title"}) if label.name else ("node", traits)
    if _is_icon(figure, label):
        traits.add("icon")
    return "node", traits


def _is_icon(figure: Figure, label: Label) -> bool:
    """It is a picture, or a small drawing of several strokes with no words inside."""
    if all(part.shape.type == "Foreign" for part in figure.parts):
        return True
    is_drawing = len(figure.parts) > 1 or len(figure.parts[0].shape.paths) > 1
    has_words_inside = label.box and figure.box.upright(figure.rotation).holds(label.box)
    is_small = max(figure.box.width, figure.box.height) <= _LARGEST_ICON
    return is_drawing and is_small and not has_words_inside and not _is_headed(figure, label)


def _is_headed(figure: Figure, label: Label) -> bool:
    """Its text block lies on a plain body, so text that leaves the body has overflowed."""
    on_it = label.box and figure.box.holds(Box(*label.block.centre, 0, 0), -1)
    return bool(on_it) and figure.outline.shape != "unknown"


def _is_caption(label: Label, box: Box, is_icon: bool) -> bool:
    """Its text block was moved off the shape, or blank lines push the words off it."""
    if not label.box or box.holds(label.box):
        return False
    is_moved = not box.holds(Box(*label.block.centre, 0, 0), -1)
    return is_icon or is_moved or label.box.gap(box) > 0


def _on_its_part(label: Label, figure: Figure) -> Any:
    """Words on a header, or on any other part, are seen against that part's fill."""
    lettering = label.lettering
    if len(figure.parts) < 2 or not label.box:
        return lettering
    fill = figure.fill_at(label.box)
    if fill in ("none", figure.paint.fill):
        return lettering
    runs = (
        run if run.background else run._replace(background=fill, color=fill and run.color)
        for run in lettering.runs
    )
    return evolve(lettering, runs=tuple(runs))


def _shape_data(shape: Shape) -> dict[str, str]:
    """By the label that the Shape Data window shows."""
    rows = shape.rows("Property").items()
    return {
        row.get("Label") or name: row["Value"]
        for name, row in rows
        if row.get("Value") and row.get("Invisible") != "1"
    }
