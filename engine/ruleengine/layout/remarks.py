"""Bare text that an author has set beside a link in place of a label."""

from collections.abc import Iterator

import shapely
from attrs import evolve

from .._edits import Edit
from .._model import Box, Element, Link
from ..editing.board import Board
from .labels import best_place
from .surroundings import is_solid, path_of, written_on

_MAX_GAP = 14  # Text that is further from a link is not about it.
_LEFT_BEHIND = 25  # A remark follows its link if the new route is further from it than this.
_HEADER_HEIGHT = 25


def remarks_on(board: Board, link: Link) -> list[Element]:
    """The free texts beside a link that are nearer to it than to any other link or shape."""
    if len(link.points) < 2:
        return []
    near = board.near(Box.around(*link.points).grown(_MAX_GAP))
    texts = (e for e in near if isinstance(e, Element) and e.role == "text" and not e.host)
    return [text for text in texts if _is_a_remark(board, text, link)]


def _is_a_remark(board: Board, text: Element, link: Link) -> bool:
    words = text.label_box
    if not words or "row" in text.traits or board.links_at(text.id):
        return False
    if (gap := _gap(words, link)) > _MAX_GAP:
        return False
    if (shape := written_on(board, text)) and (
        is_solid(board, shape)
        or _is_header_or_footer(board, shape, words)
        or _only_passes_through(link, board.box(shape))
    ):
        return False
    return not any(
        _gap(words, other) <= gap
        if isinstance(other, Link)
        else isinstance(other, Element) and is_solid(board, other)
        for other in board.near(words.grown(max(gap, _MAX_GAP / 2)))
        if other.id != link.id
    )


def _is_header_or_footer(board: Board, shape: Element, words: Box) -> bool:
    """Words at the top or the bottom of a shape are about that shape."""
    box = board.box(shape)
    return min(words.y - box.y, box.bottom - words.bottom) < _HEADER_HEIGHT


def _only_passes_through(link: Link, zone: Box) -> bool:
    """The words in such a zone are its own, and must not leave it with the link."""
    return not any(zone.holds(Box.around(link.points[end]), _MAX_GAP) for end in (0, -1))


def following(board: Board, remark: Element, link: Link) -> Iterator[Edit]:
    """The move that takes a remark to its link's new route, if that has a clear place for it."""
    if remark.label_box and _gap(remark.label_box, link) > _LEFT_BEHIND:
        yield from best_place(board, evolve(remark, host=link.id), link, remark.label_box)


def _gap(words: Box, link: Link) -> float:
    if len(link.points) < 2:
        return float("inf")
    return float(shapely.Polygon(words.corners).distance(shapely.LineString(path_of(link))))
