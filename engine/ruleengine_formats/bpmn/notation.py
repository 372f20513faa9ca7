"""How each kind of BPMN element is drawn."""

from typing import Literal, NamedTuple

from attrs import evolve

from ruleengine import Head, Paint, Role, Shape
from ruleengine.reading.colors import blended, color
from ruleengine.reading.steps import stated
from ruleengine.reading.xml import Node, local_name

INK, PAPER = "#22242A", "#FFFFFF"
_LANE_TINT = 0.25
_COLOR = "{http://www.omg.org/spec/BPMN/non-normative/color/1.0}"
_BPMN_IO = "{http://bpmn.io/schema/bpmn/biocolor/1.0}"


class Notation(NamedTuple):
    role: Role = "node"
    shape: Shape = "rectangle"
    label: Literal["inside", "below", "header", "top", "strip", "along", "note"] = "inside"
    layer: int = 3
    """DI's own order is not kept by modellers, which all paint containers first."""
    corner_radius: float = 0
    polygon: tuple[tuple[float, float], ...] = ()
    filled: bool = True
    may_cross_borders: bool = False
    """It may lie across, or outside, the borders of whatever declares it."""


ACTIVITY = Notation(corner_radius=10)
EXPANDED = Notation("container", label="header", layer=2, corner_radius=10)
BAND = Notation("attachment", layer=4)
SUB_PROCESSES = frozenset({"subProcess", "adHocSubProcess", "transaction", "subChoreography"})
_DATA = Notation(label="below", may_cross_borders=True)
_HEXAGON = ((0.25, 0), (0.75, 0), (1, 0.5), (0.75, 1), (0.25, 1), (0, 0.5))
_BY_KIND = {
    "participant": Notation("container", label="strip", layer=0),
    "lane": Notation("container", label="strip", layer=1),
    "boundaryEvent": Notation("attachment", "ellipse", "below", layer=4),
    "message": Notation("attachment", label="below", layer=6, may_cross_borders=True),
    "textAnnotation": Notation("text", label="note", filled=False, may_cross_borders=True),
    "group": Notation("decoration", label="top", layer=6, filled=False, may_cross_borders=True),
}
_BY_ENDING = {
    "event": Notation(shape="ellipse", label="below"),
    "gateway": Notation(shape="diamond", label="below"),
    "conversation": Notation(shape="polygon", label="below", polygon=_HEXAGON),
}
FLOW_LAYER = 5
# Some modellers give these a shape, though the notation has no figure for them.
WITHOUT_FIGURE = frozenset({"process", "collaboration", "choreography", "laneSet"})


def figure(kind: str) -> Notation:
    if kind.startswith("data"):
        return _DATA
    endings = (found for ending, found in _BY_ENDING.items() if kind.lower().endswith(ending))
    return _BY_KIND.get(kind) or next(endings, ACTIVITY)


def is_flow_node(kind: str) -> bool:
    """An activity, an event or a gateway: a step of the process, which its diagram must show."""
    steps = ("Task", "Activity", "Event", "Gateway")
    is_step = kind == "task" or kind in SUB_PROCESSES or kind.endswith(steps)
    return is_step and not kind.startswith("global")  # A global task is only ever called.


def symbol(subject: Node) -> str:
    """Its type and, for an event, what it waits for or throws: `boundaryEvent.timer`."""
    kind = local_name(subject)
    tags = map(local_name, subject) if kind.endswith("Event") else ()
    triggers = [tag.removesuffix("EventDefinition") for tag in tags if tag.endswith("Definition")]
    return ".".join((kind, *triggers))


def heads(flow: Node, source: Node | None) -> tuple[Head, Head]:
    match local_name(flow):
        case "sequenceFlow":
            return _tail(flow, source), "filled"
        case "messageFlow":
            return "hollow-circle", "hollow-triangle"
        case "dataInputAssociation" | "dataOutputAssociation":
            return "none", "open"
    way = flow.get("associationDirection")
    return "open" if way == "Both" else "none", "open" if way in ("One", "Both") else "none"


def _tail(flow: Node, source: Node | None) -> Head:
    """A default flow starts with a slash, and a conditional one from an activity with a diamond."""
    if source is None:
        return "none"
    if source.get("default", "") == flow.get("id"):
        return "other"
    is_conditional = len(flow) and flow.find("{*}conditionExpression") is not None
    return "hollow-diamond" if is_conditional and figure(local_name(source)) is ACTIVITY else "none"


def traits(kind: str, figure: Notation) -> frozenset[str]:
    if kind == "textAnnotation":
        return frozenset({"note", "title"})
    shares_space = figure.may_cross_borders or figure.role == "attachment" or kind == "lane"
    return frozenset(() if shares_space else {"exclusive"})


def style(drawing: Node, label: Node | None, font: Node | None) -> dict[str, str]:
    """Colours come from the "BPMN in Color" extension, or from bpmn.io's older one."""
    return stated(
        fill=drawing.get(f"{_COLOR}background-color") or drawing.get(f"{_BPMN_IO}fill"),
        stroke=drawing.get(f"{_COLOR}border-color") or drawing.get(f"{_BPMN_IO}stroke"),
        font_color=None if label is None else label.get(f"{_COLOR}color"),
        font=None if font is None else font.get("name"),
        font_size=None if font is None else font.get("size"),
    )


def paint(style: dict[str, str], *, filled: bool, dashed: bool) -> Paint:
    fill = color(style.get("fill", PAPER)) if filled else "none"
    return Paint(fill, color(style.get("stroke", INK)), stroke_width=2, dashed=dashed)


def lane_paint(own: Paint, pool: Node | None) -> Paint:
    """A lane only tints its pool. The mix is given as solid, since a lane does claim its space."""
    under = PAPER if pool is None else color(style(pool, None, None).get("fill", PAPER))
    if not (own.fill and under) or "none" in (own.fill, under):
        return own
    return evolve(own, fill=blended(own.fill, under, _LANE_TINT))
