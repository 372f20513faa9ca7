"""Placed cells, stated in the neutral model."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from ruleengine import Diagram, Element, Head, Lack, Link, Paint
from ruleengine.reading.colors import color
from ruleengine.reading.steps import stereotypes_in

from .captions import stopped_at_captions
from .cells import RESERVED_IDS, Cell
from .curves import along_curve, is_cubic, is_curved
from .labels import label_of
from .notation import head_of, kind_of, pointedness, raw_style, symbol_of
from .pages import Page
from .paint import FROM_PARENT, corner_radius, has_relative_corners, paint_of, stated_style
from .purpose import is_locked, locks_of, purpose_of, shared
from .routing import RIGHT_ANGLED, router_of
from .routing.ends import has_port
from .styles import HEADED, Style, once_per_style

_TOLERANCE = 3
"""Authors drag shapes by eye, and published diagrams are full of contacts this small."""


def diagram_of(cells: list[Cell], page: Page) -> Diagram:
    items = _Items(cells, page)
    elements = tuple(items.element(cell) for cell in cells if cell in items.shapes)
    links = tuple(items.link(cell) for cell in cells if cell.is_edge)
    return Diagram(
        name=page.name,
        id=page.node.get("id", ""),
        elements=elements,
        links=stopped_at_captions(links, elements),
        canvas=_canvas(page),
        background=_background(page),
        tolerance=_TOLERANCE,
        label_padding=2,
        unstated=frozenset({"roles", "arrows"}),
        properties={**_page_waivers(cells), "font": "Helvetica"},
        comments=page.comments,
        reserved_ids=tuple(cell.id for cell in cells if cell.id in RESERVED_IDS),
    )


def _page_waivers(cells: list[Cell]) -> dict[str, str]:
    """Edit Data with nothing selected writes to the page's root, which is its first cell."""
    stated = cells[0].properties if cells and cells[0].parent is None else {}
    return {key: value for key, value in stated.items() if key.lower() == "waive"}


def _canvas(page: Page) -> tuple[float, float] | None:
    scale = page.setting("pageScale") or 1
    width, height = scale * page.setting("pageWidth"), scale * page.setting("pageHeight")
    return (width, height) if width and height else None


def _background(page: Page) -> str | None:
    """A page that states none is shown on white."""
    stated = page.model.get("background") or page.model.get("pageBackgroundColor") or "none"
    return "#FFFFFF" if stated.lower() in ("none", "default") else color(stated)


class _Look(NamedTuple):
    kind: str
    symbol: str
    paint: Paint
    stated: Mapping[str, str]
    raw: Mapping[str, str]


def _look_of(cell: Cell) -> _Look:
    """Cells with one style share one look, unless it hangs on their parent or their size."""
    style = cell.style
    look: _Look | None = style.derived.get(_look_of)
    if look is None:
        stated, raw = stated_style(style), raw_style(style)
        look = _Look(kind_of(style), symbol_of(style), paint_of(cell), stated, raw)
        if style.get("shape") not in HEADED and FROM_PARENT.isdisjoint(style.values()):
            style.derived[_look_of] = look
    return look


class _LinkStyle(NamedTuple):
    way: int
    """-1 if the head is at the start. The link is then turned round, as the model wants it."""
    heads: tuple[Head, ...]
    is_pointed: bool
    is_directed: bool
    routing: str
    is_curved: bool
    has_port: bool
    traits: list[str]


@once_per_style
def _link_style(style: Style) -> _LinkStyle:
    start, end = pointedness(style, "start"), pointedness(style, "end")
    way, routing = -1 if start > end else 1, router_of(style)[0]
    traits = {
        "right-angled": routing in RIGHT_ANGLED,
        "reversed": way < 0,
        "default-head": not {"startArrow", "endArrow"} & style.stated.keys(),
    }
    return _LinkStyle(
        way=way,
        heads=(head_of(style, "start"), head_of(style, "end"))[::way],
        is_pointed=bool(start or end),
        is_directed=start != end,
        routing=routing,
        is_curved=is_curved(style),
        has_port=has_port(style, "source") or has_port(style, "target"),
        traits=[trait for trait, holds in traits.items() if holds],
    )


class _Items:
    def __init__(self, cells: list[Cell], page: Page) -> None:
        self.page = page
        self.order = {cell: order for order, cell in enumerate(cells)}
        uses = Counter(cell.id for cell in cells)
        self.shapes = {
            cell
            for cell in cells
            if cell.is_vertex or (not cell.is_edge and (uses[cell.id] > 1 or _is_faulty(cell)))
        }
        """Vertices, and the other cells that the integrity rules have to see."""

    def element(self, cell: Cell) -> Element:
        common = self.common(cell, look := _look_of(cell))
        purpose = purpose_of(cell, common["name"], common["paint"])
        traits = purpose.traits | locks_of(cell, is_part=bool(purpose.host))
        if "arcSize" in cell.style and has_relative_corners(cell.style):
            traits.add("relative-corner")
        if "arcSize" in cell.style and (radius := common["corner_radius"]):
            common["style"] = {**common["style"], "corner-radius": f"{radius:g}"}
        return Element(
            box=cell.box,
            drawn=cell.drawn and (cell.is_vertex or _has_size(cell)),
            lacks="declaration" if _has_size(cell) and not (cell.is_vertex or cell.box) else None,
            rotation=cell.style.number("rotation"),
            parent=self.parent(cell),
            symbol=look.symbol,
            role=purpose.role,
            shape=purpose.shape,
            polygon=purpose.polygon,
            host=purpose.host,
            group=purpose.group,
            traits=shared(frozenset(traits)),
            **common,
        )

    def parent(self, cell: Cell) -> str | None:
        """A vertex that names no parent is taken for the root and blanks the page: a broken one."""
        if cell.up is None:
            return cell.parent or ("" if cell.is_vertex else None)
        cut_loose = cell.up.up is None and cell.up in self.shapes  # It may close a cycle.
        return cell.parent if cell.up.is_vertex or cut_loose else None

    def link(self, cell: Cell) -> Link:
        style, how = cell.style, _link_style(cell.style)
        common = self.common(cell, _look_of(cell))
        source, target = (cell.source, cell.target)[:: how.way]
        # Authors hide a link to steer a layout, or to carry a label.
        is_unseen = common["paint"].fill == common["paint"].stroke == "none"
        joins = (source and target) or ((source or target) and how.is_pointed)
        guided = how.has_port or bool(cell.geometry and cell.geometry.waypoints)
        traits = set(how.traits)
        if not guided:
            traits.add("automatic")
        if is_locked(cell):
            traits.add("locked")
        if is_unseen or not joins:
            traits.add("line")
        is_sampled = is_cubic(cell.points, style)  # The model's own curves are quadratic.
        points = along_curve(cell.points, style) if is_sampled else cell.points
        return Link(
            source=source,
            target=target,
            directed=how.is_directed,
            source_head=how.heads[0],
            target_head=how.heads[1],
            points=points[:: how.way],
            curved=how.is_curved,
            route_error=cell.route_error,
            routing=how.routing,
            drawn=cell.drawn and (not is_unseen or bool(common["name"] or cell.children)),
            lacks=_lack_of(cell, guided),
            traits=shared(frozenset(traits)),
            **common,
        )

    def common(self, cell: Cell, look: _Look) -> dict[str, Any]:
        label = label_of(cell, self.page)
        lost = {"undrawn-text": label.swallowed} if label.swallowed else None
        return {
            "id": cell.id,
            "name": label.name,
            "kind": look.kind,
            "label_box": label.box,
            "lettering": label.lettering,
            "paint": look.paint,
            "corner_radius": corner_radius(cell),
            "order": self.order[cell],
            "style": {**look.stated, **label.style} if label.style else look.stated,
            "raw_style": look.raw,
            "stereotypes": stereotypes_in(label.name),
            "properties": {**cell.properties, **lost} if lost else cell.properties,
            "line": cell.line,
        }


def _is_faulty(layer: Cell) -> bool:
    """It has lost its root, or it was meant for a vertex and does not say so."""
    orphan = layer.parent is not None and layer.up is None
    return _has_size(layer) or (orphan and any(c.is_vertex or c.is_edge for c in layer.children))


def _has_size(cell: Cell) -> bool:
    return cell.geometry is not None and cell.geometry.width > 0


def _lack_of(edge: Cell, guided: bool) -> Lack | None:
    if edge.up is None or edge.up.parent is None:  # Its parent is unknown, or is the root.
        return "layer"
    if edge.geometry is None:
        return "geometry"
    # An edge that has lost its shapes keeps a port or a point, but is no longer drawn.
    once_drawn = guided or edge.geometry.source_point or edge.geometry.target_point
    is_left = edge.source or edge.target or edge.points or edge.children
    return "ends" if once_drawn and not is_left else None
