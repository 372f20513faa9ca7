"""Turns solid shapes into parts, gives each its text, and finds the containers among them."""

import math
import re
from collections.abc import Sequence

import shapely

from ruleengine import Box

from ..draft import DraftPart, Wire
from ..labels import paragraphs
from ..marks import Figure, Text
from ..outlines import is_upright_box
from ..proximity import meeting

# In pixels.
_SAME = 1.6  # Sides this near each other are aligned.
_SHADOW = 10  # How far a shadow is cast.
_BAND = 50  # The height of a header.
_MARGIN = 32  # Between a container's border and its title.
_ROOM = 70  # What a node needs below a title.
_TAG = 25  # A labelled shape no higher than this may be a tag on a card, and not a member.
_BADGE = 48  # The longest side of a shape that only bears a number or a sign.
_BAR = 16  # An upright bar no wider than this is no place for level text.

_NEIGHBOURS = 4  # The figures of one shape are at most this many places apart in the file.
_EDITORS_ID = re.compile(r"(rect|path|circle|ellipse|polygon|use|image|g)?[-_\d]*")


def shapes_with_text(
    figures: Sequence[Figure], texts: Sequence[Text], px: float
) -> list[DraftPart]:
    parts = [DraftPart(_key(figure), [figure], []) for figure in figures if figure.box.area]
    centres = [Box(*text.box.centre, 0, 0) for text in texts]
    for text, under in zip(texts, meeting(centres, [p.box for p in parts], parts), strict=True):
        if owner := _owner(text, [part for part in under if _has_room(part, text, px)]):
            owner.texts.append(text)
    parts = _merged(parts, px)
    cards = [part for part in parts if part.texts]
    around = meeting([part.box for part in parts], [card.box for card in cards], cards)
    return [
        part
        for part, near in zip(parts, around, strict=True)
        if not any(_is_shadow(part, card, px) for card in near)
    ]


def _key(figure: Figure) -> str:
    stated = figure.node.get("id", "")
    return "" if _EDITORS_ID.fullmatch(stated) else stated


def _has_room(part: DraftPart, text: Text, px: float) -> bool:
    box = part.box
    is_bar = box.width <= min(_BAR * px, box.height / 3) and not text.spans[0].rotation
    if is_bar or min(box[2:]) < 0.7 * min(text.box[2:]):
        return False
    if is_upright_box(part.figures, box):
        return True
    return bool(shapely.intersects_xy(part.outline, *text.box.centre))


def _owner(text: Text, under: list[DraftPart]) -> DraftPart | None:
    """The innermost shape that was painted before the text and that the text is best centred on."""
    if len(under) == 1:
        return under[0]
    under = [part for part in under if part.order < text.order] or under
    under = sorted(under, key=lambda part: (part.box.area, -part.order))[:_NEIGHBOURS]
    rivals = [part for part in under if part is under[0] or not part.box.holds(under[0].box, 0.1)]
    rivals = [part for part in rivals if part.box.area < 4 * under[0].box.area]
    front = [p for p in rivals if not any(is_behind(p, other, 1 / 4) for other in rivals)]
    return min(front, key=lambda part: math.dist(part.box.centre, text.box.centre), default=None)


def is_behind(part: DraftPart, other: DraftPart, step: float = 1 / 2) -> bool:
    """Whether it is a shifted copy behind `other`, as a shadow or a stacked card is.

    `step` is the largest shift, as a share of its shorter side.
    """
    (x, y, width, height), side = part.box, min(part.box[2:])
    alike = abs(width - other.box.width) + abs(height - other.box.height) < side / 16
    return part.order < other.order and alike and math.dist((x, y), other.box[:2]) < side * step


def _merged(parts: list[DraftPart], px: float) -> list[DraftPart]:
    kept: list[DraftPart] = []
    for part in parts:
        for back in range(len(kept) - 1, max(-1, len(kept) - 1 - _NEIGHBOURS), -1):
            earlier = kept[back]
            if earlier.box.gap(part.box) > _SAME * px:
                continue
            if _is_one_shape(earlier, part, px) or _is_one_shape(part, earlier, px):
                figures, texts = earlier.figures + part.figures, earlier.texts + part.texts
                # The union of two boxes is far quicker than that of a pile's many figures.
                box = Box.union((earlier.box, part.box))
                part = DraftPart(
                    earlier.key or part.key, figures, sorted(texts, key=lambda t: t.order)
                )
                part.box = box
                del kept[back]
        kept.append(part)
    return kept


def _is_shadow(part: DraftPart, of: DraftPart, px: float) -> bool:
    bare = not part.texts and part.figures[0].paint.stroke == "none"
    return bare and is_behind(part, of) and math.dist(part.box[:2], of.box[:2]) <= _SHADOW * px


def _is_one_shape(body: DraftPart, other: DraftPart, px: float) -> bool:
    """Whether `other` repaints `body`, is a band across it, or is the lid of a cylinder."""
    a, b, slack = body.box, other.box, _SAME * px
    if abs(a.x - b.x) > slack or abs(a.right - b.right) > slack:
        return _is_seamless(body, other, slack) or _is_lane_header(other, body, slack)
    if a.holds(b, slack):
        if b.holds(a, slack):
            return not (body.texts and other.texts)
        return b.height <= _BAND * px and (not other.texts or abs(a.y - b.y) <= slack)
    is_lid = other.figures[0].tag in ("ellipse", "path") and b.height < b.width / 2
    at_an_end = min(abs(b.centre[1] - a.y), abs(b.centre[1] - a.bottom)) < b.height / 2 - slack
    return is_lid and at_an_end and not other.texts


def _is_lane_header(header: DraftPart, lane: DraftPart, slack: float) -> bool:
    """Whether it is a labelled cell at the left end of a long box that has no label of its own."""
    is_flush = header.box.holds(lane.box._replace(width=header.box.width), slack)
    is_flush &= lane.box.holds(header.box, slack)
    return (
        is_flush and header.box.width < lane.box.width / 4 and bool(header.texts and not lane.texts)
    )


def _is_seamless(left: DraftPart, right: DraftPart, slack: float) -> bool:
    """Patches of one colour that run into each other with no outline show as one shape."""
    a, b, paints = left.box, right.box, [part.figures[-1].paint for part in (left, right)]
    level = abs(a.y - b.y) <= slack and abs(a.bottom - b.bottom) <= slack and a.x < b.x < a.right
    plain = paints[0].fill == paints[1].fill and all(paint.stroke == "none" for paint in paints)
    return level and plain and not (left.texts and right.texts)


def find_containers(parts: list[DraftPart], px: float) -> None:
    """A part that surrounds labelled parts is a container. It keeps only its title as its text."""
    labelled = [part for part in parts if part.texts and not _is_badge(part, px)]
    around = meeting([part.box for part in parts], [part.box for part in labelled], labelled)
    for part, near in zip(parts, around, strict=True):
        members = [m for m in near if _is_member(m, part, px)]
        if len(members) > 1 or any(member.box.height > _TAG * px for member in members):
            titles = _title(part, members, px)
            # A box dropped on another hides its label, which stands in the middle.
            if titles or len(members) > 1 or not _is_centred(part):
                part.role, part.texts = "container", titles
        elif _is_empty_zone(part, px):
            part.role = "container"


def find_frames(parts: list[DraftPart], lines: Sequence[Wire]) -> None:
    """A box with an arrow inside and a lifeline through it is a sequence diagram's frame."""
    upright = [w.figure.box for w in lines if not w.headed and not w.figure.box.width]
    boxes, arrows = [part.box for part in parts], [line for line in lines if line.headed]
    met = meeting(boxes, upright, upright), meeting(boxes, [w.start for w in arrows], arrows)
    for part, lifelines, near in zip(parts, *met, strict=True):
        is_crossed = any(box.y < part.box.y and part.box.bottom < box.bottom for box in lifelines)
        if is_crossed and any(part.box.holds(arrow.figure.box) for arrow in near):
            part.role, part.texts = "container", []


def _is_badge(part: DraftPart, px: float) -> bool:
    """A small shape with a number or a sign on it. With a letter, it may be a graph's node."""
    is_sign = not any(letter.isalpha() for text in part.texts for letter in text.content)
    return is_sign and max(part.box[2:]) <= _BADGE * px


def _is_empty_zone(part: DraftPart, px: float) -> bool:
    """It has a title at the top, and room for a node below that."""
    bottom = max((text.box.bottom for text in part.texts), default=part.box.bottom)
    return part.box.bottom - bottom > max(_ROOM * px, 0.55 * part.box.height)


def _is_member(inner: DraftPart, outer: DraftPart, px: float) -> bool:
    painted_over = outer.order > inner.order and any(f.paint.is_opaque for f in outer.figures)
    return outer.box.holds(inner.box, px) and inner.box.area < outer.box.area and not painted_over


def _is_centred(part: DraftPart) -> bool:
    near = min(part.box[2:]) / 5
    return any(math.dist(text.box.centre, part.box.centre) < near for text in part.texts)


def _title(container: DraftPart, members: list[DraftPart], px: float) -> list[Text]:
    """The highest paragraph that is aligned at the top or the bottom, or left of the members."""
    box, margin = container.box, _MARGIN * px
    leftmost = min(member.box.x for member in members)

    def is_placed(label: Box) -> bool:
        aligned = min(label.x - box.x, box.right - label.right) < 1.5 * margin
        aligned |= abs(label.centre[0] - box.centre[0]) < margin / 5
        at_an_edge = min(label.y - box.y, box.bottom - label.bottom) < margin
        return (aligned and at_an_edge) or label.right <= leftmost

    found = [texts for texts in paragraphs(container.texts) if is_placed(texts[0].box)]
    return min(found, key=lambda texts: texts[0].box.y, default=[])
