"""What the file says of a flat shape: its purpose, and how its text belongs to it."""

from typing import Any

from attrs import evolve

from ruleengine import Box, Lettering, Role
from ruleengine.reading.arithmetic import turned
from ruleengine.reading.steps import stated

from .appearances import UNPAINTED
from .figures import CombinedFigure
from .frames import as_point
from .labels import VisioLabel
from .outlines import Outline
from .shapes import VisioShape

Fields = dict[str, Any]
LARGEST_ICON = 200


def element_fields(
    shape: VisioShape, figure: CombinedFigure, label: VisioLabel, common: Fields, is_listed: bool
) -> Fields:
    """The fields of an `Element` that add to or replace the `common` ones."""
    role, traits = _purpose(shape, figure, label)
    box, rotation, outline, paint, _ = figure
    if "note" in traits and role == "text" and label.box:
        # Its leader line reaches out to what it remarks on, and is no part of its box.
        box, rotation, outline, paint = label.box, 0, Outline("rectangle"), UNPAINTED
    if is_listed and role != "container":
        role, traits = "node", {"row"}
    if shape.appearance.is_fixed_size:
        traits.add("fixed-size")
    lettering, upright = _on_its_part(label, figure), box.upright(rotation)
    if role != "text" and _is_caption(label, upright, "icon" in traits):
        lettering = evolve(lettering, caption=True)
    elif role == "container" and label.box and label.block.area < upright.area / 2:
        lettering = evolve(lettering, area=Box.union([label.block, label.box]))
    return {
        "box": box,
        "rotation": rotation,
        "shape": outline.shape,
        "polygon": outline.polygon,
        "corner_radius": outline.corner_radius,
        "paint": paint,
        "role": role,
        "symbol": shape.symbol,
        "lettering": lettering,
        "traits": common["traits"] | traits,
        "style": stated(fill=paint.fill, stroke=paint.stroke) | common["style"],
        "properties": common["properties"] | _pin(shape, box, rotation),
    }


def text_fields(label: VisioLabel, figure: CombinedFigure | None, host: str) -> Fields:
    """For a further text of a symbol or a connector, such as a key's mark or a multiplicity."""
    lettering = _on_its_part(label, figure) if figure else label.lettering
    return {
        "box": label.box,
        "rotation": 0,
        "role": "text",
        "paint": UNPAINTED,
        "host": host,
        "lettering": lettering,
    }


def _purpose(shape: VisioShape, figure: CombinedFigure, label: VisioLabel) -> tuple[Role, set[str]]:
    if shape.is_zone:
        is_lane = "Swimlane" in shape.user("msvShapeCategories").split(";")
        return "container", {"exclusive"} if is_lane else set()
    if shape.user("msvStructureType") == "Callout" or "balloon" in shape.symbol.lower():
        return "text" if figure.fill_at(label.block) == "none" else "node", {"note"}
    if not figure.parts:
        return ("text", {"title"}) if label.name else ("node", set())
    return "node", {"icon"} if _is_icon(figure, label) else set()


def _is_icon(figure: CombinedFigure, label: VisioLabel) -> bool:
    """It is a picture, or a small drawing of several strokes that is no box for words."""
    if not any(part.paths for part in figure.parts):
        return True
    is_drawing = len(figure.parts) > 1 or len(figure.parts[0].paths) > 1
    if not is_drawing or max(figure.box.width, figure.box.height) > LARGEST_ICON:
        return False
    if not label.box:
        return True
    box = figure.box.upright(figure.rotation)
    has_overflowed = _is_on(label, box) and figure.outline.shape != "unknown"
    return not (box.holds(label.box) or has_overflowed)


def _is_on(label: VisioLabel, box: Box) -> bool:
    """The middle of its text block is inside the box, and not on its border."""
    return box.holds(Box(*label.block.centre, 0, 0), -1)


def _is_caption(label: VisioLabel, box: Box, is_icon: bool) -> bool:
    """Its text block was moved off the shape, or blank lines push the words off it."""
    if not label.box or box.holds(label.box):
        return False
    return is_icon or not _is_on(label, box) or label.box.gap(box) > 0


def _on_its_part(label: VisioLabel, figure: CombinedFigure) -> Lettering:
    """Words on a header, or on any other part, are seen against that part's fill."""
    if not label.box or (len(figure.parts) < 2 and figure.paint.fill != "none"):
        return label.lettering
    if (fill := figure.fill_at(label.box)) in ("none", figure.paint.fill):
        return label.lettering
    # Against a fill that is not known, the contrast must not be judged.
    runs = (
        run if run.background else run._replace(background=fill, color=run.color if fill else None)
        for run in label.lettering.runs
    )
    return evolve(label.lettering, runs=tuple(runs))


def _pin(shape: VisioShape, box: Box, rotation: float) -> dict[str, str]:
    """The point that Visio gives as a shape's X and Y, where that is not the centre of the box."""
    x, y = turned(as_point(shape.pin), -rotation, box.centre)
    if not box.area or max(abs(x - box.centre[0]), abs(y - box.centre[1])) < 0.5:
        return {}
    return {"pin": f"{(x - box.x) / box.width:z.4f},{(y - box.y) / box.height:z.4f}"}
