"""Piles of shapes on one spot, where only the paint order tells which text belongs to which."""

import math
from collections import defaultdict
from itertools import pairwise

from ruleengine import Box

from ..draft import DraftPart
from ..marks import Figure, Text
from ..picture import Picture

_DEPTH = 5


def piled(picture: Picture) -> list[DraftPart]:
    """Each shape of a pile, with the text that is painted on it next."""
    spots = defaultdict(list)
    for figure, text in pairwise(picture.marks):
        if (
            isinstance(figure, Figure)
            and isinstance(text, Text)
            and _is_labelled_by(figure.box, text)
        ):
            spots[_spot(figure.box)].append(DraftPart("", [figure], [text]))
    return [part for pile in spots.values() if len(pile) >= _DEPTH for part in pile]


def _is_labelled_by(box: Box, text: Text) -> bool:
    return box.area > 0 and box.holds(Box(*text.box.centre, 0, 0))


def _spot(box: Box) -> tuple[float, ...]:
    """A grid cell no larger than the box, so that all the boxes in one cell overlap."""
    across, down = (2.0 ** math.floor(math.log2(side)) for side in box[2:])
    return across, down, box.centre[0] // across, box.centre[1] // down
