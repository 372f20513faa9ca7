"""Whether a picture is a diagram. Charts, logos and screenshots have text and boxes too."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise

from ruleengine import Point

from ..draft import DraftDiagram, DraftPart
from ..marks import Figure, Text
from ..picture import Picture

_TICK = re.compile(r"[-−+]?[$€£]?\d[\d,]*(\.\d+)? ?(%|[kKMB]|m?s)?")
_MEASURE = re.compile(r"\d[\d.,]* ?[a-zA-Z]{1,3}")
_LEAST_TICKS = 3
_CARD_HEIGHT = 1.6  # In lines of its text. Behind a line of a terminal or a table there is less.
_ROUNDNESS = 0.02  # How far a slice may be off its circle, as a share of the radius.


def is_diagram(draft: DraftDiagram, picture: Picture) -> bool:
    """It has boxes that name things, and these are linked or laid out as cards."""
    named = {part for part in draft.parts if part.figures and _names_a_thing(part)}
    joins = [(wire, named & {end.part for end in wire.ends}) for wire in draft.wires]
    cards = {part for part in named if _is_card(part)}
    if any(wire.headed and len(ends & cards) == 2 and _are_apart(*ends) for wire, ends in joins):
        return True
    # A chart can have lines, arrows and panels too, so look for what only charts have.
    if _has_axis(picture.texts) or _has_pie(picture.figures) or _are_bars(cards):
        return False
    pointed = any(w.headed and any(end.part for end in w.ends) for w in draft.wires)
    if any(len(ends) == 2 for _, ends in joins) or (pointed and len(named) > 1):
        return True
    cards |= {part for part in named if part.role == "container"}
    on_cards = sum(len(part.texts) for part in cards) / len(picture.texts)
    return on_cards >= 0.5 and (len(cards) > 2 or (len(cards) == 2 and not _is_badge(*cards)))


def has_words(part: DraftPart) -> bool:
    return any(character.isalpha() for text in part.texts for character in text.content)


def _is_card(part: DraftPart) -> bool:
    """Its label is centred on it or starts inside it, with room above and below."""
    label, box = part.texts[0].box, part.box
    is_centred = abs(label.centre[0] - box.centre[0]) < box.width / 10
    return (is_centred or box.x < label.x < box.right) and box.height > _CARD_HEIGHT * label.height


def _names_a_thing(part: DraftPart) -> bool:
    return has_words(part) and not all(_MEASURE.fullmatch(text.content) for text in part.texts)


def _are_apart(one: DraftPart, other: DraftPart) -> bool:
    return not (one.box.holds(other.box) or other.box.holds(one.box))


def _is_badge(one: DraftPart, other: DraftPart) -> bool:
    """Two halves of one strip, as in "build | passing"."""
    left, right = sorted((one.box, other.box))
    is_level = math.isclose(left.y, right.y, abs_tol=1) and abs(left.height - right.height) < 1
    return is_level and (abs(left.right - right.x) < 1 or left.holds(right, 1))


def _are_bars(cards: Collection[DraftPart]) -> bool:
    """All start on one line and are equally thick, but each has its own length and a number."""
    boxes = [card.box for card in cards]
    rows = {(round(box.x), round(box.height)) for box in boxes}, {box.width for box in boxes}
    columns = {(round(box.bottom), round(box.width)) for box in boxes}, {b.height for b in boxes}
    return (
        len(cards) > 2
        and any(len(bases) == 1 and len(lengths) > 2 for bases, lengths in (rows, columns))
        and all(any(re.search(r"\d", text.content) for text in card.texts) for card in cards)
    )


def _has_axis(texts: list[Text]) -> bool:
    """Numbers stand in a row, or rise up a column, at distances in step with their values."""
    rows: dict[int, list[Point]] = defaultdict(list)
    columns: dict[tuple[str, int], list[Point]] = defaultdict(list)
    for text in texts:
        if _TICK.fullmatch(text.content):
            value = float(re.sub(r"[^-\d.]", "", text.content.replace("−", "-")))
            x, y = text.box.centre
            rows[round(y)].append((x, value))
            for side, at in (("left", text.box.x), ("middle", x), ("right", text.box.right)):
                columns[side, round(at)].append((-y, value))
    return any(_is_scale(sorted(ticks)) for ticks in (*rows.values(), *columns.values()))


def _is_scale(ticks: list[Point]) -> bool:
    """Each tick is a place and a value. 1, 2, 3... are as likely to number a diagram's steps."""
    if len(ticks) < _LEAST_TICKS or [value for _, value in ticks[:2]] == [1, 2]:
        return False
    rates = [(v2 - v1) / (at2 - at1 or math.inf) for (at1, v1), (at2, v2) in pairwise(ticks)]
    return rates[0] > 0 and all(math.isclose(rate, rates[0], rel_tol=0.05) for rate in rates)


def _has_pie(figures: list[Figure]) -> bool:
    """Slices of a disc or of a ring share their hub."""
    hubs = Counter(map(_hub, (f for f in figures if f.tag == "path" and f.paint.fill != "none")))
    return any(hub and count > 1 for hub, count in hubs.items())


def _hub(figure: Figure) -> tuple[int, int] | None:
    """The centre of a slice: all of its points lie on two circles, one of which may be a dot."""
    points, _, curves = figure.contours[0]
    if not curves or len(arc := points[curves[0][0] : curves[0][1] + 1]) < 3:
        return None
    a, b, c = (complex(*point) for point in (arc[0], arc[len(arc) // 2], arc[-1]))
    if a == b or not (bend := (c - a) / (b - a)).imag:
        return None
    hub = a + (b - a) * (bend - abs(bend) ** 2) / (2j * bend.imag)
    radii = [abs(complex(*point) - hub) for point in points]
    inner, outer = min(radii), max(radii)
    near = _ROUNDNESS * outer
    if outer - inner > 2 * near and all(min(r - inner, outer - r) < near for r in radii):
        return round(hub.real / 2), round(hub.imag / 2)
    return None
