"""The text that is not a shape's own label: captions, and the labels of links."""

from collections import defaultdict
from collections.abc import Sequence

import shapely

from ruleengine import Box

from ..draft import DraftDiagram, DraftPart, Wire, lines_of, outlines_of
from ..labels import paragraphs
from ..marks import Text
from ..outlines import paint_of
from ..proximity import meeting, nearby, rectangle

# In pixels.
_BESIDE = 16  # Between a link and its label.
_BELOW = 14  # Between a picture and its caption.
_PADDING = 14  # How much higher than its text a tag is.
_TAG = 25  # The height of a tag that has an outline.
_PICTURE = 120  # The longest side of a shape that takes a caption.


def split_off_label_boxes(
    parts: list[DraftPart], lines: Sequence[Wire], px: float
) -> tuple[list[DraftPart], list[DraftPart]]:
    """Two lists: the real parts, and the *tags*, small boxes that only carry a link's label."""
    snug = [part for part in parts if _is_snug(part, px)]
    found = nearby(outlines_of(snug), lines_of(lines), _BESIDE * px)
    tags = {
        part
        for part, near in zip(snug, found, strict=True)
        if _is_label_box(part, [(gap, lines[row]) for gap, row in near], px)
    }
    return [part for part in parts if part not in tags], [part for part in snug if part in tags]


def _is_snug(part: DraftPart, px: float) -> bool:
    if not part.texts:
        return False
    spare = part.box.height - Box.union(text.box for text in part.texts).height
    is_outlined = paint_of(part.figures).stroke != "none"
    return spare <= _PADDING * px and (part.box.height <= _TAG * px or not is_outlined)


def _is_label_box(part: DraftPart, near: list[tuple[float, Wire]], px: float) -> bool:
    near = [(gap, w) for gap, w in near if w.headed or not part.box.holds(w.figure.box, 2 * px)]
    stopping = [line for _, line in near if _stops_at(line, part, px)]
    if paint_of(part.figures).stroke != "none":
        return not stopping and any(gap <= 6 * px for gap, _ in near)
    passing = [
        gap for gap, w in near if w not in stopping and (not gap or _is_along(part.box, w.line))
    ]
    return 0 in passing if stopping else bool(passing)


def _is_along(label: Box, line: shapely.LineString) -> bool:
    """Whether it stands beside the line, and not beyond an end of it."""
    return 0 < line.project(shapely.Point(label.centre)) < line.length


def _stops_at(line: Wire, part: DraftPart, px: float) -> bool:
    """A line stops at a box's border; it runs on under a tag."""
    border = part.outline.exterior
    at_border = any(border.distance(shapely.Point(end.point)) <= 5 * px for end in line.ends)
    return at_border and part.outline.intersection(line.line).length <= 5 * px


def caption(parts: Sequence[DraftPart], texts: list[Text], px: float) -> list[Text]:
    """Give each unlabelled picture the paragraph centred below it. Returns the other texts."""
    for picture, paragraph in _captions(parts, paragraphs(texts), px).items():
        picture.texts = paragraph
    return DraftDiagram(list(parts)).unclaimed(texts)


def caption_members(parts: Sequence[DraftPart], px: float) -> None:
    """In a box with several captioned pictures, each picture takes its own caption.

    A single picture above a box's text is only that box's icon, so the box keeps the text.
    """
    owners = {text: part for part in parts for text in part.texts}
    written = [paragraph for part in parts for paragraph in paragraphs(part.texts)]
    members = defaultdict(list)
    for picture, paragraph in _captions(parts, written, px).items():
        if (zone := owners[paragraph[0]]).box.holds(picture.box):
            members[zone].append((picture, paragraph))
    for zone, captioned in members.items():
        if len(captioned) > 1:
            for picture, paragraph in captioned:
                picture.texts = paragraph
            zone.texts = DraftDiagram([picture for picture, _ in captioned]).unclaimed(zone.texts)


def _captions(
    parts: Sequence[DraftPart], found: list[list[Text]], px: float
) -> dict[DraftPart, list[Text]]:
    bare = [
        p
        for p in parts
        if not p.texts and 16 * px < min(p.box[2:]) <= max(p.box[2:]) <= _PICTURE * px
    ]
    above = [Box(p[0].box.centre[0], p[0].box.y - _BELOW * px, 0, _BELOW * px) for p in found]
    captions: dict[DraftPart, list[Text]] = {}
    for paragraph, near in zip(found, meeting(above, [p.box for p in bare], bare), strict=True):
        x = paragraph[0].box.centre[0]
        if centred := [p for p in near if abs(p.box.centre[0] - x) <= 4 * px and p not in captions]:
            captions[max(centred, key=lambda part: part.box.area)] = paragraph
    return captions


def label_wires(
    wires: Sequence[Wire], tags: Sequence[DraftPart], texts: list[Text], px: float
) -> None:
    """Give each tag, and each paragraph close beside a link, to the link that it is nearest."""
    labels = [(tag.texts, paint_of(tag.figures).fill) for tag in tags]
    labels += [(paragraph, None) for paragraph in _centred_paragraphs(texts)]
    boxes = [Box.union(text.box for text in label) for label, _ in labels]
    lines = lines_of(wires)
    found = nearby([rectangle(box) for box in boxes], lines, _BESIDE * px)
    for (label, fill), box, near in zip(labels, boxes, found, strict=True):
        if rows := [row for gap, row in near if fill or not gap or _is_along(box, lines[row])]:
            centre = shapely.Point(box.centre)
            row = min(rows, key=lambda row: _placement_cost(centre, lines[row]))
            wires[row].texts += label
            wires[row].backdrop = wires[row].backdrop or (None if fill == "none" else fill)


def _placement_cost(label: shapely.Point, line: shapely.LineString) -> float:
    """Lower is likelier. Authors put a label near its line, and near that line's middle."""
    return label.distance(line) + label.distance(line.interpolate(0.5, normalized=True)) / 4


def _centred_paragraphs(texts: list[Text]) -> list[list[Text]]:
    """The labels of two links may adjoin, but the lines of one label are aligned as well."""
    found = []
    for paragraph in paragraphs(texts):
        first = paragraph[0].box
        offsets = (
            min(abs(t.box.x - first.x), abs(t.box.centre[0] - first.centre[0])) for t in paragraph
        )
        found += [paragraph] if max(offsets) < first.height / 4 else [[text] for text in paragraph]
    return found
