"""One axis of a whole map, for the solver.

Gaps and insets are known, so a box's place in its owner is a sum of sizes. Only sizes are solved
for: one for each kind of tile, and one for each set of equal containers.
"""

import math
from collections import Counter
from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from ruleengine import Diagram
from ruleengine.interpret.grids import (
    ACROSS,
    DOWN,
    REACH,
    TOLERANCE,
    Line,
    Part,
    Series,
    Tree,
    middle,
)
from ruleengine.layout.linear import Linear, System

# The cost of missing each kind of constraint by a pixel, the most important first.
_FLUSH = 1000
_ALIKE = 100
_ON_THE_PAGE = 20
_PREFERRED = 5
_USUAL = 1
_AS_IT_IS = 0.001
_NEARLY_EQUAL = 0.15  # In a draft, kinds of tile that differ by less than this share become one.
_SLIPS_IN_A_DRAFT = 4
_PAGE_MARGIN = 10
_LEAST_GAP = 4
_ZERO = Linear({})


class Needs(NamedTuple):
    """The minimum sizes and insets that labels need."""

    sizes: dict[Part, float]
    insets: dict[Part, float]
    preferred_sizes: dict[Part, float]
    """Sizes that apply only as far as the page has room."""
    spacing: float = 1
    """The share of each gap that is kept."""


class Span(NamedTuple):
    start: float
    size: float


def is_draft(tree: Tree) -> bool:
    """Whether the map has many deviations. A draft also has its spare room removed."""
    grids = sum(bool(part.rows) for part in tree.parts)
    return len(tree.slips) >= max(_SLIPS_IN_A_DRAFT, grids / 2)


class GridLayout:
    def __init__(self, tree: Tree, diagram: Diagram, axis: int, needs: Needs) -> None:
        self._tree, self._axis, self._system = tree, axis, System()
        self._spacing = needs.spacing
        self._is_draft, self._unsettled = is_draft(tree), tree.unsettled(axis)
        self._slipped = {
            p for s in tree.slips if (s.measure, s.axis) == ("line", axis) for p in s.parts
        }
        self._insets = self._insets_for(needs)
        self._end_insets = self._usual_end_insets()
        self._sizes = self._size_variables()
        self._offsets: dict[Part, Linear] = {}
        for owner in tree.parts:
            for series in owner.series[axis]:
                self._lay_out(series)
            if not owner.rows:
                self._keep_as_drawn(owner)
        for part, size in needs.sizes.items():
            self._system.at_least(self._sizes[part], size)
        for part, size in needs.preferred_sizes.items():
            self._system.at_least(self._sizes[part], size, _PREFERRED)
        self._keep_roles(diagram)
        self._keep_on_page(diagram)

    def solve(self) -> dict[Part, Span]:
        """Round the sides and not the sizes, so that gaps stay exact and rows end flush."""
        self._system.settle(whole=False)
        value, page = self._system.value, self._tree.parts[0]
        starts = {page: self._origin()}
        spans = {}
        for part in self._tree.parts:
            if part.owner:
                starts[part] = starts[part.owner] + value(self._offsets[part])
            start, end = _rounded(starts[part]), _rounded(starts[part] + value(self._sizes[part]))
            now = Span(part.start[self._axis], part.size[self._axis])
            is_there = abs(start - now.start) < 0.5 and abs(end - start - now.size) < 0.5
            spans[part] = now if is_there else Span(start, end - start)
        return spans

    def _origin(self) -> float:
        page = self._tree.parts[0]
        firsts = (series.lines[0].start for series in page.series[self._axis])
        return min(firsts, default=page.start[self._axis])

    def _size_variables(self) -> dict[Part, Linear]:
        axis, parts = self._axis, self._tree.parts
        keys = {part: part.kind[axis] or key for part, key in self._size_keys().items()}
        counts, holding = Counter(keys.values()), {keys[part] for part in parts if part.rows}
        variables: dict[Hashable, Linear] = {}
        tiles: dict[Hashable, list[tuple[float, Linear]]] = {}
        for part, key in keys.items():
            if key in variables:
                continue
            usual = part.usual_size[axis]
            if key in holding:
                shrinks = not part.element or self._spacing < 1 or (self._is_draft and axis == DOWN)
                weight = _AS_IT_IS if part.element else _AS_IT_IS / 10
                variables[key] = self._system.variable(0 if shrinks else usual, weight)
            else:
                weight = _USUAL * (1 + counts[key] / len(parts))
                variables[key] = self._system.variable(usual, weight)
                self._system.at_least(variables[key], usual if axis == DOWN else usual / 2)
            if part.kind[axis]:
                depth = 0 if self._is_draft else part.level[0]  # A draft compares all depths.
                tiles.setdefault(depth, []).append((usual, variables[key]))
        for kinds in tiles.values():
            for (first, one), (second, other) in pairwise(sorted(kinds, key=lambda kind: kind[0])):
                if second - first <= (_NEARLY_EQUAL * first if self._is_draft else TOLERANCE):
                    self._system.equal(one, other, weight=_ALIKE)
        return {part: variables[key] for part, key in keys.items()}

    def _size_keys(self) -> dict[Part, Hashable]:
        """Parts with one key get one size. They are at one depth, and about equally large."""
        keys: dict[Part, Hashable] = {}
        known: dict[tuple[int, int], Hashable] = {}
        for part in self._tree.parts:
            depth, size = part.level[0], round(part.usual_size[self._axis])
            if not part.owner or part.spans(self._axis) or part.kind[self._axis]:
                keys[part] = part
                continue
            keys[part] = known.setdefault((depth, size), (depth, size))
            for near in range(size - 2, size + 3):
                known.setdefault((depth, near), keys[part])
        return keys

    def _insets_for(self, needs: Needs) -> dict[Hashable, float]:
        """If a title needs a larger inset, all on its level that had the same one get it too."""
        insets: dict[Hashable, float] = {}
        for part, needed in needs.insets.items():
            for series in part.series[self._axis]:
                key = part.level, (usual := series.lines[0].space)
                if usual is not None and needed > usual + TOLERANCE + 1:
                    insets[key] = max(insets.get(key, 0), math.ceil(needed))
        return insets

    def _usual_end_insets(self) -> dict[Part, float]:
        """The right or bottom inset, taken from the level's correctly sized containers."""
        containers = [part for part in self._tree.parts if part.element and part.rows]
        regular: dict[Hashable, list[float]] = {}
        own = {}
        for part in containers:
            is_sized = abs(part.size[self._axis] - part.usual_size[self._axis]) <= TOLERANCE
            if (
                is_sized
                and part not in self._unsettled
                and 0 <= (inset := part.end_inset(self._axis)) < REACH
            ):
                own[part] = inset
                regular.setdefault(part.level, []).append(round(inset))
        usual = {level: middle(insets) for level, insets in regular.items()}
        insets = {}
        for part in containers:
            starts = (s.lines[0].space for axis in (ACROSS, DOWN) for s in part.series[axis])
            start = max(0, min((space for space in starts if space is not None), default=REACH))
            level = usual.get(part.level, min(start, REACH / 2))
            if self._is_draft and start < REACH:
                insets[part] = start
            else:
                insets[part] = own[part] if abs(own.get(part, level) - level) > TOLERANCE else level
        return insets

    def _lay_out(self, series: Series) -> None:
        owner, axis = series.owner, self._axis
        starts, ends = {}, {}
        at = _ZERO
        for before, line in zip([None, *series.lines], series.lines, strict=False):
            starts[line] = at = at + self._gap(before, line) if before else at
            ends[line] = at = at + self._thickness(line)
        spare = self._sizes[owner] - at
        inset = spare / 2 if self._is_centred(series) else _ZERO + self._inset(series)
        for line in series.lines:
            start = inset + starts[line]
            for part in line.members:
                self._offsets[part] = start + shift if (shift := self._shift(part, line)) else start
                if axis == ACROSS and part.last_column:
                    self._system.equal(
                        self._sizes[part], ends[part.last_column] - starts[line], weight=_FLUSH
                    )
        end_inset = self._tightened(self._end_insets.get(owner, 0))
        self._system.at_least(spare - inset, end_inset)
        if self._stays_flush(series):
            self._system.equal(spare - inset, end_inset, weight=_FLUSH)

    def _stays_flush(self, series: Series) -> bool:
        owner = series.owner
        if self._axis == DOWN:
            return False
        return series.fills and (
            self._is_draft or not owner.element or owner not in self._unsettled
        )

    def _inset(self, series: Series) -> float:
        owner, line = series.owner, series.lines[0]
        if line.space is not None and self._axis == ACROSS and line.space <= REACH / 2:
            return self._insets.get((owner.level, line.space), self._tightened(line.space))
        if line.space is not None:  # It may hold a title.
            return self._insets.get((owner.level, line.space), line.space)
        drawn = line.start - (owner.start[self._axis] if owner.owner else self._origin())
        return drawn if drawn > REACH / 2 else 0

    def _is_centred(self, series: Series) -> bool:
        """Whether it is centred in its container, as a last row that is not full may be."""
        axis, owner = self._axis, series.owner
        before = series.lines[0].start - owner.start[axis]
        after = owner.end[axis] - max(part.end[axis] for part in series.members)
        return axis == ACROSS and before > REACH and abs(before - after) <= TOLERANCE

    def _gap(self, before: Line, line: Line) -> Linear:
        """A deliberate gap keeps its size, except that empty cells in it grow with the tiles."""
        if line.space is not None:
            return _ZERO + self._tightened(line.space)
        thickest = self._thickest(before)
        size = thickest.usual_size[self._axis]
        gap = line.start - before.start - self._shift(thickest, before) - thickest.size[self._axis]
        cells = gap // size if thickest.is_tile and gap > 0 else 0
        return (self._sizes[thickest] - size) * cells + gap

    def _tightened(self, space: float) -> float:
        if self._spacing == 1 or space <= _LEAST_GAP:
            return space
        return max(round(space * self._spacing), _LEAST_GAP)

    def _thickest(self, line: Line) -> Part:
        parts = (part for part in line.members if not part.spans(self._axis))
        return max(parts, key=lambda part: self._shift(part, line) + part.usual_size[self._axis])

    def _thickness(self, line: Line) -> Linear:
        parts = [part for part in line.members if not part.spans(self._axis)]
        reaches = {(self._sizes[part], self._shift(part, line)) for part in parts}
        if len(reaches) == 1:
            size, shift = reaches.pop()
            return size + shift
        thickness = self._system.variable(0, _AS_IT_IS / 10)
        for part in parts:
            self._system.at_least(thickness - self._sizes[part], self._shift(part, line))
        thickest = self._thickest(line)
        for part in parts:  # Such as a header, which is as wide as the tiles below it.
            excess = thickest.usual_size[self._axis] - part.usual_size[self._axis]
            if part.is_tile and part.level != thickest.level and abs(excess) <= TOLERANCE:
                self._system.equal(self._sizes[part], self._sizes[thickest], weight=_ALIKE)
        if self._axis == ACROSS:
            self._system.equal(
                thickness - self._sizes[thickest], self._shift(thickest, line), weight=_FLUSH
            )
        elif self._is_draft:
            self._equalise_heights([part for part in parts if part.is_container])
        return thickness

    def _equalise_heights(self, row: list[Part]) -> None:
        """If at least half of a row's containers are equally high, make them all so."""
        sizes = Counter(self._sizes[part] for part in row)
        if len(row) > 2 and 2 * max(sizes.values()) >= len(row):
            self._system.equal(*sizes, weight=_ALIKE)

    def _shift(self, part: Part, line: Line) -> float:
        """Its deliberate offset from its row or column. An accidental offset counts as 0."""
        shift = part.start[self._axis] - line.start
        # One of the wrong size may have kept the centre or the far side of its line.
        excess = part.size[self._axis] - part.usual_size[self._axis]
        return 0 if abs(shift) <= TOLERANCE + abs(excess) or part in self._slipped else shift

    def _keep_as_drawn(self, owner: Part) -> None:
        """For members that fit no grid."""
        for part in owner.members:
            self._offsets[part] = _ZERO + (part.start[self._axis] - owner.start[self._axis])
            self._system.at_least(self._sizes[owner], owner.size[self._axis])

    def _keep_roles(self, diagram: Diagram) -> None:
        sizes = {part.element.id: size for part, size in self._sizes.items() if part.element}
        for ids in diagram.groupings.roles.values():
            if alike := dict.fromkeys(sizes[id] for id in ids if id in sizes):
                self._system.equal(*alike, weight=_FLUSH)

    def _keep_on_page(self, diagram: Diagram) -> None:
        """Leave room for what lies beyond the map and moves with it, such as a legend."""
        page, axis, canvas = self._tree.parts[0], self._axis, diagram.page
        if not canvas or page.end[axis] > (edge := canvas[axis] + canvas[2 + axis]):
            return
        boxes = (e.box for e in diagram.elements if e.drawn and e.box and canvas.holds(e.box))
        past = (box[axis] + box[2 + axis] for box in boxes if box[axis] >= page.end[axis])
        margin: float = _PAGE_MARGIN
        if self._spacing == 1:
            margin = max(self._origin() - canvas[axis], margin)
        spare = max(edge - margin - max(past, default=page.end[axis]), 0)
        room = page.end[axis] + spare - self._origin()
        self._system.at_most(self._sizes[page], room, _ON_THE_PAGE)


def _rounded(number: float) -> int:
    return math.floor(number + 0.5 + 1e-6)
