"""The `Grids` input, and the findings for the deviations that it detects."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from ruleengine import (
    Box,
    Element,
    Fact,
    Finding,
    Geometry,
    Move,
    Resize,
    SetStyle,
    amount,
    in_file_units,
    listed,
    provider,
)
from ruleengine.interpret.grids import ACROSS, Grids, Part, Slip

from . import direction

DERIVED = Fact("groupings", "derived from containment")
LINES = "row", "column"
_FURTHER = ("further left", "further right"), ("higher", "lower")


@provider
def grids(geometry: Geometry) -> Grids:
    return Grids(geometry)


class TileSizes:
    """The size that each level's tiles need. All rules ask here, so that their advice agrees."""

    def __init__(self, grids: Grids) -> None:
        self._grids = grids

    @cached_property
    def _advice(self) -> dict[str, str]:
        """By id, for the tiles of each level that must grow."""
        from ._labels import level_sizes

        sizes = level_sizes(self._grids.tree, self._grids.geometry.diagram)
        counts = Counter((tile.level, size) for tile, size in sizes.items())
        return {
            tile.element.id: f"make all {count} tiles of its level {_size(size)}, and make room"
            for tile, size in sizes.items()
            if tile.element and size != tuple(tile.usual_size)
            if (count := counts[tile.level, size]) > 1
        }

    def for_the_level(self, finding: Finding, tile: Element) -> Finding:
        """The finding, with advice for the whole level if this tile cannot be mended alone."""
        advice = self._advice.get(tile.id) if finding.edits else None
        return finding._replace(correction=advice) if advice else finding


@provider
def tile_sizes(grids: Grids) -> TileSizes:
    return TileSizes(grids)


def slips_of(grids: Grids, measure: str, tolerance: float = 0) -> Iterator[Slip]:
    return (s for s in grids.tree.slips if s.measure == measure and abs(s.excess) > tolerance)


def boxes_in(parts: Sequence[Part]) -> list[Element]:
    return [box for p in parts for box in ([p.named] if p.element else boxes_in(p.members))]


def ids_in(parts: Sequence[Part]) -> set[str]:
    return {element.id for element in boxes_in(parts)}


def out_of_line_finding(slip: Slip) -> Finding:
    boxes, line = boxes_in(slip.parts), LINES[1 - slip.axis]
    far = f"{amount(abs(slip.excess))} {_FURTHER[slip.axis][slip.excess > 0]}"
    others = f"the rest of {_its(boxes)} {line}" if slip.others else "the even spacing allows"
    return _moved_back(slip, f"{listed(boxes)} {_is(boxes)} {far} than {others}")


def gap_finding(slip: Slip) -> Finding:
    boxes, before = boxes_in(slip.parts), listed(boxes_in(slip.others))
    start = min(part.start[slip.axis] for part in slip.parts)
    drawn = start - max(part.end[slip.axis] for part in slip.others)
    # The slip's own value allows for a neighbour of the wrong size.
    gap = drawn if drawn < min(1, slip.usual) else slip.value
    if gap >= 1:
        found = f"{_is(boxes)} {amount(gap)} from"
    elif gap > -1:
        found = "touch" if boxes[1:] else "touches"
    else:
        found = "overlap" if boxes[1:] else "overlaps"
    message = f"{listed(boxes)} {found} {before}, while the level's gaps are {amount(slip.usual)}"
    return _moved_back(slip, message, ", with all that follows")._replace(edits=())


def inset_finding(slip: Slip, owner: Part) -> Finding:
    name, side = listed(boxes_in([owner])), ("left", "top")[slip.axis]
    message = (
        f"{name} has a {side} inset of {amount(slip.value)}, "
        f"while others of its level have {amount(slip.usual)}"
    )
    way = direction(slip.axis, -slip.excess)
    correction = f"move all that is in {name} {amount(abs(slip.excess))} {way}"
    if slip.axis and slip.excess > 0 and _title_needs_room(owner, slip.usual):
        correction = f"its title needs the room, so give the whole level {amount(slip.value)}"
    return _finding(slip, message, correction)._replace(subjects=boxes_in([owner]))


def _title_needs_room(owner: Part, inset: float) -> bool:
    title = owner.element.label_box if owner.element else None
    first = min(member.box.y for member in owner.members)
    return title is not None and owner.box.y + inset < title.bottom <= first


def text_size_finding(slip: Slip) -> Finding:
    boxes, usual = boxes_in(slip.parts), amount(slip.usual)
    has = "have" if boxes[1:] else "has"
    message = f"{listed(boxes)} {has} text of size {amount(slip.value)}, and the level has {usual}"
    return _finding(slip, message, f"set the text size to {usual}")._replace(
        edits=[SetStyle(box.id, "font-size", f"{slip.usual:g}") for box in boxes]
    )


def size_findings(slips: Sequence[Slip], tiles: TileSizes) -> Iterator[Finding]:
    """Boxes that are off in both width and height are named once."""
    by_parts: dict[frozenset[Part], Slip] = {}
    for slip in slips:
        by_parts.setdefault(frozenset(slip.parts), slip)
    for slip in by_parts.values():
        finding = _size_finding(slip)
        advised = tiles.for_the_level(finding, boxes_in(slip.parts)[0])
        yield finding if advised is finding else advised._replace(edits=())


def _size_finding(slip: Slip) -> Finding:
    boxes, parts, first = boxes_in(slip.parts), slip.parts, slip.parts[0]
    extent, usual = ("wide", "high")[slip.axis], f"{amount(slip.usual)}"
    sizes = sorted({amount(part.size[slip.axis]) for part in parts}, key=float)
    found = " to ".join(dict.fromkeys((sizes[0], sizes[-1]))) + f" {extent}"
    wanted = f"{usual} {extent}"
    if len(parts) == 1 and first.is_tile:
        found, wanted = _size(first.size), _size(first.usual_size)
    others = "others of its level are" if len(parts) == 1 else "others of their level are"
    if first.last_column and slip.axis == ACROSS:
        others = "whole columns would make it"
    message = f"{listed(boxes)} {_is(boxes)} {found}, while {others} {wanted}"
    if first.is_container:  # The whole level may have to grow, for its tiles.
        wanted = f"as {extent} as the others"
    return _finding(slip, message, f"make {listed(boxes)} {wanted}")._replace(
        edits=[
            Resize(box.id, Box(*part.start, *part.usual_size))
            for box, part in zip(boxes, parts, strict=True)
        ]
    )


def _moved_back(slip: Slip, message: str, suffix: str = "") -> Finding:
    boxes, by = boxes_in(slip.parts), -slip.excess
    correction = f"move {listed(boxes)} {amount(abs(by))} {direction(slip.axis, by)}{suffix}"
    step = (by, 0) if slip.axis == ACROSS else (0, by)
    return _finding(slip, message, correction)._replace(edits=[Move(b.id, *step) for b in boxes])


def _finding(slip: Slip, message: str, correction: str) -> Finding:
    evidence = {"derived": True, "excess": round(in_file_units(slip.excess), 2)}
    subjects = boxes_in(slip.parts)
    return Finding(
        message, subjects, correction, evidence, "warning", grouped=True, size=abs(slip.excess)
    )


def _size(size: Sequence[float]) -> str:
    return " x ".join(map(amount, size))


def _is(boxes: Sequence[Element]) -> str:
    return "are" if boxes[1:] else "is"


def _its(boxes: Sequence[Element]) -> str:
    return "their" if boxes[1:] else "its"
