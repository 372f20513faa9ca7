"""A view's figures as elements."""

from ruleengine import Box, Element, Lettering, Paint, Role
from ruleengine.reading.colors import color
from ruleengine.reading.text import place

from . import notation
from .views import View, ViewFigure

MARGIN = 4
_ICON_MARGIN = 20  # It is 16 to 27, by the kind of icon.
_SYMBOL = 30  # A figure no larger than this either way is a port or a mark, with no room for words.
_ZONES = ("Group", "Grouping", "CanvasModelBlock")
_NOTES = ("Note", "SketchModelSticky", "CanvasModelSticky")
_PICTURES = ("Image", "CanvasModelImage")
_NO_LABEL = None, Lettering()


def elements(view: View) -> tuple[Element, ...]:
    parents = {figure.parent for figure in view.figures}
    return tuple(
        _element(figure, order, holds=figure.part.id in parents)
        for order, figure in enumerate(view.figures)
    )


def _element(figure: ViewFigure, order: int, *, holds: bool) -> Element:
    part = figure.part
    junction = part.kind.endswith("Junction")
    if junction:
        part = part._replace(text="")
    label_box, lettering = _label(figure, figure.box) if figure.box and part.text else _NO_LABEL
    fill = color(part.style.get("fill") or notation.fill(part.kind)) if figure.opacity else "none"
    border = figure.border or ("dashed" if part.kind == "Grouping" else "solid")
    stroke = "none" if border == "none" else color(part.style.get("stroke", "#5C5C5C"))
    traits = frozenset({"legend"}) if figure.is_legend else _traits(part.kind)
    return Element(
        **part.fields(),
        symbol=part.kind,
        box=figure.box,
        shape="ellipse" if junction else "rectangle" if figure.is_box else "unknown",
        role="container" if holds else _role(part.kind),
        parent=figure.parent,
        label_box=label_box,
        lettering=lettering,
        paint=Paint(fill, stroke, opacity=figure.opacity, dashed=border == "dashed"),
        order=order,
        traits=traits | {"locked"} if figure.is_locked else traits,
    )


def _role(kind: str) -> Role:
    if kind in _ZONES:
        return "container"
    return "text" if kind == "Note" else "decoration" if kind in _PICTURES else "node"


def _traits(kind: str) -> frozenset[str]:
    return frozenset(
        ("note", "title") if kind == "Note" else ("icon",) if kind in _PICTURES else ()
    )


def _label(figure: ViewFigure, box: Box) -> tuple[Box | None, Lettering]:
    """Text wraps inside the margins and is cut off at the figure's border."""
    if max(box.width, box.height) <= _SYMBOL:
        return _NO_LABEL
    area = box.grown(-MARGIN)
    has_icon = figure.has_icon and figure.part.kind not in ("Group", *_NOTES)
    makes_room = ("right",) if figure.part.kind == "Grouping" else ("center", "right")
    if has_icon and figure.valign == "top" and figure.align in makes_room:
        # Centred text gives up the icon's room on both sides.
        room = _ICON_MARGIN - MARGIN
        left = room if figure.align == "center" else 0
        area = Box(area.x + left, area.y, area.width - left - room, area.height)
    block = figure.part.block(area.width, figure.align)
    return place(block, area, figure.align, figure.valign, clipped=True)
