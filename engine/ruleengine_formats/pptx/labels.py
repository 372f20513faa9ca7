"""A shape's text, laid out in its text rectangle."""

from typing import NamedTuple

from ruleengine import Box, Lettering
from ruleengine.reading import xml
from ruleengine.reading.drawingml import attribute, children, degrees, find, is_on, pixels, share
from ruleengine.reading.steps import stated
from ruleengine.reading.text import Block, VerticalAlign, place
from ruleengine.reading.text.rich import lay_out_paragraphs
from ruleengine.reading.xml import Node

from .frames import Transform
from .paragraphs import TextBody, text_of
from .shapes import SlideShape
from .text_styles import TextStyle, TextStyles

ANCHORS: dict[str, VerticalAlign] = {"ctr": "middle", "b": "bottom"}
INSETS = 9.6, 4.8, 9.6, 4.8
"""Left, top, right and bottom, where none is stated."""
TURNS = {"vert": 90, "eaVert": 90, "mongolianVert": 90, "vert270": 270}
_INSET_NAMES = "lIns", "tIns", "rIns", "bIns"
_AUTOFITS = "noAutofit", "normAutofit", "spAutoFit"
_FITTED_HEIGHT = 1.2117 / 1.2  # A box that fits its text is a little higher than the lines.
_FITTED_SLACK = 1
_LEAST_ERROR = 0.02  # PowerPoint rounds advances, so even a font with a table can break elsewhere.


class SlideLabel(NamedTuple):
    name: str = ""
    box: Box | None = None
    lettering: Lettering = Lettering()
    style: dict[str, str] | None = None


class BodyProperties:
    """A text body's properties, over those that it inherits."""

    def __init__(self, shape: SlideShape) -> None:
        found = (find(each.parts.get("txBody"), "bodyPr") for each in (shape, *shape.ancestors))
        self._nodes = [node for node in found if node is not None]
        parts = [children(node) for node in self._nodes]
        self.autofit = next((own[n] for own in parts for n in _AUTOFITS if n in own), None)
        self.font_scale = share(self.autofit, "fontScale") or 1
        warp = next((own["prstTxWarp"] for own in parts if "prstTxWarp" in own), None)
        self.is_word_art = attribute(warp, "prst") not in ("", "textNoShape")
        self.is_word_art |= self.get("vert").startswith("wordArt")

    def node_with(self, name: str) -> Node | None:
        return next((node for node in self._nodes if node.get(name)), None)

    def get(self, name: str) -> str:
        return attribute(self.node_with(name), name)

    def inside_insets(self, area: Box) -> Box:
        left, top, right, bottom = (
            pixels(self.node_with(name), name, usual)
            for name, usual in zip(_INSET_NAMES, INSETS, strict=True)
        )
        return area.inset(left, top, right, bottom)


def label_of(shape: SlideShape, frame: Transform, area: Box, styles: TextStyles) -> SlideLabel:
    """`area` is the text rectangle, which counts from the corner of the frame's box."""
    node = shape.parts.get("txBody")
    if node is None or next(node.iter("{*}t"), None) is None:
        return SlideLabel()
    body, of_shape = BodyProperties(shape), styles.of_shape_style(shape)

    def style_of_level(level: int) -> TextStyle:
        return styles.inherited(shape.placeholder_type, shape.ancestors, level).changed(of_shape)

    autofit = "" if body.autofit is None else xml.local_name(body.autofit)
    text = text_of(node, styles, style_of_level, body.autofit if autofit == "normAutofit" else None)
    if not text.plain or body.is_word_art:
        return SlideLabel(text.plain)
    # Text is never mirrored. Upside down, it is turned.
    turn = TURNS.get(body.get("vert"), 0)
    rotation = degrees(body.node_with("rot"), "rot") + turn
    if not is_on(body.get("upright")):
        rotation += frame.rotation + 180 * frame.flip_v
    room = _text_area(body, frame, area, turn)
    wraps, columns = body.get("wrap") != "none", _columns(body)
    if columns > 1 and wraps:
        block = _in_columns(text, room, columns, pixels(body.node_with("spcCol"), "spcCol"))
    else:
        block = lay_out_paragraphs(text.paragraphs, room.width, wraps=wraps)
    if autofit == "spAutoFit":
        block = _as_fitted(text, block, room)
    if is_on(body.get("anchorCtr")):
        block = _centred(block)
    return placed(text, block, room, ANCHORS.get(body.get("anchor"), "top"), rotation % 360)


def placed(
    text: TextBody, block: Block, room: Box, anchor: VerticalAlign, rotation: float
) -> SlideLabel:
    box, lettering = place(block, room, text.paragraphs[0].align, anchor, rotation)
    first = next(span for each in text.paragraphs for span in each.spans if span.text.strip())
    style = stated(
        font=first.font.family, font_size=f"{first.font.size:.4g}", font_color=first.color
    )
    return SlideLabel(text.plain, box, lettering, style)


def _text_area(body: BodyProperties, frame: Transform, area: Box, turn: float) -> Box:
    """Where the lines go, on the slide, before they are turned about its centre."""
    inner = body.inside_insets(area)
    # The text rectangle is mirrored with its shape, and the insets are not.
    (x, y), (inner_x, inner_y) = frame.flipped(area.centre), inner.centre
    way = -1 if frame.flip_v else 1
    centre = x + (inner_x - area.centre[0]) * way, y + (inner_y - area.centre[1]) * way
    x, y = Transform(frame.box, frame.rotation).placed(centre)
    width, height = (inner.height, inner.width) if turn else (inner.width, inner.height)
    return Box(x - width / 2, y - height / 2, width, height)


def _as_fitted(text: TextBody, block: Block, room: Box) -> Block:
    """Adjusts the layout to match the size that PowerPoint's autofit gave the box.

    Generators set autofit without measuring, so a size that no layout matches is ignored.
    """

    def fits(tried: Block) -> bool:
        return abs(tried.height * _FITTED_HEIGHT - room.height) <= _FITTED_SLACK

    error = max(_LEAST_ERROR, *(s.font.error for each in text.paragraphs for s in each.spans))
    if not block.wraps:
        ink = _ink_width(block)
        if not (block.doubt[0] and fits(block) and abs(room.width - ink) <= block.doubt[0]):
            return block
        fitted = lay_out_paragraphs(
            text.paragraphs, room.width, wraps=False, stretch=room.width / ink
        )
        return fitted._replace(doubt=(_FITTED_SLACK, 0))
    way = 1 if block.height * _FITTED_HEIGHT < room.height else -1
    for step in (0, 1, 0.5, 0.25):  # The largest comes early: if it fails, all do.
        stretch = 1 + way * step * error
        tried = lay_out_paragraphs(text.paragraphs, room.width, stretch=stretch) if step else block
        if fits(tried):
            return tried._replace(doubt=(min(tried.doubt[0], _ink_width(tried) * error), 0))
        if step and tried.height == block.height:
            break
    return block


def _columns(body: BodyProperties) -> int:
    node = body.node_with("numCol")
    return 1 if node is None else int(xml.number(node, "numCol"))


def _in_columns(text: TextBody, room: Box, count: int, gap: float) -> Block:
    """Each column is filled to the bottom, and the last takes the rest."""
    width = (room.width - gap * (count - 1)) / count
    block = lay_out_paragraphs(text.paragraphs, width)
    runs, column, top = [], 0, 0.0
    for run in block.runs:
        if run.box.bottom - top > room.height and run.box.y > top and column < count - 1:
            column, top = column + 1, run.box.y
        runs.append(run._replace(box=run.box.moved(column * (width + gap), -top)))
    height = max(run.box.bottom for run in runs)
    return block._replace(runs=tuple(runs), width=room.width, height=height)


def _centred(block: Block) -> Block:
    """The lines keep their alignment to each other, and are centred together."""
    dx = (block.width - _ink_width(block)) / 2 - min(run.box.x for run in block.runs)
    return block._replace(runs=tuple(run._replace(box=run.box.moved(dx, 0)) for run in block.runs))


def _ink_width(block: Block) -> float:
    return max(run.box.right for run in block.runs) - min(run.box.x for run in block.runs)
