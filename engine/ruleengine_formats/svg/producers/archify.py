"""Archify: `data-` attributes name every node, frame, relationship and label."""

from collections.abc import Iterator

from ruleengine.reading.xml import Node

from ..contours import Contour
from ..draft import DraftDiagram, DraftPart, Wire, figures_in, texts_in
from ..marks import Figure, Text
from ..picture import Picture
from ..proximity import meeting
from ..style import classes
from ..units import numbers
from ..wires import ends_with_markers, wire
from .markup import by_key

_TITLE_BAND = 34  # How far below the top of a frame its title may stand.
_LEGEND = frozenset({"legend"})


def draft(picture: Picture) -> DraftDiagram | None:
    root = picture.root
    if root.find(".//{*}g[@data-node-id][@data-node-label]") is None:
        return None
    found = DraftDiagram()
    for frame in root.iterfind(".//{*}rect[@data-graph-role='structural-frame']"):
        kind, key = (frame.get(f"data-composition-frame-{name}", "") for name in ("kind", "id"))
        found.add(f"{kind}:{key}", picture.under(frame), "container", kind)
    frames = list(found.parts)
    for group in root.iterfind(".//{*}g[@data-node-id]"):
        key, kind = group.get("data-node-id", ""), group.get("data-node-kind", "")
        if part := found.add(key, picture.under(group), "node", kind):
            part.name = group.get("data-node-label")
            part.figures = [f for f in part.figures if f.box == part.figures[0].box]
    legends = root.findall(".//{*}g[@data-legend]")
    samples = set(picture.under(*legends))
    arrows = [figure for figure in picture.figures if _is_arrow(figure) and figure not in samples]
    parts = by_key(found)
    found.wires = [_wire(arrow, parts) for arrow in arrows]
    _label(found.wires, picture)
    for legend in legends:
        found.parts += _legend(legend, picture)
    _title(frames, found.unclaimed(picture.texts))
    return found


def _is_arrow(figure: Figure) -> bool:
    return any(ends_with_markers(figure)) or bool(_edge(figure.node, "from"))


def _edge(node: Node, name: str) -> str:
    return node.get(f"data-edge-{name}") or node.get(f"data-composition-edge-{name}", "")


def _wire(figure: Figure, parts: dict[str, DraftPart]) -> Wire:
    node, contour = figure.node, figure.contours[0]
    found = wire(figure, contour, ends_with_markers(figure))
    values = numbers(node.get("data-composition-points", ""))
    stated = tuple(zip(values[::2], values[1::2], strict=False))
    # The stated corners serve where the drawn ones are rounded in a way that hides them.
    if (
        found.curved
        and stated
        and (stated[0], stated[-1]) == (contour.points[0], contour.points[-1])
    ):
        found = wire(figure, Contour(stated), ends_with_markers(figure))
    found.key = _edge(node, "id")
    for end, name in zip(found.ends, ("from", "to"), strict=True):
        end.part = parts.get(_edge(node, name))
    return found


def _label(wires: list[Wire], picture: Picture) -> None:
    keyed = {_edge(wire.figure.node, "key"): wire for wire in wires}
    drawn = {wire.figure: wire for wire in wires}
    for group in picture.root.iterfind(".//{*}g[@data-edge-from]"):
        marks = picture.under(group)
        inside = next((drawn[figure] for figure in figures_in(marks) if figure in drawn), None)
        key = _edge(group, "key")
        if (owner := inside or (key and keyed.get(key))) and not owner.texts:
            owner.texts = texts_in(marks)
            if mask := next((f for f in figures_in(marks) if "c-mask" in classes(f.node)), None):
                owner.label_box, owner.backdrop = mask.box, mask.paint.fill


def _legend(legend: Node, picture: Picture) -> Iterator[DraftPart]:
    for mark in picture.under(legend):
        figures, texts = figures_in([mark]), texts_in([mark])
        yield DraftPart(
            "", figures, texts, "text" if texts else "decoration", "legend", traits=_LEGEND
        )


def _title(frames: list[DraftPart], texts: list[Text]) -> None:
    """A frame's title is the text that starts nearest its top left corner."""
    around = meeting([text.box for text in texts], [frame.box for frame in frames], frames)
    for text, candidates in zip(texts, around, strict=True):
        banded = (f for f in candidates if 0 <= text.box.centre[1] - f.box.y <= _TITLE_BAND)
        frame = min(banded, key=lambda frame: frame.box.area, default=None)
        if frame and not frame.texts and frame.box.x <= text.box.centre[0] <= frame.box.right:
            frame.texts = [text]
