"""Turns a page's shapes into elements and links. The engine infers what the file leaves out."""

from collections.abc import Sequence
from itertools import count

from ruleengine import Box, Element, Link
from ruleengine.reading.steps import stereotypes_in

from .appearances import Appearances
from .document import VisioPage
from .elements import LARGEST_ICON, Fields, element_fields, text_fields
from .figures import PaintedShape, figure_of, parts_of
from .labels import VisioLabel, label_of
from .links import line_fields, link_fields
from .paragraphs import text_runs_of
from .shapes import IN_CONTAINER, IN_LIST, VisioShape

TOLERANCE = 2  # Shapes are placed freehand, or snap to a grid in inches or millimetres.


class PageItems:
    """Items name each other by id, so their fields are gathered first, and they are made last."""

    def __init__(self, page: VisioPage) -> None:
        self._glue = page.glue
        self._targets = {target for ends in page.glue.values() for target in ends.values()}
        self._orders = count()
        self._ids: set[str] = set()
        self._owners: dict[str, str] = {}
        """For each shape's number, the id of the item that it is, or is a part of."""
        self._elements: list[tuple[Fields, list[str]]] = []
        """Each with the numbers of the containers that it is a member of."""
        self._links: list[Fields] = []
        appearances = Appearances(page)
        for sheet in page.take_sheets():
            self._add(VisioShape(sheet, appearances, page.frame), group=None, drawn=True)
        self._boxes: dict[str, Box] = {
            fields["id"]: fields["box"].upright(fields["rotation"]) for fields, _ in self._elements
        }

    def elements(self) -> list[Element]:
        return [
            Element(**fields, parent=self._parent(fields, containers) if containers else None)
            for fields, containers in self._elements
        ]

    def links(self) -> list[Link]:
        for fields in self._links:
            for end in "source", "target":
                fields[end] = self._element_id(fields[end])
        return [Link(**fields) for fields in self._links]

    def _element_id(self, number: str) -> str | None:
        """None for a line: an end glued to one is loose, and the engine finds what it touches."""
        owner = self._owners.get(number)
        return owner if owner in self._boxes else None

    def _parent(self, fields: Fields, containers: list[str]) -> str | None:
        """The innermost. Visio also lists a shape that only touches a container as its member."""
        box, is_row = fields["box"].upright(fields["rotation"]), "row" in fields["traits"]
        ids = filter(None, map(self._element_id, containers))
        larger = [id for id in ids if self._boxes[id].area > box.area]
        holders = [id for id in larger if is_row or self._boxes[id].holds(box, TOLERANCE)]
        return min(holders, key=lambda id: self._boxes[id].area) if holders else None

    def _add(self, shape: VisioShape, group: str | None, drawn: bool) -> None:
        if shape.type == "Guide":
            return
        drawn = drawn and shape.appearance.is_shown
        shapes = list(shape.with_members()) if shape.members else [shape]
        if not self._is_read_by_member(shape, shapes):
            self._add_item(shape, shapes, group, drawn)
            return
        group = group or shape.name
        self._add_item(shape, [shape], group, drawn)
        for member in shape.members:
            self._add(member, group, drawn)

    def _is_read_by_member(self, shape: VisioShape, shapes: Sequence[VisioShape]) -> bool:
        """Whether the group's members are separate items, and not the pieces of one icon."""
        if not shape.members or shape.symbol or shape.is_1d:
            return False
        members = [each for each in shapes if each is not shape]
        texts = sum(1 for each in members if text_runs_of(each))
        is_large = max(shape.size.real, shape.size.imag) * shape.page.pixels > LARGEST_ICON
        return (
            texts > 1
            or sum(1 for each in members if each.id in self._targets) > 1
            or any(each.is_routable or each.id in self._glue for each in members)
            or (is_large and (texts > 0 or any(each.is_1d for each in shape.members)))
        )

    def _add_item(
        self, shape: VisioShape, shapes: Sequence[VisioShape], group: str | None, drawn: bool
    ) -> None:
        parts = parts_of(shapes)
        labels = [(each, label) for each in shapes if (label := label_of(each))]
        if not (parts or labels or shape.id in self._targets or shape.id in self._glue):
            return  # A group that is only a handle for its members, or an emptied text box.
        # Its own text names it. Failing that, the topmost of its members' does.
        labels.sort(key=lambda found: (found[0] is not shape, found[1].block.y))
        label = labels[0][1] if labels else VisioLabel()
        fields = self._common(shape, label, group, drawn)
        for each in shapes:
            self._owners[each.id] = fields["id"]
        figure = None
        if link := link_fields(shape, parts, self._glue.get(shape.id, {}), fields):
            self._links.append(fields | link)
        else:
            figure, lists = figure_of(shape, parts), shape.related(IN_LIST)
            own = element_fields(shape, figure, label, fields, is_listed=bool(lists))
            self._elements.append((fields | own, lists or shape.related(IN_CONTAINER)))
            for part in parts if shape.is_lifeline else ():
                self._add_line(part, group, drawn)
        for member, other in labels[1:]:
            own = text_fields(other, figure, host=fields["id"])
            self._elements.append((self._common(member, other, group, drawn) | own, []))

    def _add_line(self, part: PaintedShape, group: str | None, drawn: bool) -> None:
        """A lifeline's line is far narrower than its box, and can strike words by itself."""
        if line := line_fields(part):
            self._links.append(self._common(part.shape, VisioLabel(), group, drawn) | line)

    def _common(
        self, shape: VisioShape, label: VisioLabel, group: str | None, drawn: bool
    ) -> Fields:
        id, order = shape.name, next(self._orders)
        if id in self._ids:
            id = f"{id} #{shape.id}"
        while id in self._ids:
            id = f"{id}.{order}"
        self._ids.add(id)
        return {
            "id": id,
            "name": label.name,
            "kind": shape.symbol or shape.type,
            "label_box": label.box,
            "lettering": label.lettering,
            "style": label.style or {},
            "raw_style": shape.appearance.raw_style,
            "stereotypes": stereotypes_in(label.name),
            "order": order,
            "drawn": drawn,
            "group": group,
            "traits": frozenset({"locked"} if shape.appearance.is_locked else ()),
            "properties": _shape_data(shape),
        }


def _shape_data(shape: VisioShape) -> dict[str, str]:
    """By the label that the Shape Data window shows."""
    return {
        row.get("Label") or name: row["Value"]
        for name, row in shape.rows("Property").items()
        if row.get("Value") and row.get("Invisible") != "1"
    }
