"""Storing revisions in a deck. Only the slides that change are written again."""

import math
from collections.abc import Mapping

from ruleengine import Box, Element, Link, PaintAbove, Point, Source
from ruleengine.editing.revision import Revision, common_shift, stored_route
from ruleengine.reading.drawingml import find
from ruleengine.reading.xml_patching import Spelling, send_behind

from .connection_sites import SITES
from .deck import Deck, Slide
from .figures import BLOCK_ARROWS, FREEFORM, ShapeGeometry
from .frames import Transform
from .labels import BodyProperties, label_of
from .rerouting import block_arrow_frame, connector_along, frame_between, freeform_frame
from .shapes import SlideShape
from .xml_edits import store_font_scale, store_font_size, store_frame, store_preset

_FONT_SCALES = 0.925, 0.85, 0.775, 0.7, 0.625, 0.55, 0.475, 0.4  # PowerPoint's own steps.
_SMALLEST_TEXT = 12  # Nine points.


def write(source: Source, revisions: Mapping[int, Revision]) -> bytes:
    deck, changed = Deck(source), {}
    for index, revision in revisions.items():
        slide = deck.slide(index)
        spelling = Spelling(stored := deck.package.zip.read(slide.part.name), slide.root)
        _SlideEditor(slide).store(revision)
        if (written := spelling.written()) != stored:
            changed[slide.part.name] = written
    return deck.package.zip.rewritten(changed)


class _SlideEditor:
    """An edit that cannot be stored is skipped. `fix` notices, and undoes that repair."""

    def __init__(self, slide: Slide) -> None:
        editable = [
            s for s in slide.shapes if not s.context.locked and s.parts.keys() & {"spPr", "xfrm"}
        ]
        self._shapes = {shape.id: shape for shape in editable}
        self._numbered = {shape.number: shape for shape in reversed(slide.shapes)}
        self._text_styles = slide.text_styles
        self._frames = {shape: shape.frame for shape in slide.shapes}

    def store(self, revision: Revision) -> None:
        for id, (old, new) in revision.elements.items():
            if shape := self._shapes.get(id):
                self._store_element(shape, old, new)
        for id, change in revision.links.items():
            if (shape := self._shapes.get(id)) and change.new.points != change.old.points:
                self._store_link(shape, *change)
        for edit in revision:
            if isinstance(edit, PaintAbove) and {edit.element, edit.other} <= self._shapes.keys():
                send_behind(self._shapes[edit.other].node, self._shapes[edit.element].node)

    def _store_element(self, shape: SlideShape, old: Element, new: Element) -> None:
        if (frame := self._frames[shape]) and new.box and new.box != old.box:
            self._frames[shape] = frame = frame._replace(box=new.box)
            store_frame(shape, frame)
        if (size := new.style.get("font-size")) and size != old.style.get("font-size"):
            store_font_size(shape, float(size))
        if frame and new.style.get("autofit") == "shrink" and "txBody" in shape.parts:
            self._shrink(shape, frame)

    def _shrink(self, shape: SlideShape, frame: Transform) -> None:
        """Step by step, until the text fits its box or would be too small to read."""
        area = ShapeGeometry(shape, frame.box).figure().text
        room, scale = BodyProperties(shape).inside_insets(area), BodyProperties(shape).font_scale
        for smaller in (step for step in _FONT_SCALES if step < scale):
            runs = label_of(shape, frame, area, self._text_styles).lettering.runs
            if not runs or Box.union(run.box for run in runs).height <= room.height:
                return
            if min(run.size for run in runs) * smaller / scale < _SMALLEST_TEXT:
                return
            store_font_scale(shape, scale := smaller)

    def _store_link(self, shape: SlideShape, old: Link, new: Link) -> None:
        before, after = stored_route(old), stored_route(new)
        if not (frame := self._frames[shape]) or len(after) < 2:
            return
        if shift := common_shift(before, after):
            store_frame(shape, frame._replace(box=frame.box.moved(*shift)))
        elif old.kind in BLOCK_ARROWS:
            store_frame(shape, block_arrow_frame(frame, before, after))
        elif old.kind == FREEFORM:
            store_frame(shape, freeform_frame(frame, before, after))
        elif new.curved and len(after) == len(before):
            store_frame(shape, frame_between(after[0], after[-1], frame.rotation))
        elif connector := connector_along(after, new.curved):
            store_frame(shape, connector.frame)
            if old.kind != "line" or connector.preset != "straightConnector1":
                store_preset(shape, connector.preset, connector.adjustments)
        else:
            return
        self._glue(shape, "stCxn", after[0])
        self._glue(shape, "endCxn", after[-1])

    def _glue(self, connector: SlideShape, end: str, point: Point) -> None:
        """Name the nearest site, which is where the end goes when someone next drags the shape."""
        glue = find(connector.behaviour, end)
        shape = None if glue is None else self._numbered.get(glue.get("id", ""))
        if glue is None or not shape or not (frame := self._frames[shape]):
            return
        if gaps := [math.dist(point, site) for site in _sites(shape, frame)]:
            glue.set("idx", str(gaps.index(min(gaps))))


def _sites(shape: SlideShape, frame: Transform) -> list[Point]:
    fractions = SITES.get(ShapeGeometry(shape, frame.box).kind, ())
    return [frame.placed((x * frame.box.width, y * frame.box.height)) for x, y in fractions]
