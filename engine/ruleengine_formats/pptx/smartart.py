"""SmartArt, read from the drawing that PowerPoint stores beside its data."""

from ruleengine import Box
from ruleengine.reading.drawingml import find
from ruleengine.reading.office import relationship_id
from ruleengine.reading.xml import Node

from .deck import Slide
from .frames import Group, Transform, frame_of
from .shapes import GroupContext, SlideShape, shapes_in


def stored_shapes(
    holder: SlideShape, frame: Transform, references: Node, slide: Slide
) -> list[SlideShape]:
    """Empty if no drawing is stored. They are locked, since editing rebuilds them from the data."""
    data = slide.part.target(relationship_id(references, "dm")).root
    pointer = next(data.iter("{*}dataModelExt"), None)
    if pointer is None or pointer.get("relId") not in slide.part.relationships:
        return []
    drawing = slide.part.target(pointer.get("relId")).root
    slide.deck.count(drawing)
    context = GroupContext(
        (Group(frame, Box(0, 0, frame.box.width, frame.box.height)),),
        (holder.number, *holder.context.numbers),
        holder.hidden,
        locked=True,
    )
    shapes = list(shapes_in(find(drawing, "spTree"), outermost=context))
    for number, shape in enumerate(shapes, 1):
        shape.id = f"{holder.id} / {number}"
    return shapes


def text_frame(shape: SlideShape, frame: Transform) -> Transform | None:
    """The separate box that holds a part's text. Its rotation adds to that of the part."""
    if (xfrm := shape.parts.get("txXfrm")) is None:
        return None
    own = frame_of(xfrm)
    placed = shape.context.to_slide(own)
    return Transform(placed.box, frame.rotation + own.rotation + 180 * frame.flip_v)
