"""Placing the labels of several links together, each plainly on its own link."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._edits import Edit, Move, MoveLabel
from .._model import Box, Element, Item, Link
from ..editing.board import Board
from ..inputs import Floats
from .needs import COLLISION, Squeeze
from .right_angled import HEAD
from .shapes import are_struck, borders_of, bounds, lengths_inside, segments_of
from .surroundings import Surroundings, path_of
from .terminals import Terminal

# The cost of a place is 0 if the label is on its link, clear of all else, and has not moved.
_COST_OVER_HEAD = 400
_COST_STRUCK_BY_OWN_LINE = 400
_COST_ON_BORDER = 150
_COST_NEAR_OTHER_LINK = 150
_COST_OFF_LINE = 60
_COST_OVER_CORNER = 45
_COST_CLOSE = 15
_COST_OFF_SEGMENT_MIDDLE = 6
_COST_PER_PIXEL_MOVED = 0.08
_COST_STAYING = -10
_POOR_COST = 140  # A label with no cheaper place asks for room.

_MIN_GAP, _COMFORTABLE_GAP = 2, 8
_STEP, _MAX_STEPS = 6, 70  # How the places are spaced along a link.
_ROUNDS = 3
_WORK_PER_LABEL = 10


class Labelling(NamedTuple):
    edits: list[Edit]
    squeezes: list[Squeeze]
    """Where more room would give a label a good place."""
    costs: dict[str, float]
    """For each label, by its id."""


def place_labels(board: Board, ids: Iterable[str]) -> Labelling:
    """Slide labels to where they can be read. An id names a link, or an element on a link."""
    labels = [label for id in dict.fromkeys(ids) if (label := label_named(board, id))]
    moving = {owner.id for owner, _, _ in labels}
    choices = [_LabelCandidates(board, *label, moving) for label in labels]
    # The label with the fewest good places chooses first.
    choices.sort(key=lambda choice: int((choice.costs < _POOR_COST).sum()))
    taken = np.full((len(choices), 4), np.nan)
    for _ in range(_ROUNDS):
        before = taken.copy()
        for row, choice in enumerate(choices):
            taken[row] = np.nan
            taken[row] = choice.choose(taken)
        if (taken == before).all():
            break
    return Labelling(
        [edit for choice in choices for edit in choice.edit()],
        [squeeze for c in choices if c.cost >= _POOR_COST for squeeze in c.squeeze()],
        {choice.id: choice.cost for choice in choices},
    )


def best_place(board: Board, owner: Item, link: Link, box: Box) -> list[Edit]:
    """The edit that puts one label by a link. Nothing if there is no good place."""
    choice = _LabelCandidates(board, owner, link, box, {owner.id})
    choice.choose(np.empty((0, 4)))
    return list(choice.edit()) if choice.cost < _COST_OVER_HEAD else []


def labels_on(board: Board, link: Link) -> list[str]:
    """The ids of a link's labels. Its own label goes by the link's id."""
    return [link.id] * bool(link.label_box) + [rider.id for rider in board.riders(link.id)]


def label_named(board: Board, id: str) -> tuple[Item, Link, Box] | None:
    """A label's owner, link and box. None if the id names no label of a link."""
    owner = board.links.get(id) or board.elements.get(id)
    link = board.links.get(owner.host or "") if isinstance(owner, Element) else owner
    if not (owner and isinstance(link, Link) and len(link.points) > 1):
        return None
    is_pill = isinstance(owner, Element) and not board.is_link_label(owner)
    box = board.box(owner) if is_pill and isinstance(owner, Element) else owner.label_box
    return (owner, link, box) if box else None


class _LabelCandidates:
    """The places that one label could take, and what each costs."""

    def __init__(self, board: Board, owner: Item, link: Link, box: Box, moving: set[str]) -> None:
        board.spend(_WORK_PER_LABEL)
        self.id, self._owner, self._link, self._box = owner.id, owner, link, box
        self._half = np.divide(box[2:], 2)
        self._segments = segments_of([path_of(link)])
        self._is_pill = isinstance(owner, Element) and not board.is_link_label(owner)
        self._window = Box.union((Box.around(*link.points), box)).grown(
            max(box[2:]) + 2 * _COMFORTABLE_GAP
        )
        near = Surroundings(board, self._window, link)
        ends = {
            e.element.id: e.body for e in Terminal.both(board, link) if e.element and e.is_solid
        }
        others = {id: each for id in labels_on(board, link) if (each := label_named(board, id))}
        labels = near.labels | {id: label[2] for id, label in others.items()}
        self._obstacles = bounds(
            [*_staying(near.solids | ends | labels, moving), *near.words.values()]
        )
        self._lines = segments_of(near.paths())
        self._borders = borders_of(near.frames.values())
        self._tips = np.array([k.points[end] for k in (link, *near.links) for end in (0, -1)])
        self._centres, self._sides, base_costs = self._places()
        self.costs = base_costs + self._costs()
        self._chosen, self.cost = 0, 0.0

    def choose(self, taken: Floats) -> Floats:
        """Take the cheapest place among the other labels, and give its bounds."""
        left, top, right, bottom = bounds([self._window])[0]
        other_labels = taken[
            (taken[:, 0] < right)
            & (left < taken[:, 2])
            & (taken[:, 1] < bottom)
            & (top < taken[:, 3])
        ]
        costs = self.costs + self._collision_costs(other_labels)
        self._chosen = int(costs.argmin())
        self.cost = float(costs[self._chosen])
        return np.asarray(self._bounds(0)[self._chosen])

    def edit(self) -> Iterator[Edit]:
        dx, dy = (self._centres[self._chosen] - self._box.centre).round(1).tolist()
        if max(abs(dx), abs(dy)) >= 1:
            yield (MoveLabel if self._owner is self._link else Move)(self._owner.id, dx, dy)

    def _places(self) -> tuple[Floats, Floats, Floats]:
        """The centre of each place, its side of the line (0 for on it), and its base cost."""
        starts, steps = self._segments[:, :2], self._segments[:, 2:] - self._segments[:, :2]
        lengths = np.maximum(np.hypot(*steps.T), 1e-9)
        ends = np.cumsum(lengths)
        even = np.linspace(0, ends[-1], min(_MAX_STEPS, int(ends[-1] / _STEP)) + 3)[1:-1]
        travelled = np.concatenate([ends - lengths / 2, even])
        legs = np.searchsorted(ends, travelled)
        headings = steps[legs] / lengths[legs, None]
        on_line = starts[legs] + headings * (travelled - (ends - lengths)[legs])[:, None]
        normals = headings[:, ::-1] * (1, -1)
        aside = normals * (np.abs(normals) @ self._half + _MIN_GAP + 1)[:, None]
        sides = np.array([0] if self._is_pill else [0, 1, -1])
        centres = (on_line + sides[:, None, None] * aside).reshape(-1, 2)
        base_costs = np.tile(
            np.repeat([0, _COST_OFF_SEGMENT_MIDDLE], [len(ends), len(even)]), len(sides)
        )
        base_costs = base_costs + _COST_PER_PIXEL_MOVED * np.minimum(
            np.hypot(*(centres - self._box.centre).T), 500
        )
        # It may also stay where it is, if that is on its line or close beside it.
        reach = are_struck([self._box.grown(by) for by in (-1, _COMFORTABLE_GAP)], self._segments)
        return (
            np.vstack([centres, self._box.centre]),
            np.append(np.repeat(sides, len(travelled)), not reach[0]),
            np.append(base_costs, _COST_STAYING if reach[1] else COLLISION),
        )

    def _costs(self) -> Floats:
        is_beside, snug = self._sides != 0, self._bounds(_MIN_GAP)
        costs = self._collision_costs(self._obstacles)
        costs += COLLISION * lengths_inside(self._lines, snug).any(0)
        is_close = lengths_inside(self._lines, self._bounds(_COMFORTABLE_GAP)).any(0)
        costs += np.where(is_beside, _COST_NEAR_OTHER_LINK, _COST_CLOSE) * is_close
        costs += _COST_ON_BORDER * lengths_inside(self._borders, snug).any(0)
        reaches = (np.abs(self._centres[:, None] - self._tips) - self._half).max(2)
        own, foreign = reaches[:, :2].min(1), reaches[:, 2:].min(1, initial=np.inf)
        costs += _COST_OVER_HEAD * ((np.where(is_beside, own + 9, own) < HEAD - 5) | (foreign < 5))
        costs += COLLISION * (own < -_MIN_GAP)  # The tip itself is under it.
        covered = (lengths_inside(self._segments, self._bounds(1)) > 0).sum(0)
        if not self._link.curved:
            at_a_corner = (lengths_inside(self._segments, self._bounds(_COMFORTABLE_GAP)) > 0).sum(
                0
            ) > 1
            costs += _COST_OVER_CORNER * (covered > 1) + _COST_CLOSE * at_a_corner
        if not (self._is_pill or hides_its_line(self._owner)):
            return np.asarray(costs + _COST_STRUCK_BY_OWN_LINE * (covered > 0))
        return np.asarray(costs + is_beside * (_COST_OFF_LINE + _COST_OVER_CORNER * (covered > 0)))

    def _bounds(self, margin: float) -> Floats:
        return np.hstack([self._centres - self._half - margin, self._centres + self._half + margin])

    def _collision_costs(self, boxes: Floats) -> Floats:
        """A deep collision costs more than a slight one, so that the least bad place is chosen."""
        ours = self._bounds(0)[:, None]
        depths = (np.minimum(ours[..., 2:] - boxes[:, :2], boxes[:, 2:] - ours[..., :2])).min(2)
        costs = np.where(
            depths > -_MIN_GAP, COLLISION + 10 * depths, _COST_CLOSE * (depths > -_COMFORTABLE_GAP)
        )
        return np.asarray(costs.sum(1))

    def squeeze(self) -> Iterator[Squeeze]:
        """The least room that would let the label stand on one of its link's segments."""
        options = [
            option
            for segment in self._segments
            for option in self._squeezes_on(segment.reshape(2, 2))
        ]
        yield from min(options, key=lambda each: sum(s.lack for s in each), default=())

    def _squeezes_on(self, segment: Floats) -> Iterator[list[Squeeze]]:
        """For each piece of a segment between borders, the length and width that a label lacks."""
        start, step = segment[0], segment[1] - segment[0]
        axis = int(abs(step[1]) * self._box.width > abs(step[0]) * self._box.height)
        axis = axis if step.all() else int(abs(step[1]) > abs(step[0]))
        across = 1 - axis
        if not step[axis]:
            return
        borders = self._borders[self._borders[:, axis] == self._borders[:, axis + 2]]
        shares = (borders[:, axis] - start[axis]) / step[axis]
        levels = start[across] + shares * step[across]
        is_crossed = (borders[:, across] - levels) * (borders[:, across + 2] - levels) < 0
        cuts = np.unique([0, 1, *shares[is_crossed & (shares > 0) & (shares < 1)]])
        for first, last in pairwise(cuts.tolist()):
            middle = start + step * (first + last) / 2
            margins = sum(HEAD + 2 if cut in (0, 1) else _COMFORTABLE_GAP for cut in (first, last))
            short = self._box[2 + axis] + margins - abs(step[axis]) * (last - first)
            place = Box.around(tuple(middle.tolist()))
            narrow = self._missing_width(
                middle, across, self._half[axis] - max(short, 0) / 2 - HEAD * (short > 0)
            )
            beside = self._box.moved(*(middle - self._box.centre).tolist())
            lacks = (
                Squeeze(place, axis, float(short), self._link.id, self.cost, len(cuts) == 2),
                Squeeze(beside, across, narrow, self._link.id, self.cost),
            )
            if wanted := [each for each in lacks if each.lack > 0]:
                yield wanted

    def _missing_width(self, middle: Floats, across: int, reach: float) -> float:
        """How far the things on either side of a point reach into a label that stood there."""
        lines = np.vstack([self._lines, self._borders])
        lines = lines[lines[:, across] == lines[:, across + 2]]
        boxes = np.vstack([self._obstacles, np.sort(lines.reshape(-1, 2, 2), 1).reshape(-1, 4)])
        axis, reach = 1 - across, max(reach, 1)
        boxes = boxes[
            (boxes[:, axis] < middle[axis] + reach) & (middle[axis] - reach < boxes[:, axis + 2])
        ]
        is_after = boxes[:, across] + boxes[:, across + 2] > 2 * middle[across]
        gaps = (
            boxes[is_after, across] - middle[across],
            middle[across] - boxes[~is_after, across + 2],
        )
        wanted = self._half[across] + _COMFORTABLE_GAP
        return float(sum(wanted - max(each.min(initial=wanted), 0) for each in gaps))


def _staying(boxes: Mapping[str, Box], moving: set[str]) -> Iterator[Box]:
    return (box for id, box in boxes.items() if id not in moving)


def hides_its_line(owner: Item) -> bool:
    """Whether the label has a background, so that its link does not strike through it."""
    return all(run.background not in (None, "none") for run in owner.lettering.runs)
