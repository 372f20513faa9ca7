"""Predicts how labels wrap in boxes of other sizes, to find the size that a level's tiles need."""

import math
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache

from ruleengine import Box, Diagram, Element, Lettering
from ruleengine.interpret.grids import ACROSS, DOWN, Part, Tree
from ruleengine.reading.text import Font, lay_out

SIDE_MARGIN, END_MARGIN = 8, 4
"""The room that a box leaves beside its label, and above and below it."""
_WRAP_LEEWAY = 1  # A line may reach this far into its padding, on each side, before it wraps.
PADDING = SIDE_MARGIN + _WRAP_LEEWAY
PADDINGS = "padding-left", "padding-right"
NARROWEST = 0.85
"""The share of its usual width that a tile keeps when it shrinks to fit its row or the page."""
WIDEST = 1.6
"""Tiles grow up to this many times as wide, before they only grow higher."""

_COST_OF_WIDTH = 2  # Maps are wide already, so a share of width costs twice a share of height.
_STEP = 5
_ROUNDS = 12
_LABELS_TRIED = 8


class Label:
    """A box's label at its level's text size. `can_pad` says that the format can store padding."""

    def __init__(self, element: Element, size: float | None, padding: float, can_pad: bool) -> None:
        runs, box, text = element.lettering.runs, element.box, element.label_box
        assert box
        assert text
        now = max((run.size for run in runs), default=size or 1)
        self.box, self._text, self._name = box, text, element.name
        self._scale, self._can_pad = (size or now) / now, can_pad
        area = element.lettering.area
        self._border = box.width - area.width if area else 0
        stated = sum(_number(element.style.get(key)) for key in PADDINGS)
        self._own_padding = 0 if area else 2 * padding + stated
        self._wraps = element.lettering.wraps and len({run.size for run in runs}) == 1
        self._lines = len({run.box.y for run in runs})
        if self._wraps:
            font = Font(element.style.get("font", "Helvetica"), now, runs[0].bold)
            longest = max(runs, key=lambda run: run.box.width)
            # The format's reader may know the font better, so scale this one to match its measure.
            stretch = longest.box.width / (font.width(longest.text) or longest.box.width or 1)
            self._font = font._replace(size=round(now * stretch, 2) or now)

    @property
    def slack(self) -> float:
        """The most padding that it could have, given its drawn width."""
        return self.box.width - self._border - self._text.width

    def unstated_padding(self) -> float:
        """The least padding that explains its line breaks, or 0 if the stated padding does."""

        def explains(padding: float) -> bool:
            room = max(self.box.width - self._border - padding, 1)
            return _wrapped(self._name, self._font, room)[1] >= self._lines

        if not self._wraps or self._lines == 1 or explains(self._own_padding):
            return 0
        return bisect_left(range(int(self.slack)), True, key=explains)

    def assume_padding(self, padding: float) -> None:
        if padding <= self.slack:
            self._own_padding = max(self._own_padding, padding)

    @property
    def _padding(self) -> float:
        return max(self._own_padding, 2 * PADDING * self._can_pad)

    def width(self, box_width: float) -> float:
        """The least width of a box for the lines that the label has in one of this width."""
        return (
            self._laid_out(box_width, self._padding - 2 * _WRAP_LEEWAY)[0]
            + self._border
            + 2 * SIDE_MARGIN
        )

    def height(self, box_width: float) -> float:
        return self._laid_out(box_width, self._padding)[1]

    def needs_padding(self, box_width: float) -> bool:
        """Whether it would wrap too near the sides. If it rewraps, assume that it might."""
        wide, high = self._laid_out(box_width, self._own_padding - 2 * _WRAP_LEEWAY)
        rewraps = box_width != self.box.width and self._wraps and high > self._line_height
        is_late = rewraps or wide + self._border + 2 * SIDE_MARGIN > box_width
        return is_late and self._own_padding < self._padding

    def _laid_out(self, box_width: float, padding: float) -> tuple[float, float]:
        if not self._wraps:
            return self._text.width * self._scale, self._text.height * self._scale
        room = max(box_width - self._border - padding, 1) / self._scale
        wide, lines = _wrapped(self._name, self._font, room)
        return wide * self._scale, lines * self._line_height

    @property
    def _line_height(self) -> float:
        return self._text.height * self._scale / self._lines


@lru_cache(maxsize=8192)
def _wrapped(text: str, font: Font, width: float) -> tuple[float, int]:
    block = lay_out(text, font, width=width, line_height=1)
    return block.width, round(block.height / font.size)


def _number(text: str | None) -> float:
    try:
        return float(text or 0) if math.isfinite(float(text or 0)) else 0
    except ValueError:
        return 0


def labels_of(tree: Tree, diagram: Diagram, can_pad: bool = False) -> dict[Part, Label]:
    """The unrotated labels that might need more room."""
    labels = {
        part: Label(element, part.usual_text_size, diagram.label_padding, can_pad)
        for part in tree.parts
        if (element := part.element) and element.label_box and not element.lettering.rotation
        if not _has_room_to_spare(part, element.label_box, element.lettering)
    }
    # A format may keep more room free than it states, perhaps for an icon, in every tile.
    tiles = [label for part, label in labels.items() if part.is_tile]
    if least := max((label.unstated_padding() for label in tiles), default=0):
        most = min((label.slack for label in tiles if label.slack >= least), default=least)
        for label in tiles:
            label.assume_padding(min((least + most) / 2, least + SIDE_MARGIN))
    return labels


def _has_room_to_spare(part: Part, text: Box, lettering: Lettering) -> bool:
    """Whether it is one short line in a tile, which would fit even if the tile shrank."""
    is_plain = all(part.kind) and len(lettering.runs) == 1 and not lettering.area
    return (
        is_plain
        and lettering.runs[0].size == part.usual_text_size
        and text.width + 2 * SIDE_MARGIN <= NARROWEST * part.usual_size[ACROSS]
        and text.height + 2 * END_MARGIN <= part.usual_size[DOWN]
    )


def tiles_by_kind(tree: Tree, axis: int) -> dict[Hashable, list[Part]]:
    kinds: dict[Hashable, list[Part]] = {}
    for part in tree.parts:
        if part.kind[axis]:
            kinds.setdefault(part.kind[axis], []).append(part)
    return kinds


def fitting_width(tiles: Sequence[Part], labels: Mapping[Part, Label]) -> float:
    """The width for tiles of one kind at which all their labels fit with the least growth."""
    usual = tiles[0].usual_size[ACROSS]
    own = {tile: labels[tile] for tile in tiles if tile in labels}

    def growth(tile: Part, width: float) -> float:
        usual_height = tile.usual_size[DOWN]
        return fitting_height(own[tile], width, usual_height) / usual_height

    heights = {t: growth(t, usual) for t in own}
    highest = sorted(own, key=heights.__getitem__)[-_LABELS_TRIED:]

    def cost(width: float) -> float:
        width = uncramped(width, map(own.__getitem__, highest))
        return _COST_OF_WIDTH * width / usual + max(growth(tile, width) for tile in highest)

    best = usual
    if any(height > 1 for height in heights.values()):
        best += min(
            range(0, round(usual * (WIDEST - 1)), _STEP),
            key=lambda more: cost(usual + more),
            default=0,
        )
    return uncramped(best, own.values())


def uncramped(width: float, labels: Iterable[Label]) -> float:
    """This width or the next that cramps no label. It loops, since wider boxes rewrap labels."""
    labels = list(labels)
    for _ in range(_ROUNDS):
        needed = max((label.width(width) for label in labels), default=0)
        if needed <= width:
            break
        width = math.ceil(needed)
    return width


def fitting_height(label: Label, width: float, usual: float) -> float:
    """The height that a label needs, or the usual one if its margin is only slightly short."""
    needed = label.height(width) + 2 * END_MARGIN
    slack = END_MARGIN / 2 if label.box.height >= usual else 0
    return usual if needed - slack <= usual else 2 * math.ceil((needed + END_MARGIN) / 2)


def level_sizes(tree: Tree, diagram: Diagram) -> dict[Part, tuple[float, float]]:
    """For each tile, the size that its kind needs so that every label fits."""
    labels, widths, heights = labels_of(tree, diagram), dict[Part, float](), dict[Part, float]()
    for tiles in tiles_by_kind(tree, ACROSS).values():
        widths |= dict.fromkeys(tiles, fitting_width(tiles, labels))
    for tiles in tiles_by_kind(tree, DOWN).values():
        usual = tiles[0].usual_size[DOWN]
        needed = (
            fitting_height(labels[tile], widths.get(tile, tile.box.width), usual)
            for tile in tiles
            if tile in labels
        )
        heights |= dict.fromkeys(tiles, max(needed, default=usual))
    return {tile: (width, heights[tile]) for tile, width in widths.items() if tile in heights}
