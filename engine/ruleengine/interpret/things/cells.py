"""The cells of a diagram, sorted into shapes and texts, and gathered into wholes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from ..._index import CROWDED, BoxIndex, Indices, bounds_of
from ..._model import Box, Element, Item, Link
from ...inputs.geometry import Geometry
from ...inputs.routes import Routes
from ..legends import legend_parts

# Sizes in pixels, from published diagrams.
SYMBOL = 64  # A blank shape up to this size is a symbol, and no card.
BAR = 12  # A dot, a rule, a fork or a join is no thicker.
_OVERHANG = 3  # How far a thing may stick out of what is still seen to hold it.
_PAIRS_AT_LEAST, _PAIRS_FOR_EACH = 20_000, 20
_NOWHERE = Box(0, 0, 0, 0)


class Cells:
    """A cell is a whole until it is joined to another. All maps here are by element id."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry, diagram = geometry, geometry.diagram
        self.caveat: str | None = None
        """Set once a search has had to be cut short."""
        self.by_id = {e.id: e for e in diagram.elements if is_shown(e)}
        self.boxes = {element.id: geometry.box(element) for element in geometry.elements}
        self.linked = {end for k in diagram.links if is_shown(k) for end in (k.source, k.target)}
        self.legends = [self.boxes[e.id] for e in geometry.elements if "legend" in e.traits]
        # A format that states its roles has no legend inferred, but a reader still sees one.
        self.legends += (geometry.boxes[row] for row in legend_parts(geometry).tolist())
        in_legend = {geometry.elements[row].id for row in self.in_legend(list(self.boxes.values()))}
        extents = [Box.union(filter(None, (self.box(e), e.label_box))) for e in geometry.elements]
        covered = geometry.covered(geometry.elements, extents)
        hidden = {geometry.elements[row].id for row in covered}
        self.by_id = {id: element for id, element in self.by_id.items() if id not in hidden}
        self._link_ids = {link.id for link in diagram.links}
        content = [
            e
            for e in self.by_id.values()
            if "legend" not in e.traits and (e.id not in in_legend or e.id in self.linked)
        ]
        self.texts = [e for e in content if e.role == "text" and e.name.strip()]
        self.shapes = [e for e in content if e.role != "text" and not _is_invisible(e)]
        groups = {element.parent for element in diagram.elements}
        self.anchors = [
            e
            for e in content
            if _is_invisible(e)
            and e.id in self.linked
            and e.id in self.boxes
            and e.id not in groups
        ]
        """Linked cells that seem blank. One with a caption holds a picture that was not read."""
        self.holder = self._holders()
        """The smallest shape that each lies in."""
        self._whole: dict[str, str] = {}
        self.headings: dict[str, list[Element]] = defaultdict(list)
        """The cells whose words name a shape that has none of its own."""
        self.pictured: set[str] = set()

    def in_legend(self, boxes: Sequence[Box]) -> set[int]:
        """Which of these lie within a part of a legend, such as its frame."""
        pairs = self.meeting(boxes, self.legends) if self.legends else ()
        return {row for row, at in pairs if self.legends[at].holds(boxes[row], _OVERHANG)}

    def meeting(
        self, these: Sequence[Box], those: Sequence[Box], margin: float = 0
    ) -> list[tuple[int, int]]:
        """The rows of each two boxes, one from each list, that come within a margin."""
        index = BoxIndex(bounds_of(those))
        return self._bounded(*index.query(bounds_of(these), margin), len(these), index.caveat)

    def near_links(
        self, boxes: Sequence[Box], links: Sequence[Link], margin: float
    ) -> list[tuple[int, int, float]]:
        """The rows of each box and each link that comes within a margin, and their distance."""
        if not boxes:
            return []
        routes, bounds = Routes(self.geometry, links), bounds_of(boxes)
        asked, segments = routes.near(bounds, margin)
        cut_short = CROWDED if routes.caveat == CROWDED else None
        pairs = self._bounded(asked, routes.owners[segments], len(boxes), cut_short)
        asked, owners = np.array(sorted(set(pairs)), np.intp).reshape(-1, 2).T
        gaps = shapely.distance(shapely.box(*bounds[asked].T), routes.lines[owners])
        rows = {id(link): row for row, link in enumerate(links)}
        found = zip(asked.tolist(), owners.tolist(), gaps.tolist(), strict=True)
        return [(at, rows[id(routes.links[k])], gap) for at, k, gap in found if gap <= margin]

    def _bounded(
        self, first: Indices, second: Indices, count: int, caveat: str | None
    ) -> list[tuple[int, int]]:
        """Each pair costs some Python, so a pile is cut shorter here than in the index."""
        allowed = _PAIRS_AT_LEAST + _PAIRS_FOR_EACH * count
        if caveat or len(first) > allowed:
            self.caveat = CROWDED
        return list(zip(first[:allowed].tolist(), second[:allowed].tolist(), strict=True))

    def box(self, cell: Element) -> Box:
        """Round a shape's outline, or round a text's ink."""
        ink = cell.label_box if cell.role == "text" else None
        return ink or self.boxes.get(cell.id, _NOWHERE)

    def join(self, part: Element, whole: Element) -> None:
        if (top := self.whole(whole)).id != part.id and self.is_whole(part):
            self._whole[part.id] = top.id

    def whole(self, cell: Element) -> Element:
        top = cell.id
        while top in self._whole:
            top = self._whole[top]
        if top != cell.id:
            self._whole[cell.id] = top
        return self.by_id[top]

    def is_whole(self, cell: Element) -> bool:
        return cell.id not in self._whole

    def is_named(self, cell: Element) -> bool:
        return bool(cell.name.strip() or self.headings.get(cell.id))

    def is_symbol(self, cell: Element) -> bool:
        small = max(self.box(cell)[2:]) <= SYMBOL
        return cell.role not in ("text", "container") and (small or "icon" in cell.traits)

    def host_of(self, cell: Element) -> Element | None:
        return self.by_id.get(cell.host or "")

    def is_on_link(self, cell: Element) -> bool:
        return cell.host in self._link_ids and cell.host not in self.by_id

    def holder_of(self, cell: Element) -> Element | None:
        """The whole that it lies in."""
        holder = self.holder.get(cell.id)
        while holder and self.whole(holder) is self.whole(cell):
            holder = self.holder.get(holder.id)
        return holder and self.whole(holder)

    def _holders(self) -> dict[str, Element]:
        inner = [
            cell for cell in (*self.shapes, *self.texts, *self.anchors) if cell.id in self.boxes
        ]
        outer = [cell for cell in self.shapes if cell.id in self.boxes]
        # A long word may spill from its card, so a text goes by its middle.
        held = bounds_of(
            Box(*self.box(e).centre, 0, 0) if e.role == "text" else self.box(e) for e in inner
        )
        bounds = bounds_of(map(self.box, outer))
        rows, holders = BoxIndex(bounds).query(held)
        areas = np.array([self.box(cell).area for cell in outer])[holders]
        own_areas = np.array([self.box(cell).area for cell in inner])[rows]
        is_text = np.array([cell.role == "text" for cell in inner], bool)[rows]
        holds = (held[rows, :2] >= bounds[holders, :2] - _OVERHANG).all(1)
        holds &= (held[rows, 2:] <= bounds[holders, 2:] + _OVERHANG).all(1)
        holds &= areas > np.where(is_text, own_areas / 2, own_areas)
        largest_first = np.flatnonzero(holds)[np.argsort(-areas[holds], kind="stable")]
        pairs = zip(rows[largest_first].tolist(), holders[largest_first].tolist(), strict=True)
        return {inner[row].id: outer[holder] for row, holder in pairs}


def join_parts(cells: Cells) -> None:
    """Rows, compartments, ports and the pieces of a symbol belong to a larger shape."""
    for cell in (*cells.shapes, *cells.texts):
        host, holder = cells.host_of(cell), cells.holder.get(cell.id)
        is_blank = not cell.name.strip()
        if host and "row" in cell.traits:
            cells.join(cell, host)
        elif is_blank and (lifeline := _lifeline_under(cell, cells)):
            cells.join(cell, lifeline)
        elif is_blank and holder and cells.is_symbol(holder):
            cells.join(cell, holder)
        elif host and is_blank and cell.inferred.get("host") == "stack":
            cells.join(cell, host)
    for cell in cells.by_id.values():  # A table's row may be unpainted, and still hold cells.
        if "row" in cell.traits and (table := cells.by_id.get(cell.host or cell.parent or "")):
            cells.join(cell, table)


def _lifeline_under(cell: Element, cells: Cells) -> Element | None:
    around = cells.by_id.get(cell.parent or ""), cells.holder.get(cell.id)
    return next((each for each in around if each and is_lifeline(each)), None)


def is_lifeline(cell: Element) -> bool:
    """Of its box only a head at the top is drawn, and a line down the middle."""
    return "open-sided" in cell.traits and cell.role == "container" and bool(cell.lettering.area)


def stacked_compartments(cells: Cells) -> Iterator[tuple[Element, Element]]:
    """Each rectangle with one of the same width that hangs directly under it."""
    columns = defaultdict(list)
    for cell in cells.shapes:
        if cell.shape == "rectangle" and cell.role != "container" and cell.id in cells.boxes:
            box = cells.box(cell)
            columns[round(box.x), round(box.width)].append(cell)
    for column in columns.values():
        for upper, lower in pairwise(sorted(column, key=lambda cell: cells.box(cell).y)):
            if abs(cells.box(lower).y - cells.box(upper).bottom) <= 1:
                yield upper, lower


def is_shown(item: Item) -> bool:
    return item.drawn or "transcribed" in item.traits


def _is_invisible(element: Element) -> bool:
    """It leaves no mark, as a group does."""
    unpainted = element.paint.fill == element.paint.stroke == "none"
    return unpainted and not element.name.strip() and "icon" not in element.traits
